/* Each allocation, thread, callback and progress report fails in turn: the right status comes
 * back, nothing leaks, and the same handles then give the undisturbed results. */
#include "check.h"
#include "safety/trial.h"

static bool exhaustive; /* in the large scenarios too, which takes long under a sanitizer */

static void survive(fault kind) {
    size_t failures = 0, strikes = 0;
    for (size_t i = 0; i < scenario_count; i++) {
        trial reference = {0}, disturbed = {.fault = kind};
        disturbed.sparing = kind == FAILING_CALLBACK || (scenarios[i].large && !exhaustive);
        start_trial(&reference, &scenarios[i]);
        start_trial(&disturbed, &scenarios[i]);
        failures += !finish_trial(&reference, NULL) + !finish_trial(&disturbed, &reference);
        strikes += disturbed.strikes;
    }
    print_message("%zu faults\n", strikes);
    assert_int_not_equal(strikes, 0);
    assert_int_equal(failures, 0);
}

TEST(each_allocation_fails) {
    survive(NO_MEMORY);
}

TEST(each_progress_report_cancels) {
    survive(CANCELLATION);
}

TEST(callbacks_fail) {
    survive(FAILING_CALLBACK);
}

TEST(threads_cannot_start) {
    survive(NO_THREAD);
    survive(FEW_THREADS);
}

int main(int count, char **words) {
    exhaustive = count > 1 && strcmp(words[1], "--exhaustive") == 0;
    if (count > 1 && strcmp(words[1], "--no-allocations") == 0)
        cmocka_set_skip_filter("each_allocation_fails");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_fails),
        cmocka_unit_test(each_progress_report_cancels),
        cmocka_unit_test(callbacks_fail),
        cmocka_unit_test(threads_cannot_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
