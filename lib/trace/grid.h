/* Where the steps of a trace start. Sample t covers the times from t to t + 1. */
#ifndef RC_TRACE_GRID_H
#define RC_TRACE_GRID_H

#include "base/arena.h"
#include "base/rows.h"
#include "base/sizes.h"

#include <math.h>

/* The steps of one trial. */
typedef struct rc_run {
    size_t first_sample, end_sample;
    size_t first_step, steps; /* among the steps of all trials */
    double origin;            /* when its first step starts */
    const double *starts;     /* of each step, after the origin; NULL if they are one hold apart */
} rc_run;

typedef struct rc_grid {
    double hold;
    bool whole; /* all steps start at whole samples */
    rc_run *runs;
    size_t count, steps;

    /* Of a grid that was fitted to edges */
    bool wanders; /* they do not keep to one hold */
    double slack; /* by how much another hold may differ, and fit as well */
} rc_grid;

/* When a step starts. It may lie before or after those of the run. */
static inline double rc_step_start(const rc_grid *grid, const rc_run *run, ptrdiff_t step) {
    if (!run->starts || !run->steps)
        return run->origin + (double)step * grid->hold;
    ptrdiff_t nearest = step < 0 ? 0 : (ptrdiff_t)rc_min((size_t)step, run->steps - 1);
    return run->origin + run->starts[nearest] + (double)(step - nearest) * grid->hold;
}

static inline ptrdiff_t rc_nearest(double time) {
    return (ptrdiff_t)floor(time + 0.5);
}

typedef struct rc_samples {
    ptrdiff_t first, end;
} rc_samples;

/* The samples that belong to a step for certain. Between whole samples a start is known to about a
 * quarter of one, or to one if the clock wanders; and a single sample of the next step would pass
 * for a forecast. */
static inline rc_samples rc_own_samples(const rc_grid *grid, double start) {
    double doubt = grid->whole || grid->hold < 2 ? 0 : grid->wanders && grid->hold >= 8 ? 1 : 0.25;
    return (rc_samples){rc_nearest(start + doubt), rc_nearest(start + grid->hold - doubt)};
}

static inline bool rc_run_holds(const rc_run *run, rc_samples samples) {
    return samples.first >= (ptrdiff_t)run->first_sample &&
           samples.end <= (ptrdiff_t)run->end_sample;
}

/* How many steps start before the end of the trial. */
static inline size_t rc_steps_to_end(const rc_grid *grid, const rc_run *run) {
    return (size_t)fmax(ceil(((double)run->end_sample - rc_step_start(grid, run, 0)) / grid->hold),
                        0);
}

/* The run that holds a step, counted over all runs. */
static inline const rc_run *rc_run_of(const rc_grid *grid, size_t step) {
    size_t low = 0, high = grid->count - 1;
    while (low < high) {
        size_t middle = (low + high + 1) / 2;
        if (grid->runs[middle].first_step <= step)
            low = middle;
        else
            high = middle - 1;
    }
    return &grid->runs[low];
}

/* A grid with a run for each span, whose first step starts with the span. The runs have the given
 * numbers of steps or, with NULL, as many as fit. */
rc_status rc_even_grid(rc_arena *arena, rc_rows spans, double hold, const size_t *first_steps,
                       rc_grid *grid);

rc_status rc_copy_grid(rc_arena *arena, const rc_grid *from, rc_grid *to);

/* Moves all steps later by `shift` samples. */
void rc_shift_grid(rc_grid *grid, double shift);

/* Some steps of a run, counted from its first. */
typedef struct rc_steps {
    size_t first, end;
} rc_steps;

/* The steps that lie within their trial when they start `shift` samples later. */
rc_steps rc_steps_within(const rc_grid *grid, const rc_run *run, double shift);

/* Keeps only some steps of a run. Cut each run in turn, from the first, to number the steps anew.
 */
void rc_cut_run(rc_grid *grid, rc_run *run, rc_steps kept);

#endif
