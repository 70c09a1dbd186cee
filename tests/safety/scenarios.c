/* Every public call in ordinary use. A test fails if one is missing here and in parts.c. */
#include "safety/linear.h"
#include "safety/parts.h"
#include "safety/recordings.h"
#include "safety/task.h"
#include "safety/trace.h"

#include <math.h>

/* The library and its inputs. */

static void facts(void) {
    note(*rc_library_version() + *rc_library_instruction_set() + *rc_status_name(RC_SUCCESS));
}

static void analyse(const rc_input *input) {
    note((double)rc_input_rows(input));
    CALL(rc_input_autocovariance, input, 0, ROOM(8, 1));
    CALL(rc_input_spectrum, input, 0, MATRIX(3, 1, 0, 1, 3), ROOM(3, 1));
    double spectral = 0, gershgorin = 0, toeplitz = 0;
    CALL(rc_input_bounds, input, 10, &spectral, &gershgorin, &toeplitz);
    note(spectral + gershgorin + toeplitz);
}

static void sample(const rc_input *input) {
    CALL(rc_input_sample, input, 5, ROOM(20, rc_input_channels(input)));
    analyse(input);
}

static void uniform_input(void) {
    sample(uniform());
}

static void gaussian_input(void) {
    rc_input *input = NULL;
    CALL(rc_input_gaussian, &input, 2, 0.5, 2.0);
    sample(input);
}

static void arma_input(void) {
    sample(arma());
}

static void covariance_input(void) {
    rc_system *system = linear();
    rc_input *input = NULL;
    CALL(rc_input_covariance, &input, *MATRIX(3, 1, 1, 0.4, 0.1), 3);
    analyse(input);
    MEASURE(rc_capacity_exact, system, input, NULL);
}

static void recorded_input(void) {
    rc_input *input = NULL;
    CALL(rc_input_trials, &input, (&(rc_array){response[0], ROWS, 1, 4, 1}), LIST(100, ROWS - 100),
         2);
    sample(input);
}

/* Systems. */

static void network(void) {
    rc_system *base = linear(), *neurons = NULL, *scaled = NULL, *noisy = NULL;
    CALL(rc_system_with_neurons, &neurons, base, RC_ACTIVATION_TANH, 0.7, NOISE(3, 1));
    CALL(rc_system_with_scale, &scaled, neurons, RC_SCALE_SPECTRAL_RADIUS, 0.9);
    CALL(rc_system_with_noise, &noisy, scaled, 0.01);
    CALL(rc_system_matrices, noisy, ROOM(3, 3), ROOM(3, 1));
    drive(noisy, 20);
}

static void sparse(void) {
    static const size_t indices[] = {1, 2, 0, 0, 2}, starts[] = {0, 2, 3, 5};
    rc_system *system = NULL, *scaled = NULL;
    CALL(rc_system_sparse, &system, (&(rc_sparse){noise, indices, starts, 3, 3}), NOISE(3, 2));
    CALL(rc_system_with_scale, &scaled, system, RC_SCALE_SINGULAR_VALUE, 0.9);
    drive(scaled, 20);
}

/* A run that fails has moved the filter. */
static rc_status reset_and_run(rc_filter *filter, const rc_array *series, const rc_buffer *states,
                               const rc_buffer *outputs, const rc_options *options) {
    rc_status status = rc_filter_reset(filter, NULL);
    return status ? status : rc_filter_run(filter, series, states, outputs, options);
}

static void filter(void) {
    rc_options *options = new_options();
    rc_system *base = linear(), *system = NULL;
    rc_filter *filter = NULL;
    CALL(rc_system_with_readout, &system, base, NOISE(3, 2), NOISE(2, 1));
    CALL(rc_filter_create, &filter, system, 1);
    CALL(rc_filter_reset, filter, NOISE(3, 1));
    CALL(rc_filter_step, filter, *NOISE(1, 1), *ROOM(3, 1), *ROOM(rc_system_outputs(system), 1));
    CALL(reset_and_run, filter, NOISE(20, 1), ROOM(20, 3), ROOM(20, 2), options);
}

static void generators(void) {
    for (rc_generator kind = RC_GENERATOR_GAUSSIAN; kind <= RC_GENERATOR_DIAGONAL; kind++)
        CALL(rc_generate, kind, 0.5, 1, ROOM(5, 5));
}

static void reservoirs(void) {
    drive(reservoir(RC_GENERATOR_ORTHOGONAL, 5), 10);
    drive(reservoir(RC_GENERATOR_SPARSE, 20), 10);
    drive(reservoir(RC_GENERATOR_DELAY_LINE, 5), 10);
}

static void gray_scott(void) {
    rc_system *system = NULL;
    CALL(rc_system_gray_scott, &system, 4.0, 0.01, 10, 2, MATRIX(4, 1, 0.01, 0.02, 0.022, 0.02), 1);
    drive(system, 3);
}

