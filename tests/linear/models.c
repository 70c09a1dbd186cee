/* Several inputs, observations, shaped noise, layers, continuous time, and uneven spectra. */
#include "cases.h"
#include "linalg/dense.h"

#include <complex.h>

enum {
    LAGS = 40,
    TERMS = 400 /* after which the sums of the direct method are below rounding */
};

static const double *memory(const rc_capacity *capacity) {
    return rc_capacity_values(capacity, RC_CURVE_MEMORY);
}

static double total(const rc_capacity *capacity) {
    return rc_capacity_total(capacity, RC_CURVE_MEMORY);
}

static void add_covariance(pair p, rc_buffer sources, rc_buffer h, rc_buffer sum) {
    for (size_t k = 0; k < TERMS; k++) {
        rc_array seen = rc_readable(product(rc_readable(h), rc_readable(sources)));
        rc_product(1, seen, rc_transposed(seen), 1, sum);
        sources = product(rc_readable(p.a), rc_readable(sources));
    }
}

/* What a small system is seen through, and disturbed by. */
typedef struct {
    rc_buffer h, s;
    double noise;
    bool fisher;
} setting;

/* Checks g^T G^-1 g for g = H A^k c, with G summed term by term. Frees the result. */
static void assert_definition(rc_capacity *capacity, pair p, setting with, double tolerance) {
    rc_buffer h = with.h.data ? with.h : identity(p.a.rows), response = p.c;
    rc_buffer g = scaled(identity(h.rows), with.noise * with.noise);
    if (!with.fisher)
        add_covariance(p, p.c, h, g);
    if (with.s.data)
        add_covariance(p, with.s, h, g);
    assert_true(rc_cholesky(g.data, h.rows));
    double all = 0;
    for (size_t k = 0; k < TERMS; k++) {
        rc_buffer seen =
            product(rc_transposed(rc_readable(response)), rc_transposed(rc_readable(h)));
        rc_solve_triangle(g.data, h.rows, h.rows, true, seen.data, seen.rows);
        double sum = 0;
        for (size_t j = 0; j < seen.rows; j++) {
            rc_array row = rc_part(rc_readable(seen), j, 0, 1, h.rows);
            double value = product(row, rc_transposed(row)).data[0];
            if (k <= LAGS)
                assert_close(rc_capacity_by_input(capacity, RC_CURVE_MEMORY, j)[k], value,
                             tolerance);
            sum += value;
        }
        if (k <= LAGS)
            assert_close(memory(capacity)[k], sum, tolerance);
        all += sum;
        response = product(rc_readable(p.a), rc_readable(response));
    }
    assert_close(total(capacity), all, 10 * tolerance);
    assert_null(rc_capacity_by_input(capacity, RC_CURVE_MEMORY, p.c.columns));
    rc_capacity_free(capacity);
}

static rc_capacity *under_white(rc_system *system) {
    return exact(system, white(rc_system_channels(system)), LAGS);
}

static rc_capacity *fisher(rc_system *system) {
    rc_options *options;
    rc_capacity *capacity;
    assert_success(rc_options_create(&options));
    assert_success(rc_options_set_lags(options, LAGS));
    assert_success(rc_capacity_fisher(&capacity, system, options));
    rc_options_free(options);
    rc_system_free(system);
    return capacity;
}

static rc_system *layer(size_t n, size_t channels, uint64_t seed) {
    rc_buffer poles = zeros(2, n), draws = uniform(2, n, seed);
    for (size_t i = 0; i < n; i++) {
        double complex pole = (0.85 + 0.05 * RC_AT(draws, 0, i)) *
                              cexp(I * M_PI * (i + 0.5 + RC_AT(draws, 1, i) / 4) / n);
        RC_AT(poles, 0, i) = creal(pole);
        RC_AT(poles, 1, i) = cimag(pole);
    }
    rc_system *system;
    assert_success(rc_system_diagonal(
        &system, READ(rc_buffer_part(poles, 0, 0, 1, n)), READ(rc_buffer_part(poles, 1, 0, 1, n)),
        READ(uniform(n, channels, seed + 1)), READ(uniform(n, channels, seed + 2))));
    return system;
}

static pair orthogonal_pair(size_t n, size_t channels, uint64_t seed) {
    return (pair){scaled(generated(RC_GENERATOR_ORTHOGONAL, n, n, seed), 0.9),
                  uniform(n, channels, seed + 1)};
}

