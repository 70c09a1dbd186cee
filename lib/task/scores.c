/* An NMSE is a ratio of sums, E / V. Block b of the test rows moves it by (E_b - NMSE V_b) / V, and
 * long blocks are nearly independent, so their scatter gives the standard error (Cochran 1977,
 * chapter 6). The baseline has the same blocks, which pairs the two. */
#include "task/scores.h"

#include "regress/regression.h"
#include "task/readout.h"

#include <stdio.h>

enum {
    FEWEST_BLOCKS = 4,
    MOST_BLOCKS = 16,
    LONG_BLOCK = 50
};

typedef struct {
    const rc_recording *recording;
    rc_ties ties;
    rc_array targets;
    rc_rows rows;
    rc_parting split;
    rc_rows *blocks; /* of the tested rows */
    size_t block_count;
} scorer;

static void fill_unknown(double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = NAN;
}

static rc_status take_unknown(rc_arena *arena, size_t rows, size_t columns, rc_buffer *matrix) {
    *matrix = rc_column_major_buffer(NULL, rows, columns);
    RC_TAKE(arena, matrix->data, rows, columns);
    fill_unknown(matrix->data, rows * columns);
    return RC_SUCCESS;
}

rc_status rc_begin_tasks(rc_capacity *result, size_t rows, size_t count, size_t states) {
    rc_arena *arena = &result->arena;
    RC_TAKE(arena, result->tasks, 1, 1);
    struct rc_tasks *tasks = result->tasks;
    RC_TAKE(arena, tasks->list, count, 1);
    RC_TAKE(arena, tasks->tested, rows, 1);
    fill_unknown(tasks->tested, rows);
    for (size_t k = 0; k < count; k++)
        fill_unknown(tasks->list[k].scores, RC_SCORES);
    RC_TRY(take_unknown(arena, rows, count, &tasks->targets));
    RC_TRY(take_unknown(arena, rows, count, &tasks->predictions));
    RC_TRY(take_unknown(arena, states + 1, count, &tasks->readouts));
    return rc_result_curve(result, RC_CURVE_TARGETS, count, true);
}

/* Of a target on some rows. Squares are summed in units of its range, so that none overflows. */
typedef struct {
    double low, high, mean;
} spread;

static spread spread_of(const double *target, rc_rows rows) {
    spread s = {INFINITY, -INFINITY, 0};
    double total = (double)rc_rows_total(rows);
    for (rc_tile row = {0}; rc_next_tile(rows, 1, &row);) {
        double value = target[row.first];
        s.low = value < s.low ? value : s.low;
        s.high = value > s.high ? value : s.high;
        s.mean += value / total;
    }
    return s;
}

typedef struct {
    double errors, variance;
} squares;

static squares squares_of(const double *target, const double *prediction, spread s, rc_rows rows) {
    squares sums = {0};
    double range = s.high - s.low;
    for (rc_tile row = {0}; rc_next_tile(rows, 1, &row);) {
        double error = (prediction[row.first] - target[row.first]) / range;
        double deviation = (target[row.first] - s.mean) / range;
        sums.errors += error * error;
        sums.variance += deviation * deviation;
    }
    return sums;
}

/* NaN unless the target has exactly two values. */
static double error_rate(const scorer *scoring, const double *target, const double *prediction) {
    spread s = spread_of(target, scoring->rows);
    double middle = s.low / 2 + s.high / 2, wrong = 0;
    for (rc_tile row = {0}; rc_next_tile(scoring->rows, 1, &row);)
        if (target[row.first] != s.low && target[row.first] != s.high)
            return NAN;
    for (rc_tile row = {0}; rc_next_tile(scoring->split.tested, 1, &row);)
        wrong += (prediction[row.first] > middle) != (target[row.first] > middle);
    return wrong / rc_rows_total(scoring->split.tested);
}

typedef struct {
    double nmse, error, rate;
    double shares[MOST_BLOCKS];
} verdict;

static verdict judge(const scorer *scoring, size_t task, const double *prediction) {
    const double *target = &RC_AT(scoring->targets, 0, task);
    spread s = spread_of(target, scoring->split.tested);
    squares all = squares_of(target, prediction, s, scoring->split.tested);
    verdict v = {all.errors / all.variance, .rate = error_rate(scoring, target, prediction)};
    for (size_t b = 0; b < scoring->block_count; b++) {
        squares block = squares_of(target, prediction, s, scoring->blocks[b]);
        v.shares[b] = (block.errors - v.nmse * block.variance) / all.variance;
    }
    v.error = rc_standard_error(v.shares, scoring->block_count);
    return v;
}

static rc_status fit(const scorer *scoring, rc_array columns, rc_rows rows, double penalty,
                     rc_readouts *readouts) {
    return rc_fit_readouts(scoring->recording->arena, columns, scoring->targets, rows,
                           scoring->ties, penalty, scoring->recording->options, readouts);
}

