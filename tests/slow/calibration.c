/* The small calibration of the memory. tests/bench/memory_calibration.c is the full one. */
#include "slow/calibration.h"

TEST(intervals_and_error_bars_hold_the_truth_and_are_no_longer_than_that_needs) {
    const size_t sizes[] = {400, 1000, 2000, 4000};
    scores all = {0};
    for (size_t k = 0; k < KINDS; k++)
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
            calibrate(&kinds[k], sizes[i], 100 * k + i, &all);
    print_heading();
    print_scores("all", &all);
    assert_calibrated(&all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(intervals_and_error_bars_hold_the_truth_and_are_no_longer_than_that_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
