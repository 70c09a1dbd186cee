/* How the lags are shared among the channels can hang on far finer details of a system than its
 * poles do. So the error is measured: it is the change in the curves when the last bits of the
 * entries change. */
#include "linear/channels.h"

#include "base/random.h"
#include "input/arma.h"
#include "linalg/dense.h"
#include "linalg/krylov.h"
#include "linalg/schur.h"
#include "linear/cascade.h"
#include "linear/realise.h"
#include "linear/response.h"
#include "linear/staircase.h"
#include "system/diagonal.h"

#include <string.h>

static const double worst_condition = 1e5; /* of a pole, for eigenvectors to be worth a try */

enum {
    RANDOM_SUMS = 2 /* of the channels, on which the error is measured if that saves runs */
};

/* A random number of size 1/2 to 1, so that no entry happens to be left out. */
static double away_from_zero(rc_random *random) {
    double draw = rc_random_signed(random);
    return (draw + copysign(1, draw)) / 2;
}

/* The channels' independent mixtures, which are white too. Rounding would otherwise give a channel
 * that repeats others a direction of its own, and with it a full share of the memory. */
typedef struct {
    size_t channels, count;
    double *basis; /* orthonormal: channels x count, column-major */
} mixtures;

static rc_status find_mixtures(rc_arena *arena, rc_array weights, double resolution, mixtures *m) {
    size_t n = weights.rows, channels = weights.columns, k = rc_min(n, channels);
    double *scaled, *scales, *values, *u, *vt;
    *m = (mixtures){channels, 1};
    RC_TAKE(arena, m->basis, channels, channels);
    RC_TAKE(arena, scaled, channels, n);
    RC_TAKE(arena, scales, channels, 1);
    RC_TAKE(arena, values, k, 1);
    RC_TAKE(arena, u, channels, k);
    RC_TAKE(arena, vt, k, n);
    for (size_t i = 0; i < n * channels; i++)
        scales[i / n] = fmax(scales[i / n], fmax(fabs(RC_AT(weights, i % n, i / n)), DBL_MIN));
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < channels; j++)
            scaled[j + i * channels] = RC_AT(weights, i, j) / scales[j];
        rc_normalize(scaled + i * channels, channels);
    }
    RC_TRY(rc_svd(scaled, channels, n, values, u, vt));
    double rounding = 2 * resolution + RC_ROUNDING_CLARITY * RC_LEAST_JOLT;
    while (m->count < k && values[m->count] > rounding * values[0])
        m->count++;
    for (size_t i = 0; i < channels * m->count; i++)
        m->basis[i] = m->count < channels ? u[i] * scales[i % channels] : i % (channels + 1) == 0;
    return rc_qr(m->basis, channels, m->count, NULL);
}

/* A cascade, and how it is read. */
typedef struct {
    rc_cascade cascade;
    rc_array readout; /* orthonormal columns, or none if all the states are read */
    double total;
} reading;

static rc_status read_all(rc_arena *arena, const rc_modal *system, const rc_options *options,
                          reading *r) {
    *r = (reading){0};
    RC_TRY(rc_cascade_of(arena, system, options, &r->cascade));
    r->total = r->cascade.order;
    return RC_SUCCESS;
}

/* For y = F x + noise v, the readout is the top of the Q in the QR of F^T stacked on noise I. An
 * output that nearly repeats others shows in the twin, and one that adds nothing leaves no total.
 */
static rc_status observe(rc_arena *arena, size_t outputs, double noise, reading *r) {
    size_t top = 2 * r->cascade.sections, rows = top + outputs;
    double *stack, *triangle;
    RC_TAKE(arena, stack, rows, outputs);
    RC_TAKE(arena, triangle, outputs, outputs);
    for (size_t j = 0; j < outputs; j++) {
        double *column = stack + j * rows;
        for (size_t k = 0; k < top; k++)
            column[k] = r->cascade.seen[j + k * outputs];
        column[top + j] = noise;
        rc_normalize(column, rows);
    }
    r->total = NAN;
    if (isinf(rc_largest(stack, rows * outputs)))
        return RC_SUCCESS;
    RC_TRY(rc_qr(stack, rows, outputs, triangle));
    r->readout = rc_part(rc_column_major(stack, rows, outputs), 0, 0, top, outputs);
    r->total = noise > 0 ? rc_sum_of_squares(r->readout) : (double)outputs;
    for (size_t j = 0; j < outputs; j++)
        r->total = triangle[j + j * outputs] != 0 ? r->total : NAN;
    return RC_SUCCESS;
}

