/* In an orthonormal basis of the states, let c_k be the coordinates of target k over its norm, and
 * M the sum of c_k c_k^T. The capacity of any subspace is then the sum of v^T M v over an
 * orthonormal basis of it. A channel alone spans its loadings. What is lost without it is the
 * subspace that is orthogonal to all other channels, which its weights span. So no regression is
 * run again, and Gram-Schmidt on the pairs (v, M v) answers every question.
 *
 * The bias is removed as in regression.c: the floor comes off, and a jackknife over the groups
 * takes the rest. The jackknife of a difference gives its paired error. The even groups choose the
 * best channels, and the odd ones score them. */
#include "regress/worth.h"

#include "linalg/dense.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A vector that keeps less than this share of its length lies in the span of the earlier ones. */
static const double dependent = 1e-10;

/* A channel is a combination of the others unless its leverage is this close to 1. */
static const double essential = 1e-6;

/* The loadings of a constant channel are this share of its level, or less, but need not be 0. */
static const double rounding = 1e-15;

/* Added to the products of whitened states, since some rows may lack a direction. */
static const double shift = 1e-10;

typedef struct {
    rc_arena *arena;
    const rc_whitening *w;
    const rc_moments *m;
    const rc_options *options;
    rc_ratings *out;
    size_t rank, columns;

    /* Rows of `rank`, a channel's nodes together. A row of `duals` may be zero. */
    double *loadings, *duals;

    /* Of the rows in hand. A pair is a vector and then its image under M. */
    double rows, targets, total;
    double *factor, *map, *metric, *pairs, *trial;
    double *grams, *gram, *mean, *products, *coordinates, *work;
} channel_study;

/* The combinations of a channel's weights that are orthogonal to the other channels: with P the
 * products of its loadings and weights, they are the null vectors of I - P. */
static rc_status keep_essential(const channel_study *study, size_t channel) {
    size_t nodes = study->out->nodes, r = study->rank;
    double *duals = study->duals + channel * nodes * r, *p, *values, *u, *vt;
    rc_arena mark = *study->arena;
    RC_TAKE(study->arena, p, nodes, nodes);
    RC_TAKE(study->arena, values, nodes, 1);
    RC_TAKE(study->arena, u, nodes, nodes);
    RC_TAKE(study->arena, vt, nodes, nodes);
    for (size_t a = 0; a < nodes; a++)
        for (size_t b = 0; b < nodes; b++)
            p[b * nodes + a] =
                (a == b) - rc_dot(study->loadings + (channel * nodes + a) * r, duals + b * r, r);
    RC_TRY(rc_svd(p, nodes, nodes, values, u, vt));
    memcpy(study->trial, duals, nodes * r * sizeof *duals);
    memset(duals, 0, nodes * r * sizeof *duals);
    for (size_t a = 0; a < nodes; a++)
        if (values[a] < essential)
            rc_multiply(rc_row_major_buffer(duals + a * r, 1, r),
                        rc_part(rc_column_major(vt, nodes, nodes), a, 0, 1, nodes),
                        rc_row_major(study->trial, nodes, r));
    rc_arena_rewind(study->arena, mark);
    return RC_SUCCESS;
}

/* Scales each column's loadings to a largest entry of 1, and its weights to match. */
static rc_status find_vectors(const channel_study *study) {
    size_t r = study->rank, nodes = study->out->nodes;
    for (size_t i = 0; i < study->columns; i++) {
        size_t column = i % nodes * study->out->channels + i / nodes;
        for (size_t k = 0; k < r; k++)
            study->loadings[i * r + k] = study->w->loadings[k * study->columns + column];
        double size = rc_largest(study->loadings + i * r, r);
        double level = fabs(study->w->center[column]) * sqrt((double)study->w->rows);
        bool varies = size > fmax(rounding * level, DBL_MIN);
        for (size_t k = 0; k < r; k++) {
            study->loadings[i * r + k] = varies ? study->loadings[i * r + k] / size : 0;
            study->duals[i * r + k] = varies ? study->w->weights[column * r + k] * size : 0;
        }
    }
    for (size_t c = 0; r < study->columns && c < study->out->channels; c++)
        RC_TRY(keep_essential(study, c));
    return RC_SUCCESS;
}

static void set_product(rc_buffer c, rc_array a, rc_array b) {
    for (size_t i = 0; i < c.rows; i++)
        memset(&RC_AT(c, i, 0), 0, c.columns * sizeof *c.data);
    rc_multiply(c, a, b);
}

