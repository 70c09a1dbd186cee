/* The rank of models whose entries were rounded. Each is made from a pair whose rank is known
 * exactly. EFFORT in the environment multiplies their number. */
#include "base/random.h"
#include "base/sizes.h"
#include "cases.h"
#include "linalg/dense.h"
#include "linalg/krylov.h"

enum {
    FAMILIES = 5,
    MODELS = 300
};

static const char *const families[] = {"diffusion", "Kalman form", "low rank", "Jordan", "plant"};
static const double resolutions[] = {1e-15, 6e-8, 5e-6, 5e-12};

typedef struct {
    rc_system *ideal; /* whose exact rank is the intended one */
    pair computed;    /* the same, by way of floating point */
} model;

static size_t between(rc_random *random, size_t low, size_t high) {
    return low + rc_random_below(random, high - low + 1);
}

static model sampled(pair p, double step, rc_rule rule) {
    rc_system *system = system_of(p);
    VARY(system, rc_system_with_step, step, rule);
    return (model){system, matrices_of(system)};
}

/* On a tree with a few more links, in which leaves share their parents. */
static model diffusion(rc_random *random) {
    size_t n = between(random, 6, 28), hubs = between(random, 2, 6);
    pair p = {zeros(n, n), zeros(n, between(random, 1, 2))};
    for (size_t k = 1, links = n + between(random, 0, 3); k < links; k++) {
        size_t i = k < n ? k : between(random, 1, n - 1);
        size_t j = between(random, 0, rc_min(i, hubs) - 1);
        RC_AT(p.a, i, j) += 1;
        RC_AT(p.a, j, i) += 1;
        RC_AT(p.a, i, i) -= 1;
        RC_AT(p.a, j, j) -= 1;
    }
    for (size_t j = 0; j < p.c.columns; j++)
        RC_AT(p.c, between(random, 0, n - 1), j) = 1;
    return sampled(p, 1.0 / between(random, 7, 13), between(random, 0, 1));
}

static model kalman_form(rc_random *random, uint64_t seed) {
    size_t n = between(random, 4, 28), reached = between(random, 1, n);
    pair p = {gaussian_pair(n, 0.8, seed).a, uniform(n, between(random, 1, 3), seed)};
    for (size_t i = reached; i < n; i++) {
        for (size_t j = 0; j < reached; j++)
            RC_AT(p.a, i, j) = 0;
        for (size_t j = 0; j < p.c.columns; j++)
            RC_AT(p.c, i, j) = 0;
    }
    return (model){system_of(p), rotated(p, seed + 1)};
}

static model low_rank(rc_random *random, uint64_t seed) {
    size_t n = between(random, 8, 40), rank = between(random, 1, 5);
    pair p = {gaussian_pair(n, 1.5, seed).a, uniform(n, between(random, 1, 2), seed)};
    memset(p.a.data + rank * n, 0, (n - rank) * n * sizeof *p.a.data);
    return (model){system_of(p), rotated(p, seed + 1)};
}

static model jordan_blocks(rc_random *random, uint64_t seed) {
    pair p = gaussian_pair(between(random, 1, 6), 0.8, seed);
    for (size_t blocks = between(random, 1, 3); blocks--;) {
        size_t size = between(random, 2, 6);
        double pole = 0.5 * between(random, 0, 2) - 0.5;
        p = side_by_side(p, jordan_pair(size, pole, between(random, 0, size - 1)));
    }
    return (model){system_of(p), rotated(p, seed + 1)};
}

/* Identical stiff actuators, which share their input and drive a slower body. */
static model plant(rc_random *random, uint64_t seed) {
    pair body = gaussian_pair(between(random, 2, 10), 1, seed), p = body;
    pair actuator = gaussian_pair(between(random, 1, 3), 3, seed + 1);
    for (size_t i = 0; i < actuator.a.rows; i++)
        RC_AT(actuator.a, i, i) -= 8;
    for (size_t copies = between(random, 2, 4); copies--;)
        p = side_by_side(p, actuator);
    for (size_t i = 0; i < body.a.rows; i++) {
        RC_AT(p.a, i, i) -= 1.5;
        for (size_t j = body.a.rows; j < p.a.rows; j++)
            RC_AT(p.a, i, j) = rc_random_signed(random);
    }
    return sampled(p, 0.05 * between(random, 1, 6), RC_RULE_HOLD);
}