/* Points `*impulses` at a row for each channel. The twin repeats only the last `*repeated` rows. Of
 * many channels those are random sums of them all, whose changes add up to about as much as the
 * channels' own do. */
static rc_status choose_impulses(rc_arena *arena, const mixtures *mixed, rc_array *impulses,
                                 size_t *repeated) {
    size_t channels = mixed->channels, sums = channels > 2 * RANDOM_SUMS ? RANDOM_SUMS : 0,
           runs = channels + sums;
    double *rows;
    RC_TAKE(arena, rows, runs, mixed->count);
    rc_random random = rc_random_start(0, RC_STREAM_PROBE, 13);
    for (size_t j = 0; j < channels; j++)
        for (size_t run = channels; run < runs; run++) {
            double weight = away_from_zero(&random);
            for (size_t k = 0; k < mixed->count; k++)
                rows[run + k * runs] += weight * mixed->basis[j + k * channels];
        }
    rc_copy(rc_buffer_part(rc_column_major_buffer(rows, runs, mixed->count), 0, 0, channels,
                           mixed->count),
            rc_column_major(mixed->basis, channels, mixed->count));
    *impulses = rc_column_major(rows, runs, mixed->count);
    *repeated = sums ? sums : channels;
    return RC_SUCCESS;
}

/* Of the first of two readings. The second is its twin's. */
static rc_status list_lags(rc_arena *arena, const reading readings[2], const mixtures *mixed,
                           const rc_options *options, rc_exact_curves *curves) {
    size_t order = readings[0].cascade.order, repeated = 0;
    rc_exact_curve *memory = &curves->memory;
    rc_response given, twin;
    rc_array impulses;
    double *values, *moved;
    RC_TRY(choose_impulses(arena, mixed, &impulses, &repeated));
    size_t first = impulses.rows - repeated;
    RC_TAKE(arena, values, impulses.rows, 1);
    RC_TAKE(arena, moved, repeated, 1);
    RC_TRY(rc_response_start(arena, &readings[0].cascade, impulses, readings[0].readout, &given));
    RC_TRY(rc_response_start(arena, &readings[1].cascade,
                             rc_part(impulses, first, 0, repeated, mixed->count),
                             readings[1].readout, &twin));
    RC_TRY(rc_start_memory(arena, mixed->channels, options, curves));
    memory->total = readings[0].total;
    double change = fabs(readings[0].total - readings[1].total) / (order + 1);
    while (!isnan(change) && rc_wants_more(memory) && rc_response_next(&given, values)) {
        if (memory->length % 64 == 0)
            RC_TRY(rc_report(options, "curve", (double)memory->length / memory->room));
        rc_response_next(&twin, moved);
        double sum = 0;
        for (size_t j = 0; j < repeated; j++)
            sum += fabs(values[first + j] - moved[j]);
        change = sum <= change ? change : sum;
        RC_TRY(rc_append_channels(arena, memory, values));
    }
    curves->error =
        isnan(change) ? INFINITY : RC_ERROR_OVER_CHANGE * change + RC_LAST_BITS * (order + 1);
    return rc_forecast_nothing(arena, options, curves);
}

/* Sets a row of G to `gain` times row i of `columns` (states x channels), which rc_units scaled. */
static void take_row(const double complex *columns, size_t states, size_t i, const rc_units *units,
                     double complex gain, rc_modal *system) {
    const int *exponents = units->exponents + states;
    double complex *row = system->g + system->modes * system->channels;
    for (size_t j = 0; j < system->channels; j++)
        row[j] = gain * columns[i + j * states] * ldexp(1, exponents[0] - exponents[j]);
    system->modes++;
}

