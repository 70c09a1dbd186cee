/* Measuring capacities, and reading the result. */
#ifndef RESCAP_CAPACITY_H
#define RESCAP_CAPACITY_H

#include <rescap/array.h>
#include <rescap/finding.h>
#include <rescap/input.h>
#include <rescap/options.h>
#include <rescap/status.h>
#include <rescap/system.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A result. Immutable, so threads may share it. The calls that make one give the caller
 * ownership, and borrow their other arguments for the length of the call. */
typedef struct rc_capacity rc_capacity;

/** Estimates the memory and forecasting capacities (Gonon, Grigoryeva and Ortega 2020, Definition
 * 3.1) of `states` (rows x N), whose row t has seen row t of the recorded `input`. With several
 * input channels, each lag holds the sum over their independent directions. */
RC_API rc_status rc_capacity_memory(rc_capacity **capacity, const rc_input *input,
                                    const rc_array *states, const rc_options *options);

/** Estimates the information processing capacity (Dambre et al. 2012) of `states` (rows x N). The
 * recorded `input` must be independent from step to step and between channels, or a linear filter
 * of such values. */
RC_API rc_status rc_capacity_ipc(rc_capacity **capacity, const rc_input *input,
                                 const rc_array *states, const rc_options *options);

/** Estimates the capacity of `states` (rows x N) for each column of `targets` (rows x M). */
RC_API rc_status rc_capacity_targets(rc_capacity **capacity, const rc_array *targets,
                                     const rc_array *states, const rc_options *options);

/** The same for several recordings stacked in both arrays: trial i is the next lengths[i] rows. */
RC_API rc_status rc_capacity_trial_targets(rc_capacity **capacity, const rc_array *targets,
                                           const rc_array *states, const size_t *lengths,
                                           size_t trials, const rc_options *options);

/** Drives `system` with a process or a recording, then estimates as rc_capacity_memory does. */
RC_API rc_status rc_capacity_system_memory(rc_capacity **capacity, const rc_system *system,
                                           const rc_input *input, const rc_options *options);

/** Drives `system` with a process or a recording, then estimates as rc_capacity_ipc does. Also
 * measures the Lyapunov exponents when part of the rank stays unexplained. */
RC_API rc_status rc_capacity_system_ipc(rc_capacity **capacity, const rc_system *system,
                                        const rc_input *input, const rc_options *options);

/** The exact memory and forecasting capacities of a stable linear system under a process (Gonon,
 * Grigoryeva and Ortega 2020, Proposition 4.1 and Theorem 4.4). The totals are the infinite sums,
 * even if the curves list only a few lags. */
RC_API rc_status rc_capacity_exact(rc_capacity **capacity, const rc_system *system,
                                   const rc_input *input, const rc_options *options);

/** Frees a result. Accepts NULL. */
RC_API void rc_capacity_free(rc_capacity *capacity);

/** What a result measures. */
typedef enum rc_kind {
    RC_KIND_MEMORY = 0,
    RC_KIND_IPC = 1,
    RC_KIND_TARGETS = 2,
    RC_KIND_TASKS = 3
} rc_kind;

/** What the result measures. */
RC_API rc_kind rc_capacity_kind(const rc_capacity *capacity);

/** The lists of capacities that a result may hold. */
typedef enum rc_curve {
    RC_CURVE_MEMORY = 0,    /**< by lag, from 0 */
    RC_CURVE_FORECAST = 1,  /**< by lag, from 1 */
    RC_CURVE_TARGETS = 2,   /**< by listed IPC target, or by column of supplied targets */
    RC_CURVE_DEGREE = 3,    /**< IPC by total degree, from 1 to the highest tried */
    RC_CURVE_DELAY = 4,     /**< IPC by a target's longest delay, from 0 */
    RC_CURVE_VARIABLES = 5, /**< IPC by the number of factors in a target, from 1 */
    RC_CURVE_BLOCKS = 6,    /**< under drift, the totals of consecutive stretches of equally many
                                 rows; its own total is their median */
    RC_CURVE_TRIALS = 7 /**< where trials differ in level, the total of each, or NaN for one that
                             is too short; its own total is their median */
} rc_curve;

/** The total of a curve; the four curves of an IPC share one. NaN if the result has no such curve.
 */
RC_API double rc_capacity_total(const rc_capacity *capacity, rc_curve curve);

/** The standard error of an estimated total, or the error estimate of an exact one. NaN if the
 * estimator gives none. */
RC_API double rc_capacity_total_error(const rc_capacity *capacity, rc_curve curve);

/** The lower end of a total's interval: the 95% interval of an estimate, or the range of possible
 * values of an exact total. It includes what a recording cannot show, such as lags beyond the curve
 * and targets too weak to list, unless the lags or the window were given. NaN if there is none. */
RC_API double rc_capacity_low(const rc_capacity *capacity, rc_curve curve);

/** The upper end of that interval. */
RC_API double rc_capacity_high(const rc_capacity *capacity, rc_curve curve);

/** 1 if a total is only known to be "at least" `low`, and otherwise 0. That is so if `high` is the
 * `bound` (RC_FIGURE_BOUND), and the interval is wider than 5% of it. */
RC_API int rc_interval_is_open(double low, double high, double bound);

/** The number of points in a curve; 0 if the result has no such curve. */
RC_API size_t rc_capacity_length(const rc_capacity *capacity, rc_curve curve);

