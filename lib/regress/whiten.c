/* With G = R^T R the products of the centred states X, the basis is Q = X R^-1. That squares the
 * condition number, so it is used only while the loss stays below about 1e-8.
 *
 * Otherwise the Cholesky step is repeated with small shifts (Fukaya et al. 2020): X R1^-1 is
 * better conditioned by a factor of 1e7, and its own factor R2 makes R2 R1 as good a triangular
 * factor of X as Householder's. Its singular values reveal the rank; the directions kept are
 * stored, and a last Cholesky step makes them orthonormal. All passes over the rows are matrix
 * products, which run in parallel and in a fixed order. */
#include "regress/whiten.h"

#include "kernels/targets.h"
#include "linalg/dense.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The largest singular value, to a few per cent, by power iteration. */
static double norm_of(rc_array a, double *x, double *y) {
    double norm = 0;
    for (size_t j = 0; j < a.columns; j++)
        x[j] = sin((double)(j * j + 1));
    for (int step = 0; step < 8; step++) {
        memset(y, 0, a.rows * sizeof *y);
        rc_multiply(rc_row_major_buffer(y, 1, a.rows), rc_row_major(x, 1, a.columns),
                    rc_transposed(a));
        memset(x, 0, a.columns * sizeof *x);
        rc_multiply(rc_row_major_buffer(x, 1, a.columns), rc_row_major(y, 1, a.rows), a);
        norm = 0;
        for (size_t j = 0; j < a.columns; j++)
            norm += x[j] * x[j];
        norm = sqrt(norm);
        for (size_t j = 0; j < a.columns; j++)
            x[j] /= norm;
    }
    return sqrt(norm);
}

/* The Cholesky factor of a Gram matrix whose columns are divided by their norms. */
typedef struct {
    size_t n;
    double *gram, *norms; /* norms of 1 stand in for those of zero columns */
    double *r, *inverse;  /* column-major */
    double shift;         /* added to the diagonal */
} cholesky;

static rc_status begin_cholesky(rc_arena *arena, size_t n, cholesky *c) {
    *c = (cholesky){.n = n};
    RC_TAKE(arena, c->gram, n, n);
    RC_TAKE(arena, c->norms, n, 1);
    RC_TAKE(arena, c->r, n, n);
    RC_TAKE(arena, c->inverse, n, n);
    for (size_t i = 0; i < n; i++)
        c->norms[i] = 1;
    return RC_SUCCESS;
}

/* With no shift, a zero column gets a pivot of 1 and so does no harm. */
static bool factorise(cholesky *c) {
    size_t n = c->n;
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i <= j; i++)
            c->r[j * n + i] = c->gram[j * n + i] / (c->norms[i] * c->norms[j]);
        c->r[j * n + j] += c->shift == 0 && c->gram[j * n + j] == 0 ? 1 : c->shift;
    }
    if (!rc_cholesky(c->r, n))
        return false;
    memcpy(c->inverse, c->r, n * n * sizeof *c->r);
    return rc_invert_triangle(c->inverse, n);
}

/* Takes the smallest shift that outweighs the rounding of the products. */
static rc_status factorise_shifted(cholesky *c) {
    for (int doublings = 2; doublings < 40; doublings += 2) {
        c->shift = ldexp(DBL_EPSILON * sqrt((double)c->n), doublings);
        if (factorise(c))
            return RC_SUCCESS;
    }
    return RC_FAIL(RC_ERROR_ILL_CONDITIONED, "the states are too ill-conditioned to whiten");
}

/* Sums the products of a pass into `gram`, and into the whitening's mean if that is wanted. */
static rc_status take_products(rc_arena *arena, rc_pass pass, size_t n, bool centred,
                               const rc_options *options, rc_whitening *w, double *gram) {
    if (!w->grams)
        RC_TAKE(arena, w->grams, w->group_count * (n + 1), n + 1);
    else
        memset(w->grams, 0, w->group_count * (n + 1) * (n + 1) * sizeof *w->grams);
    pass.groups = w->groups, pass.group_count = w->group_count, pass.grams = w->grams;
    RC_TRY(rc_run_pass(&pass, options));
    RC_TAKE(arena, w->mean, n, 1);
    rc_sum_grams(w->grams, w->group_count, n, gram, centred ? w->mean : NULL);
    return RC_SUCCESS;
}

