/* Triangular factors, by the kernels. OpenBLAS would wake its threads for quite small ones,
 * whatever the caller's options say, and its last digits would follow their number.
 *
 * A column-major matrix is read here as its row-major transpose. So R^T x = b is x^T R = b^T, with
 * a row for each right-hand side, and a block of unknowns is solved at a time. */
#include "linalg/dense.h"

#include "base/sizes.h"
#include "kernels/multiply.h"

#include <math.h>
#include <string.h>

enum {
    BLOCK = 24,  /* unknowns: a panel of the widest kernel */
    SIDES = 128, /* right-hand sides that are substituted together */
};

static void negate(rc_buffer c) {
    for (size_t i = 0; i < c.rows; i++)
        for (size_t j = 0; j < c.columns; j++)
            c.data[i * c.row_stride + j] *= -1;
}

static void subtract_product(rc_buffer c, rc_array a, rc_array b) {
    if (!a.columns)
        return;
    negate(c);
    rc_multiply(c, a, b);
    negate(c);
}

/* Replaces x by x T^-1, for a triangle of at most BLOCK a side. */
static void substitute(rc_buffer x, rc_array t, bool upper) {
    double unknowns[BLOCK][SIDES];
    for (size_t first = 0; first < x.rows; first += SIDES) {
        size_t sides = rc_min(SIDES, x.rows - first);
        rc_buffer part = rc_buffer_part(x, first, 0, sides, x.columns);
        rc_buffer turned = {unknowns[0], x.columns, sides, SIDES, 1};
        rc_gather(turned, &(rc_frame){.source = rc_transposed(rc_readable(part))}, 0, 0);
        for (size_t step = 0; step < x.columns; step++) {
            size_t j = upper ? step : x.columns - 1 - step;
            for (size_t k = upper ? 0 : j + 1; k < (upper ? j : x.columns); k++)
                rc_add_multiple(unknowns[j], -RC_AT(t, k, j), unknowns[k], sides);
            double pivot = RC_AT(t, j, j);
            for (size_t i = 0; i < sides; i++)
                unknowns[j][i] /= pivot;
        }
        rc_gather(part, &(rc_frame){.source = rc_transposed(rc_readable(turned))}, 0, 0);
    }
}

static void solve(rc_buffer x, rc_array t, bool upper) {
    for (size_t done = 0; done < t.rows; done += BLOCK) {
        size_t width = rc_min(BLOCK, t.rows - done);
        size_t left = upper ? done : t.rows - done - width, solved = upper ? 0 : left + width;
        rc_buffer block = rc_buffer_part(x, 0, left, x.rows, width);
        if (done)
            subtract_product(block, rc_part(rc_readable(x), 0, solved, x.rows, done),
                             rc_part(t, solved, left, done, width));
        substitute(block, rc_part(t, left, left, width, width), upper);
    }
}

void rc_solve_triangle(const double *r, size_t n, size_t stride, bool transposed, double *b,
                       size_t columns) {
    rc_array t = {r, n, n, 1, (ptrdiff_t)stride};
    for (size_t first = 0; n && first < columns; first += SIDES)
        solve(rc_row_major_buffer(b + first * n, rc_min(SIDES, columns - first), n),
              transposed ? t : rc_transposed(t), transposed);
}

void rc_clear_below_diagonal(double *a, size_t n) {
    for (size_t j = 0; j < n; j++)
        memset(a + j * n + j + 1, 0, (n - j - 1) * sizeof *a);
}

/* Replaces a lower triangle by L, with L L^T what it was. */
static bool factorise_block(rc_buffer l) {
    for (size_t i = 0; i < l.rows; i++)
        for (size_t j = 0; j <= i; j++) {
            double left = RC_AT(l, i, j);
            for (size_t k = 0; k < j; k++)
                left -= RC_AT(l, i, k) * RC_AT(l, j, k);
            if (i == j && !(left > 0))
                return false;
            RC_AT(l, i, j) = i == j ? sqrt(left) : left / RC_AT(l, j, j);
        }
    return true;
}

bool rc_cholesky(double *a, size_t n) {
    rc_buffer l = rc_row_major_buffer(a, n, n);
    bool definite = true;
    for (size_t j = 0; j < n && definite; j += BLOCK) {
        size_t width = rc_min(BLOCK, n - j);
        rc_buffer diagonal = rc_buffer_part(l, j, j, width, width);
        subtract_product(rc_buffer_part(l, j, j, n - j, width),
                         rc_part(rc_readable(l), j, 0, n - j, j),
                         rc_transposed(rc_part(rc_readable(l), j, 0, width, j)));
        definite = factorise_block(diagonal);
        if (definite && j + width < n)
            substitute(rc_buffer_part(l, j + width, j, n - j - width, width),
                       rc_transposed(rc_readable(diagonal)), true);
    }
    rc_clear_below_diagonal(a, n);
    return definite;
}

/* For a lower triangle [A 0; B C] the inverse has -C^-1 B A^-1 in place of B. The zeros lend their
 * room to the product. */
static void invert(rc_buffer l) {
    if (l.rows == 1) {
        *l.data = 1 / *l.data;
        return;
    }
    size_t top = l.rows / 2, rest = l.rows - top;
    rc_buffer a = rc_buffer_part(l, 0, 0, top, top), c = rc_buffer_part(l, top, top, rest, rest);
    rc_buffer b = rc_buffer_part(l, top, 0, rest, top), room = rc_buffer_part(l, 0, top, top, rest);
    invert(c);
    rc_multiply(room, rc_transposed(rc_readable(b)), rc_transposed(rc_readable(c)));
    rc_gather(b, &(rc_frame){.source = rc_transposed(rc_readable(room))}, 0, 0);
    for (size_t i = 0; i < top; i++)
        memset(&RC_AT(room, i, 0), 0, rest * sizeof(double));
    negate(b);
    solve(b, rc_readable(a), false);
    invert(a);
}

bool rc_invert_triangle(double *r, size_t n) {
    for (size_t j = 0; j < n; j++)
        if (r[j * n + j] == 0)
            return false;
    rc_clear_below_diagonal(r, n);
    if (n)
        invert(rc_row_major_buffer(r, n, n));
    return true;
}
