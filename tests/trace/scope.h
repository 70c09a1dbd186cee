/* Traces made from known symbols, and the ordinary series that must not be taken for them. */
#ifndef TESTS_TRACE_SCOPE_H
#define TESTS_TRACE_SCOPE_H

#include "base/random.h"
#include "check.h"
#include "trace/fold.h"

static rc_arena arena;
static rc_random chance;

static inline int start_test(void **unused) {
    (void)unused;
    chance = rc_random_start(1, RC_STREAM_INPUT, 0);
    return 0;
}

static inline int end_test(void **unused) {
    (void)unused;
    rc_arena_free(&arena);
    return 0;
}

#define SCOPE_TEST(name) cmocka_unit_test_setup_teardown(name, start_test, end_test)

/* Row-major zeros that last until the test ends. */
static inline rc_buffer blank(size_t rows, size_t columns) {
    double *values = rc_arena_take(&arena, rows, columns, sizeof *values);
    if (!values)
        FAIL("out of memory\n");
    return rc_row_major_buffer(values, rows, columns);
}

static inline rc_buffer uniform(size_t rows, size_t columns) {
    rc_buffer made = blank(rows, columns);
    for (size_t i = 0; i < rows * columns; i++)
        made.data[i] = rc_random_signed(&chance);
    return made;
}

static inline rc_buffer bits(size_t rows, double share) {
    rc_buffer made = blank(rows, 1);
    for (size_t t = 0; t < rows; t++)
        made.data[t] = rc_random_uniform(&chance) < share;
    return made;
}

static inline rc_buffer noisy(rc_buffer a, double deviation) {
    for (size_t i = 0; i < a.rows * a.columns; i++)
        a.data[i] += deviation * rc_random_gaussian(&chance);
    return a;
}

/* Through one pole with this time constant, in samples. */
static inline rc_buffer slowed(rc_buffer a, double time) {
    double pole = exp(-1 / time);
    for (size_t i = a.columns; i < a.rows * a.columns; i++)
        a.data[i] = pole * a.data[i - a.columns] + (1 - pole) * a.data[i];
    return a;
}

/* Each row for `hold` samples, from sample `start` on; zeros before and after. */
static inline rc_buffer held(rc_buffer steps, double hold, double start, size_t samples) {
    rc_buffer made = blank(samples, steps.columns);
    for (size_t t = 0; t < samples; t++) {
        double step = floor(((double)t - start) / hold);
        for (size_t c = 0; c < steps.columns && step >= 0 && step < (double)steps.rows; c++)
            RC_AT(made, t, c) = RC_AT(steps, (size_t)step, c);
    }
    return made;
}

/* The last `count` values of the first channel, whose memory is `count`. */
static inline rc_buffer taps(rc_buffer symbols, size_t count) {
    rc_buffer made = blank(symbols.rows, count);
    for (size_t t = 0; t < symbols.rows; t++)
        for (size_t lag = 0; lag < count && lag <= t; lag++)
            RC_AT(made, t, lag) = RC_AT(symbols, t - lag, 0);
    return made;
}

static inline rc_options defaults(void) {
    return *rc_options_or_defaults(NULL);
}

/* Folds `trials` trials of equal length. */
static inline rc_status try_fold(rc_buffer series, rc_buffer states, size_t trials, bool targets,
                                 rc_options options, rc_fold *fold) {
    size_t *starts = rc_arena_take(&arena, trials + 1, 1, sizeof *starts);
    for (size_t i = 0; starts && i <= trials; i++)
        starts[i] = series.rows / trials * i;
    rc_unfolded given = {rc_readable(series), rc_readable(states), {starts, trials}, {0}, targets};
    return rc_fold_trace(&arena, &given, &options, fold);
}

enum {
    ORDINARY_KINDS = 12
};

static const char *const ordinary_names[ORDINARY_KINDS] = {
    "white", "random bits", "sparse spikes",    "sparse spikes in noise",
    "AR(1)", "random walk", "smooth",           "narrow band",
    "sines", "square wave", "random telegraph", "rounded smooth"};

/* A series with a step in each row. Its parameters are drawn too. */
static inline rc_buffer ordinary(size_t kind, size_t rows) {
    double time = pow(10, 2 * rc_random_uniform(&chance)), period = 3 * time;
    rc_buffer z = kind < 4 && kind ? bits(rows, kind == 1 ? 0.5 : 0.3 / time) : blank(rows, 1);
    if (kind == 0 || (kind >= 3 && kind <= 7) || kind == 11)
        noisy(z, kind == 3 ? 0.01 : 1);
    if (kind == 4 || kind == 5 || kind == 6 || kind == 11)
        slowed(z, kind == 5 ? 1e9 : time);
    if (kind == 6 || kind == 11)
        slowed(slowed(z, time), time);
    double other = 1 + rc_random_uniform(&chance), level = 1;
    for (size_t t = 0; t < rows; t++) {
        double phase = 2 * M_PI * (double)t / period;
        if (kind == 7 && t > 1)
            z.data[t] += 1.998 * cos(2 * M_PI / period) * z.data[t - 1] - 0.998 * z.data[t - 2];
        if (kind == 8)
            z.data[t] = sin(phase) * (other < 1.3 ? 1 : sin(phase / other) * sin(phase / 2.05));
        if (kind == 9)
            z.data[t] = sin(phase) > 0;
        if (kind == 10)
            z.data[t] = level = rc_random_uniform(&chance) < 0.5 / time ? -level : level;
        if (kind == 11)
            z.data[t] = round(z.data[t] * 4 * sqrt(time));
    }
    return z;
}

#endif
