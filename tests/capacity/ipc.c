#include "kernels/multiply.h"
#include "recordings.h"

/* States that span the targets, hidden by a random mixture. */
static rc_buffer plant(law kind, rc_buffer series, const target *targets, size_t count) {
    return product(evaluate(kind, series, targets, count), draw(GAUSSIAN, count, count, 99));
}

static void assert_planted(const rc_capacity *got, const target *targets, size_t count,
                           double tolerance) {
    for (size_t i = 0; i < count; i++)
        assert_close(capacity_for(got, targets[i]), 1, tolerance);
    assert_between(rc_capacity_total(got, RC_CURVE_TARGETS), count - tolerance, count + 1e-9);
}

static double of_degree(const rc_capacity *capacity, size_t degree) {
    return rc_capacity_values(capacity, RC_CURVE_DEGREE)[degree - 1];
}

static const target low_degrees[] = {{{{0, 0, 1}}},
                                     {{{0, 2, 1}}},
                                     {{{0, 0, 2}}},
                                     {{{0, 1, 2}}},
                                     {{{0, 0, 1}, {0, 1, 1}}},
                                     {{{0, 1, 3}}},
                                     {{{0, 0, 2}, {0, 2, 1}}},
                                     {{{0, 0, 1}, {0, 1, 1}, {0, 2, 1}}}};

TEST(equations_1_10_and_2_1_hold_for_every_raw_target) {
    const size_t sizes[][3] = {{1, 300, 1}, {7, 700, 2}, {19, 501, 1}};
    for (size_t s = 0; s < 6; s++) {
        bool centred = s % 2;
        size_t rows = sizes[s / 2][1], channels = sizes[s / 2][2];
        rc_buffer z = draw(UNIFORM, rows, channels, s), x = reservoir(z, sizes[s / 2][0], 0.7);
        for (size_t t = 0; t < rows; t++)
            RC_AT(x, t, 0) += 0.3;
        rc_options options = channels > 1 ? WINDOW(20, 5, 2) : WINDOW(70, 17, 6, 3, 2);
        options.estimator = RC_ESTIMATOR_RAW, options.washout = 80;
        options.basis = RC_BASIS_LEGENDRE, options.scale = 1;
        options.definition = centred ? RC_DEFINITION_COVARIANCE : RC_DEFINITION_UNCENTRED;
        const rc_capacity *single = measure(rc_capacity_ipc, z, x, &options);
        options.precision = RC_PRECISION_DOUBLE;
        const rc_capacity *got = measure(rc_capacity_ipc, z, x, &options);
        size_t count = channels > 1 ? 42 + 78 + 56 : 71 + 171 + 84 + 35 + 21; /* binomials */
        assert_int_equal(rc_capacity_length(got, RC_CURVE_TARGETS), count + !centred);
        rc_buffer basis = plain_basis(x, 80, rows - 80, centred);
        for (size_t i = 0; i < count + !centred; i++) {
            target y = listed(got, i);
            assert_close(rc_capacity_values(got, RC_CURVE_TARGETS)[i],
                         plain_capacity(basis, evaluate(UNIFORM, z, &y, 1), 80, 0, centred), 1e-10);
        }
        assert_same_curve(single, got, RC_CURVE_TARGETS, 2e-6);
    }
}

TEST(long_delays_and_many_states_agree_with_the_memory_curve) {
    rc_buffer z = draw(UNIFORM, 9000, 1, 1), x = draw(GAUSSIAN, 9000, 210, 2);
    rc_options options = WINDOW(1500);
    options.estimator = RC_ESTIMATOR_RAW, options.lags = 1500, options.horizon = 0;
    const rc_capacity *ipc = measure_trials(rc_capacity_ipc, z, x, 3, &options);
    const rc_capacity *memory = measure_trials(rc_capacity_memory, z, x, 3, &options);
    for (size_t k = 0; k <= 1500; k++)
        assert_close(rc_capacity_values(ipc, RC_CURVE_DELAY)[k],
                     rc_capacity_values(memory, RC_CURVE_MEMORY)[k], 1e-6);
}

