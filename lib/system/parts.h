/* A linear system, as the exact methods read it. */
#ifndef RC_SYSTEM_PARTS_H
#define RC_SYSTEM_PARTS_H

#include "base/view.h"
#include "system/sample.h"
#include "system/sliced.h"
#include "system/system.h"

/* How A and C follow from the matrices W and V that the user gave: A = shift I + gain W and C =
 * drive V. If there is a step, W and V are in continuous time, and (A_d | C_d) of sample.h, made
 * from step (W | V), takes their place. Rounding A itself could change the rank, so whatever is
 * exact is read from W and V. */
typedef struct rc_recipe {
    double shift, gain, drive;
    double step; /* or 0 */
    rc_rule rule;
} rc_recipe;

/* The pole of A for an eigenvalue of W. */
static inline double complex rc_pole_at(const rc_recipe *recipe, double complex value) {
    value = recipe->step > 0 ? rc_sampled_pole(recipe->rule, recipe->step * value) : value;
    return recipe->shift + recipe->gain * value;
}

/* It borrows from its system. */
typedef struct rc_linear_form {
    rc_sliced matrix; /* W */
    rc_array weights; /* V */
    rc_recipe recipe;
    const rc_network *given; /* whose entries show how finely the model was stored */
    bool folded;             /* W and V were computed from those, for unequal leaks */
} rc_linear_form;

/* Fills `form`, in the original coordinates. RC_ERROR_UNSUPPORTED, with the cause, unless the
 * system is linear. */
rc_status rc_linear_form_of(rc_arena *arena, const rc_system *system, rc_linear_form *form);

/* Which coordinates will do, for a system that was observed or carried through affine maps. */
typedef enum rc_coordinates {
    RC_ANY_COORDINATES, /* the original ones: exact, and enough for ranks and capacities */
    RC_OWN_COORDINATES  /* those of its states: rounded, and refused if they hide any */
} rc_coordinates;

/* Points `*both` at the form's (W | V), column-major, in the arena. */
rc_status rc_dense_parts(rc_arena *arena, const rc_system *system, const rc_linear_form *form,
                         rc_coordinates coordinates, double **both);

/* The number of columns in the S for which the state noise is S e[t], with white e. */
size_t rc_noise_sources(const rc_system *system);

/* Entry (i, j) of S. */
double rc_noise_at(const rc_system *system, size_t i, size_t j);

/* Whether the states differ from the inner ones. */
static inline bool rc_is_observed(const rc_system *system) {
    const rc_observation *h = &system->observation;
    return h->matrix || h->nodes || h->noise > 0;
}

/* Entry (i, j) of the H of an observed system. */
double rc_observation_at(const rc_system *system, size_t i, size_t j);

#endif
