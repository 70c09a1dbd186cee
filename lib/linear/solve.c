/* Capacities do not change with the basis (Lemma 3.3 of Gonon, Grigoryeva and Ortega 2020), so a
 * system whose states are all read, without noise, gives way to one with white states: a lattice
 * for one channel, and a cascade for several. Noise and observations need the covariance itself. */
#include "linear/solve.h"

#include "linalg/dense.h"
#include "linalg/krylov.h"
#include "linear/channels.h"
#include "linear/realise.h"
#include "linear/staircase.h"
#include "system/diagonal.h"

#include <string.h>

static const char from_poles[] = "the poles that the input reaches";
static const char from_cascade[] = "a cascade of all-pass sections with the same states";
static const char from_factor[] = "a square-root factor of the covariance";

static rc_rank full_rank(size_t states) {
    return (rc_rank){states, states, states, NAN, NAN};
}

static rc_status solve_by_lattice(rc_arena *arena, const rc_system *system, const rc_input *input,
                                  const rc_options *options, rc_solution *s) {
    rc_realisation r;
    RC_TRY(rc_realise(arena, system, options, &r));
    RC_TRY(rc_lattice_curves(arena, &r.lattice, input, options, &s->curves));
    s->curves.error += r.error;
    s->curves.bits = rc_max(s->curves.bits, r.bits);
    s->source = from_poles;
    s->reached = s->seen = r.rank;
    return RC_SUCCESS;
}

static rc_status solve_nothing(rc_arena *arena, size_t channels, const rc_options *options,
                               rc_solution *s) {
    s->source = from_poles;
    RC_TRY(rc_start_memory(arena, channels, options, &s->curves));
    return rc_forecast_nothing(arena, options, &s->curves);
}

/* Theorem 4.4 gives the total for any number of white channels, whatever becomes of the curves. */
static void settle_for_total(rc_solution *s) {
    if (s->curves.error <= RC_MOST_ERROR)
        return;
    s->curves = (rc_exact_curves){.memory.total = s->reached.value};
    s->source = "the controllability rank";
}

/* Leaves an observation without noise only its `*count` independent outputs. `lengths` are those
 * that the rows of H had before the pair was reduced, and `rounding` is relative to them. */
static rc_status keep_independent_outputs(rc_arena *arena, const double *lengths, double rounding,
                                          rc_pair *pair, size_t *count) {
    size_t outputs = pair->observation.rows, n = pair->states, k = rc_min(outputs, n);
    double *h, *scales, *values, *u, *vt;
    RC_TAKE(arena, h, outputs, n);
    RC_TAKE(arena, scales, n, 1);
    RC_TAKE(arena, values, k, 1);
    RC_TAKE(arena, u, outputs, k);
    RC_TAKE(arena, vt, k, n);
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i < outputs; i++)
            h[i + j * outputs] = lengths[i] > 0 ? RC_AT(pair->observation, i, j) / lengths[i] : 0;
        /* States that were not mixed still have units of their own. */
        scales[j] = pair->order ? rc_normalize(h + j * outputs, outputs) : 1;
    }
    RC_TRY(rc_svd(h, outputs, n, values, u, vt));
    for (*count = 0; *count < k && values[*count] > rounding * fmax(values[0], 1);)
        ++*count;
    for (size_t i = 0; i < k * n; i++)
        vt[i] *= scales[i / k];
    if (*count < outputs)
        pair->observation = rc_part(rc_column_major(vt, k, n), 0, 0, *count, n);
    return RC_SUCCESS;
}

/* Replaces the pair by what its channels reach, and drops an observation that shows all of that. */
static rc_status reduce(rc_arena *arena, const rc_options *options, rc_pair *pair, rc_solution *s,
                        double *cut) {
    size_t outputs = pair->observation.rows;
    rc_resolution of_h = rc_resolution_of(pair->observation.data, outputs * pair->states, 0);
    rc_split split = {0};
    s->reached = full_rank(pair->states);
    if (pair->noises < pair->states)
        RC_TRY(rc_rank_of_connected(arena, options, pair, &s->reached, &split));
    bool mixed = s->reached.value < pair->states;
    double *lengths;
    RC_TAKE(arena, lengths, outputs, 1);
    for (size_t j = 0; j < pair->states; j++)
        for (size_t i = 0; i < outputs; i++)
            lengths[i] = hypot(lengths[i], ldexp(RC_AT(pair->observation, i, j),
                                                 mixed ? split.units.exponents[j] : 0));
    if (mixed) {
        RC_TRY(rc_require_stable(arena, pair, options));
        RC_TRY(rc_keep_reached(arena, s->reached, &split, options, pair));
    }
    *cut = split.cut;
    s->seen = s->reached;
    if (!outputs || !pair->states)
        return RC_SUCCESS;

    size_t count = rc_min(outputs, pair->states), doubtful = s->reached.value - s->reached.low;
    double rounding = 2 * of_h.relative + RC_JOLT_FACTOR * *cut + RC_LEAST_JOLT;
    if (pair->observation_noise == 0)
        RC_TRY(keep_independent_outputs(arena, lengths, rounding, pair, &count));
    s->seen.value = count;
    s->seen.low = count > doubtful ? count - doubtful : rc_min(count, 1);
    s->seen.high = rc_min(outputs, count + s->reached.high - s->reached.value);
    if (pair->observation_noise == 0 && count == pair->states)
        pair->observation.rows = 0;
    return RC_SUCCESS;
}

