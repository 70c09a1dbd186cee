#include "recordings.h"

static rc_options lags_and_horizon(size_t lags, size_t horizon, rc_estimator kind) {
    rc_options options = DEFAULTS;
    options.lags = lags, options.horizon = horizon, options.estimator = kind;
    return options;
}

TEST(lemma_3_2_raw_curves_are_least_squares) {
    const size_t sizes[][3] = {{1, 301, 3}, {20, 3000, 90}, {37, 1003, 20}};
    for (size_t s = 0; s < 3; s++) {
        size_t rows = sizes[s][1], lags = sizes[s][2];
        rc_buffer z = draw(UNIFORM, rows, 1, s), x = reservoir(z, sizes[s][0], 0.7);
        rc_options options = lags_and_horizon(lags, 7, RC_ESTIMATOR_RAW);
        options.washout = 100;
        const rc_capacity *got = measure(rc_capacity_memory, z, x, &options);
        rc_buffer basis = plain_basis(x, 100, rows - 107, true);
        for (size_t k = 0; k <= lags; k++)
            assert_close(rc_capacity_values(got, RC_CURVE_MEMORY)[k],
                         plain_capacity(basis, z, 100 - k, 0, true), 1e-9);
        for (size_t k = 1; k <= 7; k++)
            assert_close(rc_capacity_values(got, RC_CURVE_FORECAST)[k - 1],
                         plain_capacity(basis, z, 100 + k, 0, true), 1e-9);
        assert_close(rc_capacity_figure(got, RC_FIGURE_ROWS), rows - 107.0, 0);
    }
}

static rc_buffer rotation(size_t n, uint64_t seed) {
    rc_buffer q = zeros(n, n);
    assert_success(rc_generate(RC_GENERATOR_ORTHOGONAL, 0, seed, &q));
    return q;
}

static rc_buffer changed_states(rc_buffer x, int change) {
    size_t n = x.columns;
    rc_buffer map = zeros(n, change == 3 ? n + 4 : n);
    for (size_t j = 0; j < n; j++)
        RC_AT(map, j, j) = change == 0   ? pow(1e-10, j / (n - 1.0))
                           : change == 1 ? pow(1e30, j - 9.5)
                                         : 1;
    if (change == 3) /* a copy, a difference, a zero and, below, a constant */
        RC_AT(map, 2, n) = RC_AT(map, 0, n + 1) = 1, RC_AT(map, 1, n + 1) = -1;
    rc_buffer y = product(x, change ? map : product(product(rotation(n, 1), map), rotation(n, 2)));
    for (size_t t = 0; t < y.rows; t++)
        for (size_t j = 0; j < y.columns; j++)
            RC_AT(y, t, j) += change == 2 ? 1e6 : j == n + 3 ? 0.1 : 0;
    if (change < 4)
        return y;
    rc_buffer reversed = {zeros(y.rows, n).data + y.rows * n - 1, y.rows, n, -1,
                          -(ptrdiff_t)y.rows};
    rc_copy(change == 4 ? reversed
                        : (reversed = rc_column_major_buffer(zeros(y.rows, n).data, y.rows, n)),
            rc_readable(y));
    return reversed;
}

TEST(lemma_3_3_an_injective_affine_map_changes_nothing) {
    rc_buffer z = draw(UNIFORM, 3000, 1, 1), x = reservoir(z, 20, 0.7);
    rc_options options = lags_and_horizon(50, 2, RC_ESTIMATOR_CORRECTED);
    const rc_capacity *plain = measure(rc_capacity_memory, z, x, &options);
    for (int change = 0; change < 6; change++) {
        const rc_capacity *got =
            measure(rc_capacity_memory, z, changed_states(x, change), &options);
        assert_close(rc_capacity_figure(got, RC_FIGURE_RANK), 20, 0);
        assert_same_curve(got, plain, RC_CURVE_MEMORY, change == 0 ? 1e-5 : 1e-8);
        assert_close(rc_capacity_total_error(got, RC_CURVE_MEMORY),
                     rc_capacity_total_error(plain, RC_CURVE_MEMORY), 1e-4);
    }
    for (size_t t = 0; t < z.rows; t++)
        z.data[t] = 1e200 * (z.data[t] + 1000);
    assert_same_curve(measure(rc_capacity_memory, z, x, &options), plain, RC_CURVE_MEMORY, 1e-10);
}

