#include "regress/lags.h"

#include "base/order.h"
#include "base/parallel.h"
#include "kernels/lagged.h"
#include "regress/chance.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const rc_whitening *w;
    const rc_lags *lags;
    rc_moments *moments;
    size_t strips, strip_width; /* of the frame's columns */
    double *workspace;
    size_t workspace_size;
} lag_pass;

/* An item is one strip, for one channel, in one group. */
static rc_lagged item_of(const lag_pass *pass, size_t item) {
    const rc_lags *lags = pass->lags;
    rc_frame frame = pass->w->frame;
    size_t n = frame.source.columns, each = rc_lags_each(lags), curve = item / pass->strips;
    size_t left = item % pass->strips * pass->strip_width,
           width = rc_min(pass->strip_width, n - left);
    frame.source = rc_part(frame.source, 0, left, frame.source.rows, width);
    if (frame.shift) {
        frame.shift += left;
        frame.scale += left;
    }
    return (rc_lagged){
        frame,
        pass->w->groups[curve / lags->series.columns],
        &RC_AT(lags->series, 0, curve % lags->series.columns),
        -(ptrdiff_t)lags->horizon,
        {pass->moments->products + curve * each * n + left, each, width, (ptrdiff_t)n, 1}};
}

static double value_at(const double *series, const rc_span *span, ptrdiff_t t) {
    return t >= (ptrdiff_t)span->trial_first && t < (ptrdiff_t)span->trial_end ? series[t] : 0;
}

/* Slides a window over the series, to sum it and its square at each lag. */
static void sum_windows(const rc_lagged *item, double *sums, double *squares) {
    for (const rc_span *span = item->rows.spans; span < item->rows.spans + item->rows.count;
         span++) {
        ptrdiff_t first = (ptrdiff_t)span->first - item->first_lag;
        ptrdiff_t end = (ptrdiff_t)span->end - item->first_lag;
        double sum = 0, square = 0;
        for (ptrdiff_t t = first; t < end; t++) {
            double z = value_at(item->series, span, t);
            sum += z;
            square += z * z;
        }
        for (size_t i = 0; i < item->out.rows; i++) {
            sums[i] += sum;
            squares[i] += square;
            double in = value_at(item->series, span, --first),
                   out = value_at(item->series, span, --end);
            sum += in - out;
            square += (in - out) * (in + out);
        }
    }
}

static void do_item(void *context, const rc_task *task) {
    const lag_pass *pass = context;
    rc_lagged item = item_of(pass, task->item);
    size_t first = task->item / pass->strips * item.out.rows;
    if (task->item % pass->strips == 0)
        sum_windows(&item, pass->moments->sums + first, pass->moments->squares + first);
    rc_lagged_products(&item, pass->workspace + task->worker * pass->workspace_size);
}

