/* The rank is the sum, over the different poles, of the rank of their rows of C. The thresholds are
 * those of staircase.h, with the distance between two poles for a link. But equal numbers are
 * stored alike, so coarse storage only widens the interval: the rank joins poles at double
 * precision, or at a resolution that was stated. */
#include "linear/layer.h"

#include "linear/errors.h"
#include "linear/exact_poles.h"
#include "linear/modes.h"
#include "linear/staircase.h"
#include "system/diagonal.h"

#include <string.h>

/* What counts as no difference. */
typedef struct {
    double relative, absolute; /* between two keys */
    double angle;              /* between a row of C and those before it */
    double speck;              /* between a weight and zero, relative to its channel's largest */
} tolerance;

typedef struct {
    size_t n, channels;
    bool wraps;           /* an imaginary part of pi is as real as one of 0 */
    double complex *keys; /* equal where the poles are; conjugates are told by `lower` alone */
    double *sizes;        /* that their rounding is relative to */
    bool *lower;
    rc_ranked *sorted; /* along a slanted line, which few poles share a place on */
    const double complex *weights;
    double *scales; /* of the channels */

    size_t *firsts; /* of each mode: one of its cluster, the same for all */
    bool *real;     /* of each cluster: it holds its conjugates */
    bool *kept;
    rc_ranked *groups;
    double complex *rows;
} modes;

static const double slant = 0.618; /* any value gives the same clusters, and an odd one soonest */

static size_t first_of(size_t *firsts, size_t i) {
    while (firsts[i] != i)
        i = firsts[i] = firsts[firsts[i]];
    return i;
}

static double distance_to_conjugate(const modes *m, size_t i) {
    double height = cimag(m->keys[i]);
    return 2 * (m->wraps ? fmin(height, M_PI - height) : height);
}

static void find_clusters(modes *m, tolerance t) {
    for (size_t i = 0; i < m->n; i++) {
        m->firsts[i] = i;
        m->real[i] = false;
    }
    for (size_t k = 0; k < m->n; k++) {
        size_t i = m->sorted[k].index;
        double near = t.relative * m->sizes[i] + t.absolute;
        for (size_t l = k; l-- && m->sorted[k].key - m->sorted[l].key <= 2 * near;) {
            size_t j = m->sorted[l].index;
            if (cabs(m->keys[i] - m->keys[j]) <= near)
                m->firsts[first_of(m->firsts, i)] = first_of(m->firsts, j);
            if (m->keys[i] == m->keys[j] && m->sizes[i] <= m->sizes[j])
                break;
        }
    }
    for (size_t i = 0; i < m->n; i++)
        m->real[m->firsts[i] = first_of(m->firsts, i)] |=
            distance_to_conjugate(m, i) <= t.relative * m->sizes[i] + t.absolute;
}

/* Whether mode i's row adds a direction to the first `count` of `rows`. If so, it is the next. */
static bool adds_direction(modes *m, size_t i, size_t count, tolerance t) {
    size_t width = m->channels;
    double complex *row = m->rows + count * width;
    double largest = 0, squares = 0;
    for (size_t j = 0; j < width; j++) {
        row[j] = m->weights[i * width + j] / m->scales[j];
        row[j] = cabs(row[j]) > t.speck ? row[j] : 0;
        largest = fmax(largest, cabs(row[j]));
    }
    if (count == width || largest == 0)
        return false;
    for (size_t j = 0; j < width; j++)
        row[j] /= largest;
    for (size_t k = 0; k < count; k++) {
        const double complex *earlier = m->rows + k * width;
        double complex share = 0;
        for (size_t j = 0; j < width; j++)
            share += conj(earlier[j]) * row[j];
        for (size_t j = 0; j < width; j++)
            row[j] -= share * earlier[j];
    }
    for (size_t j = 0; j < width; j++)
        squares += rc_squared(row[j]);
    if (count && sqrt(squares) <= t.angle)
        return false;
    for (size_t j = 0; j < width; j++)
        row[j] /= sqrt(squares);
    return true;
}

