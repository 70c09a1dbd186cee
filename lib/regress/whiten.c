/* With G = R^T R the products of the centred states X, the basis is Q = X R^-1. That squares the
 * condition number, so it is used only while the loss stays below about 1e-8.
 *
 * Otherwise a rough basis is stored, and a last Cholesky step makes it orthonormal. X R^-1 will do
 * for that while the loss is small. If it is not, the step is repeated with small shifts (Fukaya et
 * al. 2020): X R1^-1 is better conditioned by a factor of 1e7, and its own factor R2 makes R2 R1 as
 * good a triangular factor of X as Householder's. Where the rank is in doubt, its singular values
 * reveal it. All passes over the rows are matrix products, which run in parallel and in a fixed
 * order. */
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
static rc_status take_products(rc_pass pass, size_t n, bool centred, const rc_options *options,
                               rc_whitening *w, double *gram) {
    if (pass.map.data) /* not the first pass */
        memset(w->grams, 0, w->group_count * (n + 1) * (n + 1) * sizeof *w->grams);
    pass.groups = w->groups;
    pass.group_count = w->group_count;
    pass.grams = w->grams;
    RC_TRY(rc_run_pass(&pass, options));
    rc_sum_grams(w->grams, w->group_count, n, gram, centred ? w->mean : NULL);
    return RC_SUCCESS;
}

/* Row i of the inverse has the squared norm that statisticians call variance inflation. It is large
 * if channel i is nearly a combination of the others. */
typedef struct {
    double plain;   /* the sum over the channels */
    double offsets; /* each times its squared mean over its variance, as its rounding is */
} inflation;

static inflation inflation_of(const cholesky *c, const rc_whitening *w) {
    inflation sum = {0};
    for (size_t j = 0; j < c->n; j++)
        for (size_t i = 0; i <= j; i++) {
            double square = c->inverse[j * c->n + i] * c->inverse[j * c->n + i];
            double offset = w->center[i] * w->frame.scale[i] / c->norms[i];
            sum.plain += square;
            sum.offsets += c->gram[i * c->n + i] > 0 ? square * offset * offset * w->rows : 0;
        }
    return sum;
}

/* One Cholesky step loses about DBL_EPSILON times the inflation. */
static const double accurate_inflation = 1e8, rough_inflation = 1e12, most_offsets = 1e22;

/* A direction is kept if it stands above this, and is marginal up to MARGIN times as much. */
static double rounding_level(double blur, size_t states) {
    return 4 * fmax(blur, DBL_EPSILON * sqrt((double)states));
}

enum {
    MARGIN = 100
};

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
    double cut = rounding_level(blur * widest, n);
    for (w->rank = 0; w->rank < n && values[w->rank] > cut;)
        w->rank++;
    w->condition = w->rank ? values[0] / values[w->rank - 1] : 1;
    w->marginal = w->rank && values[w->rank - 1] < MARGIN * cut;
    RC_TAKE(arena, w->weights, n, w->rank);
    RC_TAKE(arena, w->loadings, w->rank, n);
    for (size_t j = 0; j < n; j++)
        for (size_t k = 0; k < w->rank; k++) {
            w->weights[j * w->rank + k] = vt[j * n + k] / values[k] / sizes[j];
            w->loadings[k * n + j] = vt[j * n + k] * values[k] * sizes[j];
        }
    return RC_SUCCESS;
}

/* The second Cholesky step. It turns the first's R1 into R2 R1, and gives that factor's error. */
static rc_status refine(rc_arena *arena, cholesky *first, bool centred, const rc_options *options,
                        rc_whitening *w, double *blur) {
    size_t n = first->n;
    cholesky second;
    double *zeros;
    RC_TRY(begin_cholesky(arena, n, &second));
    RC_TAKE(arena, zeros, n, 1);
    RC_TRY(factorise_shifted(first));
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i <= j; i++)
            first->inverse[j * n + i] /= first->norms[i];
    rc_pass pass = {.frame = w->frame, .mean = zeros, .map = rc_column_major(first->inverse, n, n)};
    RC_TRY(take_products(pass, n, centred, options, w, second.gram));
    RC_TRY(factorise_shifted(&second));
    memset(second.gram, 0, n * n * sizeof *second.gram);
    rc_multiply(rc_row_major_buffer(second.gram, n, n), rc_row_major(first->r, n, n),
                rc_row_major(second.r, n, n));
    memcpy(first->r, second.gram, n * n * sizeof *first->r);
    *blur = sqrt(first->shift * second.shift);
    return RC_SUCCESS;
}

