/* Rounding to a grid of step q adds noise of variance q^2 / 12 to a channel. If W whitens the
 * states, that noise takes up sum_j q_j^2 / 12 |row j of W|^2 of their directions. */
#include "recording/rounding.h"

#include "regress/whiten.h"

#include <float.h>

enum {
    SAMPLE = 24,      /* values of a channel, which lie on a coarser grid by a chance of 10^-24 */
    MOST_DIGITS = 13, /* beyond which any double seems to lie on the grid */
    FEWEST_LEVELS = 100, /* in a channel's range; fewer are counts or bits, and exact */
    SPARE_ROWS = 512     /* whitened beyond one for each state; the noise is then known to 6% */
};

/* Directions. Less than this rounds to none. */
static const double noticeable = 0.5;

static bool on_grid(double value, double step) {
    double steps = value / step;
    return fabs(steps - round(steps)) <= 4 * DBL_EPSILON * fabs(steps);
}

static double decade_of(double value) {
    return value ? pow(10, floor(log10(fabs(value)))) : 0;
}

/* The root mean square of the steps of the grid that the values lie on; 0 if there is none. The
 * grid has a fixed number of decimals, or of significant digits, or is that of single precision. */
static double grid_step(const double *values, size_t count) {
    double largest = rc_largest(values, count), decades[SAMPLE], squares = 0;
    if (!(largest > 1e-100 && largest < 1e100))
        return 0;
    for (size_t i = 0; i < count; i++)
        decades[i] = decade_of(values[i]);
    double unit = 1, top = decade_of(largest);
    double typical = sqrt(rc_dot(decades, decades, count) / count);
    for (int digits = 1; digits <= MOST_DIGITS; digits++, unit /= 10) {
        size_t fixed = 0, floating = 0;
        while (fixed < count && on_grid(values[fixed], top * unit))
            fixed++;
        while (floating < count &&
               (!values[floating] || on_grid(values[floating], decades[floating] * unit)))
            floating++;
        if (floating == count) /* as it is if they are fixed */
            return (fixed == count ? top : typical) * unit;
    }
    for (size_t i = 0; i < count; i++) {
        if (largest > FLT_MAX || (double)(float)values[i] != values[i])
            return 0;
        squares += values[i] ? pow(ldexp(FLT_EPSILON, ilogb(values[i])), 2) / count : 0;
    }
    return sqrt(squares);
}

/* Copies evenly spaced usable rows. */
static void sample_rows(const rc_recording *r, rc_buffer to) {
    size_t total = rc_rows_total(r->usable), before = 0, i = 0;
    for (const rc_span *span = r->usable.spans; i < to.rows; span++) {
        for (; i < to.rows && i * total / to.rows < before + span->end - span->first; i++)
            rc_copy(
                rc_buffer_part(to, i, 0, 1, to.columns),
                rc_part(r->states, span->first + i * total / to.rows - before, 0, 1, to.columns));
        before += span->end - span->first;
    }
}

static rc_status check(rc_arena *arena, rc_recording *r) {
    size_t n = r->states.columns, total = rc_rows_total(r->usable);
    double *values, *steps, drowned = 0;
    if (total < rc_max(SAMPLE, 2 * n))
        return RC_SUCCESS;
    RC_TAKE(arena, values, SAMPLE, n);
    RC_TAKE(arena, steps, n, 1);
    sample_rows(r, rc_column_major_buffer(values, SAMPLE, n));
    for (size_t j = 0; j < n; j++, values += SAMPLE) {
        double step = grid_step(values, SAMPLE), range = 0;
        for (size_t i = 1; i < SAMPLE; i++)
            range = fmax(range, fabs(values[i] - values[0]));
        steps[j] = range > FEWEST_LEVELS * step ? step : 0;
    }
    if (rc_largest(steps, n) == 0)
        return RC_SUCCESS;
    rc_buffer sample = rc_row_major_buffer(NULL, rc_min(n + SPARE_ROWS, total), n);
    rc_whitening w;
    RC_TAKE(arena, sample.data, sample.rows, n);
    sample_rows(r, sample);
    RC_TRY(rc_whiten_rows(arena, rc_readable(sample), (rc_rows){&(rc_span){0, sample.rows}, 1},
                          true, r->options, &w));
    for (size_t k = 0; k < w.rank; k++) {
        double noise = 0;
        for (size_t j = 0; j < n; j++)
            noise += pow(steps[j] * w.weights[j * w.rank + k], 2) / 12;
        /* An inverse covariance is too large by rows / (rows - rank). */
        drowned += fmin(noise * (double)(sample.rows - w.rank), 1);
    }
    if (drowned < noticeable)
        return RC_SUCCESS;
    return rc_add_finding(r, (rc_finding){RC_FAULT_ROUNDED, RC_SIDE_STATES, 0, r->states.rows, -1,
                                          fmax(floor(w.rank - drowned + noticeable), 0)});
}

rc_status rc_check_rounding(rc_recording *r) {
    rc_arena arena = {0};
    rc_status status = check(&arena, r);
    rc_arena_free(&arena);
    return status;
}
