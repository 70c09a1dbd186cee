/* A recording, gathered from the files and columns that the command line names. */
#ifndef COMMAND_RECORDING_H
#define COMMAND_RECORDING_H

#include "gather/parts.h"
#include "gather/splits.h"

typedef struct recording {
    rc_array values[SIDES];      /* all files, one below the other; no columns if not asked for */
    splits trials;               /* whose lengths are those of the series */
    const size_t *state_lengths; /* longer than those, if the states are a trace of symbols */
    const char *name;            /* of the files */
    const char *about;           /* the columns used, in a line */
    const char *notes;           /* one a line */

    part *parts; /* one for each table, or each pair of them */
    size_t part_count;
} recording;

extern const role input_role, target_role, state_role;

/* Either role may be NULL. With both, missing values are left for the library to judge. */
recording read_recording(const arguments *given, const role *series, const role *states);

/* The name of one of the columns of `values[which]`. */
const char *recorded_label(const recording *read, side which, size_t column);

/* Where an element of `values[which]` came from; `from` is NULL if there is no such row. The column
 * may be NO_COLUMN. */
origin find_origin(const recording *read, side which, size_t row, size_t column);

#endif
