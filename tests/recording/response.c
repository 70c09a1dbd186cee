/* The response of the states at each shift, and the timing that is read from it. */
#include "recording/findings.h"

#include "recording/slip.h"

static rc_rows all_of(size_t rows) {
    static rc_span span;
    span = (rc_span){0, rows, 0, rows};
    return (rc_rows){&span, 1};
}

/* Whether lag 0 stands out, among `lags`, if its chi-squared has exactly this value. */
static bool stands_out(size_t rows, size_t lags, double chi_squared) {
    rc_buffer z = draw(BINARY, rows, 1, 1), x = zeros(rows, 1);
    rc_response response;
    for (size_t t = 0; t < rows; t++) {
        z.data[t] = 2 * z.data[t] - 1;
        x.data[t] = sqrt(chi_squared / rows) * z.data[t];
    }
    assert_success(rc_measure_response(&scratch, (rc_scores){rc_readable(x), z.data, 1},
                                       all_of(rows), 0, lags - 1, &response));
    return response.strengths[0] > 0;
}

/* Chi-squared passes 15.1 once in 10^4 times, and 23.9 once in 10^6. */
TEST(a_lag_stands_out_at_a_level_that_all_lags_share) {
    assert_false(stands_out(1000, 1, 14));
    assert_true(stands_out(1000, 1, 16));
    assert_false(stands_out(1000, 100, 23));
    assert_true(stands_out(1000, 100, 25));
    assert_false(stands_out(20, 1, 20));
}

TEST(the_lags_ahead_show_a_chance_level_above_the_nominal_one) {
    rc_buffer z = looped(draw(GAUSSIAN, 8000, 1, 2), 500),
              x = looped(draw(GAUSSIAN, 8000, 2, 3), 500);
    rc_response response;
    ptrdiff_t lag;
    assert_success(rc_measure_response(&scratch, (rc_scores){rc_readable(x), z.data, 1},
                                       all_of(8000), 200, 200, &response));
    assert_int_equal(rc_strongest_lags(&response, 1, &lag), 0);
}

/* Spikes in the input, of which a state repeats the first `count` at a lag. */
static pair meeting(size_t count, ptrdiff_t lag) {
    rc_buffer z = draw(SPIKES, 3000, 1, 4), echo = zeros(3000, 1);
    for (size_t t = 200; count && t < 2800; t++)
        if (z.data[t] > 0) {
            echo.data[t + (size_t)lag] = 1;
            count--;
        }
    return (pair){z, beside(z, echo)};
}

TEST(a_few_spikes_that_meet_are_no_dead_time_and_no_lead) {
    assert_false(raises(RC_FAULT_DEAD_TIME, meeting(18, 100), 1, NULL));
    assert_true(raises(RC_FAULT_DEAD_TIME, meeting(60, 100), 1, NULL));
    assert_false(raises(RC_FAULT_AHEAD, meeting(18, -100), 1, NULL));
    assert_true(raises(RC_FAULT_AHEAD, meeting(60, -100), 1, NULL));
}

/* Some taps, and one more state that has a capacity for one lag. */
static pair with_echo(size_t rows, size_t taps, ptrdiff_t lag, double capacity) {
    rc_buffer z = draw(GAUSSIAN, rows, 1, 5), echo = zeros(rows, 1);
    for (size_t t = 0; t < rows; t++)
        echo.data[t] = z.data[(t + rows - (size_t)lag) % rows];
    return (pair){z, beside(delay_line(z, 0, taps), plus_noise(echo, sqrt(1 / capacity - 1), 6))};
}

TEST(a_dead_time_is_a_strong_lag_after_a_gap_longer_than_the_memory) {
    assert_true(raises(RC_FAULT_DEAD_TIME, with_echo(9000, 3, 50, 1), 1, NULL));
    assert_false(raises(RC_FAULT_DEAD_TIME, with_echo(9000, 3, 25, 1), 1, NULL));
    assert_false(raises(RC_FAULT_DEAD_TIME, with_echo(9000, 60, 110, 1), 1, NULL));
    assert_false(raises(RC_FAULT_DEAD_TIME, with_echo(9000, 3, 500, 0.03), 1, NULL));
}

