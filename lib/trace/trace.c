/* A folded trace that the caller keeps. */
#include "base/arguments.h"
#include "trace/fold.h"

#include <rescap/trace.h>

struct rc_trace {
    rc_arena arena; /* owns the trace and all that it points to */
    rc_fold fold;
    size_t *lengths;
};

static rc_status read_trials(rc_arena *arena, const size_t *lengths, size_t count, size_t rows,
                             rc_trials *trials) {
    size_t *starts;
    RC_TRY(rc_copy_trials(arena, lengths, count, rows, &starts));
    *trials = (rc_trials){starts, count};
    return RC_SUCCESS;
}

static rc_status fold(rc_trace *trace, rc_unfolded given, const size_t *lengths,
                      const size_t *state_lengths, size_t trials, const rc_options *options) {
    rc_arena *arena = &trace->arena;
    rc_fold *folded = &trace->fold;
    RC_TRY(read_trials(arena, lengths ? lengths : &given.series.rows, lengths ? trials : 1,
                       given.series.rows, &given.trials));
    if (state_lengths)
        RC_TRY(read_trials(arena, state_lengths, given.trials.count, given.states.rows,
                           &given.state_trials));
    RC_TRY(rc_fold_trace(arena, &given, options, folded));
    if (!folded->folded) {
        *folded = (rc_fold){.hold = 1, .nodes = 1};
        return RC_SUCCESS;
    }
    RC_TAKE(arena, trace->lengths, folded->trials.count, 1);
    for (size_t i = 0; i < folded->trials.count; i++)
        trace->lengths[i] = folded->trials.starts[i + 1] - folded->trials.starts[i];
    rc_array states = folded->states;
    if (states.data == &RC_AT(given.states, folded->state_origins[0], 0)) {
        double *copy;
        RC_TAKE(arena, copy, states.rows, states.columns);
        rc_copy(rc_row_major_buffer(copy, states.rows, states.columns), states);
        folded->states = rc_row_major(copy, states.rows, states.columns);
    }
    return RC_SUCCESS;
}

rc_status rc_trace_fold(rc_trace **trace, const rc_array *series, const rc_array *states,
                        const size_t *lengths, const size_t *state_lengths, size_t trials,
                        const rc_options *options) {
    RC_REQUIRE_OUTPUT(trace);
    RC_TRY(rc_check_shape(series, "series"));
    RC_TRY(rc_check_shape(states, "states"));
    RC_TRY(rc_check_count(series->columns, RC_MOST_STATES, "channels of the series"));
    RC_TRY(rc_check_count(states->columns, RC_MOST_STATES, "channels of the states"));
    rc_arena arena = {0};
    rc_trace *made;
    RC_TAKE(&arena, made, 1, 1);
    made->arena = arena;
    rc_status status = fold(made, (rc_unfolded){*series, *states}, lengths, state_lengths, trials,
                            rc_options_or_defaults(options));
    if (status == RC_SUCCESS)
        *trace = made;
    else
        rc_trace_free(made);
    return status;
}

void rc_trace_free(rc_trace *trace) {
    if (trace)
        rc_arena_free(&trace->arena);
}

/* NULL reads as a recording that was not folded. */
static const rc_fold *fold_of(const rc_trace *trace) {
    static const rc_fold none = {.hold = 1, .nodes = 1};
    return trace ? &trace->fold : &none;
}

double rc_trace_hold(const rc_trace *trace) {
    return fold_of(trace)->hold;
}

double rc_trace_latency(const rc_trace *trace) {
    return fold_of(trace)->latency;
}

size_t rc_trace_nodes(const rc_trace *trace) {
    return fold_of(trace)->nodes;
}

const rc_array *rc_trace_series(const rc_trace *trace) {
    return fold_of(trace)->folded ? &trace->fold.series : NULL;
}

const rc_array *rc_trace_states(const rc_trace *trace) {
    return fold_of(trace)->folded ? &trace->fold.states : NULL;
}

const size_t *rc_trace_lengths(const rc_trace *trace, size_t *trials) {
    if (trials)
        *trials = fold_of(trace)->trials.count;
    return trace ? trace->lengths : NULL;
}

const size_t *rc_trace_origins(const rc_trace *trace, rc_side side) {
    return side == RC_SIDE_STATES ? fold_of(trace)->state_origins : fold_of(trace)->series_origins;
}

const char *rc_trace_note(const rc_trace *trace) {
    return fold_of(trace)->note;
}
