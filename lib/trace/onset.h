/* The search for a response among all lags of whole steps. */
#ifndef RC_TRACE_ONSET_H
#define RC_TRACE_ONSET_H

#include "base/options.h"
#include "trace/probe.h"
#include "trace/signal.h"

enum {
    RC_STEP_CELLS = 8, /* in which a step is read */
    RC_WITNESSES = 8
};

/* A channel of the states that responds early. The others have a rank of 0. */
typedef struct rc_witness {
    rc_signal signal;
    double rank;
} rc_witness;

typedef struct rc_onset {
    double step;     /* the lag in which the response starts, or NaN if there is none */
    double strength; /* the greatest squared correlation at any lag */
    double chance;   /* a squared correlation that is significant */
    rc_witness witnesses[RC_WITNESSES];
} rc_onset;

/* The probe must have news. */
rc_status rc_find_onset(rc_arena *arena, const rc_probe *probe, rc_array states,
                        const rc_options *options, rc_onset *onset);

/* The mean of `width` samples from a time on; 0 outside the trial. */
static inline double rc_cell_at(const rc_signal *signal, const rc_run *run, double time,
                                size_t width) {
    ptrdiff_t first = rc_nearest(time);
    bool inside = rc_run_holds(run, (rc_samples){first, first + (ptrdiff_t)width});
    return inside ? rc_cell(signal, (size_t)first, width) : 0;
}

#endif
