/* A scan's sums against plain loops, in each format. */
#include "estimate/scan.h"
#include "recordings.h"

enum {
    ROWS = 9000,
    SHAPES = 220
};

static const rc_span spans[] = {
    {3, 5000, 0, 5000}, {5000, 5020, 5000, 5020}, {5100, ROWS, 5020, ROWS}};
static rc_factor factors[SHAPES][2];
static rc_shape shapes[SHAPES];
static rc_problem problem;
static double tolerance;
static size_t visits;

/* The first polynomial is the series itself. */
static double value_of(const rc_shape *shape, size_t delay, const rc_span *span, size_t t) {
    double value = 1;
    for (size_t f = 0; f < shape->count; f++) {
        size_t back = delay + shape->factors[f].delay;
        value *= t >= span->trial_first + back ? problem.basis->series[t - back] : 0;
    }
    return value;
}

/* Each target has its leading sums checked, and one state's. */
static rc_status check(void *unused, const rc_shape *shape, size_t delay, const rc_sums *sums) {
    size_t state = visits++ * 7 % problem.rank;
    double values = 0, squares = 0, weighted = 0, product = 0;
    (void)unused;
    for (const rc_span *span = spans; span < spans + 3; span++)
        for (size_t t = span->first; t < span->end; t++) {
            double y = value_of(shape, delay, span, t);
            values += y;
            squares += y * y;
            weighted += y * y * RC_AT(problem.matrix, t, RC_COLUMN_LEVERAGE);
            product += y * RC_AT(problem.matrix, t, RC_COLUMN_STATES + state);
        }
    double leading = fmin(tolerance, 2e-6);
    assert_close(sums->values, values, leading * sqrt(ROWS));
    assert_close(sums->squares, squares, leading * squares);
    assert_close(sums->weighted, weighted, leading * weighted);
    assert_close(rc_number(sums->coordinates, state), product, tolerance * sqrt(squares / 3));
    return RC_SUCCESS;
}

/* The first `long_ones` shapes have `delays` delays, and the others one. */
static void scan(size_t count, size_t long_ones, uint32_t delays) {
    const rc_shape *list[SHAPES];
    for (uint32_t i = 0; i < count; i++) {
        factors[i][0] = (rc_factor){0, 0, 1};
        factors[i][1] = (rc_factor){0, i + 1, 1};
        shapes[i] = (rc_shape){factors[i], 2, 2, i < long_ones ? delays : 1};
        list[i] = &shapes[i];
    }
    visits = 0;
    assert_success(rc_scan(&problem, list, count, check, NULL));
    assert_int_equal(visits, long_ones * delays + count - long_ones);
}

/* Many states are transformed in parts, and few are kept for the next scan. */
TEST(sums_are_right_for_any_delays_states_and_threads) {
    const double tolerances[] = {1e-12, 3e-6, 1e-3}; /* in sampling errors */
    const size_t ranks[] = {1, 21, 530};
    rc_polynomials basis = {draw(UNIFORM, ROWS, 1, 1).data, 0, 1, 1, .b = {0, 1}};
    for (size_t i = 0; i < 9; i++) {
        size_t rank = ranks[i / 3];
        rc_options options = DEFAULTS;
        rc_scan_room room = {0};
        options.threads = 1 + i % 4;
        options.precision = i % 3 ? RC_PRECISION_SINGLE : RC_PRECISION_DOUBLE;
        tolerance = tolerances[i % 3];
        problem = (rc_problem){&basis,
                               1,
                               {spans, 3},
                               rc_rows_total((rc_rows){spans, 3}),
                               rank,
                               draw(UNIFORM, ROWS + RC_OVERRUN, RC_COLUMN_STATES + rank, 2),
                               &options,
                               .room = &room,
                               .coarse = i % 3 == 2};
        rc_weigh_rows(&problem, 0, ROWS);
        scan(SHAPES, 20, 3);
        scan(2, 2, 70);
        scan(3, 1, 60);
        rc_scan_room_free(&room);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(sums_are_right_for_any_delays_states_and_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
