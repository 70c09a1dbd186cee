#include "gather/trials.h"

#include "gather/clocks.h"

#include <string.h>

static bool is_turned_off(const arguments *given, const char *name) {
    return !strcmp(get_text(given, name, ""), "none");
}

/* A stated column must exist beside the states, or wherever the names are. */
static void find_marker(const arguments *given, part *one, const char *name,
                        size_t (*usual)(const table *), size_t columns[SIDES]) {
    const char *wanted = get_text(given, name, NULL);
    bool found = false;
    for (side s = SIDES; s-- > 0;) {
        const table *from = one->tables[s];
        const table *other = one->tables[!s];
        columns[s] = NO_COLUMN;
        if (!from || is_turned_off(given, name) ||
            (wanted && !from->names && other && other->names))
            continue;
        if (!wanted) {
            columns[s] = usual(from);
        } else if (found) {
            columns[s] = from == other ? columns[!s] : name_column(from, wanted);
        } else {
            selection picked = pick_columns(from, wanted, NULL);
            if (picked.count != 1)
                fail(BAD_USAGE, "--%s must pick one column, not %zu", name, picked.count);
            columns[s] = picked.columns[0];
        }
        if (columns[s] != NO_COLUMN) {
            one->taken[s][columns[s]] = true;
            found = true;
        }
    }
}

void find_markers(const arguments *given, part *one) {
    find_marker(given, one, "trial-column", usual_trial_column, one->labels);
    find_marker(given, one, "time-column", usual_time_column, one->times);
}

/* A slow state may rise evenly in one short trial of an array, but a clock does so in all. */
static bool counts_in_all(part_list all, side which, size_t column) {
    for (const part *one = all.at; one < all.at + all.count; one++) {
        const table *from = one->tables[which];
        if (from->values.columns != all.at->tables[which]->values.columns)
            return true;
        if (!holds_text(from) && !counts_steps(from, column))
            return false;
    }
    return true;
}

static void find_side_counters(part_list all, side which) {
    size_t width = all.at->tables[which]->values.columns;
    bool *steady = TAKE(bool, width);
    for (size_t j = 0; j < width && width > 1; j++)
        steady[j] = all.at->tables[SERIES] && counts_in_all(all, which, j);
    for (part *one = all.at; one < all.at + all.count; one++) {
        const table *from = one->tables[which];
        selection *found = &one->counters[which];
        found->columns = TAKE(size_t, from->values.columns);
        for (size_t j = 0; j < from->values.columns && from->values.columns > 1; j++) {
            bool possible = holds_text(from) || j >= width || steady[j];
            if (possible && !one->taken[which][j] && counts_steps(from, j)) {
                one->taken[which][j] = true;
                found->columns[found->count++] = j;
            }
        }
    }
}

void find_counters(const arguments *given, part_list all) {
    for (side s = 0; s < SIDES && !is_turned_off(given, "time-column"); s++)
        if (all.at->tables[s])
            find_side_counters(all, s);
}

static double longest_step(const arguments *given) {
    double step = get_number(given, "max-step", 0);
    if (has(given, "max-step") && step <= 0)
        fail(BAD_USAGE, "--max-step must be positive");
    return step;
}

/* Marks where trials start, by the labels and text of the sides that are `read` and the clocks of
 * those that are `used`; the states come first. Each clock is searched for gaps, unless the options
 * speak of one. Only where there is no clock does an empty row stand for a gap. */
static void mark_starts(const arguments *given, const part *one, const bool read[SIDES],
                        const bool used[SIDES], bool *starts, splits *found) {
    for (side s = SIDES; s-- > 0;)
        if (read[s] && one->labels[s] != NO_COLUMN) {
            mark_trials(one->tables[s], one->labels[s], starts);
            break;
        }
    for (side s = 0; s < SIDES; s++)
        if (read[s])
            mark_text_lines(one->tables[s], starts, found);
    bool has_clock = false, is_stated = has(given, "time-column") || has(given, "max-step");
    for (side s = SIDES; s-- > 0 && !has_clock;) {
        has_clock = used[s] && one->times[s] != NO_COLUMN;
        if (has_clock)
            mark_gaps(one->tables[s], one->times[s], has(given, "time-column"), longest_step(given),
                      starts, found);
    }
    for (side s = 0; s < SIDES; s++)
        for (size_t k = 0; used[s] && k < one->counters[s].count && !(has_clock && is_stated);
             k++) {
            mark_gaps(one->tables[s], one->counters[s].columns[k], false, longest_step(given),
                      starts, found);
            has_clock = true;
        }
    for (side s = 0; s < SIDES && !has_clock && !is_turned_off(given, "time-column"); s++)
        if (used[s])
            mark_empty_rows(one->tables[s], starts, found);
}

