/* After a slip the response is the same as before, but shifted. The shift that fits best gives two
 * predictions of the states, and the row is where the better one changes. The two responses are
 * then measured again on either side of that row. It is a slip if they differ by far more than
 * their noise, and the shift takes nearly all of that difference away. */
#include "recording/slip.h"

enum {
    COMPARED_LAGS = 64, /* the strongest of each side */
    LEADING_LAGS = 8,   /* whose differences are tried as shifts */
    MOST_ROWS = 1 << 15 /* on either side */
};

/* The difference must be this many times its noise, and the shift must leave 1 over this of it. */
static const double clear = 4;

typedef struct {
    rc_response response;
    ptrdiff_t lags[COMPARED_LAGS];
    size_t count, rows;
} side;

typedef struct {
    rc_arena arena;
    rc_rows rows;
    rc_scores probe;
    size_t range;
    side before, after;
} slip_test;

static rc_status measure_side(slip_test *test, size_t from, size_t to, side *s) {
    rc_rows rows;
    RC_TRY(rc_slice_rows(&test->arena, test->rows, from, to, &rows));
    RC_TRY(rc_measure_response(&test->arena, test->probe, rows, test->range, test->range,
                               &s->response));
    s->count = rc_strongest_lags(&s->response, COMPARED_LAGS, s->lags);
    if (s->count && !rc_is_borne_out(test->probe, rows, &s->response, s->lags[0]))
        s->count = 0;
    s->rows = to - from;
    return RC_SUCCESS;
}

static rc_status measure_sides(slip_test *test, rc_change c) {
    rc_arena_free(&test->arena);
    RC_TRY(measure_side(test, c.middle - rc_min(c.middle - c.first, MOST_ROWS), c.middle,
                        &test->before));
    return measure_side(test, c.middle, rc_min(c.end, c.middle + MOST_ROWS), &test->after);
}

/* The squared differences from the other side, `shift` lags on, at the lags that stand out in one.
 */
static double misfit_of(const side *one, const side *other, ptrdiff_t shift) {
    double squares = 0;
    for (size_t i = 0; i < one->count; i++) {
        const double *own = rc_response_at(&one->response, one->lags[i]);
        const double *theirs = rc_response_at(&other->response, one->lags[i] + shift);
        for (size_t k = 0; k < one->response.means.columns; k++)
            squares += pow(own[k] - (theirs ? theirs[k] : 0), 2);
    }
    return squares;
}

static double misfit(const slip_test *test, ptrdiff_t shift) {
    return misfit_of(&test->before, &test->after, shift) +
           misfit_of(&test->after, &test->before, -shift);
}

/* The best shift other than 0, or 0 if a side has no response. */
static ptrdiff_t best_shift(const slip_test *test) {
    ptrdiff_t best = 0;
    double least = INFINITY;
    for (size_t a = 0; a < rc_min(test->after.count, LEADING_LAGS); a++)
        for (size_t b = 0; b < rc_min(test->before.count, LEADING_LAGS); b++) {
            ptrdiff_t shift = test->after.lags[a] - test->before.lags[b];
            double size = shift ? misfit(test, shift) : INFINITY;
            best = size < least ? shift : best;
            least = fmin(least, size);
        }
    return best;
}

/* How well row t of the states agrees with the earlier response, `shift` lags on. */
static double agreement(const slip_test *test, ptrdiff_t shift, const rc_span *span, size_t t) {
    const side *s = &test->before;
    double sum = 0;
    for (size_t i = 0; i < s->count; i++) {
        size_t source = t - (size_t)(s->lags[i] + shift);
        if (source >= span->trial_first && source < span->trial_end)
            sum += test->probe.input[source] * rc_dot(rc_response_at(&s->response, s->lags[i]),
                                                      &RC_AT(test->probe.states, t, 0),
                                                      test->probe.states.columns);
    }
    return sum;
}

/* Moves the middle of a change to where the running advantage of the earlier response peaks, and
 * gives that row. */
static rc_status locate(slip_test *test, ptrdiff_t shift, rc_change *change, size_t *row) {
    double advantage = 0, peak = -INFINITY;
    size_t place = change->first;
    rc_rows rows;
    RC_TRY(rc_slice_rows(&test->arena, test->rows, change->first, change->end, &rows));
    for (rc_tile at = {0}; rc_next_tile(rows, 1, &at); place++) {
        if (advantage > peak) {
            peak = advantage;
            change->middle = place;
            *row = at.first;
        }
        advantage += agreement(test, 0, &rows.spans[at.span], at.first) -
                     agreement(test, shift, &rows.spans[at.span], at.first);
    }
    return RC_SUCCESS;
}

static rc_status check(slip_test *test, rc_change change) {
    size_t row = 0;
    RC_TRY(measure_sides(test, change));
    ptrdiff_t shift = best_shift(test);
    if (!shift || misfit(test, shift) > 2 * misfit(test, 0))
        return RC_SUCCESS;
    RC_TRY(locate(test, shift, &change, &row));
    if (change.middle == change.first)
        return RC_SUCCESS;
    RC_TRY(measure_sides(test, change));
    double noise = (double)(test->before.count + test->after.count) * test->probe.states.columns *
                   (1.0 / test->before.rows + 1.0 / test->after.rows);
    double difference = misfit(test, 0) - noise;
    size_t size = (size_t)(shift < 0 ? -shift : shift);
    if (!test->before.count || !test->after.count || difference < clear * noise ||
        misfit(test, shift) - noise > difference / clear)
        return RC_SUCCESS;
    rc_finding found = {RC_FAULT_SLIP, RC_SIDE_BOTH, row, row + 1, -1, (double)shift};
    return RC_REFUSE(
        found,
        "the states slip at about row %zu (counting from 0): from there on they are %zu "
        "row%s %s than before, as if the states had %s or the input had %s. Mend the "
        "recording there, or measure the rows on each side apart",
        row, size, size > 1 ? "s" : "", shift > 0 ? "later" : "earlier",
        shift > 0 ? "doubled a row" : "dropped a row", shift > 0 ? "dropped one" : "doubled one");
}

rc_status rc_check_slips(rc_scores probe, const rc_changes *changes, size_t range) {
    slip_test test = {{0}, changes->rows, probe, range};
    rc_status status = RC_SUCCESS;
    for (size_t i = 0; i < RC_CHANGES && changes->list[i].end && status == RC_SUCCESS; i++)
        status = check(&test, changes->list[i]);
    rc_arena_free(&test.arena);
    return status;
}
