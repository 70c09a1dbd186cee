/* From the command line to the library's calls. */
#include "job_run.h"

#include "write/arrays.h"
#include "write/findings.h"
#include "write/progress.h"
#include "write/text.h"

#include <string.h>

enum {
    SHARED_STEPS = 5
};

static void free_run(void *data) {
    job_run *work = data;
    rc_controllability_free(work->modes);
    rc_capacity_free(work->capacity);
    rc_system_free(work->system);
    rc_input_free(work->input);
    rc_trace_free(work->trace);
    rc_options_free(work->options);
}

static void check_option(const char *name, rc_status status) {
    if (status != RC_SUCCESS)
        fail(status == RC_ERROR_ARGUMENT ? BAD_USAGE : BAD_DATA, "--%s: %s", name,
             rc_error_message());
}

void pass_count(job_run *work, const char *name, rc_status (*set)(rc_options *, size_t)) {
    if (has(work->given, name))
        check_option(name, set(work->options, get_count(work->given, name, 0)));
}

void pass_number(job_run *work, const char *name, rc_status (*set)(rc_options *, double)) {
    if (has(work->given, name))
        check_option(name, set(work->options, get_number(work->given, name, 0)));
}

job_run *prepare_run(const arguments *given) {
    job_run *work = TAKE(job_run, 1);
    *work = (job_run){.given = given, .about = "", .notes = ""};
    defer(free_run, work);
    check(rc_options_create(&work->options));
    if (!given->sweep && given->job->bit != SIMULATE)
        check(rc_options_set_progress(work->options, show_progress, NULL));
    pass_count(work, "threads", rc_options_set_threads);
    pass_count(work, "lags", rc_options_set_lags);
    pass_count(work, "horizon", rc_options_set_horizon);
    pass_count(work, "washout", rc_options_set_washout);
    given->job->prepare(work);
    refuse_unused(work->given);
    return work;
}

void pass_repairs(job_run *work) {
    if (get_flag(work->given, "no-repairs"))
        check(rc_options_set_repairs(work->options, RC_REPAIRS_NONE));
}

static rc_estimator pass_estimator(job_run *work) {
    const arguments *given = work->given;
    rc_estimator estimator = get_flag(given, "raw")
                                 ? RC_ESTIMATOR_RAW
                                 : get_choice(given, "estimator", RC_ESTIMATOR_CORRECTED);
    check(rc_options_set_estimator(work->options, estimator));
    check(rc_options_set_definition(work->options,
                                    get_choice(given, "definition", RC_DEFINITION_COVARIANCE)));
    pass_repairs(work);
    if (estimator == RC_ESTIMATOR_HELD_OUT) {
        pass_number(work, "ridge", rc_options_set_ridge);
        pass_number(work, "test-share", rc_options_set_test_share);
    }
    return estimator;
}

static void pass_ipc_options(job_run *work, rc_estimator estimator) {
    const arguments *given = work->given;
    rc_options *chosen = work->options;
    size_t degrees;
    const size_t *delays = get_counts(given, "max-delays", &degrees);
    if (degrees)
        check_option("max-delays", rc_options_set_max_delays(chosen, delays, degrees));
    else
        pass_count(work, "budget", rc_options_set_budget);
    if (has(given, "distribution") && !has(given, "basis"))
        check_option("spread", rc_options_set_basis(
                                   chosen,
                                   get_choice(given, "distribution", LAW_UNIFORM) == LAW_GAUSSIAN
                                       ? RC_BASIS_HERMITE
                                       : RC_BASIS_LEGENDRE,
                                   get_number(given, "center", 0), get_number(given, "spread", 1)));
    else
        check(rc_options_set_basis(chosen, get_choice(given, "basis", RC_BASIS_AUTOMATIC), 0, 0));
    if (estimator != RC_ESTIMATOR_RAW) {
        rc_significance test = get_choice(given, "significance", RC_SIGNIFICANCE_AUTOMATIC);
        check_option("level",
                     rc_options_set_significance(chosen, test, get_number(given, "level", 0)));
        if (test == RC_SIGNIFICANCE_SURROGATES)
            check(rc_options_set_seed(chosen, get_count(given, "seed", 0)));
    }
    size_t shot_counts;
    get_counts(given, "shots", &shot_counts); /* a bad list is refused before the work */
    check(rc_options_set_time_variant(chosen, get_flag(given, "time-variant")));
    if (has(given, "precision"))
        check(
            rc_options_set_precision(chosen, get_choice(given, "precision", RC_PRECISION_SINGLE)));
}

