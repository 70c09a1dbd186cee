#include "estimate/pool.h"

#include <string.h>

/* Counts of products by total degree, as the coefficients of a power series. */
typedef struct {
    double of[RC_MOST_DEGREE + 1];
} counts;

static counts combine(const counts *a, const counts *b, size_t degree) {
    counts both = {{0}};
    for (size_t i = 0; i <= degree; i++)
        for (size_t j = 0; i + j <= degree; j++)
            both.of[i + j] += a->of[i] * b->of[j];
    return both;
}

double rc_count_targets(const rc_pool *pool, size_t degree, size_t delays) {
    counts step = {{1}}, all = {{1}};
    for (size_t c = 0; c < pool->channels; c++) {
        counts channel = {{0}};
        for (size_t k = 0; k <= rc_min(pool->basis[c].degrees, degree); k++)
            channel.of[k] = 1;
        step = combine(&step, &channel, degree);
    }
    for (; delays; delays /= 2) {
        if (delays % 2)
            all = combine(&all, &step, degree);
        if (delays > 1)
            step = combine(&step, &step, degree);
    }
    return all.of[degree] * (pool->carriers + 1.0);
}

static bool precedes(rc_factor a, rc_factor b) {
    return a.delay != b.delay ? a.delay < b.delay : a.channel < b.channel;
}

static rc_shape canonical(rc_factor *factors, size_t count) {
    rc_shape shape = {.factors = factors};
    for (size_t i = 0; i < count; i++) {
        rc_factor next = factors[i];
        size_t at = 0;
        while (at < shape.count && precedes(factors[at], next))
            at++;
        shape.degree += next.degree;
        if (at < shape.count && !precedes(next, factors[at])) {
            factors[at].degree += next.degree;
        } else if (next.degree) {
            memmove(factors + at + 1, factors + at, (shape.count++ - at) * sizeof *factors);
            factors[at] = next;
        }
    }
    for (size_t i = shape.count; i--;)
        factors[i].delay -= factors[0].delay;
    return shape;
}

/* The slot that holds a shape, or the empty one where it belongs. */
static uint32_t *slot_of(const rc_pool *pool, const rc_shape *shape) {
    uint64_t hash = (uint64_t)shape->carrier << 56;
    for (const rc_factor *f = shape->factors; f < shape->factors + shape->count; f++)
        hash = (hash ^ (hash >> 29) ^
                ((uint64_t)f->channel << 40 | (uint64_t)f->delay << 8 | f->degree)) *
               0x9E3779B97F4A7C15;
    for (size_t at = hash >> 32;; at++) {
        uint32_t *slot = &pool->slots[at & (pool->slot_count - 1)];
        const rc_shape *held = *slot ? &pool->entries[*slot - 1].shape : NULL;
        if (!held || (held->count == shape->count && held->carrier == shape->carrier &&
                      !memcmp(held->factors, shape->factors, shape->count * sizeof(rc_factor))))
            return slot;
    }
}

static rc_status make_room(rc_pool *pool, size_t factors) {
    if (pool->spare_count < factors) {
        pool->spare_count = pool->count + 256;
        RC_TAKE(pool->arena, pool->spare_factors, pool->spare_count, 1);
    }
    if (pool->count == pool->room) {
        RC_GROW(pool->arena, pool->entries, pool->room, pool->count + 64);
        pool->slot_count = rc_power_of_two(2 * pool->room);
        RC_TAKE(pool->arena, pool->slots, pool->slot_count, 1);
        for (size_t i = 0; i < pool->count; i++)
            *slot_of(pool, &pool->entries[i].shape) = (uint32_t)i + 1;
    }
    return RC_SUCCESS;
}

void rc_pool_extend(rc_pool *pool, rc_entry *entry, size_t reach) {
    size_t covered = rc_shape_span(&entry->shape) + entry->shape.delays;
    size_t more = reach >= covered ? reach + 1 - covered : 0;
    entry->shape.delays += (uint32_t)more;
    pool->targets += more;
    pool->targets_by_degree[entry->shape.degree] += more;
}

static rc_status insert(rc_pool *pool, rc_shape shape, size_t reach) {
    RC_TRY(make_room(pool, shape.count));
    uint32_t *slot = slot_of(pool, &shape);
    if (*slot)
        return RC_SUCCESS;
    shape.factors = memcpy(pool->spare_factors, shape.factors, shape.count * sizeof(rc_factor));
    pool->spare_factors += shape.count;
    pool->spare_count -= shape.count;
    pool->entries[pool->count] = (rc_entry){.shape = shape};
    rc_pool_extend(pool, &pool->entries[pool->count], reach);
    *slot = (uint32_t)++pool->count;
    return RC_SUCCESS;
}

