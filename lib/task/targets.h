/* The named tasks, and their targets. */
#ifndef RC_TASK_TARGETS_H
#define RC_TASK_TARGETS_H

#include "recording/recording.h"

enum {
    RC_MOST_TASKS = 10000,
    RC_TASK_NAME = 40
};

typedef enum rc_family {
    RC_TASK_NARMA,
    RC_TASK_PARITY,
    RC_TASK_RECALL,
    RC_TASK_PREDICT,
    RC_TASK_HARMONIC, /* from here on, the input is a sine */
    RC_TASK_SQUARE,
    RC_TASK_SAWTOOTH,
    RC_TASK_TRIANGLE,
    RC_TASK_COSINE,
    RC_TASK_FAMILIES
} rc_family;

typedef struct rc_benchmark {
    rc_family family;
    size_t order; /* or the lag, the bits, or the multiple of the frequency */
    double top;   /* NARMA: of the input's range, if that was given; otherwise 0 */
    char name[RC_TASK_NAME];
} rc_benchmark;

typedef struct rc_benchmarks {
    rc_benchmark *list;
    size_t count;
} rc_benchmarks;

rc_status rc_parse_tasks(rc_arena *arena, const char *text, rc_benchmarks *tasks);

/* Fills a column of `targets`, which is column-major, for each task. Leaves it as it is on the rows
 * where the input does not define it. */
rc_status rc_make_targets(const rc_recording *recording, rc_benchmarks tasks, rc_buffer targets);

#endif
