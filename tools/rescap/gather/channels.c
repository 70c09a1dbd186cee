#include "gather/channels.h"

#include "gather/clocks.h"
#include "gather/splits.h"
#include "os/text.h"

#include <math.h>
#include <string.h>

selection signal_columns(const table *from) {
    bool *taken = TAKE(bool, from->values.columns);
    size_t clock = usual_time_column(from);
    size_t trial = usual_trial_column(from);
    for (size_t j = 0; j < from->values.columns; j++)
        taken[j] = j == clock || j == trial ||
                   (from->values.columns > 1 && counts_steps(from, j)) ||
                   (isnan(element(&from->values, from->values.rows / 2, j)) &&
                    isnan(element(&from->values, from->values.rows - 1, j)));
    return pick_columns(from, NULL, taken);
}

static bool is_in_all(tables files, const char *name) {
    for (const table *one = files.at; one < files.at + files.count; one++) {
        size_t j = 0;
        while (one->names && j < one->values.columns && strcasecmp(one->names[j], name) != 0)
            j++;
        if (j == one->values.columns)
            return false;
    }
    return true;
}

bool must_be_channels(tables files) {
    size_t single = 0;
    while (single < files.count && signal_columns(&files.at[single]).count == 1)
        single++;
    selection first = signal_columns(files.at);
    bool shared = !files.at->names;
    for (size_t k = 0; !shared && k < first.count; k++)
        shared = is_in_all(files, files.at->names[first.columns[k]]);
    return single == files.count || !shared;
}

static size_t clock_of(const table *from, const char *wanted) {
    if (wanted && !strcmp(wanted, "none"))
        return NO_COLUMN;
    size_t column = wanted ? name_column(from, wanted) : usual_time_column(from);
    if (column != NO_COLUMN || from->values.columns < 2)
        return column;
    selection counters = {TAKE(size_t, from->values.columns), 0};
    for (size_t j = 0; j < from->values.columns; j++)
        if (counts_steps(from, j))
            counters.columns[counters.count++] = j;
    return best_clock(from, counters);
}

/* The first pass cuts the leading file down to the times that all have, and the second the rest. */
static void align(tables files, const size_t *clocks, size_t leader, const char **notes) {
    const char *repeated = "";
    for (size_t pass = 0; pass < 2; pass++)
        for (size_t k = 0; k < files.count; k++)
            if (k != leader)
                join_by_clocks((timed){&files.at[leader], clocks[leader]},
                               (timed){&files.at[k], clocks[k]}, false, pass ? &repeated : notes);
    for (const table *one = files.at; one < files.at + files.count; one++)
        if (one->values.rows != files.at->values.rows)
            fail(BAD_DATA,
                 "%s and %s are taken as channels of one recording, but have %zu and %zu rows",
                 files.at->name, one->name, files.at->values.rows, one->values.rows);
}

static const char *own_name(origin column) {
    return column.from->names ? column.from->names[column.column] : "";
}

static bool is_copy(origin a, origin b) {
    if (a.from == b.from || strcmp(own_name(a), own_name(b)) != 0)
        return false;
    for (size_t i = 0; i < a.from->values.rows; i++) {
        double x = element(&a.from->values, i, a.column);
        double y = element(&b.from->values, i, b.column);
        if (x != y && !(isnan(x) && isnan(y)))
            return false;
    }
    return true;
}

/* Such as "C2" for scope/C2.csv, or the NAME of FILE:NAME. */
static const char *stem(const table *of) {
    const char *member;
    const char *name = file_name(source_path(of->name, &member));
    const char *dot = strrchr(name, '.');
    return member ? member : dot && dot > name ? span_text((span){name, dot}) : name;
}

static const char *merged_name(const origin *columns, size_t count, size_t which, size_t clock) {
    origin self = columns[which];
    size_t namesakes = 0, siblings = 0;
    for (size_t j = 0; j < count; j++) {
        namesakes += !strcmp(own_name(columns[j]), own_name(self));
        siblings += columns[j].from == self.from && j != clock;
    }
    if (*own_name(self) && (namesakes == 1 || which == clock))
        return own_name(self);
    if (which == clock)
        return is_row_number(self.from, self.column) ? "" : "time";
    return siblings == 1 ? stem(self.from)
                         : format("%s.%s", stem(self.from), column_label(self.from, self.column));
}

table merge_channels(tables files, const char *list, const char *clock, const char **notes) {
    size_t *clocks = TAKE(size_t, files.count), leader = 0, room = 0, count = 0;
    for (size_t k = files.count; k--;) {
        clocks[k] = clock_of(&files.at[k], clock);
        leader = clocks[k] != NO_COLUMN ? k : leader;
        room += files.at[k].values.columns;
    }
    align(files, clocks, leader, notes);

    origin *columns = TAKE(origin, room);
    size_t clock_place = clocks[leader] != NO_COLUMN ? 0 : NO_COLUMN;
    if (clock_place == 0)
        columns[count++] = (origin){&files.at[leader], 0, clocks[leader]};
    for (size_t k = 0; k < files.count; k++) {
        selection picked = pick_columns(&files.at[k], list, NULL);
        bool has_several = signal_columns(&files.at[k]).count > 1;
        for (size_t p = 0; p < picked.count; p++) {
            origin next = {&files.at[k], 0, picked.columns[p]};
            bool is_listed = next.column == clocks[k];
            for (size_t j = 0; has_several && j < count && !is_listed; j++)
                is_listed = is_copy(columns[j], next);
            if (!is_listed)
                columns[count++] = next;
        }
    }
    if (!count)
        fail(BAD_DATA, "%s has no named columns", files.at->name);

    size_t rows = files.at->values.rows;
    double *values = take(rows, count, sizeof *values);
    table made = {.name = format("%s and %zu more", files.at->name, files.count - 1),
                  .values = row_major(values, rows, count),
                  .names = TAKE(const char *, count),
                  .units = TAKE(const char *, count),
                  .merged = columns,
                  .dividers = files.at[leader].dividers};
    for (size_t j = 0; j < count; j++) {
        made.names[j] = merged_name(columns, count, j, clock_place);
        made.units[j] = columns[j].from->units ? columns[j].from->units[columns[j].column] : "";
    }
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < count; j++)
            values[i * count + j] = element(&columns[j].from->values, i, columns[j].column);
    return made;
}
