/* The series whose spectral lines are the clock of a trace. */
#ifndef RC_TRACE_EDGES_H
#define RC_TRACE_EDGES_H

#include "kernels/multiply.h"
#include "trace/signal.h"

/* edges[k], for k < count, is the size of the change from cell k to cell k + 1, summed over the
 * signals, less the mean of those sizes. Cell 0 starts at sample `first`. An edge inside a cell is
 * shared between two changes in proportion, so their centroid is where it is; with squares it would
 * not be. */
static inline void rc_edges(const rc_signals *signals, size_t first, size_t width, size_t count,
                            double *edges) {
    for (size_t k = 0; k < count; k++)
        edges[k] = 0;
    for (const rc_signal *s = signals->each; s < signals->each + signals->count; s++) {
        double before = rc_cell(s, first, width);
        for (size_t k = 0; k < count; k++) {
            double after = rc_cell(s, first + (k + 1) * width, width);
            edges[k] += fabs(after - before);
            before = after;
        }
    }
    double mean = rc_sum(edges, count) / (double)count;
    for (size_t k = 0; k < count; k++)
        edges[k] -= mean;
}

#endif
