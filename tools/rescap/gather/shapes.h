/* Which axes of an array are trials, time and channels. The shape of the input decides. */
#ifndef COMMAND_GATHER_SHAPES_H
#define COMMAND_GATHER_SHAPES_H

#include "read/source.h"

/* Turns the tables of an input and of its states into one pair for each trial, with rows for time
 * and columns for channels. Adds to the notes how it read an array of three dimensions or more. */
void pair_shapes(tables *series, tables *states, const char **notes);

/* The same for a source with no other to compare it with. Unless it `has_trials`, its first axis
 * runs over the rows. */
void arrange_alone(tables *all, bool has_trials, const char **notes);

#endif
