/* What the rounds of an IPC estimate decide: whether to fit, how exactly, and how far to search. */
#include "recordings.h"

static bool is_joint(const rc_capacity *got) {
    return strstr(rc_capacity_method(got), "fitted jointly") != NULL;
}

static bool says(const rc_capacity *got, const char *words) {
    return strstr(rc_capacity_notes(got), words) != NULL;
}

static double total_of(const rc_capacity *got) {
    return rc_capacity_total(got, RC_CURVE_DEGREE);
}

TEST(a_window_is_fitted_unless_its_recording_is_long_with_light_tails_and_not_exact) {
    const struct {
        size_t rows;
        double noise;
        law input;
        bool joint;
    } cases[] = {{20000, 1, UNIFORM, true},
                 {40000, 1, UNIFORM, false},
                 {40000, 1, GAUSSIAN, true},
                 {40000, 0, UNIFORM, true}};
    rc_options options = WINDOW(3, 3, 3);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rc_buffer z = draw(cases[i].input, cases[i].rows, 1, 1);
        rc_buffer x = plus_noise(delay_line(z, 0, 2), cases[i].noise, 1002);
        assert_int_equal(is_joint(measure(rc_capacity_ipc, z, x, &options)), cases[i].joint);
    }
}

TEST(an_exact_system_stays_exact_however_many_terms_it_has) {
    rc_buffer z = draw(UNIFORM, 2000, 1, 3);
    const rc_capacity *got = measure(rc_capacity_ipc, z, delay_line(z, 0, 210), NULL);
    assert_close(total_of(got), 210, 1e-9);
    assert_int_equal(rc_capacity_length(got, RC_CURVE_TARGETS), 210);
}

/* By Theorem 7 of Dambre et al. (2012) the true total is the rank. */
TEST(the_search_finds_most_of_a_network_within_a_fifth_of_its_budget) {
    rc_buffer z = draw(UNIFORM, 3000, 1, 4), x = reservoir(z, 14, 1);
    const rc_capacity *got = measure(rc_capacity_ipc, z, x, NULL);
    assert_between(total_of(got), 0.97 * 14, 14);
    assert_between(rc_capacity_figure(got, RC_FIGURE_TARGETS), 1e5, 2e5);
}

/* Chance hides degree 5 in the first scan, and the fit then uncovers it. */
TEST(a_degree_that_showed_nothing_is_scanned_again_against_the_residual) {
    const target parts[] = {{{{0, 0, 1}}}, {{{0, 1, 2}, {0, 2, 3}}}};
    rc_buffer z = draw(UNIFORM, 1000, 1, 6), y = evaluate(UNIFORM, z, parts, 2);
    rc_buffer x = product(y, rc_row_major_buffer((double[]){1, 0.09}, 2, 1));
    assert_close(
        capacity_for(measure(rc_capacity_ipc, z, plus_noise(x, 0.1, 1007), NULL), parts[1]), 0.008,
        0.004);
}

/* Each link holds a thousandth of the one state. */
TEST(the_budget_sets_how_weak_a_product_is_followed) {
    target chain[30] = {{{{0, 0, 1}}}};
    rc_buffer z = draw(BINARY, 3000, 1, 8), weights = zeros(30, 1);
    weights.data[0] = sqrt(1000 - 29);
    for (uint32_t k = 1; k < 30; k++) {
        chain[k] = (target){{{0, 0, 1}, {0, 1, 1}, {0, 2, 1}, {0, 3, 1}, {0, 3 + k, 1}}};
        weights.data[k] = 1;
    }
    rc_buffer x = product(evaluate(BINARY, z, chain, 30), weights);
    rc_options options = DEFAULTS;
    options.budget = 16000;
    assert_close(capacity_for(measure(rc_capacity_ipc, z, x, &options), chain[19]), 0, 0);
    options.budget = 60000;
    assert_close(capacity_for(measure(rc_capacity_ipc, z, x, &options), chain[19]), 1e-3, 3e-4);
}

TEST(a_short_recording_is_searched_further_for_targets_that_stand_alone) {
    const target alone[] = {{{{0, 0, 1}, {0, 20, 1}, {0, 40, 1}}},
                            {{{0, 60, 1}, {0, 70, 1}, {0, 80, 1}}},
                            {{{0, 100, 1}, {0, 400, 1}}}};
    const size_t rows[] = {3000, 6000, 12000};
    for (size_t i = 0; i < 3; i++) {
        rc_buffer z = draw(UNIFORM, rows[i], 1, 9), x = evaluate(UNIFORM, z, &alone[i], 1);
        assert_close(capacity_for(measure(rc_capacity_ipc, z, x, NULL), alone[i]), 1, 0.01);
    }
}

/* The second product is weak and lies in the second widening, which so pays for the third. */
TEST(a_long_recording_is_widened_while_that_pays_and_screened_on_many_rows) {
    const target parts[] = {{{{0, 0, 1}, {0, 7, 1}, {0, 15, 1}}},
                            {{{0, 0, 1}, {0, 18, 1}, {0, 35, 1}}},
                            {{{0, 0, 1}, {0, 200, 1}}}};
    rc_buffer z = draw(BINARY, 60000, 1, 10);
    rc_buffer weights = rc_row_major_buffer((double[]){0.045, 0.3, 0.035}, 3, 1);
    rc_buffer x = plus_noise(product(evaluate(BINARY, z, parts, 3), weights), 0.95, 1011);
    const rc_capacity *got = measure(rc_capacity_ipc, z, x, NULL);
    for (size_t i = 0; i < 3; i++)
        assert_close(sqrt(capacity_for(got, parts[i])), weights.data[i], 0.012);
}

TEST(the_memory_of_slow_states_counts_towards_the_rank) {
    rc_buffer z = draw(UNIFORM, 3000, 1, 5), x = zeros(z.rows, 1);
    for (size_t t = 1; t < z.rows; t++)
        x.data[t] = 0.999 * x.data[t - 1] + z.data[t];
    assert_true(says(measure(rc_capacity_ipc, z, x, NULL), "accounted for"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_window_is_fitted_unless_its_recording_is_long_with_light_tails_and_not_exact),
        CASE(an_exact_system_stays_exact_however_many_terms_it_has),
        CASE(the_search_finds_most_of_a_network_within_a_fifth_of_its_budget),
        CASE(a_degree_that_showed_nothing_is_scanned_again_against_the_residual),
        CASE(the_budget_sets_how_weak_a_product_is_followed),
        CASE(a_short_recording_is_searched_further_for_targets_that_stand_alone),
        CASE(a_long_recording_is_widened_while_that_pays_and_screened_on_many_rows),
        CASE(the_memory_of_slow_states_counts_towards_the_rank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