TEST(planted_targets_are_found_under_each_law_in_any_units) {
    const char *const families[] = {"Legendre", "Hermite", "fitted to the input"};
    for (law kind = UNIFORM; kind <= EXPONENTIAL; kind++) {
        rc_buffer z = draw(kind, kind == EXPONENTIAL ? 40000 : 2000, 1, 3),
                  x = plant(kind, z, low_degrees, 8);
        for (size_t t = 0; t < z.rows; t++)
            z.data[t] = 2.5 + 0.3 * z.data[t];
        rc_options options = WINDOW(29, 19, 11, 7, 6, 5, 4);
        const rc_capacity *got = measure(rc_capacity_ipc, z, x, &options);
        assert_planted(got, low_degrees, 8, 0.05);
        assert_non_null(strstr(rc_capacity_method(got), families[kind]));
        const double by_delay[] = {2, 3, 3}, by_variables[] = {5, 2, 1};
        for (size_t i = 0; i < 3; i++) {
            assert_close(rc_capacity_values(got, RC_CURVE_DELAY)[i], by_delay[i], 0.1);
            assert_close(rc_capacity_values(got, RC_CURVE_VARIABLES)[i], by_variables[i], 0.1);
        }
    }
}

TEST(a_binary_input_has_parities_and_no_squares) {
    const target parities[] = {
        {{{0, 0, 1}}}, {{{0, 1, 1}, {0, 2, 1}}}, {{{0, 0, 1}, {0, 2, 1}, {0, 5, 1}}}};
    rc_buffer z = draw(BINARY, 5000, 1, 4), x = plant(BINARY, z, parities, 3);
    rc_options options = WINDOW(8, 8, 8);
    const rc_capacity *got = measure(rc_capacity_ipc, z, x, &options);
    assert_planted(got, parities, 3, 0.01);
    assert_close(rc_capacity_figure(got, RC_FIGURE_TARGETS), 9 + 36 + 84, 0);
    assert_planted(measure(rc_capacity_ipc, z, x, NULL), parities, 3, 0.02);
}

TEST(the_search_finds_products_across_channels) {
    const target across[] = {
        {{{1, 3, 1}}}, {{{0, 1, 1}, {1, 2, 1}}}, {{{0, 4, 2}, {1, 4, 1}, {2, 5, 1}}}};
    rc_buffer z = draw(UNIFORM, 4000, 3, 5);
    assert_planted(measure(rc_capacity_ipc, z, plant(UNIFORM, z, across, 3), NULL), across, 3,
                   0.01);
}

TEST(section_3_3_the_search_survives_delay_oscillation_and_missing_degrees) {
    const target scattered[] = {{{{0, 125, 1}}},
                                {{{0, 3, 1}, {0, 50, 1}}},
                                {{{0, 125, 3}, {0, 126, 2}}},
                                {{{0, 7, 9}}},
                                {{{0, 7, 11}}}};
    rc_buffer z = draw(UNIFORM, 8000, 1, 6);
    const rc_capacity *got = measure(rc_capacity_ipc, z, plant(UNIFORM, z, scattered, 5), NULL);
    assert_planted(got, scattered, 5, 0.01);
    assert_non_null(strstr(rc_capacity_notes(got), "accounted for"));

    rc_buffer echo = zeros(z.rows, 1); /* rings at every twelfth step, and is silent between */
    for (size_t t = 12; t < z.rows; t++)
        echo.data[t] = -0.7 * echo.data[t - 12] + polynomial(UNIFORM, 2, z.data[t]);
    got = measure(rc_capacity_ipc, z, echo, NULL);
    assert_close(of_degree(got, 2), 1, 0.01);
    assert_close(capacity_for(got, (target){{{0, 24, 2}}}), 0.51 * 0.49 * 0.49, 0.02);
}

TEST(the_search_reaches_every_channel_and_the_end_of_the_memory) {
    const target many[] = {{{{11, 2, 1}}}, {{{3, 0, 1}, {9, 1, 1}}}, {{{7, 1, 3}}}};
    rc_buffer z = draw(UNIFORM, 4000, 12, 20);
    assert_planted(measure(rc_capacity_ipc, z, plant(UNIFORM, z, many, 3), NULL), many, 3, 0.01);
    z = draw(UNIFORM, 500, 1, 21);
    assert_close(of_degree(measure(rc_capacity_ipc, z, delay_line(z, 0, 100), NULL), 1), 100, 0.01);
}

