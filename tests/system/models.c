#include "base/random.h"
#include "linalg/dense.h"
#include "system/fixtures.h"

TEST(generators_have_their_structure) {
    enum {
        N = 200
    };
    rc_buffer q = generated(RC_GENERATOR_ORTHOGONAL, N, N, 0), gram = zeros(N, N),
              sparse = zeros(N, N);
    rc_buffer cycle = generated(RC_GENERATOR_CYCLE, N, N, 0),
              line = generated(RC_GENERATOR_DELAY_LINE, N, N, 0);
    rc_buffer diagonal = generated(RC_GENERATOR_DIAGONAL, N, N, 0);
    rc_product(1, rc_readable(q), rc_transposed(rc_readable(q)), 0, gram);
    assert_success(rc_generate(RC_GENERATOR_SPARSE, 0.25, 0, &sparse));
    double trace = 0, entries = 0;
    for (size_t k = 0; k < N * N; k++) {
        size_t i = k / N, j = k % N;
        assert_close(gram.data[k], i == j, 1e-14);
        assert_true(cycle.data[k] == (i == (j + 1) % N) && line.data[k] == (i == j + 1));
        assert_true((diagonal.data[k] != 0) == (i == j));
        trace += i == j ? q.data[k] : 0;
        entries += sparse.data[k] != 0;
    }
    assert_close(trace, 0, 4); /* standard Gaussian; about -8 if the signs are left to LAPACK */
    assert_close(entries / (N * N), 0.25, 0.01);
    sparse.columns = 3;
    assert_refused(rc_generate(RC_GENERATOR_CYCLE, 0, 0, &sparse), RC_ERROR_ARGUMENT,
                   "must be 200 x 200");
    assert_refused(rc_generate(RC_GENERATOR_SPARSE, 2, 0, &sparse), RC_ERROR_ARGUMENT, "density");
}

TEST(a_delay_line_holds_the_last_inputs) {
    rc_system *system;
    rc_buffer z = uniform(12, 1, 0);
    assert_success(rc_system_reservoir(&system, RC_GENERATOR_DELAY_LINE, 6, 1, 0.5, 3, 0));
    VARY(system, rc_system_with_neurons, RC_ACTIVATION_IDENTITY, 1, NULL);
    rc_buffer x = run(system, z);
    for (int i = 0; i < 6; i++)
        assert_close(RC_AT(x, 11, i), 3 * pow(0.5, i) * z.data[11 - i], 1e-14);
    rc_system_free(system);
}

static double laplacian(rc_buffer u, size_t i, size_t j) {
    size_t n = u.rows;
    return (RC_AT(u, (i + 1) % n, j) + RC_AT(u, (i + n - 1) % n, j) + RC_AT(u, i, (j + 1) % n) +
            RC_AT(u, i, (j + n - 1) % n) - 4 * RC_AT(u, i, j)) /
           (0.4 * 0.4);
}

/* The equations of section 3.4, word for word. */
static void check_gray_scott(size_t n, size_t probes, double period, size_t steps) {
    const double f = 0.022, k = 0.02, iota = 0.8, dt = period / steps;
    const double steady = (f + sqrt(f * f - 4 * f * (f + k) * (f + k))) / (2 * (f + k));
    rc_buffer z = uniform(4, 1, 0), a = zeros(n, n), b = zeros(n, n), w = zeros(n, n);
    rc_buffer da = zeros(n, n), db = zeros(n, n);
    rc_random random = rc_random_start(7, RC_STREAM_WEIGHTS, 0);
    for (size_t c = 0; c < n * n; c++) {
        a.data[c] = (f + k) / steady;
        b.data[c] = steady;
        w.data[c] = rc_random_signed(&random);
    }
    for (size_t step = 0; step < z.rows * steps; step++) {
        for (size_t c = 0; c < n * n; c++) {
            double reaction = a.data[c] * b.data[c] * b.data[c];
            da.data[c] = 0.01 * laplacian(a, c / n, c % n) - reaction +
                         f * (1 + iota * w.data[c] * z.data[step / steps] - a.data[c]);
            db.data[c] = 0.02 * laplacian(b, c / n, c % n) + reaction - (f + k) * b.data[c];
        }
        for (size_t c = 0; c < n * n; c++) {
            a.data[c] += dt * da.data[c];
            b.data[c] += dt * db.data[c];
        }
    }
    rc_system *system;
    assert_success(rc_system_gray_scott(&system, period, iota, n == 100 ? 0 : n,
                                        n == 100 ? 0 : probes, NULL, 7));
    rc_buffer x = run(system, z);
    assert_int_equal(x.columns, probes * probes);
    for (size_t i = 0; i < x.columns; i++)
        assert_close(RC_AT(x, 3, i), RC_AT(a, i / probes * n / probes, i % probes * n / probes),
                     1e-13);
    rc_system_free(system);
}

TEST(gray_scott_follows_the_paper) {
    check_gray_scott(100, 5, 4, 3);
    for (size_t n = 1; n <= 17; n++)
        check_gray_scott(n, n, n % 2 ? 40 : 5, n % 2 ? 30 : 4);
    rc_system *system;
    assert_refused(
        rc_system_gray_scott(&system, 4, 1, 0, 0, MATRIX(1, 4, 0.01, 0.02, 0.02, 0.1), 0),
        RC_ERROR_ARGUMENT, "steady state");
    assert_refused(rc_system_gray_scott(&system, 1e300, 1, 0, 0, NULL, 0), RC_ERROR_LIMIT, "steps");
    assert_refused(rc_system_gray_scott(&system, 0, 1, 0, 0, NULL, 0), RC_ERROR_ARGUMENT, "period");
    assert_refused(rc_system_gray_scott(&system, 4, 1, 3, 4, NULL, 0), RC_ERROR_LIMIT, "probes");
}

TEST(the_logistic_map_follows_its_formula) {
    rc_system *system;
    rc_buffer z = uniform(30, 1, 0);
    assert_success(rc_system_logistic(&system, 2.5, 0.4));
    rc_buffer x = run(system, z);
    for (size_t t = 0; t < 30; t++) {
        double before = t ? x.data[t - 1] : 0.3;
        assert_close(x.data[t], (2.5 + 0.4 * z.data[t]) * before * (1 - before), 1e-15);
    }
    rc_system_free(system);
}

/* Row by row, the states are one series, which obeys the delay equation under implicit steps. */
TEST(the_time_delay_reservoir_solves_its_equation) {
    enum {
        NODES = 11
    };
    rc_system *system;
    rc_buffer z = uniform(8, 1, 0);
    assert_success(rc_system_time_delay(&system, NODES, RC_ACTIVATION_SINE, 0.9, 0.5, 0.3, 0.2, 4));
    const double *x = run(system, z).data;
    for (size_t t = 1; t < 8; t++) {
        rc_random random = rc_random_start(4, RC_STREAM_WEIGHTS, 0);
        for (size_t k = t * NODES; k < (t + 1) * NODES; k++) {
            double drive = 0.5 * rc_random_signed(&random) * z.data[t];
            assert_close((x[k] - x[k - 1]) / 0.2, -x[k] + 0.9 * sin(x[k - NODES] + drive + 0.3),
                         1e-14);
        }
    }
    rc_system_free(system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generators_have_their_structure),
        cmocka_unit_test(a_delay_line_holds_the_last_inputs),
        cmocka_unit_test(gray_scott_follows_the_paper),
        cmocka_unit_test(the_logistic_map_follows_its_formula),
        cmocka_unit_test(the_time_delay_reservoir_solves_its_equation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
