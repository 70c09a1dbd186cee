/* Pairing the rows of two files by their times. */
#ifndef COMMAND_GATHER_CLOCKS_H
#define COMMAND_GATHER_CLOCKS_H

#include "read/table.h"

/* A table and its column of times, which may be NO_COLUMN. */
typedef struct timed {
    table *rows;
    size_t column;
} timed;

/* Keeps the rows of both tables that belong together, and adds what it did to the notes. If
 * `may_hold`, a row of the first is repeated for all rows of the second that fall within its step;
 * returns whether that was done. Clocks that cannot be compared leave the tables as they are. */
bool join_by_clocks(timed first, timed second, bool may_hold, const char **notes);

#endif
