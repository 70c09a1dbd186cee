/* Let x = B^T f + r, with f the bank's states and r the residual. The moments of f under the
 * input's law are known: its covariance P, and the sum M over all lags of its squared covariance
 * with the input. So the total memory is
 *
 *     tr((S + R)^-1 W),   S = B^T P B,   W = B^T M B,   R = cov(r),
 *
 * and the only sampling error is that which the residual causes. It vanishes for a linear system
 * without noise, however slow.
 *
 * The error of B adds a part V to S, and likewise to W, which is taken off. A slow residual fits
 * slow filters, so V is summed frequency by frequency, where any stationary residual is
 * uncorrelated, and with each frequency's residual divided by 1 - h for its leverage h. Dividing
 * twice gives the error of leaving that frequency out, which is on the safe side (MacKinnon and
 * White 1985, HC2 and HC3).
 *
 * Many slow states can fit any slow filter, so a direction is sure only if S / V is far above what
 * the input read backwards reaches. The lower end counts the sure directions alone. The total adds
 * those in which V is small enough to take off. The upper end adds all that the others could hold,
 * and what the residual still shows of the input. */
#include "slow/judge.h"

#include "recording/response.h"

enum {
    SURROGATES = 6,
    LASTING = 16, /* the rows over the lag at which a correlation counts as lasting */
    AR_PROBES = 4 /* perturbations of the input's model, which share out its coefficients */
};

/* Standard errors in a 95% interval, for a variance with about 20 degrees of freedom. */
static const double quantile = 2.1;

/* The best ratio by chance has a heavy tail. A sure direction has this many times the best of any
 * surrogate. */
static const double above_surrogate = 5;

/* The most that V may be of a direction's variance, if it is taken off in one that is not sure. */
static const double small_share = 0.05;

/* A short sample hardly excites the slowest filters, so their weights are mostly error. Each adds a
 * positive term to S, and so the total and its lower end may count them at less than their true
 * variance. */
static const double most_extrapolation = 10;

/* The upper end counts them in full, unless all the states' poles are undamped. Those are taken for
 * oscillators, and may count no more than a pole that just decays. */
static const double most_if_undamped = 1000;

/* Noise that is added to unit variance, so that a direction with neither signal nor noise holds 0.
 */
static const double least_noise = 1e-9;

/* R, and the parts of S and W that are error. */
typedef struct {
    rc_array noise, of_signal, of_memory;
} errors;

typedef struct {
    rc_algebra *al;
    const rc_recording *recording;
    const rc_design *design;
    const double *free_leverages;
    rc_reverse fit; /* by frequency */
    double *rest;   /* 1 - h; infinite at frequency 0, which holds nothing */

    rc_array basis; /* the fit's, with the filters that are trusted less shrunk */
    rc_array covariance, lag_products;             /* P and M in that */
    const double *signal_weights, *memory_weights; /* of each frequency's residual in V */
    rc_array signal, memory;                       /* S and W */
    errors fair, wary;
} assessment;

static rc_buffer copy_of(rc_algebra *al, rc_array a) {
    rc_buffer copy = rc_zeros(al, a.rows, a.columns);
    if (!al->status)
        rc_gather(copy, &(rc_frame){.source = a}, 0, 0);
    return copy;
}

/* For each row, its product with the same row of `rows` times `form`; with itself if that has no
 * data. */
static double *row_products(rc_algebra *al, rc_array rows, rc_array form, rc_array with) {
    double *products = rc_zeros(al, rows.rows, 1).data;
    rc_arena mark = *al->arena;
    rc_array turned = form.data ? rc_matmul(al, rows, form) : rows;
    for (size_t t = 0; t < rows.rows && !al->status; t++)
        products[t] = rc_dot(&RC_AT(turned, t, 0), &RC_AT(with, t, 0), with.columns);
    rc_arena_rewind(al->arena, mark);
    return products;
}

/* The sum of r r^T weight / (1 - h)^power. Without weights, it is the mean. */
static rc_array sum_residuals(const assessment *study, const double *weights, int power) {
    rc_array residual = rc_readable(study->fit.residual);
    rc_buffer sum = rc_zeros(study->al, residual.columns, residual.columns);
    rc_arena mark = *study->al->arena;
    rc_buffer weighted = rc_zeros(study->al, residual.rows, residual.columns);
    for (size_t t = 0; t < weighted.rows; t++) {
        double gain = (weights ? weights[t] : 1.0 / residual.rows) /
                      (power > 1 ? study->rest[t] * study->rest[t] : study->rest[t]);
        for (size_t k = 0; k < residual.columns; k++)
            RC_AT(weighted, t, k) = gain * RC_AT(residual, t, k);
    }
    if (!study->al->status)
        rc_multiply(sum, rc_transposed(rc_readable(weighted)), residual);
    rc_arena_rewind(study->al->arena, mark);
    for (size_t k = 0; !weights && k < sum.rows; k++)
        RC_AT(sum, k, k) += least_noise;
    return weights ? rc_readable(sum)
                   : rc_add_scaled(study->al, rc_readable(sum), 1.0 / residual.rows,
                                   study->design->undamped);
}

