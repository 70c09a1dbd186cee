/* Rows wait in a buffer until they fill a chunk, so results do not depend on the sizes of the
 * pushes. A call works on drafts, and changes the accumulator only once nothing can fail. */
#include <rescap/accumulator.h>

#include "base/arguments.h"
#include "capacity/recording.h"
#include "capacity/stream.h"

#include <stdio.h>
#include <string.h>

/* All that has been summarised. */
typedef struct {
    rc_arena arena;
    rc_summary summary;
    rc_history history;
} totals;

enum {
    OPENING = 256,   /* rows, enough to show a repeat */
    CHUNK_FACTOR = 8 /* a chunk has this many rows for each lag and state, at least */
};

/* The first rows of the input of each trial, by which a merge knows a repeated one. */
typedef struct {
    rc_arena arena;
    double *values; /* row-major */
    size_t *starts, count;
} openings;

struct rc_accumulator {
    rc_arena arena;
    rc_plan plan;
    totals totals;
    size_t seen, chunk_rows; /* rows pushed; rows that fill a chunk, its margins included */
    double *series, *states; /* the buffer, row-major */
    size_t waiting;          /* rows in it */
    double *opening;         /* its own; OPENING rows */
    openings merged;
};

static rc_status plan_stream(rc_accumulator *a, bool ipc) {
    rc_plan *plan = &a->plan;
    RC_TRY(rc_check_count(plan->channels, RC_MOST_CHANNELS, "channels"));
    RC_TRY(rc_check_count(plan->states, RC_MOST_STATES, "states"));
    if (plan->options.estimator == RC_ESTIMATOR_HELD_OUT)
        return RC_FAIL(RC_ERROR_UNSUPPORTED, "a stream keeps no rows to hold out");
    if (plan->options.repeats > RC_REPEATS_NONE)
        return RC_FAIL(RC_ERROR_UNSUPPORTED,
                       "a stream cannot allow for repeats: measure them in one batch");
    RC_TRY(ipc ? rc_plan_ipc(&a->arena, plan) : rc_plan_memory(plan));
    size_t margins = plan->delay + plan->horizon;
    a->chunk_rows = margins + rc_max(RC_LEAST_CHUNK, CHUNK_FACTOR * (margins + plan->states));
    RC_TAKE(&a->arena, a->series, a->chunk_rows, plan->channels);
    RC_TAKE(&a->arena, a->states, a->chunk_rows, plan->states);
    RC_TAKE(&a->arena, a->opening, OPENING, plan->channels);
    return rc_summary_take(&a->totals.arena, plan->states, plan->targets, 0, &a->totals.summary);
}

static rc_status create(rc_accumulator **accumulator, size_t channels, size_t states,
                        const rc_options *options, bool ipc) {
    RC_REQUIRE_OUTPUT(accumulator);
    rc_arena arena = {0};
    rc_accumulator *a;
    RC_TAKE(&arena, a, 1, 1);
    *a = (rc_accumulator){arena, {*rc_options_or_defaults(options), channels, states}};
    a->plan.options.progress = NULL; /* its data need not outlive this call */
    rc_status status = plan_stream(a, ipc);
    if (status == RC_SUCCESS)
        *accumulator = a;
    else
        rc_accumulator_free(a);
    return status;
}

rc_status rc_accumulator_memory(rc_accumulator **accumulator, size_t channels, size_t states,
                                const rc_options *options) {
    return create(accumulator, channels, states, options, false);
}

rc_status rc_accumulator_ipc(rc_accumulator **accumulator, size_t channels, size_t states,
                             const rc_options *options) {
    return create(accumulator, channels, states, options, true);
}

void rc_accumulator_free(rc_accumulator *accumulator) {
    if (accumulator) {
        rc_arena_free(&accumulator->totals.arena);
        rc_arena_free(&accumulator->merged.arena);
        rc_arena_free(&accumulator->arena);
    }
}

/* A draft starts as a view of an accumulator's totals, and owns whatever replaces them. */
static totals draft_of(const rc_accumulator *a) {
    return (totals){{0}, a->totals.summary, a->totals.history};
}

