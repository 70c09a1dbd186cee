/* A recording, gathered from the files and columns that the command line names. */
#ifndef COMMAND_RECORDING_H
#define COMMAND_RECORDING_H

#include "arguments.h"
#include "pieces.h"

typedef enum side {
    SERIES, /* the input, or the targets */
    STATES,
    SIDES
} side;

typedef struct recording {
    rc_array values[SIDES]; /* all files, one below the other; no columns if not asked for */
    pieces trials;
    const char *name;  /* of the files */
    const char *about; /* the columns used, in a line */
    const char *notes; /* one a line */

    struct part *parts; /* one for each table, or each pair of files */
    size_t part_count;
} recording;

/* The options that name a side's files and columns. */
typedef struct role {
    const char *files, *columns;
} role;

extern const role input_role, target_role, state_role;

/* Either role may be NULL. With both, missing values are left for the library to judge. */
recording read_recording(const arguments *given, const role *series, const role *states);

/* The name of one of the columns of `values[which]`. */
const char *recorded_label(const recording *read, side which, size_t column);

/* A cell of a file. */
typedef struct origin {
    const table *from;
    size_t row, column;
} origin;

/* Where an element of `values[which]` came from; `from` is NULL if there is no such row. The column
 * may be NO_COLUMN. */
origin find_origin(const recording *read, side which, size_t row, size_t column);

/* How the options say that files are to be read. */
reading get_reading(const arguments *given);

#endif
