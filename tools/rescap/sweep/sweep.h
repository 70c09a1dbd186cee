/* One job at each point of a grid of options. */
#ifndef COMMAND_SWEEP_SWEEP_H
#define COMMAND_SWEEP_SWEEP_H

#include "arguments.h"
#include "write/text.h"

#include <stdio.h>

/* `words` is the whole command line, for the program that takes over under mpirun. */
void run_sweep(const arguments *given, char **words);

enum {
    MOST_POINTS = 1000000
};

typedef struct dimension {
    const option *option;
    const char **values;
    size_t count;
} dimension;

/* Points are numbered with the last dimension running fastest. That one is the seed, if any is. */
typedef struct grid {
    const arguments *given;
    dimension *dimensions;
    size_t count, points;
    size_t seeds; /* 0 without --seeds */
} grid;

grid make_grid(const arguments *given);

/* The value that one dimension has at a point. */
const char *value_at(const grid *over, size_t point, size_t which);

/* The command line of one point. */
arguments point_arguments(const grid *over, size_t point, size_t threads);

/* A command line with all of the grid's values at once, to see which files it reads. */
arguments all_arguments(const grid *over);

/* The remarks on a point are its limits, the notes on its files, and why it failed. */
enum {
    NOTES_REMARK = 1,
    FAILURE_REMARK = 2,
    REMARKS = 3,
    FIRST_FIELDS = 2 + REMARKS,
    FIELDS = FIRST_FIELDS + 2
};

/* A finished point is a line with tabs between its fields: its number, its figures, each remark,
 * the version that measured it, and its intervals. Version 1.0 wrote the first FIRST_FIELDS alone.
 * The journal stores these lines and the ranks send them. The caller frees the line, which is NULL
 * if memory ran out. */
char *measure_point(const grid *over, size_t point, size_t threads);

/* All finished points, parsed: `figures` is points x width, with NaN where there is none. */
typedef struct outcomes {
    const grid *over;
    double *figures;
    size_t width, failed;
    interval *totals, *forecasts; /* by point */
    const char ***remarks;        /* by point; each may be empty */
} outcomes;

/* Places among the figures, which differ from job to job. */
enum {
    RANK_FIGURE = 0,
    GENERALISATION_FIGURE = 1,
    TOTAL_FIGURE = 1,
    FORECAST_FIGURE = 3,
    FIRST_DEGREE_FIGURE = 4
};

outcomes parse_outcomes(const grid *over, char *const *lines);

/* The intervals of a figure, by point; NULL if it has none. */
const interval *intervals_of(const outcomes *found, size_t figure);

void write_sweep_table(FILE *file, const outcomes *found);
void write_sweep_plot(FILE *file, const outcomes *found);

#endif
