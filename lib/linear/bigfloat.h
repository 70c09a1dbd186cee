/* Floating point of any precision, with just the operations that linear systems need. */
#ifndef RC_LINEAR_BIGFLOAT_H
#define RC_LINEAR_BIGFLOAT_H

#include "base/arena.h"

/* sign times the sum of limbs[i] 2^(64 (exponent + i)). The top limb is not zero, unless the sign
 * is. Zeroed memory is zero. */
typedef struct rc_big {
    int64_t sign, exponent;
    uint64_t limbs[];
} rc_big;

/* A precision, and the scratch of its operations. Each result has all but one limb right. */
typedef struct rc_arithmetic {
    size_t limbs;
    uint64_t *sum;
    rc_big *scratch;
} rc_arithmetic;

/* For three limbs or more. */
rc_status rc_arithmetic_start(rc_arena *arena, size_t limbs, rc_arithmetic *p);

/* Points `*numbers` at rows x columns zeros in the arena. */
rc_status rc_big_take(rc_arena *arena, const rc_arithmetic *p, size_t rows, size_t columns,
                      rc_big **numbers);

static inline rc_big *rc_big_at(const rc_arithmetic *p, rc_big *numbers, size_t index) {
    return (rc_big *)((char *)numbers + index * (sizeof *numbers + p->limbs * sizeof(uint64_t)));
}

void rc_big_set(const rc_arithmetic *p, rc_big *x, double value);
void rc_big_copy(const rc_arithmetic *p, rc_big *to, const rc_big *from, size_t count);

/* The nearest double, within rounding. */
double rc_big_get(const rc_arithmetic *p, const rc_big *x);

/* log2 |x|, which stays in range where x does not. */
double rc_big_magnitude(const rc_arithmetic *p, const rc_big *x);

/* sum += sign a b, for a sign of 1 or -1. The sum may be a or b. */
void rc_big_add_product(const rc_arithmetic *p, rc_big *sum, int sign, const rc_big *a,
                        const rc_big *b);

/* sum += a b, in time linear in the precision. */
void rc_big_add_multiple(const rc_arithmetic *p, rc_big *sum, double a, const rc_big *b);

/* product = a b. The product may be a or b. */
void rc_big_multiply(const rc_arithmetic *p, rc_big *product, const rc_big *a, const rc_big *b);

/* inverse = 1 / x, or zero for zero. They are different numbers. */
void rc_big_invert(const rc_arithmetic *p, rc_big *inverse, const rc_big *x);

/* The operations in a product with a double, and in one of two big numbers, as budgets count them.
 */
static inline double rc_big_multiple_cost(size_t limbs) {
    return 6.0 * limbs + 20;
}

static inline double rc_big_product_cost(size_t limbs) {
    return rc_big_multiple_cost(limbs) + limbs * (limbs / 2.0);
}

#endif
