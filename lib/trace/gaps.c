/* Time stamps jitter, and coarse clocks repeat or skip ticks. With q the quantiles of the positive
 * steps, a step is therefore a gap only if it is above
 *
 *     limit = max(1.5 q(0.5), q(0.9) + 2 (q(0.9) - q(0.1))),
 *
 * and the next step does not make up for it, as it does after a row that was only stamped late. */
#include "base/arguments.h"
#include "base/order.h"
#include "trace/signal.h"

#include <float.h>
#include <rescap/times.h>

enum {
    STEPS_SAMPLED = 10000,
    ROWS_A_FALL = 4 /* at least; times that go back more often are not in order */
};

/* Half-way between a usual step and one with a lost row. */
static const double long_step = 1.5;

/* Tukey's fence, in widths of the usual range. */
static const double fence = 2;

/* steps[i] leads up to row i, and is 0 where a trial starts and after the last row. */
static rc_status take_steps(rc_array times, const size_t *starts, size_t trials, double *steps) {
    size_t falls = 0;
    for (size_t trial = 0; trial < trials; trial++)
        for (size_t i = starts[trial] + 1; i < starts[trial + 1]; i++) {
            steps[i] = RC_AT(times, i, 0) - RC_AT(times, i - 1, 0);
            falls += steps[i] < 0;
        }
    if (falls > 1 + times.rows / ROWS_A_FALL)
        return RC_FAIL(RC_ERROR_DATA, "the time falls at %zu of %zu rows; sort the rows", falls,
                       times.rows);
    if (rc_largest(steps, times.rows) > DBL_MAX / 4 / (double)times.rows)
        return RC_FAIL(RC_ERROR_DATA, "the times are too large to add up");
    return RC_SUCCESS;
}

/* Sets the usual range and the limit, and returns the median step. `sample` is work space. */
static double judge_steps(const double *steps, size_t rows, double *sample, rc_sampling *found) {
    size_t count = 0;
    for (size_t k = 0; k < rc_min(rows, STEPS_SAMPLED); k++) {
        sample[count] = steps[rows > STEPS_SAMPLED ? rc_scattered(k, rows) : k];
        count += sample[count] > 0;
    }
    double median = rc_quantile(sample, count, 0.5);
    double low = rc_quantile(sample, count, 0.1);
    double high = rc_quantile(sample, count, 0.9);
    found->usual_low = low;
    found->usual_high = high;
    found->irregular = high > long_step * median;
    found->longest_step = fmax(long_step * median, high + fence * (high - low));
    return median;
}

static rc_status split_times(rc_arena *arena, rc_array times, const size_t *lengths, size_t trials,
                             double given_limit, size_t *split, rc_sampling *found) {
    size_t *starts;
    double *steps, *sample;
    RC_TRY(rc_copy_trials(arena, lengths, trials, times.rows, &starts));
    RC_TAKE(arena, steps, times.rows + 1, 1);
    RC_TAKE(arena, sample, rc_min(times.rows, STEPS_SAMPLED), 1);
    RC_TRY(take_steps(times, starts, trials, steps));
    double median = judge_steps(steps, times.rows, sample, found);
    if (given_limit > 0)
        found->longest_step = given_limit;
    double limit = found->longest_step, elapsed = 0;
    for (size_t i = 0, trial = 0; i < times.rows; i++) {
        bool late =
            given_limit == 0 && steps[i + 1] > 0 && steps[i] + steps[i + 1] < limit + median;
        bool gap = steps[i] > limit && !late;
        if (gap && !found->gaps++)
            found->first_gap = i;
        if (gap && median > 0)
            found->missing_rows += fmax(1, round(steps[i] / median) - 1);
        if (i == starts[trial] || gap || steps[i] < 0)
            split[found->trials++] = 0;
        else
            elapsed += steps[i];
        split[found->trials - 1]++;
        trial += i == starts[trial];
    }
    found->step = elapsed / (double)rc_max(times.rows - found->trials, 1);
    return RC_SUCCESS;
}

rc_status rc_times_split(const rc_array *times, const size_t *lengths, size_t trials,
                         double longest_step, size_t *split, rc_sampling *sampling) {
    RC_REQUIRE(split);
    RC_REQUIRE(sampling);
    *sampling = (rc_sampling){0};
    RC_TRY(rc_check_finite(times, "times"));
    if (times->columns != 1)
        return RC_FAIL(RC_ERROR_ARGUMENT, "the times have %zu columns, not 1", times->columns);
    RC_TRY(rc_check_range(longest_step, 0, DBL_MAX, "the longest step"));
    rc_arena arena = {0};
    rc_status status = split_times(&arena, *times, lengths ? lengths : &times->rows,
                                   lengths ? trials : 1, longest_step, split, sampling);
    rc_arena_free(&arena);
    return status;
}