/* A delay line of n states under AR(1) input has MC = n + phi^2 / (1 - phi^2), and FC = that - n.
 */
TEST(totals_are_unbiased_and_their_errors_cover) {
    enum {
        RUNS = 60
    };
    for (int correlated = 0; correlated < 2; correlated++) {
        double phi = 0.8 * correlated, tail = phi * phi / (1 - phi * phi), mean[2] = {0}, raw = 0;
        size_t covered = 0;
        for (uint64_t seed = 0; seed < RUNS; seed++) {
            rc_buffer z = autoregressive(phi, 3000, seed), x = delay_line(z, 0, 10);
            rc_options options = lags_and_horizon(150, 150, RC_ESTIMATOR_CORRECTED);
            const rc_capacity *got = measure(rc_capacity_memory, z, x, &options);
            for (rc_curve curve = RC_CURVE_MEMORY; curve <= RC_CURVE_FORECAST; curve++) {
                double miss =
                    rc_capacity_total(got, curve) - tail - (curve == RC_CURVE_MEMORY ? 10 : 0);
                mean[curve] += miss / RUNS;
                covered += fabs(miss) < 2 * rc_capacity_total_error(got, curve);
            }
            assert_int_equal(!!(rc_capacity_limits(got) & RC_LIMIT_CORRELATED_INPUT), correlated);
            options.estimator = RC_ESTIMATOR_RAW;
            raw +=
                rc_capacity_total(measure(rc_capacity_memory, z, x, &options), RC_CURVE_FORECAST) /
                RUNS;
        }
        assert_true(raw > tail + 0.5);
        assert_close(mean[0], 0, correlated ? 0.15 : 0.05);
        assert_close(mean[1], 0, correlated ? 0.15 : 0.05);
        assert_between(covered / (2.0 * RUNS), 0.88, 1);
    }
}

/* Eight pairs of slow modes have MC = 16. Taking off rank / rows alone would fall short of it. */
TEST(a_slow_system_is_unbiased_on_a_short_recording) {
    enum {
        RUNS = 100
    };
    double mean = 0, naive = 0;
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        rc_buffer z = draw(UNIFORM, 3000, 1, seed), x = zeros(z.rows, 16);
        for (size_t t = 1; t < z.rows; t++)
            for (size_t j = 0; j < 16; j += 2) {
                double c = 0.99 * cos(0.02 * (j + 2.0)), s = 0.99 * sin(0.02 * (j + 2.0));
                const double *before = &RC_AT(x, t - 1, j);
                RC_AT(x, t, j) = c * before[0] - s * before[1] + z.data[t];
                RC_AT(x, t, j + 1) = s * before[0] + c * before[1];
            }
        rc_options options = lags_and_horizon(600, 0, RC_ESTIMATOR_CORRECTED);
        mean +=
            rc_capacity_total(measure(rc_capacity_memory, z, x, &options), RC_CURVE_MEMORY) / RUNS;
        options.estimator = RC_ESTIMATOR_RAW;
        double raw =
            rc_capacity_total(measure(rc_capacity_memory, z, x, &options), RC_CURVE_MEMORY);
        naive += (raw - 601 * 16 / 2400.0) / (1 - 16 / 2400.0) / RUNS;
    }
    assert_close(mean, 16, 0.4); /* the mean's own error is 0.13 */
    assert_between(naive, 0, 15.4);
}

TEST(one_unrelated_lag_in_a_hundred_passes_the_chance_level) {
    rc_options options = lags_and_horizon(3000, 0, RC_ESTIMATOR_CORRECTED);
    const rc_capacity *got = measure(rc_capacity_memory, draw(UNIFORM, 9000, 1, 1),
                                     draw(GAUSSIAN, 9000, 6, 2), &options);
    double above = 0;
    for (size_t k = 0; k <= 3000; k++)
        above +=
            rc_capacity_values(got, RC_CURVE_MEMORY)[k] > rc_capacity_figure(got, RC_FIGURE_CHANCE);
    assert_close(above, 30, 3 * sqrt(30));
    above = 0, options.lags = 999;
    for (uint64_t seed = 0; seed < 30; seed++) { /* correlated lags pass it in runs */
        rc_buffer x = delay_line(autoregressive(0.8, 9000, seed + 100), 0, 6);
        got = measure(rc_capacity_memory, autoregressive(0.8, 9000, seed), x, &options);
        for (size_t k = 0; k < 1000; k++)
            above += rc_capacity_values(got, RC_CURVE_MEMORY)[k] >
                     rc_capacity_figure(got, RC_FIGURE_CHANCE);
    }
    assert_between(above / 30000, 0.004, 0.02);
}

