/* Faults in a stream. */
#include "recording/findings.h"

static rc_options stream_options(void) {
    rc_options options = WINDOW(10, 3);
    options.lags = 10;
    options.basis = RC_BASIS_LEGENDRE;
    options.scale = 1;
    return options;
}

static rc_accumulator *stream_of(bool ipc, pair p, const rc_options *options) {
    rc_accumulator *stream;
    assert_success((ipc ? rc_accumulator_ipc : rc_accumulator_memory)(&stream, p.z.columns,
                                                                      p.x.columns, options));
    for (size_t first = 0; first < p.z.rows; first += 1000) {
        rc_array series = rc_part(rc_readable(p.z), first, 0, 1000, p.z.columns);
        rc_array states = rc_part(rc_readable(p.x), first, 0, 1000, p.x.columns);
        assert_success(rc_accumulator_push(stream, &series, &states));
    }
    return stream;
}

static const rc_capacity *finish(rc_accumulator *stream) {
    assert_success(rc_accumulator_read(stream, &results[result_count]));
    rc_accumulator_free(stream);
    return results[result_count++];
}

TEST(a_stream_has_an_interval_and_no_forecast_unless_it_is_asked_for) {
    rc_buffer z = autoregressive(0.9, 50000, 1);
    rc_options options = stream_options();
    const rc_capacity *got = finish(stream_of(false, (pair){z, z}, &options));
    assert_true(isnan(rc_capacity_total(got, RC_CURVE_FORECAST)));
    double truth = (1 - pow(0.81, 11)) / 0.19, low = rc_capacity_low(got, RC_CURVE_MEMORY);
    assert_between(truth, low, rc_capacity_high(got, RC_CURVE_MEMORY));
    assert_between(low, truth - 0.3, truth);
    options.horizon = 40;
    assert_close(
        rc_capacity_total(finish(stream_of(false, (pair){z, z}, &options)), RC_CURVE_FORECAST),
        0.81 / 0.19, 0.3);
}

TEST(glitches_holes_and_zeros_are_set_aside_as_in_a_batch) {
    pair p = six_taps(40000, 2);
    rc_options options = stream_options();
    RC_AT(p.x, 16380, 1) = RC_AT(p.x, 30000, 4) = 9999; /* the first lies in two chunks */
    p.z.data[20000] = NAN;
    memset(p.z.data + 5000, 0, sizeof(double[2000]));
    memset(&RC_AT(p.x, 5000, 0), 0, sizeof(double[2000][6]));
    for (int ipc = 0; ipc < 2; ipc++) {
        const rc_capacity *got = finish(stream_of(ipc, p, &options));
        const rc_capacity *batch =
            measure(ipc ? rc_capacity_ipc : rc_capacity_memory, p.z, p.x, &options);
        const rc_finding *found = NULL;
        assert_close(memory_of(got), 6, 0.02);
        assert_close(rc_capacity_figure(got, RC_FIGURE_ROWS),
                     rc_capacity_figure(batch, RC_FIGURE_ROWS), 3);
        assert_int_equal(count_findings(got, RC_FAULT_GLITCH, &found), 2);
        assert_true(found && found[0].first == 16380 && found[1].first == 30000);
        assert_int_equal(finding_of(got, RC_FAULT_MISSING).first, 20000);
    }
}

TEST(a_stretch_of_another_law_blocks_nothing) {
    pair p = six_taps(50000, 3);
    rc_options options = stream_options();
    for (size_t t = 1000; t < 6000; t++)
        p.z.data[t] /= 3;
    const rc_capacity *got = finish(stream_of(true, p, &options));
    assert_close(memory_of(got), 6, 0.02);
    assert_close(finding_of(got, RC_FAULT_UNFIT).value, 16384, 0);
    assert_non_null(strstr(rc_capacity_notes(got), "not uniform"));
}

TEST(a_stream_that_slips_says_that_it_drifts) {
    pair p = six_taps(66000, 4);
    rc_options options = stream_options();
    memmove(&RC_AT(p.x, 32780, 0), &RC_AT(p.x, 32779, 0), sizeof(double[66000 - 32780][6]));
    const rc_capacity *got = finish(stream_of(false, p, &options));
    assert_true(rc_capacity_limits(got) & RC_LIMIT_DRIFT);
    assert_close(finding_of(got, RC_FAULT_DRIFT).value, 6, 0.1);
}

TEST(a_merge_checks_the_options_and_all_earlier_trials) {
    rc_options options = stream_options();
    rc_accumulator *all = stream_of(false, six_taps(1000, 5), &options);
    for (uint64_t seed = 6; seed < 11; seed++) {
        rc_accumulator *trial = stream_of(false, six_taps(1000, seed < 10 ? seed : 7), &options);
        if (seed < 10)
            assert_success(rc_accumulator_merge(all, trial));
        else
            assert_refused(rc_accumulator_merge(all, trial), RC_ERROR_DATA, "repeats itself");
        rc_accumulator_free(trial);
    }
    options.estimator = RC_ESTIMATOR_RAW;
    rc_accumulator *raw = stream_of(false, six_taps(1000, 11), &options);
    assert_refused(rc_accumulator_merge(all, raw), RC_ERROR_ARGUMENT, "same estimator");
    rc_accumulator_free(raw);
    assert_close(rc_capacity_figure(finish(all), RC_FIGURE_ROWS), 5 * 990, 0);
}

