/* The paper walks six nested loops, from simple targets to complex ones, and leaves a loop when it
 * finds nothing. Here the innermost loop, over the delay, is never left early: a scan serves all of
 * a shape's delays at once, so a silent stretch or a damped oscillation hides nothing. The other
 * loops become two moves:
 *
 * - Widening adds every shape of a degree up to some span, four times as many each time. Degrees 1
 *   to 9 are widened twice whatever they hold, so a missing degree does not end the search. After
 *   that a degree goes on while it pays or is cheap (but is then only screened), and opens the next
 * one of its parity.
 * - Following adds the shapes that differ from an accepted one by one step in a delay or by a
 *   channel and, if it is strong, those with one or two more factors. */
#include "estimate/search.h"

#include <math.h>
#include <string.h>

enum {
    ALWAYS_TRIED = 9,   /* degrees; the probe has a few simple targets of the higher ones */
    SURE_DEGREES = 3,   /* are widened like one whose parity has paid: most systems have them */
    FIRST_SHAPES = 64,  /* of a degree in its first widening */
    LEAST_SHAPES = 8,   /* in that widening, however long the reach: half a scan's group */
    LEAST_DELAYS = 8,   /* of the widest shape in a later one */
    FIRST_SHARE = 5,    /* all first widenings together take one part in this many of the budget */
    MOST_WIDENINGS = 6, /* the last has 65,536 shapes, which the default budget barely affords */
    /* With many channels, the products within one step already exceed a widening's quota. A
     * promising degree may then take this many times their number more at each widening, which
     * lets its factors lie a step or two apart. */
    STEPS_A_WIDENING = 15,
    /* Products with more factors hold less than their parent, so they are tried only if it passed
     * its test this many times over. */
    STRONG = 4
};

static void learn(rc_search *search, rc_terms terms) {
    for (const rc_term *term = terms.list; term && term < terms.list + terms.count; term++) {
        rc_entry *entry = &search->pool->entries[term->entry];
        size_t d = term->shape.degree;
        entry->longest =
            (uint32_t)rc_max(entry->longest, term->delay + rc_shape_span(&term->shape));
        entry->capacity += term->capacity;
        search->degrees[d].found = true;
        search->degrees[d].longest = rc_max(search->degrees[d].longest, entry->longest);
        if (entry->widening && entry->widening == search->degrees[d].widenings)
            search->degrees[d].gain += term->capacity;
    }
}

void rc_search_learn(rc_search *search, rc_terms fitted, rc_terms others) {
    for (size_t d = 1; d <= RC_MOST_DEGREE; d++)
        search->degrees[d].gain = 0;
    for (size_t i = 0; i < search->pool->count; i++)
        search->pool->entries[i].capacity = 0;
    learn(search, fitted);
    learn(search, others);
}

/* A quarter past an accepted delay, and a few steps: enough to see a memory fade. Rounding lets
 * shapes share a transform. */
static size_t beyond(const rc_search *search, size_t longest) {
    return rc_min(rc_round_up(longest + longest / 4 + 4, 8), search->reach);
}

/* Beyond the accepted targets of a degree, or of the nearest lower one that has any. */
static size_t reach_of(const rc_search *search, size_t degree) {
    while (degree && !search->degrees[degree].found)
        degree--;
    return degree ? beyond(search, search->degrees[degree].longest) : search->reach;
}

/* The most targets that one product of factors adds. */
static double each_shape(const rc_search *search, size_t reach) {
    return (reach + 1.0) * (search->pool->carriers + 1.0);
}

static bool affords(rc_search *search, double targets) {
    bool within = (double)search->pool->targets + targets <= (double)search->budget;
    search->over_budget |= !within;
    return within;
}

/* Adds a shape with one unit of degree taken from factor `from`, unless that is SIZE_MAX, and with
 * the extra factors, whose delays count from one step before the shape's. It reaches somewhat
 * past the delays at which its parent was accepted. */
