/* Whether a series stands still within the steps of a grid. */
#ifndef RC_TRACE_STILLNESS_H
#define RC_TRACE_STILLNESS_H

#include "trace/grid.h"
#include "trace/signal.h"

enum {
    RC_FEWEST_JUMPS = 30, /* fewer could fall on some grid by chance */
    RC_STEPS_JUDGED = 1024
};

/* How well a grid fits a series, from the worst. */
typedef enum rc_verdict {
    RC_UNFIT,
    RC_PERIODIC, /* it has edges, but carries no symbols: a square wave, or pulses that are alike */
    RC_EDGED,    /* it changes more where steps meet than within them, as pulses also do */
    RC_NOISY,    /* it also stands still, but for noise */
    RC_STILL
} rc_verdict;

rc_verdict rc_judge_grid(const rc_grid *grid, const rc_signals *signals);

/* Step i of a sample from all over the grid, and its run. */
static inline ptrdiff_t rc_judged_step(const rc_grid *grid, size_t i, const rc_run **run) {
    size_t step = grid->steps > RC_STEPS_JUDGED ? rc_scattered(i, grid->steps) : i;
    *run = rc_run_of(grid, step);
    return (ptrdiff_t)(step - (*run)->first_step);
}

#endif
