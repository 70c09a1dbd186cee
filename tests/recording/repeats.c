/* Input that repeats: trials of one stimulus, or a stimulus played in a loop. */
#include "recording/findings.h"

static rc_options with_lags(size_t lags) {
    rc_options options = DEFAULTS;
    options.lags = lags;
    return options;
}

static bool notes_repeats(const rc_capacity *capacity) {
    return has_finding(capacity, RC_FAULT_REPEATS);
}

TEST(repeats_add_no_memory_whether_or_not_they_are_declared_as_trials) {
    rc_buffer z = looped(draw(UNIFORM, 8000, 1, 8), 800);
    rc_options options = DEFAULTS;
    options.lags = 200, options.horizon = 0;
    for (size_t trials = 1; trials <= 10; trials += 9) {
        const rc_capacity *got =
            measure_trials(rc_capacity_memory, z, delay_line(z, 0, 10), trials, &options);
        assert_close(rc_capacity_total(got, RC_CURVE_MEMORY), 10, 1); /* the raw total is over 12 */
        assert_true(notes_repeats(got));
    }
}

TEST(default_lags_stop_short_of_a_loops_period) {
    rc_buffer z = looped(draw(BINARY, 5000, 1, 1), 127);
    const rc_capacity *got = measure(rc_capacity_memory, z, delay_line(z, 0, 5), NULL);
    assert_in_range(rc_capacity_length(got, RC_CURVE_MEMORY), 5, 126);
    assert_close(rc_capacity_total(got, RC_CURVE_MEMORY), 5, 0.5);
}

TEST(smooth_input_repeats_only_where_it_is_played_again) {
    rc_options few_lags = with_lags(5);
    rc_buffer z = autoregressive(0.99, 8000, 2);
    assert_false(notes_repeats(measure_trials(rc_capacity_memory, z, z, 4, NULL)));
    assert_true(notes_repeats(measure_trials(rc_capacity_memory, looped(z, 2000), z, 4, NULL)));
    assert_close(finding_of(measure(rc_capacity_memory, z, z, &few_lags), RC_FAULT_REPEATS).value,
                 2000, 0);
    assert_true(
        notes_repeats(measure_trials(rc_capacity_memory, plus_noise(z, 1, 3), z, 4, &few_lags)));
    z = autoregressive(0.995, 64 * 80, 4);
    assert_false(notes_repeats(measure_trials(rc_capacity_memory, z, z, 64, &few_lags)));
}

/* The intensity of a Lorenz-Haken laser, as in the Santa Fe series, nearly repeats for many pulses.
 */
TEST(chaos_that_nearly_repeats_is_no_repeat) {
    rc_options few_lags = with_lags(5);
    rc_buffer z = zeros(20000, 1);
    for (int start = 1; start < 5; start++) {
        double x = start, y = 1, w = 20;
        for (size_t t = 0; t < 100 * z.rows; t++) {
            double dx = 10 * (y - x), dy = x * (28 - w) - y, dw = x * y - 8 * w / 3;
            x += 1e-3 * dx;
            y += 1e-3 * dy;
            w += 1e-3 * dw;
            z.data[t / 100] = round(x * x);
        }
        assert_false(notes_repeats(measure(rc_capacity_memory, z, z, &few_lags)));
    }
}

TEST(short_repeated_blocks_are_found_in_a_long_recording) {
    rc_options few_lags = with_lags(5);
    rc_buffer z = draw(UNIFORM, 400000, 1, 5);
    for (size_t t = 0; t < z.rows; t++)
        z.data[t] = z.data[t / 500 % 2 ? t - 500 : t];
    assert_close(finding_of(measure(rc_capacity_memory, z, z, &few_lags), RC_FAULT_REPEATS).value,
                 200000, 2000);
}

TEST(one_fresh_channel_makes_every_row_new_but_lags_stay_within_the_others_loop) {
    rc_buffer z = draw(UNIFORM, 8000, 12, 6);
    for (size_t i = 800 * z.columns; i < z.rows * z.columns; i++)
        z.data[i] = i % z.columns ? z.data[i - 800 * z.columns] : z.data[i];
    rc_buffer x = rc_buffer_part(z, 0, 0, z.rows, 2);
    const rc_capacity *got = measure(rc_capacity_memory, z, x, NULL);
    assert_false(notes_repeats(got));
    assert_close(memory_of(got), 2, 0.1);
    rc_options options = WINDOW(3);
    assert_close(memory_of(measure(rc_capacity_ipc, z, x, &options)), 2, 0.1);
}

