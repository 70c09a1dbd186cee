/* Diagonal and complex systems, as the real ones of diagonal.h. */
#include "system/sliced.h"
#include "system/system.h"

/* A complex array. */
typedef struct {
    rc_array real, imaginary;
} parts;

static rc_status check_parts(const rc_array *real, const rc_array *imaginary, const char *name,
                             parts *both) {
    static const double zero = 0;
    RC_TRY(rc_check_shape(real, name));
    *both = (parts){*real, {&zero, real->rows, real->columns, 0, 0}};
    if (!imaginary)
        return RC_SUCCESS;
    RC_TRY(rc_check_shape(imaginary, name));
    if (imaginary->rows != real->rows || imaginary->columns != real->columns)
        return RC_FAIL(RC_ERROR_ARGUMENT,
                       "%s has a real part of %zu x %zu, but an imaginary part of %zu x %zu", name,
                       real->rows, real->columns, imaginary->rows, imaginary->columns);
    both->imaginary = *imaginary;
    return RC_SUCCESS;
}

static rc_status check_values(parts array, const char *name) {
    RC_TRY(rc_check_finite(&array.real, name));
    return rc_check_finite(&array.imaginary, name);
}

static parts as_column(parts array) {
    return (parts){rc_as_column(array.real), rc_as_column(array.imaginary)};
}

/* Each entry becomes a block of `size` x `size`. A column stands for a diagonal. */
static rc_status expand_matrix(rc_arena *arena, parts a, size_t size, rc_sparse *real) {
    size_t n = size * a.real.rows, width = size * a.real.columns, *indices, *starts;
    double *values;
    RC_TAKE(arena, values, n, width);
    RC_TAKE(arena, indices, n, width);
    RC_TAKE(arena, starts, n + 1, 1);
    for (size_t i = 0; i < n; i++) {
        size_t first = width == n ? 0 : i - i % size;
        for (size_t j = 0; j < width; j++) {
            double across = RC_AT(a.imaginary, i / size, j / size);
            values[i * width + j] = i % size == j % size  ? RC_AT(a.real, i / size, j / size)
                                    : i % size > j % size ? across
                                                          : -across;
            indices[i * width + j] = first + j;
        }
        starts[i + 1] = (i + 1) * width;
    }
    *real = (rc_sparse){values, indices, starts, n, n};
    return RC_SUCCESS;
}

static rc_status make(rc_arena *arena, const rc_array *matrix, const rc_array *imaginary_matrix,
                      const rc_array *weights, const rc_array *imaginary_weights, bool diagonal,
                      rc_system **system) {
    size_t size = imaginary_matrix || imaginary_weights ? 2 : 1;
    const char *name = diagonal ? "poles" : "matrix";
    parts a, c;
    RC_TRY(rc_check_shape(matrix, name));
    size_t n = diagonal ? rc_as_column(*matrix).rows : matrix->rows;
    if (diagonal ? rc_as_column(*matrix).columns != 1 : matrix->columns != n)
        return RC_FAIL(RC_ERROR_ARGUMENT, "%s is %zu x %zu, but must be %s", name, matrix->rows,
                       matrix->columns, diagonal ? "a vector" : "square");
    RC_TRY(rc_check_count(n, (diagonal ? RC_MOST_VARIABLES : RC_MOST_STATES) / size, "states"));
    RC_TRY(check_parts(matrix, imaginary_matrix, name, &a));
    RC_TRY(check_parts(weights, imaginary_weights, "weights", &c));
    c = n > 1 ? as_column(c) : c;
    if (c.real.rows != n)
        return RC_FAIL(RC_ERROR_ARGUMENT,
                       "weights is %zu x %zu, but must have a row for each of the %zu states",
                       weights->rows, weights->columns, n);
    RC_TRY(rc_check_count(c.real.columns, RC_MOST_CHANNELS, "channels"));
    RC_TRY(check_values(a, name));
    RC_TRY(check_values(c, "weights"));

    rc_sparse real_matrix;
    rc_buffer real_weights = rc_row_major_buffer(NULL, size * n, c.real.columns);
    RC_TRY(expand_matrix(arena, as_column(a), size, &real_matrix));
    RC_TAKE(arena, real_weights.data, size * n, c.real.columns);
    for (size_t i = 0; i < size * n; i++)
        for (size_t j = 0; j < c.real.columns; j++)
            RC_AT(real_weights, i, j) = RC_AT(i % size ? c.imaginary : c.real, i / size, j);
    rc_array readable = rc_readable(real_weights);
    return rc_system_sparse(system, &real_matrix, &readable);
}

rc_status rc_system_complex(rc_system **system, const rc_array *matrix,
                            const rc_array *imaginary_matrix, const rc_array *weights,
                            const rc_array *imaginary_weights) {
    RC_REQUIRE_OUTPUT(system);
    rc_arena arena = {0};
    rc_status status =
        make(&arena, matrix, imaginary_matrix, weights, imaginary_weights, false, system);
    rc_arena_free(&arena);
    return status;
}

rc_status rc_system_diagonal(rc_system **system, const rc_array *poles,
                             const rc_array *imaginary_poles, const rc_array *weights,
                             const rc_array *imaginary_weights) {
    RC_REQUIRE_OUTPUT(system);
    rc_arena arena = {0};
    rc_status status =
        make(&arena, poles, imaginary_poles, weights, imaginary_weights, true, system);
    rc_arena_free(&arena);
    return status;
}
