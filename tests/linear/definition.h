/* Equation (3.4) of Gonon, Grigoryeva and Ortega (2020) as it stands, in so many bits that the
 * covariance can be inverted. */
#ifndef TESTS_LINEAR_DEFINITION_H
#define TESTS_LINEAR_DEFINITION_H

#include "cases.h"
#include "linear/bigfloat.h"

enum {
    LIMBS = 9
};

/* A controllable pair, and what it is driven by, disturbed by and seen through. */
typedef struct {
    pair p;
    double noise, observation_noise;
    rc_buffer h;
    size_t order; /* of the ARMA input; 0 for white noise */
    double ar[8], ma[8];
    bool as_autocovariance; /* the library is given that of a moving average */
} experiment;

typedef struct {
    size_t rows, columns;
    rc_big *entries;
} big_matrix;

static rc_arithmetic bits;

static inline rc_big *entry(big_matrix a, size_t i, size_t j) {
    return rc_big_at(&bits, a.entries, i * a.columns + j);
}

static inline big_matrix big_zeros(size_t rows, size_t columns) {
    big_matrix a = {rows, columns};
    assert_success(rc_big_take(&test_memory, &bits, rows, columns, &a.entries));
    return a;
}

static inline big_matrix big_copy(rc_buffer from) {
    big_matrix a = big_zeros(from.rows, from.columns);
    for (size_t i = 0; i < a.rows; i++)
        for (size_t j = 0; j < a.columns; j++)
            rc_big_set(&bits, entry(a, i, j), RC_AT(from, i, j));
    return a;
}

/* sum += a b, or a b^T if `transposed` */
static inline big_matrix add_product(big_matrix sum, big_matrix a, big_matrix b, bool transposed) {
    for (size_t i = 0; i < sum.rows; i++)
        for (size_t j = 0; j < sum.columns; j++)
            for (size_t k = 0; k < a.columns; k++)
                rc_big_add_product(&bits, entry(sum, i, j), 1, entry(a, i, k),
                                   transposed ? entry(b, j, k) : entry(b, k, j));
    return sum;
}

static inline big_matrix times(big_matrix a, big_matrix b) {
    return add_product(big_zeros(a.rows, b.columns), a, b, false);
}

/* a b a^T */
static inline big_matrix around(big_matrix a, big_matrix b) {
    return add_product(big_zeros(a.rows, a.rows), times(a, b), a, true);
}

/* The sum of a^k b b^T (a^k)^T, by doubling. */
static inline big_matrix big_gramian(big_matrix a, big_matrix b) {
    big_matrix sum = add_product(big_zeros(a.rows, a.rows), b, b, true);
    for (double size = 0; size > -32 * LIMBS;) {
        add_product(sum, times(a, sum), a, true);
        a = times(a, a);
        size = -INFINITY;
        for (size_t i = 0; i < a.rows * a.rows; i++)
            size = fmax(size, rc_big_magnitude(&bits, entry(a, 0, i)));
        assert_true(size < 1000);
    }
    return sum;
}

/* By Gauss and Jordan, for a positive definite matrix. Spoils it. */
static inline big_matrix big_inverse(big_matrix a) {
    rc_big *factor = big_zeros(1, 1).entries;
    big_matrix both[] = {a, big_zeros(a.rows, a.rows)};
    for (size_t i = 0; i < a.rows; i++)
        rc_big_set(&bits, entry(both[1], i, i), 1);
    for (size_t k = 0; k < a.rows; k++) {
        rc_big_invert(&bits, factor, entry(a, k, k));
        for (size_t j = 0; j < 2 * a.rows; j++)
            rc_big_multiply(&bits, entry(both[j % 2], k, j / 2), entry(both[j % 2], k, j / 2),
                            factor);
        for (size_t i = 0; i < a.rows; i++) {
            rc_big_copy(&bits, factor, entry(a, i, k), 1);
            for (size_t j = 0; i != k && j < 2 * a.rows; j++)
                rc_big_add_product(&bits, entry(both[j % 2], i, j / 2), -1, factor,
                                   entry(both[j % 2], k, j / 2));
        }
    }
    return both[1];
}

