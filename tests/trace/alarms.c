/* Ordinary recordings are left alone, and no input or option makes folding misbehave. */
#include "trace/scope.h"

#include <stdlib.h>
#include <string.h>

static bool is_refused_as_trace(rc_buffer series) {
    rc_fold fold;
    return try_fold(series, series, 1, false, defaults(), &fold) == RC_ERROR_DATA &&
           strstr(rc_error_message(), "Give the hold");
}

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
        if (twelfths >= 16)
            assert_true(is_refused_as_trace(series));
        else if (try_fold(series, series, 1, false, defaults(), &fold) == RC_SUCCESS)
            assert_false(fold.folded);
    }
}

TEST(a_trace_whose_steps_are_not_clear_is_refused) {
    enum {
        STEPS = 1000,
        HOLD = 10,
        SAMPLES = STEPS * HOLD
    };
    assert_true(is_refused_as_trace(slowed(held(uniform(STEPS, 1), HOLD, 0, SAMPLES), HOLD)));
    assert_true(is_refused_as_trace(slowed(held(uniform(STEPS, 1), 150, 0, 150 * STEPS), 200)));
    rc_buffer ramps = held(uniform(STEPS, 1), HOLD, 0, SAMPLES);
    rc_buffer masked = held(uniform(STEPS, 1), HOLD, 0, SAMPLES);
    rc_buffer pulses = held(uniform(STEPS, 2), HOLD, 0, SAMPLES);
    for (size_t t = 0; t < SAMPLES; t++) {
        ramps.data[t] += t ? ramps.data[t - 1] : 0;
        masked.data[t] *= (0x2CB >> t % HOLD & 1) ? 1 : -1;
        RC_AT(pulses, t, 0) *= t % HOLD < 4;
        RC_AT(pulses, t, 1) *= t % HOLD < 4;
    }
    for (size_t t = SAMPLES - 1; t >= HOLD; t--) /* a moving sum joins the symbols by lines */
        ramps.data[t] -= ramps.data[t - HOLD];
    assert_true(is_refused_as_trace(ramps));
    assert_true(is_refused_as_trace(masked));
    assert_true(is_refused_as_trace(pulses));

    rc_fold fold;
    rc_options options = defaults();
    options.hold = 1;
    assert_success(try_fold(ramps, ramps, 1, false, options, &fold));
    assert_success(try_fold(ramps, ramps, 1, true, defaults(), &fold));
}

/* Its x has no line, and the size of its changes has a narrow peak. */
TEST(the_lorenz_system_is_no_trace) {
    double x = 1, y = 1, z = 20;
    for (size_t rows = 400; rows < 1000; rows += 2) {
        rc_buffer series = blank(rows, 1);
        for (size_t k = 0; k < 25 * rows; k++) {
            x += 0.002 * 10 * (y - x);
            y += 0.002 * (x * (28 - z) - y);
            z += 0.002 * (x * y - 8 * z / 3);
            series.data[k / 25] = x;
        }
        assert_false(is_refused_as_trace(series));
    }
}

static rc_buffer rounded_sine(double period, double amplitude, size_t rows) {
    rc_buffer series = blank(rows, 1);
    for (size_t t = 0; t < rows; t++)
        series.data[t] = round(amplitude * sin(2 * M_PI * (double)t / period));
    return series;
}

TEST(a_rounded_sine_is_no_trace) {
    for (int draw = 0; draw < 300; draw++) {
        double period = pow(10, 1 + 2 * rc_random_uniform(&chance));
        assert_false(is_refused_as_trace(rounded_sine(period, 100, 3000)));
    }
    /* Too few cycles for a line of its own, but its rounding errors have one. */
    assert_false(is_refused_as_trace(rounded_sine(1027.6, 10000, 10000)));
}

TEST(steps_of_random_length_are_noted) {
    rc_buffer series = uniform(20000, 1);
    for (size_t t = 1; t < series.rows; t++)
        series.data[t] = rc_random_below(&chance, 8) ? series.data[t - 1] : series.data[t];
    rc_fold fold;
    assert_success(try_fold(series, series, 1, false, defaults(), &fold));
    const char *stay = strstr(fold.note, "for about ");
    assert_non_null(stay);
    assert_in_range(strtol(stay + strlen("for about "), NULL, 10), 7, 11);

    series = slowed(noisy(blank(20000, 1), 1), 50);
    assert_success(try_fold(series, series, 1, false, defaults(), &fold));
    assert_string_equal(fold.note, "");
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
        SCOPE_TEST(a_trace_whose_steps_are_not_clear_is_refused),
        SCOPE_TEST(the_lorenz_system_is_no_trace),
        SCOPE_TEST(a_rounded_sine_is_no_trace),
        SCOPE_TEST(steps_of_random_length_are_noted),
        SCOPE_TEST(an_ordinary_recording_is_judged_without_its_states),
        SCOPE_TEST(any_fold_stays_within_its_arrays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
