/* Graphs, twins and hidden blocks, whose structure makes the input miss modes: as they stand, and
 * after rounding. */
#include "cases.h"
#include "linalg/krylov.h"
#include "linear/modes.h"
#include "linear/precise.h"
#include "linear/staircase.h"

enum {
    KINDS = 13
};

static pair with_equal_links(pair p) {
    for (size_t i = 0; i < p.a.rows * p.a.rows; i++)
        p.a.data[i] = p.a.data[i] ? copysign(0.25, p.a.data[i]) : 0;
    return p;
}

static pair entered_once(pair p) {
    p.c = zeros(p.a.rows, 1);
    p.c.data[0] = 1;
    return p;
}

static pair twice(pair p, uint64_t seed) {
    p = side_by_side(p, p);
    p.c = uniform(p.a.rows, 1, seed);
    return p;
}

/* Its modes are localised, so that an input at one end reaches some very weakly. */
static pair disordered_chain(size_t n, double back, uint64_t seed) {
    pair p = entered_once((pair){zeros(n, n)});
    rc_buffer levels = uniform(n, 1, seed);
    for (size_t i = 0; i < n; i++) {
        RC_AT(p.a, i, i) = 0.5 * levels.data[i];
        if (i) {
            RC_AT(p.a, i, i - 1) = 0.125;
            RC_AT(p.a, i - 1, i) = back;
        }
    }
    return p;
}

static pair ring_pair(size_t n, uint64_t seed) {
    pair p = {zeros(n, n), uniform(n, 1, seed)};
    for (size_t i = 0; i < n; i++)
        RC_AT(p.a, i, (i + 1) % n) = RC_AT(p.a, (i + 1) % n, i) = 0.45;
    return p;
}

/* Systems of about n states that miss modes in exact arithmetic, or nearly. */
static pair structured(size_t kind, size_t n, uint64_t seed) {
    size_t length = 2 + seed % 5;
    pair p;
    switch (kind) {
    case 0:
        return sparse_pair(n, 1.5, seed);
    case 1:
        return sparse_pair(n, 2.5, seed);
    case 2:
        return with_equal_links(sparse_pair(n, 2, seed));
    case 3:
        return entered_once(with_equal_links(sparse_pair(n, 3, seed)));
    case 4:
        return tree_pair(n - seed % 7, seed);
    case 5:
        return ring_pair(n + seed % 3, seed);
    case 6:
        return twice(gaussian_pair(n / 2, 0.6, seed), seed);
    case 7:
        return twice(sparse_pair(n / 2, 2.5, seed), seed);
    case 8:
        return side_by_side(disordered_chain(n / 2, 0.125, seed), ring_pair(n / 2, seed));
    case 9:
        return twice(disordered_chain(n / 2, 0.0625, seed), seed);
    case 10:
        p = side_by_side(jordan_pair(length, 0.5, 0), jordan_pair(8 - length, 0.5, seed % 2));
        return side_by_side(hidden(p), gaussian_pair(n / 4, 0.6, seed));
    case 11:
        return (pair){jordan_pair(n, 0, 0).a, uniform(n, 1, seed)};
    default:
        p = side_by_side(jordan_pair(length, 0, 0), jordan_pair(16 - length, 0, seed % 8));
        return side_by_side(hidden(p), gaussian_pair(n / 2, 0.3, seed));
    }
}

static const double *memory(const rc_capacity *capacity) {
    return rc_capacity_values(capacity, RC_CURVE_MEMORY);
}

static double error(const rc_capacity *capacity) {
    return rc_capacity_errors(capacity, RC_CURVE_MEMORY)[0];
}

static bool in_double(const rc_capacity *capacity) {
    return strstr(rc_capacity_method(capacity), "53-bit") != NULL;
}

static size_t exact_rank(pair p) {
    rc_system *system = system_of(p);
    size_t rank = 0;
    assert_success(rc_linear_exact_rank(system, &rank, NULL));
    rc_system_free(system);
    return rank;
}

