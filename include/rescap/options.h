/* Options of a call. NULL stands for the defaults everywhere, and a call ignores the options that
 * do not concern it. Threads may share options as long as none of them calls a setter. */
#ifndef RESCAP_OPTIONS_H
#define RESCAP_OPTIONS_H

#include <rescap/status.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rc_options rc_options;

/** How a capacity is estimated from a recording. */
typedef enum rc_estimator {
    RC_ESTIMATOR_CORRECTED = 0, /**< free of finite-sample bias; IPC omits insignificant targets */
    RC_ESTIMATOR_RAW = 1,       /**< in-sample R^2 of every target, with nothing omitted */
    RC_ESTIMATOR_HELD_OUT = 2   /**< memory only: squared correlation of a ridge readout's output
                                     with its target, on rows that it was not fitted to */
} rc_estimator;

/** The test that separates a capacity from chance in the corrected IPC. */
typedef enum rc_significance {
    RC_SIGNIFICANCE_AUTOMATIC = 0,   /**< JOINT where it finds more, otherwise ONE_PASS */
    RC_SIGNIFICANCE_ONE_PASS = 1,    /**< each target against its own bias */
    RC_SIGNIFICANCE_JOINT = 2,       /**< against what the accepted targets leave unexplained */
    RC_SIGNIFICANCE_CHI_SQUARED = 3, /**< Dambre et al. (2012), section 3.2; keeps the bias */
    RC_SIGNIFICANCE_SURROGATES = 4   /**< against shuffled input; keeps the bias */
} rc_significance;

/** The polynomials from which IPC targets are made. */
typedef enum rc_basis {
    RC_BASIS_AUTOMATIC = 0,  /**< chosen for each channel from its values */
    RC_BASIS_LEGENDRE = 1,   /**< for uniform input */
    RC_BASIS_HERMITE = 2,    /**< for Gaussian input */
    RC_BASIS_EMPIRICAL = 3,  /**< made orthogonal for the values as recorded */
    RC_BASIS_CATEGORICAL = 4 /**< for tokens, as ids or one-hot rows */
} rc_basis;

/** The two definitions of capacity in Dambre et al. (2012). */
typedef enum rc_definition {
    RC_DEFINITION_COVARIANCE = 0, /**< section 2: the readout has an intercept */
    RC_DEFINITION_UNCENTRED = 1   /**< equation (1.10): it has none */
} rc_definition;

/** The arithmetic of the IPC's inner loop. Whitening and sums are always in double. */
typedef enum rc_precision {
    RC_PRECISION_SINGLE = 0,
    RC_PRECISION_DOUBLE = 1
} rc_precision;

/** Whether the faults of a recording are repaired. The raw estimator repairs none. */
typedef enum rc_repairs {
    RC_REPAIRS_AUTOMATIC = 0, /**< repair what leaves no doubt, and refuse what would be a guess */
    RC_REPAIRS_NONE = 1       /**< measure the rows as they are; missing values are refused */
} rc_repairs;

/** How a recorded input repeats itself. */
typedef enum rc_repeats {
    RC_REPEATS_AUTOMATIC = 0, /**< found from the input */
    RC_REPEATS_NONE = 1,      /**< every row is new */
    RC_REPEATS_TRIALS = 2,    /**< each trial plays the same stimulus from its start */
    RC_REPEATS_LOOP = 3       /**< each trial plays a stimulus again and again */
} rc_repeats;

/** Is told, on the calling thread, that `fraction` (0 to 1) of the named stage is done. Return
 * non-zero to cancel the call. `stage` is borrowed for the length of the callback. */
typedef int (*rc_progress_callback)(void *data, const char *stage, double fraction);

/** Makes default options, owned by the caller. */
RC_API rc_status rc_options_create(rc_options **options);

/** Frees options. Accepts NULL. */
RC_API void rc_options_free(rc_options *options);

/** The memory curve covers lags 0 to `lags`. Default: as many as cover the curve. */
RC_API rc_status rc_options_set_lags(rc_options *options, size_t lags);

/** The forecasting curve covers lags 1 to `horizon`. Default: as many as cover the curve when it is
 * estimated (one for white input), and the number of lags when it is exact. */
RC_API rc_status rc_options_set_horizon(rc_options *options, size_t horizon);

/** Leaves out the first rows of each trial. At least the longest delay is always left out.
 * Default: as many as a transient takes; for a simulation, at least 1000 or a tenth of the samples
 * that it chooses. */
RC_API rc_status rc_options_set_washout(rc_options *options, size_t rows);

