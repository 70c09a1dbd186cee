/* The IPC beyond independent amplitudes: correlated input, tokens, rhythms and repeated trials. */
#include "kernels/multiply.h"
#include "recordings.h"

#include <rescap/ipc.h>

static double of_degree(const rc_capacity *capacity, size_t degree) {
    bool tried = degree <= rc_capacity_length(capacity, RC_CURVE_DEGREE);
    return tried ? rc_capacity_values(capacity, RC_CURVE_DEGREE)[degree - 1] : 0;
}

static void assert_degrees(const rc_capacity *got, double first, double second, double tolerance) {
    assert_close(of_degree(got, 1), first, tolerance);
    assert_close(of_degree(got, 2), second, tolerance);
    assert_close(rc_capacity_total(got, RC_CURVE_DEGREE), first + second, tolerance);
}

static bool says(const rc_capacity *got, const char *words) {
    return strstr(rc_capacity_notes(got), words) != NULL;
}

/* Three linear states and two quadratic ones, of the first channel and the last. */
static rc_buffer quadratic(rc_buffer z) {
    rc_buffer x = zeros(z.rows, 5);
    for (size_t t = 5, last = z.columns - 1; t < z.rows; t++) {
        const double row[] = {RC_AT(z, t, 0), RC_AT(z, t - 2, last), RC_AT(z, t - 5, 0),
                              pow(RC_AT(z, t, last), 2),
                              RC_AT(z, t - 1, 0) * RC_AT(z, t - 4, last)};
        memcpy(&RC_AT(x, t, 0), row, sizeof row);
    }
    return x;
}

/* z[t] = pole z[t - 1] + the sum of the last `taps` values. */
static rc_buffer filtered(rc_buffer values, double pole, size_t taps) {
    rc_buffer z = zeros(values.rows, values.columns);
    for (size_t t = taps; t < z.rows; t++)
        for (size_t c = 0; c < z.columns; c++) {
            RC_AT(z, t, c) = pole * RC_AT(z, t - 1, c);
            for (size_t k = 0; k < taps; k++)
                RC_AT(z, t, c) += RC_AT(values, t - k, c);
        }
    return z;
}

TEST(a_filtered_input_is_measured_on_its_innovations) {
    for (law kind = UNIFORM; kind <= GAUSSIAN; kind++) {
        rc_buffer z = filtered(draw(kind, 8000, 1, 1), 0.6, 1);
        const rc_capacity *got = measure(rc_capacity_ipc, z, quadratic(z), NULL);
        assert_degrees(got, 3, 2, 0.03);
        assert_true(says(got, "innovations"));
    }
    rc_buffer z = filtered(draw(GAUSSIAN, 12000, 1, 2), 0, 5); /* its spectrum has zeros */
    assert_degrees(measure_trials(rc_capacity_ipc, z, quadratic(z), 2, NULL), 3, 2, 0.05);
}

TEST(mixed_channels_are_taken_apart) {
    rc_buffer u = draw(UNIFORM, 8000, 2, 3), z = filtered(u, 0.4, 1);
    for (size_t t = 3; t < z.rows; t++) {
        RC_AT(z, t, 0) += 0.6 * RC_AT(z, t, 1);
        RC_AT(z, t, 1) += 0.5 * RC_AT(z, t - 3, 0);
    }
    const rc_capacity *got = measure(rc_capacity_ipc, z, quadratic(u), NULL);
    assert_degrees(got, 3, 2, 0.03);
    assert_close(capacity_for(got, (target){{{1, 0, 2}}}), 1, 0.02);
}

/* The same states, seen through three choices of independent values: the white noise itself, the
 * innovations of one filter of it, and those of another that has a zero
 * outside the unit circle, so that they are not the noise. A state sin(s + 1) of a Gaussian s with
 * unit variance has 1 / d! of its variance in degree d, times sin^2(1) or cos^2(1). */
