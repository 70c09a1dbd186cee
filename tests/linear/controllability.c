#include "cases.h"

/* Checks both ranks, and returns how many modes are missed for this cause. */
static size_t assert_ranks(pair p, size_t rank, size_t exact_rank, rc_miss cause) {
    rc_system *system = system_of(p);
    rc_controllability *analysis;
    size_t found = 0, count = 0, with_cause = 0;
    assert_success(rc_linear_exact_rank(system, &found, NULL));
    assert_int_equal(found, exact_rank);
    assert_success(rc_controllability_create(&analysis, system, NULL));
    assert_int_equal(rc_controllability_rank(analysis), rank);
    const rc_mode *missed = rc_controllability_missed(analysis, &count);
    assert_int_equal(count, p.a.rows - rank);
    for (size_t i = 0; i < count; i++)
        with_cause += missed[i].cause == cause;
    rc_controllability_free(analysis);
    rc_system_free(system);
    return with_cause;
}

static pair half_reached(size_t n, uint64_t seed) {
    pair p = gaussian_pair(n, 0.7, seed);
    for (size_t i = n / 2; i < n; i++) {
        p.c.data[i] = 0;
        for (size_t j = 0; j < n / 2; j++)
            RC_AT(p.a, i, j) = 0;
    }
    return p;
}

static pair twins(size_t n, uint64_t seed) {
    pair block = gaussian_pair(n / 2, 0.7, seed), p = side_by_side(block, block);
    p.c = uniform(n, 1, seed);
    return p;
}

TEST(proposition_4_3_names_why_a_mode_is_missed) {
    pair cycle = {scaled(generated(RC_GENERATOR_CYCLE, 60, 60, 0), 0.9), zeros(60, 1)};
    for (size_t i = 0; i < 60; i++)
        cycle.c.data[i] = sqrt(i % 12 + 1.0);
    assert_ranks(gaussian_pair(300, 5, 1), 300, 300, 0);
    assert_int_equal(assert_ranks(half_reached(40, 2), 20, 20, RC_MISS_UNCONNECTED), 20);
    assert_int_equal(assert_ranks(twins(100, 3), 50, 50, RC_MISS_REPEATED), 50);
    assert_int_equal(assert_ranks(cycle, 12, 12, RC_MISS_ORTHOGONAL), 48);
    assert_int_equal(assert_ranks((pair){uniform(3, 3, 4), zeros(3, 1)}, 0, 0, 0), 3);
}

TEST(modes_reached_by_rounding_alone_are_left_out) {
    for (uint64_t seed = 0; seed < 5; seed++) {
        assert_int_equal(
            assert_ranks(rotated(half_reached(40, seed), seed), 20, 40, RC_MISS_ROUNDING), 20);
        assert_ranks(rotated(twins(30, seed), seed), 15, 30, 0);
        assert_ranks(rotated(jordan_pair(30, 0, 12), seed), 18, 30, 0);
        assert_ranks(rotated(jordan_pair(30, 0, 0), seed), 30, 30, 0);
    }
}

TEST(the_units_of_the_states_do_not_matter) {
    pair cases[] = {gaussian_pair(20, 0.7, 1), twins(20, 2), rotated(half_reached(20, 3), 3)};
    for (size_t k = 0; k < 3; k++) {
        for (size_t i = 0; i < 20; i++) {
            double unit = ldexp(1, (int)(i * 37 % 20) * 20 - 200);
            cases[k].c.data[i] *= unit;
            for (size_t j = 0; j < 20; j++) {
                RC_AT(cases[k].a, i, j) *= unit;
                RC_AT(cases[k].a, j, i) /= unit;
            }
        }
        assert_ranks(cases[k], k ? 10 : 20, k == 1 ? 10 : 20, 0);
    }
    for (int exponent = -1040; exponent < 1000; exponent += 1010) {
        pair p = twins(8, 4);
        scaled(p.a, ldexp(1, exponent));
        assert_ranks(p, 4, 4, 0);
    }
}