/** How many steps a simulation runs after its washout. Default: 10,000, multiplied by 4 until it is
 * enough for the slowest states, up to 640,000 steps or 2e7 values. */
RC_API rc_status rc_options_set_samples(rc_options *options, size_t samples);

/** Seeds a simulation's input and noise, and surrogates. Default: 0. */
RC_API rc_status rc_options_set_seed(rc_options *options, uint64_t seed);

/** The most threads to use; results do not depend on it. Default, or 0: the processors that the
 * process may use within its CPU quota, or OMP_NUM_THREADS if that is fewer. */
RC_API rc_status rc_options_set_threads(rc_options *options, size_t threads);

/** Reports progress to `callback`, or to nobody if it is NULL. `data` is borrowed for as long as
 * the options are used. */
RC_API rc_status rc_options_set_progress(rc_options *options, rc_progress_callback callback,
                                         void *data);

/** Default: RC_ESTIMATOR_CORRECTED. */
RC_API rc_status rc_options_set_estimator(rc_options *options, rc_estimator estimator);

/** The held-out estimator's penalty on the squared weights, added to the sum of squared errors.
 * Default: 1e-8 on the weights of states that have unit variance, so that their units do not
 * matter. */
RC_API rc_status rc_options_set_ridge(rc_options *options, double penalty);

/** The share of the rows, taken from the end, that the held-out estimator or a task scores.
 * Default: 0.2. */
RC_API rc_status rc_options_set_test_share(rc_options *options, double share);

/** The IPC's window: targets of total degree d reach back at most delays[d - 1] steps. `delays`
 * (`degrees` long) is copied. Default, or with no degrees: search for the targets. */
RC_API rc_status rc_options_set_max_delays(rc_options *options, const size_t *delays,
                                           size_t degrees);

/** The search stops once it has evaluated this many targets. Default: 1,000,000. */
RC_API rc_status rc_options_set_budget(rc_options *options, size_t targets);

/** Sets the polynomials. A positive `scale` declares the distribution of each input channel:
 * uniform on center +- scale for Legendre, or Gaussian with that mean and standard deviation for
 * Hermite. With scale 0 both are fitted. An input that clearly has another distribution is refused.
 */
RC_API rc_status rc_options_set_basis(rc_options *options, rc_basis basis, double center,
                                      double scale);

/** Sets the test, and its level; 0 takes the test's default. The level is the false discovery
 * rate of each degree (default 0.01), but for the chi-squared test it is the paper's p (1e-4),
 * and for surrogates the chance that a degree lists any false target (0.05, by 19 shuffles). */
RC_API rc_status rc_options_set_significance(rc_options *options, rc_significance test,
                                             double level);

/** Concerns IPC and supplied targets. Default: RC_DEFINITION_COVARIANCE. */
RC_API rc_status rc_options_set_definition(rc_options *options, rc_definition definition);

/** Default: RC_PRECISION_SINGLE, with an error of about 1e-7 for each target. In a search, or on
 * 30,000 rows or more, the corrected estimator multiplies in 16 bits. The error is then up to about
 * 5e-4 / sqrt(rows), far below the sampling error. */
RC_API rc_status rc_options_set_precision(rc_options *options, rc_precision precision);

/** Default: RC_REPAIRS_AUTOMATIC. */
RC_API rc_status rc_options_set_repairs(rc_options *options, rc_repairs repairs);

/** Declares the repeats of a recorded input. `period` is the number of rows in a loop, and
 * otherwise 0. Default: RC_REPEATS_AUTOMATIC. */
RC_API rc_status rc_options_set_repeats(rc_options *options, rc_repeats repeats, size_t period);

/** The samples of a trace in each step of its input, which need not be an integer. 1 turns
 * folding off. Default, or 0: found from the input. */
RC_API rc_status rc_options_set_hold(rc_options *options, double samples);

/** The samples from the start of a step to the start of its response in a trace. Default: found
 * from the trace. */
RC_API rc_status rc_options_set_latency(rc_options *options, double samples);

/** How many values are kept of each step and channel of a trace. Default, or 0: all its samples,
 * but at most one state for 10 steps. */
RC_API rc_status rc_options_set_nodes(rc_options *options, size_t nodes);

/** The relative size of the rounding in a linear model's entries, such as 6e-8 for single precision
 * or 5e-4 for four digits. Default, or 0: found from the entries. */
RC_API rc_status rc_options_set_resolution(rc_options *options, double resolution);

#ifdef __cplusplus
}
#endif
#endif
