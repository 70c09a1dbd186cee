#include "cases.h"

#include <complex.h>

enum {
    LAGS = 60,
    TERMS = 260, /* after which the sums of the direct method are below rounding */
    SMALL = 6
};

static const double *memory(const rc_capacity *capacity) {
    return rc_capacity_values(capacity, RC_CURVE_MEMORY);
}

/* Frees both. */
static void assert_same_curves(rc_capacity *a, rc_capacity *b, double tolerance) {
    for (rc_curve curve = RC_CURVE_MEMORY; curve <= RC_CURVE_FORECAST; curve++) {
        assert_close(rc_capacity_total(a, curve), rc_capacity_total(b, curve), 100 * tolerance);
        for (size_t i = 0; i < rc_capacity_length(a, curve); i++)
            assert_close(rc_capacity_values(a, curve)[i], rc_capacity_values(b, curve)[i],
                         tolerance);
    }
    rc_capacity_free(a);
    rc_capacity_free(b);
}

/* What the all-pass filter with these poles has not yet let out of an impulse is the capacity. */
static void assert_poles(pair p, const double complex *poles, size_t count) {
    rc_capacity *capacity = exact(system_of(p), white(1), TERMS - 1);
    long double complex response[TERMS] = {1};
    for (size_t k = 0; k < count; k++) {
        long double complex in = 0, out = 0;
        for (size_t t = 0; t < TERMS; t++) {
            out = poles[k] * out + in - conj(poles[k]) * response[t];
            in = response[t];
            response[t] = out;
        }
    }
    long double left = 1;
    for (size_t t = 0; t < TERMS; t++) {
        left -= creall(response[t] * conjl(response[t]));
        assert_close(memory(capacity)[t], left, rc_capacity_errors(capacity, RC_CURVE_MEMORY)[t]);
    }
    assert_between(rc_capacity_errors(capacity, RC_CURVE_MEMORY)[0], 0, 1e-10);
    assert_close(rc_capacity_total(capacity, RC_CURVE_MEMORY), count, 0);
    assert_close(rc_capacity_total(capacity, RC_CURVE_FORECAST), 0, 0);
    rc_capacity_free(capacity);
}

static void assert_repeated_pole(pair p, double pole, size_t count) {
    double complex poles[64];
    for (size_t i = 0; i < count; i++)
        poles[i] = pole;
    assert_poles(p, poles, count);
}

TEST(a_link_of_any_strength_gives_the_same_curve) {
    for (int exponent = -8; exponent <= 8; exponent += 8)
        assert_repeated_pole(
            (pair){rc_row_major_buffer((double[]){0.5, pow(10, exponent), 0, 0.5}, 2, 2),
                   rc_row_major_buffer((double[]){0, 1}, 2, 1)},
            0.5, 2);
}

TEST(equal_states_hold_one_lag) {
    assert_repeated_pole((pair){zeros(3, 3), rc_row_major_buffer((double[]){1, 1, 1}, 3, 1)}, 0, 1);
    assert_poles((pair){zeros(3, 3), zeros(3, 1)}, NULL, 0);
}

TEST(stability_is_judged_after_the_leak) {
    rc_system *system = system_of(jordan_pair(1, -1.5, 0));
    VARY(system, rc_system_with_neurons, RC_ACTIVATION_IDENTITY, 0.5, NULL);
    rc_capacity *capacity = exact(system, white(1), 10);
    for (int k = 0; k <= 10; k++)
        assert_close(memory(capacity)[k], 0.9375 * pow(0.0625, k), 1e-15);
    rc_capacity_free(capacity);

    rc_input *input = white(1);
    system = system_of(jordan_pair(1, 1.5, 0));
    VARY(system, rc_system_with_neurons, RC_ACTIVATION_IDENTITY, 0.5, NULL);
    assert_refused(rc_capacity_exact(&capacity, system, input, NULL), RC_ERROR_UNSTABLE, "1.25");
    rc_system_free(system);
    rc_input_free(input);
}

