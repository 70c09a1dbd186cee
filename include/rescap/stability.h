/* Whether a system forgets where it started. */
#ifndef RESCAP_STABILITY_H
#define RESCAP_STABILITY_H

#include <rescap/input.h>
#include <rescap/system.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Measures, in a simulation that the options' samples, washout and seed define, the `largest`
 * Lyapunov exponent per step, and the mean log of the Jacobian's largest singular value, `local`
 * (Dambre et al. 2012, section 3.1). Either may be NULL. */
RC_API rc_status rc_system_lyapunov(const rc_system *system, const rc_input *input, double *largest,
                                    double *local, const rc_options *options);

/** The evidence for or against the echo state property, and the meaning of the rate in each case.
 */
typedef enum rc_evidence {
    RC_EVIDENCE_SPECTRAL_RADIUS = 0, /**< proof for a linear system: that radius, leak included */
    RC_EVIDENCE_CONTRACTION = 1,     /**< proof by Proposition 2.1: the contraction's constant */
    RC_EVIDENCE_MEASUREMENT = 2      /**< under this input only: exp(largest Lyapunov exponent) */
} rc_evidence;

/** Sets `*holds` to 1 if the system has the echo state property and to 0 if not, with the
 * `evidence` and the `rate` at which a step shrinks a difference; those two may be NULL. Without a
 * proof it simulates, and holds if the exponent is negative and runs from distant states meet.
 * `input` may be NULL, and then a proof is required. */
RC_API rc_status rc_system_echo_state(const rc_system *system, const rc_input *input, int *holds,
                                      rc_evidence *evidence, double *rate,
                                      const rc_options *options);

#ifdef __cplusplus
}
#endif
#endif
