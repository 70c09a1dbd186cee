/* Time stamps jitter too much to be matched one by one. Between gaps, though, rows follow each
 * other. So at equal rates each such stretch is aligned as a whole, by the mean difference of its
 * times. */
#include "gather/clocks.h"

#include "gather/splits.h"
#include "write/text.h"

#include <math.h>

enum {
    STAMPS_AVERAGED = 100,
    STAMPS_BESIDE = 8, /* on either side of a long step */
    FEWEST_SHARED = 20 /* rows; clocks in different units share fewer */
};

/* States belong to the latest input, even if they are stamped this share of a step before it. */
static const double earliness = 0.25;

/* Clocks that share less of the shorter recording have different zeros. It is over a half because
 * an oscilloscope puts its zero in the middle of the record. */
static const double least_overlap = 0.6;

/* An input with a shorter step than this share of the states' has values that no row would show. */
static const double least_rate = 0.9;

/* With fewer than 2 rows a step, less the error of measuring that, the steps of a held input cannot
 * be found again. */
static const double least_hold = 1.999;

typedef struct ticks {
    double *times, step, earliest, latest;
    bool *breaks; /* by row: a gap or a fall lies above it */
    size_t rows, break_count;
    bool is_index;
} ticks;

typedef struct pairs {
    size_t *first, *second, count;
} pairs;

/* By how many steps the stamps from a row on are later than those before it predict. */
static double lasting_shift(const ticks *of, size_t row) {
    double before = 0, after = 0;
    size_t back = 0, ahead = 0;
    for (; back < STAMPS_BESIDE && back < row && !of->breaks[row - back]; back++)
        before += (of->times[row - back - 1] - of->times[row]) / of->step + (double)(back + 1);
    for (; ahead < STAMPS_BESIDE && row + ahead < of->rows && !of->breaks[row + ahead]; ahead++)
        after += (of->times[row + ahead] - of->times[row]) / of->step - (double)ahead;
    return after / ahead - before / back;
}

/* Jitter can hide the long step of a single lost row, but not that all later stamps stay a step
 * late. A clock that is too coarse to tick at each row shows no such thing. */
static void mark_hidden_gaps(ticks *of) {
    const double long_step = 1.5, least_shift = 0.6;
    double elapsed = 0, taken = 0;
    bool is_coarse = false;
    for (size_t i = 1; i < of->rows; i++) {
        double step = of->times[i] - of->times[i - 1];
        is_coarse |= step == 0;
        if (!is_coarse && !of->breaks[i] && step > long_step * of->step)
            of->breaks[i] = lasting_shift(of, i) > least_shift;
        elapsed += of->breaks[i] ? 0 : step;
        taken += !of->breaks[i];
    }
    if (!is_coarse)
        of->step = elapsed / taken;
}

static ticks read_ticks(timed of, double unit) {
    ticks made = {.rows = of.rows->values.rows, .earliest = INFINITY, .latest = -INFINITY};
    made.times = read_times(of.rows, of.column, false);
    if (!made.times)
        return made;
    made.is_index = is_row_number(of.rows, of.column);
    made.breaks = TAKE(bool, made.rows);
    splits found = {0};
    mark_gaps(of.rows, of.column, false, 0, made.breaks, &found);
    made.step = found.step * unit;
    for (size_t i = 0; i < made.rows; i++) {
        made.times[i] *= unit;
        made.earliest = fmin(made.earliest, made.times[i]);
        made.latest = fmax(made.latest, made.times[i]);
    }
    mark_hidden_gaps(&made);
    for (size_t i = 0; i < made.rows; i++)
        made.break_count += made.breaks[i];
    return made;
}

/* Where the clock next starts again. */
static size_t run_end(const ticks *of, size_t row) {
    while (++row < of->rows && of->times[row] >= of->times[row - 1] - of->step)
        continue;
    return row;
}

static size_t count_runs(const ticks *of) {
    size_t runs = 0;
    for (size_t row = 0; row < of->rows; row = run_end(of, row))
        runs++;
    return runs;
}

static size_t count_within(const ticks *of, const ticks *other) {
    size_t count = 0;
    for (size_t i = 0; i < of->rows; i++)
        count += of->times[i] >= other->earliest && of->times[i] <= other->latest;
    return count;
}

static bool are_comparable(const ticks *a, const ticks *b, double overlap) {
    double in_a = count_within(a, b);
    double in_b = count_within(b, a);
    return count_runs(a) == count_runs(b) && fmin(in_a, in_b) >= FEWEST_SHARED &&
           fmax(in_a / a->rows, in_b / b->rows) >= overlap;
}

/* Whether the clocks part by less than their jitter explains: a step for each stretch. Files of the
 * same length were recorded together even if one clock is up to 1% fast. */
static bool have_same_rate(const ticks *a, const ticks *b) {
    double excess = fabs(a->step / b->step - 1);
    return excess * fmin(a->rows, b->rows) < 1.0 + a->break_count + b->break_count ||
           (a->rows == b->rows && excess < 0.01);
}

static void add_pair(pairs *all, size_t i, size_t j) {
    all->first[all->count] = i;
    all->second[all->count++] = j;
}

static bool go_on(const ticks *a, size_t i, const ticks *b, size_t j) {
    return i < a->rows && j < b->rows && !a->breaks[i] && !b->breaks[j];
}

