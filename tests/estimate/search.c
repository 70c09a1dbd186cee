/* Which shapes the search and the probe propose, given what has been accepted. */
#include "estimate/search.h"
#include "estimate/probe.h"
#include "input/polynomials.h"
#include "recordings.h"

enum {
    REACH = 200,
    BUDGET = 10000000
};

static rc_polynomials basis[40];
static rc_pool pool, trials;
static rc_search search;

static void start(size_t channels, size_t budget) {
    for (size_t c = 0; c < channels; c++)
        basis[c] = rc_classical_polynomials(RC_BASIS_LEGENDRE, 0, 1);
    pool = trials = (rc_pool){&scratch, basis, channels};
    search = (rc_search){
        &pool, REACH, budget, .worthwhile = 0.01, .resolution = 0.001, .trial_delays = 20};
}

static size_t count_factors(const target *t) {
    size_t count = 0;
    while (t->factors[count].degree)
        count++;
    return count;
}

/* How many delays a shape has in a pool; 0 if it is not there. */
static size_t delays_of(const rc_pool *in, target t) {
    for (const rc_entry *e = in->entries; e && e < in->entries + in->count; e++)
        if (e->shape.count == count_factors(&t) &&
            !memcmp(e->shape.factors, t.factors, e->shape.count * sizeof(rc_factor)))
            return e->shape.delays;
    return 0;
}

static size_t shapes_of(const rc_pool *in, size_t degree) {
    size_t count = 0;
    for (size_t i = 0; i < in->count; i++)
        count += in->entries[i].shape.degree == degree;
    return count;
}

/* A term whose score is `strength` times its threshold, and whose shape has 64 steps at least. */
static rc_term accepted(target t, uint32_t delay, double capacity, double strength) {
    size_t count = count_factors(&t);
    assert_success(rc_pool_add(&pool, t.factors, count, 63));
    uint32_t entry = (uint32_t)rc_pool_find(&pool, t.factors, count);
    return (rc_term){pool.entries[entry].shape, entry, delay,
                     .score = {.value = strength, .threshold = 1}, .capacity = capacity};
}

static void learn(const rc_term *terms, size_t count) {
    rc_search_learn(&search, (rc_terms){0}, (rc_terms){terms, count});
}

static void follow(rc_term term) {
    learn(&term, 1);
    assert_success(rc_search_follow(&search, (rc_terms){&term, 1}));
}

static void widen(void) {
    trials = (rc_pool){&scratch, basis, pool.channels};
    assert_success(rc_search_widen(&search, &trials));
}

static const target pair = {{{0, 0, 1}, {0, 2, 1}}};

TEST(a_term_leads_to_its_neighbours_and_a_little_past_its_delay) {
    start(2, BUDGET);
    follow(accepted(pair, 38, 0.01, 3));
    assert_int_equal(delays_of(&pool, (target){{{0, 0, 1}, {0, 1, 1}}}), 56);
    assert_int_equal(delays_of(&pool, (target){{{0, 0, 1}, {0, 3, 1}}}), 54);
    assert_true(delays_of(&pool, (target){{{1, 0, 1}, {0, 2, 1}}}));
    assert_true(delays_of(&pool, (target){{{0, 0, 1}, {1, 2, 1}}}));
    assert_int_equal(pool.count, 5);
    assert_int_equal(delays_of(&pool, pair), 62);
}

TEST(a_strong_term_leads_to_children_of_the_parities_that_were_found) {
    const target three = {{{0, 0, 2}, {0, 2, 1}}}, four = {{{0, 0, 2}, {0, 2, 2}}};
    start(1, BUDGET);
    follow(accepted(pair, 0, 0.01, 5));
    assert_true(delays_of(&pool, four) && !delays_of(&pool, three));
    start(1, BUDGET);
    search.degrees[3].found = true;
    follow(accepted(pair, 0, 0.01, 5));
    assert_true(delays_of(&pool, four) && delays_of(&pool, three));
}

TEST(a_term_at_the_edge_doubles_its_delays_and_a_faint_one_leads_nowhere) {
    start(1, BUDGET);
    follow(accepted(pair, 58, 0.01, 3));
    assert_in_range(delays_of(&pool, pair), 120, 160);
    start(1, BUDGET);
    follow(accepted(pair, 58, 0.0005, 30));
    assert_true(pool.count == 1 && search.unresolved);
    start(1, 100);
    follow(accepted(pair, 58, 0.01, 30));
    assert_true(pool.targets <= 100 && search.over_budget);
}

TEST(nine_degrees_are_tried_and_a_higher_one_when_its_parity_leads_there) {
    start(1, BUDGET);
    widen();
    assert_int_equal(shapes_of(&pool, 2), 64);
    assert_int_equal(shapes_of(&pool, 9), 45); /* those within three steps */
    assert_int_equal(shapes_of(&pool, 10) + shapes_of(&pool, 11) + trials.count, 0);
    rc_term ninth = accepted((target){{{0, 0, 9}}}, 0, 0.5, 9);
    learn(&ninth, 1);
    widen();
    assert_true(shapes_of(&pool, 11) && !shapes_of(&pool, 10));
}

