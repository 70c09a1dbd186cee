/* One Schur form gives the eigenvalues, and triangular solves give the rest.
 *
 * A capacity depends on the eigenvalues only through det(zI - A) on the unit circle, which a
 * backward error E changes by the share tr((zI - A)^-1 E). So the error estimate probes the
 * resolvent there, block by block. It stays small where a Jordan block far inside the circle
 * scatters its eigenvalues, and rightly so, since their product is still accurate. */
#include "linear/eigen.h"

#include "base/random.h"
#include "linalg/krylov.h"
#include "linalg/schur.h"

#include <math.h>
#include <string.h>

enum {
    TILE = 64, /* eigenvectors found together */
    PANEL = 16 /* columns between matrix products */
};

static const double tiny = 1e-140; /* stands for a divisor of 0; its square does not underflow */

/* Rows x of `rows` x n, each to solve x (T - shift I) = what it holds. Columns of T are `stride`
 * apart. Given the `rounding` of T's diagonal, row i is instead to be the eigenvector whose entry i
 * is one. */
typedef struct {
    size_t rows, n, stride;
    double complex *x;
    const double complex *t, *shifts;
    const double *rounding;
} shifted_solve;

/* Where an eigenvalue repeats within rounding, it has a second eigenvector if the remainder
 * vanishes too. Otherwise it is defective, and the entry is left to grow. */
static double complex eigenvector_entry(double complex remainder, double complex pivot,
                                        double rounding, double *squares) {
    double tolerance = RC_SAME_WITHIN * RC_SAME_WITHIN * rounding * rounding,
           size = rc_squared(pivot);
    if (size <= tolerance && rc_squared(remainder) <= tolerance * *squares)
        return 0;
    double complex entry =
        size > tiny * tiny ? remainder * conj(pivot) * (1 / size) : remainder / tiny;
    *squares += rc_squared(entry);
    return entry;
}

static void solve_shifted(const shifted_solve *s, double *squares) {
    for (size_t first = 0; first < s->n; first += PANEL) {
        size_t end = rc_min(first + PANEL, s->n);
        rc_complex_product(s->rows, end - first, first, -1, s->x, s->rows, s->t + first * s->stride,
                           s->stride, s->x + first * s->rows, s->rows);
        for (size_t j = first; j < end; j++) {
            double complex *x = s->x + j * s->rows;
            const double complex *t = s->t + j * s->stride;
            for (size_t k = first; k < j; k++) {
                const double *from = (const double *)(s->x + k * s->rows);
                double *to = (double *)x, real = creal(t[k]), imaginary = cimag(t[k]);
                for (size_t i = 0; i < 2 * s->rows; i += 2) {
                    to[i] -= from[i] * real - from[i + 1] * imaginary;
                    to[i + 1] -= from[i] * imaginary + from[i + 1] * real;
                }
            }
            for (size_t i = 0; i < s->rows; i++)
                if (!s->rounding)
                    squares[i] += rc_squared(x[i] /= t[j] - s->shifts[i]);
                else if (i < j)
                    x[i] = eigenvector_entry(x[i], t[j] - s->shifts[i],
                                             s->rounding[i] + s->rounding[j], &squares[i]);
                else if (i == j)
                    x[i] = squares[i] = 1;
        }
    }
}

/* Finds the left eigenvectors of `t` and their `lengths`. Keeps them in the rows of `vectors` (n x
 * n, zero) unless that is NULL. */
static rc_status find_eigenvectors(rc_arena *arena, const double complex *t, size_t n,
                                   const double complex *values, const double *rounding,
                                   double complex *vectors, double *lengths) {
    size_t most = rc_min(TILE, n);
    double complex *x;
    RC_TAKE(arena, x, most, n);
    for (size_t first = 0; first < n; first += TILE) {
        size_t rows = rc_min(TILE, n - first), columns = n - first, corner = first + first * n;
        memset(x, 0, rows * columns * sizeof *x);
        solve_shifted(
            &(shifted_solve){rows, columns, n, x, t + corner, values + first, rounding + first},
            lengths + first);
        for (size_t j = 0; vectors && j < columns; j++)
            memcpy(vectors + corner + j * n, x + j * rows, rows * sizeof *x);
    }
    for (size_t i = 0; i < n; i++)
        lengths[i] = isfinite(lengths[i]) ? sqrt(lengths[i]) : INFINITY;
    return RC_SUCCESS;
}