static void pass_repeats(job_run *work) {
    const char *text = get_text(work->given, "repeats", NULL);
    if (!text)
        return;
    size_t period = 0;
    rc_repeats repeats = !strcasecmp(text, "none")     ? RC_REPEATS_NONE
                         : !strcasecmp(text, "trials") ? RC_REPEATS_TRIALS
                                                       : RC_REPEATS_LOOP;
    if (repeats == RC_REPEATS_LOOP && !parse_count(span_of(text), &period))
        fail(BAD_USAGE, "--repeats is none, trials or the number of rows in a loop, not '%s'",
             text);
    check_option("repeats", rc_options_set_repeats(work->options, repeats, period));
}

static void pass_folding(job_run *work) {
    pass_number(work, "hold", rc_options_set_hold);
    pass_number(work, "latency", rc_options_set_latency);
    pass_count(work, "nodes", rc_options_set_nodes);
}

void check_on_data(const job_run *work, rc_status status) {
    check_unchanged();
    const rc_finding *cause = status == RC_SUCCESS ? NULL : rc_error_finding();
    const char *place = cause ? finding_place(work, cause) : NULL;
    if (place)
        fail(BAD_DATA, "%s: %s", place, rc_error_message());
    if (status == RC_ERROR_DATA && work->data.name) {
        size_t trials = work->data.trials.count;
        const rc_array *states = &work->data.values[STATES];
        fail(BAD_DATA, "%s%s: %s%s", work->data.name,
             trials > 1 ? format(", split into %zu trials", trials) : "", rc_error_message(),
             states->columns > states->rows ? "; if time runs along the rows, add --transpose"
                                            : "");
    }
    check(status);
}

/* The estimators fold by themselves, but they give no arrays, and know the trials of one side only.
 */
static void fold_if_needed(job_run *work) {
    const recording *read = &work->data;
    bool saves = has(work->given, "save-input") || has(work->given, "save-states");
    bool has_symbols = read->values[SERIES].rows != read->values[STATES].rows;
    if (!saves && !(has_symbols && read->trials.count > 1))
        return;
    check_array_names(work->given);
    check_on_data(work, rc_trace_fold(&work->trace, &read->values[SERIES], &read->values[STATES],
                                      read->trials.lengths, read->state_lengths, read->trials.count,
                                      work->options));
    if (!rc_trace_states(work->trace)) {
        rc_trace_free(work->trace);
        work->trace = NULL;
        return;
    }
    work->arrays.values[SERIES] = *rc_trace_series(work->trace);
    work->arrays.values[STATES] = *rc_trace_states(work->trace);
    work->arrays.lengths = rc_trace_lengths(work->trace, &work->arrays.trials);
    ADD_LINE(work->notes, "%s", rc_trace_note(work->trace));
    check(rc_options_set_hold(work->options, 1));
}

void load_recording(job_run *work, const role *series, const role *states) {
    pass_repeats(work);
    if (series && states)
        pass_folding(work);
    recording *read = &work->data;
    *read = read_recording(work->given, series, states);
    ADD_LINE(work->about, "%s", read->about);
    work->notes = format("%s%s", work->notes, read->notes);
    if (states)
        work->subject = read->name;
    if (get_flag(work->given, "seconds") && !(read->trials.clock && read->trials.step > 0))
        fail(BAD_DATA, "--seconds needs a column of times, and %s has none", read->name);
    work->arrays = (measured){
        {read->values[SERIES], read->values[STATES]}, read->trials.lengths, read->trials.count};
    if (series && states)
        fold_if_needed(work);
    if (series == &input_role)
        check_on_data(work, rc_input_trials(&work->input, &work->arrays.values[SERIES],
                                            work->arrays.lengths, work->arrays.trials));
}