TEST(each_channel_reaches_one_more_copy_of_a_pole) {
    pair block = gaussian_pair(8, 0.7, 1), p = side_by_side(block, side_by_side(block, block));
    for (size_t channels = 1; channels <= 4; channels++) {
        size_t rank = channels < 3 ? 8 * channels : 24;
        p.c = uniform(24, channels, channels);
        assert_ranks(p, rank, rank, 0);
        assert_ranks(rotated(p, 2), rank, 24, 0);
    }
}

TEST(the_missed_poles_and_the_margin_are_those_of_the_matrix) {
    rc_system *system;
    rc_controllability *analysis;
    /* The modes are (1, 1) at 0.75 and (1, -1) at 0.25. */
    const rc_array *a = MATRIX(2, 2, 0.5, 0.25, 0.25, 0.5);
    assert_success(rc_system_linear(&system, a, MATRIX(2, 1, 1 + 1e-6, 1 - 1e-6)));
    assert_success(rc_controllability_create(&analysis, system, NULL));
    /* At unit size the poles are d = 2 / sqrt(5) apart, and the margin is 1e-6 d / sqrt(1 + d^2).
     */
    assert_int_equal(rc_controllability_rank(analysis), 2);
    assert_close(rc_controllability_margin(analysis), 1e-6 * 2 / 3, 1e-12);
    rc_controllability_free(analysis);
    rc_system_free(system);

    /* Of two hidden Jordan blocks at 0.5, the shorter is missed. */
    system = system_of(hidden(side_by_side(jordan_pair(6, 0.5, 0), jordan_pair(2, 0.5, 0))));
    assert_success(rc_controllability_create(&analysis, system, NULL));
    size_t count = 0;
    const rc_mode *missed = rc_controllability_missed(analysis, &count);
    assert_int_equal(count, 2);
    for (size_t i = 0; i < count; i++)
        assert_close(hypot(missed[i].real - 0.5, missed[i].imaginary), 0, 1e-6);
    rc_controllability_free(analysis);
    rc_system_free(system);
}

TEST(theorem_4_4_reduces_a_system_to_its_rank) {
    /* Some of these weights' harmonics vanish exactly, and some only in decimal. */
    pair cycle = {scaled(generated(RC_GENERATOR_CYCLE, 30, 30, 0), 0.9), zeros(30, 1)};
    for (size_t i = 0; i < 30; i++)
        cycle.c.data[i] = round(1000 * sin(2 * M_PI * i / 15)) / 1000;
    pair cases[] = {cycle,
                    gaussian_pair(9, 0.7, 1),
                    half_reached(20, 2),
                    twins(60, 3),
                    tree_pair(40, 4),
                    sparse_pair(60, 2, 5),
                    rotated(half_reached(20, 6), 6),
                    rotated(jordan_pair(12, 0, 5), 7),
                    hidden(jordan_pair(8, 0.25, 3))};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        size_t n = cases[k].a.rows;
        rc_system *system = system_of(cases[k]), *reduced;
        rc_buffer basis = zeros(n, n), covariance = zeros(n, n), series = uniform(200, 1, k);
        assert_success(rc_linear_reduce(&reduced, system, &basis, NULL));
        size_t rank = rc_system_states(reduced);

        /* (iii): the injection carries the reduced states to the states. */
        rc_array projection = rc_transposed(rc_part(rc_readable(basis), 0, 0, n, rank));
        assert_alike(product(rc_readable(run(reduced, series)), projection), run(system, series),
                     1e-11);

        /* (i): the other columns span the kernel of the covariance. */
        rc_input *input = white(1);
        assert_success(rc_linear_covariance(system, input, &covariance, NULL));
        rc_buffer image = product(rc_readable(covariance), rc_readable(basis));
        if (rank < n)
            assert_alike(rc_buffer_part(image, 0, rank, n, n - rank), zeros(n, n - rank), 1e-11);

        /* (v) */
        rc_capacity *capacity = exact(system, input, 0);
        assert_close(rc_capacity_total(capacity, RC_CURVE_MEMORY), rank, 0);
        rc_capacity_free(capacity);
        rc_system_free(reduced);
    }
}

