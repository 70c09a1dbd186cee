/* Faults of the recording as a whole: levels, channels, slips, shifts, periods and drift. */
#include "recording/findings.h"

#include <stdio.h>

TEST(trials_at_different_levels_are_centred_and_measured_alone) {
    for (int side = RC_SIDE_INPUT; side <= RC_SIDE_STATES; side++) {
        pair p = six_taps(9000, 1);
        for (size_t t = 3000; t < 6000; t++)
            *(side == RC_SIDE_INPUT ? &p.z.data[t] : &RC_AT(p.x, t, 2)) += 0.7;
        const estimator jobs[] = {rc_capacity_memory, rc_capacity_ipc};
        for (size_t job = 0; job < 2; job++) {
            rc_options options = WINDOW(12);
            const rc_capacity *got = measure_trials(jobs[job], p.z, p.x, 3, &options);
            assert_close(memory_of(got), 6, 0.05);
            assert_int_equal(finding_of(got, RC_FAULT_LEVELS).side, side);
            assert_int_equal(rc_capacity_length(got, RC_CURVE_TRIALS), 3);
            for (size_t i = 0; i < 3; i++)
                assert_close(rc_capacity_values(got, RC_CURVE_TRIALS)[i], 6, 0.1);
        }
    }
}

/* A label of variance 1/4 under noise of variance 1/25 has the capacity 25/29. */
TEST(the_levels_of_supplied_targets_are_their_signal) {
    rc_buffer labels = zeros(6000, 1);
    size_t lengths[30];
    for (size_t t = 0; t < 6000; t++) {
        labels.data[t] = (double)(t / 200 % 2);
        lengths[t / 200] = 200;
    }
    rc_buffer x = plus_noise(labels, 0.2, 2);
    rc_array targets = rc_readable(labels), states = rc_readable(x);
    assert_success(
        rc_capacity_trial_targets(&results[result_count], &targets, &states, lengths, 30, NULL));
    const rc_capacity *got = results[result_count++];
    assert_between(25.0 / 29, rc_capacity_low(got, RC_CURVE_TARGETS),
                   rc_capacity_high(got, RC_CURVE_TARGETS));
    assert_close(rc_capacity_total(got, RC_CURVE_TARGETS), 25.0 / 29, 0.01);
    assert_true(has_finding(got, RC_FAULT_LEVELS));
    assert_refused(attempt(rc_capacity_memory, labels, x, 30, NULL), RC_ERROR_DATA,
                   "constant within each trial");
}

/* The states hold three taps of a and one of b; the channels are a, -2 a and a + b. */
TEST(dependent_channels_count_each_direction_once) {
    rc_buffer sources = draw(UNIFORM, 8000, 2, 3), z = zeros(8000, 3), x = zeros(8000, 4),
              weights = zeros(4, 1);
    for (size_t t = 0; t < 8000; t++) {
        double a = RC_AT(sources, t, 0), b = RC_AT(sources, t, 1);
        memcpy(&RC_AT(z, t, 0), (double[]){a, 5 - 2 * a, a + b}, sizeof(double[3]));
        for (size_t k = 0; k < 3; k++)
            RC_AT(x, t, k) = t < k ? 0 : RC_AT(sources, t - k, 0);
        RC_AT(x, t, 3) = b;
    }
    const rc_capacity *got = measure(rc_capacity_memory, z, x, NULL);
    assert_close(memory_of(got), 4, 0.03);
    assert_close(finding_of(got, RC_FAULT_DEPENDENT).value, 2, 0);
    assert_close(rc_capacity_by_input(got, RC_CURVE_MEMORY, 1)[2], 1, 0.01);
    assert_close(rc_capacity_by_input(got, RC_CURVE_MEMORY, 2)[0], 1, 0.01);
    assert_close(rc_capacity_by_input(got, RC_CURVE_MEMORY, 2)[1], 0.5, 0.03);
    double offset;
    assert_success(rc_capacity_readout(got, 1, 2, &weights, &offset));
    assert_close(weights.data[2], -2, 1e-9);
    assert_close(offset, 5, 1e-9);
    rc_options options = WINDOW(5);
    got = measure(rc_capacity_ipc, z, x, &options);
    assert_close(memory_of(got), 4, 0.03);
    assert_close(capacity_for(got, (target){{{2, 0, 1}}}), 1, 0.01);
}

