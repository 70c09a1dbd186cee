/* The functions of an input's past are those of its innovations' past, so the two have the same
 * total capacity; and as one is a linear map of the other, the same polynomials of each degree.
 * The innovations are found in three steps: an autoregression for each channel, one for the
 * channels together, and the rotation that makes them independent. That last exists only for values
 * that are not Gaussian (Comon 1994); for those that are, any rotation will do. */
#include "estimate/sources.h"

#include "kernels/lagged.h"
#include "linalg/dense.h"
#include "recording/innovations.h"
#include "regress/gram.h"

#include <string.h>

enum {
    LONGEST_FILTER = 256
};

typedef struct {
    rc_arena *arena;
    const rc_recording *recording;
    size_t rows, channels;
    rc_sources *sources;
    rc_rows valid; /* the rows past the lead */
} source_finder;

static double *channel_of(const source_finder *finder, size_t channel) {
    return finder->sources->values + channel * finder->rows;
}

/* How often the input repeats itself. Its copies are no further evidence. */
static double copies_of(const source_finder *finder) {
    return (double)finder->rows / (double)finder->recording->repeats.distinct->rows;
}

static rc_status refuse_fixed(void) {
    return RC_FAIL(RC_ERROR_DATA, "its past determines it");
}

static rc_status set_lead(source_finder *finder, size_t lead) {
    rc_trials trials = rc_trials_of(finder->recording->input);
    finder->sources->lead = lead;
    for (const size_t *start = trials.starts; start < trials.starts + trials.count; start++)
        for (size_t c = 0; c < finder->channels; c++)
            memset(channel_of(finder, c) + *start, 0,
                   rc_min(lead, start[1] - start[0]) * sizeof(double));
    return rc_select_rows(finder->arena, trials, lead, 0, &finder->valid);
}

/* Levinson's (1947) recursion on the autocovariances `sums`, to the order that Schwarz's (1978)
 * criterion chooses. Fills `best` with the filter, and returns its order. */
static size_t fit_filter(const double *sums, size_t most, double rows, double *best) {
    double filter[LONGEST_FILTER + 1] = {1}, lower[LONGEST_FILTER + 1], variance = sums[0],
                                   least = 0;
    size_t chosen = 0;
    best[0] = 1;
    for (size_t order = 1; order <= most && variance > 0; order++) {
        double reflection = 0;
        for (size_t k = 0; k < order; k++)
            reflection -= filter[k] * sums[order - k] / variance;
        memcpy(lower, filter, sizeof lower);
        for (size_t k = 1; k <= order; k++)
            filter[k] += reflection * lower[order - k];
        variance *= 1 - reflection * reflection;
        double criterion = rows * log(variance / sums[0]) + order * log(rows);
        if (criterion < least) {
            least = criterion;
            chosen = order;
            memcpy(best, filter, sizeof filter);
        }
    }
    return chosen;
}

/* The recording's own short autoregression flattens the spectrum. A filter with zeros, such as a
 * moving average or a low-pass, leaves notches that only a long one fills. */
static rc_status whiten_channel(source_finder *finder, size_t channel, size_t *lead) {
    enum {
        ROWS_A_TAP = 16 /* in a typical trial, whose first rows the filter takes */
    };
    const double rounding = 1e-13; /* of the variance, in single precision */
    const rc_innovations *first = &finder->recording->innovations[channel];
    rc_trials trials = rc_trials_of(finder->recording->input);
    size_t most = rc_min(LONGEST_FILTER, rc_ample_length(trials) / ROWS_A_TAP);
    double sums[LONGEST_FILTER + 1] = {0}, filter[LONGEST_FILTER + 1], *workspace;
    if (!(first->share > rounding))
        return refuse_fixed();
    rc_lagged products = {{.source = rc_column_major(first->values, finder->rows, 1)},
                          .series = first->values,
                          .out = rc_row_major_buffer(sums, most + 1, 1)};
    RC_TRY(rc_select_rows(finder->arena, trials, 0, 0, &products.rows));
    RC_TAKE(finder->arena, workspace, rc_lagged_workspace(&products), 1);
    rc_lagged_products(&products, workspace);
    size_t order =
        fit_filter(sums, most, (double)finder->recording->repeats.distinct->rows, filter);
    double *values = channel_of(finder, channel);
    *lead = first->order + order;
    for (const size_t *start = trials.starts; start < trials.starts + trials.count; start++)
        for (size_t k = 0; k <= order; k++)
            for (size_t t = start[0] + *lead; t < start[1]; t++)
                values[t] += filter[k] * first->values[t - k];
    return RC_SUCCESS;
}

