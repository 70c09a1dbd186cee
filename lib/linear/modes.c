/* If a gap leaves out modes that only rounding reaches, the poles are those of the part that
 * remains. For modes that are missed exactly, floating point says which they might be, and exact
 * arithmetic says how many:
 *
 * 1. The exact polynomials settle the poles that are known exactly (exact_poles.h).
 * 2. The other missed modes are the weakly reached ones (reach.h), if their number agrees. If there
 *    are more, they are those whose w^T C is small by cancellation, whatever the units. */
#include "linear/modes.h"

#include "linalg/dense.h"
#include "linalg/krylov.h"
#include "linalg/schur.h"
#include "linear/exact_poles.h"
#include "linear/precise.h"
#include "linear/reach.h"
#include "linear/staircase.h"

typedef enum {
    OPEN,    /* to be judged by its reach */
    SETTLED, /* without it, as by an exactly known pole */
    DROPPED
} fate;

typedef struct {
    rc_eigen eigen;
    rc_reach *reaches;
    fate *fates;
    rc_ranked *ranking;
    rc_exact_pole *exact;
    size_t exact_count;
} analysis;

static bool is_weak(const analysis *a, size_t i) {
    return a->fates[i] == OPEN && rc_is_weak(a->reaches[i]);
}

static rc_status measure_reach(rc_arena *arena, const rc_pair *pair, bool with_schur,
                               const rc_options *options, analysis *a) {
    RC_TAKE(arena, a->fates, pair->states, 1);
    RC_TAKE(arena, a->ranking, pair->states, 1);
    RC_TRY(rc_eigen_of(arena, pair, with_schur, options, &a->eigen));
    return rc_reaches_of(arena, &a->eigen, &a->reaches);
}

/* Sets aside the modes at known values, and ranks the weak ones among the rest, weakest first. */
static size_t rank_weak(analysis *a) {
    size_t n = a->eigen.n, count = 0;
    for (const rc_exact_pole *k = a->exact; k < a->exact + a->exact_count; k++) {
        rc_rank_by_distance(a->ranking, a->eigen.values, n, k->value);
        for (size_t i = 0; i < k->total; i++)
            a->fates[a->ranking[i].index] = SETTLED;
    }
    for (size_t i = 0; i < n; i++)
        if (is_weak(a, i))
            a->ranking[count++] = (rc_ranked){a->reaches[i].repeated ? 0 : a->reaches[i].cosine, i};
    rc_sort_ranked(a->ranking, count);
    return count;
}

/* The eigenvectors of the first `count` ranked modes, as rows, in the coordinates of D. */
static rc_status turn_back(rc_arena *arena, const analysis *a, size_t count, double complex **w) {
    const rc_eigen *s = &a->eigen;
    size_t n = s->n;
    double complex *conjugates;
    RC_TAKE(arena, conjugates, n, count);
    RC_TAKE(arena, *w, n, count);
    for (size_t k = 0; k < count; k++)
        for (size_t j = 0, i = a->ranking[k].index; j < n; j++)
            conjugates[j + k * n] = conj(s->left[i + j * n]) / s->lengths[i];
    rc_complex_product(n, count, n, 1, s->schur, n, conjugates, n, *w, n);
    return RC_SUCCESS;
}

/* The largest |w^T c| / |w|^T |c| over the channels. */
static double cancellation(const rc_eigen *s, const double complex *w) {
    double largest = NAN;
    for (size_t k = 0; k < s->channels; k++) {
        double complex sum = 0;
        double size = 0;
        for (size_t i = 0; i < s->n; i++) {
            sum += w[i] * s->weights[i + k * s->n];
            size += cabs(w[i]) * fabs(s->weights[i + k * s->n]);
        }
        largest = size > 0 ? fmax(largest, cabs(sum) / size) : largest;
    }
    return isnan(largest) ? 1 : largest; /* no term at all: the eigenvector underflowed */
}

/* Whether the first `missed` of the `count` weak modes in the ranking are weak by cancellation, and
 * no others. Poles that only lie close are believed to differ. */
