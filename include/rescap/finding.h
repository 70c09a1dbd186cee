/* What the examination of a recording finds. */
#ifndef RESCAP_FINDING_H
#define RESCAP_FINDING_H

#include <rescap/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The kinds of finding. Each says what a finding's `value` is. */
typedef enum rc_fault {
    RC_FAULT_MISSING = 0,   /**< NaN, infinity or an overload mark, set aside: the first of them */
    RC_FAULT_GLITCH = 1,    /**< outliers, set aside: the largest of them */
    RC_FAULT_TRANSIENT = 2, /**< the start of a trial, left out: the number of rows */
    RC_FAULT_LEVELS = 3,    /**< trials differ in level: the largest share of a channel's variance
                                 due to that; NaN if the input steps or wanders */
    RC_FAULT_DEPENDENT = 4, /**< the input channels are correlated: their independent directions */
    RC_FAULT_SLIP = 5,  /**< a row is lost or doubled on one side: by how many rows the states are
                           then late, or early if negative */
    RC_FAULT_AHEAD = 6, /**< the states show a random input early: by how many rows at most */
    RC_FAULT_DEAD_TIME = 7, /**< memory after lags that have none: its first lag */
    RC_FAULT_PERIODIC = 8,  /**< the input is periodic: its period in rows */
    RC_FAULT_DRIFT = 9,     /**< stretches disagree: the median of their totals; or, on the input's
                               side, its level changes */
    RC_FAULT_REPEATS = 10,  /**< the input repeats itself: the number of distinct rows */
    RC_FAULT_ROUNDED = 11,  /**< the rounding of the states limits the result: the number of
                                 directions that are larger than it */
    RC_FAULT_FROZEN = 12,   /**< a reading that stays constant, set aside: the number of rows */
    RC_FAULT_UNFIT = 13 /**< rows of a stream that cannot be measured, set aside: their number */
} rc_fault;

/** The array that a finding concerns. Supplied targets count as the input. */
typedef enum rc_side {
    RC_SIDE_BOTH = 0,
    RC_SIDE_INPUT = 1,
    RC_SIDE_STATES = 2
} rc_side;

/** A finding covers rows `first` up to `end` of the arrays as they were given, counted from 0.
 * `channel` is -1 if it concerns no single one. This layout is frozen. */
typedef struct rc_finding {
    rc_fault kind;
    rc_side side;
    size_t first, end;
    ptrdiff_t channel;
    double value;
} rc_finding;

/** The finding for which the last failing call on this thread refused a recording, or NULL if it
 * failed for another reason. Borrowed until this thread's next call. */
RC_API const rc_finding *rc_error_finding(void);

#ifdef __cplusplus
}
#endif
#endif
