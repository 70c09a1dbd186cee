/* From what the command line names, such as run.csv or run.h5:/x, to tables. The contents of a file
 * decide its format. */
#ifndef COMMAND_READ_SOURCE_H
#define COMMAND_READ_SOURCE_H

#include "read/table.h"

typedef struct tables {
    table *at;
    size_t count;
} tables;

/* The file of "FILE:NAME". Sets `*member` to the name, or to NULL if the source is a plain path. */
const char *source_path(const char *source, const char **member);

/* The bytes of a source. Those of a container are the arrays that it picks, as .npy files. */
span read_source(const char *source);

/* One table, or one for each trial that a name such as train{*}.x picks. */
tables parse_tables(const char *source, span bytes, reading how);

#endif
