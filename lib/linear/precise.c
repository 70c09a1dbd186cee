/* Krylov's methods lose digits at every step, but with the exact rank known they need no decision,
 * so enough digits make them right. The precision grows until the result proves itself. */
#include "linear/precise.h"

#include "base/random.h"
#include "linear/bigfloat.h"
#include "linear/errors.h"

#include <math.h>
#include <string.h>

#define AT(numbers, index) rc_big_at(p, numbers, index)

typedef struct {
    const rc_pair *pair;
    const rc_options *options;
    rc_sparse links;
    rc_arithmetic arithmetic;
    double budget;
} precise_pair;

/* Goes to a higher precision, for an attempt of so many products with a double and of big ones. */
static rc_status raise_precision(rc_arena *arena, precise_pair *w, double multiples,
                                 double products) {
    size_t limbs = rc_max(3, w->arithmetic.limbs * 3 / 2);
    w->budget -= multiples * rc_big_multiple_cost(limbs) + products * rc_big_product_cost(limbs);
    if (w->budget < 0)
        return RC_FAIL(RC_ERROR_ILL_CONDITIONED,
                       "the modes are too ill-conditioned for double precision, and %zu states are "
                       "too many to work on in %zu bits",
                       w->pair->states, 64 * limbs);
    return rc_arithmetic_start(arena, limbs, &w->arithmetic);
}

static rc_status report(const precise_pair *w, size_t done, size_t all) {
    return rc_report(w->options, "higher precision", (double)done / all);
}

static void multiply_by_matrix(const precise_pair *w, rc_big *to, rc_big *from) {
    const rc_arithmetic *p = &w->arithmetic;
    for (size_t i = 0; i < w->pair->states; i++) {
        AT(to, i)->sign = 0;
        for (size_t k = w->links.starts[i]; k < w->links.starts[i + 1]; k++)
            rc_big_add_multiple(p, AT(to, i), w->links.values[k], AT(from, w->links.indices[k]));
    }
}

/* The numbers u^T A^k c for a random u obey no recurrence shorter than that of the A^k c. */
static rc_status find_moments(rc_arena *arena, const precise_pair *w, size_t count,
                              rc_big *moments) {
    const rc_arithmetic *p = &w->arithmetic;
    size_t n = w->pair->states;
    rc_big *x, *image, *next;
    RC_TRY(rc_big_take(arena, p, 2 * n + 1, 1, &x));
    image = AT(x, n);
    next = AT(x, 2 * n);
    for (size_t i = 0; i < n; i++)
        rc_big_set(p, AT(x, i), RC_AT(w->pair->weights, i, 0));
    for (size_t k = 0; k < count; k++) {
        RC_TRY(report(w, k, 2 * count));
        rc_random random = rc_random_start(0, RC_STREAM_PROBE, 1);
        multiply_by_matrix(w, image, x);
        for (size_t i = 0; i < n; i++) {
            rc_big_add_multiple(p, AT(moments, k), rc_random_signed(&random), AT(x, i));
            next->sign = 0;
            rc_big_add_multiple(p, next, w->pair->recipe.gain, AT(image, i));
            rc_big_add_multiple(p, next, w->pair->recipe.shift, AT(x, i));
            rc_big_copy(p, AT(x, i), next, 1);
        }
    }
    return RC_SUCCESS;
}

/* Chebyshev's algorithm (Gautschi 1982): the polynomials orthogonal for the moments obey
 * q' = (z - alpha) q - beta q_before, and the one of degree `rank` is the minimal polynomial. Each
 * is kept as the sums of its coefficients times the moments from l on, followed by those
 * coefficients from the highest down. Points `*polynomial` at the last coefficients, and sets
 * `*pivots` to the logarithm of the product of the divisors. */
