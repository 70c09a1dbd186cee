/* The last state of T moves by itself, so it is a section's state, for the direction of its row of
 * G. The other states are a multiple a w of it, plus those of a system that this section's output
 * drives, with
 *
 *     w = (I - conj(p) T)^-1 G u,    G' = G + ((T - p) w - G u) u^H.
 *
 * That is the recursion of Hammarling (1982) for a factor of the covariance. If T is diagonal, each
 * row of G is only turned and shrunk, so it keeps its relative accuracy. */
#include "linear/cascade.h"

#include "kernels/sections.h"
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

/* The rows of a diagonal system that are left, in the blocks of kernels/sections.h. */
typedef struct {
    size_t count, channels;
    double *blocks;
    double *scales; /* kept apart from the rows, which would underflow */
    size_t *modes;
} rows;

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
    double length = rc_normalize((double *)values, 2 * r->channels),
           scale = r->scales[row] * length;
    r->scales[row] = scale > 1e-100 ? scale : 0; /* denormals are slow */
    *number_at(r, row, RC_BLOCK_SQUARES) = length > 0;
    for (size_t j = 0; j < r->channels; j++)
        set_complex(r, row, RC_BLOCK_ROW + 2 * j, values[j]);
}

/* The longest of the rows that are kept, or `count` if there is none. Spoils `spare` (channels). */
static size_t longest_row(const rows *r, const bool *kept, double complex *spare) {
    size_t best = r->count;
    double most = -1;
    for (size_t row = 0; row < r->count; row++) {
        const double *squares = number_at(r, row, RC_BLOCK_SQUARES);
        if (*squares < 1e-80 && *squares > 0) {
            get_row(r, row, spare);
            set_row(r, row, spare);
        }
        double size = *squares * r->scales[row] * r->scales[row];
        if (size > most && (!kept || kept[r->modes[row]])) {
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

static rc_status peel_diagonal(rc_arena *arena, const rc_modal *s, const rc_options *options,
                               rc_cascade *c) {
    size_t n = s->states, m = s->channels;
    rows r = {n, m};
    double complex *spare;
    RC_TAKE(arena, r.blocks, rc_round_up(n, RC_ABREAST), RC_BLOCK_ROW + 2 * m);
    RC_TAKE(arena, r.scales, n, 1);
    RC_TAKE(arena, r.modes, n, 1);
    RC_TAKE(arena, spare, m, 1);
    RC_TAKE(arena, c->seen, s->outputs, n);
    double unit = fmax(rc_largest((const double *)s->g, 2 * n * m), DBL_MIN);
    for (size_t i = 0; i < n; i++) {
        r.modes[i] = i;
        r.scales[i] = 1 / unit;
        set_complex(&r, i, RC_BLOCK_POLE, s->poles[i]);
        set_row(&r, i, s->g + i * m);
    }
    for (size_t best; (best = longest_row(&r, s->kept, spare)) < r.count; remove_row(&r, best)) {
        if (r.count % 64 == 0)
            RC_TRY(rc_report(options, "cascade", (double)c->order / n));
        size_t k = c->order;
        get_row(&r, best, spare);
        const double complex *u = add_section(c, s->poles[r.modes[best]], spare);
        RC_KERNELS(rc_sections)
            ->peel((const double *)&c->poles[k], (const double *)u, m,
                   rc_pieces(r.count, RC_ABREAST), r.blocks);
        for (size_t row = 0; s->outputs && row < r.count; row++) {
            double complex w =
                complex_at(&r, row, RC_BLOCK_W) * (r.scales[row] * c->gains[k] * unit);
            for (size_t j = 0; j < s->outputs; j++)
                c->seen[j + k * s->outputs] += times(s->h[j + r.modes[row] * s->outputs], w);
        }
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

rc_status rc_response_start(rc_arena *arena, const rc_cascade *cascade, rc_array impulses,
                            rc_array readout, rc_response *r) {
    size_t m = cascade->channels, depth = rc_pieces(cascade->order, RC_ABREAST);
    size_t width = RC_SECTION_DIRECTION + 2 * m, length = 2 * depth * RC_ABREAST;
    *r = (rc_response){depth, m, impulses.rows, readout.columns};
    RC_TAKE(arena, r->sections, depth * width, RC_ABREAST); /* one of zeros changes nothing */
    RC_TAKE(arena, r->readout, r->outputs, length);
    RC_TAKE(arena, r->signals, r->runs, 2 * m * RC_ABREAST);
    RC_TAKE(arena, r->states, r->runs, length);
    RC_TAKE(arena, r->sums, r->runs * rc_max(r->outputs, 1), RC_ABREAST);
    for (size_t k = 0; k < cascade->order; k++) {
        double *section = r->sections + k % depth * width * RC_ABREAST + k / depth;
        const double *direction = (const double *)(cascade->directions + k * m);
        section[RC_SECTION_POLE * RC_ABREAST] = creal(cascade->poles[k]);
        section[(RC_SECTION_POLE + 1) * RC_ABREAST] = cimag(cascade->poles[k]);
        section[RC_SECTION_GAIN * RC_ABREAST] = cascade->gains[k];
        for (size_t i = 0; i < 2 * m; i++)
            section[(RC_SECTION_DIRECTION + i) * RC_ABREAST] = direction[i];
        for (size_t i = 0; i < 2 * r->outputs; i++)
            r->readout[i / 2 * length + (k % depth * 2 + i % 2) * RC_ABREAST + k / depth] =
                RC_AT(readout, 2 * k + i % 2, i / 2);
    }
    for (size_t run = 0; run < r->runs; run++)
        for (size_t j = 0; j < m; j++)
            r->signals[2 * (run * m + j) * RC_ABREAST] = RC_AT(impulses, run, j);
    return RC_SUCCESS;
}

/* Hands what each stretch holds in a group to the next. */
static void pass_on(double *group) {
    memmove(group + 1, group, (RC_ABREAST - 1) * sizeof *group);
    group[0] = 0;
}

/* Returns the value of the lag that the last stretch has just finished. */
static double step_run(const rc_response *r, size_t run) {
    const rc_section_kernels *kernels = RC_KERNELS(rc_sections);
    size_t length = 2 * r->depth * RC_ABREAST, parts = rc_max(r->outputs, 1);
    double *signal = r->signals + run * 2 * r->channels * RC_ABREAST;
    double *states = r->states + run * length, value = 0;
    kernels->step(r->sections, r->depth, r->channels, signal, states);
    for (size_t i = 0; i < 2 * r->channels; i++)
        pass_on(signal + i * RC_ABREAST);
    for (size_t j = 0; j < parts; j++) {
        double *sums = r->sums + (run * parts + j) * RC_ABREAST, own[RC_ABREAST];
        kernels->dot(r->outputs ? r->readout + j * length : states, states, 2 * r->depth, own);
        pass_on(sums);
        for (size_t lane = 0; lane < RC_ABREAST; lane++)
            sums[lane] += own[lane];
        value += sums[RC_ABREAST - 1] * (r->outputs ? sums[RC_ABREAST - 1] : 1);
    }
    return value;
}

bool rc_response_next(rc_response *r, double *values) {
    const size_t between_checks = 256;
    do {
        for (size_t run = 0; run < r->runs; run++)
            values[run] = step_run(r, run);
    } while (++r->steps < RC_ABREAST);
    return r->steps % between_checks ||
           rc_largest(r->states, 2 * r->depth * RC_ABREAST * r->runs) > 0 ||
           rc_largest(r->signals, 2 * r->channels * RC_ABREAST * r->runs) > 0 ||
           rc_largest(r->sums, r->runs * rc_max(r->outputs, 1) * RC_ABREAST) > 0;
}
