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

static rc_status peel_triangle(rc_arena *arena, const rc_modal *s, const rc_options *options,
                               rc_cascade *c) {
    size_t n = s->modes, m = s->channels;
    double complex *u, *sums; /* of T w, over the columns so far */
    RC_TRY(rc_cascade_start(arena, n, 2 * m, c));
    RC_TAKE(arena, u, m, 1);
    RC_TAKE(arena, sums, n, 1);
    for (size_t last = n; last--;) {
        if (last % 64 == 0)
            RC_TRY(rc_report(options, "cascade", (double)c->order / n));
        double complex p = s->poles[last];
        for (size_t j = 0; j < m; j++)
            u[j] = conj(s->g[last * m + j]);
        if (!(rc_normalize((double *)u, 2 * m) > 0))
            u[0] = NAN;
        rc_add_complex_section(c, p, u);
        memset(sums, 0, n * sizeof *sums);
        for (size_t j = last + 1; j--;) {
            double complex part = along(s->g + j * m, u, m);
            double complex w =
                over(part + times(conj(p), sums[j]), 1 - times(conj(p), s->poles[j]));
            double complex change = sums[j] + times(s->poles[j] - p, w) - part;
            for (size_t k = 0; k < m; k++)
                s->g[j * m + k] += times(change, conj(u[k]));
            for (size_t i = 0; i < j; i++)
                sums[i] += times(s->t[i + j * n], w);
        }
        rc_normalize((double *)s->g, 2 * last * m); /* or the rows would underflow */
    }
    return RC_SUCCESS;
}

/* The rows of a diagonal system that are left, in the blocks of kernels/sections.h. They shrink
 * without end, so each is kept near unit length, and has a scale of its own. */
typedef struct {
    size_t count, channels;
    double *blocks;
    double *scales, unit; /* the scales are relative to the unit */
    size_t *modes;
} rows;

static const double tiny = 1e-100; /* the product of three larger numbers does not underflow */

static inline double *number_at(const rows *r, size_t row, size_t place) {
    size_t width = RC_BLOCK_ROW + 2 * r->channels;
    return r->blocks + (row / RC_ABREAST * width + place) * RC_ABREAST + row % RC_ABREAST;
}

static double complex complex_at(const rows *r, size_t row, size_t place) {
    return *number_at(r, row, place) + I * *number_at(r, row, place + 1);
}

static void set_complex(const rows *r, size_t row, size_t place, double complex value) {
    *number_at(r, row, place) = creal(value);
    *number_at(r, row, place + 1) = cimag(value);
}

static void get_row(const rows *r, size_t row, double complex *values) {
    for (size_t j = 0; j < r->channels; j++)
        values[j] = complex_at(r, row, RC_BLOCK_ROW + 2 * j);
}

/* Stores a row at unit length. */
static void set_row(const rows *r, size_t row, double complex *values) {
    double length = rc_normalize((double *)values, 2 * r->channels);
    r->scales[row] *= length;
    if (r->scales[row] < tiny)
        r->scales[row] = 0;
    *number_at(r, row, RC_BLOCK_SQUARES) = length > 0;
    for (size_t j = 0; j < r->channels; j++)
        set_complex(r, row, RC_BLOCK_ROW + 2 * j, values[j]);
}

/* The longest row that is not redundant, or `count` if there is none. As with a pivot, that order
 * keeps the most digits. Spoils `spare` (channels). */
static size_t longest_row(const rows *r, const bool *redundant, double complex *spare) {
    size_t best = r->count;
    double most = -1;
    for (size_t row = 0; row < r->count; row++) {
        const double *squares = number_at(r, row, RC_BLOCK_SQUARES);
        if (*squares != 0 && *squares < tiny) {
            get_row(r, row, spare);
            set_row(r, row, spare);
        }
        double size = *squares * r->scales[row] * r->scales[row];
        if (size > most && !redundant[r->modes[row]]) {
            most = size;
            best = row;
        }
    }
    return best;
}

