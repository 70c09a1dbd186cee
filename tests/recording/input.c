/* What is found in an input alone: dependent channels, innovations, periods and matches. */
#include "recording/findings.h"

#include "recording/innovations.h"
#include "recording/matches.h"

/* Two channels, of which the first explains exactly this share of the second. */
static pair sharing(size_t rows, double share) {
    rc_buffer basis = plain_basis(draw(GAUSSIAN, rows, 2, 1), 0, rows, true), z = zeros(rows, 2);
    for (size_t t = 0; t < rows; t++) {
        RC_AT(z, t, 0) = RC_AT(basis, 1, t);
        RC_AT(z, t, 1) = sqrt(share) * RC_AT(basis, 1, t) + sqrt(1 - share) * RC_AT(basis, 2, t);
    }
    return (pair){z, draw(UNIFORM, rows, 1, 2)};
}

/* Twice the chi-squared quantile for 1 in 20,000, over the rows, is 0.0164. */
TEST(channels_are_dependent_beyond_chance_and_beyond_a_harmless_share) {
    assert_false(raises(RC_FAULT_DEPENDENT, sharing(2000, 0.014), 1, NULL));
    assert_true(raises(RC_FAULT_DEPENDENT, sharing(2000, 0.02), 1, NULL));
    assert_false(raises(RC_FAULT_DEPENDENT, sharing(60000, 8e-4), 1, NULL));
}

TEST(a_channel_that_differs_by_rounding_alone_is_dropped) {
    assert_int_equal(examined(sharing(2000, 1 - 5e-9), 1, NULL)->input->channels, 1);
    assert_int_equal(examined(sharing(2000, 1 - 5e-8), 1, NULL)->input->channels, 2);
}

TEST(slow_channels_may_share_much_by_chance_but_not_all) {
    rc_buffer a = autoregressive(0.998, 2000, 3), b = autoregressive(0.998, 2000, 4);
    assert_false(raises(RC_FAULT_DEPENDENT, (pair){beside(a, b), a}, 1, lags_of(3)));
    assert_true(raises(RC_FAULT_DEPENDENT, (pair){beside(a, a), a}, 1, lags_of(3)));
}

TEST(a_hole_ends_a_trial_of_the_input_and_holds_its_mean) {
    pair p = six_taps(2000, 5);
    p.z.data[700] = NAN;
    const rc_input *input = examined(p, 1, NULL)->input;
    assert_int_equal(input->trials, 3);
    assert_true(input->starts[1] == 700 && input->starts[2] == 701);
    assert_close(input->series[700], 0, 0.05);
}

static size_t order_of(rc_buffer z) {
    rc_innovations found;
    assert_success(
        rc_find_innovations(&scratch, z.data, (rc_trials){(size_t[]){0, z.rows}, 1}, &found));
    return found.order;
}

TEST(white_input_seldom_gets_a_model_and_an_autoregression_gets_its_order) {
    size_t models = 0;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        models += order_of(draw(UNIFORM, 400, 1, seed)) > 0;
        release(NULL);
    }
    assert_in_range(models, 0, 8);
    assert_int_equal(order_of(autoregressive(0.9, 4000, 1)), 1);
    rc_buffer echo = draw(GAUSSIAN, 4000, 1, 2);
    for (size_t t = 6; t < echo.rows; t++)
        echo.data[t] += 0.7 * echo.data[t - 6];
    assert_int_equal(order_of(echo), 6);
}

TEST(scores_are_bounded_and_centred_in_any_units) {
    const double units[] = {1, 1e-250, 1e250};
    for (size_t i = 0; i < 3; i++) {
        double values[100] = {units[i]}, scores[100];
        rc_fill_scores(values, 100, scores);
        /* The one value lies sqrt(99) deviations above the mean, and the rest 1 / sqrt(99) below.
         */
        assert_close(scores[0] - scores[1], 3 + 1 / sqrt(99), 1e-12);
        assert_close(rc_sum(scores, 100), 0, 1e-12);
    }
}

static bool is_periodic(rc_buffer z, size_t trials) {
    return raises(RC_FAULT_PERIODIC, (pair){z, z}, trials, NULL);
}

TEST(a_sine_under_stronger_noise_is_periodic) {
    rc_buffer z = draw(GAUSSIAN, 4000, 1, 6);
    for (size_t t = 0; t < z.rows; t++)
        z.data[t] += 1.3 * sin(2 * M_PI * t / 40);
    assert_true(is_periodic(z, 1));
}

TEST(a_resonance_that_loses_its_phase_is_not_periodic) {
    size_t alarms = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        rc_buffer z = draw(GAUSSIAN, 4000, 1, seed);
        for (size_t t = 2; t < z.rows; t++)
            z.data[t] += 2 * 0.997 * cos(0.3) * z.data[t - 1] - 0.997 * 0.997 * z.data[t - 2];
        alarms += is_periodic(z, 1);
    }
    assert_in_range(alarms, 0, 3);
}

