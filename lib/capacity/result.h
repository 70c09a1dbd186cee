/* The result, as the entry points fill it. */
#ifndef RC_CAPACITY_RESULT_H
#define RC_CAPACITY_RESULT_H

#include "base/arena.h"

#include <rescap/capacity.h>

enum {
    RC_CURVES = RC_CURVE_TRIALS + 1,
    RC_FIGURES = RC_FIGURE_RANK_HIGH + 1
};

typedef struct rc_points {
    size_t length;
    double *values, *errors; /* errors may be NULL */
    double *by_input;        /* a row of `length` for each of the result's channels, or NULL */
    double total, total_error, low, high;
} rc_points;

/* A curve that was not measured. */
extern const rc_points rc_no_points;

struct rc_capacity {
    rc_arena arena; /* owns the result and all that it points to */
    rc_kind kind;
    rc_points curves[RC_CURVES];
    double figures[RC_FIGURES];
    uint32_t limits;
    char method[320], notes[4096];
    rc_finding *findings;
    size_t finding_count;

    /* IPC: target i has the factors from factor_starts[i] up to factor_starts[i + 1]. */
    rc_factor *factors;
    size_t *factor_starts;
    double *frequencies, *signal_to_noise; /* as rescap/ipc.h gives them, or NULL */

    /* Memory estimates: a row of N weights and an offset for each channel and each lag, from the
     * horizon back to the longest lag. */
    double *readouts;
    size_t channels;

    struct rc_ratings *ratings; /* regress/worth.h; or NULL */
    struct rc_tasks *tasks;     /* task/scores.h; or NULL */
};

/* Makes a result with no curves, whose totals and figures are NaN. */
rc_status rc_result_create(rc_capacity **result);

/* Ends an entry point: frees the result and clears the pointer unless `status` is success. */
rc_status rc_result_finish(rc_capacity **result, rc_status status);

/* Gives a curve `length` zeros, and as many errors if wanted. */
rc_status rc_result_curve(rc_capacity *result, rc_curve curve, size_t length, bool errors);

/* Adds a one-line note, and raises `limit`, which may be 0. */
__attribute__((format(printf, 3, 4))) void rc_result_note(rc_capacity *result, uint32_t limit,
                                                          const char *format, ...);

#endif
