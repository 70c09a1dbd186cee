/* If the series is white and unrelated to the states, the squared norm of a lag's means, times
 * their number of products, is chi-squared with a degree of freedom for each direction, however
 * slow the states are. Where the series is not quite independent, the lags ahead show the true
 * level. */
#include "recording/response.h"

#include "base/order.h"
#include "kernels/lagged.h"
#include "regress/chance.h"

enum {
    FEWEST_PAIRS = 32, /* of rows at a lag, for its means to be nearly Gaussian */
    SAMPLE = 255,      /* of the lags ahead */
    LEAST_LOT = 1024   /* of lags in one transform */
};

/* That any lag of a response stands out by chance. */
static const double false_alarms = 1e-4;

/* The square of a sum of products over the sum of their squares is at most their number. */
static const double witnesses = 25;

rc_status rc_add_lagged(rc_arena *arena, rc_array columns, const double *series, rc_rows rows,
                        ptrdiff_t first_lag, rc_buffer out) {
    /* Lags are taken in lots about as long as the rows, whose transforms stay in the caches. */
    size_t lot = rc_max(rc_power_of_two(rc_rows_total(rows)), LEAST_LOT);
    for (size_t first = 0; first < out.rows; first += lot) {
        rc_arena mark = *arena;
        rc_lagged products = {
            {.source = columns},
            rows,
            series,
            first_lag + (ptrdiff_t)first,
            rc_buffer_part(out, first, 0, rc_min(lot, out.rows - first), out.columns)};
        double *workspace;
        RC_TAKE(arena, workspace, rc_lagged_workspace(&products), 1);
        rc_lagged_products(&products, workspace);
        rc_arena_rewind(arena, mark);
    }
    return RC_SUCCESS;
}

/* A span's count of pairs is a trapezium in the lag, so its second differences are four points. */
void rc_count_pairs(rc_rows rows, ptrdiff_t first_lag, size_t lags, double *pairs) {
    double slope = 0, count = 0;
    for (const rc_span *s = rows.spans; s < rows.spans + rows.count; s++) {
        size_t corners[] = {s->first - s->trial_end, s->end - s->trial_end,
                            s->first - s->trial_first, s->end - s->trial_first};
        for (size_t i = 0; i < 4; i++) {
            ptrdiff_t at = (ptrdiff_t)corners[i] - first_lag;
            double sign = i % 3 ? -1 : 1;
            if (at < 0) {
                slope += sign;
                count -= sign * (double)at;
            } else if ((size_t)at < lags) {
                pairs[at] += sign;
            }
        }
    }
    for (size_t k = 0; k < lags; k++) {
        slope += pairs[k];
        pairs[k] = count;
        count += slope;
    }
}

rc_status rc_measure_response(rc_arena *arena, rc_scores probe, rc_rows rows, size_t ahead,
                              size_t back, rc_response *r) {
    size_t lags = ahead + back + 1, width = probe.states.columns, sampled = 0;
    *r = (rc_response){-(ptrdiff_t)ahead, rc_row_major_buffer(NULL, lags, width)};
    RC_TAKE(arena, r->means.data, lags, width);
    RC_TAKE(arena, r->pairs, lags, 1);
    RC_TAKE(arena, r->strengths, lags, 1);
    RC_TRY(rc_add_lagged(arena, probe.states, probe.input, rows, r->first_lag, r->means));
    rc_count_pairs(rows, r->first_lag, lags, r->pairs);
    double sample[SAMPLE], deviation = sqrt(probe.variance);
    for (size_t k = 0; k < lags; k++) {
        bool measured = r->pairs[k] >= FEWEST_PAIRS && deviation > 0;
        double *means = &RC_AT(r->means, k, 0), gain = measured ? 1 / (r->pairs[k] * deviation) : 0;
        for (size_t i = 0; i < width; i++) {
            means[i] *= gain;
            r->strengths[k] += means[i] * means[i];
        }
    }
    for (size_t k = 0; k < ahead; k += ahead / SAMPLE + 1)
        if (r->strengths[k] > 0)
            sample[sampled++] = r->strengths[k] * r->pairs[k];
    double inflation =
        rc_quantile(sample, sampled, 0.5) / rc_chi_squared_quantile((double)width, 0.5);
    double chance =
        fmax(inflation, 1) * rc_chi_squared_quantile((double)width, false_alarms / lags);
    for (size_t k = 0; k < lags; k++)
        r->strengths[k] *= r->strengths[k] * r->pairs[k] > chance;
    return RC_SUCCESS;
}

const double *rc_response_at(const rc_response *r, ptrdiff_t lag) {
    size_t k = (size_t)(lag - r->first_lag);
    return k < r->means.rows ? &RC_AT(r->means, k, 0) : NULL;
}

size_t rc_strongest_lags(const rc_response *r, size_t most, ptrdiff_t *lags) {
    size_t count = 0;
    for (size_t k = 0; k < r->means.rows; k++) {
        if (!(r->strengths[k] > 0))
            continue;
        size_t place = count;
        for (; place && r->strengths[k] > r->strengths[lags[place - 1] - r->first_lag]; place--)
            if (place < most)
                lags[place] = lags[place - 1];
        if (place < most)
            lags[place] = r->first_lag + (ptrdiff_t)k;
        count += count < most;
    }
    return count;
}

bool rc_is_borne_out(rc_scores probe, rc_rows rows, const rc_response *response, ptrdiff_t lag) {
    const double *direction = rc_response_at(response, lag);
    double sum = 0, squares = 0;
    for (rc_tile row = {0}; rc_next_tile(rows, 1, &row);) {
        const rc_span *span = &rows.spans[row.span];
        size_t source = row.first - (size_t)lag;
        if (source < span->trial_first || source >= span->trial_end)
            continue;
        double product = probe.input[source] * rc_dot(direction, &RC_AT(probe.states, row.first, 0),
                                                      probe.states.columns);
        sum += product;
        squares += product * product;
    }
    return sum * sum > witnesses * squares;
}