static rc_status add_variant(rc_search *search, const rc_entry *parent, size_t from,
                             const rc_factor *extra, size_t extras) {
    rc_factor factors[RC_MOST_DEGREE + 2];
    rc_shape shape = parent->shape;
    size_t degree = shape.degree + extras - (from != SIZE_MAX);
    size_t reach = beyond(search, parent->longest);
    for (size_t i = 0; i < shape.count; i++) {
        factors[i] = shape.factors[i];
        factors[i].delay++;
        factors[i].degree -= i == from;
    }
    memcpy(factors + shape.count, extra, extras * sizeof *extra);
    if (degree > RC_SEARCH_DEGREES || !affords(search, each_shape(search, reach)))
        return RC_SUCCESS;
    return rc_pool_add(search->pool, factors, shape.count + extras, reach);
}

static rc_factor unit_at(rc_factor factor, int step) {
    return (rc_factor){factor.channel, factor.delay + (uint32_t)(1 + step), 1};
}

/* One unit of a factor's degree moves by a step in time, or to another channel. */
static rc_status add_neighbours(rc_search *search, const rc_entry *parent) {
    rc_shape shape = parent->shape;
    for (size_t i = 0; i < shape.count; i++) {
        rc_factor earlier = unit_at(shape.factors[i], 1), later = unit_at(shape.factors[i], -1);
        RC_TRY(add_variant(search, parent, i, &earlier, 1));
        RC_TRY(add_variant(search, parent, i, &later, 1));
        rc_factor beside = unit_at(shape.factors[i], 0);
        for (beside.channel = 0; beside.channel < search->pool->channels; beside.channel++)
            RC_TRY(add_variant(search, parent, i, &beside, 1));
    }
    return RC_SUCCESS;
}

/* Two more units of degree keep the parity, as an odd nonlinearity does. One more is tried where
 * the other parity has shown itself. */
static rc_status add_children(rc_search *search, const rc_entry *parent) {
    rc_shape shape = parent->shape;
    for (size_t i = 0; i < shape.count; i++)
        for (size_t j = i; j < shape.count; j++) {
            rc_factor pair[] = {unit_at(shape.factors[i], 0), unit_at(shape.factors[j], 0)};
            if (i == j && search->degrees[shape.degree + 1].found)
                RC_TRY(add_variant(search, parent, SIZE_MAX, pair, 1));
            RC_TRY(add_variant(search, parent, SIZE_MAX, pair, 2));
        }
    return RC_SUCCESS;
}

rc_status rc_search_follow(rc_search *search, rc_terms terms) {
    rc_pool *pool = search->pool;
    for (const rc_term *term = terms.list; term && term < terms.list + terms.count; term++) {
        rc_entry *entry = &pool->entries[term->entry];
        if (entry->capacity < search->resolution) {
            search->unresolved = true;
            continue;
        }
        uint8_t had = entry->generations;
        uint8_t wanted = term->score.value > STRONG * term->score.threshold ? 2 : 1;
        size_t reach = beyond(search, 2 * (size_t)entry->longest);
        /* A memory that reaches the last eighth of a shape's delays may go on. */
        bool at_the_edge = 8 * (term->delay + 1) > 7 * entry->shape.delays;
        if (at_the_edge && affords(search, (double)reach))
            rc_pool_extend(pool, entry, reach);
        entry->generations = had > wanted ? had : wanted;
        rc_entry parent = *entry; /* entries move as the pool grows */
        if (had < 1)
            RC_TRY(add_neighbours(search, &parent));
        if (had < 2 && wanted == 2)
            RC_TRY(add_children(search, &parent));
    }
    return RC_SUCCESS;
}

/* The shapes that span at most `span` steps are the targets within it that have a delay of 0. */
static double count_shapes(const rc_pool *pool, size_t degree, size_t span) {
    return rc_count_targets(pool, degree, span + 1) - rc_count_targets(pool, degree, span);
}

