/* Each trace is made from known rows, and must fold back into them. */
#include "trace/scope.h"

enum {
    STEPS = 1500
};

static rc_fold folded(rc_buffer series, rc_buffer states, size_t trials, rc_options options) {
    rc_fold fold;
    assert_success(try_fold(series, states, trials, false, options, &fold));
    assert_true(fold.folded);
    return fold;
}

/* The largest difference between `columns` columns, repeated if need be, over the folded rows. */
static double distance(rc_array found, rc_buffer wanted, size_t first_row) {
    double most = 0;
    assert_true(found.rows + first_row <= wanted.rows && found.rows > wanted.rows * 2 / 5);
    for (size_t t = 0; t < found.rows; t++)
        for (size_t j = 0; j < found.columns; j++) {
            double miss =
                fabs(RC_AT(found, t, j) - RC_AT(wanted, t + first_row, j % wanted.columns));
            most = miss <= most ? most : miss;
        }
    return most;
}

/* A masked delay loop: the rows are its virtual nodes, and one after another they are its trace. */
static rc_buffer delay_loop(rc_buffer symbols, size_t nodes, double first_weight) {
    rc_buffer mask = uniform(nodes, 1), loop = blank(symbols.rows, nodes);
    mask.data[0] = first_weight;
    for (size_t t = 1; t < symbols.rows * nodes; t++) {
        double fed_back = t > nodes ? loop.data[t - nodes - 1] : 0;
        double drive = mask.data[t % nodes] * symbols.data[t / nodes];
        loop.data[t] = 0.3 * loop.data[t - 1] + 0.7 * sin(0.8 * fed_back + 0.5 * drive + 0.3);
    }
    return noisy(loop, 0.002);
}

static rc_buffer unrolled(rc_buffer rows) {
    return rc_row_major_buffer(rows.data, rows.rows * rows.columns, 1);
}

TEST(sharp_steps_fold_exactly_at_any_hold) {
    static const double holds[] = {2, 3, 2.5, 3.3, 7.77, 12.37, 20.001, 64, 333.3};
    rc_buffer z = uniform(STEPS, 1), x = taps(z, 3);
    for (size_t i = 0; i < sizeof holds / sizeof *holds; i++) {
        double hold = holds[i], start = -0.4 * hold, latency = round(2.6 * hold);
        size_t samples = (size_t)((STEPS - 1) * hold);
        rc_fold fold = folded(held(z, hold, start, samples),
                              held(x, hold, start + latency, samples), 1, defaults());
        size_t first = RC_AT(fold.series, 0, 0) == z.data[0] ? 0 : 1;
        assert_close(fold.hold, hold, 1.0 / STEPS);
        assert_close(fold.latency, latency, 0.25);
        assert_close(distance(fold.series, z, first), 0, 0);
        assert_close(distance(fold.states, x, first), 0, 0);
    }
}

TEST(a_delay_loop_gives_its_virtual_nodes) {
    rc_buffer z = uniform(STEPS, 1);
    for (int weak = 0; weak < 2; weak++) {
        rc_buffer loop = delay_loop(z, 20, weak ? 0.05 : 1),
                  trace = held(unrolled(loop), 1, 47, 20 * STEPS);
        for (int symbols = 0; symbols < 2; symbols++) {
            rc_buffer series = symbols ? z : noisy(held(z, 20, 0, 20 * STEPS), 0.002);
            rc_fold fold = folded(series, trace, 1, defaults());
            assert_true(fold.hold == 20 && fold.latency == 47 && fold.nodes == 20);
            assert_close(distance(fold.states, loop, 0), 0, 0);
            assert_ptr_equal(fold.states.data, trace.data + 47); /* no copy */
        }
    }
}

TEST(symbols_find_their_hold_in_a_trace_of_any_length) {
    static const double cases[][3] = {/* samples of a node, latency, samples after the last step */
                                      {1, 310, 77},
                                      {1, 40000, 9000},
                                      {3.17, 200, 5000},
                                      {1, 33, -9000},
                                      {4, -50, 0}};
    rc_buffer z = uniform(STEPS, 1), loop = unrolled(delay_loop(z, 20, 1));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        double hold = 20 * cases[i][0], latency = cases[i][1];
        size_t samples = (size_t)(STEPS * hold + latency + cases[i][2]);
        rc_buffer trace = noisy(held(loop, cases[i][0], latency, samples), 0.002);
        rc_fold fold = folded(z, trace, 1, defaults());
        assert_close(fold.hold, hold, 1.0 / STEPS);
        assert_close(fold.latency, latency, 1);
    }
}