static void time_delay(void) {
    rc_system *system = NULL;
    CALL(rc_system_time_delay, &system, 6, RC_ACTIVATION_SINE, 0.9, 0.5, 0.3, 1.0, 1);
    drive(system, 10);
}

static void test_stability(const rc_system *system) {
    rc_options *options = short_washout();
    rc_input *input = uniform();
    double largest = 0, local = 0, rate = 0;
    int holds = 0;
    rc_evidence evidence = 0;
    rc_options_set_samples(options, 50);
    CALL(rc_system_lyapunov, system, input, &largest, &local, options);
    CALL(rc_system_echo_state, system, input, &holds, &evidence, &rate, options);
    note(largest);
    note(local);
    note(rate + holds + evidence);
}

static void logistic(void) {
    rc_system *system = NULL;
    CALL(rc_system_logistic, &system, 2.5, 0.3);
    test_stability(system);
}

static void stability(void) {
    test_stability(linear());
}

static _Thread_local size_t width; /* of the states that the callbacks get */

static int step(void *data, const double *state, const double *input, double *next) {
    for (size_t i = 0; i < width; i++)
        next[i] = sin(0.5 * state[(i + 1) % width] + input[0] / (i + 1));
    return (void)data, strikes(FAILING_CALLBACK);
}

static int forward(void *data, const double *state, double *image) {
    for (size_t i = 0; i < width; i++)
        image[i] = sinh(state[i]);
    return (void)data, strikes(FAILING_CALLBACK);
}

static int inverse(void *data, const double *state, double *image) {
    for (size_t i = 0; i < width; i++)
        image[i] = asinh(state[i]);
    return (void)data, strikes(FAILING_CALLBACK);
}

static void callback(void) {
    rc_options *options = short_washout();
    rc_input *input = uniform();
    rc_system *system = NULL;
    CALL(rc_system_callback, &system, 2, 1, NOISE(2, 1), step, NULL, NULL);
    width = rc_system_states(system);
    MEASURE(rc_capacity_system_memory, system, input, options);
    test_stability(system);
}

static void bijection(void) {
    rc_options *options = new_options();
    rc_system *base = linear(), *system = NULL;
    width = rc_system_states(base);
    CALL(rc_system_through_bijection, &system, base, forward, inverse, NULL, NULL);
    drive(system, 10);
    CALL(rc_system_test_morphism, base, system, forward, NULL, NOISE(10, 1), NUMBER, NUMBER,
         options);
}

static void affine(void) {
    rc_system *base = linear(), *system = NULL;
    CALL(rc_system_through_affine, &system, base, NOISE(3, 3), NOISE(3, 1));
    drive(system, 10);
}

static void standardized(void) {
    rc_options *options = short_washout();
    rc_input *input = uniform();
    rc_system *base = reservoir(RC_GENERATOR_GAUSSIAN, 3), *system = NULL;
    CALL(rc_system_standardized, &system, base, input, options);
    drive(system, 10);
}

/* Linear systems. */

static void examine_structure(const rc_system *system) {
    rc_options *options = new_options();
    rc_controllability *analysis = NULL;
    rc_system *reduced = NULL;
    size_t n = rc_system_states(system), rank = 0, missed = 0;
    CALL(rc_linear_controllability_matrix, system, ROOM(n, n), options);
    CALL(rc_linear_exact_rank, system, &rank, options);
    CALL(rc_controllability_create, &analysis, system, options);
    const rc_mode *modes = rc_controllability_missed(analysis, &missed);
    note((double)(rank + rc_controllability_rank(analysis)));
    note(rc_controllability_margin(analysis));
    note(missed && modes->cause != RC_MISS_UNKNOWN ? modes->real : 0);
    CALL(rc_linear_reduce, &reduced, system, ROOM(n, n), options);
}

static void structure(void) {
    examine_structure(linear());
}

static void singular_structure(void) {
    examine_structure(singular());
}

static void exact(void) {
    rc_options *options = new_options();
    rc_input *input = arma();
    rc_system *system = linear();
    MEASURE(rc_capacity_exact, system, input, options);
    CALL(rc_linear_covariance, system, input, ROOM(3, 3), options);
    CALL(rc_linear_memory_vectors, system, input, 30, 5, ROOM(3, 35), options);
}

static void exact_with_noise(void) {
    rc_options *options = new_options();
    rc_input *input = arma();
    rc_system *base = singular(), *system = NULL;
    CALL(rc_options_set_lags, options, 10);
    CALL(rc_system_with_noise, &system, base, 0.1);
    MEASURE(rc_capacity_exact, system, input, options);
    CALL(rc_linear_covariance, system, input, ROOM(3, 3), options);
}