TEST(the_search_finds_simple_targets_that_stand_alone) {
    const target alone[] = {{{{0, 0, 1}}}, {{{0, 5, 29}}}, {{{0, 20, 1}, {0, 240, 1}}}};
    rc_buffer z = draw(UNIFORM, 14000, 1, 32);
    assert_planted(measure(rc_capacity_ipc, z, plant(UNIFORM, z, alone, 3), NULL), alone, 3, 0.01);

    const target across[] = {{{{17, 2, 1}, {33, 9, 1}}}};
    z = draw(UNIFORM, 1000, 40, 33);
    assert_planted(measure(rc_capacity_ipc, z, plant(UNIFORM, z, across, 1), NULL), across, 1,
                   0.01);

    z = draw(BINARY, 3000, 1, 34);
    rc_buffer parity = zeros(z.rows, 1);
    for (size_t t = 23; t < z.rows; t++)
        parity.data[t] = fmod(rc_sum(z.data + t - 23, 20), 2);
    assert_close(of_degree(measure(rc_capacity_ipc, z, parity, NULL), 20), 1, 0.02);
}

/* No widening holds these products: only steps from one to the next lead to the last. */
TEST(the_search_follows_a_chain_of_neighbours) {
    target chain[36];
    for (uint32_t k = 0; k < 36; k++)
        chain[k] = (target){{{0, 0, 1}, {0, 1, 1}, {0, 2, 1}, {0, 3, 1}, {0, 4 + k, 1}}};
    rc_buffer z = draw(BINARY, 3000, 1, 37);
    assert_planted(measure(rc_capacity_ipc, z, plant(BINARY, z, chain, 36), NULL), chain, 36, 0.05);
}

TEST(a_fit_in_single_precision_agrees_with_one_in_double) {
    rc_buffer z = draw(UNIFORM, 6000, 1, 38), x = reservoir(z, 20, 0.8);
    rc_options options = WINDOW(50, 0, 20);
    const rc_capacity *single = measure(rc_capacity_ipc, z, x, &options);
    options.precision = RC_PRECISION_DOUBLE;
    assert_true(rc_capacity_length(single, RC_CURVE_TARGETS) > 400);
    assert_same_curve(single, measure(rc_capacity_ipc, z, x, &options), RC_CURVE_TARGETS, 2e-6);
}

/* A capacity's sampling error is up to 1 / sqrt(rows), or 5e-3 here. */
TEST(fixed_point_errs_by_far_less_than_the_sample) {
    const law laws[] = {UNIFORM, BINARY, GAUSSIAN};
    for (size_t i = 0; i < sizeof laws / sizeof *laws; i++) {
        rc_buffer z = draw(laws[i], 40000, 1, 39), x = reservoir(z, 7, 0.8);
        rc_options options = WINDOW(30, 0, 10);
        options.significance = i ? RC_SIGNIFICANCE_JOINT : RC_SIGNIFICANCE_AUTOMATIC;
        const rc_capacity *fixed = measure(rc_capacity_ipc, z, x, &options);
        options.precision = RC_PRECISION_DOUBLE;
        assert_same_curve(fixed, measure(rc_capacity_ipc, z, x, &options), RC_CURVE_TARGETS, 3e-6);
    }
}

TEST(the_search_names_the_cap_that_stopped_it) {
    rc_buffer z = draw(UNIFORM, 6000, 1, 35), x = zeros(z.rows, 1);
    for (size_t t = 0; t < z.rows; t++)
        x.data[t] = sin(32 * z.data[t]);
    const rc_capacity *got = measure(rc_capacity_ipc, z, x, NULL);
    assert_non_null(strstr(rc_capacity_notes(got), "no degree above 30"));
    z = draw(UNIFORM, 900, 1, 36);
    x = zeros(z.rows, 21); /* the last squares lie beyond a third of the rows */
    for (size_t k = 0; k < x.columns; k++)
        for (size_t t = 0; t < z.rows; t++)
            RC_AT(x, t, k) = pow(z.data[(t + z.rows - 290 - k) % z.rows], 2);
    got = measure(rc_capacity_ipc, z, x, NULL);
    assert_non_null(strstr(rc_capacity_notes(got), "no delay above"));
}

