/* Picking columns by name, number or pattern. */
#ifndef COMMAND_COLUMNS_H
#define COMMAND_COLUMNS_H

#include "read/table.h"

typedef struct selection {
    size_t *columns, count;
} selection;

/* The column of exactly this name, or else of this name in another case, or else NO_COLUMN. */
size_t name_column(const table *from, const char *name);

/* The columns that a list picks, in its order and each once; with no list, all of them. Patterns
 * and "all" pass over the columns that `taken` marks and those that a header leaves unnamed. */
selection pick_columns(const table *from, const char *list, const bool *taken);

/* Takes the `unwanted` out of `picked`. */
void remove_columns(const table *from, selection *picked, selection unwanted);

/* Such as "x1, x2, x3 and 9 more". */
const char *list_columns(const table *from, selection picked, size_t most);

#endif
