#include "system/sliced.h"

#include "base/sizes.h"

#include <math.h>
#include <string.h>

/* An entry of the sparse form costs about as much as five of the dense one. */
static bool sparse_pays(size_t entries, size_t n) {
    return n > RC_MOST_STATES || 5 * (entries + 2 * n) < n * n;
}

static rc_status take_slices(rc_arena *arena, size_t n, rc_sliced *a) {
    *a = (rc_sliced){.size = n, .slices = rc_divide_up(n, RC_SLICE)};
    RC_TAKE(arena, a->starts, a->slices + 1, 1);
    return RC_SUCCESS;
}

static rc_status lay_out_dense(rc_arena *arena, size_t n, rc_sliced *a) {
    RC_TRY(take_slices(arena, n, a));
    for (size_t slice = 0; slice <= a->slices; slice++)
        a->starts[slice] = slice * n;
    RC_TAKE(arena, a->values, rc_sliced_count(a), 1);
    return RC_SUCCESS;
}

static size_t dense_place(size_t n, size_t row, size_t column) {
    return (row / RC_SLICE * n + column) * RC_SLICE + row % RC_SLICE;
}

/* Turns the length of each row, in `places`, into the place of its first entry. */
static rc_status lay_out_sparse(rc_arena *arena, rc_arena *work, size_t n, size_t *places,
                                rc_sliced *a) {
    size_t *shorter; /* a counting sort */
    RC_TRY(take_slices(arena, n, a));
    RC_TAKE(arena, a->rows, a->slices, RC_SLICE);
    RC_TAKE(work, shorter, n + 2, 1);
    for (size_t row = 0; row < n; row++)
        shorter[places[row] + 1]++;
    for (size_t length = 0; length <= n; length++)
        shorter[length + 1] += shorter[length];
    for (size_t row = 0; row < a->slices * RC_SLICE; row++)
        a->rows[row < n ? shorter[places[row]]++ : row] = (uint32_t)row;
    for (size_t lane = 0; lane < n; lane++) {
        size_t slice = lane / RC_SLICE, *place = &places[a->rows[lane]];
        a->starts[slice + 1] = a->starts[slice] + *place;
        *place = a->starts[slice] * RC_SLICE + lane % RC_SLICE;
    }
    RC_TAKE(arena, a->values, rc_sliced_count(a), 1);
    RC_TAKE(arena, a->columns, rc_sliced_count(a), 1);
    return RC_SUCCESS;
}

/* One row of either kind of matrix, with repeated entries added up and zeros left out. */
typedef struct {
    const rc_array *dense;
    const rc_sparse *sparse;
    size_t length, *columns;
    double *values, *sums;
} row_reader;

static void offer(row_reader *reader, size_t column, double value) {
    reader->columns[reader->length] = column;
    reader->values[reader->length] = value;
    reader->length += value != 0;
}

static void read_row(row_reader *reader, size_t row) {
    reader->length = 0;
    const rc_sparse *sparse = reader->sparse;
    if (!sparse) {
        for (size_t column = 0; column < reader->dense->columns; column++)
            offer(reader, column, RC_AT(*reader->dense, row, column));
        return;
    }
    for (size_t k = sparse->starts[row]; k < sparse->starts[row + 1]; k++)
        reader->sums[sparse->indices[k]] += sparse->values[k];
    for (size_t k = sparse->starts[row]; k < sparse->starts[row + 1]; k++) {
        offer(reader, sparse->indices[k], reader->sums[sparse->indices[k]]);
        reader->sums[sparse->indices[k]] = 0;
    }
}

