/* Folding a trace, which has many samples for each step of its input, into one row a step. The
 * estimators do this themselves; these calls give the folded arrays. */
#ifndef RESCAP_TRACE_H
#define RESCAP_TRACE_H

#include <rescap/array.h>
#include <rescap/finding.h>
#include <rescap/options.h>
#include <rescap/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A folded trace. Immutable, so threads may share it. */
typedef struct rc_trace rc_trace;

/** Folds `states` (samples x channels) as rc_capacity_memory would, by the options' hold, latency
 * and nodes. `series` is the input: either as long as the states and held on a regular grid, or one
 * row for each step. Trial i is the next lengths[i] rows of the series and the next
 * state_lengths[i] of the states. NULL for `lengths` means one trial, and for `state_lengths`
 * lengths in the same proportions. All arguments are borrowed, and the caller owns the trace. A
 * recording that is not a trace gives a hold of 1, and no arrays. A trace whose steps are not clear
 * is refused. */
RC_API rc_status rc_trace_fold(rc_trace **trace, const rc_array *series, const rc_array *states,
                               const size_t *lengths, const size_t *state_lengths, size_t trials,
                               const rc_options *options);

/** Frees a trace. Accepts NULL. */
RC_API void rc_trace_free(rc_trace *trace);

/** The samples in a step, which need not be an integer. */
RC_API double rc_trace_hold(const rc_trace *trace);

/** The samples from the start of a step to the start of its response. */
RC_API double rc_trace_latency(const rc_trace *trace);

/** The values kept of each step and channel. */
RC_API size_t rc_trace_nodes(const rc_trace *trace);

/** The input, with one row a step, borrowed from the trace. NULL if nothing was folded. To measure
 * the folded arrays, set the hold to 1. */
RC_API const rc_array *rc_trace_series(const rc_trace *trace);

/** The states, with one row a step, borrowed from the trace. Column j * channels + c is node j of
 * channel c. NULL if nothing was folded. */
RC_API const rc_array *rc_trace_states(const rc_trace *trace);

/** The rows of each folded trial, borrowed from the trace. Sets `*trials` to their number, which
 * leaves out any that hold no whole step. NULL and 0 if nothing was folded. */
RC_API const size_t *rc_trace_lengths(const rc_trace *trace, size_t *trials);

/** For each folded row, the row at which it starts in the states as given (RC_SIDE_STATES) or else
 * in the series as given. Borrowed from the trace. NULL if nothing was folded. */
RC_API const size_t *rc_trace_origins(const rc_trace *trace, rc_side side);

/** What was done, in one line of plain words; empty if nothing. Borrowed from the trace. */
RC_API const char *rc_trace_note(const rc_trace *trace);

#ifdef __cplusplus
}
#endif
#endif
