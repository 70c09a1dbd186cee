#include "linalg/dense.h"
#include "task/fixtures.h"

static double y[MOST_ROWS];

static rc_status run_trials(const char *tasks, rc_array states, size_t trials) {
    size_t lengths[16];
    rc_input *input;
    for (size_t i = 0; i < trials; i++)
        lengths[i] = states.rows / trials;
    assert_success(rc_input_trials(&input, &(rc_array){u, states.rows, 1, 1, 1}, lengths, trials));
    rc_capacity_free(result);
    rc_status status = rc_capacity_tasks(&result, tasks, input, &states, options);
    rc_input_free(input);
    return status;
}

static rc_status run(const char *tasks, rc_array states) {
    return run_trials(tasks, states, 1);
}

static rc_status run_own(const rc_array *input, rc_array states) {
    rc_capacity_free(result);
    return rc_capacity_own_tasks(&result, &(rc_array){y, states.rows, 1, 1, 1}, input, &states,
                                 &states.rows, 1, options);
}

static double score(size_t task, rc_score which) {
    return rc_capacity_score(result, task, which);
}

static const double *outcome(size_t task, rc_outcome which) {
    return rc_capacity_outcome(result, task, which, NULL);
}

TEST(recall_through_noise_has_the_wiener_error) {
    assert_success(run("recall:1-2, recall:30,predict:1", delay_line(6000, 3, 0.5)));
    assert_string_equal(rc_capacity_task_name(result, 1), "recall:2");
    assert_null(rc_capacity_task_name(result, 4));
    assert_int_equal(rc_capacity_kind(result), RC_KIND_TASKS);
    assert_close(score(1, RC_SCORE_TEST), 0.2, 0.03);
    assert_close(score(1, RC_SCORE_TRAIN), 0.2, 0.015);
    assert_close(score(2, RC_SCORE_TEST), 1, 0.01);
    assert_between(score(2, RC_SCORE_BASELINE), 0, 1e-12);
    assert_close(score(3, RC_SCORE_BASELINE), 1, 0.01);
    assert_true(isnan(score(1, RC_SCORE_ERROR_RATE)));
    assert_close(score(0, RC_SCORE_TEST_ROWS), floor((6000 - 31) / 5.0), 0);
}

TEST(the_error_is_the_scatter_between_recordings) {
    enum {
        RUNS = 60
    };
    double squares = 0, errors = 0;
    for (size_t k = 0; k < RUNS; k++) {
        for (size_t t = 0; t < 2000; t++)
            u[t] = rc_random_signed(&chance);
        assert_success(run("recall:1", delay_line(2000, 2, 0.5)));
        squares += pow(score(0, RC_SCORE_TEST) - 0.2, 2);
        errors += pow(score(0, RC_SCORE_ERROR), 2);
    }
    assert_between(sqrt(errors / squares), 0.75, 1.3);
}

/* The dual form, w = X^T (X X^T + penalty I)^-1 y, shares no step with the library's. */
static void check_against_the_dual_form(size_t rows, size_t n) {
    static double z[200 * MOST_COLUMNS], kernel[200 * 200];
    double dual[200], penalty = 3, mean = 0;
    size_t trained = rows - rows / 5;
    for (size_t i = 0; i < rows * n; i++)
        x[i] = (gaussian() + 5) * pow(10, (double)(i % n % 7) - 3);
    for (size_t t = 0; t < rows; t++)
        y[t] = 40 + 1e3 * x[t * n] + gaussian();
    for (size_t j = 0; j < n; j++) {
        double sum = 0, squares = 0;
        for (size_t t = 0; t < trained; t++)
            sum += x[t * n + j] / trained;
        for (size_t t = 0; t < trained; t++)
            squares += pow(x[t * n + j] - sum, 2) / trained;
        for (size_t t = 0; t < rows; t++)
            z[t * n + j] = (x[t * n + j] - sum) / sqrt(squares);
    }
    for (size_t t = 0; t < trained; t++)
        mean += y[t] / trained;
    for (size_t a = 0; a < trained; a++) {
        dual[a] = y[a] - mean;
        for (size_t b = 0; b < trained; b++) {
            kernel[a * trained + b] = a == b ? penalty : 0;
            for (size_t j = 0; j < n; j++)
                kernel[a * trained + b] += z[a * n + j] * z[b * n + j];
        }
    }
    assert_success(rc_solve(kernel, trained, dual, 1));
    assert_success(rc_options_set_penalty(options, penalty));
    assert_success(rc_options_set_repairs(options, RC_REPAIRS_NONE));
    assert_success(run_own(NULL, rc_row_major(x, rows, n)));
    const double *readout = outcome(0, RC_OUTCOME_READOUT);
    for (size_t t = 0; t < rows; t++) {
        double wanted = mean, read = readout[n];
        for (size_t j = 0; j < n; j++) {
            read += readout[j] * x[t * n + j];
            for (size_t a = 0; a < trained; a++)
                wanted += dual[a] * z[a * n + j] * z[t * n + j];
        }
        assert_close(outcome(0, RC_OUTCOME_PREDICTION)[t], wanted, 1e-10);
        assert_close(read, wanted, 1e-10);
        assert_close(outcome(0, RC_OUTCOME_TESTED)[t], t >= trained, 0);
    }
    assert_true(isnan(score(0, RC_SCORE_BASELINE)));
}

