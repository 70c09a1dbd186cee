/* The two estimates that an accumulator can make: summarising a chunk, and reading a summary. */
#ifndef RC_CAPACITY_STREAM_H
#define RC_CAPACITY_STREAM_H

#include "capacity/result.h"
#include "estimate/ipc.h"
#include "estimate/summary.h"
#include "input/bounds.h"

/* What stays fixed in a stream. */
typedef struct rc_plan {
    rc_options options;
    size_t channels, states, targets;
    size_t delay, horizon; /* how far the targets reach back and ahead */
    rc_polynomials *basis; /* NULL for the memory */
    rc_pool pool;
} rc_plan;

/* Completes a plan that has its options, channels and states. */
rc_status rc_plan_memory(rc_plan *plan);
rc_status rc_plan_ipc(rc_arena *arena, rc_plan *plan);

enum {
    RC_LEAST_CHUNK = 16384,
    RC_STREAM_FINDINGS = 100
};

/* What the chunks have shown, apart from their summary. */
typedef struct rc_history {
    bool looked;      /* at a chunk in which the input varies */
    rc_bounds bounds; /* of that chunk */
    rc_finding findings[RC_STREAM_FINDINGS];
    size_t finding_count; /* of which the first are kept */
    size_t washout;
    size_t unfit_rows;
    char unfit_cause[400];
    struct {
        double totals, variances; /* of the chunks, times their rows and their squares */
    } curves[RC_CURVE_FORECAST + 1];
} rc_history;

void rc_history_add_finding(rc_history *history, rc_finding finding);

/* Adds the history of another stream. */
void rc_history_merge(rc_history *history, const rc_history *other);

/* Refuses trials (stacked) whose input repeats from row `first` on, if that would bias the plan's
 * estimate: a stream cannot bring the repeats together. */
rc_status rc_check_no_repeats(const rc_plan *plan, rc_array series, rc_trials trials, size_t first);

/* Rows of a stream, from its row `start` on. */
typedef struct rc_chunk {
    rc_array series, states;
    size_t start;
} rc_chunk;

/* Examines a chunk, and summarises its rows whose targets lie inside it. Its series must be packed
 * column-major. */
rc_status rc_summarise_chunk(rc_arena *arena, const rc_plan *plan, rc_chunk chunk,
                             rc_history *history, rc_summary *summary);

rc_status rc_read_summary(rc_arena *arena, const rc_plan *plan, const rc_summary *summary,
                          const rc_history *past, rc_capacity *result);

/* The rows at the start of a stream that the options' washout makes of no use, even as lags. */
static inline size_t rc_unused_rows(const rc_plan *plan) {
    size_t washout = plan->options.washout;
    return washout == RC_UNSET ? 0 : washout - rc_min(washout, plan->delay);
}

#endif
