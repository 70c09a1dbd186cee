/* A triangular factor R of the covariance loses only half of the digits that the covariance itself
 * would. The error estimate counts those, and checks R against Lyapunov's equation. */
#include "linear/whiten.h"

#include "base/random.h"
#include "linalg/dense.h"
#include "linalg/krylov.h"
#include "linalg/schur.h"
#include "linear/bigfloat.h"
#include "linear/realise.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    MOST_REFINED_STATES = 1000,
    DIRECTIONS = 8 /* along one alone, misses of both signs can cancel */
};

/* By how much R^T R misses the equation that defines it, along random whitened directions. */
static rc_status measure_residual(rc_arena *arena, const rc_standardizer *w, double *residual) {
    const rc_stationary *s = &w->moments;
    size_t n = w->o.rows, size = s->size, sources = s->sources.columns;
    double *y, *t;
    RC_TAKE(arena, y, rc_max(n, sources), 1);
    RC_TAKE(arena, t, size, 2);
    rc_random random = rc_random_start(0, RC_STREAM_PROBE, 3);
    rc_array now = rc_column_major(t, size, 1), before = rc_column_major(t + size, size, 1);
    for (size_t k = 0; k < DIRECTIONS; k++) {
        for (size_t i = 0; i < n; i++)
            y[i] = rc_random_signed(&random);
        rc_product(1, rc_transposed(w->o), rc_column_major(y, n, 1), 0,
                   rc_column_major_buffer(t, size, 1));
        rc_product(1, rc_transposed(s->powers.power[0]), now, 0,
                   rc_column_major_buffer(t + size, size, 1));
        rc_product(1, rc_transposed(s->sources), now, 0, rc_column_major_buffer(y, sources, 1));
        rc_multiply_by_triangle(s->factor, size, t, 2);
        double fed = rc_sum_of_squares(before) + rc_sum_of_squares(rc_column_major(y, sources, 1));
        double held = rc_sum_of_squares(now), miss = fed == held ? 0 : n * fabs(fed / held - 1);
        *residual = miss <= *residual ? *residual : miss;
    }
    return RC_SUCCESS;
}

/* R^T R - E^T E = R^T (I - X X^T) R for X = R^-T E^T, so Cholesky sees only the input's colour.
 * Sets `*colour` to the trace of the inverse of what it sees. */
static rc_status remove_excess(rc_arena *arena, rc_standardizer *w, size_t n, double *colour) {
    double *x, *u;
    RC_TAKE(arena, x, n, n);
    RC_TAKE(arena, u, n, n);
    rc_copy(rc_column_major_buffer(x, n, n), rc_row_major(w->moments.excess, n, n));
    rc_solve_triangle(w->root, n, n, true, x, n);
    for (size_t i = 0; i < n; i++)
        u[i + i * n] = 1;
    rc_array columns = rc_column_major(x, n, n);
    rc_product(-1, columns, rc_transposed(columns), 1, rc_column_major_buffer(u, n, n));
    *colour = INFINITY;
    if (!isfinite(rc_sum_of_squares(columns)) || !rc_cholesky(u, n))
        return RC_SUCCESS;
    rc_multiply_by_triangle(u, n, w->root, n);
    if (rc_invert_triangle(u, n))
        *colour = rc_sum_of_squares(rc_column_major(u, n, n));
    return RC_SUCCESS;
}

/* The sum over j of |column j of R|^2 |column j of O|^2. Each column of R is known to its own
 * rounding, and the root of this is what O makes of that. */
static double squared_condition(const double *r, size_t n, rc_array o) {
    double sum = 0;
    for (size_t j = 0; j < n; j++)
        sum += rc_sum_of_squares(rc_column_major(r + j * n, n, 1)) *
               rc_sum_of_squares(rc_part(o, 0, j, o.rows, 1));
    return sum;
}

/* The outputs' covariance is Y^T Y, for R H^T stacked on D^T. */
static rc_status factor_outputs(rc_arena *arena, const rc_model *model, rc_standardizer *w) {
    size_t n = model->states, outputs = model->outputs, width = n + outputs;
    double *stack;
    RC_TAKE(arena, w->output_root, outputs, outputs);
    RC_TAKE(arena, stack, width, outputs);
    rc_array seen = rc_column_major(model->seen, width, outputs);
    rc_buffer y = rc_column_major_buffer(stack, width, outputs);
    rc_copy(y, seen);
    rc_product(1, rc_column_major(w->root, n, n), rc_part(seen, 0, 0, n, outputs), 0,
               rc_buffer_part(y, 0, 0, n, outputs));
    if (isinf(rc_largest(stack, width * outputs)))
        return RC_SUCCESS;
    return rc_stack_on_triangle(w->output_root, outputs, stack, width);
}

