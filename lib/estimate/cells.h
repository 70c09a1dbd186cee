/* Sums over the rows that show the same tokens at some positions. */
#ifndef RC_ESTIMATE_CELLS_H
#define RC_ESTIMATE_CELLS_H

#include "estimate/symbols.h"
#include "estimate/term.h"

/* A set of positions: a shape whose factors all have degree 1, delayed. */
typedef struct rc_positions {
    rc_shape shape;
    size_t delay;
} rc_positions;

/* What all the functions of a set's tokens explain together, free of bias. */
typedef struct rc_closed {
    double capacity;
    double variance; /* of that by chance, if the values had a single direction */
    double cells;    /* how many cells carry that variance, in effect */
} rc_closed;

/* Measures each set against `values`, in the problem's rows. `tokens` are its channels. */
rc_status rc_measure_cells(const rc_problem *problem, const rc_tokens *tokens, rc_array values,
                           const rc_positions *sets, size_t count, rc_closed *closed);

#endif
