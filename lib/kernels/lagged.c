/* Directly, the lags of the series form a Toeplitz matrix, which multiplies the rows. By FFT, a
 * block of n - lags + 1 rows is padded to n and correlated with n values of the series. The blocks
 * are summed as spectra, so each column is transformed back once. */
#include "kernels/lagged.h"

#include "base/sizes.h"
#include "kernels/fourier.h"

#include <string.h>

enum {
    DIRECT_ROWS = 128,
    STRIP = 4 /* vectors of columns that are read together, to use whole pages of a wide array */
};

static size_t count_blocks(rc_rows rows, size_t hop) {
    size_t blocks = 0;
    for (size_t i = 0; i < rows.count; i++)
        blocks += rc_divide_up(rows.spans[i].end - rows.spans[i].first, hop);
    return blocks;
}

/* The length of the cheapest transform, or 0 if the direct method is cheaper still. Costs are in
 * vector multiply-adds. */
static size_t transform_length(const rc_lagged *job) {
    size_t lags = job->out.rows, best = 0;
    double vectors = (double)rc_divide_up(job->out.columns, LANES);
    double least = (double)rc_rows_total(job->rows) * (double)lags * vectors;
    size_t shortest = rc_max(rc_power_of_two(lags + 1), 16);
    for (size_t n = shortest; n <= 8 * shortest; n *= 2) {
        size_t blocks = count_blocks(job->rows, n - lags + 1);
        double transforms = (blocks + 1) * vectors + rc_divide_up(blocks, LANES);
        double cost = (double)n * (transforms * (1.5 * log2((double)n) + (n > 2048 ? 16 : 8)) + 30);
        if (cost < least) {
            least = cost;
            best = n;
        }
    }
    return best;
}

static size_t strip_vectors(const rc_lagged *job) {
    return rc_min(STRIP, rc_divide_up(job->out.columns, LANES));
}

static size_t workspace(const rc_lagged *job) {
    size_t n = transform_length(job), lags = job->out.rows;
    if (!n)
        return DIRECT_ROWS * (job->out.columns + 1) + lags;
    size_t spectra = rc_divide_up(count_blocks(job->rows, n - lags + 1), LANES);
    return ((2 * strip_vectors(job) + spectra) * LANES + 1) * n;
}

/* Copies `count` values of the series, from the earliest that a tile's first row needs. */
static void copy_series(const rc_lagged *job, rc_tile tile, size_t count, double *to, size_t step) {
    const rc_span *span = &job->rows.spans[tile.span];
    ptrdiff_t t = (ptrdiff_t)tile.first - job->first_lag - (ptrdiff_t)(job->out.rows - 1);
    for (size_t i = 0; i < count; i++, t++) {
        bool inside = t >= (ptrdiff_t)span->trial_first && t < (ptrdiff_t)span->trial_end;
        to[i * step] = inside ? job->series[t] : 0;
    }
}

static void directly(const rc_lagged *job, double *work) {
    size_t lags = job->out.rows, columns = job->out.columns;
    double *series = work + DIRECT_ROWS * columns;
    for (rc_tile tile = {0}; rc_next_tile(job->rows, DIRECT_ROWS, &tile);) {
        rc_buffer rows = rc_row_major_buffer(work, tile.count, columns);
        rc_gather(rows, &job->frame, tile.first, 0);
        copy_series(job, tile, tile.count + lags - 1, series, 1);
        rc_multiply(job->out, (rc_array){series + lags - 1, lags, tile.count, -1, 1},
                    rc_readable(rows));
    }
}

/* Puts a tile of the columns from `left` on into the blocks, after lags - 1 zeros. */
static void fill_blocks(const rc_lagged *job, rc_tile tile, size_t left, size_t width, size_t n,
                        vector *blocks) {
    enum {
        ROWS = 16
    };
    size_t lead = job->out.rows - 1;
    for (size_t j = 0; j < width; j += LANES) {
        vector *block = blocks + j / LANES * n;
        size_t kept = width - j < LANES ? 0 : tile.count;
        memset(block, 0, lead * sizeof *block);
        memset(block + lead + kept, 0, (n - lead - kept) * sizeof *block);
    }
    for (size_t i = 0; i < tile.count; i += ROWS)
        for (size_t j = 0; j < width; j += LANES) {
            rc_buffer to = {(double *)(blocks + j / LANES * n + lead + i),
                            rc_min(ROWS, tile.count - i), rc_min(LANES, width - j), LANES, 1};
            rc_gather(to, &job->frame, tile.first + i, left + j);
            for (size_t k = i + ROWS; k < rc_min(i + 2 * ROWS, tile.count); k++)
                __builtin_prefetch(
                    &RC_AT(job->frame.source, tile.first + k, left + j + to.columns - 1), 0, 2);
        }
}

static void by_transform(const rc_lagged *job, size_t n, double *work) {
    size_t lags = job->out.rows, hop = n - lags + 1, m = n / 2, count = 0;
    root *roots = (root *)work;
    vector *blocks = (vector *)(work + n), *sums = blocks + strip_vectors(job) * n;
    vector *spectra = sums + strip_vectors(job) * n; /* of the series, a block in each lane */
    fill_roots(roots, n);
    for (rc_tile tile = {0}; rc_next_tile(job->rows, hop, &tile); count++) {
        vector *spectrum = spectra + count / LANES * n;
        if (count % LANES == 0)
            memset(spectrum, 0, n * sizeof *spectrum);
        copy_series(job, tile, tile.count + lags - 1, (double *)spectrum + count % LANES, LANES);
    }
    for (size_t i = 0; i < rc_divide_up(count, LANES); i++)
        fourier(spectra + i * n, n, roots);

    for (size_t left = 0; left < job->out.columns; left += STRIP * LANES) {
        size_t width = rc_min(STRIP * LANES, job->out.columns - left);
        size_t vectors = rc_divide_up(width, LANES), index = 0;
        memset(sums, 0, vectors * n * sizeof *sums);
        for (rc_tile tile = {0}; rc_next_tile(job->rows, hop, &tile); index++) {
            const double *series = (double *)(spectra + index / LANES * n) + index % LANES;
            fill_blocks(job, tile, left, width, n, blocks);
            for (size_t v = 0; v < vectors; v++) {
                vector *x = blocks + v * n, *sum = sums + v * n;
                fourier(x, n, roots);
                for (size_t f = 0; f < m; f++) {
                    double re = series[f * LANES], im = series[(f + m) * LANES];
                    sum[f] += x[f] * re + x[f + m] * im;
                    sum[f + m] += x[f + m] * re - x[f] * im;
                }
            }
        }
        for (size_t v = 0; v < vectors; v++)
            inverse_fourier(sums + v * n, n, roots);
        for (size_t i = 0; i < lags; i++)
            for (size_t j = 0; j < width; j += LANES) {
                double *to = &RC_AT(job->out, i, left + j);
                vector value = sums[j / LANES * n + i] * (1 / (double)m);
                if (width - j >= LANES)
                    store(to, load(to) + value);
                else
                    for (size_t lane = 0; lane < width - j; lane++)
                        to[lane] += value[lane];
            }
    }
}

static void products(const rc_lagged *job, double *work) {
    size_t n = transform_length(job);
    if (n)
        by_transform(job, n, work);
    else
        directly(job, work);
}

const rc_lagged_kernels RC_THIS_BUILD(rc_lagged) = {workspace, products};
