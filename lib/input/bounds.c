/* Gonon, Grigoryeva and Ortega (2020), Theorem 3.4: with the autocorrelation r and its Toeplitz
 * matrices H_L, the capacity of one state is at most
 *
 *     rho(H_L)  <=  max 2 pi f / gamma(0)  <=  1 + 2 sum |r(k)|,
 *
 * the first for lags 0 to L alone. With several channels H has a block for each pair. Its norm is
 * at most the largest sum of norms along a row of blocks, and a block's is at most sum |r_ij|. */
#include "input/bounds.h"

#include "base/sizes.h"
#include "input/arma.h"
#include "input/spectrum.h"

#include <math.h>

static double absolute_sum(const double *values, size_t first, size_t end) {
    rc_twofold sum = {0};
    for (size_t k = first; k < end; k++)
        sum = rc_plus(sum, rc_exactly(fabs(values[k])));
    return sum.high;
}

/* Of white noise or an ARMA process, up to lag `length`. */
static rc_status process_correlation(rc_arena *arena, const rc_input *input, size_t length,
                                     rc_correlation *r) {
    RC_TAKE(arena, r->values, length + 1, 1);
    RC_TRY(rc_arma_autocovariance(input, length + 1, r->values));
    double variance = r->values[0];
    for (size_t k = 0; k <= length; k++)
        r->values[k] /= variance;
    r->length = length;
    r->deviation = sqrt(variance) * rc_arma_deviation(input);
    return RC_SUCCESS;
}

/* A process's correlation may never end, so it is taken to lag `length`. */
static rc_status correlation_of(rc_arena *arena, const rc_input *input, size_t channel,
                                size_t length, rc_correlation *r) {
    if (channel >= input->channels)
        return RC_FAIL(RC_ERROR_ARGUMENT,
                       "there is no channel %zu in an input of %zu (counting from 0)", channel,
                       input->channels);
    if (input->kind == RC_INPUT_RECORDING)
        return rc_recorded_channel(arena, input, channel, r);
    if (input->kind == RC_INPUT_COVARIANCE)
        return rc_given_correlation(arena, input, r);
    return process_correlation(arena, input, length, r);
}

/* Raises the bounds to those of one channel, which shares `shared` with the others. `spectral` is
 * its peak power, or NaN if that is still to be found. */
static rc_status cover(const rc_correlation *r, double spectral, double shared, size_t lags,
                       rc_bounds *bounds) {
    rc_peak peak = {0, r->length ? spectral : 1};
    double toeplitz, gershgorin = 1 + 2 * absolute_sum(r->values, 1, r->length + 1);
    if (isnan(peak.height))
        RC_TRY(rc_power_peak(r, 1, &peak));
    RC_TRY(rc_toeplitz_radius(r, lags + 1, &toeplitz));
    bounds->toeplitz = fmax(bounds->toeplitz, fmin(toeplitz, peak.height) + shared);
    bounds->spectral = fmax(bounds->spectral, peak.height + shared);
    bounds->gershgorin = fmax(bounds->gershgorin, fmax(gershgorin, peak.height) + shared);
    return RC_SUCCESS;
}

static rc_status arma_bounds(rc_arena *arena, const rc_input *input, size_t lags,
                             rc_bounds *bounds) {
    const double negligible = 1e-17;
    rc_peak peak;
    rc_correlation r;
    double radius, variance, late;
    RC_TRY(rc_arma_peak(input, &peak, &radius));
    RC_TRY(rc_arma_autocovariance(input, 1, &variance));
    double decay = fmax(-log(radius), 1e-16);
    size_t length = 2 * (input->p + input->q) + (size_t)fmin(60 / decay, RC_MOST_LAGS), stretch;
    do { /* repeated poles decay more slowly than their modulus says */
        RC_TRY(process_correlation(arena, input, rc_min(length, RC_MOST_LAGS), &r));
        stretch = r.length / 4 + 1;
        late = absolute_sum(r.values, r.length + 1 - stretch, r.length + 1);
        length *= 2;
    } while (late > negligible && r.length < RC_MOST_LAGS);
    while (fabs(r.values[r.length]) < negligible)
        r.length--;
    bounds->length = r.length;
    RC_TRY(cover(&r, peak.height / variance, 0, lags, bounds));
    if (late > negligible) /* the rest is a geometric series */
        bounds->gershgorin =
            fmax(bounds->spectral, 1 + 2 * absolute_sum(r.values, 1, r.length + 1) +
                                       2 * late / expm1(decay * stretch));
    return RC_SUCCESS;
}

static rc_status unit_bounds(rc_arena *arena, const rc_input *input, size_t lags,
                             rc_bounds *bounds) {
    *bounds = (rc_bounds){1, 1, 1, 0};
    rc_correlation *own;
    double *shared;
    if (input->p || input->q)
        return arma_bounds(arena, input, lags, bounds);
    RC_TAKE(arena, own, input->channels, 1);
    RC_TAKE(arena, shared, input->channels, 1);
    if (input->kind == RC_INPUT_RECORDING) {
        RC_TRY(rc_recorded_channels(arena, input, own, shared, &bounds->length));
    } else if (input->kind == RC_INPUT_COVARIANCE) {
        RC_TRY(rc_given_correlation(arena, input, own));
        bounds->length = own->length;
    } else {
        return RC_SUCCESS; /* Corollary 3.5 */
    }
    for (size_t i = 0; i < input->channels; i++)
        RC_TRY(cover(&own[i], NAN, shared[i], lags, bounds));
    return RC_SUCCESS;
}

