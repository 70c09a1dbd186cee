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
} ipc_estimate;

/* With so few events, one coincidence of two passes for memory, and each lost row counts. */
static bool has_few_events(const ipc_estimate *run) {
    enum {
        FEW_EVENTS = 200
    };
    rc_problem p = {run->drive.basis, run->drive.channels, run->recording->usable};
    double few = fmin(FEW_EVENTS, RC_RARE_EVENTS * rc_rows_total(p.rows));
    for (size_t c = 0; c < p.channels; c++)
        if (rc_count_events(&p, c) > few)
            return false;
    return true;
}

/* Whether degree 1 is what a memory estimate measures. */
static bool is_linear_memory(const ipc_estimate *run) {
    const rc_options *options = run->recording->options;
    return !run->drive.innovations && !run->drive.tokens && !options->time_variant &&
           rc_corrects_bias(options) && options->definition == RC_DEFINITION_COVARIANCE;
}

/* A search reaches half as far again as the states remember any channel's first three powers, and
 * some way in any case, for products whose factors leave no trace alone. The values are clipped,
 * since heavy tails would show memory where there is none. What slow states remember from further
 * back comes from a model of them. */
static rc_status find_reach(ipc_estimate *run) {
    enum {
        POWERS = 3,
        SHORT_REACH = 64, /* is worth a twelfth of the rows */
        LONG_REACH = 256  /* is worth a fiftieth, or rows that the washout takes anyway */
    };
    size_t length = run->recording->input->rows, count = run->drive.channels * POWERS;
    rc_arena mark = *run->arena;
    double *values;
    RC_TAKE(run->arena, values, count, length);
    for (size_t c = 0; c < run->drive.channels; c++)
        for (size_t t = 0; t < length; t++) {
            double x = rc_clipped_score(&run->drive.basis[c], t), power = 1;
            for (size_t k = c * POWERS; k < (c + 1) * POWERS; k++)
                values[k * length + t] = power *= x;
        }
    rc_frame frame;
    rc_buffer normal;
    rc_rows all = {&(rc_span){0, length, 0, length}, 1};
    RC_TRY(rc_normalise(run->arena, rc_column_major(values, length, count), all, &frame, &normal));
    rc_lags lags = {rc_readable(normal)};
    RC_TRY(rc_choose_lags(run->arena, run->recording, 1, false, &lags, NULL));
    rc_arena_rewind(run->arena, mark);
    size_t most = rc_longest_affordable(run->recording);
    size_t cheap = rc_min(rc_max(rc_min(SHORT_REACH, most / 4), most / 16), LONG_REACH);
    size_t spare = run->recording->repeats.places ? 0 : rc_min(run->recording->washout, LONG_REACH);
    bool few_events = has_few_events(run);
    size_t needed = few_events ? 0 : rc_max(lags.lags, rc_min(lags.lags * 3 / 2, most));
    run->reach = rc_max(needed, rc_max(cheap, spare));
    run->furthest = rc_max(run->reach, most);
    if (few_events || !is_linear_memory(run))
        return RC_SUCCESS;
    return rc_model_memory(run->recording, lags.lags + 1, &run->linear);
}

static rc_status average_repeats(ipc_estimate *run, rc_capacity *result) {
    rc_problem *p = &run->problem;
    const rc_copies *repeats = &run->recording->repeats;
    bool measured = false;
    RC_TAKE(&result->arena, result->signal_to_noise, p->rank, 1);
    if (p->whitened)
        RC_TRY(rc_measure_eigentasks(p, repeats->places, repeats->distinct->rows,
                                     result->signal_to_noise, &measured));
    if (!measured)
        result->signal_to_noise = NULL;
    RC_TRY(rc_average_repeats(run->arena, repeats, p, &run->ipc.noise));
    p->whitened = false;
    if (p->row_count < p->rank + 2)
        return RC_FAIL(RC_ERROR_DATA,
                       "too few samples: the input repeats itself, and %zu distinct rows "
                       "are too few for %zu independent states",
                       p->row_count, p->rank);
    return RC_SUCCESS;
}