/* Sets the clusters and `kept`, and returns the rank. */
static size_t count_modes(modes *m, tolerance t) {
    find_clusters(m, t);
    for (size_t i = 0; i < m->n; i++)
        m->groups[i] = (rc_ranked){2.0 * m->firsts[i] + (m->lower[i] && !m->real[m->firsts[i]]), i};
    rc_sort_ranked(m->groups, m->n);
    size_t rank = 0;
    for (size_t k = 0, count = 0; k < m->n; k++) {
        size_t i = m->groups[k].index;
        count = k && m->groups[k].key == m->groups[k - 1].key ? count : 0;
        m->kept[i] = adds_direction(m, i, count, t);
        count += m->kept[i];
        rank += m->kept[i];
    }
    return rank;
}

/* Half the least distance between two poles that are kept apart. */
static double least_distance(const modes *m) {
    double least = INFINITY;
    for (size_t k = 0; k < m->n; k++) {
        size_t i = m->sorted[k].index;
        if (!m->kept[i])
            continue;
        if (!m->real[m->firsts[i]])
            least = fmin(least, distance_to_conjugate(m, i));
        for (size_t l = k; l-- && m->sorted[k].key - m->sorted[l].key <= 2 * least;) {
            size_t j = m->sorted[l].index;
            if (m->kept[j] && m->firsts[j] != m->firsts[i])
                least = fmin(least, cabs(m->keys[i] - m->keys[j]));
        }
    }
    return least / 2;
}

static rc_status start_modes(rc_arena *arena, const rc_layer *layer, const rc_recipe *recipe,
                             size_t channels, modes *m) {
    size_t n = layer->states;
    *m = (modes){n, channels, layer->held, .weights = layer->weights};
    RC_TAKE(arena, m->keys, n, 1);
    RC_TAKE(arena, m->sizes, n, 1);
    RC_TAKE(arena, m->lower, n, 1);
    RC_TAKE(arena, m->sorted, n, 1);
    RC_TAKE(arena, m->scales, channels, 1);
    RC_TAKE(arena, m->firsts, n, 1);
    RC_TAKE(arena, m->real, n, 1);
    RC_TAKE(arena, m->kept, n, 1);
    RC_TAKE(arena, m->groups, n, 1);
    RC_TAKE(arena, m->rows, channels + 1, channels);
    for (size_t i = 0; i < n; i++) {
        double complex key = layer->values[i] * (m->wraps ? recipe->step : 1);
        double height = m->wraps ? remainder(cimag(key), 2 * M_PI) : cimag(key);
        m->sizes[i] = cabs(key);
        m->lower[i] = height < 0;
        m->keys[i] = creal(key) + I * fabs(height);
        m->sorted[i] = (rc_ranked){creal(key) + slant * fabs(height), i};
    }
    rc_sort_ranked(m->sorted, n);
    for (size_t i = 0; i < n * channels; i++)
        m->scales[i % channels] = fmax(m->scales[i % channels], fmax(cabs(m->weights[i]), DBL_MIN));
    return RC_SUCCESS;
}

static tolerance at_clarity(double clarity, double of_matrix, double of_weights, double norm) {
    return (tolerance){clarity * RC_JOLT_FACTOR * of_matrix, clarity * RC_LEAST_JOLT * norm,
                       clarity * (RC_JOLT_FACTOR * of_weights + RC_LEAST_JOLT)};
}

/* Leaves the modes as the rank has them, and marks in `exactly` those that the exact rank counts.
 */
