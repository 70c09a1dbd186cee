/* Linear systems and echo state networks:
 *
 *     x[t] = (1 - leak) x[t-1] + leak f(factor A x[t-1] + C z[t] + bias).
 *
 * A stays as it was given, and all variants of a network share it. */
#include "system/network.h"

#include "system/radius.h"

#include <math.h>
#include <string.h>

static size_t padded(const rc_network *network) {
    return network->matrix.slices * RC_SLICE;
}

typedef struct {
    const rc_network *network;
    const rc_point *at;
    double *next;
} step;

/* Some of the rows of a step. Only a dense matrix keeps its rows in order, and so can be cut. */
static void advance_piece(void *job, size_t piece, size_t pieces) {
    const rc_network_kernels *kernels = RC_KERNELS(rc_neurons);
    const step *s = job;
    const rc_network *network = s->network;
    size_t first = 0, end = network->matrix.slices;
    if (pieces > 1) {
        first = end * piece / pieces;
        end = end * (piece + 1) / pieces;
    }
    kernels->multiply(&network->matrix, first, end, s->at->step % 2, s->at->variables, s->next);
    first *= RC_SLICE;
    end *= RC_SLICE;
    kernels->gather_input(network, first, end, s->at->input, s->next);
    kernels->activate(network->activation, end - first, s->next + first);
    if (network->leak != 1)
        kernels->leak(network->leaks + first, end - first, s->at->variables + first,
                      s->next + first);
}

static rc_status advance(const rc_system *system, const rc_point *at, double *next) {
    const rc_network *network = system->model;
    rc_crew_share(network->matrix.columns ? NULL : at->crew, advance_piece,
                  &(step){network, at, next});
    return RC_SUCCESS;
}

/* f'(s), given f(s). */
static double slope(rc_activation activation, double s, double f) {
    switch (activation) {
    case RC_ACTIVATION_IDENTITY:
        return 1;
    case RC_ACTIVATION_TANH:
        return 1 - f * f;
    case RC_ACTIVATION_SIGMOID:
        return f * (1 - f);
    case RC_ACTIVATION_RELU:
        return s > 0;
    case RC_ACTIVATION_SINE:
        return cos(s);
    default:
        return 1 / (1 + s * s) - 2 * f * f;
    }
}

/* J = (1 - leak) I + leak diag(f') factor A */
static void pull_back(const rc_system *system, const rc_point *at, double *vector) {
    const rc_network *network = system->model;
    const rc_network_kernels *kernels = RC_KERNELS(rc_neurons);
    size_t length = padded(network);
    double *net = at->scratch, *values = net + length;
    rc_sliced_multiply(&network->matrix, at->variables, net);
    kernels->gather_input(network, 0, length, at->input, net);
    memcpy(values, net, length * sizeof *values);
    kernels->activate(network->activation, length, values);
    for (size_t i = 0; i < system->dimension; i++)
        values[i] = rc_leak_at(network, i) * network->factor *
                    slope(network->activation, net[i], values[i]) * vector[i];
    rc_sliced_multiply_transposed(&network->matrix, values, net);
    for (size_t i = 0; i < system->dimension; i++)
        vector[i] = (1 - rc_leak_at(network, i)) * vector[i] + net[i];
}

static rc_status lipschitz(const rc_system *system, double *constant) {
    const rc_network *network = system->model;
    double norm;
    RC_TRY(rc_largest_singular_value(&network->matrix, &norm));
    double least = 1, most = 0;
    for (size_t i = 0; i < system->dimension; i++) {
        least = fmin(least, rc_leak_at(network, i));
        most = fmax(most, rc_leak_at(network, i));
    }
    *constant = 1 - least + most * rc_steepest_slope(network->activation) * network->factor * norm;
    return RC_SUCCESS;
}

static const rc_state_map network_map = {advance, pull_back, lipschitz};

void rc_reckon_cost(rc_system *draft) {
    const rc_network *network = draft->model;
    size_t n = draft->dimension;
    draft->pieces = network->matrix.columns ? 1 : n * n / 80000;
    draft->cost = (double)(rc_sliced_count(&network->matrix) + n * (draft->channels + 10));
}