/* The widest span at which a degree has at most `quota` shapes. */
static size_t span_for(const rc_search *search, size_t degree, double quota) {
    size_t span = 0;
    for (size_t step = rc_power_of_two(search->reach + 1); step && degree > 1; step /= 2)
        if (span + step <= search->reach &&
            count_shapes(search->pool, degree, span + step) <= quota)
            span += step;
    return span;
}

/* With many channels, even the shapes of one moment are too many for the high degrees. Until a
 * lower degree gives cause, those get each channel's own polynomial only. */
static rc_status add_own_polynomials(rc_search *search, size_t degree, size_t reach) {
    for (size_t c = 0; c < search->pool->channels && affords(search, each_shape(search, reach));
         c++)
        RC_TRY(rc_pool_add(search->pool, &(rc_factor){(uint32_t)c, 0, (uint32_t)degree}, 1, reach));
    return RC_SUCCESS;
}

/* A widening that only the spare effort pays for is passed over if it does not fit. */
static rc_status widen_degree(rc_search *search, size_t degree, rc_pool *trials) {
    rc_pool *pool = search->pool;
    size_t widenings = search->degrees[degree].widenings;
    bool on_trial = widenings && search->degrees[degree].gain <= search->worthwhile;
    bool on_spare_effort = on_trial && widenings >= 2;
    double least = count_shapes(pool, degree, 0), quota = (double)(FIRST_SHAPES << 2 * widenings);
    double portion = (double)search->budget / (FIRST_SHARE * ALWAYS_TRIED); /* in targets */
    if (!widenings)
        quota = fmax(fmin(quota, portion / (search->reach + 1.0)), LEAST_SHAPES);
    bool promising = degree <= SURE_DEGREES || search->degrees[degree - 2].found;
    size_t span =
        span_for(search, degree,
                 promising ? fmax(quota, least * (1 + STEPS_A_WIDENING * widenings)) : quota);
    size_t reach =
        widenings ? rc_min(rc_max(reach_of(search, degree), span + LEAST_DELAYS), search->reach)
                  : search->reach;
    double shapes = count_shapes(pool, degree, span);
    /* Only the few sure degrees come here, so each can take a larger portion. */
    if (degree > 1 && shapes > quota && !widenings)
        reach = rc_min(reach, (size_t)(SURE_DEGREES * portion / shapes));
    if (on_trial)
        reach = rc_min(reach, span + search->trial_delays);
    double targets = shapes * (reach + 1.0 - span) + rc_count_targets(pool, degree, span);
    if (on_spare_effort && (pool->count + search->trial_shapes + shapes > search->spare_shapes ||
                            2 * (pool->targets + trials->targets + targets) > search->budget))
        return RC_SUCCESS;
    search->degrees[degree].widenings++;
    RC_TRY(add_own_polynomials(search, degree, search->reach));
    if (degree == 1)
        return rc_pool_add_all(pool, 1, 0, search->reach);
    if (!promising && shapes > quota)
        return RC_SUCCESS;
    if (!on_trial)
        return affords(search, trials->targets + targets)
                   ? rc_pool_add_all(pool, degree, span, reach)
                   : RC_SUCCESS;
    if (pool->targets + trials->targets + targets > search->budget)
        return RC_SUCCESS;
    search->trial_shapes += (size_t)shapes;
    return rc_pool_add_all(trials, degree, span, reach);
}

void rc_search_credit(rc_search *search, size_t first) {
    for (rc_entry *entry = search->pool->entries + first;
         entry < search->pool->entries + search->pool->count; entry++)
        entry->widening = (uint8_t)search->degrees[entry->shape.degree].widenings;
}

rc_status rc_search_widen(rc_search *search, rc_pool *trials) {
    size_t first = search->pool->count;
    for (size_t d = 1; d <= RC_SEARCH_DEGREES; d++) {
        bool open = d <= ALWAYS_TRIED || search->degrees[d - 2].found;
        if (open && search->degrees[d].widenings < MOST_WIDENINGS)
            RC_TRY(widen_degree(search, d, trials));
    }
    rc_search_credit(search, first);
    return RC_SUCCESS;
}