/* Replaces `gram` (n x n) by its inverse symmetric root, times `scale`. */
static rc_status invert_root(rc_arena *arena, double *gram, size_t n, double scale) {
    double *axes, *values;
    RC_TAKE(arena, axes, n, n);
    RC_TAKE(arena, values, n, 1);
    memcpy(axes, gram, n * n * sizeof *axes);
    RC_TRY(rc_symmetric_eigen(axes, n, values));
    const double singular = 1e-10;
    if (!(values[0] > singular * values[n - 1]))
        return refuse_fixed();
    for (size_t i = 0; i < n * n; i++)
        axes[i] *= sqrt(scale / sqrt(values[i / n]));
    rc_array half = rc_column_major(axes, n, n);
    rc_product(1, half, rc_transposed(half), 0, rc_row_major_buffer(gram, n, n));
    return RC_SUCCESS;
}

/* Row t of the view holds rows t - order to t of the channels, with unit variance. */
static rc_status view_lags(source_finder *finder, size_t order, rc_array *lagged) {
    size_t n = finder->channels;
    double *values;
    RC_TAKE(finder->arena, values, finder->rows + order, n);
    for (size_t c = 0; c < n; c++) {
        const double *channel = channel_of(finder, c);
        double gain = sqrt((double)finder->rows / rc_dot(channel, channel, finder->rows));
        if (!isfinite(gain))
            return refuse_fixed();
        for (size_t t = 0; t < finder->rows; t++)
            values[(t + order) * n + c] = gain * channel[t];
    }
    *lagged = (rc_array){values, finder->rows, (order + 1) * n, (ptrdiff_t)n, 1};
    return RC_SUCCESS;
}

/* Regresses the present, the last `n` columns of `gram` (width x width), on the `order` rows before
 * it. The Cholesky factor ends with that of the residual's products. */
static bool factor_order(const double *gram, size_t width, size_t n, size_t order, double *factor) {
    size_t size = (order + 1) * n;
    rc_copy(rc_column_major_buffer(factor, size, size),
            rc_part(rc_row_major(gram, width, width), width - size, width - size, size, size));
    return rc_cholesky(factor, size);
}

/* By Schwarz's criterion. */
static size_t choose_order(const double *gram, size_t width, size_t n, double rows,
                           double *factor) {
    size_t best = 0;
    double least = INFINITY;
    for (size_t order = 0; order < width / n; order++) {
        size_t size = (order + 1) * n;
        double criterion = (double)(order * n * n) * log(rows);
        if (!factor_order(gram, width, n, order, factor))
            return order;
        for (size_t i = size - n; i < size; i++)
            criterion += 2 * rows * log(factor[i * size + i]);
        best = criterion < least ? order : best;
        least = fmin(least, criterion);
    }
    return best;
}

/* Fills `map` (size x n, row-major), which takes lagged rows to white innovations. */
static rc_status map_innovations(source_finder *finder, double *factor, size_t size, double rows,
                                 double **map) {
    size_t n = finder->channels, past = size - n;
    double *weights, *root;
    RC_TAKE(finder->arena, weights, size, n);
    RC_TAKE(finder->arena, root, n, n);
    RC_TAKE(finder->arena, *map, size, n);
    rc_array last = rc_part(rc_column_major(factor, size, size), past, past, n, n);
    for (size_t c = 0; c < n; c++) {
        for (size_t i = past + c + 1; i < size; i++)
            factor[(past + c) * size + i] = 0;
        memcpy(weights + c * size, factor + (past + c) * size, size * sizeof *weights);
        memset(weights + c * size, 0, past * sizeof *weights);
    }
    /* R^-1 [0; L] is the residual's weights, for the factor R whose last block is L. */
    rc_solve_triangle(factor, size, size, false, weights, n);
    rc_product(1, rc_transposed(last), last, 0, rc_row_major_buffer(root, n, n));
    RC_TRY(invert_root(finder->arena, root, n, sqrt(rows)));
    rc_product(1, rc_column_major(weights, size, n), rc_row_major(root, n, n), 0,
               rc_row_major_buffer(*map, size, n));
    return RC_SUCCESS;
}

