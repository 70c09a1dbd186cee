/* Targets are orthogonal in law but not in a sample, least of all a short or heavy-tailed one. Here
 * each is made orthogonal to those before it, in the sample, by extending a Cholesky factor. What
 * it then takes from the residual is counted once, so the total cannot pass the rank. The residual
 * shrinks too, and with it the floor of every later test.
 *
 * By chance the targets also take a share of whatever is left. Of n rows, the N states and the K
 * targets share a = the sum of the raw capacities, b = N - a belongs to the states alone, c = K - a
 * to the targets alone, and d = n - N - K + a to neither. Chance puts b c / d into a, as it does in
 * a two-by-two table. So the true residual is b / (1 - c / (n - N)), and a target's capacity is the
 * fall in that. One with heavy tails counts in c with the excess of its floor. */
#include "estimate/fit.h"

#include "base/parallel.h"
#include "estimate/overlaps.h"
#include "estimate/significance.h"
#include "kernels/multiply.h"
#include "linalg/dense.h"
#include "regress/selection.h"

#include <math.h>
#include <string.h>

enum {
    CHUNK = 128, /* fitted targets that are generated at once */
    BLOCK = 96   /* new ones that are reduced at once */
};

/* The least share of a term that the earlier ones must leave, to stand above the rounding of their
 * products. */
static const double exact_products = 1e-6, rounded_products = 1e-3;

/* A small fit has a small factor. Otherwise it gets all of its room at once, of which only the
 * pages that it uses cost anything. */
static rc_status make_room(rc_fit *fit, size_t wanted) {
    size_t before = fit->room;
    const double *factor = fit->factor;
    const rc_term *terms = fit->terms;
    if (wanted <= before)
        return RC_SUCCESS;
    fit->room = rc_max(wanted, wanted > CHUNK ? fit->most : rc_min(CHUNK, 2 * wanted));
    RC_TAKE(fit->arena, fit->terms, fit->room, 1);
    RC_TAKE(fit->arena, fit->factor, fit->room, fit->room);
    for (size_t j = 0; j < fit->count; j++) {
        fit->terms[j] = terms[j];
        memcpy(fit->factor + j * fit->room, factor + j * before, (j + 1) * sizeof *factor);
    }
    return RC_SUCCESS;
}

rc_status rc_fit_start(rc_arena *arena, const rc_problem *problem, double *covariance, bool tails,
                       rc_fit *fit) {
    enum {
        LEAST_TERMS = 128,
        TERMS_A_STATE = 3, /* so that the fit can take most of the variance */
        ROWS_A_TERM = 3,   /* or chance would take more of the residual than the terms do */
        MOST_TERMS = 4096  /* the factor then takes 130 MB */
    };
    /* Targets squared, times rows. Heavy tails overlap more in a sample, and gain more by a fit. */
    const double effort = 1.5e10, effort_for_tails = 4.5e10;
    size_t affordable = (size_t)sqrt((tails ? effort_for_tails : effort) / problem->row_count);
    size_t wanted = rc_max(affordable, LEAST_TERMS + TERMS_A_STATE * problem->rank);
    size_t most = rc_min(rc_min(wanted, problem->row_count / ROWS_A_TERM), MOST_TERMS);
    *fit = (rc_fit){arena, problem, most, .covariance = covariance, .survival = 1};
    for (size_t s = 0; s < problem->rank; s++)
        fit->unexplained += covariance[s * problem->rank + s];
    fit->freedom = problem->row_count - 1.0 - fit->unexplained;
    RC_TRY(make_room(fit, 1));
    fit->factor[0] = sqrt((double)problem->row_count);
    fit->count = 1;
    return RC_SUCCESS;
}

typedef struct {
    const rc_fit *fit;
    rc_rows *groups;
    rc_tiles tiles;
    double *values;       /* for each worker, a tile of a chunk of targets */
    rc_array corrections; /* terms x rank: what each adds to the residual */
} correction;

static void correct_group(void *context, const rc_task *task) {
    const correction *c = context;
    const rc_problem *p = c->fit->problem;
    rc_rows rows = c->groups[task->item];
    double *values = c->values + task->worker * CHUNK * RC_TILE_STRIDE;
    for (rc_tile tile = {0};
         rc_next_tile(rows, RC_TILE_ROWS, &tile) && rc_task_continues(task, 0);) {
        rc_tiles_move(&c->tiles, task->worker, rows, tile);
        for (size_t first = 0; first < c->fit->count; first += CHUNK) {
            size_t count = rc_min(CHUNK, c->fit->count - first);
            rc_array y = rc_tiles_evaluate(&c->tiles, task->worker, tile, c->fit->terms + first,
                                           count, values);
            rc_multiply_as(c->fit->format, rc_residual(p, tile.first, tile.count), rc_transposed(y),
                           rc_part(c->corrections, first, 0, count, p->rank), false);
        }
        rc_weigh_rows(p, tile.first, tile.count);
    }
}

