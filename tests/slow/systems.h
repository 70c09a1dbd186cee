/* Random systems whose memory and forecasting curves have a closed form, under Gaussian input.
 *
 * The linear part s of the states is a mixture of damped modes, or a delay line. Each state is
 * s + bend (s^2 - 1) / sqrt(2) + noise, where s has unit variance. The second term is uncorrelated
 * with every lag of the input, and its covariance is the square of that of s (Mehler's formula). */
#ifndef TESTS_SLOW_SYSTEMS_H
#define TESTS_SLOW_SYSTEMS_H

#include "kernels/multiply.h"
#include "linalg/dense.h"
#include "recordings.h"

#include <complex.h>

typedef struct {
    const char *name;
    size_t states;
    double time;       /* the longest time constant; 0 for a delay line */
    double band;       /* of the modes' frequencies; 0 for those of a leaky network */
    double noise;      /* its deviation */
    double phi, theta; /* of the ARMA(1, 1) input */
    double bend;
    double noise_pole;
    size_t useless;  /* states that are noise alone */
    size_t channels; /* or 0 for one */
    size_t trials;   /* or 0 for one */
    size_t dead_time;
    bool unrelated; /* another input drives the states */
} kind;

typedef struct {
    kind k;
    size_t modes, span; /* the impulse response is over after `span` rows */
    double complex poles[64];
    rc_buffer gains, mixing;   /* modes x channels; 2 modes x states */
    rc_buffer scales;          /* that give s unit variance */
    double *memory, *forecast; /* by lag from 0, `span` long */
} known_system;

static inline rc_buffer filtered_input(const kind *k, rc_buffer e) {
    rc_buffer z = zeros(e.rows, e.columns);
    for (size_t i = 0; i < e.rows * e.columns; i++)
        z.data[i] =
            e.data[i] +
            (i < e.columns ? 0 : k->phi * z.data[i - e.columns] + k->theta * e.data[i - e.columns]);
    return z;
}

/* The linear part, not yet scaled, in the last `rows` rows. */
static inline rc_buffer linear_part(const known_system *s, rc_buffer z, size_t rows) {
    rc_buffer x = zeros(rows, s->k.states);
    double complex modes[64] = {0};
    for (size_t t = s->k.dead_time; t < z.rows; t++) {
        size_t now = t - s->k.dead_time, row = t - (z.rows - rows),
               driven = s->k.states - s->k.useless;
        for (size_t j = 0; !s->modes && row < rows && j < rc_min(driven, now + 1); j++)
            RC_AT(x, row, j) = RC_AT(z, now - j, 0);
        for (size_t m = 0; m < s->modes; m++) {
            modes[m] = s->poles[m] * modes[m] +
                       rc_dot(&RC_AT(s->gains, m, 0), &RC_AT(z, now, 0), z.columns);
            for (size_t j = 0; row < rows && j < driven; j++)
                RC_AT(x, row, j) += creal(modes[m]) * RC_AT(s->mixing, 2 * m, j) +
                                    cimag(modes[m]) * RC_AT(s->mixing, 2 * m + 1, j);
        }
    }
    return x;
}

/* With h the response to an innovation, and psi the input's, cov(x[t], z[t - k]) = sum h[m] psi[m -
 * k]. */
static inline void add_curves(known_system *s, rc_buffer h, const double *factor) {
    size_t n = h.columns;
    double phi = s->k.phi, second = phi + s->k.theta,
           variance = 1 + second * second / (1 - phi * phi);
    double *later = zeros(n, 1).data, power = 1;
    rc_solve_triangle(factor, n, n, true, h.data, h.rows);
    for (size_t k = h.rows; k--;)
        for (size_t j = 0; j < n; j++) {
            s->memory[k] += pow(RC_AT(h, k, j) + second * later[j], 2) / variance;
            later[j] = RC_AT(h, k, j) + phi * later[j];
        }
    for (size_t k = 1; k < h.rows; k++, power *= phi)
        s->forecast[k] += pow(second * power, 2) * rc_dot(later, later, n) / variance;
}

