/* A tour of the public calls that prints one named line of numbers for each stop. Each binding's
 * tests make the same tour and must get the same numbers. No two arguments of a call are equal, so
 * that a binding cannot exchange them unseen. The handles last until the program ends. */
#include "plain.h"

#include <math.h>
#include <string.h>

enum {
    T = 2000,
    N = 6
};

static double u[T], x[T * N], room[3][T * N];
static const rc_array series = {u, T, 1, 1, 1}, states = {x, T, N, N, 1}, start = {u, 3, 1, 1, 1};
static const double a[] = {0.5, 0.25, 0, 0, -0.3, 0, 0, 0, 0.7}, c[] = {1, 2, 0};
static rc_input *white, *arma;
static rc_system *network, *linear;

static void put(const double *values, size_t count) {
    for (size_t i = 0; values && i < count; i++)
        if (!isnan(values[i]))
            printf(" %.17g", values[i]);
}

#define PUT(...) put((double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))
#define MATRIX(data, rows, columns) (&(rc_array){(data), (rows), (columns), (columns), 1})
#define ROOM(i, rows, columns) (&(rc_buffer){room[i], (rows), (columns), (columns), 1})

static void stop(const char *name) {
    printf("\n%s", name);
}

static void put_capacity(const char *name, const rc_capacity *result) {
    stop(name);
    for (rc_curve curve = RC_CURVE_MEMORY; curve <= RC_CURVE_TRIALS; curve++) {
        PUT(rc_capacity_total(result, curve), rc_capacity_total_error(result, curve));
        put(rc_capacity_values(result, curve), rc_capacity_length(result, curve));
        put(rc_capacity_errors(result, curve), rc_capacity_length(result, curve));
        PUT(rc_capacity_low(result, curve), rc_capacity_high(result, curve));
        for (size_t channel = 0; rc_capacity_by_input(result, curve, channel); channel++)
            put(rc_capacity_by_input(result, curve, channel), rc_capacity_length(result, curve));
    }
    for (rc_figure figure = RC_FIGURE_RANK; figure <= RC_FIGURE_RANK_HIGH; figure++)
        PUT(rc_capacity_figure(result, figure));
    PUT(rc_capacity_limits(result));
    for (size_t target = 0, factors; target < rc_capacity_length(result, RC_CURVE_TARGETS);
         target++)
        for (const rc_factor *f = rc_capacity_factors(result, target, &factors); factors--; f++)
            PUT(f->channel, f->delay, f->degree);
    PUT(rc_capacity_kind(result));
    size_t count;
    for (const rc_finding *f = rc_capacity_findings(result, &count); count--; f++)
        PUT(f->kind, f->side, (double)f->first, (double)f->end, (double)f->channel, f->value);
}

static void put_run(const char *name, const rc_system *system) {
    OK(rc_system_run(system, &start, ROOM(0, 3, rc_system_states(system)), NULL));
    stop(name), put(room[0], 3 * rc_system_states(system));
}

static void inputs(void) {
    rc_input *input;
    double spectral, gershgorin, toeplitz;
    OK(rc_input_gaussian(&input, 2, 1, 3));
    OK(rc_input_sample(input, 4, ROOM(0, 3, 2)));
    stop("gaussian"), put(room[0], 6);
    OK(rc_input_recording(&input, &states));
    OK(rc_input_autocovariance(input, 1, ROOM(0, 4, 1)));
    OK(rc_input_spectrum(input, 2, &start, ROOM(1, 3, 1)));
    stop("recording"), put(room[0], 4), put(room[1], 3);
    PUT((double)rc_input_rows(input), (double)rc_input_channels(input));
    OK(rc_input_covariance(&input, (double[]){2, 0.5}, 2));
    OK(rc_input_bounds(input, 5, &spectral, &gershgorin, &toeplitz));
    stop("bounds"), PUT(spectral, gershgorin, toeplitz);
}