static void keep_readouts(const rc_readouts *readouts, struct rc_tasks *tasks) {
    for (size_t k = 0; k < tasks->targets.columns; k++) {
        rc_plain_readout(readouts, k, &RC_AT(tasks->readouts, 0, k));
        tasks->list[k].scores[RC_SCORE_PENALTY] = readouts->penalties[k];
    }
}

/* Adds a fold's part of the mean training error. */
static void add_training_errors(const scorer *scoring, rc_rows rows, rc_buffer fitted,
                                struct rc_tasks *tasks) {
    for (size_t k = 0; k < scoring->targets.columns; k++) {
        const double *target = &RC_AT(scoring->targets, 0, k);
        squares sums = squares_of(target, &RC_AT(fitted, 0, k), spread_of(target, rows), rows);
        tasks->list[k].scores[RC_SCORE_TRAIN] += sums.errors / sums.variance / scoring->split.count;
    }
}

static rc_status predict_from_states(const scorer *scoring, struct rc_tasks *tasks) {
    const rc_recording *r = scoring->recording;
    rc_buffer fitted = tasks->predictions;
    rc_readouts readouts;
    if (scoring->split.count > 1)
        RC_TRY(take_unknown(r->arena, fitted.rows, fitted.columns, &fitted));
    for (size_t k = 0; k < fitted.columns; k++)
        tasks->list[k].scores[RC_SCORE_TRAIN] = 0;
    for (size_t fold = 0; fold < scoring->split.count; fold++) {
        rc_arena mark = *r->arena;
        rc_rows training = scoring->split.training[fold];
        RC_TRY(fit(scoring, r->states, training, r->options->penalty, &readouts));
        RC_TRY(rc_predict(r->arena, &readouts, training, r->options, fitted));
        RC_TRY(rc_predict(r->arena, &readouts, scoring->split.test[fold], r->options,
                          tasks->predictions));
        add_training_errors(scoring, training, fitted, tasks);
        keep_readouts(&readouts, tasks);
        rc_arena_rewind(r->arena, mark);
    }
    if (scoring->split.count > 1) {
        RC_TRY(fit(scoring, r->states, scoring->rows, r->options->penalty, &readouts));
        keep_readouts(&readouts, tasks);
    }
    return RC_SUCCESS;
}

static rc_status predict_from_input(const scorer *scoring, rc_array filter,
                                    rc_buffer *predictions) {
    const rc_recording *r = scoring->recording;
    RC_TRY(take_unknown(r->arena, scoring->targets.rows, scoring->targets.columns, predictions));
    for (size_t fold = 0; fold < scoring->split.count; fold++) {
        rc_arena mark = *r->arena;
        rc_readouts readouts;
        RC_TRY(fit(scoring, filter, scoring->split.training[fold], 0, &readouts));
        RC_TRY(
            rc_predict(r->arena, &readouts, scoring->split.test[fold], r->options, *predictions));
        rc_arena_rewind(r->arena, mark);
    }
    return RC_SUCCESS;
}

static void fill_scores(const scorer *scoring, size_t task, rc_buffer baseline,
                        rc_capacity *result) {
    double *scores = result->tasks->list[task].scores;
    verdict own = judge(scoring, task, &RC_AT(result->tasks->predictions, 0, task));
    scores[RC_SCORE_TEST] = result->curves[RC_CURVE_TARGETS].values[task] = own.nmse;
    scores[RC_SCORE_ERROR] = result->curves[RC_CURVE_TARGETS].errors[task] = own.error;
    scores[RC_SCORE_ERROR_RATE] = own.rate;
    scores[RC_SCORE_TEST_ROWS] = (double)rc_rows_total(scoring->split.tested);
    if (!baseline.data)
        return;
    verdict other = judge(scoring, task, &RC_AT(baseline, 0, task));
    scores[RC_SCORE_BASELINE] = other.nmse;
    scores[RC_SCORE_BASELINE_ERROR] = other.error;
    scores[RC_SCORE_BASELINE_ERROR_RATE] = other.rate;
    for (size_t b = 0; b < scoring->block_count; b++)
        own.shares[b] -= other.shares[b];
    scores[RC_SCORE_PAIRED_ERROR] = rc_standard_error(own.shares, scoring->block_count);
    scores[RC_SCORE_LEAST_GAIN] =
        other.nmse - own.nmse - rc_errors_each_side * scores[RC_SCORE_PAIRED_ERROR];
}

static rc_status choose_rows(scorer *scoring) {
    const rc_recording *r = scoring->recording;
    uint8_t *unknown;
    RC_TAKE(r->arena, unknown, scoring->targets.rows, 1);
    for (size_t k = 0; k < scoring->targets.columns; k++)
        for (size_t t = 0; t < scoring->targets.rows; t++)
            unknown[t] |= isnan(RC_AT(scoring->targets, t, k)) != 0;
    RC_TRY(rc_rows_without(r->arena, r->usable, unknown, 1, &scoring->rows));
    RC_TRY(rc_split_rows(r->arena, scoring->rows, scoring->ties, r->options, &scoring->split));
    scoring->block_count =
        rc_clamp(rc_rows_total(scoring->split.tested) / LONG_BLOCK, FEWEST_BLOCKS, MOST_BLOCKS);
    /* The rows of a trial share its errors, so it is not cut if there are enough trials. */
    size_t trials = rc_trials_among(scoring->split.tested, scoring->ties.trials);
    if (trials >= FEWEST_BLOCKS && !scoring->ties.repeats)
        scoring->block_count = rc_min(scoring->block_count, trials);
    return rc_cut_blocks(r->arena, scoring->split.tested, scoring->ties, scoring->block_count,
                         &scoring->blocks);
}