static void prepare_driven_system(job_run *work) {
    make_system(work, false);
    if (has(work->given, "input") || has(work->given, "table")) {
        load_recording(work, &input_role, NULL);
        return;
    }
    make_process(work, false);
    pass_count(work, "samples", rc_options_set_samples);
}

void prepare_estimate(job_run *work) {
    const arguments *given = work->given;
    rc_estimator estimator = pass_estimator(work);
    if (given->job->bit == IPC)
        pass_ipc_options(work, estimator);
    if (has(given, "system") || has(given, "matrix") || has(given, "generator"))
        prepare_driven_system(work);
    else if (has(given, "table") || has(given, "input") || has(given, "states"))
        load_recording(work, &input_role, &state_role);
    else
        fail(BAD_USAGE,
             "there is nothing to measure: give a table, --input and --states, or --system");
    if (get_flag(given, "by-channel"))
        check(rc_options_set_by_channel(work->options,
                                        work->trace ? rc_trace_nodes(work->trace) : 1));
}

void run_memory(job_run *work) {
    check_on_data(work, work->system
                            ? rc_capacity_system_memory(&work->capacity, work->system, work->input,
                                                        work->options)
                            : rc_capacity_memory(&work->capacity, work->input,
                                                 &work->arrays.values[STATES], work->options));
}

void run_ipc(job_run *work) {
    check_on_data(work, work->system
                            ? rc_capacity_system_ipc(&work->capacity, work->system, work->input,
                                                     work->options)
                            : rc_capacity_ipc(&work->capacity, work->input,
                                              &work->arrays.values[STATES], work->options));
}

void prepare_targets(job_run *work) {
    pass_estimator(work);
    load_recording(work, &target_role, &state_role);
}

void run_targets(job_run *work) {
    const measured *arrays = &work->arrays;
    check_on_data(work, rc_capacity_trial_targets(&work->capacity, &arrays->values[SERIES],
                                                  &arrays->values[STATES], arrays->lengths,
                                                  arrays->trials, work->options));
}

void prepare_linear(job_run *work) {
    pass_number(work, "resolution", rc_options_set_resolution);
    make_system(work, true);
    make_process(work, true);
}

void run_linear(job_run *work) {
    check(rc_capacity_exact(&work->capacity, work->system, work->input, work->options));
}

void prepare_fisher(job_run *work) {
    make_system(work, true);
}

void run_fisher(job_run *work) {
    check(rc_capacity_fisher(&work->capacity, work->system, work->options));
}

void prepare_rank(job_run *work) {
    if (!get_flag(work->given, "exact"))
        pass_number(work, "resolution", rc_options_set_resolution);
    make_system(work, true);
}

void run_rank(job_run *work) {
    if (has(work->given, "exact")) {
        check(rc_linear_exact_rank(work->system, &work->rank, work->options));
        return;
    }
    check(rc_controllability_create(&work->modes, work->system, work->options));
    work->rank = rc_controllability_rank(work->modes);
}

void prepare_kernel(job_run *work) {
    get_flag(work->given, "tolerance");
    if (has(work->given, "states")) {
        load_recording(work, NULL, &state_role);
        return;
    }
    make_system(work, false);
    make_process(work, false);
    ADD_LINE(work->about, "runs share their last %s for the generalisation rank",
             counted(get_count(work->given, "shared", SHARED_STEPS), "step"));
}

void run_kernel(job_run *work) {
    double tolerance = get_number(work->given, "tolerance", 0);
    if (work->system)
        check(rc_system_kernel_ranks(work->system, work->input,
                                     get_count(work->given, "shared", SHARED_STEPS), tolerance,
                                     &work->rank, &work->generalisation, work->options));
    else
        check_on_data(work, rc_states_rank(&work->data.values[STATES], tolerance, &work->rank,
                                           work->options));
}

void prepare_simulation(job_run *work) {
    if (!get_flag(work->given, "output"))
        fail(BAD_USAGE, "add --output FILE for the states, or --output - to print them");
    get_flag(work->given, "save-input");
    prepare_driven_system(work);
}