static rc_status fill_linear(rc_system *draft, const rc_array *dense, const rc_sparse *sparse,
                             const rc_array *weights) {
    rc_arena *arena = &draft->arena;
    rc_network *network;
    RC_TAKE(arena, network, 1, 1);
    *network = (rc_network){.factor = 1, .leak = 1, .activation = RC_ACTIVATION_IDENTITY};
    RC_TRY(sparse ? rc_slice_sparse(arena, sparse, &network->matrix)
                  : rc_slice_dense(arena, dense, &network->matrix));
    size_t n = network->matrix.size;

    RC_TRY(rc_check_shape(weights, "weights"));
    rc_array given = n > 1 ? rc_as_column(*weights) : *weights;
    if (given.rows != n)
        return RC_FAIL(RC_ERROR_ARGUMENT,
                       "weights is %zu x %zu, but must have a row for each of the %zu states",
                       weights->rows, weights->columns, n);
    RC_TRY(rc_check_count(given.columns, RC_MOST_CHANNELS, "channels"));
    RC_TRY(rc_check_finite(weights, "weights"));
    network->channels = given.columns;
    RC_TAKE(arena, network->weights, padded(network), given.columns);
    RC_TAKE(arena, network->bias, padded(network), 1);
    RC_TAKE(arena, draft->initial, n, 1);
    rc_copy(rc_column_major_buffer(network->weights, padded(network), given.columns), given);

    draft->states = draft->dimension = n;
    draft->channels = given.columns;
    draft->map = &network_map;
    draft->model = network;
    draft->pull_back_scratch = 2 * padded(network);
    rc_reckon_cost(draft);
    return RC_SUCCESS;
}

rc_status rc_system_linear(rc_system **system, const rc_array *matrix, const rc_array *weights) {
    RC_REQUIRE_OUTPUT(system);
    rc_system draft = {0};
    return rc_system_finish(system, &draft, fill_linear(&draft, matrix, NULL, weights));
}

rc_status rc_system_sparse(rc_system **system, const rc_sparse *matrix, const rc_array *weights) {
    RC_REQUIRE_OUTPUT(system);
    rc_system draft = {0};
    return rc_system_finish(system, &draft, fill_linear(&draft, NULL, matrix, weights));
}

const rc_network *rc_network_of(const rc_system *system) {
    return system->map == &network_map ? system->model : NULL;
}

rc_status rc_vary_network(rc_system *draft, rc_network **network) {
    if (!rc_network_of(draft) || draft->change_count)
        return RC_FAIL(RC_ERROR_UNSUPPORTED, "the system is not a linear system or an echo state "
                                             "network in its original coordinates");
    RC_TAKE(&draft->arena, *network, 1, 1);
    **network = *rc_network_of(draft);
    draft->model = *network;
    return RC_SUCCESS;
}

rc_status rc_check_activation(rc_activation activation) {
    if ((unsigned)activation > RC_ACTIVATION_MACKEY_GLASS)
        return RC_FAIL(RC_ERROR_ARGUMENT, "there is no activation %d", (int)activation);
    return RC_SUCCESS;
}

static rc_status set_leaks(rc_system *draft, rc_array leaks, rc_network *network) {
    RC_TAKE(&draft->arena, network->leaks, padded(network), 1);
    network->leak = RC_AT(leaks, 0, 0);
    for (size_t i = 0; i < draft->dimension; i++) {
        double leak = network->leaks[i] = RC_AT(leaks, i, 0);
        if (!(leak > 0 && leak <= 1))
            return RC_FAIL(RC_ERROR_ARGUMENT, "the leak is %g, but must be above 0 and at most 1",
                           leak);
        network->leak = leak == network->leak ? leak : NAN;
    }
    return RC_SUCCESS;
}

static rc_status fill_leaks(rc_system *draft, const rc_array *leaks) {
    rc_network *network;
    double *values;
    RC_TRY(rc_vary_network(draft, &network));
    RC_TRY(rc_copy_argument(&draft->arena, leaks, draft->dimension, 1, "leaks", &values));
    return set_leaks(draft, rc_column_major(values, draft->dimension, 1), network);
}

rc_status rc_system_with_leaks(rc_system **system, const rc_system *base, const rc_array *leaks) {
    RC_REQUIRE_OUTPUT(system);
    RC_REQUIRE(base);
    rc_system draft;
    rc_system_derive(&draft, base);
    return rc_system_finish(system, &draft, fill_leaks(&draft, leaks));
}

