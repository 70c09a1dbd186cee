/* The columns that hold the time or the trial, and reading them. */
#ifndef COMMAND_GATHER_TIME_COLUMNS_H
#define COMMAND_GATHER_TIME_COLUMNS_H

#include "gather/columns.h"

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
 * hold times is an error if the user `named` it, and otherwise gives NULL. */
double *read_times(const table *from, size_t column, bool named);

#endif
