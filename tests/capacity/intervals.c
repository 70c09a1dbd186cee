/* Each part of the memory's interval, on the kind of system that needs it. */
#include "capacity/interval.h"
#include "recording/examine.h"
#include "recording/findings.h"
#include "recording/scales.h"
#include "slow/systems.h"

#include <stdlib.h>

typedef struct {
    double held, width, bias, scatter, error, refused; /* means over the recordings */
} survey;

/* Records one kind of system many times. Without a count of lags the total is over all of them. */
static survey survey_of(kind k, size_t rows, size_t lags, rc_curve curve, size_t runs) {
    survey sum = {0};
    for (uint64_t seed = 0; seed < runs; seed++) {
        known_system s = draw_system(k, 7 * seed);
        pair p = {zeros(rows, 1), zeros(rows, k.states)};
        rc_options options = DEFAULTS;
        options.lags = lags;
        record(&s, p.z, p.x, seed);
        if (attempt(rc_capacity_memory, p.z, p.x, 1, &options) == RC_SUCCESS) {
            const rc_capacity *got = results[result_count - 1];
            double truth = sum_of(curve == RC_CURVE_MEMORY ? s.memory : s.forecast, s.span,
                                  lags == RC_UNSET ? s.span : lags + 1);
            double low = rc_capacity_low(got, curve), high = rc_capacity_high(got, curve);
            double miss = rc_capacity_total(got, curve) - truth;
            assert_between(low, 0, high);
            assert_between(fmax(fmin(truth + miss, rc_capacity_figure(got, RC_FIGURE_BOUND)), 0),
                           low, high);
            sum.held += low <= truth && truth <= high;
            sum.width += high - low;
            sum.bias += miss;
            sum.scatter += miss * miss;
            sum.error += rc_capacity_total_error(got, curve);
        } else {
            sum.refused++;
        }
        release(NULL);
    }
    double count = runs - sum.refused;
    return (survey){sum.held / count,          sum.width / count, sum.bias / count,
                    sqrt(sum.scatter / count), sum.error / count, sum.refused / runs};
}

/* For normal errors, a 95% interval is 3.9 times as wide as their scatter. These hard cases may
 * take three times that. */
static void assert_holds_tightly(survey got) {
    assert_between(got.held, 0.93, 1);
    assert_between(got.width, 0, 12 * got.scatter);
    assert_between(got.refused, 0, 0.1);
}

TEST(a_sum_of_lags_is_held_when_the_groups_are_short_beside_the_memory) {
    assert_holds_tightly(survey_of((kind){"given", 4, 10, .noise = 0.05, .phi = 0.9}, 600, 100,
                                   RC_CURVE_MEMORY, 150));
}

TEST(the_upper_end_holds_a_tail_that_sinks_into_chance) {
    assert_holds_tightly(
        survey_of((kind){"tail", 40, 12, 3, 8}, 3000, RC_UNSET, RC_CURVE_MEMORY, 40));
}

TEST(a_sum_that_the_model_rules_out_gives_way_to_it) {
    assert_holds_tightly(
        survey_of((kind){"ruled out", 8, 1000, 3, 0.1}, 1000, RC_UNSET, RC_CURVE_MEMORY, 8));
}

TEST(taps_beyond_the_last_lag_that_the_rows_allow_are_within_the_interval) {
    rc_buffer z = draw(UNIFORM, WARM_UP + 220, 1, 1);
    pair p = warm(z, delay_line(z, 0, 70));
    assert_close(rc_capacity_high(measure(rc_capacity_memory, p.z, p.x, NULL), RC_CURVE_MEMORY), 70,
                 0);
}

TEST(far_taps_that_the_model_cannot_span_count_in_the_lower_end) {
    rc_buffer z = draw(UNIFORM, 6000, 1, 1), x = plus_noise(delay_line(z, 900, 4), 0.02, 2);
    rc_options options = DEFAULTS;
    options.repairs = RC_REPAIRS_NONE;
    assert_between(rc_capacity_low(measure(rc_capacity_memory, z, x, &options), RC_CURVE_MEMORY), 3,
                   4);
}

