#include "regress/chance.h"

#include <math.h>

/* log Gamma(a) by Stirling's series; libm's lgamma writes to a global. */
static double log_gamma(double a) {
    double product = 1;
    for (int steps = a < 16 ? 16 : 0; steps--; a++)
        product *= a;
    double square = 1 / (a * a);
    double series = (1.0 / 12 - square * (1.0 / 360 - square * (1.0 / 1260 - square / 1680))) / a;
    return (a - 0.5) * log(a) - a + 0.5 * log(2 * M_PI) + series - log(product);
}

/* The upper tail of the gamma(a) law at x, divided by its density there: Legendre's continued
 * fraction, evaluated from its far end. */
static double tail_over_density(double a, double x) {
    double rest = 0;
    for (int k = 40 + (int)(4 * sqrt(a) + 100 / x); k > 0; k--)
        rest = k * (k - a) / (x - a + 2 * k + 1 - rest);
    return x / (x - a + 1 - rest);
}

double rc_chi_squared_quantile(double degrees_of_freedom, double p) {
    /* Newton's method on the log of the tail, from an upper bound (Laurent and Massart 2000). */
    double a = degrees_of_freedom / 2, x = a + sqrt(-2 * a * log(p)) - log(p);
    for (int step = 0; step < 50; step++) {
        double ratio = tail_over_density(a, x);
        double change = ((a - 1) * log(x) - x - log_gamma(a) + log(ratio / p)) * ratio;
        x = fmax(x + change, x / 2);
        if (fabs(change) < 1e-11 * x)
            break;
    }
    return 2 * x;
}

/* Pearson's approximation: a shifted and scaled chi-squared law with the same three moments. */
double rc_mixture_excess(rc_mixture m, double p) {
    if (!(m.cubes > 0))
        return 1;
    double scale = m.cubes / m.squares, freedom = fmax(m.squares / scale / scale, 1);
    return 1 + scale * (rc_chi_squared_quantile(freedom, p) - freedom) / m.sum;
}
