/* The autocorrelation of a periodic drive falls below zero, comes back, and is as high again at far
 * lags. That of a slow random input may come back by chance, but seldom high, and never soon. Long
 * periods are looked for in every 8th row, then every 64th, and so on. */
#include "recording/periodic.h"

#include "recording/innovations.h"
#include "recording/response.h"

enum {
    WINDOW = 4096, /* of values that are correlated at once */
    THINNING = 8,
    FEWEST_ROWS = 32,
    MANY_PERIODS = 32 /* in the window; a return so soon is no chance, however low */
};

/* The least return of the autocorrelation, where there are few periods. */
static const double high_return = 0.7;

/* The share of that return which must be left at far lags. */
static const double lasting = 0.8;

/* The mean square of the autocorrelation at far lags is 1 over the number of independent values in
 * a period. A loop with more than about 32 is a repeated stimulus, and has lags that differ. */
static const double least_power = 0.03;

static size_t highest(const double *r, size_t first, size_t end) {
    size_t best = first;
    for (size_t k = first; k < end; k++)
        best = r[k] > r[best] ? k : best;
    return best;
}

/* The period shown by an autocorrelation at lags up to half of `rows`, or 0. */
static size_t period_of(const double *r, size_t rows) {
    size_t near = rows / 4, far = rows / 2, lag = 0;
    while (lag < near && r[lag] > 0)
        lag++;
    double peak = r[highest(r, lag, near)];
    while (lag < near && (r[lag] < lasting * peak || r[lag + 1] > r[lag]))
        lag++;
    double power = rc_dot(r + near, r + near, far - near) / (far - near);
    bool returns = lag < near && (peak > high_return || lag * MANY_PERIODS < rows);
    return returns && power > least_power && r[highest(r, near, far)] > lasting * peak ? lag : 0;
}

rc_status rc_find_period(rc_arena *arena, const double *series, size_t length, size_t *period) {
    double *values, *r;
    RC_TAKE(arena, values, rc_min(length, WINDOW), 1);
    for (size_t step = 1, rows = WINDOW; rows == WINDOW && !*period; step *= THINNING) {
        rows = rc_min(length / step, WINDOW);
        if (rows < FEWEST_ROWS)
            break;
        for (size_t t = 0; t < rows; t++)
            values[t] = series[t * step];
        double variance = rc_fill_scores(values, rows, values);
        RC_TAKE(arena, r, rows / 2, 1);
        RC_TRY(rc_add_lagged(arena, rc_row_major(values, rows, 1), values,
                             (rc_rows){&(rc_span){0, rows, 0, rows}, 1}, 0,
                             rc_row_major_buffer(r, rows / 2, 1)));
        for (size_t k = 0; variance > 0 && k < rows / 2; k++)
            r[k] /= variance * (double)(rows - k);
        *period = step * period_of(r, rows);
    }
    return RC_SUCCESS;
}

rc_status rc_check_periodic(rc_recording *r) {
    const size_t *longest = r->input->starts;
    for (const size_t *start = longest; start < r->input->starts + r->input->trials; start++)
        if (start[1] - start[0] > longest[1] - longest[0] && !(r->marks[*start] & RC_MARK_SERIES))
            longest = start;
    for (size_t c = 0; c < r->input->channels; c++) {
        size_t period = 0;
        if (!r->innovations[c].order)
            continue;
        rc_arena mark = *r->arena;
        RC_TRY(rc_find_period(r->arena, &RC_AT(r->centred, *longest, c), longest[1] - longest[0],
                              &period));
        rc_arena_rewind(r->arena, mark);
        rc_finding found = {RC_FAULT_PERIODIC,        RC_SIDE_INPUT, 0, r->input->rows,
                            (ptrdiff_t)r->origins[c], (double)period};
        if (period && r->lags_given)
            return rc_add_finding(r, found);
        if (period)
            return RC_REFUSE(
                found,
                "input channel %td is periodic, with a period of about %zu rows. Every "
                "lag is then as good as any other, so a total has no meaning: give the "
                "number of lags, or supply targets, or use a random input",
                found.channel, period);
    }
    return RC_SUCCESS;
}
