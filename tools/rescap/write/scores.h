/* The scores of tasks, in each form. */
#ifndef COMMAND_WRITE_SCORES_H
#define COMMAND_WRITE_SCORES_H

#include "write/results.h"

/* That of a named task, or the column of the user's target. */
const char *task_name(const job_run *work, size_t index);

void report_scores(FILE *file, const job_run *work);
void put_scores_json(FILE *file, const job_run *work);

/* A row for each row that was used, with the target and the prediction of each task. */
void write_predictions(FILE *file, const job_run *work);

/* The scores beside their baselines, and the first task's prediction on some test rows. */
void plot_scores(FILE *file, const job_run *work);

#endif
