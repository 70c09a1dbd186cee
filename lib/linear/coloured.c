/* Under a low-pass input the covariance of the states is nearly singular, though the capacities are
 * well conditioned. So it is never factored.
 *
 * Let z = theta(B) / phi(B) e, and let p(B) be the system's denominator. Send the innovations e
 * through the lattice of phi, of order k, and then through the system's. The n + k states are
 * white, and span all r(B) / (p(B) phi(B)) e of lower degree. That holds z, and it holds the
 * system's states, which are those whose r is theta times a polynomial of degree below n. So what
 * the system lacks is spanned by k vectors, the coefficients of each state's r modulo theta, and a
 * capacity is |v|^2 less its part along those, for the covariance v of the white states with the
 * input at that lag.
 *
 * Only the k vectors are ill-conditioned. They are found and made orthonormal in as many bits as it
 * takes. Polynomials are in y = 1 / B, in which theta is monic. */
#include "linear/coloured.h"

#include "input/arma.h"
#include "linalg/dense.h"
#include "linalg/krylov.h"
#include "linear/bigfloat.h"
#include "linear/errors.h"
#include "linear/precise.h"

#include <float.h>
#include <string.h>

#define AT(numbers, index) rc_big_at(&r->arithmetic, numbers, index)

/* Beyond this, 1 - |k| has more digits by way of the transmission. */
static const double nearly_total_reflection = 0.9;

static const double negligible_power = 1e-26; /* of a response, even summed over 1e10 lags */

/* Polynomials modulo theta, each as k coefficients from the constant up. */
typedef struct {
    const rc_input *input;
    size_t k;
    rc_arithmetic arithmetic;
    rc_big *scalars, *forward, *backward, *spare;
} quotient_ring;

static void multiply_by_y(const quotient_ring *r, rc_big *a) {
    const rc_arithmetic *p = &r->arithmetic;
    rc_big *top = r->scalars;
    rc_big_copy(p, top, AT(a, r->k - 1), 1);
    for (size_t j = r->k - 1; j > 0; j--)
        rc_big_copy(p, AT(a, j), AT(a, j - 1), 1);
    a->sign = 0;
    for (size_t j = 0; j < r->input->q; j++)
        rc_big_add_multiple(p, AT(a, r->k - 1 - j), -r->input->ma[j], top);
}

static void multiply(const quotient_ring *r, rc_big *a, rc_big *b) {
    for (size_t j = 0; j < r->k; j++)
        AT(r->spare, j)->sign = 0;
    for (size_t i = r->k; i--;) {
        multiply_by_y(r, r->spare);
        for (size_t j = 0; j < r->k; j++)
            rc_big_add_product(&r->arithmetic, AT(r->spare, j), 1, AT(a, i), AT(b, j));
    }
    rc_big_copy(&r->arithmetic, a, r->spare, r->k);
}

static void set_to_one(const quotient_ring *r, rc_big *a) {
    for (size_t j = 0; j < r->k; j++)
        rc_big_set(&r->arithmetic, AT(a, j), j == 0);
}

/* Szego's recursion: (F, G) <- (y F + k G, k y F + G). After all the stages of a section, from the
 * last to the first, F has gained its denominator and G the numerator of its all-pass. */
static void pass_stage(const quotient_ring *r, rc_stage stage) {
    const rc_arithmetic *p = &r->arithmetic;
    double size = fabs(stage.reflection), sign = copysign(1, stage.reflection);
    double head = size > nearly_total_reflection ? sign : stage.reflection;
    double tail = size > nearly_total_reflection
                      ? -sign * stage.transmission * stage.transmission / (1 + size)
                      : 0;
    multiply_by_y(r, r->forward);
    rc_big_copy(p, r->spare, r->forward, r->k);
    for (size_t j = 0; j < r->k; j++) {
        rc_big_add_multiple(p, AT(r->forward, j), head, AT(r->backward, j));
        rc_big_add_multiple(p, AT(r->forward, j), tail, AT(r->backward, j));
        rc_big_add_multiple(p, AT(r->backward, j), head, AT(r->spare, j));
        rc_big_add_multiple(p, AT(r->backward, j), tail, AT(r->spare, j));
    }
}

