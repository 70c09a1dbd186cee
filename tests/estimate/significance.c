/* The ledger's verdicts, on sums that are made up. */
#include "estimate/significance.h"
#include "input/polynomials.h"
#include "recordings.h"
#include "regress/regression.h"

enum {
    ROWS = 10000,
    RANK = 10,
    DELAYS = 1000
};

static const double unrelated = (double)RANK / ROWS;
static rc_polynomials basis;
static rc_pool pool;
static rc_ledger ledger;

/* The pool has a linear shape and a product, with 1,000 delays each. */
static void open_ledger(size_t fitted) {
    basis = rc_classical_polynomials(RC_BASIS_LEGENDRE, 0, 1);
    pool = (rc_pool){&scratch, &basis, 1};
    assert_success(rc_pool_add(&pool, (rc_factor[]){{0, 0, 1}}, 1, DELAYS - 1));
    assert_success(rc_pool_add(&pool, (rc_factor[]){{0, 0, 1}, {0, 1, 1}}, 2, DELAYS));
    ledger = (rc_ledger){&scratch, &scratch, &pool, &DEFAULTS, ROWS, {RANK, RANK, RANK}};
    ledger.fitted[3] = fitted;
    rc_ledger_open(&ledger);
}

/* A target with this raw capacity, excess of its floor, and share of its law's variance. */
static rc_sums sums_for(double raw, double excess, double variance) {
    static const double coordinates[RANK] = {1};
    double squares = variance * ROWS;
    return (rc_sums){
        0, squares, excess * unrelated * squares, raw * squares, {coordinates, RANK, 1}};
}

static void consider(size_t entry, size_t delay, rc_sums sums) {
    assert_success(rc_ledger_consider(&ledger, &pool.entries[entry].shape, delay, &sums));
}

static size_t judge(void) {
    assert_success(rc_ledger_judge(&ledger, NULL, false));
    return ledger.count;
}

static bool accepts(size_t entry, rc_sums sums) {
    open_ledger(0);
    consider(entry, 0, sums);
    return judge();
}

/* The raw capacity that chance exceeds with this probability. */
static double at_chance(double p) {
    return rc_chi_squared_quantile(RANK, p) / ROWS;
}

TEST(a_lone_target_must_pass_the_level_over_the_number_tested) {
    assert_true(accepts(0, sums_for(1.01 * at_chance(1e-5), 1, 1)));
    assert_false(accepts(0, sums_for(0.99 * at_chance(1e-5), 1, 1)));
    assert_false(accepts(0, sums_for(0.99 * at_chance(1e-5), 0.5, 1))); /* no floor is lower */
}

TEST(accepted_targets_lower_the_threshold_unless_their_tails_are_heavy) {
    const double excesses[] = {1, 4};
    for (size_t i = 0; i < 2; i++) {
        open_ledger(0);
        consider(0, 0, sums_for(at_chance(5e-4), 1, 1));
        for (size_t delay = 1; delay <= 100; delay++)
            consider(0, delay, sums_for(0.5, excesses[i], 1));
        assert_int_equal(judge(), 101 - i);
    }
    open_ledger(0);
    ledger.fitted[1] = 100;
    consider(0, 0, sums_for(at_chance(5e-4), 1, 1));
    assert_int_equal(judge(), 1);
}

TEST(a_target_that_lacks_its_rare_events_counts_only_if_it_is_nearly_whole) {
    assert_true(accepts(0, sums_for(0.5, 1, 0.3)));
    assert_false(accepts(0, sums_for(0.5, 1, 0.1)));
    assert_close(ledger.surpluses.values[0], 0, 0);
    assert_true(accepts(0, sums_for(0.95, 1, 0.01)));
    assert_true(accepts(1, sums_for(0.95, 1, 0.1)));
    assert_false(accepts(1, sums_for(0.95, 1, 0.01)));
}

TEST(a_constant_target_has_no_capacity) {
    rc_sums offset = {ROWS, ROWS * (1 + 3e-6), .energy = 1e-3}, zero = {0, 3e-4, .energy = 1e-4};
    assert_close(rc_raw_capacity(&DEFAULTS, ROWS, &offset), 0, 0);
    assert_close(rc_raw_capacity(&DEFAULTS, ROWS, &zero), 0, 0);
}

