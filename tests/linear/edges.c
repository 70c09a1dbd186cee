/* Systems at the edges of the methods: of range, of resolution, of stability and of the limits. */
#include "cases.h"
#include "linear/exact_poles.h"
#include "linear/resolution.h"

#include <complex.h>
#include <float.h>

static const double *memory(const rc_capacity *capacity) {
    return rc_capacity_values(capacity, RC_CURVE_MEMORY);
}

static double total(const rc_capacity *capacity) {
    return rc_capacity_total(capacity, RC_CURVE_MEMORY);
}

static double error(const rc_capacity *capacity) {
    return rc_capacity_errors(capacity, RC_CURVE_MEMORY)[0];
}

/* Frees the system. */
static rc_capacity *under_white(rc_system *system, size_t lags) {
    return exact(system, white(rc_system_channels(system)), lags);
}

/* Frees both. */
static void assert_same_memory(rc_capacity *a, rc_capacity *b, double tolerance) {
    size_t length = rc_capacity_length(a, RC_CURVE_MEMORY);
    assert_int_equal(rc_capacity_length(b, RC_CURVE_MEMORY), length);
    assert_close(total(a), total(b), 1e-9);
    for (size_t lag = 0; lag < length; lag++)
        assert_close(memory(a)[lag], memory(b)[lag], tolerance);
    rc_capacity_free(a);
    rc_capacity_free(b);
}

static rc_system *layer(const rc_array *poles, const rc_array *weights) {
    rc_system *system;
    assert_success(rc_system_diagonal(&system, poles, NULL, weights, NULL));
    return system;
}

/* Frees the system. */
static void assert_rank(rc_system *system, size_t rank, size_t low, size_t high) {
    rc_controllability *analysis;
    assert_success(rc_controllability_create(&analysis, system, NULL));
    assert_int_equal(rc_controllability_rank(analysis), rank);
    assert_int_equal(rc_controllability_low(analysis), low);
    assert_int_equal(rc_controllability_high(analysis), high);
    rc_controllability_free(analysis);
    rc_system_free(system);
}

/* The weights that a cascade leaves for its last states are below 1e-308. */
TEST(long_cascades_of_fast_poles_do_not_underflow) {
    rc_buffer poles = scaled(uniform(400, 1, 1), 0.01), weights = zeros(400, 2);
    for (size_t i = 0; i < 400; i++)
        RC_AT(weights, i, i % 2) = 1;
    rc_capacity *c = under_white(layer(READ(poles), READ(weights)), 210);
    assert_int_equal(rc_capacity_length(c, RC_CURVE_MEMORY), 211);
    assert_close(memory(c)[190], 2, 1e-10);
    assert_close(memory(c)[210], 0, 1e-10);
    rc_capacity_free(c);
}

/* Two channels that are one in disguise, on a block with no eigenvectors. */
TEST(a_long_weak_delay_line_does_not_underflow) {
    pair line = jordan_pair(130, 0, 0);
    RC_AT(line.a, 0, 0) = 0x1p-10;
    line.c = product(rc_readable(line.c), *MATRIX(1, 2, 1, 1));
    rc_capacity *c = under_white(system_of(line), 130);
    assert_int_equal(rc_capacity_length(c, RC_CURVE_MEMORY), 131);
    assert_close(memory(c)[120], 1, 1e-10);
    rc_capacity_free(c);
}

TEST(many_real_poles_keep_their_digits_under_two_inputs) {
    rc_buffer poles = uniform(1500, 1, 1);
    for (size_t i = 0; i < 1500; i++)
        poles.data[i] = 0.99 * fabs(poles.data[i]);
    rc_capacity *c = under_white(layer(READ(poles), READ(uniform(1500, 2, 2))), 7000);
    assert_between(error(c), 0, 2e-10);
    rc_capacity_free(c);
}

