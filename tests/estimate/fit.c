/* The steps of an IPC estimate that pass over the rows, each against its formula. */
#include "estimate/fit.h"
#include "estimate/ipc.h"
#include "estimate/residual.h"
#include "input/polynomials.h"
#include "recordings.h"
#include "regress/whiten.h"

enum {
    LEAD = 40
};

static rc_polynomials basis;
static rc_span span;
static rc_problem problem;
static rc_spread spread;
static rc_fit fit;
static rc_pool pool;
static rc_ledger ledger;

/* The first polynomial is the series itself. The pool has its first `delays` delays. */
static void pose(rc_buffer z, rc_buffer x, size_t delays) {
    rc_whitening w;
    double constant;
    basis = (rc_polynomials){z.data, 0, 1, 1, .b = {0, 1}};
    span = (rc_span){LEAD, z.rows, 0, z.rows};
    assert_success(
        rc_whiten_rows(&scratch, rc_readable(x), (rc_rows){&span, 1}, true, &DEFAULTS, &w));
    problem =
        (rc_problem){&basis, 1, {&span, 1}, w.rows, w.rank, .options = &DEFAULTS, .whitened = true};
    assert_success(rc_store_whitened(&scratch, &w, &DEFAULTS, &problem.matrix));
    assert_success(rc_spread_start(&scratch, &problem, &spread, &constant));
    assert_success(rc_fit_start(&scratch, &problem, spread.covariance, false, &fit));
    pool = (rc_pool){&scratch, &basis, 1};
    assert_success(rc_pool_add(&pool, &(rc_factor){0, 0, 1}, 1, delays - 1));
    ledger = (rc_ledger){&scratch, &scratch, &pool, &DEFAULTS, w.rows, spread.plain, &spread};
    rc_ledger_open(&ledger);
}

/* Keeps every target of the pool, with no test. */
static rc_term *scan_all(void) {
    const rc_shape *shape = &pool.entries->shape;
    ledger.loosest = 0;
    assert_success(rc_scan(&problem, &shape, 1, rc_ledger_consider, &ledger));
    assert_int_equal(ledger.count, pool.targets);
    return ledger.terms;
}

static rc_buffer noisy_taps(rc_buffer z, size_t taps, double noise, uint64_t seed) {
    rc_buffer x = delay_line(z, 0, taps), e = draw(GAUSSIAN, z.rows, taps, seed + 1000);
    rc_add_multiple(x.data, noise, e.data, z.rows * taps);
    return x;
}

static size_t most_fitted(size_t rows, size_t rank, bool tails) {
    rc_problem sizes = {.row_count = rows, .rank = rank};
    assert_success(rc_fit_start(&scratch, &sizes, zeros(rank, rank).data, tails, &fit));
    return fit.most;
}

TEST(a_fit_has_the_room_that_its_rows_and_its_cost_allow) {
    assert_int_equal(most_fitted(900, 5, false), 300);
    assert_int_equal(most_fitted(15000, 5, false), 1000);
    assert_int_equal(most_fitted(45000, 5, true), 1000);
    assert_int_equal(most_fitted(10000000, 100, false), 428);
    assert_int_equal(most_fitted(10000000, 1400, false), 4096);
}

