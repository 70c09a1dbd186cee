/* The small calibration of the IPC. tests/bench/ipc_calibration.c is the full one. */
#include "estimate/calibration.h"

/* Theorem 7 of Dambre et al. (2012), and the sum of the single targets, check the closed form. */
TEST(the_truth_of_a_system_without_noise_is_its_rank) {
    const law inputs[] = {UNIFORM, GAUSSIAN, BINARY};
    for (size_t i = 0; i < 3; i++) {
        known_system s = draw_system((design){4, 2, inputs[i], 1.2, 0.5}, i);
        assert_close(true_sum(&s, &DEFAULTS, RC_CURVE_DEGREE, SIZE_MAX), 4, 1e-9);
        rc_buffer z = draw_standard(inputs[i], s.delays + 100000, 2, i), x = zeros(100000, 4);
        respond(&s, z, x, i);
        rc_options options = WINDOW(1, 1);
        options.estimator = RC_ESTIMATOR_RAW;
        const rc_capacity *got =
            measure(rc_capacity_ipc, rc_buffer_part(z, s.delays, 0, x.rows, 2), x, &options);
        double sum = 0;
        for (size_t k = 0; k < rc_capacity_length(got, RC_CURVE_TARGETS); k++) {
            size_t count;
            const rc_factor *factors = rc_capacity_factors(got, k, &count);
            double truth = true_capacity(&s, factors, count);
            assert_close(rc_capacity_values(got, RC_CURVE_TARGETS)[k], truth, 0.015);
            sum += truth;
        }
        assert_close(sum, true_sum(&s, &options, RC_CURVE_DEGREE, SIZE_MAX), 1e-9);
    }
}

TEST(intervals_and_error_bars_hold_the_truth_and_are_no_longer_than_that_needs) {
    const size_t sizes[] = {400, 1500, 5000, 1500, 1000, 400, 2500, 700};
    scores all = {0};
    for (size_t k = 0; k < KINDS; k++)
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
            rc_options options = options_for(&kinds[k], sizes[i], 30000, i);
            calibrate(&kinds[k], sizes[i], &options, 100 * k + i, &all);
        }
    print_heading();
    print_scores("all", &all);
    assert_calibrated(&all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(the_truth_of_a_system_without_noise_is_its_rank),
        CASE(intervals_and_error_bars_hold_the_truth_and_are_no_longer_than_that_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