TEST(each_input_has_its_curve) {
    pair block = orthogonal_pair(4, 1, 1), twice = side_by_side(block, block);
    pair chain = jordan_pair(6, 0.25, 0), repeating = orthogonal_pair(8, 3, 2);
    twice.c = uniform(8, 2, 3);
    chain.c = uniform(6, 2, 4);
    for (size_t i = 0; i < 8; i++)
        RC_AT(repeating.c, i, 2) = 0.3 * RC_AT(repeating.c, i, 0) - RC_AT(repeating.c, i, 1);
    rc_system *diagonal = layer(5, 2, 5);
    pair cases[] = {orthogonal_pair(12, 3, 6), orthogonal_pair(3, 5, 7), twice, chain, repeating,
                    matrices_of(diagonal)};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
        assert_definition(under_white(system_of(cases[k])), cases[k], (setting){0}, 1e-10);
    rc_system_free(diagonal);
}

/* Its covariance is singular in double precision, but each part has the curve of its own poles. */
TEST(separate_parts_keep_their_own_inputs) {
    pair parts[] = {gaussian_pair(120, 0.8, 1), gaussian_pair(80, 0.5, 2)};
    pair p = {side_by_side(parts[0], parts[1]).a, zeros(200, 2)};
    rc_copy(rc_buffer_part(p.c, 0, 0, 120, 1), rc_readable(parts[0].c));
    rc_copy(rc_buffer_part(p.c, 120, 1, 80, 1), rc_readable(parts[1].c));
    rc_capacity *both = exact(system_of(p), white(2), 150);
    for (size_t j = 0; j < 2; j++) {
        rc_capacity *alone = exact(system_of(parts[j]), white(1), 150);
        for (size_t lag = 0; lag <= 150; lag++)
            assert_close(rc_capacity_by_input(both, RC_CURVE_MEMORY, j)[lag], memory(alone)[lag],
                         1e-10);
        rc_capacity_free(alone);
    }
    rc_capacity_free(both);
}

TEST(a_channel_that_repeats_another_only_shares_its_memory) {
    pair one = gaussian_pair(60, 0.8, 1),
         two = {one.a, product(rc_readable(one.c), *MATRIX(1, 2, 0.6, 0.8))};
    rc_capacity *alone = under_white(system_of(one)), *both = under_white(system_of(two));
    for (size_t lag = 0; lag <= LAGS; lag++)
        assert_close(rc_capacity_by_input(both, RC_CURVE_MEMORY, 0)[lag], 0.36 * memory(alone)[lag],
                     1e-10);
    rc_capacity_free(alone);
    rc_capacity_free(both);
}

TEST(the_coarsest_resolution_leaves_one_mixture_of_the_channels) {
    rc_system *system = system_of(orthogonal_pair(3, 2, 1));
    rc_input *input = white(2);
    rc_options *options;
    rc_capacity *capacity;
    assert_success(rc_options_create(&options));
    assert_success(rc_options_set_resolution(options, 0.9));
    assert_success(rc_capacity_exact(&capacity, system, input, options));
    assert_between(3, rc_capacity_low(capacity, RC_CURVE_MEMORY),
                   rc_capacity_high(capacity, RC_CURVE_MEMORY));
    assert_between(memory(capacity)[0], 0, 1);
    rc_capacity_free(capacity);
    rc_options_free(options);
    rc_input_free(input);
    rc_system_free(system);
}

TEST(an_observer_has_what_the_outputs_show) {
    for (size_t k = 0; k < 16; k++) {
        size_t channels = 1 + k % 2;
        rc_system *system =
            k / 2 % 2 ? layer(6, channels, k) : system_of(orthogonal_pair(12, channels, k));
        pair p = matrices_of(system);
        setting with = {uniform(k / 4 % 2 ? 12 : 3, 12, k + 9), .noise = k / 8 ? 0.5 : 0};
        VARY(system, rc_system_observed, READ(with.h), with.noise);
        assert_definition(under_white(system), p, with, 1e-9);
    }
}

TEST(outputs_that_repeat_or_show_nothing_add_nothing) {
    pair block = orthogonal_pair(5, 1, 1), deaf = {block.a, zeros(5, 1)};
    rc_system *diagonal = layer(4, 1, 1);
    pair layered = matrices_of(diagonal);
    VARY(diagonal, rc_system_observed_at, ((size_t[]){0, 0}), 2, 0);
    assert_definition(under_white(diagonal), layered,
                      (setting){rc_buffer_part(identity(8), 0, 0, 1, 8)}, 1e-10);

    rc_system *system = system_of(side_by_side(block, side_by_side(block, deaf))), *blind;
    assert_success(rc_system_observed_at(&blind, system, (size_t[]){12}, 1, 0));
    VARY(system, rc_system_observed_at, ((size_t[]){0, 5, 1, 10, 1}), 5, 0);
    assert_definition(under_white(system), block,
                      (setting){rc_buffer_part(identity(5), 0, 0, 2, 5)}, 1e-10);
    rc_capacity *nothing = under_white(blind);
    assert_close(total(nothing) + memory(nothing)[0], 0, 0);
    rc_capacity_free(nothing);
}

