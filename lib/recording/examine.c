/* Rows are judged first, and again after each repair, since a large fault hides smaller ones. What
 * is left is levelled; then the input is studied by itself, and last its timing against the states.
 */
#include "recording/examine.h"

#include "recording/channels.h"
#include "recording/glitches.h"
#include "recording/holes.h"
#include "recording/innovations.h"
#include "recording/levels.h"
#include "recording/periodic.h"
#include "recording/repeats.h"
#include "recording/rounding.h"
#include "recording/scales.h"
#include "recording/timing.h"
#include "recording/transient.h"
#include "recording/wander.h"

#include <string.h>

enum {
    MOST_ROUNDS = 6 /* of repairs */
};

static rc_status mark_washout(rc_recording *r) {
    RC_TAKE(r->arena, r->marks, r->states.rows, 1);
    r->washout = r->options->washout == RC_UNSET ? 0 : r->options->washout;
    for (const size_t *start = r->trials.starts; start < r->trials.starts + r->trials.count;
         start++)
        memset(r->marks + *start, RC_MARK_WASHOUT, rc_min(r->washout, start[1] - start[0]));
    return RC_SUCCESS;
}

/* `opening` is the number of trials that start here. */
static rc_status repair_rows(rc_recording *r, size_t opening, rc_sketch *sketch) {
    size_t settled = SIZE_MAX; /* the number of findings before the last round */
    for (size_t round = 0; round < MOST_ROUNDS && settled != r->finding_count; round++) {
        RC_TRY(rc_sketch_fill(r, sketch));
        if (!round) {
            RC_TRY(rc_find_missing(r, RC_SIDE_STATES, sketch->distances));
            RC_TRY(rc_find_frozen(r, RC_SIDE_STATES, r->states, sketch->distances));
            if (!r->supplied)
                RC_TRY(rc_find_frozen(r, RC_SIDE_INPUT, r->series, NULL));
        }
        settled = round ? r->finding_count : 0;
        if (r->options->washout == RC_UNSET || r->options->washout_open)
            RC_TRY(rc_find_transients(r, opening, sketch->distances));
        RC_TRY(rc_find_series_glitches(r, sketch));
        RC_TRY(rc_find_state_glitches(r, sketch));
    }
    return RC_SUCCESS;
}

static rc_status judge_rows(rc_arena *scratch, rc_recording *r, size_t opening, rc_sketch *sketch) {
    RC_TRY(mark_washout(r));
    RC_TRY(rc_find_missing(r, RC_SIDE_INPUT, NULL));
    if (rc_makes_repairs(r->options)) {
        RC_TRY(rc_sketch_take(scratch, r, sketch));
        RC_TRY(repair_rows(r, opening, sketch));
    } else {
        RC_TRY(rc_find_missing(r, RC_SIDE_STATES, NULL));
    }
    return rc_list_usable(r);
}

rc_status rc_examine_chunk(rc_recording *r, bool first) {
    rc_arena scratch = {0};
    rc_status status = judge_rows(&scratch, r, first, &(rc_sketch){0});
    rc_arena_free(&scratch);
    return status;
}

rc_status rc_examine_input(rc_recording *r) {
    rc_innovations *innovations;
    RC_TRY(rc_separate_channels(r));
    RC_TAKE(r->arena, innovations, r->input->channels, 1);
    for (size_t c = 0; c < r->input->channels; c++)
        RC_TRY(rc_find_innovations(r->arena, &RC_AT(r->centred, 0, c), rc_trials_of(r->input),
                                   &innovations[c]));
    r->innovations = innovations;
    RC_TRY(rc_check_periodic(r));
    return rc_find_repeats(r);
}

rc_status rc_examine_speed(rc_recording *r) {
    rc_sketch sketch;
    RC_TRY(mark_washout(r));
    RC_TRY(rc_list_usable(r));
    RC_TRY(rc_sketch_take(r->arena, r, &sketch));
    RC_TRY(rc_sketch_fill(r, &sketch));
    rc_sketch_clip(&sketch);
    return rc_measure_time_scale(r, &sketch);
}

static rc_status examine(rc_arena *scratch, rc_recording *r) {
    bool repairing = rc_makes_repairs(r->options);
    rc_sketch sketch;
    RC_TRY(judge_rows(scratch, r, r->trials.count, &sketch));
    RC_TRY(rc_check_missing(r));
    RC_TRY(rc_check_rounding(r));
    if (repairing)
        RC_TRY(rc_level_trials(r, &sketch));
    if (!r->supplied)
        RC_TRY(rc_examine_input(r));
    if (!rc_heeds_faults(r->options) || !r->usable.count)
        return RC_SUCCESS;
    if (!r->supplied)
        RC_TRY(rc_check_wander(r));
    if (!repairing) {
        RC_TRY(rc_sketch_take(scratch, r, &sketch));
        RC_TRY(rc_sketch_fill(r, &sketch));
    }
    rc_sketch_clip(&sketch);
    if (repairing)
        RC_TRY(rc_check_timing(r, &sketch));
    return r->supplied ? RC_SUCCESS : rc_measure_time_scale(r, &sketch);
}

rc_status rc_examine(rc_recording *r) {
    rc_arena scratch = {0};
    rc_status status = examine(&scratch, r);
    rc_arena_free(&scratch);
    return status;
}
