/* A panel of b is packed so that it stays in the first-level cache, and each tile of c is summed
 * in registers while a is read in place. */
#include "kernels/multiply.h"

#include "base/sizes.h"
#include "kernels/transpose.h"

#include <string.h>

enum {
    TILE_ROWS = REGISTERS / 4,
    TILE_VECTORS = 3,
    WIDTH = TILE_VECTORS * LANES,
    DEPTH = 128
};

/* Fills `to`, whose rows are contiguous, from a view in either order. */
INLINE void copy(rc_buffer to, rc_array from) {
    size_t rows = 0, columns = from.columns / LANES * LANES;
    if (from.column_stride == 1) {
        for (; rows < from.rows; rows++)
            for (size_t j = 0; j < columns; j += LANES)
                store(&to.data[rows * to.row_stride + j], load(&RC_AT(from, rows, j)));
    } else if (from.row_stride == 1) {
        rows = from.rows / LANES * LANES;
        for (size_t j = 0; j < columns; j += LANES)
            for (size_t i = 0; i < rows; i += LANES) {
                vector square[LANES];
                UNROLL for (int k = 0; k < LANES; k++) square[k] = load(&RC_AT(from, i, j + k));
                transpose(square);
                UNROLL for (int k = 0; k < LANES; k++) store(&RC_AT(to, i + k, j), square[k]);
            }
    }
    for (size_t i = columns == from.columns ? rows : 0; i < from.rows; i++)
        for (size_t j = i < rows ? columns : 0; j < from.columns; j++)
            RC_AT(to, i, j) = RC_AT(from, i, j);
}

INLINE void add_tile(rc_buffer c, rc_array a, const vector *panel, size_t depth,
                     const int vectors) {
    const double *row[TILE_ROWS];
    vector sum[TILE_ROWS][TILE_VECTORS] = {0};
    UNROLL for (int i = 0; i < TILE_ROWS; i++) row[i] = &RC_AT(a, rc_min(i, c.rows - 1), 0);
    UNROLL for (int i = 0; i < TILE_ROWS; i++) {
        UNROLL for (int v = 0; v < vectors; v++)
            __builtin_prefetch(&RC_AT(c, rc_min(i, c.rows - 1), v * LANES), 1);
    }
    for (ptrdiff_t at = 0; depth--; at += a.column_stride, panel += TILE_VECTORS)
        UNROLL for (int i = 0; i < TILE_ROWS; i++) {
            UNROLL for (int v = 0; v < vectors; v++) sum[i][v] += row[i][at] * panel[v];
        }
    size_t last = c.columns - (size_t)(vectors - 1) * LANES;
    UNROLL for (int i = 0; i < TILE_ROWS; i++) {
        if ((size_t)i == c.rows)
            break;
        double *to = &RC_AT(c, i, 0);
        UNROLL for (int v = 0; v < vectors; v++, to += LANES) {
            vector value = sum[i][v];
            if (v < vectors - 1 || last == LANES)
                store(to, load(to) + value);
            else
                for (size_t lane = 0; lane < last; lane++)
                    to[lane] += value[lane];
        }
    }
}

static bool is_zero(rc_array b, size_t row) {
    for (size_t j = 0; j < b.columns; j++)
        if (RC_AT(b, row, j) != 0)
            return false;
    return true;
}

static void add_panel(rc_buffer c, rc_array a, rc_array b) {
    vector panel[DEPTH * TILE_VECTORS];
    while (b.rows && is_zero(b, b.rows - 1))
        b.rows--;
    size_t vectors = rc_pieces(b.columns, LANES);
    for (size_t k = 0; k < b.rows && b.columns % LANES; k++)
        panel[k * TILE_VECTORS + vectors - 1] = (vector){0};
    copy((rc_buffer){(double *)panel, b.rows, b.columns, WIDTH, 1}, b);
    for (size_t i = 0; i < c.rows && b.rows; i += TILE_ROWS) {
        rc_buffer tile = rc_buffer_part(c, i, 0, rc_min(TILE_ROWS, c.rows - i), c.columns);
        rc_array rows = rc_part(a, i, 0, tile.rows, b.rows);
        if (vectors == 3)
            add_tile(tile, rows, panel, b.rows, 3);
        else if (vectors == 2)
            add_tile(tile, rows, panel, b.rows, 2);
        else
            add_tile(tile, rows, panel, b.rows, 1);
    }
}

static void multiply(rc_buffer c, rc_array a, rc_array b, bool upper) {
    enum {
        ROWS = 512 /* ROWS x DEPTH of a stay in the second-level cache */
    };
    for (size_t i = 0; i < c.rows; i += ROWS)
        for (size_t k = 0; k < b.rows; k += DEPTH)
            for (size_t j = upper ? i : 0; j < c.columns; j += WIDTH) {
                size_t depth = rc_min(DEPTH, b.rows - k), width = rc_min(WIDTH, c.columns - j);
                size_t rows = rc_min(ROWS, (upper ? rc_min(c.rows, j + width) : c.rows) - i);
                add_panel(rc_buffer_part(c, i, j, rows, width), rc_part(a, i, k, rows, depth),
                          rc_part(b, k, j, depth, width));
            }
}

static void gather(rc_buffer to, const rc_frame *from, size_t row, size_t column) {
    rc_array part = rc_part(from->source, row, column, to.rows, to.columns);
    if (!from->shift || part.column_stride != 1) {
        copy(to, part);
        part = rc_readable(to);
    }
    if (!from->shift)
        return;
    const double *shift = from->shift + column, *scale = from->scale + column;
    for (size_t i = 0; i < to.rows; i++) {
        const double *in = &RC_AT(part, i, 0);
        double *out = &RC_AT(to, i, 0);
        size_t j = 0;
        for (; j + LANES <= to.columns; j += LANES)
            store(out + j, (load(in + j) - load(shift + j)) * load(scale + j));
        for (; j < to.columns; j++)
            out[j] = (in[j] - shift[j]) * scale[j];
    }
}

static double dot(const double *a, const double *b, size_t count) {
    vector sums = {0};
    double rest = 0;
    for (size_t i = count / LANES * LANES; i < count; i++)
        rest += a[i] * b[i];
    for (size_t i = 0; i + LANES <= count; i += LANES)
        sums += load(a + i) * load(b + i);
    return sum_lanes(sums) + rest;
}

static double sum(const double *a, size_t count) {
    vector sums = {0};
    for (size_t i = 0; i + LANES <= count; i += LANES)
        sums += load(a + i);
    for (size_t i = count / LANES * LANES; i < count; i++)
        sums[0] += a[i];
    return sum_lanes(sums);
}

static double weighted_squares(const double *a, const double *weights, size_t count) {
    vector sums = {0};
    double rest = 0;
    for (size_t i = count / LANES * LANES; i < count; i++)
        rest += a[i] * a[i] * weights[i];
    for (size_t i = 0; i + LANES <= count; i += LANES)
        sums += load(a + i) * load(a + i) * load(weights + i);
    return sum_lanes(sums) + rest;
}

const rc_multiply_kernels RC_THIS_BUILD(rc_multiply) = {multiply, gather, dot, sum,
                                                        weighted_squares};