/* Whether no channel is nearly a combination of the others, or varies by little more than its
 * rounding. Row i of the inverse has the squared norm that statisticians call variance inflation.
 */
static bool well_conditioned(const cholesky *c, const rc_whitening *w) {
    double inflation = 0, rounding = 0;
    for (size_t j = 0; j < c->n; j++)
        for (size_t i = 0; i <= j; i++) {
            double square = c->inverse[j * c->n + i] * c->inverse[j * c->n + i];
            double offset = w->center[i] * w->frame.scale[i] / c->norms[i];
            inflation += square;
            rounding += c->gram[i * c->n + i] > 0 ? square * offset * offset * w->rows : 0;
        }
    return inflation < 1e8 && rounding < 1e22;
}

static rc_status whiten_at_once(rc_arena *arena, const cholesky *c, rc_whitening *w) {
    size_t n = c->n;
    for (size_t j = 0; j < n; j++)
        w->rank += c->gram[j * n + j] > 0;
    double *x, *y;
    RC_TAKE(arena, w->map, n, w->rank);
    RC_TAKE(arena, w->weights, n, w->rank);
    RC_TAKE(arena, w->loadings, w->rank, n);
    RC_TAKE(arena, x, n, 1);
    RC_TAKE(arena, y, n, 1);
    for (size_t j = 0, k = 0; j < n; j++) {
        if (!(c->gram[j * n + j] > 0))
            continue;
        for (size_t i = 0; i < n; i++) {
            w->map[i * w->rank + k] = c->inverse[j * n + i] / c->norms[i];
            w->weights[i * w->rank + k] = w->map[i * w->rank + k] * w->frame.scale[i];
            w->loadings[k * n + i] = c->r[i * n + j] * c->norms[i] / w->frame.scale[i];
        }
        k++;
    }
    w->condition = norm_of(rc_column_major(c->r, n, n), x, y) *
                   norm_of(rc_column_major(c->inverse, n, n), x, y);
    return RC_SUCCESS;
}

rc_status rc_reveal_rank(rc_arena *arena, double *factor, size_t states, double blur, double *u,
                         rc_whitening *w) {
    size_t n = states;
    double *sizes, *values, *vt, widest = 0;
    RC_TAKE(arena, sizes, n, 1);
    RC_TAKE(arena, values, n, 1);
    RC_TAKE(arena, vt, n, n);
    /* Rounding is proportional to a channel's size, offset included, so that is the unit. */
    for (size_t j = 0; j < n; j++) {
        double norm = 0;
        for (size_t i = 0; i < n; i++)
            norm = hypot(norm, factor[j * n + i]);
        sizes[j] = fmax(hypot(norm, w->center[j] * sqrt((double)w->rows)), DBL_MIN);
        if (!isfinite(sizes[j]))
            return RC_FAIL(RC_ERROR_DATA, "states: column %zu is too large to square", j);
        widest = fmax(widest, norm / sizes[j]);
        for (size_t i = 0; i < n; i++)
            factor[j * n + i] /= sizes[j];
    }
    RC_TRY(rc_svd(factor, n, n, values, u, vt));
    double cut = 4 * fmax(blur * widest, DBL_EPSILON * sqrt((double)n));
    for (w->rank = 0; w->rank < n && values[w->rank] > cut;)
        w->rank++;
    w->condition = w->rank ? values[0] / values[w->rank - 1] : 1;
    w->marginal = w->rank && values[w->rank - 1] < 100 * cut;
    RC_TAKE(arena, w->weights, n, w->rank);
    RC_TAKE(arena, w->loadings, w->rank, n);
    for (size_t j = 0; j < n; j++)
        for (size_t k = 0; k < w->rank; k++) {
            w->weights[j * w->rank + k] = vt[j * n + k] / values[k] / sizes[j];
            w->loadings[k * n + j] = vt[j * n + k] * values[k] * sizes[j];
        }
    return RC_SUCCESS;
}