/* The inflation bounds the least singular value, so it can show that the rank is full. */
static rc_status find_directions(rc_arena *arena, cholesky *c, bool centred,
                                 const rc_options *options, rc_whitening *w) {
    size_t n = c->n;
    double blur = 0;
    rc_arena mark = *arena;
    RC_TRY(refine(arena, c, centred, options, w, &blur));
    rc_arena_rewind(arena, mark);
    memcpy(c->inverse, c->r, n * n * sizeof *c->r);
    if (rc_invert_triangle(c->inverse, n)) {
        inflation sum = inflation_of(c, w);
        if (sqrt(sum.plain + sum.offsets) * MARGIN * rounding_level(blur, n) < 1)
            return whiten_at_once(arena, c, w);
    }
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i <= j; i++)
            c->r[j * n + i] *= c->gram[j * n + j] > 0 ? c->norms[j] / w->frame.scale[j] : 0;
    return rc_reveal_rank(arena, c->r, n, blur, c->inverse, w);
}

static rc_status take_matrix(rc_arena *arena, size_t rows, size_t rank, rc_buffer *matrix) {
    double *data;
    size_t width = RC_COLUMN_STATES + rank;
    RC_TAKE(arena, data, rows + rc_divide_up(RC_OVERRUN, width), width);
    *matrix = rc_row_major_buffer(data, rows, width);
    return RC_SUCCESS;
}

static rc_buffer states_of(rc_buffer matrix) {
    return rc_buffer_part(matrix, 0, RC_COLUMN_STATES, matrix.rows,
                          matrix.columns - RC_COLUMN_STATES);
}

/* Stores the basis that the weights give, and leaves its products in `c`, to be factorised. */
static rc_status store_basis(rc_arena *arena, cholesky *c, bool centred, const rc_options *options,
                             rc_whitening *w) {
    size_t n = c->n, rank = w->rank;
    double *zeros;
    RC_TRY(take_matrix(arena, w->frame.source.rows, rank, &w->stored));
    RC_TAKE(arena, zeros, n, 1);
    for (size_t i = 0; i < n * rank; i++)
        c->inverse[i] = w->weights[i] / w->frame.scale[i / rank];
    rc_pass pass = {.frame = w->frame,
                    .mean = zeros,
                    .map = rc_row_major(c->inverse, n, rank),
                    .store = states_of(w->stored)};
    RC_TRY(take_products(pass, rank, centred, options, w, c->gram));
    w->frame = (rc_frame){.source = rc_readable(pass.store)};
    c->n = rank;
    c->shift = 0;
    for (size_t k = 0; k < rank; k++)
        c->norms[k] = 1;
    return RC_SUCCESS;
}

/* Makes the stored basis of n states orthonormal, by its factor. */
static rc_status correct_basis(rc_arena *arena, const cholesky *c, size_t n, rc_whitening *w) {
    size_t rank = w->rank, bytes = n * rank * sizeof(double);
    if (!w->map)
        RC_TAKE(arena, w->map, rank, rank);
    rc_array inverse = rc_column_major(c->inverse, rank, rank);
    rc_copy(rc_row_major_buffer(w->map, rank, rank), inverse);
    memset(c->gram, 0, bytes);
    rc_multiply(rc_row_major_buffer(c->gram, n, rank), rc_row_major(w->weights, n, rank), inverse);
    memcpy(w->weights, c->gram, bytes);
    memset(c->gram, 0, bytes);
    rc_multiply(rc_row_major_buffer(c->gram, rank, n), rc_column_major(c->r, rank, rank),
                rc_row_major(w->loadings, rank, n));
    memcpy(w->loadings, c->gram, bytes);
    return RC_SUCCESS;
}

static rc_status begin(rc_arena *arena, rc_array states, const rc_rows *groups, size_t group_count,
                       size_t columns, bool centred, rc_whitening *w) {
    *w = (rc_whitening){.groups = groups, .group_count = group_count};
    for (size_t g = 0; g < group_count; g++)
        w->rows += rc_rows_total(groups[g]);
    RC_TAKE(arena, w->grams, group_count * (columns + 1), columns + 1);
    RC_TAKE(arena, w->mean, columns, 1);
    RC_TAKE(arena, w->center, states.columns, 1);
    return rc_frame_of(arena, states, groups, group_count, centred, &w->frame);
}

