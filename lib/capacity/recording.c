#include "capacity/recording.h"

#include "estimate/average.h"
#include "estimate/pool.h"

#include <math.h>

enum {
    FEWEST_ROWS = 4, /* for a mean, a slope and an error */
    FAINT_TAIL = 64, /* lags at most, past those that the examination could see */
    MANY_TRIALS = 4  /* of which lags may take half, since their ends are then independent */
};

rc_status rc_check_states(const rc_array *states, size_t rows, const char *name) {
    RC_TRY(rc_check_shape(states, "states"));
    if (states->rows != rows)
        return RC_FAIL(RC_ERROR_DATA, "the states have %zu rows and the %s %zu%s", states->rows,
                       name, rows,
                       states->columns == rows ? "; rows are time, so transpose the states" : "");
    if (states->columns > RC_MOST_STATES)
        return RC_FAIL(RC_ERROR_LIMIT, "the states have %zu channels; the limit is %d",
                       states->columns, RC_MOST_STATES);
    return RC_SUCCESS;
}

rc_status rc_check_samples(size_t rows, size_t states, size_t given) {
    if (rows >= states + 2 && rows >= FEWEST_ROWS)
        return RC_SUCCESS;
    return RC_FAIL(RC_ERROR_DATA,
                   "too few samples: the washout and the lags leave %zu of %zu rows, and %zu state "
                   "channels need at least %zu",
                   rows, given, states, rc_max(states + 2, FEWEST_ROWS));
}

rc_status rc_usable_rows(rc_arena *arena, const rc_recording *r, size_t delay, size_t horizon,
                         rc_rows *rows) {
    RC_TRY(rc_rows_with_lags(arena, r, delay, horizon, rows));
    return rc_check_samples(rc_rows_total(*rows), r->states.columns, r->states.rows);
}

size_t rc_longest_affordable(const rc_recording *r) {
    size_t needed = 2 * r->states.columns + 4, total = rc_rows_total(r->usable);
    size_t length = rc_min(rc_fresh_length(r), rc_max(total, 1));
    /* Lags leave twice as many rows as states; or else they take a quarter of the rows to spare. */
    size_t spare =
        rc_max((total - rc_min(total, needed)) / 2, (total - rc_min(total, needed / 2)) / 4);
    spare /= rc_max(rc_min(rc_divide_up(total, rc_max(length, 1)), r->input->trials), 1);
    size_t reach = r->reach + rc_min(r->reach / 8, FAINT_TAIL);
    size_t share = r->input->trials >= MANY_TRIALS && !r->independent.places ? 2 : 3;
    return rc_min(rc_max(rc_min(length / share, spare), reach), RC_MOST_LAGS);
}

rc_status rc_independent_groups(rc_arena *arena, const rc_recording *r, rc_rows rows, size_t count,
                                rc_rows **groups) {
    return r->independent.places ? rc_group_repeats(arena, rows, &r->independent, count, groups)
                                 : rc_group_rows(arena, rows, count, groups);
}

rc_status rc_choose_lags(rc_arena *arena, const rc_recording *r, double correlation_time,
                         bool ahead, rc_lags *lags, rc_whitening *kept) {
    size_t most = rc_longest_affordable(r);
    bool loops = r->independent.places;
    double copies = (double)r->input->rows / (double)r->independent.distinct->rows;
    rc_rows rows;
    /* A washout gives its rows away anyway; but past the period of a loop, lags would repeat. */
    lags->lags =
        loops || r->options->washout == RC_UNSET ? most : rc_clamp(r->washout, most, RC_MOST_LAGS);
    lags->horizon = ahead ? most / 2 : 0;
    RC_TRY(rc_usable_rows(arena, r, 0, 0, &rows));
    return rc_cover_curves(arena, r->states, rows, r->reach, correlation_time * copies, r->options,
                           lags, kept);
}

rc_status rc_check_window_early(size_t channels, size_t degrees, const rc_options *options) {
    rc_arena arena = {0};
    rc_polynomials *basis;
    RC_TAKE(&arena, basis, channels, 1);
    for (size_t c = 0; c < channels; c++)
        basis[c].degrees = degrees;
    rc_status status = rc_check_window(&(rc_pool){.basis = basis, .channels = channels}, options);
    rc_arena_free(&arena);
    return status;
}

void rc_describe_states(rc_capacity *result, const rc_whitening *w, size_t states, size_t washout) {
    result->figures[RC_FIGURE_RANK] = (double)w->rank;
    result->figures[RC_FIGURE_STATES] = (double)states;
    result->figures[RC_FIGURE_ROWS] = (double)w->rows;
    result->figures[RC_FIGURE_WASHOUT] = (double)washout;
    result->figures[RC_FIGURE_CONDITION] = w->rank ? w->condition : 1;
    if (!w->rank)
        rc_result_note(result, 0, "The states are constant, so they have no capacity.");
    else if (w->marginal)
        rc_result_note(result, RC_LIMIT_CONDITIONING,
                       "The states are ill-conditioned (%.0e): %zu of %zu directions stand above "
                       "rounding, the weakest barely. Exact arithmetic could show more capacity.",
                       w->condition, w->rank, states);
    else if (w->rank < states)
        rc_result_note(result, 0,
                       "Only %zu of the %zu state channels are independent; the others are "
                       "constant, or combinations of these.",
                       w->rank, states);
}
