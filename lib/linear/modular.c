/* A double is a rational number with a power of two below, so it has a residue modulo an odd prime.
 * Gaussian elimination of c, Wc, W^2 c, ... on these residues is free of rounding. It can only fall
 * short of the rank over the rationals, when the prime divides a minor, which happens about once in
 * 2e8 tries: a full rank is proved, and a lower one is confirmed by a second prime.
 *
 * The first vector that depends on those before it gives a factor of W's characteristic polynomial
 * (Krylov 1931). Going on from unit vectors gives the factors that the input misses. */
#include "linear/modular.h"

#include "kernels/residues.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Two generates all of their units, so that no two powers of it in a double are congruent. */
static const uint32_t primes[] = {251330987, 232052699};

static uint32_t times(uint64_t a, uint64_t b, uint32_t prime) {
    return (uint32_t)(a * b % prime);
}

static uint32_t minus(uint32_t a, uint32_t b, uint32_t prime) {
    return a >= b ? a - b : a + prime - b;
}

static uint32_t power(uint32_t base, uint32_t exponent, uint32_t prime) {
    uint32_t result = 1;
    for (; exponent; exponent /= 2, base = times(base, base, prime))
        if (exponent % 2)
            result = times(result, base, prime);
    return result;
}

/* `twos`, unless it is NULL, remembers the powers of two by their exponents. */
static uint32_t residue(double value, uint32_t prime, uint32_t *twos) {
    int exponent = 0;
    uint64_t mantissa = (uint64_t)(frexp(fabs(value), &exponent) * 0x1p53);
    uint32_t unknown = 0, *two = twos ? twos + (DBL_MAX_EXP - exponent) : &unknown;
    if (!*two)
        *two = power(2, (uint32_t)((int)prime - 1 + exponent - 53), prime);
    uint32_t size = times(mantissa % prime, *two, prime);
    return value < 0 ? minus(0, size, prime) : size;
}

typedef struct {
    size_t n, rank;
    uint32_t prime;
    const rc_options *options;
    rc_sparse links;    /* where W's entries are; unset if all n x n are kept */
    uint32_t *entries;  /* by rows */
    uint32_t **factors; /* the rows of L and U, for the vectors so far, with U's diagonal one */
    size_t *pivots;     /* the state of each row */
    uint32_t *inverses; /* of L's diagonal */
    uint32_t *vector, *spare, *column;
} elimination;

static uint32_t dot(const elimination *e, const uint32_t *a, const uint32_t *b, size_t count) {
    return RC_KERNELS(rc_residues)->dot(a, b, count, e->prime);
}

/* Replaces the vector by W times it. */
static void advance(elimination *e) {
    for (size_t i = 0; i < e->n; i++) {
        if (!e->links.starts) {
            e->column[i] = dot(e, e->entries + i * e->n, e->vector, e->n);
            continue;
        }
        size_t first = e->links.starts[i], count = e->links.starts[i + 1] - first;
        for (size_t k = 0; k < count; k++)
            e->spare[k] = e->vector[e->links.indices[first + k]];
        e->column[i] = dot(e, e->entries + first, e->spare, count);
    }
    memcpy(e->vector, e->column, e->n * sizeof *e->vector);
}

/* Crout's step. False if the vector depends on those before; `column` then holds L^-1 times it. */
static bool eliminate(elimination *e) {
    size_t k = e->rank, pivot = e->n;
    for (size_t i = 0; i < e->n; i++) {
        uint32_t *row = e->factors[i];
        uint32_t rest =
            minus(e->vector[e->pivots[i]], dot(e, row, e->column, rc_min(i, k)), e->prime);
        row[k] = e->column[i] = i < k ? times(rest, e->inverses[i], e->prime) : rest;
        if (i >= k && rest && pivot == e->n)
            pivot = i;
    }
    if (pivot == e->n)
        return false;
    uint32_t *row = e->factors[pivot];
    size_t state = e->pivots[pivot];
    e->factors[pivot] = e->factors[k];
    e->factors[k] = row;
    e->pivots[pivot] = e->pivots[k];
    e->pivots[k] = state;
    e->inverses[e->rank++] = power(row[k], e->prime - 2, e->prime);
    return true;
}

/* Adds the vector and its images while they are independent, and multiplies `product` by the
 * polynomial of that chain. */
