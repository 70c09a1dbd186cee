/* The exact curves of any linear system, by the method that suits it. */
#ifndef RC_LINEAR_SOLVE_H
#define RC_LINEAR_SOLVE_H

#include "linear/curves.h"
#include "linear/rank.h"

typedef struct rc_solution {
    rc_exact_curves curves; /* the memory has no points if only its total is known */
    const char *source;     /* what they were computed from */
    rc_rank reached;        /* by the input and the state noise */
    rc_rank seen;           /* the part of that which the readout has */
} rc_solution;

/* Fills `solution`, in the arena, under a process with the system's channels. */
rc_status rc_solve_capacities(rc_arena *arena, const rc_system *system, const rc_input *input,
                              const rc_options *options, rc_solution *solution);

/* The same for Fisher's curve. A system without any noise is taken with noise of deviation 1. */
rc_status rc_solve_fisher(rc_arena *arena, const rc_system *system, const rc_options *options,
                          rc_solution *solution);

#endif
