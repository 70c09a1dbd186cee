/* The rank of R(A, C), the modes that it leaves out, and the system that remains without them
 * (Theorem 4.4 of Gonon, Grigoryeva and Ortega 2020). */
#include "linalg/dense.h"
#include "linalg/krylov.h"
#include "linalg/schur.h"
#include "linear/layer.h"
#include "linear/margin.h"
#include "linear/modes.h"
#include "linear/precise.h"

#include <math.h>
#include <string.h>

/* A Jordan block of five scatters its pole by this share of the spectral radius. */
static const double scatter = 1e-3;

struct rc_controllability {
    rc_arena arena;
    size_t states;
    rc_rank rank;
    rc_mode *missed;
};

static rc_status find_exact_rank(rc_arena *arena, const rc_system *system,
                                 const rc_options *options, size_t *rank) {
    rc_pair pair;
    rc_krylov krylov;
    rc_layer layer;
    RC_TRY(rc_layer_of(arena, system, options, &layer));
    if (layer.states && system->channels == 1) {
        *rank = layer.rank.high;
        return RC_SUCCESS;
    }
    RC_TRY(rc_pair_of(arena, system, RC_ANY_COORDINATES, options, &pair));
    pair = rc_pair_connected(&pair);
    RC_TRY(rc_krylov_of(arena, &pair, false, options, &krylov));
    *rank = krylov.rank;
    return RC_SUCCESS;
}

rc_status rc_linear_exact_rank(const rc_system *system, size_t *rank, const rc_options *options) {
    RC_REQUIRE(system);
    RC_REQUIRE(rank);
    rc_arena arena = {0};
    rc_status status = find_exact_rank(&arena, system, rc_options_or_defaults(options), rank);
    rc_arena_free(&arena);
    return status;
}

/* Points `*basis` at an orthogonal matrix whose first columns span the exact subspace. */
static rc_status exact_basis(rc_arena *arena, const rc_pair *pair, const rc_split *split,
                             double budget, const rc_options *options, double **basis) {
    RC_TAKE(arena, *basis, pair->states, pair->states);
    RC_TRY(rc_precise_subspace(arena, pair, split->krylov.chains, budget, options, *basis, NULL));
    return rc_qr(*basis, pair->states, pair->states, NULL);
}

/* The missed modes are those of the matrix on the complement of the reached subspace. A missed pole
 * is repeated if a reached one lies as close to it as a Jordan block might scatter them. */
static rc_status list_complement(rc_arena *arena, rc_pair pair, size_t rank, const rc_split *split,
                                 const rc_options *options, rc_mode *missed) {
    size_t n = pair.states;
    double *basis = split->basis;
    double complex *values;
    RC_TRY(rc_pair_change_units(arena, split->units.exponents, &pair));
    rc_status status =
        basis ? RC_SUCCESS : exact_basis(arena, &pair, split, 3 * RC_SMALL_BUDGET, options, &basis);
    if (status == RC_ERROR_ILL_CONDITIONED)
        return RC_SUCCESS;
    RC_TRY(status);
    RC_TAKE(arena, values, n, 1);
    RC_TRY(rc_split_eigenvalues(arena, pair.matrix, basis, rank, values));
    for (size_t i = rank; i < n; i++) {
        double nearest = INFINITY, radius = 0;
        for (size_t j = 0; j < n; j++) {
            radius = fmax(radius, cabs(values[j]));
            nearest = j < rank ? fmin(nearest, cabs(values[j] - values[i])) : nearest;
        }
        missed[i - rank] =
            rc_mode_at(rc_pole_at(&pair.recipe, values[i]),
                       nearest <= scatter * radius ? RC_MISS_REPEATED : RC_MISS_ORTHOGONAL);
    }
    return RC_SUCCESS;
}

/* Puts each mode that is missed exactly in place of the nearest in the list, and blames rounding
 * for the others. */
