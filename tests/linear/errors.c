/* Stated errors hold, and are not far too large, on systems that are ill-conditioned in one way
 * each. EFFORT in the environment multiplies their number. */
#include "base/random.h"
#include "definition.h"

#include <complex.h>

enum {
    LAGS = 24,
    SEEDS = 12
};

typedef experiment family(rc_random *random, uint64_t seed);

static double between(rc_random *random, double low, double high) {
    return low + (high - low) * (rc_random_signed(random) + 1) / 2;
}

static double decades(rc_random *random, double low, double high) {
    return pow(10, between(random, low, high));
}

/* Returns the stated error, or infinity if there is no curve. Raises `*worst` to the true one. */
static double check(const experiment *e, uint64_t seed, double *worst) {
    size_t channels = e->p.c.columns;
    rc_system *system = system_of(e->p);
    rc_input *input = e->order ? arma(e->ar, e->order, e->ma, e->order) : white(channels);
    if (e->as_autocovariance) {
        rc_buffer values = zeros(e->order + 1, 1);
        assert_success(rc_input_autocovariance(input, 0, &values));
        rc_input_free(input);
        assert_success(rc_input_covariance(&input, values.data, values.rows));
    }
    VARY(system, rc_system_with_noise, e->noise);
    if (e->h.data)
        VARY(system, rc_system_observed, READ(e->h), e->observation_noise);
    rc_options *options;
    rc_capacity *c;
    assert_success(rc_options_create(&options));
    assert_success(rc_options_set_lags(options, LAGS));
    assert_success(rc_options_set_resolution(options, 1e-16));
    rc_status status = rc_capacity_exact(&c, system, input, options);
    rc_options_free(options);
    rc_input_free(input);
    rc_system_free(system);
    if (status == RC_ERROR_ILL_CONDITIONED)
        return INFINITY;
    assert_success(status);
    double stated = INFINITY, error = 0;
    bool whole =
        rc_capacity_figure(c, RC_FIGURE_RANK) == rc_capacity_figure(c, RC_FIGURE_RANK_HIGH);
    if (whole && rc_capacity_length(c, RC_CURVE_MEMORY)) {
        rc_buffer curves = zeros(channels, LAGS + 1);
        double total = memory_by_definition(e, curves);
        for (size_t j = 0; j < channels; j++)
            for (size_t lag = 0; lag <= LAGS; lag++)
                error = fmax(error, fabs(rc_capacity_by_input(c, RC_CURVE_MEMORY, j)[lag] -
                                         RC_AT(curves, j, lag)));
        stated = rc_capacity_errors(c, RC_CURVE_MEMORY)[0];
        if (!(error <= stated))
            FAIL("seed %d: an error of %g, but %g is stated\n", (int)seed, error, stated);
        assert_between(total, rc_capacity_low(c, RC_CURVE_MEMORY),
                       rc_capacity_high(c, RC_CURVE_MEMORY));
        double promised = e->noise > 0 || e->observation_noise > 0 ? 1e-7 : 1e-10;
        assert_int_equal(strstr(rc_capacity_notes(c), "may be off") != NULL, stated > promised);
    }
    rc_capacity_free(c);
    *worst = fmax(*worst, error);
    return stated;
}

/* Every member must have a curve, with at most these true and stated errors. */
static void assert_family(family *make, double most_true, double most_stated) {
    const char *effort = getenv("EFFORT");
    double worst = 0, stated = 0;
    for (uint64_t seed = 0; seed < SEEDS * (effort ? strtoul(effort, NULL, 10) : 1); seed++) {
        rc_arena mark = test_memory;
        rc_random random = rc_random_start(seed, RC_STREAM_PROBE, 0);
        experiment e = make(&random, seed);
        stated = fmax(stated, check(&e, seed, &worst));
        rc_arena_rewind(&test_memory, mark);
    }
    print_message("largest error %.1e, stated %.1e\n", worst, stated);
    assert_between(worst, 0, most_true);
    assert_between(stated, 0, most_stated);
}

static void set_complex_pole(rc_buffer a, size_t k, double complex pole) {
    RC_AT(a, 2 * k, 2 * k) = RC_AT(a, 2 * k + 1, 2 * k + 1) = creal(pole);
    RC_AT(a, 2 * k + 1, 2 * k) = cimag(pole);
    RC_AT(a, 2 * k, 2 * k + 1) = -cimag(pole);
}

static size_t some_channels(uint64_t seed) {
    return (size_t[]){2, 3, 6}[seed % 3];
}

