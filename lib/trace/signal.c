#include "trace/signal.h"

#include <stdlib.h>

static int rising(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double rc_sorted_quantile(double *values, size_t count, double share) {
    qsort(values, count, sizeof *values, rising);
    return values[rc_min((size_t)(share * (double)count), count - 1)];
}

rc_signal rc_signal_of(rc_array array, size_t channel) {
    enum {
        PLACES = 512,
        OUTLYING = 50 /* one sample in this many, at either end, may be a glitch */
    };
    rc_signal signal = {rc_part(array, 0, channel, array.rows, 1)};
    double values[PLACES];
    size_t count = 0;
    for (size_t i = 0; i < PLACES; i++) {
        values[count] = RC_AT(array, rc_scattered(i, array.rows), channel);
        count += isfinite(values[count]) != 0;
    }
    if (!count)
        return signal;
    qsort(values, count, sizeof *values, rising);
    size_t outlying = count / OUTLYING;
    if (values[outlying] == values[count - 1 - outlying])
        outlying = 0; /* rare spikes */
    double low = values[outlying] / 2, high = values[count - 1 - outlying] / 2;
    signal.center = low + high;
    signal.scale = isfinite(0.5 / (high - low)) ? 0.5 / (high - low) : 0;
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
