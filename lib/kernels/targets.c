/* The targets of one shape are shifts of one series, so block FFT correlation serves all of its
 * delays for the price of about two. Time is cut into blocks, and a batch of blocks is done at
 * once:
 *
 *   1. The states' blocks are transformed, a state in each lane.
 *   2. For each group of shapes, their blocks are generated and transformed, a shape in each lane.
 *   3. Each frequency is then a small complex matrix product that sums over the blocks.
 *   4. The products are transformed back, and added to sums.
 *
 * Step 3 takes most of the time, so it may run in fixed point: each frequency of each series is
 * then scaled over the blocks of the batch.
 *
 * Shapes with a single delay need no transform. Step 3 then takes the real part only, on the rows
 * as they are, and step 4 is a sum.
 *
 * No target is ever stored whole, and a lane's arithmetic does not depend on its neighbours. */
#include "kernels/targets.h"

#include "kernels/fourier.h"
#include "kernels/transpose.h"
#ifdef RC_FIXED
#include "kernels/fixed.h"
#endif

#include <stdbool.h>
#include <string.h>

enum {
    PANEL = REGISTERS / 8, /* columns whose spectra are stored side by side */
    PANELS = 3,            /* panels whose products are summed in registers together */
    AHEAD = 256,           /* values of a panel that are fetched before they are multiplied */
    DELAYS_AHEAD = 4,      /* and the same for rows of the sums */
    ROWS_AHEAD = 32,       /* and of the matrix */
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
        for (size_t i = 0; i < rows; i++) {
            x[i] = (p->series[first + done + i] - p->center) / p->scale;
            before[i] = 0;
            now[i] = 1;
        }
        for (size_t k = 0; k < rc_min(degrees, p->degrees); k++) {
            double a = p->a[k], b = p->b[k], gain = 1 / p->b[k + 1];
            for (size_t i = 0; i < rows; i++) {
                double next = ((x[i] - a) * now[i] - b * before[i]) * gain;
                before[i] = now[i];
                now[i] = next;
                values[k * stride + done + i] = (real)next;
            }
        }
    }
}

static void tabulate(const rc_table *table, const rc_span *span, size_t first, size_t count,
                     void *values) {
    size_t recorded = rc_min(table->history, first - span->trial_first);
    size_t lead = table->history - recorded, rows = recorded + rc_min(count, span->end - first);
    for (size_t c = 0; c < table->channels; c++) {
        real *channel = (real *)values + c * table->degrees * table->stride;
        for (size_t k = 0; k < table->degrees; k++) {
            real *row = channel + k * table->stride;
            memset(row, 0, lead * sizeof *row);
            memset(row + lead + rows, 0, (table->history + count - lead - rows) * sizeof *row);
        }
        tabulate_channel(&table->basis[c], table->degrees, first - recorded, rows, channel + lead,
                         table->stride);
    }
}

/* Where a shape's factors lie in a table, from a row's place in the first polynomial. */
typedef struct {
    size_t count;
    ptrdiff_t offsets[RC_MOST_DEGREE + 1];
} recipe;

INLINE void write_recipe(const rc_table *table, const rc_shape *shape, recipe *r) {
    for (r->count = 0; r->count < shape->count; r->count++) {
        const rc_factor *f = &shape->factors[r->count];
        size_t polynomial = f->channel * table->degrees + f->degree - 1;
        r->offsets[r->count] = (ptrdiff_t)(polynomial * table->stride) - (ptrdiff_t)f->delay;
    }
    if (shape->carrier)
        r->offsets[r->count++] = (ptrdiff_t)(shape->carrier * table->degrees * table->stride);
}

/* RUN vectors of a shape, from a row on. */
INLINE void generate(const real *row, const recipe *r, vector y[RUN]) {
    UNROLL for (int v = 0; v < RUN; v++) y[v] = broadcast(1);
    for (size_t i = 0; i < r->count; i++) {
        const real *factor = row + r->offsets[i];
        UNROLL for (int v = 0; v < RUN; v++) y[v] *= load(factor + v * LANES);
    }
}

static void evaluate(const rc_table *table, const void *values, const rc_shape *shape, size_t delay,
                     size_t count, void *target) {
    recipe r;
    write_recipe(table, shape, &r);
    for (size_t t = 0; t < count; t += RUN * LANES) {
        vector y[RUN];
        generate((const real *)values + table->history - delay + t, &r, y);
        UNROLL for (int v = 0; v < RUN; v++) store((real *)target + t + v * LANES, y[v]);
    }
}