static rc_status add_summary(totals *draft, const rc_summary *more) {
    rc_arena arena = {0};
    rc_summary both;
    rc_status status = rc_summary_take(&arena, more->states, more->targets, more->states, &both);
    if (status == RC_SUCCESS)
        status = rc_summary_merge(&draft->summary, more, &both);
    rc_arena_free(&draft->arena);
    draft->arena = arena;
    draft->summary = both;
    return status;
}

static rc_status commit(rc_accumulator *a, totals *draft, rc_status status) {
    if (status != RC_SUCCESS) {
        rc_arena_free(&draft->arena);
        return status;
    }
    if (draft->arena.newest)
        rc_arena_free(&a->totals.arena);
    else
        draft->arena = a->totals.arena;
    a->totals = *draft;
    return RC_SUCCESS;
}

static rc_chunk rows_of(rc_chunk b, size_t first, size_t count) {
    return (rc_chunk){rc_part(b.series, first, 0, count, b.series.columns),
                      rc_part(b.states, first, 0, count, b.states.columns), b.start + first};
}

static rc_chunk waiting_rows(const rc_accumulator *a) {
    return (rc_chunk){rc_row_major(a->series, a->waiting, a->plan.channels),
                      rc_row_major(a->states, a->waiting, a->plan.states), a->seen - a->waiting};
}

/* Copies the rows of `head`, then those of `rest`. Either may be empty. */
static void join(rc_buffer to, rc_array head, rc_array rest) {
    rc_copy(to, head);
    if (rest.rows)
        rc_copy(rc_buffer_part(to, head.rows, 0, rest.rows, to.columns), rest);
}

static rc_status add_joined(rc_arena *arena, const rc_plan *plan, rc_chunk head, rc_chunk rest,
                            totals *draft) {
    size_t rows = head.series.rows + rest.series.rows;
    rc_array states = head.states.rows ? head.states : rest.states;
    rc_summary summary;
    double *series, *both;
    if (rows <= plan->delay + plan->horizon)
        return RC_SUCCESS;
    RC_TAKE(arena, series, rows, plan->channels);
    join(rc_column_major_buffer(series, rows, plan->channels), head.series, rest.series);
    if (states.rows < rows) {
        RC_TAKE(arena, both, rows, plan->states);
        join(rc_row_major_buffer(both, rows, plan->states), head.states, rest.states);
        states = rc_row_major(both, rows, plan->states);
    }
    rc_chunk chunk = {rc_column_major(series, rows, plan->channels), states,
                      head.series.rows ? head.start : rest.start};
    rc_history history = draft->history;
    RC_TRY(rc_summarise_chunk(arena, plan, chunk, &history, &summary));
    draft->history = history;
    return add_summary(draft, &summary);
}

/* Adds the chunk that two blocks make together. */
static rc_status try_chunk(const rc_plan *plan, rc_chunk head, rc_chunk rest, totals *draft) {
    rc_arena arena = {0};
    rc_status status = add_joined(&arena, plan, head, rest, draft);
    rc_arena_free(&arena);
    return status;
}

/* Sets the chunk aside if its data are unfit, so that they block no later rows. */
static rc_status add_chunk(const rc_plan *plan, rc_chunk head, rc_chunk rest, totals *draft) {
    rc_status status = try_chunk(plan, head, rest, draft);
    if (status != RC_ERROR_DATA)
        return status;
    rc_history *history = &draft->history;
    size_t first = (head.series.rows ? head.start : rest.start) + plan->delay;
    size_t rows = head.series.rows + rest.series.rows - plan->delay - plan->horizon;
    if (!history->unfit_rows)
        snprintf(history->unfit_cause, sizeof history->unfit_cause, "%s", rc_error_message());
    history->unfit_rows += rows;
    rc_history_add_finding(
        history, (rc_finding){RC_FAULT_UNFIT, RC_SIDE_BOTH, first, first + rows, -1, (double)rows});
    return RC_SUCCESS;
}

/* A push that brings nothing fit is refused if its own rows are to blame. */
static rc_status check_alone(const rc_accumulator *a, rc_chunk pushed) {
    totals draft = draft_of(a);
    rc_status status =
        try_chunk(&a->plan, (rc_chunk){0},
                  rows_of(pushed, 0, rc_min(pushed.series.rows, a->chunk_rows)), &draft);
    rc_arena_free(&draft.arena);
    return status;
}

