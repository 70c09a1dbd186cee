#include "estimate/symbols.h"

#include "base/order.h"

#include <math.h>
#include <stdlib.h>

/* The column of a row's only 1; NaN if a value is missing, and -1 if the row is not one-hot. */
static double hot_column(rc_array series, size_t t) {
    double column = -1, others = 0;
    for (size_t c = 0; c < series.columns; c++) {
        double value = RC_AT(series, t, c);
        if (!isfinite(value))
            return NAN;
        if (value == 1 && column < 0)
            column = (double)c;
        else
            others += value != 0;
    }
    return others > 0 ? -1 : column;
}

/* Replaces one-hot rows by the column of their ids, and leaves any other series as it is. */
static rc_status fold_one_hot(rc_arena *arena, rc_array *series) {
    double *ids;
    if (series->columns < 2)
        return RC_SUCCESS;
    RC_TAKE(arena, ids, series->rows, 1);
    size_t faults = 0, fault = 0;
    for (size_t t = series->rows; t--;) {
        ids[t] = hot_column(*series, t);
        faults += ids[t] < 0;
        fault = ids[t] < 0 ? t : fault;
    }
    static const double few = 0.1; /* independent bits are not one-hot in half their rows or more */
    if (faults && faults < few * series->rows)
        return RC_FAIL(RC_ERROR_DATA,
                       "the input is one-hot, but row %zu does not hold a single 1 among zeros",
                       fault);
    if (!faults)
        *series = rc_column_major(ids, series->rows, 1);
    return RC_SUCCESS;
}

static rc_status read_channel(rc_arena *arena, rc_array series, size_t channel, rc_tokens *tokens,
                              double *scores) {
    uint32_t *ids;
    double *values, *points;
    size_t count = 0, symbols = 0;
    RC_TAKE(arena, ids, series.rows, 1);
    rc_arena mark = *arena;
    RC_TAKE(arena, values, series.rows, 1);
    RC_TAKE(arena, points, series.rows, 1);
    for (size_t t = 0; t < series.rows; t++)
        if (isfinite(RC_AT(series, t, channel)))
            values[count++] = RC_AT(series, t, channel);
    qsort(values, count, sizeof *values, rc_rising);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && values[end] == values[first])
            end++;
        points[symbols] = (double)(first + end) / (2.0 * count);
        values[symbols++] = values[first];
    }
    if (2 * symbols > count || symbols > UINT32_MAX)
        return RC_FAIL(RC_ERROR_DATA,
                       "too few samples for a categorical basis: input channel %zu has %zu "
                       "different values in %zu rows, and each must come again to count as a token",
                       channel, symbols, count);
    for (size_t t = 0; t < series.rows; t++) {
        double value = RC_AT(series, t, channel);
        const double *found =
            isfinite(value) ? bsearch(&value, values, symbols, sizeof value, rc_rising) : NULL;
        ids[t] = found ? (uint32_t)(found - values) : 0;
        scores[t] = found ? points[ids[t]] : NAN;
    }
    rc_arena_rewind(arena, mark);
    *tokens = (rc_tokens){ids, symbols};
    return RC_SUCCESS;
}

rc_status rc_read_tokens(rc_arena *arena, rc_array series, rc_tokens **tokens, rc_array *scores) {
    double *values;
    RC_TRY(fold_one_hot(arena, &series));
    RC_TAKE(arena, *tokens, series.columns, 1);
    RC_TAKE(arena, values, series.rows, series.columns);
    for (size_t c = 0; c < series.columns; c++)
        RC_TRY(read_channel(arena, series, c, &(*tokens)[c], values + c * series.rows));
    *scores = rc_column_major(values, series.rows, series.columns);
    return RC_SUCCESS;
}
