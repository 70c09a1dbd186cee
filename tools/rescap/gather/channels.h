/* Several files that are the channels of one recording, as oscilloscopes save them. */
#ifndef COMMAND_GATHER_CHANNELS_H
#define COMMAND_GATHER_CHANNELS_H

#include "gather/columns.h"
#include "read/source.h"

/* The columns of a file that are neither its clock nor row numbers. */
selection signal_columns(const table *from);

/* Whether the files cannot be trials: each has a single signal, or no name of one is in all. */
bool must_be_channels(tables files);

/* One table with the clock of the first file that has one, and the columns that `list` picks in
 * each file, or all if it is NULL. A column that several files have beside their own is taken once,
 * and a name that is missing or not unique gets that of its file. `clock` names the clocks, and may
 * be NULL.
 */
table merge_channels(tables files, const char *list, const char *clock, const char **notes);

#endif