TEST(a_copy_of_an_autoregression_has_its_memory) {
    for (int slow = 0; slow < 2; slow++) {
        double phi = slow ? 0.9995 : 0.9;
        rc_capacity *capacity = exact(system_of(jordan_pair(1, 0, 0)), arma(&phi, 1, NULL, 0), 3);
        double total = 1 / ((1 - phi) * (1 + phi));
        assert_close(rc_capacity_total(capacity, RC_CURVE_MEMORY), total, 1e-12 * total);
        assert_close(rc_capacity_total(capacity, RC_CURVE_MEMORY), total,
                     rc_capacity_total_error(capacity, RC_CURVE_MEMORY));
        assert_close(rc_capacity_total(capacity, RC_CURVE_FORECAST), total - 1, 1e-12 * total);
        assert_close(rc_capacity_figure(capacity, RC_FIGURE_SPECTRAL_BOUND), (1 + phi) / (1 - phi),
                     1e-6 * total);
        assert_int_equal(rc_capacity_limits(capacity), RC_LIMIT_LAGS | RC_LIMIT_CORRELATED_INPUT);
        rc_capacity_free(capacity);
    }
}

TEST(jordan_blocks_are_right_hidden_or_not) {
    assert_repeated_pole(jordan_pair(40, 0, 0), 0, 40);
    assert_repeated_pole(jordan_pair(40, 0.5, 15), 0.5, 25);
    assert_repeated_pole(side_by_side(jordan_pair(9, -0.7, 0), jordan_pair(5, -0.7, 0)), -0.7, 9);
    assert_repeated_pole(hidden(jordan_pair(16, 0.875, 0)), 0.875, 16);
    assert_repeated_pole(hidden(jordan_pair(32, 0.75, 0)), 0.75, 32); /* it looks unstable */
    assert_repeated_pole(hidden(jordan_pair(16, 0.5, 5)), 0.5, 11);
    assert_repeated_pole(rotated(jordan_pair(20, 0, 8), 1), 0, 12);
}

TEST(a_ring_has_each_of_its_double_poles_once) {
    pair ring = {zeros(50, 50), uniform(50, 1, 1)};
    double complex poles[26];
    for (size_t i = 0; i < 50; i++) {
        RC_AT(ring.a, i, (i + 1) % 50) = RC_AT(ring.a, (i + 1) % 50, i) = 0.45;
        poles[i / 2 + i % 2] = 0.9 * cos(2 * M_PI * (double)((i + 1) >> 1) / 50);
    }
    assert_poles(ring, poles, 26);
    assert_poles(rotated(ring, 2), poles, 26);
}

/* Equation (3.4) as it stands, in long double, for one channel. Row TERMS + lag of `v` is the
 * covariance of the states with the input at that lag. */
typedef struct {
    long double response[TERMS][SMALL], v[2 * TERMS][SMALL], gamma[SMALL][SMALL];
} moments;

static void sum_moments(pair p, double noise, const double *autocovariance, moments *m) {
    size_t n = p.a.rows;
    memset(m, 0, sizeof *m);
    for (size_t source = 0; source <= n; source++) /* the noise of each state, then the input */
        for (size_t t = 0; t < TERMS; t++) {
            long double *x = m->response[t];
            for (size_t i = 0; i < n; i++) {
                x[i] = t ? 0 : source == n ? p.c.data[i] : noise * (i == source);
                for (size_t j = 0; t && j < n; j++)
                    x[i] += RC_AT(p.a, i, j) * m->response[t - 1][j];
            }
            for (size_t i = 0; source < n && i < n * n; i++)
                m->gamma[i / n][i % n] += x[i / n] * x[i % n];
        }
    for (int row = 0; row < 2 * TERMS; row++)
        for (int t = 0; t < TERMS; t++)
            for (size_t i = 0; i < n; i++)
                m->v[row][i] += m->response[t][i] * autocovariance[abs(row - TERMS - t)];
    for (size_t t = 0; t < TERMS; t++)
        for (size_t i = 0; i < n * n; i++)
            m->gamma[i / n][i % n] += m->response[t][i / n] * m->v[TERMS + t][i % n];
}

/* Eliminates one state after another, and passes over those that the others explain. */
static void direct_curve(pair p, double noise, const rc_input *input, double *curve) {
    static moments m;
    rc_buffer autocovariance = zeros(2 * TERMS, 1);
    assert_success(rc_input_autocovariance(input, 0, &autocovariance));
    sum_moments(p, noise, autocovariance.data, &m);
    memset(curve, 0, 2 * TERMS * sizeof *curve);
    for (size_t k = 0, n = p.a.rows; k < n; k++) {
        long double pivot = m.gamma[k][k];
        for (size_t row = 0; pivot > 1e-13 && row < 2 * TERMS; row++) {
            curve[row] += m.v[row][k] * m.v[row][k] / pivot / autocovariance.data[0];
            for (size_t i = k + 1; i < n; i++)
                m.v[row][i] -= m.gamma[k][i] / pivot * m.v[row][k];
        }
        for (size_t i = k + 1; pivot > 1e-13 && i < n; i++)
            for (size_t j = k + 1; j < n; j++)
                m.gamma[i][j] -= m.gamma[i][k] / pivot * m.gamma[k][j];
    }
}

