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
    SAMPLE = 4096,    /* of ordinary rows */
    MOST_TARGETS = 16 /* that are searched for the cause of an outlier */
};

/* Outliers this many times the median spike are judged again by themselves. */
static const double next_tier = 10;

/* A channel is to blame for an outlier if it alone is this many spreads from an ordinary row. */
static const double blamed_beyond = 6;

/* Whitened linear states move about as many standard deviations as their input. */
static const double linear_gain = 2;

/* The size that four fifths of a standard Gaussian's values stay below. */
static const double gaussian_ordinary_size = 1.28;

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
} spike_test;

static rc_status score_channel(spike_test *test, size_t channel) {
    const rc_recording *r = test->recording;
    size_t rows = r->series.rows;
    double *values = &RC_AT(test->scores, 2 * channel, 0), *sizes = values + rows;
    rc_innovations innovations = {.values = values};
    rc_centre_column(r, r->series, channel, RC_MARK_SERIES, values);
    double deviation = rc_ordinary_size(values, rows) / gaussian_ordinary_size;
    for (size_t t = 0; deviation > 0 && t < rows; t++)
        test->surges[t] = fmax(test->surges[t], fabs(values[t]) / deviation);
    rc_fill_scores(values, rows, values);
    if (!r->supplied)
        RC_TRY(rc_find_innovations(&test->arena, values, r->trials, &innovations));
    rc_fill_scores(innovations.values, rows, values);
    for (size_t t = 0; t < rows; t++)
        sizes[t] = fabs(values[t]);
    rc_fill_scores(sizes, rows, sizes);
    return RC_SUCCESS;
}

static rc_status prepare(spike_test *test) {
    const rc_recording *r = test->recording;
    size_t rows = r->series.rows, most = rc_max(test->events.count, SAMPLE);
    size_t channels = r->supplied ? rc_min(r->series.columns, MOST_TARGETS) : r->series.columns;
    test->scores = rc_row_major_buffer(NULL, 2 * channels, rows);
    RC_TAKE(&test->arena, test->scores.data, 2 * channels, rows);
    RC_TAKE(&test->arena, test->surges, rows, 1);
    RC_TAKE(&test->arena, test->values, rows, 1);
    RC_TAKE(&test->arena, test->blamed, test->events.count, 1);
    RC_TAKE(&test->arena, test->rows, most, 1);
    RC_TAKE(&test->arena, test->weights, most, 1);
    RC_TAKE(&test->arena, test->links, 2 * channels, RC_RESPONSE_LAGS);
    RC_TAKE(&test->arena, test->model, 2 * channels, RC_RESPONSE_LAGS);
    rc_arena mark = test->arena;
    for (size_t c = 0; c < channels; c++) {
        RC_TRY(score_channel(test, c));
        rc_arena_rewind(&test->arena, mark);
    }
    return RC_SUCCESS;
}

/* Fills the links. True if they stand out at one lag, or over the first 4, 16 or 64. */
static bool follow_the_input(const spike_test *test) {
    enum {
        TESTS = 4 /* of a channel: its largest link, and three windows */
    };
    double chance = RC_FALSE_LINKS / (TESTS * test->scores.rows);
    double deviation = sqrt(rc_dot(test->weights, test->weights, test->count));
    double chance_at_one_lag = rc_chi_squared_quantile(1, chance / RC_RESPONSE_LAGS);
    bool linked = false;
    memset(test->links, 0, test->scores.rows * RC_RESPONSE_LAGS * sizeof *test->links);
    for (size_t s = 0; s < test->scores.rows && deviation > 0; s++) {
        double *links = test->links + s * RC_RESPONSE_LAGS;
        for (size_t i = 0; i < test->count; i++)
            for (size_t k = 0; k < rc_min(RC_RESPONSE_LAGS, test->rows[i] + 1); k++)
                links[k] +=
                    test->weights[i] / deviation * RC_AT(test->scores, s, test->rows[i] - k);
        linked |= pow(rc_largest(links, RC_RESPONSE_LAGS), 2) > chance_at_one_lag;
        for (size_t window = 4; window <= RC_RESPONSE_LAGS; window *= 4)
            linked |=
                rc_dot(links, links, window) > rc_chi_squared_quantile((double)window, chance);
    }
    return linked;
}

/* Whether the channel's values follow the input, or their sizes. Keeps the values' links. */
static bool holds_a_signal(spike_test *test) {
    size_t rows = test->recording->states.rows;
    test->count = rc_min(rows, SAMPLE);
    for (size_t i = 0; i < test->count; i++) {
        test->rows[i] = i * rows / test->count;
        test->weights[i] = test->values[test->rows[i]];
    }
    rc_fill_scores(test->weights, test->count, test->weights);
    bool linked = follow_the_input(test);
    memcpy(test->model, test->links, test->scores.rows * RC_RESPONSE_LAGS * sizeof *test->model);
    for (size_t i = 0; i < test->count; i++)
        test->weights[i] = fabs(test->weights[i]);
    rc_fill_scores(test->weights, test->count, test->weights);
    return linked || follow_the_input(test);
}

