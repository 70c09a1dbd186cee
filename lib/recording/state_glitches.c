/* An outlier of the states is not yet a glitch: a spike is one too. The outliers of a channel are
 * spikes if they depend on the input, or if the channel holds nothing else, or if they recur in a
 * channel whose other rows hold no signal that they could hide. A system that has spikes, in one
 * channel or in all together, is believed in the others too; only far larger outliers are judged
 * again. */
#include "recording/glitches.h"

#include "recording/innovations.h"
#include "recording/outliers.h"
#include "regress/chance.h"

#include <string.h>

enum {
    LAGS = RC_RESPONSE_LAGS,
    SAMPLE = 4096,    /* of ordinary rows */
    MOST_TARGETS = 16 /* that are searched for the cause of an outlier */
};

/* Outliers this many times the median spike are judged again by themselves. */
static const double next_tier = 10;

/* A channel is to blame for an outlier if it alone is this many spreads from an ordinary row. */
static const double blamed_beyond = 6;

/* Whitened linear states move about as many standard deviations as their input. */
static const double linear_gain = 2;

typedef struct {
    rc_arena arena;
    rc_recording *recording;
    const rc_sketch *sketch;
    rc_events events;
    ptrdiff_t *blamed; /* for each event, its channel or -1 */

    rc_buffer scores; /* a row for each input channel's innovations, and one for their sizes */
    double *surges;   /* the largest input of each row, in robust standard deviations */

    /* Weights at some rows, and their standard scores with each row of `scores` at each lag. */
    size_t *rows, count;
    double *weights, *links, *model;
    double *values;                   /* of the channel in hand */
    double matched, matched_variance; /* of all channels' outliers with their other rows' links */
} job;

static rc_status score_channel(job *j, size_t channel) {
    const rc_recording *r = j->recording;
    size_t rows = r->series.rows;
    double *values = &RC_AT(j->scores, 2 * channel, 0), *sizes = values + rows;
    rc_innovations innovations = {.values = values};
    rc_centre_column(r, r->series, channel, RC_MARK_SERIES, values);
    double deviation =
        rc_ordinary_size(values, rows) / 1.28; /* that quantile of a Gaussian's size */
    for (size_t t = 0; deviation > 0 && t < rows; t++)
        j->surges[t] = fmax(j->surges[t], fabs(values[t]) / deviation);
    rc_fill_scores(values, rows, values);
    if (!r->supplied)
        RC_TRY(rc_find_innovations(&j->arena, values, r->trials, &innovations));
    rc_fill_scores(innovations.values, rows, values);
    for (size_t t = 0; t < rows; t++)
        sizes[t] = fabs(values[t]);
    rc_fill_scores(sizes, rows, sizes);
    return RC_SUCCESS;
}

static rc_status prepare(job *j) {
    const rc_recording *r = j->recording;
    size_t rows = r->series.rows, most = rc_max(j->events.count, SAMPLE);
    size_t channels = r->supplied ? rc_min(r->series.columns, MOST_TARGETS) : r->series.columns;
    j->scores = rc_row_major_buffer(NULL, 2 * channels, rows);
    RC_TAKE(&j->arena, j->scores.data, 2 * channels, rows);
    RC_TAKE(&j->arena, j->surges, rows, 1);
    RC_TAKE(&j->arena, j->values, rows, 1);
    RC_TAKE(&j->arena, j->blamed, j->events.count, 1);
    RC_TAKE(&j->arena, j->rows, most, 1);
    RC_TAKE(&j->arena, j->weights, most, 1);
    RC_TAKE(&j->arena, j->links, 2 * channels, LAGS);
    RC_TAKE(&j->arena, j->model, 2 * channels, LAGS);
    rc_arena mark = j->arena;
    for (size_t c = 0; c < channels; c++) {
        RC_TRY(score_channel(j, c));
        rc_arena_rewind(&j->arena, mark);
    }
    return RC_SUCCESS;
}

/* Fills the links. True if they stand out at one lag, or over the first 4, 16 or 64. */
static bool follow_the_input(const job *j) {
    double chance = RC_FALSE_LINKS / (4 * j->scores.rows);
    double deviation = sqrt(rc_dot(j->weights, j->weights, j->count));
    double alone = rc_chi_squared_quantile(1, chance / LAGS);
    bool linked = false;
    memset(j->links, 0, j->scores.rows * LAGS * sizeof *j->links);
    for (size_t s = 0; s < j->scores.rows && deviation > 0; s++) {
        double *links = j->links + s * LAGS;
        for (size_t i = 0; i < j->count; i++)
            for (size_t k = 0; k < rc_min(LAGS, j->rows[i] + 1); k++)
                links[k] += j->weights[i] / deviation * RC_AT(j->scores, s, j->rows[i] - k);
        linked |= pow(rc_largest(links, LAGS), 2) > alone;
        for (size_t window = 4; window <= LAGS; window *= 4)
            linked |=
                rc_dot(links, links, window) > rc_chi_squared_quantile((double)window, chance);
    }
    return linked;
}

/* Whether the channel's values follow the input, or their sizes. Keeps the values' clear links. */
static bool holds_a_signal(job *j) {
    const double clear = 3;
    size_t rows = j->recording->states.rows;
    j->count = rc_min(rows, SAMPLE);
    for (size_t i = 0; i < j->count; i++) {
        j->rows[i] = i * rows / j->count;
        j->weights[i] = j->values[j->rows[i]];
    }
    rc_fill_scores(j->weights, j->count, j->weights);
    bool linked = follow_the_input(j);
    for (size_t i = 0; i < j->scores.rows * LAGS; i++)
        j->model[i] = fabs(j->links[i]) > clear ? j->links[i] : 0;
    for (size_t i = 0; i < j->count; i++)
        j->weights[i] = fabs(j->weights[i]);
    rc_fill_scores(j->weights, j->count, j->weights);
    return linked || follow_the_input(j);
}