TEST(repeats_can_be_declared_or_denied) {
    rc_options options = with_lags(5);
    rc_buffer z = looped(draw(UNIFORM, 4000, 1, 7), 1000), blurred = plus_noise(z, 0.3, 8);
    assert_false(notes_repeats(measure_trials(rc_capacity_memory, blurred, z, 4, &options)));
    assert_success(rc_options_set_repeats(&options, RC_REPEATS_TRIALS, 0));
    assert_close(
        finding_of(measure_trials(rc_capacity_memory, blurred, z, 4, &options), RC_FAULT_REPEATS)
            .value,
        1000, 0);
    assert_success(rc_options_set_repeats(&options, RC_REPEATS_LOOP, 2000));
    assert_close(
        finding_of(measure(rc_capacity_memory, blurred, z, &options), RC_FAULT_REPEATS).value, 2000,
        0);
    assert_success(rc_options_set_repeats(&options, RC_REPEATS_LOOP, 999));
    assert_refused(attempt(rc_capacity_memory, z, z, 1, &options), RC_ERROR_DATA, "as declared");
    assert_success(rc_options_set_repeats(&options, RC_REPEATS_NONE, 0));
    assert_false(notes_repeats(measure(rc_capacity_memory, z, z, &options)));
}

/* States of another loop fit a quarter of any target in the sample, and nothing on new input. */
TEST(the_held_out_score_tests_on_no_repeat_of_a_training_row) {
    rc_options options = with_lags(19);
    options.estimator = RC_ESTIMATOR_HELD_OUT;
    rc_buffer z = looped(draw(UNIFORM, 4000, 1, 9), 400),
              other = looped(draw(UNIFORM, 4000, 1, 10), 400);
    assert_between(memory_of(measure(rc_capacity_memory, z, delay_line(other, 0, 100), &options)),
                   0, 1);
}

/* Each state is a target of unit variance plus noise of variance 1/4: a fifth of it is noise. */
TEST(repeats_measure_the_noise_through_jitter_in_the_input) {
    const target targets[] = {
        {{{0, 0, 1}}}, {{{0, 1, 2}}}, {{{0, 0, 1}, {0, 1, 1}}}, {{{0, 2, 3}}}};
    rc_buffer z = plus_noise(looped(draw(UNIFORM, 8000, 1, 11), 1000), 1e-3, 12);
    rc_buffer x = plus_noise(evaluate(UNIFORM, z, targets, 4), 0.5, 13);
    for (size_t trials = 1; trials <= 8; trials += 7) {
        const rc_capacity *got = measure_trials(rc_capacity_ipc, z, x, trials, NULL);
        assert_close(rc_capacity_figure(got, RC_FIGURE_NOISE), 0.2, 0.02);
        assert_close(rc_capacity_figure(got, RC_FIGURE_UNEXPLAINED), 0.2, 0.02);
        assert_between(rc_capacity_total_error(got, RC_CURVE_TARGETS), 0.005, 0.1);
        assert_true(rc_capacity_limits(got) & RC_LIMIT_NOISE);
    }
}

TEST(states_of_another_loop_compute_nothing) {
    rc_buffer z = looped(draw(UNIFORM, 6000, 1, 3), 600);
    rc_buffer x = reservoir(looped(draw(UNIFORM, 6000, 1, 4), 600), 10, 0.7);
    assert_between(rc_capacity_total(measure(rc_capacity_ipc, z, x, NULL), RC_CURVE_TARGETS), 0,
                   0.1);
}

TEST(too_few_distinct_rows_are_refused) {
    rc_buffer z = looped(draw(UNIFORM, 4000, 1, 5), 80);
    assert_refused(attempt(rc_capacity_ipc, z, draw(GAUSSIAN, 4000, 100, 6), 1, NULL),
                   RC_ERROR_DATA, "distinct rows");
}

/* Were all rows independent, the 60 lags of two loops would add 60 * 2 * 4 / 400 = 1.2. */
TEST(channels_that_loop_beside_a_fresh_one_add_no_memory) {
    rc_buffer z = draw(GAUSSIAN, 8000, 3, 13), x = zeros(8000, 6);
    for (size_t t = 0; t < z.rows; t++)
        for (size_t c = 0; c < 3; c++) {
            RC_AT(x, t, c) = RC_AT(z, t, c) = RC_AT(z, c ? t % 400 : t, c);
            RC_AT(x, t, 3 + c) = t ? RC_AT(z, t - 1, c) : 0;
        }
    rc_options options = with_lags(60);
    const rc_capacity *got = measure(rc_capacity_memory, z, x, &options);
    assert_close(memory_of(got), 6, 0.3);
    assert_between(rc_capacity_low(got, RC_CURVE_MEMORY), 5, 6);
}