static void add_trials(const bool *starts, size_t rows, splits *found) {
    found->count += list_lengths(starts, rows, found->lengths + found->count);
}

/* Whether the first row reads 0, 1, 2 and so on. */
static bool starts_with_count(const table *from) {
    size_t j = 0;
    while (from->starts && !from->names && j < from->values.columns &&
           element(&from->values, 0, j) == j)
        j++;
    return j == from->values.columns;
}

/* Returns if the states may be the trace of a series of symbols. */
static void check_lengths(const arguments *given, const table *series, const table *states) {
    size_t steps = series->values.rows;
    size_t samples = states->values.rows;
    bool turned = states->values.columns == steps || series->values.columns == samples;
    double hold = get_number(given, "hold", 0);
    if (hold > 1 || (!turned && hold != 1 && samples >= 2 * steps))
        return;
    const table *longer = steps > samples ? series : states;
    bool numbered = (steps == samples + 1 || samples == steps + 1) && starts_with_count(longer);
    fail(BAD_DATA, "%s has %zu rows, but %s has %zu%s", table_name(series), steps,
         table_name(states), samples,
         numbered
             ? format(
                   "; the first row of %s counts its columns from 0, so it may be the header that "
                   "pandas writes: save the file with header=False",
                   longer->name)
         : turned ? "; rows must be time, so try --transpose"
                  : "");
}

static timed clock_of(const part *one, side which) {
    table *from = one->tables[which];
    size_t named = one->times[which];
    return (timed){from, named != NO_COLUMN ? named : best_clock(from, one->counters[which])};
}

/* The first clock that is not a count of rows gives the length of a row. */
static void time_rows(timed clock, splits *found) {
    if (found->clock || clock.column == NO_COLUMN || is_row_number(clock.rows, clock.column))
        return;
    found->clock = clock.rows;
    found->clock_column = clock.column;
}

void split_part(const arguments *given, part *one, splits found[SIDES], const char **notes) {
    const table *series = one->tables[SERIES];
    const table *states = one->tables[STATES];
    bool apart = series && states && series != states;
    pace kept = apart ? join_by_clocks(clock_of(one, SERIES), clock_of(one, STATES), true, notes)
                      : SAME_PACE;
    if (!apart || series->values.rows == states->values.rows) {
        size_t rows = (series ? series : states)->values.rows;
        bool *starts = TAKE(bool, rows),
             used[SIDES] = {series && kept != PACE_OF_SECOND, states && kept != PACE_OF_FIRST};
        for (side s = SIDES; s-- > 0;)
            if (used[s])
                time_rows(clock_of(one, s), &found[STATES]);
        mark_starts(given, one, (bool[]){series, states}, used, starts, &found[STATES]);
        for (side s = 0; s < SIDES; s++)
            add_trials(starts, rows, &found[s]);
        return;
    }
    check_lengths(given, series, states);
    for (side s = 0; s < SIDES; s++) {
        bool *starts = TAKE(bool, one->tables[s]->values.rows);
        time_rows(clock_of(one, s), &found[s]);
        const bool only_this[SIDES] = {s == SERIES, s == STATES};
        mark_starts(given, one, only_this, only_this, starts, &found[s]);
        add_trials(starts, one->tables[s]->values.rows, &found[s]);
    }
    if (found[SERIES].count != found[STATES].count || found[SERIES].gaps || found[STATES].gaps)
        fail(BAD_DATA,
             "%s has %zu rows and %s has %zu, as symbols and their trace would; but gaps or trials "
             "split them differently, so give each trial files of its own, or both the same clock",
             series->name, series->values.rows, states->name, states->values.rows);
}