static void blame_rounding(const rc_modes *modes, size_t count, rc_mode *missed) {
    for (size_t i = 0; i < count; i++)
        missed[i].cause = RC_MISS_ROUNDING;
    for (size_t k = 0; k < modes->missed_count; k++) {
        rc_mode exact = modes->missed[k];
        size_t nearest = k;
        for (size_t i = k; i < count; i++)
            if (hypot(missed[i].real - exact.real, missed[i].imaginary - exact.imaginary) <
                hypot(missed[nearest].real - exact.real,
                      missed[nearest].imaginary - exact.imaginary))
                nearest = i;
        missed[nearest] = missed[k];
        missed[k] = exact;
    }
}

static rc_status list_missed(rc_arena *arena, const rc_pair *pair, rc_rank rank, rc_split *split,
                             const rc_options *options, rc_mode *missed) {
    size_t count = pair->states - rank.value, exactly = pair->states - rank.high;
    rc_modes modes = {0};
    if (exactly)
        RC_TRY(rc_modes_of(arena, pair, rank, split, options, &modes));
    for (size_t i = 0; i < count; i++)
        missed[i] = i < modes.missed_count ? modes.missed[i] : (rc_mode){NAN, NAN, RC_MISS_UNKNOWN};
    if (modes.missed_count == count)
        return RC_SUCCESS;
    RC_TRY(list_complement(arena, *pair, rank.value, split, options, missed));
    if (modes.missed_count == exactly)
        blame_rounding(&modes, count, missed);
    return RC_SUCCESS;
}

static rc_status analyse(rc_arena *arena, const rc_system *system, const rc_options *options,
                         rc_controllability *result) {
    rc_layer layer;
    RC_TRY(rc_layer_of(arena, system, options, &layer));
    result->states = rc_inner_states(system);
    if (layer.states) {
        result->rank = layer.rank;
        RC_TAKE(&result->arena, result->missed, layer.states - layer.rank.value, 1);
        memcpy(result->missed, layer.missed, (layer.states - layer.rank.value) * sizeof(rc_mode));
        return RC_SUCCESS;
    }
    rc_pair pair;
    rc_split split;
    rc_eigen rest;
    RC_TRY(rc_pair_of(arena, system, RC_ANY_COORDINATES, options, &pair));
    rc_pair connected = rc_pair_connected(&pair), unconnected = rc_pair_unconnected(&pair);
    RC_TRY(rc_sample_if_aliased(arena, options, &connected));
    RC_TRY(rc_rank_of(arena, &connected, options, &result->rank, &split));
    RC_TRY(rc_measure_margin(arena, &connected, &split, &result->rank));
    RC_TRY(rc_eigen_of(arena, &unconnected, false, options, &rest));
    RC_TAKE(&result->arena, result->missed, pair.states - result->rank.value, 1);
    for (size_t i = 0; i < rest.n; i++)
        result->missed[i] = rc_mode_at(rc_pole_of(&rest, rest.values[i]), RC_MISS_UNCONNECTED);
    return list_missed(arena, &connected, result->rank, &split, options, result->missed + rest.n);
}

rc_status rc_controllability_create(rc_controllability **controllability, const rc_system *system,
                                    const rc_options *options) {
    RC_REQUIRE_OUTPUT(controllability);
    RC_REQUIRE(system);
    rc_arena kept = {0}, arena = {0};
    rc_controllability *result;
    RC_TAKE(&kept, result, 1, 1);
    result->arena = kept;
    rc_status status = analyse(&arena, system, rc_options_or_defaults(options), result);
    rc_arena_free(&arena);
    if (status == RC_SUCCESS)
        *controllability = result;
    else
        rc_controllability_free(result);
    return status;
}

void rc_controllability_free(rc_controllability *controllability) {
    if (controllability)
        rc_arena_free(&controllability->arena);
}

size_t rc_controllability_rank(const rc_controllability *controllability) {
    return controllability ? controllability->rank.value : 0;
}

size_t rc_controllability_low(const rc_controllability *controllability) {
    return controllability ? controllability->rank.low : 0;
}

size_t rc_controllability_high(const rc_controllability *controllability) {
    return controllability ? controllability->rank.high : 0;
}

double rc_controllability_resolution(const rc_controllability *controllability) {
    return controllability ? controllability->rank.resolution : NAN;
}

double rc_controllability_margin(const rc_controllability *controllability) {
    return controllability ? controllability->rank.margin : NAN;
}