static rc_status whiten_together(source_finder *finder) {
    enum {
        MOST_ORDER = 32,
        MOST_WIDTH = 256, /* of a row with its lags */
        ROWS_A_WEIGHT = 20,
        LEAST_ROWS_A_WEIGHT = 4, /* even with no lags */
        ROWS_A_LAG = 8           /* in a typical trial */
    };
    size_t n = finder->channels, lead = finder->sources->lead;
    size_t widest = rc_min(MOST_WIDTH, rc_rows_total(finder->valid) / ROWS_A_WEIGHT);
    size_t longest = rc_ample_length(rc_trials_of(finder->recording->input)) / ROWS_A_LAG;
    size_t most = n > 1 ? rc_min(rc_min(rc_max(widest / n, 1) - 1, MOST_ORDER), longest) : 0;
    size_t width = (most + 1) * n;
    double *gram, *factor, *map, *mean;
    rc_rows rows;
    rc_pass pass = {.groups = &rows, .group_count = 1};
    RC_TRY(view_lags(finder, most, &pass.frame.source));
    RC_TRY(rc_select_rows(finder->arena, rc_trials_of(finder->recording->input), lead + most, 0,
                          &rows));
    double count = (double)rc_rows_total(rows);
    if (count < (double)LEAST_ROWS_A_WEIGHT * width)
        return RC_FAIL(RC_ERROR_DATA, "it has too few rows to find its innovations");
    RC_TAKE(finder->arena, pass.grams, width + 1, width + 1);
    RC_TAKE(finder->arena, gram, width, width);
    RC_TAKE(finder->arena, factor, width, width);
    RC_TAKE(finder->arena, mean, width, 1);
    RC_TRY(rc_run_pass(&pass, finder->recording->options));
    rc_sum_grams(pass.grams, 1, width, gram, mean);
    size_t order = choose_order(gram, width, n, count / copies_of(finder), factor),
           size = (order + 1) * n;
    if (!factor_order(gram, width, n, order, factor))
        return refuse_fixed();
    RC_TRY(map_innovations(finder, factor, size, count, &map));
    RC_TRY(set_lead(finder, lead + order));
    for (rc_tile row = {0}; rc_next_tile(finder->valid, 1, &row);)
        for (size_t c = 0; c < n; c++) {
            double sum = 0;
            for (size_t i = width - size; i < width; i++)
                sum += (RC_AT(pass.frame.source, row.first, i) - mean[i]) *
                       map[(i + size - width) * n + c];
            channel_of(finder, c)[row.first] = sum;
        }
    return RC_SUCCESS;
}

/* Two independent values, turned by an angle, give z = x + i y the fourth moment (k1 + k2) exp(4 i
 * angle), where the k are their excess kurtoses and sum to E |z|^4 - 8 (Zarzoso and Nandi 1999).
 * Turns them back if the angle stands out from chance. */
static bool unmix_pair(double *x, double *y, size_t length, double rows, double copies) {
    const double significant = 4 * sqrt(copies); /* standard errors */
    double re = 0, im = 0, sizes = 0, re_squares = 0, im_squares = 0;
    for (size_t t = 0; t < length; t++) {
        double a = x[t] * x[t] - y[t] * y[t], b = 2 * x[t] * y[t];
        re += a * a - b * b;
        im += 2 * a * b;
        sizes += a * a + b * b;
        re_squares += pow(a * a - b * b, 2);
        im_squares += pow(2 * a * b, 2);
    }
    const double gaussian = 8; /* the mean of (x^2 + y^2)^2 for two standard normal values */
    double sign = sizes > gaussian * rows ? 1 : -1, angle = atan2(sign * im, sign * re) / 4;
    bool turned =
        fabs(im) > significant * sqrt(im_squares) || sign * re < -significant * sqrt(re_squares);
    double c = cos(angle), s = sin(angle);
    for (size_t t = 0; turned && t < length; t++) {
        double first = c * x[t] + s * y[t];
        y[t] = c * y[t] - s * x[t];
        x[t] = first;
    }
    return turned;
}

