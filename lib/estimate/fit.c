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
    CHUNK = 128 /* fitted targets that are generated at once */
};

static rc_status make_room(rc_fit *fit, size_t wanted) {
    size_t before = fit->room;
    const double *factor = fit->factor;
    RC_GROW(fit->arena, fit->terms, fit->room, wanted);
    if (fit->room > before) {
        fit->room = rc_min(fit->room, rc_max(wanted, fit->most));
        RC_TAKE(fit->arena, fit->factor, fit->room, fit->room);
        for (size_t j = 0; j < fit->count; j++)
            memcpy(fit->factor + j * fit->room, factor + j * before, (j + 1) * sizeof *factor);
    }
    return RC_SUCCESS;
}

rc_status rc_fit_start(rc_arena *arena, const rc_problem *problem, double *covariance, bool tails,
                       rc_fit *fit) {
    /* Targets squared, times rows. Heavy tails overlap more in a sample, and gain more by a fit. */
    double affordable = tails ? 4.5e10 : 1.5e10;
    size_t most = rc_max((size_t)sqrt(affordable / problem->row_count), 128 + 3 * problem->rank);
    *fit = (rc_fit){arena, problem, rc_min(rc_min(most, problem->row_count / 3), 4096),
                    .covariance = covariance, .survival = 1};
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
} job;

static void correct_group(void *context, const rc_task *task) {
    const job *j = context;
    const rc_problem *p = j->fit->problem;
    rc_rows rows = j->groups[task->item];
    double *values = j->values + task->worker * CHUNK * RC_TILE_STRIDE;
    for (rc_tile tile = {0};
         rc_next_tile(rows, RC_TILE_ROWS, &tile) && rc_task_continues(task, 0);) {
        rc_tiles_move(&j->tiles, task->worker, rows, tile);
        for (size_t first = 0; first < j->fit->count; first += CHUNK) {
            size_t count = rc_min(CHUNK, j->fit->count - first);
            rc_array y = rc_tiles_evaluate(&j->tiles, task->worker, tile, j->fit->terms + first,
                                           count, values);
            rc_multiply_as(j->fit->format, rc_residual(p, tile.first, tile.count), rc_transposed(y),
                           rc_part(j->corrections, first, 0, count, p->rank), false);
        }
        rc_weigh_rows(p, tile.first, tile.count);
    }
}

/* Gives a term its capacity, from the raw capacity that the earlier terms have left it. */
static void credit(rc_fit *fit, rc_term term, double raw) {
    double chance = fmin(term.excess * fmax(1 - raw, 0) / (fit->freedom * fit->survival), 0.5);
    fit->survival *= 1 - chance;
    term.capacity = (raw - chance * fit->unexplained) / fit->survival;
    fit->unexplained = fmax(fit->unexplained - raw, 0);
    fit->terms[fit->count++] = term;
}

/* Extends the factor by each new term that is still significant, and fills its row of `shares`
 * (rank wide) with the residual's coordinates along it. A column of `products` holds a new term's
 * products with the residual, its coordinates along the old terms, and the products of what those
 * leave of the new terms. */
static void extend(rc_fit *fit, size_t old, rc_buffer products, size_t *kept, double *shares) {
    double least_left =
        fit->format == RC_IN_DOUBLE ? 1e-6 : 1e-3; /* of a target, to stand above the rounding */
    size_t rank = fit->problem->rank;
    for (size_t i = 0; i < products.columns; i++) {
        const double *given = &RC_AT(products, 0, i);
        double *column = fit->factor + fit->count * fit->room, *share = shares + fit->count * rank;
        size_t earlier = fit->count - old;
        memcpy(column, given + rank, old * sizeof *column);
        memcpy(share, given, rank * sizeof *share);
        for (size_t k = 0; k < earlier; k++) {
            const double *other = fit->factor + (old + k) * fit->room + old;
            column[old + k] =
                (given[rank + old + kept[k]] - rc_dot(other, column + old, k)) / other[k];
            rc_add_multiple(share, -column[old + k], shares + (old + k) * rank, rank);
        }
        rc_term term = fit->terms[old + i];
        double left = given[rank + old + i] - rc_dot(column + old, column + old, earlier);
        double raw = left > least_left * term.norm ? rc_dot(share, share, rank) / left : 0;
        const double *weights = fit->problem->weights;
        double score = weights && raw > 0 ? rc_weighted_squares(share, weights, rank) / left : raw;
        if (raw > RC_LEAST_CAPACITY && score > term.score.threshold / 2) {
            column[fit->count] = sqrt(left);
            for (size_t s = 0; s < rank; s++)
                share[s] /= sqrt(left);
            kept[earlier] = i;
            credit(fit, term, raw);
        }
    }
}

