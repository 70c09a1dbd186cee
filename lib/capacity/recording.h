/* What the estimates from a recording have in common: checking it, and describing the states. */
#ifndef RC_CAPACITY_RECORDING_H
#define RC_CAPACITY_RECORDING_H

#include "capacity/result.h"
#include "recording/repeats.h"
#include "regress/lags.h"

/* The states must be an array within the limits, with as many rows as `name` has. */
rc_status rc_check_states(const rc_array *states, size_t rows, const char *name);

/* No column of a finite array may be constant. */
rc_status rc_check_varies(rc_array series, const char *name);

/* The input must be a recording that varies and matches the states. */
rc_status rc_check_recording(const rc_input *input, const rc_array *states);

/* A regression on `states` channels needs two more rows than that. */
rc_status rc_check_samples(size_t rows, size_t states, size_t given);

/* The rows left when each trial loses the washout or the longest delay, and the horizon. They must
 * be enough, and the states finite in the rest, since the whitening checks only these. */
rc_status rc_usable_rows(rc_arena *arena, rc_trials trials, rc_array states, size_t delay,
                         size_t horizon, const rc_options *options, rc_rows *rows);

/* A recording, as its estimators see it. */
typedef struct rc_recording {
    const rc_input *input;
    rc_array states;
    rc_frame frame;   /* takes the input's series to the next */
    rc_array centred; /* with zero mean and a size near 1 */
    rc_copies repeats;
} rc_recording;

rc_status rc_study_recording(rc_arena *arena, const rc_input *input, rc_array states,
                             rc_recording *recording);

/* The longest delay that leaves two thirds of the distinct input (half, if it has several trials),
 * and enough rows in all. */
size_t rc_longest_affordable(const rc_recording *recording);

/* Sets the lags that cover the memory curves of `lags->series` and, if `ahead`, the horizon that
 * covers its forecasting curves. `correlation_time` is as for rc_cover_curves. */
rc_status rc_choose_lags(rc_arena *arena, const rc_recording *recording, double correlation_time,
                         bool ahead, const rc_options *options, rc_lags *lags);

/* Notes any repeats. */
void rc_describe_input(rc_capacity *result, const rc_recording *recording);

/* Copies a series into a packed column-major array, with zero mean and a size near 1. `frame`
 * tells how. */
rc_status rc_normalise(rc_arena *arena, rc_array series, rc_frame *frame, rc_array *normal);

/* Sets the figures and notes that concern the states. */
void rc_describe_states(rc_capacity *result, const rc_whitening *whitening, size_t states,
                        size_t washout);

static inline rc_trials rc_trials_of(const rc_input *input) {
    return (rc_trials){input->starts, input->trials};
}

static inline rc_array rc_series_of(const rc_input *input) {
    return rc_column_major(input->series, input->rows, input->channels);
}

/* The rows that an estimate leaves out at the start of each trial. */
static inline size_t rc_lead(const rc_options *options, size_t delay) {
    return options->washout == RC_UNSET ? delay : rc_max(options->washout, delay);
}

#endif
