/* The errors of a lag's capacity at which the methods give way to one another. */
#ifndef RC_LINEAR_ERRORS_H
#define RC_LINEAR_ERRORS_H

#include <float.h>

/* The manual promises this, or a note. An error is only estimated, so a slower method is tried
 * from a tenth of it, where that is cheap. */
#define RC_PROMISED_ERROR 1e-10
#define RC_WANTED_ERROR (RC_PROMISED_ERROR / 10)

#define RC_MOST_ERROR 1e-2 /* a curve with more would mislead, and is not given */

/* The share by which a twin's entries are moved to measure an error: a few roundings, so that it
 * outlasts its own. It is also what rounding leaves in each state's part of a capacity. */
#define RC_LAST_BITS (4 * DBL_EPSILON)

#define RC_ERROR_OVER_CHANGE 10 /* in a twin, since one change can happen to be small */

#endif
