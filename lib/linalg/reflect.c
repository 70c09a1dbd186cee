/* Householder's reflections bring a matrix to two or three diagonals, and implicit QR steps with
 * Wilkinson's shift then chase it to one (Golub and Van Loan 2013, chapters 5 and 8). */
#include "linalg/reflect.h"

#include "base/sizes.h"
#include "kernels/multiply.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    MOST_STEPS = 30 /* for each value; two or three are usual */
};

/* Brings the largest entry near 1, so that squares stay in range. Returns the exponent taken off.
 */
static int normalise(double *a, size_t count) {
    int exponent = 0;
    frexp(rc_largest(a, count), &exponent);
    double half = ldexp(1, -exponent / 2), rest = ldexp(1, exponent / 2 - exponent);
    for (size_t i = 0; i < count; i++)
        a[i] = a[i] * half * rest;
    return exponent;
}

/* Replaces x by the v for which I - v v^T takes x to its first axis, and returns where on it. */
static double find_reflection(double *x, size_t count) {
    double first = x[0];
    int exponent = normalise(x, count);
    double tail = rc_dot(x + 1, x + 1, count - 1);
    if (tail == 0) {
        memset(x, 0, count * sizeof *x);
        return first;
    }
    double norm = copysign(sqrt(x[0] * x[0] + tail), x[0]);
    x[0] += norm;
    double gain = 1 / sqrt(norm * x[0]);
    for (size_t i = 0; i < count; i++)
        x[i] *= gain;
    return -ldexp(norm, exponent);
}

static void reflect(const double *v, size_t count, double *a, size_t stride, size_t columns) {
    for (size_t j = 0; j < columns; j++)
        rc_add_multiple(a + j * stride, -rc_dot(v, a + j * stride, count), v, count);
}

/* Replaces reflections, each in a column from the diagonal down, by their product's first columns.
 */
static void multiply_reflections(double *a, size_t stride, size_t rows, size_t columns) {
    for (size_t j = columns; j--;) {
        double *v = a + j * stride + j, first = v[0];
        if (j + 1 < columns)
            reflect(v, rows - j, v + stride, stride, columns - j - 1);
        for (size_t i = 0; i < rows - j; i++)
            v[i] *= -first;
        v[0] += 1;
        memset(v - j, 0, j * sizeof *v);
    }
}

/* The same for a square matrix whose reflections start one row below the diagonal. */
static void multiply_lowered_reflections(double *a, size_t n) {
    memmove(a + n, a, (n - 1) * n * sizeof *a);
    memset(a, 0, n * sizeof *a);
    for (size_t j = 0; j < n; j++)
        a[j * n] = j == 0;
    if (n > 1)
        multiply_reflections(a + n + 1, n, n - 1, n - 1);
}

rc_status rc_unblocked_qr(rc_arena *arena, double *a, size_t rows, size_t columns, double *r) {
    if (!r)
        RC_TAKE(arena, r, columns, columns);
    memset(r, 0, columns * columns * sizeof *r);
    for (size_t j = 0; j < columns; j++) {
        double *v = a + j * rows + j;
        memcpy(r + j * columns, v - j, j * sizeof *r);
        r[j * columns + j] = find_reflection(v, rows - j);
        if (j + 1 < columns)
            reflect(v, rows - j, v + rows, rows, columns - j - 1);
    }
    multiply_reflections(a, rows, rows, columns);
    return RC_SUCCESS;
}

/* Columns of `length` values, or none. */
typedef struct {
    double *data;
    size_t length;
} vectors;

typedef struct {
    double cosine, sine, norm;
} rotation;

/* Finds the rotation that takes (x, y) to (norm, 0), and applies it to columns i and j. */
static rotation rotate(double x, double y, vectors v, size_t i, size_t j) {
    const double safe_to_square = 1e-140;
    double norm = sqrt(x * x + y * y);
    if (norm < safe_to_square)
        norm = hypot(x, y);
    if (norm < DBL_MIN)
        return (rotation){1, 0, x};
    rotation g = {x / norm, y / norm, norm};
    if (v.data)
        rc_rotate_pair(v.data + i * v.length, v.data + j * v.length, g.cosine, g.sine, v.length);
    return g;
}

