/* A request past a limit is refused as such, before any work: with a small allocation at most, and
 * within a few progress reports. Its arrays are one number seen through strides of zero. */
#include "check.h"

#include "base/sizes.h"
#include "estimate/symbols.h"
#include "system/sliced.h"
#include "task/targets.h"

enum {
    ROWS = 5000
};

static double data[3 * ROWS];
static rc_options *options;
static rc_input *process, *recording;
static rc_system *small;
static const rc_array states = {data + ROWS, ROWS, 2, 2, 1};

/* Where the calls would leave their handles. */
static rc_input *input;
static rc_system *made;
static rc_capacity *capacity;
static rc_accumulator *accumulator;
static rc_trace *trace;

void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);

void *__wrap_calloc(size_t count, size_t size) {
    return count * size < 50000000 ? __real_calloc(count, size) : NULL;
}

static int lose_patience(void *reports, const char *stage, double fraction) {
    (void)stage;
    (void)fraction;
    return ++*(int *)reports > 20;
}

static int set_up(void **unused __attribute__((unused))) {
    static int reports;
    reports = 0;
    return rc_options_create(&options) ||
           rc_options_set_progress(options, lose_patience, &reports) ||
           rc_input_uniform(&process, 1, -1, 1) ||
           rc_input_sample(process, 0, &(rc_buffer){data, 3 * ROWS, 1, 1, 1}) ||
           rc_input_recording(&recording, &(rc_array){data, ROWS, 1, 1, 1}) ||
           rc_linear_design(&small, 2, 2, 0.5);
}

static int tear_down(void **unused __attribute__((unused))) {
    rc_options_free(options);
    rc_input_free(process);
    rc_input_free(recording);
    rc_system_free(small);
    return 0;
}

#define SHAPE(rows, columns) (&(rc_array){data, rows, columns, 0, 0})
#define assert_past_limit(call) assert_refused(call, RC_ERROR_LIMIT, "")

TEST(settings) {
    const size_t delays[RC_MOST_DEGREE + 1] = {RC_MOST_LAGS + 1};
    assert_past_limit(rc_options_set_lags(options, RC_MOST_LAGS + 1));
    assert_past_limit(rc_options_set_horizon(options, RC_MOST_LAGS + 1));
    assert_past_limit(rc_options_set_budget(options, RC_MOST_TARGETS + 1));
    assert_past_limit(rc_options_set_nodes(options, RC_MOST_STATES + 1));
    assert_past_limit(rc_options_set_repeats(options, RC_REPEATS_LOOP, SIZE_MAX));
    assert_refused(rc_options_set_folds(options, 101), RC_ERROR_ARGUMENT, "100");
    assert_past_limit(rc_options_set_max_delays(options, delays, 1));
    assert_past_limit(rc_options_set_max_delays(options, delays, RC_MOST_DEGREE + 1));
}

TEST(degree_30_with_1000_delays) {
    size_t delays[30];
    for (size_t d = 0; d < 30; d++)
        delays[d] = 1000;
    assert_success(rc_options_set_max_delays(options, delays, 30));
    assert_past_limit(rc_capacity_ipc(&capacity, recording, &states, options));
    assert_success(rc_options_set_samples(options, 1000000000));
    assert_past_limit(rc_capacity_system_ipc(&capacity, small, process, options));
    assert_success(rc_options_set_basis(options, RC_BASIS_LEGENDRE, 0, 1));
    assert_past_limit(rc_accumulator_ipc(&accumulator, 1, 2, options));
}

TEST(rows) {
    const size_t vast = 1000000000000000;
    assert_past_limit(rc_input_recording(&input, SHAPE(vast, 1)));
    assert_past_limit(rc_capacity_targets(&capacity, SHAPE(vast, 1), SHAPE(vast, 2), options));
    assert_past_limit(
        rc_capacity_trial_targets(&capacity, SHAPE(vast, 1), SHAPE(vast, 2), &vast, 1, options));
    assert_past_limit(
        rc_capacity_own_tasks(&capacity, SHAPE(vast, 1), NULL, SHAPE(vast, 2), &vast, 1, options));
    assert_past_limit(
        rc_trace_fold(&trace, SHAPE(vast, 1), SHAPE(vast, 1), NULL, NULL, 1, options));
    assert_past_limit(rc_times_split(SHAPE(vast, 1), &vast, 1, 0, &(size_t){0}, &(rc_sampling){0}));
}

