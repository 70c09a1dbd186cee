/* Random systems whose information processing capacity is known in closed form.
 *
 * State i is sin(s + phase), or s itself, plus noise, where s = sum_v w[v] u[v] filters the input's
 * channels and delays v. As exp(i s) is a product over v, its coefficient for the target with
 * degrees n[v] is the product of E[p_n(u) exp(i w u)] = i^n r_n(w). So the state's coefficient is
 * sin(phase + |n| pi / 2) prod r_n[v](w[v]), and a power series in the degree sums the covariance C
 * of any set of targets. Their capacity is tr(X^-1 C), where X is that of the states. */
#ifndef TESTS_ESTIMATE_SYSTEMS_H
#define TESTS_ESTIMATE_SYSTEMS_H

#include "linalg/dense.h"
#include "recordings.h"

#include <complex.h>

enum {
    TRUE_DEGREES = 20
};

/* A kind of system. A nonlinear one needs uniform, Gaussian or binary input. */
typedef struct {
    size_t states, channels;
    law input;
    double drive;   /* the deviation of s, or 0 for a linear system */
    double pole;    /* the largest modulus; each state has one pole */
    size_t stagger; /* state i answers after i times this many steps */
    double noise;   /* its deviation, over the state's */
    double drift;   /* the noise's correlation from step to step */
    size_t useless; /* this many of the states hold noise alone */
    double rhythm;  /* a linear system's response is times a cosine of this frequency; or 0 */
} design;

typedef struct {
    design d;
    size_t delays, degrees;
    double complex *poles, *gains; /* for each state; for each state and channel */
    double *phases, *noises;
    double *bases, *ratios; /* prod r_0, for each state; r_n / r_0, by state, delay, channel, n */
    double *inverse;        /* X^-1 */
    rc_buffer truth;        /* the capacity by longest delay and by degree, from 0 */
} known_system;

/* r_n(w) for an input of unit variance. Under uniform input it is a spherical Bessel function. */
static inline double wave_coefficient(law input, unsigned n, double w) {
    if (input == BINARY)
        return n == 0 ? cos(w) : n == 1 ? sin(w) : 0;
    double term = 1, sum = 0, x = sqrt(3) * w;
    for (unsigned k = 1; k <= n; k++)
        term *= input == GAUSSIAN ? w / sqrt(k) : x / (2 * k + 1);
    if (input == GAUSSIAN)
        return term * exp(-w * w / 2);
    for (unsigned k = 1; fabs(term) > 1e-17 * fabs(sum); k++) {
        sum += term;
        term *= -x * x / (2 * k * (2 * n + 2 * k + 1.0));
    }
    return sqrt(2 * n + 1) * sum;
}

static inline double *ratios_of(const known_system *s, size_t state, size_t delay, size_t channel) {
    return s->ratios + ((state * s->delays + delay) * s->d.channels + channel) * (s->degrees + 1);
}

static inline double weight_of(const known_system *s, size_t state, size_t delay, size_t channel) {
    size_t start = state * s->d.stagger;
    if (delay < start || state + s->d.useless >= s->d.states)
        return 0;
    double complex power = delay == start ? 1 : cpow(s->poles[state], (double)(delay - start));
    return creal(s->gains[state * s->d.channels + channel] * power);
}

static inline double amplitude(const known_system *s, size_t state, size_t degree) {
    return s->d.drive > 0 ? s->bases[state] * sin(s->phases[state] + degree * M_PI / 2) : 1;
}

/* Adds `factor` times the covariance of two states to `table`, by longest delay and degree, and
 * returns all of it. */
static inline double share_covariance(const known_system *s, size_t i, size_t j, double factor,
                                      rc_buffer table) {
    double series[TRUE_DEGREES + 1] = {1}, amplitudes[TRUE_DEGREES + 1], total = 0;
    for (size_t n = 1; n <= s->degrees; n++)
        amplitudes[n] = amplitude(s, i, n) * amplitude(s, j, n);
    for (size_t delay = 0; delay < s->delays; delay++)
        for (size_t c = 0; c < s->d.channels; c++) {
            const double *a = ratios_of(s, i, delay, c), *b = ratios_of(s, j, delay, c);
            for (size_t n = s->degrees; n; n--) {
                double added = 0;
                for (size_t k = 1; k <= n; k++)
                    added += a[k] * b[k] * series[n - k];
                series[n] += added;
                total += amplitudes[n] * added;
                RC_AT(table, delay, n) += factor * amplitudes[n] * added;
            }
        }
    return total;
}