static void recordings(void) {
    rc_input *input;
    rc_capacity *result;
    double offset;
    size_t rank;
    OK(rc_input_trials(&input, &series, (size_t[]){800, 1200}, 2));
    OK(rc_capacity_memory(&result, input, &states, NULL));
    put_capacity("trials", result);
    OK(rc_capacity_readout(result, 0, 2, ROOM(0, N, 1), &offset));
    stop("readout"), put(room[0], N), PUT(offset);

    rc_options *options = new_options();
    OK(rc_input_recording(&input, &series));
    OK(rc_options_set_lags(options, 9));
    OK(rc_options_set_horizon(options, 2));
    OK(rc_options_set_washout(options, 20));
    OK(rc_options_set_estimator(options, RC_ESTIMATOR_HELD_OUT));
    OK(rc_options_set_ridge(options, 0.01));
    OK(rc_options_set_test_share(options, 0.3));
    OK(rc_capacity_memory(&result, input, &states, options));
    put_capacity("held_out", result);

    options = new_options();
    OK(rc_options_set_budget(options, 300));
    OK(rc_options_set_threads(options, 1));
    OK(rc_capacity_ipc(&result, input, &states, options));
    put_capacity("search", result);

    options = new_options();
    OK(rc_options_set_max_delays(options, (size_t[]){9, 2, 4}, 3));
    OK(rc_options_set_basis(options, RC_BASIS_LEGENDRE, 0.5, 1.5));
    rc_accumulator *stream, *trial;
    OK(rc_accumulator_ipc(&stream, 1, N, options));
    OK(rc_options_set_significance(options, RC_SIGNIFICANCE_SURROGATES, 0.1));
    OK(rc_options_set_seed(options, 5));
    OK(rc_options_set_definition(options, RC_DEFINITION_UNCENTRED));
    OK(rc_options_set_precision(options, RC_PRECISION_DOUBLE));
    OK(rc_capacity_ipc(&result, input, &states, options));
    put_capacity("window", result);

    OK(rc_accumulator_push(stream, &series, &states));
    OK(rc_accumulator_read(stream, &result));
    put_capacity("stream_ipc", result);
    options = new_options();
    OK(rc_options_set_lags(options, 7));
    OK(rc_accumulator_memory(&stream, 1, N, options));
    OK(rc_accumulator_memory(&trial, 1, N, options));
    OK(rc_accumulator_push(trial, &series, &states));
    OK(rc_accumulator_merge(stream, trial));
    OK(rc_accumulator_read(stream, &result));
    put_capacity("stream_memory", result);

    OK(rc_capacity_targets(&result, &series, &states, NULL));
    put_capacity("targets", result);
    OK(rc_states_whiten(&states, &rank, ROOM(0, T, N), ROOM(1, N, 1), ROOM(2, N, N), NULL));
    stop("whiten"), PUT((double)rank), put(room[0], N), put(room[1], N), put(room[2], N);
    OK(rc_states_rank(&states, 0.5, &rank, NULL));
    stop("rank"), PUT((double)rank);
}

static void lab_data(void) {
    rc_input *input;
    rc_capacity *result;
    rc_options *options = new_options();
    OK(rc_options_set_washout(options, 30));
    OK(rc_capacity_trial_targets(&result, &series, &states, (size_t[]){800, 1200}, 2, options));
    put_capacity("trial_targets", result);

    memcpy(room[0], x, sizeof x);
    room[0][700 * N + 2] = 1000;
    options = new_options();
    OK(rc_input_recording(&input, &series));
    OK(rc_options_set_repeats(options, RC_REPEATS_NONE, 0));
    OK(rc_capacity_memory(&result, input, MATRIX(room[0], T, N), options));
    put_capacity("faulty", result);
    OK(rc_options_set_repairs(options, RC_REPAIRS_NONE));
    OK(rc_options_set_repeats(options, RC_REPEATS_LOOP, T));
    OK(rc_options_set_lags(options, 9));
    OK(rc_capacity_memory(&result, input, MATRIX(room[0], T, N), options));
    put_capacity("unrepaired", result);

    rc_trace *trace;
    size_t trials;
    options = new_options();
    OK(rc_options_set_hold(options, N));
    OK(rc_options_set_latency(options, 7));
    OK(rc_options_set_nodes(options, 3));
    OK(rc_trace_fold(&trace, &series, MATRIX(x, T * N, 1), NULL, NULL, 1, options));
    stop("trace");
    PUT(rc_trace_hold(trace), rc_trace_latency(trace), (double)rc_trace_nodes(trace));
    PUT((double)*rc_trace_lengths(trace, &trials));
    stop("folded");
    PUT((double)rc_trace_origins(trace, RC_SIDE_STATES)[1], rc_trace_series(trace)->data[1]);
    put(rc_trace_states(trace)->data + 3, 3);
}

static int mix(void *data, const double *state, const double *input, double *next) {
    (void)data;
    next[0] = state[1] / 2 + input[0], next[1] = state[2], next[2] = state[0] / 4;
    return 0;
}

static int twice(void *data, const double *state, double *image) {
    (void)data;
    for (size_t i = 0; i < 3; i++)
        image[i] = 2 * state[i];
    return 0;
}

static int half(void *data, const double *state, double *image) {
    (void)data;
    for (size_t i = 0; i < 3; i++)
        image[i] = state[i] / 2;
    return 0;
}

