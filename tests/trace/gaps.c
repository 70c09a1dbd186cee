/* Time stamps with known gaps, and clocks that only seem to have some. */
#include "trace/scope.h"

#include <rescap/times.h>

enum {
    ROWS = 30000
};

static double times[ROWS];
static size_t split[ROWS];

static rc_sampling split_rows(size_t rows, const size_t *lengths, size_t trials, double limit) {
    rc_sampling found;
    rc_array stamps = rc_row_major(times, rows, 1);
    assert_success(rc_times_split(&stamps, lengths, trials, limit, split, &found));
    return found;
}

TEST(lost_rows_and_a_restart_begin_trials) {
    for (size_t i = 0; i < ROWS; i++) {
        size_t tick = i < 100 ? i : i < 5000 ? i + 1 : i < 20000 ? i + 41 : i - 20000;
        times[i] = 0.1 * ((double)tick + 0.05 * rc_random_signed(&chance));
    }
    rc_sampling found = split_rows(ROWS, NULL, 0, 0);
    assert_int_equal(found.trials, 4);
    assert_memory_equal(split, ((size_t[]){100, 4900, 15000, 10000}), 4 * sizeof *split);
    assert_true(found.gaps == 2 && found.first_gap == 100 && found.missing_rows == 41);
    assert_true(fabs(found.step - 0.1) < 1e-5 && !found.irregular);

    found = split_rows(ROWS, (size_t[]){5000, 25000}, 2, 0);
    assert_true(found.trials == 4 && found.gaps == 1 && found.missing_rows == 1);
    found = split_rows(ROWS, NULL, 0, 1);
    assert_true(found.trials == 3 && found.first_gap == 5000 && found.longest_step == 1);
}

TEST(a_late_stamp_is_no_gap) {
    for (size_t i = 0; i < 100; i++)
        times[i] = (double)i + (i == 50 ? 0.9 : 0);
    assert_int_equal(split_rows(100, NULL, 0, 0).trials, 1);
    assert_int_equal(split_rows(100, NULL, 0, 1.5).trials, 2);
}

TEST(a_coarse_clock_has_no_gaps) {
    for (size_t i = 0; i < 1000; i++)
        times[i] = floor(1.3 * (double)i);
    rc_sampling found = split_rows(1000, NULL, 0, 0);
    assert_true(found.trials == 1 && found.irregular);
    assert_true(found.usual_low == 1 && found.usual_high == 2 && found.longest_step == 4);
}

TEST(times_out_of_order_are_refused) {
    for (size_t i = 0; i < 100; i++)
        times[i] = (double)(i % 3);
    rc_sampling found;
    assert_int_equal(rc_times_split(&(rc_array){times, 100, 1, 1, 1}, NULL, 0, 0, split, &found),
                     RC_ERROR_DATA);
    assert_int_equal(rc_times_split(&(rc_array){times, 50, 2, 2, 1}, NULL, 0, 0, split, &found),
                     RC_ERROR_ARGUMENT);
    assert_true(split_rows(1, NULL, 0, 0).step == 0 && split[0] == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCOPE_TEST(lost_rows_and_a_restart_begin_trials),
        SCOPE_TEST(a_late_stamp_is_no_gap),
        SCOPE_TEST(a_coarse_clock_has_no_gaps),
        SCOPE_TEST(times_out_of_order_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
