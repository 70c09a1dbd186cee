/* The set of shapes whose targets an IPC estimate evaluates. */
#ifndef RC_ESTIMATE_POOL_H
#define RC_ESTIMATE_POOL_H

#include "base/arena.h"
#include "base/options.h"
#include "kernels/targets.h"

typedef struct rc_entry {
    rc_shape shape;      /* first, so that a pointer to it leads back to the entry */
    uint32_t scanned;    /* how many delays its last scan covered */
    double coarseness;   /* of the residual at that scan */
    uint32_t longest;    /* the search's: the longest delay at which it was accepted */
    double capacity;     /* the search's: the sum of its accepted targets */
    uint8_t widening;    /* the search's: which widening added it, from 1, or 0 */
    uint8_t generations; /* the search's: 1 once its neighbours are in, 2 with its children */
} rc_entry;

typedef struct rc_pool {
    rc_arena *arena;
    const rc_polynomials *basis;
    size_t channels;
    size_t
        carriers; /* they follow the channels in the basis; each shape comes with each, and none */
    rc_entry *entries; /* they move as the pool grows; their factors do not */
    size_t count, room;
    size_t targets, targets_by_degree[RC_MOST_DEGREE + 1];
    rc_factor *spare_factors;
    size_t spare_count;
    uint32_t *slots; /* a hash table of entries, counted from 1 */
    size_t slot_count;
} rc_pool;

/* How many targets of a degree have delays below `delays`. */
double rc_count_targets(const rc_pool *pool, size_t degree, size_t delays);

/* Adds a shape with its targets up to delay `reach`, unless it is there already, or reaches
 * further, or uses a polynomial that does not exist. The factors may come in any order, repeat a
 * variable, have degree 0 and all be delayed; they are spoilt. */
rc_status rc_pool_add(rc_pool *pool, rc_factor *factors, size_t count, size_t reach);

/* The entry with these factors and no carrier, which must be there. They are spoilt. */
size_t rc_pool_find(const rc_pool *pool, rc_factor *factors, size_t count);

/* Adds a shape, or extends it, so that its targets go up to delay `reach`. Its factors may come in
 * any order and all be delayed, but must exist and lie within the reach. */
rc_status rc_pool_cover(rc_pool *pool, const rc_shape *shape, size_t reach);

/* Adds every shape of a degree that spans at most `span` steps. */
rc_status rc_pool_add_all(rc_pool *pool, size_t degree, size_t span, size_t reach);

/* Extends an entry's targets to delay `reach`. */
void rc_pool_extend(rc_pool *pool, rc_entry *entry, size_t reach);

/* Refuses the window of the options if it holds too many targets. */
rc_status rc_check_window(const rc_pool *pool, const rc_options *options);

/* Checks the window of the options, and adds it. */
rc_status rc_pool_add_window(rc_pool *pool, const rc_options *options);

/* The longest delay in the window of the options. */
size_t rc_window_reach(const rc_options *options);

/* How far back the targets can reach, or 0 if none of them is a product. */
size_t rc_product_reach(const rc_options *options);

#endif