static rc_status check_push(const rc_accumulator *a, const rc_array *series,
                            const rc_array *states) {
    RC_TRY(rc_check_shape(series, "input"));
    RC_TRY(rc_check_states(states, series->rows, "input"));
    if (series->columns != a->plan.channels || states->columns != a->plan.states)
        return RC_FAIL(
            RC_ERROR_ARGUMENT,
            "the input and states have %zu and %zu columns, but the stream's have %zu and %zu",
            series->columns, states->columns, a->plan.channels, a->plan.states);
    if (rc_makes_repairs(&a->plan.options))
        return RC_SUCCESS;
    RC_TRY(rc_check_finite(series, "input"));
    return rc_check_finite(states, "states");
}

rc_status rc_accumulator_push(rc_accumulator *accumulator, const rc_array *series,
                              const rc_array *states) {
    RC_REQUIRE(accumulator);
    rc_accumulator *a = accumulator;
    const rc_plan *plan = &a->plan;
    RC_TRY(check_push(a, series, states));
    size_t unused = rc_unused_rows(plan);
    size_t skipped = rc_min(unused - rc_min(a->seen, unused), series->rows);
    rc_chunk pushed =
        rows_of((rc_chunk){*series, *states, a->seen}, skipped, series->rows - skipped);
    rc_chunk head = waiting_rows(a), rest = pushed;
    totals draft = draft_of(a);
    rc_status status = RC_SUCCESS;
    while (status == RC_SUCCESS && head.series.rows + rest.series.rows >= a->chunk_rows) {
        status = add_chunk(plan, head, rows_of(rest, 0, a->chunk_rows - head.series.rows), &draft);
        size_t done = a->chunk_rows - plan->delay - plan->horizon;
        size_t of_head = rc_min(done, head.series.rows);
        head = rows_of(head, of_head, head.series.rows - of_head);
        rest = rows_of(rest, done - of_head, rest.series.rows - (done - of_head));
    }
    if (status == RC_SUCCESS && draft.summary.rows == a->totals.summary.rows &&
        draft.history.unfit_rows > a->totals.history.unfit_rows && 2 * series->rows > a->chunk_rows)
        status = check_alone(a, pushed);
    RC_TRY(commit(a, &draft, status));
    if (head.series.data != a->series) { /* what is left of it lies past where it goes */
        memcpy(a->series, head.series.data, head.series.rows * plan->channels * sizeof(double));
        memcpy(a->states, head.states.data, head.states.rows * plan->states * sizeof(double));
    }
    size_t kept = head.series.rows, count = rest.series.rows;
    rc_copy(rc_row_major_buffer(a->series + kept * plan->channels, count, plan->channels),
            rest.series);
    rc_copy(rc_row_major_buffer(a->states + kept * plan->states, count, plan->states), rest.states);
    if (a->seen < OPENING) {
        size_t rows = rc_min(OPENING - a->seen, series->rows);
        rc_copy(rc_row_major_buffer(a->opening + a->seen * plan->channels, rows, plan->channels),
                rc_part(*series, 0, 0, rows, plan->channels));
    }
    a->waiting = kept + count;
    a->seen += series->rows;
    return RC_SUCCESS;
}

/* What two plans differ in, or NULL. Their washouts and threads may differ. */
static const char *difference(const rc_plan *a, const rc_plan *b) {
    const rc_options *x = &a->options, *y = &b->options;
    if (a->channels != b->channels || a->states != b->states)
        return "sizes";
    if (a->delay != b->delay || a->horizon != b->horizon || !a->basis != !b->basis ||
        (a->basis && (x->degrees != y->degrees ||
                      memcmp(x->max_delays, y->max_delays, x->degrees * sizeof(size_t)) != 0)))
        return "targets";
    if (a->basis && (x->basis != y->basis || x->center != y->center || x->scale != y->scale))
        return "basis";
    if (a->basis && (x->significance != y->significance || x->level != y->level))
        return "significance test";
    if (x->estimator != y->estimator)
        return "estimator";
    return x->repairs != y->repairs || x->repeats != y->repeats ? "repairs or repeats" : NULL;
}