/* A state's r is the numerators of the sections before it, times G below its stage, times y for
 * each stage above it, times the transmissions down to it, times the denominators of the sections
 * after. */
static void find_numerators(const quotient_ring *r, const rc_lattice *lattice, rc_big *rows) {
    const rc_arithmetic *p = &r->arithmetic;
    const rc_stage *stages = lattice->stages;
    size_t k = r->k;
    rc_big *factor = AT(r->scalars, 1);
    set_to_one(r, r->forward);
    for (size_t end = lattice->order, first; end; end = first) {
        for (first = end - 1; first && !stages[first - 1].ends_section;)
            first--;
        for (size_t i = first; i < end; i++) {
            rc_big *row = AT(rows, i * k);
            rc_big_copy(p, row, i == first ? r->forward : AT(rows, (i - 1) * k), k);
            if (i > first)
                multiply_by_y(r, row);
            rc_big_set(p, factor, stages[i].transmission);
            for (size_t j = 0; j < k; j++)
                rc_big_multiply(p, AT(row, j), factor, AT(row, j));
        }
        rc_big_copy(p, r->backward, r->forward, k);
        for (size_t i = end; i-- > first;)
            pass_stage(r, stages[i]);
    }
    set_to_one(r, r->backward);
    for (size_t first = 0, end; first < lattice->order; first = end) {
        for (end = first + 1; !stages[end - 1].ends_section;)
            end++;
        rc_big_copy(p, r->forward, r->backward, k);
        for (size_t i = end; i-- > first;) {
            multiply(r, AT(rows, i * k), r->backward);
            pass_stage(r, stages[i]);
        }
    }
}

/* Gaussian elimination with the largest pivot leaves columns that double precision can take. Fills
 * `basis` (size x k) with them, or with NaN if one vanishes. */
static void eliminate(const quotient_ring *r, size_t size, rc_big *rows, double *basis) {
    const rc_arithmetic *p = &r->arithmetic;
    size_t k = r->k;
    rc_big *factor = r->scalars;
    for (size_t j = 0; j < k; j++) {
        size_t pivot = 0;
        for (size_t i = 1; i < size; i++)
            if (rc_big_magnitude(p, AT(rows, i * k + j)) >
                rc_big_magnitude(p, AT(rows, pivot * k + j)))
                pivot = i;
        rc_big_invert(p, factor, AT(rows, pivot * k + j));
        for (size_t i = 0; i < size; i++) {
            rc_big_multiply(p, AT(rows, i * k + j), AT(rows, i * k + j), factor);
            basis[i + j * size] = factor->sign ? rc_big_get(p, AT(rows, i * k + j)) : NAN;
        }
        for (size_t later = j + 1; later < k; later++) {
            rc_big_copy(p, factor, AT(rows, pivot * k + later), 1);
            for (size_t i = 0; i < size; i++)
                rc_big_add_product(p, AT(rows, i * k + later), -1, factor, AT(rows, i * k + j));
            AT(rows, pivot * k + later)->sign = 0;
        }
    }
}

/* Whether the columns of `b` lie in the span of the orthonormal `a`. Spoils `b`. */
static rc_status span_agrees(rc_arena *arena, const double *a, double *b, size_t size, size_t k,
                             bool *agrees) {
    double *shares;
    RC_TAKE(arena, shares, k, k);
    rc_product(1, rc_row_major(a, k, size), rc_column_major(b, size, k), 0,
               rc_column_major_buffer(shares, k, k));
    rc_product(-1, rc_column_major(a, size, k), rc_column_major(shares, k, k), 1,
               rc_column_major_buffer(b, size, k));
    *agrees = rc_norm(b, size * k) < RC_WANTED_ERROR;
    return RC_SUCCESS;
}