/* Gives a term its capacity, from the raw capacity that the earlier terms have left it. */
static void credit(rc_fit *fit, rc_term term, double raw) {
    const double most_chance = 0.5; /* keeps the survival positive */
    double chance =
        fmin(term.excess * fmax(1 - raw, 0) / (fit->freedom * fit->survival), most_chance);
    fit->survival *= 1 - chance;
    term.capacity = (raw - chance * fit->unexplained) / fit->survival;
    fit->unexplained = fmax(fit->unexplained - raw, 0);
    term.fitted = true;
    fit->terms[fit->count++] = term;
}

typedef struct {
    const rc_fit *fit;
    bool transposed;
    double *sides; /* column-major */
    size_t count, each;
} solving;

static void solve_some(void *context, const rc_task *task) {
    const solving *s = context;
    size_t first = task->item * s->each, terms = s->fit->count;
    rc_solve_triangle(s->fit->factor, terms, s->fit->room, s->transposed, s->sides + first * terms,
                      rc_min(s->each, s->count - first));
}

/* Solves with the factor, or its transpose, for `count` right-hand sides. */
static rc_status solve(const rc_fit *fit, bool transposed, double *sides, size_t count) {
    enum {
        LEAST_SIDES = 16 /* for a worker, who reads the whole factor */
    };
    const rc_options *options = fit->problem->options;
    size_t workers = rc_workers(options, count / LEAST_SIDES, pow(fit->count, 2) * count / 2);
    solving s = {fit, transposed, sides, count, rc_max(rc_divide_up(count, workers), 1)};
    return rc_parallel(options, "fitting targets", workers, rc_divide_up(count, s.each), solve_some,
                       &s);
}

/* The terms that one call adds. */
typedef struct {
    size_t old;         /* how many were fitted before */
    rc_buffer products; /* as rc_overlaps gives them */
    size_t *kept;       /* the column of those, for each term that has been added */
    double *shares;     /* terms x rank: the residual's coordinates along each; 0 for the old */
} extension;

/* Some of the new terms, with all that has been fitted taken out of them. */
typedef struct {
    size_t first, count; /* their columns of the products */
    size_t fitted;
    double *along;    /* count x fitted: their coordinates along the fitted terms */
    double *among;    /* count x count: what those take of their products with each other */
    double *residual; /* count x rank: and of their products with the residual */
} block;

static rc_status reduce(rc_arena *arena, const rc_fit *fit, const extension *e, block *b) {
    size_t rank = fit->problem->rank, added = b->fitted - e->old;
    RC_TAKE(arena, b->along, b->count, b->fitted);
    RC_TAKE(arena, b->among, b->count, b->count);
    RC_TAKE(arena, b->residual, b->count, rank);
    for (size_t i = 0; i < b->count; i++) {
        const double *given = &RC_AT(e->products, rank, b->first + i);
        double *along = memcpy(b->along + i * b->fitted, given, e->old * sizeof *given);
        for (size_t k = 0; k < added; k++)
            along[e->old + k] = given[e->old + e->kept[k]];
    }
    RC_TRY(solve(fit, true, b->along, b->count));
    rc_array along = rc_row_major(b->along, b->count, b->fitted);
    rc_multiply_upper(rc_row_major_buffer(b->among, b->count, b->count), along,
                      rc_transposed(along));
    if (added)
        rc_multiply(rc_row_major_buffer(b->residual, b->count, rank),
                    rc_part(along, 0, e->old, b->count, added),
                    rc_row_major(e->shares + e->old * rank, added, rank));
    return RC_SUCCESS;
}

/* The product of two terms of a block, the first of which is not the later. */
static double overlap(const rc_fit *fit, const extension *e, const block *b, size_t i, size_t k) {
    return RC_AT(e->products, fit->problem->rank + e->old + i, k) -
           b->among[(i - b->first) * b->count + k - b->first];
}

/* Extends the factor by a term of the block, unless it only stood in for earlier ones: they leave
 * too little of it to stand above the rounding, or less than half of the score that it needed. */