TEST(exact_targets_with_heavy_tails_keep_their_degree) {
    const target wild[] = {{{{0, 1, 5}}}, {{{0, 2, 6}}}};
    rc_buffer z = draw(GAUSSIAN, 50000, 1, 22);
    rc_options options = WINDOW(4, 4, 4, 4, 4, 4);
    options.basis = RC_BASIS_HERMITE, options.scale = 1;
    const rc_capacity *got = measure(rc_capacity_ipc, z, plant(GAUSSIAN, z, wild, 2), &options);
    assert_close(of_degree(got, 5), 1, 0.02);
    assert_close(of_degree(got, 6), 1, 0.02);
}

TEST(drifting_states_do_not_cost_the_search_its_rows) {
    rc_buffer z = draw(UNIFORM, 6000, 1, 19), x = evaluate(UNIFORM, z, low_degrees, 3);
    for (size_t t = 0; t < z.rows; t++)
        RC_AT(x, t, 2) = sqrt((double)t);
    assert_between(rc_capacity_figure(measure(rc_capacity_ipc, z, x, NULL), RC_FIGURE_ROWS), 5800,
                   6000);
}

TEST(the_search_says_why_it_stopped) {
    rc_buffer z = draw(UNIFORM, 3000, 1, 7), x = reservoir(z, 10, 1.5);
    rc_options options = DEFAULTS;
    options.budget = 3000;
    const rc_capacity *got = measure(rc_capacity_ipc, z, x, &options);
    assert_true(rc_capacity_limits(got) & RC_LIMIT_BUDGET);
    assert_between(rc_capacity_figure(got, RC_FIGURE_TARGETS), 1000, 3000);
    got = measure(rc_capacity_ipc, z, zeros(3000, 2), NULL);
    assert_close(rc_capacity_total(got, RC_CURVE_DEGREE), 0, 0);
    options = WINDOW(3, 3);
    assert_true(rc_capacity_limits(measure(rc_capacity_ipc, z, x, &options)) & RC_LIMIT_LAGS);
}

TEST(unrelated_states_have_no_capacity_however_heavy_the_tails) {
    size_t false_targets = 0;
    for (law kind = UNIFORM; kind <= SPIKES; kind++) {
        rc_buffer x = reservoir(draw(kind, 1500, 1, 8), 12, 0.7);
        const rc_capacity *got = measure(rc_capacity_ipc, draw(kind, 1500, 1, 9), x, NULL);
        false_targets += rc_capacity_length(got, RC_CURVE_TARGETS);
        assert_non_null(strstr(rc_capacity_notes(got), "nothing more is detectable"));
    }
    assert_in_range(false_targets, 0, 2); /* 45 degrees at a level of 0.01 */
}

TEST(each_test_of_significance_keeps_the_planted_targets) {
    rc_buffer z = draw(UNIFORM, 5000, 1, 10), x = plant(UNIFORM, z, low_degrees, 8);
    for (rc_significance test = RC_SIGNIFICANCE_ONE_PASS; test <= RC_SIGNIFICANCE_SURROGATES;
         test++) {
        rc_options options = WINDOW(20, 10, 5);
        options.significance = test;
        const rc_capacity *got = measure(rc_capacity_ipc, z, x, &options);
        for (size_t i = 0; i < 8; i++)
            assert_close(capacity_for(got, low_degrees[i]), 1, 1e-4);
        assert_close(rc_capacity_total(got, RC_CURVE_TARGETS), 8, 0.05);
        if (test == RC_SIGNIFICANCE_CHI_SQUARED) /* from a table: P(chi^2(8) > 31.828) = 1e-4 */
            assert_close(rc_capacity_figure(got, RC_FIGURE_CHANCE), 2 * 31.828 / 4980, 1e-6);
    }
}

