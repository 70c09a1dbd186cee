#include "read/view.h"

tensor tensor_of(rc_array values) {
    return (tensor){
        values.data, 2, {values.rows, values.columns}, {values.row_stride, values.column_stride}};
}

tensor swap_axes(tensor from, size_t a, size_t b) {
    tensor swapped = from;
    swapped.sizes[a] = from.sizes[b];
    swapped.sizes[b] = from.sizes[a];
    swapped.strides[a] = from.strides[b];
    swapped.strides[b] = from.strides[a];
    return swapped;
}

tensor reverse_axes(tensor from) {
    for (size_t axis = 0; axis < from.axes / 2; axis++)
        from = swap_axes(from, axis, from.axes - 1 - axis);
    return from;
}

tensor slice(tensor from, size_t place) {
    from.data += (ptrdiff_t)place * from.strides[0];
    for (size_t axis = 1; axis < from.axes; axis++)
        from = swap_axes(from, axis - 1, axis);
    from.sizes[--from.axes] = 1;
    from.axes += from.axes < 2;
    return from;
}

rc_array flatten(tensor from) {
    size_t rows = from.sizes[0];
    size_t parts = 1 + from.is_complex;
    size_t columns = parts;
    for (size_t axis = 1; axis < from.axes; axis++)
        columns *= from.sizes[axis];
    ptrdiff_t *offsets = TAKE(ptrdiff_t, columns + 1);
    bool even = true;
    for (size_t j = 0; j < columns; j++) {
        offsets[j] = (ptrdiff_t)(j % parts);
        for (size_t axis = from.axes, rest = j / parts; --axis; rest /= from.sizes[axis])
            offsets[j] += (ptrdiff_t)(rest % from.sizes[axis]) * from.strides[axis];
        even &= offsets[j] == (ptrdiff_t)j * offsets[1];
    }
    if (even)
        return (rc_array){from.data, rows, columns, from.strides[0], columns > 1 ? offsets[1] : 1};
    double *values = take(rows, columns, sizeof *values);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            values[i * columns + j] = from.data[(ptrdiff_t)i * from.strides[0] + offsets[j]];
    return row_major(values, rows, columns);
}

const char *shape_text(const tensor *of) {
    const char *text = format("%zu", of->sizes[0]);
    for (size_t axis = 1; axis < of->axes; axis++)
        text = format("%s x %zu", text, of->sizes[axis]);
    return text;
}
