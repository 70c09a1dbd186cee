/* One job on several labelled recordings, each set against the first. */
#ifndef COMMAND_COMPARE_COMPARE_H
#define COMMAND_COMPARE_COMPARE_H

#include "task.h"

void run_comparison(const arguments *given);

typedef struct comparison {
    const arguments *given;
    size_t count;
    const char **labels;
    task **results;
    rc_curve curve; /* by lag, by degree or by task */
} comparison;

void report_comparison(FILE *file, const comparison *all);
void write_comparison_json(FILE *file, const comparison *all);
void write_comparison_csv(FILE *file, const comparison *all);
void plot_comparison(FILE *file, const comparison *all);

#endif