/* The minimal polynomial in big arithmetic shares no step with the choice among eigenvalues. */
static void assert_minimal_polynomial(pair p, const rc_capacity *capacity) {
    const rc_options *options = rc_options_or_defaults(NULL);
    rc_system *system = system_of(p);
    size_t rank = exact_rank(p), bits = 0;
    rc_pair sorted;
    rc_lattice lattice;
    assert_success(rc_pair_of(&test_memory, system, RC_ANY_COORDINATES, options, &sorted));
    assert_success(
        rc_precise_lattice(&test_memory, &sorted, rank, RC_LARGE_BUDGET, options, &lattice, &bits));
    assert_close(rc_capacity_total(capacity, RC_CURVE_MEMORY), rank, 0);
    rc_buffer states = zeros(1, rank);
    for (size_t lag = 0; lag < rc_capacity_length(capacity, RC_CURVE_MEMORY); lag++) {
        rc_lattice_step(&lattice, states.data, lag == 0);
        assert_close(memory(capacity)[lag], rc_dot_product(states.data, states.data, rank),
                     error(capacity));
    }
    rc_system_free(system);
}

/* More bits would take minutes for a thousand states. Only Jordan blocks away from zero need them.
 */
TEST(the_reached_poles_are_found_in_double_precision) {
    for (uint64_t seed = 0; seed < 6 * KINDS; seed++) {
        size_t kind = seed % KINDS, n = (size_t[]){32, 64, 100}[seed / KINDS % 3];
        pair p = structured(kind, n, seed);
        rc_capacity *capacity = exact(system_of(p), white(1), 2 * n);
        assert_minimal_polynomial(p, capacity);
        assert_between(error(capacity), 0, 1.1e-11);
        bool defective = kind == 7 || (kind == 10 && seed != 23); /* that one has a clean gap */
        if (!defective && !in_double(capacity))
            FAIL("seed %d: %s\n", (int)seed, rc_capacity_method(capacity));
        rc_capacity_free(capacity);
    }
    rc_capacity *large = exact(system_of(structured(8, 260, 11)), white(1), 1);
    assert_true(in_double(large));
    rc_capacity_free(large);
}

/* The input reaches the far modes of the chain more weakly than rounding reaches those of the cycle
 * that it misses. */
TEST(a_weak_mode_is_not_taken_for_a_missed_one) {
    pair cycle = {scaled(generated(RC_GENERATOR_CYCLE, 12, 12, 0), 0.75), zeros(12, 1)};
    for (size_t i = 0; i < 12; i++)
        cycle.c.data[i] = sqrt(i % 4 + 1.0);
    for (uint64_t seed = 0; seed < 4; seed++) {
        pair p = side_by_side(disordered_chain(60, 0.125, seed), cycle);
        rc_capacity *capacity = exact(system_of(p), white(1), 100);
        assert_minimal_polynomial(p, capacity);
        rc_capacity_free(capacity);
    }
}

/* Rounding scatters the ten zeros to a distance of 0.03. Half of them are missed. */
TEST(poles_among_the_scattered_copies_of_zero_are_kept) {
    for (int k = 1; k <= 12; k++) {
        pair near = {zeros(6, 6), zeros(6, 1)};
        for (size_t i = 0; i < 6; i++) {
            RC_AT(near.a, i, i) = (i % 2 ? -1 : 1) * (k + 2.0 * (double)i) / 128;
            near.c.data[i] = 1;
        }
        pair p = side_by_side(jordan_pair(10, 0, 5), near);
        for (size_t i = 10; i < 16; i++)
            RC_AT(p.a, i, 9) = 1;
        p = hidden(p);
        rc_capacity *capacity = at_resolution(system_of(p), 1e-16);
        assert_minimal_polynomial(p, capacity);
        assert_true(in_double(capacity));
        rc_capacity_free(capacity);
    }
}

/* Its second pole leaves no trace in the moments until there are 400 bits. */
TEST(two_precisions_that_both_lose_a_mode_do_not_agree) {
    pair p = {zeros(2, 2), zeros(2, 1)};
    rc_copy(p.a, *MATRIX(2, 2, 0.5, 1, 0, -0.25));
    rc_copy(p.c, *MATRIX(2, 1, 1, 0x1p-400));
    rc_capacity *capacity = exact(system_of(p), white(1), 9);
    assert_minimal_polynomial(p, capacity);
    rc_capacity_free(capacity);
}

/* Its polynomial is easy to find, but takes 400 bits to turn into a lattice. */
TEST(a_slow_jordan_block_needs_more_bits_than_its_polynomial) {
    pair p = jordan_pair(16, 1 - 1.0 / 3000, 0);
    rc_capacity *capacity = exact(system_of(p), white(1), 200);
    assert_minimal_polynomial(p, capacity);
    rc_capacity_free(capacity);
}

