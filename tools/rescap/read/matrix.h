/* The matrices of a system: tables, Matrix Market files and edge lists. */
#ifndef COMMAND_READ_MATRIX_H
#define COMMAND_READ_MATRIX_H

#include "read/edges.h"
#include "read/source.h"

/* A Matrix Market file, or a table of finite numbers whose rows may have labels. */
matrix parse_matrix(const char *name, span bytes, reading how);

#endif