TEST(the_model_answers_for_a_lag_that_only_the_washout_reaches) {
    rc_buffer z = draw(UNIFORM, 1400, 1, 1), x = delay_line(z, 0, 2);
    for (size_t t = 800; t < z.rows; t++)
        RC_AT(x, t, 1) = z.data[t - 800];
    rc_options options = DEFAULTS;
    options.washout = 900;
    const rc_capacity *got = measure(rc_capacity_memory, z, x, &options);
    assert_close(memory_of(got), 2, 0.3);
    assert_between(2, rc_capacity_low(got, RC_CURVE_MEMORY),
                   rc_capacity_high(got, RC_CURVE_MEMORY));
}

TEST(the_upper_end_holds_a_slow_state_that_is_too_faint_to_see) {
    assert_holds_tightly(survey_of((kind){"faint", 12, 100, 1e-6, 1.5, .useless = 11}, 1000,
                                   RC_UNSET, RC_CURVE_MEMORY, 100));
}

/* How often the interval holds the memory of two half-noisy taps and of a third state, which is
 * noise but for a `share` that is one mode. The mode starts at lag 2, so the total is 1 + share. */
static double held_with_faint_mode(double share, double complex pole, size_t rows) {
    enum {
        RUNS = 60
    };
    double variance = (1 / (1 - pow(cabs(pole), 2)) + creal(1 / (1 - pole * pole))) / 2, held = 0;
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        rc_buffer z = draw(GAUSSIAN, 2 * rows, 1, seed), x = delay_line(z, 0, 3);
        double complex mode = 0;
        for (size_t t = 0; t < x.rows; t++) {
            mode = pole * mode + RC_AT(x, t, 2);
            RC_AT(x, t, 2) = creal(mode) * sqrt(share / (1 - share) / variance);
        }
        x = plus_noise(x, 1, seed + RUNS);
        const rc_capacity *got = measure(rc_capacity_memory, rc_buffer_part(z, rows, 0, rows, 1),
                                         rc_buffer_part(x, rows, 0, rows, 3), NULL);
        held += rc_capacity_low(got, RC_CURVE_MEMORY) <= 1 + share &&
                1 + share <= rc_capacity_high(got, RC_CURVE_MEMORY);
        release(NULL);
    }
    return held / RUNS;
}

/* The long lags of 12,800 rows are the multiples of 100, and the first is a node. */
TEST(the_upper_end_holds_a_faint_mode_that_lasts_for_much_of_the_recording) {
    const double decay = 1 - 6.0 / 12800, quarter_turn = acos(0);
    assert_between(held_with_faint_mode(0.08, decay, 12800), 0.88, 1);
    assert_between(held_with_faint_mode(0.08, decay * cexp(I * 9 * quarter_turn / 100), 12800),
                   0.88, 1);
}

/* The sum's own interval is a little over four errors wide. */
TEST(chance_in_the_states_correlation_hardly_widens_the_interval_of_fast_states) {
    const kind kinds[] = {{"fast", 3, 5, .noise = 0.5}, {"smooth", 3, 20, .noise = 0.5}};
    for (size_t i = 0; i < 2; i++) {
        survey got = survey_of(kinds[i], 20000, RC_UNSET, RC_CURVE_MEMORY, 60);
        assert_between(got.held, 0.9, 1);
        assert_between(got.width, 0, 5 * got.error);
    }
}

TEST(a_sum_of_given_lags_allows_for_what_slow_states_do_not_show) {
    assert_holds_tightly(
        survey_of((kind){"slow given", 4, 500, .noise = 0.01}, 600, 100, RC_CURVE_MEMORY, 40));
}

TEST(the_forecast_is_held_when_the_input_is_slow_for_the_recording) {
    assert_holds_tightly(survey_of((kind){"forecast", 2, 3, .noise = 0.05, .phi = 0.95}, 1000,
                                   RC_UNSET, RC_CURVE_FORECAST, 150));
    assert_holds_tightly(
        survey_of((kind){"forecast chance", 20, 10, 0, 0.3, 0.97, .noise_pole = 0.95}, 1500,
                  RC_UNSET, RC_CURVE_FORECAST, 40));
}

