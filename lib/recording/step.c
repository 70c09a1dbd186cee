/* However slowly a stationary input wanders, the differences between the means of its batches are
 * alike. A step is a difference far above the others, and unlike a burst, it lasts. */
#include "recording/step.h"

#include "base/order.h"
#include "recording/innovations.h"

enum {
    BATCHES = 32,
    SHORTEST_BATCH = 16,
    LASTING = 3,  /* batches on each side */
    SET_ASIDE = 4 /* differences, which two steps may enter */
};

/* In root mean squares of the other differences, which are about 0.75 standard deviations. */
static const double standing_out = 9;

/* The least of the differences across a batch; 0 if their signs differ. */
static double step_at(const double *means, size_t batch) {
    double least = INFINITY, sign = copysign(1, means[batch + 1] - means[batch - 1]);
    for (size_t k = 1; k <= rc_min(LASTING, rc_min(batch, BATCHES - 1 - batch)); k++)
        least = fmin(least, fmax(sign * (means[batch + k] - means[batch - k]), 0));
    return least;
}

/* The row within three batches that parts them best. */
static size_t place_of(const double *x, size_t first, size_t end, double before, double after) {
    double sum = 0, least = 0;
    size_t row = first;
    for (size_t t = first; t < end; t++) {
        sum += (x[t] - (before + after) / 2) * (after - before);
        row = sum < least ? t + 1 : row;
        least = fmin(least, sum);
    }
    return row;
}

/* The first row at a new level, or 0. */
static size_t find_step(const double *x, size_t rows) {
    double means[BATCHES], squares[BATCHES - 2], largest = 0;
    size_t length = rows / BATCHES, at = 0;
    for (size_t b = 0; b < BATCHES; b++)
        means[b] = rc_sum(x + b * length, length) / (double)length;
    for (size_t b = 1; b + 1 < BATCHES; b++) {
        double step = step_at(means, b);
        squares[b - 1] = pow(means[b + 1] - means[b - 1], 2);
        at = step > largest ? b : at;
        largest = fmax(largest, step);
    }
    rc_sort_falling(squares, BATCHES - 2, sizeof *squares);
    size_t others = BATCHES - 2 - SET_ASIDE;
    if (!(largest > standing_out * sqrt(rc_sum(squares + SET_ASIDE, others) / (double)others)))
        return 0;
    return place_of(x, (at - 1) * length, (at + 2) * length, means[at - 1], means[at + 1]);
}

rc_status rc_check_input_step(const rc_recording *r) {
    const size_t *starts = r->trials.starts;
    for (size_t c = 0; !r->lags_given && c < r->centred.columns; c++)
        for (size_t i = 0; r->innovations[c].order && i < r->trials.count; i++) {
            size_t rows = starts[i + 1] - starts[i];
            size_t row = rows < BATCHES * SHORTEST_BATCH
                             ? 0
                             : find_step(&RC_AT(r->centred, starts[i], c), rows);
            rc_finding found = {RC_FAULT_LEVELS,          RC_SIDE_INPUT,
                                starts[i] + row,          starts[i] + row + 1,
                                (ptrdiff_t)r->origins[c], NAN};
            if (row)
                return RC_REFUSE(
                    found,
                    "the input's level changes near row %zu (counting from 0), so the states seem "
                    "to remember every lag. Give each part as a trial, or give the number of lags",
                    found.first);
        }
    return RC_SUCCESS;
}
