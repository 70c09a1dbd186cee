/* The job 'task': named benchmarks, or the user's own targets with or without their input. */
#include "job_run.h"

#include <string.h>

static bool has_input(const arguments *given) {
    return has(given, "input") || has(given, "input-columns");
}

static bool has_targets(const arguments *given) {
    return has(given, "targets") || has(given, "target-columns");
}

/* The command line without the options in a list such as "a,b". It has room for one more. */
static arguments without(const arguments *given, const char *names) {
    arguments rest = *given;
    rest.settings = TAKE(setting, given->count + 1);
    rest.count = 0;
    for (const setting *one = given->settings; one < given->settings + given->count; one++)
        if (!strstr(format(",%s,", names), format(",%s,", one->option->name)))
            rest.settings[rest.count++] = *one;
    return rest;
}

/* The targets are read by themselves, and their columns are kept out of the states. */
static void read_targets_apart(job_run *work) {
    const arguments *given = work->given;
    const char *columns = get_text(given, "target-columns", NULL);
    bool in_table = !get_flag(given, "targets");
    for (size_t k = 0; nth_text(given, "targets", k);)
        k++;
    arguments alone =
        without(given, in_table ? "exclude" : "exclude,table,time-column,trial-column,max-step");
    work->targets = read_recording(&alone, &target_role, NULL);
    ADD_LINE(work->about, "%s", work->targets.about);
    arguments *rest = TAKE(arguments, 1);
    *rest = without(given, in_table ? "exclude" : "");
    if (in_table) {
        const char *excluded = get_text(given, "exclude", NULL);
        rest->settings[rest->count++] = (setting){
            find_option(given, "exclude"), excluded ? format("%s,%s", excluded, columns) : columns};
    }
    work->given = rest;
}

void prepare_benchmark(job_run *work) {
    const arguments *given = work->given;
    bool named = get_flag(given, "task");
    if (named == has_targets(given))
        fail(BAD_USAGE, "give either --task, such as narma10 or parity:3, or targets of your own");
    pass_repairs(work);
    pass_number(work, "penalty", rc_options_set_penalty);
    if (has(given, "folds"))
        pass_count(work, "folds", rc_options_set_folds);
    else if (has(given, "test-trials"))
        pass_count(work, "test-trials", rc_options_set_test_trials);
    else
        pass_number(work, "test-share", rc_options_set_test_share);
    if (!named && has_input(given))
        read_targets_apart(work);
    bool by_input = named || has_input(given);
    load_recording(work, by_input ? &input_role : &target_role, &state_role);
    if (!by_input)
        work->targets = work->data;
}

void run_benchmark(job_run *work) {
    const measured *arrays = &work->arrays;
    const char *list = get_text(work->given, "task", NULL);
    if (!list) {
        const rc_array *series = &arrays->values[SERIES];
        check_on_data(work,
                      rc_capacity_own_tasks(&work->capacity,
                                            work->input ? &work->targets.values[SERIES] : series,
                                            work->input ? series : NULL, &arrays->values[STATES],
                                            arrays->lengths, arrays->trials, work->options));
        return;
    }
    rc_status status = rc_capacity_tasks(&work->capacity, list, work->input,
                                         &arrays->values[STATES], work->options);
    if (status == RC_ERROR_ARGUMENT)
        fail(BAD_USAGE, "%s", rc_error_message());
    check_on_data(work, status);
}
