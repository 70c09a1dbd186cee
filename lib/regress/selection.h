/* Which rows of a recording an estimate uses. */
#ifndef RC_REGRESS_SELECTION_H
#define RC_REGRESS_SELECTION_H

#include "base/arena.h"
#include "base/rows.h"

/* Trial i is rows starts[i] up to starts[i + 1]. */
typedef struct rc_trials {
    const size_t *starts;
    size_t count;
} rc_trials;

/* The rows that remain when each trial loses `lead` at its start and `tail` at its end. */
rc_status rc_select_rows(rc_arena *arena, rc_trials trials, size_t lead, size_t tail,
                         rc_rows *rows);

/* The greatest length such that the trials at least that long hold a fifth of the rows. */
size_t rc_ample_length(rc_trials trials);

/* Cuts rows into `count` consecutive groups of nearly equal size. */
rc_status rc_group_rows(rc_arena *arena, rc_rows rows, size_t count, rc_rows **groups);

/* The spans that start in rows `first` up to `end`. */
rc_rows rc_rows_between(rc_rows rows, size_t first, size_t end);

/* Rows `from` up to `to` of a set, counted along its spans. */
rc_status rc_slice_rows(rc_arena *arena, rc_rows rows, size_t from, size_t to, rc_rows *slice);

#endif
