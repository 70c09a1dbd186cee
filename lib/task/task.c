/* From a recording to its tasks' targets, the baseline's filter, and the rows that repeat. */
#include "capacity/measure.h"
#include "capacity/recording.h"
#include "recording/channels.h"
#include "recording/examine.h"
#include "recording/matches.h"
#include "task/scores.h"

#include <float.h>
#include <stdio.h>

enum {
    LEAST_LAGS = 20, /* of the baseline */
    MOST_FOLDS = 100,
    COMPARED_TARGETS = 8 /* in the search for repeats */
};

/* A waveform has at least this correlation from row to row; a short loop of random values has not.
 */
static const double smooth = 0.5;

/* Two copies of a stimulus have at least this correlation. */
static const double alike = 0.9;

/* The baseline sees twice as far back as a NARMA's order, and any lag that is to be recalled. */
static rc_status choose_lags(rc_arena *arena, rc_benchmarks tasks, size_t **lags, size_t *count) {
    size_t last = LEAST_LAGS;
    for (const rc_benchmark *task = tasks.list; task < tasks.list + tasks.count; task++)
        last = rc_max(last, task->family == RC_TASK_NARMA ? 2 * task->order : 0);
    RC_TAKE(arena, *lags, last + 1 + tasks.count, 1);
    for (*count = 0; *count <= last; ++*count)
        (*lags)[*count] = *count;
    for (const rc_benchmark *task = tasks.list; task < tasks.list + tasks.count; task++)
        if (task->family == RC_TASK_RECALL && task->order > last)
            (*lags)[(*count)++] = task->order;
    return RC_SUCCESS;
}

/* Lags of each input channel, with its mean in place of what came before a stretch. */
static rc_status make_filter(const rc_recording *r, rc_benchmarks tasks, rc_array *filter) {
    size_t *lags, count, channels = r->centred.columns;
    double *values;
    RC_TRY(choose_lags(r->arena, tasks, &lags, &count));
    if (count * channels > RC_MOST_STATES)
        return RC_FAIL(RC_ERROR_LIMIT, "the baseline has %zu lags in all channels; the limit is %d",
                       count * channels, RC_MOST_STATES);
    RC_TAKE(r->arena, values, r->centred.rows, count * channels);
    *filter = rc_row_major(values, r->centred.rows, count * channels);
    for (rc_tile row = {0}; rc_next_tile(r->whole, 1, &row);) {
        size_t t = row.first, past = t - r->whole.spans[row.span].first;
        for (size_t c = 0; c < channels; c++)
            for (size_t k = 0; k < count; k++)
                values[(t * channels + c) * count + k] =
                    lags[k] <= past ? RC_AT(r->centred, t - lags[k], c) : 0;
    }
    return RC_SUCCESS;
}

/* Of the first channel with itself, `lag` rows apart. */
static double correlation(const rc_recording *r, rc_span span, size_t lag) {
    const double *z = r->centred.data + span.first;
    size_t rows = span.end - span.first - lag;
    return rc_dot(z, z + lag, rows) / sqrt(rc_dot(z, z, rows) * rc_dot(z + lag, z + lag, rows));
}

/* The period of a loop that is too short for the examination to list its repeats, or 0. The
 * correlation falls below zero, comes back, and is as high half a recording later. */
static size_t find_short_loop(const rc_recording *r) {
    rc_span longest = {0};
    for (const rc_span *span = r->whole.spans; span < r->whole.spans + r->whole.count; span++)
        if (span->end - span->first > longest.end - longest.first)
            longest = *span;
    size_t half = (longest.end - longest.first) / 2;
    bool fell = false;
    for (size_t lag = 1; lag < RC_SHORTEST_LOOP && half >= RC_SHORTEST_LOOP; lag++) {
        double now = correlation(r, longest, lag);
        if (fell && now > alike && correlation(r, longest, half / lag * lag) > alike)
            return lag;
        fell |= now < 0;
    }
    return 0;
}

static void forget_repeats(rc_recording *r) {
    size_t kept = 0;
    for (size_t i = 0; i < r->finding_count; i++)
        if (r->findings[i].kind != RC_FAULT_REPEATS)
            r->findings[kept++] = r->findings[i];
    r->finding_count = kept;
}

/* Every cycle of a waveform repeats the first, so its repeats cannot be kept together. With no
 * input, `drive` is false, and periodic targets are taken for a waveform's. */
