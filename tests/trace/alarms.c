/* Ordinary recordings are left alone, and no input or option makes folding misbehave. */
#include "trace/scope.h"

TEST(ordinary_series_are_not_held) {
    for (size_t kind = 0; kind < ORDINARY_KINDS; kind++)
        for (int draw = 0; draw < 60; draw++) {
            rc_buffer z = ordinary(kind, (size_t)pow(10, 2 + 2 * rc_random_uniform(&chance)));
            rc_fold fold;
            assert_success(try_fold(z, z, 1, false, defaults(), &fold));
            if (fold.folded)
                FAIL("%s, draw %d: %s\n", ordinary_names[kind], draw, fold.note);
            rc_arena_free(&arena);
        }
}

TEST(a_hold_below_two_is_not_taken_for_its_multiple) {
    for (int twelfths = 13; twelfths < 24; twelfths++) {
        rc_buffer series = held(uniform(3000, 1), twelfths / 12.0, 0, 3000);
        rc_fold fold;
        assert_success(try_fold(series, series, 1, false, defaults(), &fold));
        assert_false(fold.folded);
    }
}

TEST(an_ordinary_recording_is_judged_without_its_states) {
    rc_fold fold;
    rc_buffer unreadable = {NULL, 5000, 100, 100, 1};
    for (size_t kind = 0; kind < ORDINARY_KINDS; kind++)
        assert_success(try_fold(ordinary(kind, 5000), unreadable, 1, false, defaults(), &fold));
    assert_false(fold.folded);
}

static double pick(const double *values, size_t count) {
    return values[rc_random_below(&chance, count)];
}

#define PICK(...) pick((double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))

static rc_buffer spoiled(rc_buffer a) {
    size_t count = (size_t)PICK(0, 0, 1, 30, 3000);
    for (size_t i = 0; i < count; i++)
        a.data[rc_random_below(&chance, a.rows * a.columns)] = PICK(NAN, INFINITY, -1e308, 0);
    return a;
}

TEST(any_fold_stays_within_its_arrays) {
    size_t folds = 0;
    for (int draw = 0; draw < 1500; draw++) {
        size_t trials = (size_t)PICK(1, 1, 2, 7, 40), steps = (size_t)PICK(1, 2, 5, 40, 300);
        double hold = PICK(1, 1.3, 2, 2.2, 5, 9.7, 33);
        size_t each = (size_t)((double)steps * hold * PICK(1, 1, 0.7, 1.6)) + 1;
        if (trials * each > 30000)
            continue;
        rc_buffer z = uniform(trials * steps, (size_t)PICK(1, 1, 3));
        rc_buffer series = PICK(0, 1) > 0 ? z : held(z, hold, PICK(0, -1.5, 11), trials * each);
        rc_buffer states = held(z, hold, PICK(0, 3, -7, 90), trials * each);
        rc_options options = defaults();
        options.hold = PICK(0, 0, 0, hold, hold, 1.01, 1.9, 2 * hold, 1e9);
        options.latency = PICK(NAN, NAN, NAN, NAN, 0, 0.5, -13, 1e12);
        options.nodes = (size_t)PICK(0, 0, 0, 1, 2);
        rc_fold fold;
        if (!try_fold(spoiled(series), spoiled(states), trials, PICK(0, 0, 1) > 0, options,
                      &fold) &&
            fold.folded) {
            size_t last = fold.states.rows - 1;
            assert_true(fold.series.rows == last + 1 && fold.trials.count <= trials);
            assert_true(fold.trials.starts[fold.trials.count] == last + 1);
            assert_true(fold.series_origins[last] < series.rows);
            assert_true(fold.state_origins[last] < states.rows);
            folds++;
        }
        rc_arena_free(&arena);
    }
    assert_true(folds > 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCOPE_TEST(ordinary_series_are_not_held),
        SCOPE_TEST(a_hold_below_two_is_not_taken_for_its_multiple),
        SCOPE_TEST(an_ordinary_recording_is_judged_without_its_states),
        SCOPE_TEST(any_fold_stays_within_its_arrays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
