/* The options as the library reads them. */
#ifndef RC_BASE_OPTIONS_H
#define RC_BASE_OPTIONS_H

#include "base/error.h"
#include "base/sizes.h"

#include <rescap/options.h>
#include <stdbool.h>

/* A count that the user left to the library. */
#define RC_UNSET SIZE_MAX

/* Holds no memory of its own, so assignment copies it. */
struct rc_options {
    size_t lags, horizon, washout; /* or RC_UNSET */
    size_t samples, threads, budget;
    bool samples_given;
    bool washout_open; /* the washout is a simulation's default, which a transient may lengthen */
    uint64_t seed;
    rc_progress_callback progress;
    void *progress_data;
    rc_estimator estimator;
    double ridge; /* or NaN */
    double test_share;
    size_t degrees, max_delays[RC_MOST_DEGREE];
    rc_basis basis;
    double center, scale;
    rc_significance significance;
    double level; /* or 0 */
    rc_definition definition;
    rc_precision precision;
    bool time_variant;
    rc_repairs repairs;
    rc_repeats repeats;
    size_t period;
    double hold;       /* or 0 */
    double latency;    /* or NaN */
    size_t nodes;      /* or 0 */
    double resolution; /* or 0 */

    size_t folds, test_trials, by_channel; /* or 0 */
    double penalty;                        /* or 0 */
};

/* The options given, or the defaults for NULL. */
const rc_options *rc_options_or_defaults(const rc_options *options);

/* Tells the progress callback, from the calling thread only. RC_ERROR_CANCELLED if it says stop. */
rc_status rc_report(const rc_options *options, const char *stage, double fraction);

#endif