TEST(the_readout_is_ridge_regression_on_standardised_states) {
    check_against_the_dual_form(200, 9);
    check_against_the_dual_form(40, 64);
}

TEST(the_test_rows_do_not_change_the_readout) {
    rc_array states = delay_line(200, 60, 1);
    assert_success(rc_options_set_repairs(options, RC_REPAIRS_NONE));
    memcpy(y, u, sizeof y);
    assert_success(run_own(NULL, states));
    double weight = *outcome(0, RC_OUTCOME_READOUT), penalty = score(0, RC_SCORE_PENALTY);
    /* The best penalty is the residual's variance over a weight's: 0.5 / (0.5 / 60). */
    assert_between(penalty, 15, 400);
    for (size_t t = 160; t < 200; t++) {
        y[t] = gaussian();
        x[t * 60] *= 3;
    }
    assert_success(run_own(NULL, states));
    assert_close(score(0, RC_SCORE_PENALTY), penalty, 0);
    assert_close(*outcome(0, RC_OUTCOME_READOUT), weight, 1e-12);
}

TEST(a_direction_that_products_would_lose_is_read) {
    for (size_t t = 0; t < 1000; t++) {
        x[3 * t] = u[t];
        x[3 * t + 1] = u[t] + 1e-10 * past(t, 1);
        x[3 * t + 2] = 4;
    }
    assert_success(run("recall:1", rc_row_major(x, 1000, 3)));
    assert_between(score(0, RC_SCORE_TEST), 0, 1e-8);
    assert_close(outcome(0, RC_OUTCOME_READOUT)[2], 0, 0);
}

TEST(narma_follows_its_recurrence_on_the_mapped_input) {
    u[50] = -1;
    u[51] = 1;
    assert_success(run("narma2,NARMA-10,narma20,narma20:0.2", delay_line(1000, 4, 0.1)));
    assert_string_equal(rc_capacity_task_name(result, 3), "narma20:0.2");
    for (size_t t = 100; t < 1000; t++) {
        const double *a = outcome(0, RC_OUTCOME_TARGET);
        double now = (u[t] + 1) / 4;
        assert_close(a[t], 0.4 * a[t - 1] * (1 + a[t - 2]) + 0.6 * pow(now, 3) + 0.1, 1e-14);
        for (size_t k = 1; k < 4; k++) {
            size_t order = k == 1 ? 10 : 20;
            double sum = 0, drive = 1.5 * now * (u[t + 1 - order] + 1) / 4;
            a = outcome(k, RC_OUTCOME_TARGET);
            for (size_t i = 1; i <= order; i++)
                sum += a[t - i];
            double loop = a[t - 1] * (0.3 + 0.05 * sum);
            assert_close(a[t],
                         k == 2 ? tanh(loop + drive + 0.01)
                                : loop + (k == 1 ? drive : 0.16 * drive) + 0.1,
                         1e-14);
        }
    }
    assert_between(score(1, RC_SCORE_BASELINE), 0.1, 0.25);
    assert_true(isnan(outcome(0, RC_OUTCOME_TARGET)[39]));
}

TEST(a_narma_that_diverges_is_refused) {
    for (size_t t = 500; t < 600; t++)
        u[t] = 0.9 + 0.1 * u[t];
    assert_refused(run("narma10", delay_line(1000, 4, 0.1)), RC_ERROR_DATA, "narma10 diverges");
    assert_success(run("narma10:0.2", delay_line(1000, 4, 0.1)));
}

TEST(parity_has_the_error_rate_of_its_noise) {
    for (size_t t = 0; t < 6000; t++) {
        u[t] = u[t] > 0 ? 3.3 : 0.2;
        x[t] = ((u[t] > 1) ^ (past(t, 1) > 1) ^ (past(t, 2) > 1)) + 0.5 * gaussian();
    }
    assert_success(rc_options_set_folds(options, 4));
    assert_success(run("parity:3-4", rc_row_major(x, 6000, 1)));
    assert_close(score(0, RC_SCORE_ERROR_RATE), erfc(1 / sqrt(2)) / 2, 0.015);
    assert_close(score(0, RC_SCORE_BASELINE_ERROR_RATE), 0.5, 0.03);
    assert_close(score(1, RC_SCORE_ERROR_RATE), 0.5, 0.03);
    assert_close(score(0, RC_SCORE_TEST_ROWS), 5997, 0);
    assert_close(score(0, RC_SCORE_TRAIN), 0.5, 0.03);
}