TEST(under_gaussian_input_the_split_by_degree_does_not_depend_on_the_innovations) {
    rc_buffer e = draw(GAUSSIAN, 30000, 1, 4), x = zeros(e.rows, 1), turned = zeros(e.rows, 1);
    for (size_t t = 2; t < e.rows; t++)
        turned.data[t] = 0.3 * e.data[t] + e.data[t - 1];
    for (size_t t = 1; t < e.rows; t++)
        x.data[t] = sin((turned.data[t] + 0.5 * turned.data[t - 1]) / sqrt(1.6625) + 1);
    const rc_buffer inputs[] = {e, filtered(e, 0.7, 1), turned};
    double odd = pow(cos(1), 2), even = pow(sin(1), 2), all = odd * sinh(1) + even * (cosh(1) - 1);
    for (size_t i = 0; i < 3; i++) {
        rc_options options = WINDOW(10, 8, 6, 5);
        const rc_capacity *got = measure(rc_capacity_ipc, inputs[i], x, &options);
        assert_close(of_degree(got, 1), odd / all, 0.015);
        assert_close(of_degree(got, 2), even / 2 / all, 0.015);
        assert_close(of_degree(got, 3), odd / 6 / all, 0.015);
    }
}

TEST(an_input_that_is_no_linear_filter_is_refused) {
    rc_buffer z = draw(UNIFORM, 6000, 1, 5), x = draw(GAUSSIAN, z.rows, 3, 6);
    for (size_t t = 1; t < z.rows; t++) /* a telegraph, whose innovations look independent */
        z.data[t] = (z.data[t] > 0.5) != (z.data[t - 1] == 1);
    assert_refused(attempt(rc_capacity_ipc, z, x, 1, NULL), RC_ERROR_DATA, "on its last value");
    z.data[0] = z.data[1] = 0.1;
    for (size_t t = 2; t < z.rows; t++) /* the map of Henon */
        z.data[t] = 1 - 1.4 * pow(z.data[t - 1], 2) + 0.3 * z.data[t - 2];
    assert_refused(attempt(rc_capacity_ipc, z, x, 1, NULL), RC_ERROR_DATA, "the memory capacity");
}

TEST(the_reach_grows_for_a_product_of_far_factors) {
    const target far[] = {{{{0, 0, 1}}}, {{{0, 3, 1}, {0, 503, 1}}}};
    rc_buffer z = draw(UNIFORM, 4000, 1, 7);
    const rc_capacity *got = measure(rc_capacity_ipc, z, evaluate(UNIFORM, z, far, 2), NULL);
    assert_close(capacity_for(got, far[1]), 1, 1e-3);
}

static rc_buffer draw_tokens(size_t rows, size_t channels, size_t symbols, uint64_t seed) {
    rc_buffer ids = draw(UNIFORM, rows, channels, seed);
    for (size_t i = 0; i < rows * channels; i++) /* the low ids are the common ones */
        ids.data[i] = floor(pow((ids.data[i] + 1) / 2, 1.5) * symbols);
    return ids;
}

/* The first channel's last two tokens in three dimensions each, and a product of its latest with
 * the last channel's two steps before. */
static rc_buffer embed(rc_buffer ids, size_t symbols) {
    rc_buffer table = draw(GAUSSIAN, symbols, 3, 8), x = zeros(ids.rows, 7);
    double mean = 0;
    for (size_t k = 0; k < symbols; k++)
        mean += RC_AT(table, k, 0) *
                (pow((k + 1.0) / symbols, 2 / 3.0) - pow((double)k / symbols, 2 / 3.0));
    for (size_t t = 2; t < ids.rows; t++) {
        for (size_t i = 0; i < 6; i++)
            RC_AT(x, t, i) = RC_AT(table, (size_t)RC_AT(ids, t - i / 3, 0), i % 3);
        size_t other = (size_t)RC_AT(ids, t - 2, ids.columns - 1);
        RC_AT(x, t, 6) = (RC_AT(x, t, 0) - mean) * (RC_AT(table, other, 0) - mean);
    }
    return x;
}

static rc_options categorical(rc_options options) {
    options.basis = RC_BASIS_CATEGORICAL;
    return options;
}

TEST(the_degree_of_a_target_of_tokens_is_its_number_of_positions) {
    const size_t sizes[][3] = {{12, 5000, 1}, {12, 5000, 2}, {1000, 40000, 1}};
    rc_options options = categorical(DEFAULTS);
    for (size_t i = 0; i < 3; i++) {
        rc_buffer ids = draw_tokens(sizes[i][1], sizes[i][2], sizes[i][0], i);
        const rc_capacity *got = measure(rc_capacity_ipc, ids, embed(ids, sizes[i][0]), &options);
        assert_close(of_degree(got, 1), 6, 0.01);
        assert_close(capacity_for(got, (target){{{0, 0, 1}, {(uint32_t)sizes[i][2] - 1, 2, 1}}}), 1,
                     0.2);
        assert_between(7, rc_capacity_low(got, RC_CURVE_DEGREE),
                       rc_capacity_high(got, RC_CURVE_DEGREE));
    }
}

