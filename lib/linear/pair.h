/* The pair (A, C) of a linear system, with its states sorted along the graph of A. */
#ifndef RC_LINEAR_PAIR_H
#define RC_LINEAR_PAIR_H

#include "linear/resolution.h"
#include "system/parts.h"

/* W is block upper triangular, with a block for each strongly connected component. The states that
 * a path from a channel leads to come first. */
typedef struct rc_pair {
    size_t states, channels, connected;
    rc_array matrix, weights; /* W and V; their columns are contiguous */
    rc_recipe recipe;
    rc_resolution matrix_resolution, weight_resolution;
    const size_t *order;  /* state i is the system's state order[i] */
    const size_t *blocks; /* the size of the block that starts at a state; 0 inside one */

    size_t noises;        /* the last channels are the S of the state noise, outside the recipe */
    rc_array observation; /* H, with no rows if the states are seen as they are */
    double observation_noise;
} rc_pair;

/* The pair of a linear system, in the arena, with no noise and no observation. */
rc_status rc_pair_of(rc_arena *arena, const rc_system *system, rc_coordinates coordinates,
                     const rc_options *options, rc_pair *pair);

/* The same with both. */
rc_status rc_whole_pair_of(rc_arena *arena, const rc_system *system, rc_coordinates coordinates,
                           const rc_options *options, rc_pair *pair);

/* The resolutions of a form's W and V. */
void rc_form_resolutions(const rc_linear_form *form, const rc_options *options,
                         rc_resolution *matrix, rc_resolution *weights);

/* The connected states alone. */
rc_pair rc_pair_connected(const rc_pair *pair);

/* The other states alone, with no channel. */
rc_pair rc_pair_unconnected(const rc_pair *pair);

/* Entry (i, j) of (W | V). */
static inline double rc_pair_at(const rc_pair *p, size_t i, size_t j) {
    return j < p->states ? RC_AT(p->matrix, i, j) : RC_AT(p->weights, i, j - p->states);
}

/* Measures state i in units of 2^exponents[i], in copies in the arena. That rounds nothing. */
rc_status rc_pair_change_units(rc_arena *arena, const int *exponents, rc_pair *pair);

/* Replaces the pair by its part in the first `rank` columns of an orthogonal `basis`, as one block.
 * Its `order` is then NULL. */
rc_status rc_pair_restrict(rc_arena *arena, const double *basis, size_t rank, rc_pair *pair);

/* Takes a pair in continuous time to discrete time, in the arena. Leaves any other as it is. */
rc_status rc_pair_sample(rc_arena *arena, rc_pair *pair);

/* Writes (A | C | S), rounded and column-major, for a pair in discrete time. */
void rc_pair_round(const rc_pair *pair, double *all);

/* The non-zero entries of W, in the arena. */
rc_status rc_pair_links(rc_arena *arena, const rc_pair *pair, rc_sparse *links);

/* How many there are. */
size_t rc_pair_count_links(const rc_pair *pair);

#endif
