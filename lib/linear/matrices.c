/* The matrices of section 4 of Gonon, Grigoryeva and Ortega (2020), for those who want to see them.
 * Capacities and ranks are never computed from these. */
#include "base/random.h"
#include "input/bounds.h"
#include "linalg/dense.h"
#include "linalg/krylov.h"
#include "linear/errors.h"
#include "linear/realise.h"
#include "linear/stationary.h"

#include <float.h>
#include <math.h>
#include <rescap/linear.h>

enum {
    MOST_ENTRIES = 10000 /* of a vector B_i, since H is formed */
};

static const double most_change = 1e-8; /* of a covariance: half of its digits */

/* Copies `from`, whose rows are in the pair's order, unless it has overflowed. */
static rc_status unsort(const rc_pair *pair, rc_array from, bool square, rc_buffer to) {
    if (rc_check_finite(&from, "result") != RC_SUCCESS)
        return RC_FAIL(RC_ERROR_DATA, "the entries of the result overflow");
    for (size_t j = 0; j < from.columns; j++)
        for (size_t i = 0; i < from.rows; i++)
            RC_AT(to, pair->order[i], square ? pair->order[j] : j) = RC_AT(from, i, j);
    return RC_SUCCESS;
}

static rc_status find_krylov_matrix(rc_arena *arena, const rc_system *system,
                                    const rc_buffer *matrix, const rc_options *options) {
    rc_pair pair;
    RC_TRY(rc_pair_of(arena, system, RC_OWN_COORDINATES, options, &pair));
    size_t n = pair.states, m = pair.channels;
    RC_TRY(rc_check_buffer(matrix, n, n * m, "matrix"));
    double *a;
    RC_TAKE(arena, a, n, n + n * m);
    double *r = a + n * n;
    RC_TRY(rc_pair_sample(arena, &pair));
    rc_pair_round(&pair, a);
    for (size_t k = 1; k < n; k++) {
        RC_TRY(rc_report(options, "controllability matrix", (double)k / n));
        rc_product(1, rc_column_major(a, n, n), rc_column_major(r + (k - 1) * n * m, n, m), 0,
                   rc_column_major_buffer(r + k * n * m, n, m));
    }
    return unsort(&pair, rc_column_major(r, n, n * m), false, *matrix);
}

rc_status rc_linear_controllability_matrix(const rc_system *system, const rc_buffer *matrix,
                                           const rc_options *options) {
    RC_REQUIRE(system);
    rc_arena arena = {0};
    rc_status status = find_krylov_matrix(&arena, system, matrix, rc_options_or_defaults(options));
    rc_arena_free(&arena);
    return status;
}

