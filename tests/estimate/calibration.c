/* The small calibration of the IPC. tests/bench/ipc_calibration.c is the full one. */
#include "estimate/calibration.h"

#include "capacity/terms.h"
#include "input/polynomials.h"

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

/* A window of one linear and one quadratic target, with capacities 0.5 and 0.25 +- 0.03. */
TEST(a_linear_memory_that_is_given_replaces_degree_1) {
    rc_polynomials basis = rc_classical_polynomials(RC_BASIS_LEGENDRE, 0, 1);
    rc_options options = WINDOW(0, 0);
    rc_ipc ipc;
    assert_success(rc_ipc_start(&scratch, &basis, 1, 0, &options, &ipc));
    rc_term terms[] = {{ipc.pool.entries[0].shape, 0, .capacity = 0.5, .variance = 1},
                       {ipc.pool.entries[1].shape, 1, .capacity = 0.25, .variance = 9e-4}};
    ipc.ledger.terms = terms;
    ipc.ledger.count = 2;
    ipc.ledger.rows = 1000;
    ipc.linear = &(rc_total){2, 0.04, 1.9, 2.5};
    assert_success(rc_result_create(&results[result_count]));
    rc_capacity *got = results[result_count++];
    got->figures[RC_FIGURE_RANK] = 5;
    assert_success(rc_fill_ipc(got, &ipc, RC_BASIS_LEGENDRE));
    assert_close(rc_capacity_values(got, RC_CURVE_DEGREE)[0], 2, 0);
    assert_close(rc_capacity_errors(got, RC_CURVE_DEGREE)[0], 0.1 / 2.18,
                 1e-9); /* as its interval says */
    assert_close(rc_capacity_values(got, RC_CURVE_VARIABLES)[0], 2.25, 1e-12);
    for (rc_curve curve = RC_CURVE_TARGETS; curve <= RC_CURVE_VARIABLES; curve++) {
        assert_close(rc_capacity_total(got, curve), 2.25, 1e-12);
        assert_close(rc_capacity_total_error(got, curve), 0.05, 1e-6);
        assert_close(rc_capacity_low(got, curve), 2.25 - hypot(0.1, 0.06), 0.005);
        assert_close(rc_capacity_high(got, curve), 2.25 + hypot(0.5, 0.06), 0.005);
    }

    const rc_total no_better[] = {{0.4, 0.01, 0.38, 0.42}, {1, 0.1, 0.2, 1}};
    for (size_t i = 0; i < 2; i++) {
        assert_success(rc_result_create(&results[result_count]));
        got = results[result_count++];
        got->figures[RC_FIGURE_RANK] = 1;
        ipc.linear = &no_better[i];
        assert_success(rc_fill_ipc(got, &ipc, RC_BASIS_LEGENDRE));
        assert_close(rc_capacity_total(got, RC_CURVE_DEGREE), 0.75, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(the_truth_of_a_system_without_noise_is_its_rank),
        CASE(intervals_and_error_bars_hold_the_truth_and_are_no_longer_than_that_needs),
        CASE(a_linear_memory_that_is_given_replaces_degree_1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
