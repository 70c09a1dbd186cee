/* Counts how often the memory's intervals and error bars hold the truth of random systems. */
#ifndef TESTS_SLOW_CALIBRATION_H
#define TESTS_SLOW_CALIBRATION_H

#include "slow/systems.h"

#include <stdio.h>

static const kind kinds[] = {
    {"fast", 10, 5, .noise = 0.01},
    {"fast, noisy", 20, 10, .noise = 0.7},
    {"leaky", 16, 50, .noise = 0.001},
    {"leaky, noisy", 10, 100, .noise = 0.3},
    {"slow, little noise", 10, 500, .noise = 1e-5},
    {"slow", 20, 500, .noise = 0.03},
    {"slow, noisy", 4, 500, .noise = 0.7},
    {"one slow state", 1, 1000, 1e-6, 0.1},
    {"one slow state among noise", 12, 300, 1e-6, 0.5, .useless = 11},
    {"oscillating", 16, 30, 3, 0.05},
    {"slow oscillations", 16, 1000, 3, 0.01},
    {"slow oscillations, noisy", 6, 300, 3, 1},
    {"very slow oscillations", 8, 1000, 3, 0.1},
    {"nonlinear", 10, 8, .noise = 0.01, .bend = 0.5},
    {"slow, nonlinear", 6, 150, .noise = 0.01, .bend = 0.3},
    {"slow noise", 8, 10, .noise = 0.5, .noise_pole = 0.99},
    {"unrelated", 10, 10, .noise = 0.1, .unrelated = true},
    {"unrelated, slow", 6, 300, .noise = 0.1, .unrelated = true},
    {"unrelated, AR(0.9)", 30, 10, 1, 0.01, 0.9, .unrelated = true},
    {"unrelated, AR(0.9), wide", 100, 0, 0, 30, 0.9, .noise_pole = 0.9, .unrelated = true},
    {"AR(0.9) among slow noise", 60, 0, 0, 0.3, 0.9, .noise_pole = 0.9, .useless = 55},
    {"AR(0.97), slow noise", 20, 10, 0, 0.3, 0.97, .noise_pole = 0.95},
    {"wide", 60, 0, .noise = 1},
    {"wide, mostly noise", 100, 0, .noise = 0.1, .useless = 90},
    {"dead time", 6, 5, .noise = 0.1, .dead_time = 60},
    {"AR(0.5)", 10, 10, .noise = 0.05, .phi = 0.5},
    {"AR(0.9)", 10, 10, .noise = 0.05, .phi = 0.9},
    {"ARMA(0.6, 0.7), leaky", 8, 50, .noise = 0.1, .phi = 0.6, .theta = 0.7},
    {"AR(0.5), slow", 20, 500, .noise = 0.3, .phi = 0.5},
    {"AR(0.9), slow", 6, 300, .noise = 0.01, .phi = 0.9},
    {"three channels", 12, 8, .noise = 0.1, .channels = 3},
    {"two channels, slow", 8, 300, .noise = 0.03, .channels = 2},
    {"four trials", 10, 15, .noise = 0.1, .trials = 4},
    {"four trials, slow", 6, 200, .noise = 0.03, .trials = 4},
};

enum {
    KINDS = sizeof kinds / sizeof *kinds
};

/* Of some bars, how many reach the truth, and how many would at a quarter of their length. For
 * normal errors, and bars of two standard errors, that is 95% and 38%. */
typedef struct {
    double bars, hold, idle;
} score;

enum {
    TOTAL,
    GIVEN_LAGS,
    FORECAST,
    MEMORY_POINTS,
    FORECAST_POINTS,
    SCORES
};

typedef struct {
    double runs, refused, far, widths; /* the last is a sum, relative to the truth or to 1 */
    score of[SCORES];
} scores;

static inline void count_bar(score *s, double miss, double bar) {
    s->bars++;
    s->hold += fabs(miss) <= bar;
    s->idle += fabs(miss) <= bar / 4;
}

static inline void count_interval(scores *s, size_t which, const rc_capacity *got, rc_curve curve,
                                  double truth) {
    double low = rc_capacity_low(got, curve), high = rc_capacity_high(got, curve);
    double miss = truth - (low + high) / 2, half = (high - low) / 2;
    count_bar(&s->of[which], miss, half + 1e-9);
    s->far += fabs(miss) > 3 * half + 0.02;
}