TEST(the_matrices_of_a_jordan_block_have_their_closed_forms) {
    rc_system *system;
    rc_input *input = white(1);
    rc_buffer result = zeros(2, 2);
    assert_success(rc_system_linear(&system, MATRIX(2, 2, 0.5, 1, 0, 0.5), MATRIX(2, 1, 0, 1)));
    assert_success(rc_linear_controllability_matrix(system, &result, NULL));
    assert_alike(result, rc_row_major_buffer((double[]){0, 1, 1, 0.5}, 2, 2), 0);
    assert_success(rc_linear_covariance(system, input, &result, NULL));
    assert_alike(scaled(result, 27), rc_row_major_buffer((double[]){80, 24, 24, 36}, 2, 2), 1e-13);
    rc_system_free(system);
    rc_input_free(input);
}

TEST(the_covariance_includes_colour_and_noise) {
    /* x = 0.5 x + 3 z + noise, for z of autocovariance 5, 2: (9 (5 + 2 * 0.5 * 2) + 4) / 0.75 */
    rc_system *system;
    rc_input *inputs[] = {arma(NULL, 0, (double[]){2}, 1), NULL};
    rc_buffer result = zeros(1, 1);
    assert_success(rc_input_covariance(&inputs[1], (double[]){5, 2}, 2));
    assert_success(rc_system_linear(&system, MATRIX(1, 1, 0.5), MATRIX(1, 1, 3)));
    VARY(system, rc_system_with_noise, 2);
    for (size_t i = 0; i < 2; i++) {
        assert_success(rc_linear_covariance(system, inputs[i], &result, NULL));
        assert_close(result.data[0], 67 / 0.75, 1e-12);
        rc_input_free(inputs[i]);
    }
    rc_system_free(system);
}

TEST(what_has_no_answer_is_refused) {
    rc_input *input = white(1);
    rc_system *unstable = system_of(jordan_pair(16, 1.5, 0)), *reduced;
    rc_system *wild = system_of(hidden(jordan_pair(16, 0.875, 0)));
    rc_system *deaf = system_of((pair){uniform(3, 3, 1), zeros(3, 1)});
    rc_system *huge = system_of(jordan_pair(16, 1e300, 0));
    rc_buffer square = zeros(16, 16);
    assert_refused(rc_linear_covariance(unstable, input, &square, NULL), RC_ERROR_UNSTABLE,
                   "radius");
    assert_refused(rc_linear_covariance(wild, input, &square, NULL), RC_ERROR_ILL_CONDITIONED,
                   "ill-conditioned");
    assert_refused(rc_linear_controllability_matrix(huge, &square, NULL), RC_ERROR_DATA,
                   "overflow");
    assert_refused(rc_linear_controllability_matrix(deaf, &square, NULL), RC_ERROR_ARGUMENT,
                   "matrix");
    assert_refused(rc_linear_reduce(&reduced, deaf, NULL, NULL), RC_ERROR_DATA, "no state");
    assert_refused(rc_linear_exact_rank(deaf, NULL, NULL), RC_ERROR_ARGUMENT, "NULL");
    assert_refused(rc_linear_design(&reduced, 5, 6, 0.5), RC_ERROR_ARGUMENT, "capacity");
    assert_refused(rc_linear_design(&reduced, 5, 5, 1), RC_ERROR_ARGUMENT, "radius");
    assert_refused(rc_linear_design(&reduced, SIZE_MAX, 5, 0), RC_ERROR_LIMIT, "limit");
    rc_system_free(unstable);
    rc_system_free(wild);
    rc_system_free(deaf);
    rc_system_free(huge);
    rc_input_free(input);
}

TEST(a_design_has_its_capacity_in_theory_and_in_simulation) {
    for (size_t wanted = 1; wanted <= 61; wanted += 30) {
        rc_system *system;
        rc_capacity *simulated;
        rc_input *input = white(1);
        assert_success(rc_linear_design(&system, 61, wanted, 0.95));
        assert_success(rc_capacity_system_memory(&simulated, system, input, NULL));
        assert_close(rc_capacity_figure(simulated, RC_FIGURE_RANK), wanted, 0);
        assert_close(rc_capacity_total(simulated, RC_CURVE_MEMORY), wanted, 0.2);
        rc_capacity *theory = exact(system, input, 0);
        assert_close(rc_capacity_total(theory, RC_CURVE_MEMORY), wanted, 0);
        assert_close(rc_capacity_values(theory, RC_CURVE_MEMORY)[0], 1 - pow(0.95, 2.0 * wanted),
                     1e-13);
        rc_capacity_free(simulated);
        rc_capacity_free(theory);
    }
}

