/* Folding a trace into one row for each step of its input. */
#ifndef RC_TRACE_FOLD_H
#define RC_TRACE_FOLD_H

#include "base/options.h"
#include "base/view.h"
#include "regress/selection.h"

/* A recording as it was given. The arrays have passed rc_check_shape, and need not be finite. */
typedef struct rc_unfolded {
    rc_array series, states;
    rc_trials trials;       /* of the series */
    rc_trials state_trials; /* as many; or {0}, for lengths in the same proportions */
    bool targets; /* the series holds supplied targets, such as labels, which are not taken for a
                     held input unless a hold is given */
} rc_unfolded;

/* A recording with one row a step. Unless `folded`, the arrays and the trials are those given, and
 * all else is empty but the note, which may say that the input looks like a trace. */
typedef struct rc_fold {
    bool folded;
    rc_array series; /* packed column-major, in the arena; NaN for a step with no finite sample */
    rc_array states; /* in the arena, or a view of those given; node j of channel c is column
                        j * channels + c */
    rc_trials trials;
    double hold, latency;
    size_t nodes;
    char note[480];

    const size_t *series_origins, *state_origins; /* where each row starts in the arrays given */
    size_t series_span, state_span;               /* and how many of their rows it covers */
} rc_fold;

/* Folds the recording if it is a trace. Refuses lengths that fit neither a recording nor a trace,
 * and a trace whose steps cannot be read. */
rc_status rc_fold_trace(rc_arena *arena, const rc_unfolded *given, const rc_options *options,
                        rc_fold *fold);

/* A finding in the folded arrays, with its rows and channel as they are in the arrays given. One
 * that concerns both sides gets the rows of the series. Changes nothing unless `fold->folded`. */
rc_finding rc_unfold_finding(const rc_fold *fold, rc_finding finding);

#endif
