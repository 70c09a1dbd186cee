/* What the files of this folder need of a network. */
#ifndef RC_SYSTEM_NETWORK_H
#define RC_SYSTEM_NETWORK_H

#include "system/sliced.h"
#include "system/system.h"

/* The network that moves the system, or NULL if something else does. */
const rc_network *rc_network_of(const rc_system *system);

/* Gives a draft its own copy of its network's parameters, to change. */
rc_status rc_vary_network(rc_system *draft, rc_network **network);

/* Sets the cost of a step of the draft's network, and the threads that it has work for. */
void rc_reckon_cost(rc_system *draft);

static inline double rc_leak_at(const rc_network *network, size_t neuron) {
    return network->leak == 1 ? 1 : network->leaks[neuron];
}

/* Fills `folded`, in the arena, with a linear network of the same motion that has no factor and no
 * leak. Its entries are rounded. */
rc_status rc_fold_leaks(rc_arena *arena, const rc_network *network, rc_network *folded);

rc_status rc_check_activation(rc_activation activation);

/* The Lipschitz constant of an activation. */
static inline double rc_steepest_slope(rc_activation activation) {
    return activation == RC_ACTIVATION_SIGMOID ? 0.25 : 1;
}

/* `count` input weights, uniform on +-scale, in the arena. */
rc_status rc_random_weights(rc_arena *arena, size_t count, double scale, uint64_t seed,
                            double **weights);

#endif
