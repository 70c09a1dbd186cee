/* The time from the start of a step to the start of its response. */
#ifndef RC_TRACE_LATENCY_H
#define RC_TRACE_LATENCY_H

#include "base/options.h"
#include "base/view.h"
#include "trace/grid.h"

/* `symbols` has a row for each step of the grid, whose runs lie in the samples of `states`. Sets
 * `*latency` to NaN if the states show no response. */
rc_status rc_find_latency(rc_arena *arena, rc_array symbols, const rc_grid *grid, rc_array states,
                          const rc_options *options, double *latency);

#endif
