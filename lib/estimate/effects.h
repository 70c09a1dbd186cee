/* Taking the effects of single tokens out of the states. */
#ifndef RC_ESTIMATE_EFFECTS_H
#define RC_ESTIMATE_EFFECTS_H

#include "estimate/symbols.h"
#include "estimate/term.h"

/* The effect of the token at one position: a row of the residual's width for each symbol. */
typedef struct rc_effect {
    const rc_tokens *tokens;
    size_t delay;
    double *table;
    double squares, contrasts; /* its sum of squares over the rows; the symbols met, less one */
    double directions;         /* over how many of the states' it is spread, in effect */
} rc_effect;

/* Fits the effects jointly to the problem's residual, from which their tables have already been
 * taken, and takes out what they gain. A NULL table is made in the arena. */
rc_status rc_fit_effects(rc_arena *arena, const rc_problem *problem, rc_effect *effects,
                         size_t count);

#endif
