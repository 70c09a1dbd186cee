/* The targets of one shape are shifts of one series, so block FFT correlation serves all of its
 * delays for the price of about two. Time is cut into blocks, and a batch of blocks is done at
 * once:
 *
 *   1. The states' blocks are transformed, a state in each lane.
 *   2. For each group of shapes, their blocks are generated and transformed, a shape in each lane.
 *   3. Each frequency is then a small complex matrix product that sums over the blocks.
 *   4. The products are transformed back, and added to sums that are kept in double precision.
 *
 * No target is ever stored whole, and a lane's arithmetic does not depend on its neighbours. */
#include "kernels/targets.h"

#include "kernels/fourier.h"
#include "kernels/transpose.h"

#include <stdbool.h>
#include <string.h>

enum {
    PANEL = REGISTERS / 8, /* columns whose spectra are stored side by side */
    PANELS = 3,            /* panels whose products are summed in registers together */
    AHEAD = 256,           /* values of a panel that are fetched before they are multiplied */
    DELAYS_AHEAD = 4,      /* and the same for rows of the sums */
    RUN = 4                /* vectors of a target that are generated together */
};

/* The recurrence runs in double, on a few rows at a time. */
static void tabulate_channel(const rc_polynomials *p, size_t degrees, size_t first, size_t count,
                             real *values, size_t stride) {
    enum {
        ROWS = 64
    };
    for (size_t done = 0; done < count; done += ROWS) {
        size_t rows = rc_min(ROWS, count - done);
        double x[ROWS], before[ROWS], now[ROWS];
        for (size_t i = 0; i < rows; i++)
            x[i] = (p->series[first + done + i] - p->center) / p->scale, before[i] = 0, now[i] = 1;
        for (size_t k = 0; k < rc_min(degrees, p->degrees); k++) {
            double a = p->a[k], b = p->b[k], gain = 1 / p->b[k + 1];
            for (size_t i = 0; i < rows; i++) {
                double next = ((x[i] - a) * now[i] - b * before[i]) * gain;
                before[i] = now[i], now[i] = next;
                values[k * stride + done + i] = (real)next;
            }
        }
    }
}

static void tabulate(const rc_table *table, const rc_span *span, size_t first, size_t count,
                     void *values) {
    size_t known = rc_min(table->history, first - span->trial_first);
    size_t lead = table->history - known, rows = known + rc_min(count, span->end - first);
    for (size_t c = 0; c < table->channels; c++) {
        real *channel = (real *)values + c * table->degrees * table->stride;
        for (size_t k = 0; k < table->degrees; k++) {
            real *row = channel + k * table->stride;
            memset(row, 0, lead * sizeof *row);
            memset(row + lead + rows, 0, (table->history + count - lead - rows) * sizeof *row);
        }
        tabulate_channel(&table->basis[c], table->degrees, first - known, rows, channel + lead,
                         table->stride);
    }
}

/* RUN vectors of a shape, from the row whose place in the first polynomial is `row`. */
INLINE void generate(const rc_table *table, const real *row, const rc_shape *shape, vector y[RUN]) {
    UNROLL for (int v = 0; v < RUN; v++) y[v] = broadcast(1);
    if (shape->carrier) {
        const real *p = row + shape->carrier * table->degrees * table->stride;
        UNROLL for (int v = 0; v < RUN; v++) y[v] = load(p + v * LANES);
    }
    for (size_t i = 0; i < shape->count; i++) {
        const rc_factor *f = &shape->factors[i];
        const real *p =
            row + (f->channel * table->degrees + f->degree - 1) * table->stride - f->delay;
        UNROLL for (int v = 0; v < RUN; v++) y[v] *= load(p + v * LANES);
    }
}

static void evaluate(const rc_table *table, const void *values, const rc_shape *shape, size_t delay,
                     size_t count, void *target) {
    for (size_t t = 0; t < count; t += RUN * LANES) {
        vector y[RUN];
        generate(table, (const real *)values + table->history - delay + t, shape, y);
        UNROLL for (int v = 0; v < RUN; v++) store((real *)target + t + v * LANES, y[v]);
    }
}

typedef struct {
    const rc_correlation *job;
    rc_table table;
    size_t hop, blocks;  /* rows in a block; blocks in the present batch */
    size_t block_stride; /* in vectors; strides are padded so that they do not alias in the cache */
    size_t bin_stride, panel_stride; /* in reals */
    root *roots;
    size_t *places;           /* where each block's n rows start in the table */
    real *values, *states;    /* the table; spectra by panel, bin, block, part and column */
    vector *shapes, *squares; /* spectra by block and bin */
    vector *products;         /* spectra by column and bin */
} batch;

/* Hands out the next part of the workspace, or only counts its bytes if there is none. */
static void *carve(char *workspace, size_t *used, size_t bytes) {
    size_t start = *used;
    *used += rc_round_up(bytes, 64);
    return workspace ? workspace + start : NULL;
}

