/* The kernels against plain loops, on awkward sizes and in every memory order. */
#include "base/arena.h"
#include "base/random.h"
#include "check.h"
#include "kernels/lagged.h"

static rc_arena arena;

static double *noise(size_t count) {
    static uint64_t draws;
    rc_random random = rc_random_start(1, RC_STREAM_INPUT, draws++);
    double *values = rc_arena_take(&arena, count, 1, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = rc_random_signed(&random);
    return values;
}

/* Row-major, column-major, or reversed with gaps. */
static rc_array random_array(size_t rows, size_t columns, int order) {
    const double *values = noise(2 * rows * columns);
    if (order == 2)
        return (rc_array){values + 2 * rows * columns - 1, rows, columns, -2 * (ptrdiff_t)columns,
                          -2};
    return order ? rc_column_major(values, rows, columns) : rc_row_major(values, rows, columns);
}

static rc_buffer ones(size_t rows, size_t columns) {
    double *values = noise(rows * columns);
    for (size_t i = 0; i < rows * columns; i++)
        values[i] = 1;
    return rc_row_major_buffer(values, rows, columns);
}

TEST(multiply_adds_the_product) {
    const size_t sizes[][3] = {{1, 1, 1}, {7, 129, 25}, {33, 8, 49}, {530, 17, 531}, {16, 300, 8}};
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++)
        for (int orders = 0; orders < 9; orders++) {
            size_t m = sizes[s][0], depth = sizes[s][1], n = sizes[s][2];
            rc_array a = random_array(m, depth, orders % 3), b = random_array(depth, n, orders / 3);
            rc_buffer whole = ones(m, n), upper = ones(m, n), rough = ones(m, n);
            rc_buffer fixed = ones(m, n);
            rc_multiply(whole, a, b);
            rc_multiply_upper(upper, a, b);
            rc_multiply_as(RC_IN_SINGLE, rough, a, b, orders % 2);
            rc_multiply_as(RC_IN_FIXED_POINT, fixed, a, b, orders % 2);
            for (size_t i = 0; i < m; i++)
                for (size_t j = 0; j < n; j++) {
                    double sum = 1;
                    for (size_t k = 0; k < depth; k++)
                        sum += RC_AT(a, i, k) * RC_AT(b, k, j);
                    assert_close(RC_AT(whole, i, j), sum, 1e-15 * depth);
                    if (j >= i || orders % 2 == 0) {
                        assert_close(RC_AT(rough, i, j), sum, 2e-7 * depth);
                        assert_close(RC_AT(fixed, i, j), sum, 3e-4 * sqrt(depth));
                    }
                    if (j >= i)
                        assert_close(RC_AT(upper, i, j), sum, 1e-15 * depth);
                }
            rc_arena_free(&arena);
        }
}

/* Equal series are the worst case for overflow, and two values the worst for a bias in rounding. */
TEST(fixed_point_keeps_the_norm_of_bits_and_spikes_in_any_units) {
    enum {
        DEPTH = 1000
    };
    const double sizes[] = {1, 0.37, 1e-10, 1e12, 0};
    double series[2][DEPTH] = {0};
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
        for (size_t t = 0; t < DEPTH; t++)
            series[0][t] = t % 3 ? sizes[s] : -sizes[s];
        series[1][500] = sizes[s];
        double products[2][2] = {0}, square = sizes[s] * sizes[s];
        rc_array rows = rc_row_major(series[0], 2, DEPTH);
        rc_multiply_as(RC_IN_FIXED_POINT, rc_row_major_buffer(products[0], 2, 2), rows,
                       rc_transposed(rows), false);
        assert_close(products[0][0], DEPTH * square, 2e-6 * DEPTH * square);
        assert_close(products[1][1], square, 2e-6 * square);
        assert_close(products[0][1], square, 2e-6 * square);
    }
}

static double lagged_product(const rc_lagged *job, size_t i, size_t j) {
    double sum = 0;
    for (const rc_span *span = job->rows.spans; span < job->rows.spans + job->rows.count; span++)
        for (size_t t = span->first; t < span->end; t++) {
            ptrdiff_t then = (ptrdiff_t)(t - i) - job->first_lag;
            if (then >= (ptrdiff_t)span->trial_first && then < (ptrdiff_t)span->trial_end)
                sum += (RC_AT(job->frame.source, t, j) - job->frame.shift[j]) *
                       job->frame.scale[j] * job->series[then];
        }
    return sum;
}

TEST(lagged_products_stay_inside_their_trials) {
    const rc_span spans[] = {
        {5, 2100, 0, 2103}, {2103, 2110, 2103, 2110}, {2200, 2999, 2110, 3000}};
    const size_t sizes[][2] = {{1, 1}, {9, 35}, {60, 3}, {100, 37}, {300, 9}, {2500, 2}};
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
        size_t lags = sizes[s][0], columns = sizes[s][1];
        rc_frame frame = {random_array(3000, columns, (int)s % 3), noise(columns), noise(columns)};
        rc_lagged job = {frame, {spans, 3}, noise(3000), -7, ones(lags, columns)};
        rc_lagged_products(&job, noise(rc_lagged_workspace(&job)));
        for (size_t i = 0; i < lags; i++)
            for (size_t j = 0; j < columns; j++)
                assert_close(RC_AT(job.out, i, j), 1 + lagged_product(&job, i, j), 1e-12);
        rc_arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(multiply_adds_the_product),
        cmocka_unit_test(fixed_point_keeps_the_norm_of_bits_and_spikes_in_any_units),
        cmocka_unit_test(lagged_products_stay_inside_their_trials),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
