/* Lining up the two sides of a part, and splitting it into trials. */
#ifndef COMMAND_GATHER_TRIALS_H
#define COMMAND_GATHER_TRIALS_H

#include "gather/parts.h"
#include "gather/splits.h"

/* Finds the columns of times and of trials, and marks them as taken. */
void find_markers(const arguments *given, part *one);

/* Keeps clocks and row numbers from all but a pick by name or number. */
void find_counters(const arguments *given, part_list all);

/* Joins the sides by their clocks, and adds the trials of each side to `found`. The sides' trials
 * differ in length only where a series of symbols comes with a longer trace. */
void split_part(const arguments *given, part *one, splits found[SIDES], const char **notes);

#endif
