/* The first steps of a trace, with what is new in their symbols: what a response is correlated
 * with. */
#ifndef RC_TRACE_PROBE_H
#define RC_TRACE_PROBE_H

#include "base/view.h"
#include "trace/grid.h"

typedef struct rc_probe {
    size_t count;

    /* Orthonormal columns of `count` values. The first `known` span a constant and the symbols
     * before each step. The next `news` are the step's symbols and their squares, since a detector
     * of intensity shows no sign. */
    double *basis;
    size_t known, news;
} rc_probe;

/* Takes the first few thousand steps of the grid, which has some. */
rc_status rc_take_probe(rc_arena *arena, rc_array symbols, const rc_grid *grid, rc_probe *probe);

/* Takes from a column of `count` values its projection on some orthonormal ones. */
void rc_project_out(double *column, const double *basis, size_t columns, size_t count);

#endif
