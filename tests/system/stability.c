#include "system/fixtures.h"
#include "system/system.h"

typedef struct {
    double largest, local;
} exponents;

/* This and assert_verdict free the system. */
static exponents exponents_of(rc_system *system, size_t samples) {
    rc_input *input;
    rc_options *options;
    exponents found;
    assert_success(rc_input_uniform(&input, 1, -1, 1));
    assert_success(rc_options_create(&options));
    assert_success(rc_options_set_samples(options, samples));
    assert_success(rc_system_lyapunov(system, input, &found.largest, &found.local, options));
    rc_options_free(options);
    rc_input_free(input);
    rc_system_free(system);
    return found;
}

static double assert_verdict(rc_system *system, int holds, rc_evidence evidence) {
    rc_input *input;
    rc_evidence given;
    int found;
    double rate;
    assert_success(rc_input_uniform(&input, 1, -1, 1));
    assert_success(rc_system_echo_state(system, input, &found, &given, &rate, NULL));
    assert_int_equal(found, holds);
    assert_int_equal(given, evidence);
    rc_input_free(input);
    rc_system_free(system);
    return rate;
}

static rc_system *neuron(rc_activation activation, double weight, double leak, double gain) {
    rc_system *system;
    assert_success(rc_system_linear(&system, MATRIX(1, 1, weight), MATRIX(1, 1, gain)));
    VARY(system, rc_system_with_neurons, activation, leak, NULL);
    return system;
}

static rc_system *reservoir(rc_generator generator, double radius, double input_scale) {
    rc_system *system;
    assert_success(rc_system_reservoir(&system, generator, 30, 1, radius, input_scale, 0));
    return system;
}

static rc_system *logistic(double growth, double input_scale) {
    rc_system *system;
    assert_success(rc_system_logistic(&system, growth, input_scale));
    return system;
}

TEST(known_exponents) {
    assert_close(exponents_of(logistic(4, 0), 10000).largest, log(2), 1e-3);
    assert_close(exponents_of(logistic(2.5, 0), 100).local, log(0.5), 1e-6);
    rc_system *system;
    assert_success(rc_system_linear(&system, MATRIX(2, 2, 0.5, 2, 0, 0.25), MATRIX(2, 1, 1, 1)));
    VARY(system, rc_system_with_noise, 0.1);
    double squares = 0.25 + 4 + 0.0625,
           norm = sqrt((squares + sqrt(squares * squares - 0.0625)) / 2);
    exponents quick;
    assert_success(
        rc_lyapunov(system, rc_readable(uniform(5000, 1, 0)), NULL, &quick.largest, &quick.local));
    exponents full = exponents_of(system, 1000);
    for (int i = 0; i < 2; i++) {
        assert_close((i ? full : quick).largest, log(0.5), 1e-6);
        assert_close((i ? full : quick).local, log(norm), 1e-6);
    }
    assert_between(exponents_of(reservoir(RC_GENERATOR_DELAY_LINE, 0, 1), 100).largest, -19, -17);
}

static int same_map(void *data, const double *state, const double *input, double *next) {
    const rc_system *system = data;
    _Alignas(64) double from[128] = {0};
    _Alignas(64) double to[128];
    _Alignas(64) double scratch[512] = {0};
    memcpy(from, state, system->dimension * sizeof *state);
    rc_status status = system->map->advance(
        system, &(rc_point){.variables = from, .input = input, .scratch = scratch}, to);
    memcpy(next, to, system->dimension * sizeof *next);
    return (int)status;
}

/* A callback's Jacobian comes from differences alone, so it checks the others' pull_back. Both runs
 * are short enough to be sampled at the same steps. */
static void check_against_callback(rc_system *system) {
    rc_system *wrapped;
    rc_array initial = rc_row_major(system->initial, 1, system->dimension);
    assert_success(
        rc_system_callback(&wrapped, system->dimension, 1, &initial, same_map, system, NULL));
    exponents wanted = exponents_of(wrapped, 200), found = exponents_of(system, 200);
    assert_close(found.largest, wanted.largest, 1e-6);
    assert_close(found.local, wanted.local, 1e-5);
    assert_true(found.local > found.largest);
}