static rc_status unmix(const source_finder *finder) {
    enum {
        MOST_SWEEPS = 12
    };
    double rows = (double)rc_rows_total(finder->valid);
    bool turned = true;
    for (size_t sweep = 0; turned && sweep < MOST_SWEEPS; sweep++) {
        turned = false;
        for (size_t a = 0; a < finder->channels; a++) {
            RC_TRY(rc_report(finder->recording->options, "finding innovations",
                             (double)a / finder->channels));
            for (size_t b = 0; b < a; b++)
                turned |= unmix_pair(channel_of(finder, a), channel_of(finder, b), finder->rows,
                                     rows, copies_of(finder));
        }
    }
    return RC_SUCCESS;
}

enum {
    POWERS = 3
};

/* Fills `powers` (POWERS x rows) with those of the clipped values `back` rows before the valid
 * ones, with zero mean and unit variance, and `largest` with the size of each. */
static void fill_powers(const source_finder *finder, const double *values, size_t back,
                        double *powers, double largest[POWERS]) {
    size_t count = 0;
    for (rc_tile row = {0}; rc_next_tile(finder->valid, 1, &row);)
        if (row.first > finder->valid.spans[row.span].first)
            powers[count++] = values[row.first - back];
    rc_fill_scores(powers, count, powers);
    for (size_t k = 1; k < POWERS; k++)
        for (size_t t = 0; t < count; t++)
            powers[k * count + t] = powers[(k - 1) * count + t] * powers[t];
    const double constant = 1e-6; /* the variance of a power that is, as the square of a bit */
    for (double *power = powers; power < powers + POWERS * count; power += count) {
        double mean = rc_sum(power, count) / count;
        double variance = rc_dot(power, power, count) / count - mean * mean;
        for (size_t t = 0; t < count; t++)
            power[t] = variance > constant ? (power[t] - mean) / sqrt(variance) : 0;
        *largest++ = rc_largest(power, count);
    }
}

/* Innovations can pass for independent of each other and yet depend on the input that they follow,
 * as those of a random telegraph signal do. The bound is Bernstein's, as in input/independence.c.
 */
static rc_status check_past(const source_finder *finder) {
    const double false_alarms = 1e-4, harmless = 0.02;
    size_t count = rc_rows_total(finder->valid) - finder->valid.count;
    double exponent =
        copies_of(finder) * log(2 * POWERS * POWERS * finder->channels / false_alarms);
    double *news, *past, new_sizes[POWERS] = {0}, past_sizes[POWERS] = {0};
    RC_TAKE(finder->arena, news, POWERS, count);
    RC_TAKE(finder->arena, past, POWERS, count);
    for (size_t c = 0; c < finder->channels; c++) {
        fill_powers(finder, channel_of(finder, c), 0, news, new_sizes);
        fill_powers(finder, &RC_AT(finder->recording->centred, 0, c), 1, past, past_sizes);
        for (size_t i = 0; i < POWERS * POWERS; i++) {
            double sum = rc_dot(news + i / POWERS * count, past + i % POWERS * count, count);
            double step = exponent * new_sizes[i / POWERS] * past_sizes[i % POWERS] / 3;
            if (fabs(sum) > fmax(step + sqrt(step * step + 2 * exponent * count), harmless * count))
                return RC_FAIL(RC_ERROR_DATA, "its innovations depend on its last value");
        }
    }
    return RC_SUCCESS;
}

static rc_status find(source_finder *finder) {
    size_t longest = 0, lead;
    for (size_t c = 0; c < finder->channels; c++) {
        RC_TRY(whiten_channel(finder, c, &lead));
        longest = rc_max(longest, lead);
    }
    RC_TRY(set_lead(finder, longest));
    RC_TRY(whiten_together(finder));
    RC_TRY(unmix(finder));
    return check_past(finder);
}

rc_status rc_find_sources(rc_arena *arena, const rc_recording *recording, rc_sources *sources) {
    rc_arena scratch = {0};
    source_finder finder = {&scratch, recording, recording->input->rows, recording->input->channels,
                            sources};
    RC_TAKE(arena, sources->values, finder.rows, finder.channels);
    rc_status status = find(&finder);
    rc_arena_free(&scratch);
    return status;
}
