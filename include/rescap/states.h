/* What the states show by themselves: how many directions they span. */
#ifndef RESCAP_STATES_H
#define RESCAP_STATES_H

#include <rescap/array.h>
#include <rescap/input.h>
#include <rescap/options.h>
#include <rescap/status.h>
#include <rescap/system.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Whitens `states` (rows x N, borrowed), as in Proposition 2.5 of Gonon, Grigoryeva and Ortega
 * (2020): the first `*rank` columns of (states - center) weights have zero mean and unit
 * covariance, and the rest are zero. Fills `white` (rows x N) with that product, `center` (a vector
 * of N) and `weights` (N x N); any of the three may be NULL. */
RC_API rc_status rc_states_whiten(const rc_array *states, size_t *rank, const rc_buffer *white,
                                  const rc_buffer *center, const rc_buffer *weights,
                                  const rc_options *options);

/** Counts the singular values of `states` (rows x N, borrowed, not centred) above `tolerance` times
 * the largest; 0 stands for the usual 1e-6. If each row is the response to an input of its own,
 * that is the kernel rank. If the inputs have the same last values, it is the generalisation rank.
 */
RC_API rc_status rc_states_rank(const rc_array *states, double tolerance, size_t *rank,
                                const rc_options *options);

/** The kernel rank and the generalisation rank of a system (Legenstein and Maass 2007), by
 * rc_states_rank on its last states in 2N runs under samples of a process. For the second, the
 * samples have their last `shared` steps in common. A run lasts for the options' washout, by
 * default 100 steps, before those. */
RC_API rc_status rc_system_kernel_ranks(const rc_system *system, const rc_input *input,
                                        size_t shared, double tolerance, size_t *kernel,
                                        size_t *generalisation, const rc_options *options);

#ifdef __cplusplus
}
#endif
#endif
