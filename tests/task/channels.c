/* The worth of channels, and differences between results. */
#include "task/fixtures.h"

static double worth(rc_worth which, size_t place) {
    size_t count;
    const double *values = rc_capacity_worth(result, which, &count);
    assert_true(place < count);
    return values[place];
}

TEST(raw_worth_is_what_estimates_on_fewer_channels_give) {
    enum {
        N = 5
    };
    rc_array states = delay_line(500, N, 0.7);
    for (size_t t = 0; t < 500; t++)
        for (size_t j = 1; j < N; j++)
            x[t * N + j] += 0.6 * x[t * N + j - 1];
    assert_success(rc_options_set_estimator(options, RC_ESTIMATOR_RAW));
    assert_success(rc_options_set_lags(options, 8));
    assert_success(estimate(rc_capacity_memory, rc_part(states, 0, 0, 500, N - 1)));
    assert_null(rc_capacity_worth(result, RC_WORTH_ALONE, NULL));
    double without = rc_capacity_total(result, RC_CURVE_MEMORY);
    assert_success(estimate(rc_capacity_memory, rc_part(states, 0, 2, 500, 1)));
    double alone = rc_capacity_total(result, RC_CURVE_MEMORY);
    assert_success(rc_options_set_by_channel(options, 1));
    assert_success(estimate(rc_capacity_memory, states));
    assert_close(worth(RC_WORTH_ALONE, 2), alone, 1e-9);
    assert_close(worth(RC_WORTH_LOST, N - 1), rc_capacity_total(result, RC_CURVE_MEMORY) - without,
                 1e-9);
}

TEST(a_copy_loses_nothing_and_is_chosen_last) {
    for (size_t t = 0; t < 4000; t++) {
        double row[] = {1e-6 * past(t, 1), 5, u[t] + gaussian() / sqrt(3), 3 * past(t, 1)};
        memcpy(x + 4 * t, row, sizeof row);
    }
    assert_success(rc_options_set_by_channel(options, 1));
    assert_success(estimate(rc_capacity_memory, rc_row_major(x, 4000, 4)));
    const double alone[] = {1, 0, 0.5, 1}, lost[] = {0, 0, 0.5, 0}, best[] = {1, 1.5, 1.5, 1.5};
    for (size_t c = 0; c < 4; c++) {
        assert_close(worth(RC_WORTH_ALONE, c), alone[c], 0.04);
        assert_close(worth(RC_WORTH_LOST, c), lost[c], lost[c] ? 0.04 : 1e-12);
        assert_close(worth(RC_WORTH_BEST, c), best[c], 0.05);
    }
    assert_int_equal(rc_capacity_best_channels(result, NULL)[1], 2);
}

/* Two copies with noise of variance 1 hold 1/2 each and 2/3 together. */
TEST(errors_are_the_scatter_and_many_lags_leave_no_bias) {
    enum {
        RUNS = 60
    };
    const double wanted[] = {0.5, 2 / 3.0 - 0.5, 2 / 3.0};
    double sums[3] = {0}, squares[3] = {0}, errors[3] = {0};
    assert_success(rc_options_set_by_channel(options, 1));
    assert_success(rc_options_set_lags(options, 60));
    for (size_t k = 0; k < RUNS; k++) {
        for (size_t t = 0; t < 1000; t++) {
            u[t] = gaussian();
            for (size_t j = 0; j < 6; j++)
                x[6 * t + j] = (j < 2) * u[t] + gaussian();
        }
        assert_success(estimate(rc_capacity_memory, rc_row_major(x, 1000, 6)));
        for (size_t i = 0; i < 3; i++) {
            double miss = worth((rc_worth)(2 * i), 1) - wanted[i];
            sums[i] += miss / RUNS;
            squares[i] += miss * miss;
            errors[i] += pow(worth((rc_worth)(2 * i + 1), 1), 2);
        }
    }
    for (size_t i = 0; i < 3; i++) {
        assert_close(sums[i], 0, 0.02);
        assert_between(sqrt(errors[i] / squares[i]), 0.75, 1.6);
    }
}

