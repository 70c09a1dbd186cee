/* Linear models as people make them. */
#include "safety/linear.h"

#include "safety/parts.h"

static rc_input *two_channels(void) {
    rc_input *input = NULL;
    CALL(rc_input_gaussian, &input, 2, 0.0, 1.0);
    return input;
}

static rc_options *few_lags(void) {
    rc_options *options = new_options();
    rc_options_set_lags(options, 6);
    return options;
}

static void find_rank(const rc_system *system, const rc_options *options) {
    rc_controllability *analysis = NULL;
    CALL(rc_controllability_create, &analysis, system, options);
    note((double)(rc_controllability_low(analysis) + rc_controllability_high(analysis)));
    note(analysis ? rc_controllability_resolution(analysis) : 0);
}

/* Unlike a capacity, it has no bound to check. */
static void find_fisher(const rc_system *system, const rc_options *options) {
    rc_capacity *result = NULL;
    CALL(rc_capacity_fisher, &result, system, options);
    if (!result)
        return;
    note(rc_capacity_total(result, RC_CURVE_MEMORY));
    note_values(rc_capacity_values(result, RC_CURVE_MEMORY),
                rc_capacity_length(result, RC_CURVE_MEMORY));
}

void complex_system(void) {
    rc_options *options = few_lags();
    rc_input *input = two_channels();
    rc_system *system = NULL;
    CALL(rc_system_complex, &system, MATRIX(2, 2, 0.5, 0.1, -0.2, 0.3),
         MATRIX(2, 2, 0.1, 0.2, 0.3, -0.4), NOISE(2, 2), MATRIX(2, 2, 1, 0, 0.5, 1));
    MEASURE(rc_capacity_exact, system, input, options);
}

void diagonal_layer(void) {
    rc_options *options = few_lags();
    rc_input *input = two_channels();
    rc_system *flow = NULL, *layer = NULL, *seen = NULL;
    CALL(rc_system_diagonal, &flow, MATRIX(3, 1, -0.5, -0.5, -1), MATRIX(3, 1, 1, 1, 0),
         NOISE(3, 2), NULL);
    CALL(rc_system_with_step, &layer, flow, 0.5, RC_RULE_HOLD);
    find_rank(layer, options);
    MEASURE(rc_capacity_exact, layer, input, options);
    find_fisher(layer, options);
    CALL(rc_system_observed, &seen, layer, NOISE(2, 6), 0.1);
    MEASURE(rc_capacity_exact, seen, input, options);
}

void continuous_time(void) {
    rc_options *options = few_lags();
    rc_input *input = two_channels();
    rc_system *flow = NULL, *held = NULL, *bilinear = NULL;
    CALL(rc_system_linear, &flow, MATRIX(2, 2, -1, 0, 8, -1), NOISE(2, 2));
    CALL(rc_system_with_step, &held, flow, 1.0, RC_RULE_HOLD);
    MEASURE(rc_capacity_exact, held, input, options);
    CALL(rc_system_with_step, &bilinear, flow, 0.5, RC_RULE_BILINEAR);
    drive(bilinear, 5);
}

void shaped_noise(void) {
    rc_options *options = few_lags();
    rc_input *input = uniform();
    rc_system *base = linear(), *leaky = NULL, *uneven = NULL, *mixed = NULL;
    CALL(rc_system_with_leaks, &leaky, base, MATRIX(3, 1, 1, 0.5, 0.25));
    CALL(rc_system_with_noise_deviations, &uneven, leaky, MATRIX(3, 1, 0.1, 0, 0.2));
    MEASURE(rc_capacity_exact, uneven, input, options);
    CALL(rc_system_with_noise_covariance, &mixed, base, MATRIX(3, 3, 2, 1, 0, 1, 2, 0, 0, 0, 1));
    find_fisher(mixed, options);
    drive(mixed, 5);
}

void observation(void) {
    rc_options *options = few_lags();
    rc_input *input = arma();
    rc_system *base = linear(), *seen = NULL;
    CALL(rc_system_observed_at, &seen, base, LIST(2, 0), 2, 0.0);
    MEASURE(rc_capacity_exact, seen, input, options);
    drive(seen, 5);
}

/* A symmetry and two cancelling paths, each exact in decimals alone. */
void rounded_model(void) {
    rc_options *options = few_lags();
    rc_input *input = uniform();
    rc_system *chain = NULL, *diamond = NULL;
    CALL(rc_system_linear, &chain, MATRIX(3, 3, 0.8, 0.1, 0, 0.1, 0.7, 0.1, 0, 0.1, 0.8),
         MATRIX(3, 1, 0.1 + 0.2, 1, 0.3));
    find_rank(chain, options);
    MEASURE(rc_capacity_exact, chain, input, options);
    CALL(rc_system_linear, &diamond, MATRIX(3, 3, 0, 0, 0, 0, 0, 0, 3, -1, 0),
         MATRIX(3, 1, 0.1, 0.3, 0));
    find_rank(diamond, options);
}

/* A delay line, entered in its middle, and reflected so that rounding fills its zeros. */
static rc_system *reflected_line(size_t n, double pole, size_t entry, size_t channels) {
    double a[16 * 16], c[16 * 2], v[16], squares = 0;
    for (size_t i = 0; i < n; i++) {
        v[i] = noise[i];
        squares += v[i] * v[i] / 2;
    }
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < channels; j++)
            c[i * channels + j] = (i == entry + 2 * j) - v[i] * v[entry + 2 * j] / squares;
        for (size_t j = 0; j < n; j++) {
            a[i * n + j] = pole * (i == j);
            for (size_t k = 1; k < n; k++)
                a[i * n + j] +=
                    ((i == k) - v[i] * v[k] / squares) * ((j == k - 1) - v[j] * v[k - 1] / squares);
        }
    }
    rc_system *system = NULL;
    CALL(rc_system_linear, &system, (&(rc_array){a, n, n, (ptrdiff_t)n, 1}),
         (&(rc_array){c, n, channels, (ptrdiff_t)channels, 1}));
    return system;
}

/* These take the slower methods: a Schur form, more bits, and the twins of a factor. */
void defective_models(void) {
    rc_options *options = few_lags();
    rc_input *one = uniform(), *two = two_channels();
    rc_system *whole = reflected_line(10, 0.875, 0, 1), *half = reflected_line(8, 0.5, 4, 1);
    rc_system *double_entry = reflected_line(6, 0.5, 0, 2), *noisy = NULL, *seen = NULL;
    MEASURE(rc_capacity_exact, whole, one, options);
    MEASURE(rc_capacity_exact, double_entry, two, options);
    CALL(rc_system_with_noise, &noisy, whole, 1e-12);
    MEASURE(rc_capacity_exact, noisy, one, options);
    CALL(rc_system_observed_at, &seen, half, LIST(0, 1), 2, 0.0);
    MEASURE(rc_capacity_exact, seen, one, options);
}

void many_channels(void) {
    rc_options *options = few_lags();
    rc_input *input = NULL;
    rc_system *layer = NULL;
    CALL(rc_input_gaussian, &input, 5, 0.0, 1.0);
    CALL(rc_system_diagonal, &layer, MATRIX(4, 1, 0.5, -0.5, 0.25, 0.1),
         MATRIX(4, 1, 0, 0.5, 0, 0.9), NOISE(4, 5), NULL);
    MEASURE(rc_capacity_exact, layer, input, options);
}
