/* A trial that starts far from its operating point starts at a distance that its later rows never
 * reach. A milder transient shows if many trials share it, in their mean distance at each position.
 * Slow states are far from their centre at both ends of a trial, so the later rows include the end.
 *
 * A transient has sunk to the size of the signal where the distance first becomes ordinary. Twice
 * that time takes an exponential decay as far again, below the weakest direction of the states. */
#include "recording/transient.h"

#include "base/order.h"
#include "recording/sketch.h"

enum {
    SAMPLE = 4096,
    OPENING = 3,         /* rows, since a transient may take a step or two to reach the channels */
    MANY_TRIALS = 4,     /* whose mean distance is smooth enough to show a mild transient */
    SHORTEST_TRIAL = 16, /* whose later rows can tell what is ordinary */
    EARLY_PART = 5,      /* one in this many of a trial's rows do not count as ordinary */
    SETTLING_TIMES = 2   /* that are washed out */
};

/* A tail of finite variance passes this multiple of a quantile at most a sixteenth as often. */
static const double far_factor = 4;

/* Of the later rows, the share that is ordinary, and the share that is rare. */
static const double ordinary_share = 0.8, rare_share = 0.01;

/* The mean opening of many trials must pass all later means by this multiple of their scatter. */
static const double shared_margin = 2;

typedef struct {
    rc_recording *recording;
    double *distances;
    double ordinary, rare; /* quantiles of the distances after each trial's first fifth */
} settling_test;

static size_t rows_of(const rc_recording *r, size_t trial) {
    return r->trials.starts[trial + 1] - rc_settled_row(r, trial);
}

static rc_status measure_later_rows(rc_arena *arena, settling_test *test) {
    const rc_recording *r = test->recording;
    size_t step = r->states.rows / SAMPLE + 1, count = 0;
    double *sample;
    RC_TAKE(arena, sample, SAMPLE + r->trials.count, 1);
    for (size_t i = 0; i < r->trials.count; i++)
        for (size_t back = 0, rows = rows_of(r, i); back < rows - rows / EARLY_PART; back += step)
            sample[count++] = test->distances[r->trials.starts[i + 1] - 1 - back];
    test->ordinary = rc_quantile(sample, count, ordinary_share);
    test->rare = rc_quantile(sample, count, 1 - rare_share / r->trials.count);
    return RC_SUCCESS;
}

/* The rows that a series of distances takes to become ordinary, if it opens above `far`. */
static size_t settling_time(const double *distances, size_t count, double far, double ordinary) {
    size_t t = 0;
    while (t < OPENING && !(distances[t] > far))
        t++;
    if (t == OPENING)
        return 0;
    size_t opened = t;
    while (t < count && distances[t] > ordinary)
        t++;
    return t - opened > 1 ? t : 0; /* one row alone is no transient, but may be a glitch */
}

/* The mean is of distances that are capped, so that no one trial makes it. */
static rc_status shared_settling_time(rc_arena *arena, const settling_test *test, size_t *time) {
    const rc_recording *r = test->recording;
    size_t length = rc_min(r->states.rows / r->trials.count / 2, SAMPLE), members = 0;
    double *profile, *later;
    RC_TAKE(arena, profile, length, 1);
    RC_TAKE(arena, later, length, 1);
    for (size_t i = 0; i < r->trials.count; i++) {
        if (rows_of(r, i) < length + length / 2)
            continue;
        const double *start = test->distances + rc_settled_row(r, i);
        const double *end = test->distances + r->trials.starts[i + 1] - length;
        for (size_t t = 0; t < length; t++) {
            profile[t] += fmin(start[t], far_factor * test->ordinary);
            later[t] += fmin(end[t], far_factor * test->ordinary);
        }
        members++;
    }
    if (members < MANY_TRIALS || 2 * length < SHORTEST_TRIAL)
        return RC_SUCCESS;
    double median = rc_quantile(later, length, 0.5), highest = rc_quantile(later, length, 1);
    double far = highest + shared_margin * (highest - median);
    *time = settling_time(profile, length, far, highest);
    return RC_SUCCESS;
}

/* No more than half of a trial is given up. */
static rc_status wash_out(settling_test *test, size_t trial, size_t settling) {
    rc_recording *r = test->recording;
    size_t start = r->trials.starts[trial], first = rc_settled_row(r, trial);
    size_t end =
        rc_min(first + SETTLING_TIMES * settling, (start + r->trials.starts[trial + 1]) / 2);
    if (end <= first)
        return RC_SUCCESS;
    for (size_t t = first; t < end; t++)
        test->distances[t] = 0;
    r->washout = rc_max(r->washout, end - start);
    return rc_set_aside(
        r, (rc_finding){RC_FAULT_TRANSIENT, RC_SIDE_STATES, first, end, -1, (double)(end - first)});
}

static rc_status find(rc_arena *arena, settling_test *test, size_t trials) {
    const rc_recording *r = test->recording;
    size_t shared = 0;
    RC_TRY(measure_later_rows(arena, test));
    if (!(test->ordinary > 0))
        return RC_SUCCESS;
    if (trials >= MANY_TRIALS)
        RC_TRY(shared_settling_time(arena, test, &shared));
    for (size_t i = 0; i < trials; i++) {
        size_t rows = rows_of(r, i);
        if (rows < SHORTEST_TRIAL)
            continue;
        size_t own = settling_time(test->distances + rc_settled_row(r, i), rows,
                                   far_factor * test->rare, test->ordinary);
        RC_TRY(wash_out(test, i, rc_max(own, shared)));
    }
    return RC_SUCCESS;
}

rc_status rc_find_transients(rc_recording *r, size_t trials, double *distances) {
    rc_arena arena = {0};
    rc_status status = find(&arena, &(settling_test){r, distances}, trials);
    rc_arena_free(&arena);
    return status;
}