rc_status rc_unit_bounds(const rc_input *input, size_t lags, rc_bounds *bounds) {
    rc_arena arena = {0};
    rc_status status = unit_bounds(&arena, input, lags, bounds);
    rc_arena_free(&arena);
    return status;
}

rc_status rc_correlation_length(const rc_input *input, size_t *length) {
    rc_bounds bounds;
    RC_TRY(rc_unit_bounds(input, 0, &bounds));
    *length = bounds.length;
    return RC_SUCCESS;
}

static rc_status check_lags(size_t lags) {
    if (lags > RC_MOST_LAGS)
        return RC_FAIL(RC_ERROR_LIMIT, "%zu lags are past the limit of %d", lags, RC_MOST_LAGS);
    return RC_SUCCESS;
}

rc_status rc_input_bounds(const rc_input *input, size_t lags, double *spectral, double *gershgorin,
                          double *toeplitz) {
    RC_REQUIRE(input);
    RC_TRY(check_lags(lags));
    rc_bounds bounds;
    RC_TRY(rc_unit_bounds(input, toeplitz ? lags : 0, &bounds));
    if (spectral)
        *spectral = bounds.spectral;
    if (gershgorin)
        *gershgorin = bounds.gershgorin;
    if (toeplitz)
        *toeplitz = bounds.toeplitz;
    return RC_SUCCESS;
}

rc_status rc_autocorrelation(const rc_input *input, size_t channel, size_t count, double *values,
                             double *deviation) {
    rc_arena arena = {0};
    rc_correlation r;
    rc_status status = correlation_of(&arena, input, channel, count, &r);
    for (size_t k = 0; status == RC_SUCCESS && k < count; k++)
        values[k] = k <= r.length ? r.values[k] : 0;
    if (status == RC_SUCCESS && deviation)
        *deviation = r.deviation;
    rc_arena_free(&arena);
    return status;
}

/* Writes values times deviation^2 to a column, unless one overflows. */
static rc_status write_squared(const double *values, double deviation, rc_buffer column) {
    for (size_t k = 0; k < column.rows; k++)
        if (!isfinite(values[k] * deviation * deviation))
            return RC_FAIL(RC_ERROR_DATA, "the result overflows: the input's deviation is %g",
                           deviation);
    for (size_t k = 0; k < column.rows; k++)
        RC_AT(column, k, 0) = values[k] * deviation * deviation;
    return RC_SUCCESS;
}

static rc_status autocovariance(rc_arena *arena, const rc_input *input, size_t channel,
                                const rc_buffer *values) {
    size_t count = values->rows == 1 ? values->columns : values->rows;
    rc_buffer column;
    double *correlations, deviation;
    RC_TRY(rc_check_vector_buffer(values, count, "values", &column));
    RC_TRY(check_lags(count - 1));
    RC_TAKE(arena, correlations, count, 1);
    RC_TRY(rc_autocorrelation(input, channel, count, correlations, &deviation));
    return write_squared(correlations, deviation, column);
}

rc_status rc_input_autocovariance(const rc_input *input, size_t channel, const rc_buffer *values) {
    RC_REQUIRE(input);
    RC_REQUIRE(values);
    rc_arena arena = {0};
    rc_status status = autocovariance(&arena, input, channel, values);
    rc_arena_free(&arena);
    return status;
}

static rc_status spectrum(rc_arena *arena, const rc_input *input, size_t channel,
                          const rc_array *frequencies, const rc_buffer *density) {
    RC_TRY(rc_check_shape(frequencies, "frequencies"));
    size_t count = rc_as_column(*frequencies).rows;
    rc_buffer column;
    rc_correlation r;
    double *values;
    RC_TRY(rc_check_vector_buffer(density, count, "density", &column));
    RC_TRY(rc_copy_argument(arena, frequencies, count, 1, "frequencies", &values));
    RC_TRY(correlation_of(arena, input, channel, 0, &r));
    bool arma = input->kind == RC_INPUT_ARMA;
    for (size_t k = 0; k < count; k++) /* an estimate that was cut off can dip below zero */
        values[k] =
            fmax(arma ? rc_arma_power(input, values[k]) : rc_power(&r, values[k]), 0) / (2 * M_PI);
    return write_squared(values, arma ? input->scale : r.deviation, column);
}

rc_status rc_input_spectrum(const rc_input *input, size_t channel, const rc_array *frequencies,
                            const rc_buffer *density) {
    RC_REQUIRE(input);
    rc_arena arena = {0};
    rc_status status = spectrum(&arena, input, channel, frequencies, density);
    rc_arena_free(&arena);
    return status;
}
