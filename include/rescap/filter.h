/* Running a system: step by step, or a block of rows at a time. */
#ifndef RESCAP_FILTER_H
#define RESCAP_FILTER_H

#include <rescap/system.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Holds a state, so only one thread may use it at a time. */
typedef struct rc_filter rc_filter;

/** Makes a filter, owned by the caller, at the system's initial state. `seed` seeds its noise. The
 * system may be freed before the filter. */
RC_API rc_status rc_filter_create(rc_filter **filter, const rc_system *system, uint64_t seed);

/** Frees a filter. Accepts NULL. */
RC_API void rc_filter_free(rc_filter *filter);

/** Goes back to step 0, at the vector `state` (N, borrowed), or the initial state if it is NULL. */
RC_API rc_status rc_filter_reset(rc_filter *filter, const rc_array *state);

/** Takes one step with `input` (one value for each channel), and allocates nothing. Fills `states`
 * (N) and the readout's `outputs`, unless they are NULL. */
RC_API rc_status rc_filter_step(rc_filter *filter, const double *input, double *states,
                                double *outputs);

/** Takes a step for each row of `series` (rows x channels, borrowed). Fills `states` (rows x N) and
 * `outputs` (rows x outputs), unless they are NULL. The numbers do not depend on how a series is
 * cut into calls. The options give the threads and the progress. */
RC_API rc_status rc_filter_run(rc_filter *filter, const rc_array *series, const rc_buffer *states,
                               const rc_buffer *outputs, const rc_options *options);

#ifdef __cplusplus
}
#endif
#endif
