#include "estimate/average.h"

#include <math.h>

/* Fewer repeated rows give the noise to no better than a third of itself. */
enum {
    LEAST_REPEATS = 16
};

/* A set of rows under construction. */
typedef struct {
    rc_span *spans;
    size_t count, room;
} row_list;

static rc_status append_row(rc_arena *arena, row_list *list, const rc_span *within, size_t t) {
    rc_span *last = list->count ? &list->spans[list->count - 1] : NULL;
    if (last && last->end == t && last->trial_first == within->trial_first) {
        last->end++;
        return RC_SUCCESS;
    }
    RC_GROW(arena, list->spans, list->room, list->count + 1);
    list->spans[list->count++] = (rc_span){t, t + 1, within->trial_first, within->trial_end};
    return RC_SUCCESS;
}

/* Orders the rows by their places, and cuts that order into `count` lists of `size` rows each, but
 * for the last. */
static rc_status deal_rows(rc_arena *arena, rc_rows rows, const rc_copies *repeats, double size,
                           size_t count, rc_rows *dealt) {
    size_t *before; /* the rows whose places are lower than each */
    row_list *lists;
    RC_TAKE(arena, before, repeats->distinct->rows + 1, 1);
    RC_TAKE(arena, lists, count, 1);
    for (rc_tile row = {0}; rc_next_tile(rows, 1, &row);)
        before[repeats->places[row.first] + 1]++;
    for (size_t place = 0; place < repeats->distinct->rows; place++)
        before[place + 1] += before[place];
    for (rc_tile row = {0}; rc_next_tile(rows, 1, &row);) {
        size_t list = rc_min((size_t)(before[repeats->places[row.first]] / size), count - 1);
        RC_TRY(append_row(arena, &lists[list], &rows.spans[row.span], row.first));
    }
    for (size_t g = 0; g < count; g++)
        dealt[g] = (rc_rows){lists[g].spans, lists[g].count};
    return RC_SUCCESS;
}

rc_status rc_group_repeats(rc_arena *arena, rc_rows rows, const rc_copies *repeats, size_t count,
                           rc_rows **groups) {
    RC_TAKE(arena, *groups, count, 1);
    return deal_rows(arena, rows, repeats, (double)rc_rows_total(rows) / count, count, *groups);
}

rc_status rc_split_repeats(rc_arena *arena, rc_rows rows, const rc_copies *repeats, size_t count,
                           rc_rows *first, rc_rows *rest) {
    rc_rows parts[2];
    RC_TRY(deal_rows(arena, rows, repeats, (double)rc_max(count, 1), 2, parts));
    *first = parts[0];
    *rest = parts[1];
    return RC_SUCCESS;
}

rc_status rc_average_repeats(rc_arena *arena, const rc_copies *repeats, rc_problem *problem,
                             double *noise) {
    struct {
        size_t row, count;
    } * seen;
    row_list kept = {0};
    size_t repeated = 0;
    double scatter = 0;
    RC_TAKE(arena, seen, repeats->distinct->rows, 1);
    for (rc_tile row = {0}; rc_next_tile(problem->rows, 1, &row);) {
        size_t place = repeats->places[row.first], count = ++seen[place].count;
        if (count == 1) {
            seen[place].row = row.first;
            RC_TRY(append_row(arena, &kept, &problem->rows.spans[row.span], row.first));
            continue;
        }
        /* Welford's update of the mean and the scatter about it. */
        double *mean = rc_residual(problem, seen[place].row, 1).data;
        const double *next = rc_residual(problem, row.first, 1).data;
        for (size_t s = 0; s < problem->rank; s++) {
            double step = next[s] - mean[s];
            mean[s] += step / count;
            scatter += step * step * (count - 1.0) / count;
        }
        repeated++;
    }
    *noise = repeated >= LEAST_REPEATS ? scatter * problem->row_count / repeated : NAN;
    double gain = sqrt((double)problem->row_count / (problem->row_count - repeated));
    problem->rows = (rc_rows){kept.spans, kept.count};
    problem->row_count -= repeated;
    for (rc_tile row = {0}; rc_next_tile(problem->rows, 1, &row);)
        for (size_t s = 0; s < problem->rank; s++)
            rc_residual(problem, row.first, 1).data[s] *= gain;
    return RC_SUCCESS;
}
