/* Filling a result from regressions on lags or on supplied targets. */
#ifndef RC_CAPACITY_CURVES_H
#define RC_CAPACITY_CURVES_H

#include "capacity/recording.h"
#include "estimate/ipc.h"
#include "input/bounds.h"

/* Fills the memory and forecasting curves, the bounds, the method and the notes, after
 * rc_describe_states. A regression without influences gives no errors. */
rc_status rc_fill_memory(rc_capacity *result, const rc_regression *fit, const rc_lags *lags,
                         const rc_bounds *bounds, const rc_options *options);

/* The sum of the memory or forecasting curve, and its standard error. */
rc_total rc_sum_lags(const rc_regression *fit, const rc_lags *lags, rc_curve curve);

/* Makes room for the readouts of all lags, and sets `weights` to the part that holds their weights.
 */
rc_status rc_begin_readouts(rc_capacity *result, const rc_lags *lags, size_t states,
                            rc_buffer *weights);

/* Takes the readouts, the fit's means and the curves by input from the input's independent
 * directions to the channels that are a `mixture` of them. */
rc_status rc_mix_channels(rc_capacity *result, rc_array mixture, const rc_lags *lags,
                          rc_regression *fit, const rc_options *options);

/* Sets the offsets, from the states' center and the mean of each lag. Unless `frame` is NULL, first
 * takes the weights and means from its units to the input's. */
void rc_finish_readouts(rc_capacity *result, const rc_lags *lags, const rc_frame *frame,
                        const double *center, const double *means);

/* Fills the curve by target, and the method. */
rc_status rc_fill_targets(rc_capacity *result, const rc_regression *fit, size_t targets,
                          const rc_options *options);

#endif
