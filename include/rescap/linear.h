/* The structure of a linear system x[t] = A x[t-1] + C z[t], after section 4 of Gonon, Grigoryeva
 * and Ortega (2020). A and C include the system's scaling and leak. A system that is not linear
 * gets RC_ERROR_UNSUPPORTED. Its capacities come from rc_capacity_exact. */
#ifndef RESCAP_LINEAR_H
#define RESCAP_LINEAR_H

#include <rescap/array.h>
#include <rescap/capacity.h>
#include <rescap/input.h>
#include <rescap/options.h>
#include <rescap/status.h>
#include <rescap/system.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Fills `matrix` (N x N channels) with R(A, C) = (C | AC | ... | A^(N-1) C). Its rank in floating
 * point is unreliable beyond a few dozen states: use the calls below. */
RC_API rc_status rc_linear_controllability_matrix(const rc_system *system, const rc_buffer *matrix,
                                                  const rc_options *options);

/** Sets `*rank` to the rank of R(A, C) in exact arithmetic, taking each double as the rational
 * number that it is. The system may be unstable. */
RC_API rc_status rc_linear_exact_rank(const rc_system *system, size_t *rank,
                                      const rc_options *options);

/** Which modes the input reaches. Immutable, so threads may share it. */
typedef struct rc_controllability rc_controllability;

/** Why the input misses a mode (Proposition 4.3). */
typedef enum rc_miss {
    RC_MISS_UNCONNECTED = 0, /**< no path leads from the input to the mode's states */
    RC_MISS_REPEATED = 1,    /**< another mode has the same pole */
    RC_MISS_ORTHOGONAL = 2,  /**< the weights have no component along the mode */
    RC_MISS_ROUNDING = 3,    /**< reached in exact arithmetic, but only by rounding errors */
    RC_MISS_UNKNOWN = 4 /**< a large, defective system hides which mode it is; the pole is NaN */
} rc_miss;

/** A mode that the input misses: its pole, and why. */
typedef struct rc_mode {
    double real, imaginary;
    rc_miss cause;
} rc_mode;

/** Analyses `system` (borrowed), stable or not. The caller owns the result. */
RC_API rc_status rc_controllability_create(rc_controllability **controllability,
                                           const rc_system *system, const rc_options *options);

/** Frees an analysis. Accepts NULL. */
RC_API void rc_controllability_free(rc_controllability *controllability);

/** The rank of the intended model, at the resolution of its entries. If a gap separates the modes
 * that only rounding reaches from the others, it leaves them out; otherwise it is the exact rank.
 * It is the memory capacity under white noise (Theorem 4.4). */
RC_API size_t rc_controllability_rank(const rc_controllability *controllability);

/** The lowest possible rank of the intended model: the modes that no rounding can have made. */
RC_API size_t rc_controllability_low(const rc_controllability *controllability);

/** The highest, which is the exact rank. */
RC_API size_t rc_controllability_high(const rc_controllability *controllability);

/** The relative rounding of the entries, as stated in the options or as found from them. */
RC_API double rc_controllability_resolution(const rc_controllability *controllability);

/** The smallest relative change in A and C, from 0 to 1, that makes the input miss one more of its
 * poles, with the states in balanced units. Above about 200 states, and if there is no such gap, it
 * is an estimate of the order of magnitude. */
RC_API double rc_controllability_margin(const rc_controllability *controllability);

/** The N - rank modes that the input misses, borrowed from the analysis. Sets `*count`. */
RC_API const rc_mode *rc_controllability_missed(const rc_controllability *controllability,
                                                size_t *count);

/** Makes the reduced system (4.8), with `rank` states and no noise, owned by the caller. Unless it
 * is NULL, fills `basis` (N x N) with an orthogonal matrix. Its first `rank` columns are the
 * injection, their transpose is the projection, and the other columns span the kernel (4.7) of the
 * state covariance. A system of rank 0 has no reduction. */
RC_API rc_status rc_linear_reduce(rc_system **reduced, const rc_system *system,
                                  const rc_buffer *basis, const rc_options *options);

/** Fills `covariance` (N x N) with the stationary covariance of the states of a stable system under
 * a process, state noise included. */
RC_API rc_status rc_linear_covariance(const rc_system *system, const rc_input *input,
                                      const rc_buffer *covariance, const rc_options *options);

/** Fills `vectors` (rank x past + future) with the orthonormal vectors B_i of Proposition 4.1, one
 * a row, for a stable system without noise under a process of one channel. With no `future` they
 * are those of (4.2), with entries j = 1 to past; otherwise those of (4.4), with entries j = 1 -
 * past to future. H is truncated alike. The rows are given up to a common orthogonal
 * transformation, which changes neither (4.3) nor (4.5). */
RC_API rc_status rc_linear_memory_vectors(const rc_system *system, const rc_input *input,
                                          size_t past, size_t future, const rc_buffer *vectors,
                                          const rc_options *options);

/** The Fisher memory curve of a stable system (Ganguli, Huh and Sompolinsky 2008), as the memory
 * curve of a result that the caller owns: J(k) = (A^k C)^T G^-1 A^k C, where G is the covariance
 * that the noise alone gives the states. A system without any noise is given a deviation of 1 on
 * each state. J(k) is a signal-to-noise ratio, and may exceed 1. */
RC_API rc_status rc_capacity_fisher(rc_capacity **capacity, const rc_system *system,
                                    const rc_options *options);

/** Makes a system of `states` states and one channel, owned by the caller, whose memory capacity
 * under white noise is `capacity`. That many states are uncorrelated and the others repeat them, so
 * a simulation shows the same capacity. The spectral radius `radius`, in [0, 1), shapes the curve:
 * 0 gives a delay line, and more spreads the memory over longer lags. */
RC_API rc_status rc_linear_design(rc_system **system, size_t states, size_t capacity,
                                  double radius);

#ifdef __cplusplus
}
#endif
#endif
