/* The last state of T moves by itself, so it is a section's state, for the direction of its row of
 * G. The other states are a multiple a w of it, plus those of a system that this section's output
 * drives, with
 *
 *     w = (I - conj(p) T)^-1 G u,    G' = G + ((T - p) w - G u) u^H.
 *
 * That is the recursion of Hammarling (1982) for a factor of the covariance. If T is diagonal, each
 * row of G is only turned and shrunk, so it keeps its relative accuracy. */
#include "linear/cascade.h"

#include "linalg/krylov.h"
#include "linear/eigen.h"

#include <string.h>

/* Without the care for infinities that slows C's own. */
static inline double complex times(double complex a, double complex b) {
    double parts[] = {creal(a) * creal(b) - cimag(a) * cimag(b),
                      creal(a) * cimag(b) + cimag(a) * creal(b)};
    memcpy(&a, parts, sizeof a);
    return a;
}

static inline double complex over(double complex a, double complex b) {
    return times(a, conj(b)) * (1 / rc_squared(b));
}

static inline double complex along(const double complex *row, const double complex *u,
                                   size_t channels) {
    double complex sum = 0;
    for (size_t j = 0; j < channels; j++)
        sum += times(row[j], u[j]);
    return sum;
}

/* Takes the row's part along u away before it adds the new one, which may be far smaller. */
static inline void replace_part(double complex *row, const double complex *u, size_t channels,
                                double complex old, double complex new) {
    for (size_t j = 0; j < channels; j++)
        row[j] -= times(old, conj(u[j]));
    new -= along(row, u, channels);
    for (size_t j = 0; j < channels; j++)
        row[j] += times(new, conj(u[j]));
}

static const double complex *add_section(rc_cascade *c, double complex pole,
                                         const double complex *row) {
    double complex *u = c->directions + c->order * c->channels;
    for (size_t j = 0; j < c->channels; j++)
        u[j] = conj(row[j]);
    if (!(rc_normalize((double *)u, 2 * c->channels) > 0))
        u[0] = NAN;
    c->poles[c->order] = pole;
    c->gains[c->order++] = sqrt((1 - cabs(pole)) * (1 + cabs(pole)));
    return u;
}

static rc_status peel_triangle(rc_arena *arena, const rc_modal *s, const rc_options *options,
                               rc_cascade *c) {
    size_t n = s->states, m = s->channels;
    double complex *sums; /* of T w, over the columns so far */
    RC_TAKE(arena, sums, n, 1);
    for (size_t last = n; last--;) {
        if (last % 64 == 0)
            RC_TRY(rc_report(options, "cascade", (double)c->order / n));
        double complex p = s->poles[last];
        const double complex *u = add_section(c, p, s->g + last * m);
        memset(sums, 0, n * sizeof *sums);
        for (size_t j = last + 1; j--;) {
            double complex part = along(s->g + j * m, u, m);
            double complex w =
                over(part + times(conj(p), sums[j]), 1 - times(conj(p), s->poles[j]));
            replace_part(s->g + j * m, u, m, part, sums[j] + times(s->poles[j] - p, w));
            for (size_t i = 0; i < j; i++)
                sums[i] += times(s->t[i + j * n], w);
        }
        rc_normalize((double *)s->g, 2 * last * m);
    }
    return RC_SUCCESS;
}

/* rc_normalize, but quick for a short row that was of unit length a step ago. */
static inline double normalize_row(double complex *row, size_t channels) {
    double squares = 0;
    for (size_t j = 0; j < channels; j++)
        squares += rc_squared(row[j]);
    if (squares < 1e-280)
        return rc_normalize((double *)row, 2 * channels);
    double length = sqrt(squares), inverse = 1 / length;
    for (size_t j = 0; j < channels; j++)
        row[j] *= inverse;
    return length;
}