static model make_model(uint64_t seed) {
    rc_random random = rc_random_start(seed, RC_STREAM_PROBE, 0);
    size_t family = seed % FAMILIES;
    return family == 0   ? diffusion(&random)
           : family == 1 ? kalman_form(&random, seed)
           : family == 2 ? low_rank(&random, seed)
           : family == 3 ? jordan_blocks(&random, seed)
                         : plant(&random, seed);
}

/* The least singular value of (A - p I | C) at the poles p of what the input reaches, with A and C
 * at unit size. It is at least the distance to a lower rank (Eising 1984), and near it. */
static double distance_to_lower_rank(const rc_system *system) {
    rc_system *reduced;
    assert_success(rc_linear_reduce(&reduced, system, NULL, NULL));
    pair p = matrices_of(reduced), whole = matrices_of(system);
    size_t n = p.a.rows, columns = n + p.c.columns, all = whole.a.rows;
    scaled(p.a, sqrt((double)all) / rc_norm(whole.a.data, all * all));
    rc_normalize(p.c.data, n * p.c.columns);
    rc_buffer poles = zeros(2, n), values = zeros(2, n), block = zeros(2 * n, 2 * columns);
    assert_success(rc_general_eigenvalues(stored(p.a, 0).data, n, poles.data, poles.data + n));
    double least = 1;
    for (size_t k = 0; k < n; k++) {
        if (poles.data[n + k] < 0)
            continue;
        scaled(block, 0);
        for (size_t i = 0; i < 2 * n; i++) {
            size_t first = i / n * columns;
            for (size_t j = 0; j < columns; j++)
                RC_AT(block, i, first + j) =
                    j < n ? RC_AT(p.a, i % n, j) : RC_AT(p.c, i % n, j - n);
            RC_AT(block, i, first + i % n) -= poles.data[k];
            RC_AT(block, i, columns - first + i % n) = (first ? -1 : 1) * poles.data[n + k];
        }
        assert_success(rc_svd(block.data, 2 * columns, 2 * n, values.data, NULL, NULL));
        least = fmin(least, values.data[2 * n - 1]);
    }
    rc_system_free(reduced);
    return least;
}

/* A model has a gap if a change of a thousand roundings would not lower its rank. */
TEST(the_interval_holds_the_intended_rank_and_a_gap_gives_it) {
    const char *stated = getenv("EFFORT");
    size_t effort = stated ? strtoul(stated, NULL, 10) : 1;
    size_t gaps = 0, right = 0, all_right = 0, margins = 0, cases = effort * MODELS * FORMATS;
    for (uint64_t seed = 0; seed < effort * MODELS; seed++) {
        rc_arena mark = test_memory;
        model m = make_model(seed);
        size_t truth = 0;
        assert_success(rc_linear_exact_rank(m.ideal, &truth, NULL));
        double distance = distance_to_lower_rank(m.ideal);
        for (size_t format = 0; format < FORMATS; format++) {
            rc_controllability *a =
                analysed((pair){stored(m.computed.a, format), stored(m.computed.c, format)}, 0);
            size_t rank = rc_controllability_rank(a);
            size_t low = rc_controllability_low(a), high = rc_controllability_high(a);
            bool gap = distance > 1000 * resolutions[format];
            if (!(low <= truth && truth <= high && low <= rank && rank <= high))
                FAIL("%s %d, format %zu: %zu in [%zu, %zu], for %zu\n", families[seed % FAMILIES],
                     (int)seed, format, rank, low, high, truth);
            gaps += gap;
            right += gap && rank == truth;
            all_right += rank == truth;
            margins +=
                gap && rank == truth && fabs(log10(rc_controllability_margin(a) / distance)) < 1;
            rc_controllability_free(a);
        }
        rc_system_free(m.ideal);
        rc_arena_rewind(&test_memory, mark);
    }
    print_message("%zu models, %zu right; %zu with a gap, %zu right, %zu margins within 10 times\n",
                  cases, all_right, gaps, right, margins);
    assert_between(gaps, 0.75 * cases, cases);
    assert_between(right, 0.95 * gaps, gaps);
    assert_between(margins, 0.95 * right, right);
}

