/* How far an IPC looks by default, in delay and for frequencies, and how long a simulation runs. */
#include "recording/findings.h"

static double washout_of(const rc_capacity *got) {
    return rc_capacity_figure(got, RC_FIGURE_WASHOUT);
}

/* Without any memory to follow, the delays take a set share of the rows. */
TEST(a_search_reaches_further_on_more_rows_but_not_without_end) {
    const size_t rows[] = {600, 2400, 6000, 60000};
    const double reaches[] = {50, 64, 125, 256};
    for (size_t i = 0; i < 4; i++) {
        rc_buffer z = draw(UNIFORM, rows[i], 1, 1);
        assert_close(washout_of(measure(rc_capacity_ipc, z, z, NULL)), reaches[i], 1);
    }
}

TEST(a_search_reaches_a_power_of_the_input_that_is_remembered_alone) {
    rc_buffer z = draw(UNIFORM, 3000, 1, 1);
    for (uint32_t degree = 2; degree <= 3; degree++) {
        const target far = {{{0, 400, degree}}};
        const rc_capacity *got = measure(rc_capacity_ipc, z, evaluate(UNIFORM, z, &far, 1), NULL);
        assert_close(capacity_for(got, far), 1, 0.02);
    }
}

TEST(a_search_reaches_half_as_far_again_as_the_memory) {
    rc_buffer z = draw(UNIFORM, 6000, 1, 1);
    const target far = {{{0, 400, 1}}};
    assert_between(washout_of(measure(rc_capacity_ipc, z, evaluate(UNIFORM, z, &far, 1), NULL)),
                   600, 800);
}

TEST(a_search_reaches_into_rows_that_the_washout_takes_anyway) {
    rc_buffer z = draw(UNIFORM, 1500, 1, 1);
    const target far = {{{0, 150, 1}, {0, 151, 1}}};
    rc_options options = DEFAULTS;
    options.washout = 200;
    assert_close(
        capacity_for(measure(rc_capacity_ipc, z, evaluate(UNIFORM, z, &far, 1), &options), far), 1,
        0.02);
}

/* Among 1,000 spikes a far lag is plain. Among 30, it could be a coincidence. */
TEST(only_many_spikes_set_the_reach) {
    for (size_t spikes = 30; spikes <= 1000; spikes += 970) {
        rc_buffer z = zeros(20000, 1);
        rc_random random = rc_random_start(1, RC_STREAM_INPUT, 0);
        for (size_t i = 0; i < spikes; i++)
            z.data[rc_random_below(&random, z.rows)] = 1;
        rc_buffer x = plus_noise(delay_line(z, 0, 2), 0.01, 2);
        for (size_t t = 900; t < z.rows; t++)
            RC_AT(x, t, 1) += z.data[t - 900];
        assert_int_equal(washout_of(measure(rc_capacity_ipc, z, x, NULL)) > 900, spikes > 30);
    }
}

static size_t count_frequencies(rc_buffer z, rc_buffer x) {
    rc_options options = WINDOW(3);
    assert_success(rc_options_set_time_variant(&options, 1));
    const char *list =
        strstr(rc_capacity_notes(measure(rc_capacity_ipc, z, x, &options)), "time-variant, at");
    size_t count = 0;
    for (; list && *list != '\n'; list++)
        count += *list == ',';
    return count;
}

static rc_buffer modulated(rc_buffer z, size_t delay, double first, double second, double noise) {
    rc_buffer x = zeros(z.rows, 1);
    for (size_t t = delay; t < z.rows; t++)
        x.data[t] = z.data[t - delay] * (cos(first * t) + cos(second * t));
    return plus_noise(x, noise, 2);
}

TEST(lines_that_are_faint_or_close_together_are_each_found_once) {
    rc_buffer z = draw(GAUSSIAN, 4000, 1, 1);
    assert_int_equal(count_frequencies(z, modulated(z, 1, 0.7, 0.7, 6)), 1);
    assert_int_equal(count_frequencies(z, modulated(z, 1, 0.7, 0.72, 0.1)), 2);
    assert_int_equal(count_frequencies(z, modulated(z, 1, 0.7, 0.7, 0)), 1);
}

TEST(a_long_recording_shows_a_fainter_line_and_no_side_lobes_of_a_strong_one) {
    rc_buffer z = draw(BINARY, 32000, 1, 1);
    for (size_t t = 0; t < z.rows; t++)
        z.data[t] = 2 * z.data[t] - 1;
    assert_int_equal(count_frequencies(z, modulated(z, 1, 0.7, 0.7, 12)), 1);
    assert_int_equal(count_frequencies(z, modulated(z, 1, 0.70011, 0.70011, 0)), 1);
}