/* The second Cholesky step. It leaves the frame centred on the states' mean. */
static rc_status find_directions(rc_arena *arena, cholesky *first, bool centred,
                                 const rc_options *options, rc_whitening *w) {
    size_t n = first->n;
    cholesky second;
    double *zeros;
    RC_TRY(begin_cholesky(arena, n, &second));
    RC_TAKE(arena, zeros, n, 1);
    RC_TRY(factorise_shifted(first));
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i <= j; i++) {
            first->inverse[j * n + i] /= first->norms[i];
            first->r[j * n + i] *=
                first->gram[j * n + j] > 0 ? first->norms[j] / w->frame.scale[j] : 0;
        }
    w->frame.shift = w->center;
    rc_pass pass = {.frame = w->frame, .mean = zeros, .map = rc_column_major(first->inverse, n, n)};
    RC_TRY(take_products(arena, pass, n, centred, options, w, second.gram));
    RC_TRY(factorise_shifted(&second));
    rc_product(1, rc_column_major(second.r, n, n), rc_column_major(first->r, n, n), 0,
               rc_column_major_buffer(second.gram, n, n));
    return rc_reveal_rank(arena, second.gram, n, sqrt(first->shift * second.shift), second.r, w);
}

static rc_status take_matrix(rc_arena *arena, size_t rows, size_t rank, rc_buffer *matrix) {
    double *data;
    size_t width = RC_COLUMN_STATES + rank;
    RC_TAKE(arena, data, rows + rc_pieces(RC_OVERRUN, width), width);
    *matrix = rc_row_major_buffer(data, rows, width);
    return RC_SUCCESS;
}

static rc_buffer states_of(rc_buffer matrix) {
    return rc_buffer_part(matrix, 0, RC_COLUMN_STATES, matrix.rows,
                          matrix.columns - RC_COLUMN_STATES);
}

static rc_status whiten_in_steps(rc_arena *arena, cholesky *first, bool centred,
                                 const rc_options *options, rc_whitening *w) {
    RC_TRY(find_directions(arena, first, centred, options, w));
    size_t n = first->n, rank = w->rank;
    double *rough_weights = w->weights, *rough_loadings = w->loadings, *map = first->inverse,
           *zeros;
    cholesky last;
    RC_TRY(begin_cholesky(arena, rank, &last));
    RC_TRY(take_matrix(arena, w->frame.source.rows, rank, &w->stored));
    RC_TAKE(arena, zeros, n, 1);
    for (size_t i = 0; i < n * rank; i++)
        map[i] = rough_weights[i] / w->frame.scale[i / rank];
    rc_pass pass = {.frame = w->frame,
                    .mean = zeros,
                    .map = rc_row_major(map, n, rank),
                    .store = states_of(w->stored)};
    RC_TRY(take_products(arena, pass, rank, centred, options, w, last.gram));
    if (!factorise(&last))
        return RC_FAIL(RC_ERROR_ILL_CONDITIONED, "the states are too ill-conditioned to whiten");
    w->frame = (rc_frame){.source = rc_readable(pass.store)};
    RC_TAKE(arena, w->map, rank, rank);
    RC_TAKE(arena, w->weights, n, rank);
    RC_TAKE(arena, w->loadings, rank, n);
    rc_array inverse = rc_column_major(last.inverse, rank, rank);
    rc_copy(rc_row_major_buffer(w->map, rank, rank), inverse);
    rc_multiply(rc_row_major_buffer(w->weights, n, rank), rc_row_major(rough_weights, n, rank),
                inverse);
    rc_multiply(rc_row_major_buffer(w->loadings, rank, n), rc_column_major(last.r, rank, rank),
                rc_row_major(rough_loadings, rank, n));
    return RC_SUCCESS;
}

