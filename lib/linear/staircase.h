/* Krylov's vectors C, AC, A^2 C, ..., orthogonalised until they add only rounding (Paige 1981; Van
 * Dooren 1981). Each step amplifies rounding by an amount that no formula gives. So twins, whose
 * entries were jolted by many times their rounding, take the same steps: a direction that they
 * reproduce is real, and one that is far larger in them is rounding. */
#ifndef RC_LINEAR_STAIRCASE_H
#define RC_LINEAR_STAIRCASE_H

#include "linear/units.h"

enum {
    RC_COPIES = 3 /* the pair as it was given, and two twins */
};

/* A twin's entries move by this many times their rounding, and at least by what sums of products in
 * double precision may have left in a matrix of norm 1. */
#define RC_JOLT_FACTOR 30
#define RC_LEAST_JOLT 1e-13

/* A link's clarity is its length over its change in the twins. Rounding alone has about 1/50, and
 * has less than the first of these. A staircase ends at a link below the second. */
#define RC_ROUNDING_CLARITY 0.25
#define RC_FIRM_CLARITY 1.5

/* Rounding passes this in both twins less than once in a million links. */
#define RC_SURE_CLARITY 10

/* There is a gap if every link is rounding or else has this clarity, so that a quarter of the
 * digits are free of links. Modes that fade one after another, as fast ones do in a long step,
 * leave none. */
static inline double rc_gap_clarity(double jolt) {
    return fmax(pow(jolt, -0.25), RC_FIRM_CLARITY);
}

typedef struct rc_twins {
    size_t states, channels;
    double *systems[RC_COPIES]; /* (W | V) in good units, column-major */
    double jolt;                /* the typical change of an entry, relative to the matrix's norm */
} rc_twins;

/* Fills `twins`, in the arena. With `filled`, the zeros that a Schur form would fill move too. */
rc_status rc_twins_of(rc_arena *arena, const rc_pair *pair, const rc_units *units, bool filled,
                      rc_twins *twins);

typedef struct rc_stairs {
    size_t sure;       /* directions that no rounding can have made */
    size_t rank;       /* directions that stand out from rounding */
    double least, end; /* the least clarity of those, and the greatest of the others */
    bool gap;          /* all the others are rounding */
    double margin;     /* the least relative change at which, to first order, a link would vanish */
    double *basis;     /* if the rank is not full: orthogonal, with those first */
} rc_stairs;

bool rc_has_gap(const rc_stairs *stairs, double jolt);

/* Fills `stairs`, in the arena. */
rc_status rc_climb(rc_arena *arena, const rc_twins *twins, const rc_options *options,
                   rc_stairs *stairs);

/* A quick test, by two Hessenberg forms, that the rank is full beyond all doubt. Sets `*margin` as
 * in rc_stairs if it is, and otherwise to 0. */
rc_status rc_plain_margin(rc_arena *arena, const rc_pair *pair, const rc_units *units,
                          const rc_options *options, double *margin);

#endif