/* By how many steps the second clock is later, from these rows on. */
static double mean_delay(const ticks *a, size_t i, const ticks *b, size_t j) {
    const double plainly_apart = 3;
    double sum = (b->times[j] - a->times[i]) / a->step;
    if (fabs(sum) > plainly_apart)
        return sum;
    size_t count = 1;
    for (; count < STAMPS_AVERAGED && go_on(a, i + count, b, j + count); count++)
        sum += (b->times[j + count] - a->times[i + count]) / a->step;
    return sum / count;
}

/* The first stretch settles the usual delay, so that all have the same. */
static void pair_in_step(const ticks *a, const ticks *b, pairs *all) {
    double usual = 0.5 - earliness;
    for (size_t i = 0, j = 0; i < a->rows && j < b->rows;) {
        size_t a_end = run_end(a, i);
        size_t b_end = run_end(b, j);
        while (i < a_end && j < b_end) {
            double delay = mean_delay(a, i, b, j);
            if (fabs(delay - usual) > 0.5) {
                i += delay > usual;
                j += delay < usual;
                continue;
            }
            usual = all->count ? usual : delay;
            do
                add_pair(all, i++, j++);
            while (go_on(a, i, b, j));
        }
        i = a_end;
        j = b_end;
    }
}

/* A row that would pass over an input is dropped, which leaves a gap there. */
static void pair_held(const ticks *a, const ticks *b, pairs *all) {
    for (size_t i = 0, j = 0; i < a->rows && j < b->rows;) {
        size_t a_end = run_end(a, i);
        size_t b_end = run_end(b, j);
        for (; j < b_end; j++) {
            double now = b->times[j] + earliness * b->step;
            size_t before = i;
            while (i + 1 < a_end && a->times[i + 1] <= now)
                i++;
            bool ends = i + 1 == a_end || a->breaks[i + 1];
            if (now >= a->times[i] && !(ends && now >= a->times[i] + a->step) && i <= before + 1)
                add_pair(all, i, j);
        }
        i = a_end;
    }
}

static void keep_last_of_each(pairs *all) {
    size_t count = all->count;
    all->count = 0;
    for (size_t k = 0; k < count; k++)
        if (k + 1 == count || all->first[k + 1] != all->first[k])
            add_pair(all, all->first[k], all->second[k]);
}

static bool are_identical(timed first, timed second) {
    const rc_array *a = &first.rows->values;
    const rc_array *b = &second.rows->values;
    for (size_t i = 0; a->rows == b->rows && i < a->rows; i++)
        if (element(a, i, first.column) != element(b, i, second.column))
            return false;
    return a->rows == b->rows;
}

pace join_by_clocks(timed first, timed second, bool may_differ, const char **notes) {
    if (first.column == NO_COLUMN || second.column == NO_COLUMN || are_identical(first, second))
        return SAME_PACE;
    double a_unit = seconds_in_unit(first.rows, first.column);
    double b_unit = seconds_in_unit(second.rows, second.column);
    ticks a = read_ticks(first, a_unit && b_unit ? a_unit / b_unit : 1);
    ticks b = read_ticks(second, 1);
    if (!(a.step > 0 && b.step > 0))
        return SAME_PACE;
    bool in_step = have_same_rate(&a, &b), same_length = a.rows == b.rows;
    if (!in_step && (a.is_index || b.is_index))
        return SAME_PACE;
    /* Rows are counted from 0 by some programs and from 1 by others. */
    double shift = a.is_index && b.is_index ? b.times[0] - a.times[0] : 0;
    bool end_alike = b.times[b.rows - 1] == a.times[a.rows - 1];
    for (size_t i = 0; shift && !end_alike && i < a.rows; i++)
        a.times[i] += shift;

    const char *names = format("%s and %s", table_name(first.rows), table_name(second.rows));
    if (!are_comparable(&a, &b, in_step && !same_length ? 0 : least_overlap) ||
        (same_length && !in_step)) {
        ADD_LINE(*notes, "The clocks of %s do not agree, so their rows are taken in order.", names);
        return SAME_PACE;
    }
    if (!in_step && (!may_differ || a.step < least_rate * b.step))
        fail(BAD_DATA,
             "%s are sampled at different rates, in steps of %.6g and %.6g; give the states at "
             "least one row for each row of the input, and all channels the same clock",
             names, a.step, b.step);
    pairs all = {TAKE(size_t, b.rows), TAKE(size_t, b.rows), 0};
    (in_step ? pair_in_step : pair_held)(&a, &b, &all);
    if (!all.count)
        fail(BAD_DATA, "%s have no times in common", names);
    pace kept = in_step ? SAME_PACE : a.step < least_hold * b.step ? PACE_OF_FIRST : PACE_OF_SECOND;
    if (kept == PACE_OF_FIRST) {
        keep_last_of_each(&all);
        ADD_LINE(*notes,
                 "Joined %s by their clocks. The second has %.6g rows in a step of the first, and "
                 "the last of them is used.",
                 names, a.step / b.step);
    } else if (kept == PACE_OF_SECOND)
        ADD_LINE(*notes, "Joined %s by their clocks, with each input held for %.6g rows.", names,
                 a.step / b.step);
    else if (all.count < a.rows || all.count < b.rows)
        ADD_LINE(*notes, "Joined %s by their clocks: they share %s, of %zu and %zu.", names,
                 counted(all.count, "row"), a.rows, b.rows);
    keep_rows(first.rows, all.first, all.count);
    keep_rows(second.rows, all.second, all.count);
    return kept;
}
