/* The first steps of a trace, with what is new in their symbols: what a response is correlated
 * with. */
#ifndef RC_TRACE_PROBE_H
#define RC_TRACE_PROBE_H

#include "base/view.h"
#include "trace/grid.h"

/* A squared correlation, times the number of steps, that chance exceeds once in 10^9 tries. */
enum {
    RC_SIGNIFICANT = 37
};

typedef struct rc_probe {
    rc_grid grid; /* its runs have only these steps, and none is empty */
    size_t spare; /* the most steps by which a trial outlasts its symbols */

    /* Orthogonal columns with a row for each step. The first `past` span a constant and the
     * symbols before the step. The next `news` are its own symbols and their squares, since a
     * detector of intensity shows no sign. All have a norm of 1, or news with outliers less. */
    double *basis;
    size_t past, news;
    bool foreseeable; /* the news follow from the earlier symbols, as in a chaotic series */
} rc_probe;

/* Takes the first few thousand steps of the grid. A run's symbols start in row `first_step`; the
 * runs need not adjoin there. */
rc_status rc_take_probe(rc_arena *arena, rc_array symbols, const rc_grid *grid, rc_probe *probe);

/* Takes from a column of `count` values its projection on some orthonormal ones. */
void rc_project_out(double *column, const double *basis, size_t columns, size_t count);

#endif
