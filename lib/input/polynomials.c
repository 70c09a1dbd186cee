/* A family is orthonormal for the values as recorded exactly when each of its polynomials averages
 * to zero over them. Those averages are also Neyman's smooth test of the law, so one statistic both
 * chooses a classical family and checks a declared one. For any other law, the Stieltjes procedure
 * finds the recurrence from the values themselves. */
#include "input/polynomials.h"

#include "base/arena.h"

#include <math.h>

rc_polynomials rc_classical_polynomials(rc_basis family, double center, double scale) {
    rc_polynomials p = {.center = center, .scale = scale, .degrees = RC_MOST_DEGREE};
    for (int k = 1; k <= RC_MOST_DEGREE; k++)
        p.b[k] = family == RC_BASIS_LEGENDRE ? k / sqrt(4.0 * k * k - 1) : sqrt(k);
    return p;
}

typedef struct {
    double least, most, mean, deviation;
} summary;

static summary summarise(const double *series, size_t rows) {
    summary s = {series[0], series[0], 0, 0};
    for (size_t t = 0; t < rows; t++) {
        s.least = series[t] < s.least ? series[t] : s.least;
        s.most = series[t] > s.most ? series[t] : s.most;
    }
    double middle = s.least / 2 + s.most / 2, half = s.most / 2 - s.least / 2, sum = 0, squares = 0;
    for (size_t t = 0; t < rows; t++) {
        double x = (series[t] - middle) / half;
        sum += x;
        squares += x * x;
    }
    s.mean = middle + half * (sum / rows);
    s.deviation = half * sqrt((squares - sum * sum / rows) / rows);
    return s;
}

/* The sum of the squared averages of the first few polynomials. Times the rows, it is about
 * chi-squared with at most that many degrees of freedom if the law is right. */
static double misfit(const rc_polynomials *p, size_t rows, size_t degrees) {
    enum {
        ROWS = 256,
        MOST = 6
    };
    double values[MOST * ROWS], sums[MOST] = {0}, total = 0;
    rc_table table = {p, 1, degrees, 0, ROWS};
    rc_span all = {0, rows, 0, rows};
    for (size_t first = 0; first < rows; first += ROWS) {
        RC_KERNELS(rc_targets_double)->tabulate(&table, &all, first, ROWS, values);
        for (size_t t = 0; t < ROWS; t++)
            for (size_t k = 0; k < MOST; k++)
                sums[k] += k < degrees ? values[k * ROWS + t] : 0;
    }
    for (size_t k = 0; k < degrees; k++)
        total += pow(sums[k] / rows, 2);
    return total;
}

static double try_family(rc_basis family, const double *series, size_t rows, summary s,
                         const rc_options *options, rc_polynomials *p) {
    /* The extremes of a uniform sample fall short of the law's by one gap each. */
    double half = (s.most / 2 - s.least / 2) * ((rows + 1.0) / (rows - 1.0));
    if (options->scale > 0)
        *p = rc_classical_polynomials(family, options->center, options->scale);
    else if (family == RC_BASIS_LEGENDRE)
        *p = rc_classical_polynomials(family, s.least / 2 + s.most / 2, half);
    else
        *p = rc_classical_polynomials(family, s.mean, s.deviation);
    p->series = series;
    return misfit(p, rows, family == RC_BASIS_LEGENDRE ? 6 : 4);
}

/* The recurrence stops at one less than the number of distinct values, and earlier if rounding
 * starts to spoil the orthogonality, as it does around isolated extremes. */
static rc_status stieltjes(rc_arena *arena, size_t rows, size_t degrees, rc_polynomials *p) {
    double *x, *before, *now;
    RC_TAKE(arena, x, rows, 1);
    RC_TAKE(arena, before, rows, 1);
    RC_TAKE(arena, now, rows, 1);
    for (size_t t = 0; t < rows; t++) {
        x[t] = (p->series[t] - p->center) / p->scale;
        now[t] = 1;
    }
    for (size_t k = 0; k < degrees; p->degrees = ++k) {
        double a = 0, sum = 0, squares = 0, gain = k ? 1 / p->b[k] : 1;
        for (size_t t = 0; t < rows; t++) {
            now[t] *= gain;
            a += x[t] * now[t] * now[t];
        }
        a /= rows;
        for (size_t t = 0; t < rows; t++) {
            double next = (x[t] - a) * now[t] - p->b[k] * before[t];
            before[t] = now[t];
            now[t] = next;
            sum += next;
            squares += next * next;
        }
        p->a[k] = a;
        p->b[k + 1] = sqrt(squares / rows);
        if (k && (p->b[k + 1] < 1e-6 || fabs(sum) > 1e-4 * sqrt(squares)))
            break;
    }
    return RC_SUCCESS;
}

static rc_status check_law(rc_basis family, double distance, size_t rows, summary s,
                           const rc_polynomials *p) {
    bool uniform = family == RC_BASIS_LEGENDRE;
    bool outside = uniform && fmax(s.most - p->center, p->center - s.least) > 1.02 * p->scale;
    if (!outside && (distance * rows < (uniform ? 60 : 100) || distance < 1e-4))
        return RC_SUCCESS;
    return RC_FAIL(RC_ERROR_DATA,
                   "the input is not %s %g +- %g: it runs from %g to %g, with mean %g and standard "
                   "deviation %g; leave the distribution out, and the basis is fitted to it",
                   uniform ? "uniform on" : "Gaussian,", p->center, p->scale, s.least, s.most,
                   s.mean, s.deviation);
}

rc_status rc_fit_polynomials(const double *series, size_t rows, size_t degrees,
                             const rc_options *options, rc_polynomials *p, rc_basis *family) {
    summary s = summarise(series, rows);
    *family = options->basis;
    if (!(s.deviation > 0 && isfinite(s.most - s.least)))
        return RC_FAIL(RC_ERROR_DATA, "the range of the input, %g to %g, is too %s to work with",
                       s.least, s.most, s.deviation > 0 ? "wide" : "narrow");
    if (*family == RC_BASIS_LEGENDRE || *family == RC_BASIS_HERMITE)
        return check_law(*family, try_family(*family, series, rows, s, options, p), rows, s, p);
    /* Each limit is passed by 1 in 1000 samples of the law; they lose nothing by the fallback. */
    if (*family == RC_BASIS_AUTOMATIC &&
        (try_family(*family = RC_BASIS_LEGENDRE, series, rows, s, options, p) * rows < 22.5 ||
         try_family(*family = RC_BASIS_HERMITE, series, rows, s, options, p) * rows < 13.8))
        return RC_SUCCESS;
    *family = RC_BASIS_EMPIRICAL;
    *p = (rc_polynomials){.series = series, .center = s.mean, .scale = s.deviation};
    rc_arena arena = {0};
    rc_status status = stieltjes(&arena, rows, degrees, p);
    rc_arena_free(&arena);
    return status;
}

bool rc_has_tails(const rc_polynomials *p, size_t rows) {
    const double far = 2.2; /* standard deviations; a uniform law ends at 1.73 */
    for (size_t t = 0; t < rows; t++)
        if (fabs(rc_clipped_score(p, t)) > far)
            return true;
    return false;
}
