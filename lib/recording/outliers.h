/* Telling outliers from a heavy tail. */
#ifndef RC_RECORDING_OUTLIERS_H
#define RC_RECORDING_OUTLIERS_H

#include "regress/selection.h"

enum {
    RC_REFERENCE_SPACINGS = 20 /* that show the tail of the ordinary sizes */
};

/* Rows first up to end, which stand out together, most of all at `peak`. */
typedef struct rc_event {
    double size;
    size_t first, end, peak;
    double sign;
} rc_event;

typedef struct rc_events {
    rc_event *list;
    size_t count, room;
    double ordinary; /* what an outlier exceeds */
} rc_events;

rc_status rc_add_event(rc_arena *arena, rc_events *events, rc_event event);

/* Sorts events of positive size from the largest down, and keeps those that do not continue the
 * tail of the others. Of sizes from a tail no heavier than a power law, it keeps any in 1 case of
 * 1000. */
rc_status rc_keep_outliers(rc_arena *arena, rc_events *events);

/* The size that four fifths of the values stay below, from a sample. */
double rc_ordinary_size(const double *values, size_t rows);

/* The outliers among the runs of rows whose `values` are large in size, each cut to its rows that
 * are not ordinary. */
rc_status rc_find_outliers(rc_arena *arena, const double *values, rc_trials trials,
                           rc_events *events);

#endif