TEST(a_short_trace_gets_its_hold_from_the_response) {
    for (int draw = 0; draw < 10; draw++) {
        rc_buffer z = uniform(250, 1), loop = unrolled(delay_loop(z, 40, 1));
        double each = 3 + rc_random_uniform(&chance);
        rc_fold fold = folded(z, noisy(held(loop, each, 2000, 50000), 0.002), 1, defaults());
        assert_close(250 * fold.hold, 250 * 40 * each, 2);
    }
}

TEST(slow_edges_leave_nothing_of_the_last_symbol) {
    rc_buffer z = uniform(STEPS, 1), trace = held(taps(z, 3), 20, 31, 20 * STEPS);
    /* The later half of a step still lacks 6% of a jump, which is up to 0.12. */
    rc_fold fold = folded(slowed(held(z, 20, 0, 20 * STEPS), 5), trace, 1, defaults());
    assert_true(fold.hold == 20 && fold.latency == 31);
    assert_between(distance(fold.series, z, 0), 0, 0.01);
}

TEST(a_symbol_read_with_a_trace_of_the_next_keeps_its_latency) {
    rc_buffer z = uniform(STEPS, 1), trace = noisy(held(taps(z, 3), 20, 31, 20 * STEPS), 0.001);
    for (size_t t = 0; t + 1 < STEPS; t++)
        z.data[t] += 0.01 * z.data[t + 1];
    assert_close(folded(z, trace, 1, defaults()).latency, 31, 0);
}

TEST(slow_and_even_responses_start_on_time) {
    rc_buffer z = uniform(STEPS, 1), series = held(z, 20, 0, 20 * STEPS);
    rc_buffer slow = noisy(slowed(slowed(held(z, 20, 31, 20 * STEPS), 30), 200), 1e-5);
    assert_close(folded(series, slow, 1, defaults()).latency, 31, 0);
    rc_buffer intensity = held(z, 20, 31, 20 * STEPS);
    for (size_t t = 0; t < intensity.rows; t++)
        intensity.data[t] *= intensity.data[t];
    assert_close(folded(series, noisy(intensity, 0.01), 1, defaults()).latency, 31, 0);
}

TEST(correlated_repeated_and_chaotic_symbols) {
    rc_buffer smooth = slowed(uniform(STEPS, 1), 20), looped = uniform(STEPS, 1);
    rc_buffer chaos = uniform(STEPS, 1);
    for (size_t t = 1; t < STEPS; t++) {
        looped.data[t] = looped.data[t % 50];
        chaos.data[t] = 1 - 1.99 * chaos.data[t - 1] * chaos.data[t - 1];
    }
    rc_buffer all[] = {smooth, looped, chaos};
    for (size_t i = 0; i < 3; i++) {
        rc_buffer trace = noisy(held(taps(all[i], 3), 20, 131, 20 * STEPS), 0.001);
        rc_fold fold = folded(held(all[i], 20, 0, 20 * STEPS), trace, 1, defaults());
        assert_true(fold.hold == 20 && fold.latency == 131);
        assert_true(i == 1 || (i == 2) == !!strstr(fold.note, "can be forecast"));
    }
}

TEST(noisy_bits_become_bits_after_an_ac_coupling) {
    rc_buffer z = bits(STEPS, 0.5), series = held(z, 10, 0, 10 * STEPS);
    double baseline = 0.5;
    for (size_t t = 0; t < series.rows; t++) {
        baseline += (series.data[t] - baseline) / 2000;
        series.data[t] -= baseline;
    }
    rc_fold fold =
        folded(noisy(slowed(series, 1), 0.05), held(z, 10, 55, 10 * STEPS), 1, defaults());
    assert_true(fold.hold == 10 && fold.latency == 55);
    double levels[2] = {NAN, NAN};
    for (size_t t = 0; t < fold.series.rows; t++) {
        double *level = &levels[z.data[t] > 0];
        *level = isnan(*level) ? fold.series.data[t] : *level;
        assert_close(fold.series.data[t], *level, 0);
    }
}

