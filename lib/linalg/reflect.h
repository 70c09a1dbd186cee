/* The decompositions of dense.h by the kernels, for matrices that fit the caches. They use one
 * thread, whatever the BLAS's setting. Larger ones go to LAPACK, whose blocked methods then win. */
#ifndef RC_LINALG_REFLECT_H
#define RC_LINALG_REFLECT_H

#include "base/arena.h"

enum {
    RC_LARGEST_UNBLOCKED = 512 /* the shorter side */
};

rc_status rc_unblocked_eigen(rc_arena *arena, double *a, size_t n, double *values);
rc_status rc_unblocked_svd(rc_arena *arena, double *a, size_t rows, size_t columns, double *values,
                           double *u, double *vt);
rc_status rc_unblocked_qr(rc_arena *arena, double *a, size_t rows, size_t columns, double *r);

#endif