/* A state a y + noise of unit variance has capacity a^2 / (1 + a^2) for y. */
TEST(capacities_are_unbiased_and_their_errors_cover) {
    enum {
        RUNS = 40
    };
    for (rc_significance test = RC_SIGNIFICANCE_ONE_PASS; test <= RC_SIGNIFICANCE_JOINT; test++) {
        double mean = 0, covered = 0, totals_covered = 0;
        for (uint64_t seed = 0; seed < RUNS; seed++) {
            rc_buffer z = draw(UNIFORM, 1500, 1, seed), y = evaluate(UNIFORM, z, low_degrees, 8);
            rc_buffer x = draw(GAUSSIAN, 1500, 30, seed);
            for (size_t t = 0; t < z.rows; t++)
                for (size_t i = 0; i < 8; i++)
                    RC_AT(x, t, i) += RC_AT(y, t, i);
            rc_options options = WINDOW(4, 4, 4);
            options.significance = test;
            const rc_capacity *got = measure(rc_capacity_ipc, z, x, &options);
            double miss = rc_capacity_total(got, RC_CURVE_TARGETS) - 4;
            mean += miss / RUNS;
            totals_covered += fabs(miss) < 2 * rc_capacity_total_error(got, RC_CURVE_TARGETS);
            for (size_t i = 0; i < rc_capacity_length(got, RC_CURVE_TARGETS); i++)
                covered += fabs(rc_capacity_values(got, RC_CURVE_TARGETS)[i] - 0.5) <
                           2 * rc_capacity_errors(got, RC_CURVE_TARGETS)[i];
        }
        assert_close(mean, 0, 0.04); /* the raw total is 0.08 too high */
        assert_between(covered / (8 * RUNS), 0.9, 0.99);
        assert_between(totals_covered / RUNS, 0.85, 1);
    }
}

/* The input's sample variance moves every delay's capacity the same way. */
TEST(the_error_of_a_total_allows_for_a_long_memory) {
    enum {
        RUNS = 40,
        N = 60
    };
    double misses = 0, errors = 0;
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        rc_buffer z = draw(UNIFORM, 2500, 1, seed), x = delay_line(z, 0, N);
        rc_buffer noise = draw(GAUSSIAN, z.rows, N, seed);
        for (size_t i = 0; i < z.rows * N; i++)
            x.data[i] += 0.1 * noise.data[i];
        rc_options options = WINDOW(N);
        const rc_capacity *got = measure(rc_capacity_ipc, z, x, &options);
        misses += pow(rc_capacity_total(got, RC_CURVE_TARGETS) - N / 1.03, 2);
        errors += pow(rc_capacity_total_error(got, RC_CURVE_TARGETS), 2);
    }
    assert_between(sqrt(errors / misses), 0.67, 1.5);
}

/* Each of 200 taps holds a fifth of its signal, and chance adds a sixth of the rest. */
TEST(many_noisy_states_have_no_bias) {
    enum {
        RUNS = 12,
        N = 200
    };
    double mean = 0;
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        rc_buffer z = draw(BINARY, 1800, 1, seed), x = delay_line(z, 0, N);
        rc_buffer noise = draw(GAUSSIAN, z.rows, N, seed);
        for (size_t i = 0; i < z.rows * N; i++)
            x.data[i] += noise.data[i];
        rc_options options = WINDOW(N);
        mean += rc_capacity_total(measure(rc_capacity_ipc, z, x, &options), RC_CURVE_DEGREE) / RUNS;
    }
    assert_close(mean, N / 5.0, 0.6);
}

TEST(channels_of_noise_hide_no_capacity) {
    rc_buffer z = draw(UNIFORM, 4000, 1, 24), x = reservoir(z, 10, 0.7);
    rc_buffer wider = draw(GAUSSIAN, z.rows, 12, 25);
    rc_copy(rc_buffer_part(wider, 0, 0, z.rows, 10), rc_readable(x));
    rc_options options = WINDOW(40, 0, 20, 0, 7);
    const rc_capacity *got = measure(rc_capacity_ipc, z, wider, &options);
    double clean = rc_capacity_total(measure(rc_capacity_ipc, z, x, &options), RC_CURVE_DEGREE);
    assert_close(rc_capacity_total(got, RC_CURVE_DEGREE), clean, 0.04);
    for (size_t i = 0; i < rc_capacity_length(got, RC_CURVE_TARGETS); i++)
        assert_true(rc_capacity_values(got, RC_CURVE_TARGETS)[i] > 0);
}

static rc_buffer spikes(size_t rows, size_t count, uint64_t seed) {
    rc_buffer series = zeros(rows, 1), offsets = draw(UNIFORM, count, 1, seed);
    for (size_t i = 0; i < count; i++)
        series.data[(size_t)((i + 1.5 + 0.4 * offsets.data[i]) * rows / (count + 2.0))] = 1;
    return series;
}

