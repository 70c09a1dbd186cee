/* An input, as the library reads it. */
#ifndef RC_INPUT_INPUT_H
#define RC_INPUT_INPUT_H

#include "base/arguments.h"
#include "input/twofold.h"

#include <rescap/input.h>

typedef enum rc_input_kind {
    RC_INPUT_UNIFORM,
    RC_INPUT_GAUSSIAN,
    RC_INPUT_ARMA,
    RC_INPUT_COVARIANCE,
    RC_INPUT_RECORDING
} rc_input_kind;

struct rc_input {
    rc_arena arena; /* owns the input and all that it points to */
    rc_input_kind kind;
    size_t channels;

    /* Uniform on center +- scale; Gaussian with this mean and deviation; ARMA innovations. */
    double center, scale;

    /* ARMA */
    double *ar, *ma;
    size_t p, q;
    rc_twofold *reflections; /* the p partial autocorrelations of the autoregression */

    /* A given autocovariance, at lags 0 to length - 1 */
    double *autocovariance;
    size_t length;

    /* A recording: finite, column-major rows x channels. Trial i is rows starts[i] up to
     * starts[i + 1]. */
    double *series;
    size_t rows, trials, *starts;
};

enum {
    RC_MOST_ORDER = 1000 /* of either part of an ARMA model */
};

#endif
