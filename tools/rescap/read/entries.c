#include "read/entries.h"

matrix from_entries(const entry *entries, size_t count, size_t rows, size_t columns) {
    size_t *starts = TAKE(size_t, rows + 2);
    size_t *indices = TAKE(size_t, count);
    double *values = TAKE(double, count);
    for (size_t k = 0; k < count; k++)
        starts[entries[k].row + 2]++;
    for (size_t i = 2; i < rows + 2; i++)
        starts[i] += starts[i - 1];
    for (size_t k = 0; k < count; k++) {
        size_t place = starts[entries[k].row + 1]++;
        indices[place] = entries[k].column;
        values[place] = entries[k].value;
    }
    return (matrix){rows, columns, .sparse = {values, indices, starts, rows, columns}};
}

rc_array dense_view(const matrix *from) {
    if (from->dense.data)
        return from->dense;
    if ((double)from->rows * (double)from->columns > MOST_DENSE_ENTRIES)
        fail(BAD_DATA, "this job needs the whole of a %zu x %zu matrix; the limit is %d entries",
             from->rows, from->columns, MOST_DENSE_ENTRIES);
    double *values = take(from->rows, from->columns, sizeof *values);
    for (size_t i = 0; i < from->rows; i++)
        for (size_t k = from->sparse.starts[i]; k < from->sparse.starts[i + 1]; k++)
            values[i * from->columns + from->sparse.indices[k]] += from->sparse.values[k];
    return row_major(values, from->rows, from->columns);
}
