/* Most targets of a fit are followers: another target, delayed by one more step. The product of two
 * followers is that of the two which they follow, with one row gained at the start of each span and
 * one lost at its end. So only the products with the other targets, the leaders, need a pass over
 * the rows. Old targets follow old ones, and new targets new ones. */
#include "estimate/overlaps.h"

#include "base/parallel.h"
#include "kernels/multiply.h"
#include "regress/selection.h"

#include <stdlib.h>

enum {
    GROUP_ROWS = 2048, /* at least, or clearing and adding the groups' sums would tell */
    CHUNK = 256,       /* old followers that are generated at once */
    LEAST_SPAN = 512   /* rows, on average: the ends of shorter spans cost more than is saved */
};

/* A follower inherits its rounding, so it must not have lost a large row at the end. */
static const double least_norm_kept = 0.9;

typedef enum {
    OLD_FOLLOWERS,
    OLD_LEADERS,
    NEW_LEADERS,
    NEW_FOLLOWERS,
    END
} kind;

typedef struct {
    const rc_problem *problem;
    rc_number_format format;
    rc_term *terms;         /* by kind, then in pool order */
    size_t starts[END + 1]; /* of each kind */
    size_t *origins;        /* each one's place in the caller's list */
    size_t *before;         /* the place there of the one that it follows */
    rc_rows *groups;
    rc_tiles tiles;
    double *values; /* for each worker, a tile of a chunk and of all but the old followers */
    double *sums;   /* for each group */
} overlap_pass;

static size_t count_of(const overlap_pass *pass, kind first, kind last) {
    return pass->starts[last + 1] - pass->starts[first];
}

static int in_pool_order(const void *a, const void *b) {
    return rc_in_pool_order(*(const rc_term *const *)a, *(const rc_term *const *)b);
}

static bool follows(const rc_term *term, const rc_term *other) {
    return term->entry == other->entry && term->shape.degree == other->shape.degree &&
           term->delay == other->delay + 1 && term->norm > least_norm_kept * other->norm;
}

static rc_status arrange(rc_arena *arena, overlap_pass *pass, const rc_term *terms, size_t old,
                         size_t count) {
    const rc_term **sorted;
    RC_TAKE(arena, sorted, count, 1);
    RC_TAKE(arena, pass->terms, count, 1);
    RC_TAKE(arena, pass->origins, count, 1);
    RC_TAKE(arena, pass->before, count, 1);
    for (size_t i = 0; i < count; i++)
        sorted[i] = terms + i;
    qsort(sorted, old, sizeof(const rc_term *), in_pool_order);
    qsort(sorted + old, count - old, sizeof(const rc_term *), in_pool_order);
    bool long_spans = pass->problem->row_count >= LEAST_SPAN * pass->problem->rows.count;
    size_t placed = 0;
    for (int k = 0; k < END; k++) {
        size_t first = k < NEW_LEADERS ? 0 : old, end = k < NEW_LEADERS ? old : count;
        for (size_t i = first; i < end; i++) {
            bool follower = long_spans && i > first && follows(sorted[i], sorted[i - 1]);
            if (follower != (k == OLD_FOLLOWERS || k == NEW_FOLLOWERS))
                continue;
            pass->terms[placed] = *sorted[i];
            pass->origins[placed] = (size_t)(sorted[i] - terms);
            pass->before[placed++] = (size_t)(sorted[i - follower] - terms);
        }
        pass->starts[k + 1] = placed;
    }
    return RC_SUCCESS;
}

typedef struct {
    rc_buffer residual;  /* its directions x new terms */
    rc_buffer leaders;   /* all but the new followers x new leaders, as far as the diagonal */
    rc_buffer followers; /* new followers x all leaders */
} sums;

static size_t size_of_sums(const overlap_pass *pass) {
    return pass->problem->rank * count_of(pass, NEW_LEADERS, NEW_FOLLOWERS) +
           pass->starts[NEW_FOLLOWERS] * count_of(pass, NEW_LEADERS, NEW_LEADERS) +
           count_of(pass, NEW_FOLLOWERS, NEW_FOLLOWERS) * count_of(pass, OLD_LEADERS, NEW_LEADERS);
}

