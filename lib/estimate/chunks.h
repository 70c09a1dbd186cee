/* From the estimate of a chunk of rows to its summary, and from merged summaries to an estimate. */
#ifndef RC_ESTIMATE_CHUNKS_H
#define RC_ESTIMATE_CHUNKS_H

#include "estimate/ipc.h"
#include "estimate/summary.h"
#include "regress/regression.h"

/* Summarises a regression on `each` targets for every column of a frame, in the columns' own units.
 */
rc_status rc_summarise_regression(rc_arena *arena, const rc_whitening *whitening, size_t states,
                                  const rc_regression *fit, const rc_frame *frame, size_t each,
                                  rc_summary *summary);

/* Whitens a summary, and makes the regression of all its rows. That has no influences or norms.
 * `white` is as in rc_regress. */
rc_status rc_regress_summary(rc_arena *arena, const rc_summary *summary, bool white,
                             const rc_options *options, rc_whitening *whitening,
                             rc_regression *fit);

/* Scans all targets of a pool in some rows, and summarises them in the pool's order. `basis` has
 * the polynomials of these rows. */
rc_status rc_summarise_scan(rc_arena *arena, const rc_pool *pool, const rc_polynomials *basis,
                            rc_array states, rc_rows rows, const rc_options *options,
                            rc_summary *summary);

/* Whitens a summary of that kind, and judges its targets in one round. The estimate must be started
 * with the same window. */
rc_status rc_judge_summary(rc_arena *arena, const rc_summary *summary, rc_whitening *whitening,
                           rc_ipc *ipc);

#endif
