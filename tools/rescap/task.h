/* One run of a job: what it was given and what it found. It lasts until the attempt ends. */
#ifndef COMMAND_TASK_H
#define COMMAND_TASK_H

#include "recording.h"

/* The arrays that an estimator is given. */
typedef struct measured {
    rc_array values[SIDES];
    const size_t *lengths; /* of the series' trials */
    size_t trials;
} measured;

typedef struct task {
    const arguments *given;
    rc_options *options;
    recording data;    /* if files of samples were read */
    recording targets; /* the user's own, of the job 'task' */
    measured arrays;   /* those of `data`, or of `trace` */
    rc_trace *trace;   /* if the command needs the folded arrays itself */
    rc_input *input;   /* a process, or the recorded input */
    rc_system *system; /* unless the states are recorded */

    const char *subject;       /* completes "Memory capacity of ..." */
    const char *about, *notes; /* whole lines */

    rc_capacity *capacity;
    rc_controllability *modes;   /* of the default rank */
    size_t rank, generalisation; /* the second of a system's kernel ranks */
} task;

/* Reads the options and the files, and refuses options that are left over. */
task *prepare_task(const arguments *given);

/* The steps of the jobs, as the table in options.c lists them. */
void prepare_estimate(task *work);
void prepare_targets(task *work);
void prepare_benchmark(task *work);
void prepare_linear(task *work);
void prepare_fisher(task *work);
void prepare_rank(task *work);
void prepare_kernel(task *work);
void prepare_simulation(task *work);
void run_memory(task *work);
void run_ipc(task *work);
void run_targets(task *work);
void run_benchmark(task *work);
void run_linear(task *work);
void run_fisher(task *work);
void run_rank(task *work);
void run_kernel(task *work);
void run_simulation(task *work);

/* Parts of those steps. An option that is not given keeps the library's default. */
void pass_count(task *work, const char *name, rc_status (*set)(rc_options *, size_t));
void pass_number(task *work, const char *name, rc_status (*set)(rc_options *, double));
void pass_repairs(task *work);
void load_recording(task *work, const role *series, const role *states);

/* The library names a fault by its place in our arrays; the user needs its place in a file. */
void check_on_data(const task *work, rc_status status);

/* From model.c: the system and the input process that the options describe. */
void make_system(task *work, bool linear);
void make_process(task *work, bool gaussian);

#endif
