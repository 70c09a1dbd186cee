/* The rows are cut into batches. If the input forgets itself within one, their means are
 * independent. The correlation of neighbouring means is 1 - d / 2v, where d is the mean square of
 * their differences and v their variance (von Neumann 1941). With 32 batches it is 0.94 for a step
 * half-way, 0.72 for one after a sixteenth of the rows, near 1 for a ramp, and about 0.85 for a
 * random walk. A burst within two batches gives at most a half.
 *
 * One trial of many may wander by chance, since the others make up for it. But it may not step. */
#include "recording/wander.h"

enum {
    BATCHES = 32,
    SHORTEST_TRIAL =
        512 /* that is judged alone; a held value may look like a step in a shorter one */
};

/* Independent means pass this about once in 100,000 times. An autoregression does so half the time
 * if its correlation time is a fifteenth of the rows. */
static const double most_correlation = 2.0 / 3;

/* The share of the means' variance that one step explains if it is all their cause. */
static const double clean_step = 0.95;

typedef struct {
    const double *x;
    size_t rows;
    double mean;
    double variance; /* of the batches' means */
    bool wanders;
} levels;

static levels levels_of(const double *x, size_t rows) {
    levels found = {x, rows, rc_sum(x, rows) / rows};
    double differences = 0, before = 0;
    for (size_t b = 0; b < BATCHES; b++) {
        size_t first = b * rows / BATCHES, count = (b + 1) * rows / BATCHES - first;
        double level = rc_sum(x + first, count) / (double)count - found.mean;
        differences += b ? pow(level - before, 2) / BATCHES : 0;
        found.variance += level * level / BATCHES;
        before = level;
    }
    /* The level's share of the variance is its correlation at far lags. Below 1 / sqrt(rows), that
     * is within the chance of any one lag. */
    double share = found.variance / (rc_dot(x, x, rows) / rows - found.mean * found.mean);
    found.wanders =
        1 - differences / (2 * found.variance) > most_correlation && share > 1 / sqrt((double)rows);
    return found;
}

typedef struct {
    size_t row;
    double variance; /* that it explains */
} step;

static step best_step(levels of) {
    step best = {0};
    double sum = 0;
    for (size_t t = 1; t < of.rows; t++) {
        sum += of.x[t - 1] - of.mean;
        double variance = sum * sum / ((double)t * (double)(of.rows - t));
        if (variance > best.variance)
            best = (step){t, variance};
    }
    return best;
}

/* The row near which the level of a channel changes most, or 0 if it is steady. */
static size_t find_change(const double *x, rc_trials trials) {
    levels all = levels_of(x, trials.starts[trials.count]);
    for (const size_t *start = trials.starts;
         trials.count > 1 && start < trials.starts + trials.count; start++) {
        if (start[1] - start[0] < SHORTEST_TRIAL)
            continue;
        levels own = levels_of(x + start[0], start[1] - start[0]);
        step best = own.wanders ? best_step(own) : (step){0};
        if (best.variance > clean_step * own.variance)
            return start[0] + best.row;
    }
    return all.wanders ? best_step(all).row : 0;
}

rc_status rc_check_wander(rc_recording *r) {
    for (size_t c = 0; r->centred.rows >= BATCHES && c < r->centred.columns; c++) {
        size_t row = find_change(&RC_AT(r->centred, 0, c), r->trials);
        r->wandering |= row > 0;
        rc_finding found = {
            RC_FAULT_LEVELS, RC_SIDE_INPUT, row, row + 1, (ptrdiff_t)r->origins[c], NAN};
        if (row && !r->lags_given)
            return RC_REFUSE(
                found,
                "the input stays correlated for too long, so the states seem "
                "to remember every lag. Its level changes most near row %zu (counting from "
                "0). If that is a step, give each part as a trial; otherwise record ten "
                "times as long, or give the number of lags",
                row);
    }
    return RC_SUCCESS;
}
