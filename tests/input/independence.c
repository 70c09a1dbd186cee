#include "recordings.h"

#include "input/independence.h"
#include "input/polynomials.h"

/* Each column must have about unit variance. */
static rc_polynomials *basis_of(rc_buffer z) {
    rc_polynomials *basis = rc_arena_take(&scratch, z.columns, 1, sizeof *basis);
    rc_buffer columns = zeros(z.columns, z.rows);
    if (!basis)
        FAIL("out of memory\n");
    rc_copy(columns, rc_transposed(rc_readable(z)));
    for (size_t c = 0; c < z.columns; c++) {
        basis[c] = rc_classical_polynomials(RC_BASIS_HERMITE, 0, 1);
        basis[c].series = &RC_AT(columns, c, 0);
    }
    return basis;
}

static bool is_dependent(rc_buffer z, double tolerated) {
    rc_rows all = {&(rc_span){0, z.rows, 0, z.rows}, 1};
    return rc_check_correlations(basis_of(z), z.columns, z.rows, all, tolerated) == RC_ERROR_DATA;
}

/* Signs, of which exactly `surplus` more agree with the one before than differ from it. */
static rc_buffer signs(size_t rows, size_t surplus) {
    rc_buffer z = zeros(rows + 1, 1);
    rc_random random = rc_random_start(1, RC_STREAM_PROBE, 0);
    size_t agreeing = (rows + surplus) / 2;
    z.data[0] = 1;
    for (size_t t = 0; t < rows; t++) {
        bool agrees = rc_random_below(&random, rows - t) < agreeing;
        agreeing -= agrees;
        z.data[t + 1] = agrees ? z.data[t] : -z.data[t];
    }
    return z;
}

/* At lag 1 of one channel, Bernstein's bound has the exponent log(2 * 1.645 * 16 / 10^-4) = 13.2,
 * which allows a sum of 518 in 10,000 rows. */
TEST(a_correlation_counts_beyond_its_stated_level_and_beyond_a_harmless_size) {
    assert_false(is_dependent(signs(10000, 496), 0));
    assert_true(is_dependent(signs(10000, 540), 0));
    assert_false(is_dependent(signs(600000, 5000), 0));
}

TEST(a_tolerated_correlation_is_tolerated_in_the_sizes_too) {
    rc_buffer z = autoregressive(0.28, 20000, 2);
    assert_true(is_dependent(z, 0.1));
    assert_false(is_dependent(z, 0.32));
}

static rc_buffer with_echo(size_t channels, size_t lag) {
    rc_buffer z = draw(GAUSSIAN, 2000, channels, 3);
    for (size_t t = z.rows; t-- > lag;)
        RC_AT(z, t, 0) = (RC_AT(z, t, 0) + RC_AT(z, t - lag, 0)) / sqrt(2);
    return z;
}

TEST(one_channel_is_tested_at_far_lags_and_many_at_near_ones) {
    assert_true(is_dependent(with_echo(1, 500), 0));
    assert_true(is_dependent(with_echo(100, 14), 0));
}

/* Two levels whose sizes differ by rounding alone, by a pattern that is far from independent. */
TEST(the_size_of_a_symmetric_bit_is_constant) {
    rc_buffer z = signs(4000, 0);
    for (size_t t = 0; t < 2000; t++)
        z.data[t] *= 1 + 1e-6;
    assert_false(is_dependent(z, 0));
}

static rc_status check_register(rc_buffer z, size_t reach) {
    return rc_check_register(basis_of(z), 1, (rc_rows){&(rc_span){0, z.rows, 0, z.rows}, 1}, reach);
}

TEST(a_shift_register_is_refused_within_reach_and_sparse_bits_are_not) {
    rc_buffer z = draw(BINARY, 500, 1, 4), sparse = zeros(500, 1);
    for (size_t t = 31; t < z.rows; t++)
        z.data[t] = z.data[t - 31] != z.data[t - 28];
    assert_refused(check_register(z, 31), RC_ERROR_DATA, "below 31");
    assert_success(check_register(z, 30));
    for (size_t i = 1; i < 7; i++)
        sparse.data[i * i] = 1;
    assert_success(check_register(sparse, 100));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_correlation_counts_beyond_its_stated_level_and_beyond_a_harmless_size),
        CASE(a_tolerated_correlation_is_tolerated_in_the_sizes_too),
        CASE(one_channel_is_tested_at_far_lags_and_many_at_near_ones),
        CASE(the_size_of_a_symmetric_bit_is_constant),
        CASE(a_shift_register_is_refused_within_reach_and_sparse_bits_are_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