static size_t lay_out(batch *b, const rc_correlation *job, char *workspace) {
    size_t n = job->length, used = 0;
    *b = (batch){.job = job, .table = {job->basis, job->channels}, .hop = n - job->delays + 1};
    for (size_t i = 0; i < job->count; i++)
        rc_table_cover(&b->table, job->shapes[i], job->delays - 1);
    size_t stretches = rc_min(job->blocks, job->rows.count);
    b->table.stride = job->blocks * b->hop + stretches * b->table.history;
    b->block_stride = n + 1;
    b->bin_stride = (job->blocks + 2) * 2 * PANEL;
    b->panel_stride = n / 2 * b->bin_stride + 64;
    size_t panels = rc_pieces(job->right - job->left, PANEL);
    size_t polynomials = job->channels * b->table.degrees;
    b->roots = carve(workspace, &used, n / 2 * sizeof(root));
    b->places = carve(workspace, &used, job->blocks * sizeof(size_t));
    b->values = carve(workspace, &used, polynomials * b->table.stride * sizeof(real));
    b->states = carve(workspace, &used, panels * b->panel_stride * sizeof(real));
    b->shapes = carve(workspace, &used, job->blocks * b->block_stride * sizeof(vector));
    b->squares = carve(workspace, &used, job->blocks * b->block_stride * sizeof(vector));
    b->products = carve(workspace, &used, b->block_stride * PANELS * PANEL * sizeof(vector));
    return used;
}

static size_t workspace_size(const rc_correlation *job) {
    batch b;
    return lay_out(&b, job, NULL);
}

/* Step 1, for the next block. Its rows follow delays - 1 zeros. */
static void transform_states(batch *b, rc_tile tile) {
    const rc_correlation *job = b->job;
    size_t n = job->length, lead = job->delays - 1;
    vector *x = b->products;
    for (size_t left = job->left; left < job->right; left += LANES) {
        bool last = left + LANES >= job->right && tile.first + 2 * tile.count <= job->matrix.rows;
        ptrdiff_t ahead =
            last ? (ptrdiff_t)(tile.count * job->matrix.columns + job->left - left) : LANES;
        memset(x, 0, lead * sizeof *x);
        for (size_t i = 0; i < tile.count; i++) {
            const double *row = &RC_AT(job->matrix, tile.first + i, left);
            x[lead + i] = load_doubles(row);
            UNROLL for (int k = 0; k < LANES;
                        k += 8) /* the next columns, or the next block's first */
                __builtin_prefetch(row + k + ahead, 0, 2);
        }
        memset(x + lead + tile.count, 0, (b->hop - tile.count) * sizeof *x);
        fourier(x, n, b->roots);
        for (size_t lane = 0; lane < rc_min(LANES, job->right - left); lane += PANEL) {
            real *to = b->states + (left - job->left + lane) / PANEL * b->panel_stride +
                       b->blocks * 2 * PANEL;
            for (size_t f = 0; f < n / 2; f++, to += b->bin_stride) {
                memcpy(to, (real *)(x + f) + lane, PANEL * sizeof *to);
                memcpy(to + PANEL, (real *)(x + f + n / 2) + lane, PANEL * sizeof *to);
            }
        }
    }
}

/* Takes the next blocks after `tile`, and returns how many rows they hold. */
static size_t begin_batch(batch *b, rc_tile *tile) {
    const rc_correlation *job = b->job;
    size_t rows = 0, filled = 0, span = SIZE_MAX;
    for (b->blocks = 0; b->blocks < job->blocks && tile->span < job->rows.count &&
                        rc_next_tile(job->rows, b->hop, tile);
         b->blocks++) {
        rc_table table = b->table;
        if (tile->span == span)
            table.history = 0; /* the block before left it in place */
        span = tile->span;
        tabulate(&table, &job->rows.spans[span], tile->first, b->hop, b->values + filled);
        filled += table.history + b->hop;
        b->places[b->blocks] = filled - job->length;
        transform_states(b, *tile);
        rows += tile->count;
    }
    return rows;
}

/* Step 2. */
static void transform_shapes(batch *b, const rc_shape *const *shapes, size_t count) {
    size_t n = b->job->length;
    int with_squares = b->job->left == 0;
    vector runs[LANES][RUN] = {0};
    for (size_t k = 0; k < b->blocks; k++) {
        vector *y = b->shapes + k * b->block_stride, *squares = b->squares + k * b->block_stride;
        for (size_t t = 0; t < n; t += RUN * LANES) {
            for (size_t lane = 0; lane < count; lane++) {
                vector run[RUN];
                generate(&b->table, b->values + b->places[k] + t, shapes[lane], run);
                UNROLL for (int v = 0; v < RUN; v++) runs[lane][v] = run[v];
            }
            for (size_t v = 0; v < RUN; v++) {
                vector square[LANES];
                UNROLL for (int i = 0; i < LANES; i++) square[i] = runs[i][v];
                transpose(square);
                UNROLL for (int i = 0; i < LANES; i++) y[t + v * LANES + i] = square[i];
            }
        }
        if (with_squares) {
            for (size_t t = 0; t < n; t++)
                squares[t] = y[t] * y[t];
            fourier(squares, n, b->roots);
        }
        fourier(y, n, b->roots);
    }
}