static void append_opening(openings *list, const double *values, size_t rows, size_t channels) {
    size_t first = list->starts[list->count];
    memcpy(list->values + first * channels, values, rows * channels * sizeof *values);
    if (rows)
        list->starts[++list->count] = first + rows;
}

static void append_merged(openings *list, const rc_accumulator *a) {
    const size_t *starts = a->merged.starts;
    for (size_t i = 0; i < a->merged.count; i++)
        append_opening(list, a->merged.values + starts[i] * a->plan.channels,
                       starts[i + 1] - starts[i], a->plan.channels);
}

/* Lists the openings that `a` will have merged, and refuses those of `b` if they repeat any of its.
 */
static rc_status merge_openings(const rc_accumulator *a, const rc_accumulator *b, openings *both) {
    size_t channels = a->plan.channels, most = a->merged.count + b->merged.count + 2;
    RC_TAKE(&both->arena, both->values, most * OPENING, channels);
    RC_TAKE(&both->arena, both->starts, most + 1, 1);
    append_opening(both, a->opening, rc_min(a->seen, OPENING), channels);
    size_t own = both->count;
    append_merged(both, a);
    size_t earlier_rows = both->starts[both->count];
    append_opening(both, b->opening, rc_min(b->seen, OPENING), channels);
    append_merged(both, b);
    size_t rows = both->starts[both->count];
    if (earlier_rows && rows > earlier_rows)
        RC_TRY(rc_check_no_repeats(&a->plan, rc_row_major(both->values, rows, channels),
                                   (rc_trials){both->starts, both->count}, earlier_rows));
    both->starts += own;
    both->count -= own;
    return RC_SUCCESS;
}

static rc_status merge_totals(rc_accumulator *a, const rc_accumulator *trial) {
    totals draft = draft_of(a);
    rc_history_merge(&draft.history, &trial->totals.history);
    rc_status status = add_summary(&draft, &trial->totals.summary);
    if (status == RC_SUCCESS)
        status = add_chunk(&trial->plan, waiting_rows(trial), (rc_chunk){0}, &draft);
    return commit(a, &draft, status);
}

rc_status rc_accumulator_merge(rc_accumulator *accumulator, const rc_accumulator *trial) {
    RC_REQUIRE(accumulator);
    RC_REQUIRE(trial);
    const char *differing =
        accumulator == trial ? "options" : difference(&accumulator->plan, &trial->plan);
    if (differing)
        return RC_FAIL(RC_ERROR_ARGUMENT, "a merge takes another accumulator with the same %s",
                       differing);
    openings both = {0};
    rc_status status = merge_openings(accumulator, trial, &both);
    if (status == RC_SUCCESS)
        status = merge_totals(accumulator, trial);
    rc_arena_free(status == RC_SUCCESS ? &accumulator->merged.arena : &both.arena);
    if (status == RC_SUCCESS)
        accumulator->merged = both;
    return status;
}

static rc_status read_draft(const rc_accumulator *a, totals *draft, rc_capacity **capacity) {
    RC_TRY(add_chunk(&a->plan, waiting_rows(a), (rc_chunk){0}, draft));
    if (!draft->summary.rows && draft->history.unfit_rows)
        return RC_FAIL(RC_ERROR_DATA, "%s", draft->history.unfit_cause);
    RC_TRY(rc_check_samples(draft->summary.rows, a->plan.states,
                            rc_max(a->seen, draft->summary.rows)));
    RC_TRY(rc_result_create(capacity));
    return rc_read_summary(&draft->arena, &a->plan, &draft->summary, &draft->history, *capacity);
}

rc_status rc_accumulator_read(const rc_accumulator *accumulator, rc_capacity **capacity) {
    RC_REQUIRE_OUTPUT(capacity);
    RC_REQUIRE(accumulator);
    totals draft = draft_of(accumulator);
    rc_status status = read_draft(accumulator, &draft, capacity);
    rc_arena_free(&draft.arena);
    return rc_result_finish(capacity, status);
}
