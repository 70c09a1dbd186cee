/* One job on several labelled recordings, each set against the first. */
#ifndef COMMAND_COMPARE_COMPARE_H
#define COMMAND_COMPARE_COMPARE_H

#include "job_run.h"

void run_comparison(const arguments *given);

typedef struct comparison {
    const arguments *given;
    size_t count;
    const char **labels;
    job_run **results;
    rc_curve curve; /* by lag, by degree or by job_run */
} comparison;

void report_comparison(FILE *file, const comparison *all);
void write_comparison_json(FILE *file, const comparison *all);
void write_comparison_csv(FILE *file, const comparison *all);
void plot_comparison(FILE *file, const comparison *all);

#endif