TEST(heavy_noise_and_rare_spikes_are_held_too) {
    rc_buffer z = uniform(STEPS, 1), trace = held(z, 8, 31, 8 * STEPS);
    rc_fold fold = folded(noisy(held(z, 8, 0, 8 * STEPS), 0.25), trace, 1, defaults());
    assert_true(fold.hold == 8 && fold.latency == 31);
    rc_options given = defaults();
    given.hold = 8;
    fold = folded(noisy(held(z, 8, 3, 8 * STEPS), 0.4), trace, 1, given);
    assert_close(fold.hold, 8, 0);
    assert_close(fold.latency, 28, 0);
    z = bits(6000, 0.02);
    fold = folded(noisy(held(z, 10, 0, 60000), 0.01), held(z, 10, 55, 60000), 1, defaults());
    assert_true(fold.hold == 10 && fold.latency == 55);
}

TEST(glitches_stay_in_their_rows) {
    rc_buffer z = uniform(STEPS, 1), x = taps(z, 3);
    rc_buffer series = held(z, 20, 0, 20 * STEPS), trace = held(x, 20, 31, 20 * STEPS);
    for (size_t t = 7; t < series.rows; t += 997)
        series.data[t] = t % 2 ? 9.9e37 : NAN;
    RC_AT(trace, 31 + 20 * 700 + 13, 2) = NAN;
    rc_options options = defaults();
    options.nodes = 5;
    rc_fold fold = folded(series, trace, 1, options);
    assert_close(distance(fold.series, z, 0), 0, 0);
    for (size_t i = 0; i < fold.states.rows * 15; i++)
        assert_true((bool)isnan(fold.states.data[i]) == (i == 700 * 15 + 3 * 3 + 2));
    rc_finding found = rc_unfold_finding(&fold, (rc_finding){0, RC_SIDE_STATES, 700, 701, 11});
    assert_true(found.first == 14043 && found.end == 14047 && found.channel == 2);
    found = rc_unfold_finding(&fold, (rc_finding){0, RC_SIDE_BOTH, 10, 30, -1});
    assert_true(found.first == 200 && found.end == 600 && found.channel == -1);
}

TEST(idle_ends_are_left_out) {
    rc_buffer z = uniform(STEPS, 2), x = taps(z, 3);
    rc_buffer series = noisy(held(z, 20, 50003, 90000), 0.001);
    rc_fold fold = folded(series, held(x, 20, 50034, 90000), 1, defaults());
    assert_true(fold.series.rows == STEPS && fold.series_origins[0] == 50003);
    assert_between(distance(fold.series, z, 0), 0, 0.002);
    assert_close(distance(fold.states, x, 0), 0, 0);
}

TEST(a_clock_that_wanders_is_followed) {
    rc_buffer z = uniform(STEPS, 1), series = blank(19 * STEPS, 1), trace = blank(19 * STEPS, 1);
    for (size_t t = 0; t < series.rows; t++) {
        series.data[t] = z.data[(size_t)(((double)t + 20 * sin((double)t / 6000)) / 20)];
        trace.data[t] = t >= 31 ? series.data[t - 31] : 0;
    }
    rc_fold fold = folded(series, trace, 1, defaults());
    assert_non_null(strstr(fold.note, "unsteady"));
    assert_close(fold.latency, 31, 1);
    assert_close(distance(fold.series, z, fold.series_origins[0] > 10), 0, 0);
}

/* Trial i plays `steps` symbols from sample starts[i % 3] on. */
static rc_buffer in_trials(rc_buffer z, size_t steps, double hold, const double starts[3],
                           size_t samples) {
    rc_buffer all = blank(z.rows / steps * samples, 1);
    for (size_t i = 0; i < z.rows / steps; i++) {
        rc_buffer one =
            held(rc_buffer_part(z, i * steps, 0, steps, 1), hold, starts[i % 3], samples);
        rc_copy(rc_buffer_part(all, i * samples, 0, samples, 1), rc_readable(one));
    }
    return all;
}