static rc_pair sorted_pair(pair p) {
    rc_system *system = system_of(p);
    rc_pair sorted;
    assert_success(rc_pair_of(&test_memory, system, RC_ANY_COORDINATES,
                              rc_options_or_defaults(NULL), &sorted));
    rc_system_free(system);
    return sorted;
}

/* The choice among eigenvalues, without the gap that a large system may lack, must give the poles
 * of a triangular block within its error. */
static void assert_reached_poles(pair p, pair block) {
    const rc_options *options = rc_options_or_defaults(NULL);
    rc_pair sorted = sorted_pair(p);
    rc_rank rank;
    rc_split split;
    rc_modes modes;
    assert_success(rc_rank_of(&test_memory, &sorted, options, &rank, &split));
    split.basis = NULL;
    assert_success(rc_modes_of(&test_memory, &sorted, rank, &split, options, &modes));
    if (isinf(modes.error))
        return;
    double complex excess = 0;
    for (size_t i = 0; i < block.a.rows; i++)
        excess += modes.poles[i] - RC_AT(block.a, i, i);
    assert_close(creal(excess), 0, modes.error);
    assert_close(cimag(excess), 0, 0);
}

TEST(a_jordan_block_with_a_weak_link_still_looks_defective) {
    for (uint64_t seed = 0; seed < 10; seed++) {
        pair p = jordan_pair(2, 0.5, 0);
        RC_AT(p.a, 1, 0) = 0.002;
        rc_pair sorted = sorted_pair(rotated(side_by_side(p, jordan_pair(1, -0.5, 0)), seed));
        rc_eigen eigen;
        assert_success(
            rc_eigen_of(&test_memory, &sorted, false, rc_options_or_defaults(NULL), &eigen));
        for (size_t i = 0; i < 3; i++)
            assert_int_equal(rc_may_be_defective(&eigen, i), creal(eigen.values[i]) > 0);
    }
}

/* Rounding often splits a double real pole into a complex pair, and by more if it is
 * ill-conditioned. */
TEST(hidden_double_poles_count_once) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        pair block = {zeros(4, 4), zeros(4, 1)};
        rc_buffer draws = uniform(4, 4, seed);
        for (size_t i = 0; i < 4; i++) {
            RC_AT(block.a, i, i) = 0.75 - (double)i * (seed % 2 ? 0.5 : 0.0625);
            for (size_t j = 0; j < i; j++)
                RC_AT(block.a, i, j) = round(16 * RC_AT(draws, i, j)) / 16;
        }
        pair p = hidden(twice(block, seed));
        rc_capacity *capacity = at_resolution(system_of(p), 1e-16);
        if (rc_capacity_figure(capacity, RC_FIGURE_RANK) == exact_rank(p))
            assert_minimal_polynomial(p, capacity);
        if (exact_rank(p) == 4)
            assert_reached_poles(p, block);
        rc_capacity_free(capacity);
    }
}

TEST(a_subspace_that_needs_many_bits_reduces_the_system) {
    pair chain = {zeros(50, 50), zeros(50, 1)};
    for (size_t i = 0; i < 50; i++) {
        RC_AT(chain.a, i, i) = pow(0.6, (double)i + 1);
        if (i)
            RC_AT(chain.a, i, i - 1) = RC_AT(chain.a, i, i) / 3;
    }
    pair p = twice(chain, 1);
    rc_system *system = system_of(p), *reduced;
    rc_buffer basis = zeros(100, 100);
    assert_success(rc_linear_reduce(&reduced, system, &basis, NULL));
    rc_array span = rc_part(rc_readable(basis), 0, 0, 100, 50);
    assert_alike(product(rc_readable(p.a), span),
                 product(span, rc_readable(matrices_of(reduced).a)), 1e-14);
    rc_system_free(system);
    rc_system_free(reduced);
}