TEST(slow_states_that_fit_a_slow_input_by_chance_keep_none_of_it) {
    const kind unrelated = {"unrelated", 100, 0, 0, 30, 0.9, .noise_pole = 0.9, .unrelated = true};
    const size_t rows[] = {600, 2000};
    for (size_t i = 0; i < 2; i++) {
        survey got = survey_of(unrelated, rows[i], 10, RC_CURVE_MEMORY, 24);
        assert_close(got.bias, 0, 3 * got.scatter / sqrt(24));
        assert_between(got.held, 0.93, 1);
        assert_between(got.error, 0.7 * got.scatter, 3 * got.scatter);
    }
}

static rc_buffer slow_noise(double pole, size_t rows, size_t columns, uint64_t seed) {
    rc_buffer x = draw(GAUSSIAN, rows, columns, seed);
    for (size_t i = columns; i < rows * columns; i++)
        x.data[i] = pole * x.data[i - columns] + sqrt(1 - pole * pole) * x.data[i];
    return x;
}

static const rc_capacity *measure_targets(rc_buffer targets, rc_buffer states) {
    rc_array y = rc_readable(targets), x = rc_readable(states);
    assert_success(rc_capacity_targets(&results[result_count], &y, &x, NULL));
    return results[result_count++];
}

TEST(slow_supplied_targets_keep_nothing_by_chance_either) {
    const rc_capacity *got =
        measure_targets(slow_noise(0.9, 800, 20, 1), slow_noise(0.9, 800, 100, 2));
    assert_close(rc_capacity_total(got, RC_CURVE_TARGETS) / 20, 0, 0.07);
}

TEST(a_stream_allows_for_that_chance_in_its_lower_end) {
    rc_array z = rc_readable(slow_noise(0.9, 1000, 1, 1)),
             x = rc_readable(slow_noise(0.9, 1000, 120, 2));
    rc_options options = DEFAULTS;
    rc_accumulator *stream;
    options.lags = 20;
    assert_success(rc_accumulator_memory(&stream, 1, x.columns, &options));
    assert_success(rc_accumulator_push(stream, &z, &x));
    assert_success(rc_accumulator_read(stream, &results[result_count]));
    rc_accumulator_free(stream);
    assert_close(rc_capacity_low(results[result_count++], RC_CURVE_MEMORY), 0, 0);
}

TEST(the_floor_is_the_raw_capacity_of_an_unrelated_lag) {
    rc_buffer z = slow_noise(0.9, 1500, 1, 1), x = slow_noise(0.9, 1500, 150, 2);
    rc_options options = DEFAULTS;
    options.lags = 300;
    double floor = rc_capacity_figure(measure(rc_capacity_memory, z, x, &options), RC_FIGURE_FLOOR);
    options.estimator = RC_ESTIMATOR_RAW;
    assert_close(floor, memory_of(measure(rc_capacity_memory, z, x, &options)) / 301, 0.04);
}

TEST(repeats_add_no_rows_to_the_floor) {
    rc_buffer z = draw(GAUSSIAN, 4000, 1, 1), x = draw(GAUSSIAN, 4000, 10, 2);
    for (size_t first = 1000; first < z.rows; first += 1000) {
        rc_copy(rc_buffer_part(z, first, 0, 1000, 1), rc_part(rc_readable(z), 0, 0, 1000, 1));
        rc_copy(rc_buffer_part(x, first, 0, 1000, 10), rc_part(rc_readable(x), 0, 0, 1000, 10));
    }
    rc_options options = DEFAULTS;
    options.lags = 20;
    assert_close(
        rc_capacity_figure(measure_trials(rc_capacity_memory, z, x, 4, &options), RC_FIGURE_FLOOR),
        0.01, 0.002);
}

/* A sinusoid read backwards is the same sinusoid, which the states hold. */
TEST(a_line_in_the_spectrum_is_not_taken_for_chance) {
    rc_buffer y = slow_noise(0.9, 8000, 1, 1), x = slow_noise(0.9, 8000, 40, 2);
    for (size_t t = 0; t < y.rows; t++) {
        RC_AT(x, t, 0) = cos(0.3 * t);
        RC_AT(x, t, 1) = sin(0.3 * t);
        y.data[t] += sqrt(0.5) * RC_AT(x, t, 0);
    }
    assert_close(rc_capacity_total(measure_targets(y, x), RC_CURVE_TARGETS), 0.2, 0.05);
    y = zeros(2000, 1);
    x = slow_noise(0.9, y.rows, 60, 3);
    for (size_t t = 0; t < y.rows; t++)
        y.data[t] = sqrt(2) * sin(0.05 * t);
    rc_copy(rc_buffer_part(x, 0, 0, y.rows, 1), rc_readable(plus_noise(y, 1, 4)));
    assert_close(rc_capacity_total(measure_targets(y, x), RC_CURVE_TARGETS), 0.5, 0.08);
}