TEST(the_ipc_rates_channels_on_its_targets) {
    for (size_t t = 0; t < 4000; t++) {
        double product = u[t] * past(t, 2);
        double row[] = {u[t], product, product + u[t], past(t, 1) * past(t, 1), gaussian()};
        memcpy(x + 5 * t, row, sizeof row);
    }
    assert_success(rc_options_set_by_channel(options, 1));
    assert_success(estimate(rc_capacity_ipc, rc_row_major(x, 4000, 5)));
    for (size_t c = 0; c < 5; c++) {
        assert_close(worth(RC_WORTH_ALONE, c), c < 4, 0.07);
        assert_close(worth(RC_WORTH_LOST, c), c == 3, 0.02);
    }
    assert_success(rc_options_set_time_variant(options, 1));
    assert_refused(estimate(rc_capacity_ipc, rc_row_major(x, 4000, 5)), RC_ERROR_UNSUPPORTED,
                   "time-variant");
}

/* Channel 0 holds lags 0 and 1, and channel 1 holds lags 1 and 2. */
TEST(a_channel_is_rated_with_all_its_nodes) {
    for (size_t t = 0; t < 3000; t++) {
        double row[] = {u[t] + past(t, 1), past(t, 1), u[t] - past(t, 1), past(t, 2)};
        memcpy(x + 4 * t, row, sizeof row);
    }
    assert_success(rc_options_set_by_channel(options, 2));
    assert_success(estimate(rc_capacity_memory, rc_row_major(x, 3000, 4)));
    for (size_t c = 0; c < 2; c++) {
        assert_close(worth(RC_WORTH_ALONE, c), 2, 0.03);
        assert_close(worth(RC_WORTH_LOST, c), 1, 0.03);
        assert_close(worth(RC_WORTH_BEST, c), 2.0 + c, 0.04);
    }
    assert_success(rc_options_set_by_channel(options, 3));
    assert_refused(estimate(rc_capacity_memory, rc_row_major(x, 3000, 4)), RC_ERROR_ARGUMENT,
                   "3 nodes");
}

/* Three lags at a noise of 1 hold 1/2 each, and at 0.5 they hold 4/5. */
TEST(the_interval_of_a_difference_holds_it) {
    enum {
        RUNS = 100
    };
    size_t totals = 0, points = 0;
    double width = 0;
    rc_difference d;
    assert_success(rc_options_set_lags(options, 5));
    for (size_t k = 0; k < RUNS; k++) {
        rc_capacity *both[2];
        for (size_t side = 0; side < 2; side++) {
            for (size_t t = 0; t < 1000; t++)
                u[t] = rc_random_signed(&chance);
            assert_success(estimate(rc_capacity_memory, delay_line(1000, 3, side ? 1 : 0.5)));
            both[side] = result;
            result = NULL;
        }
        assert_success(rc_capacity_difference(both[0], both[1], RC_CURVE_MEMORY, &d));
        totals += d.low < 0.9 && 0.9 < d.high;
        width += (d.high - d.low) / RUNS;
        assert_success(rc_capacity_point_difference(both[0], both[1], RC_CURVE_MEMORY, 2, &d));
        points += d.low < 0.3 && 0.3 < d.high;
        assert_refused(rc_capacity_point_difference(both[0], both[1], RC_CURVE_MEMORY, 6, &d),
                       RC_ERROR_ARGUMENT, "no point 6");
        assert_refused(rc_capacity_difference(both[0], both[1], RC_CURVE_DEGREE, &d),
                       RC_ERROR_ARGUMENT, "no total");
        rc_capacity_free(both[0]);
        rc_capacity_free(both[1]);
    }
    assert_between(totals, 89, RUNS);
    assert_between(points, 89, RUNS);
    assert_between(width, 0.1, 0.3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(raw_worth_is_what_estimates_on_fewer_channels_give),
        CASE(a_copy_loses_nothing_and_is_chosen_last),
        CASE(errors_are_the_scatter_and_many_lags_leave_no_bias),
        CASE(the_ipc_rates_channels_on_its_targets),
        CASE(a_channel_is_rated_with_all_its_nodes),
        CASE(the_interval_of_a_difference_holds_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
