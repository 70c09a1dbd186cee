/* The eigenvalues of a matrix are those of its strongly connected components. Taking them apart is
 * exact, and so finds the radius of delay lines and triangular matrices, which rounding would ruin.
 *
 * A ring and a multiple of an orthogonal matrix have closed forms. For any other large component,
 * Arnoldi's method on a power A^k is tried first: the power widens the gaps between the outer
 * moduli k times, so a short basis does. All its eigenvalues are computed only if that fails. */
#include "system/radius.h"

#include "base/components.h"
#include "base/random.h"
#include "base/sizes.h"
#include "input/twofold.h"
#include "linalg/krylov.h"
#include "system/balance.h"

#include <math.h>

static size_t padded(const rc_sliced *a) {
    return a->slices * RC_SLICE;
}

static rc_status take_direction(rc_arena *arena, const rc_sliced *a, double **direction) {
    rc_random random = rc_random_start(0, RC_STREAM_PROBE, 0);
    RC_TAKE(arena, *direction, padded(a), 1);
    for (size_t i = 0; i < a->size; i++)
        (*direction)[i] = rc_random_signed(&random);
    rc_normalize(*direction, a->size);
    return RC_SUCCESS;
}

/* Products with A / unit, which keeps them in range. */
typedef struct {
    const rc_sliced *a;
    double unit, *spare;
    size_t power;
} product_of;

static void divide(const product_of *p, const double *x, double *quotient) {
    for (size_t i = 0; i < padded(p->a); i++)
        quotient[i] = x[i] / p->unit;
}

static rc_status apply_power(void *context, const double *x, double *product) {
    const product_of *p = context;
    for (size_t k = 0; k < p->power; k++, x = product) {
        RC_KERNELS(rc_neurons)->multiply(p->a, 0, p->a->slices, k % 2, x, p->spare);
        divide(p, p->spare, product);
    }
    return RC_SUCCESS;
}

static rc_status apply_gram(void *context, const double *x, double *product) {
    const product_of *p = context;
    rc_sliced_multiply(p->a, x, p->spare);
    divide(p, p->spare, p->spare);
    rc_sliced_multiply_transposed(p->a, p->spare, product);
    divide(p, product, product);
    return RC_SUCCESS;
}

/* The unit is what A does to the length of a random direction. */
static rc_status start_products(rc_arena *arena, const rc_sliced *a, product_of *p,
                                double **direction) {
    *p = (product_of){.a = a, .power = 1};
    RC_TRY(take_direction(arena, a, direction));
    RC_TAKE(arena, p->spare, padded(a), 1);
    rc_sliced_multiply(a, *direction, p->spare);
    p->unit = rc_norm(p->spare, a->size);
    if (!isfinite(p->unit))
        return RC_FAIL(RC_ERROR_DATA, "the matrix is so large that its norm overflows");
    return RC_SUCCESS;
}

static rc_status singular_value(rc_arena *arena, const rc_sliced *a, double *value) {
    product_of p;
    double *direction, square = 0;
    RC_TRY(start_products(arena, a, &p, &direction));
    if (p.unit > 0)
        RC_TRY(rc_largest_eigenvalue((rc_operator){padded(a), apply_gram, &p}, direction, 1e-14,
                                     10000, &square));
    *value = p.unit * sqrt(square);
    return RC_SUCCESS;
}

rc_status rc_largest_singular_value(const rc_sliced *a, double *value) {
    rc_arena arena = {0};
    rc_status status = singular_value(&arena, a, value);
    rc_arena_free(&arena);
    return status;
}

/* NaN if products do not settle it. */
static rc_status radius_by_products(rc_arena *arena, const rc_sliced *a, double *radius) {
    product_of p;
    double *x, *y;
    RC_TRY(start_products(arena, a, &p, &x));
    RC_TAKE(arena, y, padded(a), 1);
    RC_TRY(apply_gram(&p, x, y));
    for (size_t i = 0; i < a->size; i++)
        y[i] -= x[i];
    *radius = rc_norm(y, a->size) < 1e-13 ? p.unit : NAN; /* A^T A is a multiple of I */
    if (!isnan(*radius) || a->size < 150)
        return RC_SUCCESS;

    enum {
        STEPS = 32
    };
    double growth = 0, modulus;
    for (int step = 0; step < 2 * STEPS; step++) {
        RC_TRY(apply_power(&p, x, x));
        double length = rc_normalize(x, a->size);
        growth += step < STEPS ? 0 : log(length) / STEPS;
    }
    if (!(growth > -3)) /* far from normal */
        return RC_SUCCESS;
    p.unit *= exp(growth);
    p.power = 4 + (size_t)sqrt((double)a->size) / (a->columns ? 2 : 6);
    RC_TRY(rc_largest_modulus((rc_operator){padded(a), apply_power, &p}, x, 1e-12, 200, &modulus));
    *radius = p.unit * pow(modulus, 1.0 / p.power);
    return RC_SUCCESS;
}

