/* The products of a fit's new targets with the residual, its old targets and each other. */
#ifndef RC_ESTIMATE_OVERLAPS_H
#define RC_ESTIMATE_OVERLAPS_H

#include "estimate/term.h"

/* The terms are `old` ones and then a new one for each column of `products`, which is column-major.
 * Its rows are the residual's directions and then all the terms. */
rc_status rc_overlaps(const rc_problem *problem, const rc_term *terms, size_t old,
                      rc_number_format format, rc_buffer products);

#endif
