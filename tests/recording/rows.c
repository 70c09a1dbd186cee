/* Faults of single rows: glitches, holes and transients. */
#include "recording/findings.h"

#include "recording/outliers.h"

/* Both estimators must read 6, and set aside the same rows. Returns the memory. */
static const rc_capacity *both_find_six(pair p, size_t trials) {
    rc_options options = WINDOW(12);
    assert_close(memory_of(measure_trials(rc_capacity_ipc, p.z, p.x, trials, &options)), 6, 0.1);
    const rc_capacity *got = measure_trials(rc_capacity_memory, p.z, p.x, trials, NULL);
    assert_close(memory_of(got), 6, 0.1);
    return got;
}

static double rows_lost(const rc_capacity *got, pair p) {
    return p.z.rows - rc_capacity_figure(got, RC_FIGURE_ROWS) -
           rc_capacity_length(got, RC_CURVE_MEMORY);
}

TEST(a_stray_cell_in_each_channel_costs_its_row_only) {
    const double sizes[] = {30, 9999, 1e200};
    for (size_t i = 0; i < 3; i++) {
        double size = sizes[i];
        pair p = six_taps(6000, 1);
        for (size_t j = 0; j < 6; j++)
            RC_AT(p.x, 500 + 900 * j, j) = size;
        const rc_capacity *got = both_find_six(p, 1);
        const rc_finding *found = NULL;
        assert_int_equal(count_findings(got, RC_FAULT_GLITCH, &found), 6);
        for (size_t j = 0; found && j < 6; j++) {
            assert_int_equal(found[j].first, 500 + 900 * j);
            assert_int_equal(found[j].channel, j);
            assert_true(found[j].side == RC_SIDE_STATES && found[j].value == size);
        }
        assert_close(rows_lost(got, p), 6, 0);
    }
}

TEST(glitches_of_every_size_and_bursts_are_set_aside) {
    pair p = six_taps(10000, 2);
    rc_buffer sizes = draw(GAUSSIAN, 200, 6, 3);
    for (size_t i = 0; i < 100; i++)
        RC_AT(p.x, 97 * i + 50, i % 6) += 100 * sizes.data[i];
    assert_between(rows_lost(both_find_six(p, 1), p), 80, 130);
    p = six_taps(10000, 4);
    for (size_t i = 0; i < 1200; i++)
        p.x.data[6 * 3000 + i] = 50 * sizes.data[i];
    rc_finding burst = finding_of(both_find_six(p, 1), RC_FAULT_GLITCH);
    assert_true(burst.first == 3000 && burst.end == 3200);
}

/* It is a tenth of a standard deviation, but a thousand times the weakest direction. */
TEST(a_glitch_is_measured_against_the_weakest_direction) {
    pair p = six_taps(6000, 5);
    for (size_t t = 0; t < p.x.rows; t++)
        RC_AT(p.x, t, 1) = RC_AT(p.x, t, 0) + 1e-4 * RC_AT(p.x, t, 1);
    RC_AT(p.x, 777, 1) += 0.06;
    assert_int_equal(finding_of(both_find_six(p, 1), RC_FAULT_GLITCH).first, 777);
}

TEST(a_glitch_among_spikes_goes_and_the_spikes_stay) {
    pair p = six_taps(10000, 6);
    for (size_t t = 0; t < p.x.rows; t++)
        RC_AT(p.x, t, 0) = p.z.data[t] + 40 * (p.z.data[t] > 0.99);
    double clean = memory_of(measure(rc_capacity_memory, p.z, p.x, NULL));
    RC_AT(p.x, 4000, 3) = 9999;
    const rc_capacity *got = measure(rc_capacity_memory, p.z, p.x, NULL);
    assert_close(rows_lost(got, p), 1, 0);
    assert_close(memory_of(got), clean, 0.01);
}

TEST(no_lag_reaches_a_glitch_in_the_input) {
    for (size_t both = 0; both < 2; both++) {
        pair p = six_taps(6000, 7);
        for (size_t t = 300; t < 6000; t += 400) {
            p.z.data[t] = 9999;
            for (size_t j = 0; j < 6 * both; j++)
                RC_AT(p.x, t, j) = 9999;
        }
        const rc_capacity *got = both_find_six(p, 1);
        rc_finding found = finding_of(got, RC_FAULT_GLITCH);
        assert_true(found.side == RC_SIDE_INPUT && found.first == 300 && found.end == 301);
        assert_close(rows_lost(got, p), 15.0 * (rc_capacity_length(got, RC_CURVE_MEMORY) + 1), 0);
    }
}