TEST(a_fit_drops_a_target_that_only_stood_in_for_an_earlier_one) {
    const struct {
        double pole, threshold;
        rc_number_format format;
        size_t kept;
    } cases[] = {{0.9, 0, RC_IN_DOUBLE, 2},
                 {0.9, 0.02, RC_IN_DOUBLE, 1},
                 {0.9999, 0, RC_IN_DOUBLE, 2},
                 {0.9999, 0, RC_IN_SINGLE, 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rc_buffer z = autoregressive(cases[i].pole, 40000, 1), x = draw(GAUSSIAN, z.rows, 9, 2);
        for (size_t t = 0; t < z.rows; t++)
            RC_AT(x, t, 0) += z.data[t];
        pose(z, x, 2);
        rc_term *terms = scan_all();
        terms[1].score.threshold = cases[i].threshold;
        fit.format = cases[i].format;
        assert_success(rc_fit_add(&fit, terms, 2));
        assert_int_equal(fit.count - 1, cases[i].kept);
    }
}

/* Each direction of the residual keeps the share of its variance that is noise. */
static const double *weights_for(const double *shares, size_t count) {
    rc_buffer z = draw(GAUSSIAN, 200, 1, 3);
    pose(z, draw(GAUSSIAN, z.rows, count, 4), 1);
    for (size_t s = 0; s < count; s++)
        spread.covariance[s * count + s] = shares[s];
    assert_success(rc_spread_update(&scratch, &spread));
    return problem.weights;
}

TEST(the_directions_that_hold_most_of_the_residual_are_levelled) {
    double shares[40];
    for (size_t s = 0; s < 40; s++)
        shares[s] = s < 39 ? 0.1 + 0.001 * (double)s : 1;
    const double *weights = weights_for(shares, 40);
    assert_close(weights[38], 1, 0);
    assert_close(weights[39], 3 * shares[19], 1e-12);
    weights = weights_for(shares, 20); /* few: the largest twelve are equal */
    assert_close(weights[8], 1, 0);
    assert_close(weights[19] * shares[19], shares[8], 1e-12);
    weights = weights_for((double[]){1e-9, 1e-3, 0.5}, 3); /* but none is taken below explained */
    assert_close(weights[1], 1, 0);
    assert_close(weights[2], 0.01, 1e-12);
}

TEST(a_residual_is_finer_when_its_cleanest_directions_are) {
    weights_for((double[]){1, 1, 0.2}, 3);
    double before = rc_coarseness(&spread);
    weights_for((double[]){1, 1, 0.15}, 3);
    assert_false(rc_is_finer(rc_coarseness(&spread), before));
    weights_for((double[]){1, 1, 0.02}, 3);
    assert_true(rc_is_finer(rc_coarseness(&spread), before));
    assert_true(rc_is_accounted_for(10, 9.96) && !rc_is_accounted_for(10, 9.94));
    assert_true(rc_is_accounted_for(100, 99.91) && !rc_is_accounted_for(100, 99.89));
}

/* A weak series of bits with `count` large values, at which the first of some noisy states is
 * `response` higher. */
static void pose_coincidences(size_t rows, size_t count, double size, double response) {
    rc_buffer z = draw(BINARY, rows, 1, 5), x = draw(GAUSSIAN, rows, 4, 6);
    for (size_t t = 0; t < rows; t++)
        z.data[t] -= 0.5;
    for (size_t i = 0; i < count; i++) {
        z.data[100 + 37 * i] = size;
        RC_AT(x, 100 + 37 * i, 0) = response;
    }
    pose(z, x, 1);
}

static rc_support support_of_coincidences(size_t count, double size, double response) {
    rc_support support;
    pose_coincidences(4000, count, size, response);
    assert_success(rc_examine_terms(&problem, scan_all(), 1, &support));
    return support;
}

TEST(a_few_rows_cannot_vouch_for_a_target) {
    assert_between(support_of_coincidences(1, 200, 5).left_out, 0, 2);
    assert_between(support_of_coincidences(3, 200, 5).clipped, 0, 6);
    rc_support many = support_of_coincidences(40, 200, 5);
    assert_between(many.clipped, 30, 50);
    assert_between(many.left_out, 1e3, INFINITY);
}

TEST(a_target_that_is_mostly_explained_must_be_so_in_its_ordinary_rows) {
    rc_buffer z = draw(GAUSSIAN, 4000, 1, 7), x = noisy_taps(z, 1, 0.1, 8);
    for (size_t t = 100; t < 103; t++)
        z.data[t] = x.data[t] = 300;
    rc_support support;
    pose(z, x, 1);
    assert_success(rc_examine_terms(&problem, scan_all(), 1, &support));
    double most = 8 * (3 * 300 * 300 + 4000.0) / 4000; /* eight typical rows */
    assert_close(support.clipped, pow(4000 + 3 * most, 2) / (3 * 4000 + 3 * most * most), 5);
}

TEST(doubtful_targets_are_examined_unless_the_recording_is_trusted) {
    for (int thorough = 0; thorough < 2; thorough++) {
        pose_coincidences(4000, 6, 200, 2); /* they hardly raise the floor */
        rc_term *term = scan_all();
        assert_between(term->score.excess, 1.2, 2);
        assert_success(rc_ledger_judge(&ledger, &problem, thorough));
        assert_int_equal(ledger.count, !thorough);
    }
}

TEST(the_errors_of_batches_allow_for_neighbours_that_move_together) {
    double alternating[RC_BATCHES], slow[RC_BATCHES];
    for (size_t i = 0; i < RC_BATCHES; i++) {
        alternating[i] = i % 2 ? 1 : -1;
        slow[i] = i < RC_BATCHES / 2 ? 1 : -1;
    }
    assert_close(rc_batch_error(alternating), 0, 0);
    /* Of 32 runs of four, 26 sum to 4, four to 2 and two to 0. */
    assert_close(rc_batch_error(slow), sqrt((26 * 16 + 4 * 4) / 4.0 * 32 / 28), 1e-12);
}

/* An R^2 of c has a variance of 4 c (1 - c)^2 / rows, for Gaussian values. */
TEST(influences_from_a_sample_of_the_rows_give_the_error_of_all) {
    enum {
        TAPS = 32
    };
    rc_buffer z = draw(GAUSSIAN, 100000, 1, 9);
    double influences[TAPS][RC_BATCHES], variance = 0;
    pose(z, noisy_taps(z, TAPS, 1, 10), TAPS);
    assert_success(rc_influences(&problem, scan_all(), TAPS, influences[0]));
    for (size_t i = 0; i < TAPS; i++)
        variance += pow(rc_batch_error(influences[i]), 2) / TAPS;
    assert_between(variance / (0.5 / z.rows), 0.7, 1.4);
}

TEST(a_screening_takes_enough_rows_for_a_weak_target) {
    rc_buffer z = draw(GAUSSIAN, 30000, 1, 11), x = draw(GAUSSIAN, z.rows, 20, 12);
    for (size_t t = 30; t < z.rows; t++)
        RC_AT(x, t, 0) += 0.13 * z.data[t - 3] * z.data[t - 10] + z.data[t] * z.data[t - 30];
    pose(z, x, 1);
    rc_pool trials = {&scratch, &basis, 1};
    rc_probe probe = {20, LEAD};
    assert_success(rc_pool_add_all(&trials, 2, 30, LEAD));
    assert_success(rc_screen_targets(&trials, &problem, &ledger, &pool, &probe));
    assert_int_equal(pool.count, 2);
    assert_int_equal(pool.entries[1].shape.delays, 3 + 8 + 1);
    assert_int_equal(probe.wanted, 30);
}

static bool accepts_the_first(bool thorough) {
    scan_all();
    assert_success(rc_ledger_judge(&ledger, &problem, thorough));
    return ledger.count;
}

TEST(a_raised_floor_is_never_trusted_but_eight_spikes_that_agree_are_a_linear_memory) {
    pose_coincidences(4000, 5, 200, 4);
    assert_false(accepts_the_first(false));
    pose_coincidences(4000, 8, 200, 2);
    assert_true(accepts_the_first(true));
}

/* Bits, which the first state follows, and `count` values of 200 at which it is `response`. */
static void pose_outliers(size_t count, double response) {
    rc_buffer z = draw(BINARY, 4000, 1, 13), x = draw(GAUSSIAN, z.rows, 4, 14);
    for (size_t t = 0; t < z.rows; t++) {
        z.data[t] -= 0.5;
        RC_AT(x, t, 0) += 0.6 * z.data[t];
    }
    for (size_t t = 100; t < 100 + count; t++) {
        z.data[t] = 200;
        RC_AT(x, t, 0) = response;
    }
    pose(z, x, 1);
}

TEST(ordinary_rows_count_beside_outliers_but_cannot_vouch_for_one_that_they_contradict) {
    rc_support support;
    pose_outliers(2, 3);
    assert_success(rc_examine_terms(&problem, scan_all(), 1, &support));
    /* The bits' products sum to 600, with squares of 1,100; an outlier's 600 count as 90. */
    assert_close(support.clipped, 780 * 780 / (1100 + 2 * 90 * 90.0), 10);
    pose_outliers(1, 3.5);
    assert_false(accepts_the_first(true));
}

TEST(a_heavy_target_takes_more_of_the_residual_by_chance) {
    rc_buffer z = draw(GAUSSIAN, 1000, 1, 15);
    pose(z, noisy_taps(z, 20, 1, 16), 1);
    rc_term *term = scan_all();
    term->excess = 5;
    assert_success(rc_fit_add(&fit, term, 1));
    double chance = 5 * (1 - term->raw) / (problem.row_count - 21.0);
    assert_close(fit.terms[1].capacity, (term->raw - 20 * chance) / (1 - chance), 1e-6);
}

TEST(a_term_errs_with_the_residual_in_its_own_direction) {
    weights_for((double[]){0.01, 1}, 2);
    double rows = (double)problem.row_count;
    rc_sums sums = {0, rows, 1.01, 0.5 * rows, {(double[]){1, 0}, 2, 1}, 0.5 * rows, 0.02};
    ledger.residual = spread.plain;
    assert_success(rc_ledger_consider(&ledger, &pool.entries->shape, 0, &sums));
    assert_success(rc_ledger_judge(&ledger, NULL, false));
    assert_close(ledger.terms->variance * rows, 0.25 * (2 * 0.01 + 2 / rows), 3e-4);
}

TEST(the_error_of_a_fit_grows_by_the_memory_that_crosses_the_ends_of_batches) {
    rc_buffer z = draw(GAUSSIAN, 3200 + LEAD, 1, 17);
    double errors[2];
    pose(z, noisy_taps(z, 2, 1, 18), 2);
    assert_success(rc_spread_keep_sample(&scratch, &spread));
    assert_success(rc_fit_add(&fit, scan_all(), 2));
    for (size_t i = 0; i < 2; i++) /* a run of batches has 400 rows */
        assert_success(rc_fit_error(&scratch, &spread, 400.0 * i, &errors[i]));
    assert_close(errors[1] / errors[0], sqrt(2), 1e-12);
}

/* One state remembers 300 steps. */
TEST(the_strongest_terms_have_measured_errors) {
    rc_buffer z = draw(BINARY, 30000, 1, 19), x = zeros(z.rows, 1);
    for (size_t t = 0; t < z.rows; t++) {
        z.data[t] = 2 * z.data[t] - 1;
        x.data[t] = (t ? x.data[t - 1] : 0) + z.data[t] - (t < 300 ? 0 : z.data[t - 300]);
    }
    pose(z, x, 1);
    rc_options options = WINDOW(299);
    problem.options = &options;
    rc_ipc ipc;
    assert_success(rc_ipc_start(&scratch, &basis, 1, 0, &options, &ipc));
    assert_success(rc_ipc_run(&scratch, &problem, false, &ipc));
    size_t measured = 0;
    for (size_t i = 0; i < ipc.ledger.count; i++)
        measured += ipc.ledger.terms[i].influences != NULL;
    assert_int_equal(measured, 130);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_fit_has_the_room_that_its_rows_and_its_cost_allow),
        CASE(a_fit_drops_a_target_that_only_stood_in_for_an_earlier_one),
        CASE(the_directions_that_hold_most_of_the_residual_are_levelled),
        CASE(a_residual_is_finer_when_its_cleanest_directions_are),
        CASE(a_few_rows_cannot_vouch_for_a_target),
        CASE(a_target_that_is_mostly_explained_must_be_so_in_its_ordinary_rows),
        CASE(doubtful_targets_are_examined_unless_the_recording_is_trusted),
        CASE(the_errors_of_batches_allow_for_neighbours_that_move_together),
        CASE(influences_from_a_sample_of_the_rows_give_the_error_of_all),
        CASE(a_screening_takes_enough_rows_for_a_weak_target),
        CASE(a_raised_floor_is_never_trusted_but_eight_spikes_that_agree_are_a_linear_memory),
        CASE(ordinary_rows_count_beside_outliers_but_cannot_vouch_for_one_that_they_contradict),
        CASE(a_heavy_target_takes_more_of_the_residual_by_chance),
        CASE(a_term_errs_with_the_residual_in_its_own_direction),
        CASE(the_error_of_a_fit_grows_by_the_memory_that_crosses_the_ends_of_batches),
        CASE(the_strongest_terms_have_measured_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
