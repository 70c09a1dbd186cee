/* A panel of b is packed so that it stays in the first-level cache, and each tile of c is summed
 * in registers while a is read in place or, in lower precision, from a rounded copy. */
#include "kernels/multiply.h"

#include "base/sizes.h"
#include "kernels/pack.h"
#ifdef RC_FIXED
#include "kernels/fixed.h"
#endif

#include <string.h>

enum {
    TILE_ROWS = REGISTERS / 4,
    TILE_VECTORS = 3,
    WIDTH = TILE_VECTORS * LANES,
    DEPTH = 128,
    PREFETCHED = 512 /* values, a page of them */
};

INLINE void prefetch_tile(rc_buffer c, const int vectors) {
    UNROLL for (int i = 0; i < TILE_ROWS; i++) {
        UNROLL for (int v = 0; v < vectors; v++)
            __builtin_prefetch(&RC_AT(c, rc_min(i, c.rows - 1), v * LANES), 1);
    }
}

/* Adds to vector v of a row of a tile, which may be cut short. */
INLINE void add_to_tile(rc_buffer c, int row, int v, vector value, const int vectors) {
    double *to = &RC_AT(c, row, v * LANES);
    size_t last = c.columns - (size_t)(vectors - 1) * LANES;
    if (v < vectors - 1 || last == LANES)
        *(doubles *)to += __builtin_convertvector(value, doubles);
    else
        for (size_t lane = 0; lane < last; lane++)
            to[lane] += value[lane];
}

#ifdef RC_FIXED
enum {
    ROWS = 256 /* of a, which are copied to the stack */
};

/* Up to LANES series of DEPTH values. */
typedef struct {
    twins values[DEPTH / 2];
    vector units;
} strip;

/* Rounds each column. Its unit restores its norm, or the few values of a discrete input would all
 * err the same way. */
static void round_strip(strip *to, rc_array from) {
    vector values[DEPTH], squares[2] = {0};
    twins rounded_squares = {0};
    size_t depth = rc_round_up(from.rows, 2);
    if (from.columns < LANES || from.rows < depth)
        memset(values, 0, depth * sizeof *values);
    copy((packed){(real *)values, LANES, 1}, from);
    for (size_t k = 0; k < depth; k += 2) {
        squares[0] += values[k] * values[k];
        squares[1] += values[k + 1] * values[k + 1];
    }
    vector unit = unit_for(squares[0] + squares[1]), gain = 1 / unit;
    for (size_t k = 0; k < depth / 2; k++) {
        to->values[k] = round_to_twins(values[2 * k], values[2 * k + 1], gain);
        rounded_squares = add_twin_products(rounded_squares, to->values[k], to->values[k]);
    }
    to->units = unit / unit_for(__builtin_convertvector(rounded_squares + 1, vector));
}

/* The tile's rows are the lanes of `a` from `lane` on. */
INLINE void add_tile(rc_buffer c, const strip *a, size_t lane, const strip *b, size_t depth,
                     const int vectors) {
    twins sum[TILE_ROWS][TILE_VECTORS] = {0};
    const int32_t *row = (const int32_t *)a->values + lane;
    prefetch_tile(c, vectors);
    for (size_t k = 0; k < rc_divide_up(depth, 2); k++, row += LANES)
        UNROLL for (int i = 0; i < TILE_ROWS; i++) {
            UNROLL for (int v = 0; v < vectors; v++) sum[i][v] =
                add_twin_products(sum[i][v], b[v].values[k], row[i] + (twins){0});
        }
    vector values[TILE_ROWS][TILE_VECTORS];
    UNROLL for (int i = 0; i < TILE_ROWS; i++) {
        UNROLL for (int v = 0; v < vectors; v++) values[i][v] =
            __builtin_convertvector(sum[i][v], vector) * b[v].units;
    }
    for (size_t i = 0; i < c.rows; i++)
        UNROLL for (int v = 0; v < vectors; v++)
            add_to_tile(c, (int)i, v, values[i][v] * a->units[lane + i], vectors);
}

static void round_strips(strip *to, rc_array from) {
    for (size_t j = 0; j < from.columns; j += LANES)
        round_strip(to++, rc_part(from, 0, j, from.rows, rc_min(LANES, from.columns - j)));
}

static void add_panel(rc_buffer c, const strip *a, rc_array b) {
    strip panel[TILE_VECTORS];
    round_strips(panel, b);
    for (size_t i = 0; i < c.rows; i += TILE_ROWS) {
        rc_buffer tile = rc_buffer_part(c, i, 0, rc_min(TILE_ROWS, c.rows - i), c.columns);
        if (b.columns > 2 * LANES)
            add_tile(tile, &a[i / LANES], i % LANES, panel, b.rows, 3);
        else if (b.columns > LANES)
            add_tile(tile, &a[i / LANES], i % LANES, panel, b.rows, 2);
        else
            add_tile(tile, &a[i / LANES], i % LANES, panel, b.rows, 1);
    }
}

typedef const strip *operand;
typedef strip storage[ROWS / LANES];

static operand operand_of(rc_array a, storage room) {
    round_strips(room, rc_transposed(a));
    return room;
}
#else
typedef struct {
    const real *data;
    ptrdiff_t row_stride, column_stride;
} operand;

