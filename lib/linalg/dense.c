#include "linalg/dense.h"

#include "base/sizes.h"
#include "linalg/blas.h"
#include "linalg/reflect.h"

/* A view as the BLAS wants it: column-major, or the transpose of a column-major matrix. */
typedef struct {
    bool transposed;
    lapack_int stride;
} layout;

static layout layout_of(rc_array a) {
    bool by_rows = a.rows > 1 && a.row_stride != 1;
    if (by_rows)
        a = rc_transposed(a);
    size_t stride = a.columns > 1 ? (size_t)a.column_stride : a.rows;
    return (layout){by_rows, (lapack_int)rc_max(stride, 1)};
}

void rc_product(double alpha, rc_array a, rc_array b, double beta, rc_buffer c) {
    layout of_a = layout_of(a), of_b = layout_of(b), of_c = layout_of(rc_readable(c));
    if (c.columns == 1 && c.rows > 1 && a.columns > 1 && b.row_stride > 0 && c.row_stride > 0) {
        rc_array stored = of_a.transposed ? rc_transposed(a) : a;
        rc_blas_enter(); /* the general product would spend its time on packing */
        cblas_dgemv(CblasColMajor, of_a.transposed ? CblasTrans : CblasNoTrans,
                    (lapack_int)stored.rows, (lapack_int)stored.columns, alpha, a.data, of_a.stride,
                    b.data, (lapack_int)b.row_stride, beta, c.data, (lapack_int)c.row_stride);
        rc_blas_leave();
        return;
    }
    rc_blas_enter();
    cblas_dgemm(of_c.transposed ? CblasRowMajor : CblasColMajor,
                of_a.transposed == of_c.transposed ? CblasNoTrans : CblasTrans,
                of_b.transposed == of_c.transposed ? CblasNoTrans : CblasTrans, (lapack_int)c.rows,
                (lapack_int)c.columns, (lapack_int)a.columns, alpha, a.data, of_a.stride, b.data,
                of_b.stride, beta, c.data, of_c.stride);
    rc_blas_leave();
}

rc_status rc_solve(double *a, size_t n, double *b, size_t columns) {
    rc_arena arena = {0};
    lapack_int *pivots, size = (lapack_int)n;
    RC_TAKE(&arena, pivots, n, 1);
    rc_blas_enter();
    /* OpenBLAS's own dgetrf, which dgesv calls, needs more stack than a small thread has. */
    lapack_int info = LAPACKE_dgetrf2_work(LAPACK_COL_MAJOR, size, size, a, size, pivots);
    if (!info)
        info = LAPACKE_dgetrs_work(LAPACK_COL_MAJOR, 'N', size, (lapack_int)columns, a, size,
                                   pivots, b, size);
    rc_blas_leave();
    rc_arena_free(&arena);
    return rc_lapack_status(info, "solving a linear system");
}

static rc_status symmetric_eigen(rc_arena *arena, double *a, lapack_int n, double *values) {
    double size = 0, *work;
    lapack_int integer_size = 0, *integers;
    LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, 'V', 'U', n, a, n, values, &size, -1, &integer_size, -1);
    RC_TAKE(arena, work, (size_t)size, 1);
    RC_TAKE(arena, integers, (size_t)integer_size, 1);
    return rc_lapack_status(LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, 'V', 'U', n, a, n, values, work,
                                                (lapack_int)size, integers, integer_size),
                            "a symmetric eigendecomposition");
}

rc_status rc_symmetric_eigen(double *a, size_t n, double *values) {
    if (!n)
        return RC_SUCCESS;
    rc_arena arena = {0};
    rc_status status;
    if (n <= RC_LARGEST_UNBLOCKED) {
        status = rc_unblocked_eigen(&arena, a, n, values);
    } else {
        rc_blas_enter();
        status = symmetric_eigen(&arena, a, (lapack_int)n, values);
        rc_blas_leave();
    }
    rc_arena_free(&arena);
    return status;
}

static rc_status svd(rc_arena *arena, double *a, lapack_int m, lapack_int n, double *values,
                     double *u, double *vt) {
    lapack_int k = m < n ? m : n, *integers;
    char job = u ? 'S' : 'N';
    double size = 0, *work;
    RC_TAKE(arena, integers, (size_t)k, 8);
    LAPACKE_dgesdd_work(LAPACK_COL_MAJOR, job, m, n, a, m, values, u, m, vt, k, &size, -1,
                        integers);
    RC_TAKE(arena, work, (size_t)size, 1);
    return rc_lapack_status(LAPACKE_dgesdd_work(LAPACK_COL_MAJOR, job, m, n, a, m, values, u, m, vt,
                                                k, work, (lapack_int)size, integers),
                            "a singular value decomposition");
}

rc_status rc_svd(double *a, size_t rows, size_t columns, double *values, double *u, double *vt) {
    if (!rows || !columns)
        return RC_SUCCESS;
    rc_arena arena = {0};
    rc_status status;
    if (rc_min(rows, columns) <= RC_LARGEST_UNBLOCKED) {
        status = rc_unblocked_svd(&arena, a, rows, columns, values, u, vt);
    } else {
        rc_blas_enter();
        status = svd(&arena, a, (lapack_int)rows, (lapack_int)columns, values, u, vt);
        rc_blas_leave();
    }
    rc_arena_free(&arena);
    return status;
}

static rc_status qr(rc_arena *arena, double *a, size_t rows, size_t columns, double *r) {
    enum {
        BLOCK = 64 /* at least the block size that either routine asks for */
    };
    lapack_int m = (lapack_int)rows, n = (lapack_int)columns;
    double *reflectors, *work;
    RC_TAKE(arena, reflectors, columns, 1);
    RC_TAKE(arena, work, columns, BLOCK);
    LAPACKE_dgeqrf_work(LAPACK_COL_MAJOR, m, n, a, m, reflectors, work, BLOCK * n);
    if (r) {
        rc_copy(rc_column_major_buffer(r, columns, columns),
                rc_part(rc_column_major(a, rows, columns), 0, 0, columns, columns));
        rc_clear_below_diagonal(r, columns);
    }
    LAPACKE_dorgqr_work(LAPACK_COL_MAJOR, m, n, n, a, m, reflectors, work, BLOCK * n);
    return RC_SUCCESS;
}

rc_status rc_qr(double *a, size_t rows, size_t columns, double *r) {
    if (!columns)
        return RC_SUCCESS;
    rc_arena arena = {0};
    rc_status status;
    if (columns <= RC_LARGEST_UNBLOCKED) {
        status = rc_unblocked_qr(&arena, a, rows, columns, r);
    } else {
        rc_blas_enter();
        status = qr(&arena, a, rows, columns, r);
        rc_blas_leave();
    }
    rc_arena_free(&arena);
    return status;
}
