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

static rc_buffer with_noise(rc_buffer x, double noise, uint64_t seed) {
    rc_buffer e = draw(GAUSSIAN, x.rows, x.columns, seed + 1000);
    for (size_t i = 0; i < x.rows * x.columns; i++)
        x.data[i] += noise * e.data[i];
    return x;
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
        rc_buffer x = with_noise(delay_line(z, 0, 2), cases[i].noise, 2);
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
    assert_close(capacity_for(measure(rc_capacity_ipc, z, with_noise(x, 0.1, 7), NULL), parts[1]),
                 0.008, 0.004);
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
    options.budget = 25000;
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
    rc_buffer x = with_noise(product(evaluate(BINARY, z, parts, 3), weights), 0.95, 11);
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

static double deviation_over_error(rc_buffer (*states_of)(rc_buffer z, uint64_t seed), size_t rows,
                                   size_t trials, rc_options options) {
    enum {
        RUNS = 100
    };
    double sum = 0, squares = 0, errors = 0;
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        rc_buffer z = draw(GAUSSIAN, rows, 1, seed);
        for (size_t t = rows / trials; t < rows; t++)
            z.data[t] = z.data[t - rows / trials];
        const rc_capacity *got =
            measure_trials(rc_capacity_ipc, z, states_of(z, seed), trials, &options);
        sum += total_of(got);
        squares += pow(total_of(got), 2);
        errors += pow(rc_capacity_total_error(got, RC_CURVE_DEGREE), 2) / RUNS;
        release(NULL);
    }
    return sqrt((squares - sum * sum / RUNS) / (RUNS - 1) / errors);
}

static rc_buffer crowded(rc_buffer z, uint64_t seed) {
    return with_noise(delay_line(z, 0, 100), 0.8, seed);
}

static rc_buffer two_taps(rc_buffer z, uint64_t seed) {
    return with_noise(delay_line(z, 0, 2), 1, seed);
}

TEST(the_error_of_a_total_allows_for_the_rows_that_a_fit_takes_and_for_repeats) {
    assert_between(deviation_over_error(crowded, 500, 1, WINDOW(99)), 0.8, 1.35);
    assert_between(deviation_over_error(two_taps, 8000, 40, WINDOW(1)), 0.65, 1.1);
}

enum {
    BOX = 600
};

/* One state, of which half is the sum of the last BOX inputs. */
static rc_buffer slow_and_noisy(rc_buffer z, uint64_t seed) {
    rc_buffer x = zeros(z.rows, 1);
    double sum = 0;
    for (size_t t = 0; t < z.rows; t++)
        x.data[t] = sum += z.data[t] - (t >= BOX ? z.data[t - BOX] : 0);
    return with_noise(x, sqrt(BOX), seed);
}

TEST(the_many_weak_terms_of_a_slow_state_err_together) {
    rc_options options = WINDOW(BOX - 1);
    options.significance = RC_SIGNIFICANCE_ONE_PASS;
    assert_between(deviation_over_error(slow_and_noisy, 60000, 1, options), 0.7, 1.35);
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
        CASE(the_error_of_a_total_allows_for_the_rows_that_a_fit_takes_and_for_repeats),
        CASE(the_many_weak_terms_of_a_slow_state_err_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
