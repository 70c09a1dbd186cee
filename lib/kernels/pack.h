/* Copying a view into the precision of the build. For kernel sources only. */
#ifndef RC_KERNELS_PACK_H
#define RC_KERNELS_PACK_H

#include "base/view.h"
#include "kernels/transpose.h"

/* As rc_buffer, in the precision of the build. */
typedef struct {
    real *data;
    ptrdiff_t row_stride, column_stride;
} packed;

/* Fills `to`, whose rows are contiguous, from a view in either order. */
INLINE void copy(packed to, rc_array from) {
    size_t rows = 0, columns = from.columns / LANES * LANES;
    if (from.column_stride == 1) {
        for (; rows < from.rows; rows++)
            for (size_t j = 0; j < columns; j += LANES)
                store(&to.data[rows * to.row_stride + j], load_doubles(&RC_AT(from, rows, j)));
    } else if (from.row_stride == 1) {
        rows = from.rows / LANES * LANES;
        for (size_t j = 0; j < columns; j += LANES)
            for (size_t i = 0; i < rows; i += LANES) {
                vector square[LANES];
                UNROLL for (int k = 0; k < LANES; k++) square[k] =
                    load_doubles(&RC_AT(from, i, j + k));
                transpose(square);
                UNROLL for (int k = 0; k < LANES; k++) store(&RC_AT(to, i + k, j), square[k]);
            }
    }
    for (size_t i = columns == from.columns ? rows : 0; i < from.rows; i++)
        for (size_t j = i < rows ? columns : 0; j < from.columns; j++)
            RC_AT(to, i, j) = (real)RC_AT(from, i, j);
}

#endif