/** The points of a curve, borrowed from the result; NULL if the result has no such curve. */
RC_API const double *rc_capacity_values(const rc_capacity *capacity, rc_curve curve);

/** The error of each point, borrowed from the result; NULL if the estimator gives none. */
RC_API const double *rc_capacity_errors(const rc_capacity *capacity, rc_curve curve);

/** The memory or forecasting curve of one input channel alone, as long as that curve, and borrowed
 * from the result. NULL if there is no such channel or curve. The curves of independent channels
 * add up to the result's. */
RC_API const double *rc_capacity_by_input(const rc_capacity *capacity, rc_curve curve,
                                          size_t channel);

/** One factor of an IPC target: the polynomial of this degree in z_channel[t - delay]. */
typedef struct rc_factor {
    uint32_t channel, delay, degree;
} rc_factor;

/** The factors of point `target` of RC_CURVE_TARGETS, by rising delay, borrowed from the result.
 * Sets `*count` to their number. NULL and 0 if there is no such target. */
RC_API const rc_factor *rc_capacity_factors(const rc_capacity *capacity, size_t target,
                                            size_t *count);

/** Single numbers that say how a result was made and what limits it. Counts are exact. */
typedef enum rc_figure {
    RC_FIGURE_RANK = 0,      /**< independent directions in the states */
    RC_FIGURE_STATES = 1,    /**< state channels given */
    RC_FIGURE_ROWS = 2,      /**< rows used */
    RC_FIGURE_WASHOUT = 3,   /**< rows left out at the start of each trial */
    RC_FIGURE_TARGETS = 4,   /**< targets evaluated */
    RC_FIGURE_CONDITION = 5, /**< estimated condition number of the scaled states */
    RC_FIGURE_FLOOR = 6,     /**< mean raw capacity of a target unrelated to the states */
    RC_FIGURE_CHANCE = 7, /**< memory: 1 in 100 lags with no memory is above this; IPC: the smallest
                             capacity that can be detected */
    RC_FIGURE_SPECTRAL_BOUND = 8,   /**< of each total, Theorem 3.4 (iii) */
    RC_FIGURE_GERSHGORIN_BOUND = 9, /**< of each total, Theorem 3.4 (ii) */
    RC_FIGURE_TOEPLITZ_BOUND = 10,  /**< of the sum of the listed memory lags only, (6.15) */
    RC_FIGURE_UNEXPLAINED = 11,     /**< share of the rank that the IPC does not account for */
    RC_FIGURE_NOISE = 12,           /**< share of the rank that differs between repeated trials */
    RC_FIGURE_LYAPUNOV = 13,        /**< largest Lyapunov exponent under the input, per step */
    RC_FIGURE_LOCAL_LYAPUNOV = 14,  /**< mean log of the Jacobian's largest singular value */
    RC_FIGURE_BOUND = 15,           /**< the upper bound of the total */
    RC_FIGURE_HOLD = 16,            /**< samples in a step of a trace that was folded */
    RC_FIGURE_LATENCY = 17,         /**< samples from such a step to its response */
    RC_FIGURE_NODES = 18,           /**< values kept of each such step and channel */
    RC_FIGURE_RANK_LOW = 19,        /**< the lowest possible rank of a rounded model */
    RC_FIGURE_RANK_HIGH = 20        /**< the highest */
} rc_figure;

/** One figure; NaN if it does not apply to this result. */
RC_API double rc_capacity_figure(const rc_capacity *capacity, rc_figure figure);

/** What may limit a result. */
typedef enum rc_limit {
    RC_LIMIT_LAGS = 1,              /**< the curve or the window ends before the capacity does */
    RC_LIMIT_BUDGET = 2,            /**< the search ran out of budget */
    RC_LIMIT_SAMPLES = 4,           /**< there are too few rows to detect the rest */
    RC_LIMIT_NOISE = 8,             /**< the states contain noise */
    RC_LIMIT_FADING_MEMORY = 16,    /**< the system does not forget its initial state */
    RC_LIMIT_CONDITIONING = 32,     /**< directions of the states are lost in rounding, or nearly */
    RC_LIMIT_CORRELATED_INPUT = 64, /**< the totals include the input's own memory */
    RC_LIMIT_DRIFT = 128            /**< stretches of the recording disagree */
} rc_limit;

/** The rc_limit values that apply, combined by bitwise or. */
RC_API uint32_t rc_capacity_limits(const rc_capacity *capacity);

/** The method and convention used, in one line of plain words. Borrowed from the result. */
RC_API const char *rc_capacity_method(const rc_capacity *capacity);

/** What limits the result, and why a search stopped, in plain words: one note a line, each ending
 * in a newline. May be empty. Borrowed from the result. */
RC_API const char *rc_capacity_notes(const rc_capacity *capacity);

/** What the examination of the recording found, borrowed from the result. Sets `*count` to the
 * number of findings. */
RC_API const rc_finding *rc_capacity_findings(const rc_capacity *capacity, size_t *count);

/** The best affine readout of z_channel[t - lag] in a memory estimate, equations (6.3) and (6.4);
 * a negative lag forecasts. Fills `weights` (a vector of N) and `*offset`. */
RC_API rc_status rc_capacity_readout(const rc_capacity *capacity, size_t channel, ptrdiff_t lag,
                                     const rc_buffer *weights, double *offset);

#ifdef __cplusplus
}
#endif
#endif