/* Step 3, for the first `columns` columns from a panel on. */
INLINE void multiply(const batch *b, const vector *spectra, const real *panel, const int columns) {
    size_t m = b->job->length / 2, block_stride = b->block_stride, panel_stride = b->panel_stride;
    for (size_t f = 0; f < m; f++) {
        vector re[PANELS * PANEL] = {0}, im[PANELS * PANEL] = {0};
        const vector *y = spectra + f;
        const real *x = panel + f * b->bin_stride;
        for (size_t k = b->blocks; k--; y += block_stride, x += 2 * PANEL) {
            vector y_re = y[0], y_im = y[m];
            __builtin_prefetch(y + 1); /* the next frequency's */
            __builtin_prefetch(y + m + 1);
            UNROLL for (int j = 0; j < columns; j += PANEL)
                __builtin_prefetch(x + j / PANEL * panel_stride + AHEAD);
            UNROLL for (int j = 0; j < columns; j++) {
                const real *at = x + j / PANEL * panel_stride + j % PANEL;
                re[j] += y_re * at[0], im[j] -= y_im * at[0];
                re[j] += y_im * at[PANEL], im[j] += y_re * at[PANEL];
            }
        }
        UNROLL for (int j = 0; j < columns; j++) {
            b->products[j * block_stride + f] = re[j];
            b->products[j * block_stride + f + m] = im[j];
        }
    }
}

/* Step 4. */
static void add_products(const batch *b, size_t columns, size_t delays, wide *sums) {
    size_t n = b->job->length, width = b->job->matrix.columns + RC_COLUMN_STATES;
    for (size_t j = 0; j < columns; j++)
        inverse_fourier(b->products + j * b->block_stride, n, b->roots);
    for (size_t d = 0; d < delays; d++, sums += width) {
        const wide *later = sums + (d + DELAYS_AHEAD < delays ? DELAYS_AHEAD * width : 0);
        for (size_t j = 0; j < columns; j++) {
            UNROLL for (int k = 0; k < LANES; k += 8)
                __builtin_prefetch((const double *)(later + j) + k, 1);
            sums[j] +=
                __builtin_convertvector(b->products[j * b->block_stride + d] * (2 / (real)n), wide);
        }
    }
}

static void correlate_group(batch *b, const rc_shape *const *shapes, size_t count, wide *sums) {
    const rc_correlation *job = b->job;
    transform_shapes(b, shapes, count);
    for (size_t left = job->left; left < job->right; left += PANELS * PANEL) {
        const real *panel = b->states + (left - job->left) / PANEL * b->panel_stride;
        size_t columns = rc_min(PANELS * PANEL, job->right - left);
        if (columns > 2 * PANEL)
            multiply(b, b->shapes, panel, 3 * PANEL);
        else if (columns > PANEL)
            multiply(b, b->shapes, panel, 2 * PANEL);
        else
            multiply(b, b->shapes, panel, PANEL);
        add_products(b, columns, shapes[0]->delays, sums + left);
    }
    if (job->left == 0) {
        multiply(b, b->squares, b->states, RC_COLUMN_STATES);
        add_products(b, RC_COLUMN_STATES, shapes[0]->delays, sums + job->matrix.columns);
    }
}

static void correlate(const rc_correlation *job, void *workspace) {
    batch b;
    lay_out(&b, job, workspace);
    fill_roots(b.roots, job->length);
    size_t total = rc_rows_total(job->rows), groups = rc_pieces(job->count, LANES);
    rc_tile tile = {0};
    for (size_t done = 0, rows; done < total; done += rows) {
        rows = begin_batch(&b, &tile);
        for (size_t g = 0; g < groups; g++) {
            if (!job->continues(job->data, (done + rows * ((double)g / groups)) / total))
                return;
            correlate_group(&b, job->shapes + g * LANES, rc_min(LANES, job->count - g * LANES),
                            (wide *)job->sums[g]);
        }
    }
}

#ifdef RC_SINGLE
#define KERNELS RC_THIS_BUILD(rc_targets_single)
#else
#define KERNELS RC_THIS_BUILD(rc_targets_double)
#endif
const rc_target_kernels KERNELS = {LANES, workspace_size, correlate, tabulate, evaluate};
