/* Signs that a series is a trace, although its rows are about to be taken as steps. */
#ifndef RC_TRACE_MISSED_H
#define RC_TRACE_MISSED_H

#include "base/arena.h"
#include "base/rows.h"

#include <rescap/array.h>

typedef struct rc_missed_steps {
    bool has_clock;   /* the size of its changes is periodic, but its values are not */
    double mean_stay; /* rows at one value, between jumps to unrelated values; 0 for no jumps */
} rc_missed_steps;

/* The trials are the spans. */
rc_status rc_find_missed_steps(rc_arena *arena, rc_array series, rc_rows trials,
                               rc_missed_steps *missed);

#endif