rc_status rc_whiten_model(rc_arena *arena, const rc_model *model, const rc_input *input,
                          const rc_options *options, rc_standardizer *w) {
    w->model = *model;
    RC_TRY(rc_stationary_of(arena, model, input, options, &w->moments));
    size_t n = model->states, size = w->moments.size, rows = model->outputs ? model->outputs : n;
    double *inverse, *o, colour = 0, condition = 0, residual = 0;
    RC_TAKE(arena, w->root, n, n);
    RC_TAKE(arena, inverse, rows, rows);
    RC_TAKE(arena, o, rows, size);
    rc_copy(rc_column_major_buffer(w->root, n, n),
            rc_part(rc_column_major(w->moments.factor, size, size), 0, 0, n, n));
    if (w->moments.excess)
        RC_TRY(remove_excess(arena, w, n, &colour));
    if (model->outputs)
        RC_TRY(factor_outputs(arena, model, w));
    memcpy(inverse, model->outputs ? w->output_root : w->root, rows * rows * sizeof *inverse);
    w->error = INFINITY;
    if (!w->moments.powers.vanish || !rc_invert_triangle(inverse, rows))
        return RC_SUCCESS;
    rc_array transposed = rc_row_major(inverse, rows, rows);
    w->o = rc_column_major(o, rows, size);
    if (model->outputs) {
        rc_product(1, transposed, rc_part(rc_row_major(model->seen, rows, n + rows), 0, 0, rows, n),
                   0, rc_column_major_buffer(o, rows, n));
        condition = squared_condition(w->output_root, rows, transposed);
    } else {
        rc_copy(rc_column_major_buffer(o, n, n), transposed);
    }
    condition += squared_condition(w->root, n, w->o);
    RC_TRY(measure_residual(arena, w, &residual));
    double error = RC_ROUNDING * (sqrt(condition) + colour) + residual;
    w->error = isnan(error) ? INFINITY : error;
    return RC_SUCCESS;
}

/* A matrix in big numbers, column-major, and where it is rounded to. */
typedef struct {
    rc_big *exact;
    rc_buffer rounded;
} big_matrix;

/* Replaces X by L^-T X diag(R^T, I), for upper triangular L and R. R is n x n. */
static rc_status change_basis(rc_arena *arena, const rc_arithmetic *p, const double *l,
                              const double *r, size_t n, const rc_options *options, big_matrix x) {
    size_t rows = x.rounded.rows, columns = x.rounded.columns;
    rc_big *inverses;
    RC_TRY(rc_big_take(arena, p, rows + 1, 1, &inverses));
    rc_big *sum = rc_big_at(p, inverses, rows);
    for (size_t i = 0; i < rows; i++) {
        rc_big_set(p, sum, l[i + i * rows]);
        rc_big_invert(p, rc_big_at(p, inverses, i), sum);
    }
    for (size_t j = 0; j < columns; j++) {
        RC_TRY(rc_report(options, "higher precision", (double)j / columns));
        rc_big *column = rc_big_at(p, x.exact, j * rows);
        for (size_t i = 0; i < rows; i++) {
            sum->sign = 0;
            for (size_t k = j; k < (j < n ? n : j + 1); k++)
                rc_big_add_multiple(p, sum, j < n ? r[j + k * n] : 1,
                                    rc_big_at(p, x.exact, i + k * rows));
            for (size_t k = 0; k < i; k++)
                rc_big_add_multiple(p, sum, -l[k + i * rows], rc_big_at(p, column, k));
            rc_big_multiply(p, rc_big_at(p, column, i), sum, rc_big_at(p, inverses, i));
            RC_AT(x.rounded, i, j) = rc_big_get(p, rc_big_at(p, column, i));
        }
    }
    return RC_SUCCESS;
}

static rc_status widen(rc_arena *arena, const rc_arithmetic *p, rc_buffer from, big_matrix *to) {
    to->rounded = from;
    RC_TRY(rc_big_take(arena, p, from.rows, from.columns, &to->exact));
    for (size_t j = 0; j < from.columns; j++)
        for (size_t i = 0; i < from.rows; i++)
            rc_big_set(p, rc_big_at(p, to->exact, i + j * from.rows), RC_AT(from, i, j));
    return RC_SUCCESS;
}

