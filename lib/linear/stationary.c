#include "linear/stationary.h"

#include "input/arma.h"
#include "input/bounds.h"
#include "linalg/dense.h"

#include <float.h>
#include <math.h>
#include <string.h>

rc_status rc_require_process(const rc_input *input, size_t channels) {
    if (input->kind == RC_INPUT_RECORDING)
        return RC_FAIL(RC_ERROR_UNSUPPORTED,
                       "an exact result needs a process, not a recording: give an ARMA model or "
                       "an autocovariance");
    if (input->channels != channels)
        return RC_FAIL(RC_ERROR_ARGUMENT, "the input has %zu channels, but the system takes %zu",
                       input->channels, channels);
    return RC_SUCCESS;
}

rc_status rc_model_take(rc_arena *arena, size_t states, size_t channels, size_t noises,
                        rc_model *model) {
    *model = (rc_model){states, channels, noises};
    RC_TAKE(arena, model->matrix, states, states + channels + model->noises);
    return RC_SUCCESS;
}

rc_status rc_model_of(rc_arena *arena, const rc_pair *pair, const rc_input *input, rc_model *model,
                      double *scale) {
    size_t n = pair->states, inputs = pair->channels - pair->noises;
    RC_TRY(rc_model_take(arena, n, inputs, pair->noises, model));
    rc_pair_round(pair, model->matrix);
    double *sources = model->matrix + n * n;
    double deviation = input->kind == RC_INPUT_COVARIANCE ? sqrt(input->autocovariance[0])
                                                          : rc_arma_deviation(input);
    for (size_t i = 0; i < n * inputs; i++)
        sources[i] *= deviation;
    double largest = rc_largest(sources, n * pair->channels);
    if (!isfinite(largest) || !isfinite(rc_sum_of_squares(rc_column_major(model->matrix, n, n))))
        return RC_FAIL(RC_ERROR_DATA, "the system's numbers are so large that they overflow");
    *scale = largest > 0 ? exp2(logb(largest)) : 1;
    for (size_t i = 0; i < n * pair->channels; i++)
        sources[i] /= *scale;

    size_t outputs = model->outputs = pair->observation.rows, width = n + outputs;
    RC_TAKE(arena, model->seen, outputs, width);
    for (size_t k = 0; k < outputs; k++) {
        double *row = model->seen + k * width;
        rc_copy(rc_row_major_buffer(row, 1, n), rc_part(pair->observation, k, 0, 1, n));
        row[n + k] = fmin(pair->observation_noise / *scale, DBL_MAX);
        int exponent = ilogb(fmax(rc_largest(row, width), DBL_MIN));
        for (size_t j = 0; j < width; j++)
            row[j] = ldexp(row[j], -exponent);
    }
    return RC_SUCCESS;
}

/* With s[t] = F s[t-1] + g e[t] and z[t] = s[t][0], Phi is (A, c F[0]; 0, F), and e enters by
 * (c; g). Then z is an entry of y, so their covariance is a column of y's own. */
static rc_status under_arma(rc_arena *arena, const rc_model *model, const rc_input *input,
                            const rc_options *options, rc_stationary *s) {
    rc_state_space form;
    RC_TRY(rc_arma_state_space(arena, input, &form));
    size_t n = model->states, k = form.order, size = s->size = n + k, sources = 1 + model->noises;
    double *joint, *c = model->matrix + n * n;
    RC_TAKE(arena, joint, size, size + sources);
    RC_TAKE(arena, s->cross, size, 1);
    rc_buffer all = rc_column_major_buffer(joint, size, size + sources);
    rc_copy(rc_buffer_part(all, 0, 0, n, n), rc_column_major(model->matrix, n, n));
    rc_copy(rc_buffer_part(all, n, n, k, k), rc_column_major(form.transition, k, k));
    rc_copy(rc_buffer_part(all, 0, size, n, sources), rc_column_major(c, n, sources));
    rc_copy(rc_buffer_part(all, n, size, k, 1), rc_column_major(form.gain, k, 1));
    for (size_t j = 0; j < k; j++)
        for (size_t i = 0; i < n; i++)
            RC_AT(all, i, n + j) = c[i] * form.transition[j * k];

    s->sources = rc_column_major(joint + size * size, size, sources);
    RC_TRY(rc_powers_of(arena, rc_column_major(joint, size, size), options, &s->powers));
    RC_TRY(rc_gramian(arena, &s->powers, s->sources, options, &s->factor));
    rc_array z = rc_column_major(s->factor + n * size, size, 1);
    rc_product(1 / sqrt(rc_sum_of_squares(z)), rc_row_major(s->factor, size, size), z, 0,
               rc_column_major_buffer(s->cross, size, 1));
    return RC_SUCCESS;
}

