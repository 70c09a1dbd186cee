/* A finished run, in each of the forms that the command writes. */
#ifndef COMMAND_WRITE_RESULTS_H
#define COMMAND_WRITE_RESULTS_H

#include "job_run.h"
#include "write/text.h"

void write_report(FILE *file, const job_run *work);
void write_json(FILE *file, const job_run *work);
void write_csv(FILE *file, const job_run *work);
void write_plot(FILE *file, const job_run *work);

/* Of the system, or else of the recording. */
size_t count_states(const job_run *work);

/* A figure of the result, or of the trace if the command folded that. */
double get_figure(const job_run *work, rc_figure figure);

/* The length of a step by the recording's clock; NaN if there is none, or its unit is unknown. */
double step_seconds(const job_run *work);

/* One of a result's curves. */
typedef struct curve {
    size_t length, first; /* the lag, degree or delay of the first point */
    const double *values, *errors;
    double total, total_error;
    interval range;
} curve;

curve get_curve(const job_run *work, rc_curve which);
double error_at(const curve *points, size_t index);

/* A total's interval in words. NULL if there is none, or if it is that of an exact total and too
 * narrow to show. */
const char *total_range(const job_run *work, const curve *points);

/* Widens a range to hold the points with their errors. */
void cover(const curve *points, double *lowest, double *highest);

/* The smallest point that exceeds its error; infinity if none does. */
double least_clear(const curve *points);

/* The length of a curve without the far end that holds under 0.2% of it. */
size_t visible_length(const curve *points);

/* The library's notes after the command's, one an item. */
const char **all_notes(const job_run *work, size_t *count);

/* A word for each limit that the result met, with spaces between. */
const char *limit_names(const job_run *work);

typedef struct term {
    size_t degree, delay, variables;
} term;

/* A point of an IPC's RC_CURVE_TARGETS. */
term get_term(const job_run *work, size_t index);

/* Such as "z[t] P2(z[t-1])", or the column of a supplied target. */
const char *term_name(const job_run *work, size_t index);

/* Whether an IPC's first term is the constant, of degree 0, as in the uncentred definition. */
bool has_constant(const job_run *work);

#endif