TEST(missing_values_and_overload_marks_are_set_aside) {
    pair p = six_taps(6000, 8);
    RC_AT(p.x, 100, 2) = RC_AT(p.x, 101, 2) = NAN;
    RC_AT(p.x, 2000, 0) = (float)9.9e37;
    RC_AT(p.x, 3000, 5) = -INFINITY;
    p.z.data[4000] = 9.91e37;
    const rc_capacity *got = both_find_six(p, 1);
    const rc_finding *found = NULL;
    assert_int_equal(count_findings(got, RC_FAULT_MISSING, &found), 4);
    assert_true(found && found[0].side == RC_SIDE_INPUT && found[0].first == 4000);
    assert_true(found && found[1].first == 100 && found[1].end == 102 && found[1].channel == 2);
    assert_non_null(strstr(rc_capacity_notes(got), "Set aside 4 rows, in 3 places, for missing"));
    for (size_t t = 4500; t < 6000; t++)
        RC_AT(p.x, t, 3) = NAN;
    assert_refused(attempt(rc_capacity_memory, p.z, p.x, 1, NULL), RC_ERROR_DATA,
                   "a fifth of the rows");
    assert_true(refusal().first == 4500 && refusal().channel == 3);
}

TEST(a_reading_that_stands_still_is_set_aside) {
    pair p = six_taps(6000, 9);
    memset(&RC_AT(p.x, 1000, 0), 0, sizeof(double[700][6]));
    memset(p.z.data + 4000, 0, sizeof(double[300]));
    const rc_finding *found = NULL;
    assert_int_equal(count_findings(both_find_six(p, 1), RC_FAULT_FROZEN, &found), 2);
    assert_true(found && found[0].first == 4000 && found[0].end == 4300 && found[1].value == 700);
}

static void add_transient(rc_buffer x, size_t first, size_t rows, double size, double time) {
    for (size_t t = 0; t < rows; t++)
        for (size_t j = 0; j < x.columns; j++)
            RC_AT(x, first + t, j) += size * cos((double)j) * exp(-(double)t / time / (1 + j));
}

TEST(a_transient_sets_the_washout_of_its_own_trial) {
    pair p = six_taps(9000, 10);
    add_transient(p.x, 3000, 3000, 40, 10);
    const rc_capacity *got = both_find_six(p, 3);
    rc_finding found = finding_of(got, RC_FAULT_TRANSIENT);
    assert_int_equal(found.first, 3000);
    assert_between(found.value, 150,
                   600); /* the slowest part sinks into the signal after 180 rows */
    assert_close(rc_capacity_figure(got, RC_FIGURE_WASHOUT), found.value, 0);
    rc_options options = DEFAULTS;
    options.washout = 700;
    got = measure_trials(rc_capacity_memory, p.z, p.x, 3, &options);
    assert_false(has_finding(got, RC_FAULT_TRANSIENT));
    assert_close(rc_capacity_figure(got, RC_FIGURE_ROWS), 3 * (3000 - 701), 0);
}

TEST(a_mild_transient_shows_in_many_trials) {
    pair p = six_taps(10000, 11);
    for (size_t first = 0; first < 10000; first += 250)
        add_transient(p.x, first, 250, 2.5, 5);
    assert_true(has_finding(both_find_six(p, 40), RC_FAULT_TRANSIENT));
}

TEST(supplied_targets_get_the_same_repairs) {
    pair p = six_taps(6000, 12);
    RC_AT(p.x, 1000, 1) = 9999;
    p.z.data[2000] = -9999;
    p.z.data[3000] = NAN;
    rc_array targets = rc_readable(p.z), states = rc_readable(p.x);
    assert_success(rc_capacity_targets(&results[result_count], &targets, &states, NULL));
    const rc_capacity *got = results[result_count++];
    assert_close(rc_capacity_total(got, RC_CURVE_TARGETS), 1, 0.001);
    assert_close(rc_capacity_figure(got, RC_FIGURE_ROWS), 5997, 0);
}