/* Rows are kept at unit length, with their `scales` apart. The largest goes first. */
static rc_status peel_diagonal(rc_arena *arena, const rc_modal *s, const rc_options *options,
                               rc_cascade *c) {
    size_t n = s->states, m = s->channels, *left;
    double *scales;
    RC_TAKE(arena, scales, n, 1);
    RC_TAKE(arena, left, n, 1);
    RC_TAKE(arena, c->seen, s->outputs, n);
    for (size_t i = 0; i < n; i++) {
        left[i] = i;
        scales[i] = rc_normalize((double *)(s->g + i * m), 2 * m);
    }
    for (size_t count = n; count; count--) {
        if (count % 64 == 0)
            RC_TRY(rc_report(options, "cascade", (double)c->order / n));
        size_t best = count;
        for (size_t k = 0; k < count; k++)
            if ((!s->kept || s->kept[left[k]]) &&
                (best == count || scales[left[k]] > scales[left[best]]))
                best = k;
        if (best == count)
            break;
        double complex p = s->poles[left[best]], *seen = c->seen + c->order * s->outputs;
        const double complex *u = add_section(c, p, s->g + left[best] * m);
        for (size_t k = 0; k < count; k++) {
            size_t i = left[k];
            double complex *row = s->g + i * m, part = along(row, u, m);
            double complex w = over(part, 1 - times(conj(p), s->poles[i]));
            for (size_t j = 0; j < s->outputs; j++)
                seen[j] +=
                    times(s->h[j + i * s->outputs], w) * (scales[i] * c->gains[c->order - 1]);
            replace_part(row, u, m, part, times(s->poles[i] - p, w));
            double length = normalize_row(row, m);
            scales[i] = scales[i] > 1e-250 ? scales[i] * length : 0; /* denormals are slow */
        }
        left[best] = left[count - 1];
    }
    return RC_SUCCESS;
}

rc_status rc_cascade_of(rc_arena *arena, const rc_modal *system, const rc_options *options,
                        rc_cascade *cascade) {
    *cascade = (rc_cascade){.channels = system->channels};
    RC_TAKE(arena, cascade->poles, system->states, 1);
    RC_TAKE(arena, cascade->gains, system->states, 1);
    RC_TAKE(arena, cascade->directions, system->states, system->channels);
    return (system->t ? peel_triangle : peel_diagonal)(arena, system, options, cascade);
}

/* to += factor from, for two rows. */
static inline void add_row(double *restrict to, double complex factor, const double *restrict from,
                           size_t runs) {
    for (size_t r = 0; r < runs; r++) {
        to[r] += creal(factor) * from[r] - cimag(factor) * from[runs + r];
        to[runs + r] += creal(factor) * from[runs + r] + cimag(factor) * from[r];
    }
}

/* Dropping what no capacity can show keeps the products clear of denormals. */
static inline double unless_tiny(double value) {
    return fabs(value) < 1e-100 ? 0 : value;
}

__attribute__((always_inline)) static inline void step(const rc_cascade *c, size_t channels,
                                                       size_t runs, double *restrict signal,
                                                       double *restrict states,
                                                       double *restrict work) {
    for (size_t k = 0; k < c->order; k++) {
        const double complex *u = c->directions + k * channels;
        double *x = states + 2 * k * runs, a = c->gains[k];
        double real = creal(c->poles[k]), imaginary = cimag(c->poles[k]);
        for (size_t r = 0; r < 2 * runs; r++)
            work[r] = 0;
        for (size_t j = 0; j < channels; j++)
            add_row(work, conj(u[j]), signal + 2 * j * runs, runs);
        for (size_t r = 0; r < runs; r++) {
            double s[] = {work[r], work[runs + r]}, old[] = {x[r], x[runs + r]};
            x[r] = unless_tiny(real * old[0] - imaginary * old[1] + a * s[0]);
            x[runs + r] = unless_tiny(real * old[1] + imaginary * old[0] + a * s[1]);
            work[r] = a * old[0] - (1 + real) * s[0] - imaginary * s[1];
            work[runs + r] = a * old[1] - (1 + real) * s[1] + imaginary * s[0];
        }
        for (size_t j = 0; j < channels; j++)
            add_row(signal + 2 * j * runs, u[j], work, runs);
        for (size_t i = 0; k % 16 == 0 && i < 2 * channels * runs; i++)
            signal[i] = unless_tiny(signal[i]);
    }
}

void rc_cascade_step(const rc_cascade *cascade, size_t runs, double *signal, double *states,
                     double *work) {
    if (cascade->channels == 2 && runs == 2) { /* unrolled, it stays in registers */
        double own_signal[8], own_work[4];
        memcpy(own_signal, signal, sizeof own_signal);
        step(cascade, 2, 2, own_signal, states, own_work);
    } else {
        step(cascade, cascade->channels, runs, signal, states, work);
    }
}
