/* A cluster holds poles that the twins cannot tell apart, with their conjugates. If the orthonormal
 * U spans its left invariant subspace, then y = U^T x moves by itself, with U^T A U and U^T C, and
 * the input misses the same modes of the cluster in y as in x (Hautus 1969). */
#include "linear/clusters.h"

#include "linalg/dense.h"
#include "linalg/krylov.h"
#include "linalg/schur.h"
#include "linear/eigen.h"

#include <string.h>

enum {
    PANEL = 32,      /* columns between matrix products */
    LEAST_STEPS = 16 /* of rc_climb_past_zero */
};

/* Two poles share a cluster if they lie within this many times their moves in the twins. That also
 * closes the ring into which rounding scatters a Jordan block. */
static const double overlap = 2;

static const double most_work = 1e9; /* states^3 times any further steps */

typedef struct {
    size_t n;
    rc_triangular forms[RC_COPIES];
    size_t *labels[RC_COPIES]; /* of each eigenvalue: the first given one in its cluster */
    double *bases[RC_COPIES];  /* n x n: the U of each cluster, side by side */
    double *images[RC_COPIES]; /* (A | C)^T times those */
} clustering;

static double squared_distance(double complex a, double complex b) {
    return rc_squared(creal(a) - creal(b) + I * (fabs(cimag(a)) - fabs(cimag(b))));
}

static size_t nearest(double complex value, const double complex *values, size_t n) {
    size_t best = 0;
    for (size_t i = 1; i < n; i++)
        best =
            squared_distance(value, values[i]) < squared_distance(value, values[best]) ? i : best;
    return best;
}

static void merge_overlapping(const double complex *values, const double *moves, size_t n,
                              size_t *labels) {
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++) {
            double reach = overlap * (moves[i] + moves[j]);
            if (labels[i] == labels[j] || squared_distance(values[i], values[j]) > reach * reach)
                continue;
            size_t kept = rc_min(labels[i], labels[j]), lost = rc_max(labels[i], labels[j]);
            for (size_t k = 0; k < n; k++)
                labels[k] = labels[k] == lost ? kept : labels[k];
        }
}

/* A cluster that has another size in a twin widens, until all agree. */
static rc_status find_clusters(rc_arena *arena, clustering *c) {
    size_t n = c->n, *matches[RC_COPIES], *labels = c->labels[0];
    const double complex *given = c->forms[0].values;
    double *moves;
    ptrdiff_t *surplus;
    RC_TAKE(arena, moves, n, 1);
    RC_TAKE(arena, surplus, n, 1);
    for (size_t i = 0; i < n; i++) {
        labels[i] = i;
        moves[i] = RC_ROUNDING; /* so that doubling it ends */
    }
    for (size_t copy = 1; copy < RC_COPIES; copy++) {
        const double complex *twin = c->forms[copy].values;
        RC_TAKE(arena, matches[copy], n, 1);
        for (size_t i = 0; i < n; i++) {
            size_t to = nearest(given[i], twin, n), from = nearest(twin[i], given, n);
            moves[i] = fmax(moves[i], sqrt(squared_distance(given[i], twin[to])));
            moves[from] = fmax(moves[from], sqrt(squared_distance(twin[i], given[from])));
            matches[copy][i] = from;
        }
    }
    for (bool agreed = false; !agreed;) {
        merge_overlapping(given, moves, n, labels);
        agreed = true;
        for (size_t copy = 1; copy < RC_COPIES && agreed; copy++) {
            memset(surplus, 0, n * sizeof *surplus);
            for (size_t i = 0; i < n; i++) {
                c->labels[copy][i] = labels[matches[copy][i]];
                surplus[c->labels[copy][i]]++;
                surplus[labels[i]]--;
            }
            for (size_t i = 0; i < n; i++) {
                agreed = agreed && !surplus[labels[i]];
                moves[i] *= surplus[labels[i]] ? 2 : 1;
            }
        }
    }
    return RC_SUCCESS;
}