TEST(a_rotation_keeps_the_rank_of_a_singular_defective_system) {
    for (uint64_t seed = 0; seed < 3; seed++) {
        pair both = sparse_pair(80, 2, seed), real = jordan_pair(3, 0.5, 0);
        both.c = uniform(80, 2, seed);
        pair spiral = {zeros(4, 4), uniform(4, 1, seed)}; /* a Jordan block at 0.3 +- 0.5i */
        rc_copy(spiral.a, *MATRIX(4, 4, .3, .5, 0, 0, -.5, .3, 0, 0, 1, 0, .3, .5, 0, 1, -.5, .3));
        pair cases[] = {sparse_pair(80, 1.5, seed),
                        sparse_pair(120, 2, seed),
                        both,
                        side_by_side(jordan_pair(60, 0, 0), jordan_pair(60, 0, 0)),
                        side_by_side(twins(60, seed), side_by_side(real, real)),
                        side_by_side(gaussian_pair(100, 0.8, seed), side_by_side(spiral, spiral))};
        for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
            rc_system *system = system_of(cases[k]);
            size_t rank = 0;
            assert_success(rc_linear_exact_rank(system, &rank, NULL));
            assert_ranks(rotated(cases[k], seed), rank, cases[k].a.rows, 0);
            rc_system_free(system);
        }
    }
}

TEST(a_rank_that_rounding_has_erased_is_an_interval) {
    /* Half of the random poles lie inside the ring into which the delay line is scattered. */
    pair p = side_by_side(gaussian_pair(60, 0.9, 1), jordan_pair(60, 0, 30));
    rc_system *system = system_of(rotated(p, 1));
    rc_controllability *analysis;
    assert_success(rc_controllability_create(&analysis, system, NULL));
    assert_between(rc_controllability_low(analysis), 1, 90);
    assert_int_equal(rc_controllability_rank(analysis), 120);
    assert_int_equal(rc_controllability_high(analysis), 120);
    assert_between(rc_controllability_margin(analysis), 0, 1e-14);
    rc_controllability_free(analysis);
    rc_system_free(system);
}

TEST(the_tiny_entries_of_a_flow_are_believed) {
    /* An implicit step of advection and diffusion, (I - D)^-1, by its Neumann series. Its modes are
     * those of the tridiagonal D, which random weights all reach. */
    enum {
        N = 50
    };
    rc_buffer flow = zeros(N, N), inverse = zeros(N, N);
    for (size_t i = 1; i < N; i++) {
        RC_AT(flow, i, i - 1) = 2 / 3.4;
        RC_AT(flow, i - 1, i) = 0.3 / 3.4;
    }
    for (int term = 0; term < 150; term++) {
        inverse = product(rc_readable(flow), rc_readable(inverse));
        for (size_t i = 0; i < N; i++)
            RC_AT(inverse, i, i) += 1 / 3.4;
    }
    for (uint64_t seed = 0; seed < 8; seed++)
        assert_ranks((pair){inverse, uniform(N, 1, seed)}, N, N, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(proposition_4_3_names_why_a_mode_is_missed),
        cmocka_unit_test(modes_reached_by_rounding_alone_are_left_out),
        cmocka_unit_test(the_units_of_the_states_do_not_matter),
        cmocka_unit_test(each_channel_reaches_one_more_copy_of_a_pole),
        cmocka_unit_test(the_missed_poles_and_the_margin_are_those_of_the_matrix),
        cmocka_unit_test(theorem_4_4_reduces_a_system_to_its_rank),
        cmocka_unit_test(the_matrices_of_a_jordan_block_have_their_closed_forms),
        cmocka_unit_test(the_covariance_includes_colour_and_noise),
        cmocka_unit_test(what_has_no_answer_is_refused),
        cmocka_unit_test(a_design_has_its_capacity_in_theory_and_in_simulation),
        cmocka_unit_test(a_rotation_keeps_the_rank_of_a_singular_defective_system),
        cmocka_unit_test(a_rank_that_rounding_has_erased_is_an_interval),
        cmocka_unit_test(the_tiny_entries_of_a_flow_are_believed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
