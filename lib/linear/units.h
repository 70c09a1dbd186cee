/* Units for the states in which only the structure of a pair is left. */
#ifndef RC_LINEAR_UNITS_H
#define RC_LINEAR_UNITS_H

#include "linear/pair.h"

/* Entry (i, j) of (W | V), times 2^(exponents[j] - exponents[i] - top), is below 2 in size. */
typedef struct rc_units {
    int *exponents; /* of each state, and then of each channel */
    int top;
} rc_units;

/* Balances each block, and makes the strongest link into it, from the input or from a block
 * upstream, as strong as the links inside the blocks. */
rc_status rc_units_of(rc_arena *arena, const rc_pair *pair, rc_units *units);

/* Leaves the states in the units that they have. */
rc_status rc_own_units(rc_arena *arena, const rc_pair *pair, rc_units *units);

static inline double rc_in_units(const rc_units *units, size_t i, size_t j, double entry) {
    int exponent = units->exponents[j] - units->exponents[i] - units->top;
    return exponent >= 0 && exponent < 60 ? entry * (double)((uint64_t)1 << exponent)
                                          : ldexp(entry, exponent);
}

/* Fills `both`, whose columns are `stride` apart, with (W | V) in these units. */
void rc_write_in_units(const rc_pair *pair, const rc_units *units, double *both, size_t stride);

#endif