/* Starts the estimate, and whitens the states into its problem. */
static rc_status pose_problem(ipc_estimate *run, rc_capacity *result) {
    const rc_recording *r = run->recording;
    const rc_options *options = r->options;
    rc_problem *p = &run->problem;
    size_t channels = run->drive.channels, carriers = rc_count_carriers(&run->rhythms);
    RC_TRY(rc_make_carriers(run->arena, &run->rhythms, r->input->rows, run->drive.basis + channels,
                            run->frequencies));
    RC_TRY(rc_ipc_start(run->arena, run->drive.basis, channels, carriers, options, &run->ipc));
    run->ipc.linear = isnan(run->linear.value) ? NULL : &run->linear;
    run->ipc.frequencies = run->frequencies;
    run->ipc.reach = rc_max(run->ipc.reach, run->reach);
    run->ipc.probe.furthest = run->furthest;
    *p = (rc_problem){run->drive.basis, channels + carriers, .options = options,
                      .whitened = options->definition == RC_DEFINITION_COVARIANCE};
    RC_TRY(rc_usable_rows(run->arena, r, run->ipc.reach + run->drive.lead, 0, &p->rows));
    RC_TRY(rc_whiten_rows(run->arena, r->states, p->rows, p->whitened, options, &run->whitening));
    RC_TRY(rc_store_whitened(run->arena, &run->whitening, options, &p->matrix));
    p->rank = run->whitening.rank;
    p->row_count = run->whitening.rows;
    bool repeated = r->repeats.places && options->estimator != RC_ESTIMATOR_RAW && p->rank;
    return repeated ? average_repeats(run, result) : RC_SUCCESS;
}

static rc_status count_times(ipc_estimate *run) {
    const rc_trials *trials = &run->recording->trials;
    size_t *times;
    RC_TAKE(run->arena, times, run->recording->input->rows, 1);
    for (const size_t *start = trials->starts; start < trials->starts + trials->count; start++)
        for (size_t t = start[0]; t < start[1]; t++)
            times[t] = t - start[0];
    run->rhythms.times = times;
    return RC_SUCCESS;
}

static rc_status find_rhythms(ipc_estimate *run, bool thorough) {
    return rc_find_rhythms(&run->problem, run->drive.channels, run->ipc.reach, thorough,
                           &run->rhythms);
}

/* Runs the estimate, unless it first has to start again: for a target beyond its reach, or for new
 * frequencies, which are looked for in the states and then in what they leave unexplained. */
static rc_status attempt(ipc_estimate *run, rc_capacity *result, bool *again) {
    bool time_variant = run->recording->options->time_variant;
    size_t rhythms_before = run->rhythms.count;
    RC_TRY(pose_problem(run, result));
    if (run->drive.tokens)
        return rc_ipc_run_tokens(run->arena, &run->problem, run->drive.tokens, &run->ipc);
    if (time_variant && !rhythms_before)
        RC_TRY(find_rhythms(run, true));
    if (run->rhythms.count == rhythms_before)
        RC_TRY(rc_ipc_run(run->arena, &run->problem, run->drive.tails, &run->ipc));
    size_t wanted = run->ipc.probe.wanted;
    if (wanted)
        run->reach = rc_min(wanted + wanted / 4, run->furthest);
    else if (time_variant && run->rhythms.count == rhythms_before && run->ipc.joint &&
             run->ipc.ending != RC_ENDING_ACCOUNTED)
        RC_TRY(find_rhythms(run, true));
    *again = wanted || run->rhythms.count > rhythms_before;
    return RC_SUCCESS;
}

/* Factors name the columns of the input as it was given. */
static void name_channels(const rc_recording *r, rc_capacity *result) {
    size_t count = result->factor_starts[result->curves[RC_CURVE_TARGETS].length];
    for (size_t i = 0; i < count; i++)
        result->factors[i].channel = (uint32_t)r->origins[result->factors[i].channel];
}

