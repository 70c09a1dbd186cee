#include "linalg/schur.h"

#include "base/sizes.h"
#include "linalg/blas.h"
#include "linalg/dense.h"

#include <math.h>
#include <string.h>

enum {
    BLOCK = 64 /* at least the block size that any routine here asks for */
};

/* LAPACK takes long to find that there is nothing to do. Spoils `sums` (n). */
static bool is_balanced(const double *a, size_t n, double *sums) {
    memset(sums, 0, n * sizeof *sums);
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++)
            sums[i] += fabs(a[i + j * n]);
    for (size_t j = 0; j < n; j++) {
        double column = 0;
        for (size_t i = 0; i < n; i++)
            column += fabs(a[i + j * n]);
        if (!(column < 1.5 * sums[j] && sums[j] < 1.5 * column))
            return false;
    }
    return true;
}

void rc_balance(double *a, size_t n, double *scales) {
    if (is_balanced(a, n, scales)) {
        for (size_t i = 0; i < n; i++)
            scales[i] = 1;
        return;
    }
    lapack_int low = 0, high = 0, size = (lapack_int)n;
    rc_blas_enter();
    LAPACKE_dgebal_work(LAPACK_COL_MAJOR, 'S', size, a, size, &low, &high, scales);
    rc_blas_leave();
}

static rc_status schur(rc_arena *arena, double *a, lapack_int n, lapack_int size,
                       double complex *values, double *z) {
    lapack_int room = BLOCK * (size + 2 * BLOCK);
    double *reflectors, *real, *imaginary, *work;
    RC_TAKE(arena, reflectors, (size_t)size, 1);
    RC_TAKE(arena, real, (size_t)size, 1);
    RC_TAKE(arena, imaginary, (size_t)size, 1);
    RC_TAKE(arena, work, (size_t)room, 1);
    LAPACKE_dgehrd_work(LAPACK_COL_MAJOR, size, 1, n, a, size, reflectors, work, room);
    if (z) {
        memcpy(z, a, (size_t)size * (size_t)size * sizeof *z);
        LAPACKE_dorghr_work(LAPACK_COL_MAJOR, size, 1, n, z, size, reflectors, work, room);
    }
    lapack_int info = LAPACKE_dhseqr_work(LAPACK_COL_MAJOR, 'S', z ? 'V' : 'N', size, 1, n, a, size,
                                          real, imaginary, z, size, work, room);
    for (lapack_int i = 0; i < n; i++)
        values[i] = real[i] + I * imaginary[i];
    return rc_lapack_status(info, "a Schur decomposition");
}

rc_status rc_real_schur(double *a, size_t n, size_t size, double complex *values, double *z) {
    rc_arena arena = {0};
    rc_blas_enter();
    rc_status status =
        n ? schur(&arena, a, (lapack_int)n, (lapack_int)size, values, z) : RC_SUCCESS;
    rc_blas_leave();
    rc_arena_free(&arena);
    return status;
}

static void rotate(double complex *x, double complex *y, size_t count, size_t stride,
                   double complex a, double complex b) {
    for (size_t i = 0; i < count * stride; i += stride) {
        double complex first = x[i];
        x[i] = a * first + b * y[i];
        y[i] = conj(a) * y[i] - conj(b) * first;
    }
}

/* Splits each 2 x 2 block by a rotation to one of its eigenvectors. */
static void make_triangular(size_t n, size_t columns, rc_triangular *form) {
    for (size_t k = 0; k < n; k++) {
        if (cimag(form->values[k]) <= 0)
            continue;
        double complex *left = form->t + k * n, *right = left + n;
        double length = hypot(cabs(right[k]), cabs(form->values[k] - left[k]));
        double complex a = right[k] / length, b = (form->values[k] - left[k]) / length;
        rotate(left, right, k + 2, 1, a, b);
        rotate(left + k, left + k + 1, columns - k, n, conj(a), conj(b));
        left[k] = form->values[k];
        left[k + 1] = 0;
        right[k + 1] = form->values[k + 1];
        if (form->z)
            rotate(form->z + k * n, form->z + (k + 1) * n, n, 1, a, b);
    }
}

static void widen(const double *from, size_t stride, size_t rows, size_t columns,
                  double complex *to) {
    for (size_t j = 0; j < columns; j++)
        for (size_t i = 0; i < rows; i++)
            to[i + j * rows] = from[i + j * stride];
}

