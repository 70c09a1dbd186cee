/* The rounds of an IPC estimate: scan, judge, fit, search further. */
#ifndef RC_ESTIMATE_IPC_H
#define RC_ESTIMATE_IPC_H

#include "estimate/probe.h"

typedef enum rc_ending {
    RC_ENDING_WINDOW,    /* there was no search */
    RC_ENDING_ACCOUNTED, /* the rank is accounted for */
    RC_ENDING_EXHAUSTED, /* nothing more is detectable */
    RC_ENDING_RESOLVED,  /* what more is detectable is too weak to follow */
    RC_ENDING_BUDGET
} rc_ending;

/* An estimated total with its standard error and its 95% interval. */
typedef struct rc_total {
    double value, error, low, high;
} rc_total;

typedef struct rc_ipc {
    rc_pool pool;
    rc_ledger ledger; /* ends with every accepted term, in pool order */
    double constant;  /* the capacity for the constant target; 0 for centred states */
    size_t reach;     /* the longest delay: the window's, or what the caller allows a search */
    /* A search may look as far back as `probe.furthest`, if the caller sets that. If it then ends
     * with `probe.wanted` set, it has no result, and must be started again with at least that
     * reach. */
    rc_probe probe;
    double noise, noise_error; /* the variance that averaging repeats has taken out, or NaN */
    double total_error;        /* as a joint fit's residual gives it, or infinity */
    double doubt; /* a variance of the unlisted targets' sum that their scatter cannot show */
    const double *frequencies; /* borrowed: of each of the pool's carriers, in radians a step */
    bool joint;                /* whether targets were fitted */
    rc_ending ending;

    /* Borrowed, or NULL: the linear memory over all lags. It replaces the sum of degree 1, where it
     * knows more than that. */
    const rc_total *linear;
} rc_ipc;

/* Starts an estimate, with the options' window in its pool if they have one. The basis has the
 * channels, and then any carriers: a cosine before its sine. */
rc_status rc_ipc_start(rc_arena *arena, const rc_polynomials *basis, size_t channels,
                       size_t carriers, const rc_options *options, rc_ipc *ipc);

/* Estimates the capacities of the problem's residual, which it spoils, and rotates. `tails` says
 * that some input channel has heavy tails. */
rc_status rc_ipc_run(rc_arena *arena, const rc_problem *problem, bool tails, rc_ipc *ipc);

#endif