static experiment mixed_layer(rc_random *random, uint64_t seed) {
    pair p = {zeros(13, 13), uniform(13, some_channels(seed), seed)};
    for (size_t k = 0; k < 4; k++)
        set_complex_pole(p.a, k, (1 - decades(random, -4, 0)) * cexp(I * between(random, 0, 3)));
    for (size_t i = 8; i < 13; i++)
        RC_AT(p.a, i, i) = between(random, -1, 1);
    for (size_t j = 0; j < p.c.columns; j++) /* this pair has only one direction */
        RC_AT(p.c, 0, j) = RC_AT(p.c, 1, j) = j < 2;
    return (experiment){p, .h = seed % 2 ? uniform(4, 13, seed) : (rc_buffer){0}};
}

static experiment nearly_real_poles(rc_random *random, uint64_t seed) {
    pair p = {zeros(12, 12), uniform(12, some_channels(seed), seed)};
    for (size_t k = 0; k < 6; k++) {
        double height = decades(random, -8, -5);
        set_complex_pole(p.a, k, between(random, -0.9, 0.9) + I * height);
        for (size_t j = 0; j < p.c.columns; j++)
            RC_AT(p.c, 2 * k + 1, j) = RC_AT(p.c, 2 * k, j) + height * RC_AT(p.c, 2 * k + 1, j);
    }
    return (experiment){p};
}

static experiment nearly_equal_channels(rc_random *random, uint64_t seed) {
    pair p = {gaussian_pair(10, 0.5, seed).a, uniform(10, some_channels(seed), seed)};
    double difference = decades(random, -9, -5);
    for (size_t i = 0; i < 10; i++)
        for (size_t j = 1; j < p.c.columns; j++)
            RC_AT(p.c, i, j) = RC_AT(p.c, i, 0) + difference * RC_AT(p.c, i, j);
    return (experiment){p};
}

static experiment uneven_units(rc_random *random, uint64_t seed) {
    experiment e = {{gaussian_pair(10, 0.5, seed).a, uniform(10, some_channels(seed), seed)}};
    if (seed % 2)
        e.p.a = mixed_layer(random, seed).p.a;
    e.p.a = product(rc_part(rc_readable(e.p.a), 0, 0, 10, 10), rc_readable(identity(10)));
    e.h = seed / 2 % 2 ? uniform(5, 10, seed) : (rc_buffer){0};
    for (size_t i = 0; i < 10; i++) {
        double unit = ldexp(1, i < 2 ? 70 : -30 * (int)(i / 2));
        for (size_t j = 0; j < 10; j++) {
            RC_AT(e.p.a, i, j) *= unit;
            RC_AT(e.p.a, j, i) /= unit;
        }
        for (size_t j = 0; j < e.p.c.columns; j++)
            RC_AT(e.p.c, i, j) *= unit * (j ? 1 : 1e-15);
        for (size_t j = 0; j < e.h.rows; j++)
            RC_AT(e.h, j, i) /= unit;
    }
    return e;
}

static experiment turned_jordan_block(rc_random *random, uint64_t seed) {
    pair p = jordan_pair(4 + seed % 7, between(random, 0.5, 0.9), 0);
    if (seed % 2)
        p.c = uniform(p.a.rows, 2, seed);
    return (experiment){rotated(p, seed)};
}

static experiment noisy_jordan_block(rc_random *random, uint64_t seed) {
    experiment e = turned_jordan_block(random, seed);
    e.noise = decades(random, -12, 0);
    return e;
}

/* Rounding makes its far powers grow without end. */
static experiment long_noisy_jordan_block(rc_random *random, uint64_t seed) {
    return (experiment){rotated(jordan_pair(10 + seed % 4, between(random, 0.8, 0.9), 0), seed),
                        .noise = decades(random, -12, 0)};
}

static experiment close_poles_seen_in_part(rc_random *random, uint64_t seed) {
    pair p = {zeros(10, 10), uniform(10, 1, seed)};
    double spread = decades(random, -1.5, 0);
    for (size_t i = 0; i < 10; i++)
        RC_AT(p.a, i, i) = 0.9 - spread * (i + between(random, 0, 0.5)) / 10;
    return (experiment){seed % 2 ? p : rotated(p, seed), .h = uniform(4 + seed % 6, 10, seed),
                        .observation_noise = seed % 3 ? 0 : 1e-9};
}

static experiment nearly_equal_outputs(rc_random *random, uint64_t seed) {
    experiment e = {gaussian_pair(4, 0.5, seed), .noise = 1, .h = uniform(2, 4, seed)};
    double difference = decades(random, -10, -6);
    for (size_t j = 0; j < 4; j++)
        RC_AT(e.h, 1, j) = RC_AT(e.h, 0, j) + difference * RC_AT(e.h, 1, j);
    return e;
}