/* A pivot below the rounding of its column is no better than that rounding, and may be zero. */
static bool make_usable(double *r, size_t n) {
    for (size_t i = 0; i < n; i++) {
        double *pivot = r + i + i * n;
        *pivot = copysign(fmax(fabs(*pivot), DBL_EPSILON * rc_norm(r + i * n, i)), *pivot);
        if (!isnormal(*pivot))
            return false;
    }
    return isfinite(rc_sum_of_squares(rc_column_major(r, n, n)));
}

/* Where rounding spoils the far powers, the near ones still show a basis in which they grow less.
 */
static rc_status tame_powers(rc_arena *arena, size_t n, const rc_options *options,
                             rc_standardizer *w) {
    rc_powers near = w->moments.powers;
    double *identity;
    RC_TAKE(arena, identity, n, n);
    for (size_t i = 0; i < n; i++)
        identity[i + i * n] = 1;
    for (size_t k = 0; k < near.count; k++)
        near.power[k] = rc_part(near.power[k], 0, 0, n, n);
    return rc_gramian(arena, &near, rc_column_major(identity, n, n), options, &w->root);
}

/* Two refinements use up less than three limbs. A small system can afford many. */
static size_t limbs_for(size_t states) {
    enum {
        SMALL_SYSTEM = 128,
        MANY_LIMBS = 48,
        FEW_LIMBS = 12
    };
    return states <= SMALL_SYSTEM ? MANY_LIMBS : FEW_LIMBS;
}

/* Noise or an observation ties the system to its own basis, in which Gamma may be too
 * ill-conditioned. But even a poor R leads to a better basis, as long as the change itself is made
 * without rounding. */
static rc_status refine(rc_arena *arena, const rc_pair *pair, rc_model *model,
                        const rc_input *input, const rc_options *options, rc_standardizer *w) {
    size_t n = model->states, columns = n + pair->channels, outputs = model->outputs;
    rc_arithmetic p;
    big_matrix motion, seen;
    rc_big *given;
    RC_TRY(rc_arithmetic_start(arena, limbs_for(n), &p));
    RC_TRY(rc_big_take(arena, &p, 1, 1, &given));
    RC_TRY(widen(arena, &p, rc_column_major_buffer(model->matrix, n, columns), &motion));
    RC_TRY(widen(arena, &p, rc_row_major_buffer(model->seen, outputs, n + outputs), &seen));
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++) {
            rc_big *entry = rc_big_at(&p, motion.exact, i + j * n);
            rc_big_set(&p, entry, i == j ? pair->recipe.shift : 0);
            rc_big_set(&p, given, RC_AT(pair->matrix, i, j));
            rc_big_add_multiple(&p, entry, pair->recipe.gain, given);
        }
    rc_arena mark = *arena;
    for (size_t k = 0; k < 2 * p.limbs / 3 && w->error > RC_PROMISED_ERROR; k++) {
        if (!w->moments.powers.vanish) {
            RC_TRY(tame_powers(arena, n, options, w));
            RC_TRY(outputs ? factor_outputs(arena, model, w) : RC_SUCCESS);
        }
        if (!make_usable(w->root, n) || !make_usable(w->output_root, outputs))
            break;
        RC_TRY(change_basis(arena, &p, w->root, w->root, n, options, motion));
        if (outputs)
            RC_TRY(change_basis(arena, &p, w->output_root, w->root, n, options, seen));
        rc_arena_rewind(arena, mark);
        w->error = INFINITY;
        if (!isfinite(rc_sum_of_squares(rc_column_major(model->matrix, n, columns))))
            break;
        RC_TRY(rc_whiten_model(arena, model, input, options, w));
    }
    return RC_SUCCESS;
}

rc_status rc_whiten_pair(rc_arena *arena, const rc_pair *pair, const rc_input *input, bool quiet,
                         const rc_options *options, rc_standardizer *w, size_t *bits) {
    rc_model model;
    double scale = 0;
    RC_TRY(rc_model_of(arena, pair, input, &model, &scale));
    model.quiet = quiet;
    RC_TRY(rc_whiten_model(arena, &model, input, options, w));

    /* Refining costs N^3 big operations, so a large system must be further off to be worth it. */
    if (w->error <=
        RC_DOUBTFUL_FACTOR * fmax(1, pow(fmin(pair->states, MOST_REFINED_STATES) / 100, 3)))
        return RC_SUCCESS;
    RC_TRY(rc_require_stable(arena, pair, options));
    if (pair->states > MOST_REFINED_STATES)
        return RC_SUCCESS;
    *bits = 64 * limbs_for(pair->states);
    return refine(arena, pair, &model, input, options, w);
}
