/* Recordings whose capacities are known, and a plain statement of R^2 to compare with. All memory
 * comes from one pool, which `release` frees after a test. */
#ifndef TESTS_RECORDINGS_H
#define TESTS_RECORDINGS_H

#include "base/arena.h"
#include "base/options.h"
#include "base/random.h"
#include "base/view.h"
#include "check.h"

static rc_arena scratch;
static rc_capacity *results[4096];
static size_t result_count;

static inline int release(void **unused __attribute__((unused))) {
    while (result_count)
        rc_capacity_free(results[--result_count]);
    rc_arena_free(&scratch);
    return 0;
}

#define CASE(name) cmocka_unit_test_teardown(name, release)

static inline rc_buffer zeros(size_t rows, size_t columns) {
    double *data = rc_arena_take(&scratch, rows, columns, sizeof *data);
    if (!data)
        FAIL("out of memory\n");
    return rc_row_major_buffer(data, rows, columns);
}

typedef enum {
    UNIFORM,
    GAUSSIAN,
    EXPONENTIAL,
    BINARY,
    SPIKES
} law;

static inline rc_buffer draw(law kind, size_t rows, size_t columns, uint64_t seed) {
    rc_random random = rc_random_start(seed, RC_STREAM_PROBE, kind);
    rc_buffer series = zeros(rows, columns);
    for (size_t i = 0; i < rows * columns; i++) {
        double u = rc_random_uniform(&random);
        series.data[i] = kind == GAUSSIAN      ? rc_random_gaussian(&random)
                         : kind == UNIFORM     ? 2 * u - 1
                         : kind == EXPONENTIAL ? -log1p(-u)
                                               : u < (kind == BINARY ? 0.5 : 0.03);
    }
    return series;
}

static inline rc_buffer autoregressive(double phi, size_t rows, uint64_t seed) {
    rc_buffer series = draw(GAUSSIAN, rows, 1, seed);
    series.data[0] /= sqrt(1 - phi * phi);
    for (size_t t = 1; t < rows; t++)
        series.data[t] += phi * series.data[t - 1];
    return series;
}

/* The states of a tanh network with an orthogonal matrix. */
static inline rc_buffer reservoir(rc_buffer series, size_t n, double input_scale) {
    rc_system *system;
    rc_array input = rc_readable(series);
    rc_buffer states = zeros(series.rows, n);
    assert_success(rc_system_reservoir(&system, RC_GENERATOR_ORTHOGONAL, n, series.columns, 0.8,
                                       input_scale, 7));
    assert_success(rc_system_run(system, &input, &states, NULL));
    rc_system_free(system);
    return states;
}

static inline rc_buffer delay_line(rc_buffer series, size_t first, size_t count) {
    rc_buffer states = zeros(series.rows, count);
    for (size_t j = 0; j < count; j++)
        for (size_t t = first + j; t < series.rows; t++)
            RC_AT(states, t, j) = series.data[t - first - j];
    return states;
}

static inline rc_buffer plus_noise(rc_buffer x, double deviation, uint64_t seed) {
    rc_buffer sum = draw(GAUSSIAN, x.rows, x.columns, seed);
    for (size_t t = 0; t < x.rows; t++)
        for (size_t j = 0; j < x.columns; j++)
            RC_AT(sum, t, j) = RC_AT(x, t, j) + deviation * RC_AT(sum, t, j);
    return sum;
}

static inline rc_buffer product(rc_buffer a, rc_buffer b) {
    rc_buffer c = zeros(a.rows, b.columns);
    for (size_t i = 0; i < a.rows; i++)
        for (size_t k = 0; k < b.rows; k++)
            for (size_t j = 0; j < b.columns; j++)
                RC_AT(c, i, j) += RC_AT(a, i, k) * RC_AT(b, k, j);
    return c;
}

/* Each family from its textbook recurrence, with unit variance. */
static inline double polynomial(law kind, unsigned degree, double x) {
    double before = 0, now = 1, norm = 1;
    for (unsigned k = 0; k < degree; k++) {
        double next = kind == UNIFORM       ? ((2 * k + 1) * x * now - k * before) / (k + 1)
                      : kind == GAUSSIAN    ? x * now - k * before
                      : kind == EXPONENTIAL ? ((2 * k + 1 - x) * now - k * before) / (k + 1)
                                            : 2 * x - 1;
        before = now, now = next, norm *= k + 1;
    }
    return now * (kind == UNIFORM ? sqrt(2 * degree + 1) : kind == GAUSSIAN ? 1 / sqrt(norm) : 1);
}

/* A target, as a list of factors that ends with a degree of 0. */
typedef struct {
    rc_factor factors[6];
} target;