static errors errors_of(const assessment *study, int power) {
    errors e = {sum_residuals(study, NULL, power),
                sum_residuals(study, study->signal_weights, power)};
    e.of_memory = study->memory_weights == study->signal_weights
                      ? e.of_signal
                      : sum_residuals(study, study->memory_weights, power);
    return e;
}

static void go_to_frequencies(assessment *study) {
    const double least_rest = 1e-6;
    rc_algebra *al = study->al;
    const rc_pieces_of_rows *pieces = &study->design->pieces;
    rc_to_frequencies(al, pieces, study->fit.filters);
    rc_to_frequencies(al, pieces, study->fit.residual);
    study->rest = row_products(al, rc_readable(study->fit.filters), (rc_array){0},
                               rc_readable(study->fit.filters));
    for (size_t t = 0; t < pieces->rows && !al->status; t++)
        study->rest[t] = fmax(1 - study->rest[t] - study->free_leverages[t], least_rest);
    for (size_t i = 0, first = 0; i < pieces->count && !al->status;
         first += rc_rows_total(pieces->list[i++]))
        study->rest[first] = INFINITY;
}

/* Lets no filter count for more than `most` times its variance in the sample. Returns the spectrum
 * of S / (S + V). */
static rc_spectrum weigh_filters(assessment *study, double most) {
    const double least_signal = 1e-6;
    rc_algebra *al = study->al;
    rc_array filters = rc_readable(study->fit.filters);
    rc_buffer basis = copy_of(al, study->fit.basis),
              covariance = rc_zeros(al, filters.columns, filters.columns);
    double *weights = rc_zeros(al, filters.rows, 1).data,
           *variances = rc_zeros(al, filters.columns, 1).data;
    for (size_t k = 0; k < filters.columns && !al->status; k++) {
        RC_AT(covariance, k, k) = variances[k] =
            fmin(fmax(study->fit.variances[k], 0), most / filters.rows);
        for (size_t i = 0; variances[k] < study->fit.variances[k] && i < basis.rows; i++)
            RC_AT(basis, i, k) *= sqrt(variances[k] / study->fit.variances[k]);
    }
    for (size_t t = 0; t < filters.rows && !al->status; t++)
        for (size_t k = 0; k < filters.columns; k++)
            weights[t] += variances[k] * pow(filters.data[t * filters.columns + k], 2);
    study->basis = rc_readable(basis);
    study->covariance = rc_readable(covariance);
    study->signal_weights = study->memory_weights = weights;
    study->signal = rc_in_basis(al, study->covariance, study->fit.weights);
    study->wary = errors_of(study, 2);
    rc_array fitted = rc_add_scaled(al, rc_add_scaled(al, study->signal, 1, study->wary.of_signal),
                                    least_signal, study->wary.noise);
    return rc_diagonalise(al, study->signal, rc_unit_basis(al, fitted));
}

/* The best S / V of a surrogate: the input, turned round by some rows and read backwards. */
static double ratio_by_chance(assessment study, rc_array input, size_t turn) {
    rc_arena mark = *study.al->arena;
    rc_buffer turned = rc_zeros(study.al, input.rows, input.columns);
    for (size_t t = 0; t < turned.rows; t++)
        for (size_t c = 0; c < turned.columns; c++)
            RC_AT(turned, t, c) = RC_AT(input, (t + turn) % input.rows, c);
    study.fit = rc_fit_reverse(study.al, study.design, rc_readable(turned), true);
    go_to_frequencies(&study);
    double share = rc_top(weigh_filters(&study, most_extrapolation));
    rc_arena_rewind(study.al->arena, mark);
    return share / fmax(1 - share, 1e-12);
}

static size_t count_doubtful(rc_spectrum shares, double ratio) {
    return rc_count_below(shares, ratio / (1 + ratio));
}

/* The S / V from which a direction is sure. Surrogates are tried while they could still put one in
 * doubt. */