/* The covariances v[lag] = A v[lag - 1] + c correlation[lag] are the system's response to the
 * autocorrelation. A block of lags is a power of A times the block before, plus a convolution. */
static rc_status respond(rc_arena *arena, const double *c, const rc_input *input,
                         const rc_options *options, rc_stationary *s) {
    size_t n = s->size, span = s->span = input->length - 1, width = 1;
    double *correlation, *response, *toeplitz;
    RC_TAKE(arena, correlation, span + 1, 1);
    RC_TAKE(arena, response, n, RC_LAG_BLOCK);
    RC_TAKE(arena, toeplitz, RC_LAG_BLOCK, RC_LAG_BLOCK);
    RC_TAKE(arena, s->cross, n, 2 * span + 1);
    RC_TRY(rc_autocorrelation(input, 0, span + 1, correlation, NULL));
    memcpy(response, c, n * sizeof *c);
    rc_array power = s->powers.power[rc_spread(&s->powers, response, &width, RC_LAG_BLOCK)];
    for (size_t first = 0; first <= 2 * span; first += width) {
        RC_TRY(rc_report(options, "covariance", first / (2.0 * span + 1)));
        size_t count = rc_min(width, 2 * span + 1 - first);
        for (size_t j = 0; j < count; j++)
            for (size_t i = 0; i < width; i++) {
                size_t lag = first + j < span + i ? span + i - first - j : first + j - i - span;
                toeplitz[i + j * width] = lag <= span ? correlation[lag] : 0;
            }
        rc_buffer v = rc_column_major_buffer(s->cross + first * n, n, count);
        rc_product(1, rc_column_major(response, n, width), rc_column_major(toeplitz, width, count),
                   0, v);
        if (first)
            rc_product(1, power, rc_column_major(v.data - width * n, n, count), 1, v);
    }
    return RC_SUCCESS;
}

/* With v = v[0], Gamma - A Gamma A^T = v v^T + S S^T - (v - c)(v - c)^T. */
static rc_status under_autocovariance(rc_arena *arena, const rc_model *model, const rc_input *input,
                                      const rc_options *options, rc_stationary *s) {
    size_t n = model->states;
    double *sources, *past, *c = model->matrix + n * n;
    RC_TAKE(arena, sources, n, 1 + model->noises);
    RC_TAKE(arena, past, n, 1);
    RC_TRY(respond(arena, c, input, options, s));
    memcpy(sources, c, n * (1 + model->noises) * sizeof *c);
    for (size_t i = 0; i < n; i++) {
        sources[i] = s->cross[i + s->span * n];
        past[i] = sources[i] - c[i];
    }
    s->sources = rc_column_major(sources, n, 1 + model->noises);
    RC_TRY(rc_gramian(arena, &s->powers, s->sources, options, &s->factor));
    return rc_gramian(arena, &s->powers, rc_column_major(past, n, 1), options, &s->excess);
}

rc_status rc_stationary_of(rc_arena *arena, const rc_model *model, const rc_input *input,
                           const rc_options *options, rc_stationary *s) {
    size_t n = model->states;
    *s = (rc_stationary){.size = n};
    if (input->kind == RC_INPUT_ARMA)
        return under_arma(arena, model, input, options, s);
    RC_TRY(rc_powers_of(arena, rc_column_major(model->matrix, n, n), options, &s->powers));
    if (input->kind == RC_INPUT_COVARIANCE)
        return under_autocovariance(arena, model, input, options, s);
    s->cross = model->matrix + n * n;
    size_t skipped = model->quiet ? model->channels : 0;
    s->sources =
        rc_column_major(s->cross + n * skipped, n, model->channels - skipped + model->noises);
    return rc_gramian(arena, &s->powers, s->sources, options, &s->factor);
}
