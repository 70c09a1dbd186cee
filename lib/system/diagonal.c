#include "system/diagonal.h"

static bool is_near_diagonal(const rc_sliced *a) {
    for (rc_entry entry = {0}; rc_next_entry(a, &entry);)
        if (entry.row > entry.column + 1 || entry.column > entry.row + 1)
            return false;
    return true;
}

rc_status rc_diagonal_of(rc_arena *arena, const rc_sliced *a, double complex **values) {
    *values = NULL;
    if (!is_near_diagonal(a))
        return RC_SUCCESS;
    size_t n = a->size;
    double(*bands)[3]; /* the entries left of the diagonal, on it, and right of it */
    double complex *found;
    RC_TAKE(arena, found, n, 1);
    RC_TAKE(arena, bands, n + 2, 1);
    for (rc_entry entry = {0}; rc_next_entry(a, &entry);)
        bands[entry.row][1 + entry.column - entry.row] = entry.value;
    for (size_t i = 0; i < n; i += rc_block_size(found[i])) {
        found[i] = bands[i][1] + I * bands[i + 1][0];
        if (bands[i][2] != -cimag(found[i]))
            return RC_SUCCESS;
        if (rc_block_size(found[i]) == 1)
            continue;
        if (bands[i + 1][1] != bands[i][1] || bands[i + 1][2] != 0 || bands[i + 2][0] != 0)
            return RC_SUCCESS;
        found[i + 1] = conj(found[i]);
    }
    *values = found;
    return RC_SUCCESS;
}

static rc_status list_entries(rc_arena *work, const double complex *values, size_t n,
                              rc_sparse *matrix) {
    double *entries;
    size_t *indices, *starts, count = 0;
    RC_TAKE(work, entries, n, 2);
    RC_TAKE(work, indices, n, 2);
    RC_TAKE(work, starts, n + 1, 1);
    for (size_t first = 0; first < n; first += rc_block_size(values[first])) {
        size_t end = first + rc_block_size(values[first]);
        for (size_t i = first; i < end; i++) {
            for (size_t j = first; j < end; j++) {
                entries[count] = i == j ? creal(values[j]) : cimag(values[j]);
                indices[count++] = j;
            }
            starts[i + 1] = count;
        }
    }
    *matrix = (rc_sparse){entries, indices, starts, n, n};
    return RC_SUCCESS;
}

rc_status rc_slice_diagonal(rc_arena *arena, const double complex *values, size_t n, rc_sliced *a) {
    rc_arena work = {0};
    rc_sparse matrix;
    rc_status status = list_entries(&work, values, n, &matrix);
    if (status == RC_SUCCESS)
        status = rc_slice_sparse(arena, &matrix, a);
    rc_arena_free(&work);
    return status;
}