/* A column for each target, zero where its history is missing. */
static inline rc_buffer evaluate(law kind, rc_buffer series, const target *targets, size_t count) {
    rc_buffer values = zeros(series.rows, count);
    for (size_t t = 0; t < series.rows; t++)
        for (size_t i = 0; i < count; i++) {
            double y = 1;
            for (const rc_factor *f = targets[i].factors; f->degree; f++)
                y *= t < f->delay
                         ? 0
                         : polynomial(kind, f->degree, RC_AT(series, t - f->delay, f->channel));
            RC_AT(values, t, i) = y;
        }
    return values;
}

static inline target listed(const rc_capacity *capacity, size_t index) {
    target found = {0};
    size_t count;
    const rc_factor *factors = rc_capacity_factors(capacity, index, &count);
    if (count < 6)
        memcpy(found.factors, factors, count * sizeof *factors);
    return found;
}

static inline double capacity_for(const rc_capacity *capacity, target wanted) {
    for (size_t i = 0; i < rc_capacity_length(capacity, RC_CURVE_TARGETS); i++) {
        target found = listed(capacity, i);
        if (!memcmp(&found, &wanted, sizeof found))
            return rc_capacity_values(capacity, RC_CURVE_TARGETS)[i];
    }
    return 0;
}

/* Takes out of `y` its parts along the first rows of `basis`, and returns the squares left. */
static inline double project_out(rc_buffer basis, size_t count, double *y) {
    double squares = 0;
    for (size_t i = 0; i < 2 * count; i++) {
        const double *q = &RC_AT(basis, i % count, 0);
        double along = 0;
        for (size_t t = 0; t < basis.columns; t++)
            along += q[t] * y[t];
        for (size_t t = 0; t < basis.columns; t++)
            y[t] -= along * q[t];
    }
    for (size_t t = 0; t < basis.columns; t++)
        squares += y[t] * y[t];
    return squares;
}

/* Gram-Schmidt on the constant, if `centred`, and on some rows of full-rank states. */
static inline rc_buffer plain_basis(rc_buffer states, size_t first, size_t rows, bool centred) {
    rc_buffer basis = zeros(states.columns + centred, rows);
    for (size_t i = 0; i < basis.rows; i++) {
        double *q = &RC_AT(basis, i, 0);
        for (size_t t = 0; t < rows; t++)
            q[t] = centred && !i ? 1 : RC_AT(states, first + t, i - centred);
        double norm = sqrt(project_out(basis, i, q));
        for (size_t t = 0; t < rows; t++)
            q[t] /= norm;
    }
    return basis;
}

/* 1 - the least squared error over the target's own squares, for a column from row `first` on. */
static inline double plain_capacity(rc_buffer basis, rc_buffer targets, size_t first, size_t column,
                                    bool centred) {
    rc_arena mark = scratch;
    double *y = zeros(basis.columns, 1).data;
    for (size_t t = 0; t < basis.columns; t++)
        y[t] = RC_AT(targets, first + t, column);
    double squares = project_out(basis, centred, y), errors = project_out(basis, basis.rows, y);
    rc_arena_rewind(&scratch, mark);
    return 1 - errors / squares;
}

typedef rc_status (*estimator)(rc_capacity **, const rc_input *, const rc_array *,
                               const rc_options *);

/* The tests set options through their fields; tests/base covers the setters. */
#define DEFAULTS (*rc_options_or_defaults(NULL))

#define WINDOW(...)                                                                                \
    window((size_t[]){__VA_ARGS__}, sizeof((size_t[]){__VA_ARGS__}) / sizeof(size_t))

static inline rc_options window(const size_t *delays, size_t degrees) {
    rc_options options = DEFAULTS;
    assert_success(rc_options_set_max_delays(&options, delays, degrees));
    return options;
}

/* Runs an estimator on `trials` trials of equal length. The result is results[result_count - 1]. */
static inline rc_status attempt(estimator job, rc_buffer series, rc_buffer states, size_t trials,
                                const rc_options *options) {
    rc_input *input;
    rc_array z = rc_readable(series), x = rc_readable(states);
    size_t lengths[64];
    for (size_t i = 0; i < trials; i++)
        lengths[i] = series.rows / trials;
    RC_TRY(rc_input_trials(&input, &z, lengths, trials));
    rc_status status = job(&results[result_count++], input, &x, options);
    rc_input_free(input);
    return status;
}

static inline const rc_capacity *measure_trials(estimator job, rc_buffer series, rc_buffer states,
                                                size_t trials, const rc_options *options) {
    assert_success(attempt(job, series, states, trials, options));
    return results[result_count - 1];
}

static inline const rc_capacity *measure(estimator job, rc_buffer series, rc_buffer states,
                                         const rc_options *options) {
    return measure_trials(job, series, states, 1, options);
}

static inline void assert_same_curve(const rc_capacity *a, const rc_capacity *b, rc_curve curve,
                                     double tolerance) {
    assert_int_equal(rc_capacity_length(a, curve), rc_capacity_length(b, curve));
    for (size_t i = 0; i < rc_capacity_length(a, curve); i++)
        assert_close(rc_capacity_values(a, curve)[i], rc_capacity_values(b, curve)[i], tolerance);
}

#endif
