/* Ready-made systems: random reservoirs, and the models of the literature. */
#ifndef RESCAP_MODELS_H
#define RESCAP_MODELS_H

#include <rescap/system.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Kinds of matrix. */
typedef enum rc_generator {
    RC_GENERATOR_GAUSSIAN = 0,   /**< standard Gaussian entries */
    RC_GENERATOR_UNIFORM = 1,    /**< entries uniform on [-1, 1) */
    RC_GENERATOR_SPARSE = 2,     /**< Gaussian entries at random places, and zeros elsewhere */
    RC_GENERATOR_ORTHOGONAL = 3, /**< uniform among the orthogonal matrices */
    RC_GENERATOR_CYCLE = 4,      /**< weight 1 from each node to the next, in a ring */
    RC_GENERATOR_DELAY_LINE = 5, /**< the same, but the last node leads nowhere */
    RC_GENERATOR_DIAGONAL = 6    /**< a diagonal uniform on [-1, 1) */
} rc_generator;

/** Fills `matrix`, which must be square for all but the first three generators. `density` is the
 * probability of each entry of a sparse matrix, or 0 for ten in each row; the others ignore it. */
RC_API rc_status rc_generate(rc_generator generator, double density, uint64_t seed,
                             const rc_buffer *matrix);

/** A tanh network whose matrix is that of rc_generate at the spectral radius `radius`, and whose
 * input weights are uniform on +-`input_scale`. A delay line has no spectral radius: its links have
 * the weight `radius`, and each channel enters with weight `input_scale` at one node, evenly
 * spaced. */
RC_API rc_status rc_system_reservoir(rc_system **system, rc_generator generator, size_t states,
                                     size_t channels, double radius, double input_scale,
                                     uint64_t seed);

/** The Gray-Scott reaction-diffusion system (Dambre et al. 2012, section 3.4), which holds each
 * input for `period` units of time and starts at its non-trivial steady state. Its states are
 * `probes` x `probes` readings of a periodic grid of `cells` x `cells`, 0.4 apart. `rates` is the
 * vector (d_a, d_b, f, k), copied. With 0, 0 and NULL they are the paper's: 100, 5 and (0.01, 0.02,
 * 0.022, 0.02). The paper's periods are 4 to 40, and `input_scale` is its iota. */
RC_API rc_status rc_system_gray_scott(rc_system **system, double period, double input_scale,
                                      size_t cells, size_t probes, const rc_array *rates,
                                      uint64_t seed);

/** The driven logistic map x[t] = (growth + input_scale z[t]) x[t-1] (1 - x[t-1]), from x = 0.3. */
RC_API rc_status rc_system_logistic(rc_system **system, double growth, double input_scale);

/** A time-delay reservoir: the one node x' = -x + feedback f(x(t - delay) + m(t) z + phase).
 * It is read at `nodes` moments of each delay, `separation` response times apart, and the mask m
 * is uniform on +-`input_scale` at each. For a start, take 50 nodes, the sine, and 0.9, 0.5, 0.3
 * and 1 for the four numbers. */
RC_API rc_status rc_system_time_delay(rc_system **system, size_t nodes, rc_activation activation,
                                      double feedback, double input_scale, double phase,
                                      double separation, uint64_t seed);

#ifdef __cplusplus
}
#endif
#endif