/* Frees the analysis. */
static void assert_interval(rc_controllability *analysis, size_t rank, size_t low, size_t high) {
    assert_int_equal(rc_controllability_rank(analysis), rank);
    assert_int_equal(rc_controllability_low(analysis), low);
    assert_int_equal(rc_controllability_high(analysis), high);
    rc_controllability_free(analysis);
}

static double resolution_of(rc_buffer a, const char *format) {
    rc_buffer b = zeros(a.rows, a.columns), c = zeros(a.rows, 1);
    for (size_t i = 0; i < a.rows * a.columns; i++) {
        char text[40];
        snprintf(text, sizeof text, format, a.data[i]);
        b.data[i] = strtod(text, NULL);
    }
    rc_controllability *analysis = analysed((pair){b, c}, 0);
    double resolution = rc_controllability_resolution(analysis);
    rc_controllability_free(analysis);
    return resolution;
}

TEST(the_entries_show_their_resolution) {
    rc_buffer many = uniform(9, 9, 1), few = uniform(2, 2, 1);
    assert_close(resolution_of(many, "%.17g"), 0x1p-53, 0x1p-53);
    assert_close(resolution_of(many, "%.12g"), 5e-12, 1e-20);
    assert_close(resolution_of(many, "%.4f"), 5e-4, 1e-15);
    assert_close(resolution_of(few, "%.6g"), 5e-6, 1e-15);
    assert_close(resolution_of(stored(many, 1), "%.17g"), 0x1p-24, 0);
    assert_close(resolution_of(stored(many, 1), "%.9g"), 0x1p-24, 0);
    assert_close(resolution_of(stored(many, 1), "%.12g"), 0x1p-24, 0);

    assert_close(resolution_of(many, "%.2f"), 5e-2, 1e-15);

    /* Typed numbers mean what they say. */
    assert_close(resolution_of(few, "%.2f"), 0x1p-53, 0);
    assert_close(resolution_of(few, "%.4f"), 0x1p-53, 0);
    assert_close(resolution_of(scaled(many, 1e6), "%.0f"), 0x1p-53, 0);
}

TEST(a_stated_resolution_decides_what_is_rounding) {
    pair p = {rc_row_major_buffer((double[]){0.5, 0.25, 0.25, 0.5}, 2, 2),
              rc_row_major_buffer((double[]){1.000001, 0.999999}, 2, 1)};
    assert_interval(analysed(p, 0), 2, 1, 2);
    assert_interval(analysed(p, 1e-15), 2, 2, 2);
    assert_interval(analysed(p, 1e-5), 1, 1, 2);
    p.a = rc_row_major_buffer((double[]){0.5, 0, 0, 0.500001}, 2, 2);
    assert_interval(analysed(p, 0), 2, 1, 2);
    assert_interval(analysed(p, 1e-5), 1, 1, 2);
}

TEST(a_speck_may_be_a_unit_or_a_zero) {
    for (size_t coupled = 0; coupled < 2; coupled++) {
        pair p = {rc_row_major_buffer((double[]){0.5, (double)coupled, 0, 0.25}, 2, 2),
                  rc_row_major_buffer((double[]){1, cos(M_PI / 2)}, 2, 1)};
        assert_interval(analysed(p, 0), 2, 1, 2);
    }
}

