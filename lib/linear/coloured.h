/* The curves of a lattice under an ARMA input, however uneven its spectrum. */
#ifndef RC_LINEAR_COLOURED_H
#define RC_LINEAR_COLOURED_H

#include "linear/curves.h"

/* RC_ERROR_ILL_CONDITIONED if the model's order is so high that this would take long. */
rc_status rc_arma_curves(rc_arena *arena, const rc_lattice *lattice, const rc_input *input,
                         const rc_options *options, rc_exact_curves *curves);

#endif
