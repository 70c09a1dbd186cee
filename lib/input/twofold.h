/* Numbers of about 106 bits, each the unrounded sum of two doubles (Dekker 1971). They have the
 * same digits on every machine, which long double has not. */
#ifndef RC_INPUT_TWOFOLD_H
#define RC_INPUT_TWOFOLD_H

#include <math.h>

typedef struct rc_twofold {
    double high, low; /* `high` is the nearest double */
} rc_twofold;

static inline rc_twofold rc_exactly(double value) {
    return (rc_twofold){value, 0};
}

static inline rc_twofold rc_exact_sum(double a, double b) {
    double sum = a + b, of_b = sum - a;
    return (rc_twofold){sum, (a - (sum - of_b)) + (b - of_b)};
}

static inline rc_twofold rc_negated(rc_twofold a) {
    return (rc_twofold){-a.high, -a.low};
}

/* Its error is relative to the larger term. */
static inline rc_twofold rc_plus(rc_twofold a, rc_twofold b) {
    rc_twofold sum = rc_exact_sum(a.high, b.high);
    return rc_exact_sum(sum.high, sum.low + (a.low + b.low));
}

static inline rc_twofold rc_times(rc_twofold a, rc_twofold b) {
    double high = a.high * b.high;
    double low = fma(a.high, b.high, -high) + (a.high * b.low + a.low * b.high), sum = high + low;
    return (rc_twofold){sum, low - (sum - high)};
}

/* sum + a b */
static inline rc_twofold rc_plus_product(rc_twofold sum, rc_twofold a, rc_twofold b) {
    return rc_plus(sum, rc_times(a, b));
}

static inline rc_twofold rc_over(rc_twofold a, rc_twofold b) {
    double first = a.high / b.high;
    return rc_exact_sum(first, rc_plus_product(a, rc_exactly(-first), b).high / b.high);
}

/* Of a positive number. */
static inline rc_twofold rc_square_root(rc_twofold a) {
    double first = sqrt(a.high);
    rc_twofold rest = rc_plus_product(a, rc_exactly(-first), rc_exactly(first));
    return rc_exact_sum(first, rest.high / (2 * first));
}

#endif