/* A bin of a spectrum as it is multiplied: two reals, or two values of 16 bits in one word. */
#ifdef RC_FIXED
typedef int32_t word;
typedef twins words;
typedef vector sum; /* its rounding is less than that of the products */
enum {
    PARTS = 1
};
#else
typedef real word;
typedef vector words;
typedef doubles sum;
enum {
    PARTS = 2
};
#endif

/* One batch of blocks, and a worker's room for it. */
typedef struct {
    const rc_spectra *of;
    const rc_tile *tiles;
    size_t hop, blocks;  /* rows in a block; blocks in this batch */
    size_t block_stride; /* in vectors; strides are padded so that they do not alias in the cache */
    size_t bin_stride, panel_stride, unit_stride; /* in words, words and reals */

    /* These three are shared. */
    root *leading;     /* spectra of the leading columns, by bin, block and column */
    word *states;      /* spectra by panel, bin, block, part and column */
    real *state_units; /* what a word of 1 stands for, by bin and column */

    root *roots;
    vector *spectra, *squares; /* of a series in each lane, and of its square; by block and bin */
    words *shapes;             /* spectra by bin, block and part */
    vector *shape_units;       /* by bin */
    vector *products;          /* spectra by column and bin */
    rc_table table;
    size_t *places; /* where each block's n rows start in the table */
    real *values;   /* the table's */
} batch;

/* Hands out the next part of some memory, or only counts its bytes if there is none. */
static void *carve(char *memory, size_t *used, size_t bytes) {
    size_t start = *used;
    *used += rc_round_up(bytes, 64);
    return memory ? memory + start : NULL;
}

static size_t lay_out_shared(batch *b, const rc_spectra *of, char *data) {
    size_t m = of->length / 2, states = of->right - of->left, used = 0;
    b->of = of;
    b->hop = of->length - of->delays + 1;
    b->block_stride = of->length + 1;
    b->bin_stride = of->blocks * PARTS * PANEL;
    b->panel_stride = (m * b->bin_stride | 127) + 17;
    b->unit_stride = rc_round_up(states, LANES) + PANEL;
    b->leading = carve(data, &used, m * of->blocks * RC_COLUMN_STATES * sizeof(root));
    b->states = carve(data, &used, rc_divide_up(states, PANEL) * b->panel_stride * sizeof(word));
    b->state_units = carve(data, &used, m * b->unit_stride * sizeof(real));
    return used;
}

static size_t batch_size(const rc_spectra *of) {
    batch b;
    return lay_out_shared(&b, of, NULL);
}

static void move_to(batch *b, const rc_spectra *of, size_t index) {
    lay_out_shared(b, of, of->data + index * batch_size(of));
    b->tiles = of->tiles + index * of->blocks;
    b->blocks = rc_min(of->blocks, of->tile_count - index * of->blocks);
}

static size_t lay_out_own(batch *b, const rc_correlation *share, char *workspace) {
    const rc_spectra *of = share->spectra;
    size_t n = of->length, used = 0;
    lay_out_shared(b, of, NULL);
    b->table = (rc_table){share->basis, share->channels};
    for (size_t i = 0; i < share->count; i++)
        rc_table_cover(&b->table, share->shapes[i], of->delays - 1);
    b->table.stride = of->blocks * b->hop + rc_min(of->blocks, of->rows.count) * b->table.history;
    size_t polynomials = share->channels * b->table.degrees;
    b->roots = carve(workspace, &used, n / 2 * sizeof(root));
    b->spectra = carve(workspace, &used, of->blocks * b->block_stride * sizeof(vector));
    b->shapes = carve(workspace, &used, n / 2 * of->blocks * PARTS * sizeof(words));
    b->shape_units = carve(workspace, &used, n / 2 * sizeof(vector));
    b->products = carve(workspace, &used, b->block_stride * PANELS * PANEL * sizeof(vector));
    b->places = carve(workspace, &used, of->blocks * sizeof(size_t));
    b->values = carve(workspace, &used, polynomials * b->table.stride * sizeof(real));
    b->squares = carve(workspace, &used, of->blocks * b->block_stride * sizeof(vector));
    if (workspace)
        fill_roots(b->roots, n);
    return used;
}

static size_t workspace_size(const rc_correlation *share) {
    batch b;
    return lay_out_own(&b, share, NULL);
}

static bool is_direct(const batch *b) {
    return b->of->delays == 1;
}

static void transform_block(const batch *b, vector *block) {
    if (!is_direct(b))
        fourier(block, b->of->length, b->roots);
}