TEST(exact_entries_settle_what_double_precision_leaves_in_doubt) {
    rc_controllability *analysis = analysed(structured(10, 100, 114), 0);
    assert_int_equal(rc_controllability_low(analysis), rc_controllability_high(analysis));
    rc_controllability_free(analysis);

    /* But not if an entry may have lost most of its digits to cancellation. */
    pair line = {jordan_pair(30, 0, 0).a, uniform(30, 1, 1)};
    line.c.data[0] = 0.01;
    line.c.data[5] = 4e-9;
    analysis = analysed(line, 0);
    assert_int_equal(rc_controllability_rank(analysis), 30);
    assert_between(rc_controllability_low(analysis), 1, 29);
    assert_between(rc_controllability_margin(analysis), 0, 1e-12);
    rc_controllability_free(analysis);
}

TEST(two_paths_that_cancel_are_never_sure_to_reach_a_state) {
    for (uint64_t seed = 0; seed < 2000; seed++) {
        const double *x = uniform(3, 1, seed).data;
        pair p = {zeros(3, 3), zeros(3, 1)};
        rc_copy(p.a, *MATRIX(3, 3, 0, 0, 0, 0, 0, 0, x[1] * x[2], -x[0] * x[2], 0));
        rc_copy(p.c, *MATRIX(3, 1, x[0], x[1], 0));
        rc_controllability *analysis = analysed((pair){stored(p.a, 2), stored(p.c, 2)}, 5e-6);
        assert_int_equal(rc_controllability_low(analysis), 1);
        rc_controllability_free(analysis);
    }
}

/* Diffusion on a path of 3k nodes has a mode that vanishes at the second. */
TEST(a_long_path_typed_in_decimals_misses_its_mode) {
    const size_t n = 303;
    pair p = {zeros(n, n), jordan_pair(n, 0, 1).c};
    for (size_t i = 0; i < n; i++) {
        RC_AT(p.a, i, i) = i && i + 1 < n ? 0.7 : 0.8;
        if (i)
            RC_AT(p.a, i, i - 1) = RC_AT(p.a, i - 1, i) = 0.1;
    }
    rc_controllability *analysis = analysed(p, 0);
    assert_int_equal(rc_controllability_rank(analysis), n - 1);
    assert_int_equal(rc_controllability_high(analysis), n);
    rc_controllability_free(analysis);
}

/* With four digits, the links of these fade with no gap, and the last ones are real. */
TEST(links_that_fade_into_rounding_leave_no_gap) {
    const uint64_t seeds[] = {118, 248, 257};
    for (size_t k = 0; k < 3; k++) {
        pair ideal = structured(seeds[k] % KINDS, k ? 16 : 32, seeds[k]);
        pair p = rotated(ideal, seeds[k]);
        rc_controllability *analysis =
            analysed((pair){with_digits(p.a, 4), with_digits(p.c, 4)}, 0);
        assert_between(rc_controllability_rank(analysis), exact_rank(ideal), p.a.rows);
        rc_controllability_free(analysis);
    }
}

/* Each new vector is mostly the last one again, so one orthogonalisation is not enough. */
TEST(a_staircase_of_weak_links_stays_orthonormal) {
    const rc_options *options = rc_options_or_defaults(NULL);
    pair p = gaussian_pair(12, 1e-5, 1);
    for (size_t i = 0; i < 12; i++)
        RC_AT(p.a, i, i) += 0.5;
    rc_system *system = system_of(p);
    rc_pair sorted;
    rc_units units;
    rc_twins twins;
    rc_stairs stairs;
    assert_success(rc_pair_of(&test_memory, system, RC_ANY_COORDINATES, options, &sorted));
    assert_success(rc_units_of(&test_memory, &sorted, &units));
    assert_success(rc_twins_of(&test_memory, &sorted, &units, false, &twins));
    assert_success(rc_climb(&test_memory, &twins, options, &stairs));
    assert_int_equal(stairs.rank, 12);
    rc_array basis = rc_column_major(stairs.basis, 12, 12);
    assert_alike(product(rc_transposed(basis), basis), identity(12), 1e-14);
    rc_system_free(system);
}

TEST(of_two_gaps_the_cleaner_one_gives_the_curve) {
    rc_capacity *capacity = exact(system_of(rotated(structured(1, 16, 66), 66)), white(1), 1);
    assert_between(error(capacity), 0, 2e-13);
    rc_capacity_free(capacity);
}

