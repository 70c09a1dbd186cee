/* How the terms of an IPC become its totals, errors and notes, on terms that are made up. */
#include "capacity/terms.h"
#include "estimate/robust.h"
#include "input/polynomials.h"
#include "recordings.h"

enum {
    RANK = 5,
    ROWS = 1000
};

static const double t_12 = 2.18; /* Student's t at 97.5% */
static rc_polynomials basis;
static rc_options options;
static rc_ipc ipc;
static rc_term terms[2];

/* A window of 20 linear and 20 single quadratic targets, with two terms at delay 0. */
static void start(double linear_error, double quadratic_error) {
    basis = rc_classical_polynomials(RC_BASIS_LEGENDRE, 0, 1);
    options = WINDOW(19, 19);
    assert_success(rc_ipc_start(&scratch, &basis, 1, 0, &options, &ipc));
    terms[0] = (rc_term){ipc.pool.entries[0].shape, 0, .capacity = 0.5,
                         .variance = linear_error * linear_error};
    terms[1] = (rc_term){ipc.pool.entries[1].shape, 1, .capacity = 0.25,
                         .variance = quadratic_error * quadratic_error};
    ipc.ledger.terms = terms;
    ipc.ledger.count = 2;
    ipc.ledger.rows = ROWS;
}

static rc_status attempt_fill(double rank, double rows) {
    assert_success(rc_result_create(&results[result_count]));
    rc_capacity *got = results[result_count++];
    got->figures[RC_FIGURE_RANK] = rank;
    got->figures[RC_FIGURE_ROWS] = rows;
    return rc_fill_ipc(got, &ipc, RC_BASIS_LEGENDRE);
}

static const rc_capacity *fill(double rank, double rows) {
    assert_success(attempt_fill(rank, rows));
    return results[result_count - 1];
}

static double error_of(const rc_capacity *got, rc_curve curve, size_t point) {
    return rc_capacity_errors(got, curve)[point];
}

TEST(independent_errors_add_in_squares_and_measured_ones_may_cancel) {
    start(0.03, 0.04);
    const rc_capacity *got = fill(RANK, ROWS);
    assert_close(error_of(got, RC_CURVE_TARGETS, 0), 0.03, 1e-9);
    assert_close(rc_capacity_total_error(got, RC_CURVE_DEGREE), 0.05, 1e-9);
    assert_close(rc_capacity_low(got, RC_CURVE_DEGREE), 0.75 - t_12 * 0.05, 1e-9);
    assert_close(rc_capacity_high(got, RC_CURVE_DEGREE), 0.75 + t_12 * 0.05, 1e-9);
    double up[RC_BATCHES] = {0.1}, down[RC_BATCHES] = {-0.1};
    terms[0].influences = up;
    terms[1].influences = down;
    got = fill(RANK, ROWS);
    assert_close(error_of(got, RC_CURVE_TARGETS, 0), 0.1, 1e-9);
    assert_between(rc_capacity_total_error(got, RC_CURVE_DEGREE), 1e-8, 1e-7); /* the rounding */
    terms[1].omission = 0.16;
    assert_close(rc_capacity_total_error(fill(RANK, ROWS), RC_CURVE_DEGREE), 0.4 * 0.25, 1e-9);
}

TEST(after_a_joint_fit_a_part_is_known_as_well_as_the_total_and_the_rest) {
    start(0.1, 0.04);
    ipc.total_error = 0.03;
    const rc_capacity *got = fill(RANK, ROWS);
    assert_close(error_of(got, RC_CURVE_DEGREE, 0), 0.05, 1e-9);
    assert_close(error_of(got, RC_CURVE_DEGREE, 1), 0.04, 1e-9);
    ipc.total_error = 0.3; /* it also sees how the terms' errors are correlated */
    assert_close(rc_capacity_total_error(fill(RANK, ROWS), RC_CURVE_DEGREE), 0.3, 1e-9);
}