TEST(every_kind_of_system_agrees_with_its_callback) {
    rc_system *system;
    for (rc_activation f = RC_ACTIVATION_IDENTITY; f <= RC_ACTIVATION_MACKEY_GLASS; f++) {
        assert_success(rc_system_reservoir(
            &system, f % 2 ? RC_GENERATOR_SPARSE : RC_GENERATOR_UNIFORM, 70, 1, 0.8, 1, f));
        VARY(system, rc_system_with_neurons, f, 0.8, MATRIX(1, 1, 0.1));
        check_against_callback(system);
    }
    assert_success(rc_system_gray_scott(&system, 8, 1, 5, 1, NULL, 0));
    check_against_callback(system);
}

TEST(a_linear_system_is_judged_by_its_spectral_radius) {
    const rc_evidence radius = RC_EVIDENCE_SPECTRAL_RADIUS;
    assert_close(assert_verdict(neuron(RC_ACTIVATION_IDENTITY, -1.5, 0.5, 1), 1, radius), 0.25,
                 1e-15);
    assert_close(assert_verdict(neuron(RC_ACTIVATION_IDENTITY, 1.5, 0.5, 1), 0, radius), 1.25,
                 1e-15);
    rc_system *system = reservoir(RC_GENERATOR_ORTHOGONAL, 1, 1);
    VARY(system, rc_system_with_neurons, RC_ACTIVATION_IDENTITY, 1, NULL);
    assert_verdict(system, 0, radius);
}

TEST(proposition_2_1_a_contraction_has_echo_states) {
    const rc_evidence proof = RC_EVIDENCE_CONTRACTION;
    assert_close(assert_verdict(reservoir(RC_GENERATOR_ORTHOGONAL, 0.9, 1), 1, proof), 0.9, 1e-13);
    assert_close(assert_verdict(neuron(RC_ACTIVATION_SIGMOID, 3, 0.5, 1), 1, proof), 0.875, 1e-15);
    rc_system *system;
    assert_success(rc_system_time_delay(&system, 20, RC_ACTIVATION_SINE, 0.9, 0.5, 0.3, 1, 0));
    assert_close(assert_verdict(system, 1, proof), 0.95, 1e-15);
}

TEST(anything_else_is_measured_under_the_input) {
    const rc_evidence measured = RC_EVIDENCE_MEASUREMENT;
    assert_true(assert_verdict(reservoir(RC_GENERATOR_GAUSSIAN, 1.2, 2), 1, measured) < 1);
    assert_true(assert_verdict(logistic(2.5, 0.2), 1, measured) < 1);
    assert_true(assert_verdict(logistic(3.9, 0.01), 0, measured) > 1);
    /* Stable, but with two responses to one input: a latch, and the two phases of a cycle. */
    assert_true(assert_verdict(neuron(RC_ACTIVATION_TANH, 3, 1, 0.1), 0, measured) < 1);
    assert_true(assert_verdict(logistic(3.2, 0.01), 0, measured) < 1);

    rc_system *system = logistic(2.5, 0.2);
    int holds;
    assert_refused(rc_system_echo_state(system, NULL, &holds, NULL, NULL, NULL),
                   RC_ERROR_UNSUPPORTED, "input");
    rc_system_free(system);
}

TEST(a_slow_system_is_given_the_time_to_forget) {
    /* With a negative weight, tanh leaves one response, which is approached at the rate 2.5 leak.
     */
    const rc_evidence measured = RC_EVIDENCE_MEASUREMENT;
    assert_close(assert_verdict(neuron(RC_ACTIVATION_TANH, -1.5, 1e-4, 0.01), 1, measured),
                 1 - 2.5e-4, 1e-7);
    rc_system *system = neuron(RC_ACTIVATION_TANH, -1.5, 1e-6, 0.01);
    rc_input *input;
    int holds;
    assert_success(rc_input_uniform(&input, 1, -1, 1));
    assert_refused(rc_system_echo_state(system, input, &holds, NULL, NULL, NULL), RC_ERROR_DATA,
                   "too slowly");
    rc_system_free(system);
    rc_input_free(input);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_exponents),
        cmocka_unit_test(every_kind_of_system_agrees_with_its_callback),
        cmocka_unit_test(a_linear_system_is_judged_by_its_spectral_radius),
        cmocka_unit_test(proposition_2_1_a_contraction_has_echo_states),
        cmocka_unit_test(anything_else_is_measured_under_the_input),
        cmocka_unit_test(a_slow_system_is_given_the_time_to_forget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