/* Of `a` (n x n, spoilt), from all its eigenvalues. Also says whether they and their squares sum to
 * zero, as a nilpotent matrix's do even after rounding. */
static rc_status largest_modulus(rc_arena *arena, double *a, size_t n, double *radius,
                                 bool *traceless) {
    double *real, *imaginary, sum = 0, squares = 0, norm = rc_norm(a, n * n);
    RC_TAKE(arena, real, n, 1);
    RC_TAKE(arena, imaginary, n, 1);
    RC_TRY(rc_general_eigenvalues(a, n, real, imaginary));
    *radius = 0;
    for (size_t i = 0; i < n; i++) {
        double x = real[i] / norm, y = imaginary[i] / norm;
        *radius = fmax(*radius, hypot(real[i], imaginary[i]));
        sum += x;
        squares += x * x - y * y;
    }
    *traceless = fabs(sum) + fabs(squares) < 1e-12;
    return RC_SUCCESS;
}

/* A radius, and what it becomes when the entries are changed at random in their twelfth digit. */
typedef struct {
    double value, jolted;
} radii;

static bool moves(radii r, double share) {
    return fabs(r.jolted - r.value) > share * r.value;
}

static rc_status radius_by_eigenvalues(rc_arena *arena, const rc_sliced *a, radii *r) {
    size_t n = a->size;
    double *dense, *jolted;
    bool traceless;
    if (n > RC_MOST_STATES)
        return RC_FAIL(RC_ERROR_LIMIT,
                       "the spectral radius needs all the eigenvalues of %zu "
                       "connected states; the limit is %d",
                       n, RC_MOST_STATES);
    RC_TAKE(arena, dense, n, n);
    rc_unslice(a, 1, rc_column_major_buffer(dense, n, n));
    RC_TRY(rc_balance_fully(arena, dense, n));
    RC_TAKE(arena, jolted, n, n);
    rc_random random = rc_random_start(0, RC_STREAM_PROBE, 0);
    for (size_t k = 0; k < n * n; k++)
        jolted[k] = dense[k] * (1 - 1e-12 * rc_random_uniform(&random));
    RC_TRY(largest_modulus(arena, jolted, n, &r->jolted, &traceless));
    RC_TRY(largest_modulus(arena, dense, n, &r->value, &traceless));
    if (traceless && moves(*r, 1e-5)) /* only rounding gave it a radius */
        *r = (radii){0, 0};
    return RC_SUCCESS;
}

/* Of the sizes of some values that are not zero. Each is taken relative to the first, with its
 * power of two apart, so that equal ones give just their size. */
static double geometric_mean(const double *values, size_t count) {
    int unit = 0;
    double first = frexp(fabs(values[0]), &unit), twos = 0;
    rc_twofold sum = {0};
    for (size_t k = 0; k < count; k++) {
        int exponent = 0;
        sum = rc_plus(sum, rc_exactly(log2(frexp(fabs(values[k]), &exponent) / first)));
        twos += exponent - unit;
    }
    double whole = floor(twos / count);
    return ldexp(first * exp2((sum.high + (twos - whole * count)) / count), unit + (int)whole);
}

/* Of a strongly connected matrix. */
static rc_status component_radius(rc_arena *arena, const rc_sparse *part, radii *r) {
    size_t n = part->rows;
    if (part->starts[n] <= n) { /* a ring, or a lone node */
        r->value = r->jolted = part->starts[n] < n ? 0 : geometric_mean(part->values, n);
        return RC_SUCCESS;
    }
    rc_sliced a;
    RC_TRY(rc_slice_sparse(arena, part, &a));
    RC_TRY(radius_by_products(arena, &a, &r->value));
    r->jolted = r->value;
    return isnan(r->value) ? radius_by_eigenvalues(arena, &a, r) : RC_SUCCESS;
}