static double least_sure_ratio(assessment study, rc_array input) {
    const double beyond_reach = 30;
    rc_arena mark = *study.al->arena;
    rc_spectrum shares = weigh_filters(&study, most_extrapolation);
    double ratio = rc_signal_ratio(study.design->states.columns, study.design->covariance.rows);
    for (size_t i = 0; i < SURROGATES; i++) {
        double chance = ratio_by_chance(study, input, i * input.rows / SURROGATES);
        ratio = fmax(ratio, above_surrogate * chance);
        if (count_doubtful(shares, ratio) == count_doubtful(shares, beyond_reach * ratio))
            break;
    }
    rc_arena_rewind(study.al->arena, mark);
    return ratio;
}

/* (S + R - V)^-1 within some directions. */
static rc_array inverse_within(const assessment *study, rc_array directions, const errors *e) {
    rc_array covariance = rc_add_scaled(
        study->al, rc_add_scaled(study->al, study->signal, 1, e->noise), -1, e->of_signal);
    return rc_outer(study->al, rc_matmul(study->al, directions,
                                         rc_unit_basis(study->al, rc_in_basis(study->al, covariance,
                                                                              directions))));
}

static double total_with(const assessment *study, rc_array inverse, const errors *e) {
    return rc_inner(inverse, study->memory) - rc_inner(inverse, e->of_memory);
}

/* Each frequency moves the total through B, and through R. Neighbours show the variance of the
 * second. The last term is for the input's variance, against which the noise counts. */
static double error_with(const assessment *study, rc_array inverse) {
    rc_algebra *al = study->al;
    rc_array residual = rc_readable(study->fit.residual),
             slope = rc_in_basis(al, study->memory, inverse);
    rc_array gradient = rc_add_scaled(
        al, rc_matmul(al, study->lag_products, rc_matmul(al, study->fit.weights, inverse)), -1,
        rc_matmul(al, study->covariance, rc_matmul(al, study->fit.weights, slope)));
    const double *by_weights =
        row_products(al, rc_readable(study->fit.filters), gradient, residual);
    const double *by_noise = row_products(al, residual, slope, residual);
    double rows = (double)residual.rows,
           variance = 2 * pow(rc_inner(slope, study->fair.noise), 2) / rows;
    for (size_t t = 1; t < residual.rows && !al->status; t++)
        variance +=
            pow(2 * by_weights[t] / study->rest[t], 2) +
            pow((by_noise[t] / study->rest[t] - by_noise[t - 1] / study->rest[t - 1]) / rows, 2) /
                2;
    return sqrt(variance);
}

/* The error in the total from that of the input's model. Each reflection coefficient k has the
 * variance (1 - k^2) / rows, and they are nearly independent. */
static double error_of_spectrum(const assessment *study, rc_array inverse) {
    const double step = 1e-3;
    rc_algebra *al = study->al;
    const rc_recording *r = study->recording;
    size_t order = study->design->bank.order;
    rc_array weights = rc_transposed(rc_matmul(al, study->basis, study->fit.weights));
    rc_array slope = rc_in_basis(al, study->memory, inverse);
    double variance = 0;
    for (size_t c = 0; c < r->centred.columns && !al->status; c++)
        for (size_t probe = 0; probe < rc_min(r->innovations[c].order, AR_PROBES); probe++) {
            rc_arena mark = *al->arena;
            rc_innovations model = r->innovations[c];
            for (size_t k = probe; k < model.order; k += AR_PROBES)
                model.reflections[k] -=
                    copysign(step, model.reflections[k]) *
                    sqrt((1 - pow(model.reflections[k], 2)) / r->independent.distinct->rows);
            rc_bank_moments moved = rc_moments_under(al, &study->design->bank, model.reflections,
                                                     model.order, r->options->lags);
            rc_array own = rc_columns(weights, c * order, (c + 1) * order);
            rc_array memory =
                rc_add_scaled(al, moved.memory, -1,
                              rc_part(study->design->memory, c * order, c * order, order, order));
            rc_array covariance = rc_add_scaled(
                al, moved.covariance, -1,
                rc_part(study->design->covariance, c * order, c * order, order, order));
            variance += pow((rc_inner(memory, rc_in_basis(al, inverse, own)) -
                             rc_inner(covariance, rc_in_basis(al, slope, own))) /
                                step,
                            2);
            rc_arena_rewind(al->arena, mark);
        }
    return sqrt(variance);
}

/* What the residual shows of the innovations, as a share of the states. */
typedef struct {
    double capacity, unseen;
    size_t lags;
} leftover;

/* A slow mode whose pole was not found is left in the residual, and its memory lies mostly beyond
 * any lag that can be tried. It is at most the squared norm of the residual's correlation with
 * itself (see recording/scales.c), less what that is for white noise of this `variance`. */