/* Their covariance is singular in double precision. */
TEST(all_states_but_one_lack_one_of_the_total) {
    size_t nodes[39];
    for (size_t i = 0; i < 39; i++)
        nodes[i] = i;
    pair p = gaussian_pair(40, 0.6, 1);
    rc_system *system = system_of(p);
    VARY(system, rc_system_observed_at, nodes, 39, 0);
    rc_capacity *some = exact(system, white(1), 200), *all = exact(system_of(p), white(1), 200);
    double lack = 0;
    for (size_t lag = 0; lag <= 200; lag++) {
        assert_between(memory(some)[lag], 0, memory(all)[lag] + 1e-10);
        lack += memory(all)[lag] - memory(some)[lag];
    }
    assert_close(lack, 1, 1e-9);
    rc_capacity_free(some);
    rc_capacity_free(all);
}

TEST(noise_may_differ_between_states_and_be_correlated) {
    pair p = orthogonal_pair(6, 2, 1);
    for (size_t sources = 2; sources <= 6; sources += 4) {
        rc_buffer s = uniform(6, sources, 2), deviations = zeros(6, 1), diagonal = zeros(6, 6);
        for (size_t i = 0; i < sources; i++)
            RC_AT(diagonal, i, i) = deviations.data[i] = 0.1 + i;
        rc_buffer covariance = product(rc_readable(s), rc_transposed(rc_readable(s)));
        rc_system *uneven = system_of(p), *mixed = system_of(p);
        VARY(uneven, rc_system_with_noise_deviations, READ(deviations));
        VARY(mixed, rc_system_with_noise_covariance, READ(covariance));
        assert_definition(under_white(uneven), p, (setting){.s = diagonal}, 1e-10);
        assert_definition(under_white(mixed), p, (setting){.s = s}, 1e-10);
    }

    /* Neither the input nor the noise reaches the second block. */
    pair block = orthogonal_pair(3, 1, 3);
    rc_system *system = system_of(side_by_side(block, (pair){block.a, zeros(3, 1)}));
    VARY(system, rc_system_with_noise_deviations, MATRIX(6, 1, 1, 1, 1, 0, 0, 0));
    assert_definition(under_white(system), block, (setting){.s = identity(3)}, 1e-10);
}

TEST(a_simulation_agrees_with_the_exact_curves) {
    rc_system *system = system_of(orthogonal_pair(6, 1, 1));
    rc_buffer s = scaled(uniform(6, 2, 2), 0.3);
    rc_input *input = arma((double[]){0.5}, 1, NULL, 0);
    rc_capacity *simulated;
    rc_options *options;
    VARY(system, rc_system_with_leaks, MATRIX(6, 1, 1, 0.9, 0.8, 0.7, 0.6, 0.5));
    VARY(system, rc_system_with_noise_covariance,
         READ(product(rc_readable(s), rc_transposed(rc_readable(s)))));
    VARY(system, rc_system_observed, READ(uniform(3, 6, 3)), 0.5);
    assert_success(rc_options_create(&options));
    assert_success(rc_options_set_samples(options, 100000));
    assert_success(rc_options_set_lags(options, LAGS));
    assert_success(rc_options_set_horizon(options, 3));
    assert_success(rc_capacity_system_memory(&simulated, system, input, options));
    rc_capacity *theory = exact(system, input, LAGS);
    for (size_t lag = 0; lag <= LAGS; lag++)
        assert_close(memory(simulated)[lag], memory(theory)[lag], 0.01);
    assert_close(rc_capacity_values(simulated, RC_CURVE_FORECAST)[0],
                 rc_capacity_values(theory, RC_CURVE_FORECAST)[0], 0.01);
    rc_capacity_free(simulated);
    rc_capacity_free(theory);
    rc_options_free(options);
}

TEST(a_result_says_that_it_passed_over_a_readout) {
    rc_system *system = system_of(orthogonal_pair(4, 1, 1));
    VARY(system, rc_system_with_readout, READ(uniform(4, 1, 1)), NULL);
    rc_capacity *capacity = under_white(system);
    assert_close(total(capacity), 4, 0);
    assert_non_null(strstr(rc_capacity_notes(capacity), "measures the states"));
    rc_capacity_free(capacity);
}

