/* The value that a series holds in each step. */
#ifndef RC_TRACE_SYMBOLS_H
#define RC_TRACE_SYMBOLS_H

#include "base/view.h"
#include "trace/grid.h"

/* A series with one row for each step of a grid. */
typedef struct rc_symbols {
    rc_buffer values; /* column-major */
    double *unrest;   /* of each channel: how far it moves late in a step, in root mean square */
} rc_symbols;

/* The level at which each step of a held series settles. The steps lie within their trials. */
rc_status rc_read_symbols(rc_arena *arena, rc_array series, const rc_grid *grid,
                          rc_symbols *symbols);

/* The steps of each run, without those before the drive began and after it ended. */
rc_status rc_driven_steps(rc_arena *arena, const rc_symbols *symbols, const rc_grid *grid,
                          rc_steps **driven);

#endif