TEST(channels_and_targets) {
    const size_t many = RC_MOST_CHANNELS + 1;
    assert_past_limit(rc_input_gaussian(&input, many, 0, 1));
    assert_past_limit(rc_input_recording(&input, SHAPE(1000000, many)));
    assert_past_limit(rc_system_linear(&made, SHAPE(2, 2), SHAPE(2, many)));
    assert_past_limit(
        rc_capacity_targets(&capacity, SHAPE(ROWS, RC_MOST_TARGETS + 1), &states, options));
    assert_success(rc_options_set_lags(options, RC_MOST_LAGS));
    assert_past_limit(rc_accumulator_memory(&accumulator, RC_MOST_CHANNELS, 2, options));
}

TEST(dense_states) {
    const size_t n = RC_MOST_STATES + 1;
    size_t rank;
    assert_past_limit(rc_system_reservoir(&made, RC_GENERATOR_GAUSSIAN, n, 1, 0.9, 1, 0));
    assert_past_limit(rc_linear_design(&made, n, n, 0.5));
    assert_past_limit(rc_capacity_memory(&capacity, recording, SHAPE(ROWS, n), options));
    assert_past_limit(rc_capacity_ipc(&capacity, recording, SHAPE(ROWS, n), options));
    assert_past_limit(rc_states_whiten(SHAPE(n, n), &rank, NULL, NULL, NULL, options));
    assert_past_limit(rc_states_rank(SHAPE(n, n), 0, &rank, options));
    assert_past_limit(rc_system_gray_scott(&made, 4, 0.01, 1000000, 5, NULL, 0));
    assert_past_limit(rc_system_gray_scott(&made, 1e15, 0.01, 0, 0, NULL, 0));
}

/* Such a system may run, but whatever needs an N x N matrix of it is refused. */
TEST(sparse_states) {
    const size_t n = RC_MOST_STATES + 1;
    rc_system *line, *large;
    rc_controllability *analysis;
    size_t rank;
    assert_success(rc_system_reservoir(&line, RC_GENERATOR_DELAY_LINE, n, 1, 0.9, 1, 0));
    assert_success(rc_system_with_neurons(&large, line, RC_ACTIVATION_IDENTITY, 1, NULL));
    assert_past_limit(rc_capacity_exact(&capacity, large, process, options));
    assert_past_limit(rc_capacity_system_memory(&capacity, large, process, options));
    assert_past_limit(rc_capacity_system_ipc(&capacity, large, process, options));
    assert_past_limit(rc_controllability_create(&analysis, large, options));
    assert_past_limit(rc_capacity_fisher(&capacity, large, options));
    assert_past_limit(rc_system_with_step(&made, line, 0.1, RC_RULE_HOLD));
    assert_past_limit(rc_system_with_noise_covariance(&made, large, SHAPE(n, n)));
    assert_past_limit(rc_linear_exact_rank(large, &rank, options));
    assert_past_limit(rc_linear_reduce(&made, large, NULL, options));
    assert_past_limit(rc_system_standardized(&made, large, process, options));
    assert_past_limit(rc_system_through_affine(&made, large, SHAPE(n, n), NULL));
    assert_past_limit(rc_system_kernel_ranks(large, process, 1, 0, &rank, &rank, options));
    rc_system_free(line);
    rc_system_free(large);
}