static rc_status find_ties(rc_recording *r, rc_benchmarks tasks, bool drive, rc_ties *ties,
                           rc_capacity *result) {
    bool automatic = r->options->repeats == RC_REPEATS_AUTOMATIC, sine = false, bits = false;
    for (const rc_benchmark *task = tasks.list; task < tasks.list + tasks.count; task++) {
        sine |= task->family >= RC_TASK_HARMONIC;
        bits |= task->family == RC_TASK_PARITY;
    }
    size_t loop = automatic ? find_short_loop(r) : 0;
    bool periodic = loop || (automatic && rc_first_finding(r, RC_FAULT_PERIODIC));
    bool gradual = correlation(r, (rc_span){0, r->centred.rows}, 1) > smooth;
    *ties = (rc_ties){r->trials};
    if (sine || (periodic && gradual && !bits) || (loop && !drive)) {
        forget_repeats(r);
        rc_result_note(result, 0,
                       "The drive is a waveform, so the test rows repeat the training rows. The "
                       "scores say nothing of other inputs.");
    } else if (loop) {
        return RC_FAIL(RC_ERROR_DATA,
                       "the input is a loop of %zu rows, so every test row would repeat a training "
                       "row. Use a random input, or declare that there are no repeats",
                       loop);
    } else if (r->repeats.places) {
        ties->repeats = &r->repeats;
    }
    return RC_SUCCESS;
}

static rc_status study_named(rc_recording *r, const rc_fold *fold, const void *context,
                             rc_capacity *result) {
    (void)fold;
    const rc_benchmarks *tasks = context;
    rc_array filter;
    rc_ties ties;
    result->kind = RC_KIND_TASKS;
    RC_TRY(rc_examine(r));
    RC_TRY(rc_begin_tasks(result, r->states.rows, tasks->count, r->states.columns));
    for (size_t k = 0; k < tasks->count; k++)
        snprintf(result->tasks->list[k].name, RC_TASK_NAME, "%s", tasks->list[k].name);
    RC_TRY(rc_make_targets(r, *tasks, result->tasks->targets));
    RC_TRY(make_filter(r, *tasks, &filter));
    RC_TRY(find_ties(r, *tasks, true, &ties, result));
    return rc_score_tasks(r, ties, filter, result);
}

static rc_status check_options(const rc_options *options) {
    if (options->folds && options->test_trials)
        return RC_FAIL(RC_ERROR_ARGUMENT, "test on folds or on the last trials, not on both");
    return RC_SUCCESS;
}

rc_status rc_capacity_tasks(rc_capacity **capacity, const char *tasks, const rc_input *input,
                            const rc_array *states, const rc_options *options) {
    RC_REQUIRE_OUTPUT(capacity);
    RC_REQUIRE(tasks);
    options = rc_options_or_defaults(options);
    rc_unfolded given;
    RC_TRY(check_options(options));
    RC_TRY(rc_pair_input(input, states, &given));
    if (input->channels > 1)
        return RC_FAIL(RC_ERROR_DATA, "a named task is made from one input channel, not from %zu",
                       input->channels);
    rc_arena arena = {0};
    rc_benchmarks list;
    rc_status status = rc_parse_tasks(&arena, tasks, &list);
    if (status == RC_SUCCESS)
        status = rc_study_recording(capacity, &given, true, study_named, &list, options);
    rc_arena_free(&arena);
    return status;
}

/* Puts the targets before the input's columns, so that one examination covers both. A step of a
 * trace takes the target at its middle, unless there is one for each step. */
static rc_status join_targets(rc_recording *r, const rc_fold *fold, rc_array targets,
                              size_t samples) {
    size_t steps = r->series.rows, m = targets.columns;
    bool sampled = fold->folded && targets.rows == samples;
    if (!sampled && targets.rows != steps)
        return RC_FAIL(RC_ERROR_DATA, "the targets have %zu rows, but the input has %zu steps",
                       targets.rows, steps);
    rc_buffer both = rc_column_major_buffer(NULL, steps, m + r->series.columns);
    RC_TAKE(r->arena, both.data, steps, both.columns);
    for (size_t t = 0; t < steps; t++) {
        size_t row = sampled ? fold->series_origins[t] + fold->series_span / 2 : t;
        for (size_t k = 0; k < m; k++)
            RC_AT(both, t, k) = RC_AT(targets, rc_min(row, targets.rows - 1), k);
    }
    rc_copy(rc_buffer_part(both, 0, m, steps, r->series.columns), r->series);
    r->series = rc_readable(both);
    return RC_SUCCESS;
}

