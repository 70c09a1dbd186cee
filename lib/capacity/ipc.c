/* The information processing capacity of a recording (Dambre et al. 2012). */
#include "capacity/interval.h"
#include "capacity/measure.h"
#include "capacity/recording.h"
#include "capacity/terms.h"
#include "estimate/average.h"
#include "estimate/drive.h"
#include "estimate/eigentasks.h"
#include "estimate/rhythms.h"
#include "estimate/robust.h"
#include "estimate/tokens.h"
#include "input/polynomials.h"
#include "recording/channels.h"

#include <math.h>
#include <rescap/ipc.h>
#include <stdio.h>

typedef struct {
    rc_arena *arena;
    const rc_recording *recording;
    rc_drive drive;
    size_t reach, furthest; /* of a search; the most that it may ask for */
    rc_total linear;        /* the memory of slow states, or NaN */
    rc_rhythms rhythms;
    double frequencies[2 * RC_MOST_RHYTHMS]; /* of their carriers */
    rc_problem problem;
    rc_whitening whitening;
    rc_ipc ipc;
} job;

/* With so few events, one coincidence of two passes for memory, and each lost row counts. */
static bool has_few_events(const job *j) {
    enum {
        FEW_EVENTS = 200
    };
    rc_problem p = {j->drive.basis, j->drive.channels, j->recording->usable};
    double few = fmin(FEW_EVENTS, rc_rows_total(p.rows) / 8.0);
    for (size_t c = 0; c < p.channels; c++)
        if (rc_count_events(&p, c) > few)
            return false;
    return true;
}

/* Whether degree 1 is what a memory estimate measures. */
static bool is_linear_memory(const job *j) {
    const rc_options *options = j->recording->options;
    return !j->drive.innovations && !j->drive.tokens && !options->time_variant &&
           rc_corrects_bias(options) && options->definition == RC_DEFINITION_COVARIANCE;
}

/* A search reaches half as far again as the states remember any channel's first three powers, and
 * some way in any case, for products whose factors leave no trace alone. The values are clipped,
 * since heavy tails would show memory where there is none. What slow states remember from further
 * back comes from a model of them. */
static rc_status find_reach(job *j) {
    enum {
        POWERS = 3,
        SHORT_REACH = 64,
        LONG_REACH = 256
    };
    size_t length = j->recording->input->rows, count = j->drive.channels * POWERS;
    rc_arena mark = *j->arena;
    double *values;
    RC_TAKE(j->arena, values, count, length);
    for (size_t c = 0; c < j->drive.channels; c++)
        for (size_t t = 0; t < length; t++) {
            double x = rc_clipped_score(&j->drive.basis[c], t), power = 1;
            for (size_t k = c * POWERS; k < (c + 1) * POWERS; k++)
                values[k * length + t] = power *= x;
        }
    rc_frame frame;
    rc_buffer normal;
    rc_rows all = {&(rc_span){0, length, 0, length}, 1};
    RC_TRY(rc_normalise(j->arena, rc_column_major(values, length, count), all, &frame, &normal));
    rc_lags lags = {rc_readable(normal)};
    RC_TRY(rc_choose_lags(j->arena, j->recording, 1, false, &lags));
    rc_arena_rewind(j->arena, mark);
    size_t most = rc_longest_affordable(j->recording);
    size_t cheap = rc_min(rc_max(rc_min(SHORT_REACH, most / 4), most / 16), LONG_REACH);
    size_t spare = j->recording->repeats.places ? 0 : rc_min(j->recording->washout, LONG_REACH);
    bool few_events = has_few_events(j);
    size_t needed = few_events ? 0 : rc_max(lags.lags, rc_min(lags.lags * 3 / 2, most));
    j->reach = rc_max(needed, rc_max(cheap, spare));
    j->furthest = rc_max(j->reach, most);
    if (few_events || !is_linear_memory(j))
        return RC_SUCCESS;
    return rc_model_memory(j->recording, lags.lags + 1, &j->linear);
}

static rc_status average_repeats(job *j, rc_capacity *result) {
    rc_problem *p = &j->problem;
    const rc_copies *repeats = &j->recording->repeats;
    bool measured = false;
    RC_TAKE(&result->arena, result->signal_to_noise, p->rank, 1);
    if (p->whitened)
        RC_TRY(rc_measure_eigentasks(p, repeats->places, repeats->distinct->rows,
                                     result->signal_to_noise, &measured));
    if (!measured)
        result->signal_to_noise = NULL;
    RC_TRY(rc_average_repeats(j->arena, repeats, p, &j->ipc.noise));
    p->whitened = false;
    if (p->row_count < p->rank + 2)
        return RC_FAIL(RC_ERROR_DATA,
                       "too few samples: the input repeats itself, and %zu distinct rows "
                       "are too few for %zu independent states",
                       p->row_count, p->rank);
    return RC_SUCCESS;
}