/* Lags count if they hold a capacity of 0.01, and their errors are above rounding. */
static inline void count_points(score *s, const rc_capacity *got, rc_curve curve,
                                const double *truth, size_t length) {
    const double *values = rc_capacity_values(got, curve), *errors = rc_capacity_errors(got, curve);
    score own = {0};
    for (size_t k = 0; k < rc_min(rc_capacity_length(got, curve), length); k++)
        if (truth[k] > 0.01 && errors[k] > 1e-8)
            count_bar(&own, values[k] - truth[k], 2 * errors[k]);
    if (own.bars) /* each recording counts once */
        *s = (score){s->bars + 1, s->hold + own.hold / own.bars, s->idle + own.idle / own.bars};
}

static inline void calibrate(const kind *k, size_t rows, uint64_t seed, scores *sum) {
    known_system s = draw_system(*k, 1000 * seed);
    size_t trials = rc_max(k->trials, 1), each = rows / trials;
    rc_buffer z = zeros(rows, s.gains.columns), x = zeros(rows, k->states);
    for (size_t i = 0; i < trials; i++)
        record(&s, rc_buffer_part(z, i * each, 0, each, z.columns),
               rc_buffer_part(x, i * each, 0, each, x.columns), 250 * seed + i);
    rc_options options = DEFAULTS;
    rc_status status = attempt(rc_capacity_memory, z, x, trials, &options);
    const rc_capacity *got = results[result_count - 1];
    sum->runs++;
    sum->refused += status != RC_SUCCESS;
    if (status == RC_SUCCESS) {
        double truth = rc_sum(s.memory, s.span);
        count_interval(sum, TOTAL, got, RC_CURVE_MEMORY, truth);
        sum->widths +=
            (rc_capacity_high(got, RC_CURVE_MEMORY) - rc_capacity_low(got, RC_CURVE_MEMORY)) /
            fmax(truth, 1);
        count_points(&sum->of[MEMORY_POINTS], got, RC_CURVE_MEMORY, s.memory, s.span);
        if (k->phi) {
            count_interval(sum, FORECAST, got, RC_CURVE_FORECAST, rc_sum(s.forecast, s.span));
            count_points(&sum->of[FORECAST_POINTS], got, RC_CURVE_FORECAST, s.forecast + 1,
                         s.span - 1);
        }
    } else if (status != RC_ERROR_DATA) {
        FAIL("%s, %zu rows: %s\n", k->name, rows, rc_error_message());
    }
    options.lags = rc_min(seed % 2 ? 20 : 200, each / 5);
    options.horizon = 0;
    if (attempt(rc_capacity_memory, z, x, trials, &options) == RC_SUCCESS)
        count_interval(sum, GIVEN_LAGS, results[result_count - 1], RC_CURVE_MEMORY,
                       sum_of(s.memory, s.span, options.lags + 1));
    release(NULL);
}

static inline void add_scores(scores *sum, const scores *part) {
    sum->runs += part->runs;
    sum->refused += part->refused;
    sum->far += part->far;
    sum->widths += part->widths;
    for (size_t i = 0; i < SCORES; i++)
        sum->of[i] = (score){sum->of[i].bars + part->of[i].bars, sum->of[i].hold + part->of[i].hold,
                             sum->of[i].idle + part->of[i].idle};
}

static inline void print_heading(void) {
    printf("| System | Total | Given lags | Forecast | Each lag | Each forecast | Mean width | "
           "Refused | Far |\n"
           "|---|---|---|---|---|---|---|---|---|\n");
}

static inline void print_scores(const char *name, const scores *s) {
    printf("| %s |", name);
    for (size_t i = 0; i < SCORES; i++)
        if (s->of[i].bars)
            printf(" %.0f%% |", 100 * s->of[i].hold / s->of[i].bars);
        else
            printf(" |");
    printf(" %.2f | %.0f%% | %.0f |\n", s->widths / s->of[TOTAL].bars, 100 * s->refused / s->runs,
           s->far);
}

/* Bars that are twice too long would hold the truth in over 68% of the cases at a quarter of their
 * length. */
static inline void assert_calibrated(const scores *s) {
    assert_between(s->refused / s->runs, 0, 0.1);
    assert_close(s->far, 0, 0);
    for (size_t i = 0; i < SCORES; i++) {
        assert_between(s->of[i].hold / s->of[i].bars, i < MEMORY_POINTS ? 0.93 : 0.85, 1);
        assert_between(s->of[i].idle / s->of[i].bars, 0, 0.68);
    }
}

#endif