/* The tables give 2.093 for 19 degrees of freedom, and 2.365 for 7. */
TEST(the_interval_of_white_targets_is_students) {
    const size_t rows[] = {400, 20000};
    const double quantiles[] = {2.365, 2.093};
    for (size_t i = 0; i < 2; i++) {
        rc_buffer x = draw(GAUSSIAN, rows[i], 5, 1);
        const rc_capacity *got = measure_targets(plus_noise(x, 1, 2), x);
        double half =
            rc_capacity_high(got, RC_CURVE_TARGETS) - rc_capacity_total(got, RC_CURVE_TARGETS);
        assert_close(half / rc_capacity_total_error(got, RC_CURVE_TARGETS), quantiles[i], 0.05);
    }
}

static const rc_capacity *measure_kind(kind k, size_t rows) {
    known_system s = draw_system(k, 1);
    pair p = {zeros(rows, 1), zeros(rows, k.states)};
    record(&s, p.z, p.x, 1);
    return measure(rc_capacity_memory, p.z, p.x, NULL);
}

static bool is_modelled(const rc_capacity *got) {
    return strstr(rc_capacity_method(got), "over all lags");
}

TEST(a_long_curve_gets_the_models_total_and_a_short_one_its_sum) {
    const rc_capacity *for_its_rows = measure_kind((kind){"", 8, 25, 3, 1e-9}, 1600);
    const rc_capacity *in_itself = measure_kind((kind){"", 8, 300, 3, 1e-9}, 40000);
    assert_close(memory_of(for_its_rows), 8, 1e-4);
    assert_close(memory_of(in_itself), 8, 1e-4);
    assert_between(rc_capacity_low(in_itself, RC_CURVE_MEMORY), 7.995, 7.9999);
    assert_false(is_modelled(measure_kind((kind){"", 8, 10, 3, 1e-9}, 10000)));
    double width =
        rc_capacity_high(in_itself, RC_CURVE_MEMORY) - rc_capacity_low(in_itself, RC_CURVE_MEMORY);
    assert_between(rc_capacity_total_error(in_itself, RC_CURVE_MEMORY), width / 4, width);
}

TEST(a_model_prevails_if_it_is_more_precise_than_the_sum_or_excludes_it) {
    rc_total model = {8, 0.05, 7.9, 8.1};
    assert_true(rc_model_prevails(model, 8.05, 0.06));
    assert_false(rc_model_prevails(model, 8.05, 0.04));
    assert_true(rc_model_prevails(model, 8.15, 0.04));
    assert_true(rc_model_prevails(model, 7.85, 0.04));
}

static bool is_slow(rc_buffer z, rc_buffer x, size_t *time_scale) {
    rc_recording r = {
        &scratch, &DEFAULTS, rc_readable(z), rc_readable(x), {(size_t[]){0, z.rows}, 1}};
    assert_success(rc_examine_speed(&r));
    *time_scale = r.time_scale;
    return rc_is_slow(&r);
}

/* The lags tried on 64,000 rows are 250, 500, 1,000 and 2,000. */
TEST(the_time_scale_is_the_last_lag_with_a_correlation_above_chance) {
    rc_buffer z = draw(GAUSSIAN, 64000, 1, 1);
    size_t scale;
    assert_false(is_slow(z, slow_noise(1 - 1 / 30.0, z.rows, 4, 2), &scale));
    assert_int_equal(scale, 0);
    assert_false(is_slow(z, slow_noise(1 - 1 / 250.0, z.rows, 1, 2), &scale));
    assert_int_equal(scale, 250);
    assert_true(is_slow(z, slow_noise(1 - 1 / 8000.0, z.rows, 4, 2), &scale));
    /* A twentieth of this state is slow, and so that much of its capacity is at stake. */
    assert_false(is_slow(z, plus_noise(slow_noise(1 - 1e-4, z.rows, 1, 2), 4.5, 3), &scale));
}