TEST(the_first_widening_leaves_most_of_the_budget) {
    start(1, 200000);
    widen();
    assert_in_range(pool.targets, 20000, 40000);
    start(1, 20000);
    widen();
    assert_int_equal(shapes_of(&pool, 2), 8);
    start(12, 200000); /* 364 cubic shapes at one step get few delays, and higher ones wait */
    widen();
    assert_in_range(delays_of(&pool, (target){{{0, 0, 1}, {5, 0, 1}, {9, 0, 1}}}), 30, 40);
    assert_int_equal(shapes_of(&pool, 4), 12);
    assert_int_equal(delays_of(&pool, (target){{{7, 0, 3}}}), REACH + 1);
}

TEST(a_widening_that_paid_is_followed_by_a_scan_and_any_other_by_a_screening) {
    start(1, BUDGET);
    widen();
    const rc_term terms[] = {accepted(pair, 90, 0.02, 9),
                             accepted((target){{{0, 0, 3}}}, 0, 0.005, 9)};
    learn(terms, 2);
    widen();
    assert_int_equal(shapes_of(&pool, 2), REACH + 1);
    assert_int_equal(shapes_of(&trials, 2), 0);
    assert_int_equal(shapes_of(&trials, 3), 253); /* those within 22 steps */
    assert_int_equal(delays_of(&trials, (target){{{0, 0, 2}, {0, 21, 1}}}), 9);
    assert_int_equal(delays_of(&trials, (target){{{0, 0, 9}}}), 8 + 3 + 1);
    search.degrees[3].longest = 150;
    search.spare_shapes = 1e5;
    widen();
    assert_int_equal(delays_of(&trials, (target){{{0, 0, 2}, {0, 43, 1}}}), 21);
}

TEST(barren_degrees_go_on_only_while_that_is_cheap) {
    start(1, BUDGET);
    for (size_t i = 0; i < 3; i++)
        widen();
    assert_int_equal(trials.count, 0);
    search.spare_shapes = 1e9;
    search.budget = pool.targets;
    widen();
    assert_true(!trials.count && search.degrees[3].widenings == 2);
    search.budget = SIZE_MAX;
    search.degrees[1].widenings = search.degrees[2].widenings = 6;
    widen();
    assert_true(shapes_of(&trials, 3) && !shapes_of(&trials, 2));
}

TEST(with_many_channels_the_factors_still_move_apart) {
    start(12, BUDGET);
    widen();
    widen();
    assert_true(delays_of(&trials, (target){{{0, 0, 1}, {5, 0, 1}, {9, 1, 1}}}));
    assert_int_equal(shapes_of(&trials, 4), 0);
    start(12, BUDGET);
    search.degrees[2].found = true;
    widen();
    assert_int_equal(shapes_of(&pool, 4), 1365); /* 15 choose 4 */
}

static rc_probe list_simple(size_t channels, size_t rank, size_t budget) {
    rc_probe probe = {REACH, 2000, budget};
    start(channels, budget);
    assert_success(rc_list_simple_targets(&trials, rank, &probe));
    assert_in_range(trials.targets, 1, budget);
    return probe;
}

TEST(the_probe_lists_powers_parities_and_pairs_within_its_budget) {
    assert_int_equal(list_simple(1, 5, 250000).span, 500);
    assert_int_equal(delays_of(&trials, (target){{{0, 0, 30}}}), REACH + 1);
    assert_int_equal(delays_of(&trials, (target){{{0, 0, 1}, {0, 500, 1}}}), REACH + 1);
    assert_true(shapes_of(&trials, 20) == 2 && shapes_of(&trials, 21) == 1);
    list_simple(1, 1000, 250000); /* many states make each delay dear */
    assert_int_equal(delays_of(&trials, (target){{{0, 0, 1}, {0, 500, 1}}}), 8);
    list_simple(4, 5, 250000);
    assert_in_range(delays_of(&trials, (target){{{3, 0, 30}}}), 100, 200);
    assert_in_range(list_simple(40, 5, 250000).span, 10, 20);
    list_simple(40, 5, 26000);
    assert_true(delays_of(&trials, (target){{{7, 0, 1}, {39, 0, 1}}}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_term_leads_to_its_neighbours_and_a_little_past_its_delay),
        CASE(a_strong_term_leads_to_children_of_the_parities_that_were_found),
        CASE(a_term_at_the_edge_doubles_its_delays_and_a_faint_one_leads_nowhere),
        CASE(nine_degrees_are_tried_and_a_higher_one_when_its_parity_leads_there),
        CASE(the_first_widening_leaves_most_of_the_budget),
        CASE(a_widening_that_paid_is_followed_by_a_scan_and_any_other_by_a_screening),
        CASE(barren_degrees_go_on_only_while_that_is_cheap),
        CASE(with_many_channels_the_factors_still_move_apart),
        CASE(the_probe_lists_powers_parities_and_pairs_within_its_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
