#include "recordings.h"

TEST(whitened_states_have_unit_covariance) {
    rc_buffer x = product(draw(EXPONENTIAL, 300, 4, 1), draw(GAUSSIAN, 4, 6, 2));
    rc_buffer white = zeros(300, 6), center = zeros(1, 6), weights = zeros(6, 6);
    rc_array states = rc_readable(x);
    size_t rank;
    assert_success(rc_states_whiten(&states, &rank, &white, &center, &weights, NULL));
    assert_int_equal(rank, 4);
    rc_buffer covariance = product(rc_column_major_buffer(white.data, 6, 300), white);
    for (size_t i = 0; i < 36; i++)
        assert_close(covariance.data[i] / 300, i % 7 == 0 && i / 6 < 4, 1e-13);
    for (size_t i = 0; i < 300 * 6; i++)
        x.data[i] -= center.data[i % 6];
    rc_buffer again = product(x, weights);
    for (size_t i = 0; i < 300 * 6; i++)
        assert_close(again.data[i], white.data[i], 1e-12);
}

TEST(the_rank_counts_singular_values_above_a_tolerance) {
    rc_buffer q = zeros(8, 8), scales = zeros(8, 8);
    assert_success(rc_generate(RC_GENERATOR_ORTHOGONAL, 0, 1, &q));
    for (size_t j = 0; j < 8; j++)
        RC_AT(scales, j, j) = pow(0.04, (double)j);
    rc_array states = rc_readable(product(product(q, scales), q));
    size_t rank;
    assert_success(rc_states_rank(&states, 0, &rank, NULL));
    assert_int_equal(rank, 5); /* 0.04^4 > 1e-6 > 0.04^5 */
    assert_success(rc_states_rank(&states, 1e-9, &rank, NULL));
    assert_int_equal(rank, 7);
    states.rows = 3;
    assert_success(rc_states_rank(&states, 0, &rank, NULL));
    assert_int_equal(rank, 3);
}

/* Runs that share their last 4 inputs fill 4 places of a delay line alike: one direction. */
TEST(a_delay_line_has_the_ranks_that_its_length_gives) {
    rc_system *line;
    rc_input *input;
    size_t kernel, generalisation;
    assert_success(rc_system_reservoir(&line, RC_GENERATOR_DELAY_LINE, 10, 1, 1, 1, 0));
    assert_success(rc_input_uniform(&input, 1, -1, 1));
    assert_success(rc_system_kernel_ranks(line, input, 4, 1e-12, &kernel, &generalisation, NULL));
    assert_int_equal(kernel, 10);
    assert_int_equal(generalisation, 7);
    rc_input_free(input);
    rc_system_free(line);
}

TEST(the_runs_are_long_enough_to_fill_a_long_memory) {
    rc_system *line;
    rc_input *input;
    size_t kernel, generalisation;
    assert_success(rc_system_reservoir(&line, RC_GENERATOR_DELAY_LINE, 40, 1, 1, 1, 0));
    assert_success(rc_input_uniform(&input, 1, -1, 1));
    assert_success(rc_system_kernel_ranks(line, input, 4, 0, &kernel, &generalisation, NULL));
    assert_int_equal(kernel, 40);
    rc_input_free(input);
    rc_system_free(line);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(whitened_states_have_unit_covariance),
        CASE(the_rank_counts_singular_values_above_a_tolerance),
        CASE(a_delay_line_has_the_ranks_that_its_length_gives),
        CASE(the_runs_are_long_enough_to_fill_a_long_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