/* Adds `sign` times the model's covariance to `sum`, or spoils it if the sum does not converge. */
static rc_status add_covariance(rc_arena *arena, const rc_model *model, const rc_input *input,
                                double sign, const rc_options *options, rc_buffer sum) {
    size_t n = model->states;
    rc_arena mark = *arena;
    rc_stationary s;
    RC_TRY(rc_stationary_of(arena, model, input, options, &s));
    rc_array root = rc_part(rc_column_major(s.factor, s.size, s.size), 0, 0, n, n);
    rc_product(sign, rc_transposed(root), root, 1, sum);
    if (s.excess)
        rc_product(-sign, rc_row_major(s.excess, n, n), rc_column_major(s.excess, n, n), 1, sum);
    if (!s.powers.vanish)
        sum.data[0] = NAN;
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

/* The covariance may be singular, so no residual bounds its error. It is found a second time
 * instead, with the last bits of the matrix changed. */
static rc_status find_covariance(rc_arena *arena, const rc_system *system, const rc_input *input,
                                 const rc_buffer *covariance, const rc_options *options) {
    rc_pair pair;
    rc_model model;
    double scale = 0, *sums;
    RC_TRY(rc_whole_pair_of(arena, system, RC_OWN_COORDINATES, options, &pair));
    size_t n = pair.states;
    RC_TRY(rc_require_process(input, system->channels));
    RC_TRY(rc_check_buffer(covariance, n, n, "covariance"));
    RC_TRY(rc_pair_sample(arena, &pair));
    RC_TRY(rc_model_of(arena, &pair, input, &model, &scale));
    RC_TAKE(arena, sums, n, 2 * n);
    rc_buffer gamma = rc_column_major_buffer(sums, n, n);
    rc_buffer change = rc_column_major_buffer(sums + n * n, n, n);
    RC_TRY(add_covariance(arena, &model, input, 1, options, gamma));
    rc_copy(change, rc_readable(gamma));
    rc_random random = rc_random_start(0, RC_STREAM_PROBE, 4);
    for (size_t i = 0; i < n * n; i++)
        model.matrix[i] *= 1 + RC_LAST_BITS * rc_random_signed(&random);
    RC_TRY(add_covariance(arena, &model, input, -1, options, change));
    if (isnan(change.data[0]) ||
        !(rc_norm(change.data, n * n) <= most_change * rc_norm(sums, n * n))) {
        RC_TRY(rc_require_stable(arena, &pair, options));
        return RC_FAIL(RC_ERROR_ILL_CONDITIONED,
                       "the matrix is too ill-conditioned for its covariance to be summed");
    }
    for (size_t i = 0; i < n * n; i++)
        sums[i] = sums[i] * scale * scale;
    return unsort(&pair, rc_readable(gamma), true, *covariance);
}

rc_status rc_linear_covariance(const rc_system *system, const rc_input *input,
                               const rc_buffer *covariance, const rc_options *options) {
    RC_REQUIRE(system);
    RC_REQUIRE(input);
    rc_arena arena = {0};
    rc_status status =
        find_covariance(&arena, system, input, covariance, rc_options_or_defaults(options));
    rc_arena_free(&arena);
    return status;
}

/* Replaces `x` (length x columns) by H^(1/2) x, up to a factor. */
static rc_status multiply_by_root(rc_arena *arena, const rc_input *input, rc_buffer x) {
    size_t length = x.rows;
    double *h, *values, *turned;
    RC_TAKE(arena, h, length, length);
    RC_TAKE(arena, values, length, 1);
    RC_TAKE(arena, turned, length, x.columns);
    RC_TRY(rc_autocorrelation(input, 0, length, values, NULL));
    for (size_t j = 0; j < length; j++)
        for (size_t i = 0; i <= j; i++)
            h[i + j * length] = values[j - i];
    RC_TRY(rc_symmetric_eigen(h, length, values));
    rc_buffer y = rc_column_major_buffer(turned, length, x.columns);
    rc_product(1, rc_row_major(h, length, length), rc_readable(x), 0, y);
    for (size_t i = 0; i < length * x.columns; i++)
        turned[i] *= sqrt(fmax(values[i % length], 0));
    rc_product(1, rc_column_major(h, length, length), rc_readable(y), 0, x);
    return RC_SUCCESS;
}

/* In (4.2) and (4.4) the factor Gamma^(-1/2) only makes the rows orthonormal, so QR does as well,
 * and the lattice's impulse response may stand for the A^k C. */
static rc_status find_vectors(rc_arena *arena, const rc_system *system, const rc_input *input,
                              size_t past, size_t future, const rc_buffer *vectors,
                              const rc_options *options) {
    rc_realisation r;
    RC_TRY(rc_require_process(input, system->channels));
    if (system->channels > 1 || system->noise > 0 || system->observation.inner)
        return RC_FAIL(RC_ERROR_UNSUPPORTED,
                       "Proposition 4.1 needs one channel, no noise and all the states");
    if (past > MOST_ENTRIES || future > MOST_ENTRIES - past)
        return RC_FAIL(RC_ERROR_LIMIT, "the vectors may have %d entries at most", MOST_ENTRIES);
    RC_TRY(rc_realise(arena, system, options, &r));
    if (past < r.rank.value)
        return RC_FAIL(RC_ERROR_ARGUMENT, "past is %zu, below the rank %zu", past, r.rank.value);
    size_t length = past + future;
    RC_TRY(rc_check_buffer(vectors, r.rank.value, length, "vectors"));

    double *states, *b;
    RC_TAKE(arena, states, r.rank.value, 1);
    RC_TAKE(arena, b, length, r.rank.value);
    for (size_t k = 0; k < past; k++) {
        rc_lattice_step(&r.lattice, states, k == 0);
        for (size_t i = 0; i < r.rank.value; i++)
            b[(future ? past - 1 - k : k) + i * length] = states[i];
    }
    RC_TRY(multiply_by_root(arena, input, rc_column_major_buffer(b, length, r.rank.value)));
    RC_TRY(rc_qr(b, length, r.rank.value, NULL));
    rc_copy(*vectors, rc_row_major(b, r.rank.value, length));
    return RC_SUCCESS;
}

rc_status rc_linear_memory_vectors(const rc_system *system, const rc_input *input, size_t past,
                                   size_t future, const rc_buffer *vectors,
                                   const rc_options *options) {
    RC_REQUIRE(system);
    RC_REQUIRE(input);
    rc_arena arena = {0};
    rc_status status =
        find_vectors(&arena, system, input, past, future, vectors, rc_options_or_defaults(options));
    rc_arena_free(&arena);
    return status;
}
