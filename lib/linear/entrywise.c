#include "linear/entrywise.h"

#include "base/random.h"
#include "linear/precise.h"
#include "linear/rank.h"
#include "linear/staircase.h"

static const double small = 1e-8; /* an entry's share of the largest, which half the digits miss */

/* With no more than this share of entries, zeros are what the model says. */
static const double sparse = 0.1;

typedef struct {
    size_t large, small;
    bool symmetric; /* and so as well conditioned as a matrix can be */
} census;

/* Counts the entries of (W | V), and copies them to `both` but for the specks. */
static census count_entries(const rc_pair *pair, double *both) {
    size_t n = pair->states;
    census c = {.symmetric = true};
    double largest = 0;
    for (size_t j = 0; j < n; j++)
        largest = fmax(largest, rc_largest(&RC_AT(pair->matrix, 0, j), n));
    for (size_t j = 0; j < n + pair->channels; j++) {
        double most = j < n ? largest : rc_largest(&RC_AT(pair->weights, 0, j - n), n);
        for (size_t i = 0; i < n; i++) {
            double size = fabs(rc_pair_at(pair, i, j));
            both[i + j * n] = size > RC_SPECK * most ? rc_pair_at(pair, i, j) : 0;
            c.large += j < n && size > small * most;
            c.small += size <= small * most && size > 0;
            c.symmetric &= j >= n || fabs(size - fabs(RC_AT(pair->matrix, j, i))) <= small * most;
        }
    }
    return c;
}

static rc_status find_links(rc_arena *arena, rc_pair pair, const rc_krylov *krylov, size_t copy,
                            double budget, const rc_options *options, double *links) {
    size_t n = pair.states;
    double *both, *basis;
    rc_arena mark = *arena;
    RC_TAKE(arena, both, n, n + pair.channels);
    RC_TAKE(arena, basis, n, n);
    rc_random random = rc_random_start(0, RC_STREAM_PROBE, 32 + copy);
    for (size_t i = 0; i < n * (n + pair.channels); i++) {
        double entry = rc_pair_at(&pair, i % n, i / n);
        rc_resolution resolution = i < n * n ? pair.matrix_resolution : pair.weight_resolution;
        double size =
            RC_JOLT_FACTOR * rc_rounding_of(resolution, entry) + RC_LEAST_JOLT * fabs(entry);
        double moved = entry + size * rc_random_signed(&random);
        both[i] = copy && isfinite(moved) ? moved : entry;
    }
    pair.matrix = rc_column_major(both, n, n);
    pair.weights = rc_column_major(both + n * n, n, pair.channels);
    RC_TRY(rc_precise_subspace(arena, &pair, krylov->chains, budget, options, basis, links));
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

/* Specks may be zeros that were computed, so the rank must not hang on them. If a sparse matrix is
 * too large to check, its modes stay, since double precision says nothing against them. */
rc_status rc_judge_entrywise(rc_arena *arena, const rc_pair *pair, const rc_krylov *krylov,
                             bool decisive, const rc_options *options, rc_verdict *verdict) {
    size_t n = pair->states;
    double *both;
    RC_TAKE(arena, both, n, n + pair->channels);
    census c = count_entries(pair, both);
    *verdict = RC_IN_DOUBT;
    if (c.symmetric || c.large == n * n)
        return RC_SUCCESS;
    rc_pair clean = *pair;
    clean.matrix = rc_column_major(both, n, n);
    clean.weights = rc_column_major(both + n * n, n, pair->channels);
    rc_krylov without = *krylov;
    if (c.small)
        RC_TRY(rc_krylov_of(arena, &clean, false, options, &without));
    if (without.rank != krylov->rank)
        return RC_SUCCESS;
    bool is_sparse = c.large <= sparse * n * n;
    /* Of the budget. A sparse matrix that runs out keeps its modes, so it loses less by that. */
    const double in_passing = 0.1, for_sparse = 0.5, for_dense = 3;
    double share = !decisive ? in_passing : is_sparse ? for_sparse : for_dense;
    double *given, *twin, budget = RC_SMALL_BUDGET * share;
    RC_TAKE(arena, given, n, 1);
    RC_TAKE(arena, twin, n, 1);
    for (size_t copy = 0; copy < RC_COPIES; copy++) {
        rc_status status =
            find_links(arena, clean, &without, copy, budget, options, copy ? twin : given);
        if (status == RC_ERROR_ILL_CONDITIONED) {
            *verdict = is_sparse ? RC_BELIEVED : RC_IN_DOUBT;
            return RC_SUCCESS;
        }
        RC_TRY(status);
        for (size_t k = 0; copy && k < krylov->rank; k++)
            if (!(RC_SURE_CLARITY * fabs(exp2(twin[k] - given[k]) - 1) < 1))
                return RC_SUCCESS;
    }
    *verdict = c.small ? RC_BELIEVED : RC_SURE;
    return RC_SUCCESS;
}