/* Writes a bin of all the blocks' spectra to `to` as words, and returns their unit. */
INLINE vector pack_bin(const batch *b, size_t bin, words *to) {
    size_t m = b->of->length / 2, blocks = b->blocks, stride = b->block_stride;
    const vector *from = b->spectra + bin;
#ifdef RC_FIXED
    vector re = {0}, im = {0};
    for (size_t k = 0; k < blocks; k++) {
        re += from[k * stride] * from[k * stride];
        im += from[k * stride + m] * from[k * stride + m];
    }
    vector unit = unit_for(re + im), gain = 1 / unit;
    for (size_t k = 0; k < blocks; k++, from += stride) {
        __builtin_prefetch(from + 1);
        __builtin_prefetch(from + m + 1);
        to[k] = round_to_twins(from[0], from[m], gain);
    }
    return unit;
#else
    for (size_t k = 0; k < blocks; k++, from += stride) {
        __builtin_prefetch(from + 1);
        __builtin_prefetch(from + m + 1);
        to[2 * k] = from[0];
        to[2 * k + 1] = from[m];
    }
    return broadcast(1);
#endif
}

/* The spectra of LANES columns of the matrix. A block's rows follow delays - 1 zeros. */
static void transform_columns(const batch *b, size_t left) {
    const rc_spectra *of = b->of;
    size_t lead = of->delays - 1, width = of->matrix.columns;
    for (size_t k = 0; k < b->blocks; k++) {
        rc_tile tile = b->tiles[k];
        vector *x = b->spectra + k * b->block_stride;
        const double *row = &RC_AT(of->matrix, tile.first, left);
        size_t ahead = rc_min(ROWS_AHEAD, of->matrix.rows - tile.first - tile.count) * width;
        memset(x, 0, lead * sizeof *x);
        for (size_t i = 0; i < tile.count; i++, row += width) {
            x[lead + i] = load_doubles(row);
            UNROLL for (int lane = 0; lane <= LANES; lane += 8)
                __builtin_prefetch(row + ahead + lane, 0, 2);
        }
        memset(x + lead + tile.count, 0, (b->hop - tile.count) * sizeof *x);
        transform_block(b, x);
    }
}

static void transform_leading_columns(const batch *b) {
    size_t m = b->of->length / 2;
    for (size_t left = 0; left < RC_COLUMN_STATES; left += LANES) {
        transform_columns(b, left);
        for (size_t k = 0; k < b->blocks; k++)
            for (size_t f = 0; f < m; f++) {
                const vector *x = b->spectra + k * b->block_stride + f;
                root *to = b->leading + (f * b->blocks + k) * RC_COLUMN_STATES + left;
                for (size_t lane = 0; lane < rc_min(LANES, RC_COLUMN_STATES - left); lane++)
                    to[lane] = (root){x[0][lane], x[m][lane]};
            }
    }
}

/* For LANES states, from the spectra's `left`th on. */
static void transform_states(const batch *b, size_t left) {
    size_t columns = rc_min(LANES, b->of->right - b->of->left - left), parts = b->blocks * PARTS;
    transform_columns(b, RC_COLUMN_STATES + b->of->left + left);
    for (size_t f = 0; f < b->of->length / 2; f++) {
        store(b->state_units + f * b->unit_stride + left, pack_bin(b, f, b->shapes));
        for (size_t lane = 0; lane < columns; lane += PANEL) {
            word *to = b->states + (left + lane) / PANEL * b->panel_stride + f * b->bin_stride;
            const word *from = (const word *)b->shapes + lane;
            for (size_t i = 0; i < parts; i++)
                memcpy(to + i * PANEL, from + i * LANES, PANEL * sizeof *to);
        }
    }
}

/* Step 1. */
static void transform(const rc_spectra *of, size_t index, size_t left, void *workspace) {
    batch b;
    lay_out_own(&b, &(rc_correlation){of}, workspace);
    move_to(&b, of, index);
    if (left == 0)
        transform_leading_columns(&b);
    for (size_t first = left; first < rc_min(left + RC_TRANSFORM_STEP, of->right); first += LANES)
        transform_states(&b, first - of->left);
}

static void tabulate_blocks(const batch *b) {
    for (size_t k = 0, filled = 0; k < b->blocks; k++) {
        rc_tile tile = b->tiles[k];
        rc_table table = b->table;
        if (k && tile.span == b->tiles[k - 1].span)
            table.history = 0; /* the block before left it in place */
        tabulate(&table, &b->of->rows.spans[tile.span], tile.first, b->hop, b->values + filled);
        filled += table.history + b->hop;
        b->places[k] = filled - b->of->length;
    }
}

