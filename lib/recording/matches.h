/* Stretches of one series that agree with earlier ones, beyond what chance gives. */
#ifndef RC_RECORDING_MATCHES_H
#define RC_RECORDING_MATCHES_H

#include "base/arena.h"

/* Rows first up to end repeat those `offset` before. */
typedef struct rc_match {
    size_t first, end, offset;
    double evidence;
} rc_match;

typedef struct rc_matches {
    rc_match *list; /* in order, without overlap */
    size_t count, room;
} rc_matches;

enum {
    RC_SHORTEST_LOOP = 32 /* a shorter one is a periodic drive */
};

/* The series must have zero mean, and is best white. */
rc_status rc_find_matches(rc_arena *arena, const double *series, size_t rows, rc_matches *matches);

#endif
