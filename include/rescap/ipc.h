/* Further results of an IPC estimate: how the states' response changes with time, and
 * how much of it is lost in noise. */
#ifndef RESCAP_IPC_H
#define RESCAP_IPC_H

#include <rescap/capacity.h>

#ifdef __cplusplus
extern "C" {
#endif

/** If `wanted` is not 0, each IPC target is also tried times a sinusoid of the time since its trial
 * began (Kubota, Takahashi and Nakajima 2021). Up to 8 frequencies are found from the states.
 * Default: 0. */
RC_API rc_status rc_options_set_time_variant(rc_options *options, int wanted);

/** The part of the total that lies in time-variant targets. NaN unless they were wanted. */
RC_API double rc_capacity_time_variant(const rc_capacity *capacity);

/** For each point of RC_CURVE_TARGETS, the frequency of its sinusoid in cycles per step, or 0 if it
 * has none. A point holds both phases. Borrowed from the result; NULL unless they were wanted. */
RC_API const double *rc_capacity_frequencies(const rc_capacity *capacity);

/** The signal-to-noise ratio, in variance, of each eigentask (Hu et al. 2023) in a single trial:
 * one for each direction of the states, in falling order, and 0 where the signal is not
 * significant. Borrowed from an IPC result whose input repeats, and otherwise NULL. Sets `*count`.
 */
RC_API const double *rc_capacity_signal_to_noise(const rc_capacity *capacity, size_t *count);

/** The total capacity to expect from states that are averaged over `shots` trials: the sum of
 * 1 / (1 + 1 / (shots r)) over those ratios r. NaN if there are none, or `shots` is not positive.
 */
RC_API double rc_capacity_with_shots(const rc_capacity *capacity, double shots);

#ifdef __cplusplus
}
#endif
#endif
