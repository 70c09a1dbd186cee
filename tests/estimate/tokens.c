/* The search over sets of tokens, and its corrections for chance. */
#include "recordings.h"

static rc_buffer draw_ids(size_t rows, size_t symbols, uint64_t seed) {
    rc_buffer ids = draw(UNIFORM, rows, 1, seed);
    for (size_t t = 0; t < rows; t++)
        ids.data[t] = floor((ids.data[t] + 1) / 2 * symbols);
    return ids;
}

/* Each state is the parity of a set's ids, as 1 or -1, with Gaussian noise. */
static rc_buffer parities(rc_buffer ids, const target *sets, size_t count, double noise,
                          uint64_t seed) {
    rc_buffer bits = zeros(ids.rows, 1), e = draw(GAUSSIAN, ids.rows, count, seed + 1000);
    for (size_t t = 0; t < ids.rows; t++)
        bits.data[t] = fmod(ids.data[t], 2);
    rc_buffer x = evaluate(BINARY, bits, sets, count);
    for (size_t i = 0; i < x.rows * count; i++)
        x.data[i] += noise * e.data[i];
    return x;
}

static const rc_capacity *measure_tokens(rc_buffer ids, rc_buffer x, rc_options options) {
    options.basis = RC_BASIS_CATEGORICAL;
    return measure(rc_capacity_ipc, ids, x, &options);
}

TEST(far_positions_lone_products_and_chains_of_neighbours_are_found) {
    const target sets[] = {{{{0, 50, 1}}},
                           {{{0, 1, 1}, {0, 15, 1}}},
                           {{{0, 0, 1}, {0, 2, 1}, {0, 4, 1}}},
                           {{{0, 0, 1}, {0, 2, 1}, {0, 5, 1}}},
                           {{{0, 0, 1}, {0, 2, 1}, {0, 5, 1}, {0, 6, 1}}}};
    rc_buffer ids = draw_ids(2000, 4, 1), x = parities(ids, sets, 5, 0, 2);
    const rc_capacity *got = measure_tokens(ids, x, DEFAULTS);
    for (size_t i = 0; i < 5; i++)
        assert_close(capacity_for(got, sets[i]), 1, 0.1);
    rc_options options = DEFAULTS;
    options.budget = 10000; /* twenty sets */
    got = measure_tokens(ids, x, options);
    assert_true(rc_capacity_limits(got) & RC_LIMIT_BUDGET);
    assert_between(rc_capacity_figure(got, RC_FIGURE_TARGETS), 150, 200); /* with the positions */
}

/* Each state is four fifths signal. The positions' contrasts take up to a third of the rows. */
TEST(many_symbols_leave_no_bias_and_honest_errors) {
    enum {
        RUNS = 60,
        STATES = 7
    };
    const target sets[STATES] = {{{{0, 0, 1}}},           {{{0, 1, 1}}}, {{{0, 2, 1}}},
                                 {{{0, 3, 1}}},           {{{0, 4, 1}}}, {{{0, 5, 1}}},
                                 {{{0, 0, 1}, {0, 1, 1}}}};
    double means[STATES] = {0}, misses = 0, errors = 0;
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        rc_buffer ids = draw_ids(600, 30, seed);
        const rc_capacity *got =
            measure_tokens(ids, parities(ids, sets, STATES, 0.5, seed), WINDOW(5, 1));
        for (size_t i = 0; i < STATES; i++)
            means[i] += capacity_for(got, sets[i]) / RUNS;
        misses += pow(capacity_for(got, sets[0]) - 0.8, 2);
        errors += pow(rc_capacity_errors(got, RC_CURVE_TARGETS)[0], 2);
        release(NULL);
    }
    for (size_t i = 0; i < STATES; i++)
        assert_close(means[i], 0.8, i < 6 ? 0.02 : 0.08);
    assert_between(sqrt(errors / misses), 0.8,
                   1.8); /* the formula is for Gaussian targets, which vary more */
}

TEST(sets_in_which_nothing_could_stand_out_are_not_tried) {
    rc_buffer ids = draw_ids(2000, 200, 3);
    const rc_capacity *got = measure_tokens(ids, draw(GAUSSIAN, ids.rows, 1, 4), DEFAULTS);
    assert_int_equal(rc_capacity_length(got, RC_CURVE_DEGREE), 2);
}