TEST(default_lags_cross_a_silent_stretch_and_follow_a_slow_tail) {
    rc_buffer z = draw(UNIFORM, 40000, 1, 3), slow = zeros(z.rows, 1);
    const rc_capacity *got = measure(rc_capacity_memory, z, delay_line(z, 400, 3), NULL);
    assert_close(rc_capacity_total(got, RC_CURVE_MEMORY), 3, 0.05);
    assert_between((double)rc_capacity_length(got, RC_CURVE_MEMORY), 403, 700);
    assert_int_equal(rc_capacity_limits(got), 0);
    got = measure(rc_capacity_memory, z, delay_line(z, 1400, 3), NULL);
    assert_close(rc_capacity_total(got, RC_CURVE_MEMORY), 3, 0.05);
    for (size_t t = 1; t < z.rows; t++)
        slow.data[t] = 0.998 * slow.data[t - 1] + z.data[t];
    got = measure(rc_capacity_memory, z, slow, NULL);
    assert_close(1 - pow(0.998, 2.0 * rc_capacity_length(got, RC_CURVE_MEMORY)), 1, 0.05);
    rc_options options = lags_and_horizon(20, RC_UNSET, RC_ESTIMATOR_CORRECTED);
    assert_int_equal(rc_capacity_limits(measure(rc_capacity_memory, z, slow, &options)),
                     RC_LIMIT_LAGS);

    z = autoregressive(0.9, 100000, 4);
    got = measure(rc_capacity_memory, z, z, NULL);
    assert_close(rc_capacity_total(got, RC_CURVE_MEMORY), 1 / 0.19, 0.4);
    assert_close(rc_capacity_total(got, RC_CURVE_FORECAST), 0.81 / 0.19, 0.4);
    options = lags_and_horizon(60, 2, RC_ESTIMATOR_CORRECTED);
    assert_non_null(strstr(rc_capacity_notes(measure(rc_capacity_memory, z, z, &options)),
                           "forecasting curve"));
}

/* Fills the weights of the last channel's readout, and its outputs in rows `first` up to `end`. */
static void apply_readout(const rc_capacity *capacity, ptrdiff_t lag, rc_buffer z, rc_buffer x,
                          size_t first, size_t end, rc_buffer weights, rc_buffer outputs) {
    double offset;
    assert_success(rc_capacity_readout(capacity, z.columns - 1, lag, &weights, &offset));
    for (size_t t = first; t < end; t++) {
        outputs.data[t] = offset;
        for (size_t j = 0; j < x.columns; j++)
            outputs.data[t] += weights.data[j] * RC_AT(x, t, j);
    }
}

/* A readout is optimal when its errors are orthogonal to the constant and to each state; with a
 * ridge, their products with the states are the penalty times the weights. */
static void assert_optimal(const rc_capacity *got, ptrdiff_t lag, rc_buffer z, rc_buffer x,
                           size_t first, size_t end, double penalty) {
    rc_buffer weights = zeros(1, x.columns), outputs = zeros(x.rows, 1);
    apply_readout(got, lag, z, x, first, end, weights, outputs);
    for (size_t j = 0; j <= x.columns; j++) {
        double sum = 0;
        for (size_t t = first; t < end; t++)
            sum += (RC_AT(z, (ptrdiff_t)t - lag, z.columns - 1) - outputs.data[t]) *
                   (j < x.columns ? RC_AT(x, t, j) : 1);
        assert_close(sum, j < x.columns ? penalty * weights.data[j] : 0, 1e-7);
    }
}

TEST(equations_6_3_and_6_4_give_the_best_readouts) {
    rc_buffer z = draw(EXPONENTIAL, 1000, 2, 5), x = reservoir(z, 9, 0.3);
    rc_options options = lags_and_horizon(6, 2, RC_ESTIMATOR_CORRECTED);
    for (int singular = 0; singular < 2; singular++) {
        rc_buffer states = singular ? changed_states(x, 3) : x, weights = zeros(states.columns, 1);
        const rc_capacity *got = measure(rc_capacity_memory, z, states, &options);
        for (ptrdiff_t lag = -2; lag <= 6; lag++)
            assert_optimal(got, lag, z, states, 6, 998, 0);
        double offset;
        assert_refused(rc_capacity_readout(got, 0, 7, &weights, &offset), RC_ERROR_ARGUMENT,
                       "-2 to 6");
        assert_refused(rc_capacity_readout(got, 2, 0, &weights, &offset), RC_ERROR_ARGUMENT,
                       "channel 2");
    }
}

