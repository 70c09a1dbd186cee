/* A component is placed after all that it feeds, so searching from the input first gives the order
 * of pair.h. */
#include "linear/pair.h"

#include "base/components.h"
#include "linalg/dense.h"
#include "linalg/schur.h"

#include <math.h>
#include <string.h>

static size_t next_link(const void *graph, size_t state, size_t *cursor) {
    const rc_array *matrix = graph;
    while (*cursor < matrix->rows)
        if (matrix->data[(*cursor)++ + state * matrix->rows] != 0)
            return *cursor - 1;
    return SIZE_MAX;
}

void rc_form_resolutions(const rc_linear_form *form, const rc_options *options,
                         rc_resolution *matrix, rc_resolution *weights) {
    const rc_network *given = form->given;
    size_t count = given->matrix.slices * RC_SLICE * given->channels;
    *matrix = rc_resolution_of(given->matrix.values, rc_sliced_count(&given->matrix),
                               options->resolution);
    *weights = rc_resolution_of(given->weights, count, options->resolution);
    if (form->folded)
        matrix->absolute = weights->absolute = 0;
}

/* Entry (i, j) of (W | V | S), given the first two. */
static double source_at(const rc_system *system, const double *both, size_t i, size_t j) {
    size_t n = rc_inner_states(system), given = n + system->channels;
    return j < given ? both[i + j * n] : rc_noise_at(system, i, j - given);
}

static rc_status sort_states(rc_arena *arena, const rc_system *system, rc_coordinates coordinates,
                             size_t noises, const rc_options *options, rc_pair *pair) {
    rc_linear_form form;
    double *both, *sorted;
    RC_TRY(rc_linear_form_of(arena, system, &form));
    RC_TRY(rc_dense_parts(arena, system, &form, coordinates, &both));
    size_t n = form.matrix.size, channels = system->channels + noises;
    if (form.recipe.gain == 0)
        memset(both, 0, n * n * sizeof *both);

    rc_components s;
    rc_array graph = rc_column_major(both, n, n);
    RC_TRY(rc_components_start(arena, n, next_link, &graph, &s));
    for (size_t i = 0; i < n * channels; i++)
        if (source_at(system, both, i % n, n + i / n) != 0)
            rc_components_from(&s, i % n);
    RC_TAKE(arena, sorted, n, n + channels);
    *pair = (rc_pair){.states = n,
                      .channels = channels,
                      .connected = s.placed,
                      .matrix = rc_column_major(sorted, n, n),
                      .weights = rc_column_major(sorted + n * n, n, channels),
                      .recipe = form.recipe,
                      .order = s.order,
                      .blocks = s.sizes,
                      .noises = noises};
    for (size_t i = 0; i < n; i++)
        rc_components_from(&s, i);
    for (size_t j = 0; j < n + channels; j++)
        for (size_t i = 0; i < n; i++)
            sorted[i + j * n] = source_at(system, both, s.order[i], j < n ? s.order[j] : j);
    rc_form_resolutions(&form, options, &pair->matrix_resolution, &pair->weight_resolution);
    if (noises || (coordinates == RC_OWN_COORDINATES && system->change_count))
        pair->matrix_resolution.absolute = pair->weight_resolution.absolute = 0;
    return RC_SUCCESS;
}

rc_status rc_pair_of(rc_arena *arena, const rc_system *system, rc_coordinates coordinates,
                     const rc_options *options, rc_pair *pair) {
    return sort_states(arena, system, coordinates, 0, options, pair);
}

rc_status rc_whole_pair_of(rc_arena *arena, const rc_system *system, rc_coordinates coordinates,
                           const rc_options *options, rc_pair *pair) {
    RC_TRY(sort_states(arena, system, coordinates, rc_noise_sources(system), options, pair));
    if (!rc_is_observed(system))
        return RC_SUCCESS;
    size_t outputs = system->states, n = pair->states;
    double *h;
    RC_TRY(rc_check_count(outputs, RC_MOST_STATES, "outputs"));
    RC_TAKE(arena, h, outputs, n);
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < outputs; i++)
            h[i + j * outputs] = rc_observation_at(system, i, pair->order[j]);
    pair->observation = rc_column_major(h, outputs, n);
    pair->observation_noise = system->observation.noise;
    return RC_SUCCESS;
}

rc_pair rc_pair_connected(const rc_pair *pair) {
    rc_pair part = *pair;
    part.states = part.matrix.rows = part.matrix.columns = part.weights.rows = pair->connected;
    part.observation.columns = pair->connected;
    return part;
}

rc_pair rc_pair_unconnected(const rc_pair *pair) {
    rc_pair part = *pair;
    size_t first = pair->connected, n = pair->states - first;
    part.states = n;
    part.channels = part.noises = part.connected = part.observation.rows = 0;
    part.matrix = rc_part(pair->matrix, n ? first : 0, n ? first : 0, n, n);
    part.weights = rc_part(pair->weights, 0, 0, n, 0);
    part.order += first;
    part.blocks += first;
    return part;
}

