/* All that one pass keeps of some rows: the centred states as Q F with Q orthonormal, the targets'
 * coordinates along Q, and the means. Q itself is gone. Matrices are row-major. */
#ifndef RC_ESTIMATE_SUMMARY_H
#define RC_ESTIMATE_SUMMARY_H

#include "regress/whiten.h"

typedef struct rc_summary {
    size_t rows, states, targets;
    size_t directions;     /* columns of Q; at most `states` */
    double *center;        /* states */
    double *factor;        /* directions x states */
    double *coordinates;   /* targets x directions */
    double *means, *norms; /* of each target; the norm is about the mean */
    double *biases; /* times the rows: a polynomial's floor, or a lag's bias beyond rank / rows */
} rc_summary;

/* Makes a summary of no rows, with room for `directions`. */
rc_status rc_summary_take(rc_arena *arena, size_t states, size_t targets, size_t directions,
                          rc_summary *summary);

/* Fills `both`, which has room for as many directions as states, with the summary of the rows of
 * `a` and `b`. It must be neither of them. */
rc_status rc_summary_merge(const rc_summary *a, const rc_summary *b, rc_summary *both);

/* Reveals the rank of a summary's states, and makes the targets' `coordinates` (targets x rank) in
 * the basis that is left. The whitening has no frame. */
rc_status rc_summary_whiten(rc_arena *arena, const rc_summary *summary, rc_whitening *whitening,
                            double **coordinates);

#endif