/* Solves X T = M X for upper triangular X and M, where M links only the members of a cluster, and X
 * is the identity among them. `x` starts as zeros; M replaces `t`, column by column. */
static void separate(size_t n, const size_t *labels, const size_t *next, double complex *t,
                     double complex *x) {
    for (size_t first = 0; first < n; first += PANEL) {
        size_t end = rc_min(first + PANEL, n);
        rc_complex_product(first, end - first, first, 1, x, n, t + first * n, n, x + first * n, n);
        for (size_t j = first; j < end; j++) {
            double complex *column = x + j * n;
            rc_complex_product(j, 1, j - first, 1, x + first * n, n, t + first + j * n, n, column,
                               n);
            for (size_t i = j; i--;) {
                if (labels[i] == labels[j]) {
                    t[i + j * n] = column[i];
                    column[i] = 0;
                    continue;
                }
                for (size_t k = next[i]; k < j; k = next[k])
                    column[i] -= t[i + k * n] * column[k];
                column[i] /= t[i + i * n] - t[j + j * n];
            }
            column[j] = 1;
        }
    }
}

/* Fills the copy's bases from the real and imaginary parts of the rows of X Z^H. Leaves them NULL
 * if those overflow. */
static rc_status find_bases(rc_arena *arena, clustering *c, size_t copy) {
    size_t n = c->n, *next, *labels = c->labels[copy];
    double complex *x, *rows, *z = c->forms[copy].z;
    double *bases, *parts, *values, *u, *vt;
    RC_TAKE(arena, bases, n, n);
    rc_arena mark = *arena;
    RC_TAKE(arena, next, n, 1);
    RC_TAKE(arena, x, n, n);
    for (size_t i = 0; i < n; i++)
        for (next[i] = i + 1; next[i] < n && labels[next[i]] != labels[i];)
            next[i]++;
    separate(n, labels, next, c->forms[copy].t, x);
    rows = c->forms[copy].t;
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++)
            rows[i + j * n] = conj(x[j + i * n]);
    memset(x, 0, n * n * sizeof *x);
    rc_complex_product(n, n, n, 1, z, n, rows, n, x, n);
    if (!(rc_largest((const double *)x, 2 * n * n) < sqrt(DBL_MAX)))
        return RC_SUCCESS;

    RC_TAKE(arena, parts, n, 2 * n);
    RC_TAKE(arena, values, n, 1);
    RC_TAKE(arena, u, n, n);
    RC_TAKE(arena, vt, n, 2 * n);
    for (size_t label = 0, done = 0; label < n; label++) {
        size_t size = 0;
        for (size_t k = 0; k < n; k++) {
            for (size_t i = 0; i < n && labels[k] == label; i++) {
                parts[i + 2 * size * n] = creal(x[i + k * n]);
                parts[i + (2 * size + 1) * n] = cimag(x[i + k * n]);
            }
            size += labels[k] == label;
        }
        RC_TRY(rc_svd(parts, n, 2 * size, values, u, vt));
        memcpy(bases + done * n, u, n * size * sizeof *u);
        done += size;
    }
    rc_arena_rewind(arena, mark);
    c->bases[copy] = bases;
    return RC_SUCCESS;
}

static rc_status find_images(rc_arena *arena, const rc_twins *twins, size_t copy, clustering *c) {
    size_t n = c->n, columns = n + twins->channels;
    RC_TAKE(arena, c->images[copy], columns, n);
    rc_product(1, rc_row_major(twins->systems[copy], columns, n),
               rc_column_major(c->bases[copy], n, n), 0,
               rc_column_major_buffer(c->images[copy], columns, n));
    return RC_SUCCESS;
}