TEST(the_shorter_of_two_hidden_jordan_blocks_is_repeated) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        pair blocks = hidden(side_by_side(jordan_pair(5, 0.5, 0), jordan_pair(3, 0.5, seed % 2)));
        rc_controllability *analysis =
            analysed(side_by_side(blocks, gaussian_pair(4, 0.9, seed)), 0);
        size_t count = 0;
        const rc_mode *missed = rc_controllability_missed(analysis, &count);
        assert_int_equal(count, 3);
        for (size_t i = 0; i < count; i++)
            assert_int_equal(missed[i].cause, RC_MISS_REPEATED);
        rc_controllability_free(analysis);
    }
}

typedef struct {
    size_t kept, sure;
} tally;

/* Of 40 rotations of two modes, of which the input reaches one with so many roundings. */
static tally weak_modes(double resolution, double roundings) {
    tally t = {0};
    for (uint64_t seed = 0; seed < 40; seed++) {
        pair p = {zeros(2, 2), zeros(2, 1)};
        rc_copy(p.a, *MATRIX(2, 2, 0.5, 0, 0, -0.5));
        rc_copy(p.c, *MATRIX(2, 1, 1, roundings * resolution));
        rc_controllability *analysis = analysed(rotated(p, seed), resolution);
        t.kept += rc_controllability_rank(analysis) == 2;
        t.sure += rc_controllability_low(analysis) == 2;
        rc_controllability_free(analysis);
    }
    return t;
}

/* The exceptions are rotations by a small angle, which leave the weak weight an entry of its own.
 */
TEST(a_weak_mode_is_first_rounding_then_in_doubt_and_then_sure) {
    /* A computed double may be off by hundreds of roundings. */
    assert_int_equal(weak_modes(1e-16, 300).kept, 0);
    assert_int_equal(weak_modes(1e-16, 1e4).kept, 40);
    assert_between(weak_modes(1e-16, 1e4).sure, 0, 6);
    assert_int_equal(weak_modes(1e-16, 1e6).sure, 40);

    assert_between(weak_modes(1e-8, 3).kept, 0, 10);
    assert_int_equal(weak_modes(1e-8, 300).kept, 40);
    assert_between(weak_modes(1e-8, 300).sure, 0, 20);
    assert_int_equal(weak_modes(1e-8, 1e4).sure, 40);

    assert_between(weak_modes(1e-3, 30).sure, 0, 14);
    assert_int_equal(weak_modes(1e-3, 1000).sure, 40);
}

static pair rounded(size_t round, pair p, uint64_t seed) {
    p = round / FORMATS % 2 ? rotated(p, seed) : p;
    return (pair){stored(p.a, round % FORMATS), stored(p.c, round % FORMATS)};
}

/* Dropping a real mode spoils a curve, so it must stay rare. Units that are powers of two change no
 * entry of a binary format, but they make some look like the zeros of another matrix. */
TEST(the_interval_holds_and_few_real_modes_are_dropped) {
    size_t dropped = 0, right = 0, cases = 0;
    for (uint64_t seed = 0; seed < 24 * KINDS; seed++) {
        size_t round = seed / KINDS;
        pair ideal = structured(seed % KINDS, round % 3 ? 16 : 32, seed);
        pair p = rounded(round, ideal, seed);
        for (size_t i = 0; round >= 20 && round % FORMATS < 2 && i < p.a.rows; i++) {
            double unit = ldexp(1, (int)(i * 7 % 16) * 3);
            p.c.data[i] *= unit;
            for (size_t j = 0; j < p.a.rows; j++) {
                RC_AT(p.a, i, j) *= unit;
                RC_AT(p.a, j, i) /= unit;
            }
        }
        size_t truth = exact_rank(ideal);
        rc_controllability *a = analysed(p, 0);
        size_t low = rc_controllability_low(a), high = rc_controllability_high(a);
        assert_between(truth, low, high);
        assert_int_not_equal(low, 0);
        assert_between(rc_controllability_rank(a), low, high);
        if (low < high && rc_controllability_rank(a) == high)
            assert_between(rc_controllability_margin(a), 0, 31 * rc_controllability_resolution(a));
        dropped += rc_controllability_rank(a) < truth;
        right += rc_controllability_rank(a) == truth;
        cases++;
        rc_controllability_free(a);
    }
    print_message("%zu models, %zu right, %zu too low\n", cases, right, dropped);
    assert_between(dropped, 0, 0.05 * cases);
    assert_between(right, 0.84 * cases, cases);
}

