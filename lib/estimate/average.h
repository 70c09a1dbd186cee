/* Estimating from rows whose input repeats. */
#ifndef RC_ESTIMATE_AVERAGE_H
#define RC_ESTIMATE_AVERAGE_H

#include "estimate/scan.h"
#include "recording/recording.h"

/* Cuts rows into `count` nearly equal groups, so that all repeats of an input fall into one. */
rc_status rc_group_repeats(rc_arena *arena, rc_rows rows, const rc_copies *repeats, size_t count,
                           rc_rows **groups);

/* Parts rows into about `count` and the rest, so that no input is in both parts. */
rc_status rc_split_repeats(rc_arena *arena, rc_rows rows, const rc_copies *repeats, size_t count,
                           rc_rows *first, rc_rows *rest);

/* Keeps one of the problem's rows for each input, with the mean residual of its repeats. Sets
 * `*noise` to the variance, summed over the states, that differs between repeats; to NaN if too few
 * of the rows repeat to tell. */
rc_status rc_average_repeats(rc_arena *arena, const rc_copies *repeats, rc_problem *problem,
                             double *noise);

#endif
