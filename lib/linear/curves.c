/* The capacity at a lag is v^T Gamma^-1 v, where Gamma is the covariance of the states and v their
 * covariance with the standardized input at that lag: (3.4) of Gonon, Grigoryeva and Ortega (2020).
 * Here it is |O v|^2, for the whitening O = R^-T from a triangular factor of Gamma. Far enough back
 * each v is a matrix times the one before, so an infinite total is one more Gramian. */
#include "linear/curves.h"

#include "base/random.h"
#include "input/bounds.h"
#include "linalg/dense.h"
#include "linalg/schur.h"
#include "linear/coloured.h"
#include "linear/errors.h"
#include "linear/whiten.h"

#include <float.h>
#include <math.h>

enum {
    MOST_AUTOMATIC_LAGS = 100000
};

static const double unlisted_share = 1e-6; /* of the total, at which an automatic curve ends */

static rc_status start_curve(rc_arena *arena, size_t length, rc_exact_curve *curve) {
    *curve = (rc_exact_curve){.automatic = length == RC_UNSET, .channels = 1, .most = 1};
    curve->room = curve->automatic ? MOST_AUTOMATIC_LAGS + 1 : length;
    RC_TAKE(arena, curve->values, curve->room, 1);
    return RC_SUCCESS;
}

rc_status rc_start_memory(rc_arena *arena, size_t channels, const rc_options *options,
                          rc_exact_curves *curves) {
    *curves = (rc_exact_curves){0};
    RC_TRY(start_curve(arena, options->lags == RC_UNSET ? RC_UNSET : options->lags + 1,
                       &curves->memory));
    curves->memory.channels = channels;
    return RC_SUCCESS;
}

rc_status rc_start_forecast(rc_arena *arena, const rc_options *options, rc_exact_curves *curves) {
    size_t lags = curves->memory.length - 1;
    return start_curve(arena, options->horizon == RC_UNSET ? lags : options->horizon,
                       &curves->forecast);
}

bool rc_wants_more(const rc_exact_curve *curve) {
    bool covered = curve->length > 1 && curve->listed >= (1 - unlisted_share) * curve->total;
    return curve->length < curve->room && !(curve->automatic && covered);
}

void rc_append(rc_exact_curve *curve, double value) {
    if (!rc_wants_more(curve))
        return;
    curve->values[curve->length] = fmin(fmax(value, 0), curve->channels * curve->most);
    curve->listed += curve->values[curve->length++];
}

rc_status rc_append_channels(rc_arena *arena, rc_exact_curve *curve, const double *values) {
    size_t channels = curve->channels;
    if (!rc_wants_more(curve))
        return RC_SUCCESS;
    RC_GROW(arena, curve->by_input, curve->by_input_room, (curve->length + 1) * channels);
    double sum = 0;
    for (size_t j = 0; j < channels; j++)
        sum += curve->by_input[curve->length * channels + j] = fmin(values[j], curve->most);
    rc_append(curve, sum);
    curve->by_input_length = curve->length;
    return RC_SUCCESS;
}

void rc_end_with_zeros(rc_exact_curve *curve) {
    while (rc_wants_more(curve))
        rc_append(curve, 0);
}

rc_status rc_forecast_nothing(rc_arena *arena, const rc_options *options, rc_exact_curves *curves) {
    rc_end_with_zeros(&curves->memory);
    RC_TRY(rc_start_forecast(arena, options, curves));
    rc_end_with_zeros(&curves->forecast);
    return RC_SUCCESS;
}

/* Adds |O v|^2 for each column v to the total, and lists them backwards if `reversed`. */
static rc_status add_head(rc_arena *arena, rc_array o, rc_array v, bool reversed,
                          rc_exact_curve *curve, double later) {
    double *white;
    RC_TAKE(arena, white, o.rows, v.columns);
    if (v.columns)
        rc_product(1, o, v, 0, rc_column_major_buffer(white, o.rows, v.columns));
    curve->total = later + rc_sum_of_squares(rc_column_major(white, o.rows, v.columns));
    for (size_t j = 0; j < v.columns; j++) {
        const double *column = white + (reversed ? v.columns - 1 - j : j) * o.rows;
        rc_append(curve, rc_sum_of_squares(rc_column_major(column, o.rows, 1)));
    }
    return RC_SUCCESS;
}