/* The smooth state's true correlation at the long lags is below 1e-4. */
TEST(one_smooth_state_among_white_ones_has_no_lasting_part) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        rc_buffer z = draw(GAUSSIAN, 64000, 1, seed);
        rc_buffer x =
            beside(slow_noise(0.98, z.rows, 1, seed + 20), draw(GAUSSIAN, z.rows, 5, seed + 40));
        rc_recording r = {
            &scratch, &DEFAULTS, rc_readable(z), rc_readable(x), {(size_t[]){0, z.rows}, 1}};
        assert_success(rc_examine_speed(&r));
        assert_close(r.lasting_excess, 0, 0);
        release(NULL);
    }
}

TEST(levels_that_last_a_whole_trial_are_slow) {
    rc_buffer z = draw(GAUSSIAN, 2000, 1, 1), x = draw(GAUSSIAN, 2000, 1, 2);
    for (size_t t = 0; t < x.rows; t++)
        x.data[t] += t < 1000 ? 1 : -1;
    rc_recording r = {
        &scratch, &DEFAULTS, rc_readable(z), rc_readable(x), {(size_t[]){0, 1000, 2000}, 2}};
    assert_success(rc_examine_speed(&r));
    assert_true(rc_is_slow(&r));
}

static size_t number_after(const char *words) {
    const char *found = strstr(rc_error_message(), words);
    assert_non_null(found);
    return (size_t)strtod(found + strlen(words), NULL);
}

TEST(a_refusal_asks_for_rows_that_do) {
    rc_buffer z = draw(GAUSSIAN, 200000, 1, 1), x = slow_noise(0.98, z.rows, 6, 2);
    assert_refused(attempt(rc_capacity_memory, rc_buffer_part(z, 0, 0, 400, 1),
                           rc_buffer_part(x, 0, 0, 400, 6), 1, NULL),
                   RC_ERROR_DATA, "could be anything");
    size_t rows = number_after("About ");
    assert_between((double)rows, 1600, 20000);
    const rc_capacity *got = measure(rc_capacity_memory, rc_buffer_part(z, 0, 0, rows, 1),
                                     rc_buffer_part(x, 0, 0, rows, 6), NULL);
    assert_close(rc_capacity_low(got, RC_CURVE_MEMORY), 0, 0);
}

TEST(a_high_floor_is_told_and_one_near_1_is_refused) {
    rc_buffer z = draw(GAUSSIAN, 400, 1, 1);
    rc_options options = DEFAULTS;
    options.lags = 2;
    assert_null(strstr(
        rc_capacity_notes(measure(rc_capacity_memory, z, draw(GAUSSIAN, 400, 20, 2), &options)),
        "chance alone"));
    assert_non_null(strstr(
        rc_capacity_notes(measure(rc_capacity_memory, z, draw(GAUSSIAN, 400, 80, 2), &options)),
        "chance alone fits 20%"));
    assert_refused(attempt(rc_capacity_memory, z, draw(GAUSSIAN, 400, 370, 2), 1, &options),
                   RC_ERROR_DATA, "too few independent samples");
}

/* Half of the input at lag 3 is 0.0005 of the state, which so many rows tell from chance. */
TEST(a_curve_is_cut_short_if_its_last_lag_holds_a_capacity_worth_telling) {
    rc_buffer z = draw(GAUSSIAN, 1000000, 1, 1), x = zeros(z.rows, 1);
    rc_options options = DEFAULTS;
    options.lags = 3;
    for (size_t faint = 0; faint < 2; faint++) {
        for (size_t t = 3; t < z.rows; t++)
            x.data[t] = z.data[t] + sqrt(faint ? 4e-5 : 5e-4) * z.data[t - 3];
        assert_int_equal(
            !(rc_capacity_limits(measure(rc_capacity_memory, z, x, &options)) & RC_LIMIT_LAGS),
            faint);
    }
}

/* Rows times the R^2 of an unrelated lag exceeds 10.8 once in 1,000 times, and 15.1 once in 10,000.
 */
