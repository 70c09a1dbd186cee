#include "safety/task.h"

#include "safety/parts.h"

#include <math.h>

/* A score that does not apply is NaN, and an NMSE has no bound. */
void read_tasks(const rc_capacity *result) {
    size_t count;
    const rc_finding *findings = rc_capacity_findings(result, &count);
    if (count && findings->kind == RC_FAULT_MISSING && current->expected == SAME_OR_ERROR)
        current->expected = ANY_RESULTS;
    for (size_t task = 0; rc_capacity_task_name(result, task); task++) {
        note(atan(rc_capacity_score(result, task, RC_SCORE_TRAIN)));
        note(atan(rc_capacity_score(result, task, RC_SCORE_TEST)));
        note(rc_capacity_outcome(result, task, RC_OUTCOME_PREDICTION, &count) ? (double)count : 0);
    }
}

void named_tasks(void) {
    rc_options *options = new_options();
    rc_input *input = recording(ROWS);
    rc_capacity *result = NULL;
    CALL(rc_options_set_folds, options, 2);
    CALL(rc_capacity_tasks, &result, TASKS("narma2,parity:2"), input, STATES(ROWS), options);
    read_tasks(result);
}

void own_tasks(void) {
    rc_options *options = new_options();
    rc_capacity *result = NULL;
    rc_array *targets = &(rc_array){noise + ROWS, ROWS, 2, 1, ROWS};
    CALL(rc_options_set_test_trials, options, 1);
    CALL(rc_options_set_penalty, options, 0.1);
    CALL(rc_capacity_own_tasks, &result, targets, NOISE(ROWS, 1), STATES(ROWS),
         LIST(200, ROWS - 200), 2, options);
    read_tasks(result);
}

static void read_channels(const rc_capacity *result) {
    size_t count;
    read_capacity(result);
    for (rc_worth worth = RC_WORTH_ALONE; worth <= RC_WORTH_BEST_ERROR; worth++) {
        const double *values = rc_capacity_worth(result, worth, &count);
        note_values(values, count);
    }
    const size_t *best = rc_capacity_best_channels(result, &count);
    note(count ? (double)*best : 0);
}

void rated_channels(void) {
    static const size_t delays[] = {3, 2};
    rc_options *options = new_options();
    rc_input *input = recording(ROWS);
    rc_capacity *memory = NULL, *ipc = NULL;
    rc_options_set_max_delays(options, delays, 2);
    CALL(rc_options_set_by_channel, options, 2);
    CALL(rc_capacity_memory, &memory, input, STATES(ROWS), options);
    read_channels(memory);
    CALL(rc_capacity_ipc, &ipc, input, STATES(ROWS), options);
    read_channels(ipc);
}

void differences(void) {
    rc_options *options = new_options();
    rc_input *longer = recording(ROWS), *shorter = recording(ROWS / 2);
    rc_capacity *first = NULL, *second = NULL;
    rc_difference difference = {0};
    CALL(rc_capacity_memory, &first, longer, STATES(ROWS), options);
    CALL(rc_capacity_memory, &second, shorter, STATES(ROWS / 2), options);
    read_capacity(first);
    read_capacity(second);
    CALL(rc_capacity_difference, first, second, RC_CURVE_MEMORY, &difference);
    note(difference.value);
    CALL(rc_capacity_point_difference, first, second, RC_CURVE_MEMORY, 1, &difference);
    note(difference.value);
}