TEST(copies_of_a_pole_count_as_often_as_their_weights_differ) {
    const rc_array *poles = MATRIX(4, 1, 0.5, 0.5, 0.5, -0.25);
    const rc_array *distinct = MATRIX(3, 1, 0.5, 0.5, -0.25);
    assert_same_memory(under_white(layer(poles, MATRIX(4, 2, 1, 2, 3, 1, 1, 1, 1, -1)), 20),
                       under_white(layer(distinct, MATRIX(3, 2, 1, 0, 0, 1, 1, -1)), 20), 1e-13);
    assert_rank(layer(distinct, MATRIX(3, 2, 1, 3, 7, 21, 1, 1)), 2, 2, 2);
    assert_rank(layer(distinct, MATRIX(3, 2, 1, 0x1p-80, 1, 0x1p-79, 1, 0)), 3, 3, 3);

    /* A complex state with a real pole and imaginary weights is one real state. */
    rc_system *turned;
    assert_success(rc_system_diagonal(&turned, MATRIX(2, 1, 0.5, -0.25), MATRIX(2, 1, 1e-20, 0),
                                      MATRIX(2, 2, 0, 0, 1, 1), MATRIX(2, 2, 1, 2, 0, 0)));
    assert_same_memory(under_white(turned, 20),
                       under_white(layer(MATRIX(2, 1, 0.5, -0.25), MATRIX(2, 2, 1, 2, 1, 1)), 20),
                       1e-13);
}

TEST(poles_of_a_layer_are_joined_only_across_a_gap) {
    const rc_array *ones = MATRIX(3, 1, 1, 1, 1);
    assert_rank(layer(MATRIX(3, 1, 0.5, 0.5 + 0x1p-53, 0.25), ones), 2, 2, 3);
    assert_rank(layer(MATRIX(3, 1, 0.5, 0.5 + 0x1p-53, 0.5 + 0x1p-40), ones), 3, 2, 3);
}

TEST(joined_poles_leave_an_error_and_a_large_one_leaves_only_the_total) {
    const rc_array *ones = MATRIX(2, 2, 1, 1, 1, 1);
    rc_capacity *c = at_resolution(layer(MATRIX(2, 1, 0.5, 0.5001), ones), 1e-3);
    assert_close(memory(c)[0], 1 - 0.5 * 0.5, 2 * error(c));
    assert_close(memory(c)[0], 1 - 0.5001 * 0.5001, 2 * error(c));
    rc_capacity_free(c);
    c = at_resolution(layer(MATRIX(2, 1, 0.5, 0.53), ones), 0.02);
    assert_close(total(c), 1, 0);
    assert_int_equal(rc_capacity_length(c, RC_CURVE_MEMORY), 0);
    rc_capacity_free(c);
}

/* With nearly equal rows of weights, the distance between two poles decides the curves. */
TEST(the_error_covers_the_last_bit_of_a_pole) {
    for (int k = 0; k < 8; k++) {
        rc_capacity *c[2];
        for (int moved = 0; moved < 2; moved++) {
            double close = 0.5 + (1 + 0.1 * k) * 0x1p-30 + moved * 0x1p-53;
            c[moved] =
                under_white(layer(MATRIX(2, 1, 0.5, close), MATRIX(2, 2, 1, 0, 1, 0x1p-30)), 9);
        }
        assert_same_memory(c[0], c[1], error(c[0]));
    }
}

TEST(no_error_is_stated_as_zero) {
    rc_capacity *c = under_white(layer(MATRIX(2, 1, 0, 0), MATRIX(2, 2, 1, 0, 0, 1)), 3);
    assert_between(error(c), 4 * DBL_EPSILON, 1e-14);
    rc_capacity_free(c);
}

static rc_buffer in_single(rc_buffer a) {
    return stored(a, 1);
}

TEST(channels_and_outputs_that_repeat_within_single_precision_add_nothing) {
    pair one = gaussian_pair(30, 0.8, 1);
    pair two = {one.a, in_single(product(rc_readable(one.c), *MATRIX(1, 2, 0.6, 0.8)))};
    assert_same_memory(under_white(system_of(one), 40), under_white(system_of(two), 40), 1e-6);

    rc_system *system = system_of(one);
    rc_buffer h = product(*MATRIX(3, 2, 1, 0, 0, 1, 0.3, 0.7), rc_readable(uniform(2, 30, 2)));
    VARY(system, rc_system_observed, READ(in_single(h)), 0);
    rc_capacity *c = under_white(system, 1);
    assert_close(total(c), 2, 0);
    rc_capacity_free(c);
}