static void turn(rotation g, double *x, double *y) {
    double first = g.cosine * *x + g.sine * *y;
    *y = g.cosine * *y - g.sine * *x;
    *x = first;
}

/* The eigenvalue of [a b; b c] that is nearer to c. */
static double wilkinson_shift(double a, double b, double c) {
    double half = (a - c) / 2;
    return b == 0 ? c : c - b * (b / (half + copysign(hypot(half, b), half)));
}

/* A diagonal d, the one beside it e, and the vectors that follow their rotations. */
typedef struct {
    size_t n;
    double *d, *e;
    vectors left, right;
} band;

/* Far below the rounding of a normalised matrix. It keeps the steps clear of underflow. */
static const double negligible = DBL_EPSILON * DBL_EPSILON;

static void step_tridiagonal(const band *b, size_t first, size_t last) {
    double *d = b->d, *e = b->e;
    double x = d[first] - wilkinson_shift(d[last - 1], e[last - 1], d[last]), bulge = e[first];
    for (size_t k = first; k < last; k++) {
        rotation g = rotate(x, bulge, b->left, k, k + 1);
        if (k > first)
            e[k - 1] = g.norm;
        double pull = g.sine * (d[k + 1] - d[k]) + 2 * g.cosine * e[k];
        d[k] += g.sine * pull;
        d[k + 1] -= g.sine * pull;
        x = e[k] = g.cosine * pull - e[k];
        bulge = 0;
        if (k + 1 < last)
            turn(g, &bulge, &e[k + 1]);
    }
}

static void step_bidiagonal(const band *b, size_t first, size_t last) {
    double *d = b->d, *e = b->e;
    for (size_t k = first; k < last; k++)
        if (fabs(d[k]) <= negligible) { /* a step would stall here, so its row is cleared */
            double bulge = e[k];
            d[k] = 0;
            e[k] = 0;
            for (size_t j = k + 1; j <= last; j++) {
                rotation g = rotate(d[j], bulge, b->left, j, k);
                d[j] = g.norm;
                bulge = 0;
                if (j < last)
                    turn(g, &e[j], &bulge);
            }
            return;
        }
    double above = last - 1 > first ? e[last - 2] : 0, p = d[last - 1], q = e[last - 1];
    double shift = wilkinson_shift(p * p + above * above, p * q, d[last] * d[last] + q * q);
    double x = d[first] * d[first] - shift, bulge = d[first] * e[first];
    for (size_t k = first; k < last; k++) {
        rotation g = rotate(x, bulge, b->right, k, k + 1);
        if (k > first)
            e[k - 1] = g.norm;
        turn(g, &d[k], &e[k]);
        bulge = 0;
        turn(g, &bulge, &d[k + 1]);
        g = rotate(d[k], bulge, b->left, k, k + 1);
        d[k] = g.norm;
        turn(g, &e[k], &d[k + 1]);
        x = e[k];
        bulge = 0;
        if (k + 1 < last)
            turn(g, &bulge, &e[k + 1]);
    }
}

static bool is_split(const band *b, size_t k) {
    if (fabs(b->e[k]) <= DBL_EPSILON / 2 * (fabs(b->d[k]) + fabs(b->d[k + 1])) + negligible)
        b->e[k] = 0;
    return b->e[k] == 0;
}

static rc_status diagonalise(const band *b, void (*step)(const band *, size_t, size_t)) {
    for (size_t last = b->n - 1, steps = 0; last;) {
        size_t first = last;
        while (first && !is_split(b, first - 1))
            first--;
        if (first == last)
            last--;
        else if (steps++ < MOST_STEPS * b->n)
            step(b, first, last);
        else
            return RC_FAIL(RC_ERROR_ILL_CONDITIONED, "a decomposition did not converge");
    }
    return RC_SUCCESS;
}

static void exchange(vectors v, size_t i, size_t j) {
    for (size_t k = 0; v.data && k < v.length; k++) {
        double kept = v.data[i * v.length + k];
        v.data[i * v.length + k] = v.data[j * v.length + k];
        v.data[j * v.length + k] = kept;
    }
}