TEST(a_readout_serves_as_a_systems_own) {
    rc_system *line, *reading;
    rc_input *input;
    rc_filter *filter;
    rc_buffer weights = zeros(4, 1), z = draw(UNIFORM, 50, 1, 1), outputs = zeros(50, 1);
    rc_array series = rc_readable(z), given = rc_readable(weights);
    double offset;
    assert_success(rc_linear_design(&line, 4, 4, 0)); /* a delay line */
    assert_success(rc_input_uniform(&input, 1, 2, 3));
    assert_success(rc_capacity_system_memory(&results[result_count], line, input, NULL));
    assert_success(rc_capacity_readout(results[result_count++], 0, 2, &weights, &offset));
    assert_success(
        rc_system_with_readout(&reading, line, &given, &(rc_array){&offset, 1, 1, 1, 1}));
    assert_success(rc_filter_create(&filter, reading, 0));
    assert_success(rc_filter_run(filter, &series, NULL, &outputs, NULL));
    for (size_t t = 2; t < 50; t++)
        assert_close(outputs.data[t], z.data[t - 2], 1e-10);
    rc_filter_free(filter);
    rc_input_free(input);
    rc_system_free(reading);
    rc_system_free(line);
}

TEST(the_held_out_score_is_a_ridge_readouts_squared_correlation) {
    rc_buffer z = draw(UNIFORM, 1010, 1, 6), x = reservoir(z, 12, 0.5);
    rc_options options = lags_and_horizon(10, 0, RC_ESTIMATOR_HELD_OUT);
    options.ridge = 0.5, options.test_share = 0.3;
    const rc_capacity *got = measure(rc_capacity_memory, z, x, &options);
    for (size_t lag = 0; lag <= 10; lag++) {
        rc_buffer outputs = zeros(x.rows, 1);
        assert_optimal(got, (ptrdiff_t)lag, z, x, 10, 710, 0.5);
        apply_readout(got, (ptrdiff_t)lag, z, x, 710, 1010, zeros(12, 1), outputs);
        assert_close(rc_capacity_values(got, RC_CURVE_MEMORY)[lag],
                     plain_capacity(plain_basis(outputs, 710, 300, true), z, 710 - lag, 0, true),
                     1e-10);
    }
    assert_null(rc_capacity_errors(got, RC_CURVE_MEMORY));
    options.test_share = 0.001;
    assert_refused(attempt(rc_capacity_memory, z, x, 1, &options), RC_ERROR_DATA, "test share");
}

TEST(lags_never_cross_a_border_between_trials) {
    rc_buffer z = draw(UNIFORM, 2000, 1, 7), x = delay_line(z, 0, 5);
    for (size_t t = 0; t < z.rows; t++)
        for (size_t j = t % 50 + 1; j < 5; j++)
            RC_AT(x, t, j) = 0; /* each trial starts afresh */
    rc_options options = lags_and_horizon(4, 1, RC_ESTIMATOR_RAW);
    const rc_capacity *got = measure_trials(rc_capacity_memory, z, x, 40, &options);
    assert_close(rc_capacity_total(got, RC_CURVE_MEMORY), 5, 1e-12);
    assert_close(rc_capacity_figure(got, RC_FIGURE_ROWS), 40 * 45, 0);
    assert_close(
        rc_capacity_total(measure_trials(rc_capacity_memory, z, x, 40, NULL), RC_CURVE_MEMORY), 5,
        0.05);
}

TEST(results_do_not_depend_on_the_threads) {
    rc_buffer z = autoregressive(0.5, 20000, 9), x = changed_states(reservoir(z, 20, 0.5), 0);
    rc_options options = DEFAULTS;
    options.threads = 1;
    const rc_capacity *alone = measure(rc_capacity_memory, z, x, &options);
    options.threads = 5;
    assert_same_curve(measure(rc_capacity_memory, z, x, &options), alone, RC_CURVE_MEMORY, 0);
}

