/* Noise on the states, and the observation of them. */
#include "linalg/dense.h"
#include "system/sliced.h"
#include "system/system.h"

#include <float.h>
#include <math.h>

typedef rc_status (*noise_filler)(rc_system *draft, const rc_array *given);

static rc_status replace_noise(rc_system **system, const rc_system *base, noise_filler fill,
                               const rc_array *given) {
    RC_REQUIRE_OUTPUT(system);
    RC_REQUIRE(base);
    if (base->change_count)
        return RC_FAIL(RC_ERROR_UNSUPPORTED, "add noise before a change of coordinates, not after");
    rc_system draft;
    rc_system_derive(&draft, base);
    draft.noise = 0;
    draft.noise_shape = (rc_noise_shape){0};
    return rc_system_finish(system, &draft, fill(&draft, given));
}

static rc_status fill_deviation(rc_system *draft, const rc_array *deviation) {
    draft->noise = *deviation->data;
    return rc_check_range(draft->noise, 0, INFINITY, "the noise's deviation");
}

rc_status rc_system_with_noise(rc_system **system, const rc_system *base, double deviation) {
    return replace_noise(system, base, fill_deviation, &(rc_array){&deviation, 1, 1, 1, 1});
}

static rc_status fill_deviations(rc_system *draft, const rc_array *deviations) {
    size_t n = rc_inner_states(draft);
    double *kept;
    RC_TRY(rc_copy_argument(&draft->arena, deviations, n, 1, "deviations", &kept));
    bool equal = true;
    for (size_t i = 0; i < n; i++) {
        RC_TRY(rc_check_range(kept[i], 0, INFINITY, "one of the noise's deviations"));
        equal = equal && kept[i] == kept[0];
    }
    draft->noise = rc_largest(kept, n);
    if (equal)
        return RC_SUCCESS;
    size_t *noisy;
    RC_TAKE(&draft->arena, noisy, n, 1);
    draft->noise_shape = (rc_noise_shape){.deviations = kept, .noisy = noisy};
    for (size_t i = 0; i < n; i++)
        if (kept[i] > 0)
            noisy[draft->noise_shape.sources++] = i;
    return RC_SUCCESS;
}

rc_status rc_system_with_noise_deviations(rc_system **system, const rc_system *base,
                                          const rc_array *deviations) {
    return replace_noise(system, base, fill_deviations, deviations);
}

/* Turns a covariance into correlations, so that the units of the states do not matter. */
static rc_status standardize(double *a, size_t n, double *deviations) {
    const double asymmetry = 1e-6; /* that single precision or six digits may leave */
    for (size_t i = 0; i < n; i++) {
        RC_TRY(rc_check_range(a[i + i * n], 0, INFINITY, "a variance of the noise"));
        deviations[i] = sqrt(a[i + i * n]);
    }
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i <= j; i++) {
            double *entry = a + i + j * n, most = deviations[i] * deviations[j];
            if (!(fabs(*entry - a[j + i * n]) <= asymmetry * most) || fabs(*entry) > 2 * most)
                return RC_FAIL(RC_ERROR_DATA,
                               "the noise's covariance is not symmetric and positive semidefinite "
                               "at row %zu, column %zu (counting from 0)",
                               i, j);
            *entry = most > 0 ? *entry / most : 0;
        }
    return RC_SUCCESS;
}

/* A singular covariance that was rounded has eigenvalues of either sign in place of its zeros, so
 * the most negative one shows how large a positive one must be to count. */
