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
    BATCHES = RC_CHANGE_BATCHES,
    FEWEST_ROWS = 256, /* for the means of the batches to be nearly Gaussian */
    LAGS_BEFORE = 4,   /* the peak */
    LAGS = 16,
    CHANGING_STEPS = 2 /* between neighbours: a change, and its end */
};

/* Of one comparison. There are about 400. */
static const double false_alarms = 3e-5;

/* On the threshold, for the error in the measured noise. */
static const double caution = 1.4;

/* The response of the sketch at some lags, in each batch. */
typedef struct {
    rc_scores probe;
    ptrdiff_t first_lag;
    rc_rows *batches;
    rc_buffer means; /* batches x (LAGS x directions) */
    double *workspace;
    size_t workspace_size;
} responses;

static rc_lagged item_of(const responses *all, size_t batch) {
    return (rc_lagged){
        {.source = all->probe.states},
        all->batches[batch],
        all->probe.input,
        all->first_lag,
        rc_row_major_buffer(&RC_AT(all->means, batch, 0), LAGS, all->probe.states.columns)};
}

static void measure_batch(void *context, const rc_task *task) {
    const responses *all = context;
    rc_lagged item = item_of(all, task->item);
    double rows = (double)rc_rows_total(item.rows);
    rc_lagged_products(&item, all->workspace + task->worker * all->workspace_size);
    for (size_t i = 0; i < all->means.columns; i++)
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
    rc_sort_falling(steps, BATCHES - 1, sizeof *steps);
    size_t quiet = BATCHES - 1 - CHANGING_STEPS;
    double noise = rc_sum(steps + CHANGING_STEPS, quiet) / (double)quiet;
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

bool rc_find_changes(rc_array statistics, size_t rows, rc_change list[RC_CHANGES]) {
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

static rc_status compare_responses(rc_arena *arena, rc_recording *r, responses *all,
                                   rc_changes *changes) {
    size_t width = all->probe.states.columns, rows = rc_rows_total(changes->rows);
    size_t workers = rc_workers(r->options, BATCHES, (double)rows * LAGS * width);
    all->means = rc_row_major_buffer(NULL, BATCHES, LAGS * width);
    RC_TAKE(arena, all->means.data, BATCHES, all->means.columns);
    RC_TRY(rc_group_rows(arena, changes->rows, BATCHES, &all->batches));
    for (size_t b = 0; b < BATCHES; b++) {
        rc_lagged item = item_of(all, b);
        all->workspace_size =
            rc_max(all->workspace_size, rc_round_up(rc_lagged_workspace(&item), 8));
    }
    RC_TAKE(arena, all->workspace, workers, all->workspace_size);
    RC_TRY(
        rc_parallel(r->options, "examining the recording", workers, BATCHES, measure_batch, all));
    r->restless |= rc_find_changes(rc_readable(all->means), rows, changes->list);
    return RC_SUCCESS;
}

/* Sums over some rows of the sketch, for each direction. */
typedef struct {
    double rows, values[RC_SKETCH_WIDTH], squares[RC_SKETCH_WIDTH];
} moments;

/* Adds each row to the second moments if the sketch was fitted there, and else to the first. */
static void add_rows(const rc_sketch *sketch, rc_rows rows, moments by_fit[2]) {
    size_t width = sketch->values.columns;
    for (const rc_span *span = rows.spans; span < rows.spans + rows.count; span++)
        for (size_t t = span->first; t < span->end; t++) {
            const double *restrict row = sketch->values.data + t * width;
            moments *restrict sums = &by_fit[sketch->fitted[t]];
            sums->rows++;
            for (size_t k = 0; k < width; k++) {
                sums->values[k] += row[k];
                sums->squares[k] += row[k] * row[k];
            }
        }
}

/* The factor by which a direction's variance is too small where it was fitted. It is measured, but
 * kept to what the fit can explain. */
static double shrinkage(const rc_sketch *sketch, moments sums[BATCHES][2], size_t direction) {
    double squares[2] = {0}, rows[2] = {0};
    for (size_t b = 0; b < BATCHES; b++)
        for (size_t fitted = 0; fitted < 2; fitted++) {
            squares[fitted] += sums[b][fitted].squares[direction];
            rows[fitted] += sums[b][fitted].rows;
        }
    double measured = squares[0] * rows[1] / (squares[1] * rows[0]);
    return fmin(fmax(measured, 1), sketch->most_shrinkage);
}

static rc_status compare_moments(rc_arena *arena, rc_recording *r, const rc_sketch *sketch,
                                 rc_rows rows) {
    size_t width = sketch->values.columns;
    moments sums[BATCHES][2] = {0};
    double means[BATCHES * RC_SKETCH_WIDTH], squares[BATCHES * RC_SKETCH_WIDTH];
    rc_change places[RC_CHANGES];
    rc_rows *batches;
    RC_TRY(rc_group_rows(arena, rows, BATCHES, &batches));
    for (size_t b = 0; b < BATCHES; b++)
        add_rows(sketch, batches[b], sums[b]);
    for (size_t k = 0; k < width; k++) {
        double gain = shrinkage(sketch, sums, k);
        for (size_t b = 0; b < BATCHES; b++) {
            const moments *other = &sums[b][0], *fitted = &sums[b][1];
            double count = other->rows + fitted->rows;
            means[b * width + k] = (other->values[k] + fitted->values[k]) / count;
            squares[b * width + k] = (other->squares[k] + gain * fitted->squares[k]) / count;
        }
    }
    r->restless |= rc_find_changes(rc_row_major(means, BATCHES, width), 0, places);
    r->restless |= rc_find_changes(rc_row_major(squares, BATCHES, width), 0, places);
    return RC_SUCCESS;
}

rc_status rc_look_for_changes(rc_arena *arena, rc_recording *r, const rc_sketch *sketch,
                              rc_scores probe, ptrdiff_t peak, rc_changes *changes) {
    *changes = (rc_changes){0};
    RC_TRY(rc_rows_with_lags(arena, r, peak > 0 ? (size_t)peak : 0, peak < 0 ? (size_t)-peak : 0,
                             &changes->rows));
    if (rc_rows_total(changes->rows) >= FEWEST_ROWS)
        RC_TRY(compare_responses(arena, r, &(responses){probe, peak - LAGS_BEFORE}, changes));
    /* States that start at rest grow until their memory is full, in rows that no estimate uses. */
    size_t given = r->lags_given && r->options->lags != RC_UNSET ? r->options->lags : 0;
    rc_rows filled;
    RC_TRY(rc_rows_with_lags(arena, r, r->supplied ? 0 : rc_max(r->reach, given), 0, &filled));
    return rc_rows_total(filled) >= FEWEST_ROWS ? compare_moments(arena, r, sketch, filled)
                                                : RC_SUCCESS;
}