/* Fills `lacking` (order x k) with the k orthonormal vectors, once two precisions agree on them. */
static rc_status find_lacking(rc_arena *arena, const rc_lattice *joint, quotient_ring r,
                              const rc_options *options, double *lacking, size_t *bits) {
    size_t size = joint->order, k = r.k;
    double *earlier, budget = RC_LARGE_BUDGET / 10;
    RC_TAKE(arena, earlier, size, k);
    lacking[0] = NAN;
    for (size_t limbs = 3;; limbs += limbs / 2) {
        budget -= 3.0 * size * k * (k + 3) * rc_big_product_cost(limbs);
        if (budget < 0)
            return RC_FAIL(RC_ERROR_ILL_CONDITIONED, "the order of the ARMA model is too high");
        RC_TRY(rc_report(options, "higher precision", 1 - 3.0 / limbs));
        rc_arena mark = *arena;
        rc_big *rows;
        RC_TRY(rc_arithmetic_start(arena, limbs, &r.arithmetic));
        RC_TRY(rc_big_take(arena, &r.arithmetic, size, k, &rows));
        RC_TRY(rc_big_take(arena, &r.arithmetic, 2, 1, &r.scalars));
        RC_TRY(rc_big_take(arena, &r.arithmetic, k, 1, &r.forward));
        RC_TRY(rc_big_take(arena, &r.arithmetic, k, 1, &r.backward));
        RC_TRY(rc_big_take(arena, &r.arithmetic, k, 1, &r.spare));
        memcpy(earlier, lacking, size * k * sizeof *earlier);
        find_numerators(&r, joint, rows);
        eliminate(&r, size, rows, lacking);
        bool agrees = false;
        if (!isinf(rc_largest(lacking, size * k))) {
            RC_TRY(rc_qr(lacking, size, k, NULL));
            RC_TRY(span_agrees(arena, lacking, earlier, size, k, &agrees));
        }
        rc_arena_rewind(arena, mark);
        *bits = 64 * limbs;
        if (agrees)
            return RC_SUCCESS;
    }
}

typedef struct {
    rc_lattice lattice; /* phi's, and then the system's */
    size_t k;
    double *input;   /* z in terms of its states, at unit variance */
    double *lacking; /* order x k */
    double *v, *parts;
} joint_system;

static rc_status join(rc_arena *arena, const rc_lattice *lattice, const rc_input *input,
                      joint_system *s) {
    rc_arma_lattice own;
    RC_TRY(rc_arma_lattice_of(arena, input, &own));
    size_t k = s->k = own.order, size = s->lattice.order = k + lattice->order;
    RC_TAKE(arena, s->lattice.stages, size, 1);
    RC_TAKE(arena, s->input, size, 1);
    RC_TAKE(arena, s->lacking, size, k);
    RC_TAKE(arena, s->v, size, 1);
    RC_TAKE(arena, s->parts, k, 1);
    for (size_t j = 0; j < k; j++) {
        s->lattice.stages[k - 1 - j] = (rc_stage){-own.reflections[j], own.cosines[j], j == 0};
        s->input[k - 1 - j] = own.output[j];
    }
    rc_normalize(s->input, k);
    memcpy(s->lattice.stages + k, lattice->stages, lattice->order * sizeof *lattice->stages);
    return RC_SUCCESS;
}

/* The capacity for v, which then moves on a lag. Sets `*left` to |v|^2. */
static double next_capacity(const joint_system *s, double *left) {
    size_t size = s->lattice.order;
    double capacity = *left = rc_dot_product(s->v, s->v, size);
    for (size_t j = 0; j < s->k; j++) {
        double part = rc_dot_product(s->lacking + j * size, s->v, size);
        capacity -= part * part;
    }
    rc_lattice_step(&s->lattice, s->v, 0);
    return capacity;
}

/* Points `*o` at the first columns of the projection on the system's states. */
static rc_status project_on_states(rc_arena *arena, const joint_system *s, size_t columns,
                                   rc_array *o) {
    size_t size = s->lattice.order;
    double *projection;
    RC_TAKE(arena, projection, size, columns);
    for (size_t j = 0; j < columns; j++)
        projection[j + j * size] = 1;
    rc_array lacking = rc_column_major(s->lacking, size, s->k);
    rc_product(-1, lacking, rc_transposed(rc_part(lacking, 0, 0, columns, s->k)), 1,
               rc_column_major_buffer(projection, size, columns));
    *o = rc_column_major(projection, size, columns);
    return RC_SUCCESS;
}