TEST(each_trial_has_its_own_phase) {
    rc_buffer z = uniform(STEPS, 1);
    for (size_t steps = 30; steps <= 500; steps += 470) {
        size_t trials = STEPS / steps, samples = 20 * steps + 19;
        rc_fold fold =
            folded(in_trials(z, steps, 20, (double[]){0, 7, 12}, samples),
                   in_trials(z, steps, 20, (double[]){5, 12, 17}, samples), trials, defaults());
        assert_true(fold.latency == 5 && fold.trials.count == trials);
        assert_close(distance(fold.states, z, 0), 0, 0);
        fold = folded(z, in_trials(z, steps, 20, (double[]){27, 27, 27}, samples + 50), trials,
                      defaults());
        assert_true(fold.latency == 27 && fold.trials.starts[1] == steps);
        assert_close(distance(fold.states, z, 0), 0, 0);
    }
    rc_fold fold = folded(z, in_trials(z, 500, 20, (double[]){68, 161, 3}, 10200), 3, defaults());
    assert_true(fold.latency == 68 && strstr(fold.note, "each has its own"));
    assert_close(distance(fold.states, z, 0), 0, 0);
}

TEST(pulses_and_masks_make_one_step_a_symbol) {
    static const double patterns[][10] = {{1, 1, 1, 1, 1},
                                          {1},
                                          {1, 1, 1, 1, 1, 1, 1},
                                          {0.6, -1, -0.7, 0.9, 0.5, 1, -1, 0.8, -0.6, 0.7}};
    rc_buffer z = uniform(STEPS, 1), shaped = blank(STEPS, 10);
    for (size_t i = 0; i < 5; i++) {
        for (size_t t = 0; t < 10 * STEPS; t++)
            shaped.data[t] = (z.data[t / 10] + 2) * patterns[rc_min(i, 3)][t % 10];
        size_t each = i < 4 ? 4 : 1, samples = 10 * each * STEPS;
        rc_options options = defaults();
        options.hold = i < 4 ? 0 : 10; /* a mask that is not held shows no clock */
        rc_fold fold = folded(noisy(held(unrolled(shaped), (double)each, 0, samples), 0.001),
                              held(z, 10.0 * (double)each, 31, samples), 1, options);
        assert_close(fold.hold, 10.0 * (double)each, 0);
        assert_true(strstr(fold.note, "masked or pulsed"));
        size_t first = (fold.state_origins[0] - 31) / (10 * each);
        assert_close(distance(fold.states, z, first), 0, 0);
        for (size_t t = 0; t < fold.series.rows; t++)
            assert_close(fabs(fold.series.data[t]), z.data[first + t] + 2, 0.01);
    }
}

TEST(an_input_may_have_its_own_rate) {
    rc_buffer z = uniform(STEPS, 1);
    rc_fold fold = folded(held(z, 10, 0, 10 * STEPS), held(z, 25, 31, 25 * STEPS), 1, defaults());
    assert_true(fold.hold == 25 && fold.latency == 31 && fold.series_origins[3] == 30);
    assert_close(distance(fold.states, z, 0), 0, 0);
    rc_options options = defaults();
    for (size_t rows = 1; rows <= 10; rows += 9) { /* of the input in a step, as the hold says */
        options.hold = 2.5 * (double)rows;
        fold = folded(held(z, 10, 0, 10 * STEPS), held(z, 25, 0, 25 * STEPS), 1, options);
        assert_int_equal(fold.series_origins[1], rows);
    }
}

TEST(nodes_are_means_and_no_more_than_the_rows_support) {
    rc_buffer z = uniform(STEPS, 1), ramp = blank(60 * STEPS, 4);
    for (size_t i = 0; i < 4 * ramp.rows; i++)
        ramp.data[i] = floor((double)i / 4);
    rc_options options = defaults();
    options.hold = 60;
    options.latency = 0;
    rc_fold fold = folded(z, ramp, 1, options); /* 1500 / 10 / 4 is 37, and 30 divides 60 */
    assert_true(fold.nodes == 30 && strstr(fold.note, "too few for more"));
    assert_close(RC_AT(fold.states, 2, 4 * 7 + 1), 120 + 14.5, 1e-12);
    options.nodes = 8; /* node 1 is half of sample 7, and samples 8 to 14 */
    assert_close(RC_AT(folded(z, ramp, 1, options).states, 0, 4), (3.5 + 77) / 7.5, 1e-12);
    options.nodes = 61;
    assert_refused(try_fold(z, ramp, 1, false, options, &fold), RC_ERROR_ARGUMENT, "61 nodes");
    options.hold = 6000;
    options.nodes = 6000;
    assert_refused(try_fold(z, ramp, 1, false, options, &fold), RC_ERROR_LIMIT, "24000 channels");
}

