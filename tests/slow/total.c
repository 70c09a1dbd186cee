/* The total memory of slow states, and the parts of its method. */
#include "kernels/cosine.h"
#include "recording/findings.h"
#include "slow/bank.h"
#include "slow/systems.h"

TEST(the_cosine_transform_is_its_definition) {
    const size_t lengths[] = {1, 2, 12, 35, 420};
    assert_int_equal(rc_cosine_length(421), 420);
    for (size_t i = 0; i < 5; i++) {
        size_t n = lengths[i];
        rc_buffer given = draw(GAUSSIAN, n, 19, i), got = draw(GAUSSIAN, n, 19, i);
        RC_KERNELS(rc_cosine)->transform(got, zeros(n, RC_COSINE_WORKSPACE).data);
        for (size_t k = 0; k < n; k++)
            for (size_t j = 0; j < 19; j++) {
                double sum = 0;
                for (size_t t = 0; t < n; t++)
                    sum += RC_AT(given, t, j) * cos(M_PI * k * (t + 0.5) / n);
                assert_close(RC_AT(got, k, j), sum * sqrt((k ? 2.0 : 1.0) / n), 1e-12);
            }
    }
}

/* Taps under AR(1) input have the total n + phi^2 / (1 - phi^2), and the first n lags are whole. */
TEST(a_bank_is_orthonormal_and_its_moments_give_the_known_totals) {
    static rc_poles poles, taps;
    rc_algebra al = {&scratch};
    rc_add_pole(&poles, 0.99);
    rc_add_pole(&poles, 0.9 * cexp(0.3 * I));
    rc_add_pole(&poles, -0.5);
    rc_bank bank = rc_make_bank(&al, &poles);
    rc_array moments = rc_moments_under(&al, &bank, (double[]){0}, 1, RC_UNSET).covariance;
    for (size_t i = 0; i < 16; i++)
        assert_close(moments.data[i], i % 5 == 0, 1e-9);
    for (size_t i = 0; i < 3; i++)
        rc_add_pole(&taps, 0);
    bank = rc_make_bank(&al, &taps);
    for (size_t all = 0; all < 2; all++) {
        rc_bank_moments under =
            rc_moments_under(&al, &bank, (double[]){-0.8}, 1, all ? RC_UNSET : 2);
        assert_close(rc_inner(rc_outer(&al, rc_unit_basis(&al, under.covariance)), under.memory),
                     3 + all * 0.64 / 0.36, 1e-9);
    }
}

static pair recorded(kind k, size_t rows, uint64_t seed, double *truth) {
    known_system s = draw_system(k, seed);
    pair p = {zeros(rows, s.gains.columns), zeros(rows, k.states)};
    record(&s, p.z, p.x, seed);
    *truth = rc_sum(s.memory, s.span);
    return p;
}

static void assert_holds(const rc_capacity *got, rc_curve curve, double truth, double width) {
    assert_between(truth, rc_capacity_low(got, curve), rc_capacity_high(got, curve));
    assert_between(rc_capacity_high(got, curve) - rc_capacity_low(got, curve), 0, width);
}

TEST(slow_states_with_little_noise_get_their_total_from_few_rows) {
    const kind kinds[] = {{"oscillating", 16, 2000, 3, 1e-7},
                          {"leaky", 8, 400, .noise = 1e-7},
                          {"one pole", 1, 2000, 1e-6, 1e-7},
                          {"oscillating, noisy", 16, 1000, 3, 0.01},
                          {"two channels", 6, 300, 1, 0.001, .channels = 2}};
    for (size_t i = 0; i < 5; i++) {
        double truth;
        pair p = recorded(kinds[i], 4000, i, &truth);
        const rc_capacity *got = measure(rc_capacity_memory, p.z, p.x, NULL);
        /* Noise hides the weakest directions, and the interval must show that they are unsure. */
        assert_holds(got, RC_CURVE_MEMORY, truth, (kinds[i].noise < 0.01 ? 0.05 : 0.4) * truth);
        assert_close(memory_of(got), truth,
                     3 * rc_capacity_total_error(got, RC_CURVE_MEMORY) + 1e-3);
        assert_non_null(strstr(rc_capacity_method(got), "over all lags"));
        if (i == 1)
            assert_close(memory_of(measure(rc_capacity_ipc, p.z, p.x, NULL)), memory_of(got), 0.01);
    }
}

TEST(holes_and_repeats_leave_the_total_of_slow_states) {
    double truth;
    pair p = recorded((kind){"", 6, 500, 2, 1e-4}, 3000, 1, &truth),
         twice = {zeros(6000, 1), zeros(6000, 6)};
    RC_AT(p.x, 1000, 2) = p.z.data[2000] = NAN;
    assert_holds(measure(rc_capacity_memory, p.z, p.x, NULL), RC_CURVE_MEMORY, truth, 0.3);
    for (size_t first = 0; first < 6000; first += 3000) {
        rc_copy(rc_buffer_part(twice.z, first, 0, 3000, 1), rc_readable(p.z));
        rc_copy(rc_buffer_part(twice.x, first, 0, 3000, 6), rc_readable(p.x));
    }
    assert_holds(measure_trials(rc_capacity_memory, twice.z, twice.x, 2, NULL), RC_CURVE_MEMORY,
                 truth, 0.3);
}

