/* The independent values of which a correlated input is a linear filter. */
#ifndef RC_ESTIMATE_SOURCES_H
#define RC_ESTIMATE_SOURCES_H

#include "recording/recording.h"

/* White, uncorrelated channels, each as near to one of the recording's as it can be. */
typedef struct rc_sources {
    double *values; /* packed column-major, with the shape of the recording's input */
    size_t lead;    /* the rows at the start of each of its trials that have none, and hold 0 */
} rc_sources;

/* Refuses an input that its past fixes, or whose innovations depend on that past in any other way
 * that shows in their first powers. */
rc_status rc_find_sources(rc_arena *arena, const rc_recording *recording, rc_sources *sources);

#endif
