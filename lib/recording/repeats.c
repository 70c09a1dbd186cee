/* A measured input repeats only to within its noise, so two stretches are compared by a running
 * score, as in sequence alignment. A step adds a little if the values agree to about 5% of their
 * variance, and takes off their squared difference. A match is the stretch on which the score
 * peaks, and counts once it amounts to some 50 agreeing steps, which chance never gives.
 *
 * A few rows are probed against all earlier ones. Only if one of them matches is the whole input
 * walked through. A smooth input resembles itself everywhere, so there only whole trials count. */
#include "recording/repeats.h"

#include "base/sizes.h"
#include "kernels/multiply.h"

#include <math.h>

enum {
    PROBES = 8,
    FINE_STEP = 32,
    SHORTEST_PERIOD = 32,
    COMPARED_TRIALS = 1000,
    GLANCE = 8
};

typedef struct {
    const double *x;
    size_t rows;
    double variance;
} signal;

/* Rows first up to end repeat those `offset` before. */
typedef struct {
    size_t first, end, offset;
} match;

/* How many of the `most` rows from t on, in a direction, match best. Adds their score. */
static size_t extend(signal s, size_t t, size_t offset, ptrdiff_t direction, size_t most,
                     double *evidence) {
    double score = 0, peak = 0;
    size_t length = 0;
    for (size_t i = 0; i < most && score > peak - 3 * s.variance; i++, t += (size_t)direction) {
        double a = s.x[t], b = s.x[t - offset];
        score += fmin(0.1 * (a * a + b * b), 0.2 * s.variance) - (a - b) * (a - b);
        if (score >= peak)
            peak = score, length = i + 1;
    }
    *evidence += peak / s.variance;
    return length;
}

/* Looks for a match through the first large value from row t on, reaching back to `settled`. */
static bool probe(signal s, size_t t, size_t settled, match *found) {
    while (t + GLANCE <= s.rows && s.x[t] * s.x[t] < s.variance / 2)
        t++;
    for (size_t earlier = 0; earlier + SHORTEST_PERIOD <= t && t + GLANCE <= s.rows; earlier++) {
        double glance = 0, evidence = 0;
        for (size_t i = 0; i < GLANCE; i++)
            glance += (s.x[t + i] - s.x[earlier + i]) * (s.x[t + i] - s.x[earlier + i]);
        if (glance > 2 * s.variance)
            continue;
        found->offset = t - earlier;
        found->end = t + extend(s, t, found->offset, 1, s.rows - t, &evidence);
        found->first =
            t - extend(s, t - 1, found->offset, -1, rc_min(t - settled, earlier), &evidence);
        if (evidence > 8 && found->end > t)
            return true;
    }
    return false;
}

/* `copies[t]` is how far back row t's original lies, or 0. */
static rc_status mark(rc_arena *arena, size_t rows, match found, size_t **copies) {
    if (!*copies)
        RC_TAKE(arena, *copies, rows, 1);
    for (size_t t = found.first; t < found.end; t++)
        (*copies)[t] = found.offset;
    return RC_SUCCESS;
}

static rc_status match_anywhere(rc_arena *arena, signal s, size_t **copies) {
    size_t coarse = s.rows / PROBES + 1, step = FINE_STEP, settled = 0;
    match found;
    bool any = false;
    for (size_t t = coarse / 2 + coarse; t < s.rows && !any; t += coarse)
        any = probe(s, t, 0, &found);
    for (size_t t = step; any && t < s.rows; t += step, step = rc_min(2 * step, coarse))
        if (probe(s, t, settled, &found)) {
            RC_TRY(mark(arena, s.rows, found, copies));
            t = settled = found.end, step = FINE_STEP;
        }
    return RC_SUCCESS;
}

static rc_status match_trials(rc_arena *arena, signal s, const rc_input *input, size_t **copies) {
    const size_t *starts = input->starts;
    for (size_t i = 1; i < input->trials; i++)
        for (size_t k = 0; k < rc_min(i, COMPARED_TRIALS); k++) {
            size_t length = rc_min(starts[i + 1] - starts[i], starts[k + 1] - starts[k]);
            match found = {starts[i], starts[i] + length, starts[i] - starts[k]};
            double evidence = 0;
            if (length >= SHORTEST_PERIOD &&
                10 * extend(s, found.first, found.offset, 1, length, &evidence) >= 9 * length) {
                RC_TRY(mark(arena, s.rows, found, copies));
                break;
            }
        }
    return RC_SUCCESS;
}

/* Several channels repeat when their sum does, each weighted alike. */
static rc_status sum_channels(rc_arena *arena, rc_array centred, signal *s) {
    *s = (signal){centred.data, centred.rows};
    if (centred.columns > 1) {
        double *sum;
        RC_TAKE(arena, sum, s->rows, 1);
        for (size_t c = 0; c < centred.columns; c++) {
            const double *x = &RC_AT(centred, 0, c);
            double gain = (1 + 0.1 * sin((double)c)) / sqrt(rc_dot(x, x, s->rows) + 1e-300);
            for (size_t t = 0; t < s->rows; t++)
                sum[t] += gain * x[t]; /* unequal gains keep opposite channels from cancelling */
        }
        s->x = sum;
    }
    s->variance = rc_dot(s->x, s->x, s->rows) / s->rows;
    return RC_SUCCESS;
}

/* Turns the copies into places, and gathers the rows that are not copies. */
static rc_status gather_distinct(rc_arena *arena, const rc_input *input, rc_copies *repeats) {
    size_t *places = repeats->places, count = 0, room = 0;
    rc_input *distinct;
    RC_TAKE(arena, distinct, 1, 1);
    *distinct = (rc_input){.kind = RC_INPUT_RECORDING, .channels = input->channels};
    for (size_t t = 0; t < input->rows; t++)
        distinct->rows += !places[t];
    RC_TAKE(arena, distinct->series, distinct->rows, distinct->channels);
    for (size_t i = 0; i < input->trials; i++)
        for (size_t t = input->starts[i], next = SIZE_MAX; t < input->starts[i + 1]; t++) {
            if (places[t]) {
                places[t] = places[t - places[t]];
                continue;
            }
            RC_GROW(arena, distinct->starts, room, distinct->trials + 2);
            distinct->trials += t != next;
            for (size_t c = 0; c < input->channels; c++)
                distinct->series[c * distinct->rows + count] = input->series[c * input->rows + t];
            places[t] = count++, next = t + 1;
            distinct->starts[distinct->trials] = count;
        }
    repeats->distinct = distinct;
    return RC_SUCCESS;
}

rc_status rc_find_repeats(rc_arena *arena, const rc_input *input, rc_array centred,
                          rc_copies *repeats) {
    signal s;
    *repeats = (rc_copies){input, NULL};
    RC_TRY(sum_channels(arena, centred, &s));
    if (!(s.variance > 0))
        return RC_SUCCESS;
    bool smooth = rc_dot(s.x, s.x + 1, s.rows - 1) > 0.7 * s.variance * s.rows;
    RC_TRY(smooth ? match_trials(arena, s, input, &repeats->places)
                  : match_anywhere(arena, s, &repeats->places));
    return repeats->places ? gather_distinct(arena, input, repeats) : RC_SUCCESS;
}
