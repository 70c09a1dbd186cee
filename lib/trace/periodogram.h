/* The spectrum of a series that is made from the cells of a trace. */
#ifndef RC_TRACE_PERIODOGRAM_H
#define RC_TRACE_PERIODOGRAM_H

#include "base/arena.h"
#include "base/rows.h"
#include "trace/signal.h"

/* Makes `count` values with a mean of 0, from count + 1 cells of `width` samples. The first cell
 * starts at sample `first`. */
typedef void rc_cell_series(const rc_signals *signals, size_t first, size_t width, size_t count,
                            double *values);

/* How many cells the longest span has. */
size_t rc_most_cells(rc_rows spans, size_t width);

/* Adds the periodograms of the spans to `power`, at (j + 1/2) / n cycles a cell for j < n / 2.
 * n is a power of two, and at least twice rc_most_cells. */
rc_status rc_periodogram(rc_arena *arena, const rc_signals *signals, rc_cell_series *make,
                         rc_rows spans, size_t width, size_t n, double *power);

#endif