rc_status rc_fold_leaks(rc_arena *arena, const rc_network *network, rc_network *folded) {
    size_t n = network->matrix.size, room = rc_sliced_count(&network->matrix) + n;
    size_t *starts, *indices;
    double *values;
    RC_TAKE(arena, starts, n + 2, 1);
    RC_TAKE(arena, indices, room, 1);
    RC_TAKE(arena, values, room, 1);
    for (rc_entry entry = {0}; rc_next_entry(&network->matrix, &entry);)
        starts[entry.row + 2]++;
    for (size_t i = 0; i < n; i++) { /* each row starts with its diagonal entry */
        starts[i + 2] += starts[i + 1] + 1;
        indices[starts[i + 1]] = i;
        values[starts[i + 1]++] = 1 - rc_leak_at(network, i);
    }
    for (rc_entry entry = {0}; rc_next_entry(&network->matrix, &entry);) {
        size_t place = starts[entry.row + 1]++;
        indices[place] = entry.column;
        values[place] = rc_leak_at(network, entry.row) * network->factor * entry.value;
    }
    *folded = (rc_network){.channels = network->channels, .factor = 1, .leak = 1};
    RC_TAKE(arena, folded->weights, padded(network), network->channels);
    for (size_t i = 0; i < padded(network) * network->channels; i++)
        folded->weights[i] = rc_leak_at(network, i % padded(network)) * network->weights[i];
    return rc_slice_sparse(arena, &(rc_sparse){values, indices, starts, n, n}, &folded->matrix);
}

static rc_status fill_neurons(rc_system *draft, rc_activation activation, double leak,
                              const rc_array *bias) {
    RC_TRY(rc_check_activation(activation));
    rc_network *network;
    RC_TRY(rc_vary_network(draft, &network));
    network->activation = activation;
    RC_TRY(set_leaks(draft, (rc_array){&leak, draft->dimension, 1, 0, 0}, network));
    RC_TAKE(&draft->arena, network->bias, padded(network), 1);
    if (!bias)
        return RC_SUCCESS;
    size_t n = draft->dimension;
    bool single = bias->rows == 1 && bias->columns == 1;
    double *values;
    RC_TRY(rc_copy_argument(&draft->arena, bias, single ? 1 : n, 1, "bias", &values));
    for (size_t i = 0; i < n; i++)
        network->bias[i] = values[single ? 0 : i];
    return RC_SUCCESS;
}

rc_status rc_system_with_neurons(rc_system **system, const rc_system *base,
                                 rc_activation activation, double leak, const rc_array *bias) {
    RC_REQUIRE_OUTPUT(system);
    RC_REQUIRE(base);
    rc_system draft;
    rc_system_derive(&draft, base);
    return rc_system_finish(system, &draft, fill_neurons(&draft, activation, leak, bias));
}

static rc_status fill_scale(rc_system *draft, rc_scale measure, double value) {
    if ((unsigned)measure > RC_SCALE_SINGULAR_VALUE)
        return RC_FAIL(RC_ERROR_ARGUMENT, "there is no measure %d", (int)measure);
    bool by_radius = measure == RC_SCALE_SPECTRAL_RADIUS;
    const char *name = by_radius ? "spectral radius" : "largest singular value";
    RC_TRY(rc_check_range(value, 0, INFINITY, name));
    rc_network *network;
    RC_TRY(rc_vary_network(draft, &network));
    if (value == 0) { /* the one factor that does change the rank, so the entries must go */
        rc_sparse zero = {.rows = draft->dimension, .columns = draft->dimension};
        network->flow = NULL;
        RC_TAKE(&draft->arena, zero.starts, draft->dimension + 1, 1);
        return rc_slice_sparse(&draft->arena, &zero, &network->matrix);
    }
    double size;
    bool doubtful = false;
    RC_TRY(by_radius ? rc_spectral_radius(&network->matrix, 1, 0, &size, &doubtful)
                     : rc_largest_singular_value(&network->matrix, &size));
    if (doubtful)
        return RC_FAIL(RC_ERROR_ILL_CONDITIONED,
                       "the matrix is so near a defective one that rounding decides its spectral "
                       "radius; scale its largest singular value instead");
    if (size == 0)
        return RC_FAIL(RC_ERROR_DATA, "the matrix is %s, so no factor gives it a %s of %g%s",
                       by_radius ? "nilpotent (all its eigenvalues are zero)" : "zero", name, value,
                       by_radius ? "; scale its largest singular value instead" : "");
    network->factor = value / size;
    if (!isnormal(network->factor))
        return RC_FAIL(RC_ERROR_DATA, "the factor from a %s of %g to %g is out of range", name,
                       size, value);
    return RC_SUCCESS;
}

rc_status rc_system_with_scale(rc_system **system, const rc_system *base, rc_scale measure,
                               double value) {
    RC_REQUIRE_OUTPUT(system);
    RC_REQUIRE(base);
    rc_system draft;
    rc_system_derive(&draft, base);
    return rc_system_finish(system, &draft, fill_scale(&draft, measure, value));
}
