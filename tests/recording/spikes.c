/* Telling glitches from spikes of the states, and from pulses of the input. */
#include "recording/findings.h"

#include "recording/outliers.h"

enum {
    ROWS = 4000
};

static size_t glitches_on(rc_side side, pair p) {
    const rc_recording *r = examined(p, 1, NULL);
    size_t count = 0;
    for (size_t i = 0; i < r->finding_count; i++)
        count += r->findings[i].kind == RC_FAULT_GLITCH && r->findings[i].side == side;
    return count;
}

/* Adds outliers of size 40 at rows that have nothing to do with the input. */
static rc_buffer struck(rc_buffer x, size_t column, size_t count) {
    for (size_t i = 0; i < count; i++)
        RC_AT(x, 100 + i * (x.rows - 200) / count, column) += 40;
    return x;
}

/* Adds such outliers `lag` rows after the `count` highest values of a cause. */
static rc_buffer spiking(rc_buffer x, size_t column, rc_buffer cause, size_t lag, size_t count) {
    rc_buffer left = beside(cause, zeros(cause.rows, 1));
    for (size_t i = 0; i < count; i++) {
        size_t highest = 100;
        for (size_t t = highest; t + lag < x.rows; t++)
            highest = RC_AT(left, t, 0) > RC_AT(left, highest, 0) ? t : highest;
        RC_AT(x, highest + lag, column) += 40;
        RC_AT(left, highest, 0) = -INFINITY;
    }
    return x;
}

static rc_buffer sizes_of(rc_buffer z) {
    rc_buffer sizes = zeros(z.rows, 1);
    for (size_t t = 0; t < z.rows; t++)
        sizes.data[t] = fabs(z.data[t]);
    return sizes;
}

TEST(chance_seldom_spares_a_glitch_under_white_or_smooth_input) {
    size_t spared = 0;
    for (uint64_t seed = 0; seed < 600; seed++) {
        rc_buffer z = seed % 6 ? draw(GAUSSIAN, 1000, 1, seed) : autoregressive(0.95, 1000, seed);
        rc_buffer x = delay_line(z, 0, 2);
        pair p = {z, struck(struck(x, 0, 12), 0, 12)};
        const rc_recording *r = try_examining(p, 1, lags_of(2));
        spared += !rc_first_finding(r, RC_FAULT_GLITCH);
        release(NULL);
    }
    assert_in_range(spared, 0, 6);
}

TEST(spikes_stay_that_follow_one_far_lag_or_the_size_or_the_sum_of_many) {
    rc_buffer z = draw(UNIFORM, ROWS, 1, 1);
    rc_buffer ones = zeros(16, 1);
    for (size_t i = 0; i < 16; i++)
        ones.data[i] = 1;
    rc_buffer sum = product(delay_line(z, 0, 16), ones);
    assert_int_equal(
        glitches_on(RC_SIDE_STATES, (pair){z, spiking(delay_line(z, 2, 2), 0, z, 30, 10)}), 0);
    assert_int_equal(glitches_on(RC_SIDE_STATES,
                                 (pair){z, spiking(delay_line(z, 50, 2), 0, sizes_of(z), 1, 12)}),
                     0);
    assert_int_equal(
        glitches_on(RC_SIDE_STATES, (pair){z, spiking(delay_line(z, 50, 2), 0, sum, 0, 7)}), 0);
}

TEST(spikes_stay_that_only_all_channels_together_or_only_each_alone_can_show) {
    rc_buffer z = draw(UNIFORM, ROWS, 1, 2), together = delay_line(z, 50, 8),
              alone = delay_line(z, 50, 8);
    for (size_t t = 100, j = 0; t < ROWS && j < 16; t++)
        if (z.data[t] > 0.98)
            RC_AT(together, t, j++ % 8) += 40;
    assert_int_equal(glitches_on(RC_SIDE_STATES, (pair){z, together}), 0);
    spiking(alone, 0, z, 20, 14);
    for (size_t j = 1; j < 8; j++)
        for (size_t i = 0; i < 14; i++)
            RC_AT(alone, 200 + 260 * i + 31 * j, j) += 40;
    assert_int_equal(glitches_on(RC_SIDE_STATES, (pair){z, alone}), 0);
}

TEST(outliers_that_hide_no_signal_stay_if_they_recur_or_are_all_there_is) {
    rc_buffer z = draw(UNIFORM, ROWS, 1, 3);
    assert_int_equal(
        glitches_on(RC_SIDE_STATES, (pair){z, struck(draw(UNIFORM, ROWS, 1, 4), 0, 2)}), 2);
    assert_int_equal(
        glitches_on(RC_SIDE_STATES, (pair){z, struck(draw(UNIFORM, ROWS, 1, 4), 0, 6)}), 0);
    rc_buffer silent = beside(z, zeros(ROWS, 1));
    RC_AT(silent, 2000, 1) = RC_AT(silent, 2001, 1) = 1e30;
    assert_int_equal(glitches_on(RC_SIDE_STATES, (pair){z, silent}), 0);
}

TEST(a_channel_whose_variance_follows_the_input_has_a_signal_to_hide) {
    rc_buffer z = draw(UNIFORM, ROWS, 1, 5), x = draw(UNIFORM, ROWS, 1, 6);
    for (size_t t = 0; t < ROWS; t++)
        x.data[t] *= 1.5 + z.data[t];
    assert_int_equal(glitches_on(RC_SIDE_STATES, (pair){z, struck(x, 0, 6)}), 6);
}

