/* The search moves from accepted targets to their neighbours, so it cannot find one that stands
 * alone. Three simple families are therefore tried whole: one channel's polynomial of any degree, a
 * product of neighbouring values, and a product of any two values. They, and the widenings that
 * the search does not expect to pay, are screened in a pool of their own, so that what holds
 * nothing lengthens no curve. A target that stands alone matters only if it is strong, so a long
 * recording is probed on part of its rows. */
#include "estimate/probe.h"

#include "estimate/residual.h"
#include "regress/selection.h"

enum {
    LEAST_DELAYS = 8,  /* of a shape; beyond that the budget goes to more shapes */
    LEAST_ROWS = 8192, /* show a capacity of a few hundredths among 2,000 states */
    SINGLES_SHARE = 8  /* one part in this many of the budget sets one channel's targets' delays */
};

size_t rc_delays_to_screen(double shapes, size_t rank) {
    const double sums = 2e6; /* take about as long to clear and read as a screening's products */
    return (size_t)fmax(sums / (shapes * (rank + 2.0 * RC_COLUMN_STATES)), LEAST_DELAYS);
}

/* How many delays each of `shapes` gets from a share of the budget. */
static size_t delays_for(const rc_probe *probe, double share, double shapes, size_t rank) {
    size_t delays = rc_min((size_t)(share / shapes), rc_delays_to_screen(shapes, rank));
    return rc_min(rc_max(delays, LEAST_DELAYS), probe->reach + 1);
}

/* These take at most half of the budget. */
static rc_status add_single_channels(rc_pool *trials, size_t rank, const rc_probe *probe) {
    double shapes = trials->channels * (double)(RC_MOST_DEGREE + RC_PROBED_PARITY);
    size_t delays = delays_for(probe, (double)probe->budget / SINGLES_SHARE, shapes, rank);
    for (uint32_t degree = 3; degree <= RC_MOST_DEGREE; degree++)
        for (uint32_t c = 0;
             c < trials->channels && trials->targets + 2 * delays <= probe->budget / 2; c++) {
            rc_factor factors[RC_PROBED_PARITY] = {{c, 0, degree}};
            RC_TRY(rc_pool_add(trials, factors, 1, delays - 1));
            if (degree > RC_PROBED_PARITY)
                continue;
            for (uint32_t k = 0; k < degree; k++)
                factors[k] = (rc_factor){c, k, 1};
            RC_TRY(
                rc_pool_add(trials, factors, degree, rc_min(degree + delays - 2, probe->furthest)));
        }
    return RC_SUCCESS;
}

/* Nearest first, and each span with all pairs of channels or not at all. */
static rc_status add_pairs(rc_pool *trials, size_t rank, rc_probe *probe) {
    size_t channels = trials->channels, widest = rc_min(RC_PROBED_SPAN, probe->furthest);
    size_t pairs = channels * channels;
    size_t delays =
        delays_for(probe, (double)(probe->budget - trials->targets), pairs * (widest + 1.0), rank);
    for (uint32_t span = 0; span <= widest && trials->targets + pairs * delays <= probe->budget;
         span++) {
        size_t reach = rc_min(span + delays - 1, probe->furthest);
        probe->span = span;
        for (uint32_t a = 0; a < channels; a++)
            for (uint32_t b = 0; b < channels; b++)
                RC_TRY(rc_pool_add(trials, (rc_factor[]){{a, 0, 1}, {b, span, 1}}, 2, reach));
    }
    return RC_SUCCESS;
}

rc_status rc_list_simple_targets(rc_pool *trials, size_t rank, rc_probe *probe) {
    RC_TRY(add_single_channels(trials, rank, probe));
    return add_pairs(trials, rank, probe);
}

typedef struct {
    const rc_ledger *ledger;
    rc_probe *probe;
    rc_pool *pool;
    rc_hurdle hurdle;
    size_t rows;
} screening;

static rc_status promote(void *context, const rc_shape *shape, size_t delay, const rc_sums *sums) {
    const screening *screen = context;
    rc_probe *probe = screen->probe;
    double capacity = rc_ledger_screen(screen->ledger, screen->hurdle, shape, sums, screen->rows);
    size_t longest = delay + rc_shape_span(shape);
    if (capacity > 0 && longest <= probe->reach)
        return rc_pool_cover(screen->pool, shape, rc_min(longest + LEAST_DELAYS, probe->reach));
    if (capacity > RC_EXPLAINED)
        probe->wanted = rc_max(probe->wanted, longest);
    return RC_SUCCESS;
}

rc_status rc_screen_targets(const rc_pool *trials, const rc_problem *problem,
                            const rc_ledger *ledger, rc_pool *pool, rc_probe *probe) {
    screening screen = {ledger, probe, pool};
    const rc_shape **shapes;
    if (!trials->count)
        return RC_SUCCESS;
    probe->targets += trials->targets;
    RC_TAKE(trials->arena, shapes, trials->count, 1);
    for (size_t i = 0; i < trials->count; i++)
        shapes[i] = &trials->entries[i].shape;

    rc_problem part = *problem;
    size_t affordable = (size_t)(probe->effort / rc_scan_cost(trials->count, 1, part.rank));
    screen.rows = part.row_count = rc_min(rc_max(affordable, LEAST_ROWS), problem->row_count);
    /* The last rows, since a long delay reads zeros before the first. */
    RC_TRY(rc_slice_rows(trials->arena, problem->rows, problem->row_count - screen.rows,
                         problem->row_count, &part.rows));
    screen.hurdle = rc_ledger_hurdle(ledger, rc_level(ledger->options) / (double)trials->targets);
    return rc_scan(&part, shapes, trials->count, promote, &screen);
}
