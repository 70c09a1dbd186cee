/* How a recording is cut: into stretches that are compared, and into lags and rows. */
#include "recording/findings.h"

#include "capacity/parts.h"
#include "capacity/recording.h"

typedef struct {
    double total, error, width;
} reading;

/* What the scripted estimate gives for the first stretch, and for the others. */
static reading first_stretch, other_stretches;
static size_t estimates, first_row;

static void fill(rc_capacity *result, reading given) {
    result->curves[RC_CURVE_MEMORY] = (rc_points){.total = given.total,
                                                  .total_error = given.error,
                                                  .low = given.total - given.width / 2,
                                                  .high = given.total + given.width / 2};
    result->figures[RC_FIGURE_WASHOUT] = 100;
}

static rc_status scripted(rc_arena *arena, const rc_recording *r, rc_capacity *result) {
    (void)arena;
    first_row = estimates ? first_row : r->usable.spans->first;
    fill(result, estimates++ ? other_stretches : first_stretch);
    return RC_SUCCESS;
}

static rc_recording recording_of(size_t rows, size_t states, size_t trials) {
    return *examined((pair){draw(UNIFORM, rows, 1, 1), draw(UNIFORM, rows, states, 2)}, trials,
                     NULL);
}

static bool drifts(rc_recording r, reading pooled, reading first, reading others) {
    assert_success(rc_result_create(&results[result_count]));
    fill(results[result_count], pooled);
    first_stretch = first;
    other_stretches = others;
    estimates = 0;
    r.restless = true;
    assert_success(rc_compare_parts(&r, scripted, results[result_count++]));
    return rc_first_finding(&r, RC_FAULT_DRIFT);
}

TEST(a_stretch_drifts_by_several_errors_and_by_more_than_a_negligible_share) {
    rc_recording r = recording_of(2000, 2, 1);
    reading rough = {9, 0.1}, exact = {9, 0};
    assert_false(drifts(r, rough, (reading){8.4, 0.1}, rough));
    assert_true(drifts(r, rough, (reading){8.3, 0.1}, rough));
    assert_false(drifts(r, exact, (reading){8.85, 0}, exact));
    assert_true(drifts(r, exact, (reading){8.75, 0}, exact));
}

TEST(a_stretch_that_is_unsure_of_itself_shows_no_drift) {
    rc_recording r = recording_of(2000, 2, 1);
    reading sure = {9, 0.1};
    assert_true(drifts(r, sure, (reading){7, 0.1}, sure));
    assert_false(drifts(r, sure, (reading){7, 1}, sure));
    assert_false(drifts(r, sure, (reading){7, 0.1, 4}, sure));
}

TEST(there_are_four_to_eight_stretches_as_the_rows_allow_after_the_longest_lag) {
    const size_t cases[][3] = {{500, 2, 4}, {6700, 2, 6}, {20000, 2, 8}, {10000, 40, 4}};
    for (size_t i = 0; i < 4; i++) {
        rc_recording r = recording_of(cases[i][0], cases[i][1], 1);
        r.reach = 30;
        drifts(r, (reading){1}, (reading){1}, (reading){1});
        assert_int_equal(estimates, cases[i][2]);
        assert_int_equal(first_row, 30);
    }
}

static size_t affordable(size_t rows, size_t states, size_t trials, size_t reach) {
    rc_recording r = recording_of(rows, states, trials);
    r.reach = reach;
    return rc_longest_affordable(&r);
}

TEST(lags_take_a_third_of_one_trial_or_half_of_many_and_leave_enough_rows) {
    assert_int_equal(affordable(3000, 2, 1, 0), 1000);
    assert_in_range(affordable(3000, 2, 5, 0), 295, 300);
    assert_int_equal(affordable(300, 98, 1, 0), 50);
}

TEST(lags_go_a_little_past_all_that_the_examination_saw) {
    assert_int_equal(affordable(1000, 2, 1, 400), 450);
    assert_int_equal(affordable(3000, 2, 1, 1200), 1264);
}

TEST(a_regression_needs_two_more_rows_than_states_and_four_at_least) {
    assert_refused(rc_check_samples(3, 1, 3), RC_ERROR_DATA, "at least 4");
    assert_refused(rc_check_samples(11, 10, 11), RC_ERROR_DATA, "at least 12");
    assert_success(rc_check_samples(12, 10, 12));
}

TEST(channels_are_rated_on_barely_more_rows_than_states) {
    rc_options options = *lags_of(0);
    options.by_channel = 1;
    rc_buffer z = draw(UNIFORM, 240, 1, 3), x = beside(z, draw(UNIFORM, 240, 209, 4));
    const rc_capacity *got = measure(rc_capacity_memory, z, x, &options);
    assert_close(rc_capacity_worth(got, RC_WORTH_LOST, NULL)[0], 1, 0.9);
}

/* States and target are unrelated, and both have the correlation 0.8. */
TEST(the_floor_of_a_supplied_target_allows_for_its_correlation) {
    rc_buffer y = zeros(4000, 100);
    for (size_t j = 0; j < y.columns; j++)
        rc_copy(rc_buffer_part(y, 0, j, y.rows, 1), rc_readable(autoregressive(0.8, y.rows, j)));
    rc_array targets = rc_readable(y), states = rc_readable(autoregressive(0.8, y.rows, 100));
    assert_success(rc_capacity_targets(&results[result_count], &targets, &states, NULL));
    assert_close(rc_capacity_figure(results[result_count++], RC_FIGURE_FLOOR) * 4000, 1.64 / 0.36,
                 1.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_stretch_drifts_by_several_errors_and_by_more_than_a_negligible_share),
        CASE(a_stretch_that_is_unsure_of_itself_shows_no_drift),
        CASE(there_are_four_to_eight_stretches_as_the_rows_allow_after_the_longest_lag),
        CASE(lags_take_a_third_of_one_trial_or_half_of_many_and_leave_enough_rows),
        CASE(lags_go_a_little_past_all_that_the_examination_saw),
        CASE(a_regression_needs_two_more_rows_than_states_and_four_at_least),
        CASE(channels_are_rated_on_barely_more_rows_than_states),
        CASE(the_floor_of_a_supplied_target_allows_for_its_correlation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
