/* The response of a cascade to impulses, lag by lag. The cascade is cut into RC_ABREAST stretches,
 * each a lag behind the one before, so that they can all move at once. */
#ifndef RC_LINEAR_RESPONSE_H
#define RC_LINEAR_RESPONSE_H

#include "base/view.h"
#include "linear/section.h"

typedef struct rc_response {
    size_t depth; /* the sections in a stretch, with one of zeros at its end */
    size_t channels, runs, padded_runs, outputs;
    size_t steps;
    double *sections, *readout, *records, *states; /* as in kernels/sections.h */
    double *sums;                                  /* of the lags under way */
} rc_response;

/* Starts a run for each row of `impulses`, in the arena. Channels that it has no column for are
 * zero. Unless it has no columns, `readout` is 2 sections x outputs. */
rc_status rc_response_start(rc_arena *arena, const rc_cascade *cascade, rc_array impulses,
                            rc_array readout, rc_response *response);

/* Fills `values` (runs) with the squared norm of the states, or of their readout, at the next lag.
 * False once the response has died out. */
bool rc_response_next(rc_response *response, double *values);

#endif
