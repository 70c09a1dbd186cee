/* The samples of each step as virtual nodes. */
#ifndef RC_TRACE_NODES_H
#define RC_TRACE_NODES_H

#include "base/options.h"
#include "base/view.h"
#include "trace/grid.h"

/* Cuts each step into `nodes` equal parts, and averages the trace over each. `folded` has a row for
 * each step, and node j of channel c in column j * channels + c. It is a view of the trace if that
 * will do, and otherwise in the arena. The steps lie within their trials. */
rc_status rc_average_nodes(rc_arena *arena, rc_array trace, const rc_grid *grid, size_t nodes,
                           const rc_options *options, rc_array *folded);

#endif
