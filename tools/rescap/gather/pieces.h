/* Where a file's rows stop following each other: at a new trial, or at a gap in time. */
#ifndef COMMAND_PIECES_H
#define COMMAND_PIECES_H

#include "gather/columns.h"

/* What was found in all the files so far. */
typedef struct pieces {
    size_t *lengths, count;
    size_t gaps;
    size_t empty_rows, text_lines; /* places where they split the rows */
    const char *first_text;        /* the row below the first such line */
    double missing;                /* rows that would have filled the gaps */
    const char *first_gap;         /* its place */
    const char *irregular;         /* a note, if the time stamps could not be relied on */

    /* The mean step of a clock, in its own unit; of the last one searched if none is set here. */
    const table *clock;
    size_t clock_column;
    double step;
} pieces;

/* The column with a usual name for the time or the trial, or NO_COLUMN. Times of day need none. */
size_t usual_time_column(const table *from);
size_t usual_trial_column(const table *from);

/* Whether a column rises in even steps, as a clock or a row number does, whatever it is called. */
bool counts_steps(const table *from, size_t column);

/* Whether a column of even steps merely numbers the rows, from 0 or 1. */
bool is_row_number(const table *from, size_t column);

/* The first of such columns that does more than that, or else the first, or else NO_COLUMN. */
size_t best_clock(const table *from, selection counters);

/* The unit of a clock, if its name, the line of units or its times of day show it; otherwise 0. */
double seconds_in_unit(const table *from, size_t column);

/* The time of each row; a missing one lies evenly between its neighbours. A column that does not
 * hold times is an error if the user `chose` it, and otherwise gives NULL. */
double *read_times(const table *from, size_t column, bool chose);

/* Marks the rows below a line of text. */
void mark_text_lines(const table *from, bool *starts, pieces *found);

/* Marks the rows below an empty one or a comment, unless the file is spaced out all through. */
void mark_empty_rows(const table *from, bool *starts, pieces *found);

/* Marks the rows whose label differs from the one above. */
void mark_trials(const table *from, size_t column, bool *starts);

/* Writes the lengths of the trials that start at the marked rows and at row 0, and counts them. */
size_t list_lengths(const bool *starts, size_t rows, size_t *lengths);

/* Marks the rows that follow a gap or a step back. A `longest_step` of 0 is found from the steps.
 * A column that does not hold times is an error if the user `chose` it, and otherwise a note. */
void mark_gaps(const table *from, size_t column, bool chose, double longest_step, bool *starts,
               pieces *found);

#endif