TEST(a_delay_line_keeps_its_rank_under_any_weights) {
    for (uint64_t seed = 0; seed < 12; seed++)
        assert_interval(analysed((pair){jordan_pair(60, 0, 0).a, uniform(60, 1, seed)}, 0), 60, 60,
                        60);
}

static pair legendre_unit(size_t n) {
    pair p = {zeros(n, n), zeros(n, 1)};
    for (size_t i = 0; i < n; i++) {
        p.c.data[i] = (2.0 * i + 1) * (i % 2 ? -1 : 1);
        for (size_t j = 0; j < n; j++)
            RC_AT(p.a, i, j) = (2.0 * i + 1) * (i < j || (i - j) % 2 == 0 ? -1 : 1);
    }
    return p;
}

/* Its fast modes die within a step, one after another. */
TEST(without_a_gap_every_mode_stays_and_the_total_has_an_interval) {
    for (size_t window = 4; window <= 16; window *= 2) {
        model m = sampled(legendre_unit(48), 1.0 / window, RC_RULE_HOLD);
        rc_capacity *ideal = exact(m.ideal, white(1), 60);
        rc_capacity *rounded = exact(system_of(m.computed), white(1), 60);
        assert_close(rc_capacity_low(ideal, RC_CURVE_MEMORY), 48, 0);
        assert_close(rc_capacity_total(rounded, RC_CURVE_MEMORY), 48, 0);
        assert_close(rc_capacity_high(rounded, RC_CURVE_MEMORY), 48, 0);
        assert_between(rc_capacity_low(rounded, RC_CURVE_MEMORY), window, 40);
        assert_true(rc_capacity_limits(rounded) & RC_LIMIT_CONDITIONING);
        for (size_t lag = 0; lag <= 60; lag++)
            assert_close(rc_capacity_values(rounded, RC_CURVE_MEMORY)[lag],
                         rc_capacity_values(ideal, RC_CURVE_MEMORY)[lag], 1e-10);
        rc_capacity_free(ideal);
        rc_capacity_free(rounded);
    }
}

TEST(a_rounded_model_has_the_intended_curve_within_its_error) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        model m = make_model(seed);
        size_t format = seed / FAMILIES % FORMATS, channels = m.computed.c.columns;
        pair p = {stored(m.computed.a, format), stored(m.computed.c, format)};
        rc_input *input = white(channels);
        rc_capacity *ideal;
        rc_status status = rc_capacity_exact(&ideal, m.ideal, input, NULL);
        rc_system_free(m.ideal);
        rc_input_free(input);
        if (status == RC_ERROR_UNSTABLE || seed % FAMILIES == 0) { /* diffusion has a pole at 1 */
            rc_capacity_free(ideal);
            continue;
        }
        assert_success(status);
        rc_capacity *got = exact(system_of(p), white(channels), 1);
        double total = rc_capacity_total(ideal, RC_CURVE_MEMORY);
        assert_between(total, rc_capacity_low(got, RC_CURVE_MEMORY),
                       rc_capacity_high(got, RC_CURVE_MEMORY));
        for (size_t lag = 0; lag < 2 && total == rc_capacity_total(got, RC_CURVE_MEMORY); lag++)
            assert_close(rc_capacity_values(got, RC_CURVE_MEMORY)[lag],
                         rc_capacity_values(ideal, RC_CURVE_MEMORY)[lag],
                         rc_capacity_errors(got, RC_CURVE_MEMORY)[lag] + 100 * resolutions[format]);
        rc_capacity_free(ideal);
        rc_capacity_free(got);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_holds_the_intended_rank_and_a_gap_gives_it),
        cmocka_unit_test(the_entries_show_their_resolution),
        cmocka_unit_test(a_stated_resolution_decides_what_is_rounding),
        cmocka_unit_test(a_speck_may_be_a_unit_or_a_zero),
        cmocka_unit_test(a_delay_line_keeps_its_rank_under_any_weights),
        cmocka_unit_test(without_a_gap_every_mode_stays_and_the_total_has_an_interval),
        cmocka_unit_test(a_rounded_model_has_the_intended_curve_within_its_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