TEST(one_hot_input_has_one_direction_fewer_than_symbols) {
    rc_buffer symbols = draw(UNIFORM, 8000, 1, 4), z = zeros(8000, 5);
    for (size_t t = 0; t < 8000; t++)
        RC_AT(z, t, (size_t)(2.5 * (symbols.data[t] + 1))) = 1;
    const rc_capacity *got = measure(rc_capacity_memory, z, z, NULL);
    assert_close(finding_of(got, RC_FAULT_DEPENDENT).value, 4, 0);
    assert_close(memory_of(got), 4, 0.03);
}

/* From `row` on, the states are those of `shift` rows before. */
static pair slipped(pair p, size_t row, ptrdiff_t shift) {
    rc_buffer x = zeros(p.x.rows - WARM_UP, p.x.columns);
    for (size_t t = 0; t < x.rows; t++)
        memcpy(&RC_AT(x, t, 0), &RC_AT(p.x, t < row ? t : t - (size_t)shift, 0),
               x.columns * sizeof(double));
    return (pair){rc_buffer_part(p.z, 0, 0, x.rows, 1), x};
}

TEST(a_slip_is_refused_with_its_row_and_its_size) {
    const struct {
        size_t row;
        ptrdiff_t shift;
    } slips[] = {{4000, 1}, {7700, -1}, {300, 2}, {2500, -300}};
    rc_buffer smooth = autoregressive(0.7, 9000, 5);
    for (size_t i = 0; i < 4; i++) {
        pair p = slipped(i == 2 ? warm(smooth, reservoir(smooth, 12, 0.1)) : six_taps(8500, i),
                         slips[i].row, slips[i].shift);
        assert_refused(attempt(i % 2 ? rc_capacity_ipc : rc_capacity_memory, p.z, p.x, 1, NULL),
                       RC_ERROR_DATA, "slip");
        assert_close((double)refusal().first, (double)slips[i].row, 20);
        assert_close(refusal().value, (double)slips[i].shift, 0);
    }
    pair p = six_taps(12500, 6);
    for (size_t row = 1000; row < 9000; row += 1000)
        p = slipped(p, row, 1);
    assert_refused(attempt(rc_capacity_memory, p.z, p.x, 1, NULL), RC_ERROR_DATA, "slip");
}

TEST(states_that_are_mostly_ahead_are_refused_and_a_little_is_a_finding) {
    rc_options options = DEFAULTS;
    for (size_t given = 0; given < 2; given++) {
        pair p = slipped(six_taps(6000, 7), 0, -400);
        options.lags = given ? 20 : RC_UNSET;
        assert_refused(attempt(rc_capacity_memory, p.z, p.x, 1, &options), RC_ERROR_DATA,
                       "400 rows ahead");
        assert_int_equal(refusal().kind, RC_FAULT_AHEAD);
    }
    pair p = slipped(six_taps(6000, 8), 0, -1);
    const rc_capacity *got = measure(rc_capacity_memory, p.z, p.x, NULL);
    assert_close(finding_of(got, RC_FAULT_AHEAD).value, 1, 0);
    assert_close(memory_of(got), 5, 0.05);
}

TEST(a_long_dead_time_is_found) {
    rc_buffer z = draw(UNIFORM, 30000, 1, 9), x = delay_line(z, 11000, 3);
    for (size_t t = 0; t < z.rows; t++) {
        for (size_t j = 0; t < 11002 && j < 3; j++)
            RC_AT(x, t, j) = z.data[(t + z.rows - 11000 - j) % z.rows];
        RC_AT(x, t, 2) = z.data[t];
    }
    const rc_capacity *got = measure(rc_capacity_memory, z, x, NULL);
    assert_close(memory_of(got), 3, 0.05);
    assert_close(finding_of(got, RC_FAULT_DEAD_TIME).value, 11000, 0);
}

TEST(a_periodic_drive_needs_a_number_of_lags) {
    const double periods[] = {7, 48.3, 3000};
    for (size_t i = 0; i < 3; i++) {
        rc_buffer z = zeros(30000, 1);
        for (size_t t = 0; t < z.rows; t++)
            z.data[t] = sin(2 * M_PI * t / periods[i]);
        z = plus_noise(z, 0.1, i);
        rc_options options = DEFAULTS;
        assert_refused(attempt(rc_capacity_memory, z, delay_line(z, 0, 3), 1, &options),
                       RC_ERROR_DATA, "periodic");
        assert_close(refusal().value, periods[i], 0.03 * periods[i]);
        options.lags = 2;
        const rc_capacity *got = measure(rc_capacity_memory, z, delay_line(z, 0, 3), &options);
        assert_true(has_finding(got, RC_FAULT_PERIODIC));
        assert_close(memory_of(got), 3, 1e-6);
    }
}

