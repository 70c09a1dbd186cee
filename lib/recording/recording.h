/* A recording as the estimators see it: with its faults found, and repaired where they can be. */
#ifndef RC_RECORDING_RECORDING_H
#define RC_RECORDING_RECORDING_H

#include "base/options.h"
#include "input/input.h"
#include "kernels/multiply.h"
#include "regress/selection.h"

#include <math.h>

/* What is known of a row. */
enum {
    RC_MARK_STATES = 1,  /* its states are set aside */
    RC_MARK_SERIES = 2,  /* its input is, so no lag may reach it */
    RC_MARK_WASHOUT = 4, /* it comes before its trial has settled */
    RC_MARKS_UNUSABLE = RC_MARK_STATES | RC_MARK_SERIES | RC_MARK_WASHOUT
};

/* Stretches of the input that repeat earlier ones: further trials of one stimulus, or a loop. */
typedef struct rc_copies {
    const rc_input *distinct; /* the input without repeats or holes; a trial for each stretch */
    size_t *places; /* for each row, the row of `distinct` that it is; NULL if none repeats */

} rc_copies;

enum {
    RC_MOST_AR_ORDER = 32
};

/* values[t] = sum over k of filter[k] z[t - k], which is white. They are 0 in the first `order`
 * rows of a trial. */
typedef struct rc_innovations {
    size_t order;
    double filter[RC_MOST_AR_ORDER + 1];
    double reflections[RC_MOST_AR_ORDER]; /* from which the filter is made */
    double share;                         /* of the channel's variance */
    const double *values;
} rc_innovations;

typedef struct rc_recording {
    /* The caller sets these. Repairs replace the arrays by copies. */
    rc_arena *arena;
    const rc_options *options;
    rc_array series, states; /* the series is the input, or supplied targets */
    rc_trials trials;
    bool supplied;   /* the series holds targets */
    bool lags_given; /* the options say how far back to look */

    uint8_t *marks;
    rc_rows usable; /* the trial of a span is the unbroken stretch of input around it */
    rc_rows whole;  /* those stretches */
    size_t washout; /* the longest of any trial */
    rc_finding *findings;
    size_t finding_count, finding_room;
    bool restless; /* stretches may differ, so their totals are worth comparing */

    /* The rest is for an input only. Its channels are the series' independent directions, with the
     * mean in the holes, and its trials end at the holes too. */
    const rc_input *input;
    const size_t *origins; /* the column of the series from which each channel is made */
    rc_array mixture;      /* series columns x channels; see rc_separate_channels */
    rc_frame frame;        /* takes the series' columns to the units of `mixture` */
    rc_array centred;      /* the channels with zero mean and a size near 1, packed column-major */
    const rc_innovations *innovations; /* of each of those */
    rc_copies repeats;                 /* rows are copies if every channel repeats */
    rc_copies independent;             /* if any one does */
    bool wandering;                    /* its level changes on the scale of the recording */
    size_t reach; /* the farthest lag at which the states plainly show the input */

    /* The longest of the lags tried at which the states resemble
     * themselves, or 0, and their largest correlation at the last lag tried. */
    size_t time_scale;
    double persistence;
    /* Unless lags are given: the same over several long lags, and its excess over chance. */
    double lasting, lasting_excess;
} rc_recording;

/* The raw estimator takes a recording at face value: as stationary, and with independent rows. */
static inline bool rc_heeds_faults(const rc_options *options) {
    return options->estimator != RC_ESTIMATOR_RAW;
}

static inline bool rc_makes_repairs(const rc_options *options) {
    return options->repairs == RC_REPAIRS_AUTOMATIC && rc_heeds_faults(options);
}

/* NaN, infinity, or what an instrument writes for an overload (9.9e37) or for no reading (9.91e37),
 * in any precision. */
static inline bool rc_is_missing(double value) {
    const double overload = 9.9e37, no_reading = 9.91e37, rounding = 1e31;
    double size = fabs(value);
    return !(size < overload - rounding) &&
           (!isfinite(size) || size < overload + rounding || fabs(size - no_reading) < rounding);
}

static inline rc_trials rc_trials_of(const rc_input *input) {
    return (rc_trials){input->starts, input->trials};
}

static inline rc_array rc_series_of(const rc_input *input) {
    return rc_column_major(input->series, input->rows, input->channels);
}

/* The rows of a typical stretch in which no channel repeats. Longer lags would come round again. */
static inline size_t rc_fresh_length(const rc_recording *recording) {
    return rc_ample_length(rc_trials_of(recording->independent.distinct));
}

rc_status rc_add_finding(rc_recording *recording, rc_finding finding);

/* The first finding of a kind, or NULL. */
const rc_finding *rc_first_finding(const rc_recording *recording, rc_fault kind);

/* Marks the finding's rows on its side, and adds it. */
rc_status rc_set_aside(rc_recording *recording, rc_finding finding);

/* Lists the usable rows and the whole stretches anew, from the marks. */
rc_status rc_list_usable(rc_recording *recording);

/* The usable rows whose input is unbroken from `delay` rows before to `horizon` rows after. */
rc_status rc_rows_with_lags(rc_arena *arena, const rc_recording *recording, size_t delay,
                            size_t horizon, rc_rows *rows);

#endif
