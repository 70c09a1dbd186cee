/* Complex and diagonal systems, steps, leaks, shaped noise and observations, against their
 * formulas. */
#include "fixtures.h"

#include <complex.h>

static rc_system *dense(const rc_array *a, const rc_array *c) {
    rc_system *system;
    assert_success(rc_system_linear(&system, a, c));
    return system;
}

TEST(a_complex_system_follows_its_formula) {
    rc_buffer a[] = {uniform(3, 3, 1), uniform(3, 3, 2)},
              c[] = {uniform(3, 2, 3), uniform(3, 2, 4)};
    rc_buffer series = uniform(5, 2, 5);
    for (size_t diagonal = 0; diagonal < 2; diagonal++) {
        rc_system *system;
        assert_success((diagonal ? rc_system_diagonal : rc_system_complex)(
            &system, READ(rc_buffer_part(a[0], 0, 0, diagonal ? 1 : 3, 3)),
            READ(rc_buffer_part(a[1], 0, 0, diagonal ? 1 : 3, 3)), READ(c[0]), READ(c[1])));
        rc_buffer states = run(system, series);
        double complex x[6][3] = {0};
        for (size_t t = 0; t < 5; t++)
            for (size_t i = 0; i < 3; i++) {
                for (size_t j = 0; j < 3; j++) {
                    size_t row = diagonal ? 0 : i;
                    if (!diagonal || i == j)
                        x[t + 1][i] += (RC_AT(a[0], row, j) + I * RC_AT(a[1], row, j)) * x[t][j];
                    if (j < 2)
                        x[t + 1][i] +=
                            (RC_AT(c[0], i, j) + I * RC_AT(c[1], i, j)) * RC_AT(series, t, j);
                }
                assert_close(RC_AT(states, t, 2 * i), creal(x[t + 1][i]), 1e-13);
                assert_close(RC_AT(states, t, 2 * i + 1), cimag(x[t + 1][i]), 1e-13);
            }
        rc_system_free(system);
    }
}

TEST(a_million_poles_need_no_matrix) {
    rc_system *system;
    rc_array poles = {(double[]){-1}, 1000000, 1, 0, 0};
    assert_success(rc_system_diagonal(&system, &poles, NULL, &poles, NULL));
    VARY(system, rc_system_with_step, 1, RC_RULE_HOLD);
    assert_close(run(system, rc_row_major_buffer((double[]){1}, 1, 1)).data[999999], exp(-1) - 1,
                 1e-15);
    rc_system_free(system);
}

static void assert_matrices(rc_system *system, const rc_array *a, const rc_array *c) {
    rc_buffer matrix = zeros(2, 2), weights = zeros(2, 1);
    assert_success(rc_system_matrices(system, &matrix, &weights));
    for (size_t i = 0; i < 4; i++) {
        assert_close(matrix.data[i], a->data[i], 1e-14 * fmax(1, fabs(a->data[i])));
        assert_close(weights.data[i / 2], c->data[i / 2], 1e-14 * fmax(1, fabs(c->data[i / 2])));
    }
    rc_system_free(system);
}