static rc_status fill_covariance(rc_system *draft, const rc_array *covariance) {
    const double most_negative = 1e-5; /* likewise, relative to the largest */
    size_t n = rc_inner_states(draft), first = 0;
    double *vectors, *values, *deviations;
    RC_TRY(rc_check_count(n, RC_MOST_STATES, "states"));
    RC_TRY(rc_copy_argument(&draft->arena, covariance, n, n, "covariance", &vectors));
    RC_TAKE(&draft->arena, values, n, 1);
    RC_TAKE(&draft->arena, deviations, n, 1);
    RC_TRY(standardize(vectors, n, deviations));
    RC_TRY(rc_symmetric_eigen(vectors, n, values));
    if (values[0] < -most_negative * values[n - 1])
        return RC_FAIL(RC_ERROR_DATA, "the noise's covariance is not positive semidefinite");
    while (first < n && values[first] <= fmax(-4 * values[0], 4 * n * DBL_EPSILON * values[n - 1]))
        first++;
    for (size_t i = first * n; i < n * n; i++)
        vectors[i] *= deviations[i % n] * sqrt(values[i / n]);
    draft->noise = rc_largest(deviations, n);
    draft->noise_shape = (rc_noise_shape){.mixing = vectors + first * n, .sources = n - first};
    draft->cost += (double)n * (n - first);
    return RC_SUCCESS;
}

rc_status rc_system_with_noise_covariance(rc_system **system, const rc_system *base,
                                          const rc_array *covariance) {
    return replace_noise(system, base, fill_covariance, covariance);
}

static rc_status start_observation(rc_system *draft, size_t outputs, double noise) {
    RC_TRY(rc_check_range(noise, 0, INFINITY, "the observation noise's deviation"));
    if (draft->observation.inner || draft->change_count || draft->readout.outputs)
        return RC_FAIL(RC_ERROR_UNSUPPORTED, "observe a system once, and before any readout or "
                                             "change of coordinates");
    draft->observation = (rc_observation){.inner = draft->states, .noise = noise};
    draft->states = outputs;
    return rc_check_count(outputs, RC_MOST_VARIABLES, "outputs");
}

static rc_status fill_observation(rc_system *draft, const rc_array *matrix, double noise) {
    size_t n = draft->states;
    if (!matrix)
        return start_observation(draft, n, noise);
    RC_TRY(rc_check_shape(matrix, "the observation matrix"));
    rc_array h = matrix->columns == 1 && n > 1 ? rc_transposed(*matrix) : *matrix;
    if (h.columns != n)
        return RC_FAIL(RC_ERROR_ARGUMENT,
                       "the observation matrix is %zu x %zu, but must have a column for each of "
                       "the %zu states",
                       matrix->rows, matrix->columns, n);
    RC_TRY(start_observation(draft, h.rows, noise));
    double *kept;
    RC_TAKE(&draft->arena, kept, h.rows, n);
    RC_TRY(rc_check_finite(matrix, "the observation matrix"));
    rc_copy(rc_row_major_buffer(kept, h.rows, n), h);
    draft->observation.matrix = kept;
    draft->cost += (double)n * h.rows;
    return RC_SUCCESS;
}

rc_status rc_system_observed(rc_system **system, const rc_system *base, const rc_array *matrix,
                             double noise) {
    RC_REQUIRE_OUTPUT(system);
    RC_REQUIRE(base);
    rc_system draft;
    rc_system_derive(&draft, base);
    return rc_system_finish(system, &draft, fill_observation(&draft, matrix, noise));
}

static rc_status fill_nodes(rc_system *draft, const size_t *nodes, size_t count, double noise) {
    RC_REQUIRE(nodes);
    RC_TRY(start_observation(draft, count, noise));
    size_t *kept;
    RC_TAKE(&draft->arena, kept, count, 1);
    for (size_t k = 0; k < count; k++) {
        if (nodes[k] >= draft->observation.inner)
            return RC_FAIL(RC_ERROR_ARGUMENT,
                           "there is no node %zu: the system has %zu, counted from 0", nodes[k],
                           draft->observation.inner);
        kept[k] = nodes[k];
    }
    draft->observation.nodes = kept;
    return RC_SUCCESS;
}

rc_status rc_system_observed_at(rc_system **system, const rc_system *base, const size_t *nodes,
                                size_t count, double noise) {
    RC_REQUIRE_OUTPUT(system);
    RC_REQUIRE(base);
    rc_system draft;
    rc_system_derive(&draft, base);
    return rc_system_finish(system, &draft, fill_nodes(&draft, nodes, count, noise));
}
