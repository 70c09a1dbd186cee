#include "system/fixtures.h"
#include "system/parts.h"

static double activated(rc_activation activation, double s) {
    const double values[] = {s, tanh(s), 1 / (1 + exp(-s)), fmax(s, 0), sin(s), s / (1 + s * s)};
    return values[activation];
}

static void check_network(rc_generator generator, size_t n, rc_activation activation, double leak) {
    size_t channels = 1 + n % 3;
    rc_buffer a = generated(generator, n, n, n), c = uniform(n, channels, 1),
              bias = uniform(1, n, 2);
    rc_buffer z = uniform(21, channels, 3), wanted = zeros(z.rows, n);
    for (size_t k = 0; k < n * n; k++)
        a.data[k] *= generator == RC_GENERATOR_SPARSE ? 0.2 : 0.7 / sqrt((double)n);
    for (size_t t = 0; t < z.rows; t++)
        for (size_t i = 0; i < n; i++) {
            double net = bias.data[i];
            for (size_t j = 0; t && j < n; j++)
                net += RC_AT(a, i, j) * RC_AT(wanted, t - 1, j);
            for (size_t j = 0; j < channels; j++)
                net += RC_AT(c, i, j) * RC_AT(z, t, j);
            RC_AT(wanted, t, i) =
                (t ? (1 - leak) * RC_AT(wanted, t - 1, i) : 0) + leak * activated(activation, net);
        }
    rc_system *system;
    assert_success(rc_system_linear(&system, READ(a), READ(c)));
    VARY(system, rc_system_with_neurons, activation, leak, READ(bias));
    assert_alike(run(system, z), wanted, 1e-13);
    rc_system_free(system);
}

TEST(networks_follow_their_formula) {
    const size_t sizes[] = {1, 2, 7, 8, 17, 43, 100, 203};
    for (size_t i = 0; i < 8; i++)
        for (rc_activation f = RC_ACTIVATION_IDENTITY; f <= RC_ACTIVATION_MACKEY_GLASS; f++)
            check_network(f % 2 == i % 2 ? RC_GENERATOR_SPARSE : RC_GENERATOR_GAUSSIAN, sizes[i], f,
                          i % 3 ? 1 : 0.3);
}

TEST(compressed_rows_may_be_unordered_and_repeated) {
    enum {
        N = 40
    };
    size_t starts[N + 1] = {0, 4}, indices[] = {39, 2, 39, 0, 0, 0};
    for (size_t i = 2; i <= N; i++)
        starts[i] = 6;
    rc_sparse sparse = {(double[]){0.25, -1, 0.5, 0.125, 3, -3}, indices, starts, N, N};
    rc_buffer c = uniform(N, 1, 0), z = uniform(9, 1, 1), wanted = zeros(N, N),
              back = uniform(N, N, 2);
    wanted.data[39] = 0.75;
    wanted.data[2] = -1;
    wanted.data[0] = 0.125;
    rc_system *system, *dense;
    assert_success(rc_system_sparse(&system, &sparse, READ(c)));
    assert_success(rc_system_linear(&dense, READ(wanted), READ(c)));
    assert_success(rc_system_matrices(system, &back, NULL));
    assert_alike(back, wanted, 0);
    assert_alike(run(system, z), run(dense, z), 1e-15);
    rc_system_free(system);
    rc_system_free(dense);
    indices[1] = N;
    assert_refused(rc_system_sparse(&system, &sparse, READ(c)), RC_ERROR_ARGUMENT, "column 40");
    starts[2] = 1;
    assert_refused(rc_system_sparse(&system, &sparse, READ(c)), RC_ERROR_ARGUMENT, "row 1");
}

TEST(a_scaled_linear_system_keeps_its_entries) {
    rc_buffer a = generated(RC_GENERATOR_SPARSE, 90, 90, 0), c = uniform(90, 2, 1);
    rc_system *system;
    rc_linear_form form;
    double *both;
    assert_success(rc_system_linear(&system, READ(a), READ(c)));
    VARY(system, rc_system_with_scale, RC_SCALE_SPECTRAL_RADIUS, 0.9);
    VARY(system, rc_system_with_neurons, RC_ACTIVATION_IDENTITY, 0.5, MATRIX(1, 1, 7));
    VARY(system, rc_system_with_noise, 0.25);
    assert_success(rc_linear_form_of(&test_memory, system, &form));
    assert_success(rc_dense_parts(&test_memory, system, &form, RC_OWN_COORDINATES, &both));
    assert_alike(rc_column_major_buffer(both, 90, 90), a, 0);
    assert_alike(rc_column_major_buffer(both + 90 * 90, 90, 2), c, 0);
    assert_true(form.recipe.gain < 0.25 && form.recipe.shift == 0.5 && system->noise == 0.25);
    VARY(system, rc_system_with_neurons, RC_ACTIVATION_TANH, 1, NULL);
    assert_refused(rc_linear_form_of(&test_memory, system, &form), RC_ERROR_UNSUPPORTED,
                   "not linear");
    rc_system_free(system);
}

