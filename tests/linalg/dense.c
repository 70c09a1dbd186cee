#include "linalg/dense.h"
#include "base/random.h"
#include "base/sizes.h"
#include "check.h"
#include "linalg/reflect.h"

enum {
    MOST = RC_LARGEST_UNBLOCKED + 1
};

typedef enum {
    RANDOM,
    GRADED,
    RANK_ONE,
    SPARSE,
    SHIFT,
    ZERO,
    KINDS
} kind;

static double a[MOST * MOST], b[MOST * MOST], u[MOST * MOST], vt[MOST * MOST], values[MOST];
static const size_t sides[] = {1, 2, 3, 7, 24, 25, 61, 150};
static const size_t side_count = sizeof sides / sizeof *sides;

/* Fills a, and b with `scale` times it. */
static void fill(kind k, size_t rows, size_t columns, bool symmetric, double scale) {
    rc_random random = rc_random_start(rows, RC_STREAM_MATRIX, columns);
    for (size_t j = 0; j < columns; j++)
        for (size_t i = 0; i < rows; i++) {
            double x = (double)rc_random_below(&random, 2001) / 1000 - 1;
            double entries[KINDS] = {x, x * pow(0.1, (double)(i + j)), 1, x > 0.9, i + 1 == j, 0};
            a[j * rows + i] = entries[k];
            if (symmetric && i < j)
                a[i * rows + j] = entries[k];
        }
    for (size_t i = 0; i < rows * columns; i++)
        b[i] = scale * a[i];
}

/* That x diag(gains) y is `wanted`, or the identity if that is NULL. */
static void check_product(rc_array x, const double *gains, rc_array y, const double *wanted) {
    for (size_t i = 0; i < x.rows; i += 1 + x.rows / 100)
        for (size_t j = 0; j < y.columns; j++) {
            double sum = 0;
            for (size_t k = 0; k < x.columns; k++)
                sum += RC_AT(x, i, k) * (gains ? gains[k] : 1) * RC_AT(y, k, j);
            assert_close(sum, wanted ? wanted[j * x.rows + i] : i == j,
                         1e-14 * (double)(x.rows + y.columns));
        }
}

static void check_orthonormal(rc_array q) {
    check_product(rc_transposed(q), NULL, q, NULL);
}

static void check_svd(kind k, size_t rows, size_t columns, double scale) {
    size_t n = rc_min(rows, columns);
    double alone[MOST];
    fill(k, rows, columns, false, scale);
    assert_success(rc_svd(b, rows, columns, values, u, vt));
    fill(k, rows, columns, false, 1);
    assert_success(rc_svd(b, rows, columns, alone, NULL, NULL));
    for (size_t i = 0; i < n; i++) {
        values[i] /= scale;
        assert_between(values[i], 0, values[i ? i - 1 : 0]);
        assert_close(alone[i], values[i], 1e-13 * values[0]);
    }
    check_orthonormal(rc_column_major(u, rows, n));
    check_orthonormal(rc_row_major(vt, columns, n));
    check_product(rc_column_major(u, rows, n), values, rc_column_major(vt, n, columns), a);
}

static void check_eigen(kind k, size_t n, double scale) {
    fill(k, n, n, true, scale);
    rc_clear_below_diagonal(b, n);
    assert_success(rc_symmetric_eigen(b, n, values));
    for (size_t i = 0; i < n; i++) {
        values[i] /= scale;
        assert_true(values[i] >= values[i ? i - 1 : 0]);
    }
    check_orthonormal(rc_column_major(b, n, n));
    check_product(rc_column_major(b, n, n), values, rc_row_major(b, n, n), a);
}

static void check_qr(kind k, size_t rows, size_t n, double scale) {
    fill(k, rows, n, false, scale);
    assert_success(rc_qr(b, rows, n, u));
    for (size_t i = 0; i < n * n; i++) {
        u[i] /= scale;
        assert_true(i % n <= i / n || u[i] == 0);
    }
    check_orthonormal(rc_column_major(b, rows, n));
    check_product(rc_column_major(b, rows, n), NULL, rc_column_major(u, n, n), a);
}

TEST(decompositions_are_orthogonal_and_give_the_matrix_back) {
    const double scales[] = {1, 1e-250, 1e250};
    for (int k = 0; k < KINDS; k++)
        for (size_t i = 0; i < side_count; i++) {
            double scale = scales[(i + k) % 3];
            check_eigen((kind)k, sides[i], scale);
            for (size_t j = i % 2; j < side_count; j += 2) {
                check_svd((kind)k, sides[i], sides[j], scale);
                if (j <= i)
                    check_qr((kind)k, sides[i], sides[j], scale);
            }
        }
}

TEST(so_are_those_of_large_matrices) {
    check_eigen(RANDOM, MOST, 1);
    check_svd(RANDOM, MOST, MOST, 1);
    check_qr(RANDOM, MOST, MOST, 1);
}

TEST(triangles_factor_solve_and_invert) {
    for (size_t s = 0; s < side_count; s++) {
        size_t n = sides[s], columns = sides[side_count - 1 - s];
        fill(RANDOM, n, n, true, 1);
        for (size_t i = 0; i < n; i++)
            a[i * n + i] += 2 * sqrt((double)n);
        memcpy(u, a, n * n * sizeof *a);
        assert_true(rc_cholesky(u, n));
        rc_array r = rc_column_major(u, n, n);
        check_product(rc_transposed(r), NULL, r, a);
        a[n * n - 1] = 0;
        assert_false(rc_cholesky(a, n));
        for (int transposed = 0; transposed < 2; transposed++) {
            fill(RANDOM, n, columns, false, 1);
            rc_solve_triangle(u, n, n, transposed, b, columns);
            check_product(transposed ? rc_transposed(r) : r, NULL, rc_column_major(b, n, columns),
                          a);
        }
        memcpy(vt, u, n * n * sizeof *u);
        assert_true(rc_invert_triangle(vt, n));
        check_product(r, NULL, rc_column_major(vt, n, n), NULL);
        u[0] = 0;
        assert_false(rc_invert_triangle(u, n));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decompositions_are_orthogonal_and_give_the_matrix_back),
        cmocka_unit_test(so_are_those_of_large_matrices),
        cmocka_unit_test(triangles_factor_solve_and_invert),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