static void remove_row(rows *r, size_t row) {
    size_t last = --r->count;
    for (size_t place = 0; place < RC_BLOCK_ROW + 2 * r->channels; place++) {
        *number_at(r, row, place) = *number_at(r, last, place);
        *number_at(r, last, place) = 0;
    }
    r->scales[row] = r->scales[last];
    r->modes[row] = r->modes[last];
}

/* Each mode that is left holds w times the complex states of the new section. */
static void add_seen(const rc_modal *s, const rows *r, const rc_new_section *section,
                     rc_cascade *c) {
    size_t poles = section->passage.poles;
    for (size_t row = 0; row < r->count; row++) {
        const double complex *h = s->h + r->modes[row] * s->outputs;
        for (size_t l = 0; l < poles; l++) {
            double *seen = c->seen + (section->first + l) * s->outputs;
            double complex share = 0;
            for (size_t k = 0; k < poles; k++)
                share += times(complex_at(r, row, RC_BLOCK_W + 2 * k), section->mixing[k][l]);
            share *= r->scales[row] * r->unit;
            for (size_t j = 0; j < s->outputs; j++)
                seen[j] += creal(h[j]) * creal(share) - cimag(h[j]) * cimag(share);
        }
    }
}

static rc_status peel_diagonal(rc_arena *arena, const rc_modal *s, const rc_options *options,
                               rc_cascade *c) {
    size_t n = s->modes, m = s->channels;
    rows r = {n, m};
    double complex *spare;
    RC_TRY(rc_cascade_start(arena, n, m, c));
    RC_TAKE(arena, r.blocks, rc_round_up(n, RC_ABREAST), RC_BLOCK_ROW + 2 * m);
    RC_TAKE(arena, r.scales, n, 1);
    RC_TAKE(arena, r.modes, n, 1);
    RC_TAKE(arena, spare, m, 1);
    RC_TAKE(arena, c->seen, s->outputs, 2 * n);
    r.unit = fmax(rc_largest((const double *)s->g, 2 * n * m), DBL_MIN);
    for (size_t i = 0; i < n; i++) {
        r.modes[i] = i;
        r.scales[i] = 1 / r.unit;
        set_complex(&r, i, RC_BLOCK_POLE, s->poles[i]);
        set_row(&r, i, s->g + i * m);
    }
    for (size_t best; (best = longest_row(&r, s->redundant, spare)) < r.count;) {
        if (r.count % 64 == 0)
            RC_TRY(rc_report(options, "cascade", 1 - (double)r.count / n));
        size_t mode = r.modes[best];
        get_row(&r, best, spare);
        rc_normalize((double *)spare, 2 * m);
        rc_new_section section = rc_add_mode(c, s->poles[mode], spare, s->paired[mode]);
        RC_KERNELS(rc_sections)
            ->peel(&section.passage, m, rc_divide_up(r.count, RC_ABREAST), r.blocks);
        if (s->outputs)
            add_seen(s, &r, &section, c);
        remove_row(&r, best);
    }
    return RC_SUCCESS;
}

rc_status rc_modal_start(rc_arena *arena, size_t room, size_t channels, size_t outputs,
                         rc_modal *system) {
    *system = (rc_modal){0, channels, outputs};
    RC_TAKE(arena, system->poles, room, 1);
    RC_TAKE(arena, system->g, room, channels);
    RC_TAKE(arena, system->paired, room, 1);
    RC_TAKE(arena, system->redundant, room, 1);
    RC_TAKE(arena, system->h, outputs, room);
    return RC_SUCCESS;
}

rc_status rc_cascade_of(rc_arena *arena, const rc_modal *system, const rc_options *options,
                        rc_cascade *cascade) {
    return (system->t ? peel_triangle : peel_diagonal)(arena, system, options, cascade);
}