TEST(steps_blocks_and_layouts_give_the_same_digits) {
    enum {
        N = 37,
        ROWS = 70
    };
    rc_buffer z = uniform(ROWS, 2, 0), w = uniform(N, 3, 1), x = zeros(ROWS, N), y = zeros(ROWS, 3);
    rc_system *system;
    rc_filter *filter;
    assert_success(rc_system_reservoir(&system, RC_GENERATOR_GAUSSIAN, N, 2, 0.9, 1, 0));
    VARY(system, rc_system_with_noise, 0.01);
    VARY(system, rc_system_with_readout, READ(w), MATRIX(3, 1, 1, 2, 3));
    rc_buffer whole = run(system, z);
    assert_success(rc_filter_create(&filter, system, 0));
    rc_system_free(system);

    for (size_t t = 0; t < ROWS; t++)
        assert_success(rc_filter_step(filter, &RC_AT(z, t, 0), &RC_AT(x, t, 0), &RC_AT(y, t, 0)));
    assert_alike(x, whole, 0);
    for (size_t k = 0; k < 3; k++) {
        double sum = k + 1.0;
        for (size_t i = 0; i < N; i++)
            sum += RC_AT(w, i, k) * RC_AT(x, ROWS - 1, i);
        assert_close(RC_AT(y, ROWS - 1, k), sum, 1e-13);
    }

    rc_buffer columns = rc_column_major_buffer(zeros(ROWS, N).data, ROWS, N),
              outputs = zeros(ROWS, 3);
    assert_success(rc_filter_reset(filter, NULL));
    for (size_t t = 0; t < ROWS; t += 35) {
        rc_buffer states = rc_buffer_part(columns, t, 0, 35, N),
                  out = rc_buffer_part(outputs, t, 0, 35, 3);
        assert_success(
            rc_filter_run(filter, READ(rc_buffer_part(z, t, 0, 35, 2)), &states, &out, NULL));
    }
    assert_alike(columns, whole, 0);
    assert_alike(outputs, y, 0);
    rc_filter_free(filter);
}

TEST(threads_change_no_digit) {
    enum {
        N = 501
    };
    rc_buffer z = uniform(40, 1, 0), alone = zeros(40, N), shared = zeros(40, N);
    rc_system *system;
    rc_options *options;
    assert_success(rc_system_linear(&system, READ(uniform(N, N, 1)), READ(uniform(N, 1, 2))));
    VARY(system, rc_system_with_neurons, RC_ACTIVATION_TANH, 0.9, NULL);
    assert_success(rc_options_create(&options));
    for (size_t threads = 1; threads <= 3; threads++) {
        assert_success(rc_options_set_threads(options, threads));
        assert_success(rc_system_run(system, READ(z), threads == 1 ? &alone : &shared, options));
        assert_alike(threads == 1 ? alone : shared, alone, 0);
    }
    rc_options_free(options);
    rc_system_free(system);
}

TEST(noise_has_its_deviation) {
    rc_system *system;
    assert_success(rc_system_linear(&system, MATRIX(2, 2, 0.6, 0, 0, 0), MATRIX(1, 2, 0, 0)));
    VARY(system, rc_system_with_noise, 2);
    rc_buffer x = run(system, zeros(40000, 1));
    double moments[3] = {0};
    for (size_t t = 0; t < x.rows; t++)
        for (size_t k = 0; k < 3; k++)
            moments[k] += RC_AT(x, t, k / 2) * RC_AT(x, t, (k + 1) / 2) / x.rows;
    assert_close(moments[0], 4 / (1 - 0.36), 0.25);
    assert_close(moments[1], 0, 0.1);
    assert_close(moments[2], 4, 0.12);
    rc_system_free(system);
}

static int add_up(void *data, const double *state, const double *input, double *next) {
    (void)data;
    next[0] = state[0] + input[0];
    return input[0] < 0 ? 42 : 0;
}

static void count_call(void *data) {
    ++*(int *)data;
}

