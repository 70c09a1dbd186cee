#include "kernels/periodogram.h"

#include "kernels/fourier.h"

#include <string.h>

/* The workspace holds the transforms, then the roots, then the bins. */
static root *roots_of(double *workspace, size_t n) {
    return (root *)(workspace + RC_PERIODOGRAM_WIDTH * n);
}

static double *bins_of(double *workspace, size_t n) {
    return workspace + (RC_PERIODOGRAM_WIDTH + 1) * n;
}

/* Value f of a transform is that at the angle (4 r + 1) pi / n, where r has the bits of f reversed.
 * Angles past pi mirror those below. */
static void prepare(size_t n, double *workspace) {
    fill_roots(roots_of(workspace, n), n);
    for (size_t f = 0; f < n / 2; f++) {
        size_t reversed = 0;
        for (size_t bit = 1; bit < n / 2; bit *= 2)
            reversed = 2 * reversed + ((f & bit) != 0);
        bins_of(workspace, n)[f] = (double)(4 * reversed < n ? 2 * reversed : n - 1 - 2 * reversed);
    }
}

static void power(const double *series, size_t rows, size_t n, double *workspace, double *sums) {
    vector *x = (vector *)workspace;
    const double *bins = bins_of(workspace, n);
    memset(sums, 0, n / 2 * sizeof *sums);
    for (size_t left = 0; left < RC_PERIODOGRAM_WIDTH; left += LANES) {
        for (size_t t = 0; t < rows; t++)
            x[t] = load(series + t * RC_PERIODOGRAM_WIDTH + left);
        memset(x + rows, 0, (n - rows) * sizeof *x);
        fourier(x, n, roots_of(workspace, n));
        for (size_t f = 0; f < n / 2; f++)
            sums[(size_t)bins[f]] += sum_lanes(x[f] * x[f] + x[f + n / 2] * x[f + n / 2]);
    }
}

const rc_periodogram_kernels RC_THIS_BUILD(rc_periodogram) = {prepare, power};
