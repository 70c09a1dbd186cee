/* The input of an IPC estimate, as the independent values from which its targets are made. */
#ifndef RC_ESTIMATE_DRIVE_H
#define RC_ESTIMATE_DRIVE_H

#include "estimate/symbols.h"
#include "kernels/targets.h"
#include "recording/recording.h"

typedef struct rc_drive {
    rc_polynomials *basis; /* for each channel, with room for all carriers after them */
    size_t channels;
    rc_basis family;         /* RC_BASIS_AUTOMATIC if the channels differ in theirs */
    bool tails;              /* some channel has heavy tails */
    bool innovations;        /* the channels are those of a correlated input */
    size_t lead;             /* the rows at the start of a trial that have no innovations */
    const rc_tokens *tokens; /* for a categorical basis; otherwise NULL */
} rc_drive;

/* Refuses an input that is neither independent nor a linear filter of independent values. */
rc_status rc_find_drive(rc_arena *arena, const rc_recording *recording, rc_drive *drive);

#endif
