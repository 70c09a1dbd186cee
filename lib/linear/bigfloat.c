/* Exponents count whole limbs, so aligning two numbers needs no shift. A sum is formed in two's
 * complement, in a window that has a spare limb at either end, and what falls below it is cut. */
#include "linear/bigfloat.h"

#include <math.h>
#include <string.h>

__extension__ typedef unsigned __int128 two_limbs;

enum { /* the scratch numbers */
    FACTOR,
    PRODUCT,
    RESIDUAL,
    SCRATCH
};

rc_status rc_big_take(rc_arena *arena, const rc_arithmetic *p, size_t rows, size_t columns,
                      rc_big **numbers) {
    *numbers = rc_arena_take(arena, rows, columns, sizeof(rc_big) + p->limbs * sizeof(uint64_t));
    return *numbers ? RC_SUCCESS : RC_ERROR_MEMORY;
}

rc_status rc_arithmetic_start(rc_arena *arena, size_t limbs, rc_arithmetic *p) {
    p->limbs = limbs;
    RC_TAKE(arena, p->sum, limbs + 3, 1);
    return rc_big_take(arena, p, SCRATCH, 1, &p->scratch);
}

void rc_big_set(const rc_arithmetic *p, rc_big *x, double value) {
    int bits = 0;
    uint64_t mantissa = (uint64_t)(frexp(fabs(value), &bits) * 0x1p64);
    int top = (bits + 64 * 32 - 1) / 64 - 32; /* the limb that holds the first bit */
    two_limbs shifted = (two_limbs)mantissa << (bits - 64 * top);
    memset(x->limbs, 0, p->limbs * sizeof *x->limbs);
    x->limbs[p->limbs - 1] = (uint64_t)(shifted >> 64);
    x->limbs[p->limbs - 2] = (uint64_t)shifted;
    x->sign = (value > 0) - (value < 0);
    x->exponent = top + 1 - (int64_t)p->limbs;
}

void rc_big_copy(const rc_arithmetic *p, rc_big *to, const rc_big *from, size_t count) {
    memcpy(to, from, count * (sizeof *to + p->limbs * sizeof *to->limbs));
}

/* x is this times 2^(64 place(x)). */
static double leading(const rc_arithmetic *p, const rc_big *x) {
    return x->sign * ((double)x->limbs[p->limbs - 1] + (double)x->limbs[p->limbs - 2] * 0x1p-64);
}

static int64_t place(const rc_arithmetic *p, const rc_big *x) {
    return x->exponent + (int64_t)p->limbs - 1;
}

double rc_big_get(const rc_arithmetic *p, const rc_big *x) {
    return ldexp(leading(p, x), (int)fmax(-2048, fmin(64.0 * place(p, x), 2048)));
}

double rc_big_magnitude(const rc_arithmetic *p, const rc_big *x) {
    return x->sign ? log2(fabs(leading(p, x))) + 64.0 * place(p, x) : -INFINITY;
}

static void negate(uint64_t *limbs, int64_t count) {
    uint64_t carry = 1;
    for (int64_t i = 0; i < count; i++) {
        limbs[i] = ~limbs[i] + carry;
        carry = carry && !limbs[i];
    }
}

/* Adds `factor` times the limbs to the window, from its limb `at`, which may lie below it. */
static void add_row(uint64_t *window, int64_t width, int64_t at, uint64_t factor,
                    const uint64_t *limbs, int64_t count) {
    if (!factor || at + count <= 0)
        return;
    uint64_t carry = 0;
    for (int64_t j = at < 0 ? -at : 0; j < count; j++) {
        two_limbs sum = (two_limbs)factor * limbs[j] + window[at + j] + carry;
        window[at + j] = (uint64_t)sum;
        carry = (uint64_t)(sum >> 64);
    }
    for (int64_t j = at + count; carry && j < width; j++)
        carry = (window[j] += carry) < carry;
}

void rc_big_add_product(const rc_arithmetic *p, rc_big *sum, int sign, const rc_big *a,
                        const rc_big *b) {
    int64_t limbs = (int64_t)p->limbs, width = limbs + 3, direction = sign * a->sign * b->sign;
    if (!direction)
        return;
    int64_t top = a->exponent + b->exponent + 2 * limbs;
    if (sum->sign && sum->exponent + limbs > top)
        top = sum->exponent + limbs;
    int64_t base = top + 1 - width;

    uint64_t *window = memset(p->sum, 0, (size_t)width * sizeof *window);
    if (sum->sign)
        add_row(window, width, sum->exponent - base, 1, sum->limbs, limbs);
    if (sum->sign == -direction)
        negate(window, width);
    for (int64_t i = 0; i < limbs; i++)
        add_row(window, width, a->exponent + b->exponent + i - base, a->limbs[i], b->limbs, limbs);
    if (window[width - 1] >> 63) {
        negate(window, width);
        direction = -direction;
    }

    while (width && !window[width - 1])
        width--;
    for (int64_t i = 0; i < limbs; i++)
        sum->limbs[i] = i + width >= limbs ? window[i + width - limbs] : 0;
    sum->sign = width ? direction : 0;
    sum->exponent = base + width - limbs;
}

void rc_big_add_multiple(const rc_arithmetic *p, rc_big *sum, double a, const rc_big *b) {
    if (a == 0 || !b->sign)
        return;
    rc_big *factor = rc_big_at(p, p->scratch, FACTOR);
    rc_big_set(p, factor, a);
    rc_big_add_product(p, sum, 1, factor, b);
}

void rc_big_multiply(const rc_arithmetic *p, rc_big *product, const rc_big *a, const rc_big *b) {
    rc_big *result = rc_big_at(p, p->scratch, PRODUCT);
    result->sign = 0;
    rc_big_add_product(p, result, 1, a, b);
    rc_big_copy(p, product, result, 1);
}

/* Newton's iteration y += y (1 - x y) doubles the correct bits. */
void rc_big_invert(const rc_arithmetic *p, rc_big *inverse, const rc_big *x) {
    rc_big *residual = rc_big_at(p, p->scratch, RESIDUAL);
    rc_big_set(p, inverse, x->sign ? 1 / leading(p, x) : 0);
    inverse->exponent -= x->sign ? place(p, x) : 0;
    for (size_t bits = 48; bits < 64 * p->limbs; bits *= 2) {
        rc_big_set(p, residual, 1);
        rc_big_add_product(p, residual, -1, x, inverse);
        rc_big_add_product(p, inverse, 1, residual, inverse);
    }
}
