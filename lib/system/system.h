/* A system, as the library reads it.
 *
 * A state map moves a vector of `dimension` variables. The N states that the user sees are those
 * variables, or probes among them, sent through any observation and then any changes of
 * coordinates. So carrying a system through a morphism adds no rounding to its motion. */
#ifndef RC_SYSTEM_SYSTEM_H
#define RC_SYSTEM_SYSTEM_H

#include "base/arguments.h"
#include "base/options.h"
#include "kernels/network.h"
#include "system/crew.h"

#include <rescap/morphism.h>
#include <stdatomic.h>

/* Where a state map is evaluated. Vectors of variables are aligned, and padded to RC_SLICE. */
typedef struct rc_point {
    const double *variables, *input;
    double *scratch;
    uint64_t step; /* counts from 0 */
    rc_crew *crew; /* or NULL */
} rc_point;

typedef struct rc_state_map {
    /* Writes F(x, z) to `next`. */
    rc_status (*advance)(const rc_system *system, const rc_point *at, double *next);
    /* Replaces `vector` by J^T vector, for the Jacobian J of F in x. NULL if it is not known. Its
     * scratch has `pull_back_scratch` values. */
    void (*pull_back)(const rc_system *system, const rc_point *at, double *vector);
    /* A Lipschitz constant of F in x, for every input. NULL if none is known. */
    rc_status (*lipschitz)(const rc_system *system, double *constant);
} rc_state_map;

/* One change of coordinates: an affine map, or else the user's. */
typedef struct rc_change {
    const double *matrix, *inverse, *shift; /* column-major */
    rc_map_callback forward, backward;
    void *data;
} rc_change;

/* y = W^T x + a, for x after the first `changes` changes of coordinates. */
typedef struct rc_readout {
    size_t outputs, changes;
    double *weights, *offsets; /* W is N x outputs, column-major */
} rc_readout;

/* Of state noise that is not the same on all inner states, or not independent. */
typedef struct rc_noise_shape {
    size_t sources;           /* the columns of the S for which the noise is S e[t], with white e */
    const double *mixing;     /* S, column-major, unless the noise is independent */
    const double *deviations; /* if it is: that of each state */
    const size_t *noisy;      /* and the state of each source */
} rc_noise_shape;

/* The states are H x + noise v, for the inner states x. */
typedef struct rc_observation {
    size_t inner;         /* how many those are; 0 if there is no observation */
    const double *matrix; /* H, row-major, unless each of its rows picks one of them */
    const size_t *nodes;  /* those that are picked; NULL if all are, in order */
    double noise;
} rc_observation;

struct rc_system {
    rc_arena arena;  /* owns the system, and what it does not share with its base */
    rc_system *base; /* kept alive, or NULL */
    atomic_size_t references;
    rc_destructor destroy; /* called on `data` at the end */
    void *data;

    size_t states, channels, dimension;
    const rc_state_map *map;
    const void *model; /* the map's parameters; an rc_network for a network */
    size_t scratch, pull_back_scratch;
    double cost;          /* of a step, in multiply-adds */
    size_t pieces;        /* the most threads that a step has work for */
    double *initial;      /* dimension */
    const size_t *probes; /* which variables are the inner states; NULL if all are */
    double noise;         /* the largest deviation of the noise on an inner state */
    rc_noise_shape noise_shape;
    rc_observation observation;

    const rc_change *changes;
    size_t change_count;
    rc_readout readout;
};

/* The number of states before any observation. */
static inline size_t rc_inner_states(const rc_system *system) {
    return system->observation.inner ? system->observation.inner : system->states;
}

/* Whether the states fail to determine the variables. */
static inline bool rc_has_hidden_variables(const rc_system *system) {
    return system->probes || system->observation.inner;
}

/* A constructor fills a draft, whose memory comes from the draft's arena, and ends with
 * rc_system_finish. That makes the handle if `status` is success, and frees the arena if not. */
rc_status rc_system_finish(rc_system **system, rc_system *draft, rc_status status);

/* Starts a draft that is `base` in all but ownership. */
void rc_system_derive(rc_system *draft, const rc_system *base);

/* One more owner, who must call rc_system_free. */
rc_system *rc_system_retain(const rc_system *system);

/* The two exponents of rc_system_lyapunov, from the rows of `series` (finite; rows x channels)
 * after the washout. Either may be NULL. */
rc_status rc_exponents(rc_arena *arena, const rc_system *system, rc_array series, size_t washout,
                       const rc_options *options, double *largest, double *local);

/* The same from as much of the start of `series` as costs about one simulation of all of it. The
 * options give the seed and progress. */
rc_status rc_lyapunov(const rc_system *system, rc_array series, const rc_options *options,
                      double *largest, double *local);

#endif