/* One channel is half oscillator and half input, and another is the rest of the oscillator. */
TEST(an_oscillator_is_noise) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        rc_buffer z = draw(GAUSSIAN, 8000, 1, seed), x = zeros(8000, 2);
        double share = seed % 2 ? 0.5 : 0;
        for (size_t t = 0; t < z.rows; t++) {
            RC_AT(x, t, 0) = sqrt(2) * cos(0.4 * (seed + 1.0) * t) + (double)(seed % 2) * z.data[t];
            RC_AT(x, t, 1) = sin(0.4 * (seed + 1.0) * t);
        }
        x = plus_noise(x, seed < 4 ? 0 : 0.01, seed + 9);
        const rc_capacity *got = measure(rc_capacity_memory, z, x, NULL);
        assert_close(memory_of(got), share, 0.05);
        assert_between(share, rc_capacity_low(got, RC_CURVE_MEMORY),
                       rc_capacity_high(got, RC_CURVE_MEMORY));
    }
}

TEST(slow_unrelated_states_hold_no_sure_memory_and_many_are_refused) {
    size_t refused = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        rc_buffer x = draw(GAUSSIAN, 2000, 30, seed);
        for (size_t i = x.columns; i < x.rows * x.columns; i++)
            x.data[i] += 0.99 * x.data[i - x.columns];
        if (attempt(rc_capacity_memory, autoregressive(0.9 * (seed % 2), 2000, seed + 99), x, 1,
                    NULL) == RC_SUCCESS)
            assert_close(rc_capacity_low(results[result_count - 1], RC_CURVE_MEMORY), 0, 0);
        else
            refused += strstr(rc_error_message(), "rows in one trial") != NULL;
    }
    assert_between((double)refused, 3, 12);
}

TEST(default_lags_do_not_collapse_when_the_states_are_over_half_the_rows) {
    rc_buffer z = draw(UNIFORM, 350, 1, 1), x = draw(GAUSSIAN, 350, 200, 2);
    rc_copy(rc_buffer_part(x, 0, 0, 350, 10), rc_readable(delay_line(z, 0, 10)));
    const rc_capacity *got = measure(rc_capacity_memory, z, x, NULL);
    assert_close(memory_of(got), 10, 1);
    assert_between(10, rc_capacity_low(got, RC_CURVE_MEMORY),
                   rc_capacity_high(got, RC_CURVE_MEMORY));
}

TEST(a_simulation_runs_as_long_as_its_system_needs) {
    const double poles[] = {0.9, 0.9995};
    for (size_t i = 0; i < 3; i++) {
        rc_system *system;
        rc_input *input;
        rc_options options = DEFAULTS;
        if (i == 2)
            assert_success(rc_options_set_samples(&options, 10000));
        assert_success(
            rc_system_linear(&system, &(rc_array){(double[]){0.5, 0, 0, poles[i > 0]}, 2, 2, 2, 1},
                             &(rc_array){(double[]){1, 1}, 2, 1, 1, 1}));
        assert_success(rc_input_uniform(&input, 1, -1, 1));
        assert_success(rc_capacity_system_memory(&results[result_count], system, input, &options));
        const rc_capacity *got = results[result_count++];
        assert_close(memory_of(got), 2, i ? 0.001 : 0.1);
        assert_int_equal(rc_capacity_figure(got, RC_FIGURE_ROWS) > 100000, i == 1);
        rc_input_free(input);
        rc_system_free(system);
    }
}

TEST(the_default_penalty_does_not_depend_on_the_units) {
    pair p = six_taps(2000, 3);
    rc_options options = DEFAULTS;
    options.estimator = RC_ESTIMATOR_HELD_OUT;
    const rc_capacity *plain = measure(rc_capacity_memory, p.z, p.x, &options);
    for (size_t i = 0; i < p.x.rows * 6; i++)
        p.x.data[i] *= pow(1e-3, (double)(i % 6));
    assert_same_curve(measure(rc_capacity_memory, p.z, p.x, &options), plain, RC_CURVE_MEMORY,
                      1e-9);
    assert_close(memory_of(plain), 6, 0.1);
}

TEST(a_ramp_has_no_total_but_each_of_its_lags_is_whole) {
    rc_buffer z = zeros(6000, 1);
    for (size_t t = 0; t < z.rows; t++)
        z.data[t] = (double)t;
    rc_options options = DEFAULTS;
    assert_refused(attempt(rc_capacity_memory, z, z, 1, &options), RC_ERROR_DATA,
                   "stays correlated");
    options.lags = 5;
    assert_close(memory_of(measure(rc_capacity_memory, z, z, &options)), 6, 1e-6);
}

/* Seventeen poles this close together leave the weakest direction barely above rounding. */
TEST(rounding_alone_does_not_make_a_linear_system_noisy) {
    rc_buffer z = draw(UNIFORM, 13000, 1, 1), x = zeros(z.rows, 17);
    for (size_t t = 1; t < z.rows; t++)
        for (size_t j = 0; j < x.columns; j++)
            RC_AT(x, t, j) = (0.99 - 0.002 * j) * RC_AT(x, t - 1, j) + z.data[t];
    const rc_capacity *got = measure(rc_capacity_memory, rc_buffer_part(z, 10000, 0, 3000, 1),
                                     rc_buffer_part(x, 10000, 0, 3000, 17), NULL);
    assert_between(rc_capacity_low(got, RC_CURVE_MEMORY), 14.9, 17);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(rounding_alone_does_not_make_a_linear_system_noisy),
        CASE(a_ramp_has_no_total_but_each_of_its_lags_is_whole),
        CASE(the_cosine_transform_is_its_definition),
        CASE(a_bank_is_orthonormal_and_its_moments_give_the_known_totals),
        CASE(slow_states_with_little_noise_get_their_total_from_few_rows),
        CASE(holes_and_repeats_leave_the_total_of_slow_states),
        CASE(an_oscillator_is_noise),
        CASE(slow_unrelated_states_hold_no_sure_memory_and_many_are_refused),
        CASE(default_lags_do_not_collapse_when_the_states_are_over_half_the_rows),
        CASE(a_simulation_runs_as_long_as_its_system_needs),
        CASE(the_default_penalty_does_not_depend_on_the_units),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
