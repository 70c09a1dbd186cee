/* A delay line with random weights lies within 1e-16 of a system of lower rank, but only if its
 * zeros may change. Storage leaves zeros and tiny entries as exact as large ones, and double
 * precision does not. So for a sparse or graded matrix, the staircase is climbed again in more
 * bits, with twins whose entries move only by a share of themselves. */
#ifndef RC_LINEAR_ENTRYWISE_H
#define RC_LINEAR_ENTRYWISE_H

#include "linear/modular.h"

/* On the exact rank. */
typedef enum rc_verdict {
    RC_IN_DOUBT, /* or not tried */
    RC_BELIEVED, /* it holds if the tiniest entries are right, or nothing speaks against it */
    RC_SURE
} rc_verdict;

/* It takes more time if the verdict is `decisive`. */
rc_status rc_judge_entrywise(rc_arena *arena, const rc_pair *pair, const rc_krylov *krylov,
                             bool decisive, const rc_options *options, rc_verdict *verdict);

#endif