/* Lists the starts of the events of one channel, or of `all`, with weights of 1. */
static void list_events(job *j, ptrdiff_t channel, bool all) {
    j->count = 0;
    for (size_t i = 0; i < j->events.count; i++)
        if (all || j->blamed[i] == channel) {
            j->rows[j->count] = j->events.list[i].first;
            j->weights[j->count++] = 1;
        }
}

/* A spike comes when its channel is driven high already. So the links of the signed events are also
 * matched with those of the other rows, which gathers all lags, and then all channels, in one test.
 */
static bool has_spikes(job *j, ptrdiff_t channel) {
    const rc_recording *r = j->recording;
    rc_centre_column(r, channel < 0 ? rc_readable(j->sketch->values) : r->states,
                     channel < 0 ? 0 : (size_t)channel, RC_MARK_STATES | RC_MARK_WASHOUT,
                     j->values);
    for (size_t i = 0; i < j->events.count; i++) {
        rc_event *event = &j->events.list[i];
        if (j->blamed[i] != channel)
            continue;
        event->sign = copysign(1, j->values[event->peak]);
        memset(j->values + event->first, 0, (event->end - event->first) * sizeof(double));
    }
    if (rc_largest(j->values, r->states.rows) == 0)
        return true;
    bool hidden = holds_a_signal(j);
    list_events(j, channel, false);
    if ((!hidden && j->count > RC_FEW_EVENTS) || follow_the_input(j))
        return true;
    for (size_t i = 0, listed = 0; i < j->events.count; i++)
        if (j->blamed[i] == channel)
            j->weights[listed++] = j->events.list[i].sign;
    bool linked = follow_the_input(j);
    j->matched += sqrt((double)j->count) * rc_dot(j->links, j->model, j->scores.rows * LAGS);
    j->matched_variance += j->count * rc_dot(j->model, j->model, j->scores.rows * LAGS);
    return linked;
}

/* The median size of the events that are spikes, or 0 if none are. */
static double spike_size(job *j) {
    size_t median = j->events.count / 2;
    list_events(j, 0, true);
    if (follow_the_input(j))
        return j->events.list[median].size;
    j->matched = j->matched_variance = 0;
    for (ptrdiff_t channel = -1; channel < (ptrdiff_t)j->recording->states.columns; channel++) {
        list_events(j, channel, false);
        size_t skipped = j->count / 2;
        if (!j->count || !has_spikes(j, channel))
            continue;
        for (size_t i = 0; i < j->events.count; i++)
            if (j->blamed[i] == channel && !skipped--)
                return j->events.list[i].size;
    }
    bool matched =
        j->matched > sqrt(j->matched_variance * rc_chi_squared_quantile(1, RC_FALSE_LINKS));
    return matched ? j->events.list[median].size : 0;
}

/* The one channel that is extreme at the event's peak, beside a row just outside it; or -1. */
static ptrdiff_t channel_to_blame(const job *j, rc_event event) {
    rc_array states = j->recording->states;
    size_t beside = event.first ? event.first - 1 : rc_min(event.end, states.rows - 1), worst = 0;
    double first = 0, second = 0;
    for (size_t c = 0; c < states.columns; c++) {
        double score =
            fabs(RC_AT(states, event.peak, c) - RC_AT(states, beside, c)) / j->sketch->spreads[c];
        worst = score > first ? c : worst;
        second = fmax(second, fmin(first, score));
        first = fmax(first, score);
    }
    return first > fmax(blamed_beyond, 2 * second) || states.columns == 1 ? (ptrdiff_t)worst : -1;
}

/* What came before the first row is unknown, and may be as large as anything after it. */
static bool follows_a_surge(const job *j, rc_event event) {
    size_t first = event.first - rc_min(event.first, LAGS);
    size_t end = event.first ? event.peak + 1 : j->recording->states.rows;
    return event.size < linear_gain * rc_largest(j->surges + first, end - first);
}

static rc_status find(job *j) {
    rc_recording *r = j->recording;
    rc_events *events = &j->events;
    size_t kept = 0;
    RC_TRY(rc_find_outliers(&j->arena, j->sketch->distances, r->trials, events));
    if (!events->count)
        return RC_SUCCESS;
    RC_TRY(prepare(j));
    for (size_t i = 0; i < events->count; i++)
        if (!follows_a_surge(j, events->list[i])) {
            j->blamed[kept] = channel_to_blame(j, events->list[i]);
            events->list[kept++] = events->list[i];
        }
    events->count = kept;
    for (double spike; events->count && (spike = spike_size(j)) > 0;)
        while (events->count && !(events->list[events->count - 1].size > next_tier * spike))
            events->count--;
    for (size_t i = 0; i < events->count; i++) {
        rc_event event = events->list[i];
        double value = j->blamed[i] < 0 ? NAN : RC_AT(r->states, event.peak, j->blamed[i]);
        RC_TRY(rc_set_aside(r, (rc_finding){RC_FAULT_GLITCH, RC_SIDE_STATES, event.first, event.end,
                                            j->blamed[i], value}));
    }
    return RC_SUCCESS;
}

rc_status rc_find_state_glitches(rc_recording *r, const rc_sketch *sketch) {
    job j = {{0}, r, sketch};
    rc_status status = find(&j);
    rc_arena_free(&j.arena);
    return status;
}