TEST(an_output_of_zeros_adds_nothing_to_a_layer) {
    rc_system *systems[2];
    for (size_t k = 0; k < 2; k++) {
        systems[k] = layer(MATRIX(3, 1, 0.5, -0.25, 0.75), MATRIX(3, 1, 1, 2, 5));
        VARY(systems[k], rc_system_observed, MATRIX(1 + k, 3, 1, 2, 3, 0, 0, 0), 0);
    }
    assert_same_memory(under_white(systems[0], 9), under_white(systems[1], 9), 1e-13);
}

TEST(the_units_of_the_channels_do_not_matter) {
    pair block = gaussian_pair(6, 0.7, 1), p = side_by_side(block, block);
    p.c = product(rc_readable(uniform(12, 2, 2)), *MATRIX(2, 2, 1, 0, 0, 1e-30));
    assert_rank(system_of(rotated(p, 1)), 12, 12, 12);
}

TEST(a_weight_that_one_prime_divides_still_counts) {
    rc_system *system;
    size_t rank = 0;
    assert_success(
        rc_system_linear(&system, MATRIX(2, 2, 0.5, 0, 1, 0.25), MATRIX(2, 1, 251330987, 0)));
    assert_success(rc_linear_exact_rank(system, &rank, NULL));
    assert_int_equal(rank, 2);
    rc_system_free(system);
}

TEST(short_numbers_may_be_typed_or_rounded) {
    double values[40];
    for (int k = 0; k < 40; k++)
        values[k] = (51 + k) / 100.0;
    rc_resolution found = rc_resolution_of(values, 40, 0);
    assert_close(found.relative, DBL_EPSILON / 2, 0);
    assert_close(found.unless_typed, 0.05, 1e-15);
    found = rc_resolution_of((double[]){1.0001, 0.5}, 2, 0);
    assert_close(found.relative, DBL_EPSILON / 2, 0);
    assert_close(found.unless_typed, 5e-5, 1e-15);

    /* The shortest forms of two numbers in single precision. */
    found = rc_resolution_of((double[]){0.100000024, 0.33333334}, 2, 0);
    assert_close(found.relative, FLT_EPSILON / 2, 0);

    /* A network of rank 3 with two decimals */
    pair p = {product(rc_readable(uniform(20, 3, 1)), rc_readable(uniform(3, 20, 2))),
              uniform(20, 1, 3)};
    for (size_t i = 0; i < 400; i++)
        p.a.data[i] = round(30 * p.a.data[i]) / 100;
    rc_system *system = system_of(p);
    rc_controllability *analysis;
    assert_success(rc_controllability_create(&analysis, system, NULL));
    assert_between(4, rc_controllability_low(analysis), rc_controllability_high(analysis));
    rc_controllability_free(analysis);
    rc_system_free(system);
}

/* The margin m of a cycle that is entered at one node solves 1 + sum 1 / (n (d^2 - m^2)) = 0, over
 * the distances d from one pole to all. */
TEST(the_margin_of_a_large_cycle_has_its_closed_form) {
    const size_t n = 150;
    double low = 0, high = 2 * sin(M_PI / n);
    for (int halving = 0; halving < 50; halving++) {
        double middle = (low + high) / 2, sum = 1;
        for (size_t k = 0; k < n; k++)
            sum += 1 / (n * (pow(2 * sin(M_PI * k / n), 2) - middle * middle));
        *(sum < 0 ? &low : &high) = middle;
    }
    pair p = {generated(RC_GENERATOR_CYCLE, n, n, 0), jordan_pair(n, 0, 0).c};
    rc_system *system = system_of(p);
    rc_controllability *analysis;
    assert_success(rc_controllability_create(&analysis, system, NULL));
    assert_close(rc_controllability_margin(analysis), low, 0.01 * low);
    rc_controllability_free(analysis);
    rc_system_free(system);
}

TEST(a_curve_ends_at_its_limit_of_lags) {
    rc_system *system = system_of(jordan_pair(1, 1 - 1e-7, 0));
    rc_input *input = white(1);
    rc_capacity *c;
    assert_success(rc_capacity_exact(&c, system, input, NULL));
    assert_int_equal(rc_capacity_length(c, RC_CURVE_MEMORY), 100001);
    assert_refused(rc_linear_memory_vectors(system, input, 10001, 0, &(rc_buffer){0}, NULL),
                   RC_ERROR_LIMIT, "10000");
    rc_capacity_free(c);
    rc_input_free(input);
    rc_system_free(system);
}