/* Lists the starts of the events of one channel, or of `all`, with weights of 1. */
static void list_events(spike_test *test, ptrdiff_t channel, bool all) {
    test->count = 0;
    for (size_t i = 0; i < test->events.count; i++)
        if (all || test->blamed[i] == channel) {
            test->rows[test->count] = test->events.list[i].first;
            test->weights[test->count++] = 1;
        }
}

/* A spike comes when its channel is driven high already. So the links of the signed events are also
 * matched with those of the other rows, which gathers all lags, and then all channels, in one test.
 */
static bool has_spikes(spike_test *test, ptrdiff_t channel) {
    const rc_recording *r = test->recording;
    rc_centre_column(r, channel < 0 ? rc_readable(test->sketch->values) : r->states,
                     channel < 0 ? 0 : (size_t)channel, RC_MARK_STATES | RC_MARK_WASHOUT,
                     test->values);
    for (size_t i = 0; i < test->events.count; i++) {
        rc_event *event = &test->events.list[i];
        if (test->blamed[i] != channel)
            continue;
        event->sign = copysign(1, test->values[event->peak]);
        memset(test->values + event->first, 0, (event->end - event->first) * sizeof(double));
    }
    if (rc_largest(test->values, r->states.rows) == 0)
        return true;
    bool hidden = holds_a_signal(test);
    list_events(test, channel, false);
    if (!hidden && test->count > RC_FEW_EVENTS)
        return true;
    for (size_t i = 0, listed = 0; i < test->events.count; i++)
        if (test->blamed[i] == channel)
            test->weights[listed++] = test->events.list[i].sign;
    bool linked = follow_the_input(test);
    test->matched += sqrt((double)test->count) *
                     rc_dot(test->links, test->model, test->scores.rows * RC_RESPONSE_LAGS);
    test->matched_variance +=
        test->count * rc_dot(test->model, test->model, test->scores.rows * RC_RESPONSE_LAGS);
    return linked;
}

/* The median size of the events that are spikes, or 0 if none are. */
static double spike_size(spike_test *test) {
    size_t median = test->events.count / 2;
    list_events(test, 0, true);
    if (follow_the_input(test))
        return test->events.list[median].size;
    test->matched = 0;
    test->matched_variance = 0;
    for (ptrdiff_t channel = -1; channel < (ptrdiff_t)test->recording->states.columns; channel++) {
        list_events(test, channel, false);
        size_t skipped = test->count / 2;
        if (!test->count || !has_spikes(test, channel))
            continue;
        for (size_t i = 0; i < test->events.count; i++)
            if (test->blamed[i] == channel && !skipped--)
                return test->events.list[i].size;
    }
    bool matched =
        test->matched > sqrt(test->matched_variance * rc_chi_squared_quantile(1, RC_FALSE_LINKS));
    return matched ? test->events.list[median].size : 0;
}

/* The one channel that is extreme at the event's peak, beside a row just outside it; or -1. */
static ptrdiff_t channel_to_blame(const spike_test *test, rc_event event) {
    rc_array states = test->recording->states;
    size_t beside = event.first ? event.first - 1 : rc_min(event.end, states.rows - 1), worst = 0;
    double first = 0, second = 0;
    for (size_t c = 0; c < states.columns; c++) {
        double score = fabs(RC_AT(states, event.peak, c) - RC_AT(states, beside, c)) /
                       test->sketch->spreads[c];
        worst = score > first ? c : worst;
        second = fmax(second, fmin(first, score));
        first = fmax(first, score);
    }
    return first > fmax(blamed_beyond, 2 * second) || states.columns == 1 ? (ptrdiff_t)worst : -1;
}

/* What came before the first row is unknown, and may be as large as anything after it. */
static bool follows_a_surge(const spike_test *test, rc_event event) {
    size_t first = event.first - rc_min(event.first, RC_RESPONSE_LAGS);
    size_t end = event.first ? event.peak + 1 : test->recording->states.rows;
    return event.size < linear_gain * rc_largest(test->surges + first, end - first);
}

static rc_status find(spike_test *test) {
    rc_recording *r = test->recording;
    rc_events *events = &test->events;
    size_t kept = 0;
    RC_TRY(rc_find_outliers(&test->arena, test->sketch->distances, r->trials, events));
    if (!events->count)
        return RC_SUCCESS;
    RC_TRY(prepare(test));
    for (size_t i = 0; i < events->count; i++)
        if (!follows_a_surge(test, events->list[i])) {
            test->blamed[kept] = channel_to_blame(test, events->list[i]);
            events->list[kept++] = events->list[i];
        }
    events->count = kept;
    for (double spike; events->count && (spike = spike_size(test)) > 0;)
        while (events->count && !(events->list[events->count - 1].size > next_tier * spike))
            events->count--;
    for (size_t i = 0; i < events->count; i++) {
        rc_event event = events->list[i];
        double value = test->blamed[i] < 0 ? NAN : RC_AT(r->states, event.peak, test->blamed[i]);
        RC_TRY(rc_set_aside(r, (rc_finding){RC_FAULT_GLITCH, RC_SIDE_STATES, event.first, event.end,
                                            test->blamed[i], value}));
    }
    return RC_SUCCESS;
}

rc_status rc_find_state_glitches(rc_recording *r, const rc_sketch *sketch) {
    spike_test test = {{0}, r, sketch};
    rc_status status = find(&test);
    rc_arena_free(&test.arena);
    return status;
}
