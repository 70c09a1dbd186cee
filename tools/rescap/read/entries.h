/* A matrix, whole or as a list of its entries. */
#ifndef COMMAND_READ_ENTRIES_H
#define COMMAND_READ_ENTRIES_H

#include "read/view.h"

enum {
    MOST_SPARSE_SIDE = 1000000,
    MOST_DENSE_ENTRIES = 100000000 /* when a sparse matrix has to be written out */
};

typedef struct matrix {
    size_t rows, columns;
    rc_array dense;     /* data is NULL if the matrix is sparse */
    rc_sparse sparse;   /* otherwise unused */
    const char **names; /* of the rows, or NULL */
    rc_array imaginary; /* data is NULL if the matrix is real; otherwise `dense` is the real part */
} matrix;

typedef struct matrix_entry {
    size_t row, column;
    double value;
} entry;

/* The entries come in any order, and repeated ones add up. */
matrix from_entries(const entry *entries, size_t count, size_t rows, size_t columns);

rc_array dense_view(const matrix *from);

#endif
