/* Parting rows into those that a readout is fitted to and those that judge it. */
#ifndef RC_TASK_SPLIT_H
#define RC_TASK_SPLIT_H

#include "recording/recording.h"

/* What a cut keeps together. */
typedef struct rc_ties {
    rc_trials trials;
    const rc_copies *repeats; /* NULL if no rows repeat, or if they may be parted */
} rc_ties;

/* Cuts rows into `count` blocks of time. The repeats of a row stay together; without repeats, so
 * does each trial if there are enough. A block may be empty. */
rc_status rc_cut_blocks(rc_arena *arena, rc_rows rows, rc_ties ties, size_t count,
                        rc_rows **blocks);

/* How many trials hold some of the rows. */
size_t rc_trials_among(rc_rows rows, rc_trials trials);

typedef struct rc_parting {
    size_t count; /* 1, or the number of folds */
    rc_rows *training, *test;
    rc_rows tested; /* all test rows */
    char words[96]; /* completes "tested on ..." */
} rc_parting;

/* Splits as the options say, and refuses parts that are too small. */
rc_status rc_split_rows(rc_arena *arena, rc_rows rows, rc_ties ties, const rc_options *options,
                        rc_parting *split);

/* Those of the rows whose flag is not `unwanted`. */
rc_status rc_rows_without(rc_arena *arena, rc_rows rows, const uint8_t *flags, uint8_t unwanted,
                          rc_rows *kept);

#endif
