/* Diagonal matrices, real or complex. A complex state is two real ones, its real part and then its
 * imaginary part, on which a + ib acts as the block (a, -b; b, a). */
#ifndef RC_SYSTEM_DIAGONAL_H
#define RC_SYSTEM_DIAGONAL_H

#include "system/sliced.h"

#include <complex.h>

/* Points `*values` at the eigenvalues of a matrix made of such blocks and of single entries, in the
 * arena: a + ib and then a - ib for a block. NULL for any other matrix. */
rc_status rc_diagonal_of(rc_arena *arena, const rc_sliced *a, double complex **values);

/* The inverse: the matrix with these `n` eigenvalues, in the arena. */
rc_status rc_slice_diagonal(rc_arena *arena, const double complex *values, size_t n, rc_sliced *a);

/* The number of states in the block that starts with this eigenvalue. */
static inline size_t rc_block_size(double complex value) {
    return cimag(value) != 0 ? 2 : 1;
}

#endif
