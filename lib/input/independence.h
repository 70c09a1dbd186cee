/* Whether a recorded input is independent enough for products of its polynomials to be orthogonal.
 */
#ifndef RC_INPUT_INDEPENDENCE_H
#define RC_INPUT_INDEPENDENCE_H

#include "base/error.h"
#include "kernels/targets.h"

/* Refuses an input whose values or sizes are correlated in time or between channels, with a message
 * that is only a clause. It refuses independent input in fewer than 1 of 10,000 cases, and lets the
 * values have a correlation that is `tolerated`. `length` is the rows in each channel's series. */
rc_status rc_check_correlations(const rc_polynomials *basis, size_t channels, size_t length,
                                rc_rows rows, double tolerated);

/* Refuses bits from a shift register if products span as many steps, `reach`, as it has stages. */
rc_status rc_check_register(const rc_polynomials *basis, size_t channels, rc_rows rows,
                            size_t reach);

/* Both, for an estimate that cannot turn to the input's innovations. */
rc_status rc_check_independence(const rc_polynomials *basis, size_t channels, size_t length,
                                rc_rows rows, size_t reach);

#endif