static sums sums_of(const overlap_pass *pass, size_t group) {
    sums s;
    s.residual = rc_row_major_buffer(pass->sums + group * size_of_sums(pass), pass->problem->rank,
                                     count_of(pass, NEW_LEADERS, NEW_FOLLOWERS));
    s.leaders =
        rc_row_major_buffer(s.residual.data + s.residual.rows * s.residual.columns,
                            pass->starts[NEW_FOLLOWERS], count_of(pass, NEW_LEADERS, NEW_LEADERS));
    s.followers = rc_row_major_buffer(s.leaders.data + s.leaders.rows * s.leaders.columns,
                                      count_of(pass, NEW_FOLLOWERS, NEW_FOLLOWERS),
                                      count_of(pass, OLD_LEADERS, NEW_LEADERS));
    return s;
}

/* The rows of some kinds, in a tile that starts with the old leaders. */
static rc_array rows_of(const overlap_pass *pass, rc_array tile, kind first, kind last) {
    return rc_part(tile, pass->starts[first] - pass->starts[OLD_LEADERS], 0,
                   count_of(pass, first, last), tile.columns);
}

/* Adds the products of the rows of a and b to those of c from `first` on. */
static void add_products(const overlap_pass *pass, rc_buffer c, size_t first, rc_array a,
                         rc_array b, bool upper) {
    rc_multiply_as(pass->format, rc_buffer_part(c, first, 0, a.rows, b.rows), a, rc_transposed(b),
                   upper);
}

static void multiply_group(void *context, const rc_task *task) {
    const overlap_pass *pass = context;
    rc_rows rows = pass->groups[task->item];
    sums s = sums_of(pass, task->item);
    size_t skipped = pass->starts[OLD_LEADERS], kept = pass->starts[END] - skipped;
    double *chunk = pass->values + task->worker * (CHUNK + kept) * RC_TILE_STRIDE;
    for (rc_tile tile = {0};
         rc_next_tile(rows, RC_TILE_ROWS, &tile) && rc_task_continues(task, 0);) {
        rc_tiles_move(&pass->tiles, task->worker, rows, tile);
        rc_array y = rc_tiles_evaluate(&pass->tiles, task->worker, tile, pass->terms + skipped,
                                       kept, chunk + CHUNK * RC_TILE_STRIDE);
        rc_array leaders = rows_of(pass, y, NEW_LEADERS, NEW_LEADERS);
        add_products(pass, s.residual, 0,
                     rc_transposed(rc_readable(rc_residual(pass->problem, tile.first, tile.count))),
                     rows_of(pass, y, NEW_LEADERS, NEW_FOLLOWERS), false);
        add_products(pass, s.followers, 0, rows_of(pass, y, NEW_FOLLOWERS, NEW_FOLLOWERS),
                     rows_of(pass, y, OLD_LEADERS, NEW_LEADERS), false);
        add_products(pass, s.leaders, skipped, rows_of(pass, y, OLD_LEADERS, OLD_LEADERS), leaders,
                     false);
        add_products(pass, s.leaders, pass->starts[NEW_LEADERS], leaders, leaders, true);
        for (size_t first = 0; first < skipped; first += CHUNK)
            add_products(pass, s.leaders, first,
                         rc_tiles_evaluate(&pass->tiles, task->worker, tile, pass->terms + first,
                                           rc_min(CHUNK, skipped - first), chunk),
                         leaders, false);
    }
}

/* Fills a row of `ends` for each term, in the caller's order, with its value in the first or the
 * last row of each span. */
