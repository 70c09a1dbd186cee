/* Linear systems with a known structure, and short ways to ask about them. */
#ifndef TESTS_LINEAR_CASES_H
#define TESTS_LINEAR_CASES_H

#include "../system/fixtures.h"

#include <stdio.h>

typedef struct {
    rc_buffer a, c;
} pair;

static inline rc_system *system_of(pair p) {
    rc_system *system;
    assert_success(rc_system_linear(&system, READ(p.a), READ(p.c)));
    return system;
}

static inline pair matrices_of(const rc_system *system) {
    size_t n = rc_system_states(system);
    pair p = {zeros(n, n), zeros(n, rc_system_channels(system))};
    assert_success(rc_system_matrices(system, &p.a, &p.c));
    return p;
}

static inline rc_buffer product(rc_array a, rc_array b) {
    rc_buffer c = zeros(a.rows, b.columns);
    for (size_t i = 0; i < a.rows; i++)
        for (size_t j = 0; j < b.columns; j++)
            for (size_t k = 0; k < a.columns; k++)
                RC_AT(c, i, j) += RC_AT(a, i, k) * RC_AT(b, k, j);
    return c;
}

static inline rc_buffer identity(size_t n) {
    rc_buffer a = zeros(n, n);
    for (size_t i = 0; i < n; i++)
        RC_AT(a, i, i) = 1;
    return a;
}

static inline rc_buffer scaled(rc_buffer a, double factor) {
    for (size_t i = 0; i < a.rows * a.columns; i++)
        a.data[i] *= factor;
    return a;
}

static inline pair gaussian_pair(size_t n, double radius, uint64_t seed) {
    return (pair){scaled(generated(RC_GENERATOR_GAUSSIAN, n, n, seed), radius / sqrt((double)n)),
                  uniform(n, 1, seed + 1000)};
}

/* A chain of states with one pole, which the input enters at state `entry`. */
static inline pair jordan_pair(size_t n, double pole, size_t entry) {
    pair p = {zeros(n, n), zeros(n, 1)};
    for (size_t i = 0; i < n; i++) {
        RC_AT(p.a, i, i) = pole;
        if (i)
            RC_AT(p.a, i, i - 1) = 1;
    }
    p.c.data[entry] = 1;
    return p;
}

static inline pair side_by_side(pair first, pair second) {
    size_t m = first.a.rows, n = second.a.rows;
    pair p = {zeros(m + n, m + n), zeros(m + n, 1)};
    rc_copy(rc_buffer_part(p.a, 0, 0, m, m), rc_readable(first.a));
    rc_copy(rc_buffer_part(p.a, m, m, n, n), rc_readable(second.a));
    rc_copy(rc_buffer_part(p.c, 0, 0, m, 1), rc_readable(first.c));
    rc_copy(rc_buffer_part(p.c, m, 0, n, 1), rc_readable(second.c));
    return p;
}

/* (Q A Q^T, Q C) */
static inline pair turned(pair p, rc_buffer q) {
    rc_array turn = rc_readable(q);
    return (pair){product(rc_readable(product(turn, rc_readable(p.a))), rc_transposed(turn)),
                  product(turn, rc_readable(p.c))};
}

static inline pair rotated(pair p, uint64_t seed) {
    return turned(p, generated(RC_GENERATOR_ORTHOGONAL, p.a.rows, p.a.rows, seed));
}

/* The same by a Hadamard matrix, of a power of two, which rounds no short entry. */
static inline pair hidden(pair p) {
    size_t n = p.a.rows;
    rc_buffer h = zeros(n, n);
    for (size_t i = 0; i < n * n; i++)
        h.data[i] = __builtin_parityll(i / n & i % n) ? -1 : 1;
    p = turned(p, h);
    scaled(p.a, 1.0 / n);
    return p;
}

/* Each node of a binary tree is linked both ways with its parent. */
static inline pair tree_pair(size_t n, uint64_t seed) {
    pair p = {zeros(n, n), uniform(n, 1, seed)};
    for (size_t i = 1; i < n; i++)
        RC_AT(p.a, i, (i - 1) / 2) = RC_AT(p.a, (i - 1) / 2, i) = 0.33;
    return p;
}

static inline pair sparse_pair(size_t n, double links, uint64_t seed) {
    pair p = {zeros(n, n), uniform(n, 1, seed + 1000)};
    assert_success(rc_generate(RC_GENERATOR_SPARSE, links / n, seed, &p.a));
    scaled(p.a, 0.3);
    return p;
}

enum {
    FORMATS = 4
};

static inline rc_buffer with_digits(rc_buffer a, int digits) {
    rc_buffer b = zeros(a.rows, a.columns);
    for (size_t i = 0; i < a.rows * a.columns; i++) {
        char text[40];
        snprintf(text, sizeof text, "%.*g", digits, a.data[i]);
        b.data[i] = strtod(text, NULL);
    }
    return b;
}

/* A copy in double, in single, with 6 digits, or with 12. */
static inline rc_buffer stored(rc_buffer a, size_t format) {
    rc_buffer b = with_digits(a, format == 2 ? 6 : format == 3 ? 12 : 17);
    for (size_t i = 0; format == 1 && i < a.rows * a.columns; i++)
        b.data[i] = (float)b.data[i];
    return b;
}

static inline rc_controllability *analysed(pair p, double resolution) {
    rc_system *system = system_of(p);
    rc_options *options;
    rc_controllability *analysis;
    assert_success(rc_options_create(&options));
    assert_success(rc_options_set_resolution(options, resolution));
    assert_success(rc_controllability_create(&analysis, system, options));
    rc_options_free(options);
    rc_system_free(system);
    return analysis;
}

static inline rc_input *arma(const double *ar, size_t p, const double *ma, size_t q) {
    rc_input *input;
    assert_success(rc_input_arma(&input, ar, p, ma, q, 1));
    return input;
}

static inline rc_input *white(size_t channels) {
    rc_input *input;
    assert_success(rc_input_gaussian(&input, channels, 0, 1));
    return input;
}

/* Frees the system and the input. */
static inline rc_capacity *exact(rc_system *system, rc_input *input, size_t lags) {
    rc_options *options;
    rc_capacity *capacity;
    assert_success(rc_options_create(&options));
    assert_success(rc_options_set_lags(options, lags));
    assert_success(rc_capacity_exact(&capacity, system, input, options));
    rc_options_free(options);
    rc_system_free(system);
    rc_input_free(input);
    return capacity;
}

/* Under white noise. Frees the system. */
static inline rc_capacity *at_resolution(rc_system *system, double resolution) {
    rc_input *input = white(rc_system_channels(system));
    rc_options *options;
    rc_capacity *capacity;
    assert_success(rc_options_create(&options));
    assert_success(rc_options_set_resolution(options, resolution));
    assert_success(rc_capacity_exact(&capacity, system, input, options));
    rc_options_free(options);
    rc_input_free(input);
    rc_system_free(system);
    return capacity;
}

#endif