/* Starts the estimate, and whitens the states into its problem. */
static rc_status pose_problem(job *j, rc_capacity *result) {
    const rc_recording *r = j->recording;
    const rc_options *options = r->options;
    rc_problem *p = &j->problem;
    size_t channels = j->drive.channels, carriers = rc_count_carriers(&j->rhythms);
    RC_TRY(rc_make_carriers(j->arena, &j->rhythms, r->input->rows, j->drive.basis + channels,
                            j->frequencies));
    RC_TRY(rc_ipc_start(j->arena, j->drive.basis, channels, carriers, options, &j->ipc));
    j->ipc.linear = isnan(j->linear.value) ? NULL : &j->linear;
    j->ipc.frequencies = j->frequencies;
    j->ipc.reach = rc_max(j->ipc.reach, j->reach);
    j->ipc.probe.furthest = j->furthest;
    *p = (rc_problem){j->drive.basis, channels + carriers, .options = options,
                      .whitened = options->definition == RC_DEFINITION_COVARIANCE};
    RC_TRY(rc_usable_rows(j->arena, r, j->ipc.reach + j->drive.lead, 0, &p->rows));
    RC_TRY(rc_whiten_rows(j->arena, r->states, p->rows, p->whitened, options, &j->whitening));
    RC_TRY(rc_store_whitened(j->arena, &j->whitening, options, &p->matrix));
    p->rank = j->whitening.rank;
    p->row_count = j->whitening.rows;
    bool repeated = r->repeats.places && options->estimator != RC_ESTIMATOR_RAW && p->rank;
    return repeated ? average_repeats(j, result) : RC_SUCCESS;
}

static rc_status count_times(job *j) {
    const rc_trials *trials = &j->recording->trials;
    size_t *times;
    RC_TAKE(j->arena, times, j->recording->input->rows, 1);
    for (const size_t *start = trials->starts; start < trials->starts + trials->count; start++)
        for (size_t t = start[0]; t < start[1]; t++)
            times[t] = t - start[0];
    j->rhythms.times = times;
    return RC_SUCCESS;
}

static rc_status find_rhythms(job *j, bool thorough) {
    return rc_find_rhythms(&j->problem, j->drive.channels, j->ipc.reach, thorough, &j->rhythms);
}

/* Runs the estimate, unless it first has to start again: for a target beyond its reach, or for new
 * frequencies, which are looked for in the states and then in what they leave unexplained. */
static rc_status attempt(job *j, rc_capacity *result, bool *again) {
    bool time_variant = j->recording->options->time_variant;
    size_t known = j->rhythms.count;
    RC_TRY(pose_problem(j, result));
    if (j->drive.tokens)
        return rc_ipc_run_tokens(j->arena, &j->problem, j->drive.tokens, &j->ipc);
    if (time_variant && !known)
        RC_TRY(find_rhythms(j, true));
    if (j->rhythms.count == known)
        RC_TRY(rc_ipc_run(j->arena, &j->problem, j->drive.tails, &j->ipc));
    size_t wanted = j->ipc.probe.wanted;
    if (wanted)
        j->reach = rc_min(wanted + wanted / 4, j->furthest);
    else if (time_variant && j->rhythms.count == known && j->ipc.joint &&
             j->ipc.ending != RC_ENDING_ACCOUNTED)
        RC_TRY(find_rhythms(j, true));
    *again = wanted || j->rhythms.count > known;
    return RC_SUCCESS;
}

/* Factors name the columns of the input as it was given. */
static void name_channels(const rc_recording *r, rc_capacity *result) {
    size_t count = result->factor_starts[result->curves[RC_CURVE_TARGETS].length];
    for (size_t i = 0; i < count; i++)
        result->factors[i].channel = (uint32_t)r->origins[result->factors[i].channel];
}

static void note_rhythms(const job *j, rc_capacity *result) {
    char list[RC_MOST_RHYTHMS * 16] = "";
    for (size_t i = 0, used = 0; i < j->rhythms.count; i++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%.6g", i ? ", " : "",
                                 j->rhythms.frequencies[i] / (2 * M_PI));
    if (j->rhythms.count)
        rc_result_note(result, 0, "Of the total, %.3g is time-variant, at %s cycles a step.",
                       rc_capacity_time_variant(result), list);
    else
        rc_result_note(result, 0,
                       "The response to the input shows no frequency at which it varies.");
}

/* Says whether time-variant targets would explain more, from a quick look at what is left. */
static rc_status suggest_rhythms(job *j, rc_capacity *result) {
    if (j->drive.tokens || result->figures[RC_FIGURE_UNEXPLAINED] < RC_NOTABLY_UNEXPLAINED ||
        !rc_corrects_bias(j->recording->options))
        return RC_SUCCESS;
    RC_TRY(count_times(j));
    RC_TRY(find_rhythms(j, false));
    if (j->rhythms.count)
        rc_result_note(result, RC_LIMIT_FADING_MEMORY,
                       "The response to the input varies with a period of %.3g steps. The "
                       "time-variant IPC would count that part too.",
                       2 * M_PI / j->rhythms.frequencies[0]);
    return RC_SUCCESS;
}