static rc_input *some_input(size_t kind) {
    rc_input *input = NULL;
    if (kind == 0)
        assert_success(rc_input_uniform(&input, 1, 1, 4));
    if (kind == 1)
        assert_success(rc_input_covariance(&input, (double[]){6, -4, 1}, 3));
    return input       ? input
           : kind == 2 ? arma((double[]){0.8}, 1, NULL, 0)
           : kind == 3 ? arma(NULL, 0, (double[]){1}, 1)
                       : arma((double[]){1.2, -0.5}, 2, (double[]){0.4, 0.1}, 2);
}

TEST(small_systems_agree_with_the_definition) {
    static double curve[2 * TERMS];
    for (uint64_t seed = 0; seed < 50; seed++) {
        pair block = gaussian_pair(3, 0.3, seed);
        pair cases[] = {gaussian_pair(4, 0.4, seed), side_by_side(block, block), tree_pair(6, seed),
                        jordan_pair(5, 0.5, 1), side_by_side(block, jordan_pair(2, 0, 0))};
        pair p = cases[seed % 5];
        double noise = seed < 25 ? 0 : 0.01, totals[2] = {0};
        rc_input *input = some_input(seed / 5 % 5);
        direct_curve(p, noise, input, curve);
        rc_system *system = system_of(p);
        VARY(system, rc_system_with_noise, noise);
        rc_capacity *capacity = exact(system, input, LAGS);
        for (size_t lag = 0; lag < LAGS; lag++) {
            assert_close(memory(capacity)[lag], curve[TERMS + lag], 1e-10);
            assert_close(rc_capacity_values(capacity, RC_CURVE_FORECAST)[lag],
                         curve[TERMS - 1 - lag], 1e-10);
        }
        for (size_t row = 0; row < 2 * TERMS; row++)
            totals[row < TERMS] += curve[row];
        for (rc_curve which = RC_CURVE_MEMORY; which <= RC_CURVE_FORECAST; which++) {
            assert_close(rc_capacity_total(capacity, which), totals[which], 1e-9);
            assert_between(totals[which], 0,
                           rc_capacity_figure(capacity, RC_FIGURE_SPECTRAL_BOUND) + 1e-9);
        }
        rc_capacity_free(capacity);
    }
}

TEST(an_autocovariance_stands_for_its_process) {
    for (int noisy = 0; noisy < 2; noisy++) {
        rc_system *systems[2];
        rc_input *process = arma((double[]){0.9}, 1, (double[]){0.9}, 1), *given;
        rc_buffer values = zeros(500, 1);
        assert_success(rc_input_autocovariance(process, 0, &values));
        assert_success(rc_input_covariance(&given, values.data, 500));
        for (size_t i = 0; i < 2; i++) {
            systems[i] = system_of(gaussian_pair(40, 0.8, 1));
            VARY(systems[i], rc_system_with_noise, noisy * 1e-6);
        }
        assert_same_curves(exact(systems[0], process, 700), exact(systems[1], given, 700),
                           noisy ? 1e-8 : 1e-10);
    }
}

static rc_capacity *with_noise(pair p, double noise) {
    rc_system *system = system_of(p);
    VARY(system, rc_system_with_noise, noise);
    return exact(system, arma((double[]){0.5}, 1, NULL, 0), 200);
}

TEST(noise_is_right_far_below_rounding_and_in_a_hidden_basis) {
    pair p = gaussian_pair(30, 0.5, 1);
    assert_same_curves(with_noise(p, 1e-60), with_noise(p, 0), 1e-10);

    /* Hiding is a rotation, times 4 for the weights. */
    p = jordan_pair(16, 0.875, 0);
    assert_same_curves(with_noise(hidden(p), 4e-3), with_noise(p, 1e-3), 1e-9);
}

