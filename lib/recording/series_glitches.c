/* An outlier of the input may be a real pulse. It is, if the states show it: their linear reading
 * of it has the right sign, or they are far from their centre just after it. Otherwise it is a
 * glitch, provided that the states do show the channel's other rows, or that the outliers are few.
 */
#include "recording/glitches.h"

#include "recording/innovations.h"
#include "recording/outliers.h"
#include "recording/response.h"
#include "regress/chance.h"

#include <string.h>

enum {
    SAMPLE = 4096 /* of ordinary rows */
};

/* The distances after an outlier are a weak test, so they get a wider level than RC_FALSE_LINKS. */
static const double false_disturbances = 0.01;

typedef struct {
    rc_arena arena;
    rc_recording *recording;
    const rc_sketch *sketch;
    double *values; /* of the channel in hand, about each trial's median */
    rc_events events;
    rc_scores probe;
    rc_response response;
    uint8_t *suspect;
} pulse_test;

/* The states' linear reading of the channel at row t, without the rows that are suspect. */
static double reading(const pulse_test *test, size_t t) {
    double sum = 0;
    for (size_t k = 0; k <= RC_RESPONSE_LAGS && t + k < test->probe.states.rows; k++)
        if (test->response.strengths[k] > 0 && !test->suspect[t + k])
            sum += rc_dot(&RC_AT(test->response.means, k, 0), &RC_AT(test->probe.states, t + k, 0),
                          test->probe.states.columns);
    return sum;
}

static bool are_read(const pulse_test *test, const double *signs) {
    size_t rows = test->probe.states.rows, sampled = rc_min(rows, SAMPLE);
    double evidence = 0, variance = 0;
    for (size_t i = 0; i < test->events.count; i++)
        evidence += signs[i] * reading(test, test->events.list[i].peak);
    for (size_t i = 0; i < sampled; i++)
        variance += pow(reading(test, i * rows / sampled), 2) / sampled;
    return evidence >
           sqrt(test->events.count * variance * rc_chi_squared_quantile(1, RC_FALSE_LINKS));
}

/* By Fisher's (1932) sum of the logs of the ranks of the distances. */
static bool disturb_the_states(const pulse_test *test) {
    size_t rows = test->probe.states.rows, sampled = rc_min(rows, SAMPLE);
    const double *distances = test->sketch->distances;
    double evidence = 0;
    for (size_t i = 0; i < test->events.count; i++) {
        size_t after = test->events.list[i].end, farther = 0;
        for (size_t k = 0; k < sampled; k++)
            farther += after == rows || distances[k * rows / sampled] >= distances[after];
        evidence -= 2 * log((farther + 1.0) / (sampled + 1.0));
    }
    return evidence > rc_chi_squared_quantile(2.0 * test->events.count, false_disturbances);
}

/* Measures the response to the channel without its outliers, whose signs it keeps. */
static rc_status probe_the_rest(pulse_test *test, double *signs) {
    rc_array sketch = rc_readable(test->sketch->values);
    double *states;
    RC_TAKE(&test->arena, states, sketch.rows, sketch.columns);
    for (size_t i = 0; i < sketch.rows * sketch.columns; i++)
        states[i] = rc_clip(sketch.data[i]);
    for (size_t i = 0; i < test->events.count; i++) {
        rc_event event = test->events.list[i];
        signs[i] = copysign(1, test->values[event.peak]);
        memset(test->values + event.first, 0, (event.end - event.first) * sizeof(double));
    }
    test->probe = (rc_scores){rc_row_major(states, sketch.rows, sketch.columns), test->values,
                              rc_fill_scores(test->values, sketch.rows, test->values)};
    RC_TRY(rc_list_usable(test->recording));
    return rc_measure_response(&test->arena, test->probe, test->recording->usable, 0,
                               RC_RESPONSE_LAGS, &test->response);
}

static rc_status judge_channel(pulse_test *test, size_t channel) {
    rc_recording *r = test->recording;
    size_t rows = r->series.rows;
    ptrdiff_t lags[2];
    double *signs;
    rc_centre_column(r, r->series, channel, RC_MARK_SERIES, test->values);
    RC_TRY(rc_find_outliers(&test->arena, test->values, r->trials, &test->events));
    if (!test->events.count)
        return RC_SUCCESS;
    const rc_event *events = test->events.list, *end = events + test->events.count;
    RC_TAKE(&test->arena, signs, test->events.count, 1);
    RC_TAKE(&test->arena, test->suspect, rows, 1);
    RC_TRY(probe_the_rest(test, signs));
    size_t shown = rc_strongest_lags(&test->response, 2, lags);
    /* A fault may strike both sides of a row, so an outlier's own rows are no witnesses, unless the
     * states have no memory. */
    for (const rc_event *event = events; event < end && (shown > 1 || (shown && lags[0])); event++)
        memset(test->suspect + event->first, 1, event->end - event->first);
    if ((!shown && test->events.count > RC_FEW_EVENTS) || are_read(test, signs) ||
        disturb_the_states(test))
        return RC_SUCCESS;
    for (const rc_event *event = events; event < end; event++)
        RC_TRY(rc_set_aside(r, (rc_finding){RC_FAULT_GLITCH, RC_SIDE_INPUT, event->first,
                                            event->end, (ptrdiff_t)channel,
                                            RC_AT(r->series, event->peak, channel)}));
    return RC_SUCCESS;
}

static rc_status judge_channels(pulse_test *test) {
    RC_TAKE(&test->arena, test->values, test->recording->series.rows, 1);
    rc_arena mark = test->arena;
    for (size_t c = 0; c < test->recording->series.columns; c++) {
        RC_TRY(judge_channel(test, c));
        rc_arena_rewind(&test->arena, mark);
    }
    return RC_SUCCESS;
}

rc_status rc_find_series_glitches(rc_recording *r, const rc_sketch *sketch) {
    pulse_test test = {{0}, r, sketch};
    rc_status status = judge_channels(&test);
    rc_arena_free(&test.arena);
    return status;
}
