#include "base/arguments.h"

#include "base/sizes.h"

#include <math.h>

rc_status rc_check_count(size_t count, size_t most, const char *name) {
    if (count && count <= most)
        return RC_SUCCESS;
    return RC_FAIL(count ? RC_ERROR_LIMIT : RC_ERROR_ARGUMENT,
                   "the number of %s is %zu, but must be from 1 to %zu", name, count, most);
}

rc_status rc_check_range(double value, double low, double high, const char *name) {
    if (!isfinite(value))
        return RC_FAIL(RC_ERROR_ARGUMENT, "%s is %g, but must be finite", name, value);
    if (value < low || value > high)
        return RC_FAIL(RC_ERROR_ARGUMENT, "%s is %g, but must be at %s %g", name, value,
                       value < low ? "least" : "most", value < low ? low : high);
    return RC_SUCCESS;
}

rc_status rc_copy_argument(rc_arena *arena, const rc_array *array, size_t rows, size_t columns,
                           const char *name, double **kept) {
    RC_TRY(rc_check_shape(array, name));
    rc_array given = columns == 1 ? rc_as_column(*array) : *array;
    if (given.rows != rows || given.columns != columns)
        return RC_FAIL(RC_ERROR_ARGUMENT, "%s is %zu x %zu, but must be %zu x %zu", name,
                       array->rows, array->columns, rows, columns);
    RC_TAKE(arena, *kept, rows, columns);
    RC_TRY(rc_check_finite(array, name));
    rc_copy(rc_column_major_buffer(*kept, rows, columns), given);
    return RC_SUCCESS;
}

rc_status rc_copy_or_zeros(rc_arena *arena, const rc_array *array, size_t length, const char *name,
                           double **kept) {
    if (array)
        return rc_copy_argument(arena, array, length, 1, name, kept);
    RC_TAKE(arena, *kept, length, 1);
    return RC_SUCCESS;
}

rc_status rc_copy_trials(rc_arena *arena, const size_t *lengths, size_t trials, size_t rows,
                         size_t **starts) {
    RC_REQUIRE(lengths);
    RC_TRY(rc_check_count(trials, rows, "trials"));
    RC_TAKE(arena, *starts, trials + 1, 1);
    for (size_t i = 0; i < trials; i++) {
        if (!lengths[i])
            return RC_FAIL(RC_ERROR_ARGUMENT, "trial %zu is empty", i);
        (*starts)[i + 1] = rc_min((*starts)[i] + rc_min(lengths[i], rows + 1), rows + 1);
    }
    if ((*starts)[trials] != rows)
        return RC_FAIL(RC_ERROR_ARGUMENT, "the lengths of the trials do not add up to the %zu rows",
                       rows);
    return RC_SUCCESS;
}