/* At the roots of the moving average, the system's denominator is 0.1^250 and 1.7^250. */
TEST(a_moving_average_may_need_hundreds_of_bits) {
    rc_buffer poles = zeros(250, 1);
    for (size_t i = 0; i < 250; i++)
        poles.data[i] = 0.8 + (double)i / 4096;
    rc_input *given, *process = arma(NULL, 0, (double[]){0, -0.81}, 2);
    assert_success(rc_input_covariance(&given, (double[]){1.6561, 0, -0.81}, 3));
    assert_same_memory(exact(layer(READ(poles), READ(uniform(250, 1, 1))), process, 3000),
                       exact(layer(READ(poles), READ(uniform(250, 1, 1))), given, 3000), 1e-10);
}

TEST(poles_that_are_not_the_missed_one_leave_an_error) {
    const rc_eigen eigen = {.recipe = {.gain = 1}, .unit = 1, .gain = 1};
    double complex values[] = {1e-3, -1e-3, 0.5};
    size_t count = 3;
    double left = 0;
    assert_success(rc_divide_out_exact_pole(&test_memory, &eigen, (rc_exact_pole){0, 2, 1}, values,
                                            &count, &left));
    assert_int_equal(count, 2);
    assert_close(left, 1e-6, 1e-15);
}

/* Their factor in double precision has a pivot of exactly 0. */
TEST(equal_states_with_faint_noise_are_one_state) {
    for (int k = 0; k < 8; k++) {
        pair one = jordan_pair(1, k / 8.0, 0);
        rc_system *both = system_of(side_by_side(one, one));
        VARY(both, rc_system_with_noise, 1e-200);
        assert_same_memory(under_white(both, 9), under_white(system_of(one), 9), 1e-12);
    }
}

TEST(rounding_takes_no_capacity_past_one) {
    for (uint64_t seed = 0; seed < 10; seed++) {
        rc_capacity *c = under_white(system_of(gaussian_pair(60, 0.5, seed)), 60);
        for (size_t lag = 0; lag <= 60; lag++)
            assert_between(memory(c)[lag], 0, 1);
        rc_capacity_free(c);
    }
}

/* The reference is the pair of complex all-pass sections. */
TEST(a_slow_oscillation_keeps_its_frequency) {
    const double complex p = (1 - 1e-5) * cexp(I * 1e-5);
    const double gain = sqrt((1 - cabs(p)) * (1 + cabs(p)));
    rc_system *system;
    assert_success(rc_system_diagonal(&system, MATRIX(1, 1, creal(p)), MATRIX(1, 1, cimag(p)),
                                      MATRIX(1, 1, 1), NULL));
    rc_capacity *c = under_white(system, 99999);
    double complex first = 0, second = 0;
    for (size_t lag = 0; lag < 100000; lag++) {
        second = conj(p) * second + gain * (gain * first - (lag ? 0 : conj(p)));
        first = p * first + (lag ? 0 : gain);
        assert_close(memory(c)[lag], creal(first * conj(first) + second * conj(second)), error(c));
    }
    rc_capacity_free(c);
}

/* Four poles, of which one is ill-conditioned by the links. The entries are exact. */
static pair with_pole(double pole, double link, size_t channels) {
    pair p = {zeros(4, 4), uniform(4, channels, 1)};
    rc_copy(p.a, *MATRIX(4, 4, pole, link, 0, 0, 0, 0.5, link, 0, 0, 0, -0.5, 1, 0, 0, 0, 0.25));
    return hidden(p);
}

