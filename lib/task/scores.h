/* Scoring readouts on held-out rows, and what a result keeps of that. */
#ifndef RC_TASK_SCORES_H
#define RC_TASK_SCORES_H

#include "capacity/result.h"
#include "task/split.h"
#include "task/targets.h"

#include <rescap/task.h>

enum {
    RC_SCORES = RC_SCORE_LEAST_GAIN + 1
};

/* Student's 97.5% point for 11 degrees of freedom. Each error comes from 4 to 20 groups of rows. */
static const double rc_errors_each_side = 2.2;

typedef struct rc_scored {
    char name[RC_TASK_NAME];
    double scores[RC_SCORES];
} rc_scored;

/* In the result's arena. The matrices are column-major, with a column for each task. */
struct rc_tasks {
    rc_scored *list;
    rc_buffer targets, predictions, readouts;
    double *tested;
};

/* Gives a result its tasks, with no names yet, and NaN for every figure and row. */
rc_status rc_begin_tasks(rc_capacity *result, size_t rows, size_t count, size_t states);

/* Scores the result's targets on those of the usable rows where all are known. `filter` holds the
 * baseline's lags of the input, or no data. */
rc_status rc_score_tasks(const rc_recording *recording, rc_ties ties, rc_array filter,
                         rc_capacity *result);

#endif
