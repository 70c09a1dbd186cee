#include "trace/signal.h"

#include "base/order.h"

#include <stdlib.h>

enum {
    PLACES = 512
};

/* Sorts samples from all over a channel, or if they must be `lasting`, the medians of three in a
 * row. Returns how many were finite. */
static size_t sample_sorted(rc_array samples, bool lasting, double values[PLACES]) {
    size_t count = 0, last = samples.rows - 1;
    for (size_t i = 0; i < PLACES; i++) {
        size_t t = rc_scattered(i, samples.rows);
        values[count] = RC_AT(samples, t, 0);
        if (lasting)
            values[count] = rc_median_of_three(values[count], RC_AT(samples, t - (t > 0), 0),
                                               RC_AT(samples, t + (t < last), 0));
        count += isfinite(values[count]) != 0;
    }
    qsort(values, count, sizeof *values, rc_rising);
    return count;
}

/* The usual range leaves out what may be glitches, but not rare spikes that last, nor those that
 * are all there is. */
rc_signal rc_signal_of(rc_array array, size_t channel) {
    enum {
        GLITCHES = 50, /* one sample in this many, at either end */
        BURSTS = 250
    };
    rc_signal signal = {rc_part(array, 0, channel, array.rows, 1)};
    double values[PLACES];
    size_t count = sample_sorted(signal.samples, false, values);
    if (!count)
        return signal;
    size_t outlying = count / GLITCHES;
    if (values[outlying] == values[count - 1 - outlying])
        outlying = 0;
    double low = values[outlying];
    double high = values[count - 1 - outlying];
    count = sample_sorted(signal.samples, true, values);
    if (count) {
        low = fmin(low, values[count / BURSTS]);
        high = fmax(high, values[count - 1 - count / BURSTS]);
    }
    double scale = 0.5 / (high / 2 - low / 2);
    signal.center = low / 2 + high / 2;
    signal.scale = isfinite(scale) ? scale : 0;
    return signal;
}

rc_signals rc_signals_of(rc_array array) {
    rc_signals signals = {0};
    size_t parts = rc_min(array.columns, RC_MOST_SIGNALS);
    for (size_t part = 0; part < parts; part++) {
        rc_signal signal = {0};
        size_t end = array.columns * (part + 1) / parts;
        for (size_t c = array.columns * part / parts; c < end && signal.scale == 0; c++)
            signal = rc_signal_of(array, c);
        if (signal.scale != 0)
            signals.each[signals.count++] = signal;
    }
    return signals;
}