TEST(repairs_can_be_turned_off_and_the_raw_estimator_makes_none) {
    for (int raw = 0; raw < 2; raw++) {
        pair p = six_taps(3000, 13);
        rc_options options = DEFAULTS;
        options.lags = 10;
        options.estimator = raw ? RC_ESTIMATOR_RAW : RC_ESTIMATOR_CORRECTED;
        options.repairs = raw ? RC_REPAIRS_AUTOMATIC : RC_REPAIRS_NONE;
        RC_AT(p.x, 1000, 1) = 9999;
        const rc_capacity *got = measure(rc_capacity_memory, p.z, p.x, &options);
        assert_false(has_finding(got, RC_FAULT_GLITCH));
        assert_close(rows_lost(got, p), 0, 0);
        RC_AT(p.x, 1000, 1) = 9.9e37;
        assert_refused(attempt(rc_capacity_memory, p.z, p.x, 1, &options), RC_ERROR_DATA,
                       "overload mark at row 1000");
    }
}

TEST(a_power_law_has_outliers_once_in_a_thousand_samples) {
    enum {
        RUNS = 3000,
        SIZES = 200
    };
    double alarms = 0;
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        rc_buffer logs = draw(EXPONENTIAL, SIZES, 1, seed);
        rc_events events = {0};
        for (size_t i = 0; i < SIZES; i++)
            assert_success(
                rc_add_event(&scratch, &events, (rc_event){exp(logs.data[i] / (0.5 + seed % 3))}));
        assert_success(rc_keep_outliers(&scratch, &events));
        alarms += events.count > 0;
        release(NULL);
    }
    assert_between(alarms, 0, 8); /* 3 on average */
}

TEST(states_that_saturate_in_each_period_are_not_frozen) {
    rc_buffer z = zeros(6000, 1);
    for (size_t t = 0; t < z.rows; t++)
        z.data[t] = sin(2 * M_PI * t / 200);
    rc_buffer x = delay_line(z, 0, 3);
    for (size_t i = 0; i < x.rows * x.columns; i++)
        x.data[i] = fmax(fmin(x.data[i], 0.8), -0.8);
    rc_options options = DEFAULTS;
    options.lags = 2;
    assert_false(has_finding(measure(rc_capacity_memory, z, x, &options), RC_FAULT_FROZEN));
}

TEST(a_few_equal_rows_are_not_frozen_but_lost_packets_of_zeros_are) {
    pair p = six_taps(6000, 14);
    for (size_t t = 1001; t < 1007; t++)
        p.z.data[t] = p.z.data[1000];
    assert_false(raises(RC_FAULT_FROZEN, p, 1, NULL));
    for (size_t first = 2000; first < 5000; first += 1000)
        memset(&RC_AT(p.x, first, 0), 0, sizeof(double[100][6]));
    assert_int_equal(rows_with(RC_FAULT_FROZEN, examined(p, 1, NULL)), 300);
}

TEST(a_supplied_target_may_stand_still_but_not_throughout) {
    pair p = six_taps(3000, 15);
    rc_array targets = rc_readable(p.z), states = rc_readable(p.x);
    memset(p.z.data + 1000, 0, sizeof(double[300]));
    assert_success(rc_capacity_targets(&results[result_count], &targets, &states, NULL));
    assert_false(has_finding(results[result_count++], RC_FAULT_FROZEN));
    memset(p.z.data, 0, sizeof(double[3000]));
    assert_refused(rc_capacity_targets(&results[result_count], &targets, &states, NULL),
                   RC_ERROR_DATA, "constant");
}

TEST(a_first_row_alone_is_a_glitch_and_no_transient) {
    pair p = six_taps(3000, 16);
    RC_AT(p.x, 0, 1) = 100;
    const rc_recording *r = examined(p, 1, NULL);
    assert_int_equal(rows_with(RC_FAULT_TRANSIENT, r), 0);
    assert_int_equal(rows_with(RC_FAULT_GLITCH, r), 1);
}

