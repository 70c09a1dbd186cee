/* The time from the start of a step to the start of its response. */
#ifndef RC_TRACE_LATENCY_H
#define RC_TRACE_LATENCY_H

#include "base/options.h"
#include "base/view.h"
#include "trace/grid.h"

typedef struct rc_response {
    double latency;  /* NaN if the states show no response */
    double strength; /* the greatest squared correlation of a part of a step with its symbol */
    bool doubtful;   /* the symbols can be forecast, which looks like an early response */
} rc_response;

/* The runs of the grid lie in the samples of `states`. A run's symbols start in row `first_step`;
 * the runs need not adjoin there. */
rc_status rc_find_latency(rc_arena *arena, rc_array symbols, const rc_grid *grid, rc_array states,
                          const rc_options *options, rc_response *response);

#endif
