/* Driven dynamical systems x[t] = F(x[t-1], z[t]), with an optional readout y = W^T x + a. */
#ifndef RESCAP_SYSTEM_H
#define RESCAP_SYSTEM_H

#include <rescap/array.h>
#include <rescap/options.h>
#include <rescap/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Immutable, so threads may share it. The constructors give the caller ownership. One that is made
 * from a `base` shares what it needs of it, so the two may be freed in any order. */
typedef struct rc_system rc_system;

/** x[t] = A x[t-1] + C z[t]. `matrix` is A (N x N), whose entry (i, j) is the weight from j to i;
 * `weights` is C (N x channels). Both are copied. */
RC_API rc_status rc_system_linear(rc_system **system, const rc_array *matrix,
                                  const rc_array *weights);

/** rc_system_linear for a matrix in compressed rows. It saves only storage: a dense matrix
 * that is mostly zeros runs as fast. */
RC_API rc_status rc_system_sparse(rc_system **system, const rc_sparse *matrix,
                                  const rc_array *weights);

/** rc_system_linear for a complex A and C, each given as its real and its imaginary part. An
 * imaginary part may be NULL. Unless both are, the system has 2 N real states: the real and then
 * the imaginary part of each complex one. */
RC_API rc_status rc_system_complex(rc_system **system, const rc_array *matrix,
                                   const rc_array *imaginary_matrix, const rc_array *weights,
                                   const rc_array *imaginary_weights);

/** rc_system_complex for a diagonal A, given as the vector of its N `poles`. It forms no N x N
 * matrix. */
RC_API rc_status rc_system_diagonal(rc_system **system, const rc_array *poles,
                                    const rc_array *imaginary_poles, const rc_array *weights,
                                    const rc_array *imaginary_weights);

/** Ways from continuous to discrete time. */
typedef enum rc_rule {
    RC_RULE_HOLD = 0,    /**< zero-order hold: exact for an input that is held during a step */
    RC_RULE_BILINEAR = 1 /**< the trapezoidal rule of Tustin, as in S4 */
} rc_rule;

/** The network `base` with its A (as scaled) and C taken for those of dx/dt = A x + C z, and
 * replaced by those of one `step` of time. Any neurons, leak and noise act on the new ones. Ranks
 * and poles come from the continuous system, so the step adds no rounding to them. */
RC_API rc_status rc_system_with_step(rc_system **system, const rc_system *base, double step,
                                     rc_rule rule);

/** Writes F(state, input) to `next`, which overlaps neither. All are borrowed. Return non-zero to
 * fail. It must depend on its arguments alone, since it is also called off the trajectory. */
typedef int (*rc_state_callback)(void *data, const double *state, const double *input,
                                 double *next);

/** Releases the `data` of a callback. */
typedef void (*rc_destructor)(void *data);

/** Any state map. It starts from the vector `initial` (N, copied), or from zero if that is NULL.
 * `destroy`, unless NULL, is called once, when nothing needs `data` any more; if this call fails,
 * `data` stays yours. Sharing the system between threads is as safe as the callback. */
RC_API rc_status rc_system_callback(rc_system **system, size_t states, size_t channels,
                                    const rc_array *initial, rc_state_callback map, void *data,
                                    rc_destructor destroy);

/** A neuron's output for the net input s. */
typedef enum rc_activation {
    RC_ACTIVATION_IDENTITY = 0,    /**< s */
    RC_ACTIVATION_TANH = 1,        /**< tanh s */
    RC_ACTIVATION_SIGMOID = 2,     /**< 1 / (1 + exp(-s)) */
    RC_ACTIVATION_RELU = 3,        /**< max(s, 0) */
    RC_ACTIVATION_SINE = 4,        /**< sin s */
    RC_ACTIVATION_MACKEY_GLASS = 5 /**< s / (1 + s^2) */
} rc_activation;

