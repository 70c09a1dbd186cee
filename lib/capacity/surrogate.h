/* The level of chance, measured on a series that the states cannot know. */
#ifndef RC_CAPACITY_SURROGATE_H
#define RC_CAPACITY_SURROGATE_H

#include "capacity/result.h"
#include "recording/recording.h"
#include "regress/regression.h"

/* Takes out of a fit the bias that its jackknife has left, and raises its floor to match. The fit
 * was made with the `given` whitening, and has `each` targets for each channel of the input, or for
 * each supplied target. */
rc_status rc_correct_by_surrogate(rc_arena *arena, const rc_recording *recording,
                                  const rc_whitening *given, size_t each, rc_regression *fit);

/* For a stream, which cannot be read backwards: lowers a curve's lower end by the most that the
 * bias could be. */
void rc_allow_for_leftover(const rc_whitening *whitening, const rc_regression *fit, size_t channels,
                           rc_points *curve);

#endif
