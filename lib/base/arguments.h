/* Checking a constructor's arguments, and copying those that its handle keeps. */
#ifndef RC_BASE_ARGUMENTS_H
#define RC_BASE_ARGUMENTS_H

#include "base/arena.h"
#include "base/view.h"

/* Requires from 1 to `most` of `name`. */
rc_status rc_check_count(size_t count, size_t most, const char *name);

/* Requires a finite number from `low` to `high`. */
rc_status rc_check_range(double value, double low, double high, const char *name);

/* Copies a finite array of exactly this shape into the arena, column-major. Where one column is
 * wanted, one row does too. */
rc_status rc_copy_argument(rc_arena *arena, const rc_array *array, size_t rows, size_t columns,
                           const char *name, double **kept);

/* rc_copy_argument for a vector, with zeros for NULL. */
rc_status rc_copy_or_zeros(rc_arena *arena, const rc_array *array, size_t length, const char *name,
                           double **kept);

/* Checks the lengths of trials that make up `rows`, and lists the row at which each starts, and
 * then `rows`. */
rc_status rc_copy_trials(rc_arena *arena, const size_t *lengths, size_t trials, size_t rows,
                         size_t **starts);

#endif
