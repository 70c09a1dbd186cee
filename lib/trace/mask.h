/* An input that was recorded with its mask, or as pulses with rests between them. */
#ifndef RC_TRACE_MASK_H
#define RC_TRACE_MASK_H

#include "base/view.h"
#include "trace/grid.h"

/* `symbols` has a row for each step of the grid. If those steps come in groups whose values are one
 * symbol times a fixed pattern, makes each group a step, and its largest value the symbol. `size`
 * is the only size of group to try, or 0 for any. Sets `*found`. */
rc_status rc_unmask(rc_arena *arena, size_t size, rc_grid *grid, rc_array *symbols, bool *found);

#endif
