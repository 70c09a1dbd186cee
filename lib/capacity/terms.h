/* Filling a result from the terms of an IPC estimate. */
#ifndef RC_CAPACITY_TERMS_H
#define RC_CAPACITY_TERMS_H

#include "capacity/result.h"
#include "estimate/ipc.h"

/* From this share of the rank on, a result looks for the causes of what is unexplained. */
#define RC_NOTABLY_UNEXPLAINED 0.02

/* Fills the IPC's curves, figures, method and notes, after the states have been described. `family`
 * is RC_BASIS_AUTOMATIC if the channels differ in theirs. */
rc_status rc_fill_ipc(rc_capacity *result, const rc_ipc *ipc, rc_basis family);

/* Notes what may fill the share of the rank that an IPC leaves open. Does nothing to other results.
 */
void rc_note_unexplained(rc_capacity *result);

#endif