TEST(the_shortest_loop_of_any_channel_sets_the_independent_rows) {
    rc_buffer z =
        beside(looped(draw(UNIFORM, 4000, 1, 14), 800), looped(draw(UNIFORM, 4000, 1, 15), 500));
    z = beside(z, draw(UNIFORM, 4000, 1, 16));
    const rc_recording *r = examined((pair){z, z}, 1, NULL);
    assert_null(r->repeats.places);
    assert_int_equal(r->independent.places[3456], 3456 % 500);
}

TEST(trials_repeat_only_if_every_smooth_channel_does) {
    rc_buffer z =
        beside(looped(autoregressive(0.9, 4000, 17), 1000), autoregressive(0.9, 4000, 18));
    assert_false(raises(RC_FAULT_REPEATS, (pair){z, z}, 4, NULL));
}

TEST(the_repeat_of_a_hole_stands_for_itself) {
    rc_buffer z = looped(draw(UNIFORM, 2000, 1, 19), 1000), x = delay_line(z, 0, 2);
    z.data[500] = NAN;
    assert_int_equal(examined((pair){z, x}, 1, NULL)->repeats.distinct->rows, 1000);
}

TEST(a_washout_lends_its_rows_to_the_lags_but_not_beyond_a_loop) {
    rc_options options = DEFAULTS;
    options.washout = 900;
    rc_buffer z = draw(UNIFORM, 1400, 1, 20), x = beside(z, delay_line(z, 800, 1));
    const rc_capacity *got = measure(rc_capacity_memory, z, x, &options);
    assert_in_range(rc_capacity_length(got, RC_CURVE_MEMORY), 801, 901);
    z = looped(draw(UNIFORM, 4000, 1, 21), 300);
    assert_close(memory_of(measure(rc_capacity_memory, z, z, &options)), 1, 0.1);
}

/* A state of another loop fits 1 / 200 of each lag by chance. */
TEST(a_channel_is_worth_nothing_for_its_chance_fit_to_a_loop) {
    rc_options options = with_lags(59);
    options.by_channel = 1;
    rc_buffer z = looped(draw(UNIFORM, 6000, 1, 22), 200),
              x = looped(draw(UNIFORM, 6000, 10, 23), 200);
    const rc_capacity *got = measure(rc_capacity_memory, z, beside(z, x), &options);
    assert_close(rc_sum(rc_capacity_worth(got, RC_WORTH_ALONE, NULL) + 1, 10) / 10, 0, 0.1);
}

TEST(one_fresh_channel_among_many_makes_every_row_new) {
    rc_buffer z = beside(looped(draw(UNIFORM, 3000, 60, 24), 1500), draw(UNIFORM, 3000, 1, 25));
    assert_false(raises(RC_FAULT_REPEATS, (pair){z, delay_line(z, 0, 1)}, 1, NULL));
}

/* Each trial holds about one swing, so some pairs of them are much alike. */
TEST(short_smooth_trials_are_alike_by_chance) {
    rc_buffer z = autoregressive(0.9, 300 * 40, 26);
    for (int pass = 0; pass < 2; pass++)
        for (size_t t = 1; t < z.rows; t++)
            z.data[t] += 0.9 * z.data[t - 1];
    assert_false(raises(RC_FAULT_REPEATS, (pair){z, z}, 300, lags_of(2)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(repeats_add_no_memory_whether_or_not_they_are_declared_as_trials),
        CASE(default_lags_stop_short_of_a_loops_period),
        CASE(smooth_input_repeats_only_where_it_is_played_again),
        CASE(chaos_that_nearly_repeats_is_no_repeat),
        CASE(short_repeated_blocks_are_found_in_a_long_recording),
        CASE(one_fresh_channel_makes_every_row_new_but_lags_stay_within_the_others_loop),
        CASE(repeats_can_be_declared_or_denied),
        CASE(the_held_out_score_tests_on_no_repeat_of_a_training_row),
        CASE(repeats_measure_the_noise_through_jitter_in_the_input),
        CASE(states_of_another_loop_compute_nothing),
        CASE(too_few_distinct_rows_are_refused),
        CASE(channels_that_loop_beside_a_fresh_one_add_no_memory),
        CASE(the_shortest_loop_of_any_channel_sets_the_independent_rows),
        CASE(trials_repeat_only_if_every_smooth_channel_does),
        CASE(the_repeat_of_a_hole_stands_for_itself),
        CASE(a_washout_lends_its_rows_to_the_lags_but_not_beyond_a_loop),
        CASE(a_channel_is_worth_nothing_for_its_chance_fit_to_a_loop),
        CASE(one_fresh_channel_among_many_makes_every_row_new),
        CASE(short_smooth_trials_are_alike_by_chance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