TEST(rare_spikes_keep_their_degree_or_are_refused) {
    rc_options options = WINDOW(30, 12, 12, 12);
    rc_buffer z = spikes(5000, 20, 26);
    const rc_capacity *got = measure(rc_capacity_ipc, z, delay_line(z, 0, 10), &options);
    assert_close(of_degree(got, 1), 10, 1e-6);
    assert_int_equal(rc_capacity_length(got, RC_CURVE_TARGETS), 10);
    z = spikes(5000, 8, 26);
    assert_refused(attempt(rc_capacity_ipc, z, delay_line(z, 0, 10), 1, &options), RC_ERROR_DATA,
                   "too few events");
}

TEST(a_recording_that_could_show_nothing_is_refused) {
    rc_buffer z = draw(UNIFORM, 130, 1, 27), x = draw(GAUSSIAN, 130, 80, 28);
    rc_options options = WINDOW(5, 5);
    assert_refused(attempt(rc_capacity_ipc, z, x, 1, &options), RC_ERROR_DATA,
                   "states, would show");
    x.columns = 4;
    assert_close(rc_capacity_low(measure(rc_capacity_ipc, z, x, &options), RC_CURVE_DEGREE), 0, 0);
}

/* The state spreads a capacity of 1/2 over 400 delays, each far too weak to list. */
TEST(the_interval_holds_what_is_too_weak_to_list) {
    rc_buffer z = draw(BINARY, 4000, 1, 29), signs = draw(BINARY, 400, 1, 30);
    rc_buffer x = draw(GAUSSIAN, z.rows, 1, 31);
    for (size_t t = 400; t < z.rows; t++)
        for (size_t k = 0; k < 400; k++)
            x.data[t] += (2 * signs.data[k] - 1) * (2 * z.data[t - k] - 1) / 20;
    rc_options options = WINDOW(400);
    const rc_capacity *got = measure(rc_capacity_ipc, z, x, &options);
    assert_between(rc_capacity_low(got, RC_CURVE_DELAY), 0, 0.3);
    /* With equal signs the sum would err by 1.5 x 0.5 x sqrt(2 x 267 / 3600) = 0.29. */
    assert_between(rc_capacity_high(got, RC_CURVE_DELAY), 0.5, 0.99);
    assert_between(rc_capacity_errors(got, RC_CURVE_DEGREE)[0], (0.5 - of_degree(got, 1)) / 2, 0.6);
    got = measure(rc_capacity_ipc, z, x, NULL);
    assert_close(rc_capacity_high(got, RC_CURVE_DELAY), 1, 0);
    assert_close(rc_capacity_figure(got, RC_FIGURE_BOUND), 1, 0);
    options.estimator = RC_ESTIMATOR_RAW;
    assert_true(isnan(rc_capacity_low(measure(rc_capacity_ipc, z, x, &options), RC_CURVE_DELAY)));
}

TEST(results_do_not_depend_on_the_threads) {
    rc_buffer z = draw(GAUSSIAN, 5000, 1, 14), x = reservoir(z, 22, 0.3);
    rc_options options = WINDOW(40, 20, 12, 4, 4);
    options.threads = 1;
    const rc_capacity *alone = measure(rc_capacity_ipc, z, x, &options);
    for (options.threads = 2; options.threads < 8; options.threads += 5)
        assert_same_curve(measure(rc_capacity_ipc, z, x, &options), alone, RC_CURVE_TARGETS, 0);
}

TEST(dependent_input_is_refused_with_the_cause) {
    rc_buffer x = draw(GAUSSIAN, 3000, 3, 15), z = zeros(3000, 1);
    rc_options options = DEFAULTS;
    options.hold = 1;
    for (size_t t = 0; t < z.rows; t++)
        z.data[t] = x.data[t / 4];
    assert_refused(attempt(rc_capacity_ipc, z, x, 1, &options), RC_ERROR_DATA,
                   "held for several rows");
    z.data[0] = 0.1234; /* the logistic map is uncorrelated, yet deterministic */
    for (size_t t = 1; t < z.rows; t++)
        z.data[t] = 4 * z.data[t - 1] * (1 - z.data[t - 1]);
    assert_refused(attempt(rc_capacity_ipc, z, x, 1, NULL), RC_ERROR_DATA, "serially dependent");
    z = draw(UNIFORM, 3000, 2, 17);
    for (size_t t = 9; t < z.rows; t++)
        RC_AT(z, t, 1) *= RC_AT(z, t - 9, 0);
    assert_refused(attempt(rc_capacity_ipc, z, x, 1, NULL), RC_ERROR_DATA, "at lag 9");
}