/* Labels stand still for many rows, and recur under different stimuli. */
static bool holds_labels(const rc_recording *r) {
    size_t changes = 0;
    for (size_t t = 1; t < r->series.rows; t++)
        changes += RC_AT(r->series, t, 0) != RC_AT(r->series, t - 1, 0);
    return 4 * changes < r->series.rows;
}

/* Examines some columns of the series as the stimulus. */
static rc_status examine_stimulus(rc_recording *r, size_t first, size_t count) {
    r->series = rc_part(r->series, 0, first, r->series.rows, count);
    return rc_examine_input(r);
}

typedef struct {
    const rc_array *targets, *input;
} own_arrays;

static rc_status study_own(rc_recording *r, const rc_fold *fold, const void *context,
                           rc_capacity *result) {
    const own_arrays *given = context;
    size_t m = given->targets->columns;
    rc_benchmarks none = {&(rc_benchmark){0}, 0};
    rc_ties ties = {r->trials};
    rc_array filter = {0};
    result->kind = RC_KIND_TARGETS; /* for the wording of the findings */
    if (given->input)
        RC_TRY(join_targets(r, fold, *given->targets, given->input->rows));
    r->supplied = true;
    RC_TRY(rc_examine(r));
    RC_TRY(rc_begin_tasks(result, r->states.rows, m, r->states.columns));
    rc_copy(result->tasks->targets, rc_part(r->series, 0, 0, r->series.rows, m));
    for (size_t k = 0; k < m; k++)
        snprintf(result->tasks->list[k].name, RC_TASK_NAME, "target %zu", k);
    RC_TRY(rc_check_varies(rc_readable(result->tasks->targets), r->usable, "target"));
    if (given->input) {
        RC_TRY(examine_stimulus(r, m, given->input->columns));
        RC_TRY(make_filter(r, none, &filter));
    } else if (r->options->repeats != RC_REPEATS_AUTOMATIC || !holds_labels(r)) {
        RC_TRY(examine_stimulus(r, 0, rc_min(m, COMPARED_TARGETS)));
    }
    if (r->input)
        RC_TRY(find_ties(r, none, given->input, &ties, result));
    return rc_score_tasks(r, ties, filter, result);
}

rc_status rc_capacity_own_tasks(rc_capacity **capacity, const rc_array *targets,
                                const rc_array *input, const rc_array *states,
                                const size_t *lengths, size_t trials, const rc_options *options) {
    RC_REQUIRE_OUTPUT(capacity);
    options = rc_options_or_defaults(options);
    RC_TRY(check_options(options));
    RC_TRY(rc_check_shape(targets, "targets"));
    RC_TRY(rc_check_shape(states, "states"));
    RC_TRY(rc_check_count(targets->columns, RC_MOST_TASKS, "targets"));
    if (input) {
        RC_TRY(rc_check_shape(input, "input"));
        RC_TRY(rc_check_count(input->columns, RC_MOST_CHANNELS, "input channels"));
    }
    rc_arena arena = {0};
    size_t *starts = NULL;
    rc_array series = input ? *input : *targets;
    rc_status status = rc_copy_trials(&arena, lengths, trials, series.rows, &starts);
    rc_unfolded given = {series, *states, {starts, trials}, .targets = !input};
    if (status == RC_SUCCESS)
        status = rc_study_recording(capacity, &given, true, study_own,
                                    &(own_arrays){targets, input}, options);
    if (status == RC_SUCCESS)
        (*capacity)->kind = RC_KIND_TASKS;
    rc_arena_free(&arena);
    return status;
}

rc_status rc_options_set_folds(rc_options *options, size_t folds) {
    RC_REQUIRE(options);
    if (folds == 1 || folds > MOST_FOLDS)
        return RC_FAIL(RC_ERROR_ARGUMENT, "there must be from 2 to %d folds, not %zu", MOST_FOLDS,
                       folds);
    options->folds = folds;
    return RC_SUCCESS;
}

rc_status rc_options_set_test_trials(rc_options *options, size_t trials) {
    RC_REQUIRE(options);
    options->test_trials = trials;
    return RC_SUCCESS;
}

rc_status rc_options_set_penalty(rc_options *options, double penalty) {
    RC_REQUIRE(options);
    RC_TRY(rc_check_range(penalty, 0, DBL_MAX, "penalty"));
    options->penalty = penalty;
    return RC_SUCCESS;
}