rc_status rc_triangular_of(rc_arena *arena, rc_array both, bool with_z, rc_triangular *form) {
    size_t n = both.rows, size = both.columns;
    double *real, *z = NULL;
    *form = (rc_triangular){0};
    RC_TAKE(arena, form->values, n, 1);
    RC_TAKE(arena, form->t, n, size);
    if (with_z)
        RC_TAKE(arena, form->z, n, n);
    rc_arena mark = *arena;
    RC_TAKE(arena, real, size, size);
    if (with_z)
        RC_TAKE(arena, z, size, size);
    rc_copy(rc_buffer_part(rc_column_major_buffer(real, size, size), 0, 0, n, size), both);
    RC_TRY(rc_real_schur(real, n, size, form->values, z));
    widen(real, size, n, size, form->t);
    if (with_z)
        widen(z, size, n, n, form->z);
    make_triangular(n, size, form);
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

rc_status rc_hessenberg(double *a, size_t n) {
    rc_arena arena = {0};
    double *work;
    lapack_int size = (lapack_int)n, room = BLOCK * (size + 2 * BLOCK);
    RC_TAKE(&arena, work, (size_t)room + n, 1);
    rc_blas_enter();
    LAPACKE_dgehrd_work(LAPACK_COL_MAJOR, size, 1, size, a, size, work + room, work, room);
    rc_blas_leave();
    rc_arena_free(&arena);
    return RC_SUCCESS;
}

rc_status rc_coarse_hessenberg(double *a, size_t n) {
    rc_arena arena = {0};
    float *narrow;
    lapack_int size = (lapack_int)n, room = BLOCK * (size + 2 * BLOCK);
    RC_TAKE(&arena, narrow, n * n + n + (size_t)room, 1);
    for (size_t i = 0; i < n * n; i++)
        narrow[i] = (float)a[i];
    rc_blas_enter();
    LAPACKE_sgehrd_work(LAPACK_COL_MAJOR, size, 1, size, narrow, size, narrow + n * n,
                        narrow + n * n + n, room);
    rc_blas_leave();
    for (size_t k = 0; k + 1 < n; k++)
        a[k + 1 + k * n] = narrow[k + 1 + k * n];
    rc_arena_free(&arena);
    return RC_SUCCESS;
}

rc_status rc_project(rc_arena *arena, rc_array left, rc_array a, rc_array right, double **part) {
    double *image;
    RC_TAKE(arena, image, a.rows, right.columns);
    RC_TAKE(arena, *part, left.columns, right.columns);
    rc_product(1, a, right, 0, rc_column_major_buffer(image, a.rows, right.columns));
    rc_product(1, rc_transposed(left), rc_column_major(image, a.rows, right.columns), 0,
               rc_column_major_buffer(*part, left.columns, right.columns));
    return RC_SUCCESS;
}

rc_status rc_split_eigenvalues(rc_arena *arena, rc_array a, const double *q, size_t first,
                               double complex *values) {
    for (size_t side = 0, n = a.rows; side < 2; side++) {
        size_t from = side ? first : 0, count = side ? n - first : first;
        if (!count)
            continue;
        rc_array columns = rc_column_major(q + from * n, n, count);
        double *block;
        RC_TRY(rc_project(arena, columns, a, columns, &block));
        RC_TRY(rc_real_schur(block, count, count, values + from, NULL));
    }
    return RC_SUCCESS;
}

void rc_complex_product(size_t rows, size_t columns, size_t inner, double complex alpha,
                        const double complex *a, size_t a_stride, const double complex *b,
                        size_t b_stride, double complex *c, size_t c_stride) {
    const double complex one = 1;
    if (!rows || !columns || !inner)
        return;
    rc_blas_enter();
    cblas_zgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (lapack_int)rows, (lapack_int)columns,
                (lapack_int)inner, &alpha, a, (lapack_int)a_stride, b, (lapack_int)b_stride, &one,
                c, (lapack_int)c_stride);
    rc_blas_leave();
}

void rc_multiply_by_triangle(const double *r, size_t n, double *b, size_t columns) {
    rc_blas_enter();
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, (lapack_int)n,
                (lapack_int)columns, 1, r, (lapack_int)n, b, (lapack_int)n);
    rc_blas_leave();
}

rc_status rc_stack_on_triangle(double *r, size_t n, double *b, size_t rows) {
    rc_arena arena = {0};
    double *work;
    lapack_int block = (lapack_int)rc_min(n, BLOCK), size = (lapack_int)n;
    RC_TAKE(&arena, work, 2 * n, BLOCK);
    rc_blas_enter();
    LAPACKE_dtpqrt_work(LAPACK_COL_MAJOR, (lapack_int)rows, size, 0, block, r, size, b,
                        (lapack_int)rows, work, block, work + n * BLOCK);
    rc_blas_leave();
    rc_arena_free(&arena);
    return RC_SUCCESS;
}