static void assert_drifts(const rc_capacity *got, double each) {
    assert_true(rc_capacity_limits(got) & RC_LIMIT_DRIFT);
    assert_close(rc_capacity_total(got, RC_CURVE_BLOCKS), each, 0.15);
    assert_close(finding_of(got, RC_FAULT_DRIFT).value, each, 0.15);
    assert_null(strstr(rc_capacity_notes(got), "may be noise"));
}

TEST(stretches_show_a_device_that_changes) {
    pair p = six_taps(6000, 10);
    for (size_t t = 3000; t < 6000; t++)
        RC_AT(p.x, t, 0) *= -1;
    rc_options options = WINDOW(10);
    assert_drifts(measure(rc_capacity_memory, p.z, p.x, NULL), 6);
    assert_drifts(measure(rc_capacity_ipc, p.z, p.x, &options), 6);
    p = six_taps(6000, 11);
    for (size_t t = 0; t < 6000; t++) /* the baseline wanders */
        RC_AT(p.x, t, 1) += 0.5e-3 * t;
    options.lags = 10;
    assert_drifts(measure(rc_capacity_memory, p.z, p.x, &options),
                  5.92); /* a quarter of it is left */
    p = six_taps(6000, 12);
    rc_copy(rc_buffer_part(p.x, 4500, 0, 1500, 2), rc_readable(draw(UNIFORM, 1500, 2, 13)));
    const rc_capacity *got = measure(rc_capacity_memory, p.z, p.x, NULL);
    assert_drifts(got, 6);
    assert_close(rc_capacity_values(got, RC_CURVE_BLOCKS)[3], 4, 0.2);
}

static rc_buffer stepped(size_t rows, size_t row, double size, uint64_t seed) {
    rc_buffer z = draw(GAUSSIAN, rows, 1, seed);
    for (size_t t = row; t < rows; t++)
        z.data[t] += size;
    return z;
}

TEST(a_step_in_the_inputs_level_is_refused_with_its_row) {
    const struct {
        size_t row;
        double size, miss;
    } steps[] = {{1000, 1, 20}, {2900, 2, 20}, {4800, 3, 20}, {6700, 4, 20}, {4000, 0.4, 200}};
    for (size_t i = 0; i < 5; i++) {
        rc_buffer z = stepped(8000, steps[i].row, steps[i].size, i);
        assert_refused(attempt(rc_capacity_memory, z, delay_line(z, 0, 6), 1, NULL), RC_ERROR_DATA,
                       "level changes");
        assert_close((double)refusal().first, (double)steps[i].row, steps[i].miss);
    }
}

TEST(a_level_that_switches_or_walks_is_refused_too) {
    rc_buffer switching = draw(GAUSSIAN, 8000, 1, 1), walk = draw(GAUSSIAN, 8000, 1, 2);
    for (size_t t = 1; t < 8000; t++) {
        switching.data[t] += (double)(t / 2000 % 2);
        walk.data[t] += walk.data[t - 1];
    }
    assert_refused(attempt(rc_capacity_memory, switching, switching, 1, NULL), RC_ERROR_DATA,
                   "level changes");
    assert_refused(attempt(rc_capacity_memory, walk, walk, 1, NULL), RC_ERROR_DATA,
                   "level changes");
}

TEST(with_given_lags_a_step_is_reported_beside_the_stretches) {
    rc_buffer z = stepped(8000, 4000, 1, 3);
    rc_options options = DEFAULTS;
    options.lags = 20;
    const rc_capacity *got = measure(rc_capacity_memory, z, delay_line(z, 0, 6), &options);
    assert_drifts(got, 6);
    assert_int_equal(finding_of(got, RC_FAULT_DRIFT).side, RC_SIDE_INPUT);
}

/* It is 18 standard errors high, but has a thousandth of the variance. */
TEST(a_step_too_small_to_give_any_lag_a_capacity_is_left) {
    rc_buffer z = stepped(300000, 150000, 0.065, 4);
    assert_close(memory_of(measure(rc_capacity_memory, z, z, NULL)), 1, 0.002);
}

