#include "gather/time_columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    STEPS_GLANCED = 101,
    FEWEST_STEPS = 20 /* that may not be even by chance */
};

/* Whether a name is one of the words, alone or with one of the endings or a unit in brackets:
 * "Time", "time_ms", "t [s]". Both lists end with NULL. */
static bool is_called(const char *name, const char *const *words, const char *const *endings) {
    for (; *words; words++) {
        if (strncasecmp(name, *words, strlen(*words)) != 0)
            continue;
        const char *rest = name + strlen(*words);
        rest += strspn(rest, " _/.");
        if (!*rest || *rest == '(' || *rest == '[')
            return true;
        for (const char *const *ending = endings; *ending; ending++)
            if (!strcasecmp(rest, *ending))
                return true;
    }
    return false;
}

/* By the last word, as in "Time (ms)" or "t_us". */
static double unit_of(span text) {
    static const struct {
        const char *words;
        double seconds;
    } units[] = {{"|s|sec|secs|second|seconds|", 1},
                 {"|ms|msec|millis|milliseconds|", 1e-3},
                 {"|us|usec|\u00b5s|\u03bcs|microseconds|", 1e-6},
                 {"|ns|nanoseconds|", 1e-9},
                 {"|ps|", 1e-12},
                 {"|fs|", 1e-15},
                 {"|min|minutes|", 60},
                 {"|h|hours|", 3600}};
    span word = text;
    while (word.end > word.at && strchr(")] ", word.end[-1]))
        word.end--;
    for (word.at = word.end; word.at > text.at && !strchr(" _/.([", word.at[-1]);)
        word.at--;
    for (size_t k = 0; k < COUNT(units); k++)
        if (is_among(word, units[k].words))
            return units[k].seconds;
    return 0;
}

/* In seconds, from a cell such as "1.5 ms"; otherwise NaN. */
static double time_with_unit(span cell) {
    const char *space = span_length(cell) ? memchr(cell.at, ' ', span_length(cell)) : NULL;
    double number;
    if (!space || !parse_number((span){cell.at, space}, '.', &number))
        return NAN;
    double unit = unit_of((span){space, cell.end});
    return unit > 0 ? number * unit : NAN;
}

static double time_at(const table *from, size_t row, size_t column, bool day_first) {
    double time = element(&from->values, row, column);
    if (isfinite(time))
        return time;
    span cell = table_cell(from, row, column);
    return parse_clock(cell, day_first, &time) ? time : time_with_unit(cell);
}

static double duration(const table *from, size_t column, bool day_first) {
    return time_at(from, from->values.rows - 1, column, day_first) -
           time_at(from, 0, column, day_first);
}

/* The two readings of 01/02/2024 differ only if the date changes, and then by a day or a month. */
static bool has_day_first(const table *from, size_t column) {
    double by_month = duration(from, column, false);
    return isnan(by_month) || fabs(duration(from, column, true)) < fabs(by_month);
}

/* Text that tells the time, and later times further down. */
static bool is_time_of_day(const table *from, size_t column) {
    if (!isnan(element(&from->values, 0, column)) ||
        !strchr(span_text(table_cell(from, 0, column)), ':'))
        return false;
    bool day_first = has_day_first(from, column);
    double middle = time_at(from, from->values.rows / 2, column, day_first);
    return time_at(from, 0, column, day_first) < middle &&
           middle < time_at(from, from->values.rows - 1, column, day_first);
}

size_t usual_time_column(const table *from) {
    static const char *const words[] = {"t", "time", "timestamp", "datetime", "elapsed", NULL};
    static const char *const units[] = {"s", "sec", "seconds", "ms", "us", "ns", "min", "h", NULL};
    for (size_t j = 0; from->names && j < from->values.columns; j++)
        if (is_called(from->names[j], words + (*from->names[j] == 'T'), units)) /* T: temperature */
            return j;
    for (size_t j = 0; j < from->values.columns; j++)
        if (is_time_of_day(from, j))
            return j;
    return NO_COLUMN;
}

size_t usual_trial_column(const table *from) {
    static const char *const words[] = {"trial", "run", NULL};
    static const char *const endings[] = {"id", "no", "nr", "number", "index", "#", NULL};
    for (size_t j = 0; from->names && j < from->values.columns; j++)
        if (is_called(from->names[j], words, endings))
            return j;
    return NO_COLUMN;
}

static int by_size(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The k-th of `count` places out of `all`, in a sample that follows no period. */
static size_t scattered(size_t k, size_t count, size_t all) {
    return count == all ? k : k * 2654435761u % all;
}

bool counts_steps(const table *from, size_t column) {
    size_t steps = from->values.rows - 1;
    size_t count = steps < STEPS_GLANCED ? steps : STEPS_GLANCED;
    double sorted[STEPS_GLANCED];
    for (size_t k = 0, falls = 0; k < count; k++) {
        size_t row = scattered(k, count, steps);
        sorted[k] =
            fmax(0, element(&from->values, row + 1, column) - element(&from->values, row, column));
        falls += sorted[k] == 0;
        if (falls > count / 20)
            return false;
    }
    qsort(sorted, count, sizeof *sorted, by_size);
    return count >= FEWEST_STEPS && sorted[count * 9 / 10] <= 1.5 * sorted[count / 10];
}

bool is_row_number(const table *from, size_t column) {
    const rc_array *values = &from->values;
    double first = element(values, 0, column) - (double)file_row(from, 0);
    return (first == 0 || first == 1) && values->rows > 1 && column != usual_time_column(from) &&
           element(values, 1, column) == element(values, 0, column) + 1;
}

size_t best_clock(const table *from, selection counters) {
    for (size_t k = 0; k < counters.count; k++)
        if (!is_row_number(from, counters.columns[k]))
            return counters.columns[k];
    return counters.count ? counters.columns[0] : NO_COLUMN;
}

double seconds_in_unit(const table *from, size_t column) {
    if (is_word(from, 0, column))
        return 1;
    double named = from->names ? unit_of(span_of(from->names[column])) : 0;
    return named || !from->units ? named : unit_of(span_of(from->units[column]));
}

/* Draws a line through two rows' times, and puts the rows from `first` up to `end` on it. */
static void fill_times(double *times, size_t a, size_t b, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        times[i] = times[a] + (times[b] - times[a]) * ((double)i - (double)a) / (double)(b - a);
}

double *read_times(const table *from, size_t column, bool named) {
    size_t rows = from->values.rows, present = 0, last = 0, before_last = 0;
    bool day_first = has_day_first(from, column);
    if (!named && isnan(time_at(from, 0, column, day_first)) &&
        isnan(time_at(from, rows / 2, column, day_first)))
        return NULL;
    double *times = TAKE(double, rows + 1);
    for (size_t i = 0; i < rows; i++) {
        times[i] = time_at(from, i, column, day_first);
        if (isnan(times[i]) && (is_word(from, i, column) || i - present >= rows / 4))
            refuse_cell(from, i, column);
        if (isnan(times[i]))
            continue;
        if (present)
            fill_times(times, last, i, last + 1, i);
        if (++present == 2)
            fill_times(times, last, i, 0, last);
        before_last = last;
        last = i;
    }
    fill_times(times, before_last, last, last + 1, rows);
    return times;
}