rc_status rc_whiten(rc_arena *arena, rc_array states, const rc_rows *groups, size_t group_count,
                    bool centred, const rc_options *options, rc_whitening *w) {
    size_t n = states.columns;
    *w = (rc_whitening){.groups = groups, .group_count = group_count};
    for (size_t g = 0; g < group_count; g++)
        w->rows += rc_rows_total(groups[g]);
    cholesky c;
    RC_TRY(begin_cholesky(arena, n, &c));
    RC_TRY(rc_frame_of(arena, states, groups, group_count, centred, &w->frame));
    RC_TRY(take_products(arena, (rc_pass){.frame = w->frame}, n, centred, options, w, c.gram));
    RC_TAKE(arena, w->center, n, 1);
    for (size_t j = 0; j < n; j++) {
        if (!isfinite(c.gram[j * n + j])) {
            RC_TRY(rc_check_finite(&states, "states"));
            return RC_FAIL(RC_ERROR_DATA, "states: column %zu is too large to square", j);
        }
        w->center[j] = w->frame.shift[j] + w->mean[j] / w->frame.scale[j];
        c.norms[j] = c.gram[j * n + j] > 0 ? sqrt(c.gram[j * n + j]) : 1;
    }
    if (factorise(&c) && well_conditioned(&c, w))
        return whiten_at_once(arena, &c, w);
    return whiten_in_steps(arena, &c, centred, options, w);
}

rc_status rc_whiten_rows(rc_arena *arena, rc_array states, rc_rows rows, bool centred,
                         const rc_options *options, rc_whitening *w) {
    rc_rows *groups;
    size_t count = rc_natural_groups(rc_rows_total(rows), states.columns);
    RC_TRY(rc_group_rows(arena, rows, count, &groups));
    return rc_whiten(arena, states, groups, count, centred, options, w);
}

rc_status rc_whiten_without_each(rc_arena *arena, const rc_whitening *w, bool centred) {
    size_t n = w->frame.source.columns, size = (n + 1) * (n + 1);
    rc_arena mark = *arena;
    cholesky c;
    double *all, *mean;
    RC_TRY(begin_cholesky(arena, n, &c));
    RC_TAKE(arena, all, size, 1);
    RC_TAKE(arena, mean, n, 1);
    for (double *grams = w->grams; grams < w->grams + w->group_count * size; grams += size)
        for (size_t i = 0; i < size; i++)
            all[i] += grams[i];
    for (size_t j = 0; j < n; j++)
        c.norms[j] = all[j * (n + 2)] > 0 ? sqrt(all[j * (n + 2)]) : 1;
    for (double *grams = w->grams; grams < w->grams + w->group_count * size; grams += size) {
        for (size_t i = 0; i < size; i++)
            grams[i] = all[i] - grams[i];
        rc_sum_grams(grams, 1, n, c.gram, centred ? mean : NULL);
        c.shift = 0;
        /* A direction that lives in this group alone leaves a pivot of pure rounding. */
        if (!factorise(&c) || rc_largest(c.inverse, n * n) > 1e7)
            RC_TRY(factorise_shifted(&c));
        rc_copy(rc_row_major_buffer(grams, n, n), rc_column_major(c.inverse, n, n));
        for (size_t i = 0; i < n; i++)
            for (size_t j = i; j < n; j++)
                grams[i * n + j] /= c.norms[i];
        memcpy(grams + n * n, mean, n * sizeof *mean);
    }
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

rc_status rc_store_whitened(rc_arena *arena, const rc_whitening *w, const rc_options *options,
                            rc_buffer *matrix) {
    *matrix = w->stored;
    if (!matrix->data)
        RC_TRY(take_matrix(arena, w->frame.source.rows, w->rank, matrix));
    rc_pass pass = {w->frame,
                    w->groups,
                    w->group_count,
                    w->mean,
                    rc_row_major(w->map, w->frame.source.columns, w->rank),
                    states_of(*matrix)};
    return rc_run_pass(&pass, options);
}