/* The powers of the matrix of the first `order` stages, or of its transpose. */
static rc_status lattice_powers(rc_arena *arena, const joint_system *s, size_t order,
                                bool transposed, const rc_options *options, rc_powers *powers) {
    double *a;
    RC_TAKE(arena, a, order, order + 1);
    rc_lattice_matrices(&(rc_lattice){order, s->lattice.stages}, a, a + order * order);
    rc_array matrix = rc_column_major(a, order, order);
    RC_TRY(rc_powers_of(arena, transposed ? rc_transposed(matrix) : matrix, options, powers));
    if (!powers->vanish)
        return RC_FAIL(RC_ERROR_ILL_CONDITIONED, "a pole lies too near the unit circle");
    return RC_SUCCESS;
}

/* Adds lag after lag, for as long as that is cheaper than squaring the matrix. Sets `*span` to
 * about the number of lags that matter. */
static rc_status sum_memory(rc_arena *arena, const joint_system *s, const rc_options *options,
                            double *total, double *span) {
    size_t size = s->lattice.order, lag = 0;
    double left = 1, later = 0;
    memcpy(s->v, s->input, size * sizeof *s->v);
    for (; left > negligible_power && lag < size * size + 1000; lag++) {
        if (lag % 1024 == 0)
            RC_TRY(rc_report(options, "total", log(left) / log(negligible_power)));
        *total += next_capacity(s, &left);
    }
    *span = (double)lag;
    if (left <= negligible_power)
        return RC_SUCCESS;
    rc_arena mark = *arena;
    rc_powers powers;
    rc_array o;
    RC_TRY(lattice_powers(arena, s, size, false, options, &powers));
    RC_TRY(project_on_states(arena, s, size, &o));
    RC_TRY(rc_sum_tail(arena, o, &powers, rc_column_major(s->v, size, 1), options, &later));
    *total += later;
    *span = ldexp(1, (int)powers.count);
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

/* The covariance of the states with the future moves by the transpose, within phi's states. */
static rc_status forecast(rc_arena *arena, const joint_system *s, const rc_options *options,
                          rc_exact_curve *curve) {
    rc_powers powers;
    rc_array o;
    RC_TRY(lattice_powers(arena, s, s->k, true, options, &powers));
    RC_TRY(project_on_states(arena, s, s->k, &o));
    rc_product(1, powers.power[0], rc_column_major(s->input, s->k, 1), 0,
               rc_column_major_buffer(s->parts, s->k, 1));
    return rc_add_tail(arena, o, &powers, rc_column_major(s->parts, s->k, 1), options, curve);
}

rc_status rc_arma_curves(rc_arena *arena, const rc_lattice *lattice, const rc_input *input,
                         const rc_options *options, rc_exact_curves *curves) {
    joint_system s;
    rc_exact_curve *memory = &curves->memory;
    double span = 0;
    RC_TRY(join(arena, lattice, input, &s));
    RC_TRY(rc_start_memory(arena, 1, options, curves));
    RC_TRY(find_lacking(arena, &s.lattice, (quotient_ring){input, s.k}, options, s.lacking,
                        &curves->bits));
    RC_TRY(sum_memory(arena, &s, options, &memory->total, &span));
    memcpy(s.v, s.input, s.lattice.order * sizeof *s.v);
    for (double left = 1; rc_wants_more(memory) && left > 0;) {
        if (memory->length % 1024 == 0)
            RC_TRY(rc_report(options, "curve", (double)memory->length / memory->room));
        rc_append(memory, next_capacity(&s, &left));
    }
    rc_end_with_zeros(memory);

    /* Each step's rotations are off by a rounding, and a response lives for a part of the span. */
    curves->error = 2 * RC_LAST_BITS * s.lattice.order + DBL_EPSILON * span / 4;
    RC_TRY(rc_start_forecast(arena, options, curves));
    return forecast(arena, &s, options, &curves->forecast);
}
