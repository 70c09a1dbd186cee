/* The exact capacities of a linear system, with how they were found and what limits them. */
#include "capacity/result.h"
#include "input/bounds.h"
#include "linear/errors.h"
#include "linear/solve.h"

#include <float.h>
#include <math.h>
#include <rescap/linear.h>
#include <stdio.h>

static const double listed_enough = 0.999; /* of the total, for the lags to need no note */
static const double promised_with_noise = 1e-7;

static rc_status keep_curve(rc_capacity *result, rc_curve which, const rc_exact_curve *curve,
                            double error, double total_error) {
    size_t length = curve->length, channels = result->channels;
    RC_TRY(rc_result_curve(result, which, length, true));
    rc_points *points = &result->curves[which];
    for (size_t i = 0; i < length; i++) {
        points->values[i] = curve->values[i];
        points->errors[i] = error;
    }
    points->total = curve->total;
    points->total_error = total_error;
    points->low = fmax(curve->total - total_error, 0);
    points->high = curve->total + total_error;
    points->by_input = length ? points->values : NULL;
    if (channels == 1 || !length)
        return RC_SUCCESS;
    RC_TAKE(&result->arena, points->by_input, channels, length);
    for (size_t i = 0; i < curve->by_input_length; i++)
        for (size_t j = 0; j < channels; j++)
            points->by_input[j * length + i] = curve->by_input[i * channels + j];
    return RC_SUCCESS;
}

/* A direction more or less changes a total by at most `each`. */
static void widen(rc_points *points, rc_rank rank, double each) {
    points->low = fmax(points->low - each * (double)(rank.value - rank.low), 0);
    points->high += each * (double)(rank.high - rank.value);
}

static void describe_noise(rc_capacity *result, const rc_system *system) {
    if (system->noise_shape.sources)
        rc_result_note(result, RC_LIMIT_NOISE, "The states receive noise of deviation up to %g.",
                       system->noise);
    else if (system->noise > 0)
        rc_result_note(result, RC_LIMIT_NOISE, "Each state receives noise of deviation %g.",
                       system->noise);
    if (system->observation.noise > 0)
        rc_result_note(result, RC_LIMIT_NOISE,
                       "Each output is observed with noise of deviation %g.",
                       system->observation.noise);
}

static void describe(rc_capacity *result, const char *what, const rc_system *system,
                     const rc_solution *s) {
    const rc_exact_curve *memory = &s->curves.memory;
    snprintf(result->method, sizeof result->method,
             "%s, from %s, in %zu-bit arithmetic; the totals are the infinite sums", what,
             s->source, rc_max(s->curves.bits, DBL_MANT_DIG));
    result->figures[RC_FIGURE_RANK] = s->seen.value;
    result->figures[RC_FIGURE_STATES] = system->states;
    if (!memory->length)
        rc_result_note(result, RC_LIMIT_CONDITIONING,
                       "Rounding decides how the channels share the lags, so only the totals are "
                       "known; any noise gives the curves too.");
    else if (memory->listed < listed_enough * memory->total)
        rc_result_note(result, RC_LIMIT_LAGS,
                       "The listed lags hold %.4g of the memory; the rest lies beyond lag %zu.",
                       memory->listed, memory->length - 1);
    describe_noise(result, system);
    if (rc_is_observed(system))
        rc_result_note(result, 0, "This is what %zu outputs show of the %zu states.",
                       system->states, rc_inner_states(system));
    if (system->readout.outputs)
        rc_result_note(result, 0,
                       "This measures the states, not the outputs of the system's readout.");
}

static void describe_rank(rc_capacity *result, const rc_system *system, rc_rank rank) {
    size_t states = rc_inner_states(system);
    if (rank.high < states)
        rc_result_note(result, 0, "The input misses %zu of the %zu modes.", states - rank.high,
                       states);
    if (rank.value < rank.high)
        rc_result_note(
            result, RC_LIMIT_CONDITIONING,
            "The input reaches %zu modes only at rounding level (%.0e); they are left out.",
            rank.high - rank.value, rank.resolution);
    if (rank.low < rank.value)
        rc_result_note(result, RC_LIMIT_CONDITIONING,
                       "Rounding (%.0e) may have made up to %zu of the %zu modes that are counted.",
                       rank.resolution, rank.value - rank.low, rank.value);
}