static void extend(rc_fit *fit, const extension *e, const block *b, size_t i) {
    size_t rank = fit->problem->rank, earlier = fit->count - b->fitted;
    double *column = fit->factor + fit->count * fit->room, *own = column + b->fitted;
    double *share = e->shares + fit->count * rank;
    memcpy(column, b->along + (i - b->first) * b->fitted, b->fitted * sizeof *column);
    for (size_t s = 0; s < rank; s++)
        share[s] = RC_AT(e->products, s, i) - b->residual[(i - b->first) * rank + s];
    for (size_t k = 0, at = b->fitted; k < earlier; k++, at++) {
        const double *other = fit->factor + at * fit->room + b->fitted;
        own[k] = (overlap(fit, e, b, e->kept[at - e->old], i) - rc_dot(other, own, k)) / other[k];
        rc_add_multiple(share, -own[k], e->shares + at * rank, rank);
    }
    rc_term term = fit->terms[e->old + i];
    double left = overlap(fit, e, b, i, i) - rc_dot(own, own, earlier);
    double least_left = fit->format == RC_IN_DOUBLE ? exact_products : rounded_products;
    double raw = left > least_left * term.norm ? rc_dot(share, share, rank) / left : 0;
    const double *weights = fit->problem->weights;
    double score = weights && raw > 0 ? rc_weighted_squares(share, weights, rank) / left : raw;
    if (raw > RC_LEAST_CAPACITY && score > term.score.threshold / 2) {
        column[fit->count] = sqrt(left);
        for (size_t s = 0; s < rank; s++)
            share[s] /= sqrt(left);
        e->kept[fit->count - e->old] = i;
        credit(fit, term, raw);
    }
}

static rc_status correct(rc_arena *arena, const rc_fit *fit, rc_array corrections) {
    const rc_problem *p = fit->problem;
    correction c = {fit, .corrections = corrections};
    size_t groups = rc_clamp(p->row_count / 1024, 2, 16) / 2 * 2;
    size_t workers = rc_workers(p->options, groups, (double)fit->count * p->rank * p->row_count);
    RC_TRY(rc_group_rows(arena, p->rows, groups, &c.groups));
    RC_TRY(rc_tiles_take(arena, p, fit->terms, fit->count, workers, &c.tiles));
    RC_TAKE(arena, c.values, workers * CHUNK, RC_TILE_STRIDE);
    return rc_parallel(p->options, "fitting targets", workers, groups, correct_group, &c);
}

static rc_status add(rc_arena *arena, rc_fit *fit, size_t count) {
    const rc_problem *p = fit->problem;
    size_t old = fit->count, rank = p->rank;
    double *products, *corrections;
    extension e = {old};
    RC_TAKE(arena, products, rank + old + count, count);
    RC_TAKE(arena, e.kept, count, 1);
    RC_TAKE(arena, e.shares, old + count, rank);
    RC_TAKE(arena, corrections, old + count, rank);
    e.products = rc_column_major_buffer(products, rank + old + count, count);
    RC_TRY(rc_overlaps(p, fit->terms, old, fit->format, e.products));
    for (size_t first = 0; first < count; first += BLOCK) {
        rc_arena mark = *arena;
        block b = {first, rc_min(BLOCK, count - first), fit->count};
        RC_TRY(reduce(arena, fit, &e, &b));
        for (size_t i = first; i < first + b.count; i++)
            extend(fit, &e, &b, i);
        rc_arena_rewind(arena, mark);
    }
    size_t added = fit->count - old;
    if (!added)
        return RC_SUCCESS;
    for (size_t i = old; i < fit->count; i++)
        for (size_t s = 0; s < rank; s++)
            corrections[s * fit->count + i] = -e.shares[i * rank + s];
    rc_array negated = rc_column_major(corrections, fit->count, rank);
    rc_multiply(rc_row_major_buffer(fit->covariance, rank, rank),
                rc_transposed(rc_part(negated, old, 0, added, rank)),
                rc_row_major(e.shares + old * rank, added, rank));
    RC_TRY(solve(fit, false, corrections, rank));
    return correct(arena, fit, negated);
}

rc_status rc_fit_add(rc_fit *fit, const rc_term *terms, size_t count) {
    RC_TRY(make_room(fit, fit->count + count));
    memcpy(fit->terms + fit->count, terms, count * sizeof *terms);
    rc_arena arena = {0};
    rc_status status = add(&arena, fit, count);
    rc_arena_free(&arena);
    return status;
}