/* The motion of y in one copy, in the basis nearest to the given one, so that they compare. */
static rc_status project(rc_arena *arena, const clustering *c, size_t copy, size_t first,
                         rc_twins *part) {
    size_t n = c->n, size = part->states, columns = size + part->channels;
    rc_array u = rc_column_major(c->bases[copy] + first * n, n, size);
    rc_array image =
        rc_row_major(c->images[copy] + first * (n + part->channels), size, n + part->channels);
    double *turn, *r, *own, *half;
    RC_TAKE(arena, turn, size, size);
    RC_TAKE(arena, r, size, size);
    RC_TAKE(arena, own, size, size);
    RC_TAKE(arena, half, size, columns);
    RC_TAKE(arena, part->systems[copy], size, columns);
    rc_product(1, rc_transposed(u), rc_column_major(c->bases[0] + first * n, n, size), 0,
               rc_column_major_buffer(turn, size, size));
    RC_TRY(rc_qr(turn, size, size, r));
    for (size_t i = 0; i < size * size; i++)
        turn[i] *= r[i / size * (size + 1)] < 0 ? -1 : 1;
    rc_product(1, rc_part(image, 0, 0, size, n), u, 0, rc_column_major_buffer(own, size, size));
    rc_product(1, rc_column_major(own, size, size), rc_column_major(turn, size, size), 0,
               rc_column_major_buffer(half, size, size));
    rc_copy(rc_column_major_buffer(half + size * size, size, part->channels),
            rc_part(image, 0, n, size, part->channels));
    rc_product(1, rc_row_major(turn, size, size), rc_column_major(half, size, columns), 0,
               rc_column_major_buffer(part->systems[copy], size, columns));
    return RC_SUCCESS;
}

