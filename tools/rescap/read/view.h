/* Views of numbers that lie in memory. */
#ifndef COMMAND_READ_VIEW_H
#define COMMAND_READ_VIEW_H

#include "scope.h"

static inline double element(const rc_array *array, size_t row, size_t column) {
    return array
        ->data[(ptrdiff_t)row * array->row_stride + (ptrdiff_t)column * array->column_stride];
}

static inline rc_array row_major(const double *data, size_t rows, size_t columns) {
    return (rc_array){data, rows, columns, (ptrdiff_t)columns, 1};
}

static inline rc_array transpose(rc_array a) {
    return (rc_array){a.data, a.columns, a.rows, a.column_stride, a.row_stride};
}

enum {
    MOST_AXES = 8
};

/* An array with two axes or more. The imaginary part of an element follows its real part. */
typedef struct tensor {
    const double *data;
    size_t axes, sizes[MOST_AXES];
    ptrdiff_t strides[MOST_AXES];
    bool is_complex;
} tensor;

tensor tensor_of(rc_array values);
tensor swap_axes(tensor from, size_t a, size_t b);
tensor reverse_axes(tensor from);

/* What lies at one place of the first axis. */
tensor slice(tensor from, size_t place);

/* Rows along the first axis, and a column for each place of the others; two if it is complex. The
 * numbers are copied only if no view can show them so. */
rc_array flatten(tensor from);

/* Such as "4 x 500 x 3". */
const char *shape_text(const tensor *of);

#endif