static void hide(double each) {
    float *values;
    assert_success(rc_surpluses_of(&scratch, &ipc.ledger.surpluses, 0, 20, &values));
    for (size_t delay = 0; delay < 20; delay++)
        values[delay] = (float)each;
}

/* The 19 unlisted delays are summed in runs of 2, 3, 3, 3, 3, 3 and 2. */
TEST(weak_targets_widen_the_errors_and_the_upper_end) {
    start(0, 0);
    hide(1 / 64.0);
    const rc_capacity *got = fill(RANK, ROWS);
    assert_close(error_of(got, RC_CURVE_DEGREE, 0), sqrt(19 * 19 + 53) / 64, 1e-6);
    assert_close(error_of(got, RC_CURVE_DELAY, 7), 0, 1e-6);
    double shared = sqrt(2 * (19.0 / 64) * 19 / ROWS),
           allowance = t_12 * hypot(sqrt(53) / 64, shared);
    assert_close(rc_capacity_high(got, RC_CURVE_DEGREE), 0.75 + 19.0 / 64 + allowance, 1e-6);
    assert_close(error_of(fill(1, ROWS), RC_CURVE_DEGREE, 0), 0.25, 1e-6);
    hide(0);
    ipc.doubt = 0.01;
    assert_close(rc_capacity_high(fill(RANK, ROWS), RC_CURVE_DEGREE), 0.75 + t_12 / 10, 1e-6);
    options.time_variant = true;
    assert_close(rc_capacity_high(fill(RANK, ROWS), RC_CURVE_DEGREE), RANK, 0);
}

TEST(repeats_lower_the_ceiling_by_the_noise_that_they_show) {
    start(0, 0);
    ipc.ending = RC_ENDING_EXHAUSTED;
    ipc.noise = 2;
    ipc.noise_error = 0.03;
    const rc_capacity *got = fill(RANK, 4 * ROWS);
    double error = sqrt(4 * 2 * 0.6 / (3 * ROWS) + 9e-4);
    assert_close(rc_capacity_high(got, RC_CURVE_DEGREE), 3 + 2 * RANK / 4e3 + t_12 * error, 1e-9);
    assert_close(rc_capacity_total_error(got, RC_CURVE_DEGREE), 0.03, 1e-6);
    assert_true(rc_capacity_limits(got) & RC_LIMIT_NOISE);
}

TEST(a_total_far_above_the_rank_is_refused) {
    start(0.01, 0);
    terms[0].capacity = 0.84;
    assert_success(attempt_fill(1, ROWS));
    terms[0].capacity = 0.86;
    assert_refused(attempt_fill(1, ROWS), RC_ERROR_DATA, "the targets overlap");
}

TEST(capacity_at_the_last_delays_or_the_last_degree_is_noted) {
    start(0, 0);
    terms[1].capacity = 0.005;
    assert_false(rc_capacity_limits(fill(RANK, ROWS)) & RC_LIMIT_LAGS);
    terms[1].capacity = 0.02;
    assert_true(rc_capacity_limits(fill(RANK, ROWS)) & RC_LIMIT_LAGS);
    terms[1].capacity = 0.001;
    terms[0].delay = 18;
    terms[0].capacity = 0.95;
    assert_true(rc_capacity_limits(fill(1, ROWS)) & RC_LIMIT_LAGS);
    terms[0].capacity = 0.995; /* but not if hardly anything is missing */
    assert_false(rc_capacity_limits(fill(1, ROWS)) & RC_LIMIT_LAGS);
}

TEST(to_find_nothing_is_a_result_only_if_half_a_capacity_would_have_shown) {
    start(0, 0);
    ipc.ledger.count = 0;
    ipc.ledger.rows = 50; /* P(chi^2(5) > 22.1) = 0.01 / 20 */
    assert_success(attempt_fill(RANK, 50));
    ipc.ledger.rows = 30;
    assert_refused(attempt_fill(RANK, 30), RC_ERROR_DATA, "would show a capacity of 0.1");
}

