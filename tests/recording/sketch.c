/* The few directions in which faults are looked for. */
#include "recording/findings.h"

#include "base/order.h"
#include "recording/sketch.h"

static rc_sketch sketch_of(rc_buffer x) {
    rc_recording r = {&scratch, rc_options_or_defaults(NULL), .states = rc_readable(x),
                      .trials = {(size_t[]){0, x.rows}, 1}};
    rc_sketch sketch;
    r.marks = (uint8_t *)zeros(x.rows, 1).data;
    assert_success(rc_sketch_take(&scratch, &r, &sketch));
    assert_success(rc_sketch_fill(&r, &sketch));
    return sketch;
}

/* Of all directions, in rows first up to end. */
static double mean_square(rc_sketch s, size_t first, size_t end) {
    const double *values = &RC_AT(s.values, first, 0);
    size_t count = (end - first) * s.values.columns;
    return rc_dot(values, values, count) / count;
}

TEST(each_direction_is_centred_and_has_unit_variance) {
    rc_sketch s = sketch_of(product(draw(GAUSSIAN, 8000, 8, 1), draw(GAUSSIAN, 8, 8, 2)));
    for (size_t k = 0; k < 8; k++) {
        double mean = 0, squares = 0;
        for (size_t t = 0; t < 8000; t++) {
            mean += RC_AT(s.values, t, k) / 8000;
            squares += pow(RC_AT(s.values, t, k), 2) / 8000;
        }
        assert_close(mean, 0, 0.45);
        assert_close(squares - mean * mean, 1, 0.2);
    }
}

TEST(rows_that_were_not_fitted_lie_little_farther_out) {
    assert_between(mean_square(sketch_of(draw(UNIFORM, 6000, 500, 3)), 0, 1000), 0.9, 1.3);
    assert_between(mean_square(sketch_of(draw(UNIFORM, 200, 100, 4)), 0, 40), 0.5, 2);
}

TEST(a_burst_does_not_shrink_the_other_rows) {
    rc_buffer x = draw(GAUSSIAN, 4000, 4, 5);
    for (size_t i = 4 * 2000; i < 4 * 2100; i++)
        x.data[i] *= 40;
    assert_close(mean_square(sketch_of(x), 0, 2000), 1, 0.2);
}

TEST(a_fault_at_either_end_does_not_hide_itself) {
    rc_buffer x = draw(GAUSSIAN, 4000, 2, 6);
    for (size_t t = 0; t < x.rows; t++)
        RC_AT(x, t, 1) = RC_AT(x, t, 0) + (t < 600 || t >= 3400 ? 1 : 0.001) * RC_AT(x, t, 1);
    assert_between(mean_square(sketch_of(x), 0, 600), 1e5, 1e6);
}

TEST(heavy_tails_in_every_row_still_leave_a_sketch) {
    rc_buffer x = draw(UNIFORM, 3000, 200, 7);
    for (size_t i = 0; i < x.rows * x.columns; i++)
        x.data[i] = tan(M_PI / 2 * x.data[i]);
    rc_sketch s = sketch_of(x);
    assert_int_equal(s.values.columns, RC_SKETCH_WIDTH);
    assert_between(rc_quantile(s.distances, x.rows, 0.5), 1, 6);
}

/* Two rows differ with the chance 2 p (1 - p), and then by the spike's height. */
TEST(the_spread_of_rare_spikes_is_their_root_mean_square_difference) {
    rc_buffer x = draw(SPIKES, 8000, 1, 8);
    for (size_t t = 0; t < x.rows; t++)
        x.data[t] *= 1000;
    assert_close(sketch_of(x).spreads[0], 1000 * sqrt(2 * 0.03 * 0.97), 50);
}

TEST(the_sketch_holds_what_many_noisy_channels_share) {
    rc_buffer z = draw(GAUSSIAN, 4000, 1, 9);
    rc_sketch s = sketch_of(plus_noise(product(z, draw(GAUSSIAN, 1, 200, 10)), 2, 11));
    double shown = 0;
    rc_buffer sums = product(rc_row_major_buffer(z.data, 1, z.rows), s.values);
    for (size_t k = 0; k < sums.columns; k++)
        shown += pow(sums.data[k] / z.rows, 2);
    assert_between(shown, 0.7, 1.3);
}

TEST(a_weak_direction_shows_among_many_channels_and_their_copies) {
    rc_buffer x = draw(GAUSSIAN, 4000, 20, 12);
    for (size_t t = 0; t < x.rows; t++)
        RC_AT(x, t, 1) = RC_AT(x, t, 0) + 1e-3 * RC_AT(x, t, 1);
    RC_AT(x, 123, 1) += 0.5;
    assert_between(sketch_of(beside(x, x)).distances[123], 30, 1000);
}

TEST(copies_of_a_channel_add_no_direction) {
    rc_buffer x = product(draw(GAUSSIAN, 2000, 3, 13), draw(GAUSSIAN, 3, 6, 14));
    assert_int_equal(sketch_of(x).values.columns, 3);
}

TEST(an_overload_shows_in_a_constant_channel) {
    pair p = six_taps(2000, 15);
    p.x = beside(p.x, zeros(2000, 1));
    RC_AT(p.x, 50, 6) = 9.9e37;
    assert_int_equal(rows_with(RC_FAULT_MISSING, examined(p, 1, NULL)), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(each_direction_is_centred_and_has_unit_variance),
        CASE(rows_that_were_not_fitted_lie_little_farther_out),
        CASE(a_burst_does_not_shrink_the_other_rows),
        CASE(a_fault_at_either_end_does_not_hide_itself),
        CASE(heavy_tails_in_every_row_still_leave_a_sketch),
        CASE(the_spread_of_rare_spikes_is_their_root_mean_square_difference),
        CASE(the_sketch_holds_what_many_noisy_channels_share),
        CASE(a_weak_direction_shows_among_many_channels_and_their_copies),
        CASE(copies_of_a_channel_add_no_direction),
        CASE(an_overload_shows_in_a_constant_channel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