static void find_rank(modes *m, const rc_linear_form *form, const rc_options *options,
                      bool *exactly, rc_rank *rank) {
    rc_resolution of_matrix, of_weights;
    rc_form_resolutions(form, options, &of_matrix, &of_weights);
    double norm = rc_largest(m->sizes, m->n), fine = fmax(options->resolution, DBL_EPSILON / 2);
    double gap = rc_gap_clarity(RC_JOLT_FACTOR * fine + RC_LEAST_JOLT);
    tolerance none = {.angle = RC_LAST_BITS};
    tolerance doubt =
        at_clarity(RC_FIRM_CLARITY, rc_coarsest(of_matrix), rc_coarsest(of_weights), norm);
    doubt.speck = RC_SPECK;
    rank->resolution = fmax(rc_coarsest(of_matrix), rc_coarsest(of_weights));
    rank->high = count_modes(m, none);
    memcpy(exactly, m->kept, m->n * sizeof *exactly);
    rank->low = count_modes(m, doubt);
    size_t firm = count_modes(m, at_clarity(gap, fine, fine, norm));
    rank->value = count_modes(m, at_clarity(RC_ROUNDING_CLARITY, fine, fine, norm));
    if (rank->value != firm)
        rank->value = count_modes(m, none);
    rank->low = rc_min(rank->low, rank->value);
    rank->high = rc_max(rank->high, rank->value);
    rank->margin = rank->value ? fmin(least_distance(m) / norm, 1) : 0;
}

static rc_status take_weights(rc_arena *arena, const rc_linear_form *form, rc_layer *layer) {
    const rc_recipe *r = &form->recipe;
    size_t channels = form->weights.columns;
    RC_TAKE(arena, layer->weights, layer->states, channels);
    for (size_t i = 0, size = 0; i < layer->states; i += size) {
        size = rc_block_size(layer->values[i]);
        double complex gain = r->drive;
        if (r->step > 0)
            gain *= r->step * rc_sampled_gain(r->rule, r->step * layer->values[i]);
        for (size_t j = 0; j < channels; j++) {
            double across = size == 2 ? RC_AT(form->weights, i + 1, j) : 0;
            double complex weight = gain * (RC_AT(form->weights, i, j) + I * across);
            layer->weights[(i + size - 1) * channels + j] = conj(weight);
            layer->weights[i * channels + j] = weight;
        }
    }
    return RC_SUCCESS;
}

static bool has_weights(const modes *m, size_t i) {
    return rc_largest((const double *)(m->weights + i * m->channels), 2 * m->channels) > 0;
}

rc_status rc_layer_of(rc_arena *arena, const rc_system *system, const rc_options *options,
                      rc_layer *layer) {
    rc_linear_form form;
    *layer = (rc_layer){0};
    RC_TRY(rc_linear_form_of(arena, system, &form));
    size_t n = form.matrix.size;
    RC_TRY(rc_check_count(n, RC_MOST_STATES, "states"));
    RC_TRY(rc_diagonal_of(arena, &form.matrix, &layer->values));
    if (!layer->values || form.recipe.gain == 0)
        return RC_SUCCESS;
    layer->states = n;
    layer->held = form.recipe.step > 0 && form.recipe.rule == RC_RULE_HOLD;
    modes m;
    bool *exactly;
    RC_TAKE(arena, exactly, n, 1);
    RC_TAKE(arena, layer->poles, n, 1);
    RC_TAKE(arena, layer->missed, n, 1);
    RC_TRY(take_weights(arena, &form, layer));
    RC_TRY(start_modes(arena, layer, &form.recipe, system->channels, &m));
    find_rank(&m, &form, options, exactly, &layer->rank);
    layer->kept = m.kept;

    for (size_t i = 0, missed = 0; i < n; i++) {
        size_t first = m.firsts[i];
        double complex own = rc_pole_at(&form.recipe, layer->values[i]);
        double complex shared = rc_pole_at(&form.recipe, layer->values[first]);
        shared = m.lower[i] == m.lower[first] ? shared : conj(shared);
        layer->poles[i] = m.real[first] ? creal(shared) : shared;
        layer->radius = fmax(layer->radius, cabs(own));
        double moved =
            cabs(own - layer->poles[i]) + DBL_EPSILON * cabs(own) * (m.wraps ? 1 + m.sizes[i] : 1);
        layer->error = hypot(layer->error, moved);
        rc_miss cause = exactly[i]           ? RC_MISS_ROUNDING
                        : has_weights(&m, i) ? RC_MISS_REPEATED
                                             : RC_MISS_UNCONNECTED;
        if (!m.kept[i])
            layer->missed[missed++] = rc_mode_at(own, cause);
    }
    return RC_SUCCESS;
}
