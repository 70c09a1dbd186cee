/* The stated error of an IPC total, beside the total's scatter over many recordings. */
#include "recordings.h"

static double deviation_over_error(rc_buffer (*states_of)(rc_buffer z, uint64_t seed), size_t rows,
                                   size_t trials, rc_options options) {
    enum {
        RUNS = 100
    };
    double sum = 0, squares = 0, errors = 0;
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        rc_buffer z = draw(GAUSSIAN, rows, 1, seed);
        for (size_t t = rows / trials; t < rows; t++)
            z.data[t] = z.data[t - rows / trials];
        const rc_capacity *got =
            measure_trials(rc_capacity_ipc, z, states_of(z, seed), trials, &options);
        double total = rc_capacity_total(got, RC_CURVE_DEGREE);
        sum += total;
        squares += total * total;
        errors += pow(rc_capacity_total_error(got, RC_CURVE_DEGREE), 2) / RUNS;
        release(NULL);
    }
    return sqrt((squares - sum * sum / RUNS) / (RUNS - 1) / errors);
}

static rc_buffer crowded(rc_buffer z, uint64_t seed) {
    return plus_noise(delay_line(z, 0, 100), 0.8, seed + 1000);
}

static rc_buffer two_taps(rc_buffer z, uint64_t seed) {
    return plus_noise(delay_line(z, 0, 2), 1, seed + 1000);
}

TEST(the_error_of_a_total_allows_for_the_rows_that_a_fit_takes_and_for_repeats) {
    assert_between(deviation_over_error(crowded, 500, 1, WINDOW(99)), 0.8, 1.35);
    assert_between(deviation_over_error(two_taps, 8000, 40, WINDOW(1)), 0.65, 1.1);
}

enum {
    BOX = 600
};

/* One state, of which half is the sum of the last BOX inputs. */
static rc_buffer slow_and_noisy(rc_buffer z, uint64_t seed) {
    rc_buffer x = zeros(z.rows, 1);
    double sum = 0;
    for (size_t t = 0; t < z.rows; t++)
        x.data[t] = sum += z.data[t] - (t >= BOX ? z.data[t - BOX] : 0);
    return plus_noise(x, sqrt(BOX), seed + 1000);
}

TEST(the_many_weak_terms_of_a_slow_state_err_together) {
    rc_options options = WINDOW(BOX - 1);
    options.significance = RC_SIGNIFICANCE_ONE_PASS;
    assert_between(deviation_over_error(slow_and_noisy, 60000, 1, options), 0.7, 1.35);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(the_error_of_a_total_allows_for_the_rows_that_a_fit_takes_and_for_repeats),
        CASE(the_many_weak_terms_of_a_slow_state_err_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