TEST(a_faint_far_lag_is_within_the_reach_of_few_states_or_many) {
    assert_int_equal(examined(with_echo(9000, 3, 500, 0.02), 1, NULL)->reach, 500);
    pair p = with_echo(30000, 3, 500, 0.11);
    p.x = beside(p.x, draw(UNIFORM, 30000, 246, 7));
    assert_int_equal(examined(p, 1, NULL)->reach, 500);
}

TEST(a_trace_of_capacity_ahead_is_no_finding) {
    assert_false(raises(RC_FAULT_AHEAD, with_echo(9000, 6, -3, 0.025), 1, NULL));
    assert_true(raises(RC_FAULT_AHEAD, with_echo(9000, 6, -3, 0.2), 1, NULL));
}

TEST(with_given_lags_far_shifts_are_looked_at_if_the_near_ones_hold_no_memory) {
    rc_buffer z = draw(UNIFORM, 5000, 1, 8);
    assert_true(raises(RC_FAULT_DEAD_TIME, (pair){z, delay_line(z, 400, 2)}, 1, lags_of(20)));
    rc_buffer x = beside(delay_line(z, 0, 1), delay_line(z, 70, 1));
    assert_true(raises(RC_FAULT_AHEAD, (pair){delay_line(z, 100, 1), x}, 1, lags_of(20)));
    assert_close(refusal().value, 100, 0);
}

TEST(shifts_stop_short_of_a_loop_and_a_periodic_drive_has_none) {
    rc_buffer z = looped(draw(UNIFORM, 8000, 1, 9), 800);
    assert_int_equal(examined(warm(z, delay_line(z, 0, 3)), 1, NULL)->reach, 2);
    for (size_t t = 0; t < z.rows; t++)
        z.data[t] += 2 * sin(0.3 * t);
    assert_int_equal(examined(warm(z, delay_line(z, 0, 3)), 1, lags_of(5))->reach, 0);
}

TEST(states_may_forecast_a_chaotic_input_but_not_a_smooth_random_one) {
    for (int i = 0; i < 3; i++) {
        rc_buffer z = mackey_glass(6000, 30, 0.7 + 0.2 * i);
        pair p = warm(z, reservoir(z, 12, 0.5));
        assert_false(raises(RC_FAULT_AHEAD, p, 1, NULL));
        assert_false(raises(RC_FAULT_DEAD_TIME, p, 1, NULL));
    }
    rc_buffer z = autoregressive(0.8, 6000, 10);
    assert_true(raises(RC_FAULT_AHEAD, (pair){delay_line(z, 1, 1), delay_line(z, 0, 6)}, 1, NULL));
}

TEST(a_white_input_whose_amplitude_changes_cannot_be_forecast) {
    rc_buffer z = draw(UNIFORM, 6000, 1, 11);
    for (size_t t = 0; t < 3000; t++)
        z.data[t] /= 2;
    assert_true(raises(RC_FAULT_AHEAD, (pair){delay_line(z, 1, 1), delay_line(z, 0, 6)}, 1, NULL));
}

/* From a row on, the first `count` states come one row late. */
static pair late_from(pair p, size_t row, size_t count) {
    for (size_t t = p.x.rows; t-- > row;)
        memcpy(&RC_AT(p.x, t, 0), &RC_AT(p.x, t - 1, 0), count * sizeof(double));
    return p;
}

TEST(a_slip_is_found_through_the_channel_that_drives_the_states) {
    pair p = late_from(six_taps(6000, 12), 3000, 6);
    p.z = beside(p.z, draw(UNIFORM, 6000, 1, 13));
    assert_true(raises(RC_FAULT_SLIP, p, 1, NULL));
}

TEST(a_change_that_a_shift_explains_only_in_part_is_no_slip) {
    assert_false(raises(RC_FAULT_SLIP, late_from(six_taps(6000, 14), 3000, 4), 1, NULL));
}