/* Step 2. */
static void transform_shapes(batch *b, const rc_shape *const *shapes, size_t count,
                             bool with_squares) {
    size_t n = b->of->length;
    vector runs[LANES][RUN] = {0};
    recipe recipes[LANES];
    for (size_t lane = 0; lane < count; lane++)
        write_recipe(&b->table, shapes[lane], &recipes[lane]);
    for (size_t k = 0; k < b->blocks; k++) {
        vector *y = b->spectra + k * b->block_stride, *squares = b->squares + k * b->block_stride;
        for (size_t t = 0; t < n; t += RUN * LANES) {
            const real *row = b->values + b->places[k] + t;
            for (size_t lane = 0; lane < count; lane++) {
                vector run[RUN];
                generate(row, &recipes[lane], run);
                UNROLL for (int v = 0; v < RUN; v++) runs[lane][v] = run[v];
            }
            for (size_t v = 0; v < RUN; v++) {
                vector square[LANES];
                UNROLL for (int i = 0; i < LANES; i++) square[i] = runs[i][v];
                transpose(square);
                UNROLL for (int i = 0; i < LANES; i++) y[t + v * LANES + i] = square[i];
                if (with_squares) UNROLL
                    for (int i = 0; i < LANES; i++)
                        squares[t + v * LANES + i] = square[i] * square[i];
            }
        }
        transform_block(b, y);
        if (with_squares)
            transform_block(b, squares);
    }
}

/* Step 3 for the leading sums, in one bin. These never use fixed point: a constant column has the
 * same spectrum in each block, so its rounding would not average out. */
INLINE void multiply_leading(const batch *b, size_t bin) {
    size_t m = b->of->length / 2, stride = b->block_stride;
    vector re[RC_SUM_STATES] = {0}, im[RC_SUM_STATES] = {0};
    const vector *values = b->spectra + bin, *squares = b->squares + bin;
    const root *leading = b->leading + bin * b->blocks * RC_COLUMN_STATES;
    for (size_t k = b->blocks; k--; values += stride, squares += stride) {
        __builtin_prefetch(squares + 1);
        __builtin_prefetch(squares + m + 1);
        UNROLL for (int j = 0; j < RC_SUM_STATES; j++) {
            const vector *y = j == RC_SUM_VALUES ? values : squares;
            root x = leading[j == RC_SUM_VALUES ? RC_COLUMN_ONE : j];
            re[j] += y[0] * x.re;
            im[j] -= y[m] * x.re;
            re[j] += y[m] * x.im;
            im[j] += y[0] * x.im;
        }
        leading += RC_COLUMN_STATES;
    }
    UNROLL for (int j = 0; j < RC_SUM_STATES; j++) {
        b->products[j * stride + bin] = re[j];
        b->products[j * stride + bin + m] = im[j];
    }
}

/* Adds a state's bin, times the conjugate of the shapes'. */
INLINE void add_bin_product(words *re, words *im, const words *y, const word *x,
                            const bool direct) {
#ifdef RC_FIXED
    *re = add_twin_products(*re, *y, *x + (twins){0});
    if (!direct)
        *im = add_twin_products(*im, times_i(*y), *x + (twins){0});
#else
    *re += y[0] * x[0];
    *re += y[1] * x[PANEL];
    if (!direct) {
        *im -= y[1] * x[0];
        *im += y[0] * x[PANEL];
    }
#endif
}

/* Step 3, for some of the spectra's states, from the `left`th on. */
INLINE void multiply(const batch *b, size_t left, const int columns, const bool direct) {
    size_t m = b->of->length / 2, block_stride = b->block_stride, panel_stride = b->panel_stride;
    const words *y = b->shapes;
    for (size_t f = 0; f < m; f++) {
        words re[PANELS * PANEL] = {0}, im[PANELS * PANEL] = {0};
        const word *x = b->states + left / PANEL * panel_stride + f * b->bin_stride;
        for (size_t k = b->blocks; k--; y += PARTS, x += PARTS * PANEL) {
            UNROLL for (int j = 0; j < columns; j += PANEL)
                __builtin_prefetch(x + j / PANEL * panel_stride + AHEAD);
            UNROLL for (int j = 0; j < columns; j++) add_bin_product(
                &re[j], &im[j], y, x + j / PANEL * panel_stride + j % PANEL, direct);
        }
        UNROLL for (int j = 0; j < columns; j++) {
            vector unit = b->shape_units[f] * b->state_units[f * b->unit_stride + left + j];
            b->products[j * block_stride + f] = __builtin_convertvector(re[j], vector) * unit;
            b->products[j * block_stride + f + m] = __builtin_convertvector(im[j], vector) * unit;
        }
    }
}

