/* Stretches of a recorded input that repeat earlier ones: further trials of one stimulus, or a
 * stimulus played in a loop. Such a recording has fewer independent rows than it seems to. */
#ifndef RC_RECORDING_REPEATS_H
#define RC_RECORDING_REPEATS_H

#include "base/view.h"
#include "input/input.h"

typedef struct rc_copies {
    const rc_input *distinct; /* the input without its repeats; a trial for each unbroken stretch */
    size_t *places; /* for each row, the row of `distinct` that it is; NULL if none repeats */
} rc_copies;

/* `centred` is the recording's series, packed column-major, with zero mean and a size near 1. The
 * result lives in the arena, and may point to the input. */
rc_status rc_find_repeats(rc_arena *arena, const rc_input *input, rc_array centred,
                          rc_copies *repeats);

#endif