TEST(rounding_moves_no_pole_across_the_circle) {
    rc_input *two = white(2);
    for (int link = 2; link < 200; link += 3) {
        double pole = 1 - 0x1p-30;
        rc_capacity *c = at_resolution(system_of(with_pole(pole, link, 1)), 1e-16);
        assert_close(memory(c)[0], 1 - pow(pole / 16, 2), 1e-10);
        rc_capacity_free(c);

        rc_system *marginal = system_of(with_pole(1, link < 20 ? link : 2 + link / 32.0, 2));
        assert_refused(rc_capacity_exact(&c, marginal, two, NULL), RC_ERROR_UNSTABLE, "radius");
        rc_system_free(marginal);

        /* The poles exp(+-i pi / 3) */
        pair p = {zeros(4, 4), uniform(4, 2, 1)};
        rc_copy(p.a, *MATRIX(4, 4, 1, -1, link, 0, 1, 0, 0, 0, 0, 0, 0.5, 3, 0, 0, 0, 0.25));
        marginal = system_of(hidden(p));
        assert_refused(rc_capacity_exact(&c, marginal, two, NULL), RC_ERROR_UNSTABLE, "radius");
        rc_system_free(marginal);
    }
    rc_input_free(two);
}

TEST(a_huge_matrix_is_refused_with_its_radius) {
    rc_input *input = white(1);
    rc_system *system = system_of(gaussian_pair(3, 1e150, 1));
    rc_capacity *c;
    assert_refused(rc_capacity_exact(&c, system, input, NULL), RC_ERROR_UNSTABLE, "e+1");
    rc_system_free(system);
    rc_input_free(input);
}

TEST(the_poles_of_a_triangle_need_no_more_bits) {
    rc_capacity *c = under_white(system_of(jordan_pair(50, 1 - 1e-5, 0)), 1);
    assert_non_null(strstr(rc_capacity_method(c), "53-bit"));
    rc_capacity_free(c);
}

/* A covariance in a hidden basis is that of the plain basis, hidden. */
TEST(a_covariance_has_seven_digits_or_is_refused) {
    rc_input *input = white(1);
    size_t given = 0, poor = 0;
    for (int k = 0; k < 128; k++) {
        pair p = jordan_pair(8, 0.75 + k / 512.0, 0), covariances = {zeros(8, 8), p.c};
        rc_system *plain = system_of(p), *disguised = system_of(hidden(p));
        rc_buffer got = zeros(8, 8);
        assert_success(rc_linear_covariance(plain, input, &covariances.a, NULL));
        rc_buffer wanted = scaled(hidden(covariances).a, 8);
        if (rc_linear_covariance(disguised, input, &got, NULL) == RC_SUCCESS) {
            assert_alike(got, wanted, 1e-7 * wanted.data[0]);
            given++;
            poor += fabs(got.data[0] / wanted.data[0] - 1) > 1e-8;
        }
        rc_system_free(plain);
        rc_system_free(disguised);
    }
    assert_between(given, 10, 120);
    assert_between(poor, 0, 4);
    rc_input_free(input);
}

TEST(a_step_of_a_hidden_jordan_block_has_the_curve_of_the_block) {
    rc_system *plain = system_of(jordan_pair(8, -0.125, 0));
    rc_system *disguised = system_of(hidden(jordan_pair(8, -0.125, 0)));
    VARY(plain, rc_system_with_step, 0.5, RC_RULE_HOLD);
    VARY(disguised, rc_system_with_step, 0.5, RC_RULE_HOLD);
    rc_capacity *c = under_white(disguised, 200);
    assert_same_memory(c, under_white(plain, 200), error(c));
}

/* The poles -1/2 + i pi n, for n of 1 and 19, have conjugate images in a step of 0.1. */
TEST(a_step_gives_two_rounded_modes_one_pole) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        pair p = {zeros(4, 4), uniform(4, 1, seed)};
        rc_copy(p.a, *MATRIX(4, 4, -0.5, M_PI, 0, 0, -M_PI, -0.5, 0, 0, 0, 0, -0.5, 19 * M_PI, 0, 0,
                             -19 * M_PI, -0.5));
        p = rotated(p, seed);
        rc_system *system = system_of((pair){in_single(p.a), p.c});
        VARY(system, rc_system_with_step, 0.1, RC_RULE_HOLD);
        rc_capacity *c = under_white(system, 1);
        assert_between(2, rc_capacity_low(c, RC_CURVE_MEMORY),
                       rc_capacity_high(c, RC_CURVE_MEMORY));
        rc_capacity_free(c);
    }
}

/* A change of 1e-1000 in its zeros would lower the rank. To show that none in its entries does
 * would take thousands of bits. */