TEST(a_step_has_its_closed_forms) {
    const rc_array *push = MATRIX(2, 1, 0, 1);
    for (int power = -9; power <= 1; power += 5) {
        double h = pow(10, power), e = exp(-h), half = sin(h / 2);

        /* A free mass, a Jordan block, and an oscillator in two systems of units. */
        rc_system *systems[] = {
            dense(MATRIX(2, 2, 0, 1, 0, 0), push), dense(MATRIX(2, 2, -1, 1, 0, -1), push),
            dense(MATRIX(2, 2, 0, 1, -1, 0), push), dense(MATRIX(2, 2, 0, 4, -0.25, 0), push)};
        for (size_t k = 0; k < 4; k++)
            VARY(systems[k], rc_system_with_step, h, RC_RULE_HOLD);
        assert_matrices(systems[0], MATRIX(2, 2, 1, h, 0, 1), MATRIX(2, 1, h * h / 2, h));
        assert_matrices(systems[1], MATRIX(2, 2, e, h * e, 0, e),
                        MATRIX(2, 1, -expm1(-h) - h * e, -expm1(-h)));
        assert_matrices(systems[2], MATRIX(2, 2, cos(h), sin(h), -sin(h), cos(h)),
                        MATRIX(2, 1, 2 * half * half, sin(h)));
        assert_matrices(systems[3], MATRIX(2, 2, cos(h), 4 * sin(h), -sin(h) / 4, cos(h)),
                        MATRIX(2, 1, 8 * half * half, sin(h)));
    }
    rc_system *systems[] = {dense(MATRIX(2, 2, -1, 1, 0, -1), push),
                            dense(MATRIX(2, 2, 0, 1, -1, 0), push)};
    VARY(systems[0], rc_system_with_step, 2, RC_RULE_BILINEAR);
    VARY(systems[1], rc_system_with_step, 2, RC_RULE_BILINEAR);
    assert_matrices(systems[0], MATRIX(2, 2, 0, 0.5, 0, 0), MATRIX(2, 1, 0.5, 1));
    assert_matrices(systems[1], MATRIX(2, 2, 0, 1, -1, 0), MATRIX(2, 1, 1, 1));
}

TEST(each_neuron_has_its_leak) {
    rc_buffer a = uniform(11, 11, 1), c = uniform(11, 1, 2), series = uniform(6, 1, 3),
              leaks = zeros(11, 1);
    for (size_t i = 0; i < 11; i++)
        leaks.data[i] = (i + 1) / 11.0;
    rc_system *system = dense(READ(a), READ(c));
    VARY(system, rc_system_with_neurons, RC_ACTIVATION_TANH, 1, NULL);
    VARY(system, rc_system_with_leaks, READ(leaks));
    rc_buffer x = run(system, series);
    for (size_t t = 1; t < 6; t++)
        for (size_t i = 0; i < 11; i++) {
            double net = c.data[i] * series.data[t];
            for (size_t j = 0; j < 11; j++)
                net += RC_AT(a, i, j) * RC_AT(x, t - 1, j);
            assert_close(RC_AT(x, t, i),
                         (1 - leaks.data[i]) * RC_AT(x, t - 1, i) + leaks.data[i] * tanh(net),
                         1e-14);
        }
    rc_system_free(system);

    /* The poles are 1 - 2.5 / 4 and 1 - 0.5 / 8. */
    int holds = 0;
    double rate = 0;
    system = dense(MATRIX(2, 2, -1.5, 3, 0, 0.5), MATRIX(2, 1, 1, 1));
    VARY(system, rc_system_with_leaks, MATRIX(2, 1, 0.25, 0.125));
    assert_success(rc_system_echo_state(system, NULL, &holds, NULL, &rate, NULL));
    assert_close(rate, 0.9375, 1e-14);
    rc_system_free(system);
}

static double mean_product(rc_buffer x, size_t i, size_t j) {
    double sum = 0;
    for (size_t t = 0; t < x.rows; t++)
        sum += RC_AT(x, t, i) * RC_AT(x, t, j);
    return sum / x.rows;
}

TEST(noise_has_its_covariance) {
    rc_system *system = dense(READ(zeros(2, 2)), READ(zeros(2, 1)));
    VARY(system, rc_system_with_noise_covariance, MATRIX(2, 2, 4, -1, -1, 1));
    rc_buffer x = run(system, zeros(40000, 1));
    assert_close(mean_product(x, 0, 0), 4, 0.12);
    assert_close(mean_product(x, 0, 1), -1, 0.05);
    VARY(system, rc_system_with_noise_deviations, MATRIX(2, 1, 0, 3));
    VARY(system, rc_system_observed, NULL, 0.5);
    x = run(system, zeros(40000, 1));
    assert_close(mean_product(x, 0, 0), 0.25, 0.01);
    assert_close(mean_product(x, 1, 1), 9.25, 0.3);
    rc_system_free(system);
}