static rc_status follow_chain(elimination *e, rc_residue_polynomial *product) {
    size_t first = e->rank;
    for (; eliminate(e); advance(e))
        if (e->rank % 64 == 0)
            RC_TRY(rc_report(e->options, "exact rank", (double)e->rank / e->n));

    /* W^length v = sum of relation[j] W^j v, but for earlier chains. */
    size_t length = e->rank - first;
    uint32_t *relation = e->column + first, *p = product->coefficients;
    for (size_t j = length; j--;) {
        uint32_t later =
            dot(e, e->factors[first + j] + first + j + 1, relation + j + 1, length - j - 1);
        relation[j] = minus(relation[j], later, e->prime);
    }
    for (size_t i = product->degree + 1; length && i--;) {
        uint32_t coefficient = p[i];
        p[i] = 0;
        for (size_t j = 0; j <= length; j++) {
            uint32_t factor = j < length ? relation[j] : e->prime - 1;
            p[i + j] = minus(p[i + j], times(coefficient, factor, e->prime), e->prime);
        }
    }
    product->degree += length;
    return RC_SUCCESS;
}

static rc_status take_entries(rc_arena *arena, const rc_pair *pair, elimination *e) {
    size_t n = e->n;
    uint32_t *twos;
    RC_TAKE(arena, twos, DBL_MAX_EXP - DBL_MIN_EXP + DBL_MANT_DIG, 1);
    if (rc_pair_count_links(pair) < n * n / 8) {
        RC_TRY(rc_pair_links(arena, pair, &e->links));
        RC_TAKE(arena, e->entries, e->links.starts[n], 1);
        for (size_t k = 0; k < e->links.starts[n]; k++)
            e->entries[k] = residue(e->links.values[k], e->prime, twos);
        return RC_SUCCESS;
    }
    RC_TAKE(arena, e->entries, n, n);
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++)
            e->entries[i * n + j] = residue(RC_AT(pair->matrix, i, j), e->prime, twos);
    return RC_SUCCESS;
}

static rc_status start(rc_arena *arena, const rc_pair *pair, elimination *e) {
    size_t n = e->n;
    uint32_t *rows;
    RC_TAKE(arena, rows, n, n + 1);
    RC_TAKE(arena, e->factors, n, 1);
    RC_TAKE(arena, e->pivots, n, 1);
    RC_TAKE(arena, e->inverses, n, 1);
    RC_TAKE(arena, e->vector, n, 1);
    RC_TAKE(arena, e->spare, n, 1);
    RC_TAKE(arena, e->column, n, 1);
    for (size_t i = 0; i < n; i++) {
        e->factors[i] = rows + i * (n + 1);
        e->pivots[i] = i;
    }
    return take_entries(arena, pair, e);
}

static rc_status modulo(rc_arena *arena, const rc_pair *pair, bool polynomials,
                        const rc_options *options, rc_krylov *krylov) {
    size_t n = pair->states;
    RC_TAKE(arena, krylov->chains, pair->channels, 1);
    RC_TAKE(arena, krylov->reached.coefficients, n + 1, 1);
    RC_TAKE(arena, krylov->missed.coefficients, n + 1, 1);
    krylov->reached.coefficients[0] = krylov->missed.coefficients[0] = 1;

    rc_arena mark = *arena;
    elimination e = {.n = n, .prime = krylov->prime, .options = options};
    RC_TRY(start(arena, pair, &e));
    for (size_t channel = 0; channel < pair->channels; channel++) {
        for (size_t i = 0; i < n; i++)
            e.vector[i] = residue(RC_AT(pair->weights, i, channel), e.prime, NULL);
        RC_TRY(follow_chain(&e, &krylov->reached));
        krylov->chains[channel] = e.rank - krylov->rank;
        krylov->rank = e.rank;
    }
    while (polynomials && e.rank < n) {
        memset(e.vector, 0, n * sizeof *e.vector);
        e.vector[e.pivots[e.rank]] = 1;
        RC_TRY(follow_chain(&e, &krylov->missed));
    }
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

rc_status rc_krylov_of(rc_arena *arena, const rc_pair *pair, bool polynomials,
                       const rc_options *options, rc_krylov *krylov) {
    *krylov = (rc_krylov){.prime = primes[0]};
    RC_TRY(modulo(arena, pair, polynomials, options, krylov));
    if (krylov->rank == pair->states)
        return RC_SUCCESS;
    rc_krylov second = {.prime = primes[1]};
    RC_TRY(modulo(arena, pair, false, options, &second));
    if (second.rank <= krylov->rank)
        return RC_SUCCESS;
    *krylov = (rc_krylov){.prime = primes[1]};
    return modulo(arena, pair, polynomials, options, krylov);
}

size_t rc_divide_out_root(rc_residue_polynomial *polynomial, double root, uint32_t prime) {
    uint64_t z = residue(root, prime, NULL);
    for (size_t count = 0;; count++) {
        uint32_t *p = polynomial->coefficients;
        uint64_t value = 0;
        for (size_t i = polynomial->degree + 1; i--;)
            value = (value * z + p[i]) % prime;
        if (value)
            return count;
        for (size_t i = polynomial->degree; i--;)
            p[i] = (uint32_t)((p[i + 1] * z + p[i]) % prime);
        polynomial->coefficients++;
        polynomial->degree--;
    }
}