/* The second channel differs from the first by half a step of the first three roundings. */
TEST(rounding_that_drowns_a_direction_is_named) {
    for (int format = 0; format < 4; format++) {
        pair p = six_taps(3000, 14);
        for (size_t t = 0; t < p.x.rows; t++) {
            double *row = &RC_AT(p.x, t, 0);
            row[1] = row[0] + (format % 3 ? 4e-7 : 1.5e-8) * row[1];
            for (size_t j = 0; j < 6; j++) {
                char digits[32];
                snprintf(digits, sizeof digits,
                         format == 1   ? "%.6f"
                         : format == 2 ? "%.5e"
                                       : "%.11e",
                         row[j]);
                row[j] = format ? strtod(digits, NULL) : (float)row[j];
            }
        }
        const rc_capacity *got = measure(rc_capacity_memory, p.z, p.x, NULL);
        assert_int_equal(has_finding(got, RC_FAULT_ROUNDED), format < 3);
        if (format < 3)
            assert_close(finding_of(got, RC_FAULT_ROUNDED).value, 5, 0);
    }
}

/* Two channels in steps of 10^-6, whose difference is rounding to this share, beside others. */
static bool is_rounded(double share, size_t others, uint64_t seed) {
    rc_buffer x = draw(GAUSSIAN, 1500, 2 + others, seed);
    for (size_t t = 0; t < x.rows; t++) {
        double *row = &RC_AT(x, t, 0);
        row[1] = round(1e6 * row[0] + sqrt((1 / share - 1) / 6) * row[1]) / 1e6;
        row[0] = round(1e6 * row[0]) / 1e6;
    }
    return raises(RC_FAULT_ROUNDED, (pair){draw(UNIFORM, x.rows, 1, seed), x}, 1, NULL);
}

TEST(rounding_is_named_from_half_a_direction_on_however_many_the_states) {
    for (uint64_t seed = 0; seed < 30; seed++) {
        assert_false(is_rounded(0.38, seed ? 0 : 400, seed));
        assert_true(is_rounded(0.65, seed ? 0 : 400, seed));
    }
}

TEST(counts_are_exact_however_close_their_channels) {
    rc_buffer x = draw(UNIFORM, 2000, 2, 15);
    for (size_t t = 0; t < x.rows; t++) {
        RC_AT(x, t, 0) = round(25 + 25 * RC_AT(x, t, 0));
        RC_AT(x, t, 1) = RC_AT(x, t, 0) + (RC_AT(x, t, 1) > 0.8);
    }
    assert_false(raises(RC_FAULT_ROUNDED, (pair){draw(UNIFORM, 2000, 1, 16), x}, 1, NULL));
}

TEST(one_trial_of_many_may_wander_but_not_step) {
    rc_buffer z = draw(GAUSSIAN, 30000, 1, 5);
    for (size_t t = 4900; t < 6000; t++)
        z.data[t] += 2;
    assert_true(raises(RC_FAULT_LEVELS, (pair){z, z}, 15, NULL));
    assert_int_equal(examination_status, RC_ERROR_DATA);
    assert_close((double)refusal().first, 4900, 10);
    z = autoregressive(0.995, 60000, 6);
    assert_false(examined((pair){z, z}, 60, lags_of(3))->wandering);
}

TEST(a_held_bit_is_no_step_in_a_short_trial) {
    rc_buffer bits = draw(BINARY, 120, 1, 7), z = zeros(6000, 1);
    for (size_t t = 0; t < z.rows; t++)
        z.data[t] = bits.data[t / 50];
    assert_false(examined((pair){z, z}, 60, lags_of(3))->wandering);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(trials_at_different_levels_are_centred_and_measured_alone),
        CASE(the_levels_of_supplied_targets_are_their_signal),
        CASE(dependent_channels_count_each_direction_once),
        CASE(one_hot_input_has_one_direction_fewer_than_symbols),
        CASE(a_slip_is_refused_with_its_row_and_its_size),
        CASE(states_that_are_mostly_ahead_are_refused_and_a_little_is_a_finding),
        CASE(a_long_dead_time_is_found),
        CASE(a_periodic_drive_needs_a_number_of_lags),
        CASE(stretches_show_a_device_that_changes),
        CASE(a_step_in_the_inputs_level_is_refused_with_its_row),
        CASE(a_level_that_switches_or_walks_is_refused_too),
        CASE(with_given_lags_a_step_is_reported_beside_the_stretches),
        CASE(a_step_too_small_to_give_any_lag_a_capacity_is_left),
        CASE(rounding_that_drowns_a_direction_is_named),
        CASE(rounding_is_named_from_half_a_direction_on_however_many_the_states),
        CASE(counts_are_exact_however_close_their_channels),
        CASE(one_trial_of_many_may_wander_but_not_step),
        CASE(a_held_bit_is_no_step_in_a_short_trial),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