TEST(a_curve_is_not_cut_short_by_one_chance_in_a_thousand) {
    rc_buffer z = draw(GAUSSIAN, 20000, 1, 1), x = zeros(z.rows, 1);
    double by_chance = rc_dot(z.data + 3, z.data, z.rows - 3) / z.rows;
    rc_options options = DEFAULTS;
    options.lags = 3;
    for (size_t score = 13; score < 20; score += 5) {
        for (size_t t = 3; t < z.rows; t++)
            x.data[t] = z.data[t] + (sqrt((double)score / z.rows) - by_chance) * z.data[t - 3];
        assert_int_equal(
            !(rc_capacity_limits(measure(rc_capacity_memory, z, x, &options)) & RC_LIMIT_LAGS),
            score < 15);
    }
}

/* The states' difference is the input's last value, at a size that a penalty of 1e-8 halves. */
TEST(the_default_penalty_is_that_of_published_scores) {
    rc_buffer z = draw(GAUSSIAN, 5000, 1, 1), x = delay_line(z, 0, 2);
    for (size_t t = 0; t < z.rows; t++)
        RC_AT(x, t, 1) = RC_AT(x, t, 0) + sqrt(2e-8 / 4000) * RC_AT(x, t, 1);
    rc_options options = DEFAULTS;
    options.estimator = RC_ESTIMATOR_HELD_OUT;
    options.lags = 1;
    options.horizon = 0;
    rc_buffer weights = zeros(2, 1);
    double offset;
    assert_success(
        rc_capacity_readout(measure(rc_capacity_memory, z, x, &options), 0, 1, &weights, &offset));
    assert_close(weights.data[1] * sqrt(2e-8 / 4000), 0.5, 0.05);
}

TEST(an_interval_is_open_if_it_is_wide_and_ends_at_the_bound) {
    assert_true(rc_interval_is_open(18, 20, 20));
    assert_false(rc_interval_is_open(19.5, 20, 20));
    assert_false(rc_interval_is_open(10, 19, 20));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_sum_of_lags_is_held_when_the_groups_are_short_beside_the_memory),
        CASE(the_upper_end_holds_a_tail_that_sinks_into_chance),
        CASE(a_sum_that_the_model_rules_out_gives_way_to_it),
        CASE(taps_beyond_the_last_lag_that_the_rows_allow_are_within_the_interval),
        CASE(far_taps_that_the_model_cannot_span_count_in_the_lower_end),
        CASE(the_model_answers_for_a_lag_that_only_the_washout_reaches),
        CASE(the_upper_end_holds_a_slow_state_that_is_too_faint_to_see),
        CASE(the_upper_end_holds_a_faint_mode_that_lasts_for_much_of_the_recording),
        CASE(chance_in_the_states_correlation_hardly_widens_the_interval_of_fast_states),
        CASE(a_sum_of_given_lags_allows_for_what_slow_states_do_not_show),
        CASE(the_forecast_is_held_when_the_input_is_slow_for_the_recording),
        CASE(slow_states_that_fit_a_slow_input_by_chance_keep_none_of_it),
        CASE(slow_supplied_targets_keep_nothing_by_chance_either),
        CASE(a_stream_allows_for_that_chance_in_its_lower_end),
        CASE(the_floor_is_the_raw_capacity_of_an_unrelated_lag),
        CASE(repeats_add_no_rows_to_the_floor),
        CASE(a_line_in_the_spectrum_is_not_taken_for_chance),
        CASE(the_interval_of_white_targets_is_students),
        CASE(a_long_curve_gets_the_models_total_and_a_short_one_its_sum),
        CASE(a_model_prevails_if_it_is_more_precise_than_the_sum_or_excludes_it),
        CASE(the_time_scale_is_the_last_lag_with_a_correlation_above_chance),
        CASE(one_smooth_state_among_white_ones_has_no_lasting_part),
        CASE(levels_that_last_a_whole_trial_are_slow),
        CASE(a_refusal_asks_for_rows_that_do),
        CASE(a_high_floor_is_told_and_one_near_1_is_refused),
        CASE(a_curve_is_cut_short_if_its_last_lag_holds_a_capacity_worth_telling),
        CASE(a_curve_is_not_cut_short_by_one_chance_in_a_thousand),
        CASE(the_default_penalty_is_that_of_published_scores),
        CASE(an_interval_is_open_if_it_is_wide_and_ends_at_the_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