static rc_status find_polynomial(rc_arena *arena, const precise_pair *w, size_t rank,
                                 rc_big **polynomial, double *pivots) {
    const rc_arithmetic *p = &w->arithmetic;
    size_t lead = 2 * rank;
    rc_big *now, *before, *scalars;
    RC_TRY(rc_big_take(arena, p, lead + rank + 1, 1, &now));
    RC_TRY(rc_big_take(arena, p, lead + rank + 1, 1, &before));
    RC_TRY(rc_big_take(arena, p, 5, 1, &scalars));
    rc_big *alpha = AT(scalars, 0), *beta = AT(scalars, 1), *inverse = AT(scalars, 2);
    rc_big *ratio = AT(scalars, 3), *sum = AT(scalars, 4);
    RC_TRY(find_moments(arena, w, lead, now));
    rc_big_set(p, AT(now, lead), 1);
    *pivots = 0;
    for (size_t k = 0; k < rank; k++) {
        RC_TRY(report(w, rank + k, 2 * rank));
        rc_big_multiply(p, beta, AT(now, k), inverse);
        rc_big_invert(p, inverse, AT(now, k));
        *pivots += rc_big_magnitude(p, AT(now, k));
        rc_big_copy(p, alpha, ratio, 1);
        alpha->sign *= -1;
        rc_big_multiply(p, ratio, AT(now, k + 1), inverse);
        rc_big_add_multiple(p, alpha, 1, ratio);
        for (size_t l = k + 1; l + k + 1 < lead; l++) {
            rc_big_copy(p, sum, AT(now, l + 1), 1);
            rc_big_add_product(p, sum, -1, alpha, AT(now, l));
            rc_big_add_product(p, sum, -1, beta, AT(before, l));
            rc_big_copy(p, AT(before, l), sum, 1);
        }
        for (size_t i = k + 2; i--;) {
            rc_big_copy(p, sum, AT(now, lead + i), 1);
            if (i > 0)
                rc_big_add_product(p, sum, -1, alpha, AT(now, lead + i - 1));
            if (i > 1)
                rc_big_add_product(p, sum, -1, beta, AT(before, lead + i - 2));
            rc_big_copy(p, AT(before, lead + i), sum, 1);
        }
        rc_big *next = before;
        before = now;
        now = next;
    }
    *polynomial = AT(now, lead);
    return RC_SUCCESS;
}

/* The recursion of Schur and Cohn: k = a[m] / a[0], then a[i] -= k a[m - i] lowers the degree m.
 * The roots lie inside the unit circle if every |k| < 1. It ends at a stage that transmits nothing
 * if they do not. */
static rc_status find_stages(rc_arena *arena, const precise_pair *w, size_t rank, rc_stage *stages,
                             double *pivots) {
    const rc_arithmetic *p = &w->arithmetic;
    rc_big *a, *old, *k;
    RC_TRY(find_polynomial(arena, w, rank, &a, pivots));
    RC_TRY(rc_big_take(arena, p, rank + 1, 1, &old));
    RC_TRY(rc_big_take(arena, p, 2, 1, &k));
    rc_big *rest = AT(k, 1);
    memset(stages, 0, rank * sizeof *stages);
    for (size_t m = rank; m > 0; m--) {
        rc_big_invert(p, k, a);
        rc_big_multiply(p, k, k, AT(a, m));
        rc_big_set(p, rest, 1);
        rc_big_add_product(p, rest, -1, k, k);
        double square = rc_big_get(p, rest);
        double reflection = fmax(-DBL_MAX, fmin(rc_big_get(p, k), DBL_MAX)); /* so two can agree */
        stages[rank - m] =
            (rc_stage){reflection, square > RC_LAST_BITS * RC_LAST_BITS ? sqrt(square) : 0, m == 1};
        if (stages[rank - m].transmission == 0)
            break;
        rc_big_copy(p, old, a, m + 1);
        for (size_t i = 0; i < m; i++)
            rc_big_add_product(p, AT(a, i), -1, k, AT(old, m - i));
    }
    return RC_SUCCESS;
}

static bool agree(const rc_stage *a, const rc_stage *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!(fabs(a[i].reflection - b[i].reflection) <=
                  RC_LAST_BITS * fmax(1, fabs(a[i].reflection)) &&
              fabs(a[i].transmission - b[i].transmission) <= RC_LAST_BITS))
            return false;
    return true;
}

rc_status rc_precise_lattice(rc_arena *arena, const rc_pair *pair, size_t rank, double budget,
                             const rc_options *options, rc_lattice *lattice, size_t *bits) {
    precise_pair w = {.pair = pair, .options = options, .budget = budget};
    rc_stage *stages, *earlier;
    RC_TAKE(arena, stages, rank, 1);
    RC_TAKE(arena, earlier, rank, 1);
    RC_TRY(rc_pair_links(arena, pair, &w.links));
    double multiples = 2.0 * rank * (w.links.starts[pair->states] + 3 * pair->states);
    /* A divisor that is all rounding can give the same stages twice, but shrinks with each limb. */
    double pivots = NAN, earlier_pivots;
    do {
        earlier_pivots = pivots;
        rc_arena mark = *arena;
        memcpy(earlier, stages, rank * sizeof *stages);
        RC_TRY(raise_precision(arena, &w, multiples, 3.5 * rank * rank));
        RC_TRY(find_stages(arena, &w, rank, stages, &pivots));
        rc_arena_rewind(arena, mark);
    } while (!(fabs(pivots - earlier_pivots) < 1 && agree(stages, earlier, rank)));
    *lattice = (rc_lattice){rank, stages};
    *bits = 64 * w.arithmetic.limbs;
    if (rank && stages[rank - 1].transmission == 0)
        return RC_FAIL(RC_ERROR_UNSTABLE,
                       "the system is unstable: its spectral radius is not below 1");
    return RC_SUCCESS;
}