TEST(a_callback_is_destroyed_once_by_its_last_user) {
    int destroyed = 0;
    double x, y;
    rc_system *system;
    rc_filter *filter;
    assert_refused(rc_system_callback(&system, 0, 1, NULL, add_up, &destroyed, count_call),
                   RC_ERROR_ARGUMENT, "states");
    assert_success(
        rc_system_callback(&system, 1, 1, MATRIX(1, 1, 10), add_up, &destroyed, count_call));
    VARY(system, rc_system_with_readout, MATRIX(1, 1, 2), NULL);
    assert_success(rc_filter_create(&filter, system, 0));
    rc_system_free(system);
    assert_success(rc_filter_step(filter, (double[]){1}, &x, &y));
    assert_true(x == 11 && y == 22);
    assert_refused(rc_filter_step(filter, (double[]){-1}, &x, &y), RC_ERROR_CALLBACK,
                   "42 at step 1");
    assert_refused(rc_filter_step(filter, (double[]){NAN}, &x, &y), RC_ERROR_DATA, "NaN");
    assert_success(rc_filter_step(filter, (double[]){1}, &x, NULL));
    assert_true(x == 12);
    assert_success(rc_filter_reset(filter, MATRIX(1, 1, 5)));
    assert_success(rc_filter_step(filter, (double[]){1}, &x, NULL));
    assert_true(x == 6 && destroyed == 0);
    rc_filter_free(filter);
    assert_int_equal(destroyed, 1);
}

static int stop(void *data, const char *stage, double fraction) {
    (void)data;
    (void)stage;
    return fraction > 0;
}

TEST(divergence_and_cancellation_are_reported) {
    rc_buffer z = zeros(50000, 1), x = zeros(50000, 1);
    rc_system *system;
    rc_options *options;
    assert_success(rc_system_linear(&system, MATRIX(1, 1, 2), MATRIX(1, 1, 1)));
    assert_success(rc_options_create(&options));
    assert_success(rc_options_set_progress(options, stop, NULL));
    assert_int_equal(rc_system_run(system, READ(z), &x, options), RC_ERROR_CANCELLED);
    z.data[0] = 1;
    assert_refused(rc_system_run(system, READ(z), &x, NULL), RC_ERROR_UNSTABLE, "step 1024");
    rc_options_free(options);
    rc_system_free(system);
}

TEST(bad_arguments_are_refused) {
    const rc_array *a = MATRIX(2, 2, 0, 1, 0, 0), *c = MATRIX(2, 1, 1, 1);
    rc_buffer x = zeros(2, 2), y = zeros(2, 1);
    rc_system *system, *other;
    assert_refused(rc_system_linear(&system, NULL, c), RC_ERROR_ARGUMENT, "NULL");
    assert_refused(rc_system_linear(&system, c, c), RC_ERROR_ARGUMENT, "square");
    assert_refused(rc_system_linear(&system, a, MATRIX(3, 1, 1, 1, 1)), RC_ERROR_ARGUMENT,
                   "2 states");
    assert_refused(rc_system_linear(&system, MATRIX(2, 2, 0, 0, NAN, 0), c), RC_ERROR_DATA,
                   "row 1, column 0");
    assert_refused(rc_system_linear(&system, &(rc_array){x.data, 30000, 30000, 0, 0}, c),
                   RC_ERROR_LIMIT, "states");
    assert_success(rc_system_linear(&system, a, c));
    assert_refused(rc_system_with_neurons(&other, system, RC_ACTIVATION_TANH, 0, NULL),
                   RC_ERROR_ARGUMENT, "leak");
    assert_refused(rc_system_with_neurons(&other, system, 99, 1, NULL), RC_ERROR_ARGUMENT,
                   "activation");
    assert_refused(rc_system_with_neurons(&other, system, RC_ACTIVATION_TANH, 1, a),
                   RC_ERROR_ARGUMENT, "bias");
    assert_refused(rc_system_with_noise(&other, system, -1), RC_ERROR_ARGUMENT, "deviation");
    assert_refused(rc_system_with_readout(&other, system, a, MATRIX(1, 1, 0)), RC_ERROR_ARGUMENT,
                   "offsets");
    assert_refused(rc_system_run(system, a, &x, NULL), RC_ERROR_ARGUMENT, "channels");
    assert_refused(rc_system_run(system, c, &y, NULL), RC_ERROR_ARGUMENT, "states");
    assert_null(other);
    rc_system_free(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(networks_follow_their_formula),
        cmocka_unit_test(compressed_rows_may_be_unordered_and_repeated),
        cmocka_unit_test(a_scaled_linear_system_keeps_its_entries),
        cmocka_unit_test(steps_blocks_and_layouts_give_the_same_digits),
        cmocka_unit_test(threads_change_no_digit),
        cmocka_unit_test(noise_has_its_deviation),
        cmocka_unit_test(a_callback_is_destroyed_once_by_its_last_user),
        cmocka_unit_test(divergence_and_cancellation_are_reported),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