/* The input moves neither of these, and only the second has a line. */
TEST(a_resonance_is_no_line_and_an_oscillation_is) {
    rc_buffer z = draw(GAUSSIAN, 8000, 1, 1), x = draw(GAUSSIAN, z.rows, 1, 2);
    for (size_t t = 2; t < z.rows; t++)
        x.data[t] += 2 * 0.998 * cos(0.7) * x.data[t - 1] - 0.998 * 0.998 * x.data[t - 2];
    assert_int_equal(count_frequencies(z, x), 0);
    for (size_t t = 0; t < z.rows; t++)
        x.data[t] = cos(0.7 * t) + 0.07 * cos(1.9 * t) + 0.003 * cos(2.5 * t);
    assert_int_equal(count_frequencies(z, plus_noise(x, 1e-3, 3)), 2);
    for (size_t t = 0; t < z.rows; t++)
        x.data[t] = cos(0.7 * t);
    assert_int_equal(count_frequencies(z, plus_noise(x, 2, 3)), 1);
}

TEST(a_far_delay_that_varies_is_hinted_at_and_found) {
    rc_buffer z = draw(GAUSSIAN, 4000, 1, 1);
    rc_options options = DEFAULTS;
    options.budget = 2000;
    assert_non_null(strstr(
        rc_capacity_notes(measure(rc_capacity_ipc, z, modulated(z, 8, 0.7, 0.7, 3), &options)),
        "period of 8.9"));
    assert_success(rc_options_set_time_variant(&options, 1));
    assert_close(rc_capacity_time_variant(
                     measure(rc_capacity_ipc, z, modulated(z, 50, 0.7, 0.7, 0), &options)),
                 1, 0.02);
}

/* One tap and noise of a quarter of its variance, in two trials of the same input. */
TEST(repeats_give_the_noise_and_leave_the_capacity_of_one_trial) {
    for (size_t length = 100; length <= 4000; length *= 40) {
        rc_buffer z = draw(GAUSSIAN, 2 * length, 1, 1);
        rc_copy(rc_buffer_part(z, length, 0, length, 1), rc_part(rc_readable(z), 0, 0, length, 1));
        rc_options options = WINDOW(1);
        const rc_capacity *got =
            measure_trials(rc_capacity_ipc, z, plus_noise(z, 0.5, 2), 2, &options);
        assert_close(rc_capacity_figure(got, RC_FIGURE_NOISE), 0.2, 1 / sqrt((double)length));
        assert_close(memory_of(got), 0.8, 1 / sqrt((double)length));
    }
}

/* Simulates states with one pole each, and returns the rows that were used. */
static double rows_simulated(double pole, size_t states) {
    rc_system *system;
    rc_input *input;
    rc_options options = DEFAULTS;
    rc_buffer matrix = zeros(states, states), weights = zeros(states, 1);
    matrix.data[0] = pole;
    weights.data[0] = 1;
    options.lags = 1;
    rc_array a = rc_readable(matrix), c = rc_readable(weights);
    assert_success(rc_system_linear(&system, &a, &c));
    assert_success(rc_input_uniform(&input, 1, -1, 1));
    assert_success(rc_capacity_system_memory(&results[result_count], system, input, &options));
    rc_input_free(input);
    rc_system_free(system);
    return rc_capacity_figure(results[result_count++], RC_FIGURE_ROWS);
}

TEST(a_simulation_grows_fourfold_up_to_its_limits) {
    assert_close(rows_simulated(0.9, 1), 10000, 1);
    double rows = rows_simulated(1 - 1 / 1500.0, 1) + 1;
    assert_true(rows == 40000 || rows == 160000);
    assert_close(rows_simulated(1 - 1 / 100000.0, 1), 640000, 1);
    assert_close(washout_of(results[result_count - 1]), 64000, 0);
    assert_close(rows_simulated(1 - 1 / 100000.0, 130), 40000, 1);
}

TEST(a_short_recording_of_an_ordinary_input_has_events_enough_to_reach_far) {
    rc_buffer z = draw(UNIFORM, 330, 1, 1);
    const rc_capacity *got = measure(rc_capacity_ipc, z, delay_line(z, 70, 1), NULL);
    assert_close(rc_capacity_total(got, RC_CURVE_DEGREE), 1, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_search_reaches_further_on_more_rows_but_not_without_end),
        CASE(a_search_reaches_a_power_of_the_input_that_is_remembered_alone),
        CASE(a_search_reaches_half_as_far_again_as_the_memory),
        CASE(a_search_reaches_into_rows_that_the_washout_takes_anyway),
        CASE(only_many_spikes_set_the_reach),
        CASE(lines_that_are_faint_or_close_together_are_each_found_once),
        CASE(a_long_recording_shows_a_fainter_line_and_no_side_lobes_of_a_strong_one),
        CASE(a_resonance_is_no_line_and_an_oscillation_is),
        CASE(a_far_delay_that_varies_is_hinted_at_and_found),
        CASE(repeats_give_the_noise_and_leave_the_capacity_of_one_trial),
        CASE(a_simulation_grows_fourfold_up_to_its_limits),
        CASE(a_short_recording_of_an_ordinary_input_has_events_enough_to_reach_far),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
