/* The same system in other coordinates (Gonon, Grigoryeva and Ortega 2020, section 2). */
#ifndef RESCAP_MORPHISM_H
#define RESCAP_MORPHISM_H

#include <rescap/input.h>
#include <rescap/system.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Writes the image of `state` to `image`, which does not overlap it. Both are borrowed. Return
 * non-zero to fail. */
typedef int (*rc_map_callback)(void *data, const double *state, double *image);

/** `base` transformed by f(x) = M x + shift, with its initial state, noise and readout: (2.3) and
 * (2.4). `matrix` is the invertible M (N x N); `shift` is a vector of N, or NULL. Both are copied.
 * A linear system stays linear. */
RC_API rc_status rc_system_through_affine(rc_system **system, const rc_system *base,
                                          const rc_array *matrix, const rc_array *shift);

/** `base` transformed by a bijection of its N states. `data` and `destroy` are as in
 * rc_system_callback. */
RC_API rc_status rc_system_through_bijection(rc_system **system, const rc_system *base,
                                             rc_map_callback forward, rc_map_callback inverse,
                                             void *data, rc_destructor destroy);

/** `base` transformed by f(x) = Gamma^(-1/2) (x - mu), so that its states have zero mean and unit
 * covariance under `input` (Proposition 2.5). The moments are those of a simulation, which the
 * options' samples, washout and seed define. Linearly dependent states are refused. */
RC_API rc_status rc_system_standardized(rc_system **system, const rc_system *base,
                                        const rc_input *input, const rc_options *options);

/** Tests Definition 2.2 for `map`, from the states of `first` to those of `second`, at the states
 * that `first` visits under `series` (rows x channels, borrowed), with noise left out. Sets the
 * largest errors in system equivariance and in readout invariance (0 if neither has a readout),
 * each relative to the largest value compared. A morphism leaves both at rounding level. */
RC_API rc_status rc_system_test_morphism(const rc_system *first, const rc_system *second,
                                         rc_map_callback map, void *data, const rc_array *series,
                                         double *equivariance, double *invariance,
                                         const rc_options *options);

#ifdef __cplusplus
}
#endif
#endif