/* Leaves the system without modes if it has no eigenvectors to speak of. */
static rc_status by_eigenvectors(rc_arena *arena, const rc_pair *pair, const rc_options *options,
                                 rc_modal *system) {
    size_t n = pair->states;
    rc_eigen eigen;
    RC_TRY(rc_eigen_of(arena, pair, false, options, &eigen));
    RC_TRY(rc_judge_radius(arena, *pair, eigen.radius, options));
    RC_TRY(rc_modal_start(arena, n, pair->channels, 0, system));
    if (!(rc_largest(eigen.conditions, n) < worst_condition))
        return RC_SUCCESS;
    for (size_t i = 0; i < n; i += rc_block_size(eigen.values[i])) {
        const rc_recipe *r = &pair->recipe;
        double complex value = eigen.values[i];
        double complex gain =
            r->step > 0 ? rc_sampled_gain(r->rule, r->step * eigen.unit * value) : 1;
        system->poles[system->modes] = rc_pole_of(&eigen, value);
        system->paired[system->modes] = cimag(value) != 0;
        take_row(eigen.drive, n, i, &eigen.units, gain, system);
    }
    return RC_SUCCESS;
}

static rc_status by_schur_form(rc_arena *arena, const rc_pair *given, const rc_options *options,
                               rc_modal *system) {
    rc_pair pair = *given;
    size_t n = pair.states, columns = n + pair.channels;
    rc_units units;
    rc_triangular form;
    double *both;
    RC_TRY(rc_report(options, "eigenvalues", 0));
    RC_TRY(rc_pair_sample(arena, &pair));
    RC_TRY(rc_units_of(arena, &pair, &units));
    RC_TAKE(arena, both, n, columns);
    rc_write_in_units(&pair, &units, both, n);
    RC_TRY(rc_triangular_of(arena, rc_column_major(both, n, columns), false, &form));
    for (size_t i = 0; i < n * n; i++)
        form.t[i] *= ldexp(pair.recipe.gain, units.top);
    for (size_t i = 0; i < n; i++)
        form.values[i] = form.t[i + i * n] + pair.recipe.shift;
    *system = (rc_modal){0, pair.channels, .poles = form.values, .t = form.t};
    RC_TAKE(arena, system->g, n, pair.channels);
    for (size_t i = 0; i < n; i++)
        take_row(form.t + n * n, n, i, &units, 1, system);
    return RC_SUCCESS;
}

typedef rc_status (*method)(rc_arena *, const rc_pair *, const rc_options *, rc_modal *);

static rc_status attempt(rc_arena *arena, method decompose, const rc_pair pairs[2],
                         const mixtures *mixed, const rc_options *options,
                         rc_exact_curves *curves) {
    reading readings[2];
    for (size_t copy = 0; copy < 2; copy++) {
        rc_modal system;
        RC_TRY(decompose(arena, &pairs[copy], options, &system));
        if (!system.modes)
            return RC_SUCCESS;
        RC_TRY(read_all(arena, &system, options, &readings[copy]));
    }
    rc_exact_curves found;
    RC_TRY(list_lags(arena, readings, mixed, options, &found));
    if (found.error < curves->error)
        *curves = found;
    return RC_SUCCESS;
}

rc_status rc_channel_curves(rc_arena *arena, rc_pair pair, const rc_options *options,
                            rc_exact_curves *curves) {
    size_t n = pair.states;
    mixtures mixed;
    rc_pair pairs[2];
    RC_TRY(find_mixtures(arena, pair.weights, pair.weight_resolution.relative, &mixed));
    rc_random random = rc_random_start(0, RC_STREAM_PROBE, 14);
    for (size_t copy = 0; copy < 2; copy++) {
        double *both;
        RC_TAKE(arena, both, n, n + mixed.count);
        rc_copy(rc_column_major_buffer(both, n, n), pair.matrix);
        rc_product(1, pair.weights, rc_column_major(mixed.basis, mixed.channels, mixed.count), 0,
                   rc_column_major_buffer(both + n * n, n, mixed.count));
        for (size_t i = 0; copy && i < n * (n + mixed.count); i++)
            both[i] *= 1 + RC_LAST_BITS * away_from_zero(&random);
        pairs[copy] = pair;
        pairs[copy].channels = mixed.count;
        pairs[copy].matrix = rc_column_major(both, n, n);
        pairs[copy].weights = rc_column_major(both + n * n, n, mixed.count);
    }
    *curves = (rc_exact_curves){.error = INFINITY};
    RC_TRY(attempt(arena, by_eigenvectors, pairs, &mixed, options, curves));
    if (curves->error > RC_PROMISED_ERROR)
        RC_TRY(attempt(arena, by_schur_form, pairs, &mixed, options, curves));
    return RC_SUCCESS;
}