/* Of three positions a few cells hold two rows, and of four none does. */
TEST(a_chance_meeting_of_two_rows_is_no_capacity) {
    size_t false_sets = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        rc_buffer ids = draw_ids(2000, 100 + 10 * seed, seed);
        rc_buffer x = draw(GAUSSIAN, ids.rows, seed % 2 ? 1 : 12, seed);
        const rc_capacity *got = measure_tokens(ids, x, WINDOW(3, 3, 3, 3));
        false_sets += rc_capacity_length(got, RC_CURVE_TARGETS);
        assert_between(rc_capacity_total(got, RC_CURVE_DEGREE), 0, 0.5);
        assert_close(rc_capacity_high(got, RC_CURVE_DEGREE), x.columns, 0);
    }
    assert_in_range(false_sets, 0, 3); /* 80 degrees at a level of 0.01 */
}

TEST(a_dependence_is_found_up_to_32_steps_apart) {
    rc_buffer ids = draw_ids(4000, 12, 5), luck = draw(BINARY, ids.rows, 1, 6);
    for (size_t t = 30; t < ids.rows; t++)
        ids.data[t] = luck.data[t] > 0 ? fmod(5 * ids.data[t - 30] + 7, 12) : ids.data[t];
    rc_options options = WINDOW(40);
    options.basis = RC_BASIS_CATEGORICAL;
    assert_refused(attempt(rc_capacity_ipc, ids, draw(GAUSSIAN, ids.rows, 2, 7), 1, &options),
                   RC_ERROR_DATA, "after 30 steps");
}

TEST(a_set_with_more_contrasts_than_a_third_of_the_rows_is_not_fitted) {
    target sets[6] = {0};
    for (uint32_t i = 0; i < 6; i++)
        sets[i].factors[0] = (rc_factor){0, i, 1};
    rc_buffer ids = draw_ids(1000, 200, 8);
    const rc_capacity *got = measure_tokens(ids, parities(ids, sets, 6, 0.5, 9), WINDOW(5));
    assert_close(rc_capacity_total(got, RC_CURVE_DEGREE), 6 * 0.8, 0.5);
}

/* The threshold is that of a chi-squared law, of 9 contrasts in 20 directions. */
TEST(a_weak_pair_stands_out_among_many_states_and_is_not_overstated) {
    const target pair = {{{0, 0, 1}, {0, 1, 1}}};
    double mean = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        rc_buffer ids = draw_ids(1000, 4, seed), x = draw(GAUSSIAN, ids.rows, 20, seed);
        rc_copy(rc_buffer_part(x, 0, 0, x.rows, 1), rc_readable(parities(ids, &pair, 1, 2, seed)));
        mean += capacity_for(measure_tokens(ids, x, WINDOW(1, 1)), pair) / 40;
    }
    assert_between(mean, 0.18, 0.203); /* whitening 20 states takes a few per cent */
}

TEST(a_dependence_too_slight_to_matter_is_let_pass) {
    rc_buffer ids = draw_ids(400000, 3, 10), luck = draw(UNIFORM, ids.rows, 1, 11);
    for (size_t t = 2; t < ids.rows; t++)
        ids.data[t] = luck.data[t] > 0.97 ? fmod(ids.data[t - 2] + 1, 3) : ids.data[t];
    const rc_capacity *got = measure_tokens(ids, delay_line(ids, 0, 1), WINDOW(2));
    assert_close(rc_capacity_total(got, RC_CURVE_DEGREE), 1, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(far_positions_lone_products_and_chains_of_neighbours_are_found),
        CASE(many_symbols_leave_no_bias_and_honest_errors),
        CASE(sets_in_which_nothing_could_stand_out_are_not_tried),
        CASE(a_chance_meeting_of_two_rows_is_no_capacity),
        CASE(a_dependence_is_found_up_to_32_steps_apart),
        CASE(a_set_with_more_contrasts_than_a_third_of_the_rows_is_not_fitted),
        CASE(a_weak_pair_stands_out_among_many_states_and_is_not_overstated),
        CASE(a_dependence_too_slight_to_matter_is_let_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