TEST(the_fisher_curve_has_its_closed_forms) {
    /* A normal network has a total of 1 (Ganguli, Huh and Sompolinsky 2008). */
    pair normal = orthogonal_pair(20, 1, 1);
    normal.c = rc_buffer_part(identity(20), 0, 0, 20, 1);
    rc_capacity *capacity = fisher(system_of(normal));
    assert_close(total(capacity), 1, 1e-12);
    rc_capacity_free(capacity);

    /* A delay line of power gain a has J(k) = a^k (1 - a) / (1 - a^(k + 1)). */
    pair line = jordan_pair(30, 0, 0);
    scaled(line.a, 1.25);
    capacity = fisher(system_of(line));
    for (int k = 0; k <= LAGS; k++) {
        double a = 1.25 * 1.25;
        assert_close(memory(capacity)[k], k < 30 ? pow(a, k) * (1 - a) / (1 - pow(a, k + 1)) : 0,
                     1e-12);
    }
    rc_capacity_free(capacity);

    for (size_t k = 0; k < 3; k++) {
        rc_system *system = k ? system_of(orthogonal_pair(8, 2, k)) : layer(4, 2, k);
        pair p = matrices_of(system);
        setting with = {.s = scaled(identity(8), 0.5), .fisher = true};
        VARY(system, rc_system_with_noise, 0.5);
        if (k == 2) {
            with = (setting){uniform(3, 8, 1), .noise = 0.5, .fisher = true};
            VARY(system, rc_system_with_noise, 0);
            VARY(system, rc_system_observed, READ(with.h), 0.5);
        }
        assert_definition(fisher(system), p, with, 1e-10);
    }

    rc_system *system = system_of(jordan_pair(2, 0.5, 0));
    VARY(system, rc_system_with_noise_deviations, MATRIX(2, 1, 0, 1));
    assert_refused(rc_capacity_fisher(&capacity, system, NULL), RC_ERROR_ILL_CONDITIONED, "Fisher");
    rc_system_free(system);
}

/* A cubic step would take many minutes. */
TEST(a_layer_of_thousands_of_poles_takes_no_cubic_step) {
    rc_system *system = layer(4096, 1, 1);
    rc_controllability *analysis;
    assert_success(rc_controllability_create(&analysis, system, NULL));
    assert_int_equal(rc_controllability_low(analysis), 8192);
    rc_controllability_free(analysis);
    rc_capacity *capacity = under_white(system);
    assert_close(total(capacity), 8192, 0);
    assert_close(memory(capacity)[LAGS], 1, 1e-10);
    rc_capacity_free(capacity);
}

static void assert_same_memory(rc_capacity *a, rc_capacity *b) {
    assert_close(total(a), total(b), 1e-9);
    for (size_t lag = 0; lag <= LAGS; lag++)
        assert_close(memory(a)[lag], memory(b)[lag], 1e-10);
    rc_capacity_free(a);
    rc_capacity_free(b);
}

TEST(a_step_gives_the_curves_of_the_sampled_matrices) {
    for (size_t k = 0; k < 16; k++) {
        pair p = {gaussian_pair(8, 1, k).a, uniform(8, 1 + k % 2, k)};
        for (size_t i = 0; i < 8; i++)
            RC_AT(p.a, i, i) -= 2;
        if (k / 8)
            p.a = jordan_pair(8, -2, 0).a;
        rc_system *system = system_of(p);
        VARY(system, rc_system_with_step, 0.25, k / 2 % 2);
        rc_system *sampled = system_of(matrices_of(system));
        VARY(system, rc_system_with_noise, k / 4 % 2 * 0.1);
        VARY(sampled, rc_system_with_noise, k / 4 % 2 * 0.1);
        assert_same_memory(under_white(system), under_white(sampled));
    }
}

/* S4D's poles -1/2 + i pi n, for n from 0 to 15, have 20 images in a step of 0.1. */
TEST(a_step_can_give_two_modes_one_pole) {
    rc_buffer poles = zeros(2, 16), distinct = zeros(2, 11);
    for (size_t n = 0; n < 16; n++) {
        RC_AT(poles, 0, n) = -0.5;
        RC_AT(poles, 1, n) = M_PI * n;
    }
    rc_copy(distinct, rc_part(rc_readable(poles), 0, 0, 2, 11));
    for (size_t dense = 0; dense < 2; dense++) {
        rc_system *systems[2];
        for (size_t k = 0; k < 2; k++) {
            rc_buffer list = k ? distinct : poles;
            assert_success(rc_system_diagonal(&systems[k],
                                              READ(rc_buffer_part(list, 0, 0, 1, list.columns)),
                                              READ(rc_buffer_part(list, 1, 0, 1, list.columns)),
                                              READ(uniform(list.columns, 1, 1)), NULL));
            pair p = rotated(matrices_of(systems[k]), 1);
            if (dense) {
                rc_system_free(systems[k]);
                systems[k] = system_of(p);
            }
            VARY(systems[k], rc_system_with_step, 0.1, RC_RULE_HOLD);
        }
        rc_capacity *capacity = under_white(systems[0]);
        assert_close(total(capacity), 20, 0);
        assert_same_memory(capacity, under_white(systems[1]));
    }
}

