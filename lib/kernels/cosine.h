/* The orthonormal discrete cosine transform (DCT-II) of the columns of a matrix. */
#ifndef RC_KERNELS_COSINE_H
#define RC_KERNELS_COSINE_H

#include "base/view.h"
#include "kernels/dispatch.h"

typedef struct rc_cosine_kernels {
    /* Works in place, on contiguous rows. The workspace comes from an arena. */
    void (*transform)(rc_buffer matrix, double *workspace);
} rc_cosine_kernels;

RC_DECLARE_KERNELS(rc_cosine_kernels, rc_cosine);

/* Doubles of workspace for each row. */
enum {
    RC_COSINE_WORKSPACE = 36
};

/* The most rows, up to `rows`, that the transform takes: a number with no prime factor above 7. */
static inline size_t rc_cosine_length(size_t rows) {
    for (;; rows--) {
        size_t rest = rows;
        for (size_t factor = 2; rest && factor <= 7; factor++)
            while (rest % factor == 0)
                rest /= factor;
        if (rest <= 1)
            return rows;
    }
}

#endif