TEST(a_given_hold_stands_unless_the_edges_refute_it) {
    rc_buffer z = uniform(STEPS, 1), series = held(z, 12.37, -5, 12 * STEPS);
    rc_options options = defaults();
    for (int rough = 0; rough < 2; rough++) {
        options.hold = rough ? 12.4 : 12.37;
        rc_fold fold = folded(series, series, 1, options);
        assert_close(fold.hold, 12.37, rough * 1e-4);
        assert_close(distance(fold.states, z, 1), 0, 0);
    }
}

TEST(a_given_hold_averages_a_series_without_steps) {
    rc_buffer ramp = blank(1000, 1);
    for (size_t t = 0; t < 1000; t++)
        ramp.data[t] = (double)t;
    rc_options options = defaults();
    options.hold = 10;
    rc_fold fold = folded(ramp, uniform(1000, 1), 1, options);
    assert_true(fold.series.rows == 100 && fold.series.data[3] == 34.5);
    assert_true(fold.latency == 0 && strstr(fold.note, "give the latency"));
    assert_non_null(strstr(fold.note, "No edges"));
}

TEST(labels_are_folded_only_on_demand) {
    rc_buffer labels = bits(STEPS, 0.5), series = held(labels, 10, 0, 10 * STEPS);
    rc_buffer trace = held(labels, 10, 4, 10 * STEPS);
    rc_options options = defaults();
    rc_fold fold;
    assert_success(try_fold(series, trace, 1, true, options, &fold));
    assert_false(fold.folded);
    assert_success(try_fold(labels, trace, 1, true, options, &fold));
    assert_true(fold.hold == 10 && fold.latency == 4);
    options.hold = 10;
    assert_success(try_fold(series, trace, 1, true, options, &fold));
    assert_true(fold.hold == 10 && fold.latency == 4);
    /* Targets that lag the states keep their lag, and those that lead them are ambiguous. */
    assert_success(try_fold(labels, held(labels, 10, -26, 10 * STEPS), 1, true, options, &fold));
    assert_close(fold.latency, 4, 0);
    assert_refused(try_fold(labels, held(labels, 10, 14, 10 * STEPS), 1, true, options, &fold),
                   RC_ERROR_DATA, "forecasts: give the latency");
    assert_success(try_fold(labels, uniform(5 * STEPS, 1), 1, true, defaults(), &fold));
    assert_true(fold.hold == 5 && fold.latency == 0);
}

TEST(what_fits_neither_is_refused) {
    rc_buffer z = uniform(STEPS, 1), trace = held(z, 10, 0, 10 * STEPS);
    rc_options options = defaults();
    rc_fold fold;
    assert_refused(try_fold(z, uniform(STEPS + 3, 1), 1, false, options, &fold), RC_ERROR_DATA,
                   "the states have 1503 rows and the input 1500");
    assert_refused(try_fold(z, uniform(4, STEPS), 1, false, options, &fold), RC_ERROR_DATA,
                   "transpose");
    assert_refused(try_fold(z, uniform(10 * STEPS, 2), 1, false, options, &fold), RC_ERROR_DATA,
                   "give the hold");
    options.latency = 3;
    assert_refused(try_fold(z, z, 1, false, options, &fold), RC_ERROR_DATA, "give the hold too");
    options.latency = 1e6;
    assert_refused(try_fold(z, trace, 1, false, options, &fold), RC_ERROR_DATA, "no whole step");
    options.hold = 1;
    assert_refused(try_fold(z, trace, 1, false, options, &fold), RC_ERROR_DATA, "15000 rows");
    assert_success(try_fold(trace, trace, 1, false, options, &fold));
    assert_false(fold.folded);
}

