/* The hold of a trace whose input is known only as symbols, one for each step. */
#ifndef RC_TRACE_PACE_H
#define RC_TRACE_PACE_H

#include "base/options.h"
#include "base/view.h"
#include "regress/selection.h"
#include "trace/latency.h"

/* Lays a grid over the trials of `states`, which are the spans, with a step for each symbol, and
 * finds the response. Its latency is NaN if the states respond at no hold that was tried. */
rc_status rc_find_pace(rc_arena *arena, rc_array symbols, rc_trials trials, rc_array states,
                       rc_rows spans, const rc_options *options, rc_grid *grid,
                       rc_response *response);

/* Trials that were triggered apart each have their own latency. If so, moves their runs so that one
 * latency fits all, finds the response anew, and sets `*moved`. */
rc_status rc_align_trials(rc_arena *arena, rc_array symbols, rc_array states,
                          const rc_options *options, rc_grid *grid, rc_response *response,
                          bool *moved);

#endif