static rc_status pack(rc_arena *arena, rc_arena *work, row_reader reader, size_t n, rc_sliced *a) {
    size_t *places, entries = 0;
    RC_TAKE(work, places, n, 1);
    RC_TAKE(work, reader.columns, n + 1, 1);
    RC_TAKE(work, reader.values, n + 1, 1);
    RC_TAKE(work, reader.sums, n, 1);
    for (size_t row = 0; row < n && sparse_pays(entries, n); row++) {
        read_row(&reader, row);
        entries += places[row] = reader.length;
    }
    RC_TRY(sparse_pays(entries, n) ? lay_out_sparse(arena, work, n, places, a)
                                   : lay_out_dense(arena, n, a));
    for (size_t row = 0; row < n; row++) {
        read_row(&reader, row);
        for (size_t k = 0; k < reader.length; k++) {
            size_t column = reader.columns[k];
            if (!isfinite(reader.values[k]))
                return RC_FAIL(RC_ERROR_DATA, "matrix: %s at row %zu, column %zu (counting from 0)",
                               isnan(reader.values[k]) ? "NaN" : "infinity", row, column);
            size_t place = a->columns ? places[row] + k * RC_SLICE : dense_place(n, row, column);
            a->values[place] = reader.values[k];
            if (a->columns)
                a->columns[place] = (uint32_t)column;
        }
    }
    return RC_SUCCESS;
}

static rc_status slice(rc_arena *arena, row_reader reader, size_t n, rc_sliced *a) {
    rc_arena work = {0};
    rc_status status = pack(arena, &work, reader, n, a);
    rc_arena_free(&work);
    return status;
}

static rc_status check_square(size_t rows, size_t columns, size_t most) {
    if (rows != columns)
        return RC_FAIL(RC_ERROR_ARGUMENT, "matrix is %zu x %zu, but must be square", rows, columns);
    return rc_check_count(rows, most, "states");
}

rc_status rc_slice_dense(rc_arena *arena, const rc_array *matrix, rc_sliced *sliced) {
    RC_TRY(rc_check_shape(matrix, "matrix"));
    RC_TRY(check_square(matrix->rows, matrix->columns, RC_MOST_STATES));
    return slice(arena, (row_reader){.dense = matrix}, matrix->rows, sliced);
}

rc_status rc_slice_sparse(rc_arena *arena, const rc_sparse *matrix, rc_sliced *sliced) {
    RC_REQUIRE(matrix);
    RC_TRY(check_square(matrix->rows, matrix->columns, RC_MOST_VARIABLES));
    RC_REQUIRE(matrix->starts);
    size_t n = matrix->rows;
    for (size_t row = 0; row < n; row++)
        if (matrix->starts[row + 1] < matrix->starts[row])
            return RC_FAIL(RC_ERROR_ARGUMENT, "matrix: row %zu ends before it starts", row);
    for (size_t k = matrix->starts[0]; k < matrix->starts[n]; k++) {
        RC_REQUIRE(matrix->indices);
        RC_REQUIRE(matrix->values);
        if (matrix->indices[k] >= n)
            return RC_FAIL(RC_ERROR_ARGUMENT, "matrix: entry %zu is in column %zu, of only %zu", k,
                           matrix->indices[k], n);
    }
    return slice(arena, (row_reader){.sparse = matrix}, n, sliced);
}

void rc_unslice(const rc_sliced *a, double factor, rc_buffer dense) {
    rc_copy(dense, (rc_array){&(double){0}, a->size, a->size, 0, 0});
    for (rc_entry entry = {0}; rc_next_entry(a, &entry);)
        RC_AT(dense, entry.row, entry.column) = factor * entry.value;
}

void rc_sliced_multiply(const rc_sliced *a, const double *x, double *product) {
    RC_KERNELS(rc_neurons)->multiply(a, 0, a->slices, false, x, product);
}

void rc_sliced_multiply_transposed(const rc_sliced *a, const double *x, double *product) {
    memset(product, 0, a->size * sizeof *product);
    if (a->columns) {
        for (rc_entry entry = {0}; rc_next_entry(a, &entry);)
            product[entry.column] += entry.value * x[entry.row];
        return;
    }
    const double *group = a->values;
    for (size_t row = 0; row < a->size; row += RC_SLICE)
        for (size_t column = 0; column < a->size; column++, group += RC_SLICE) {
            double sum = 0;
            for (size_t lane = 0; lane < RC_SLICE; lane++)
                sum += group[lane] * x[row + lane];
            product[column] += sum;
        }
}
