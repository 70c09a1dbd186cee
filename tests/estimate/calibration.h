/* Counts how often the IPC's interval and error bars hold the truth of random systems. */
#ifndef TESTS_ESTIMATE_CALIBRATION_H
#define TESTS_ESTIMATE_CALIBRATION_H

#include "estimate/systems.h"

#include <stdio.h>

typedef struct {
    const char *name;
    design d;
    size_t trials;     /* or 0 for one */
    bool repeated;     /* all trials have the same input */
    bool unrelated;    /* another input drives the states */
    bool time_variant; /* those targets are asked for */
    double filter;     /* the input is recorded through this pole, with its channels mixed */
    size_t symbols;    /* or as tokens, of which half stand for each of two values */
} kind;

static const kind kinds[] = {
    {"fast, linear", {8, 1, UNIFORM, .pole = 0.7, .noise = 0.02}},
    {"fast, no noise", {5, 1, UNIFORM, 0.5, 0.5}},
    {"slow, linear", {6, 1, UNIFORM, .pole = 0.99, .noise = 0.05}},
    {"slow, nonlinear", {4, 1, UNIFORM, 0.5, 0.97, .noise = 0.05}},
    {"nonlinear", {10, 1, UNIFORM, 1.2, 0.6, .noise = 0.02}},
    {"nonlinear, Gaussian", {8, 1, GAUSSIAN, 0.8, 0.6, .noise = 0.05}},
    {"nonlinear, bits", {8, 1, BINARY, 1, 0.7, .noise = 0.05}},
    {"noisy", {12, 1, UNIFORM, 0.7, 0.5, 1, .noise = 1}},
    {"slow noise", {6, 1, UNIFORM, 0.7, 0.7, .noise = 0.5, .drift = 0.95}},
    {"useless channels", {12, 1, UNIFORM, 0.7, 0.6, .noise = 0.01, .useless = 3}},
    {"skewed input", {6, 1, EXPONENTIAL, .pole = 0.7, .noise = 0.3}},
    {"spikes", {6, 1, SPIKES, .stagger = 1, .noise = 0.1}},
    {"unrelated", {10, 1, GAUSSIAN, 0.7, 0.9, .noise = 0.1}, .unrelated = true},
    {"wide", {60, 1, UNIFORM, .stagger = 1, .noise = 1}},
    {"wide, mostly noise", {80, 1, UNIFORM, .stagger = 1, .noise = 0.1, .useless = 70}},
    {"three channels", {8, 3, UNIFORM, 0.7, 0.4, .noise = 0.1}},
    {"three trials", {8, 1, UNIFORM, 0.7, 0.6, .noise = 0.1}, 3},
    {"repeated trials", {6, 1, UNIFORM, 0.7, 0.5, .noise = 0.5}, 3, .repeated = true},
    {"filtered input", {8, 1, UNIFORM, 0.7, 0.6, .noise = 0.1}, .filter = 0.8},
    {"filtered channels", {6, 2, UNIFORM, 0.7, 0.4, .noise = 0.1}, .filter = 0.5},
    {"filtered, unrelated",
     {8, 1, GAUSSIAN, 0.7, 0.9, .noise = 0.1},
     .unrelated = true,
     .filter = 0.9},
    {"tokens", {6, 1, BINARY, 1, 0.5, .noise = 0.1}, .symbols = 4},
    {"many tokens", {6, 1, BINARY, .stagger = 1, .noise = 0.3}, .symbols = 20},
    {"tokens, unrelated", {8, 1, BINARY, 1, 0.8, .noise = 0.1}, .unrelated = true, .symbols = 10},
    {"time-variant",
     {5, 1, UNIFORM, .pole = 0.5, .noise = 0.2, .rhythm = 0.7},
     .time_variant = true},
    {"time-variant, unrelated",
     {5, 1, UNIFORM, .pole = 0.5, .noise = 0.2, .rhythm = 0.7},
     .unrelated = true,
     .time_variant = true},
};

enum {
    KINDS = sizeof kinds / sizeof *kinds,
    ARRAYS = 3 /* by degree, by delay, by term */
};

