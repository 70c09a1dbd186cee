/* From the files that the command line names to parts, each with a table for each side. */
#ifndef COMMAND_GATHER_PARTS_H
#define COMMAND_GATHER_PARTS_H

#include "arguments.h"
#include "gather/columns.h"

typedef enum side {
    SERIES, /* the input, or the targets */
    STATES,
    SIDES
} side;

/* The options that name a side's files and columns. */
typedef struct role {
    const char *files, *columns;
} role;

/* In a table that holds both sides, the two point to the same place. */
typedef struct part {
    table *tables[SIDES];
    bool *taken[SIDES];
    bool is_picked[SIDES]; /* the side's list of columns was applied to each of its files */
    selection picked[SIDES];
    selection counters[SIDES];          /* columns that rise in even steps, and have no other use */
    size_t times[SIDES], labels[SIDES]; /* the columns of the time and the trial, or NO_COLUMN */
} part;

typedef struct part_list {
    part *at;
    size_t count, room;
} part_list;

/* Reads the files. A role may be NULL. */
part_list open_parts(const arguments *given, const role *const roles[SIDES], const char **notes);

/* How the options say that files are to be read. */
reading get_reading(const arguments *given);

#endif
