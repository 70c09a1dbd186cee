/* The rows are cut into batches, and each gives a vector of statistics. The differences between
 * neighbours show their noise (von Neumann 1941), and the products of distant differences show how
 * many degrees of freedom that noise has. A change is a place where the means over 1, 2, 4, ...
 * batches on its two sides differ by more than that noise allows. */
#include "recording/changes.h"

#include "base/order.h"
#include "base/parallel.h"
#include "kernels/lagged.h"
#include "regress/chance.h"

enum {
    BATCHES = 32,
    SHORTEST_BATCH = 8,
    LAGS_BEFORE = 4, /* the peak */
    LAGS = 16
};

/* Of one comparison. There are about 400. */
static const double false_alarms = 3e-5;

/* On the threshold, for the error in the measured noise. */
static const double caution = 1.4;

typedef struct {
    rc_scores probe;
    ptrdiff_t first_lag;
    rc_rows *batches;
    rc_buffer statistics; /* batches x (LAGS + 2) directions: the response, means and squares */
    double *workspace;
    size_t workspace_size;
} job;

static rc_lagged item_of(const job *j, size_t batch) {
    return (rc_lagged){
        {.source = j->probe.states},
        j->batches[batch],
        j->probe.input,
        j->first_lag,
        rc_row_major_buffer(&RC_AT(j->statistics, batch, 0), LAGS, j->probe.states.columns)};
}

static void measure_batch(void *context, const rc_task *task) {
    const job *j = context;
    rc_lagged item = item_of(j, task->item);
    size_t width = item.out.columns, rows = rc_rows_total(item.rows);
    double *restrict means = item.out.data + LAGS * width, *restrict squares = means + width;
    rc_lagged_products(&item, j->workspace + task->worker * j->workspace_size);
    for (const rc_span *span = item.rows.spans; span < item.rows.spans + item.rows.count; span++)
        for (size_t t = span->first; t < span->end; t++)
            for (size_t k = 0; k < width; k++) {
                double value = j->probe.states.data[t * width + k];
                means[k] += value;
                squares[k] += value * value;
            }
    for (size_t i = 0; i < j->statistics.columns; i++)
        item.out.data[i] /= rows;
}

/* The squared difference between the means of two runs of batches, in units in which noise gives it
 * the variance of one batch. */
static double contrast(double products[BATCHES][BATCHES], size_t first, size_t middle, size_t end) {
    double sum = 0, left = (double)(middle - first), right = (double)(end - middle);
    for (size_t a = first; a < end; a++)
        for (size_t b = first; b < end; b++)
            sum += products[a][b] / (a < middle ? left : -right) / (b < middle ? left : -right);
    return sum / (1 / left + 1 / right);
}

/* The contrast that chance does not pass, among some statistics whose products are given. */
static double chance_contrast(double products[BATCHES][BATCHES], size_t statistics) {
    double steps[BATCHES - 1], overlap = 0, pairs = 0;
    for (size_t a = 0; a + 1 < BATCHES; a++) {
        steps[a] = contrast(products, a, a + 1, a + 2);
        for (size_t b = a + 2; b + 1 < BATCHES; b++, pairs++)
            overlap += pow((products[a][b] - products[a + 1][b] - products[a][b + 1] +
                            products[a + 1][b + 1]) /
                               2,
                           2);
    }
    /* The two largest steps may be a change and its end. */
    rc_sort_falling(steps, BATCHES - 1, sizeof *steps);
    double noise = rc_sum(steps + 2, BATCHES - 3) / (BATCHES - 3);
    double freedom = fmin(fmax(noise * noise * pairs / overlap, 1), (double)statistics);
    return noise > 0 ? caution * noise * rc_chi_squared_quantile(freedom, false_alarms) / freedom
                     : INFINITY;
}

/* The largest contrast between stretches of at most `widest` batches, and its place in batches. */
static double largest_contrast(double products[BATCHES][BATCHES], size_t widest, rc_change *place) {
    double largest = 0;
    for (size_t middle = 1; middle < BATCHES; middle++)
        for (size_t side = 1; side <= widest; side *= 2) {
            rc_change here = {middle - rc_min(side, middle), middle,
                              rc_min(middle + side, BATCHES)};
            double size = contrast(products, here.first, middle, here.end);
            *place = size > largest ? here : *place;
            largest = fmax(largest, size);
        }
    return largest;
}

/* Whether some statistics change. If so, fills `list`. */
static bool find_changes(rc_array statistics, size_t rows, rc_change list[RC_CHANGES]) {
    static const size_t widest[RC_CHANGES] = {BATCHES / 2, 2, 1};
    double products[BATCHES][BATCHES] = {0};
    rc_multiply(rc_row_major_buffer(*products, BATCHES, BATCHES), statistics,
                rc_transposed(statistics));
    for (size_t i = 0; i < RC_CHANGES; i++) {
        rc_change place = {0};
        double size = largest_contrast(products, widest[i], &place);
        if (!i && !(size > chance_contrast(products, statistics.columns)))
            return false;
        list[i] = (rc_change){rows * place.first / BATCHES, rows * place.middle / BATCHES,
                              rows * place.end / BATCHES};
    }
    return true;
}

static rc_status look(rc_arena *arena, rc_recording *r, job *j, rc_changes *changes) {
    size_t width = j->probe.states.columns, rows = rc_rows_total(changes->rows);
    size_t workers = rc_workers(r->options, BATCHES, (double)rows * LAGS * width);
    j->statistics = rc_row_major_buffer(NULL, BATCHES, (LAGS + 2) * width);
    RC_TAKE(arena, j->statistics.data, BATCHES, j->statistics.columns);
    RC_TRY(rc_group_rows(arena, changes->rows, BATCHES, &j->batches));
    for (size_t b = 0; b < BATCHES; b++) {
        rc_lagged item = item_of(j, b);
        j->workspace_size = rc_max(j->workspace_size, rc_round_up(rc_lagged_workspace(&item), 8));
    }
    RC_TAKE(arena, j->workspace, workers, j->workspace_size);
    RC_TRY(rc_parallel(r->options, "examining the recording", workers, BATCHES, measure_batch, j));
    rc_array all = rc_readable(j->statistics);
    rc_change unused[RC_CHANGES];
    r->restless = find_changes(rc_part(all, 0, 0, BATCHES, LAGS * width), rows, changes->list) ||
                  find_changes(rc_part(all, 0, LAGS * width, BATCHES, width), rows, unused) ||
                  find_changes(rc_part(all, 0, (LAGS + 1) * width, BATCHES, width), rows, unused);
    return RC_SUCCESS;
}

rc_status rc_look_for_changes(rc_arena *arena, rc_recording *r, rc_scores probe, ptrdiff_t peak,
                              rc_changes *changes) {
    *changes = (rc_changes){0};
    RC_TRY(rc_rows_with_lags(arena, r, peak > 0 ? (size_t)peak : 0, peak < 0 ? (size_t)-peak : 0,
                             &changes->rows));
    if (rc_rows_total(changes->rows) < BATCHES * SHORTEST_BATCH)
        return RC_SUCCESS;
    return look(arena, r, &(job){probe, peak - LAGS_BEFORE}, changes);
}