/* Three copies of a block, of which the channels reach as many as they are. */
TEST(a_rounded_model_keeps_the_intended_curve_however_it_is_read) {
    for (uint64_t seed = 0; seed < 12 * FORMATS; seed++) {
        size_t way = seed / FORMATS % 3, channels = way == 1 ? 2 : 1;
        pair block = gaussian_pair(4, 0.4, seed), p = side_by_side(block, twice(block, seed));
        p.c = uniform(12, channels, seed);
        rc_buffer q = generated(RC_GENERATOR_ORTHOGONAL, 12, 12, seed);
        rc_system *ideal = system_of(p),
                  *stood = system_of(rounded(seed % FORMATS, turned(p, q), 0));
        if (way == 2) { /* the last two outputs see only what the input misses */
            rc_system *reduced;
            rc_buffer basis = zeros(12, 12), h = zeros(4, 12);
            assert_success(rc_linear_reduce(&reduced, ideal, &basis, NULL));
            rc_system_free(reduced);
            rc_copy(h, rc_transposed(rc_part(rc_readable(basis), 0, 2, 12, 4)));
            VARY(ideal, rc_system_observed, READ(h), 0);
            VARY(stood, rc_system_observed,
                 READ(product(rc_readable(h), rc_transposed(rc_readable(q)))), 0);
        }
        rc_capacity *wanted = exact(ideal, white(channels), 20);
        rc_capacity *got = exact(stood, white(channels), 20);
        assert_close(rc_capacity_total(got, RC_CURVE_MEMORY),
                     rc_capacity_total(wanted, RC_CURVE_MEMORY), 0);
        for (size_t lag = 0; lag <= 20; lag++)
            assert_close(memory(got)[lag], memory(wanted)[lag], 10 * error(got) + error(wanted));
        rc_capacity_free(wanted);
        rc_capacity_free(got);
    }
}

/* The second state may be all rounding, and then so is one of the outputs. */
TEST(an_observer_inherits_the_doubt_about_the_modes) {
    rc_system *system;
    assert_success(rc_system_linear(&system, MATRIX(3, 3, 0.5, 1, 1, 0, 0.25, 1, 0, 0, -0.5),
                                    MATRIX(3, 1, 1, 5e-15, 5e-15)));
    VARY(system, rc_system_observed_at, ((size_t[]){0, 1}), 2, 0);
    rc_capacity *capacity = exact(system, white(1), 1);
    assert_close(rc_capacity_total(capacity, RC_CURVE_MEMORY), 2, 0);
    assert_close(rc_capacity_low(capacity, RC_CURVE_MEMORY), 1, 0);
    rc_capacity_free(capacity);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reached_poles_are_found_in_double_precision),
        cmocka_unit_test(a_weak_mode_is_not_taken_for_a_missed_one),
        cmocka_unit_test(poles_among_the_scattered_copies_of_zero_are_kept),
        cmocka_unit_test(two_precisions_that_both_lose_a_mode_do_not_agree),
        cmocka_unit_test(a_slow_jordan_block_needs_more_bits_than_its_polynomial),
        cmocka_unit_test(a_jordan_block_with_a_weak_link_still_looks_defective),
        cmocka_unit_test(hidden_double_poles_count_once),
        cmocka_unit_test(a_subspace_that_needs_many_bits_reduces_the_system),
        cmocka_unit_test(exact_entries_settle_what_double_precision_leaves_in_doubt),
        cmocka_unit_test(two_paths_that_cancel_are_never_sure_to_reach_a_state),
        cmocka_unit_test(a_long_path_typed_in_decimals_misses_its_mode),
        cmocka_unit_test(links_that_fade_into_rounding_leave_no_gap),
        cmocka_unit_test(a_staircase_of_weak_links_stays_orthonormal),
        cmocka_unit_test(of_two_gaps_the_cleaner_one_gives_the_curve),
        cmocka_unit_test(the_shorter_of_two_hidden_jordan_blocks_is_repeated),
        cmocka_unit_test(a_weak_mode_is_first_rounding_then_in_doubt_and_then_sure),
        cmocka_unit_test(the_interval_holds_and_few_real_modes_are_dropped),
        cmocka_unit_test(a_rounded_model_keeps_the_intended_curve_however_it_is_read),
        cmocka_unit_test(an_observer_inherits_the_doubt_about_the_modes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
