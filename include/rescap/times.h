/* Finding the gaps in a recording from its time stamps, so that no lag crosses one. */
#ifndef RESCAP_TIMES_H
#define RESCAP_TIMES_H

#include <rescap/array.h>
#include <rescap/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What the time stamps show, in their own unit. `trials` is the number of lengths that were
 * written. `first_gap` is the row after the first of the `gaps`, and `missing_rows` would fill them
 * all. `step` is the mean step within the trials, or 0 if there is none. A step above
 * `longest_step` can be a gap. Of the steps, 80% lie from `usual_low` to `usual_high`. `irregular`
 * is 1 if more than a tenth of them are over 1.5 times the median. This layout is frozen. */
typedef struct rc_sampling {
    size_t trials, gaps, first_gap;
    double missing_rows, step, longest_step, usual_low, usual_high;
    int irregular;
} rc_sampling;

/** Splits a recording into trials where its `times` (rows x 1) have a gap or go back. Trial i is
 * the next lengths[i] rows before that; NULL for `lengths` means one trial. `split` has room for as
 * many lengths as there are rows, and gets those for rc_input_trials. A step above `longest_step`
 * is a gap; with 0, the limit is found from the steps, and allows for their jitter. */
RC_API rc_status rc_times_split(const rc_array *times, const size_t *lengths, size_t trials,
                                double longest_step, size_t *split, rc_sampling *sampling);

#ifdef __cplusplus
}
#endif
#endif