static rc_status solve_dense(rc_arena *arena, const rc_system *system, const rc_input *input,
                             const rc_options *options, rc_solution *s) {
    rc_pair pair;
    double cut = 0;
    RC_TRY(rc_whole_pair_of(arena, system, RC_ANY_COORDINATES, options, &pair));
    RC_TRY(reduce(arena, options, &pair, s, &cut));
    if (!s->seen.value) {
        RC_TRY(rc_require_stable(arena, &pair, options));
        return solve_nothing(arena, system->channels, options, s);
    }
    if (pair.noises || pair.observation.rows) {
        s->source = from_factor;
        RC_TRY(rc_pair_curves(arena, pair, input, options, &s->curves));
    } else if (system->channels > 1) {
        s->source = from_cascade;
        RC_TRY(rc_channel_curves(arena, pair, options, &s->curves));
        settle_for_total(s);
    } else {
        rc_rank seen = s->seen;
        RC_TRY(solve_by_lattice(arena, system, input, options, s));
        s->seen = seen;
        return RC_SUCCESS;
    }
    s->curves.error += pair.states * cut;
    return RC_SUCCESS;
}

rc_status rc_solve_capacities(rc_arena *arena, const rc_system *system, const rc_input *input,
                              const rc_options *options, rc_solution *s) {
    bool observed = rc_is_observed(system);
    *s = (rc_solution){0};
    if (system->noise > 0)
        return solve_dense(arena, system, input, options, s);
    if (system->channels == 1 && !observed)
        return solve_by_lattice(arena, system, input, options, s);

    rc_layer layer;
    RC_TRY(rc_layer_of(arena, system, options, &layer));
    bool white = input->kind != RC_INPUT_COVARIANCE && !input->p && !input->q;
    if (!layer.rank.value || !white || (observed && system->states >= layer.rank.value))
        return solve_dense(arena, system, input, options, s);
    RC_TRY(rc_judge_radius(arena, (rc_pair){0}, (rc_radius){layer.radius}, options));
    RC_TRY(rc_layer_curves(arena, system, &layer, input, options, &s->curves));
    if (observed && !(s->curves.error <= RC_PROMISED_ERROR))
        return solve_dense(arena, system, input, options, s);
    s->source = from_cascade;
    s->reached = s->seen = layer.rank;
    if (observed) {
        s->seen.value = s->seen.high = system->states;
        s->seen.low = rc_min(system->states, layer.rank.low);
    }
    s->curves.error += layer.error;
    settle_for_total(s);
    return RC_SUCCESS;
}

/* Under even noise the modes are independent, and each has the variance noise^2 / (1 - |p|^2). */
static rc_status fisher_of_layer(rc_arena *arena, const rc_layer *layer, size_t channels,
                                 double noise, const rc_options *options, rc_exact_curves *curves) {
    size_t n = layer->states;
    rc_exact_curve *memory = &curves->memory;
    double *terms, *values, left = 1;
    RC_TAKE(arena, terms, n, channels);
    RC_TAKE(arena, values, channels, 1);
    RC_TRY(rc_start_memory(arena, channels, options, curves));
    memory->most = INFINITY;
    for (size_t i = 0; i < n * channels; i++) {
        double size = cabs(layer->poles[i / channels]);
        double power =
            rc_squared(layer->weights[i] / noise) / rc_block_size(layer->values[i / channels]);
        memory->total += power;
        terms[i] = power * (1 - size) * (1 + size);
    }
    while (rc_wants_more(memory) && left > 0) {
        if (memory->length % 1024 == 0)
            RC_TRY(rc_report(options, "curve", (double)memory->length / memory->room));
        memset(values, 0, channels * sizeof *values);
        for (size_t i = 0; i < n; i++)
            for (size_t j = 0; j < channels; j++) {
                double *term = &terms[i * channels + j];
                values[j] += *term;
                *term = *term > DBL_MIN / DBL_EPSILON ? *term * rc_squared(layer->poles[i]) : 0;
            }
        left = rc_largest(values, channels);
        RC_TRY(rc_append_channels(arena, memory, values));
    }
    curves->error = RC_LAST_BITS * (n + memory->length);
    return rc_forecast_nothing(arena, options, curves);
}

static rc_status fisher_of_noisy(rc_arena *arena, const rc_system *system,
                                 const rc_options *options, rc_solution *s) {
    const rc_noise_shape *shape = &system->noise_shape;
    rc_layer layer;
    rc_pair pair;
    RC_TRY(rc_layer_of(arena, system, options, &layer));
    *s = (rc_solution){.source = from_factor};
    s->reached = s->seen = full_rank(system->states);
    if (layer.states && !shape->deviations && !shape->mixing && !rc_is_observed(system)) {
        s->source = "the poles and the weights";
        RC_TRY(rc_judge_radius(arena, (rc_pair){0}, (rc_radius){layer.radius}, options));
        return fisher_of_layer(arena, &layer, system->channels, system->noise, options, &s->curves);
    }
    RC_TRY(rc_whole_pair_of(arena, system, RC_ANY_COORDINATES, options, &pair));
    return rc_pair_curves(arena, pair, NULL, options, &s->curves);
}

rc_status rc_solve_fisher(rc_arena *arena, const rc_system *system, const rc_options *options,
                          rc_solution *solution) {
    rc_system noisy;
    rc_system_derive(&noisy, system);
    if (system->noise == 0 && system->observation.noise == 0) {
        noisy.noise = 1;
        noisy.noise_shape = (rc_noise_shape){0};
    }
    RC_TRY(fisher_of_noisy(arena, &noisy, options, solution));
    if (!isfinite(solution->curves.memory.total))
        return RC_FAIL(RC_ERROR_DATA,
                       "the noise is so small that the Fisher information overflows");
    return RC_SUCCESS;
}