/* Of some bars, how many reach the truth, and how many would at a quarter of their length. For
 * normal errors, and bars of two standard errors, that is 95% and 38%. */
typedef struct {
    double bars, hold, idle;
} score;

typedef struct {
    double runs, refused, far;
    score intervals, windows, arrays[ARRAYS];
} scores;

/* Capacities are not resolved more finely than this, by the scan or by the truth. */
static const double resolution = 1e-4;

static inline void count_bar(score *s, double miss, double bar) {
    if (fabs(miss) < resolution && bar < resolution)
        return;
    s->bars++;
    s->hold += fabs(miss) <= bar;
    s->idle += fabs(miss) <= bar / 4;
}

static inline void add_score(score *sum, score part) {
    sum->bars += part.bars;
    sum->hold += part.hold;
    sum->idle += part.idle;
}

static inline void add_scores(scores *sum, const scores *part) {
    sum->runs += part->runs;
    sum->refused += part->refused;
    sum->far += part->far;
    add_score(&sum->intervals, part->intervals);
    add_score(&sum->windows, part->windows);
    for (size_t a = 0; a < ARRAYS; a++)
        add_score(&sum->arrays[a], part->arrays[a]);
}

/* The true capacity of one point of a curve, or of all with SIZE_MAX, within any window. */
static inline double true_sum(const known_system *s, const rc_options *options, rc_curve curve,
                              size_t point) {
    double sum = 0;
    for (size_t delay = 0; delay < s->delays; delay++)
        for (size_t n = 1; n <= s->degrees; n++) {
            bool inside =
                !options->degrees || (n <= options->degrees && delay <= options->max_delays[n - 1]);
            if (inside &&
                (point == SIZE_MAX || point == (curve == RC_CURVE_DEGREE ? n - 1 : delay)))
                sum += RC_AT(s->truth, delay, n);
        }
    return sum;
}

/* Degrees and delays count if they hold a capacity of 0.01, in truth or as estimated; terms count
 * if they are listed. */
static inline void score_result(const known_system *s, const rc_options *options,
                                const rc_capacity *got, scores *sum) {
    const rc_curve curves[ARRAYS] = {RC_CURVE_DEGREE, RC_CURVE_DELAY, RC_CURVE_TARGETS};
    double truth = true_sum(s, options, RC_CURVE_DEGREE, SIZE_MAX);
    double low = rc_capacity_low(got, RC_CURVE_DEGREE),
           high = rc_capacity_high(got, RC_CURVE_DEGREE);
    assert_between(low, 0, high);
    assert_between(high, low, rc_capacity_figure(got, RC_FIGURE_BOUND));
    double miss = fmax(low - truth, truth - high);
    sum->intervals.bars++;
    sum->intervals.hold += miss < resolution;
    sum->far += miss > high - low + 0.02;
    if (options->degrees && low > 0 && !options->time_variant)
        count_bar(&sum->windows, (low + high) / 2 - truth, (high - low) / 2);
    for (size_t a = 0; a < ARRAYS; a++)
        for (size_t i = 0; i < rc_capacity_length(got, curves[a]); i++) {
            double value = rc_capacity_values(got, curves[a])[i];
            size_t count;
            const rc_factor *factors = rc_capacity_factors(got, i, &count);
            bool term = curves[a] == RC_CURVE_TARGETS;
            truth = term ? true_capacity(s, factors, count) : true_sum(s, options, curves[a], i);
            if (term || fmax(truth, value) > 0.01)
                count_bar(&sum->arrays[a], value - truth,
                          2 * rc_capacity_errors(got, curves[a])[i]);
        }
}

/* Turns the independent values that drive a system into what is recorded of them. */
static inline void disguise(const kind *k, rc_buffer series, uint64_t seed) {
    rc_random random = rc_random_start(seed, RC_STREAM_INPUT, 0);
    for (size_t t = 0; t < series.rows; t++) {
        double *row = &RC_AT(series, t, 0);
        if (k->symbols)
            row[0] = (double)(2 * rc_random_below(&random, k->symbols / 2) + (row[0] > 0));
        for (size_t c = 0; k->filter > 0 && t && c < series.columns; c++)
            row[c] += k->filter * RC_AT(series, t - 1, c);
    }
    for (size_t t = 0; k->filter > 0 && series.columns > 1 && t < series.rows; t++)
        RC_AT(series, t, 0) += 0.4 * RC_AT(series, t, 1);
}