/* The right eigenvectors are the left ones of T mirrored in its other diagonal. Spoils `t`. */
static rc_status find_conditions(rc_arena *arena, rc_eigen *s, double complex *t) {
    size_t n = s->n;
    double complex *values;
    double *rounding, *lengths;
    RC_TAKE(arena, s->conditions, n, 1);
    rc_arena mark = *arena;
    RC_TAKE(arena, values, n, 1);
    RC_TAKE(arena, rounding, n, 1);
    RC_TAKE(arena, lengths, n, 1);
    for (size_t j = 0; j < n; j++) {
        values[j] = s->values[n - 1 - j];
        rounding[j] = s->rounding[n - 1 - j];
        for (size_t i = 0; i <= j && i + j + 1 < n; i++) {
            double complex *entry = t + i + j * n, *mirror = t + (n - 1 - j) + (n - 1 - i) * n;
            double complex kept = *entry;
            *entry = *mirror;
            *mirror = kept;
        }
    }
    RC_TRY(find_eigenvectors(arena, t, n, values, rounding, NULL, lengths));
    for (size_t i = 0; i < n; i++)
        s->conditions[i] = s->lengths[i] * lengths[n - 1 - i];
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

/* The inverse of rc_pole_of. Under a hold it has many branches: this is the nearest to a value. */
static double complex value_at(const rc_eigen *s, double complex pole, double complex near) {
    const rc_recipe *r = &s->recipe;
    if (r->step == 0)
        return (pole - r->shift) / fmax(s->gain, tiny);
    double complex sampled = (pole - r->shift) / r->gain;
    double step = fmax(r->step * s->unit, tiny);
    if (r->rule == RC_RULE_BILINEAR)
        return 2 * (sampled - 1) / (sampled + 1) / step;
    double complex x = clog(sampled);
    return (x + I * 2 * M_PI * round((step * cimag(near) - cimag(x)) / (2 * M_PI))) / step;
}

/* The probes lie on the unit circle, or just outside the outermost pole, with one beside it. */
static void place_probes(rc_eigen *s, double complex *probes) {
    double angle = 0;
    double complex outermost = 0;
    for (size_t i = 0; i < s->n; i++) {
        double complex pole = rc_pole_of(s, s->values[i]);
        if (cabs(pole) <= s->radius.value)
            continue;
        s->radius.value = cabs(pole);
        angle = carg(pole);
        outermost = s->values[i];
    }
    double radius = fmax(1, s->radius.value * (1 + RC_CLEARANCE));
    for (size_t k = 0; k < RC_PROBES; k++) {
        double complex z = radius * cexp(I * (k ? M_PI * (k - 1) / (RC_PROBES - 2) : angle));
        probes[k] = value_at(s, z, k ? 0 : outermost);
    }
}

static rc_status estimate_errors(rc_arena *arena, const rc_pair *pair, rc_eigen *s,
                                 const double complex *t) {
    size_t n = s->n;
    double complex probes[RC_PROBES], *x;
    rc_random random = rc_random_start(0, RC_STREAM_PROBE, 0);
    RC_TAKE(arena, s->rounding, n, 1);
    RC_TAKE(arena, x, n, RC_PROBES);
    place_probes(s, probes);
    for (size_t first = 0; first < n; first += pair->blocks[first]) {
        size_t size = pair->blocks[first];
        const double complex *block = t + first + first * n;
        double norm = 0, squares[RC_PROBES] = {0}, resolvent = 0;
        for (size_t j = 0; j < size; j++)
            for (size_t i = 0; i <= j; i++)
                norm += rc_squared(block[i + j * n]);
        for (size_t j = 0; j < size; j++) {
            s->rounding[first + j] = RC_ROUNDING * sqrt(norm / size);
            for (size_t k = 0; k < RC_PROBES; k++)
                x[k + j * RC_PROBES] = rc_random_below(&random, 2) ? 1 : -1;
        }
        if (size == 1)
            continue; /* its eigenvalue is its entry */
        solve_shifted(&(shifted_solve){RC_PROBES, size, n, x, block, probes, NULL}, squares);
        for (size_t k = 0; k < RC_PROBES; k++)
            resolvent += squares[k] / RC_PROBES;
        double error = s->rounding[first] * sqrt(resolvent);
        s->radius.error = isnan(error) ? INFINITY : hypot(s->radius.error, error);
    }
    return RC_SUCCESS;
}

rc_status rc_eigen_of(rc_arena *arena, const rc_pair *pair, bool with_schur,
                      const rc_options *options, rc_eigen *eigen) {
    size_t n = pair->states, channels = pair->channels;
    const rc_recipe *recipe = &pair->recipe;
    *eigen = (rc_eigen){.n = n, .channels = channels, .recipe = *recipe};
    double *both;
    rc_triangular form;
    RC_TAKE(arena, both, n, n + channels);
    RC_TRY(rc_report(options, "eigenvalues", 0));
    RC_TRY(rc_units_of(arena, pair, &eigen->units));
    rc_write_in_units(pair, &eigen->units, both, n);
    eigen->unit = ldexp(1, eigen->units.top);
    eigen->gain = recipe->gain * eigen->unit * (recipe->step > 0 ? recipe->step : 1);
    eigen->weights = both + n * n;
    eigen->weight = rc_norm(eigen->weights, n * channels);
    RC_TRY(rc_triangular_of(arena, rc_column_major(both, n, n + channels), with_schur, &form));
    RC_TRY(rc_report(options, "eigenvalues", 0.8));
    eigen->values = form.values;
    eigen->schur = form.z;
    double complex *t = form.t;
    RC_TRY(estimate_errors(arena, pair, eigen, t));
    if (!channels)
        return RC_SUCCESS;

    RC_TAKE(arena, eigen->left, n, n);
    RC_TAKE(arena, eigen->lengths, n, 1);
    RC_TAKE(arena, eigen->drive, n, channels);
    RC_TRY(find_eigenvectors(arena, t, n, eigen->values, eigen->rounding, eigen->left,
                             eigen->lengths));
    rc_complex_product(n, channels, n, 1, eigen->left, n, t + n * n, n, eigen->drive, n);
    return find_conditions(arena, eigen, t);
}
