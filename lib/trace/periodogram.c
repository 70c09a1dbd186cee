#include "trace/periodogram.h"

#include "kernels/series.h"

#include <string.h>

size_t rc_most_cells(rc_rows spans, size_t width) {
    size_t cells = 0;
    for (const rc_span *span = spans.spans; span < spans.spans + spans.count; span++)
        cells = rc_max(cells, (span->end - span->first) / width);
    return cells;
}

/* Reversed about n / 2, a series has its sine sums for cosine sums. */
rc_status rc_periodogram(rc_arena *arena, const rc_signals *signals, rc_cell_series *make,
                         rc_rows spans, size_t width, size_t n, double *power) {
    double *values, *reversed, *sums, *workspace;
    RC_TAKE(arena, values, n / 2, 1);
    RC_TAKE(arena, reversed, n / 2 + 1, 1);
    RC_TAKE(arena, sums, n / 2, 1);
    RC_TAKE(arena, workspace, 9, n);
    for (const rc_span *span = spans.spans; span < spans.spans + spans.count; span++) {
        size_t cells = (span->end - span->first) / width;
        if (cells < n / 16)
            continue; /* it would only blur the lines */
        memset(values, 0, n / 2 * sizeof *values);
        make(signals, span->first, width, cells - 1, values);
        for (size_t k = 0; k < n / 2; k++)
            reversed[n / 2 - k] = values[k];
        for (int sines = 0; sines < 2; sines++) {
            memset(workspace, 0, 9 * n * sizeof *workspace);
            RC_KERNELS(rc_series)->cosine_sums(sines ? reversed : values, n / 2 + (size_t)sines, n,
                                               workspace, sums);
            for (size_t j = 0; j < n / 2; j++)
                power[j] += sums[j] * sums[j];
        }
    }
    return RC_SUCCESS;
}
