#include "linear/realise.h"

#include "base/random.h"
#include "linear/modes.h"
#include "linear/precise.h"

#include <float.h>
#include <math.h>

/* An error that is worth a note rather than a refusal, if more bits would take too long. A radius
 * with less is also believed. */
static const double tolerable_error = 1e-6;

/* A hidden Jordan block can scatter stable poles outside the circle. Random weights reach every
 * pole, so their lattice then settles the matter. */
rc_status rc_judge_radius(rc_arena *arena, rc_pair pair, rc_radius radius,
                          const rc_options *options) {
    if (radius.value < 1 - RC_LAST_BITS - rc_radius_doubt(radius))
        return RC_SUCCESS;
    if (radius.error < tolerable_error || !isfinite(radius.value))
        return RC_FAIL(RC_ERROR_UNSTABLE,
                       "the system is unstable: its spectral radius is %.6g, not below 1",
                       radius.value);
    double *weights;
    pair.channels = pair.noises = 0;
    RC_TRY(rc_pair_sample(arena, &pair));
    RC_TAKE(arena, weights, pair.states, 1);
    rc_random random = rc_random_start(0, RC_STREAM_PROBE, 2);
    for (size_t i = 0; i < pair.states; i++)
        weights[i] = rc_random_signed(&random);
    pair.weights = rc_column_major(weights, pair.states, pair.channels = 1);
    rc_krylov krylov;
    rc_lattice lattice;
    size_t bits = 0;
    RC_TRY(rc_krylov_of(arena, &pair, false, options, &krylov));
    return rc_precise_lattice(arena, &pair, krylov.rank, RC_LARGE_BUDGET, options, &lattice, &bits);
}

rc_status rc_require_stable(rc_arena *arena, const rc_pair *pair, const rc_options *options) {
    rc_arena mark = *arena;
    rc_pair matrix = *pair;
    matrix.channels = matrix.noises = 0;
    rc_eigen eigen;
    RC_TRY(rc_eigen_of(arena, &matrix, false, options, &eigen));
    RC_TRY(rc_judge_radius(arena, matrix, eigen.radius, options));
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

rc_status rc_rank_of_connected(rc_arena *arena, const rc_options *options, rc_pair *pair,
                               rc_rank *rank, rc_split *split) {
    rc_pair unconnected = rc_pair_unconnected(pair);
    RC_TRY(rc_require_stable(arena, &unconnected, options));
    *pair = rc_pair_connected(pair);
    RC_TRY(rc_sample_if_aliased(arena, options, pair));
    return rc_rank_of(arena, pair, options, rank, split);
}

static rc_status realise_pair(rc_arena *arena, const rc_pair *pair, rc_split *split,
                              const rc_options *options, rc_realisation *r) {
    rc_modes modes;
    RC_TRY(rc_modes_of(arena, pair, r->rank, split, options, &modes));
    RC_TRY(rc_judge_radius(arena, *pair, modes.radius, options));
    size_t rank = r->rank.value;
    double error = modes.error;
    for (size_t i = 0; i < rank; i++)
        error = cabs(modes.poles[i]) < 1 ? error : INFINITY;

    /* More bits help only where the entries, as they stand, are the system. */
    bool as_given = rank == r->rank.high && pair->recipe.step == 0;
    if (as_given && !(error <= RC_WANTED_ERROR)) {
        double budget = error <= RC_PROMISED_ERROR ? RC_SMALL_BUDGET : RC_LARGE_BUDGET;
        rc_status status =
            rc_precise_lattice(arena, pair, rank, budget, options, &r->lattice, &r->bits);
        if (status != RC_ERROR_ILL_CONDITIONED || !(error <= tolerable_error))
            return status;
    }
    r->error = error;
    return error <= RC_MOST_ERROR ? rc_lattice_of_poles(arena, modes.poles, rank, &r->lattice)
                                  : RC_SUCCESS;
}

static rc_status realise_layer(rc_arena *arena, const rc_layer *layer, rc_realisation *r) {
    double complex *poles;
    size_t count = 0;
    RC_TAKE(arena, poles, layer->states, 1);
    for (size_t i = 0; i < layer->states; i++)
        if (layer->kept[i])
            poles[count++] = layer->poles[i];
    *r = (rc_realisation){.rank = layer->rank, .error = layer->error};
    return rc_lattice_of_poles(arena, poles, count, &r->lattice);
}

rc_status rc_realise(rc_arena *arena, const rc_system *system, const rc_options *options,
                     rc_realisation *r) {
    rc_layer layer;
    RC_TRY(rc_layer_of(arena, system, options, &layer));
    if (layer.states) {
        RC_TRY(rc_judge_radius(arena, (rc_pair){0}, (rc_radius){layer.radius}, options));
        return realise_layer(arena, &layer, r);
    }
    rc_pair pair;
    rc_split split;
    *r = (rc_realisation){0};
    RC_TRY(rc_pair_of(arena, system, RC_ANY_COORDINATES, options, &pair));
    RC_TRY(rc_rank_of_connected(arena, options, &pair, &r->rank, &split));
    RC_TRY(realise_pair(arena, &pair, &split, options, r));
    if (r->lattice.order == r->rank.value)
        return RC_SUCCESS;
    return RC_FAIL(RC_ERROR_ILL_CONDITIONED,
                   "the poles of the %zu modes that the input reaches are too ill-conditioned for "
                   "the resolution of the entries",
                   r->rank.value);
}