/* Draws one system of a kind, records about `rows` rows of it, and scores their estimate. */
static inline void calibrate(const kind *k, size_t rows, const rc_options *options, uint64_t seed,
                             scores *sum) {
    known_system s = draw_system(k->d, seed);
    size_t trials = k->trials ? k->trials : 1, length = rows / trials, channels = k->d.channels;
    rc_buffer z = zeros(length * trials, channels), x = zeros(z.rows, k->d.states);
    for (size_t i = 0; i < trials; i++) {
        uint64_t own = 64 * seed + i, shared = k->repeated ? 64 * seed : own;
        rc_buffer series = draw_standard(k->d.input, s.delays + length, channels, shared);
        respond(&s, series, rc_buffer_part(x, i * length, 0, length, x.columns), own);
        if (k->unrelated)
            series = draw_standard(k->d.input, series.rows, channels, own + 32);
        disguise(k, series, own);
        rc_copy(rc_buffer_part(z, i * length, 0, length, channels),
                rc_part(rc_readable(series), s.delays, 0, length, channels));
    }
    if (k->unrelated) {
        s.truth = zeros(s.truth.rows, s.truth.columns);
        s.inverse = zeros(x.columns, x.columns).data;
    }
    sum->runs++;
    if (attempt(rc_capacity_ipc, z, x, trials, options) == RC_SUCCESS)
        score_result(&s, options, results[result_count - 1], sum);
    else
        sum->refused++;
    release(NULL);
}

/* Even seeds get a window, and odd ones a search with this budget. */
static inline rc_options options_for(const kind *k, size_t rows, size_t budget, uint64_t seed) {
    size_t reach = rc_min(k->d.pole > 0.9 ? 300 : k->d.states + 10, rows / 10);
    size_t products = rc_min(12, reach) / k->d.channels;
    rc_options options = seed % 2 ? DEFAULTS : WINDOW(reach, products, products / 2);
    options.budget = budget;
    options.threads = 1;
    options.basis = k->symbols ? RC_BASIS_CATEGORICAL : RC_BASIS_AUTOMATIC;
    options.time_variant = k->time_variant;
    return options;
}

static inline void print_heading(void) {
    printf("| System | Runs | Refused | Interval | Far off | Window | By degree | By delay | By "
           "term |\n|---|---|---|---|---|---|---|---|---|\n");
}

static inline void print_score(score s) {
    if (s.bars > 0)
        printf(" %.0f%% (%.0f%%) |", 100 * s.hold / s.bars, 100 * s.idle / s.bars);
    else
        printf(" |");
}

static inline void print_scores(const char *name, const scores *s) {
    printf("| %s | %.0f | %.0f | %.0f%% | %.0f |", name, s->runs, s->refused,
           100 * s->intervals.hold / s->intervals.bars, s->far);
    print_score(s->windows);
    for (size_t a = 0; a < ARRAYS; a++)
        print_score(s->arrays[a]);
    printf("\n");
    fflush(stdout);
}

/* Bars half as long as they should be hold 68%; at twice their length, 68% are idle. The bars of
 * single terms and delays take no credit for the joint fit, and run up to a half too long. */
static inline void assert_calibrated(const scores *all) {
    assert_between(all->intervals.hold / all->intervals.bars, 0.93, 1);
    assert_between(all->refused / all->runs, 0, 0.1);
    assert_close(all->far, 0, 0);
    assert_between(all->windows.idle / all->windows.bars, 0, 0.6);
    for (size_t a = 0; a < ARRAYS; a++) {
        assert_between(all->arrays[a].hold / all->arrays[a].bars, 0.88, 1);
        assert_between(all->arrays[a].idle / all->arrays[a].bars, 0, 0.62);
    }
}

#endif
