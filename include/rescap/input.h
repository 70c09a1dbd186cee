/* What drives a system: a stationary process or a recording. */
#ifndef RESCAP_INPUT_H
#define RESCAP_INPUT_H

#include <rescap/array.h>
#include <rescap/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Immutable, so threads may share it. The constructors give the caller ownership. */
typedef struct rc_input rc_input;

/** Independent values, uniform on [low, high), in each of `channels` channels. */
RC_API rc_status rc_input_uniform(rc_input **input, size_t channels, double low, double high);

/** Independent Gaussian values in each of `channels` channels. */
RC_API rc_status rc_input_gaussian(rc_input **input, size_t channels, double mean,
                                   double deviation);

/** z[t] = sum ar[i] z[t-1-i] + e[t] + sum ma[j] e[t-1-j], with Gaussian innovations e of standard
 * deviation `deviation`, started in its stationary state. `ar` (p) and `ma` (q) are copied. */
RC_API rc_status rc_input_arma(rc_input **input, const double *ar, size_t p, const double *ma,
                               size_t q, double deviation);

/** A process known only by its autocovariance at lags 0 to length - 1 (copied), zero beyond. */
RC_API rc_status rc_input_covariance(rc_input **input, const double *autocovariance, size_t length);

/** A recorded series (rows x channels, copied). It may hold NaN for missing values, which the
 * estimators set aside and the other calls refuse. */
RC_API rc_status rc_input_recording(rc_input **input, const rc_array *series);

/** Several recordings stacked in `series` (copied): trial i is the next lengths[i] rows. Lags never
 * cross a border between trials. */
RC_API rc_status rc_input_trials(rc_input **input, const rc_array *series, const size_t *lengths,
                                 size_t trials);

/** Frees an input. Accepts NULL. */
RC_API void rc_input_free(rc_input *input);

/** The number of channels. */
RC_API size_t rc_input_channels(const rc_input *input);

/** The number of recorded rows; 0 for a process. */
RC_API size_t rc_input_rows(const rc_input *input);

/** Fills `series` (rows x channels) with a sample of a process, or the start of a recording. The
 * same seed gives the same values, and a shorter sample is the start of a longer one. */
RC_API rc_status rc_input_sample(const rc_input *input, uint64_t seed, const rc_buffer *series);

/** Fills the vector `values` with the autocovariance of one channel at lags 0, 1, ... It is exact
 * for a process. For a recording it is the usual estimate, the sum of the products within trials
 * over the number of rows, and exactly zero from the lag at which it is no longer significant. */
RC_API rc_status rc_input_autocovariance(const rc_input *input, size_t channel,
                                         const rc_buffer *values);

/** Fills the vector `density` with the spectral density of one channel (Gonon, Grigoryeva and
 * Ortega 2020, (3.7)) at the vector of `frequencies` (borrowed; in radians per step). */
RC_API rc_status rc_input_spectrum(const rc_input *input, size_t channel,
                                   const rc_array *frequencies, const rc_buffer *density);

/** The bounds of Theorem 3.4 for one state; multiply by the rank. `spectral` and `gershgorin` bound
 * the total memory and forecasting capacities. `toeplitz` bounds only the sum over lags 0 to
 * `lags`. All are 1 for white input (Corollary 3.5). Any of the three may be NULL. */
RC_API rc_status rc_input_bounds(const rc_input *input, size_t lags, double *spectral,
                                 double *gershgorin, double *toeplitz);

#ifdef __cplusplus
}
#endif
#endif
