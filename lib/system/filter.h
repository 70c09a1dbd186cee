/* A system in motion, as the files of this folder use it. */
#ifndef RC_SYSTEM_FILTER_H
#define RC_SYSTEM_FILTER_H

#include "base/random.h"
#include "system/system.h"

#include <rescap/filter.h>

struct rc_filter {
    rc_arena arena; /* owns a public filter; empty for one that lives in a caller's arena */
    const rc_system *system;
    uint64_t seed, step;
    rc_random random, observer;         /* for the noise of the states, and of their observation */
    rc_crew *crew;                      /* during a run */
    bool silent;                        /* leaves out both noises */
    size_t padded;                      /* the length of a vector of variables */
    double *variables, *next, *scratch; /* for the state map */
    double *input, *seen[2], *outputs;
    double *probed, *errors; /* the inner states, and the noise in this step's observation */
    double *tile; /* rows of states, on their way to a buffer whose rows are not contiguous */
};

/* Sets up a filter in the caller's arena. It borrows the system. */
rc_status rc_filter_start(rc_arena *arena, const rc_system *system, uint64_t seed,
                          rc_filter *filter);

/* Copies a row of `series` to the filter's input. */
void rc_filter_load(rc_filter *filter, rc_array series, size_t row);

/* Writes F(variables, input) to `next`, without noise, and does not move the filter. */
rc_status rc_filter_evaluate(rc_filter *filter, const double *variables, double *next);

/* Makes `next` the variables, adds the noise, and counts the step. */
rc_status rc_filter_commit(rc_filter *filter);

/* Loads, evaluates and commits. */
rc_status rc_filter_advance(rc_filter *filter, rc_array series, size_t row);

/* Points `*states` at the states, which last until the filter is next used. Fills `outputs` unless
 * it is NULL. */
rc_status rc_filter_observe(rc_filter *filter, const double **states, double *outputs);

/* Sets the variables so that these are the states. For systems without hidden variables. */
rc_status rc_filter_place(rc_filter *filter, const double *states);

/* Requires finite rows with the system's channels. */
rc_status rc_check_series(const rc_system *system, const rc_array *series);

/* The series of a simulation, in the arena: the options' washout and then their samples of a
 * process, or the first trial of a recording. Sets `*washout` to the rows to leave out. */
rc_status rc_draw_series(rc_arena *arena, const rc_system *system, const rc_input *input,
                         const rc_options *options, rc_array *series, size_t *washout);

#endif
