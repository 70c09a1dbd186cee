/* Written in rows of the right size, the values of a masked input make columns that either rest or
 * are in proportion to the one before, except for the column that starts the next symbol. No
 * stationary series does that, since its neighbouring columns all correlate alike. */
#include "trace/mask.h"

#include "trace/signal.h"

enum {
    LARGEST = 2048,
    FEWEST_GROUPS = 48, /* enough to tell correlations of 0 and 1 apart */
    MOST_GROUPS = 1024
};

/* Squared correlations of columns within a symbol, and of those of two symbols. */
static const double linked = 0.85, broken = 0.5;

/* A column with less than this share of the columns' mean variance rests. */
static const double resting = 0.2;

typedef struct {
    const rc_signal *values;
    size_t first, size, groups; /* the rows start at value `first` */
} layout;

static double covariance(const layout *l, size_t a, size_t b) {
    double sum_a = 0, sum_b = 0, products = 0, count = (double)l->groups;
    for (size_t g = 0, row = l->first; g < l->groups; g++, row += l->size) {
        double x = rc_sample(l->values, row + a);
        double y = rc_sample(l->values, row + b);
        sum_a += x;
        sum_b += y;
        products += x * y;
    }
    return (products - sum_a * sum_b / count) / count;
}

static double mean_variance(const layout *l) {
    size_t places = 8 * l->groups;
    double squares = 0;
    for (size_t i = 0; i < places; i++) {
        size_t t = l->first + rc_scattered(i, l->groups * l->size);
        squares += pow(rc_sample(l->values, t + l->size) - rc_sample(l->values, t), 2);
    }
    return squares / (double)(2 * places);
}

typedef struct {
    size_t start;     /* the column after the weakest link */
    size_t strongest; /* the column that varies most */
    double weakest;   /* link */
    size_t unlinked;  /* columns */
} chain;

/* Follows the columns that do not rest, once round. Gives up after `patience` missing links. */
static chain follow_columns(const layout *l, size_t patience) {
    chain c = {.weakest = 1};
    size_t first = SIZE_MAX, last = 0;
    double before = 0, most = 0, least = resting * mean_variance(l);
    for (size_t j = 0; j < 2 * l->size && c.unlinked <= patience; j++) {
        double variance = covariance(l, j, j);
        if (variance <= least)
            continue;
        if (first == SIZE_MAX) {
            first = j;
        } else {
            double link = pow(covariance(l, last, j), 2) / (before * variance);
            c.unlinked += link < linked;
            c.start = link < c.weakest ? j % l->size : c.start;
            c.weakest = fmin(c.weakest, link);
        }
        if (j >= first + l->size)
            break;
        c.strongest = variance > most ? j % l->size : c.strongest;
        most = fmax(most, variance);
        last = j;
        before = variance;
    }
    return c;
}

static layout layout_of(layout like, const rc_run *run, size_t most_groups) {
    like.first = run->first_step;
    like.groups = rc_min(rc_max(run->steps / like.size, 1) - 1, most_groups);
    return like;
}

static bool is_masked(layout like, const rc_run *run, size_t groups) {
    layout l = layout_of(like, run, groups);
    chain c = follow_columns(&l, 1);
    return c.unlinked == 1 && c.weakest < broken;
}

/* Makes steps of a run's groups, and appends the rows of their symbols to `picked`. */
static rc_status group_run(rc_arena *arena, layout like, size_t symbol, const rc_grid *fine,
                           rc_run *run, size_t *picked) {
    layout l = layout_of(like, run, MOST_GROUPS);
    size_t start = l.groups > 2 ? follow_columns(&l, SIZE_MAX).start : run->steps;
    size_t steps = (run->steps - start) / l.size;
    double origin = rc_step_start(fine, run, (ptrdiff_t)start), *starts = NULL;
    if (run->starts)
        RC_TAKE(arena, starts, steps, 1);
    for (size_t n = 0; n < steps; n++) {
        picked[n] = run->first_step + start + n * l.size + symbol;
        if (starts)
            starts[n] = rc_step_start(fine, run, (ptrdiff_t)(start + n * l.size)) - origin;
    }
    *run = (rc_run){run->first_sample, run->end_sample, 0, steps, origin, starts};
    return RC_SUCCESS;
}

static rc_status group_steps(rc_arena *arena, layout like, size_t symbol, rc_grid *grid,
                             rc_array *symbols) {
    const rc_grid fine = *grid;
    size_t *picked;
    double *values, hold = fine.hold * (double)like.size;
    RC_TAKE(arena, picked, fine.steps / like.size, 1);
    grid->whole =
        fine.whole || (!fine.wanders && fabs(round(hold) - hold) <= like.size * fine.slack);
    grid->hold = grid->whole ? round(hold) : hold;
    grid->steps = 0;
    for (rc_run *run = grid->runs; run < grid->runs + grid->count; run++) {
        RC_TRY(group_run(arena, like, symbol, &fine, run, picked + grid->steps));
        run->origin = grid->whole ? round(run->origin) : run->origin;
        run->first_step = grid->steps;
        grid->steps += run->steps;
    }
    RC_TAKE(arena, values, grid->steps, 1);
    for (size_t n = 0; n < grid->steps; n++)
        values[n] = RC_AT(*symbols, picked[n], 0);
    *symbols = rc_column_major(values, grid->steps, 1);
    return RC_SUCCESS;
}

rc_status rc_unmask(rc_arena *arena, size_t size, rc_grid *grid, rc_array *symbols, bool *found) {
    const rc_run *longest = grid->runs;
    for (size_t i = 1; i < grid->count; i++)
        longest = grid->runs[i].steps > longest->steps ? &grid->runs[i] : longest;
    size_t largest = rc_min(longest->steps / (FEWEST_GROUPS + 1), size ? size : LARGEST);
    *found = false;
    if (symbols->columns > 1 || largest < 2)
        return RC_SUCCESS;
    rc_signal values = rc_signal_of(*symbols, 0);
    layout like = {&values};
    for (like.size = rc_max(size, 2); like.size <= largest; like.size++)
        if (is_masked(like, longest, FEWEST_GROUPS) && is_masked(like, longest, MOST_GROUPS)) {
            layout l = layout_of(like, longest, MOST_GROUPS);
            chain c = follow_columns(&l, 1);
            *found = true;
            return group_steps(arena, like, (c.strongest + l.size - c.start) % l.size, grid,
                               symbols);
        }
    return RC_SUCCESS;
}