static rc_status check_varies(const scorer *scoring, rc_rows rows, const char *which,
                              const struct rc_tasks *tasks) {
    for (size_t k = 0; k < scoring->targets.columns; k++) {
        spread s = spread_of(&RC_AT(scoring->targets, 0, k), rows);
        if (s.low == s.high)
            return RC_FAIL(RC_ERROR_DATA,
                           "%s is constant (%g) on the %s rows, so it has no NMSE. If the trials "
                           "are sorted by their labels, mix them",
                           tasks->list[k].name, s.low, which);
    }
    return RC_SUCCESS;
}

/* Says which rows were used, and how. */
static void mark_rows(const scorer *scoring, rc_capacity *result) {
    struct rc_tasks *tasks = result->tasks;
    size_t used = 0;
    for (rc_tile row = {0}; rc_next_tile(*scoring->split.training, 1, &row);)
        tasks->tested[row.first] = 0;
    for (rc_tile row = {0}; rc_next_tile(scoring->split.tested, 1, &row);)
        tasks->tested[row.first] = 1;
    for (size_t t = 0; t < tasks->targets.rows; t++) {
        used += !isnan(tasks->tested[t]);
        for (size_t k = 0; isnan(tasks->tested[t]) && k < tasks->targets.columns; k++)
            RC_AT(tasks->targets, t, k) = NAN;
    }
    result->figures[RC_FIGURE_ROWS] = (double)used;
}

static void describe(const scorer *scoring, rc_array filter, rc_capacity *result) {
    const rc_recording *r = scoring->recording;
    char baseline[80] = "";
    if (filter.data)
        snprintf(baseline, sizeof baseline, "; the baseline is the same on %zu lags of the input",
                 filter.columns / r->input->channels);
    snprintf(result->method, sizeof result->method,
             "ridge regression on standardised states, with the penalty %s; tested on %s%s",
             r->options->penalty > 0 ? "given" : "chosen in blocks of the training rows",
             scoring->split.words, baseline);
    result->figures[RC_FIGURE_STATES] = (double)r->states.columns;
    result->figures[RC_FIGURE_WASHOUT] = (double)r->washout;
    result->figures[RC_FIGURE_TARGETS] = (double)scoring->targets.columns;
    mark_rows(scoring, result);
}

rc_status rc_score_tasks(const rc_recording *r, rc_ties ties, rc_array filter,
                         rc_capacity *result) {
    struct rc_tasks *tasks = result->tasks;
    scorer scoring = {r, ties, rc_readable(tasks->targets)};
    rc_buffer baseline = {0};
    RC_TRY(choose_rows(&scoring));
    for (size_t fold = 0; fold < scoring.split.count; fold++)
        RC_TRY(check_varies(&scoring, scoring.split.training[fold], "training", tasks));
    RC_TRY(check_varies(&scoring, scoring.split.tested, "test", tasks));
    RC_TRY(predict_from_states(&scoring, tasks));
    if (filter.data)
        RC_TRY(predict_from_input(&scoring, filter, &baseline));
    for (size_t k = 0; k < scoring.targets.columns; k++)
        fill_scores(&scoring, k, baseline, result);
    describe(&scoring, filter, result);
    return RC_SUCCESS;
}

static bool has_task(const rc_capacity *capacity, size_t task) {
    return capacity && capacity->tasks && task < capacity->tasks->targets.columns;
}

double rc_capacity_score(const rc_capacity *capacity, size_t task, rc_score score) {
    bool exists = has_task(capacity, task) && (size_t)score < RC_SCORES;
    return exists ? capacity->tasks->list[task].scores[score] : NAN;
}

const char *rc_capacity_task_name(const rc_capacity *capacity, size_t task) {
    return has_task(capacity, task) ? capacity->tasks->list[task].name : NULL;
}

const double *rc_capacity_outcome(const rc_capacity *capacity, size_t task, rc_outcome outcome,
                                  size_t *count) {
    if (count)
        *count = 0;
    if (!has_task(capacity, task) || (size_t)outcome > RC_OUTCOME_TESTED)
        return NULL;
    const struct rc_tasks *tasks = capacity->tasks;
    rc_buffer all = outcome == RC_OUTCOME_READOUT  ? tasks->readouts
                    : outcome == RC_OUTCOME_TARGET ? tasks->targets
                                                   : tasks->predictions;
    if (count)
        *count = all.rows;
    return outcome == RC_OUTCOME_TESTED ? tasks->tested : &RC_AT(all, 0, task);
}