static void design(void) {
    rc_input *input = uniform();
    rc_system *system = NULL;
    CALL(rc_linear_design, &system, 5, 3, 0.5);
    MEASURE(rc_capacity_exact, system, input, NULL);
}

/* Estimates. */

static void memory(void) {
    rc_options *options = new_options();
    rc_input *input = recording(ROWS);
    rc_capacity *capacity = NULL;
    CALL(rc_capacity_memory, &capacity, input, STATES(ROWS), options);
    read_capacity(capacity);
    CALL(rc_capacity_readout, capacity, 0, 1, ROOM(4, 1), NUMBER);
}

static void held_out(void) {
    rc_options *options = new_options();
    rc_input *input = recording(ROWS);
    CALL(rc_options_set_estimator, options, RC_ESTIMATOR_HELD_OUT);
    CALL(rc_options_set_lags, options, 8);
    CALL(rc_options_set_horizon, options, 2);
    CALL(rc_options_set_ridge, options, 1e-6);
    CALL(rc_options_set_test_share, options, 0.3);
    MEASURE(rc_capacity_memory, input, STATES(ROWS), options);
}

static void search(void) {
    rc_options *options = new_options();
    rc_input *input = recording(ROWS);
    CALL(rc_options_set_budget, options, 200);
    MEASURE(rc_capacity_ipc, input, STATES(ROWS), options);
}

static rc_options *window(void) {
    rc_options *options = new_options();
    CALL(rc_options_set_max_delays, options, LIST(5, 3, 1), 3);
    return options;
}

static void surrogates(void) {
    rc_options *options = window();
    rc_input *input = recording(ROWS);
    CALL(rc_options_set_significance, options, RC_SIGNIFICANCE_SURROGATES, 0.3);
    CALL(rc_options_set_basis, options, RC_BASIS_EMPIRICAL, 0.0, 0.0);
    CALL(rc_options_set_precision, options, RC_PRECISION_DOUBLE);
    CALL(rc_options_set_definition, options, RC_DEFINITION_UNCENTRED);
    MEASURE(rc_capacity_ipc, input, STATES(ROWS), options);
}

static void time_variant(void) {
    rc_options *options = window();
    rc_input *input = recording(ROWS);
    CALL(rc_options_set_time_variant, options, 1);
    MEASURE(rc_capacity_ipc, input, STATES(ROWS), options);
}

static void tokens(void) {
    double ids[ROWS];
    rc_options *options = new_options();
    rc_input *input = NULL;
    for (size_t t = 0; t < ROWS; t++)
        ids[t] = floor(2 * noise[t]);
    CALL(rc_input_recording, &input, (&(rc_array){ids, ROWS, 1, 1, 1}));
    CALL(rc_options_set_basis, options, RC_BASIS_CATEGORICAL, 0.0, 0.0);
    MEASURE(rc_capacity_ipc, input, STATES(ROWS), options);
}

static void targets(void) {
    rc_options *options = new_options();
    MEASURE(rc_capacity_targets, NOISE(ROWS, 2), STATES(ROWS), options);
    MEASURE(rc_capacity_trial_targets, NOISE(ROWS, 2), STATES(ROWS), LIST(100, ROWS - 100), 2,
            options);
}

static void declarations(void) {
    rc_options *options = new_options();
    CALL(rc_options_set_repairs, options, RC_REPAIRS_NONE);
    CALL(rc_options_set_repeats, options, RC_REPEATS_LOOP, 100);
    CALL(rc_options_set_hold, options, 2.5);
    CALL(rc_options_set_latency, options, 3.0);
    CALL(rc_options_set_nodes, options, 2);
    CALL(rc_options_set_resolution, options, 1e-6);
    (void)rc_error_finding();
}

static void simulation(void) {
    rc_options *options = window();
    rc_input *input = uniform();
    rc_system *system = reservoir(RC_GENERATOR_CYCLE, 4);
    CALL(rc_options_set_samples, options, ROWS);
    CALL(rc_options_set_washout, options, 20);
    CALL(rc_options_set_seed, options, 1);
    CALL(rc_options_set_threads, options, 2);
    CALL(rc_options_set_progress, options, hear_progress, NULL);
    MEASURE(rc_capacity_system_ipc, system, input, options);
}

static void accumulate(__typeof__(rc_accumulator_ipc) start, const rc_options *options,
                       size_t rows) {
    rc_accumulator *first = NULL, *second = NULL;
    rc_capacity *capacity = NULL;
    CALL(start, &first, 1, 4, options);
    CALL(start, &second, 1, 4, options);
    CALL(rc_accumulator_push, first, NOISE(rows, 1), STATES(rows));
    CALL(rc_accumulator_push, second, (&(rc_array){noise + LONG, 100, 1, 1, 1}), STATES(100));
    CALL(rc_accumulator_merge, first, second);
    CALL(rc_accumulator_read, first, &capacity);
    read_capacity(capacity);
}