static void add(double *to, const double *from, double times, size_t count) {
    rc_multiply(rc_row_major_buffer(to, 1, count), rc_row_major(&times, 1, 1),
                rc_row_major(from, 1, count));
}

static bool is_among(uint32_t groups, size_t g) {
    return groups >> g & 1;
}

/* Sums the targets' centred products with the frame, each over its norm. */
static void sum_targets(channel_study *study, uint32_t groups) {
    const rc_moments *m = study->m;
    size_t n = study->w->frame.source.columns;
    memset(study->products, 0, m->targets * n * sizeof *study->products);
    for (size_t g = 0; g < study->w->group_count; g++)
        if (is_among(groups, g))
            add(study->products, m->products + g * m->targets * n, 1, m->targets * n);
    study->targets = 0;
    for (size_t k = 0; k < m->targets; k++) {
        double sum = 0, squares = 0;
        for (size_t g = 0; g < study->w->group_count; g++) {
            sum += is_among(groups, g) * m->sums[g * m->targets + k];
            squares += is_among(groups, g) * m->squares[g * m->targets + k];
        }
        double norm = squares - sum * sum / study->rows;
        double scale = norm > 1e-12 * squares ? 1 / sqrt(norm) : 0;
        study->targets += scale > 0;
        for (size_t i = 0; i < n; i++)
            study->products[k * n + i] =
                (study->products[k * n + i] - sum * study->mean[i]) * scale;
    }
}

/* Takes the rows of some groups, a bit for each. With R^T R the products of the whitened states
 * there, `factor` becomes R^T and `map` R^-1, which take loadings and weights to the new basis. */
static rc_status take_rows(channel_study *study, uint32_t groups) {
    size_t n = study->w->frame.source.columns, size = (n + 1) * (n + 1), r = study->rank;
    size_t targets = study->m->targets;
    rc_array whiten = rc_row_major(study->w->map, n, r);
    memset(study->grams, 0, size * sizeof *study->grams);
    for (size_t g = 0; g < study->w->group_count; g++)
        if (is_among(groups, g))
            add(study->grams, study->w->grams + g * size, 1, size);
    study->rows = study->grams[size - 1];
    if (study->rows < 3)
        return RC_FAIL(RC_ERROR_DATA, "too few distinct samples to rate the channels");
    rc_sum_grams(study->grams, 1, n, study->gram, study->mean);
    set_product(rc_row_major_buffer(study->work, n, r), rc_row_major(study->gram, n, n), whiten);
    set_product(rc_row_major_buffer(study->factor, r, r), rc_column_major(study->work, r, n),
                whiten);
    memcpy(study->map, study->factor, r * r * sizeof *study->map);
    for (double added = shift;; added *= 100) {
        for (size_t a = 0; a < r; a++)
            study->factor[a * (r + 1)] += added;
        if (rc_cholesky(study->factor, r))
            break;
        if (added > 1)
            return RC_FAIL(RC_ERROR_ILL_CONDITIONED, "the states are too ill-conditioned to rate");
        memcpy(study->factor, study->map, r * r * sizeof *study->map);
    }
    for (size_t a = 0; a < r; a++)
        memset(study->factor + a * (r + 1) + 1, 0, (r - a - 1) * sizeof *study->factor);
    memcpy(study->map, study->factor, r * r * sizeof *study->map);
    rc_invert_triangle(study->map, r);
    sum_targets(study, groups);
    set_product(rc_row_major_buffer(study->work, n, r), whiten, rc_column_major(study->map, r, r));
    set_product(rc_row_major_buffer(study->coordinates, targets, r),
                rc_row_major(study->products, targets, n), rc_row_major(study->work, n, r));
    set_product(rc_row_major_buffer(study->metric, r, r),
                rc_column_major(study->coordinates, r, targets),
                rc_row_major(study->coordinates, targets, r));
    study->total = rc_dot(study->coordinates, study->coordinates, targets * r);
    return rc_report(study->options, "rating channels", 0);
}