rc_status rc_pool_add(rc_pool *pool, rc_factor *factors, size_t count, size_t reach) {
    rc_shape shape = canonical(factors, count);
    bool exists = rc_shape_span(&shape) <= reach;
    for (size_t i = 0; i < shape.count; i++)
        exists &= factors[i].degree <= pool->basis[factors[i].channel].degrees;
    for (size_t k = 0; exists && k <= pool->carriers; k++) {
        shape.carrier = k ? (uint32_t)(pool->channels + k - 1) : 0;
        RC_TRY(insert(pool, shape, reach));
    }
    return RC_SUCCESS;
}

size_t rc_pool_find(const rc_pool *pool, rc_factor *factors, size_t count) {
    rc_shape shape = canonical(factors, count);
    return *slot_of(pool, &shape) - 1;
}

rc_status rc_pool_cover(rc_pool *pool, const rc_shape *shape, size_t reach) {
    rc_factor factors[RC_MOST_DEGREE];
    memcpy(factors, shape->factors, shape->count * sizeof *factors);
    size_t count = canonical(factors, shape->count).count;
    RC_TRY(rc_pool_add(pool, factors, count, reach));
    rc_pool_extend(pool, &pool->entries[rc_pool_find(pool, factors, count)], reach);
    return RC_SUCCESS;
}

typedef struct {
    rc_pool *pool;
    size_t variables, most_degree, reach; /* a variable is a channel at a delay */
    rc_factor factors[RC_MOST_DEGREE];
} enumeration;

/* Spends the remaining degree on the variables from `from` on, after `count` factors. */
static rc_status enumerate(enumeration *e, size_t count, size_t from, size_t remaining) {
    size_t channels = e->pool->channels, end = count ? e->variables : channels;
    if (!remaining) {
        rc_factor factors[RC_MOST_DEGREE];
        return rc_pool_add(e->pool, memcpy(factors, e->factors, count * sizeof *factors), count,
                           e->reach);
    }
    for (size_t v = from; v < end && (e->variables - v) * e->most_degree >= remaining; v++)
        for (size_t k = rc_min(remaining, e->pool->basis[v % channels].degrees); k; k--) {
            e->factors[count] =
                (rc_factor){(uint32_t)(v % channels), (uint32_t)(v / channels), (uint32_t)k};
            RC_TRY(enumerate(e, count + 1, v + 1, remaining - k));
        }
    return RC_SUCCESS;
}

rc_status rc_pool_add_all(rc_pool *pool, size_t degree, size_t span, size_t reach) {
    enumeration e = {.pool = pool, .variables = (span + 1) * pool->channels, .reach = reach};
    for (size_t c = 0; c < pool->channels; c++)
        e.most_degree = rc_max(e.most_degree, pool->basis[c].degrees);
    return enumerate(&e, 0, 0, degree);
}

rc_status rc_check_window(const rc_pool *pool, const rc_options *options) {
    double targets = 0;
    for (size_t d = 0; d < options->degrees; d++)
        targets += rc_count_targets(pool, d + 1, options->max_delays[d] + 1);
    if (!(targets <= RC_MOST_TARGETS))
        return RC_FAIL(RC_ERROR_LIMIT,
                       "the window holds %.3g targets; the limit is %d. Shorten the delays of the "
                       "high degrees, or leave the window out to search",
                       targets, RC_MOST_TARGETS);
    return RC_SUCCESS;
}

rc_status rc_pool_add_window(rc_pool *pool, const rc_options *options) {
    RC_TRY(rc_check_window(pool, options));
    for (size_t d = 0; d < options->degrees; d++)
        RC_TRY(rc_pool_add_all(pool, d + 1, options->max_delays[d], options->max_delays[d]));
    return RC_SUCCESS;
}

size_t rc_product_reach(const rc_options *options) {
    return !options->degrees ? RC_MOST_LAGS : options->degrees > 1 ? rc_window_reach(options) : 0;
}

size_t rc_window_reach(const rc_options *options) {
    size_t reach = 0;
    for (size_t d = 0; d < options->degrees; d++)
        reach = rc_max(reach, options->max_delays[d]);
    return reach;
}