TEST(one_hot_rows_any_ids_and_any_threads_give_the_same) {
    rc_buffer ids = draw_tokens(3000, 1, 6, 9), x = embed(ids, 6), hot = zeros(ids.rows, 7);
    rc_options options = categorical(WINDOW(6, 3, 2));
    options.threads = 1;
    const rc_capacity *got = measure(rc_capacity_ipc, ids, x, &options);
    assert_true(says(measure(rc_capacity_ipc, ids, x, NULL), "categorical basis"));
    for (size_t t = 0; t < ids.rows; t++) {
        RC_AT(hot, t, (size_t)ids.data[t]) = 1;
        ids.data[t] = 50000 - 7 * ids.data[t];
    }
    options.threads = 3;
    assert_same_curve(measure(rc_capacity_ipc, hot, x, &options), got, RC_CURVE_TARGETS, 0);
    assert_same_curve(measure(rc_capacity_ipc, ids, x, &options), got, RC_CURVE_TARGETS, 1e-9);
    RC_AT(hot, 70, 6) = 1;
    assert_refused(attempt(rc_capacity_ipc, hot, x, 1, &options), RC_ERROR_DATA, "row 70");
}

TEST(tokens_that_cannot_be_measured_are_refused) {
    rc_buffer ids = draw_tokens(4000, 1, 12, 10), x = embed(ids, 12),
              luck = draw(BINARY, 4000, 1, 11);
    rc_options options = categorical(WINDOW(2, 5));
    assert_refused(attempt(rc_capacity_ipc, ids, x, 1, &options), RC_ERROR_ARGUMENT,
                   "further back");
    options = categorical(WINDOW(300, 300));
    assert_refused(attempt(rc_capacity_ipc, ids, x, 1, &options), RC_ERROR_LIMIT, "sets of");
    options = categorical(WINDOW(9, 9, 9, 9, 9, 9, 9, 9, 9));
    assert_refused(attempt(rc_capacity_ipc, ids, x, 1, &options), RC_ERROR_LIMIT, "at most 8");
    options = categorical(WINDOW(3));
    options.estimator = RC_ESTIMATOR_RAW;
    assert_refused(attempt(rc_capacity_ipc, ids, x, 1, &options), RC_ERROR_UNSUPPORTED,
                   "corrected");
    options = categorical(DEFAULTS);
    assert_refused(attempt(rc_capacity_ipc, draw(UNIFORM, 4000, 1, 12), x, 1, &options),
                   RC_ERROR_DATA, "different values");
    for (size_t t = 3; t < ids.rows; t++)
        ids.data[t] = luck.data[t] > 0 ? fmod(5 * ids.data[t - 3] + 7, 12) : ids.data[t];
    assert_refused(attempt(rc_capacity_ipc, ids, x, 1, &options), RC_ERROR_DATA, "after 3 steps");
}

TEST(targets_times_sinusoids_are_found_with_their_frequencies) {
    enum {
        LENGTH = 3000
    };
    const target parts[] = {{{{0, 0, 1}}}, {{{0, 1, 1}}}, {{{0, 2, 2}}}, {{{0, 0, 1}, {0, 3, 1}}}};
    const double frequencies[] = {0, M_PI, 0.7, 0.7};
    rc_buffer z = draw(UNIFORM, 2 * LENGTH, 1, 13), x = evaluate(UNIFORM, z, parts, 4);
    for (size_t t = 0; t < z.rows; t++)
        for (size_t i = 0; i < 4; i++)
            RC_AT(x, t, i) *= cos(frequencies[i] * (double)(t % LENGTH) + i / 3.0);
    rc_options options = DEFAULTS;
    const rc_capacity *got = measure_trials(rc_capacity_ipc, z, x, 2, &options);
    assert_true(says(got, "time-variant IPC would") && isnan(rc_capacity_time_variant(got)));
    assert_success(rc_options_set_time_variant(&options, 1));
    got = measure_trials(rc_capacity_ipc, z, x, 2, &options);
    assert_degrees(got, 2, 2, 0.02);
    assert_close(rc_capacity_time_variant(got), 3, 0.02);
    for (size_t i = 0; i < 4; i++)
        for (size_t k = 0; k < rc_capacity_length(got, RC_CURVE_TARGETS); k++) {
            target found = listed(got, k);
            if (rc_capacity_values(got, RC_CURVE_TARGETS)[k] < 0.1 ||
                memcmp(&found, &parts[i], sizeof found) != 0)
                continue;
            assert_close(rc_capacity_values(got, RC_CURVE_TARGETS)[k], 1, 0.01);
            assert_close(rc_capacity_frequencies(got)[k], frequencies[i] / (2 * M_PI), 2e-5);
        }
    for (size_t t = 0; t < z.rows; t++) /* an oscillation, which the input barely moves */
        RC_AT(x, t, 0) = (1 + 0.1 * z.data[t]) * cos(0.4 * (double)(t % LENGTH));
    got = measure_trials(rc_capacity_ipc, z, rc_buffer_part(x, 0, 0, z.rows, 1), 2, &options);
    assert_true(says(got, "at 0.06366"));
    x = reservoir(z, 12, 1.5);
    got = measure(rc_capacity_ipc, z, x, &options);
    assert_close(rc_capacity_time_variant(got), 0, 0);
    assert_false(says(measure(rc_capacity_ipc, z, x, NULL), "time-variant"));
}

