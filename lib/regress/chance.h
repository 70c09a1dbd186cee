/* How large a capacity gets by chance (Dambre et al. 2012, section 3.2). */
#ifndef RC_REGRESS_CHANCE_H
#define RC_REGRESS_CHANCE_H

/* The value that a chi-squared variable exceeds with probability p, for p up to 1/2. */
double rc_chi_squared_quantile(double degrees_of_freedom, double p);

/* A sum of independent chi-squared(1) variables with weights w, by the sums of w, w^2 and w^3. */
typedef struct rc_mixture {
    double sum, squares, cubes;
} rc_mixture;

/* The number of equal weights that would give the same relative spread. */
static inline double rc_mixture_freedom(rc_mixture m) {
    return m.squares > 0 ? m.sum * m.sum / m.squares : 1;
}

/* The multiple of its mean that the sum exceeds with probability p. */
double rc_mixture_excess(rc_mixture m, double p);

#endif