TEST(waveforms_follow_the_phase_of_a_noisy_sine) {
    const double periods[] = {20, 37.3};
    for (size_t k = 0; k < 2; k++) {
        for (size_t t = 0; t < 3000; t++) {
            double phase = 2 * M_PI * t / periods[k];
            u[t] = 2 + 3 * sin(phase) + 0.02 * gaussian();
            x[2 * t] = sin(phase) + 1e-3 * gaussian();
            x[2 * t + 1] = sin(2 * phase) + 1e-3 * gaussian();
        }
        assert_success(run("square,sawtooth,triangle,cosine,harmonic:2", rc_row_major(x, 3000, 2)));
        /* What the first two terms of each Fourier series leave. */
        const double wanted[] = {1 - 8 / (M_PI * M_PI), 1 - 7.5 / (M_PI * M_PI),
                                 1 - 96 / pow(M_PI, 4), 1, 0};
        for (size_t task = 0; task < 5; task++)
            assert_close(score(task, RC_SCORE_TEST), wanted[task], 0.025);
        assert_non_null(strstr(rc_capacity_notes(result), "waveform"));
        for (size_t t = 100; !k && t < 3000; t++)
            assert_close(outcome(0, RC_OUTCOME_TARGET)[t], t % 20 < 10 ? 1 : -1, 0);
    }
    assert_refused(run("harmonic:19", rc_row_major(x, 3000, 2)), RC_ERROR_DATA, "too fast");
}

/* States that are a random function of the place in a loop can learn any target by heart. */
static rc_array loop_of_labels(size_t rows, size_t period) {
    for (size_t t = 0; t < rows; t++) {
        u[t] = u[t % period];
        for (size_t j = 0; j < 64; j++)
            x[t * 64 + j] = t < period ? gaussian() : x[t % period * 64 + j] + 0.01 * gaussian();
    }
    return rc_row_major(x, rows, 64);
}

TEST(repeats_of_a_training_row_are_not_tested_on) {
    rc_array states = loop_of_labels(600, 60);
    assert_success(run("recall:3", states));
    assert_between(score(0, RC_SCORE_TEST), 0.7, 3);
    memcpy(y, u, sizeof y);
    assert_success(run_own(NULL, states));
    assert_between(score(0, RC_SCORE_TEST), 0.7, 3);
    assert_success(rc_options_set_folds(options, 5));
    assert_success(run_trials("recall:3", states, 5));
    assert_between(score(0, RC_SCORE_TEST), 0.7, 3);
    assert_success(rc_options_set_test_trials(options, 1));
    assert_refused(run("recall:3", states), RC_ERROR_ARGUMENT, "not on both");
    assert_success(rc_options_set_folds(options, 0));
    assert_refused(run_trials("recall:3", states, 5), RC_ERROR_DATA, "repeat the stimulus");
    assert_success(rc_options_set_repeats(options, RC_REPEATS_NONE, 0));
    assert_success(run_trials("recall:3", states, 5));
    assert_between(score(0, RC_SCORE_TEST), 0, 0.01);
}

TEST(a_short_loop_is_refused_unless_it_is_a_waveform) {
    rc_array states = loop_of_labels(600, 13);
    assert_refused(run("parity:2", states), RC_ERROR_DATA, "a loop of 13 rows");
    for (size_t t = 0; t < 600; t++)
        u[t] = (double)(t % 20);
    assert_success(run("narma2", delay_line(600, 3, 0.1)));
    assert_non_null(strstr(rc_capacity_notes(result), "waveform"));
}

/* Each trial has an offset that the states do not show. */
TEST(the_error_counts_trials_where_they_differ) {
    size_t lengths[8];
    double errors[4], variances[4], total = 0, variance = 0, mean = 0, squares = 0;
    rc_array states = delay_line(4000, 1, 0.01);
    for (size_t t = 0; t < 4000; t++) {
        size_t trial = t / 500;
        lengths[trial] = 500;
        y[t] = u[t] + (trial == 5);
        mean += t >= 2000 ? y[t] / 2000 : 0;
    }
    assert_success(rc_options_set_test_trials(options, 4));
    assert_success(rc_capacity_own_tasks(&result, &(rc_array){y, 4000, 1, 1, 1}, NULL, &states,
                                         lengths, 8, options));
    for (size_t i = 0; i < 4; i++) {
        errors[i] = 0;
        variances[i] = 0;
        for (size_t t = 2000 + 500 * i; t < 2500 + 500 * i; t++) {
            errors[i] += pow(outcome(0, RC_OUTCOME_PREDICTION)[t] - y[t], 2);
            variances[i] += pow(y[t] - mean, 2);
        }
        total += errors[i];
        variance += variances[i];
    }
    for (size_t i = 0; i < 4; i++)
        squares += pow(errors[i] - total / variance * variances[i], 2);
    assert_close(score(0, RC_SCORE_ERROR), sqrt(squares * 4 / 3) / variance, 1e-9);
}