TEST(trials_of_a_few_rows_show_no_period) {
    for (uint64_t seed = 0; seed < 100; seed++)
        assert_false(is_periodic(autoregressive(-0.5, 20 * 20, seed), 20));
}

TEST(a_loop_of_a_few_rows_is_a_periodic_drive_and_no_repeat) {
    rc_buffer z = looped(draw(UNIFORM, 4000, 1, 7), 20);
    rc_matches matches;
    assert_true(is_periodic(z, 1));
    assert_success(rc_find_matches(&scratch, z.data, z.rows, &matches));
    assert_int_equal(matches.count, 0);
}

static rc_matches matches_of(rc_buffer z) {
    rc_matches matches;
    double mean = rc_sum(z.data, z.rows) / z.rows;
    for (size_t t = 0; t < z.rows; t++)
        z.data[t] -= mean;
    assert_success(rc_find_matches(&scratch, z.data, z.rows, &matches));
    return matches;
}

TEST(one_wild_value_does_not_end_a_match) {
    rc_buffer z = looped(draw(UNIFORM, 2000, 1, 8), 1000);
    z.data[1500] = 5;
    rc_matches matches = matches_of(z);
    assert_int_equal(matches.count, 1);
    assert_true(matches.list->first <= 1000 && matches.list->end == 2000);
}

TEST(sparse_spikes_of_either_sign_match_where_they_repeat) {
    for (int sign = -1; sign < 2; sign += 2) {
        rc_buffer z = looped(draw(SPIKES, 8000, 1, 9), 4000);
        for (size_t t = 0; t < z.rows; t++)
            z.data[t] *= sign;
        z = plus_noise(z, 0.01, 10);
        rc_matches matches = matches_of(z);
        assert_true(matches.count == 1 && matches.list->offset == 4000);
    }
}

TEST(bits_and_chaotic_maps_match_only_by_chance) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        rc_buffer z = draw(BINARY, 200000, 1, seed);
        assert_int_equal(matches_of(z).count, 0);
        z.data[0] = 0.1 + 0.1 * (double)seed;
        for (size_t t = 1; t < z.rows; t++)
            z.data[t] = 3.9 * z.data[t - 1] * (1 - z.data[t - 1]);
        assert_int_equal(matches_of(z).count, 0);
    }
}

static bool innovations_match(rc_buffer z) {
    rc_innovations found;
    rc_matches matches;
    double mean = rc_sum(z.data, z.rows) / z.rows;
    for (size_t t = 0; t < z.rows; t++)
        z.data[t] -= mean;
    assert_success(
        rc_find_innovations(&scratch, z.data, (rc_trials){(size_t[]){0, z.rows}, 1}, &found));
    assert_success(rc_find_matches(&scratch, found.values, z.rows, &matches));
    return matches.count;
}

TEST(a_chaotic_flow_that_follows_its_own_past_for_a_while_seldom_matches) {
    size_t alarms = 0;
    for (int i = 0; i < 24; i++) {
        alarms += innovations_match(mackey_glass(40000, 17, 0.3 + 0.027 * i));
        release(NULL);
    }
    assert_in_range(alarms, 0, 7);
}

/* The innovations of the Lorenz system are small but for a few bursts, which are much alike. */
TEST(a_few_large_values_that_agree_are_no_match) {
    size_t alarms = 0;
    for (int start = 1; start < 9; start++) {
        rc_buffer z = zeros(40000, 1);
        double x = start, y = 1, w = 20;
        for (size_t t = 0; t < 20 * z.rows; t++) {
            double dx = 10 * (y - x), dy = x * (28 - w) - y, dw = x * y - 8 * w / 3;
            x += 1e-3 * dx;
            y += 1e-3 * dy;
            w += 1e-3 * dw;
            z.data[t / 20] = x;
        }
        alarms += innovations_match(rc_buffer_part(z, WARM_UP, 0, z.rows - WARM_UP, 1));
    }
    assert_in_range(alarms, 0, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(channels_are_dependent_beyond_chance_and_beyond_a_harmless_share),
        CASE(a_channel_that_differs_by_rounding_alone_is_dropped),
        CASE(slow_channels_may_share_much_by_chance_but_not_all),
        CASE(a_hole_ends_a_trial_of_the_input_and_holds_its_mean),
        CASE(white_input_seldom_gets_a_model_and_an_autoregression_gets_its_order),
        CASE(scores_are_bounded_and_centred_in_any_units),
        CASE(a_sine_under_stronger_noise_is_periodic),
        CASE(a_resonance_that_loses_its_phase_is_not_periodic),
        CASE(trials_of_a_few_rows_show_no_period),
        CASE(a_loop_of_a_few_rows_is_a_periodic_drive_and_no_repeat),
        CASE(one_wild_value_does_not_end_a_match),
        CASE(sparse_spikes_of_either_sign_match_where_they_repeat),
        CASE(bits_and_chaotic_maps_match_only_by_chance),
        CASE(a_chaotic_flow_that_follows_its_own_past_for_a_while_seldom_matches),
        CASE(a_few_large_values_that_agree_are_no_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