/* Compressed rows that can be written. */
typedef struct {
    size_t *starts, *columns;
    double *values;
} graph;

static rc_status take_graph(rc_arena *arena, size_t nodes, size_t links, graph *g) {
    RC_TAKE(arena, g->starts, nodes + 2, 1);
    RC_TAKE(arena, g->columns, links, 1);
    RC_TAKE(arena, g->values, links, 1);
    return RC_SUCCESS;
}

static void link_to(graph *g, size_t *place, size_t column, double value) {
    g->columns[*place] = column;
    g->values[(*place)++] = value;
}

static rc_status graph_of(rc_arena *arena, const rc_sliced *a, double factor, double shift,
                          graph *g) {
    size_t n = a->size;
    RC_TRY(take_graph(arena, n, rc_sliced_count(a) + n, g));
    for (rc_entry entry = {0}; rc_next_entry(a, &entry);)
        g->starts[entry.row + 2] += entry.row != entry.column;
    for (size_t row = 0; row < n; row++)
        g->starts[row + 2] += g->starts[row + 1] + 1;
    double *diagonal;
    RC_TAKE(arena, diagonal, n, 1);
    for (rc_entry entry = {0}; rc_next_entry(a, &entry);)
        if (entry.row == entry.column)
            diagonal[entry.row] = entry.value;
        else
            link_to(g, &g->starts[entry.row + 1], entry.column, factor * entry.value);
    for (size_t row = 0; row < n; row++)
        link_to(g, &g->starts[row + 1], row, factor * diagonal[row] + shift);
    return RC_SUCCESS;
}

static size_t next_link(const void *context, size_t node, size_t *cursor) {
    const graph *g = context;
    size_t k = g->starts[node] + (*cursor)++;
    return k < g->starts[node + 1] ? g->columns[k] : SIZE_MAX;
}

/* The links within the n nodes from place `first` on. Links lead only to earlier components. */
static rc_sparse cut_out(const graph *whole, const size_t *order, const size_t *places,
                         size_t first, size_t n, graph *part) {
    size_t links = 0;
    for (size_t i = 0; i < n; i++) {
        size_t node = order[first + i];
        for (size_t k = whole->starts[node]; k < whole->starts[node + 1]; k++)
            if (places[whole->columns[k]] >= first && whole->values[k] != 0)
                link_to(part, &links, places[whole->columns[k]] - first, whole->values[k]);
        part->starts[i + 1] = links;
    }
    return (rc_sparse){part->values, part->columns, part->starts, n, n};
}

static rc_status spectral_radius(rc_arena *arena, const rc_sliced *a, double factor, double shift,
                                 radii *r) {
    size_t n = a->size, *places;
    graph whole, part;
    rc_components found;
    RC_TRY(graph_of(arena, a, factor, shift, &whole));
    RC_TRY(take_graph(arena, n, whole.starts[n], &part));
    RC_TAKE(arena, places, n, 1);
    RC_TRY(rc_components_start(arena, n, next_link, &whole, &found));
    for (size_t node = 0; node < n; node++)
        rc_components_from(&found, node);
    for (size_t i = 0; i < n; i++)
        places[found.order[i]] = i;
    for (size_t first = 0; first < n; first += found.sizes[first]) {
        rc_sparse component =
            cut_out(&whole, found.order, places, first, found.sizes[first], &part);
        rc_arena mark = *arena;
        radii own;
        RC_TRY(component_radius(arena, &component, &own));
        rc_arena_rewind(arena, mark);
        *r = (radii){fmax(r->value, own.value), fmax(r->jolted, own.jolted)};
    }
    return RC_SUCCESS;
}

rc_status rc_spectral_radius(const rc_sliced *a, double factor, double shift, double *radius,
                             bool *doubtful) {
    rc_arena arena = {0};
    radii r = {0, 0};
    rc_status status = spectral_radius(&arena, a, factor, shift, &r);
    rc_arena_free(&arena);
    *radius = r.value;
    *doubtful = moves(r, 1e-3);
    return status;
}
