/* Capacities of a stream too long to store. The storage does not grow with its length. */
#ifndef RESCAP_ACCUMULATOR_H
#define RESCAP_ACCUMULATOR_H

#include <rescap/array.h>
#include <rescap/capacity.h>
#include <rescap/options.h>
#include <rescap/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Changes with each push, so one thread at a time may use it. It keeps no progress callback: to
 * follow or stop a stream, push it in parts. */
typedef struct rc_accumulator rc_accumulator;

/** Starts a memory estimate, owned by the caller. The options (copied) must set the lags. */
RC_API rc_status rc_accumulator_memory(rc_accumulator **accumulator, size_t channels, size_t states,
                                       const rc_options *options);

/** Starts an IPC estimate, owned by the caller. The options (copied) must set the maximum delays.
 * A basis that is not declared is chosen from the first chunk. */
RC_API rc_status rc_accumulator_ipc(rc_accumulator **accumulator, size_t channels, size_t states,
                                    const rc_options *options);

/** Frees an accumulator. Accepts NULL. */
RC_API void rc_accumulator_free(rc_accumulator *accumulator);

/** Adds the next rows of the input (rows x channels) and the states (rows x N), both borrowed.
 * Glitches, missing values and chunks that cannot be measured are set aside, as findings of the
 * result. A push that is refused adds nothing. */
RC_API rc_status rc_accumulator_push(rc_accumulator *accumulator, const rc_array *series,
                                     const rc_array *states);

/** Adds all that `trial` has seen, as separate trials. It must have the same sizes and options,
 * and another input, and is left as it was. */
RC_API rc_status rc_accumulator_merge(rc_accumulator *accumulator, const rc_accumulator *trial);

/** The capacities of the rows so far, owned by the caller. Pushing may go on afterwards. */
RC_API rc_status rc_accumulator_read(const rc_accumulator *accumulator, rc_capacity **capacity);

#ifdef __cplusplus
}
#endif
#endif