rc_status rc_sum_tail(rc_arena *arena, rc_array o, const rc_powers *powers, rc_array v,
                      const rc_options *options, double *sum) {
    rc_arena mark = *arena;
    double *factor, *white;
    RC_TRY(rc_gramian(arena, powers, v, options, &factor));
    RC_TAKE(arena, white, o.columns, o.rows);
    rc_copy(rc_column_major_buffer(white, o.columns, o.rows), rc_transposed(o));
    rc_multiply_by_triangle(factor, o.columns, white, o.rows);
    *sum = rc_sum_of_squares(rc_column_major(white, o.columns, o.rows));
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

/* Lists the terms of that sum. A block of lags doubles while it is small, and then moves on. */
static rc_status list_tail(rc_arena *arena, rc_array o, const rc_powers *powers, rc_array v,
                           const rc_options *options, rc_exact_curve *curve) {
    size_t size = v.rows, width = v.columns, room = rc_max(width, RC_LAG_BLOCK);
    double *block, *next, *white, *values;
    RC_TAKE(arena, values, room, 1);
    RC_TAKE(arena, block, size, room);
    RC_TAKE(arena, next, size, room);
    RC_TAKE(arena, white, o.rows, room);
    rc_copy(rc_column_major_buffer(block, size, width), v);
    size_t k = rc_spread(powers, block, &width, room);
    for (double left = 1; rc_wants_more(curve) && left > sqrt(DBL_MIN);) {
        RC_TRY(rc_report(options, "curve", (double)curve->length / curve->room));
        rc_array lags = rc_column_major(block, size, width);
        rc_product(1, o, lags, 0, rc_column_major_buffer(white, o.rows, width));
        for (size_t j = 0; j < width; j++)
            values[j] = rc_sum_of_squares(rc_column_major(white + j * o.rows, o.rows, 1));
        for (size_t j = 0; j < width; j += v.columns)
            RC_TRY(rc_append_channels(arena, curve, values + j));
        rc_product(1, powers->power[k], lags, 0, rc_column_major_buffer(next, size, width));
        left = rc_sum_of_squares(rc_column_major(next, size, width));
        double *done = block;
        block = next;
        next = done;
    }
    rc_end_with_zeros(curve);
    return RC_SUCCESS;
}

rc_status rc_add_tail(rc_arena *arena, rc_array o, const rc_powers *powers, rc_array v,
                      const rc_options *options, rc_exact_curve *curve) {
    RC_TRY(rc_sum_tail(arena, o, powers, v, options, &curve->total));
    return list_tail(arena, o, powers, v, options, curve);
}

/* The input's future is read from its present state s as e_0^T F^h s. The whitened covariance of x
 * with s is already there, beside R in the joint factor; that of outputs is O R^T times it. */
static rc_status forecast_arma(rc_arena *arena, const rc_standardizer *w, size_t n,
                               const rc_options *options, rc_exact_curve *curve) {
    const rc_stationary *s = &w->moments;
    size_t k = s->size - n;
    rc_array factor = rc_column_major(s->factor, s->size, s->size), o = rc_part(factor, 0, n, n, k);
    if (w->output_root) {
        double *seen;
        RC_TRY(rc_project(arena, rc_transposed(rc_part(w->o, 0, 0, w->o.rows, n)),
                          rc_row_major(w->root, n, n), o, &seen));
        o = rc_column_major(seen, w->o.rows, k);
    }
    rc_powers powers = s->powers;
    for (size_t i = 0; i < powers.count; i++)
        powers.power[i] = rc_transposed(rc_part(powers.power[i], n, n, k, k));
    double *first, deviation = sqrt(rc_sum_of_squares(rc_part(factor, 0, n, s->size, 1)));
    RC_TAKE(arena, first, k, 1);
    for (size_t i = 0; i < k; i++)
        first[i] = RC_AT(powers.power[0], i, 0) / deviation;
    return rc_add_tail(arena, o, &powers, rc_column_major(first, k, 1), options, curve);
}

static rc_status find_curves(rc_arena *arena, const rc_standardizer *w, const rc_options *options,
                             rc_exact_curves *curves) {
    size_t states = w->model.states, channels = w->model.channels;
    const rc_stationary *s = &w->moments;
    size_t size = s->size, span = s->span;
    rc_array ahead = rc_column_major(s->cross, size, span);
    rc_array behind = rc_column_major(s->cross + size * span, size, span);
    rc_array beyond = rc_column_major(s->cross + size * 2 * span, size, channels);
    double later = 0;
    RC_TRY(rc_start_memory(arena, channels, options, curves));
    curves->memory.most = w->model.quiet ? INFINITY : 1;
    RC_TRY(rc_sum_tail(arena, w->o, &s->powers, beyond, options, &later));
    RC_TRY(add_head(arena, w->o, behind, false, &curves->memory, later));
    RC_TRY(list_tail(arena, w->o, &s->powers, beyond, options, &curves->memory));
    RC_TRY(rc_start_forecast(arena, options, curves));
    if (size > states)
        return forecast_arma(arena, w, states, options, &curves->forecast);
    RC_TRY(add_head(arena, w->o, ahead, true, &curves->forecast, 0));
    rc_end_with_zeros(&curves->forecast);
    return RC_SUCCESS;
}

static double largest_change(const rc_exact_curve *a, const rc_exact_curve *b) {
    double change = fabs(a->total - b->total) / (1 + a->total);
    for (size_t i = 0; i < rc_min(a->length, b->length); i++)
        change = fmax(change, fabs(a->values[i] - b->values[i]));
    return isnan(b->total) ? INFINITY : change;
}

/* How far the curves move when the last bits of the model change. */
static rc_status measure_change(rc_arena *arena, rc_model model, const rc_input *input,
                                uint64_t twin, const rc_exact_curves *curves,
                                const rc_options *options, double *change) {
    size_t count = model.states * (model.states + model.channels + model.noises);
    const double *given = model.matrix;
    rc_arena mark = *arena;
    RC_TAKE(arena, model.matrix, count, 1);
    rc_random random = rc_random_start(0, RC_STREAM_PROBE, 40 + twin);
    for (size_t i = 0; i < count; i++)
        model.matrix[i] = given[i] * (1 + RC_LAST_BITS * rc_random_signed(&random));
    rc_standardizer w = {0};
    rc_exact_curves moved;
    RC_TRY(rc_whiten_model(arena, &model, input, options, &w));
    *change = INFINITY;
    if (isfinite(w.error)) {
        RC_TRY(find_curves(arena, &w, options, &moved));
        *change = fmax(largest_change(&curves->memory, &moved.memory),
                       largest_change(&curves->forecast, &moved.forecast));
    }
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

/* Under a very uneven ARMA spectrum, the check of the factor loses twice as many digits as the
 * curves do. Their error is then measured, on two twins. */
static rc_status trusted_curves(rc_arena *arena, const rc_standardizer *w, const rc_input *input,
                                const rc_options *options, rc_exact_curves *curves) {
    bool measured =
        isfinite(w->error) && w->error > RC_DOUBTFUL_FACTOR && w->moments.size > w->model.states;
    double error = w->error, changes[2];
    if (measured || error <= RC_MOST_ERROR)
        RC_TRY(find_curves(arena, w, options, curves));
    for (uint64_t twin = 0; measured && twin < 2; twin++)
        RC_TRY(measure_change(arena, w->model, input, twin, curves, options, &changes[twin]));
    if (measured)
        error = RC_ERROR_OVER_CHANGE * fmax(changes[0], changes[1]);
    /* Each step's rounding adds up over the life of a response, which is about a sixteenth of the
     * lags until the powers vanish. */
    curves->error = error + DBL_EPSILON * ldexp(1, (int)w->moments.powers.count) / 16;
    if (error <= RC_MOST_ERROR)
        return RC_SUCCESS;
    return RC_FAIL(RC_ERROR_ILL_CONDITIONED,
                   w->model.quiet
                       ? "the covariance of the noise is singular or too ill-conditioned, so the "
                         "Fisher information has no bound"
                       : "the covariance of the states is too ill-conditioned under this input");
}

/* Under white noise Gamma is the identity, and the total is the order (Corollary 4.2). */
static rc_status white_curves(rc_arena *arena, const rc_lattice *lattice, const rc_options *options,
                              rc_exact_curves *curves) {
    rc_exact_curve *memory = &curves->memory;
    double *states;
    RC_TAKE(arena, states, lattice->order, 1);
    RC_TRY(rc_start_memory(arena, 1, options, curves));
    memory->total = lattice->order;
    for (double value = 1; rc_wants_more(memory) && value > 0; rc_append(memory, value)) {
        if (memory->length % 1024 == 0)
            RC_TRY(rc_report(options, "curve", (double)memory->length / memory->room));
        rc_lattice_step(lattice, states, memory->length == 0);
        value = rc_sum_of_squares(rc_column_major(states, lattice->order, 1));
    }
    curves->error = RC_LAST_BITS * (lattice->order + 1);
    return rc_forecast_nothing(arena, options, curves);
}

rc_status rc_lattice_curves(rc_arena *arena, const rc_lattice *lattice, const rc_input *input,
                            const rc_options *options, rc_exact_curves *curves) {
    size_t n = lattice->order, length = 0;
    RC_TRY(rc_correlation_length(input, &length));
    if (!length || !n)
        return white_curves(arena, lattice, options, curves);
    if (input->kind == RC_INPUT_ARMA) {
        rc_status status = rc_arma_curves(arena, lattice, input, options, curves);
        if (status != RC_ERROR_ILL_CONDITIONED)
            return status;
    }
    rc_model model;
    rc_standardizer w = {0};
    RC_TRY(rc_model_take(arena, n, 1, 0, &model));
    rc_lattice_matrices(lattice, model.matrix, model.matrix + n * n);
    RC_TRY(rc_whiten_model(arena, &model, input, options, &w));
    return trusted_curves(arena, &w, input, options, curves);
}

rc_status rc_pair_curves(rc_arena *arena, rc_pair pair, const rc_input *input,
                         const rc_options *options, rc_exact_curves *curves) {
    size_t bits = 0, inputs = pair.channels - pair.noises;
    rc_input pulses = {.kind = RC_INPUT_GAUSSIAN, .channels = inputs, .scale = 1};
    const rc_input *drive = input ? input : &pulses;
    rc_standardizer w = {0};
    RC_TRY(rc_pair_sample(arena, &pair));
    RC_TRY(rc_whiten_pair(arena, &pair, drive, !input, options, &w, &bits));
    RC_TRY(trusted_curves(arena, &w, drive, options, curves));
    curves->bits = bits;
    return RC_SUCCESS;
}
