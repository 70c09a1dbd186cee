#include "estimate/overlaps.h"
#include "base/random.h"
#include "check.h"

enum {
    ROWS = 3000,
    RANK = 3,
    WIDTH = RC_COLUMN_STATES + RANK,
    SHAPES = 3,
    TERMS = 400,
    OLD = 300,
    HEIGHT = RANK + TERMS
};

static double series[ROWS], matrix[ROWS][WIDTH], columns[HEIGHT][ROWS];
static double products[TERMS - OLD][HEIGHT];
static const rc_factor factors[] = {{0, 0, 1}, {0, 2, 1}, {0, 3, 1}};

/* The first polynomial is the series itself. */
static double value_of(const rc_term *term, const rc_span *span, size_t t) {
    double value = 1;
    for (size_t f = 0; f < term->shape.count; f++) {
        size_t delay = term->delay + factors[f].delay;
        value *= t >= span->trial_first + delay ? series[t - delay] : 0;
    }
    return value;
}

static void check(rc_rows rows, rc_number_format format) {
    const double tolerances[] = {1e-10, 2e-4, 2e-2};
    rc_random random = rc_random_start(1, RC_STREAM_MATRIX, 0);
    rc_polynomials basis = {series, 0, 1, 1, .b = {0, 1}};
    rc_options options = {.threads = 2};
    rc_problem problem = {.basis = &basis,
                          .channels = 1,
                          .rows = rows,
                          .row_count = rc_rows_total(rows),
                          .rank = RANK,
                          .matrix = rc_row_major_buffer((double *)matrix, ROWS, WIDTH),
                          .options = &options};
    for (size_t t = 0; t < ROWS; t++) {
        series[t] = (double)rc_random_below(&random, 2001) / 1000 - 1;
        for (size_t s = 0; s < RANK; s++)
            matrix[t][RC_COLUMN_STATES + s] = sin((double)(t * (s + 1)));
    }
    static rc_term terms[TERMS]; /* the constant, then runs of delays with gaps, out of order */
    for (uint32_t i = 1; i < TERMS; i++) {
        uint32_t count = 1 + i % SHAPES, step = (TERMS - i) / SHAPES;
        terms[i] = (rc_term){{factors, count, count}, count - 1, step + step / 20, .norm = 1};
    }
    memset(columns, 0, sizeof columns);
    for (const rc_span *span = rows.spans; span < rows.spans + rows.count; span++)
        for (size_t t = span->first; t < span->end; t++)
            for (size_t i = 0; i < HEIGHT; i++)
                columns[i][t] = i < RANK ? matrix[t][RC_COLUMN_STATES + i]
                                         : value_of(&terms[i - RANK], span, t);
    assert_success(rc_overlaps(&problem, terms, OLD, format,
                               rc_column_major_buffer((double *)products, HEIGHT, TERMS - OLD)));
    for (size_t k = OLD; k < TERMS; k++)
        for (size_t i = 0; i < HEIGHT; i++) {
            double sum = 0;
            for (size_t t = 0; t < ROWS; t++)
                sum += columns[i][t] * columns[RANK + k][t];
            assert_close(products[k - OLD][i], sum, tolerances[format]);
        }
}

TEST(products_equal_the_plain_sums) {
    const rc_span spans[] = {{150, 1000, 0}, {1010, 1777, 1000}, {2200, ROWS, 2000}};
    check((rc_rows){spans, 1}, RC_IN_DOUBLE);
    check((rc_rows){spans, 3}, RC_IN_DOUBLE);
    check((rc_rows){spans, 3}, RC_IN_SINGLE);
    check((rc_rows){spans, 3}, RC_IN_FIXED_POINT);
}

TEST(so_they_do_over_short_spans) {
    const rc_span spans[] = {{150, 300, 0}, {1010, 1100, 1000}};
    check((rc_rows){spans, 2}, RC_IN_DOUBLE);
}

/* The first two delays of the series, whose last value is so large that the rounding of its square
 * exceeds all the others' sum. The follower does not have that value. */
TEST(a_follower_does_not_inherit_the_rounding_of_a_large_row) {
    rc_polynomials basis = {series, 0, 1, 1, .b = {0, 1}};
    rc_problem problem = {&basis,          1, {&(rc_span){1, ROWS, 0, ROWS}, 1},
                          ROWS - 1,        0, rc_row_major_buffer((double *)matrix, ROWS, WIDTH),
                          &(rc_options){0}};
    const double lasts[] = {1e6 + 0.1, 100.1};
    for (size_t i = 0; i < 2; i++) {
        for (size_t t = 0; t < ROWS; t++)
            series[t] = t < ROWS - 1 ? 1 : lasts[i];
        rc_term terms[] = {{{factors, 1, 1}, 0, 0, .norm = ROWS - 2 + lasts[i] * lasts[i]},
                           {{factors, 1, 1}, 0, 1, .norm = ROWS - 1}};
        double found[2][2];
        assert_success(
            rc_overlaps(&problem, terms, 0, RC_IN_SINGLE, rc_column_major_buffer(found[0], 2, 2)));
        assert_close(found[1][1], ROWS - 1, 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_equal_the_plain_sums),
        cmocka_unit_test(so_they_do_over_short_spans),
        cmocka_unit_test(a_follower_does_not_inherit_the_rounding_of_a_large_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