static inline void draw_state(known_system *s, size_t i, rc_random *random) {
    const design *d = &s->d;
    double modulus = d->pole * (i ? 1 - (1 - d->pole) * rc_random_uniform(random) : 1), squares = 0;
    s->poles[i] = modulus * cexp(I * (i ? M_PI * rc_random_uniform(random) : 0));
    s->phases[i] = rc_random_signed(random);
    for (size_t c = 0; c < d->channels; c++) {
        double real = rc_random_gaussian(random);
        s->gains[i * d->channels + c] = real + I * rc_random_gaussian(random);
    }
    for (size_t v = 0; v < s->delays * d->channels; v++)
        squares += pow(weight_of(s, i, v / d->channels, v % d->channels), 2);
    for (size_t c = 0; c < d->channels && squares > 0; c++)
        s->gains[i * d->channels + c] *= (d->drive > 0 ? d->drive : 1) / sqrt(squares);
    s->bases[i] = 1;
    for (size_t v = 0; v < s->delays * d->channels; v++) {
        double w = weight_of(s, i, v / d->channels, v % d->channels);
        double *ratios = ratios_of(s, i, v / d->channels, v % d->channels);
        double first = d->drive > 0 ? wave_coefficient(d->input, 0, w) : 1;
        s->bases[i] *= first;
        for (unsigned n = 1; n <= s->degrees; n++)
            ratios[n] = d->drive > 0 ? wave_coefficient(d->input, n, w) / first : w;
    }
}

static inline known_system draw_system(design d, uint64_t seed) {
    size_t n = d.states;
    rc_random random = rc_random_start(seed, RC_STREAM_MATRIX, 0);
    known_system s = {d, (n - d.useless) * d.stagger + 1, d.drive > 0 ? TRUE_DEGREES : 1};
    s.delays += d.pole > 0 ? (size_t)(log(1e-5) / log(d.pole)) : 0;
    s.poles = (double complex *)zeros(n, 2).data;
    s.gains = (double complex *)zeros(n * d.channels, 2).data;
    s.phases = zeros(n, 1).data;
    s.noises = zeros(n, 1).data;
    s.bases = zeros(n, 1).data;
    s.ratios = zeros(n * s.delays * d.channels, s.degrees + 1).data;
    s.truth = zeros(s.delays, s.degrees + 1);
    double *factor = zeros(n, n).data;
    for (size_t i = 0; i < n; i++) {
        draw_state(&s, i, &random);
        for (size_t j = 0; j <= i; j++)
            factor[i * n + j] = share_covariance(&s, i, j, 0, s.truth);
        s.noises[i] = i + d.useless >= n ? 1 : d.noise * sqrt(factor[i * n + i]);
        factor[i * n + i] += s.noises[i] * s.noises[i];
    }
    if (!rc_cholesky(factor, n) || !rc_invert_triangle(factor, n))
        FAIL("the states are dependent\n");
    s.inverse = zeros(n, n).data;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j <= i; j++) {
            for (size_t k = i; k < n; k++)
                s.inverse[i * n + j] += factor[k * n + i] * factor[k * n + j];
            s.inverse[j * n + i] = s.inverse[i * n + j];
            share_covariance(&s, i, j, (i == j ? 1 : 2) * s.inverse[i * n + j], s.truth);
        }
    return s;
}

static inline double true_capacity(const known_system *s, const rc_factor *factors, size_t count) {
    size_t n = s->d.states, degree = 0;
    for (size_t k = 0; k < count; k++)
        degree += factors[k].degree;
    if (degree > s->degrees || factors[count - 1].delay >= s->delays)
        return 0;
    rc_arena mark = scratch;
    double *coefficients = zeros(n, 1).data, capacity = 0;
    for (size_t i = 0; i < n; i++) {
        coefficients[i] = amplitude(s, i, degree);
        for (size_t k = 0; k < count; k++)
            coefficients[i] *=
                ratios_of(s, i, factors[k].delay, factors[k].channel)[factors[k].degree];
    }
    for (size_t i = 0; i < n * n; i++)
        capacity += s->inverse[i] * coefficients[i / n] * coefficients[i % n];
    rc_arena_rewind(&scratch, mark);
    return capacity;
}

/* Independent values of zero mean and unit variance. */
static inline rc_buffer draw_standard(law input, size_t rows, size_t channels, uint64_t seed) {
    const double means[] = {0, 0, 1, 0.5, 0.03}, variances[] = {1.0 / 3, 1, 1, 0.25, 0.03 * 0.97};
    rc_buffer series = draw(input, rows, channels, seed);
    for (size_t i = 0; i < rows * channels; i++)
        series.data[i] = (series.data[i] - means[input]) / sqrt(variances[input]);
    return series;
}

/* Fills `states` with the response to the last rows of `series`, which starts `delays` earlier. */
static inline void respond(const known_system *s, rc_buffer series, rc_buffer states,
                           uint64_t seed) {
    const design *d = &s->d;
    rc_random random = rc_random_start(seed, RC_STREAM_NOISE, 0);
    for (size_t i = 0; i < d->states; i++) {
        double complex sum = 0;
        double noise = rc_random_gaussian(&random);
        for (size_t t = 0; t < series.rows; t++) {
            sum *= s->poles[i];
            for (size_t c = 0; c < d->channels && t >= i * d->stagger && i + d->useless < d->states;
                 c++)
                sum += s->gains[i * d->channels + c] * RC_AT(series, t - i * d->stagger, c);
            if (t < s->delays)
                continue;
            noise = d->drift * noise + sqrt(1 - d->drift * d->drift) * rc_random_gaussian(&random);
            double x = d->drive > 0 ? sin(creal(sum) + s->phases[i]) : creal(sum);
            x *= d->rhythm > 0 ? sqrt(2) * cos(d->rhythm * t + 1) : 1;
            RC_AT(states, t - s->delays, i) = x + s->noises[i] * noise;
        }
    }
}

#endif