static void systems(void) {
    rc_system *s, *base;
    double equivariance, invariance;
    OK(rc_generate(RC_GENERATOR_SPARSE, 0.5, 7, ROOM(0, 3, 4)));
    stop("generate"), put(room[0], 12);
    rc_sparse sparse = {(double[]){0.5, 0.25, -0.3, 0.7}, (size_t[]){0, 1, 1, 2},
                        (size_t[]){0, 2, 3, 4}, 3, 3};
    OK(rc_system_sparse(&base, &sparse, MATRIX(c, 3, 1)));
    OK(rc_system_with_scale(&s, base, RC_SCALE_SINGULAR_VALUE, 0.8));
    OK(rc_system_matrices(s, ROOM(0, 3, 3), ROOM(1, 3, 1)));
    stop("matrices"), put(room[0], 9), put(room[1], 3);
    OK(rc_system_with_neurons(&s, linear, RC_ACTIVATION_SIGMOID, 0.6, &start));
    put_run("neurons", s);
    OK(rc_system_callback(&s, 3, 1, MATRIX(c, 3, 1), mix, NULL, NULL));
    put_run("callback", s);
    OK(rc_system_gray_scott(&s, 4, 0.01, 12, 2, MATRIX(((double[]){.01, .02, .03, .04}), 4, 1), 3));
    put_run("gray_scott", s);
    OK(rc_system_logistic(&s, 2.5, 0.1));
    put_run("logistic", s);
    OK(rc_system_time_delay(&s, 4, RC_ACTIVATION_MACKEY_GLASS, 0.8, 0.4, 0.2, 0.7, 6));
    put_run("time_delay", s);
    OK(rc_linear_design(&s, 4, 2, 0.5));
    put_run("design", s);
    OK(rc_system_through_affine(&s, linear, MATRIX(a, 3, 3), &start));
    put_run("affine", s);
    OK(rc_system_standardized(&s, network, white, NULL));
    put_run("standardized", s);
    OK(rc_system_through_bijection(&s, linear, twice, half, NULL, NULL));
    put_run("bijection", s);
    OK(rc_system_test_morphism(linear, s, half, NULL, &start, &equivariance, &invariance, NULL));
    stop("morphism"), PUT(equivariance, invariance);
}

static void filters(void) {
    rc_system *noisy, *system;
    rc_filter *filter;
    OK(rc_system_with_noise(&noisy, linear, 0.1));
    OK(rc_system_with_readout(&system, noisy, MATRIX(a, 3, 2), MATRIX(c, 2, 1)));
    OK(rc_filter_create(&filter, system, 8));
    OK(rc_filter_reset(filter, &start));
    OK(rc_filter_step(filter, c, room[0], room[1]));
    stop("step"), put(room[0], 3), put(room[1], rc_system_outputs(system));
    OK(rc_filter_run(filter, &start, ROOM(0, 3, 3), ROOM(1, 3, 2), NULL));
    stop("filter"), put(room[0], 9), put(room[1], 6);
}

static void simulations(void) {
    rc_options *options = new_options();
    rc_capacity *result;
    rc_evidence evidence;
    double largest, local, rate;
    size_t kernel, generalisation;
    int holds;
    OK(rc_options_set_samples(options, 1500));
    OK(rc_capacity_system_memory(&result, network, arma, options));
    put_capacity("system_memory", result);
    OK(rc_capacity_system_ipc(&result, network, white, options));
    put_capacity("system_ipc", result);
    OK(rc_system_lyapunov(network, white, &largest, &local, options));
    stop("lyapunov"), PUT(largest, local);
    OK(rc_system_echo_state(network, white, &holds, &evidence, &rate, options));
    stop("echo_state"), PUT(holds, evidence, rate);
    OK(rc_system_kernel_ranks(network, white, 20, 0.01, &kernel, &generalisation, NULL));
    stop("kernel_ranks"), PUT((double)kernel, (double)generalisation);
}

static void structure(void) {
    rc_capacity *result;
    rc_controllability *analysis;
    rc_system *reduced;
    size_t count;
    OK(rc_capacity_exact(&result, linear, arma, NULL));
    put_capacity("exact", result);
    OK(rc_controllability_create(&analysis, linear, NULL));
    const rc_mode *mode = rc_controllability_missed(analysis, &count);
    stop("controllability");
    PUT((double)rc_controllability_rank(analysis), rc_controllability_margin(analysis));
    PUT((double)count, mode->real, mode->imaginary, mode->cause);
    OK(rc_linear_exact_rank(linear, &count, NULL));
    OK(rc_linear_controllability_matrix(linear, ROOM(0, 3, 3), NULL));
    stop("kalman"), PUT((double)count), put(room[0], 9);
    OK(rc_linear_reduce(&reduced, linear, ROOM(1, 3, 3), NULL));
    put_run("reduced", reduced), put(room[1], 9);
    OK(rc_linear_covariance(linear, arma, ROOM(0, 3, 3), NULL));
    stop("covariance"), put(room[0], 9);
    OK(rc_linear_memory_vectors(linear, arma, 4, 1, ROOM(0, 2, 5), NULL));
    stop("vectors"), put(room[0], 10);
}

int main(void) {
    OK(rc_input_uniform(&white, 1, -1, 2));
    OK(rc_input_arma(&arma, (double[]){0.5, 0.2}, 2, (double[]){0.3}, 1, 0.4));
    OK(rc_system_linear(&linear, MATRIX(a, 3, 3), MATRIX(c, 3, 1)));
    OK(rc_system_reservoir(&network, RC_GENERATOR_GAUSSIAN, N, 1, 0.8, 0.4, 2));
    OK(rc_input_sample(white, 1, &(rc_buffer){u, T, 1, 1, 1}));
    OK(rc_system_run(network, &series, &(rc_buffer){x, T, N, N, 1}, NULL));
    inputs(), recordings(), lab_data(), systems(), filters(), simulations(), structure();
    return 0;
}
