/* Views of the caller's arrays. These layouts are frozen. */
#ifndef RESCAP_ARRAY_H
#define RESCAP_ARRAY_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A matrix to read: element (i, j) is data[i * row_stride + j * column_stride]. Strides count
 * elements and may be negative. In a series, rows are time. Where a vector is wanted, it may be one
 * row or one column. */
typedef struct rc_array {
    const double *data;
    size_t rows, columns;
    ptrdiff_t row_stride, column_stride;
} rc_array;

/** A matrix to write, laid out like rc_array. It must not overlap the call's inputs. */
typedef struct rc_buffer {
    double *data;
    size_t rows, columns;
    ptrdiff_t row_stride, column_stride;
} rc_buffer;

/** A sparse matrix in compressed rows: row i holds values[k] in column indices[k], for k from
 * starts[i] up to starts[i + 1]. Indices count from 0, in any order; repeated ones add up. */
typedef struct rc_sparse {
    const double *values;
    const size_t *indices;
    const size_t *starts;
    size_t rows, columns;
} rc_sparse;

#ifdef __cplusplus
}
#endif
#endif
