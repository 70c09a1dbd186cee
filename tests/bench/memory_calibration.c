/* The full calibration of the memory, as the table of doc/accuracy.md. It fails as the small one
 * does, and if any kind of system is held in fewer than 85% of its intervals. */
#include "slow/calibration.h"

TEST(every_kind_of_system_is_calibrated) {
    const struct {
        size_t rows, runs;
    } sizes[] = {{300, 20}, {1000, 24}, {3000, 20}, {10000, 10}, {30000, 4}, {100000, 2}};
    scores all = {0};
    double worst = 1;
    print_heading();
    for (size_t k = 0; k < KINDS; k++) {
        scores own = {0};
        uint64_t seed = 1000 * (k + 100);
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
            for (size_t run = 0; run < sizes[i].runs; run++)
                calibrate(&kinds[k], sizes[i].rows, seed++, &own);
        print_scores(kinds[k].name, &own);
        worst = fmin(worst, own.of[TOTAL].hold / own.of[TOTAL].bars);
        add_scores(&all, &own);
    }
    print_scores("all", &all);
    assert_calibrated(&all);
    assert_between(worst, 0.85, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(every_kind_of_system_is_calibrated)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