/* z = (1 + B)^order / (1 - pole B)^order e */
static void make_low_pass(experiment *e, size_t order, double pole) {
    e->order = order;
    double binomial = 1;
    for (size_t j = 0; j < order; j++) {
        binomial = binomial * (double)(order - j) / (j + 1.0);
        e->ma[j] = binomial;
        e->ar[j] = -binomial * pow(-pole, j + 1.0);
    }
}

static experiment low_pass_input(rc_random *random, uint64_t seed) {
    experiment e = {gaussian_pair(6, 0.5, seed)};
    make_low_pass(&e, 1 + seed % 6, between(random, 0.5, 0.97));
    return e;
}

static experiment low_pass_input_and_noise(rc_random *random, uint64_t seed) {
    experiment e = low_pass_input(random, seed);
    e.noise = decades(random, -4, -2);
    return e;
}

/* The noise is about 1e-15 of the states. */
static experiment steep_low_pass_and_faint_noise(rc_random *random, uint64_t seed) {
    experiment e = {{zeros(12, 12), uniform(12, 1, seed)}, .noise = decades(random, -7, -5)};
    for (size_t i = 0; i < 12; i++)
        RC_AT(e.p.a, i, i) = (2.0 * (double)i - 11) / 13;
    make_low_pass(&e, 6 + seed % 2, between(random, 0.85, 0.92));
    return e;
}

/* The input has no power where these systems have the most gain. */
static experiment slow_poles_and_high_pass_input(rc_random *random, uint64_t seed) {
    experiment e = {{zeros(6, 6), uniform(6, 1, seed)}, .order = 2, .ma = {-2, 1}};
    for (size_t k = 0; k < 3; k++)
        set_complex_pole(e.p.a, k,
                         (1 - decades(random, -2.5, -1)) * cexp(I * decades(random, -3, -1)));
    e.as_autocovariance = seed % 2;
    return e;
}

static experiment slow_poles(rc_random *random, uint64_t seed) {
    experiment e = {{zeros(4, 4), uniform(4, 1, seed)}, .order = 1, .noise = seed % 2};
    for (size_t k = 0; k < 2; k++)
        set_complex_pole(e.p.a, k,
                         (1 - decades(random, -8, -4)) * cexp(I * decades(random, -6, 0)));
    e.ar[0] = 1 - decades(random, -6, -1);
    e.ma[0] = 0.5;
    return e;
}

static experiment slowest_poles_and_high_pass_input(rc_random *random, uint64_t seed) {
    return (experiment){slow_poles(random, seed).p, .order = 2, .ma = {-2, 1}};
}

TEST(layers_of_real_and_complex_poles_keep_their_digits) {
    assert_family(mixed_layer, 1e-13, 1e-11);
}

TEST(poles_near_the_real_axis_have_errors_that_hold) {
    assert_family(nearly_real_poles, 1e-7, 1e-6);
}

TEST(channels_that_nearly_repeat_have_errors_that_hold) {
    assert_family(nearly_equal_channels, 1e-7, 1e-6);
}

TEST(the_units_of_states_and_channels_cost_no_digits) {
    assert_family(uneven_units, 1e-12, 1e-11);
}

TEST(a_jordan_block_in_any_basis_has_errors_that_hold) {
    assert_family(turned_jordan_block, 1e-7, 1e-6);
    assert_family(noisy_jordan_block, 1e-9, 2e-9);
    assert_family(long_noisy_jordan_block, 1e-9, 2e-9);
}

TEST(a_partial_view_of_close_poles_keeps_its_digits) {
    assert_family(close_poles_seen_in_part, 1e-10, 1e-9);
    assert_family(nearly_equal_outputs, 1e-9, 2e-9);
}

TEST(a_low_pass_input_has_errors_that_hold) {
    assert_family(low_pass_input, 1e-13, 1e-11);
    assert_family(low_pass_input_and_noise, 1e-9, 2e-9);
    assert_family(steep_low_pass_and_faint_noise, 1e-4, 1e-2);
}

TEST(slow_poles_have_errors_that_hold) {
    assert_family(slow_poles, 1e-8, 1e-6);
    assert_family(slow_poles_and_high_pass_input, 1e-8, 1e-4);
    assert_family(slowest_poles_and_high_pass_input, 1e-11, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_of_real_and_complex_poles_keep_their_digits),
        cmocka_unit_test(poles_near_the_real_axis_have_errors_that_hold),
        cmocka_unit_test(channels_that_nearly_repeat_have_errors_that_hold),
        cmocka_unit_test(the_units_of_states_and_channels_cost_no_digits),
        cmocka_unit_test(a_jordan_block_in_any_basis_has_errors_that_hold),
        cmocka_unit_test(a_partial_view_of_close_poles_keeps_its_digits),
        cmocka_unit_test(a_low_pass_input_has_errors_that_hold),
        cmocka_unit_test(slow_poles_have_errors_that_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
