#include "base/options.h"

#include <math.h>
#include <stdlib.h>

static const rc_options defaults = {.lags = RC_UNSET,
                                    .horizon = RC_UNSET,
                                    .washout = RC_UNSET,
                                    .samples = 10000,
                                    .budget = 1000000,
                                    .ridge = NAN,
                                    .test_share = 0.2,
                                    .latency = NAN};

static const size_t most_rows = PTRDIFF_MAX / 1024;

const rc_options *rc_options_or_defaults(const rc_options *options) {
    return options ? options : &defaults;
}

rc_status rc_report(const rc_options *options, const char *stage, double fraction) {
    if (options->progress && options->progress(options->progress_data, stage, fraction))
        return RC_FAIL(RC_ERROR_CANCELLED, "cancelled while %s", stage);
    return RC_SUCCESS;
}

rc_status rc_options_create(rc_options **options) {
    RC_REQUIRE(options);
    *options = calloc(1, sizeof **options);
    if (!*options)
        return RC_FAIL(RC_ERROR_MEMORY, "out of memory for options");
    **options = defaults;
    return RC_SUCCESS;
}

void rc_options_free(rc_options *options) {
    free(options);
}

static rc_status set_count(size_t *field, size_t value, size_t least, size_t most,
                           const char *name) {
    if (value < least)
        return RC_FAIL(RC_ERROR_ARGUMENT, "%s must be at least %zu", name, least);
    if (value > most)
        return RC_FAIL(RC_ERROR_LIMIT, "%s is %zu; the limit is %zu", name, value, most);
    *field = value;
    return RC_SUCCESS;
}

static rc_status check_choice(unsigned value, unsigned last, const char *name) {
    return value <= last ? RC_SUCCESS : RC_FAIL(RC_ERROR_ARGUMENT, "unknown %s %u", name, value);
}

rc_status rc_options_set_lags(rc_options *options, size_t lags) {
    RC_REQUIRE(options);
    return set_count(&options->lags, lags, 0, RC_MOST_LAGS, "the number of lags");
}

rc_status rc_options_set_horizon(rc_options *options, size_t horizon) {
    RC_REQUIRE(options);
    return set_count(&options->horizon, horizon, 0, RC_MOST_LAGS, "the horizon");
}

rc_status rc_options_set_washout(rc_options *options, size_t rows) {
    RC_REQUIRE(options);
    return set_count(&options->washout, rows, 0, most_rows, "the washout");
}

rc_status rc_options_set_samples(rc_options *options, size_t samples) {
    RC_REQUIRE(options);
    RC_TRY(set_count(&options->samples, samples, 1, most_rows, "the number of samples"));
    options->samples_given = true;
    return RC_SUCCESS;
}

rc_status rc_options_set_threads(rc_options *options, size_t threads) {
    RC_REQUIRE(options);
    options->threads = rc_min(threads, RC_MOST_THREADS);
    return RC_SUCCESS;
}

rc_status rc_options_set_budget(rc_options *options, size_t targets) {
    RC_REQUIRE(options);
    return set_count(&options->budget, targets, 1, RC_MOST_TARGETS, "the budget of targets");
}

rc_status rc_options_set_seed(rc_options *options, uint64_t seed) {
    RC_REQUIRE(options);
    options->seed = seed;
    return RC_SUCCESS;
}

rc_status rc_options_set_progress(rc_options *options, rc_progress_callback callback, void *data) {
    RC_REQUIRE(options);
    options->progress = callback;
    options->progress_data = data;
    return RC_SUCCESS;
}

rc_status rc_options_set_estimator(rc_options *options, rc_estimator estimator) {
    RC_REQUIRE(options);
    RC_TRY(check_choice(estimator, RC_ESTIMATOR_HELD_OUT, "estimator"));
    options->estimator = estimator;
    return RC_SUCCESS;
}

rc_status rc_options_set_ridge(rc_options *options, double penalty) {
    RC_REQUIRE(options);
    if (!(penalty >= 0 && isfinite(penalty)))
        return RC_FAIL(RC_ERROR_ARGUMENT, "the ridge penalty must be finite and not negative");
    options->ridge = penalty;
    return RC_SUCCESS;
}

rc_status rc_options_set_test_share(rc_options *options, double share) {
    RC_REQUIRE(options);
    if (!(share > 0 && share < 1))
        return RC_FAIL(RC_ERROR_ARGUMENT, "the test share must lie between 0 and 1");
    options->test_share = share;
    return RC_SUCCESS;
}

