/* The life of a system, and what any system can be given: a readout. */
#include "system/system.h"

#include <string.h>

rc_system *rc_system_retain(const rc_system *system) {
    rc_system *shared = (rc_system *)system; /* the count is all that ever changes */
    atomic_fetch_add(&shared->references, 1);
    return shared;
}

void rc_system_free(rc_system *system) {
    while (system && atomic_fetch_sub(&system->references, 1) == 1) {
        rc_system *base = system->base;
        if (system->destroy)
            system->destroy(system->data);
        rc_arena_free(&system->arena);
        system = base;
    }
}

void rc_system_derive(rc_system *draft, const rc_system *base) {
    size_t shared = offsetof(rc_system, states); /* other threads may be changing the count */
    *draft = (rc_system){.base = (rc_system *)base};
    memcpy((char *)draft + shared, (const char *)base + shared, sizeof *base - shared);
}

rc_status rc_system_finish(rc_system **system, rc_system *draft, rc_status status) {
    if (status == RC_SUCCESS)
        *system = rc_arena_take(&draft->arena, 1, 1, sizeof *draft);
    if (!*system) {
        rc_arena_free(&draft->arena);
        return status == RC_SUCCESS ? RC_ERROR_MEMORY : status;
    }
    memcpy(*system, draft, sizeof *draft);
    atomic_init(&(*system)->references, 1);
    if (draft->base)
        rc_system_retain(draft->base);
    return RC_SUCCESS;
}

size_t rc_system_states(const rc_system *system) {
    return system ? system->states : 0;
}

size_t rc_system_channels(const rc_system *system) {
    return system ? system->channels : 0;
}

size_t rc_system_outputs(const rc_system *system) {
    return system ? system->readout.outputs : 0;
}

static rc_status fill_readout(rc_system *draft, const rc_array *weights, const rc_array *offsets) {
    RC_TRY(rc_check_shape(weights, "weights"));
    rc_readout *readout = &draft->readout;
    readout->outputs = weights->rows == 1 && draft->states > 1 ? 1 : weights->columns;
    readout->changes = draft->change_count;
    RC_TRY(rc_copy_argument(&draft->arena, weights, draft->states, readout->outputs, "weights",
                            &readout->weights));
    return rc_copy_or_zeros(&draft->arena, offsets, readout->outputs, "offsets", &readout->offsets);
}

rc_status rc_system_with_readout(rc_system **system, const rc_system *base, const rc_array *weights,
                                 const rc_array *offsets) {
    RC_REQUIRE_OUTPUT(system);
    RC_REQUIRE(base);
    rc_system draft;
    rc_system_derive(&draft, base);
    return rc_system_finish(system, &draft, fill_readout(&draft, weights, offsets));
}