/* Polynomials of a token's id mean nothing, and leave little in degree 1. */
static void suggest_tokens(const job *j, rc_capacity *result) {
    const rc_recording *r = j->recording;
    bool whole = r->options->basis == RC_BASIS_AUTOMATIC && j->drive.basis->degrees > 1 &&
                 2 * result->curves[RC_CURVE_DEGREE].values[0] < result->figures[RC_FIGURE_RANK];
    for (rc_tile row = {0}; whole && rc_next_tile(r->usable, 1, &row);)
        whole = RC_AT(r->series, row.first, 0) == floor(RC_AT(r->series, row.first, 0));
    if (whole)
        rc_result_note(result, 0,
                       "The input holds whole numbers. If they are the ids of tokens, and no "
                       "amplitudes, only the categorical basis measures them rightly.");
}

static rc_status describe(job *j, rc_capacity *result) {
    enum {
        MANY_SHOTS = 100
    };
    const rc_recording *r = j->recording;
    rc_describe_states(result, &j->whitening, r->states.columns,
                       rc_max(r->washout, j->ipc.reach + j->drive.lead));
    if (j->drive.innovations)
        rc_result_note(result, 0,
                       "The input is correlated, so the targets are made from its innovations: the "
                       "independent values of which it is a linear filter.");
    RC_TRY(rc_fill_ipc(result, &j->ipc, j->drive.family));
    name_channels(r, result);
    if (result->signal_to_noise && result->limits & RC_LIMIT_NOISE)
        rc_result_note(result, 0,
                       "Averaging 10 trials would allow a total of %.3g, and %d one of %.3g.",
                       rc_capacity_with_shots(result, 10), MANY_SHOTS,
                       rc_capacity_with_shots(result, MANY_SHOTS));
    suggest_tokens(j, result);
    if (!r->options->time_variant)
        return suggest_rhythms(j, result);
    note_rhythms(j, result);
    return RC_SUCCESS;
}

static rc_status estimate(rc_arena *arena, const rc_recording *r, rc_capacity *result) {
    job j = {arena, r, .linear.value = NAN};
    RC_TRY(rc_find_drive(arena, r, &j.drive));
    if (!r->options->degrees)
        RC_TRY(find_reach(&j));
    if (r->options->time_variant)
        RC_TRY(count_times(&j));
    rc_arena mark = *arena;
    for (bool again = true; again;) {
        rc_arena_rewind(arena, mark);
        again = false;
        RC_TRY(attempt(&j, result, &again));
    }
    return describe(&j, result);
}

/* The recording is examined with a number for each token. */
static rc_status measure_tokens(rc_arena *arena, rc_capacity **capacity, const rc_input *input,
                                const rc_array *states, const rc_options *options) {
    rc_input scored = *input;
    rc_tokens *tokens;
    rc_array scores;
    RC_TRY(rc_check_token_options(options));
    RC_TRY(rc_read_tokens(arena, rc_series_of(input), &tokens, &scores));
    scored.series = (double *)scores.data; /* only read, as in any input */
    scored.channels = scores.columns;
    return rc_measure_input(capacity, &scored, states, options->degrees, estimate, options);
}

rc_status rc_capacity_ipc(rc_capacity **capacity, const rc_input *input, const rc_array *states,
                          const rc_options *options) {
    RC_REQUIRE_OUTPUT(capacity);
    options = rc_options_or_defaults(options);
    RC_TRY(rc_check_window_early(1, 1, options));
    if (options->basis != RC_BASIS_CATEGORICAL || !input || input->kind != RC_INPUT_RECORDING)
        return rc_measure_input(capacity, input, states, options->degrees, estimate, options);
    rc_arena arena = {0};
    rc_status status = measure_tokens(&arena, capacity, input, states, options);
    rc_arena_free(&arena);
    return status;
}

rc_status rc_options_set_time_variant(rc_options *options, int wanted) {
    RC_REQUIRE(options);
    options->time_variant = wanted != 0;
    return RC_SUCCESS;
}

const double *rc_capacity_frequencies(const rc_capacity *capacity) {
    return capacity ? capacity->frequencies : NULL;
}

double rc_capacity_time_variant(const rc_capacity *capacity) {
    if (!rc_capacity_frequencies(capacity))
        return NAN;
    const rc_points *terms = &capacity->curves[RC_CURVE_TARGETS];
    double sum = 0;
    for (size_t i = 0; i < terms->length; i++)
        sum += capacity->frequencies[i] > 0 ? terms->values[i] : 0;
    return sum;
}

const double *rc_capacity_signal_to_noise(const rc_capacity *capacity, size_t *count) {
    const double *ratios = capacity ? capacity->signal_to_noise : NULL;
    if (count)
        *count = ratios ? (size_t)capacity->figures[RC_FIGURE_RANK] : 0;
    return ratios;
}

double rc_capacity_with_shots(const rc_capacity *capacity, double shots) {
    size_t count;
    const double *ratios = rc_capacity_signal_to_noise(capacity, &count);
    double sum = ratios && shots > 0 ? 0 : NAN;
    for (size_t i = 0; i < count; i++)
        sum += ratios[i] > 0 ? 1 / (1 + 1 / (shots * ratios[i])) : 0;
    return sum;
}