/* Turns the products with the old terms into coordinates, and takes those out of the new terms. */
static rc_status reduce(rc_arena *arena, const rc_fit *fit, rc_buffer products) {
    size_t rank = fit->problem->rank, old = fit->count, added = products.columns;
    double *along, *among;
    RC_TAKE(arena, along, old, added);
    RC_TAKE(arena, among, added, added);
    rc_buffer with_old = rc_buffer_part(products, rank, 0, old, added);
    rc_buffer packed = rc_column_major_buffer(along, old, added);
    rc_copy(packed, rc_readable(with_old));
    rc_solve_triangle(fit->factor, old, fit->room, true, along, added);
    rc_copy(with_old, rc_readable(packed));
    rc_multiply_upper(rc_row_major_buffer(among, added, added), rc_transposed(rc_readable(packed)),
                      rc_readable(packed));
    for (size_t k = 0; k < added; k++)
        for (size_t i = 0; i <= k; i++)
            RC_AT(products, rank + old + i, k) -= among[i * added + k];
    return RC_SUCCESS;
}

static rc_status correct(rc_arena *arena, const rc_fit *fit, rc_array corrections) {
    const rc_problem *p = fit->problem;
    job j = {fit, .corrections = corrections};
    size_t groups = rc_clamp(p->row_count / 1024, 2, 16) / 2 * 2;
    size_t workers = rc_workers(p->options, groups, (double)fit->count * p->rank * p->row_count);
    RC_TRY(rc_group_rows(arena, p->rows, groups, &j.groups));
    RC_TRY(rc_tiles_take(arena, p, fit->terms, fit->count, workers, &j.tiles));
    RC_TAKE(arena, j.values, workers * CHUNK, RC_TILE_STRIDE);
    return rc_parallel(p->options, "fitting targets", workers, groups, correct_group, &j);
}

static rc_status add(rc_arena *arena, rc_fit *fit, size_t count) {
    const rc_problem *p = fit->problem;
    size_t old = fit->count, *kept;
    double *all, *shares, *corrections;
    RC_TAKE(arena, all, p->rank + old + count, count);
    RC_TAKE(arena, kept, count, 1);
    RC_TAKE(arena, shares, old + count, p->rank);
    RC_TAKE(arena, corrections, old + count, p->rank);
    rc_buffer products = rc_column_major_buffer(all, p->rank + old + count, count);
    RC_TRY(rc_overlaps(p, fit->terms, old, fit->format, products));
    RC_TRY(reduce(arena, fit, products));
    extend(fit, old, products, kept, shares);
    for (size_t i = old; i < fit->count; i++)
        for (size_t s = 0; s < p->rank; s++)
            corrections[s * fit->count + i] = -shares[i * p->rank + s];
    rc_array negated = rc_column_major(corrections, fit->count, p->rank);
    rc_multiply(rc_row_major_buffer(fit->covariance, p->rank, p->rank), rc_transposed(negated),
                rc_row_major(shares, fit->count, p->rank));
    rc_solve_triangle(fit->factor, fit->count, fit->room, false, corrections, p->rank);
    return correct(arena, fit, rc_column_major(corrections, fit->count, p->rank));
}

rc_status rc_fit_add(rc_fit *fit, const rc_term *terms, size_t count) {
    RC_TRY(make_room(fit, fit->count + count));
    memcpy(fit->terms + fit->count, terms, count * sizeof *terms);
    rc_arena arena = {0};
    rc_status status = add(&arena, fit, count);
    rc_arena_free(&arena);
    return status;
}
