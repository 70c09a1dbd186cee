#include "safety/trace.h"

#include "safety/parts.h"

#include <math.h>

enum {
    STEPS = 200,
    HOLD = 4,
    SAMPLES = STEPS * HOLD
};

/* The held input, and the four states one after another as one detector's trace. */
typedef struct {
    double held[SAMPLES];
    rc_array input, trace;
} scope;

static void record(scope *s) {
    for (size_t t = 0; t < SAMPLES; t++)
        s->held[t] = noise[t / HOLD];
    s->input = (rc_array){s->held, SAMPLES, 1, 1, 1};
    s->trace = (rc_array){response[0], SAMPLES, 1, 1, 1};
}

/* Folding passes a missing sample on, or averages it away. */
static void allow_missing_samples(void) {
    if (current->expected == SAME_OR_ERROR)
        current->expected = ANY_RESULTS;
}

static void read_array(const rc_array *array) {
    double digest = 0;
    for (size_t i = 0; array && i < array->rows; i++)
        for (size_t j = 0; j < array->columns; j++)
            digest += atan(array->data[(ptrdiff_t)i * array->row_stride +
                                       (ptrdiff_t)j * array->column_stride]) /
                      (double)(1 + i + j);
    note(isnan(digest) && current->expected == ANY_RESULTS ? 0 : digest);
}

static void read_trace(const rc_trace *trace) {
    allow_missing_samples();
    size_t trials;
    const size_t *lengths = rc_trace_lengths(trace, &trials);
    const size_t *origins = rc_trace_origins(trace, RC_SIDE_STATES);
    note(rc_trace_hold(trace) + rc_trace_latency(trace) + (double)rc_trace_nodes(trace));
    note(trials ? (double)(lengths[trials - 1] + origins[lengths[0] - 1]) : 0);
    note(*rc_trace_note(trace));
    read_array(rc_trace_series(trace));
    read_array(rc_trace_states(trace));
}

void held_trace(void) {
    rc_options *options = new_options();
    rc_trace *trace = NULL;
    scope s;
    record(&s);
    CALL(rc_trace_fold, &trace, &s.input, &s.trace, NULL, NULL, 1, options);
    read_trace(trace);
}

void symbols_and_trace(void) {
    rc_options *options = new_options();
    rc_trace *trace = NULL;
    scope s;
    record(&s);
    CALL(rc_options_set_nodes, options, 3);
    CALL(rc_trace_fold, &trace, NOISE(STEPS, 1), &s.trace, LIST(80, STEPS - 80),
         LIST(80 * HOLD, SAMPLES - 80 * HOLD), 2, options);
    read_trace(trace);
}

void folded_estimate(void) {
    rc_options *options = new_options();
    rc_input *input = NULL;
    scope s;
    record(&s);
    CALL(rc_input_recording, &input, &s.input);
    allow_missing_samples();
    CALL(rc_options_set_hold, options, 4.0);
    CALL(rc_options_set_latency, options, 0.0);
    MEASURE(rc_capacity_memory, input, &s.trace, options);
    allow_missing_samples();
}

void gaps_in_time(void) {
    double stamps[STEPS];
    size_t split[STEPS];
    rc_sampling sampling = {0};
    for (size_t t = 0; t < STEPS; t++)
        stamps[t] = (double)(t < 150 ? t : t + 3);
    rc_array times = {stamps, STEPS, 1, 1, 1};
    CALL(rc_times_split, &times, LIST(80, STEPS - 80), 2, 0.0, split, &sampling);
    note((double)sampling.trials + sampling.missing_rows + sampling.step + sampling.longest_step);
}