static bool stand_apart(analysis *a, const double complex *w, size_t missed, size_t count) {
    for (size_t k = 0; k < count; k++) {
        rc_reach m = a->reaches[a->ranking[k].index];
        if (!m.repeated)
            m.cosine = cancellation(&a->eigen, w + k * a->eigen.n);
        if (!m.repeated && rc_is_weak(m) != (k < missed))
            return false;
    }
    return true;
}

/* Fills the poles and their error from the modes that are not dropped. */
static rc_status keep_the_rest(rc_arena *arena, const analysis *a, rc_modes *result) {
    const rc_eigen *s = &a->eigen;
    size_t count = 0;
    double kept = 0, dropped = 0, unpaired = 0;
    for (size_t i = 0; i < s->n; i++) {
        double *doubt = a->fates[i] == DROPPED ? &dropped : &kept;
        *doubt = hypot(*doubt, rc_uncertainty(s, i));
        if (a->fates[i] == DROPPED)
            continue;
        double complex value = s->values[i];
        unpaired += (cimag(value) > 0) - (cimag(value) < 0);
        result->poles[count++] = value;
    }
    /* Rounding may have split a repeated real pole into a complex pair, of which one is dropped. */
    result->error += unpaired ? INFINITY : s->radius.error + s->gain * fmin(kept, dropped);
    for (size_t j = 0; j < a->exact_count; j++) {
        const rc_exact_pole *k = &a->exact[j];
        RC_TRY(rc_divide_out_exact_pole(arena, s, *k, result->poles, &count, &result->error));
        for (size_t i = 0; i < k->missed; i++)
            result->missed[result->missed_count++] =
                rc_mode_at(rc_pole_of(s, k->value),
                           k->missed < k->total ? RC_MISS_REPEATED : RC_MISS_ORTHOGONAL);
    }
    for (size_t i = 0; i < count; i++)
        result->poles[i] = rc_pole_of(s, result->poles[i]);
    return RC_SUCCESS;
}

/* Steps 1 and 2. */
static rc_status drop_missed(rc_arena *arena, const rc_pair *pair, rc_krylov *krylov,
                             const rc_options *options, rc_modes *result) {
    analysis a = {0};
    RC_TAKE(arena, a.exact, pair->states + 1, 1);
    RC_TRY(measure_reach(arena, pair, false, options, &a));
    result->radius = a.eigen.radius;
    a.exact_count = rc_count_exact_poles(pair, a.eigen.unit, krylov, a.exact);
    size_t missed = krylov->missed.degree, weak = rank_weak(&a);
    if (missed && weak > missed) {
        RC_TRY(measure_reach(arena, pair, true, options, &a));
        weak = rank_weak(&a);
    }
    bool told = !missed || weak == missed;
    if (missed && weak > missed) {
        double complex *w;
        RC_TRY(turn_back(arena, &a, weak, &w));
        told = stand_apart(&a, w, missed, weak);
    }
    for (size_t k = 0; told && k < missed; k++)
        told = !rc_may_be_defective(&a.eigen, a.ranking[k].index);
    for (size_t k = 0; told && k < missed; k++) {
        size_t i = a.ranking[k].index;
        a.fates[i] = DROPPED;
        result->missed[result->missed_count++] =
            rc_mode_at(rc_pole_of(&a.eigen, a.eigen.values[i]),
                       a.reaches[i].repeated ? RC_MISS_REPEATED : RC_MISS_ORTHOGONAL);
    }
    result->error = told ? 0 : INFINITY;
    return keep_the_rest(arena, &a, result);
}

/* Takes all the poles of a pair, which is off by the share `cut`. */
static rc_status keep_all(rc_arena *arena, rc_pair pair, double cut, const rc_options *options,
                          rc_modes *result, rc_radius *radius) {
    rc_eigen eigen;
    pair.channels = 0;
    RC_TRY(rc_eigen_of(arena, &pair, false, options, &eigen));
    for (size_t i = 0; i < pair.states; i++)
        result->poles[i] = rc_pole_of(&eigen, eigen.values[i]);
    *radius = eigen.radius;
    result->error = cut + radius->error * (1 + cut / RC_ROUNDING);
    return RC_SUCCESS;
}

