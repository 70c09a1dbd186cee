#include "base/view.h"
#include "check.h"
#include "input/arma.h"

static rc_status sample(const rc_input *input, uint64_t seed, double *values, size_t rows) {
    rc_buffer series = rc_row_major_buffer(values, rows, rc_input_channels(input));
    return rc_input_sample(input, seed, &series);
}

TEST(a_sample_depends_on_the_seed_alone) {
    rc_input *inputs[3];
    assert_success(rc_input_uniform(&inputs[0], 2, 3, 5));
    assert_success(rc_input_gaussian(&inputs[1], 2, -1, 2));
    assert_success(rc_input_arma(&inputs[2], (double[]){0.5, 0.2}, 2, (double[]){0.4}, 1, 1));
    for (int i = 0; i < 3; i++) {
        double whole[2000], start[1400], other[2];
        size_t channels = rc_input_channels(inputs[i]);
        rc_buffer by_columns = rc_column_major_buffer(start, 700, channels);
        assert_success(sample(inputs[i], 4, whole, 1000));
        assert_success(rc_input_sample(inputs[i], 4, &by_columns));
        assert_success(sample(inputs[i], 5, other, 1));
        for (size_t k = 0; k < 700 * channels; k++)
            assert_true(whole[k] == RC_AT(by_columns, k / channels, k % channels));
        assert_true(whole[0] != other[0]);
        rc_input_free(inputs[i]);
    }
}

TEST(independent_values_have_their_moments) {
    static double z[40000];
    rc_input *inputs[2];
    assert_success(rc_input_uniform(&inputs[0], 2, 1, 7));
    assert_success(rc_input_gaussian(&inputs[1], 2, 4, sqrt(3)));
    for (int i = 0; i < 2; i++) {
        double mean = 0, variance = 0, between = 0;
        assert_success(sample(inputs[i], 0, z, 20000));
        for (size_t k = 0; k < 40000; k++) {
            assert_true(i || (z[k] >= 1 && z[k] < 7));
            mean += z[k] / 40000;
            variance += (z[k] - 4) * (z[k] - 4) / 40000;
            between += (z[k] - 4) * (z[k ^ 1] - 4) / 40000;
        }
        assert_close(mean, 4, 0.04);
        assert_close(variance, 3, 0.09);
        assert_close(between, 0, 0.09);
        rc_input_free(inputs[i]);
    }
}

TEST(arma_is_stationary_from_its_first_row) {
    enum {
        RUNS = 10000
    };
    rc_input *input;
    double gamma[4], products[4][4] = {{0}};
    assert_success(rc_input_arma(&input, (double[]){1.2, -0.9, 0.5}, 3, (double[]){-0.7}, 1, 2));
    assert_success(rc_input_autocovariance(input, 0, &(rc_buffer){gamma, 4, 1, 1, 1}));
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        double z[4];
        assert_success(sample(input, seed, z, 4));
        for (int k = 0; k < 16; k++)
            products[k / 4][k % 4] += z[k / 4] * z[k % 4] / RUNS;
    }
    for (int k = 0; k < 16; k++)
        assert_close(products[k / 4][k % 4], gamma[abs(k / 4 - k % 4)], 0.06 * gamma[0]);
    rc_input_free(input);
}

TEST(the_state_space_form_has_the_impulse_response) {
    rc_input *input;
    rc_arena arena = {0};
    rc_state_space form;
    assert_success(rc_input_arma(&input, (double[]){0.5}, 1, (double[]){0.3, -0.2}, 2, 3));
    assert_success(rc_arma_state_space(&arena, input, &form));
    assert_int_equal(form.order, 3);
    const double response[] = {1, 0.8, 0.2, 0.1, 0.05};
    for (int t = 0; t < 5; t++) {
        double next[3] = {0};
        assert_close(form.gain[0], response[t], 1e-15);
        for (int k = 0; k < 9; k++)
            next[k % 3] += form.transition[k] * form.gain[k / 3];
        memcpy(form.gain, next, sizeof next);
    }
    rc_arena_free(&arena);
    rc_input_free(input);
}

TEST(a_recording_is_copied) {
    double values[] = {1, 2, 3, 4, 5, 6}, back[8];
    rc_input *input;
    assert_success(rc_input_recording(&input, &(rc_array){values + 4, 3, 2, -2, 1}));
    values[4] = 0;
    assert_true(rc_input_rows(input) == 3 && rc_input_channels(input) == 2);
    assert_success(sample(input, 0, back, 2));
    assert_memory_equal(back, ((double[]){5, 6, 3, 4}), 4 * sizeof *back);
    assert_refused(sample(input, 0, back, 4), RC_ERROR_ARGUMENT, "recording of 3");
    rc_input_free(input);
}