TEST(a_glitch_names_its_channel_only_if_it_has_one) {
    pair p = six_taps(ROWS, 7);
    RC_AT(p.x, 1000, 2) += 15;
    assert_int_equal(rc_first_finding(examined(p, 1, NULL), RC_FAULT_GLITCH)->channel, 2);
    RC_AT(p.x, 1000, 4) += 15;
    assert_int_equal(rc_first_finding(examined(p, 1, NULL), RC_FAULT_GLITCH)->channel, -1);
}

TEST(a_pulse_just_before_the_first_row_is_no_glitch) {
    rc_buffer z = draw(UNIFORM, WARM_UP + ROWS, 1, 8);
    z.data[WARM_UP - 1] = z.data[2000] = 40;
    assert_int_equal(glitches_on(RC_SIDE_STATES, warm(z, delay_line(z, 0, 2))), 0);
}

TEST(pulses_stay_that_the_states_show_late_or_at_once_or_only_by_their_square) {
    rc_buffer z = struck(draw(UNIFORM, ROWS, 1, 9), 0, 5), x = zeros(ROWS, 2);
    assert_int_equal(glitches_on(RC_SIDE_INPUT, (pair){z, delay_line(z, 20, 3)}), 0);
    assert_int_equal(glitches_on(RC_SIDE_INPUT, (pair){z, z}), 0);
    for (size_t t = 1; t < ROWS; t++) {
        RC_AT(x, t, 0) = fabs(z.data[t]) < 2 ? z.data[t] : 0;
        RC_AT(x, t, 1) = pow(z.data[t - 1], 2);
    }
    assert_int_equal(glitches_on(RC_SIDE_INPUT, (pair){z, x}), 0);
}

TEST(pulses_of_an_input_that_the_states_ignore_stay_if_they_recur) {
    rc_buffer x = draw(UNIFORM, ROWS, 2, 12);
    assert_int_equal(
        glitches_on(RC_SIDE_INPUT, (pair){struck(draw(UNIFORM, ROWS, 1, 11), 0, 6), x}), 0);
    assert_int_equal(
        glitches_on(RC_SIDE_INPUT, (pair){struck(draw(UNIFORM, ROWS, 1, 11), 0, 2), x}), 2);
}

TEST(chance_seldom_spares_a_glitch_of_the_input) {
    size_t spared = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        rc_buffer z = draw(UNIFORM, 1000, 1, seed), x = delay_line(z, 0, 3);
        spared += !glitches_on(RC_SIDE_INPUT, (pair){struck(z, 0, 4), x});
        release(NULL);
    }
    assert_in_range(spared, 0, 7);
}

static size_t outliers_among(const double *sizes, size_t count) {
    rc_events events = {0};
    for (size_t i = 0; i < count; i++)
        assert_success(rc_add_event(&scratch, &events, (rc_event){sizes[i]}));
    assert_success(rc_keep_outliers(&scratch, &events));
    return events.count;
}

TEST(a_few_sizes_or_equal_ones_are_little_evidence_of_a_light_tail) {
    assert_int_equal(outliers_among((double[]){1e9, 2, 1.9, 1.8}, 4), 0);
    assert_int_equal(outliers_among((double[]){1e9, 2, 1.9, 1.8, 1.7, 1.6}, 6), 1);
    assert_int_equal(outliers_among((double[]){3.5, 1, 1, 1, 1, 1}, 6), 0);
}

TEST(a_fault_that_strikes_both_sides_of_a_row_is_no_pulse) {
    rc_buffer z = draw(UNIFORM, ROWS, 1, 13), x = delay_line(z, 0, 3);
    assert_int_equal(glitches_on(RC_SIDE_INPUT, (pair){struck(z, 0, 10), struck(x, 0, 10)}), 10);
}

TEST(a_few_spikes_in_each_channel_stay_if_they_come_when_it_is_driven_high) {
    rc_buffer z = draw(UNIFORM, ROWS, 1, 14), x = zeros(ROWS, 0);
    for (size_t j = 0; j < 8; j++)
        x = beside(x, delay_line(z, 8 * j, 1));
    for (size_t t = 100, i = 0; t + 64 < ROWS && i < 24; t++)
        if (z.data[t] > 0.9) {
            RC_AT(x, t + 8 * (i % 8), i % 8) += 40;
            i++;
            t += 100;
        }
    assert_int_equal(glitches_on(RC_SIDE_STATES, (pair){z, x}), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(chance_seldom_spares_a_glitch_under_white_or_smooth_input),
        CASE(spikes_stay_that_follow_one_far_lag_or_the_size_or_the_sum_of_many),
        CASE(spikes_stay_that_only_all_channels_together_or_only_each_alone_can_show),
        CASE(outliers_that_hide_no_signal_stay_if_they_recur_or_are_all_there_is),
        CASE(a_channel_whose_variance_follows_the_input_has_a_signal_to_hide),
        CASE(a_glitch_names_its_channel_only_if_it_has_one),
        CASE(a_pulse_just_before_the_first_row_is_no_glitch),
        CASE(pulses_stay_that_the_states_show_late_or_at_once_or_only_by_their_square),
        CASE(pulses_of_an_input_that_the_states_ignore_stay_if_they_recur),
        CASE(chance_seldom_spares_a_glitch_of_the_input),
        CASE(a_few_sizes_or_equal_ones_are_little_evidence_of_a_light_tail),
        CASE(a_fault_that_strikes_both_sides_of_a_row_is_no_pulse),
        CASE(a_few_spikes_in_each_channel_stay_if_they_come_when_it_is_driven_high),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