static rc_status restrict_to_gap(rc_arena *arena, size_t rank, const rc_split *split,
                                 rc_pair *pair) {
    RC_TRY(rc_pair_change_units(arena, split->units.exponents, pair));
    return rc_pair_restrict(arena, split->basis, rank, pair);
}

rc_status rc_modes_of(rc_arena *arena, const rc_pair *pair, rc_rank rank, rc_split *split,
                      const rc_options *options, rc_modes *modes) {
    size_t n = pair->states;
    *modes = (rc_modes){0};
    RC_TAKE(arena, modes->poles, n, 1);
    RC_TAKE(arena, modes->missed, n, 1);
    RC_TRY(rank.high == n ? keep_all(arena, *pair, 0, options, modes, &modes->radius)
                          : drop_missed(arena, pair, &split->krylov, options, modes));
    if (!split->basis || (rank.value == rank.high && modes->error <= RC_WANTED_ERROR))
        return RC_SUCCESS;
    rc_pair reached = *pair;
    rc_modes rest = *modes;
    rc_radius unused;
    RC_TAKE(arena, rest.poles, n, 1);
    RC_TRY(restrict_to_gap(arena, rank.value, split, &reached));
    RC_TRY(keep_all(arena, reached, split->cut, options, &rest, &unused));
    if (rank.value < rank.high || rest.error < modes->error)
        *modes = rest;
    return RC_SUCCESS;
}

rc_status rc_keep_reached(rc_arena *arena, rc_rank rank, rc_split *split, const rc_options *options,
                          rc_pair *pair) {
    size_t n = pair->states;
    if (rank.value == n)
        return RC_SUCCESS;
    if (rank.value < rank.high || (split->basis && n * split->cut < RC_WANTED_ERROR))
        return restrict_to_gap(arena, rank.value, split, pair);
    double *basis, budget = split->basis ? RC_SMALL_BUDGET : RC_LARGE_BUDGET;
    RC_TAKE(arena, basis, n, n);
    RC_TRY(rc_pair_change_units(arena, split->units.exponents, pair));
    rc_status status =
        rc_precise_subspace(arena, pair, split->krylov.chains, budget, options, basis, NULL);
    if (status == RC_ERROR_ILL_CONDITIONED && split->basis)
        return rc_pair_restrict(arena, split->basis, rank.value, pair);
    RC_TRY(status);
    split->cut = 0;
    RC_TRY(rc_qr(basis, n, rank.value, NULL));
    return rc_pair_restrict(arena, basis, rank.value, pair);
}

/* Poles this near to sharing an image go to the tests for rounding, which then decide. A double
 * pole is known only to the root of the rounding. */
static bool are_aliases(double complex x, double complex y, double resolution) {
    double turns = round(cimag(x - y) / (2 * M_PI));
    return turns != 0 && cabs(x - y - I * 2 * M_PI * turns) <
                             (sqrt(DBL_EPSILON) + RC_JOLT_FACTOR * resolution) * cabs(x);
}

rc_status rc_sample_if_aliased(rc_arena *arena, const rc_options *options, rc_pair *pair) {
    size_t n = pair->states;
    double step = pair->recipe.step, skew = 0; /* which bounds the imaginary parts */
    if (step == 0 || pair->recipe.rule != RC_RULE_HOLD)
        return RC_SUCCESS;
    for (size_t j = 0; j < n; j++) {
        double sum = 0;
        for (size_t i = 0; i < n; i++)
            sum += fabs(RC_AT(pair->matrix, i, j) - RC_AT(pair->matrix, j, i)) / 2;
        skew = fmax(skew, sum);
    }
    if (step * skew < 3) /* well short of pi */
        return RC_SUCCESS;
    rc_arena mark = *arena;
    rc_pair matrix = *pair;
    rc_eigen eigen;
    matrix.channels = 0;
    RC_TRY(rc_eigen_of(arena, &matrix, false, options, &eigen));
    bool aliased = false;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            aliased = aliased || are_aliases(step * eigen.unit * eigen.values[i],
                                             step * eigen.unit * eigen.values[j],
                                             pair->matrix_resolution.relative);
    rc_arena_rewind(arena, mark);
    return aliased ? rc_pair_sample(arena, pair) : RC_SUCCESS;
}
