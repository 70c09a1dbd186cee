/* The frequencies at which the states' response to the input changes with time. */
#ifndef RC_ESTIMATE_RHYTHMS_H
#define RC_ESTIMATE_RHYTHMS_H

#include "estimate/scan.h"

enum {
    RC_MOST_RHYTHMS = 8
};

typedef struct rc_rhythms {
    const size_t *times; /* of each row of the recording: the steps since its trial began */
    double frequencies[RC_MOST_RHYTHMS]; /* in radians a step, above 0 and up to pi */
    size_t count;
} rc_rhythms;

/* Adds the frequencies at which the problem's residual holds a polynomial of one of its first
 * `channels`, delayed by at most `reach`, times a sinusoid. Unless `thorough`, it takes a quick
 * look at part of the rows, and adds one rough frequency at most. */
rc_status rc_find_rhythms(const rc_problem *problem, size_t channels, size_t reach, bool thorough,
                          rc_rhythms *rhythms);

/* How many carriers the rhythms have: a cosine each and, but for pi, a sine. */
size_t rc_count_carriers(const rc_rhythms *rhythms);

/* Fills `carriers` with those, of unit variance and `rows` long, and `frequencies` with theirs. */
rc_status rc_make_carriers(rc_arena *arena, const rc_rhythms *rhythms, size_t rows,
                           rc_polynomials *carriers, double *frequencies);

#endif