/* Makes a pair of length 1 from each vector. */
static void make_pairs(const channel_study *study, const double *vectors, rc_array map) {
    size_t r = study->rank;
    rc_buffer all = rc_row_major_buffer(study->pairs, study->columns, 2 * r);
    rc_buffer first = rc_buffer_part(all, 0, 0, study->columns, r);
    set_product(first, rc_row_major(vectors, study->columns, r), map);
    for (double *v = study->pairs; v < study->pairs + study->columns * 2 * r; v += 2 * r) {
        double length = sqrt(rc_dot(v, v, r)), scale = length > 0 ? 1 / length : 0;
        for (size_t k = 0; k < r; k++)
            v[k] *= scale;
    }
    set_product(rc_buffer_part(all, 0, r, study->columns, r), rc_readable(first),
                rc_row_major(study->metric, r, r));
}

static void pair_loadings(const channel_study *study) {
    make_pairs(study, study->loadings, rc_row_major(study->factor, study->rank, study->rank));
}

typedef struct {
    double raw, size; /* a capacity in the sample, and a number of directions */
} subspace;

/* Adds the first `own` pairs to a subspace, and takes their directions out of the `later` ones. */
static void extend(const channel_study *study, double *pairs, size_t own, size_t later,
                   subspace *s) {
    size_t r = study->rank;
    for (size_t a = 0; a < own; a++) {
        double *v = pairs + a * 2 * r, squares = rc_dot(v, v, r);
        size_t rest = own + later - a - 1;
        if (squares < dependent * dependent || s->size == r)
            continue;
        s->raw += rc_dot(v, v + r, r) / squares;
        s->size++;
        for (size_t b = 0; b < rest; b++)
            study->work[b] = -rc_dot(v, v + (b + 1) * 2 * r, r) / squares;
        if (rest)
            rc_multiply(rc_row_major_buffer(v + 2 * r, rest, 2 * r),
                        rc_row_major(study->work, rest, 1), rc_row_major(v, 1, 2 * r));
    }
}

static subspace span_of(const channel_study *study, size_t place) {
    size_t nodes = study->out->nodes, size = nodes * 2 * study->rank;
    subspace s = {0};
    memcpy(study->trial, study->pairs + place * size, size * sizeof *study->trial);
    extend(study, study->trial, nodes, 0, &s);
    return s;
}

static double capacity_of(const channel_study *study, subspace s) {
    if (study->options->estimator == RC_ESTIMATOR_RAW)
        return s.raw;
    double floor = fmin(s.size / (study->rows - 1), 0.99);
    return (s.raw - study->targets * floor) / (1 - floor);
}

/* Fills the capacity of each channel alone, and then what is lost without each. */
static void rate_each(const channel_study *study, double *values) {
    size_t channels = study->out->channels;
    subspace all = {study->total, (double)study->rank};
    pair_loadings(study);
    for (size_t c = 0; c < channels; c++)
        values[c] = capacity_of(study, span_of(study, c));
    make_pairs(study, study->duals, rc_column_major(study->map, study->rank, study->rank));
    for (size_t c = 0; c < channels; c++) {
        subspace own = span_of(study, c), rest = {all.raw - own.raw, all.size - own.size};
        values[channels + c] = capacity_of(study, all) - capacity_of(study, rest);
    }
}

/* Moves a channel's pairs from one place to an earlier one, and adds them to the subspace. */
static void bring_forward(const channel_study *study, size_t from, size_t to, subspace *s) {
    size_t nodes = study->out->nodes, size = nodes * 2 * study->rank,
           bytes = size * sizeof *study->pairs;
    memcpy(study->trial, study->pairs + from * size, bytes);
    memmove(study->pairs + from * size, study->pairs + to * size, bytes);
    memcpy(study->pairs + to * size, study->trial, bytes);
    extend(study, study->pairs + to * size, nodes, study->columns - (to + 1) * nodes, s);
}

/* Stops before the directions fit half of any target by chance. `moves` gets the place from which
 * each channel was brought. */
static void choose_best(const channel_study *study, size_t *moves) {
    rc_ratings *out = study->out;
    subspace s = {0};
    pair_loadings(study);
    for (size_t c = 0; c < out->channels; c++)
        out->order[c] = c;
    for (size_t k = 0; k < out->channels; out->chosen = ++k) {
        double most = -INFINITY;
        for (size_t place = k; place < out->channels; place++) {
            subspace more = span_of(study, place);
            double capacity = capacity_of(study, (subspace){s.raw + more.raw, s.size + more.size});
            moves[k] = capacity > most ? place : moves[k];
            most = fmax(most, capacity);
        }
        bring_forward(study, moves[k], k, &s);
        if (2 * s.size > study->rows)
            break;
        size_t channel = out->order[moves[k]];
        out->order[moves[k]] = out->order[k];
        out->order[k] = channel;
    }
}