INLINE void multiply_panels(const batch *b, size_t left, size_t columns, const bool direct) {
    if (columns > 2 * PANEL)
        multiply(b, left, 3 * PANEL, direct);
    else if (columns > PANEL)
        multiply(b, left, 2 * PANEL, direct);
    else
        multiply(b, left, PANEL, direct);
}

/* Step 4. */
static void add_products(const batch *b, size_t columns, size_t delays, sum *sums) {
    size_t n = b->of->length, width = rc_sums_for(b->of->matrix.columns - RC_COLUMN_STATES);
    real gain = is_direct(b) ? 1 : 2 / (real)n;
    for (size_t j = 0; j < columns; j++) {
        vector *products = b->products + j * b->block_stride;
        if (is_direct(b))
            for (size_t f = 1; f < n / 2; f++)
                products[0] += products[f];
        else
            inverse_fourier(products, n, b->roots);
    }
    for (size_t d = 0; d < delays; d++, sums += width) {
        const sum *later = sums + (d + DELAYS_AHEAD < delays ? DELAYS_AHEAD * width : 0);
        for (size_t j = 0; j < columns; j++) {
            UNROLL for (size_t byte = 0; byte < sizeof(sum); byte += 64)
                __builtin_prefetch((const char *)(later + j) + byte, 1);
            sums[j] += __builtin_convertvector(b->products[j * b->block_stride + d] * gain, sum);
        }
    }
}

static void correlate_group(batch *b, const rc_correlation *share, size_t group) {
    const rc_shape *const *shapes = share->shapes + group * LANES;
    sum *sums = (sum *)share->sums[group];
    bool with_leading = share->left == 0;
    transform_shapes(b, shapes, rc_min(LANES, share->count - group * LANES), with_leading);
    for (size_t f = 0; f < b->of->length / 2; f++) {
        if (with_leading)
            multiply_leading(b, f);
        b->shape_units[f] = pack_bin(b, f, b->shapes + f * b->blocks * PARTS);
    }
    if (with_leading)
        add_products(b, RC_SUM_STATES, shapes[0]->delays, sums);
    for (size_t left = share->left; left < share->right; left += PANELS * PANEL) {
        size_t columns = rc_min(PANELS * PANEL, share->right - left);
        if (is_direct(b))
            multiply_panels(b, left - b->of->left, columns, true);
        else
            multiply_panels(b, left - b->of->left, columns, false);
        add_products(b, columns, shapes[0]->delays, sums + RC_SUM_STATES + left);
    }
}

static void correlate(const rc_correlation *share, void *workspace) {
    const rc_spectra *of = share->spectra;
    size_t batches = rc_divide_up(of->tile_count, of->blocks),
           groups = rc_divide_up(share->count, LANES);
    batch b;
    lay_out_own(&b, share, workspace);
    for (size_t index = 0; index < batches; index++) {
        move_to(&b, of, index);
        tabulate_blocks(&b);
        for (size_t g = 0; g < groups; g++) {
            if (!share->continues(share->data, (index + (double)g / groups) / batches))
                return;
            correlate_group(&b, share, g);
        }
    }
}

static void sum_squares(const void *sums, const double *weights, size_t states, double *squares) {
    const sum *products = (const sum *)sums + RC_SUM_STATES;
    double plain[LANES] = {0}, weighted[LANES] = {0};
    for (size_t i = 0; i < states; i++) {
        double weight = weights ? weights[i] : 1;
        _Pragma("GCC unroll 1") for (int lane = 0; lane < LANES; lane++) {
            double value = products[i][lane];
            plain[lane] += value * value;
            weighted[lane] += weight * value * value;
        }
    }
    memcpy(squares, plain, sizeof plain);
    memcpy(squares + LANES, weighted, sizeof weighted);
}

#if defined(RC_FIXED)
#define KERNELS RC_THIS_BUILD(rc_targets_fixed)
#elif defined(RC_SINGLE)
#define KERNELS RC_THIS_BUILD(rc_targets_single)
#else
#define KERNELS RC_THIS_BUILD(rc_targets_double)
#endif
const rc_target_kernels KERNELS = {LANES,     sizeof(sum), batch_size, workspace_size, transform,
                                   correlate, sum_squares, tabulate,   evaluate};