/* Adds one cluster to the stairs, and its missed directions to the `*missed` in their basis. */
static rc_status climb_cluster(rc_arena *arena, const clustering *c, size_t first, rc_twins part,
                               const rc_options *options, size_t *missed, rc_stairs *stairs) {
    size_t n = c->n, size = part.states;
    rc_arena mark = *arena;
    rc_stairs own;
    for (size_t copy = 0; copy < RC_COPIES; copy++)
        RC_TRY(project(arena, c, copy, first, &part));
    RC_TRY(rc_climb(arena, &part, options, &own));
    stairs->sure += own.sure;
    stairs->rank += own.rank;
    stairs->least = fmin(stairs->least, own.least);
    stairs->end = fmax(stairs->end, own.end);
    stairs->margin = fmin(stairs->margin, own.margin);
    if (own.rank < size) {
        rc_product(1, rc_column_major(c->bases[0] + first * n, n, size),
                   rc_column_major(own.basis + own.rank * size, size, size - own.rank), 0,
                   rc_column_major_buffer(stairs->basis + *missed * n, n, size - own.rank));
        *missed += size - own.rank;
    }
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

/* Completes the missed directions to an orthogonal matrix, and moves them to its end. */
static rc_status complete_basis(size_t n, double *basis) {
    RC_TRY(rc_qr(basis, n, n, NULL));
    for (size_t j = 0; 2 * j + 1 < n; j++)
        for (size_t i = 0; i < n; i++) {
            double kept = basis[i + j * n];
            basis[i + j * n] = basis[i + (n - 1 - j) * n];
            basis[i + (n - 1 - j) * n] = kept;
        }
    return RC_SUCCESS;
}

rc_status rc_climb_clusters(rc_arena *arena, const rc_twins *twins, const rc_options *options,
                            rc_stairs *stairs) {
    size_t n = twins->states, missed = 0;
    clustering c = {n};
    *stairs = (rc_stairs){0};
    RC_TAKE(arena, stairs->basis, n, n);
    rc_arena mark = *arena;
    for (size_t copy = 0; copy < RC_COPIES; copy++) {
        RC_TRY(rc_report(options, "clusters of poles", (double)copy / RC_COPIES));
        RC_TAKE(arena, c.labels[copy], n, 1);
        RC_TRY(rc_triangular_of(arena, rc_column_major(twins->systems[copy], n, n), true,
                                &c.forms[copy]));
    }
    RC_TRY(find_clusters(arena, &c));
    for (size_t copy = 0; copy < RC_COPIES; copy++) {
        RC_TRY(find_bases(arena, &c, copy));
        if (!c.bases[copy])
            return RC_SUCCESS;
        RC_TRY(find_images(arena, twins, copy, &c));
    }
    stairs->least = INFINITY;
    stairs->margin = 1;
    for (size_t label = 0, first = 0; label < n; label++) {
        rc_twins part = {.channels = twins->channels, .jolt = twins->jolt};
        for (size_t i = 0; i < n; i++)
            part.states += c.labels[0][i] == label;
        if (part.states)
            RC_TRY(climb_cluster(arena, &c, first, part, options, &missed, stairs));
        first += part.states;
    }
    rc_arena_rewind(arena, mark);
    stairs->gap = rc_has_gap(stairs, twins->jolt);
    return stairs->gap && missed ? complete_basis(n, stairs->basis) : RC_SUCCESS;
}

/* Replaces the first `count` columns of `basis` (n x n) by their product with `turn`. */
static rc_status turn_basis(rc_arena *arena, size_t n, size_t count, const double *turn,
                            double *basis) {
    double *turned;
    RC_TAKE(arena, turned, n, count);
    rc_product(1, rc_column_major(basis, n, count), rc_column_major(turn, count, count), 0,
               rc_column_major_buffer(turned, n, count));
    memcpy(basis, turned, n * count * sizeof *basis);
    return RC_SUCCESS;
}

/* Restricts the twins, in place, to the range of (A | C). */
static rc_status keep_range(rc_arena *arena, size_t all, rc_twins *twins, double *basis) {
    size_t n = twins->states, columns = n + twins->channels;
    clustering c = {n};
    double *values, *work, *vt;
    RC_TAKE(arena, values, n, RC_COPIES);
    RC_TAKE(arena, work, n, columns);
    RC_TAKE(arena, vt, n, columns);
    for (size_t copy = 0; copy < RC_COPIES; copy++) {
        RC_TAKE(arena, c.bases[copy], n, n);
        memcpy(work, twins->systems[copy], n * columns * sizeof *work);
        RC_TRY(rc_svd(work, n, columns, values + copy * n, c.bases[copy], vt));
        RC_TRY(find_images(arena, twins, copy, &c));
    }
    rc_twins part = *twins;
    for (; part.states > 1; part.states--) {
        double given = values[part.states - 1], change = 0;
        for (size_t copy = 1; copy < RC_COPIES; copy++)
            change = fmax(change, fabs(values[copy * n + part.states - 1] - given));
        if (!(given < RC_ROUNDING_CLARITY * change))
            break;
    }
    if (part.states == n)
        return RC_SUCCESS;
    for (size_t copy = 0; copy < RC_COPIES; copy++) {
        RC_TRY(project(arena, &c, copy, 0, &part));
        memcpy(twins->systems[copy], part.systems[copy],
               part.states * (part.states + part.channels) * sizeof *work);
    }
    twins->states = part.states;
    return turn_basis(arena, all, n, c.bases[0], basis);
}

rc_status rc_climb_past_zero(rc_arena *arena, const rc_twins *twins, const rc_options *options,
                             rc_stairs *stairs) {
    size_t n = twins->states, most_steps = LEAST_STEPS + (size_t)(most_work / n / n / n);
    rc_twins rest = *twins;
    double *basis;
    RC_TAKE(arena, basis, n, n);
    for (size_t i = 0; i < n; i++)
        basis[i + i * n] = 1;
    for (size_t step = 0, before = 0; step < most_steps && rest.states != before; step++) {
        RC_TRY(rc_report(options, "missed modes", 1 - (double)rest.states / n));
        rc_arena mark = *arena;
        before = rest.states;
        RC_TRY(keep_range(arena, n, &rest, basis));
        rc_arena_rewind(arena, mark);
    }
    *stairs = (rc_stairs){0};
    if (rest.states == n)
        return RC_SUCCESS;
    RC_TRY(rc_climb_clusters(arena, &rest, options, stairs));
    if (stairs->gap && stairs->rank < rest.states)
        RC_TRY(turn_basis(arena, n, rest.states, stairs->basis, basis));
    stairs->basis = basis;
    return RC_SUCCESS;
}