/* The joint state is x and the companion form of the input, whose first entry is z. A step moves
 * the input first, and then x. */
typedef struct {
    big_matrix motion, sources, seen;
} joint_model;

static inline joint_model joint_model_of(const experiment *e) {
    size_t n = e->p.a.rows, m = e->p.c.columns, k = e->order ? e->order + 1 : 0;
    rc_buffer first = zeros(n + k, n + k), then = zeros(n + k, n + k);
    rc_buffer sources = zeros(n + k, m + n), seen = zeros(e->h.data ? e->h.rows : n, n + k);
    rc_copy(rc_buffer_part(then, 0, 0, n, n), rc_readable(e->p.a));
    rc_copy(k ? rc_buffer_part(then, 0, n, n, 1) : rc_buffer_part(sources, 0, 0, n, m),
            rc_readable(e->p.c));
    for (size_t i = 0; i < k; i++) {
        RC_AT(then, n + i, n + i) = 1;
        RC_AT(sources, n + i, 0) = i ? e->ma[i - 1] : 1;
        RC_AT(first, n + i, n) = e->ar[i];
        if (i)
            RC_AT(first, n + i - 1, n + i) = 1;
    }
    for (size_t i = 0; i < n; i++) {
        RC_AT(first, i, i) = 1;
        RC_AT(sources, i, m + i) = e->noise;
        RC_AT(sources, i, 0) = RC_AT(e->p.c, i, 0);
        for (size_t j = 0; j < seen.rows; j++)
            RC_AT(seen, j, i) = e->h.data ? RC_AT(e->h, j, i) : i == j;
    }
    return (joint_model){times(big_copy(then), big_copy(first)), big_copy(sources), big_copy(seen)};
}

/* Fills `curves` (channels x lags), and returns the total. */
static inline double memory_by_definition(const experiment *e, rc_buffer curves) {
    assert_success(rc_arithmetic_start(&test_memory, LIMBS, &bits));
    joint_model model = joint_model_of(e);
    size_t n = e->p.a.rows, size = model.motion.rows, outputs = model.seen.rows;
    big_matrix gamma = big_gramian(model.motion, model.sources), v = big_zeros(size, curves.rows);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < curves.rows; j++)
            rc_big_copy(&bits, entry(v, i, j),
                        e->order ? entry(gamma, i, n) : entry(model.sources, i, j), 1);
    double variance = e->order ? rc_big_get(&bits, entry(gamma, n, n)) : 1;

    big_matrix noise = big_zeros(outputs, outputs);
    for (size_t i = 0; i < outputs; i++)
        rc_big_set(&bits, entry(noise, i, i), e->observation_noise);
    big_matrix inverse = big_inverse(add_product(around(model.seen, gamma), noise, noise, true));
    big_matrix parts = times(inverse, around(model.seen, big_gramian(model.motion, v)));
    big_matrix trace = big_zeros(1, 1);
    for (size_t i = 0; i < outputs; i++)
        rc_big_add_multiple(&bits, trace.entries, 1, entry(parts, i, i));
    double total = rc_big_get(&bits, trace.entries) / variance;
    for (size_t lag = 0; lag < curves.columns; lag++) {
        big_matrix y = times(model.seen, v), weighed = times(inverse, y);
        big_matrix sums = big_zeros(1, curves.rows);
        for (size_t j = 0; j < curves.rows; j++) {
            for (size_t i = 0; i < outputs; i++)
                rc_big_add_product(&bits, entry(sums, 0, j), 1, entry(y, i, j),
                                   entry(weighed, i, j));
            RC_AT(curves, j, lag) = rc_big_get(&bits, entry(sums, 0, j)) / variance;
        }
        v = times(model.motion, v);
    }
    return total;
}

#endif