TEST(repeated_trials_give_each_direction_its_signal_to_noise_ratio) {
    enum {
        LENGTH = 4000,
        TRIALS = 4,
        N = 12
    };
    const double ratios[N] = {100, 4, 1, 0.25};
    rc_buffer once = draw(GAUSSIAN, LENGTH, 1, 14), z = zeros(TRIALS * LENGTH, 1);
    rc_buffer x = draw(GAUSSIAN, z.rows, N, 15);
    for (size_t t = 0; t < z.rows; t++) {
        z.data[t] = once.data[t % LENGTH];
        for (size_t i = 0; i < N && i <= t % LENGTH; i++)
            RC_AT(x, t, i) += sqrt(ratios[i]) * once.data[t % LENGTH - i];
    }
    x = product(x, draw(GAUSSIAN, N, N, 16));
    rc_options options = WINDOW(N);
    const rc_capacity *got = measure_trials(rc_capacity_ipc, z, x, TRIALS, &options);
    size_t count;
    const double *measured = rc_capacity_signal_to_noise(got, &count);
    assert_int_equal(count, N);
    for (size_t i = 0; i < N; i++)
        assert_close(measured[i], ratios[i], 0.12 * ratios[i]);
    assert_close(rc_capacity_with_shots(got, 1), 100 / 101.0 + 0.8 + 0.5 + 0.2, 0.04);
    assert_close(rc_capacity_with_shots(got, 4), 400 / 401.0 + 16 / 17.0 + 0.8 + 0.5, 0.04);
    assert_close(rc_capacity_with_shots(got, 1e9), 4, 1e-6);
    assert_true(isnan(rc_capacity_with_shots(got, 0)) && says(got, "Averaging"));
    got = measure(rc_capacity_ipc, once, rc_buffer_part(x, 0, 0, LENGTH, N), &options);
    assert_true(!rc_capacity_signal_to_noise(got, &count) && isnan(rc_capacity_with_shots(got, 1)));
}

TEST(far_echoes_within_and_across_channels_are_taken_out) {
    rc_buffer u = draw(UNIFORM, 8000, 2, 17), z = filtered(u, 0, 1);
    for (size_t t = 100; t < z.rows; t++) {
        RC_AT(z, t, 0) += 0.5 * RC_AT(z, t - 100, 0);
        RC_AT(z, t, 1) += 0.5 * RC_AT(u, t - 24, 0);
    }
    rc_options options = WINDOW(8, 6);
    /* The chance errors of 150 weights cost each factor about 2%. */
    assert_degrees(measure(rc_capacity_ipc, z, quadratic(u), &options), 3, 2, 0.15);
}

TEST(many_channels_are_turned_to_independence_but_gaussian_ones_stay) {
    const target square = {{{2, 0, 2}}};
    rc_options options = WINDOW(1, 0);
    rc_buffer u = draw(GAUSSIAN, 8000, 5, 18), x = evaluate(GAUSSIAN, u, &square, 1);
    const rc_capacity *got = measure(rc_capacity_ipc, filtered(u, 0.5, 1), x, &options);
    assert_close(capacity_for(got, square), 1, 0.01);
    u = draw(UNIFORM, 8000, 5, 19);
    x = evaluate(UNIFORM, u, &square, 1);
    got = measure(rc_capacity_ipc, product(filtered(u, 0.5, 1), draw(GAUSSIAN, 5, 5, 20)), x,
                  &options);
    assert_between(rc_largest(rc_capacity_values(got, RC_CURVE_TARGETS),
                              rc_capacity_length(got, RC_CURVE_TARGETS)),
                   0.99, 1);
}