TEST(layers_and_observers) {
    const size_t n = RC_MOST_STATES / 2 + 1, vast = RC_MOST_VARIABLES + 1, node = 0;
    rc_system *layer;
    assert_past_limit(rc_system_complex(&made, SHAPE(n, n), SHAPE(n, n), SHAPE(n, 1), NULL));
    assert_past_limit(
        rc_system_complex(&made, SHAPE(2, 2), NULL, SHAPE(2, RC_MOST_CHANNELS + 1), NULL));
    assert_past_limit(rc_system_diagonal(&made, SHAPE(vast, 1), NULL, SHAPE(vast, 1), NULL));
    assert_past_limit(
        rc_system_diagonal(&made, SHAPE(2, 1), NULL, SHAPE(2, RC_MOST_CHANNELS + 1), NULL));
    assert_past_limit(rc_system_observed(&made, small, SHAPE(vast, 2), 0));
    assert_past_limit(rc_system_observed_at(&made, small, &node, vast, 0));
    assert_success(rc_system_diagonal(&layer, SHAPE(n, 1), SHAPE(n, 1), SHAPE(n, 1), NULL));
    assert_past_limit(rc_capacity_exact(&capacity, layer, process, options));
    assert_past_limit(rc_capacity_fisher(&capacity, layer, options));
    rc_system_free(layer);
    assert_success(rc_system_observed(&layer, small, SHAPE(RC_MOST_STATES + 1, 2), 1));
    assert_past_limit(rc_capacity_exact(&capacity, layer, process, options));
    rc_system_free(layer);
}

TEST(tasks_and_targets_in_trials) {
    const size_t rows = ROWS, n = RC_MOST_STATES + 1;
    const rc_array *one = &(rc_array){data, ROWS, 1, 1, 1};
    assert_past_limit(rc_capacity_tasks(&capacity, "recall:0-10000", recording, &states, options));
    assert_past_limit(rc_capacity_tasks(&capacity, "recall:1", recording, SHAPE(ROWS, n), options));
    assert_past_limit(rc_capacity_own_tasks(&capacity, SHAPE(ROWS, RC_MOST_TASKS + 1), NULL,
                                            &states, &rows, 1, options));
    assert_past_limit(rc_capacity_own_tasks(&capacity, one, SHAPE(ROWS, RC_MOST_CHANNELS + 1),
                                            &states, &rows, 1, options));
    assert_past_limit(
        rc_capacity_own_tasks(&capacity, one, NULL, SHAPE(ROWS, n), &rows, 1, options));
    assert_past_limit(rc_capacity_trial_targets(&capacity, SHAPE(ROWS, RC_MOST_TARGETS + 1),
                                                &states, &rows, 1, options));
    assert_past_limit(rc_capacity_trial_targets(&capacity, one, SHAPE(ROWS, n), &rows, 1, options));
}

TEST(traces) {
    const rc_array *one = &(rc_array){data, ROWS, 1, 1, 1};
    const size_t n = RC_MOST_STATES + 1;
    assert_past_limit(rc_trace_fold(&trace, one, SHAPE(4 * ROWS, n), NULL, NULL, 1, options));
    assert_past_limit(rc_trace_fold(&trace, SHAPE(ROWS, n), &states, NULL, NULL, 1, options));

    /* Only a recording that turns out to be a trace has nodes. */
    assert_success(rc_options_set_progress(options, NULL, NULL));
    assert_success(rc_options_set_hold(options, 200));
    assert_success(rc_options_set_nodes(options, 200));
    assert_past_limit(rc_trace_fold(&trace, &(rc_array){data, 25, 1, 1, 1},
                                    &(rc_array){data, ROWS, 101, 1, 1}, NULL, NULL, 1, options));
}

/* The window is counted once the recording has been examined. */
TEST(tokens) {
    static double ids[ROWS];
    size_t delays[RC_MOST_POSITIONS + 1];
    for (size_t t = 0; t < ROWS; t++)
        ids[t] = floor(2 * data[t]);
    for (size_t d = 0; d <= RC_MOST_POSITIONS; d++)
        delays[d] = 100;
    assert_success(rc_input_recording(&input, &(rc_array){ids, ROWS, 1, 1, 1}));
    assert_success(rc_options_set_progress(options, NULL, NULL));
    assert_success(rc_options_set_basis(options, RC_BASIS_CATEGORICAL, 0, 0));
    for (size_t degrees = 4; degrees <= RC_MOST_POSITIONS + 1; degrees += 5) {
        assert_success(rc_options_set_max_delays(options, delays, degrees));
        assert_past_limit(rc_capacity_ipc(&capacity, input, &states, options));
    }
    rc_input_free(input);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(settings),
        CASE(degree_30_with_1000_delays),
        CASE(rows),
        CASE(channels_and_targets),
        CASE(dense_states),
        CASE(sparse_states),
        CASE(layers_and_observers),
        CASE(tasks_and_targets_in_trials),
        CASE(traces),
        CASE(tokens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