const rc_mode *rc_controllability_missed(const rc_controllability *controllability, size_t *count) {
    if (count)
        *count = controllability ? controllability->states - controllability->rank.value : 0;
    return controllability ? controllability->missed : NULL;
}

/* Fills `basis` (n x n) with an orthogonal matrix whose first columns span the reached subspace. */
static rc_status split_space(rc_arena *arena, const rc_pair *pair, rc_rank rank,
                             const rc_split *split, const rc_options *options, rc_buffer basis) {
    size_t n = pair->states;
    double *whole = NULL, budget = split->basis ? RC_SMALL_BUDGET : RC_LARGE_BUDGET;
    rc_status status = rank.value < rank.high
                           ? RC_ERROR_ILL_CONDITIONED
                           : exact_basis(arena, pair, split, budget, options, &whole);
    if (status == RC_ERROR_ILL_CONDITIONED && split->basis) {
        const int *exponents = split->units.exponents;
        int top = exponents[0];
        for (size_t i = 0; i < n; i++)
            top = exponents[i] > top ? exponents[i] : top;
        RC_TAKE(arena, whole, n, n);
        for (size_t j = 0; j < rank.value; j++)
            for (size_t i = 0; i < n; i++)
                whole[i + j * n] = ldexp(split->basis[i + j * n], exponents[i] - top);
        status = rc_qr(whole, n, n, NULL);
    }
    RC_TRY(status);
    rc_copy(rc_buffer_part(basis, 0, 0, n, n), rc_column_major(whole, n, n));
    return RC_SUCCESS;
}

static rc_status reduce(rc_arena *arena, const rc_system *system, const rc_buffer *result,
                        const rc_options *options, rc_system **reduced) {
    rc_pair pair;
    rc_rank found;
    rc_split split;
    RC_TRY(rc_pair_of(arena, system, RC_OWN_COORDINATES, options, &pair));
    RC_TRY(rc_sample_if_aliased(arena, options, &pair));
    size_t n = pair.states, m = pair.channels;
    if (result)
        RC_TRY(rc_check_buffer(result, n, n, "basis"));
    rc_pair connected = rc_pair_connected(&pair);
    RC_TRY(rc_rank_of(arena, &connected, options, &found, &split));
    size_t rank = found.value;
    if (!rank)
        return RC_FAIL(RC_ERROR_DATA, "the input reaches no state, so no reduced system remains");

    double *q, *a, *turned, *c;
    RC_TAKE(arena, q, n, n);
    RC_TAKE(arena, a, n, n + m);
    RC_TAKE(arena, c, rank, m);
    for (size_t i = 0; i < n; i++)
        q[i + i * n] = 1;
    if (rank < connected.states)
        RC_TRY(split_space(arena, &connected, found, &split, options,
                           rc_column_major_buffer(q, n, n)));
    RC_TRY(rc_pair_sample(arena, &pair));
    rc_pair_round(&pair, a);
    rc_array basis = rc_column_major(q, n, n), injection = rc_part(basis, 0, 0, n, rank);
    RC_TRY(rc_project(arena, injection, rc_column_major(a, n, n), injection, &turned));
    rc_product(1, rc_transposed(injection), rc_column_major(a + n * n, n, m), 0,
               rc_column_major_buffer(c, rank, m));
    rc_array reduced_matrix = rc_column_major(turned, rank, rank);
    rc_array reduced_weights = rc_column_major(c, rank, m);
    RC_TRY(rc_system_linear(reduced, &reduced_matrix, &reduced_weights));
    for (size_t i = 0; result && i < n; i++)
        rc_copy(rc_buffer_part(*result, pair.order[i], 0, 1, n), rc_part(basis, i, 0, 1, n));
    return RC_SUCCESS;
}

rc_status rc_linear_reduce(rc_system **reduced, const rc_system *system, const rc_buffer *basis,
                           const rc_options *options) {
    RC_REQUIRE_OUTPUT(reduced);
    RC_REQUIRE(system);
    rc_arena arena = {0};
    rc_status status = reduce(&arena, system, basis, rc_options_or_defaults(options), reduced);
    rc_arena_free(&arena);
    return status;
}
