#ifndef COMMAND_READ_EDGES_H
#define COMMAND_READ_EDGES_H

#include "read/entries.h"
#include "read/table.h"

/* What the two names on a line of an edge list are. */
typedef enum direction {
    FROM_TO,
    TO_FROM,
    BOTH_WAYS
} direction;

/* Lines of two names, and then any weight and attributes. Nodes are numbered as they first appear.
 */
matrix parse_edges(const char *name, span bytes, reading how, direction way);

#endif
