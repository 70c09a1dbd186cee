/* One run of a job: what it was given and what it found. It lasts until the attempt ends. */
#ifndef COMMAND_JOB_RUN_H
#define COMMAND_JOB_RUN_H

#include "recording.h"

/* The arrays that an estimator is given. */
typedef struct measured {
    rc_array values[SIDES];
    const size_t *lengths; /* of the series' trials */
    size_t trials;
} measured;

typedef struct job_run {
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
} job_run;

/* Reads the options and the files, and refuses options that are left over. */
job_run *prepare_run(const arguments *given);

/* The steps of the jobs, as the table in options.c lists them. */
void prepare_estimate(job_run *work);
void prepare_targets(job_run *work);
void prepare_benchmark(job_run *work);
void prepare_linear(job_run *work);
void prepare_fisher(job_run *work);
void prepare_rank(job_run *work);
void prepare_kernel(job_run *work);
void prepare_simulation(job_run *work);
void run_memory(job_run *work);
void run_ipc(job_run *work);
void run_targets(job_run *work);
void run_benchmark(job_run *work);
void run_linear(job_run *work);
void run_fisher(job_run *work);
void run_rank(job_run *work);
void run_kernel(job_run *work);
void run_simulation(job_run *work);

/* Parts of those steps. An option that is not given keeps the library's default. */
void pass_count(job_run *work, const char *name, rc_status (*set)(rc_options *, size_t));
void pass_number(job_run *work, const char *name, rc_status (*set)(rc_options *, double));
void pass_repairs(job_run *work);
void load_recording(job_run *work, const role *series, const role *states);

/* The library names a fault by its place in our arrays; the user needs its place in a file. */
void check_on_data(const job_run *work, rc_status status);

/* From model.c: the system and the input process that the options describe. */
void make_system(job_run *work, bool linear);
void make_process(job_run *work, bool gaussian);

#endif