TEST(a_linear_memory_that_is_given_replaces_degree_1) {
    start(1, 0.03);
    ipc.linear = &(rc_total){2, 0.04, 1.9, 2.5};
    const rc_capacity *got = fill(RANK, ROWS);
    assert_close(rc_capacity_values(got, RC_CURVE_DEGREE)[0], 2, 0);
    assert_close(rc_capacity_errors(got, RC_CURVE_DEGREE)[0], 0.1 / 2.18,
                 1e-9); /* as its interval says */
    assert_close(rc_capacity_values(got, RC_CURVE_VARIABLES)[0], 2.25, 1e-12);
    for (rc_curve curve = RC_CURVE_TARGETS; curve <= RC_CURVE_VARIABLES; curve++) {
        assert_close(rc_capacity_total(got, curve), 2.25, 1e-12);
        assert_close(rc_capacity_total_error(got, curve), 0.05, 1e-6);
        assert_close(rc_capacity_low(got, curve), 2.25 - hypot(0.1, 0.06), 0.005);
        assert_close(rc_capacity_high(got, curve), 2.25 + hypot(0.5, 0.06), 0.005);
    }

    const rc_total no_better[] = {{0.4, 0.01, 0.38, 0.42}, {1, 0.1, 0.2, 1}};
    for (size_t i = 0; i < 2; i++) {
        ipc.linear = &no_better[i];
        assert_close(rc_capacity_total(fill(1, ROWS), RC_CURVE_DEGREE), 0.75, 0);
    }
    start(0.01, 0.03); /* the listed terms keep their lower end, and their value if it agrees */
    ipc.linear = &(rc_total){1, 0.3, 0.4, 1.6};
    assert_close(rc_capacity_total(fill(RANK, ROWS), RC_CURVE_DEGREE), 0.75, 0);
    start(0.1, 0);
    ipc.linear = &(rc_total){0.55, 0.1, 0.2, 0.56};
    assert_close(rc_capacity_low(fill(RANK, ROWS), RC_CURVE_DEGREE), 0.75 - t_12 / 10, 1e-9);
}

/* A capacity c that stays for tau steps errs by c sqrt(2 tau / rows), times 2 less its share. */
TEST(loose_terms_share_the_error_of_their_power) {
    start(0, 0);
    ipc.ledger.count = 1;
    ipc.ledger.residual.sum = 0.04;
    terms[0].capacity = 0.01;
    terms[0].delay = 10;
    const rc_capacity *got = fill(RANK, ROWS);
    double shared = (2 - 0.25) * 0.01 * sqrt(2 * 20 * 0.99 / ROWS);
    assert_close(rc_capacity_total_error(got, RC_CURVE_DEGREE), shared, 1e-9);
    assert_close(error_of(got, RC_CURVE_DEGREE, 0), shared, 1e-9);
    assert_close(error_of(got, RC_CURVE_DELAY, 10), 0, 1e-8);
    terms[0].fitted = true;
    assert_close(rc_capacity_total_error(fill(RANK, ROWS), RC_CURVE_DEGREE), 0, 1e-8);
    terms[0].fitted = false;
    terms[0].capacity = 0.5; /* two such terms fill a direction */
    assert_close(rc_capacity_total_error(fill(RANK, ROWS), RC_CURVE_DEGREE), sqrt(0.5 / ROWS),
                 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(independent_errors_add_in_squares_and_measured_ones_may_cancel),
        CASE(after_a_joint_fit_a_part_is_known_as_well_as_the_total_and_the_rest),
        CASE(weak_targets_widen_the_errors_and_the_upper_end),
        CASE(repeats_lower_the_ceiling_by_the_noise_that_they_show),
        CASE(a_total_far_above_the_rank_is_refused),
        CASE(capacity_at_the_last_delays_or_the_last_degree_is_noted),
        CASE(to_find_nothing_is_a_result_only_if_half_a_capacity_would_have_shown),
        CASE(a_linear_memory_that_is_given_replaces_degree_1),
        CASE(loose_terms_share_the_error_of_their_power),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