/* Sorts the values so that `sign` times them rises, and gives them back their exponent. */
static void finish(const band *b, double sign, int exponent) {
    for (size_t i = 0; i < b->n; i++) {
        size_t least = i;
        for (size_t j = i + 1; j < b->n; j++)
            least = sign * b->d[j] < sign * b->d[least] ? j : least;
        exchange((vectors){b->d, 1}, i, least);
        exchange(b->left, i, least);
        exchange(b->right, i, least);
        b->d[i] = ldexp(b->d[i], exponent);
    }
}

rc_status rc_unblocked_eigen(rc_arena *arena, double *a, size_t n, double *values) {
    band b = {n, values, .left = {a, n}};
    double *w;
    RC_TAKE(arena, b.e, n, 1);
    RC_TAKE(arena, w, n, 1);
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < j; i++)
            a[i * n + j] = a[j * n + i];
    int exponent = normalise(a, n * n);
    for (size_t k = 0; k + 1 < n; k++) {
        size_t m = n - k - 1;
        double *v = a + k * n + k + 1, *rest = v + n;
        values[k] = a[k * n + k];
        b.e[k] = find_reflection(v, m);
        for (size_t j = 0; j < m; j++)
            w[j] = rc_dot(rest + j * n, v, m);
        rc_add_multiple(w, -rc_dot(w, v, m) / 2, v, m);
        for (size_t j = 0; j < m; j++) {
            rc_add_multiple(rest + j * n, -w[j], v, m);
            rc_add_multiple(rest + j * n, -v[j], w, m);
        }
    }
    values[n - 1] = a[n * n - 1];
    multiply_lowered_reflections(a, n);
    RC_TRY(diagonalise(&b, step_tridiagonal));
    finish(&b, 1, exponent);
    return RC_SUCCESS;
}

/* Leaves the left reflections in `a`, and the right ones in `v` (n x n). */
static void bidiagonalise(double *a, size_t rows, double *v, double *image, const band *b) {
    size_t n = b->n;
    for (size_t k = 0; k < n; k++) {
        double *column = a + k * rows + k;
        size_t width = n - k - 1, height = rows - k - 1;
        b->d[k] = find_reflection(column, rows - k);
        if (!width)
            return;
        double *rest = column + rows, *row = v + k * n + k + 1;
        reflect(column, rows - k, rest, rows, width);
        for (size_t j = 0; j < width; j++)
            row[j] = rest[j * rows];
        b->e[k] = find_reflection(row, width);
        memset(image, 0, height * sizeof *image);
        for (size_t j = 0; j < width; j++)
            rc_add_multiple(image, row[j], rest + j * rows + 1, height);
        for (size_t j = 0; j < width; j++)
            rc_add_multiple(rest + j * rows + 1, -row[j], image, height);
    }
}

rc_status rc_unblocked_svd(rc_arena *arena, double *a, size_t rows, size_t columns, double *values,
                           double *u, double *vt) {
    size_t n = rc_min(rows, columns), length = rc_max(rows, columns);
    bool wide = rows < columns;
    band b = {n, values};
    double *tall = a, *v, *image;
    RC_TAKE(arena, b.e, n, 1);
    RC_TAKE(arena, v, n, n);
    RC_TAKE(arena, image, length, 1);
    if (wide) {
        RC_TAKE(arena, tall, length, n);
        rc_copy(rc_row_major_buffer(tall, n, length), rc_column_major(a, n, length));
    }
    int exponent = normalise(tall, length * n);
    bidiagonalise(tall, length, v, image, &b);
    if (u) {
        multiply_reflections(tall, length, length, n);
        multiply_lowered_reflections(v, n);
        b.left = (vectors){tall, length};
        b.right = (vectors){v, n};
    }
    RC_TRY(diagonalise(&b, step_bidiagonal));
    for (size_t k = 0; k < n; k++) {
        for (size_t i = 0; i < n && values[k] < 0; i++)
            v[k * n + i] *= -1;
        values[k] = fabs(values[k]);
    }
    finish(&b, -1, exponent);
    if (u) {
        memcpy(u, wide ? v : tall, rows * n * sizeof *u);
        rc_copy(rc_column_major_buffer(vt, n, columns), rc_row_major(wide ? tall : v, n, columns));
    }
    return RC_SUCCESS;
}