TEST(whole_trials_are_held_out_and_lags_stay_inside_them) {
    assert_success(rc_options_set_test_trials(options, 2));
    assert_success(run_trials("recall:2", delay_line(1000, 3, 0.1), 10));
    for (size_t t = 0; t < 1000; t++) {
        double tested = outcome(0, RC_OUTCOME_TESTED)[t];
        assert_true(t % 100 < 2 ? isnan(tested) : tested == (t >= 800));
    }
    assert_refused(run_trials("recall:2", delay_line(1000, 3, 0.1), 2), RC_ERROR_DATA,
                   "none is left");
}

TEST(faults_are_set_aside_as_in_any_estimate) {
    rc_array states = delay_line(3000, 3, 0.1);
    for (size_t t = 0; t < 3000; t++)
        y[t] = past(t, 1) + past(t, 5);
    x[3 * 2900] = 1e4;
    y[2800] = NAN;
    assert_success(run_own(&(rc_array){u, 3000, 1, 1, 1}, states));
    assert_close(score(0, RC_SCORE_TEST), 0.505, 0.08);
    assert_between(score(0, RC_SCORE_BASELINE), 0, 0.02);
    assert_true(isnan(outcome(0, RC_OUTCOME_TESTED)[2900]));
    assert_between(score(0, RC_SCORE_PAIRED_ERROR), 0.01, 0.06);
}

TEST(a_trace_is_folded_with_its_targets) {
    static double held[4000];
    rc_array input = rc_row_major(held, 4000, 1), trace = delay_line(1000, 4, 0.1);
    trace = rc_row_major(trace.data, 4000, 1);
    for (size_t i = 0; i < 4000; i++) {
        held[i] = u[i / 4];
        y[i] = past(i / 4, 2);
    }
    assert_success(rc_options_set_latency(options, 0));
    assert_success(run_own(&input, trace));
    assert_close(rc_capacity_figure(result, RC_FIGURE_HOLD), 4, 1e-9);
    assert_close(score(0, RC_SCORE_TEST), 0.01, 0.004);
}

TEST(bad_tasks_are_named) {
    const char *const cases[][2] = {{"narma", "from 2 to 100"},   {"xor", "no task 'xor'"},
                                    {"parity:0", "from 1 to 64"}, {"square:2", "no number"},
                                    {"recall:5-2", "recall:5-2"}, {"narma10:3", "(0, 1]"},
                                    {"recall:1,", "no task"},     {"", "no task"}};
    rc_array states = delay_line(300, 2, 0.1);
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
        assert_refused(run(cases[k][0], states), RC_ERROR_ARGUMENT, cases[k][1]);
    assert_refused(run("recall:0-20000", states), RC_ERROR_LIMIT, "limit");
    assert_refused(run("square", states), RC_ERROR_DATA, "need a sine");
    assert_refused(run("recall:290", states), RC_ERROR_DATA, "too few samples");
    assert_refused(rc_options_set_folds(options, 1), RC_ERROR_ARGUMENT, "folds");
    for (size_t t = 0; t < 300; t++)
        y[t] = t < 150;
    assert_refused(run_own(NULL, states), RC_ERROR_DATA, "constant (0) on the test rows");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(recall_through_noise_has_the_wiener_error),
        CASE(the_error_is_the_scatter_between_recordings),
        CASE(the_readout_is_ridge_regression_on_standardised_states),
        CASE(the_test_rows_do_not_change_the_readout),
        CASE(a_direction_that_products_would_lose_is_read),
        CASE(narma_follows_its_recurrence_on_the_mapped_input),
        CASE(a_narma_that_diverges_is_refused),
        CASE(parity_has_the_error_rate_of_its_noise),
        CASE(waveforms_follow_the_phase_of_a_noisy_sine),
        CASE(repeats_of_a_training_row_are_not_tested_on),
        CASE(a_short_loop_is_refused_unless_it_is_a_waveform),
        CASE(the_error_counts_trials_where_they_differ),
        CASE(whole_trials_are_held_out_and_lags_stay_inside_them),
        CASE(faults_are_set_aside_as_in_any_estimate),
        CASE(a_trace_is_folded_with_its_targets),
        CASE(bad_tasks_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