static void rate_best(const channel_study *study, const size_t *moves, double *values) {
    subspace s = {0};
    pair_loadings(study);
    for (size_t k = 0; k < study->out->chosen; k++) {
        bring_forward(study, moves[k], k, &s);
        values[k] = capacity_of(study, s);
    }
}

/* Rates the best channels if `moves` is given, and otherwise each. */
static rc_status rate(channel_study *study, uint32_t groups, const size_t *moves, double *values) {
    RC_TRY(take_rows(study, groups));
    if (moves)
        rate_best(study, moves, values);
    else
        rate_each(study, values);
    return RC_SUCCESS;
}

static rc_status jackknife(channel_study *study, uint32_t groups, const size_t *moves, size_t count,
                           double *values, double *errors) {
    double *shares, *without;
    size_t used = 0;
    RC_TAKE(study->arena, shares, count, RC_MOST_GROUPS);
    RC_TAKE(study->arena, without, count, 1);
    RC_TRY(rate(study, groups, moves, values));
    double rows = study->rows;
    for (size_t g = 0; g < study->w->group_count; g++) {
        if (!is_among(groups, g))
            continue;
        RC_TRY(rate(study, groups & ~(1u << g), moves, without));
        for (size_t i = 0; i < count; i++)
            shares[i * RC_MOST_GROUPS + used] = study->rows / rows * (values[i] - without[i]);
        used++;
    }
    for (size_t i = 0; i < count; i++) {
        errors[i] = rc_standard_error(shares + i * RC_MOST_GROUPS, used);
        if (study->options->estimator != RC_ESTIMATOR_RAW)
            values[i] += rc_sum(shares + i * RC_MOST_GROUPS, used);
    }
    return RC_SUCCESS;
}

static rc_status take_room(channel_study *study) {
    size_t n = study->w->frame.source.columns, r = study->rank;
    RC_TAKE(study->arena, study->loadings, study->columns, r);
    RC_TAKE(study->arena, study->duals, study->columns, r);
    RC_TAKE(study->arena, study->factor, r, r);
    RC_TAKE(study->arena, study->map, r, r);
    RC_TAKE(study->arena, study->metric, r, r);
    RC_TAKE(study->arena, study->pairs, study->columns, 2 * r);
    RC_TAKE(study->arena, study->trial, study->out->nodes, 2 * r);
    RC_TAKE(study->arena, study->grams, n + 1, n + 1);
    RC_TAKE(study->arena, study->gram, n, n);
    RC_TAKE(study->arena, study->mean, n, 1);
    RC_TAKE(study->arena, study->products, study->m->targets, n);
    RC_TAKE(study->arena, study->coordinates, study->m->targets, r);
    RC_TAKE(study->arena, study->work, study->columns, r);
    return RC_SUCCESS;
}

rc_status rc_rate(rc_arena *arena, const rc_whitening *whitening, const rc_moments *moments,
                  const rc_options *options, rc_ratings *ratings) {
    const uint32_t even = 0x55555555;
    size_t channels = ratings->channels, bytes = channels * sizeof(double), *moves;
    channel_study study = {
        arena, whitening, moments, options, ratings, whitening->rank, channels * ratings->nodes};
    double *values, *errors;
    if (!whitening->rank || !moments->targets)
        return RC_SUCCESS;
    RC_TRY(take_room(&study));
    RC_TAKE(arena, values, channels, 2);
    RC_TAKE(arena, errors, channels, 2);
    RC_TAKE(arena, moves, channels, 1);
    RC_TRY(find_vectors(&study));
    RC_TRY(jackknife(&study, UINT32_MAX, NULL, 2 * channels, values, errors));
    memcpy(ratings->lists[RC_WORTH_ALONE], values, bytes);
    memcpy(ratings->lists[RC_WORTH_ALONE_ERROR], errors, bytes);
    memcpy(ratings->lists[RC_WORTH_LOST], values + channels, bytes);
    memcpy(ratings->lists[RC_WORTH_LOST_ERROR], errors + channels, bytes);
    RC_TRY(take_rows(&study, even));
    choose_best(&study, moves);
    return jackknife(&study, ~even, moves, ratings->chosen, ratings->lists[RC_WORTH_BEST],
                     ratings->lists[RC_WORTH_BEST_ERROR]);
}