/* Where the largest of n numbers is, and its magnitude. */
static double largest(const rc_arithmetic *p, rc_big *x, size_t n, size_t *where) {
    double most = -INFINITY;
    for (size_t i = 0; i < n; i++)
        if (rc_big_magnitude(p, AT(x, i)) > most) {
            most = rc_big_magnitude(p, AT(x, i));
            *where = i;
        }
    return most;
}

/* Hessenberg's process: Gaussian elimination of each Krylov vector, with the largest pivot. It is
 * `proved` if the vector that ends each chain, which should vanish, is far below every pivot. */
static rc_status find_subspace(rc_arena *arena, const precise_pair *w, const size_t *chains,
                               size_t rank, double *basis, double *links, bool *proved) {
    const rc_arithmetic *p = &w->arithmetic;
    size_t n = w->pair->states, k = 0, *pivots;
    rc_big *vectors, *factor;
    RC_TRY(rc_big_take(arena, p, n, rank + 1, &vectors));
    RC_TRY(rc_big_take(arena, p, 1, 1, &factor));
    RC_TAKE(arena, pivots, rank + 1, 1);
    double weakest = 0, remainder = -INFINITY, norm = -INFINITY; /* as logarithms */
    for (size_t i = 0; i < w->links.starts[n]; i++)
        norm = fmax(norm, logb(w->links.values[i]));
    for (size_t channel = 0; channel < w->pair->channels; channel++)
        for (size_t step = 0; step <= chains[channel]; step++) {
            RC_TRY(report(w, k, rank));
            rc_big *x = AT(vectors, k * n);
            if (step)
                multiply_by_matrix(w, x, AT(vectors, (k - 1) * n));
            for (size_t i = 0; !step && i < n; i++)
                rc_big_set(p, AT(x, i), RC_AT(w->pair->weights, i, channel));
            double size = step ? norm : largest(p, x, n, &pivots[k]);
            for (size_t j = 0; j < k; j++) {
                rc_big_copy(p, factor, AT(x, pivots[j]), 1);
                for (size_t i = 0; i < n; i++)
                    rc_big_add_product(p, AT(x, i), -1, factor, AT(vectors, i + j * n));
                AT(x, pivots[j])->sign = 0;
            }
            double left = isinf(size) ? size : largest(p, x, n, &pivots[k]) - size;
            if (step == chains[channel]) {
                remainder = fmax(remainder, left);
                break;
            }
            weakest = fmin(weakest, left);
            links[k] = left + size;
            rc_big_invert(p, factor, AT(x, pivots[k]));
            for (size_t i = 0; i < n; i++) {
                rc_big_multiply(p, AT(x, i), AT(x, i), factor);
                basis[i + k * n] = rc_big_get(p, AT(x, i));
            }
            k++;
        }
    *proved = fmax(remainder, 64 - 64.0 * p->limbs) < weakest - 64;
    return RC_SUCCESS;
}

/* Returns whether they stay as the last precision left them. Small pivots compound each other's
 * errors, so none of them alone tells how many bits are enough. */
static bool replace_links(double *links, const double *found, size_t count) {
    bool same = true;
    for (size_t k = 0; k < count; k++) {
        same = same && fabs(found[k] - links[k]) < sqrt(DBL_EPSILON);
        links[k] = found[k];
    }
    return same;
}

rc_status rc_precise_subspace(rc_arena *arena, const rc_pair *pair, const size_t *chains,
                              double budget, const rc_options *options, double *basis,
                              double *links) {
    precise_pair w = {.pair = pair, .options = options, .budget = budget};
    size_t rank = 0;
    for (size_t channel = 0; channel < pair->channels; channel++)
        rank += chains[channel];
    RC_TRY(rc_pair_links(arena, pair, &w.links));
    double multiples = (double)rank * w.links.starts[pair->states];
    double *found;
    RC_TAKE(arena, found, rank, 1);
    if (links)
        links[0] = NAN;
    for (bool proved = false; !proved;) {
        rc_arena mark = *arena;
        RC_TRY(
            raise_precision(arena, &w, multiples, (pair->states / 2.0 - rank / 6.0) * rank * rank));
        RC_TRY(find_subspace(arena, &w, chains, rank, basis, found, &proved));
        if (links)
            proved = replace_links(links, found, rank);
        rc_arena_rewind(arena, mark);
    }
    return RC_SUCCESS;
}
