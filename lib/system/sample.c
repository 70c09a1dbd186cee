/* The exponential is a Taylor series at a small fraction of the step, which is then doubled. It
 * carries exp X - I, so that a short step loses no digits. */
#include "system/sample.h"

#include "linalg/dense.h"
#include "linalg/schur.h"
#include "system/diagonal.h"
#include "system/network.h"

#include <math.h>
#include <string.h>

enum {
    TERMS = 15 /* of the series, whose next is below 1e-18 at a norm of 1/2 */
};

double complex rc_sampled_pole(rc_rule rule, double complex x) {
    return rule == RC_RULE_HOLD ? cexp(x) : (2 + x) / (2 - x);
}

double complex rc_sampled_gain(rc_rule rule, double complex x) {
    if (rule == RC_RULE_BILINEAR)
        return 2 / (2 - x);
    return x == 0 ? 1 : cabs(x) < 1 ? cexp(x / 2) * csinh(x / 2) / (x / 2) : (cexp(x) - 1) / x;
}

static rc_status overflow(void) {
    return RC_FAIL(RC_ERROR_DATA, "the system grows so fast that one step overflows");
}

/* Each of these two replaces Y = (X | step C) by (A_d - I | C_d). */
static rc_status hold(rc_arena *arena, size_t n, size_t columns, double *both) {
    double *small, *next, norm = 0;
    RC_TAKE(arena, small, n, columns);
    RC_TAKE(arena, next, n, columns);
    for (size_t j = 0; j < n; j++) {
        double sum = 0;
        for (size_t i = 0; i < n; i++)
            sum += fabs(both[i + j * n]);
        norm = fmax(norm, sum);
    }
    if (isinf(norm))
        return overflow();
    int doublings = norm > 0.5 ? ilogb(norm) + 2 : 0;
    for (size_t i = 0; i < n * columns; i++)
        both[i] = small[i] = ldexp(both[i], -doublings);
    size_t bytes = n * columns * sizeof *both;
    rc_array sum = rc_column_major(both, n, columns);
    rc_buffer product = rc_column_major_buffer(next, n, columns);
    for (int k = TERMS; k > 1; k--) { /* Y + X/2 (Y + X/3 (Y + ...)) */
        memcpy(next, small, bytes);
        rc_product(1.0 / k, rc_column_major(small, n, n), sum, 1, product);
        memcpy(both, next, bytes);
    }
    for (int k = 0; k < doublings && isfinite(rc_largest(both, n * columns)); k++) {
        rc_product(1, rc_column_major(both, n, n), sum, 2, product);
        memcpy(both, next, bytes);
    }
    return RC_SUCCESS;
}

static rc_status bilinear(rc_arena *arena, size_t n, size_t columns, double *both) {
    double *left;
    RC_TAKE(arena, left, n, n);
    for (size_t i = 0; i < n * n; i++)
        left[i] = (i % (n + 1) == 0) - both[i] / 2;
    return rc_solve(left, n, both, columns);
}

rc_status rc_sample_matrices(rc_arena *arena, rc_rule rule, size_t n, size_t channels,
                             double *both) {
    size_t columns = n + channels;
    if (isinf(rc_largest(both, n * columns)))
        return overflow();
    rc_arena mark = *arena;
    double *units;
    RC_TAKE(arena, units, n, 1);
    rc_balance(both, n, units);
    for (size_t j = n; j < columns; j++)
        for (size_t i = 0; i < n; i++)
            both[i + j * n] /= units[i];
    RC_TRY((rule == RC_RULE_HOLD ? hold : bilinear)(arena, n, columns, both));
    for (size_t j = 0; j < columns; j++)
        for (size_t i = 0; i < n; i++)
            both[i + j * n] = (both[i + j * n] + (i == j)) * (units[i] / (j < n ? units[j] : 1));
    rc_arena_rewind(arena, mark);
    return isinf(rc_largest(both, n * columns)) ? overflow() : RC_SUCCESS;
}

static rc_status sample_dense(rc_arena *arena, rc_arena *work, rc_network *network) {
    const rc_network *flow = network->flow;
    size_t n = flow->matrix.size, padded = rc_round_up(n, RC_SLICE), channels = flow->channels;
    double *both;
    RC_TRY(rc_check_count(n, RC_MOST_STATES, "states"));
    RC_TAKE(work, both, n, n + channels);
    rc_unslice(&flow->matrix, network->step * flow->factor, rc_column_major_buffer(both, n, n));
    for (size_t j = 0; j < channels; j++)
        for (size_t i = 0; i < n; i++)
            both[i + (n + j) * n] = network->step * flow->weights[i + j * padded];
    RC_TRY(rc_sample_matrices(work, network->rule, n, channels, both));
    rc_copy(rc_column_major_buffer(network->weights, padded, channels),
            rc_column_major(both + n * n, n, channels));
    rc_array matrix = rc_column_major(both, n, n);
    return rc_slice_dense(arena, &matrix, &network->matrix);
}

static rc_status sample_diagonal(rc_arena *arena, double complex *values, rc_network *network) {
    const rc_network *flow = network->flow;
    size_t n = flow->matrix.size, padded = rc_round_up(n, RC_SLICE);
    for (size_t i = 0, size = 0; i < n; i += size) {
        size = rc_block_size(values[i]);
        double complex x = network->step * flow->factor * values[i];
        double complex gain = network->step * rc_sampled_gain(network->rule, x);
        for (size_t k = i; k < padded * flow->channels; k += padded) {
            double complex weight =
                gain * (flow->weights[k] + (size == 2 ? I * flow->weights[k + 1] : 0));
            network->weights[k + size - 1] = cimag(weight);
            network->weights[k] = creal(weight);
        }
        double complex pole = rc_sampled_pole(network->rule, x);
        if (!isfinite(cabs(pole)))
            return overflow();
        values[i + size - 1] = conj(pole);
        values[i] = size == 2 ? pole : creal(pole);
    }
    if (isinf(rc_largest(network->weights, padded * flow->channels)))
        return overflow();
    return rc_slice_diagonal(arena, values, n, &network->matrix);
}

static rc_status fill_sampled(rc_system *draft, rc_arena *work, double step, rc_rule rule) {
    if ((unsigned)rule > RC_RULE_BILINEAR)
        return RC_FAIL(RC_ERROR_ARGUMENT, "there is no rule %d", (int)rule);
    if (!(step > 0 && isfinite(step)))
        return RC_FAIL(RC_ERROR_ARGUMENT, "the step is %g, but must be positive and finite", step);
    const rc_network *flow = rc_network_of(draft);
    rc_network *network;
    RC_TRY(rc_vary_network(draft, &network));
    network->flow = flow;
    network->step = step;
    network->rule = rule;
    network->factor = 1;
    double complex *values;
    RC_TAKE(&draft->arena, network->weights, flow->matrix.slices * RC_SLICE, flow->channels);
    RC_TRY(rc_diagonal_of(work, &flow->matrix, &values));
    RC_TRY(values ? sample_diagonal(&draft->arena, values, network)
                  : sample_dense(&draft->arena, work, network));
    rc_reckon_cost(draft);
    return RC_SUCCESS;
}

rc_status rc_system_with_step(rc_system **system, const rc_system *base, double step,
                              rc_rule rule) {
    RC_REQUIRE_OUTPUT(system);
    RC_REQUIRE(base);
    rc_system draft;
    rc_arena work = {0};
    rc_system_derive(&draft, base);
    rc_status status = fill_sampled(&draft, &work, step, rule);
    rc_arena_free(&work);
    return rc_system_finish(system, &draft, status);
}