TEST(the_public_calls_and_the_estimators_agree) {
    rc_buffer z = uniform(STEPS, 1), loop = delay_loop(z, 10, 1);
    rc_array series = rc_readable(held(z, 10, 0, 10 * STEPS)), rows = rc_readable(loop);
    rc_array states = rc_readable(unrolled(loop)), symbols = rc_readable(z);
    rc_trace *trace;
    size_t trials = 0, lengths[] = {500, 1000}, own[] = {5000, 10000};
    assert_success(rc_trace_fold(&trace, &symbols, &states, lengths, own, 2, NULL));
    assert_true(rc_trace_hold(trace) == 10 && rc_trace_latency(trace) == 0);
    assert_true(rc_trace_nodes(trace) == 10 && rc_trace_lengths(trace, &trials)[1] == 1000);
    assert_true(rc_trace_origins(trace, RC_SIDE_STATES)[7] == 70 && trials == 2);
    assert_true(rc_trace_origins(trace, RC_SIDE_INPUT)[7] == 7 && *rc_trace_note(trace));
    assert_close(distance(*rc_trace_series(trace), z, 0), 0, 0);
    assert_close(distance(*rc_trace_states(trace), loop, 0), 0, 0);
    rc_trace_free(trace);
    assert_success(rc_trace_fold(&trace, &series, &states, NULL, NULL, 0, NULL));
    assert_ptr_not_equal(rc_trace_states(trace)->data, states.data);
    assert_close(distance(*rc_trace_states(trace), loop, 0), 0, 0);
    rc_trace_free(trace);
    assert_success(rc_trace_fold(&trace, &symbols, &rows, NULL, NULL, 0, NULL));
    assert_true(rc_trace_hold(trace) == 1 && !rc_trace_states(trace) && !*rc_trace_note(trace));
    rc_trace_free(trace);
    assert_refused(rc_trace_fold(&trace, &symbols, &rows, lengths, (size_t[]){600, 900}, 2, NULL),
                   RC_ERROR_DATA, "trials differ");

    double totals[2];
    for (int i = 0; i < 2; i++) {
        rc_input *input;
        rc_capacity *capacity;
        assert_success(rc_input_recording(&input, i ? &series : &symbols));
        assert_success(rc_capacity_memory(&capacity, input, i ? &states : &rows, NULL));
        totals[i] = rc_capacity_total(capacity, RC_CURVE_MEMORY);
        assert_true(!i || rc_capacity_figure(capacity, RC_FIGURE_HOLD) == 10);
        rc_capacity_free(capacity);
        rc_input_free(input);
    }
    assert_close(totals[1], totals[0], 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCOPE_TEST(sharp_steps_fold_exactly_at_any_hold),
        SCOPE_TEST(a_delay_loop_gives_its_virtual_nodes),
        SCOPE_TEST(symbols_find_their_hold_in_a_trace_of_any_length),
        SCOPE_TEST(a_short_trace_gets_its_hold_from_the_response),
        SCOPE_TEST(slow_edges_leave_nothing_of_the_last_symbol),
        SCOPE_TEST(a_symbol_read_with_a_trace_of_the_next_keeps_its_latency),
        SCOPE_TEST(slow_and_even_responses_start_on_time),
        SCOPE_TEST(correlated_repeated_and_chaotic_symbols),
        SCOPE_TEST(noisy_bits_become_bits_after_an_ac_coupling),
        SCOPE_TEST(heavy_noise_and_rare_spikes_are_held_too),
        SCOPE_TEST(glitches_stay_in_their_rows),
        SCOPE_TEST(idle_ends_are_left_out),
        SCOPE_TEST(a_clock_that_wanders_is_followed),
        SCOPE_TEST(each_trial_has_its_own_phase),
        SCOPE_TEST(pulses_and_masks_make_one_step_a_symbol),
        SCOPE_TEST(an_input_may_have_its_own_rate),
        SCOPE_TEST(nodes_are_means_and_no_more_than_the_rows_support),
        SCOPE_TEST(a_given_hold_stands_unless_the_edges_refute_it),
        SCOPE_TEST(a_given_hold_averages_a_series_without_steps),
        SCOPE_TEST(labels_are_folded_only_on_demand),
        SCOPE_TEST(what_fits_neither_is_refused),
        SCOPE_TEST(the_public_calls_and_the_estimators_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
