/* Recovering the clock of a trace from its edges, as a receiver does (Oerder and Meyr 1988). The
 * samples are averaged in cells, and the size of the change from cell to cell has the period of the
 * steps, whatever values they hold. So its spectrum has lines, whose phase tells where steps start.
 */
#ifndef RC_TRACE_CLOCK_H
#define RC_TRACE_CLOCK_H

#include "trace/grid.h"
#include "trace/signal.h"

enum {
    RC_MOST_LINES = 4
};

/* The strong lines in a stretch of a trace. */
typedef struct rc_lines {
    rc_rows stretch;
    double periods[RC_MOST_LINES]; /* in samples, from the longest */
    size_t count;
} rc_lines;

/* Looks at a few thousand cells of `width` samples, where the signals are most active, for periods
 * of 4 cells or more; of 2 or more if a cell is one sample. */
rc_status rc_find_lines(rc_arena *arena, const rc_signals *signals, rc_rows trials, size_t width,
                        rc_lines *lines);

/* Follows the line near `period` through the trials. Each gets a run whose steps start at the
 * middle of the edges, and cover it, the first and the last perhaps in part. The hold is a whole
 * number if the edges allow that. The grid has no runs if there are no
 * edges. `staggered` cells start at every phase in turn, which averages out their bias; but it
 * would also move the line of a response to a mask. */
rc_status rc_follow_line(rc_arena *arena, const rc_signals *signals, rc_rows trials, size_t width,
                         bool staggered, double period, rc_grid *grid);

#endif