TEST(innovations_may_be_repeated_or_slightly_correlated_and_are_always_fitted) {
    rc_options options = WINDOW(8, 6);
    rc_buffer once = filtered(draw(UNIFORM, 1000, 1, 21), 0.6, 1), z = zeros(40 * once.rows, 1);
    for (size_t t = 0; t < z.rows; t++)
        z.data[t] = once.data[t % once.rows];
    assert_close(of_degree(measure_trials(rc_capacity_ipc, z, quadratic(z), 40, &options), 1), 3,
                 0.1);
    z = draw(GAUSSIAN, 40000, 1, 22);
    for (size_t i = 0; i < 4; i++) /* a fourfold zero */
        z = filtered(z, 0, 2);
    assert_between(of_degree(measure(rc_capacity_ipc, z, z, &options), 1), 0.95, 1);
    z = filtered(draw(UNIFORM, 40000, 1, 23), 0.6, 1);
    rc_buffer x = draw(GAUSSIAN, z.rows, 1, 24);
    rc_add_multiple(x.data, 1, z.data, z.rows);
    const rc_capacity *got = measure(rc_capacity_ipc, z, x, &options);
    assert_non_null(strstr(rc_capacity_method(got), "fitted jointly"));
}

TEST(an_input_that_its_past_determines_has_no_innovations) {
    rc_buffer z = draw(GAUSSIAN, 6000, 1, 26);
    for (size_t i = 0; i < 24; i++) /* so smooth that what is new is its rounding */
        z = filtered(z, 0.7, 1);
    z = rc_buffer_part(z, 1000, 0, z.rows - 1000, 1);
    assert_refused(attempt(rc_capacity_ipc, z, draw(GAUSSIAN, z.rows, 2, 25), 1, NULL),
                   RC_ERROR_DATA, "its past determines it");
}

/* Two trials of a few rows, for 30 states of which one has a signal-to-noise ratio of 2. */
static const double *crowded_ratios(size_t length, uint64_t seed) {
    rc_buffer once = draw(BINARY, length, 1, seed), z = zeros(2 * length, 1);
    rc_buffer x = draw(GAUSSIAN, z.rows, 30, seed);
    for (size_t t = 0; t < z.rows; t++) {
        z.data[t] = 2 * once.data[t % length] - 1;
        RC_AT(x, t, 0) += sqrt(2) * z.data[t];
    }
    rc_options options = WINDOW(0);
    size_t count;
    return rc_capacity_signal_to_noise(measure_trials(rc_capacity_ipc, z, x, 2, &options), &count);
}

TEST(crowded_ratios_have_no_bias_and_noise_has_none) {
    enum {
        RUNS = 100
    };
    double mean = 0;
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        const double *ratios = crowded_ratios(200, seed);
        mean += ratios[0] / RUNS;
        assert_close(ratios[1], 0, 0);
    }
    assert_close(mean, 2, 0.12);
    assert_null(crowded_ratios(100, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_filtered_input_is_measured_on_its_innovations),
        CASE(mixed_channels_are_taken_apart),
        CASE(under_gaussian_input_the_split_by_degree_does_not_depend_on_the_innovations),
        CASE(an_input_that_is_no_linear_filter_is_refused),
        CASE(the_reach_grows_for_a_product_of_far_factors),
        CASE(the_degree_of_a_target_of_tokens_is_its_number_of_positions),
        CASE(one_hot_rows_any_ids_and_any_threads_give_the_same),
        CASE(tokens_that_cannot_be_measured_are_refused),
        CASE(targets_times_sinusoids_are_found_with_their_frequencies),
        CASE(repeated_trials_give_each_direction_its_signal_to_noise_ratio),
        CASE(far_echoes_within_and_across_channels_are_taken_out),
        CASE(many_channels_are_turned_to_independence_but_gaussian_ones_stay),
        CASE(innovations_may_be_repeated_or_slightly_correlated_and_are_always_fitted),
        CASE(an_input_that_its_past_determines_has_no_innovations),
        CASE(crowded_ratios_have_no_bias_and_noise_has_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