TEST(a_slip_near_the_start_of_noisy_states_is_placed_to_a_few_rows) {
    double misses = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        size_t row = 150 + 17 * seed;
        pair p = late_from(six_taps(6000, seed), row, 6);
        p.x = plus_noise(p.x, 0.5, seed);
        assert_true(raises(RC_FAULT_SLIP, p, 1, NULL));
        misses += fabs((double)refusal().first - (double)row) / 20;
    }
    assert_between(misses, 0, 4);
}

TEST(slow_or_sparse_states_do_not_slip_by_chance) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        rc_buffer z = draw(seed % 2 ? SPIKES : GAUSSIAN, 1000, 1, seed), x = delay_line(z, 0, 1);
        for (size_t t = 1; t < z.rows; t++)
            x.data[t] = (t < 500 ? 1 : 1.5) * x.data[t] + 0.9 * x.data[t - 1];
        assert_false(raises(RC_FAULT_SLIP, (pair){z, x}, 1, NULL));
    }
}

/* Whether a hint of a change half-way is taken for a slip. Both sides must have unit variance. */
static bool slips_after_a_hint(pair p) {
    rc_changes changes = {all_of(p.z.rows), {{0, p.z.rows / 2, p.z.rows}}};
    return rc_check_slips((rc_scores){rc_readable(p.x), p.z.data, 1}, &changes, 10) ==
           RC_ERROR_DATA;
}

TEST(a_slip_is_found_far_from_its_hint) {
    rc_buffer z = draw(GAUSSIAN, 4000, 1, 15);
    assert_true(slips_after_a_hint(late_from((pair){z, delay_line(z, 0, 2)}, 1200, 2)));
    assert_close((double)refusal().first, 1200, 10);
}

/* Two lags barely stand out, so each side may show another. */
TEST(a_faint_response_does_not_slip_by_chance) {
    size_t alarms = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        rc_buffer z = draw(GAUSSIAN, 2000, 1, seed), x = draw(GAUSSIAN, 2000, 1, seed + 300);
        for (size_t t = 2; t < z.rows; t++)
            x.data[t] += 0.15 * (z.data[t] + z.data[t - 1] + z.data[t - 2]);
        alarms += slips_after_a_hint((pair){z, x});
        release(NULL);
    }
    assert_in_range(alarms, 0, 2);
}

TEST(a_few_spikes_that_meet_are_no_slip) {
    rc_buffer z = zeros(4000, 1), x = zeros(4000, 1);
    for (size_t t = 100; t < 4000; t += 250)
        z.data[t] = x.data[t + (t > 2000)] = sqrt(250);
    assert_false(slips_after_a_hint((pair){z, x}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_lag_stands_out_at_a_level_that_all_lags_share),
        CASE(the_lags_ahead_show_a_chance_level_above_the_nominal_one),
        CASE(a_few_spikes_that_meet_are_no_dead_time_and_no_lead),
        CASE(a_dead_time_is_a_strong_lag_after_a_gap_longer_than_the_memory),
        CASE(a_faint_far_lag_is_within_the_reach_of_few_states_or_many),
        CASE(a_trace_of_capacity_ahead_is_no_finding),
        CASE(with_given_lags_far_shifts_are_looked_at_if_the_near_ones_hold_no_memory),
        CASE(shifts_stop_short_of_a_loop_and_a_periodic_drive_has_none),
        CASE(states_may_forecast_a_chaotic_input_but_not_a_smooth_random_one),
        CASE(a_white_input_whose_amplitude_changes_cannot_be_forecast),
        CASE(a_slip_is_found_through_the_channel_that_drives_the_states),
        CASE(a_change_that_a_shift_explains_only_in_part_is_no_slip),
        CASE(a_slip_near_the_start_of_noisy_states_is_placed_to_a_few_rows),
        CASE(slow_or_sparse_states_do_not_slip_by_chance),
        CASE(a_slip_is_found_far_from_its_hint),
        CASE(a_faint_response_does_not_slip_by_chance),
        CASE(a_few_spikes_that_meet_are_no_slip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
