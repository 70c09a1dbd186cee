/* The rising crossings of the middle give a first frequency. Gauss-Newton steps then fit
 * a sin(w t) + b cos(w t) + c in all four parameters, as in IEEE Standard 1057. */
#include "task/sine.h"

#include "linalg/dense.h"

#include <math.h>

enum {
    PARAMETERS = 4,
    STEPS = 6
};

/* A crossing counts only if the values have been this far below the middle since the last. */
static const double hysteresis = 0.15;

/* The share of the variance that may be noise or distortion. A triangle wave has 1.4%. */
static const double most_residual = 0.1;

/* In radians a row; NaN with fewer than two crossings. */
static double crossing_frequency(const double *values, size_t rows) {
    double first = NAN, last = NAN, cycles = -1;
    bool armed = false;
    for (size_t t = 0; t < rows; t++) {
        if (armed && values[t] >= 0.5) {
            last = (double)t - (values[t] - 0.5) / (values[t] - values[t - 1]);
            first = ++cycles > 0 ? first : last;
            armed = false;
        }
        armed |= values[t] < 0.5 - hysteresis;
    }
    return cycles > 0 ? 2 * M_PI * cycles / (last - first) : NAN;
}

/* Moves `fit` (a, b, c, w) by one step in its first `free` parameters. Time counts from the middle.
 * Returns the share of the variance that was unexplained before, or infinity. */
static double improve(const double *values, size_t rows, size_t free, double *fit) {
    double normal[PARAMETERS * PARAMETERS] = {0}, step[PARAMETERS] = {0};
    double residuals = 0, sum = 0, squares = 0;
    for (size_t t = 0; t < rows; t++) {
        double time = (double)t - rows / 2.0, s = sin(fit[3] * time), c = cos(fit[3] * time);
        double slopes[] = {s, c, 1, time / rows * (fit[0] * c - fit[1] * s)};
        double residual = values[t] - fit[0] * s - fit[1] * c - fit[2];
        for (size_t a = 0; a < free; a++) {
            step[a] += slopes[a] * residual;
            for (size_t b = 0; b < free; b++)
                normal[a * free + b] += slopes[a] * slopes[b];
        }
        residuals += residual * residual;
        sum += values[t];
        squares += values[t] * values[t];
    }
    if (!rc_cholesky(normal, free))
        return INFINITY;
    rc_solve_triangle(normal, free, free, true, step, 1);
    rc_solve_triangle(normal, free, free, false, step, 1);
    step[3] /= (double)rows;
    for (size_t a = 0; a < free; a++)
        fit[a] += step[a];
    return residuals / (squares - sum * sum / rows);
}

rc_status rc_fit_sine(const double *values, size_t rows, rc_sine *sine) {
    double fit[PARAMETERS] = {0, 0, 0, crossing_frequency(values, rows)}, residual = 0;
    *sine = (rc_sine){NAN, NAN};
    if (isnan(fit[3]))
        return RC_SUCCESS;
    for (size_t k = 0; k < STEPS && isfinite(residual); k++)
        residual = improve(values, rows, k ? PARAMETERS : PARAMETERS - 1, fit);
    if (!(residual <= most_residual))
        return RC_FAIL(RC_ERROR_DATA,
                       "the waveform tasks need a sine of one frequency as the input, but the best "
                       "sine leaves %.0f%% of its variance",
                       100 * fmin(residual, 1));
    sine->rate = fit[3] / (2 * M_PI);
    sine->start = atan2(fit[1], fit[0]) / (2 * M_PI) - sine->rate * rows / 2;
    return RC_SUCCESS;
}
