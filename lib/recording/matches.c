/* A measured input repeats only to within its noise, so stretches are aligned as gene sequences
 * are, from seeds (Altschul et al. 1990). The intervals between the last few rises of the series
 * through a level make a key, and a table holds the row at which each key was last seen. That takes
 * one pass. From a seed, a running score goes both ways. A step adds a little if the values agree
 * to about 5% of their variance, and takes off their squared difference. A match is where the score
 * peaks.
 *
 * Bits agree by chance, and a chaotic signal follows its own past for a while. Such matches are
 * short, or fade out. Their evidence has an exponential tail, and a true repeat must lie beyond it.
 */
#include "recording/matches.h"

#include "base/order.h"
#include "base/sizes.h"
#include "kernels/multiply.h"

#include <math.h>
#include <stdint.h>

enum {
    KEY_INTERVALS = 8,    /* about 24 bits, from 40 rows */
    AFTERMATH = 16,       /* rows after a match, in which it may fade out */
    FEWEST_BY_CHANCE = 3, /* matches, to measure their tail */
    SKEW_SAMPLE = 4096
};

/* In variances. A step gains at most 0.2, so these are some 15 and 60 agreeing rows. */
static const double least_evidence = 2, sure_evidence = 8;

/* A step gains this share of its two squares, but of no more than two variances. */
static const double reward = 0.1;

/* In variances, below the best score. One wild value costs at most one, so three in a row end a
 * match. */
static const double giving_up = 3;

/* Rows whose correlation is above 1 less this still follow each other. */
static const double fading_mismatch = 0.4;

/* An exponential tail is passed by this many of its scales once in 8,000 times. */
static const double rarity = 9;

typedef struct {
    const double *x;
    size_t rows;
    double variance;
} signal;

/* How many of the `most` rows from t on, in a direction, match best. Adds their score. */
static size_t extend(signal s, size_t t, size_t offset, ptrdiff_t direction, size_t most,
                     double *evidence) {
    double score = 0, peak = 0;
    size_t length = 0;
    for (size_t i = 0; i < most && score > peak - giving_up * s.variance;
         i++, t += (size_t)direction) {
        double a = s.x[t], b = s.x[t - offset];
        score += reward * fmin(a * a + b * b, 2 * s.variance) - fmin((a - b) * (a - b), s.variance);
        if (score >= peak) {
            peak = score;
            length = i + 1;
        }
    }
    *evidence += peak / s.variance;
    return length;
}

/* Whether the rows after a match still follow each other. */
static bool fades(signal s, rc_match match) {
    double differences = 0, squares = 0;
    if (match.end + AFTERMATH > s.rows)
        return false;
    for (size_t t = match.end; t < match.end + AFTERMATH; t++) {
        double a = s.x[t], b = s.x[t - match.offset];
        differences += (a - b) * (a - b);
        squares += a * a + b * b;
    }
    return differences < fading_mismatch * squares;
}

static rc_status seed_and_extend(rc_arena *arena, signal s, rc_matches *matches) {
    size_t slots = rc_power_of_two(s.rows / 2 + 1), settled = 0, rise = 0, rises = 0;
    struct {
        uint64_t key;
        size_t row;
    } * table;
    RC_TAKE(arena, table, slots, 1);
    /* The level lies on the side of the longer tail, where the spikes of a sparse input are. */
    double skew = 0;
    for (size_t t = 0; t < rc_min(s.rows, SKEW_SAMPLE); t++)
        skew += s.x[t] * fabs(s.x[t]);
    double level = copysign(sqrt(s.variance) / 2, skew), sign = copysign(1, skew);
    uint64_t key = 0;
    for (size_t t = 1; t < s.rows; t++) {
        if (!((sign * (s.x[t] - level) > 0) & (sign * (s.x[t - 1] - level) <= 0)))
            continue;
        key = key << 64 / KEY_INTERVALS | (uint8_t)(t - rise);
        rise = t;
        size_t slot = (size_t)(key * 0x9E3779B97F4A7C15 >> 24) & (slots - 1);
        rc_match match = {.offset = t - table[slot].row};
        bool seeded = ++rises > KEY_INTERVALS && table[slot].key == key && t >= settled;
        table[slot].key = key;
        table[slot].row = t;
        if (!seeded || match.offset < RC_SHORTEST_LOOP)
            continue;
        match.end = t + extend(s, t, match.offset, 1, s.rows - t, &match.evidence);
        match.first = t - extend(s, t - 1, match.offset, -1, rc_min(t - settled, t - match.offset),
                                 &match.evidence);
        if (match.evidence < least_evidence)
            continue;
        RC_GROW(arena, matches->list, matches->room, matches->count + 1);
        matches->list[matches->count++] = match;
        settled = match.end;
    }
    return RC_SUCCESS;
}

rc_status rc_find_matches(rc_arena *arena, const double *series, size_t rows, rc_matches *matches) {
    signal s = {series, rows, rc_dot(series, series, rows) / rows};
    double *by_chance;
    size_t count = 0, kept = 0;
    *matches = (rc_matches){0};
    if (!(s.variance > 0))
        return RC_SUCCESS;
    RC_TRY(seed_and_extend(arena, s, matches));
    RC_TAKE(arena, by_chance, matches->count, 1);
    for (size_t i = 0; i < matches->count; i++)
        if (matches->list[i].evidence < sure_evidence || fades(s, matches->list[i]))
            by_chance[count++] = matches->list[i].evidence;
    double least = sure_evidence;
    if (count >= rc_max(FEWEST_BY_CHANCE, matches->count / 4)) /* else they are cut-off repeats */
        least = rc_quantile(by_chance, count, 0.5) * (log((double)count) + rarity);
    for (size_t i = 0; i < matches->count; i++)
        if (matches->list[i].evidence > least)
            matches->list[kept++] = matches->list[i];
    matches->count = kept;
    return RC_SUCCESS;
}