TEST(an_observer_does_not_disturb_the_motion) {
    rc_system *systems[3];
    assert_success(rc_system_reservoir(&systems[0], RC_GENERATOR_GAUSSIAN, 9, 1, 0.9, 1, 0));
    assert_success(rc_system_time_delay(&systems[1], 9, RC_ACTIVATION_SINE, 0.9, 0.5, 0.3, 1, 0));
    assert_success(rc_system_gray_scott(&systems[2], 1, 1, 9, 3, NULL, 0));
    rc_buffer series = uniform(20, 1, 1), h = uniform(12, 9, 2);
    for (size_t k = 0; k < 3; k++) {
        rc_system *picked, *mixed;
        VARY(systems[k], rc_system_with_noise, 1e-3);
        assert_success(rc_system_observed_at(&picked, systems[k], (size_t[]){7, 2}, 2, 1e-9));
        assert_success(rc_system_observed(&mixed, systems[k], READ(h), 0));
        rc_buffer x = run(systems[k], series), some = run(picked, series), y = run(mixed, series);
        assert_alike(rc_buffer_part(some, 0, 1, 20, 1), rc_buffer_part(x, 0, 2, 20, 1), 1e-8);
        for (size_t i = 0; i < 12; i++) {
            double sum = 0;
            for (size_t j = 0; j < 9; j++)
                sum += RC_AT(h, i, j) * RC_AT(x, 19, j);
            assert_close(RC_AT(y, 19, i), sum, 1e-14);
        }
        rc_system_free(picked);
        rc_system_free(mixed);
        rc_system_free(systems[k]);
    }
}

TEST(bad_variants_are_refused) {
    const rc_array *two = MATRIX(2, 1, 1, 2), *three = MATRIX(3, 1, 1, 2, 3);
    rc_system *base = dense(MATRIX(2, 2, 2, 1, 0, 2), two), *s;
    rc_status argument = RC_ERROR_ARGUMENT, data = RC_ERROR_DATA;
    assert_refused(rc_system_diagonal(&s, two, three, two, NULL), argument, "imaginary part");
    assert_refused(rc_system_diagonal(&s, two, NULL, three, NULL), argument, "a row for each");
    assert_refused(rc_system_complex(&s, two, two, two, NULL), argument, "square");
    assert_refused(rc_system_with_step(&s, base, 0, RC_RULE_HOLD), argument, "positive");
    assert_refused(rc_system_with_step(&s, base, 1e3, RC_RULE_HOLD), data, "overflows");
    assert_refused(rc_system_with_step(&s, base, 1, RC_RULE_BILINEAR), RC_ERROR_ILL_CONDITIONED,
                   "");
    assert_refused(rc_system_with_leaks(&s, base, two), argument, "at most 1");
    assert_refused(rc_system_with_noise_deviations(&s, base, MATRIX(2, 1, 1, -1)), argument,
                   "at least");
    assert_refused(rc_system_with_noise_covariance(&s, base, MATRIX(2, 2, 1, 0.5, 0, 1)), data,
                   "symmetric");
    assert_refused(rc_system_with_noise_covariance(&s, base, MATRIX(2, 2, 1, 1.5, 1.5, 1)), data,
                   "semidefinite");
    assert_refused(rc_system_observed(&s, base, three, 0), argument, "a column for each");
    assert_refused(rc_system_observed_at(&s, base, (size_t[]){2}, 1, 0), argument, "no node 2");
    VARY(base, rc_system_observed, two, 0);
    assert_refused(rc_system_observed(&s, base, NULL, 1), RC_ERROR_UNSUPPORTED, "once");
    assert_refused(rc_system_matrices(base, NULL, NULL), RC_ERROR_UNSUPPORTED, "observed");
    rc_system_free(base);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_complex_system_follows_its_formula),
        cmocka_unit_test(a_million_poles_need_no_matrix),
        cmocka_unit_test(a_step_has_its_closed_forms),
        cmocka_unit_test(each_neuron_has_its_leak),
        cmocka_unit_test(noise_has_its_covariance),
        cmocka_unit_test(an_observer_does_not_disturb_the_motion),
        cmocka_unit_test(bad_variants_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