static void evaluate_ends(const overlap_pass *pass, bool last, rc_buffer ends) {
    rc_rows rows = pass->problem->rows;
    for (size_t span = 0; span < ends.columns; span++) {
        rc_span own = rows.spans[span];
        if (own.first == own.end)
            continue;
        rc_tile row = {.span = span, .first = last ? own.end - 1 : own.first, .count = 1};
        rc_tiles_move(&pass->tiles, 0, rows, row);
        for (size_t i = 0; i < ends.rows; i++)
            RC_AT(ends, pass->origins[i], span) =
                *rc_tiles_evaluate(&pass->tiles, 0, row, pass->terms + i, 1, pass->values).data;
    }
}

/* A follower comes after the term that it follows, whose column is then complete. */
static rc_status fill(rc_arena *arena, const overlap_pass *pass, rc_buffer products) {
    size_t rank = pass->problem->rank, count = pass->starts[END], old = pass->starts[NEW_LEADERS];
    size_t leaders = pass->starts[OLD_LEADERS], followers = pass->starts[NEW_FOLLOWERS];
    size_t spans = followers < count ? pass->problem->rows.count : 0;
    double *firsts, *lasts;
    RC_TAKE(arena, firsts, count, spans);
    RC_TAKE(arena, lasts, count, spans);
    evaluate_ends(pass, false, rc_row_major_buffer(firsts, count, spans));
    evaluate_ends(pass, true, rc_row_major_buffer(lasts, count, spans));
    sums s = sums_of(pass, 0);
    for (size_t k = old; k < count; k++) {
        double *column = &RC_AT(products, rank, pass->origins[k] - old);
        const double *earlier = &RC_AT(products, rank, pass->before[k] - old);
        for (size_t d = 0; d < rank; d++)
            RC_AT(products, d, pass->origins[k] - old) = RC_AT(s.residual, d, k - old);
        for (size_t i = 0; i < count; i++) {
            size_t low = rc_min(i, k), high = rc_max(i, k);
            double product = 0;
            if (high < followers) {
                product = RC_AT(s.leaders, low, high - old);
            } else if (low >= leaders && low < followers) {
                product = RC_AT(s.followers, high - followers, low - leaders);
            } else {
                product = earlier[pass->before[i]];
                for (size_t span = 0; span < spans; span++)
                    product += firsts[pass->origins[i] * spans + span] *
                                   firsts[pass->origins[k] * spans + span] -
                               lasts[pass->before[i] * spans + span] *
                                   lasts[pass->before[k] * spans + span];
            }
            column[pass->origins[i]] = product;
        }
    }
    return RC_SUCCESS;
}

static rc_status find(rc_arena *arena, overlap_pass *pass, rc_buffer products) {
    const rc_problem *p = pass->problem;
    size_t size = size_of_sums(pass), kept = count_of(pass, OLD_LEADERS, NEW_FOLLOWERS);
    size_t groups = rc_clamp(rc_min(p->row_count / GROUP_ROWS, (2 << 20) / size), 2, 16) / 2 * 2;
    size_t workers = rc_workers(p->options, groups, (double)size * p->row_count);
    RC_TRY(rc_group_rows(arena, p->rows, groups, &pass->groups));
    RC_TRY(rc_tiles_take(arena, p, pass->terms, pass->starts[END], workers, &pass->tiles));
    RC_TAKE(arena, pass->values, workers * (CHUNK + kept), RC_TILE_STRIDE);
    RC_TAKE(arena, pass->sums, groups, size);
    RC_TRY(rc_parallel(p->options, "fitting targets", workers, groups, multiply_group, pass));
    for (size_t g = 1; g < groups; g++)
        rc_add_multiple(pass->sums, 1, pass->sums + g * size, size);
    return fill(arena, pass, products);
}

rc_status rc_overlaps(const rc_problem *problem, const rc_term *terms, size_t old,
                      rc_number_format format, rc_buffer products) {
    rc_arena arena = {0};
    overlap_pass pass = {problem, format};
    rc_status status = arrange(&arena, &pass, terms, old, old + products.columns);
    if (status == RC_SUCCESS)
        status = find(&arena, &pass, products);
    rc_arena_free(&arena);
    return status;
}
