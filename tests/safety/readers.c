#include "safety/readers.h"

#include "check.h"

#include <float.h>
#include <limits.h>

static const int choices[] = {-1, 100, INT_MIN, INT_MAX};
static const size_t places[] = {1000000000, ((size_t)1 << 32), SIZE_MAX / 2 + 1, SIZE_MAX};

enum {
    WAYS = 4
};

/* For a call that ends with the place of a count. That may be NULL too. */
#define assert_no_list(function, ...)                                                              \
    do {                                                                                           \
        size_t count = 1;                                                                          \
        assert_null(function(__VA_ARGS__, &count));                                                \
        assert_int_equal(count, 0);                                                                \
        assert_null(function(__VA_ARGS__, NULL));                                                  \
    } while (0)

static void assert_no_curve(const rc_capacity *result, rc_curve curve) {
    rc_difference difference;
    assert_true(isnan(rc_capacity_total(result, curve)));
    assert_true(isnan(rc_capacity_total_error(result, curve)));
    assert_true(isnan(rc_capacity_low(result, curve)));
    assert_true(isnan(rc_capacity_high(result, curve)));
    assert_int_equal(rc_capacity_length(result, curve), 0);
    assert_null(rc_capacity_values(result, curve));
    assert_null(rc_capacity_errors(result, curve));
    assert_null(rc_capacity_by_input(result, curve, 0));
    assert_int_not_equal(rc_capacity_difference(result, result, curve, &difference), RC_SUCCESS);
    assert_int_not_equal(rc_capacity_point_difference(result, result, curve, 0, &difference),
                         RC_SUCCESS);
}

static void assert_no_task(const rc_capacity *result, size_t task) {
    assert_true(isnan(rc_capacity_score(result, task, RC_SCORE_TEST)));
    assert_null(rc_capacity_task_name(result, task));
    assert_no_list(rc_capacity_outcome, result, task, RC_OUTCOME_TARGET);
}

static void misread_capacity(const rc_capacity *result) {
    for (size_t k = 0; k < WAYS; k++) {
        assert_no_curve(result, (rc_curve)choices[k]);
        assert_no_task(result, places[k]);
        assert_true(isnan(rc_capacity_figure(result, (rc_figure)choices[k])));
        assert_true(isnan(rc_capacity_score(result, 0, (rc_score)choices[k])));
        assert_true(isnan(rc_capacity_with_shots(result, (double[]){0, -1, NAN, -INFINITY}[k])));
        assert_no_list(rc_capacity_outcome, result, 0, (rc_outcome)choices[k]);
        assert_no_list(rc_capacity_worth, result, (rc_worth)choices[k]);
        assert_no_list(rc_capacity_factors, result, places[k]);
        for (rc_curve curve = RC_CURVE_MEMORY; curve <= RC_CURVE_TRIALS; curve++)
            assert_null(rc_capacity_by_input(result, curve, places[k]));
    }
    size_t count = 0;
    assert_ptr_equal(rc_capacity_findings(result, NULL), rc_capacity_findings(result, &count));
    assert_ptr_equal(rc_capacity_best_channels(result, NULL),
                     rc_capacity_best_channels(result, &count));
    assert_ptr_equal(rc_capacity_worth(result, RC_WORTH_LOST, NULL),
                     rc_capacity_worth(result, RC_WORTH_LOST, &count));
    assert_ptr_equal(rc_capacity_signal_to_noise(result, NULL),
                     rc_capacity_signal_to_noise(result, &count));
    for (size_t k = 0; count && k < 3; k++)
        assert_between(
            rc_capacity_with_shots(result, (double[]){DBL_TRUE_MIN, DBL_MAX, INFINITY}[k]), 0,
            count);
}

static void misread_trace(const rc_trace *trace) {
    size_t trials = 0;
    assert_ptr_equal(rc_trace_lengths(trace, NULL), rc_trace_lengths(trace, &trials));
    for (size_t k = 0; k < WAYS; k++)
        assert_ptr_equal(rc_trace_origins(trace, (rc_side)choices[k]),
                         rc_trace_origins(trace, RC_SIDE_INPUT));
}

static void read_nothing(void) {
    misread_capacity(NULL);
    assert_no_curve(NULL, RC_CURVE_MEMORY);
    assert_no_task(NULL, 0);
    assert_no_list(rc_capacity_findings, NULL);
    assert_no_list(rc_capacity_worth, NULL, RC_WORTH_ALONE);
    assert_no_list(rc_capacity_best_channels, NULL);
    assert_no_list(rc_capacity_signal_to_noise, NULL);
    assert_int_equal(rc_capacity_kind(NULL), 0);
    assert_null(rc_capacity_frequencies(NULL));
    assert_true(isnan(rc_capacity_time_variant(NULL)));
    assert_true(isnan(rc_capacity_with_shots(NULL, 1)));
    assert_false(rc_interval_is_open(NAN, NAN, NAN));
    assert_false(rc_interval_is_open(0, 1, INFINITY));

    assert_int_equal(rc_controllability_low(NULL) + rc_controllability_high(NULL), 0);
    assert_true(isnan(rc_controllability_resolution(NULL)));

    misread_trace(NULL);
    assert_no_list(rc_trace_lengths, NULL);
    assert_close(rc_trace_hold(NULL), 1, 0); /* as for a recording that is no trace */
    assert_close(rc_trace_latency(NULL), 0, 0);
    assert_int_equal(rc_trace_nodes(NULL), 1);
    assert_null(rc_trace_series(NULL));
    assert_null(rc_trace_states(NULL));
    assert_null(rc_trace_origins(NULL, RC_SIDE_STATES));
    assert_string_equal(rc_trace_note(NULL), "");
    rc_trace_free(NULL);
}

void misread_handles(const trial *t) {
    read_nothing();
    for (size_t i = 0; i < t->handles; i++) {
        if (t->handle[i].kind == KIND_capacity)
            misread_capacity(t->handle[i].pointer);
        if (t->handle[i].kind == KIND_trace)
            misread_trace(t->handle[i].pointer);
    }
}