/* Butterworth filters of order 7 at 0.05 and of order 5 at 0.01 of the Nyquist frequency, on the
 * poles (2k - 19) / 21 with weights 1. The values are (3.4) in 1200-bit arithmetic: the memory at
 * lags 30, 60 and 120, the forecast at lag 30, and the total memory, without noise and with noise
 * of 1024. */
static const struct {
    size_t order;
    double ar[7], ma[7], wanted[2][5];
} low_passes[] = {
    {7,
     {6.2941925133051475, -17.011136374292853, 25.588413458402606, -23.134331040512976,
      12.57015040605862, -3.8004886147901615, 0.49319797066721793},
     {7, 21, 35, 35, 21, 7, 1},
     {{0.9999991873636008, 0.9771381188460603, 0.007412147728214269, 0.690533360186,
       80.56543913696002},
      {0.9940376401184551, 0.3804070431994597, 0.0013932188649604259, 0.2535572786115154,
       58.60553875090208}}},
    {5,
     {4.898337145711599, -9.598497090805596, 9.405307989195732, -4.608476358536906,
      0.9033282853379996},
     {5, 10, 10, 5, 1},
     {{0.9999999999348095, 0.9999959111685998, 0.9708751769599843, 0.9998979367565485,
       177.55580220368276},
      {0.9999980828813435, 0.9998491943137343, 0.8128743012499895, 0.9992667346986164,
       150.88822791146893}}},
};

TEST(a_low_pass_input_costs_no_digits_and_the_errors_hold) {
    pair p = {zeros(20, 20), zeros(20, 1)};
    for (int k = 0; k < 20; k++) {
        RC_AT(p.a, k, k) = (2 * k - 19) / 21.0;
        p.c.data[k] = 1;
    }
    for (size_t k = 0; k < 4; k++) {
        size_t order = low_passes[k / 2].order;
        const double *wanted = low_passes[k / 2].wanted[k % 2];
        rc_system *system = system_of(p);
        VARY(system, rc_system_with_noise, k % 2 * 1024);
        rc_capacity *c =
            exact(system, arma(low_passes[k / 2].ar, order, low_passes[k / 2].ma, order), 120);
        double error = rc_capacity_errors(c, RC_CURVE_MEMORY)[0];
        assert_between(error, 0, k % 2 ? 1e-7 : 1e-10);
        for (size_t i = 0; i < 3; i++)
            assert_close(memory(c)[30 << i], wanted[i], error);
        assert_close(rc_capacity_values(c, RC_CURVE_FORECAST)[29], wanted[3], error);
        assert_between(wanted[4], rc_capacity_low(c, RC_CURVE_MEMORY),
                       rc_capacity_high(c, RC_CURVE_MEMORY));
        rc_capacity_free(c);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_input_has_its_curve),
        cmocka_unit_test(separate_parts_keep_their_own_inputs),
        cmocka_unit_test(a_channel_that_repeats_another_only_shares_its_memory),
        cmocka_unit_test(the_coarsest_resolution_leaves_one_mixture_of_the_channels),
        cmocka_unit_test(an_observer_has_what_the_outputs_show),
        cmocka_unit_test(outputs_that_repeat_or_show_nothing_add_nothing),
        cmocka_unit_test(all_states_but_one_lack_one_of_the_total),
        cmocka_unit_test(noise_may_differ_between_states_and_be_correlated),
        cmocka_unit_test(a_simulation_agrees_with_the_exact_curves),
        cmocka_unit_test(a_result_says_that_it_passed_over_a_readout),
        cmocka_unit_test(the_fisher_curve_has_its_closed_forms),
        cmocka_unit_test(a_layer_of_thousands_of_poles_takes_no_cubic_step),
        cmocka_unit_test(a_step_gives_the_curves_of_the_sampled_matrices),
        cmocka_unit_test(a_step_can_give_two_modes_one_pole),
        cmocka_unit_test(a_low_pass_input_costs_no_digits_and_the_errors_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