static double lasting_part(rc_algebra *al, rc_array residual, size_t lag, double rows,
                           double variance) {
    size_t count = residual.rows - lag;
    rc_array products = rc_cross(al, rc_part(residual, lag, 0, count, residual.columns),
                                 rc_part(residual, 0, 0, count, residual.columns));
    return fmax(rc_inner(products, products) / (rows * rows) - variance * variance / rows, 0);
}

/* The running sum of the lags' capacities, less chance, counts up to where it stands highest above
 * three of its standard errors. As much as the error of the sum over all lags could go unseen. */
static leftover scan_residual(const assessment *study, rc_array in_time, rc_array white) {
    const double significant = 3;
    rc_algebra *al = study->al;
    const rc_recording *r = study->recording;
    const rc_pieces_of_rows *pieces = &study->design->pieces;
    size_t length = rc_min(rc_fresh_length(r), pieces->rows);
    size_t lags = rc_min(rc_max(length / 3, r->reach) + 1, RC_MOST_LAGS), n = white.columns,
           done = 0;
    lags = r->options->lags == RC_UNSET ? lags : r->options->lags + 1;
    rc_array spectrum = rc_matmul(al, rc_readable(study->fit.residual), white);
    rc_buffer scattered = rc_zeros(al, r->states.rows, n);
    double *pairs = rc_zeros(al, lags, 1).data, *capacities = rc_zeros(al, lags, 1).data;
    double rows = (double)pieces->rows, chance = rc_inner(spectrum, spectrum) / rows / rows,
           spread = 0;
    leftover left = {0};
    if (al->status)
        return left;
    for (rc_tile tile = {0}; rc_next_tile(pieces->all, SIZE_MAX, &tile); done += tile.count)
        rc_multiply(rc_buffer_part(scattered, tile.first, 0, tile.count, n),
                    rc_part(in_time, done, 0, tile.count, n), white);
    for (size_t t = 1; t < spectrum.rows; t++)
        spread += 2 * pow(rc_dot(&RC_AT(spectrum, t, 0), &RC_AT(spectrum, t - 1, 0), n), 2) /
                  pow(rows, 3);
    spread *= r->centred.columns;
    rc_count_pairs(pieces->all, 0, lags, pairs);
    for (size_t c = 0; c < r->centred.columns && !al->status; c++) {
        const double *series = r->innovations[c].values;
        double variance = rc_dot(series, series, r->states.rows) / rc_rows_total(r->whole);
        rc_arena mark = *al->arena;
        rc_buffer sums = rc_zeros(al, lags, n);
        if (!al->status)
            al->status =
                rc_add_lagged(al->arena, rc_readable(scattered), series, pieces->all, 0, sums);
        for (size_t k = 0; k < sums.rows; k++)
            if (pairs[k] > 0)
                capacities[k] += rc_dot(&RC_AT(sums, k, 0), &RC_AT(sums, k, 0), n) /
                                     (pairs[k] * rows * variance) -
                                 chance;
        rc_arena_rewind(al->arena, mark);
    }
    double sum = 0, whole = 0, best = 0;
    for (size_t k = 0; k < lags; k++) {
        sum += capacities[k];
        whole += capacities[k] * rows / fmax(pairs[k], 1);
        if (sum - significant * sqrt(spread * (k + 1.0)) > best) {
            best = sum - significant * sqrt(spread * (k + 1.0));
            left = (leftover){fmax(whole, sum), .lags = k + 1};
        }
    }
    left.unseen = quantile * sqrt(spread * lags);
    if (r->options->lags == RC_UNSET)
        left.unseen +=
            lasting_part(al, rc_readable(scattered), length / LASTING + 1, rows, chance * rows);
    return left;
}

/* Returns (S + R - V)^-1 within those of the `doubtful` directions in which V is small, and adds to
 * `*unknown` the most that the others could hold. */
static rc_array weigh_doubtful(const assessment *study, rc_array doubtful, rc_array sure,
                               double *unknown) {
    rc_algebra *al = study->al;
    rc_array all = rc_add_scaled(al, study->signal, 1, study->fair.noise);
    rc_array along = rc_matmul(al, sure, rc_unit_basis(al, rc_in_basis(al, all, sure)));
    rc_array apart = rc_add_scaled(
        al, doubtful, -1, rc_matmul(al, along, rc_cross(al, along, rc_matmul(al, all, doubtful))));
    rc_spectrum shares =
        rc_diagonalise(al, study->wary.of_signal,
                       rc_matmul(al, apart, rc_unit_basis(al, rc_in_basis(al, all, apart))));
    size_t small = rc_count_below(shares, small_share);
    double most = rc_top(
        rc_diagonalise(al, study->design->memory, rc_unit_basis(al, study->design->covariance)));
    rc_array held =
        rc_in_basis(al, rc_add_scaled(al, study->memory, 2, study->wary.of_memory), shares.vectors);
    for (size_t k = small; k < held.rows; k++)
        *unknown += fmin(RC_AT(held, k, k), most);
    return inverse_within(study, rc_columns(shares.vectors, 0, small), &study->fair);
}

