/* Both methods project the operator on span(v, A v, A^2 v, ...), where the outermost eigenvalues
 * show first. Lanczos's keeps three vectors only: losing orthogonality repeats Ritz values but does
 * not move the largest (Paige 1980). */
#include "linalg/krylov.h"

#include "linalg/blas.h"

#include <float.h>
#include <math.h>
#include <string.h>

double rc_dot_product(const double *x, const double *y, size_t count) {
    double sums[8] = {0};
    size_t i = 0;
    for (; i + 8 <= count; i += 8)
        for (size_t lane = 0; lane < 8; lane++)
            sums[lane] += x[i + lane] * y[i + lane];
    for (; i < count; i++)
        sums[0] += x[i] * y[i];
    return sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
}

static void subtract(double *restrict x, double multiple, const double *y, size_t count) {
    for (size_t i = 0; i < count; i++)
        x[i] -= multiple * y[i];
}

double rc_norm(const double *x, size_t count) {
    double square = rc_dot_product(x, x, count), norm = 0;
    if (square > 1e-280 && square < INFINITY)
        return sqrt(square);
    for (size_t i = 0; i < count; i++)
        norm = hypot(norm, x[i]);
    return norm;
}

double rc_normalize(double *x, size_t count) {
    double norm = rc_norm(x, count);
    for (size_t i = 0; norm > 0 && i < count; i++)
        x[i] /= norm;
    return norm;
}

/* Of a tridiagonal matrix, by Newton's method on its characteristic polynomial, which falls
 * monotonically from Gershgorin's bound. The pivots are ratios of successive minors. */
static double top_of_tridiagonal(const double *diagonal, const double *beside, size_t n) {
    double x = -INFINITY;
    for (size_t i = 0; i < n; i++)
        x = fmax(x, diagonal[i] + (i ? beside[i - 1] : 0) + (i + 1 < n ? beside[i] : 0));
    for (;;) {
        double pivot = 1, slope = 0, logarithmic_slope = 0;
        for (size_t i = 0; i < n; i++) {
            double ratio = i ? beside[i - 1] / pivot : 0;
            slope = 1 + ratio * ratio * slope;
            pivot = x - diagonal[i] - (i ? ratio * beside[i - 1] : 0);
            if (!(pivot > 0))
                return x;
            logarithmic_slope += slope / pivot;
        }
        double lower = x - 1 / logarithmic_slope;
        if (!(lower < x))
            return x;
        x = lower;
    }
}

static rc_status lanczos(rc_arena *arena, rc_operator a, double *now, double tolerance, size_t most,
                         double *value) {
    double *before, *next, *diagonal, *beside;
    RC_TAKE(arena, before, a.size, 1);
    RC_TAKE(arena, next, a.size, 1);
    RC_TAKE(arena, diagonal, most, 1);
    RC_TAKE(arena, beside, most, 1);
    rc_normalize(now, a.size);
    *value = NAN;
    for (size_t k = 0, check = 4;; k++) {
        RC_TRY(a.apply(a.context, now, next));
        subtract(next, k ? beside[k - 1] : 0, before, a.size);
        diagonal[k] = rc_dot_product(now, next, a.size);
        subtract(next, diagonal[k], now, a.size);
        beside[k] = rc_normalize(next, a.size);
        if (!isfinite(beside[k]))
            return RC_FAIL(RC_ERROR_ILL_CONDITIONED, "a matrix product overflows");
        bool last = k + 1 == most || beside[k] <= 8 * DBL_EPSILON * fabs(diagonal[k]);
        if (last || k + 1 == check) {
            double earlier = *value;
            *value = top_of_tridiagonal(diagonal, beside, k + 1);
            if (last || *value - earlier <= tolerance * fabs(*value))
                return RC_SUCCESS;
            check += 4 + check / 4;
        }
        double *spare = before;
        before = now;
        now = next;
        next = spare;
    }
}

rc_status rc_largest_eigenvalue(rc_operator a, double *start, double tolerance, size_t most,
                                double *value) {
    rc_arena arena = {0};
    rc_status status = lanczos(&arena, a, start, tolerance, most, value);
    rc_arena_free(&arena);
    return status;
}