rc_status rc_options_set_max_delays(rc_options *options, const size_t *delays, size_t degrees) {
    RC_REQUIRE(options);
    if (degrees)
        RC_REQUIRE(delays);
    rc_options changed = *options;
    RC_TRY(set_count(&changed.degrees, degrees, 0, RC_MOST_DEGREE, "the highest degree"));
    for (size_t d = 0; d < degrees; d++)
        RC_TRY(set_count(&changed.max_delays[d], delays[d], 0, RC_MOST_LAGS, "a maximum delay"));
    *options = changed;
    return RC_SUCCESS;
}

rc_status rc_options_set_basis(rc_options *options, rc_basis basis, double center, double scale) {
    RC_REQUIRE(options);
    RC_TRY(check_choice(basis, RC_BASIS_CATEGORICAL, "basis"));
    if (!(isfinite(center) && isfinite(scale) && scale >= 0))
        return RC_FAIL(RC_ERROR_ARGUMENT,
                       "the basis needs a finite center, and a finite scale that is not negative");
    if (scale > 0 && basis != RC_BASIS_LEGENDRE && basis != RC_BASIS_HERMITE)
        return RC_FAIL(RC_ERROR_ARGUMENT, "only a Legendre or Hermite basis takes a scale");
    options->basis = basis;
    options->center = center;
    options->scale = scale;
    return RC_SUCCESS;
}

rc_status rc_options_set_significance(rc_options *options, rc_significance test, double level) {
    RC_REQUIRE(options);
    RC_TRY(check_choice(test, RC_SIGNIFICANCE_SURROGATES, "significance test"));
    double least = test == RC_SIGNIFICANCE_SURROGATES ? 1e-4 : 1e-12;
    if (level != 0 && !(level >= least && level <= 0.5))
        return RC_FAIL(RC_ERROR_ARGUMENT, "the level of this test must lie between %g and 1/2",
                       least);
    options->significance = test;
    options->level = level;
    return RC_SUCCESS;
}

rc_status rc_options_set_definition(rc_options *options, rc_definition definition) {
    RC_REQUIRE(options);
    RC_TRY(check_choice(definition, RC_DEFINITION_UNCENTRED, "definition"));
    options->definition = definition;
    return RC_SUCCESS;
}

rc_status rc_options_set_precision(rc_options *options, rc_precision precision) {
    RC_REQUIRE(options);
    RC_TRY(check_choice(precision, RC_PRECISION_DOUBLE, "precision"));
    options->precision = precision;
    return RC_SUCCESS;
}

rc_status rc_options_set_repairs(rc_options *options, rc_repairs repairs) {
    RC_REQUIRE(options);
    RC_TRY(check_choice(repairs, RC_REPAIRS_NONE, "choice of repairs"));
    options->repairs = repairs;
    return RC_SUCCESS;
}

rc_status rc_options_set_repeats(rc_options *options, rc_repeats repeats, size_t period) {
    RC_REQUIRE(options);
    RC_TRY(check_choice(repeats, RC_REPEATS_LOOP, "kind of repeats"));
    if (repeats != RC_REPEATS_LOOP && period)
        return RC_FAIL(RC_ERROR_ARGUMENT, "only a loop has a period");
    RC_TRY(set_count(&options->period, period, repeats == RC_REPEATS_LOOP, most_rows,
                     "the period of a loop"));
    options->repeats = repeats;
    return RC_SUCCESS;
}

rc_status rc_options_set_hold(rc_options *options, double samples) {
    RC_REQUIRE(options);
    if (samples != 0 && !(samples >= 1 && samples <= (double)most_rows))
        return RC_FAIL(RC_ERROR_ARGUMENT, "the hold must be finite, and at least 1 sample");
    options->hold = samples;
    return RC_SUCCESS;
}

rc_status rc_options_set_latency(rc_options *options, double samples) {
    RC_REQUIRE(options);
    if (!(fabs(samples) <= (double)most_rows))
        return RC_FAIL(RC_ERROR_ARGUMENT, "the latency must be finite");
    options->latency = samples;
    return RC_SUCCESS;
}

rc_status rc_options_set_nodes(rc_options *options, size_t nodes) {
    RC_REQUIRE(options);
    return set_count(&options->nodes, nodes, 0, RC_MOST_STATES, "the number of nodes");
}

rc_status rc_options_set_resolution(rc_options *options, double resolution) {
    RC_REQUIRE(options);
    if (!(resolution >= 0 && resolution < 1))
        return RC_FAIL(RC_ERROR_ARGUMENT, "the resolution must lie between 0 and 1");
    options->resolution = resolution;
    return RC_SUCCESS;
}