static inline void find_truth(known_system *s) {
    size_t n = s->k.states, channels = s->gains.columns;
    rc_buffer responses[4], covariance = zeros(n, n);
    for (size_t c = 0; c < channels; c++) {
        rc_buffer impulse = zeros(s->span, channels);
        impulse.data[c] = 1;
        responses[c] = linear_part(s, filtered_input(&s->k, impulse), s->span);
        rc_multiply(covariance, rc_transposed(rc_readable(responses[c])),
                    rc_readable(responses[c]));
    }
    for (size_t j = 0; j < n; j++)
        s->scales.data[j] = RC_AT(covariance, j, j) > 0 ? 1 / sqrt(RC_AT(covariance, j, j)) : 0;
    for (size_t i = 0; i < n * n; i++) {
        double rho = covariance.data[i] * s->scales.data[i / n] * s->scales.data[i % n];
        covariance.data[i] = rho + pow(s->k.bend * rho, 2) + (i / n == i % n) * pow(s->k.noise, 2);
    }
    assert_true(rc_cholesky(covariance.data, n));
    for (size_t c = 0; c < channels && !s->k.unrelated; c++) {
        for (size_t t = 0; t < s->span; t++)
            for (size_t j = 0; j < n; j++)
                responses[c].data[t * n + j] *= s->scales.data[j];
        add_curves(s, responses[c], covariance.data);
    }
}

static inline known_system draw_system(kind k, uint64_t seed) {
    size_t modes = k.time > 0 ? (k.states - k.useless + 1) / 2 : 0;
    known_system s = {k, modes,
                      (size_t)(14 * fmax(k.time, 1 / (1 - k.phi))) + k.states + k.dead_time};
    rc_random random = rc_random_start(seed, RC_STREAM_MATRIX, 0);
    for (size_t m = 0; m < modes; m++) {
        double u = rc_random_uniform(&random), leak = fmin(10 / k.time, 1);
        s.poles[m] =
            k.band > 0
                ? cexp(-(1 + 2 * u) / k.time + I * k.band * rc_random_uniform(&random))
                : 1 - leak + leak * fmin(1 - 1 / k.time, 0.9) * cexp(I * M_PI * (m + u) / modes);
    }
    s.gains = draw(GAUSSIAN, modes, rc_max(k.channels, 1), seed + 1);
    s.mixing = draw(GAUSSIAN, 2 * modes, k.states, seed + 2);
    s.scales = zeros(k.states, 1);
    s.memory = zeros(s.span, 1).data;
    s.forecast = zeros(s.span, 1).data;
    find_truth(&s);
    return s;
}

/* Fills one trial, which starts in the steady state. */
static inline void record(const known_system *s, rc_buffer z, rc_buffer x, uint64_t seed) {
    const kind *k = &s->k;
    rc_arena mark = scratch;
    rc_buffer input = filtered_input(k, draw(GAUSSIAN, s->span + z.rows, z.columns, 4 * seed + 3));
    rc_buffer drive = k->unrelated
                          ? filtered_input(k, draw(GAUSSIAN, input.rows, z.columns, 4 * seed + 4))
                          : input;
    rc_buffer linear = linear_part(s, drive, x.rows),
              noise = draw(GAUSSIAN, x.rows, x.columns, 4 * seed + 5);
    rc_copy(z, rc_part(rc_readable(input), s->span, 0, z.rows, z.columns));
    for (size_t i = 0; i < x.rows * x.columns; i++) {
        double value = linear.data[i] * s->scales.data[i % x.columns];
        if (i >= x.columns)
            noise.data[i] = k->noise_pole * noise.data[i - x.columns] +
                            sqrt(1 - pow(k->noise_pole, 2)) * noise.data[i];
        x.data[i] = value + k->bend * (value * value - 1) / sqrt(2) + k->noise * noise.data[i];
    }
    rc_arena_rewind(&scratch, mark);
}

static inline double sum_of(const double *curve, size_t length, size_t end) {
    return rc_sum(curve, rc_min(length, end));
}

#endif