static rc_status general_eigenvalues(rc_arena *arena, double *a, lapack_int n, double *real,
                                     double *imaginary) {
    double size = 0, *work;
    LAPACKE_dgeev_work(LAPACK_COL_MAJOR, 'N', 'N', n, a, n, real, imaginary, NULL, 1, NULL, 1,
                       &size, -1);
    RC_TAKE(arena, work, (size_t)size, 1);
    return rc_lapack_status(LAPACKE_dgeev_work(LAPACK_COL_MAJOR, 'N', 'N', n, a, n, real, imaginary,
                                               NULL, 1, NULL, 1, work, (lapack_int)size),
                            "finding eigenvalues");
}

rc_status rc_general_eigenvalues(double *a, size_t n, double *real, double *imaginary) {
    rc_arena arena = {0};
    rc_blas_enter();
    rc_status status =
        n ? general_eigenvalues(&arena, a, (lapack_int)n, real, imaginary) : RC_SUCCESS;
    rc_blas_leave();
    rc_arena_free(&arena);
    return status;
}

/* Of the leading n x n part of `hessenberg`, with irregular errors of size `jolt` added. `work` has
 * n (n + 2) values. */
static rc_status ritz_modulus(const double *hessenberg, size_t stride, size_t n, double jolt,
                              double *work, double *modulus) {
    double *real = work + n * n, *imaginary = real + n;
    for (size_t k = 0; k < n * n; k++)
        work[k] = hessenberg[k / n * stride + k % n] + (jolt > 0 ? jolt * cos((double)(k * k)) : 0);
    RC_TRY(rc_general_eigenvalues(work, n, real, imaginary));
    *modulus = 0;
    for (size_t i = 0; i < n; i++)
        *modulus = fmax(*modulus, hypot(real[i], imaginary[i]));
    return RC_SUCCESS;
}

static rc_status arnoldi(rc_arena *arena, rc_operator a, const double *start, double tolerance,
                         size_t most, double *modulus) {
    size_t n = a.size;
    double *basis, *hessenberg, *work, longest = 0, ritz = NAN;
    RC_TAKE(arena, basis, most + 1, n);
    RC_TAKE(arena, hessenberg, most + 1, most);
    RC_TAKE(arena, work, most + 2, most);
    memcpy(basis, start, n * sizeof *basis);
    rc_normalize(basis, n);
    *modulus = NAN;
    for (size_t k = 1, check = 8; k <= most; k++) {
        double *next = basis + k * n, *column = hessenberg + (k - 1) * (most + 1);
        RC_TRY(a.apply(a.context, next - n, next));
        double length = rc_norm(next, n);
        if (!isfinite(length))
            break;
        longest = fmax(longest, length);
        for (size_t i = 0; i < 2 * k; i++) { /* Gram and Schmidt, twice */
            double overlap = rc_dot_product(basis + i % k * n, next, n);
            subtract(next, overlap, basis + i % k * n, n);
            column[i % k] += overlap;
        }
        column[k] = rc_normalize(next, n);
        bool invariant = column[k] <= 8 * DBL_EPSILON * longest;
        if (!invariant && k < check)
            continue;
        double earlier = ritz;
        RC_TRY(ritz_modulus(hessenberg, most + 1, k, 0, work, &ritz));
        if (invariant || fabs(ritz - earlier) <= tolerance * ritz) {
            double
                jolted; /* rounding alone can make a value that settles, but not one that stays */
            RC_TRY(ritz_modulus(hessenberg, most + 1, k, tolerance * longest, work, &jolted));
            *modulus = fabs(jolted - ritz) < 100 * tolerance * ritz ? ritz : NAN;
            break;
        }
        check += 4 + check / 16;
    }
    return RC_SUCCESS;
}

rc_status rc_largest_modulus(rc_operator a, const double *start, double tolerance, size_t most,
                             double *modulus) {
    rc_arena arena = {0};
    rc_status status = arnoldi(&arena, a, start, tolerance, most, modulus);
    rc_arena_free(&arena);
    return status;
}
