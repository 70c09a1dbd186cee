#include "base/options.h"
#include "check.h"

TEST(setters_keep_what_they_are_given) {
    rc_options *o;
    assert_success(rc_options_create(&o));
    assert_success(rc_options_set_lags(o, 1));
    assert_success(rc_options_set_horizon(o, 2));
    assert_success(rc_options_set_washout(o, 3));
    assert_success(rc_options_set_samples(o, 4));
    assert_success(rc_options_set_seed(o, 5));
    assert_success(rc_options_set_threads(o, 6));
    assert_success(rc_options_set_budget(o, 7));
    assert_true(o->lags == 1 && o->horizon == 2 && o->washout == 3 && o->samples == 4);
    assert_true(o->seed == 5 && o->threads == 6 && o->budget == 7);
    assert_success(rc_options_set_estimator(o, RC_ESTIMATOR_RAW));
    assert_success(rc_options_set_ridge(o, 0.5));
    assert_success(rc_options_set_test_share(o, 0.25));
    assert_true(o->estimator == RC_ESTIMATOR_RAW && o->ridge == 0.5 && o->test_share == 0.25);
    assert_success(rc_options_set_basis(o, RC_BASIS_HERMITE, -1, 2));
    assert_true(o->basis == RC_BASIS_HERMITE && o->center == -1 && o->scale == 2);
    assert_success(rc_options_set_significance(o, RC_SIGNIFICANCE_JOINT, 0.125));
    assert_success(rc_options_set_definition(o, RC_DEFINITION_UNCENTRED));
    assert_success(rc_options_set_precision(o, RC_PRECISION_DOUBLE));
    assert_true(o->significance == RC_SIGNIFICANCE_JOINT && o->level == 0.125);
    assert_true(o->definition == RC_DEFINITION_UNCENTRED && o->precision == RC_PRECISION_DOUBLE);
    rc_options_free(o);
}

TEST(a_refused_value_changes_nothing) {
    rc_options *o;
    assert_success(rc_options_create(&o));
    assert_refused(rc_options_set_lags(o, SIZE_MAX), RC_ERROR_LIMIT, "the limit is 1000000");
    assert_refused(rc_options_set_samples(o, 0), RC_ERROR_ARGUMENT, "at least 1");
    assert_refused(rc_options_set_max_delays(o, (size_t[]){5, SIZE_MAX}, 2), RC_ERROR_LIMIT,
                   "delay");
    assert_refused(rc_options_set_estimator(o, (rc_estimator)9), RC_ERROR_ARGUMENT, "estimator 9");
    assert_refused(rc_options_set_ridge(o, NAN), RC_ERROR_ARGUMENT, "ridge");
    assert_refused(rc_options_set_test_share(o, 1), RC_ERROR_ARGUMENT, "share");
    assert_refused(rc_options_set_basis(o, RC_BASIS_HERMITE, 0, -1), RC_ERROR_ARGUMENT, "scale");
    assert_refused(rc_options_set_basis(o, RC_BASIS_EMPIRICAL, 0, 1), RC_ERROR_ARGUMENT, "only a");
    assert_refused(rc_options_set_significance(o, RC_SIGNIFICANCE_JOINT, 2), RC_ERROR_ARGUMENT,
                   "level");
    assert_true(o->lags == RC_UNSET && o->samples == 10000 && !o->degrees && !o->max_delays[0]);
    assert_true(!o->estimator && isnan(o->ridge) && !o->basis && !o->significance);
    rc_options_free(o);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(setters_keep_what_they_are_given),
        cmocka_unit_test(a_refused_value_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