TEST(several_white_channels_have_a_total) {
    pair block = gaussian_pair(5, 0.5, 1), p = side_by_side(block, side_by_side(block, block));
    p.c = uniform(15, 2, 2);
    rc_capacity *capacity = exact(system_of(p), white(2), 10);
    assert_close(rc_capacity_total(capacity, RC_CURVE_MEMORY), 10, 0);
    assert_int_equal(rc_capacity_length(capacity, RC_CURVE_MEMORY), 11);
    rc_capacity_free(capacity);

    /* Two separate states, each with as much noise as input. */
    rc_system *system;
    assert_success(rc_system_linear(&system, MATRIX(2, 2, 0.5, 0, 0, 0), MATRIX(2, 2, 1, 0, 0, 1)));
    VARY(system, rc_system_with_noise, 1);
    capacity = exact(system, white(2), 10);
    assert_close(rc_capacity_total(capacity, RC_CURVE_MEMORY), 1, 1e-14);
    assert_close(memory(capacity)[0], (0.75 + 1) / 2, 1e-14);
    assert_close(memory(capacity)[1], 0.75 * 0.25 / 2, 1e-14);
    rc_capacity_free(capacity);
}

TEST(the_default_lags_cover_the_curve) {
    for (size_t kind = 0; kind < 5; kind++) {
        rc_system *system = system_of(jordan_pair(7, 0.9, 0));
        rc_input *input = some_input(kind);
        rc_capacity *capacity;
        assert_success(rc_capacity_exact(&capacity, system, input, NULL));
        size_t length = rc_capacity_length(capacity, RC_CURVE_MEMORY);
        double sum = 0;
        for (size_t i = 0; i < length; i++)
            sum += memory(capacity)[i];
        assert_between(sum / rc_capacity_total(capacity, RC_CURVE_MEMORY), 1 - 1e-6, 1 - 1e-7);
        assert_int_equal(rc_capacity_length(capacity, RC_CURVE_FORECAST), length - 1);
        rc_capacity_free(capacity);
        rc_system_free(system);
        rc_input_free(input);
    }
}

/* The sum over the vectors B of |H^(1/2) B|^2 from entry `first` on. The root is its binomial
 * series, for the tridiagonal H = I + 0.4 (shifts) of an MA(1) input with theta = 0.5. */
static double sum_over_vectors(rc_buffer b, size_t first) {
    size_t n = b.columns;
    rc_buffer shifts = zeros(n, n), sum = zeros(b.rows, n);
    for (size_t i = 1; i < n; i++)
        RC_AT(shifts, i, i - 1) = RC_AT(shifts, i - 1, i) = 0.4;
    for (int k = 0; k < 120; k++) {
        for (size_t i = 0; i < b.rows * n; i++)
            sum.data[i] += b.data[i];
        b = scaled(product(rc_readable(b), rc_readable(shifts)), (0.5 - k) / (k + 1));
    }
    double squares = 0;
    for (size_t i = 0; i < b.rows * n; i++)
        squares += i % n >= first ? sum.data[i] * sum.data[i] : 0;
    return squares;
}

TEST(proposition_4_1_gives_the_totals_from_orthonormal_vectors) {
    pair block = gaussian_pair(4, 0.4, 3);
    rc_system *system = system_of(side_by_side(block, block));
    rc_input *input = arma(NULL, 0, (double[]){0.5}, 1);
    rc_buffer vectors[] = {zeros(4, 60), zeros(4, 90)};
    for (size_t k = 0; k < 2; k++) {
        assert_success(rc_linear_memory_vectors(system, input, 60, 30 * k, &vectors[k], NULL));
        rc_buffer products =
            product(rc_readable(vectors[k]), rc_transposed(rc_readable(vectors[k])));
        for (size_t i = 0; i < 16; i++)
            assert_close(products.data[i], i % 5 == 0, 1e-14);
    }
    assert_refused(rc_linear_memory_vectors(system, input, 3, 0, vectors, NULL), RC_ERROR_ARGUMENT,
                   "rank");
    assert_refused(rc_linear_memory_vectors(system, input, 9, SIZE_MAX, vectors, NULL),
                   RC_ERROR_LIMIT, "entries");
    rc_capacity *capacity = exact(system, input, 0);
    assert_close(sum_over_vectors(vectors[0], 0), rc_capacity_total(capacity, RC_CURVE_MEMORY),
                 1e-10);
    assert_close(sum_over_vectors(vectors[1], 60), rc_capacity_total(capacity, RC_CURVE_FORECAST),
                 1e-10);
    rc_capacity_free(capacity);
}