static void point_at(const double *both, rc_pair *pair) {
    size_t n = pair->states;
    pair->matrix = rc_column_major(both, n, n);
    pair->weights = rc_column_major(both + n * n, n, pair->channels);
    pair->matrix_resolution.absolute = pair->weight_resolution.absolute = 0;
}

rc_status rc_pair_change_units(rc_arena *arena, const int *exponents, rc_pair *pair) {
    size_t n = pair->states, outputs = pair->observation.rows;
    double *both, *h;
    RC_TAKE(arena, both, n, n + pair->channels);
    RC_TAKE(arena, h, outputs, n);
    for (size_t j = 0; j < n + pair->channels; j++)
        for (size_t i = 0; i < n; i++)
            both[i + j * n] =
                ldexp(rc_pair_at(pair, i, j), (j < n ? exponents[j] : 0) - exponents[i]);
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < outputs; i++)
            h[i + j * outputs] = ldexp(RC_AT(pair->observation, i, j), exponents[j]);
    if (isinf(rc_largest(both, n * (n + pair->channels))) || isinf(rc_largest(h, outputs * n)))
        return RC_FAIL(RC_ERROR_DATA, "the system's numbers are so large that they overflow");
    point_at(both, pair);
    pair->observation = rc_column_major(h, outputs, n);
    return RC_SUCCESS;
}

rc_status rc_pair_restrict(rc_arena *arena, const double *basis, size_t rank, rc_pair *pair) {
    rc_array injection = rc_column_major(basis, pair->states, rank);
    size_t outputs = pair->observation.rows, *blocks;
    double *matrix, *both, *h;
    RC_TAKE(arena, both, rank, rank + pair->channels);
    RC_TAKE(arena, h, outputs, rank);
    RC_TAKE(arena, blocks, rank + 1, 1);
    RC_TRY(rc_project(arena, injection, pair->matrix, injection, &matrix));
    memcpy(both, matrix, rank * rank * sizeof *both);
    rc_product(1, rc_transposed(injection), pair->weights, 0,
               rc_column_major_buffer(both + rank * rank, rank, pair->channels));
    if (outputs)
        rc_product(1, pair->observation, injection, 0, rc_column_major_buffer(h, outputs, rank));
    pair->states = pair->connected = blocks[0] = rank;
    pair->blocks = blocks;
    pair->order = NULL;
    point_at(both, pair);
    pair->observation = rc_column_major(h, outputs, rank);
    return RC_SUCCESS;
}

rc_status rc_pair_sample(rc_arena *arena, rc_pair *pair) {
    size_t n = pair->states, inputs = pair->channels - pair->noises;
    if (pair->recipe.step == 0 || !n)
        return RC_SUCCESS;
    double *both;
    RC_TAKE(arena, both, n, n + pair->channels);
    for (size_t j = 0; j < n + pair->channels; j++)
        for (size_t i = 0; i < n; i++)
            both[i + j * n] = (j < n + inputs ? pair->recipe.step : 1) * rc_pair_at(pair, i, j);
    RC_TRY(rc_sample_matrices(arena, pair->recipe.rule, n, inputs, both));
    point_at(both, pair);
    pair->recipe.step = 0;
    return RC_SUCCESS;
}

void rc_pair_round(const rc_pair *pair, double *all) {
    const rc_recipe *r = &pair->recipe;
    size_t n = pair->states, inputs = pair->channels - pair->noises;
    for (size_t j = 0; j < n + pair->channels; j++) {
        double factor = j < n ? r->gain : j < n + inputs ? r->drive : 1;
        for (size_t i = 0; i < n; i++)
            all[i + j * n] = factor * rc_pair_at(pair, i, j) + (i == j ? r->shift : 0);
    }
}

size_t rc_pair_count_links(const rc_pair *pair) {
    size_t count = 0;
    for (size_t j = 0; j < pair->states; j++)
        for (size_t i = 0; i < pair->states; i++)
            count += RC_AT(pair->matrix, i, j) != 0;
    return count;
}

rc_status rc_pair_links(rc_arena *arena, const rc_pair *pair, rc_sparse *links) {
    size_t n = pair->states, count = rc_pair_count_links(pair), *indices, *starts;
    double *values;
    RC_TAKE(arena, values, count, 1);
    RC_TAKE(arena, indices, count, 1);
    RC_TAKE(arena, starts, n + 1, 1);
    for (size_t i = 0, k = 0; i < n; starts[++i] = k)
        for (size_t j = 0; j < n; j++)
            if (RC_AT(pair->matrix, i, j) != 0) {
                values[k] = RC_AT(pair->matrix, i, j);
                indices[k++] = j;
            }
    *links = (rc_sparse){values, indices, starts, n, n};
    return RC_SUCCESS;
}
