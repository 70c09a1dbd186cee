/* The hint that a recording changes, which costs an estimate for each stretch. */
#include "recording/findings.h"

#include "recording/changes.h"

/* Batches that alternate by +-1, so that neighbours show a variance of 2, with a step half-way.
 * Each is repeated in every column. */
static rc_buffer alternating(double step, size_t columns) {
    rc_buffer statistics = zeros(RC_CHANGE_BATCHES, columns);
    for (size_t b = 0; b < statistics.rows; b++)
        for (size_t j = 0; j < columns; j++)
            RC_AT(statistics, b, j) = (b % 2 ? 1 : -1) + (2 * b >= statistics.rows ? step : 0);
    return statistics;
}

/* A step d has the contrast 8 d^2, and the threshold is 1.4 * 2 * 17.4, so d = 2.47. */
TEST(a_step_counts_beyond_its_stated_level_and_copies_of_a_statistic_add_no_evidence) {
    rc_change list[RC_CHANGES];
    for (size_t columns = 1; columns < 100; columns += 50) {
        assert_false(rc_find_changes(rc_readable(alternating(2.3, columns)), 3200, list));
        assert_true(rc_find_changes(rc_readable(alternating(2.7, columns)), 3200, list));
        assert_int_equal(list[0].middle, 1600);
    }
}

TEST(one_odd_batch_is_not_taken_for_noise) {
    rc_change list[RC_CHANGES];
    rc_buffer statistics = alternating(0, 1);
    statistics.data[9] = 100;
    assert_true(rc_find_changes(rc_readable(statistics), 3200, list));
}

TEST(a_short_change_is_listed_beside_a_long_one) {
    rc_change list[RC_CHANGES];
    rc_buffer statistics = alternating(30, 1);
    statistics.data[5] = 50;
    assert_true(rc_find_changes(rc_readable(statistics), 3200, list));
    assert_int_equal(list[0].middle, 1600);
    assert_in_range(list[RC_CHANGES - 1].middle, 500, 600);
}

TEST(steady_states_seldom_give_a_hint_even_with_heavy_tails) {
    size_t hints = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        rc_buffer z = draw(GAUSSIAN, WARM_UP + 2000, 1, seed), x = delay_line(z, 0, 4);
        for (size_t i = 0; seed % 2 && i < x.rows * x.columns; i++)
            x.data[i] = exp(x.data[i]);
        hints += examined(warm(z, x), 1, NULL)->restless;
    }
    assert_in_range(hints, 0, 3);
}

TEST(a_change_of_the_mean_alone_gives_a_hint) {
    pair p = {draw(UNIFORM, 64000, 1, 1), draw(GAUSSIAN, 64000, 1, 2)};
    assert_false(examined(p, 1, NULL)->restless);
    for (size_t t = 32000; t < 64000; t++)
        p.x.data[t] += 0.05;
    assert_true(examined(p, 1, NULL)->restless);
}

TEST(a_change_of_the_noise_alone_gives_a_hint_even_at_the_end) {
    pair p = {draw(UNIFORM, 16000, 1, 3), draw(UNIFORM, 16000, 1, 4)};
    for (size_t t = 12800; t < 16000; t++)
        p.x.data[t] *= 1.08;
    assert_true(examined(p, 1, NULL)->restless);
}

static pair with_a_flip_before_the_peak(size_t rows) {
    rc_buffer z = draw(UNIFORM, rows, 1, 5), flipped = plus_noise(z, 0.1, 6);
    for (size_t t = rows / 2; t < rows; t++)
        flipped.data[t] *= -1;
    return (pair){z, beside(flipped, delay_line(z, 3, 1))};
}

TEST(a_change_of_the_response_alone_gives_a_hint_if_the_batches_are_long_enough) {
    assert_true(examined(with_a_flip_before_the_peak(400), 1, NULL)->restless);
    assert_false(examined(with_a_flip_before_the_peak(240), 1, NULL)->restless);
}

TEST(the_fit_of_many_states_gives_no_hint) {
    for (uint64_t seed = 0; seed < 3; seed++) {
        pair p = {draw(UNIFORM, 4000, 1, seed), draw(UNIFORM, 4000, 600, seed + 3)};
        assert_false(examined(p, 1, NULL)->restless);
    }
}

TEST(a_long_memory_that_fills_from_rest_gives_no_hint) {
    rc_buffer z = draw(UNIFORM, 4000, 1, 7);
    pair p = {z, delay_line(z, 0, 20)};
    for (size_t j = 10; j < 20; j++)
        rc_copy(rc_buffer_part(p.x, 0, j, z.rows, 1), rc_readable(delay_line(z, 25 * j, 1)));
    assert_false(examined(p, 1, NULL)->restless);
    assert_false(examined(p, 1, lags_of(500))->restless);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_step_counts_beyond_its_stated_level_and_copies_of_a_statistic_add_no_evidence),
        CASE(one_odd_batch_is_not_taken_for_noise),
        CASE(a_short_change_is_listed_beside_a_long_one),
        CASE(steady_states_seldom_give_a_hint_even_with_heavy_tails),
        CASE(a_change_of_the_mean_alone_gives_a_hint),
        CASE(a_change_of_the_noise_alone_gives_a_hint_even_at_the_end),
        CASE(a_change_of_the_response_alone_gives_a_hint_if_the_batches_are_long_enough),
        CASE(the_fit_of_many_states_gives_no_hint),
        CASE(a_long_memory_that_fills_from_rest_gives_no_hint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
