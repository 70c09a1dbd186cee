/* Reading a network's matrices back. Under x' = M x + shift, A' = M A M^-1 and C' = M C. */
#include "system/parts.h"

#include "linalg/dense.h"
#include "system/network.h"

#include <math.h>

static rc_linear_form plain_form(const rc_network *network) {
    size_t n = network->matrix.size;
    rc_array padded =
        rc_column_major(network->weights, rc_round_up(n, RC_SLICE), network->channels);
    return (rc_linear_form){network->matrix, rc_part(padded, 0, 0, n, network->channels)};
}

static rc_status require_linear(const rc_system *system) {
    RC_REQUIRE(system);
    const rc_network *network = rc_network_of(system);
    if (!network || network->activation != RC_ACTIVATION_IDENTITY)
        return RC_FAIL(RC_ERROR_UNSUPPORTED, "the system is not linear: %s",
                       network ? "its activation is not the identity" : "it has no matrix");
    for (size_t i = 0; i < system->change_count; i++)
        if (!system->changes[i].matrix)
            return RC_FAIL(RC_ERROR_UNSUPPORTED,
                           "the system is not linear: it was carried through a callback");
    return RC_SUCCESS;
}

rc_status rc_linear_form_of(rc_arena *arena, const rc_system *system, rc_linear_form *form) {
    RC_TRY(require_linear(system));
    const rc_network *network = rc_network_of(system), *flow = network->flow;
    const rc_network *given = flow ? flow : network;
    double leak = network->leak;
    if (isnan(leak)) {
        rc_network folded;
        RC_TRY(rc_fold_leaks(arena, network, &folded));
        *form = plain_form(&folded);
        form->recipe = (rc_recipe){.gain = 1, .drive = 1};
        form->folded = true;
    } else {
        *form = plain_form(given);
        form->recipe = (rc_recipe){.shift = 1 - leak,
                                   .gain = leak * network->factor,
                                   .drive = flow ? leak / flow->factor : leak,
                                   .step = flow ? network->step * flow->factor : 0,
                                   .rule = network->rule};
    }
    form->given = given;
    return RC_SUCCESS;
}

static rc_status carry(rc_arena *arena, const rc_change *change, size_t n, size_t columns,
                       double *both) {
    double *moved;
    RC_TAKE(arena, moved, n, columns);
    rc_product(1, rc_column_major(change->matrix, n, n), rc_column_major(both, n, columns), 0,
               rc_column_major_buffer(moved, n, columns));
    rc_copy(rc_column_major_buffer(both, n, columns), rc_column_major(moved, n, columns));
    rc_product(1, rc_column_major(moved, n, n), rc_column_major(change->inverse, n, n), 0,
               rc_column_major_buffer(both, n, n));
    rc_array matrix = rc_column_major(both, n, n);
    rc_array weights = rc_column_major(both + n * n, n, columns - n);
    RC_TRY(rc_check_finite(&matrix, "the matrix in the new coordinates"));
    return rc_check_finite(&weights, "the weights in the new coordinates");
}

static rc_status require_coordinates(const rc_system *system) {
    if (system->observation.inner)
        return RC_FAIL(RC_ERROR_UNSUPPORTED, "an observed system has no matrices of its own; ask "
                                             "this of the system before it was observed");
    if (system->change_count && system->noise > 0)
        return RC_FAIL(RC_ERROR_UNSUPPORTED,
                       "after a change of coordinates the noise is no longer "
                       "independent between states; ask this of the original");
    return RC_SUCCESS;
}

rc_status rc_dense_parts(rc_arena *arena, const rc_system *system, const rc_linear_form *form,
                         rc_coordinates coordinates, double **both) {
    size_t n = form->matrix.size, channels = system->channels;
    if (coordinates == RC_OWN_COORDINATES)
        RC_TRY(require_coordinates(system));
    RC_TRY(rc_check_count(n, RC_MOST_STATES, "states"));
    RC_TAKE(arena, *both, n, n + channels);
    rc_unslice(&form->matrix, 1, rc_column_major_buffer(*both, n, n));
    rc_copy(rc_column_major_buffer(*both + n * n, n, channels), form->weights);
    for (size_t i = 0; coordinates == RC_OWN_COORDINATES && i < system->change_count; i++)
        RC_TRY(carry(arena, &system->changes[i], n, n + channels, *both));
    return RC_SUCCESS;
}

size_t rc_noise_sources(const rc_system *system) {
    if (system->noise_shape.sources)
        return system->noise_shape.sources;
    return system->noise > 0 ? rc_inner_states(system) : 0;
}

double rc_noise_at(const rc_system *system, size_t i, size_t j) {
    const rc_noise_shape *shape = &system->noise_shape;
    if (shape->mixing)
        return shape->mixing[i + j * rc_inner_states(system)];
    if (shape->deviations)
        return i == shape->noisy[j] ? shape->deviations[i] : 0;
    return i == j ? system->noise : 0;
}

double rc_observation_at(const rc_system *system, size_t i, size_t j) {
    const rc_observation *h = &system->observation;
    return h->matrix ? h->matrix[i * h->inner + j] : j == (h->nodes ? h->nodes[i] : i);
}

static rc_status write_matrices(rc_arena *arena, const rc_system *system, const rc_buffer *matrix,
                                const rc_buffer *weights) {
    size_t n = system->states;
    const rc_network *network = rc_network_of(system);
    if (!network)
        return require_linear(system);
    if (system->change_count)
        RC_TRY(require_linear(system));
    rc_linear_form form = plain_form(network);
    double *both;
    RC_TRY(rc_dense_parts(arena, system, &form, RC_OWN_COORDINATES, &both));
    for (size_t k = 0; k < n * n; k++)
        both[k] *= network->factor;
    if (matrix)
        rc_copy(*matrix, rc_column_major(both, n, n));
    if (weights)
        rc_copy(*weights, rc_column_major(both + n * n, n, system->channels));
    return RC_SUCCESS;
}

rc_status rc_system_matrices(const rc_system *system, const rc_buffer *matrix,
                             const rc_buffer *weights) {
    RC_REQUIRE(system);
    if (matrix)
        RC_TRY(rc_check_buffer(matrix, system->states, system->states, "matrix"));
    if (weights)
        RC_TRY(rc_check_buffer(weights, system->states, system->channels, "weights"));
    rc_arena arena = {0};
    rc_status status = write_matrices(&arena, system, matrix, weights);
    rc_arena_free(&arena);
    return status;
}
