/* How the sketch of the states responds to one white series, at many shifts. */
#ifndef RC_RECORDING_RESPONSE_H
#define RC_RECORDING_RESPONSE_H

#include "recording/recording.h"

/* Bounded scores of the states and of an input channel, by row. */
typedef struct rc_scores {
    rc_array states; /* row-major */
    const double *input;
    double variance; /* of the product of an input score and a state's, were they unrelated */
} rc_scores;

/* At each lag from `first_lag` on. Negative lags look ahead. */
typedef struct rc_response {
    ptrdiff_t first_lag;
    rc_buffer means;   /* lags x directions: of states[t] input[t - lag], in its deviations */
    double *pairs;     /* how many products each mean has */
    double *strengths; /* the squared norm of the means, or 0 where chance could explain it */
} rc_response;

/* Measures the response over `rows` at lags -ahead to `back`. Chance makes any lag stand out in 1
 * case of 10,000. */
rc_status rc_measure_response(rc_arena *arena, rc_scores probe, rc_rows rows, size_t ahead,
                              size_t back, rc_response *response);

/* The means at a lag; NULL if it was not measured. */
const double *rc_response_at(const rc_response *response, ptrdiff_t lag);

/* A few spikes may meet by chance. So a lag that a finding rests on must also stand out from the
 * scatter of its own products, which takes some 25 rows that bear it out. */
bool rc_is_borne_out(rc_scores probe, rc_rows rows, const rc_response *response, ptrdiff_t lag);

/* Fills `lags` with up to `most` of the lags that stand out, strongest first. */
size_t rc_strongest_lags(const rc_response *response, size_t most, ptrdiff_t *lags);

/* Fills `pairs`, which is zero, with the number of rows for which each lag lies within the trial.
 */
void rc_count_pairs(rc_rows rows, ptrdiff_t first_lag, size_t lags, double *pairs);

/* Adds to `out` the products of the columns with each lag of a series, over `rows`. */
rc_status rc_add_lagged(rc_arena *arena, rc_array columns, const double *series, rc_rows rows,
                        ptrdiff_t first_lag, rc_buffer out);

#endif
