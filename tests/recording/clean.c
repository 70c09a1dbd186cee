/* The rate of false alarms of each rule, on recordings that have no fault. With an argument, it
 * runs that many recordings of each kind, and prints the table of doc/accuracy.md. */
#include "recording/findings.h"

#include <stdio.h>

static rc_buffer transformed(rc_buffer values, double (*function)(double)) {
    for (size_t i = 0; i < values.rows * values.columns; i++)
        values.data[i] = function(values.data[i]);
    return values;
}

/* A symmetric power law of exponent 2.5, from a uniform value. */
static double heavy(double u) {
    return copysign(pow(1 - fabs(u) * (1 - 1e-12), -1 / 2.5) - 1, u);
}

static double cube(double value) {
    return value * value * value;
}

/* One Gaussian value in 200 is thirty times as large. */
static rc_buffer with_pulses(size_t rows, uint64_t seed) {
    rc_buffer z = draw(GAUSSIAN, rows, 1, seed), chance = draw(UNIFORM, rows, 1, seed);
    for (size_t t = 0; t < rows; t++)
        z.data[t] *= chance.data[t] > 0.99 ? 30 : 1;
    return z;
}

/* Poisson counts, at rates that rise from channel to channel and follow a network. */
static rc_buffer counts(rc_buffer z, double first_rate, double rise, uint64_t seed) {
    rc_buffer x = reservoir(z, 12, 1);
    rc_random random = rc_random_start(seed, RC_STREAM_NOISE, 0);
    for (size_t i = 0; i < x.rows * x.columns; i++) {
        double left = first_rate * pow(rise, (double)(i % x.columns)) * exp(x.data[i]);
        for (x.data[i] = -1; left > 0; x.data[i]++)
            left += log1p(-rc_random_uniform(&random));
    }
    return x;
}

static rc_buffer leaky(rc_buffer x, double pole) {
    for (size_t i = x.columns; i < x.rows * x.columns; i++)
        x.data[i] += (1 - (1 - pole) * (1 + i % x.columns / 2.0)) * x.data[i - x.columns];
    return x;
}

/* Membrane potentials, with a spike of 40 standard deviations on top of each high value. */
static rc_buffer membranes(rc_buffer z, uint64_t seed) {
    rc_buffer x = plus_noise(delay_line(z, 0, 8), 0.5, seed);
    for (size_t i = 0; i < x.rows * x.columns; i++)
        x.data[i] += 45 * (x.data[i] > 2.8 + 0.1 * (double)(i % 8));
    return x;
}

static rc_buffer plus(rc_buffer x, double gain, rc_buffer more) {
    for (size_t i = 0; i < x.rows * x.columns; i++)
        x.data[i] += gain * more.data[i];
    return x;
}

enum {
    KINDS = 20
};

static pair clean_recording(size_t kind, size_t rows, uint64_t seed) {
    rows += WARM_UP;
    rc_buffer z = kind == 1 || kind == 2 || kind == 3 ? draw(GAUSSIAN, rows, 1, seed)
                  : kind == 4              ? transformed(draw(UNIFORM, rows, 1, seed), heavy)
                  : kind == 5              ? transformed(draw(GAUSSIAN, rows, 1, seed), exp)
                  : kind == 6 || kind == 7 ? with_pulses(rows, seed)
                  : kind == 8              ? draw(BINARY, rows, 1, seed)
                  : kind == 9              ? draw(SPIKES, rows, 1, seed)
                  : kind == 10             ? autoregressive(0.9, rows, seed)
                  : kind == 11             ? transformed(draw(UNIFORM, rows, 3, seed), heavy)
                                           : draw(UNIFORM, rows, 1, seed);
    rc_buffer x =
        kind == 2                                          ? transformed(delay_line(z, 0, 4), cube)
        : kind == 3                                        ? membranes(z, seed + 1)
        : kind == 4 || kind == 5 || kind == 6 || kind == 9 ? delay_line(z, 0, 8)
        : kind == 12                                       ? counts(z, 0.002, 1.9, seed)
        : kind == 13                                       ? counts(z, 0.003, 1, seed)
        : kind == 14 ? plus_noise(counts(z, 0.003, 1, seed), 0.01, seed)
        : kind == 15 ? leaky(counts(z, 0.01, 1.3, seed), 0.9)
        : kind == 16
            ? plus(delay_line(z, 0, 8), 0.2, transformed(draw(UNIFORM, rows, 8, seed + 1), heavy))
        : kind == 17
            ? plus_noise(leaky(product(z, draw(UNIFORM, 1, 6, seed + 1)), 0.99), 0.05, seed)
        : kind == 18 ? leaky(draw(GAUSSIAN, rows, 6, seed), 0.95)
        : kind == 19
            ? plus_noise(product(delay_line(z, 0, 4), draw(GAUSSIAN, 4, 50, seed)), 1, seed + 1)
            : reservoir(z, 12, 0.6);
    return warm(z, x);
}

static size_t runs = 25;

TEST(all_rules_together_raise_an_alarm_in_under_one_clean_recording_of_a_hundred) {
    static const char *const rules[] = {"missing", "glitch",  "transient", "levels",   "dependent",
                                        "slip",    "ahead",   "dead time", "periodic", "drift",
                                        "repeats", "rounded", "frozen"};
    const size_t shapes[][2] = {{1000, 1}, {4000, 1}, {9000, 1}, {4500, 3}, {5000, 25}};
    double by_rule[RC_FAULT_FROZEN + 1] = {0}, alarms = 0, all = (double)(KINDS * runs);
    for (size_t kind = 0; kind < KINDS; kind++)
        for (size_t run = 0; run < runs; run++) {
            pair p = clean_recording(kind, shapes[run % 5][0], 2 * (kind + KINDS * run));
            rc_status status = attempt(rc_capacity_memory, p.z, p.x, shapes[run % 5][1], NULL);
            bool any = false;
            for (rc_fault rule = 0; rule <= RC_FAULT_FROZEN; rule++) {
                bool raised = status ? rc_error_finding() && refusal().kind == rule
                                     : has_finding(results[0], rule);
                by_rule[rule] += raised;
                any |= raised;
            }
            alarms += any;
            release(NULL);
        }
    for (rc_fault rule = 0; rule <= RC_FAULT_FROZEN; rule++) {
        printf("| %s | %.2f%% |\n", rules[rule], 100 * by_rule[rule] / all);
        assert_between(by_rule[rule] / all, 0, 0.006);
    }
    printf("| any | %.2f%% |\n", 100 * alarms / all);
    assert_between(alarms / all, 0, 0.01);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        CASE(all_rules_together_raise_an_alarm_in_under_one_clean_recording_of_a_hundred),
    };
    runs = count > 1 ? strtoul(words[1], NULL, 10) : runs;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