TEST(bits_are_streamed_with_no_declared_basis) {
    const target targets[] = {{{{0, 0, 1}}}, {{{0, 1, 1}, {0, 3, 1}}}};
    rc_buffer z = draw(BINARY, 35000, 1, 12);
    rc_options options = WINDOW(5, 5);
    const rc_capacity *got =
        finish(stream_of(true, (pair){z, evaluate(BINARY, z, targets, 2)}, &options));
    assert_close(rc_capacity_total(got, RC_CURVE_TARGETS), 2, 0.005);
    assert_close(capacity_for(got, targets[1]), 1, 0.005);
}

TEST(a_stream_refuses_correlated_channels) {
    rc_buffer z = product(draw(UNIFORM, 2000, 1, 13), draw(UNIFORM, 1, 2, 14));
    rc_options options = stream_options();
    rc_accumulator *stream = stream_of(false, (pair){z, z}, &options);
    assert_refused(rc_accumulator_read(stream, &results[0]), RC_ERROR_DATA,
                   "channels are correlated");
    rc_accumulator_free(stream);
}

static void assert_unread(rc_accumulator *stream, const char *words) {
    assert_refused(rc_accumulator_read(stream, &results[result_count]), RC_ERROR_DATA, words);
    rc_accumulator_free(stream);
}

TEST(a_stream_refuses_a_loop_unless_it_is_raw) {
    rc_buffer z = looped(draw(UNIFORM, 4000, 1, 15), 1000);
    rc_options options = stream_options();
    assert_unread(stream_of(false, (pair){z, z}, &options), "repeats itself");
    options.estimator = RC_ESTIMATOR_RAW;
    assert_close(memory_of(finish(stream_of(false, (pair){z, z}, &options))), 1, 0.05);
}

TEST(a_stream_refuses_the_ipc_of_correlated_input) {
    rc_buffer z = autoregressive(0.5, 4000, 16);
    rc_options options = WINDOW(5, 2);
    assert_unread(stream_of(true, (pair){z, z}, &options), "serially correlated");
}

/* States and input are unrelated, and both have the correlation 0.8. */
TEST(the_floor_of_a_stream_allows_for_correlated_input) {
    rc_options options = stream_options();
    options.lags = 300;
    pair p = {autoregressive(0.8, 40000, 17), autoregressive(0.8, 40000, 18)};
    const rc_capacity *got = finish(stream_of(false, p, &options));
    assert_close(rc_capacity_figure(got, RC_FIGURE_FLOOR) * 40000, 1.64 / 0.36, 1.5);
}

TEST(a_long_stream_has_the_interval_of_many_groups) {
    rc_options options = stream_options();
    rc_buffer z = draw(UNIFORM, 100000, 1, 19);
    const rc_capacity *got = finish(stream_of(false, (pair){z, plus_noise(z, 0.5, 20)}, &options));
    double half =
        (rc_capacity_high(got, RC_CURVE_MEMORY) - rc_capacity_low(got, RC_CURVE_MEMORY)) / 2;
    assert_between(half / rc_capacity_total_error(got, RC_CURVE_MEMORY), 1.96, 2.2);
}

/* The second chunk starts at row 16384, and shares ten rows with the first. */
TEST(a_burst_where_two_chunks_meet_is_one_glitch_and_no_transient) {
    pair p = six_taps(20000, 21);
    rc_options options = stream_options();
    for (size_t t = 16384; t < 16400; t++)
        RC_AT(p.x, t, 1) += 100;
    const rc_capacity *got = finish(stream_of(false, p, &options));
    const rc_finding *found = NULL;
    assert_false(has_finding(got, RC_FAULT_TRANSIENT));
    assert_int_equal(count_findings(got, RC_FAULT_GLITCH, &found), 1);
    assert_true(found && found->first == 16384 && found->end == 16400);
}

TEST(a_last_chunk_too_short_to_check_its_law_is_kept) {
    pair p = six_taps(17000, 22);
    rc_options options = stream_options();
    for (size_t t = 16400; t < 17000; t++)
        p.z.data[t] *= 0.6;
    assert_false(has_finding(finish(stream_of(true, p, &options)), RC_FAULT_UNFIT));
}

TEST(a_small_push_is_not_blamed_for_the_unfit_chunk_that_it_completes) {
    pair p = six_taps(40000, 23);
    rc_options options = stream_options();
    for (size_t t = 17000; t < 33000; t++)
        p.z.data[t] /= 3;
    assert_true(has_finding(finish(stream_of(true, p, &options)), RC_FAULT_UNFIT));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_stream_has_an_interval_and_no_forecast_unless_it_is_asked_for),
        CASE(glitches_holes_and_zeros_are_set_aside_as_in_a_batch),
        CASE(a_stretch_of_another_law_blocks_nothing),
        CASE(a_stream_that_slips_says_that_it_drifts),
        CASE(a_merge_checks_the_options_and_all_earlier_trials),
        CASE(bits_are_streamed_with_no_declared_basis),
        CASE(a_stream_refuses_correlated_channels),
        CASE(a_stream_refuses_a_loop_unless_it_is_raw),
        CASE(a_stream_refuses_the_ipc_of_correlated_input),
        CASE(the_floor_of_a_stream_allows_for_correlated_input),
        CASE(a_long_stream_has_the_interval_of_many_groups),
        CASE(a_burst_where_two_chunks_meet_is_one_glitch_and_no_transient),
        CASE(a_last_chunk_too_short_to_check_its_law_is_kept),
        CASE(a_small_push_is_not_blamed_for_the_unfit_chunk_that_it_completes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
