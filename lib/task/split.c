#include "task/split.h"

#include "estimate/average.h"

#include <stdio.h>

enum {
    FEWEST_TRAINING = 12, /* two rows for each block of the validation */
    FEWEST_TEST = 4
};

rc_status rc_rows_without(rc_arena *arena, rc_rows rows, const uint8_t *flags, uint8_t unwanted,
                          rc_rows *kept) {
    rc_span *spans = NULL;
    size_t count = 0, room = 0;
    for (const rc_span *span = rows.spans; span < rows.spans + rows.count; span++)
        for (size_t t = span->first; t < span->end; t++) {
            if (flags[t] == unwanted)
                continue;
            if (!count || t == span->first || flags[t - 1] == unwanted) {
                RC_GROW(arena, spans, room, count + 1);
                spans[count++] = (rc_span){t, t, span->trial_first, span->trial_end};
            }
            spans[count - 1].end++;
        }
    *kept = (rc_rows){spans ? spans : rows.spans, count};
    return RC_SUCCESS;
}

static bool holds_rows(rc_rows rows, rc_trials trials, size_t i) {
    return rc_rows_between(rows, trials.starts[i], trials.starts[i + 1]).count;
}

size_t rc_trials_among(rc_rows rows, rc_trials trials) {
    size_t count = 0;
    for (size_t i = 0; i < trials.count; i++)
        count += holds_rows(rows, trials, i);
    return count;
}

/* Lists the first row of each trial that holds some of the rows, and then the end of the last. */
static rc_status list_trials(rc_arena *arena, rc_rows rows, rc_trials trials, rc_trials *used) {
    size_t *starts;
    RC_TAKE(arena, starts, trials.count + 1, 1);
    *used = (rc_trials){starts, 0};
    for (size_t i = 0; i < trials.count; i++)
        if (holds_rows(rows, trials, i))
            starts[used->count++] = trials.starts[i];
    starts[used->count] = trials.starts[trials.count];
    return RC_SUCCESS;
}

rc_status rc_cut_blocks(rc_arena *arena, rc_rows rows, rc_ties ties, size_t count,
                        rc_rows **blocks) {
    if (ties.repeats)
        return rc_group_repeats(arena, rows, ties.repeats, count, blocks);
    rc_trials used;
    RC_TRY(list_trials(arena, rows, ties.trials, &used));
    if (used.count < count)
        return rc_group_rows(arena, rows, count, blocks);
    RC_TAKE(arena, *blocks, count, 1);
    for (size_t b = 0; b < count; b++)
        (*blocks)[b] = rc_rows_between(rows, used.starts[used.count * b / count],
                                       used.starts[used.count * (b + 1) / count]);
    return RC_SUCCESS;
}

static rc_status split_folds(rc_arena *arena, rc_rows rows, rc_ties ties, rc_parting *split) {
    uint8_t *folds;
    RC_TAKE(arena, folds, ties.trials.starts[ties.trials.count], 1);
    RC_TRY(rc_cut_blocks(arena, rows, ties, split->count, &split->test));
    for (size_t k = 0; k < split->count; k++)
        for (rc_tile row = {0}; rc_next_tile(split->test[k], 1, &row);)
            folds[row.first] = (uint8_t)k;
    for (size_t k = 0; k < split->count; k++)
        RC_TRY(rc_rows_without(arena, rows, folds, (uint8_t)k, &split->training[k]));
    snprintf(split->words, sizeof split->words, "each of %zu folds in turn", split->count);
    return RC_SUCCESS;
}

static rc_status drop_repeats(rc_arena *arena, rc_ties ties, rc_parting *split) {
    const size_t *places = ties.repeats->places;
    uint8_t *trained, *seen;
    RC_TAKE(arena, trained, ties.repeats->distinct->rows, 1);
    RC_TAKE(arena, seen, ties.trials.starts[ties.trials.count], 1);
    for (rc_tile row = {0}; rc_next_tile(*split->training, 1, &row);)
        trained[places[row.first]] = 1;
    for (rc_tile row = {0}; rc_next_tile(*split->test, 1, &row);)
        seen[row.first] = trained[places[row.first]];
    RC_TRY(rc_rows_without(arena, *split->test, seen, 1, split->test));
    if (rc_rows_total(*split->test) < FEWEST_TEST)
        return RC_FAIL(RC_ERROR_DATA,
                       "the test trials repeat the stimulus of the training trials, so they would "
                       "test nothing new. Test on a share of the rows, or on folds");
    return RC_SUCCESS;
}

static rc_status split_trials(rc_arena *arena, rc_rows rows, rc_ties ties, size_t count,
                              rc_parting *split) {
    rc_trials all = ties.trials;
    if (count >= all.count)
        return RC_FAIL(RC_ERROR_DATA,
                       "with %zu of %zu trials as the test, none is left to train on", count,
                       all.count);
    *split->training = rc_rows_between(rows, 0, all.starts[all.count - count]);
    *split->test = rc_rows_between(rows, all.starts[all.count - count], all.starts[all.count]);
    snprintf(split->words, sizeof split->words, "the last %zu of %zu trials", count, all.count);
    return ties.repeats ? drop_repeats(arena, ties, split) : RC_SUCCESS;
}

static rc_status split_share(rc_arena *arena, rc_rows rows, rc_ties ties, double share,
                             rc_parting *split) {
    const double rounding = 1e-9; /* 0.2 x 350 must not fall short of 70 */
    size_t total = rc_rows_total(rows), trained = total - (size_t)(share * total + rounding);
    snprintf(split->words, sizeof split->words, "the last %.3g%% of the %s", 100 * share,
             ties.repeats ? "stimulus, in all its repeats" : "rows");
    if (ties.repeats)
        return rc_split_repeats(arena, rows, ties.repeats, trained, split->training, split->test);
    RC_TRY(rc_slice_rows(arena, rows, 0, trained, split->training));
    return rc_slice_rows(arena, rows, trained, total, split->test);
}

rc_status rc_split_rows(rc_arena *arena, rc_rows rows, rc_ties ties, const rc_options *options,
                        rc_parting *split) {
    size_t total = rc_rows_total(rows);
    if (total < FEWEST_TRAINING + FEWEST_TEST)
        return RC_FAIL(RC_ERROR_DATA,
                       "too few samples: the washout and the lags leave %zu rows, and a task needs "
                       "at least %d",
                       total, FEWEST_TRAINING + FEWEST_TEST);
    split->count = rc_max(options->folds, 1);
    RC_TAKE(arena, split->training, split->count, 1);
    RC_TAKE(arena, split->test, 1, 1);
    RC_TRY(options->folds         ? split_folds(arena, rows, ties, split)
           : options->test_trials ? split_trials(arena, rows, ties, options->test_trials, split)
                                  : split_share(arena, rows, ties, options->test_share, split));
    split->tested = options->folds ? rows : *split->test;
    size_t tested = rc_rows_total(split->tested);
    for (size_t k = 0; k < split->count; k++)
        if (rc_rows_total(split->training[k]) < FEWEST_TRAINING || tested < FEWEST_TEST)
            return RC_FAIL(RC_ERROR_DATA,
                           "too few samples: %zu rows are left to train on and %zu to test on, and "
                           "a task needs at least %d and %d",
                           rc_rows_total(split->training[k]), tested, FEWEST_TRAINING, FEWEST_TEST);
    return RC_SUCCESS;
}