/** The echo state network x[t] = (1 - leak) x[t-1] + leak f(A x[t-1] + C z[t] + bias), with the A
 * and C of `base`, which is a linear system or another network. `leak` is in (0, 1]. `bias` is a
 * vector of N or a single value (copied), or NULL for none. With the identity it is linear. */
RC_API rc_status rc_system_with_neurons(rc_system **system, const rc_system *base,
                                        rc_activation activation, double leak,
                                        const rc_array *bias);

/** The network `base` with a leak for each neuron: `leaks` is a vector of N in (0, 1], copied.
 * rc_system_with_neurons replaces them, so call it first. */
RC_API rc_status rc_system_with_leaks(rc_system **system, const rc_system *base,
                                      const rc_array *leaks);

/** Measures of the size of a matrix. */
typedef enum rc_scale {
    RC_SCALE_SPECTRAL_RADIUS = 0, /**< the largest modulus of an eigenvalue */
    RC_SCALE_SINGULAR_VALUE = 1   /**< the largest singular value */
} rc_scale;

/** The network `base` with its matrix A multiplied so that its `measure` is `value`. The entries
 * are kept as they were given, so scaling never changes a controllability rank by rounding. */
RC_API rc_status rc_system_with_scale(rc_system **system, const rc_system *base, rc_scale measure,
                                      double value);

/** `base` with independent Gaussian noise of standard deviation `deviation` added to each state
 * after each step, in place of any that it had. */
RC_API rc_status rc_system_with_noise(rc_system **system, const rc_system *base, double deviation);

/** The same with a standard deviation for each state: `deviations` is a vector of N, copied. */
RC_API rc_status rc_system_with_noise_deviations(rc_system **system, const rc_system *base,
                                                 const rc_array *deviations);

/** The same for noise with this `covariance` (N x N, copied), which may be singular. */
RC_API rc_status rc_system_with_noise_covariance(rc_system **system, const rc_system *base,
                                                 const rc_array *covariance);

/** `base` as an observer sees it. The states of the new system are y = H x + v, and capacities and
 * simulations are of those. `matrix` is H (outputs x N, copied), or NULL for the identity; v is
 * independent Gaussian noise of standard deviation `noise`, which does not affect the dynamics. */
RC_API rc_status rc_system_observed(rc_system **system, const rc_system *base,
                                    const rc_array *matrix, double noise);

/** The same for an observer of `count` states, listed in `nodes` (copied) and counted from 0. */
RC_API rc_status rc_system_observed_at(rc_system **system, const rc_system *base,
                                       const size_t *nodes, size_t count, double noise);

/** `base` with the readout y = W^T x + a. `weights` is W (N x outputs, or a vector of N for one
 * output); `offsets` is the vector a, or NULL for zero. Both are copied. Capacities are still
 * those of the states: for those of the outputs, use rc_system_observed. */
RC_API rc_status rc_system_with_readout(rc_system **system, const rc_system *base,
                                        const rc_array *weights, const rc_array *offsets);

/** Frees a system. Accepts NULL. */
RC_API void rc_system_free(rc_system *system);

/** The number of states that can be observed. */
RC_API size_t rc_system_states(const rc_system *system);

/** The number of input channels. */
RC_API size_t rc_system_channels(const rc_system *system);

/** The number of outputs of the readout; 0 if there is none. */
RC_API size_t rc_system_outputs(const rc_system *system);

/** Fills `matrix` (N x N) with a network's A, as scaled and before any leak, and `weights` (N x
 * channels) with its C. Either may be NULL. */
RC_API rc_status rc_system_matrices(const rc_system *system, const rc_buffer *matrix,
                                    const rc_buffer *weights);

/** Drives the system from its initial state with `series` (rows x channels, borrowed), and fills
 * `states` (rows x N). The options give the seed of the noise, the threads and the progress. */
RC_API rc_status rc_system_run(const rc_system *system, const rc_array *series,
                               const rc_buffer *states, const rc_options *options);

#ifdef __cplusplus
}
#endif
#endif
