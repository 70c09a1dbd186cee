/* Packing a square matrix for the network kernels, and reading it back. No entry is rounded. */
#ifndef RC_SYSTEM_SLICED_H
#define RC_SYSTEM_SLICED_H

#include "base/arguments.h"
#include "kernels/network.h"

enum {
    RC_MOST_VARIABLES = 10000000 /* of a system that forms no N x N matrix */
};

/* Each checks the matrix, and chooses the dense or the sparse form from its content. */
rc_status rc_slice_dense(rc_arena *arena, const rc_array *matrix, rc_sliced *sliced);
rc_status rc_slice_sparse(rc_arena *arena, const rc_sparse *matrix, rc_sliced *sliced);

/* How many values are stored, padding included. */
static inline size_t rc_sliced_count(const rc_sliced *a) {
    return a->starts[a->slices] * RC_SLICE;
}

typedef struct rc_entry {
    size_t row, column;
    double value;
    size_t slice, next; /* where the walk stands */
} rc_entry;

/* Walks over the non-zero entries: for (rc_entry e = {0}; rc_next_entry(a, &e);) */
static inline bool rc_next_entry(const rc_sliced *a, rc_entry *entry) {
    size_t k = entry->next, count = rc_sliced_count(a);
    while (k < count && a->values[k] == 0)
        k++;
    if (k == count)
        return false;
    while (k / RC_SLICE >= a->starts[entry->slice + 1])
        entry->slice++;
    size_t lane = entry->slice * RC_SLICE + k % RC_SLICE;
    entry->row = a->rows ? a->rows[lane] : lane;
    entry->column = a->columns ? a->columns[k] : k / RC_SLICE - a->starts[entry->slice];
    entry->value = a->values[k];
    entry->next = k + 1;
    return true;
}

/* Fills `dense` (N x N) with factor A. */
void rc_unslice(const rc_sliced *a, double factor, rc_buffer dense);

/* A x and A^T x, for vectors padded with zeros. */
void rc_sliced_multiply(const rc_sliced *a, const double *x, double *product);
void rc_sliced_multiply_transposed(const rc_sliced *a, const double *x, double *product);

#endif
