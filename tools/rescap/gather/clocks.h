/* Pairing the rows of two files by their times. */
#ifndef COMMAND_GATHER_CLOCKS_H
#define COMMAND_GATHER_CLOCKS_H

#include "read/table.h"

/* A table and its column of times, which may be NO_COLUMN. */
typedef struct timed {
    table *rows;
    size_t column;
} timed;

/* Whose rows are still evenly spaced after a join. */
typedef enum pace {
    SAME_PACE,
    PACE_OF_FIRST, /* each of its rows has the last row of the second within its step */
    PACE_OF_SECOND /* each row of the first is repeated for the rows within its step */
} pace;

/* Keeps the rows of both tables that belong together, and adds what it did to the notes. The second
 * may be faster if `may_differ`. Clocks that cannot be compared leave the tables as they are. */
pace join_by_clocks(timed first, timed second, bool may_differ, const char **notes);

#endif