TEST(unstable_systems_are_refused_with_or_without_noise) {
    pair unseen = side_by_side(jordan_pair(2, 0.5, 0), jordan_pair(1, -1, 0));
    unseen.c.data[2] = 0;
    pair cases[] = {unseen,
                    jordan_pair(3, 1e100, 0),
                    hidden(jordan_pair(16, 1, 0)),
                    hidden(jordan_pair(16, 1.0625, 0)),
                    {generated(RC_GENERATOR_ORTHOGONAL, 9, 9, 1), uniform(9, 1, 1)}};
    rc_input *input = white(1);
    for (size_t k = 0; k < 10; k++) {
        rc_capacity *capacity;
        rc_system *system = system_of(cases[k / 2]);
        VARY(system, rc_system_with_noise, k % 2);
        assert_refused(rc_capacity_exact(&capacity, system, input, NULL), RC_ERROR_UNSTABLE,
                       "spectral radius");
        rc_system_free(system);
    }
    rc_input_free(input);
}

static int cancel_higher_precision(void *data, const char *stage, double fraction) {
    (void)data;
    (void)fraction;
    return strcmp(stage, "higher precision") == 0;
}

TEST(other_requests_are_refused_with_their_cause) {
    rc_system *system = system_of(hidden(jordan_pair(16, 0.875, 0)));
    rc_input *one = white(1), *two = white(2), *recording;
    rc_capacity *capacity;
    rc_options *options;
    assert_success(rc_input_recording(&recording, READ(uniform(100, 1, 1))));
    assert_success(rc_options_create(&options));
    assert_success(rc_options_set_progress(options, cancel_higher_precision, NULL));
    assert_refused(rc_capacity_exact(&capacity, system, one, options), RC_ERROR_CANCELLED, "");
    assert_refused(rc_capacity_exact(&capacity, system, two, NULL), RC_ERROR_ARGUMENT, "channels");
    assert_refused(rc_capacity_exact(&capacity, system, recording, NULL), RC_ERROR_UNSUPPORTED,
                   "recording");
    assert_refused(rc_capacity_exact(&capacity, system, NULL, NULL), RC_ERROR_ARGUMENT, "NULL");
    VARY(system, rc_system_with_neurons, RC_ACTIVATION_TANH, 1, NULL);
    assert_refused(rc_capacity_exact(&capacity, system, one, NULL), RC_ERROR_UNSUPPORTED, "linear");
    assert_null(capacity);
    rc_input_free(one);
    rc_input_free(two);
    rc_input_free(recording);
    rc_options_free(options);
    rc_system_free(system);
}

TEST(close_poles_of_the_input_cost_no_digits) {
    /* (1 - 0.875 B)^6 z = e. A copy of z has the squared autocorrelation for both curves, and the
     * impulse response of z is binomial(t + 5, 5) 0.875^t. */
    double ar[6], coefficient = -1;
    for (int j = 0; j < 6; j++)
        ar[j] = coefficient *= -0.875 * (6 - j) / (j + 1);
    long double response[1000] = {1}, gamma[LAGS + 1] = {0};
    for (size_t t = 1; t < 1000; t++)
        response[t] = response[t - 1] * 0.875L * (t + 5) / t;
    rc_capacity *capacity = exact(system_of(jordan_pair(1, 0, 0)), arma(ar, 6, NULL, 0), LAGS);
    for (size_t lag = 0; lag <= LAGS; lag++) {
        for (size_t t = lag; t < 1000; t++)
            gamma[lag] += response[t] * response[t - lag];
        assert_close(memory(capacity)[lag], powl(gamma[lag] / gamma[0], 2), 1e-10);
    }
    rc_capacity_free(capacity);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_link_of_any_strength_gives_the_same_curve),
        cmocka_unit_test(equal_states_hold_one_lag),
        cmocka_unit_test(stability_is_judged_after_the_leak),
        cmocka_unit_test(a_copy_of_an_autoregression_has_its_memory),
        cmocka_unit_test(jordan_blocks_are_right_hidden_or_not),
        cmocka_unit_test(a_ring_has_each_of_its_double_poles_once),
        cmocka_unit_test(small_systems_agree_with_the_definition),
        cmocka_unit_test(an_autocovariance_stands_for_its_process),
        cmocka_unit_test(noise_is_right_far_below_rounding_and_in_a_hidden_basis),
        cmocka_unit_test(several_white_channels_have_a_total),
        cmocka_unit_test(the_default_lags_cover_the_curve),
        cmocka_unit_test(proposition_4_1_gives_the_totals_from_orthonormal_vectors),
        cmocka_unit_test(unstable_systems_are_refused_with_or_without_noise),
        cmocka_unit_test(other_requests_are_refused_with_their_cause),
        cmocka_unit_test(close_poles_of_the_input_cost_no_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
