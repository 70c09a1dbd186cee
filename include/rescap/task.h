/* Benchmark tasks: the error of a ridge readout on rows that it was not fitted to. */
#ifndef RESCAP_TASK_H
#define RESCAP_TASK_H

#include <rescap/capacity.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Scores `states` (rows x N) on tasks whose targets are made from the recorded `input`, which has
 * one channel. `tasks` lists them with commas between: narmaN, parity:K, recall:K, predict:K, and
 * for a sine as input square, sawtooth, triangle, cosine and harmonic:K. K may be a range, as in
 * recall:0-20. narmaN:TOP maps the input to [0, TOP] in place of [0, 0.5]. All tasks share their
 * rows. The result's RC_CURVE_TARGETS holds the test NMSE of each, and has no total. */
RC_API rc_status rc_capacity_tasks(rc_capacity **capacity, const char *tasks, const rc_input *input,
                                   const rc_array *states, const rc_options *options);

/** The same with a task for each column of `targets` (rows x M). Trial i is the next lengths[i]
 * rows. `input` may be NULL; it gives the baseline, and shows the repeats and the steps of a trace.
 */
RC_API rc_status rc_capacity_own_tasks(rc_capacity **capacity, const rc_array *targets,
                                       const rc_array *input, const rc_array *states,
                                       const size_t *lengths, size_t trials,
                                       const rc_options *options);

/** Tests a task on each of `folds` parts of the rows in turn, from 2 to 100. If there are that many
 * trials, each part holds whole ones. Default, or 0: test once, on the test share. */
RC_API rc_status rc_options_set_folds(rc_options *options, size_t folds);

/** Tests a task on the last `trials` trials. Default, or 0: on the test share. */
RC_API rc_status rc_options_set_test_trials(rc_options *options, size_t trials);

/** A task's penalty on the squared weights of the standardised states, added to the sum of squared
 * errors. Default, or 0: chosen by validation on the training rows. */
RC_API rc_status rc_options_set_penalty(rc_options *options, double penalty);

/** The figures of a task. An NMSE is a mean squared error over the target's variance. */
typedef enum rc_score {
    RC_SCORE_TRAIN = 0,          /**< NMSE on the training rows; with folds, their mean */
    RC_SCORE_TEST = 1,           /**< NMSE on the test rows */
    RC_SCORE_ERROR = 2,          /**< its standard error */
    RC_SCORE_BASELINE = 3,       /**< test NMSE of a linear filter on the input alone */
    RC_SCORE_BASELINE_ERROR = 4, /**< its standard error */
    RC_SCORE_PAIRED_ERROR = 5,   /**< standard error of the test NMSE minus the baseline */
    RC_SCORE_ERROR_RATE = 6,     /**< for a target of two values: the share of wrong test rows */
    RC_SCORE_BASELINE_ERROR_RATE = 7, /**< the same for the baseline */
    RC_SCORE_PENALTY = 8,             /**< of the readout */
    RC_SCORE_TEST_ROWS = 9,           /**< how many rows were tested on */
    RC_SCORE_LEAST_GAIN = 10 /**< lower end of the 95% interval of the baseline minus the test NMSE;
                                above 0, the states beat the baseline */
} rc_score;

/** One figure of a task; NaN if it does not apply, or there is no such task. */
RC_API double rc_capacity_score(const rc_capacity *capacity, size_t task, rc_score score);

/** Such as "parity:3", or "target 0". Borrowed from the result; NULL if there is no such task. */
RC_API const char *rc_capacity_task_name(const rc_capacity *capacity, size_t task);

/** The arrays of a task. All but the first have a value for each row, or each step of a trace,
 * which is NaN where that was not used. */
typedef enum rc_outcome {
    RC_OUTCOME_READOUT = 0,    /**< N weights and an offset; with folds, fitted to all rows */
    RC_OUTCOME_TARGET = 1,     /**< what was to be predicted */
    RC_OUTCOME_PREDICTION = 2, /**< on a test row, by a readout that was not fitted to it */
    RC_OUTCOME_TESTED = 3      /**< 1 on a test row, and 0 on a row that was only trained on */
} rc_outcome;

/** One array of a task, borrowed from the result. Sets `*count` to its length. NULL and 0 if there
 * is no such task. */
RC_API const double *rc_capacity_outcome(const rc_capacity *capacity, size_t task,
                                         rc_outcome outcome, size_t *count);

#ifdef __cplusplus
}
#endif
#endif
