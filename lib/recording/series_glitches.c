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

typedef struct {
    rc_arena arena;
    rc_recording *recording;
    const rc_sketch *sketch;
    double *values; /* of the channel in hand, about each trial's median */
    rc_events events;
    rc_scores probe;
    rc_response response;
    uint8_t *suspect;
} job;

/* The states' linear reading of the channel at row t, without the rows that are suspect. */
static double reading(const job *j, size_t t) {
    double sum = 0;
    for (size_t k = 0; k <= RC_RESPONSE_LAGS && t + k < j->probe.states.rows; k++)
        if (j->response.strengths[k] > 0 && !j->suspect[t + k])
            sum += rc_dot(&RC_AT(j->response.means, k, 0), &RC_AT(j->probe.states, t + k, 0),
                          j->probe.states.columns);
    return sum;
}

static bool are_read(const job *j, const double *signs) {
    size_t rows = j->probe.states.rows, sampled = rc_min(rows, SAMPLE);
    double evidence = 0, variance = 0;
    for (size_t i = 0; i < j->events.count; i++)
        evidence += signs[i] * reading(j, j->events.list[i].peak);
    for (size_t i = 0; i < sampled; i++)
        variance += pow(reading(j, i * rows / sampled), 2) / sampled;
    return evidence > sqrt(j->events.count * variance * rc_chi_squared_quantile(1, RC_FALSE_LINKS));
}

/* By Fisher's (1932) sum of the logs of the ranks of the distances. */
static bool disturb_the_states(const job *j) {
    size_t rows = j->probe.states.rows, sampled = rc_min(rows, SAMPLE);
    const double *distances = j->sketch->distances;
    double evidence = 0;
    for (size_t i = 0; i < j->events.count; i++) {
        size_t after = j->events.list[i].end, farther = 0;
        for (size_t k = 0; k < sampled; k++)
            farther += after == rows || distances[k * rows / sampled] >= distances[after];
        evidence -= 2 * log((farther + 1.0) / (sampled + 1.0));
    }
    return evidence > rc_chi_squared_quantile(2.0 * j->events.count, 10 * RC_FALSE_LINKS);
}

/* Measures the response to the channel without its outliers, whose signs it keeps. */
static rc_status probe_the_rest(job *j, double *signs) {
    rc_array sketch = rc_readable(j->sketch->values);
    double *states;
    RC_TAKE(&j->arena, states, sketch.rows, sketch.columns);
    for (size_t i = 0; i < sketch.rows * sketch.columns; i++)
        states[i] = rc_clip(sketch.data[i]);
    for (size_t i = 0; i < j->events.count; i++) {
        rc_event event = j->events.list[i];
        signs[i] = copysign(1, j->values[event.peak]);
        memset(j->values + event.first, 0, (event.end - event.first) * sizeof(double));
    }
    j->probe = (rc_scores){rc_row_major(states, sketch.rows, sketch.columns), j->values,
                           rc_fill_scores(j->values, sketch.rows, j->values)};
    RC_TRY(rc_list_usable(j->recording));
    return rc_measure_response(&j->arena, j->probe, j->recording->usable, 0, RC_RESPONSE_LAGS,
                               &j->response);
}

static rc_status judge_channel(job *j, size_t channel) {
    rc_recording *r = j->recording;
    size_t rows = r->series.rows;
    ptrdiff_t lags[2];
    double *signs;
    rc_centre_column(r, r->series, channel, RC_MARK_SERIES, j->values);
    RC_TRY(rc_find_outliers(&j->arena, j->values, r->trials, &j->events));
    if (!j->events.count)
        return RC_SUCCESS;
    const rc_event *events = j->events.list, *end = events + j->events.count;
    RC_TAKE(&j->arena, signs, j->events.count, 1);
    RC_TAKE(&j->arena, j->suspect, rows, 1);
    RC_TRY(probe_the_rest(j, signs));
    size_t shown = rc_strongest_lags(&j->response, 2, lags);
    /* A fault may strike both sides of a row, so an outlier's own rows are no witnesses, unless the
     * states have no memory. */
    for (const rc_event *event = events; event < end && (shown > 1 || (shown && lags[0])); event++)
        memset(j->suspect + event->first, 1, event->end - event->first);
    if ((!shown && j->events.count > RC_FEW_EVENTS) || are_read(j, signs) || disturb_the_states(j))
        return RC_SUCCESS;
    for (const rc_event *event = events; event < end; event++)
        RC_TRY(rc_set_aside(r, (rc_finding){RC_FAULT_GLITCH, RC_SIDE_INPUT, event->first,
                                            event->end, (ptrdiff_t)channel,
                                            RC_AT(r->series, event->peak, channel)}));
    return RC_SUCCESS;
}

static rc_status judge_channels(job *j) {
    RC_TAKE(&j->arena, j->values, j->recording->series.rows, 1);
    rc_arena mark = j->arena;
    for (size_t c = 0; c < j->recording->series.columns; c++) {
        RC_TRY(judge_channel(j, c));
        rc_arena_rewind(&j->arena, mark);
    }
    return RC_SUCCESS;
}

rc_status rc_find_series_glitches(rc_recording *r, const rc_sketch *sketch) {
    job j = {{0}, r, sketch};
    rc_status status = judge_channels(&j);
    rc_arena_free(&j.arena);
    return status;
}
