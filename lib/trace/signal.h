/* One channel of a trace, read so that a few wild or missing samples cannot mislead a search. */
#ifndef RC_TRACE_SIGNAL_H
#define RC_TRACE_SIGNAL_H

#include "base/sizes.h"
#include "base/view.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* Samples are read as (sample - center) * scale, which puts most of them within +-1/2. */
typedef struct rc_signal {
    rc_array samples; /* one column */
    double center;
    double scale; /* 0 if the channel is constant */
} rc_signal;

enum {
    RC_MOST_SIGNALS = 4 /* channels that show the timing of all */
};

typedef struct rc_signals {
    rc_signal each[RC_MOST_SIGNALS];
    size_t count;
} rc_signals;

/* Reads a few hundred samples of the channel. */
rc_signal rc_signal_of(rc_array array, size_t channel);

/* A few channels that vary, from all parts of the array. There may be none. */
rc_signals rc_signals_of(rc_array array);

/* Place i of a sequence that covers 0 to count - 1 evenly, and keeps in step with no period: the
 * multiples of the golden ratio. */
static inline size_t rc_scattered(size_t i, size_t count) {
    uint64_t turn = (i + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return (size_t)((double)(turn >> 12) * 0x1p-52 * (double)count);
}

static inline double rc_median_of_three(double a, double b, double c) {
    return fmax(fmin(a, b), fmin(fmax(a, b), c));
}

/* Clipped at one usual range beyond either end of that range. NaN is 0. */
static inline double rc_sample(const rc_signal *signal, size_t t) {
    double value = (RC_AT(signal->samples, t, 0) - signal->center) * signal->scale;
    return fabs(value) <= 1.5 ? value : isnan(value) ? 0 : copysign(1.5, value);
}

/* The mean of a cell of samples. Of a wide cell only some are read, an odd number of samples apart
 * so that a mask of alternating signs does not pass for a level. */
static inline double rc_cell(const rc_signal *signal, size_t first, size_t width) {
    if (width == 1)
        return rc_sample(signal, first);
    size_t stride = width / 16 | 1, count = 0;
    double sum = 0;
    for (size_t t = stride / 2; t < width; t += stride, count++)
        sum += rc_sample(signal, first + t);
    return sum / (double)count;
}

#endif
