/* Trials at different levels. */
#include "recording/findings.h"

/* Two trials of 16 batches, whose means are exactly +-`scatter`, and `step` higher in the second.
 */
static bool levels_differ(size_t batch_rows, double scatter, double step) {
    rc_buffer z = draw(GAUSSIAN, 32 * batch_rows, 1, 1);
    for (size_t b = 0; b < 32; b++) {
        double *batch = z.data + b * batch_rows, mean = rc_sum(batch, batch_rows) / batch_rows;
        for (size_t t = 0; t < batch_rows; t++)
            batch[t] += (b % 2 ? scatter : -scatter) + (b < 16 ? 0 : step) - mean;
    }
    return raises(RC_FAULT_LEVELS, (pair){z, draw(UNIFORM, z.rows, 1, 2)}, 2, NULL);
}

/* The step must pass sqrt(4 * 15.1 / 15) times the scatter, and hold a thousandth of the variance.
 */
TEST(levels_differ_beyond_chance_and_beyond_a_harmless_share) {
    for (size_t batch_rows = 4; batch_rows < 100; batch_rows *= 16) {
        assert_false(levels_differ(batch_rows, 0.1, 0.185));
        assert_true(levels_differ(batch_rows, 0.1, 0.22));
    }
    assert_false(levels_differ(64, 0.001, 0.05));
    assert_true(levels_differ(64, 0.001, 0.08));
}

static pair with_slow_states(size_t rows, double pole, uint64_t seed) {
    return (pair){draw(UNIFORM, rows, 1, seed), autoregressive(pole, rows, seed)};
}

TEST(slow_states_wander_from_trial_to_trial_by_chance) {
    size_t alarms = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        alarms += raises(RC_FAULT_LEVELS, with_slow_states(20 * 1200, 0.997, seed), 20, NULL);
        release(NULL);
    }
    assert_in_range(alarms, 0, 1);
}

TEST(a_level_is_found_under_slow_states_if_the_trials_are_long) {
    pair p = with_slow_states(4 * 3000, 0.998, 3);
    for (size_t t = 0; t < 3000; t++)
        p.x.data[t] += 300;
    assert_true(raises(RC_FAULT_LEVELS, p, 4, NULL));
}

TEST(bits_stay_bits_when_only_the_states_are_centred) {
    rc_buffer z = draw(BINARY, 3000, 1, 4), x = plus_noise(z, 0.1, 5);
    for (size_t t = 0; t < 1000; t++)
        x.data[t] += 1;
    const rc_recording *r = examined((pair){z, x}, 3, NULL);
    assert_non_null(rc_first_finding(r, RC_FAULT_LEVELS));
    assert_memory_equal(r->input->series, z.data, 3000 * sizeof(double));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(levels_differ_beyond_chance_and_beyond_a_harmless_share),
        CASE(slow_states_wander_from_trial_to_trial_by_chance),
        CASE(a_level_is_found_under_slow_states_if_the_trials_are_long),
        CASE(bits_stay_bits_when_only_the_states_are_centred),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
