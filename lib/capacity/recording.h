/* What the estimates from a recording have in common: choosing rows, and describing the states. */
#ifndef RC_CAPACITY_RECORDING_H
#define RC_CAPACITY_RECORDING_H

#include "capacity/result.h"
#include "recording/recording.h"
#include "regress/lags.h"

/* The states must be an array within the limits, with as many rows as `name` has. */
rc_status rc_check_states(const rc_array *states, size_t rows, const char *name);

/* A regression on `states` channels needs two more rows than that. */
rc_status rc_check_samples(size_t rows, size_t states, size_t given);

/* rc_rows_with_lags, which must leave enough. */
rc_status rc_usable_rows(rc_arena *arena, const rc_recording *recording, size_t delay,
                         size_t horizon, rc_rows *rows);

/* The longest delay that leaves two thirds of the distinct input (half, if it has several trials),
 * and enough rows in all; or the recording's reach, if that is longer. */
size_t rc_longest_affordable(const rc_recording *recording);

/* Cuts rows into `count` groups that share no input. */
rc_status rc_independent_groups(rc_arena *arena, const rc_recording *recording, rc_rows rows,
                                size_t count, rc_rows **groups);

/* Sets the lags that cover the memory curves of `lags->series` and, if `ahead`, the horizon that
 * covers its forecasting curves. `correlation_time` is 1 for a white input, and otherwise bounds
 * how many times its floor exceeds a white one's. `kept` is as for rc_cover_curves. */
rc_status rc_choose_lags(rc_arena *arena, const rc_recording *recording, double correlation_time,
                         bool ahead, rc_lags *lags, rc_whitening *kept);

/* Refuses a window that holds too many targets even if each channel has only `degrees` polynomials.
 */
rc_status rc_check_window_early(size_t channels, size_t degrees, const rc_options *options);

/* Sets the figures and notes that concern the states. */
void rc_describe_states(rc_capacity *result, const rc_whitening *whitening, size_t states,
                        size_t washout);

#endif