TEST(bits_from_a_shift_register_are_refused_where_products_would_coincide) {
    rc_buffer z = draw(BINARY, 3000, 1, 23);
    for (size_t t = 15; t < z.rows; t++)
        z.data[t] = z.data[t - 14] != z.data[t - 15];
    rc_buffer x = delay_line(z, 0, 4);
    rc_options options = WINDOW(15, 2);
    assert_refused(attempt(rc_capacity_ipc, z, x, 1, NULL), RC_ERROR_DATA, "shift register");
    assert_refused(attempt(rc_capacity_ipc, z, x, 1, &options), RC_ERROR_DATA, "below 15");
    options = WINDOW(14, 14, 14);
    assert_close(of_degree(measure(rc_capacity_ipc, z, x, &options), 1), 4, 1e-4);
}

TEST(requests_that_cannot_be_met_are_refused) {
    rc_buffer z = draw(UNIFORM, 3000, 1, 18), x = reservoir(z, 3, 0.5);
    rc_options options = WINDOW(5, 5);
    options.basis = RC_BASIS_LEGENDRE, options.scale = 1.2;
    assert_refused(attempt(rc_capacity_ipc, z, x, 1, &options), RC_ERROR_DATA, "not uniform");
    options.basis = RC_BASIS_HERMITE, options.scale = 0;
    assert_refused(attempt(rc_capacity_ipc, z, x, 1, &options), RC_ERROR_DATA, "not Gaussian");
    options = WINDOW(999, 999, 999);
    assert_refused(attempt(rc_capacity_ipc, z, x, 1, &options), RC_ERROR_LIMIT, "1.67e+08 targets");
    options = DEFAULTS, options.estimator = RC_ESTIMATOR_RAW;
    assert_refused(attempt(rc_capacity_ipc, z, x, 1, &options), RC_ERROR_ARGUMENT, "need a window");
    options.estimator = RC_ESTIMATOR_HELD_OUT;
    assert_refused(attempt(rc_capacity_ipc, z, x, 1, &options), RC_ERROR_UNSUPPORTED,
                   "memory only");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(equations_1_10_and_2_1_hold_for_every_raw_target),
        CASE(long_delays_and_many_states_agree_with_the_memory_curve),
        CASE(planted_targets_are_found_under_each_law_in_any_units),
        CASE(a_binary_input_has_parities_and_no_squares),
        CASE(the_search_finds_products_across_channels),
        CASE(section_3_3_the_search_survives_delay_oscillation_and_missing_degrees),
        CASE(the_search_reaches_every_channel_and_the_end_of_the_memory),
        CASE(the_search_finds_simple_targets_that_stand_alone),
        CASE(the_search_follows_a_chain_of_neighbours),
        CASE(a_fit_in_single_precision_agrees_with_one_in_double),
        CASE(fixed_point_errs_by_far_less_than_the_sample),
        CASE(the_search_names_the_cap_that_stopped_it),
        CASE(exact_targets_with_heavy_tails_keep_their_degree),
        CASE(drifting_states_do_not_cost_the_search_its_rows),
        CASE(the_search_says_why_it_stopped),
        CASE(unrelated_states_have_no_capacity_however_heavy_the_tails),
        CASE(each_test_of_significance_keeps_the_planted_targets),
        CASE(capacities_are_unbiased_and_their_errors_cover),
        CASE(the_error_of_a_total_allows_for_a_long_memory),
        CASE(many_noisy_states_have_no_bias),
        CASE(channels_of_noise_hide_no_capacity),
        CASE(rare_spikes_keep_their_degree_or_are_refused),
        CASE(a_recording_that_could_show_nothing_is_refused),
        CASE(the_interval_holds_what_is_too_weak_to_list),
        CASE(results_do_not_depend_on_the_threads),
        CASE(dependent_input_is_refused_with_the_cause),
        CASE(bits_from_a_shift_register_are_refused_where_products_would_coincide),
        CASE(requests_that_cannot_be_met_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