/* The spectrum's error is a factor, and an estimated peak is more often too low than too high. */
static void widen_for_spectrum(rc_total *total, double error) {
    const double skew = 1.3, most = 3;
    double factor = total->value > 0 ? fmin(quantile * error / total->value, most) : 0;
    total->low = total->value - hypot(total->value - total->low, total->value * -expm1(-factor));
    total->high =
        total->value + hypot(total->high - total->value, total->value * expm1(skew * factor));
    total->error = hypot(total->error, error);
}

/* The total of the fitted part, for filters that count `most` times at most, and directions that
 * are sure from a `ratio` on. Sets `*counted` to (S + R - V)^-1 within the directions that the
 * total counts. */
static rc_total assess(assessment *study, double most, double ratio, rc_array *counted) {
    rc_algebra *al = study->al;
    const rc_design *d = study->design;
    rc_spectrum shares = weigh_filters(study, most);
    study->lag_products = study->covariance;
    if (rc_inner(d->memory, d->memory) != rc_inner(d->covariance, d->covariance)) {
        study->lag_products = rc_in_basis(al, d->memory, study->basis);
        study->memory_weights = row_products(al, rc_readable(study->fit.filters),
                                             study->lag_products, rc_readable(study->fit.filters));
        study->wary.of_memory = sum_residuals(study, study->memory_weights, 2);
    }
    study->memory = rc_in_basis(al, study->lag_products, study->fit.weights);
    study->fair = errors_of(study, 1);

    size_t doubts = count_doubtful(shares, ratio);
    rc_array sure = rc_columns(shares.vectors, doubts, SIZE_MAX),
             in_sure = inverse_within(study, sure, &study->fair);
    double unknown = 0;
    *counted =
        rc_add_scaled(al, in_sure, 1,
                      weigh_doubtful(study, rc_columns(shares.vectors, 0, doubts), sure, &unknown));
    double fair = total_with(study, in_sure, &study->fair);
    double wary = total_with(study, inverse_within(study, sure, &study->wary), &study->wary);
    rc_total total = {total_with(study, *counted, &study->fair), error_with(study, *counted)};
    total.low = fmin(wary, total.value) - quantile * error_with(study, in_sure);
    total.high = fmax(total.value, fair) + quantile * total.error + (fair - wary) + unknown;
    return total;
}

rc_verdict rc_judge_design(rc_algebra *al, const rc_recording *r, const rc_design *d,
                           rc_array input, bool undamped) {
    assessment study = {al, r, d};
    rc_buffer free = copy_of(al, d->free);
    rc_array counted;
    rc_to_frequencies(al, &d->pieces, free);
    study.free_leverages = row_products(al, rc_readable(free), (rc_array){0}, rc_readable(free));
    study.fit = rc_fit_reverse(al, d, input, false);
    rc_array in_time = rc_readable(copy_of(al, rc_readable(study.fit.residual)));
    go_to_frequencies(&study);
    double ratio = least_sure_ratio(study, input);
    bool extrapolates =
        rc_top((rc_spectrum){study.fit.basis, study.fit.variances}) * d->pieces.rows >
        most_extrapolation;
    double most = undamped ? most_if_undamped : INFINITY;
    double high = extrapolates ? assess(&study, most, ratio, &counted).high : 0;
    rc_total total = assess(&study, most_extrapolation, ratio, &counted);

    /* The leftover is in innovations, and counts as many times more as the fitted part does. */
    double gain =
        fmax(rc_inner(counted, study.memory) / fmax(rc_inner(counted, study.signal), 1e-3), 1);
    leftover left = scan_residual(
        &study, in_time, rc_unit_basis(al, rc_add_scaled(al, study.signal, 1, study.fair.noise)));
    total.value += gain * left.capacity;
    total.high = fmax(total.high, high) + gain * (2 * left.capacity + left.unseen);
    /* The states have unit variance, and all of it that is not noise may be memory. */
    if (r->options->lags == RC_UNSET)
        total.high =
            fmax(total.high, gain * (study.signal.rows - rc_sum_diagonal(study.fair.noise)));
    widen_for_spectrum(&total, error_of_spectrum(&study, counted));
    return (rc_verdict){total, left.lags};
}
