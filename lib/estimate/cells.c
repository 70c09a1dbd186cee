/* The functions of some tokens explain sum p |E[x | cell]|^2 of the states x, over the cells of
 * equal tokens, which have probabilities p. Two different rows of one cell give an unbiased
 * estimate of its term, so the capacity is the sum of x.x' / p over all such pairs, over the rows
 * squared (a U-statistic; Hoeffding 1948). That needs no table of cells, and works when there are
 * more cells than rows: a sort brings the rows of each cell together. */
#include "estimate/cells.h"

#include "base/parallel.h"
#include "kernels/multiply.h"

#include <string.h>

typedef struct {
    const rc_tokens *tokens;
    rc_array values;
    const rc_positions *sets;
    rc_closed *closed;
    size_t rows, most_symbols;
    size_t *list;  /* of the rows */
    double *norms; /* the squared norm of each row's values, by its place in the recording */
    size_t *orders, *starts;
    double *odds, *sums;
} cell_pass;

typedef struct {
    size_t *order, *spare, *starts;
    double *odds; /* for each factor and symbol, one over the chance that another row has it too */
    double *sum;
} workspace;

static const uint32_t *ids_of(const cell_pass *pass, const rc_positions *set, size_t factor,
                              size_t *back) {
    *back = set->delay + set->shape.factors[factor].delay;
    return pass->tokens[set->shape.factors[factor].channel].ids;
}

/* A stable counting sort for each position. */
static void sort_rows(const cell_pass *pass, const rc_positions *set, workspace *w) {
    memcpy(w->order, pass->list, pass->rows * sizeof *w->order);
    for (size_t f = 0; f < set->shape.count; f++) {
        size_t back, symbols = pass->tokens[set->shape.factors[f].channel].symbols,
                     *sorted = w->spare;
        const uint32_t *ids = ids_of(pass, set, f, &back);
        memset(w->starts, 0, (symbols + 1) * sizeof *w->starts);
        for (size_t i = 0; i < pass->rows; i++)
            w->starts[ids[pass->list[i] - back] + 1]++;
        for (size_t s = 0; s < symbols; s++) {
            size_t count = w->starts[s + 1];
            w->odds[f * pass->most_symbols + s] =
                count > 1 ? (pass->rows - 1.0) / (count - 1.0) : 0;
            w->starts[s + 1] += w->starts[s];
        }
        for (size_t i = 0; i < pass->rows; i++)
            sorted[w->starts[ids[w->order[i] - back]]++] = w->order[i];
        w->spare = w->order;
        w->order = sorted;
    }
}

static bool share_a_cell(const cell_pass *pass, const rc_positions *set, size_t a, size_t b) {
    for (size_t f = 0; f < set->shape.count; f++) {
        size_t back;
        const uint32_t *ids = ids_of(pass, set, f, &back);
        if (ids[a - back] != ids[b - back])
            return false;
    }
    return true;
}

/* Adds the cell of `count` rows from `rows` on. `closed->cells` takes the squared variances. */
static void add_cell(const cell_pass *pass, const rc_positions *set, const workspace *w,
                     const size_t *rows, size_t count, rc_closed *closed) {
    enum {
        AHEAD = 8 /* rows, which the sort has scattered */
    };
    size_t width = pass->values.columns;
    double weight = 1 / (pass->rows - 1.0), norms = 0, squares = 0, *restrict sum = w->sum;
    for (size_t f = 0; f < set->shape.count; f++) {
        size_t back;
        const uint32_t *ids = ids_of(pass, set, f, &back);
        weight *= w->odds[f * pass->most_symbols + ids[rows[0] - back]];
    }
    memset(sum, 0, width * sizeof *sum);
    for (size_t i = 0; i < count; i++) {
        const double *restrict row = &RC_AT(pass->values, rows[i], 0);
        for (size_t s = 0; s < width; s += 8)
            __builtin_prefetch(&RC_AT(pass->values, rows[i + AHEAD], s));
        for (size_t s = 0; s < width; s++)
            sum[s] += row[s];
        norms += pass->norms[rows[i]];
        squares += pass->norms[rows[i]] * pass->norms[rows[i]];
    }
    double variance = 2 * weight * weight * (norms * norms - squares);
    closed->capacity += weight * (rc_dot(sum, sum, width) - norms);
    closed->variance += variance;
    closed->cells += variance * variance;
}

static void measure_set(void *context, const rc_task *task) {
    const cell_pass *pass = context;
    const rc_positions *set = &pass->sets[task->item];
    size_t padded = pass->rows + RC_OVERRUN, *order = pass->orders + 2 * task->worker * padded;
    workspace w = {order, order + padded, pass->starts + task->worker * (pass->most_symbols + 1),
                   pass->odds + task->worker * RC_MOST_POSITIONS * pass->most_symbols,
                   pass->sums + task->worker * (pass->values.columns + RC_OVERRUN)};
    rc_closed closed = {0};
    sort_rows(pass, set, &w);
    for (size_t first = 0, end = 1; first < pass->rows; first = end++) {
        while (end < pass->rows && share_a_cell(pass, set, w.order[first], w.order[end]))
            end++;
        if (end - first > 1)
            add_cell(pass, set, &w, w.order + first, end - first, &closed);
    }
    closed.cells = closed.cells > 0 ? closed.variance * closed.variance / closed.cells : 1;
    pass->closed[task->item] = closed;
}

static rc_status measure(rc_arena *arena, const rc_problem *p, cell_pass *pass, size_t count) {
    size_t width = pass->values.columns, listed = 0;
    size_t workers = rc_workers(p->options, count, 8.0 * count * pass->rows * (width + 32));
    for (size_t c = 0; c < p->channels; c++)
        pass->most_symbols = rc_max(pass->most_symbols, pass->tokens[c].symbols);
    RC_TAKE(arena, pass->list, pass->rows, 1);
    RC_TAKE(arena, pass->norms, pass->values.rows, 1);
    RC_TAKE(arena, pass->orders, 2 * workers, pass->rows + RC_OVERRUN);
    RC_TAKE(arena, pass->starts, workers, pass->most_symbols + 1);
    RC_TAKE(arena, pass->odds, workers * RC_MOST_POSITIONS, pass->most_symbols);
    RC_TAKE(arena, pass->sums, workers, width + RC_OVERRUN);
    for (rc_tile row = {0}; rc_next_tile(p->rows, 1, &row);) {
        const double *values = &RC_AT(pass->values, row.first, 0);
        pass->list[listed++] = row.first;
        pass->norms[row.first] = rc_dot(values, values, width);
    }
    return rc_parallel(p->options, "scanning targets", workers, count, measure_set, pass);
}

rc_status rc_measure_cells(const rc_problem *problem, const rc_tokens *tokens, rc_array values,
                           const rc_positions *sets, size_t count, rc_closed *closed) {
    rc_arena arena = {0};
    cell_pass pass = {tokens, values, sets, closed, problem->row_count};
    rc_status status = count ? measure(&arena, problem, &pass, count) : RC_SUCCESS;
    rc_arena_free(&arena);
    return status;
}