static rc_status whiten(rc_arena *arena, rc_arena *scratch, bool centred, const rc_options *options,
                        rc_whitening *w) {
    size_t n = w->frame.source.columns;
    cholesky c;
    RC_TRY(begin_cholesky(scratch, n, &c));
    RC_TRY(take_products((rc_pass){.frame = w->frame}, n, centred, options, w, c.gram));
    for (size_t j = 0; j < n; j++) {
        if (!isfinite(c.gram[j * n + j])) {
            RC_TRY(rc_check_finite(&w->frame.source, "states"));
            return RC_FAIL(RC_ERROR_DATA, "states: column %zu is too large to square", j);
        }
        w->center[j] = w->frame.shift[j] + w->mean[j] / w->frame.scale[j];
        c.norms[j] = c.gram[j * n + j] > 0 ? sqrt(c.gram[j * n + j]) : 1;
    }
    inflation sum = factorise(&c) ? inflation_of(&c, w) : (inflation){INFINITY, INFINITY};
    if (sum.plain < accurate_inflation && sum.offsets < most_offsets)
        return whiten_at_once(arena, &c, w);
    w->frame.shift = w->center;
    RC_TRY(sum.plain < rough_inflation && sum.offsets < most_offsets
               ? whiten_at_once(arena, &c, w)
               : find_directions(arena, &c, centred, options, w));
    RC_TRY(store_basis(arena, &c, centred, options, w));
    if (!factorise(&c))
        return RC_FAIL(RC_ERROR_ILL_CONDITIONED, "the states are too ill-conditioned to whiten");
    return correct_basis(arena, &c, n, w);
}

rc_status rc_whiten(rc_arena *arena, rc_array states, const rc_rows *groups, size_t group_count,
                    bool centred, const rc_options *options, rc_whitening *w) {
    rc_arena scratch = {0};
    RC_TRY(begin(arena, states, groups, group_count, states.columns, centred, w));
    rc_status status = whiten(arena, &scratch, centred, options, w);
    rc_arena_free(&scratch);
    return status;
}

rc_status rc_keep_directions(rc_arena *arena, const rc_whitening *w, size_t states,
                             rc_whitening *kept) {
    *kept = (rc_whitening){0};
    if (!w->stored.data)
        return RC_SUCCESS;
    *kept = (rc_whitening){w->rows, w->rank, w->condition, w->marginal};
    RC_TAKE(arena, kept->center, states, 1);
    RC_TAKE(arena, kept->weights, states, w->rank);
    RC_TAKE(arena, kept->loadings, states, w->rank);
    memcpy(kept->center, w->center, states * sizeof(double));
    memcpy(kept->weights, w->weights, states * w->rank * sizeof(double));
    memcpy(kept->loadings, w->loadings, states * w->rank * sizeof(double));
    return RC_SUCCESS;
}

/* A direction that lived mostly in the rows that have gone may be only rounding in the others. The
 * directions `hold` if each has kept a quarter of its variance. */
static rc_status whiten_along(rc_arena *arena, rc_arena *scratch, const rc_whitening *kept,
                              const rc_options *options, rc_whitening *w, bool *hold) {
    const double least_share = 0.25;
    size_t n = w->frame.source.columns, rank = kept->rank;
    cholesky c;
    double *x, *y;
    RC_TRY(begin_cholesky(scratch, n, &c));
    RC_TAKE(scratch, x, rank, 1);
    RC_TAKE(scratch, y, rank, 1);
    w->rank = rank;
    w->condition = kept->condition;
    w->marginal = kept->marginal;
    w->weights = kept->weights;
    w->loadings = kept->loadings;
    w->frame.shift = kept->center;
    RC_TRY(store_basis(arena, &c, true, options, w));
    *hold = factorise(&c) &&
            pow(norm_of(rc_column_major(c.inverse, rank, rank), x, y), 2) * least_share < 1;
    if (!*hold)
        return RC_SUCCESS;
    rc_multiply(rc_row_major_buffer(w->center, 1, n), rc_row_major(w->mean, 1, rank),
                rc_row_major(w->loadings, rank, n));
    rc_add_multiple(w->center, 1, kept->center, n);
    return correct_basis(arena, &c, n, w);
}

rc_status rc_whiten_fewer(rc_arena *arena, rc_array states, const rc_rows *groups,
                          size_t group_count, rc_whitening *kept, const rc_options *options,
                          rc_whitening *w) {
    rc_arena mark = *arena, scratch = {0};
    bool hold = false;
    if (kept->rank) {
        RC_TRY(begin(arena, states, groups, group_count, kept->rank, true, w));
        rc_status status = whiten_along(arena, &scratch, kept, options, w, &hold);
        rc_arena_free(&scratch);
        *kept = (rc_whitening){0};
        if (hold || status != RC_SUCCESS)
            return status;
    }
    rc_arena_rewind(arena, mark);
    return rc_whiten(arena, states, groups, group_count, true, options, w);
}

rc_status rc_whiten_rows(rc_arena *arena, rc_array states, rc_rows rows, bool centred,
                         const rc_options *options, rc_whitening *w) {
    rc_rows *groups;
    size_t count = rc_natural_groups(rc_rows_total(rows), states.columns);
    RC_TRY(rc_group_rows(arena, rows, count, &groups));
    return rc_whiten(arena, states, groups, count, centred, options, w);
}

rc_status rc_whiten_without_each(rc_arena *arena, rc_whitening *w, bool centred) {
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
    w->left_out = w->grams;
    w->grams = NULL;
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
