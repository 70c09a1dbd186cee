#include "regress/whiten.h"
#include "recordings.h"

enum {
    ROWS = 2000,
    STATES = 6,
    DROPPED = 100
};

static const rc_rows all_rows = {&(rc_span){0, ROWS, 0, ROWS}, 1};
static const rc_rows later_rows = {&(rc_span){DROPPED, ROWS, 0, ROWS}, 1};

/* Noise with an offset, whose last channel is the first plus `trace` times its own. */
static rc_buffer nearly_dependent(double trace) {
    rc_buffer x = draw(GAUSSIAN, ROWS, STATES, 1);
    for (size_t t = 0; t < ROWS; t++) {
        RC_AT(x, t, 0) += 3;
        RC_AT(x, t, STATES - 1) = RC_AT(x, t, 0) + trace * RC_AT(x, t, STATES - 1);
    }
    return x;
}

static rc_whitening whiten_later_rows(rc_buffer x, size_t first_rank) {
    rc_whitening first, kept, w;
    assert_success(rc_whiten(&scratch, rc_readable(x), &all_rows, 1, true, &DEFAULTS, &first));
    assert_success(rc_keep_directions(&scratch, &first, STATES, &kept));
    assert_int_equal(kept.rank, first_rank);
    assert_success(rc_whiten_fewer(&scratch, rc_readable(x), &later_rows, 1, &kept, &DEFAULTS, &w));
    return w;
}

static void assert_white(rc_buffer x, const rc_whitening *w, double tolerance) {
    double sums[STATES] = {0}, products[STATES][STATES] = {0};
    for (size_t t = DROPPED; t < ROWS; t++) {
        double q[STATES] = {0};
        for (size_t i = 0; i < STATES; i++)
            rc_add_multiple(q, RC_AT(x, t, i) - w->center[i], w->weights + i * w->rank, w->rank);
        for (size_t i = 0; i < w->rank; i++) {
            sums[i] += q[i];
            rc_add_multiple(products[i], q[i], q, w->rank);
        }
    }
    for (size_t i = 0; i < w->rank; i++) {
        assert_close(sums[i] / sqrt(ROWS), 0, tolerance);
        for (size_t k = 0; k < w->rank; k++)
            assert_close(products[i][k], i == k, tolerance);
    }
}

TEST(kept_directions_are_made_orthonormal_over_fewer_rows) {
    const double traces[] = {1, 1e-5, 1e-9, 0};
    const size_t kept[] = {0, STATES, STATES, STATES - 1};
    for (size_t i = 0; i < sizeof traces / sizeof *traces; i++) {
        rc_buffer x = nearly_dependent(traces[i]);
        rc_whitening w = whiten_later_rows(x, kept[i]);
        assert_int_equal(w.rank, STATES - (traces[i] == 0));
        assert_white(x, &w, 1e-5);
    }
}

TEST(a_direction_that_lived_in_the_dropped_rows_is_not_kept) {
    rc_buffer x = nearly_dependent(0);
    for (size_t t = 0; t < DROPPED; t++)
        RC_AT(x, t, STATES - 1) += 1e-9 * sin((double)t);
    rc_whitening w = whiten_later_rows(x, STATES);
    assert_int_equal(w.rank, STATES - 1);
    assert_white(x, &w, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(kept_directions_are_made_orthonormal_over_fewer_rows),
        CASE(a_direction_that_lived_in_the_dropped_rows_is_not_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
