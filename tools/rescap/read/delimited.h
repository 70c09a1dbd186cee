/* The table in a text file. */
#ifndef COMMAND_READ_DELIMITED_H
#define COMMAND_READ_DELIMITED_H

#include "read/table.h"

table parse_delimited(const char *name, span bytes, reading how);

#endif
