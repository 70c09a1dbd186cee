/* Small recordings whose scores are known. */
#ifndef TESTS_TASK_FIXTURES_H
#define TESTS_TASK_FIXTURES_H

#include "base/random.h"
#include "base/view.h"
#include "check.h"

enum {
    MOST_ROWS = 6000,
    MOST_COLUMNS = 64
};

/* The input, and row-major states. */
static double u[MOST_ROWS], x[MOST_ROWS * MOST_COLUMNS];
static rc_random chance;
static rc_options *options;
static rc_capacity *result;

static inline int set_up(void **unused) {
    (void)unused;
    chance = rc_random_start(7, RC_STREAM_INPUT, 0);
    for (size_t t = 0; t < MOST_ROWS; t++)
        u[t] = rc_random_signed(&chance);
    result = NULL;
    return (int)rc_options_create(&options);
}

static inline int tear_down(void **unused) {
    (void)unused;
    rc_capacity_free(result);
    rc_options_free(options);
    return 0;
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static inline double gaussian(void) {
    return rc_random_gaussian(&chance);
}

static inline double past(size_t t, size_t lag) {
    return t >= lag ? u[t - lag] : 0;
}

/* State j is the input j steps ago, plus noise of this share of the input's deviation. */
static inline rc_array delay_line(size_t rows, size_t states, double noise) {
    for (size_t t = 0; t < rows; t++)
        for (size_t j = 0; j < states; j++)
            x[t * states + j] = past(t, j) + noise * gaussian() / sqrt(3);
    return rc_row_major(x, rows, states);
}

typedef rc_status (*estimator)(rc_capacity **, const rc_input *, const rc_array *,
                               const rc_options *);

/* Replaces the result by an estimate from the input. */
static inline rc_status estimate(estimator call, rc_array states) {
    rc_input *input;
    assert_success(rc_input_recording(&input, &(rc_array){u, states.rows, 1, 1, 1}));
    rc_capacity_free(result);
    rc_status status = call(&result, input, &states, options);
    rc_input_free(input);
    return status;
}

#endif
