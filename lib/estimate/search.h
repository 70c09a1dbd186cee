/* The adaptive search for targets (Dambre et al. 2012, section 3.3). */
#ifndef RC_ESTIMATE_SEARCH_H
#define RC_ESTIMATE_SEARCH_H

#include "estimate/pool.h"
#include "estimate/term.h"

enum {
    RC_SEARCH_DEGREES = RC_MOST_DEGREE
};

typedef struct rc_search {
    rc_pool *pool;
    size_t reach, budget; /* the longest delay; the most targets */
    double spare_shapes;  /* up to this many, degrees are widened even if that has not paid */
    double worthwhile;    /* the capacity that a widening must add to have paid */
    double resolution;    /* the capacity that a shape must hold to be followed */
    size_t trial_delays;  /* the most of a shape on trial */
    size_t trial_shapes;  /* how many there have been */
    bool over_budget;     /* whether a step was left out for the budget */
    bool unresolved;      /* or for the resolution */
    struct {
        bool found;       /* whether a target was accepted */
        size_t longest;   /* the longest delay among those */
        size_t widenings; /* how many were made */
        double gain;      /* the capacity in the shapes of the last */
    } degrees[RC_MOST_DEGREE + 2];
} rc_search;

/* Notes all the accepted terms: the fitted ones, and the others. */
void rc_search_learn(rc_search *search, rc_terms fitted, rc_terms others);

/* Adds the shapes that lie next to those of accepted terms, and longer delays where needed. */
rc_status rc_search_follow(rc_search *search, rc_terms terms);

/* Adds all the compact shapes of each promising degree; wider ones at each call. Those of a degree
 * whose last widening has not paid go to `trials` instead, to be screened. */
rc_status rc_search_widen(rc_search *search, rc_pool *trials);

/* Credits the entries from `first` on to the last widening of their degrees. */
void rc_search_credit(rc_search *search, size_t first);

#endif
