/* The recording is cut into batches. If the input forgets itself within one, their means are
 * independent. The correlation of neighbouring means is 1 - d / 2v, where d is the mean square of
 * their differences and v their variance (von Neumann 1941). With 32 batches it is 0.94 for a step
 * half-way, 0.72 for one after a sixteenth of the rows, near 1 for a ramp, and about 0.85 for a
 * random walk. A burst within two batches gives at most a half. */
#include "recording/wander.h"

enum {
    BATCHES = 32
};

/* Independent means pass this about once in 50,000 times. An autoregression does so half the time
 * if its correlation time is a twelfth of the rows. */
static const double most_correlation = 2.0 / 3;

static bool wanders(const double *x, size_t rows) {
    double means[BATCHES], differences = 0;
    for (size_t b = 0; b < BATCHES; b++) {
        size_t first = b * rows / BATCHES, count = (b + 1) * rows / BATCHES - first;
        means[b] = rc_sum(x + first, count) / (double)count;
        differences += b ? pow(means[b] - means[b - 1], 2) : 0;
    }
    double squares = rc_dot(means, means, BATCHES);
    /* The level's share of the variance is its correlation at far lags. Below 1 / sqrt(rows), that
     * is within the chance of any one lag. */
    double share = squares / BATCHES / (rc_dot(x, x, rows) / rows);
    return 1 - differences / (2 * squares) > most_correlation && share > 1 / sqrt((double)rows);
}

/* The row at which a step would explain the most of the variance. */
static size_t likeliest_step(const double *x, size_t rows) {
    double sum = 0, most = 0;
    size_t row = 0;
    for (size_t t = 1; t < rows; t++) {
        sum += x[t - 1];
        double explained = sum * sum / ((double)t * (double)(rows - t));
        row = explained > most ? t : row;
        most = fmax(most, explained);
    }
    return row;
}

rc_status rc_check_wander(rc_recording *r) {
    size_t rows = r->centred.rows;
    for (size_t c = 0; rows >= BATCHES && c < r->centred.columns; c++) {
        const double *x = &RC_AT(r->centred, 0, c);
        if (!wanders(x, rows))
            continue;
        r->wandering = true;
        if (r->lags_given)
            return RC_SUCCESS;
        size_t row = likeliest_step(x, rows);
        rc_finding found = {
            RC_FAULT_LEVELS, RC_SIDE_INPUT, row, row + 1, (ptrdiff_t)r->origins[c], NAN};
        return RC_REFUSE(
            found,
            "the input stays correlated over much of the recording, so the states seem "
            "to remember every lag. Its level changes most near row %zu (counting from "
            "0). If that is a step, give each part as a trial; otherwise record ten "
            "times as long, or give the number of lags",
            row);
    }
    return RC_SUCCESS;
}