TEST(a_transient_takes_half_of_its_trial_at_most_and_none_of_a_very_short_one) {
    pair p = six_taps(3000, 17);
    add_transient(p.x, 0, 100, 1e3, 1);
    assert_int_equal(rows_with(RC_FAULT_TRANSIENT, examined(p, 30, NULL)), 50);
    p = six_taps(3000, 17);
    add_transient(p.x, 0, 3, 1e3, 1);
    assert_int_equal(rows_with(RC_FAULT_TRANSIENT, examined(p, 200, NULL)), 0);
}

TEST(a_mild_transient_shows_in_a_dozen_trials_and_a_strong_one_stays_its_own) {
    pair p = six_taps(3000, 18);
    add_transient(p.x, 0, 250, 100, 1);
    assert_in_range(rows_with(RC_FAULT_TRANSIENT, examined(p, 12, NULL)), 10, 125);
    p = six_taps(3000, 18);
    for (size_t first = 0; first < 3000; first += 250)
        add_transient(p.x, first, 250, 2.5, 5);
    assert_true(raises(RC_FAULT_TRANSIENT, p, 12, NULL));
}

/* Each state is a decaying trace of values that follow a law. */
static pair traces_of(law kind, double power, size_t rows, uint64_t seed) {
    rc_buffer z = draw(kind, WARM_UP + rows, 1, seed), x = zeros(z.rows, 1);
    for (size_t t = 1; t < z.rows; t++)
        x.data[t] = pow(z.data[t], power) + 0.6 * x.data[t - 1];
    return warm(z, x);
}

TEST(trials_that_open_high_by_chance_have_no_transient) {
    size_t alarms = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        alarms += raises(RC_FAULT_TRANSIENT, traces_of(EXPONENTIAL, 2, 4000, seed), 40, lags_of(2));
        alarms += raises(RC_FAULT_TRANSIENT, traces_of(GAUSSIAN, 1, 320, seed), 8, lags_of(2));
        release(NULL);
    }
    assert_in_range(alarms, 0, 5);
}

TEST(states_that_are_mostly_silent_may_open_with_a_spike) {
    rc_buffer z = zeros(4000, 1);
    for (size_t i = 0; i < 8; i++)
        z.data[i * i * 70] = 1;
    assert_false(raises(RC_FAULT_TRANSIENT, (pair){z, delay_line(z, 0, 3)}, 1, lags_of(3)));
}

TEST(one_trial_of_many_may_open_with_a_burst_that_is_rare_later) {
    pair p = six_taps(4000, 19);
    const size_t bursts[] = {0, 1050, 2570};
    for (size_t i = 0; i < 3; i++)
        RC_AT(p.x, bursts[i], 0) = RC_AT(p.x, bursts[i] + 1, 0) = 50;
    assert_false(raises(RC_FAULT_TRANSIENT, p, 40, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(states_that_saturate_in_each_period_are_not_frozen),
        CASE(a_stray_cell_in_each_channel_costs_its_row_only),
        CASE(glitches_of_every_size_and_bursts_are_set_aside),
        CASE(a_glitch_is_measured_against_the_weakest_direction),
        CASE(a_glitch_among_spikes_goes_and_the_spikes_stay),
        CASE(no_lag_reaches_a_glitch_in_the_input),
        CASE(missing_values_and_overload_marks_are_set_aside),
        CASE(a_reading_that_stands_still_is_set_aside),
        CASE(a_transient_sets_the_washout_of_its_own_trial),
        CASE(a_mild_transient_shows_in_many_trials),
        CASE(supplied_targets_get_the_same_repairs),
        CASE(repairs_can_be_turned_off_and_the_raw_estimator_makes_none),
        CASE(a_power_law_has_outliers_once_in_a_thousand_samples),
        CASE(a_few_equal_rows_are_not_frozen_but_lost_packets_of_zeros_are),
        CASE(a_supplied_target_may_stand_still_but_not_throughout),
        CASE(a_first_row_alone_is_a_glitch_and_no_transient),
        CASE(a_transient_takes_half_of_its_trial_at_most_and_none_of_a_very_short_one),
        CASE(a_mild_transient_shows_in_a_dozen_trials_and_a_strong_one_stays_its_own),
        CASE(trials_that_open_high_by_chance_have_no_transient),
        CASE(states_that_are_mostly_silent_may_open_with_a_spike),
        CASE(one_trial_of_many_may_open_with_a_burst_that_is_rare_later),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