rc_status rc_lag_moments(rc_arena *arena, const rc_whitening *w, const rc_lags *lags,
                         const rc_options *options, rc_moments *moments) {
    size_t channels = lags->series.columns, n = w->frame.source.columns;
    RC_TRY(rc_moments_take(arena, w, channels * rc_lags_each(lags), moments));
    lag_pass pass = {w, lags, moments, .strip_width = w->group_count > 1 ? n : 32};
    pass.strips = rc_divide_up(n, pass.strip_width);
    size_t items = w->group_count * channels * pass.strips;
    for (size_t i = 0; i < items; i++) {
        rc_lagged item = item_of(&pass, i);
        pass.workspace_size =
            rc_max(pass.workspace_size, rc_round_up(rc_lagged_workspace(&item), 8));
    }
    double operations = (double)w->rows * channels * (n + 8) * rc_min(rc_lags_each(lags) + 16, 64);
    size_t workers = rc_workers(options, items, operations);
    rc_arena mark = *arena;
    RC_TAKE(arena, pass.workspace, workers, pass.workspace_size);
    RC_TRY(rc_parallel(options, "correlating lags", workers, items, do_item, &pass));
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

/* The raw capacity of an unrelated lag: its mean, and its degrees of freedom. */
typedef struct {
    double floor, freedom;
} chance;

/* Reads chance off the far half of a curve, by its lower quantiles, which any memory there disturbs
 * least. Even for a white series it can sit above its mean over a whole curve, when the states
 * drift. */
static chance measure_chance(chance white, double correlation_time, const double *far, size_t count,
                             double *sorted) {
    const double nearly_all = 0.99;
    if (count < 8)
        return white;
    for (size_t i = 0; i < count; i++)
        sorted[i] = far[i];
    qsort(sorted, count, sizeof *sorted, rc_rising);
    double mean = sorted[count / 2], low = sorted[count / 10], freedom = white.freedom;
    if (correlation_time > 1 && low < mean) {
        /* The cube root of a chi-squared variable over its mean is nearly normal, with a variance v
         * = 2 / (9 freedom) about 1 - v (Wilson and Hilferty 1931). */
        double k = (1 - cbrt(low / mean)) / 1.2816, v = pow(2 * k / (1 + sqrt(1 + 4 * k * k)), 2);
        mean /= pow(1 - v, 3);
        freedom = 2 / (9 * v);
    }
    /* A white series gives the white floor, whatever the states; more than that is memory. */
    double highest = fmin(1.5 * correlation_time * white.floor, nearly_all);
    return (chance){fmin(fmax(mean, white.floor), highest), fmin(fmax(freedom, 1), white.freedom)};
}

/* Where a curve ends, counted in points that lie `step` apart: at its last point that stands out
 * alone, or where the running sum of its excess over chance peaks after that. The sum sees what is
 * too weak for any one lag to show, but it is not followed across a long gap, beyond which it would
 * find only runs of luck. A quarter more takes in what is weaker still. */
static size_t curve_end(const double *curve, ptrdiff_t step, size_t points, chance c) {
    enum {
        LEAST = 5
    };
    double line = c.floor * (1 + sqrt(0.5 / c.freedom)), sum = 0, peak = 0;
    double one_lag =
        c.floor / c.freedom * rc_chi_squared_quantile(c.freedom, 1e-4 / (points + 1.0));
    size_t end = 0;
    for (size_t i = 0; i < points; i++, curve += step) {
        sum += *curve - line;
        if (*curve > fmin(one_lag, (3 + c.floor) / 4) ||
            (sum > peak && i < end + end / 4 + LEAST)) {
            end = i + 1;
            peak = sum;
        }
    }
    return rc_min(end + end / 4 + LEAST, points);
}

static rc_status cover(rc_arena *arena, rc_whitening w, rc_rows rows, size_t least_reach,
                       double correlation_time, const rc_options *options, rc_lags *lags) {
    w.groups = &rows;
    w.group_count = 1;
    rc_lags most = *lags, probe = *lags;
    lags->lags = lags->horizon = 0;
    for (size_t reach = rc_max(8 * w.rank + 5000, 3 * least_reach); w.rank; reach *= 8) {
        rc_moments moments;
        rc_regression fit;
        double *sorted;
        probe.lags = rc_min(reach, most.lags);
        probe.horizon = rc_min(reach / 2, most.horizon);
        RC_TRY(rc_lag_moments(arena, &w, &probe, options, &moments));
        RC_TRY(rc_regress(arena, &w, &moments, true, true, options, &fit));
        RC_TAKE(arena, sorted, probe.lags, 1);
        lags->lags = lags->horizon = 0;
        for (size_t c = 0; c < probe.series.columns; c++) {
            const double *now = fit.raw + c * rc_lags_each(&probe) + probe.horizon;
            chance level = measure_chance((chance){fit.floor, fit.freedom}, correlation_time,
                                          now + probe.lags / 2, probe.lags / 2, sorted);
            lags->lags = rc_max(lags->lags, curve_end(now + 1, 1, probe.lags, level));
            lags->horizon = rc_max(lags->horizon, curve_end(now - 1, -1, probe.horizon, level));
        }
        if ((2 * lags->lags < probe.lags || probe.lags == most.lags) &&
            (2 * lags->horizon < probe.horizon || probe.horizon == most.horizon))
            break;
    }
    return RC_SUCCESS;
}

rc_status rc_cover_curves(rc_arena *arena, rc_array states, rc_rows rows, size_t least_reach,
                          double correlation_time, const rc_options *options, rc_lags *lags,
                          rc_whitening *kept) {
    rc_arena scratch = {0};
    rc_whitening w;
    rc_status status = rc_whiten_rows(&scratch, states, rows, true, options, &w);
    if (status == RC_SUCCESS && kept)
        status = rc_keep_directions(arena, &w, states.columns, kept);
    if (status == RC_SUCCESS)
        status = cover(&scratch, w, rows, least_reach, correlation_time, options, lags);
    rc_arena_free(&scratch);
    return status;
}