static void memory_stream(void) {
    rc_options *options = new_options();
    CALL(rc_options_set_lags, options, 8);
    accumulate(rc_accumulator_memory, options, ROWS);
}

static void ipc_stream(void) {
    rc_options *options = window();
    CALL(rc_options_set_basis, options, RC_BASIS_LEGENDRE, 0.0, 1.0);
    accumulate(rc_accumulator_ipc, options, ROWS);
}

static void whitening(void) {
    rc_options *options = new_options();
    size_t rank = 0, plain_rank = 0;
    CALL(rc_states_whiten, STATES(50), &rank, ROOM(50, 4), ROOM(4, 1), ROOM(4, 4), options);
    CALL(rc_states_rank, STATES(50), 1e-6, &plain_rank, options);
    note((double)(rank + plain_rank));
}

static void kernel_ranks(void) {
    rc_options *options = short_washout();
    rc_input *input = uniform();
    rc_system *system = reservoir(RC_GENERATOR_UNIFORM, 4);
    size_t kernel = 0, generalisation = 0;
    CALL(rc_system_kernel_ranks, system, input, 3, 1e-3, &kernel, &generalisation, options);
    note((double)(kernel + generalisation));
}

/* Large enough for threads, and for the methods that only large problems take. */

static void large_estimates(void) {
    static const size_t delays[] = {60, 20, 4};
    rc_options *options = short_washout();
    rc_input *input = uniform(), *recorded = recording(LONG);
    rc_system *system = reservoir(RC_GENERATOR_GAUSSIAN, 70);
    rc_options_set_samples(options, 2000);
    MEASURE(rc_capacity_system_memory, system, input, options);
    rc_options_set_max_delays(options, delays, 3);
    MEASURE(rc_capacity_ipc, recorded, STATES(LONG), options);
    rc_options_set_basis(options, RC_BASIS_LEGENDRE, 0, 1);
    accumulate(rc_accumulator_ipc, options, LONG);
}

static void large_systems(void) {
    rc_options *options = new_options();
    rc_input *input = arma();
    rc_system *base = reservoir(RC_GENERATOR_GAUSSIAN, 100), *system = NULL;
    CALL(rc_system_with_neurons, &system, base, RC_ACTIVATION_IDENTITY, 1.0, NULL);
    MEASURE(rc_capacity_exact, system, input, options);
    examine_structure(system);
    drive(reservoir(RC_GENERATOR_SPARSE, 600), 100);
}

#define SMALL(name)                                                                                \
    { #name, name, false }
#define LARGE(name)                                                                                \
    { #name, name, true }

// clang-format off
const scenario scenarios[] = {
    SMALL(facts),
    SMALL(uniform_input),
    SMALL(gaussian_input),
    SMALL(arma_input),
    SMALL(covariance_input),
    SMALL(recorded_input),
    SMALL(network),
    SMALL(sparse),
    SMALL(filter),
    SMALL(generators),
    SMALL(reservoirs),
    SMALL(gray_scott),
    SMALL(time_delay),
    SMALL(logistic),
    SMALL(stability),
    SMALL(callback),
    SMALL(bijection),
    SMALL(affine),
    SMALL(standardized),
    SMALL(structure),
    SMALL(singular_structure),
    SMALL(exact),
    SMALL(exact_with_noise),
    SMALL(design),
    SMALL(memory),
    SMALL(held_out),
    SMALL(named_tasks),
    SMALL(own_tasks),
    SMALL(rated_channels),
    SMALL(differences),
    SMALL(search),
    SMALL(surrogates),
    SMALL(targets),
    SMALL(simulation),
    SMALL(memory_stream),
    SMALL(ipc_stream),
    SMALL(whitening),
    SMALL(kernel_ranks),
    SMALL(declarations),
    SMALL(time_variant),
    SMALL(tokens),
    SMALL(gaps_in_time),
    SMALL(held_trace),
    SMALL(symbols_and_trace),
    SMALL(folded_estimate),
    SMALL(complex_system),
    SMALL(diagonal_layer),
    SMALL(continuous_time),
    SMALL(shaped_noise),
    SMALL(observation),
    SMALL(rounded_model),
    SMALL(defective_models),
    SMALL(many_channels),
    SMALL(faulty_rows),
    SMALL(repeated_trials),
    SMALL(looped_input),
    SMALL(uneven_trials),
    SMALL(mixed_channels),
    SMALL(faulty_stream),
    LARGE(large_estimates),
    LARGE(large_systems),
};
// clang-format on
const size_t scenario_count = sizeof scenarios / sizeof *scenarios;