INLINE void add_tile(rc_buffer c, operand a, const vector *panel, size_t depth, const int vectors) {
    const real *row[TILE_ROWS];
    vector sum[TILE_ROWS][TILE_VECTORS] = {0};
    UNROLL for (int i = 0; i < TILE_ROWS; i++) row[i] = &RC_AT(a, rc_min(i, c.rows - 1), 0);
    prefetch_tile(c, vectors);
    for (ptrdiff_t at = 0; depth--; at += a.column_stride, panel += TILE_VECTORS)
        UNROLL for (int i = 0; i < TILE_ROWS; i++) {
            UNROLL for (int v = 0; v < vectors; v++) sum[i][v] += row[i][at] * panel[v];
        }
    UNROLL for (int i = 0; i < TILE_ROWS; i++) {
        if ((size_t)i == c.rows)
            break;
        UNROLL for (int v = 0; v < vectors; v++) add_to_tile(c, i, v, sum[i][v], vectors);
    }
}

static bool is_zero(rc_array b, size_t row) {
    for (size_t j = 0; j < b.columns; j++)
        if (RC_AT(b, row, j) != 0)
            return false;
    return true;
}

static void add_panel(rc_buffer c, operand a, rc_array b) {
    vector panel[DEPTH * TILE_VECTORS];
    while (b.rows && is_zero(b, b.rows - 1))
        b.rows--;
    size_t vectors = rc_divide_up(b.columns, LANES);
    for (size_t k = 0; k < b.rows && b.columns % LANES; k++)
        panel[k * TILE_VECTORS + vectors - 1] = (vector){0};
    copy((packed){(real *)panel, WIDTH, 1}, b);
    for (size_t i = 0; i < c.rows && b.rows; i += TILE_ROWS) {
        rc_buffer tile = rc_buffer_part(c, i, 0, rc_min(TILE_ROWS, c.rows - i), c.columns);
        operand rows = {&RC_AT(a, i, 0), a.row_stride, a.column_stride};
        if (vectors == 3)
            add_tile(tile, rows, panel, b.rows, 3);
        else if (vectors == 2)
            add_tile(tile, rows, panel, b.rows, 2);
        else
            add_tile(tile, rows, panel, b.rows, 1);
    }
}

#ifdef RC_SINGLE
enum {
    ROWS = 128 /* ROWS x DEPTH of a are copied to the stack */
};

typedef real storage[ROWS * (DEPTH + LANES)];

/* The copy keeps the order of the view. */
static operand operand_of(rc_array a, storage room) {
    bool by_rows = a.column_stride == 1;
    copy((packed){room, DEPTH + LANES, 1}, by_rows ? a : rc_transposed(a));
    return by_rows ? (operand){room, DEPTH + LANES, 1} : (operand){room, 1, DEPTH + LANES};
}
#else
enum {
    ROWS = 512 /* ROWS x DEPTH of a stay in the second-level cache */
};

typedef real storage[1];

static operand operand_of(rc_array a, storage room) {
    *room = 0;
    return (operand){a.data, a.row_stride, a.column_stride};
}
#endif
#endif

static void multiply(rc_buffer c, rc_array a, rc_array b, bool upper) {
    storage room;
    for (size_t i = 0; i < c.rows; i += ROWS)
        for (size_t k = 0; k < b.rows; k += DEPTH) {
            size_t depth = rc_min(DEPTH, b.rows - k);
            operand part = operand_of(rc_part(a, i, k, rc_min(ROWS, c.rows - i), depth), room);
            for (size_t j = upper ? i : 0; j < c.columns; j += WIDTH) {
                size_t width = rc_min(WIDTH, c.columns - j);
                size_t rows = rc_min(ROWS, (upper ? rc_min(c.rows, j + width) : c.rows) - i);
                add_panel(rc_buffer_part(c, i, j, rows, width), part,
                          rc_part(b, k, j, depth, width));
            }
        }
}

#if defined(RC_FIXED)
const rc_multiply_kernels RC_THIS_BUILD(rc_multiply_fixed) = {multiply};
#elif defined(RC_SINGLE)
const rc_multiply_kernels RC_THIS_BUILD(rc_multiply_single) = {multiply};
#else
static void gather(rc_buffer to, const rc_frame *from, size_t row, size_t column) {
    rc_array part = rc_part(from->source, row, column, to.rows, to.columns);
    bool in_place = from->shift && part.column_stride == 1;
    if (!in_place) {
        copy((packed){to.data, to.row_stride, 1}, part);
        part = rc_readable(to);
    }
    if (!from->shift)
        return;
    const double *shift = from->shift + column, *scale = from->scale + column;
    size_t ahead = 1 + PREFETCHED / (to.columns + 1);
    for (size_t i = 0; i < to.rows; i++) {
        const double *in = &RC_AT(part, i, 0);
        const double *later =
            !in_place
                ? in
                : &RC_AT(from->source, rc_min(row + i + ahead, from->source.rows - 1), column);
        double *out = &RC_AT(to, i, 0);
        size_t j = 0;
        for (; j + LANES <= to.columns; j += LANES) {
            __builtin_prefetch(later + j); /* the processor's own stops at each page */
            store(out + j, (load(in + j) - load(shift + j)) * load(scale + j));
        }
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

static void add_multiple(double *to, double gain, const double *from, size_t count) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        store(to + i, load(to + i) + gain * load(from + i));
    for (; i < count; i++)
        to[i] += gain * from[i];
}

static void rotate(double *a, double *b, double cosine, double sine, size_t count) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        vector x = load(a + i), y = load(b + i);
        store(a + i, cosine * x + sine * y);
        store(b + i, cosine * y - sine * x);
    }
    for (; i < count; i++) {
        double x = a[i], y = b[i];
        a[i] = cosine * x + sine * y;
        b[i] = cosine * y - sine * x;
    }
}

const rc_multiply_kernels RC_THIS_BUILD(rc_multiply_double) = {
    multiply, gather, dot, sum, weighted_squares, add_multiple, rotate};
#endif
