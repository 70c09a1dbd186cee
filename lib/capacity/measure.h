/* The path of every recording: fold it, examine it, estimate, and compare its parts. */
#ifndef RC_CAPACITY_MEASURE_H
#define RC_CAPACITY_MEASURE_H

#include "capacity/result.h"
#include "recording/recording.h"
#include "trace/fold.h"

/* Fills a result from the usable rows. `arena` is for its work. */
typedef rc_status (*rc_estimate)(rc_arena *arena, const rc_recording *recording,
                                 rc_capacity *result);

/* Fills a result from a recording that is folded, but not yet examined. */
typedef rc_status (*rc_study)(rc_recording *recording, const rc_fold *fold, const void *context,
                              rc_capacity *result);

/* Folds, studies, and makes the result with its findings. `lags_given` is as in rc_recording. */
rc_status rc_study_recording(rc_capacity **capacity, const rc_unfolded *given, bool lags_given,
                             rc_study study, const void *context, const rc_options *options);

/* Checks the input and the states of a public call. */
rc_status rc_pair_input(const rc_input *input, const rc_array *states, rc_unfolded *given);

/* The study of a capacity: examines, estimates, and compares the parts. */
rc_status rc_measure(rc_capacity **capacity, const rc_unfolded *given, bool lags_given,
                     rc_estimate estimate, const rc_options *options);

/* The same for the arguments of a public call, which it checks. */
rc_status rc_measure_input(rc_capacity **capacity, const rc_input *input, const rc_array *states,
                           bool lags_given, rc_estimate estimate, const rc_options *options);

#endif