static void note_rhythms(const ipc_estimate *run, rc_capacity *result) {
    char list[RC_MOST_RHYTHMS * 16] = "";
    for (size_t i = 0, used = 0; i < run->rhythms.count; i++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%.6g", i ? ", " : "",
                                 run->rhythms.frequencies[i] / (2 * M_PI));
    if (run->rhythms.count)
        rc_result_note(result, 0, "Of the total, %.3g is time-variant, at %s cycles a step.",
                       rc_capacity_time_variant(result), list);
    else
        rc_result_note(result, 0,
                       "The response to the input shows no frequency at which it varies.");
}

/* Says whether time-variant targets would explain more, from a quick look at what is left. */
static rc_status suggest_rhythms(ipc_estimate *run, rc_capacity *result) {
    if (run->drive.tokens || result->figures[RC_FIGURE_UNEXPLAINED] < RC_NOTABLY_UNEXPLAINED ||
        !rc_corrects_bias(run->recording->options))
        return RC_SUCCESS;
    RC_TRY(count_times(run));
    RC_TRY(find_rhythms(run, false));
    if (run->rhythms.count)
        rc_result_note(result, RC_LIMIT_FADING_MEMORY,
                       "The response to the input varies with a period of %.3g steps. The "
                       "time-variant IPC would count that part too.",
                       2 * M_PI / run->rhythms.frequencies[0]);
    return RC_SUCCESS;
}

/* Polynomials of a token's id mean nothing, and leave little in degree 1. */
static void suggest_tokens(const ipc_estimate *run, rc_capacity *result) {
    const rc_recording *r = run->recording;
    bool whole = r->options->basis == RC_BASIS_AUTOMATIC && run->drive.basis->degrees > 1 &&
                 2 * result->curves[RC_CURVE_DEGREE].values[0] < result->figures[RC_FIGURE_RANK];
    for (rc_tile row = {0}; whole && rc_next_tile(r->usable, 1, &row);)
        whole = RC_AT(r->series, row.first, 0) == floor(RC_AT(r->series, row.first, 0));
    if (whole)
        rc_result_note(result, 0,
                       "The input holds whole numbers. If they are the ids of tokens, and no "
                       "amplitudes, only the categorical basis measures them rightly.");
}

static rc_status describe(ipc_estimate *run, rc_capacity *result) {
    enum {
        MANY_SHOTS = 100
    };
    const rc_recording *r = run->recording;
    rc_describe_states(result, &run->whitening, r->states.columns,
                       rc_max(r->washout, run->ipc.reach + run->drive.lead));
    if (run->drive.innovations)
        rc_result_note(result, 0,
                       "The input is correlated, so the targets are made from its innovations: the "
                       "independent values of which it is a linear filter.");
    RC_TRY(rc_fill_ipc(result, &run->ipc, run->drive.family));
    name_channels(r, result);
    if (result->signal_to_noise && result->limits & RC_LIMIT_NOISE)
        rc_result_note(result, 0,
                       "Averaging 10 trials would allow a total of %.3g, and %d one of %.3g.",
                       rc_capacity_with_shots(result, 10), MANY_SHOTS,
                       rc_capacity_with_shots(result, MANY_SHOTS));
    suggest_tokens(run, result);
    if (!r->options->time_variant)
        return suggest_rhythms(run, result);
    note_rhythms(run, result);
    return RC_SUCCESS;
}

static rc_status estimate(rc_arena *arena, const rc_recording *r, rc_capacity *result) {
    ipc_estimate run = {arena, r, .linear.value = NAN};
    RC_TRY(rc_find_drive(arena, r, &run.drive));
    if (!r->options->degrees)
        RC_TRY(find_reach(&run));
    if (r->options->time_variant)
        RC_TRY(count_times(&run));
    rc_arena mark = *arena;
    for (bool again = true; again;) {
        rc_arena_rewind(arena, mark);
        again = false;
        RC_TRY(attempt(&run, result, &again));
    }
    return describe(&run, result);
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