/* Appends the layer's mode i, with its weights times `turn`. A mode that is not `paired` takes
 * their real part. Each number is off by up to the share `jolt`, but equal poles stay equal. */
static void copy_mode(const rc_system *system, const rc_layer *layer, const mixtures *mixed,
                      size_t i, double complex turn, double jolt, rc_modal *modal) {
    size_t mode = modal->modes++, m = mixed->count;
    double complex pole = layer->poles[i];
    bool paired = modal->paired[mode] = cimag(pole) != 0;
    rc_random random = rc_random_start(mode, RC_STREAM_PROBE, 14);
    modal->poles[mode] = pole * (1 - jolt * fabs(sin(1e9 * cabs(2 + pole))));
    for (size_t j = 0; j < m; j++) {
        double complex sum = 0;
        for (size_t k = 0; k < mixed->channels; k++)
            sum += layer->weights[i * mixed->channels + k] * mixed->basis[k + j * mixed->channels];
        double along = away_from_zero(&random), across = away_from_zero(&random);
        sum *= turn * (1 + jolt * (along + I * across));
        modal->g[mode * m + j] = paired ? sum : creal(sum);
    }
    for (size_t k = 0; k < modal->outputs; k++) {
        double across = cimag(layer->values[i]) != 0 ? rc_observation_at(system, k, i + 1) : 0;
        double complex entry = (rc_observation_at(system, k, i) - I * across) * conj(turn);
        modal->h[k + mode * modal->outputs] =
            (paired ? entry : creal(entry)) * (1 + jolt * away_from_zero(&random));
    }
}

/* A complex state whose pole counts as real is two real modes. If the rank keeps only one, any part
 * of the state will do but for one, and a part at an odd angle is not that one. */
static rc_status copy_layer(rc_arena *arena, const rc_system *system, const rc_layer *layer,
                            const mixtures *mixed, double jolt, rc_modal *modal) {
    const double complex odd_angle = cexp(I);
    size_t outputs = rc_is_observed(system) ? system->states : 0;
    RC_TRY(rc_modal_start(arena, layer->states, mixed->count, outputs, modal));
    for (size_t i = 0; i < layer->states; i += rc_block_size(layer->values[i])) {
        bool split = cimag(layer->values[i]) != 0 && cimag(layer->poles[i]) == 0;
        for (size_t part = 0; part <= split; part++) {
            modal->redundant[modal->modes] = !layer->kept[i + part];
            copy_mode(system, layer, mixed, i, split ? odd_angle * (part ? I : 1) : 1, jolt, modal);
        }
    }
    return RC_SUCCESS;
}

rc_status rc_layer_curves(rc_arena *arena, const rc_system *system, const rc_layer *layer,
                          const rc_input *input, const rc_options *options,
                          rc_exact_curves *curves) {
    rc_linear_form form;
    rc_resolution of_matrix, of_weights;
    mixtures mixed;
    reading readings[2];
    RC_TRY(rc_linear_form_of(arena, system, &form));
    rc_form_resolutions(&form, options, &of_matrix, &of_weights);
    RC_TRY(find_mixtures(arena, form.weights, of_weights.relative, &mixed));
    double noise = system->observation.noise / rc_arma_deviation(input);
    for (size_t copy = 0; copy < 2; copy++) {
        rc_modal modal;
        RC_TRY(copy_layer(arena, system, layer, &mixed, copy * RC_LAST_BITS, &modal));
        RC_TRY(read_all(arena, &modal, options, &readings[copy]));
        if (modal.outputs)
            RC_TRY(observe(arena, modal.outputs, noise, &readings[copy]));
    }
    return list_lags(arena, readings, &mixed, options, curves);
}