static rc_status find_capacities(rc_arena *arena, const rc_system *system, const rc_input *input,
                                 const rc_options *options, rc_capacity *result) {
    rc_linear_form form;
    rc_solution s;
    rc_bounds bounds;
    RC_TRY(rc_linear_form_of(arena, system, &form));
    RC_TRY(rc_require_process(input, system->channels));
    RC_TRY(rc_solve_capacities(arena, system, input, options, &s));
    rc_exact_curves *curves = &s.curves;
    RC_TRY(rc_unit_bounds(input, rc_max(curves->memory.length, 1) - 1, &bounds));
    double rank = s.seen.value;
    result->figures[RC_FIGURE_RANK_LOW] = s.seen.low;
    result->figures[RC_FIGURE_RANK_HIGH] = s.seen.high;
    result->figures[RC_FIGURE_BOUND] = rc_max(s.seen.high, system->states) * bounds.spectral;
    result->figures[RC_FIGURE_SPECTRAL_BOUND] = rank * bounds.spectral;
    result->figures[RC_FIGURE_GERSHGORIN_BOUND] = rank * bounds.gershgorin;
    result->figures[RC_FIGURE_TOEPLITZ_BOUND] = rank * bounds.toeplitz;

    /* Under white noise a total without other noise is a count, and nothing is forecast. */
    bool white = !bounds.length, noisy = system->noise > 0 || system->observation.noise > 0;
    double total_error = curves->error * (rank + curves->memory.total + curves->forecast.total);
    if (white && !noisy) {
        curves->memory.total = rank;
        total_error = 0;
    }
    RC_TRY(keep_curve(result, RC_CURVE_MEMORY, &curves->memory, curves->error, total_error));
    RC_TRY(keep_curve(result, RC_CURVE_FORECAST, &curves->forecast, white ? 0 : curves->error,
                      white ? 0 : total_error));
    describe(result, "exact", system, &s);
    if (system->observation.noise == 0) { /* which would hide what rounding made */
        widen(&result->curves[RC_CURVE_MEMORY], s.seen, bounds.spectral);
        widen(&result->curves[RC_CURVE_FORECAST], s.seen, white ? 0 : bounds.spectral);
        describe_rank(result, system, s.reached);
    }
    if (curves->error > (noisy ? promised_with_noise : RC_PROMISED_ERROR))
        rc_result_note(result, RC_LIMIT_CONDITIONING,
                       "The system is ill-conditioned: a lag may be off by %.1g.", curves->error);
    if (!white)
        rc_result_note(result, RC_LIMIT_CORRELATED_INPUT,
                       "The input is correlated, so the totals include its own memory.");
    return RC_SUCCESS;
}

rc_status rc_capacity_exact(rc_capacity **capacity, const rc_system *system, const rc_input *input,
                            const rc_options *options) {
    RC_REQUIRE_OUTPUT(capacity);
    RC_REQUIRE(system);
    RC_REQUIRE(input);
    RC_TRY(rc_result_create(capacity));
    (*capacity)->channels = system->channels;
    rc_arena arena = {0};
    rc_status status =
        find_capacities(&arena, system, input, rc_options_or_defaults(options), *capacity);
    rc_arena_free(&arena);
    return rc_result_finish(capacity, status);
}

/* Its errors are relative, since it has no bound. */
static rc_status find_fisher(rc_arena *arena, const rc_system *system, const rc_options *options,
                             rc_capacity *result) {
    rc_solution s;
    RC_TRY(rc_solve_fisher(arena, system, options, &s));
    const rc_exact_curve *memory = &s.curves.memory;
    double error = s.curves.error * rc_largest(memory->values, memory->length);
    RC_TRY(keep_curve(result, RC_CURVE_MEMORY, memory, error, s.curves.error * memory->total));
    describe(result, "the Fisher memory curve (Ganguli, Huh and Sompolinsky 2008)", system, &s);
    if (system->noise == 0 && system->observation.noise == 0)
        rc_result_note(result, 0, "Each state is taken to receive noise of deviation 1.");
    return RC_SUCCESS;
}

rc_status rc_capacity_fisher(rc_capacity **capacity, const rc_system *system,
                             const rc_options *options) {
    RC_REQUIRE_OUTPUT(capacity);
    RC_REQUIRE(system);
    RC_TRY(rc_result_create(capacity));
    (*capacity)->channels = system->channels;
    rc_arena arena = {0};
    rc_status status = find_fisher(&arena, system, rc_options_or_defaults(options), *capacity);
    rc_arena_free(&arena);
    return rc_result_finish(capacity, status);
}