TEST(a_heavy_target_that_raises_its_own_floor_is_kept_for_examination) {
    open_ledger(0);
    consider(0, 0, sums_for(0.02, 20, 1));
    consider(0, 1, sums_for(0.02, 50, 1)); /* far below its floor, so the states lack it */
    assert_int_equal(ledger.count, 1);
    assert_int_equal(judge(), 0);
    assert_true(accepts(0, sums_for(0.995, 900, 1)));
    assert_close(ledger.terms->omission, 0, 0); /* any other sample would show it too */
    assert_false(accepts(0, sums_for(0.9, 900, 1)));
    assert_false(
        accepts(0, sums_for(0.03, 4, 1))); /* 7 floors, but they may lie in one direction */
    assert_int_equal(ledger.unexamined, 1);
}

TEST(capacities_lose_their_floor_and_regain_what_the_fit_took) {
    for (size_t fitted = 0; fitted <= 1000; fitted += 1000) {
        double gain = fitted ? 1 / 0.81 : 1, capacity = gain * (0.3 - unrelated) / (1 - unrelated);
        open_ledger(fitted);
        consider(0, 0, sums_for(0.3, 1, 1));
        consider(0, 1, sums_for(1.5 * unrelated, 1, 1));
        assert_int_equal(judge(), 1);
        assert_close(ledger.terms[0].capacity, capacity, 1e-12);
        double variance = gain * pow(1 - capacity, 2) * (4 * capacity + 2 * unrelated) / ROWS;
        assert_close(ledger.terms[0].variance, variance, 1e-12);
        assert_close(ledger.surpluses.values[1], gain * unrelated / 2, 1e-6);
    }
}

TEST(a_floor_that_the_signal_itself_has_raised_is_not_taken_off) {
    assert_true(accepts(0, sums_for(0.995, 900, 1)));
    assert_between(ledger.terms[0].floor, 0.2, 0.3); /* of 0.9 */
}

TEST(a_target_at_its_threshold_is_omitted_half_of_the_time) {
    assert_true(accepts(0, sums_for(1.0001 * at_chance(1e-5), 1, 1)));
    assert_between(ledger.terms[0].omission, 0.4, 0.5); /* it has lowered the threshold a little */
    assert_true(accepts(0, sums_for(0.1, 1, 1)));
    assert_close(ledger.terms[0].omission, 0, 1e-9);
}

TEST(a_screening_passes_only_what_needs_no_examination) {
    const struct {
        double raw, excess, variance;
        bool passes;
    } cases[] = {{0.005, 1, 1, true},
                 {0.003, 1, 1, false},
                 {0.03, 4, 1, false},
                 {0.95, 900, 1, true},
                 {0.5, 1, 0.1, false}};
    open_ledger(0);
    rc_hurdle hurdle = rc_ledger_hurdle(&ledger, 1e-5);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rc_sums sums = sums_for(cases[i].raw, cases[i].excess, cases[i].variance);
        assert_close(rc_ledger_screen(&ledger, hurdle, &pool.entries->shape, &sums, ROWS),
                     cases[i].passes ? cases[i].raw : 0, 1e-12);
    }
    rc_sums half = sums_for(0.1, 1, 0.5); /* half of the rows hold half of a capacity */
    assert_close(rc_ledger_screen(&ledger, hurdle, &pool.entries->shape, &half, ROWS / 2), 0.2,
                 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_lone_target_must_pass_the_level_over_the_number_tested),
        CASE(accepted_targets_lower_the_threshold_unless_their_tails_are_heavy),
        CASE(a_target_that_lacks_its_rare_events_counts_only_if_it_is_nearly_whole),
        CASE(a_constant_target_has_no_capacity),
        CASE(a_heavy_target_that_raises_its_own_floor_is_kept_for_examination),
        CASE(capacities_lose_their_floor_and_regain_what_the_fit_took),
        CASE(a_floor_that_the_signal_itself_has_raised_is_not_taken_off),
        CASE(a_target_at_its_threshold_is_omitted_half_of_the_time),
        CASE(a_screening_passes_only_what_needs_no_examination),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