TEST(a_model_that_is_not_stationary_is_refused) {
    const double models[][2] = {{1, 0},  {-1, 0}, {1.5, 0},    {0.7, 0.3},
                                {0, -1}, {2, -1}, {1e300, 0.5}};
    for (size_t i = 0; i < sizeof models / sizeof *models; i++) {
        rc_input *input;
        assert_refused(rc_input_arma(&input, models[i], 2, NULL, 0, 1), RC_ERROR_UNSTABLE,
                       "stationary");
        assert_null(input);
    }
}

TEST(an_autocovariance_must_be_positive_semidefinite) {
    rc_input *input;
    assert_refused(rc_input_covariance(&input, (double[]){1, 2}, 2), RC_ERROR_DATA,
                   "semi-definite");
    assert_refused(rc_input_covariance(&input, (double[]){1, 0.500001}, 2), RC_ERROR_DATA,
                   "semi-definite");
    /* A moving average of 50 terms, whose spectrum touches zero 25 times. */
    double triangle[50];
    for (int k = 0; k < 50; k++)
        triangle[k] = 50 - k;
    assert_success(rc_input_covariance(&input, triangle, 50));
    assert_refused(sample(input, 0, triangle, 1), RC_ERROR_UNSUPPORTED, "sampled");
    rc_input_free(input);
    triangle[17] += 1e-7;
    assert_refused(rc_input_covariance(&input, triangle, 50), RC_ERROR_DATA, "semi-definite");
}

TEST(bad_arguments_are_refused) {
    rc_input *input;
    double values[] = {1, 2, 3, NAN};
    rc_array three = rc_row_major(values, 3, 1), square = rc_row_major(values, 2, 2);
    assert_refused(rc_input_uniform(NULL, 1, 0, 1), RC_ERROR_ARGUMENT, "NULL");
    assert_refused(rc_input_uniform(&input, 0, 0, 1), RC_ERROR_ARGUMENT, "channels");
    assert_refused(rc_input_uniform(&input, SIZE_MAX, 0, 1), RC_ERROR_LIMIT, "channels");
    assert_refused(rc_input_uniform(&input, 1, 1, 1), RC_ERROR_ARGUMENT, "below");
    assert_refused(rc_input_gaussian(&input, 1, 0, NAN), RC_ERROR_ARGUMENT, "deviation");
    assert_refused(rc_input_arma(&input, NULL, 1, NULL, 0, 1), RC_ERROR_ARGUMENT, "NULL");
    assert_refused(rc_input_arma(&input, values, SIZE_MAX, NULL, 0, 1), RC_ERROR_LIMIT, "limit");
    assert_refused(rc_input_arma(&input, NULL, 0, (double[]){1e300}, 1, 1), RC_ERROR_ARGUMENT,
                   "overflows");
    assert_refused(rc_input_covariance(&input, (double[]){0}, 1), RC_ERROR_DATA, "variance");
    assert_refused(rc_input_recording(&input, NULL), RC_ERROR_ARGUMENT, "NULL");
    double bound;
    assert_success(rc_input_recording(&input, &square));
    assert_refused(rc_input_bounds(input, 0, &bound, NULL, NULL), RC_ERROR_DATA,
                   "NaN at row 1, column 1");
    rc_input_free(input);
    assert_refused(rc_input_trials(&input, &three, (size_t[]){3, 0}, 2), RC_ERROR_ARGUMENT,
                   "empty");
    assert_refused(rc_input_trials(&input, &three, (size_t[]){4, SIZE_MAX}, 2), RC_ERROR_ARGUMENT,
                   "add up");
}

TEST(the_taper_that_a_refusal_names_mends_an_estimate) {
    rc_input *process, *recording, *given;
    static double z[2000];
    double gamma[500];
    assert_success(rc_input_arma(&process, (double[]){1.4, -0.7}, 2, (double[]){1}, 1, 1));
    assert_success(sample(process, 1, z, 2000));
    assert_success(rc_input_recording(&recording, &(rc_array){z, 2000, 1, 1, 1}));
    assert_success(rc_input_autocovariance(recording, 0, &(rc_buffer){gamma, 500, 1, 1, 1}));
    assert_refused(rc_input_covariance(&given, gamma, 500), RC_ERROR_DATA, "1 - k / ");
    size_t length = strtoul(strrchr(rc_error_message(), ' '), NULL, 10);
    for (size_t k = 0; k < length; k++)
        gamma[k] *= 1 - (double)k / length;
    assert_success(rc_input_covariance(&given, gamma, 500));
    rc_input_free(process), rc_input_free(recording), rc_input_free(given);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_depends_on_the_seed_alone),
        cmocka_unit_test(independent_values_have_their_moments),
        cmocka_unit_test(arma_is_stationary_from_its_first_row),
        cmocka_unit_test(the_state_space_form_has_the_impulse_response),
        cmocka_unit_test(a_recording_is_copied),
        cmocka_unit_test(a_model_that_is_not_stationary_is_refused),
        cmocka_unit_test(an_autocovariance_must_be_positive_semidefinite),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(the_taper_that_a_refusal_names_mends_an_estimate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