TEST(notes_name_what_limits_a_result) {
    rc_buffer z = draw(UNIFORM, 500, 1, 10), x = zeros(500, 40);
    const rc_capacity *got = measure(rc_capacity_memory, z, x, NULL);
    assert_close(rc_capacity_total(got, RC_CURVE_MEMORY), 0, 0);
    assert_non_null(strstr(rc_capacity_notes(got), "constant"));
    for (size_t t = 1; t < 500; t++)
        for (size_t j = 0; j < 40; j++)
            RC_AT(x, t, j) = j / 80.0 * RC_AT(x, t - 1, j) + z.data[t];
    assert_true(rc_capacity_limits(measure(rc_capacity_memory, z, x, NULL)) &
                RC_LIMIT_CONDITIONING);
    assert_true(
        rc_capacity_limits(measure(rc_capacity_memory, z, draw(UNIFORM, 500, 100, 1), NULL)) &
        RC_LIMIT_SAMPLES);
}

TEST(bad_recordings_are_refused_with_the_cause) {
    const estimator jobs[] = {rc_capacity_memory, rc_capacity_ipc};
    for (size_t i = 0; i < 2; i++) {
        rc_buffer z = draw(UNIFORM, 400, 1, 11), x = reservoir(z, 4, 0.5);
        assert_refused(attempt(jobs[i], z, rc_buffer_part(x, 0, 0, 399, 4), 1, NULL), RC_ERROR_DATA,
                       "399 rows");
        assert_refused(attempt(jobs[i], z, zeros(4, 400), 1, NULL), RC_ERROR_DATA, "transpose");
        assert_refused(attempt(jobs[i], zeros(400, 1), x, 1, NULL), RC_ERROR_DATA, "constant");
        assert_refused(attempt(jobs[i], z, draw(UNIFORM, 400, 600, 1), 1, NULL), RC_ERROR_DATA,
                       "too few samples");
        assert_refused(attempt(jobs[i], z, (rc_buffer){x.data, 400, 30000, 0, 0}, 1, NULL),
                       RC_ERROR_LIMIT, "30000");
        rc_options options = lags_and_horizon(9, 0, RC_ESTIMATOR_CORRECTED);
        options.degrees = 1, options.max_delays[0] = 9;
        options.repairs = RC_REPAIRS_NONE;
        RC_AT(x, 123, 2) = NAN;
        assert_refused(attempt(jobs[i], z, x, 1, &options), RC_ERROR_DATA,
                       "NaN at row 123, column 2");
        RC_AT(x, 123, 2) = 1e300;
        assert_refused(attempt(jobs[i], z, x, 1, &options), RC_ERROR_DATA, "column 2 is too large");
        RC_AT(x, 3, 1) = -INFINITY;
        assert_refused(attempt(jobs[i], z, x, 1, &options), RC_ERROR_DATA,
                       "infinity at row 3, column 1");
        rc_capacity *capacity;
        rc_input *process;
        rc_array states = rc_readable(x);
        assert_success(rc_input_uniform(&process, 1, -1, 1));
        assert_refused(jobs[i](&capacity, process, &states, NULL), RC_ERROR_ARGUMENT,
                       "not a process");
        assert_refused(jobs[i](&capacity, NULL, &states, NULL), RC_ERROR_ARGUMENT, "input is NULL");
        assert_null(capacity);
        rc_input_free(process);
    }
    rc_options options = lags_and_horizon(1, 0, RC_ESTIMATOR_CORRECTED);
    assert_refused(attempt(rc_capacity_memory, draw(UNIFORM, 100, 1, 1), draw(UNIFORM, 100, 95, 2),
                           1, &options),
                   RC_ERROR_DATA, "too few independent samples");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(lemma_3_2_raw_curves_are_least_squares),
        CASE(lemma_3_3_an_injective_affine_map_changes_nothing),
        CASE(totals_are_unbiased_and_their_errors_cover),
        CASE(a_slow_system_is_unbiased_on_a_short_recording),
        CASE(one_unrelated_lag_in_a_hundred_passes_the_chance_level),
        CASE(default_lags_cross_a_silent_stretch_and_follow_a_slow_tail),
        CASE(equations_6_3_and_6_4_give_the_best_readouts),
        CASE(a_readout_serves_as_a_systems_own),
        CASE(the_held_out_score_is_a_ridge_readouts_squared_correlation),
        CASE(lags_never_cross_a_border_between_trials),
        CASE(results_do_not_depend_on_the_threads),
        CASE(notes_name_what_limits_a_result),
        CASE(bad_recordings_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
