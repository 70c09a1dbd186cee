/* Where a file's rows stop following each other: at a new trial, or at a gap in time. */
#ifndef COMMAND_GATHER_SPLITS_H
#define COMMAND_GATHER_SPLITS_H

#include "gather/time_columns.h"

/* What was found in all the files so far. */
typedef struct splits {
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
} splits;

/* Marks the rows below a line of text. */
void mark_text_lines(const table *from, bool *starts, splits *found);

/* Marks the rows below an empty one or a comment, unless the file is spaced out all through. */
void mark_empty_rows(const table *from, bool *starts, splits *found);

/* Marks the rows whose label differs from the one above. */
void mark_trials(const table *from, size_t column, bool *starts);

/* Writes the lengths of the trials that start at the marked rows and at row 0, and counts them. */
size_t list_lengths(const bool *starts, size_t rows, size_t *lengths);

/* Marks the rows that follow a gap or a step back. A `longest_step` of 0 is found from the steps.
 * A column that does not hold times is an error if the user `named` it, and otherwise a note. */
void mark_gaps(const table *from, size_t column, bool named, double longest_step, bool *starts,
               splits *found);

#endif