TEST(a_delay_line_that_is_too_costly_to_check_keeps_its_modes) {
    pair p = {jordan_pair(150, 0.125, 0).a, uniform(150, 1, 1)};
    p.c.data[0] = 1e-7;
    rc_capacity *c = under_white(system_of(p), 100);
    assert_close(total(c), 150, 0);
    assert_close(memory(c)[100], 1, 1e-12);
    rc_capacity_free(c);
}

/* The first needs many changes of basis, and the second is too large for that many. */
TEST(noise_far_below_the_weakest_direction_changes_nothing) {
    const pair cases[] = {gaussian_pair(40, 1e-5, 1), gaussian_pair(130, 0.9, 1)};
    const double noise[] = {1e-250, 1e-45};
    for (size_t i = 0; i < 2; i++) {
        rc_system *noisy = system_of(cases[i]);
        VARY(noisy, rc_system_with_noise, noise[i]);
        assert_same_memory(under_white(noisy, 150), under_white(system_of(cases[i]), 150), 1e-9);
    }
}

/* In double precision its late lags would err by about 2e-10. */
TEST(a_repeated_oscillation_is_sensitive_at_its_own_frequency) {
    const double complex pole = 0.999 * cexp(0.4 * I);
    pair p = {zeros(6, 6), uniform(6, 1, 1)};
    for (size_t i = 0; i < 6; i++) {
        RC_AT(p.a, i, i) = creal(pole);
        RC_AT(p.a, i, i ^ 1) = i % 2 ? cimag(pole) : -cimag(pole);
        if (i >= 2)
            RC_AT(p.a, i - 2, i) = 1;
    }
    rc_capacity *c = under_white(system_of(rotated(p, 1)), 9);
    assert_null(strstr(rc_capacity_method(c), "53-bit"));
    rc_capacity_free(c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_cascades_of_fast_poles_do_not_underflow),
        cmocka_unit_test(a_long_weak_delay_line_does_not_underflow),
        cmocka_unit_test(many_real_poles_keep_their_digits_under_two_inputs),
        cmocka_unit_test(copies_of_a_pole_count_as_often_as_their_weights_differ),
        cmocka_unit_test(poles_of_a_layer_are_joined_only_across_a_gap),
        cmocka_unit_test(joined_poles_leave_an_error_and_a_large_one_leaves_only_the_total),
        cmocka_unit_test(the_error_covers_the_last_bit_of_a_pole),
        cmocka_unit_test(no_error_is_stated_as_zero),
        cmocka_unit_test(channels_and_outputs_that_repeat_within_single_precision_add_nothing),
        cmocka_unit_test(an_output_of_zeros_adds_nothing_to_a_layer),
        cmocka_unit_test(the_units_of_the_channels_do_not_matter),
        cmocka_unit_test(a_weight_that_one_prime_divides_still_counts),
        cmocka_unit_test(short_numbers_may_be_typed_or_rounded),
        cmocka_unit_test(the_margin_of_a_large_cycle_has_its_closed_form),
        cmocka_unit_test(a_curve_ends_at_its_limit_of_lags),
        cmocka_unit_test(a_moving_average_may_need_hundreds_of_bits),
        cmocka_unit_test(poles_that_are_not_the_missed_one_leave_an_error),
        cmocka_unit_test(equal_states_with_faint_noise_are_one_state),
        cmocka_unit_test(rounding_takes_no_capacity_past_one),
        cmocka_unit_test(a_slow_oscillation_keeps_its_frequency),
        cmocka_unit_test(rounding_moves_no_pole_across_the_circle),
        cmocka_unit_test(a_huge_matrix_is_refused_with_its_radius),
        cmocka_unit_test(the_poles_of_a_triangle_need_no_more_bits),
        cmocka_unit_test(a_covariance_has_seven_digits_or_is_refused),
        cmocka_unit_test(a_step_of_a_hidden_jordan_block_has_the_curve_of_the_block),
        cmocka_unit_test(a_step_gives_two_rounded_modes_one_pole),
        cmocka_unit_test(a_delay_line_that_is_too_costly_to_check_keeps_its_modes),
        cmocka_unit_test(noise_far_below_the_weakest_direction_changes_nothing),
        cmocka_unit_test(a_repeated_oscillation_is_sensitive_at_its_own_frequency),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
