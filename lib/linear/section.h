/* The lattice's counterpart for several channels: a cascade of real all-pass sections. Each has two
 * states x, and two directions U among the channels. It takes x and the signal v to
 *
 *     (x', d) = map (x, U^T v),    v' = v + U d.
 *
 * That is orthogonal, so under white noise the states are white, and the capacity for a channel at
 * a lag is their squared norm so long after an impulse in it. */
#ifndef RC_LINEAR_SECTION_H
#define RC_LINEAR_SECTION_H

#include "base/arena.h"
#include "kernels/sections.h"

#include <complex.h>

typedef struct rc_cascade {
    size_t order; /* its states, without those that a section leaves unused */
    size_t sections, channels;
    bool has_room; /* the last section has only one state so far */
    double (*maps)[4][4];
    double *directions; /* a row for each of the 2 sections states; NaN if rounding left none */
    double *seen;       /* outputs in terms of the states: outputs x 2 sections, column-major */
} rc_cascade;

/* Complex state k of a new section, times its gain, is the sum over l of mixing[k][l] times the
 * cascade's state first + l. */
typedef struct rc_new_section {
    rc_passage passage;
    size_t first;
    double complex mixing[2][2];
} rc_new_section;

/* An empty cascade, in the arena, with room for so many sections. */
rc_status rc_cascade_start(rc_arena *arena, size_t room, size_t channels, rc_cascade *cascade);

/* Appends the section whose states span the mode x' = pole x + row v. The row has unit length. It
 * is real, as is the pole, unless the mode is `paired` with its conjugate. */
rc_new_section rc_add_mode(rc_cascade *cascade, double complex pole, const double complex *row,
                           bool paired);

/* Appends the complex section of a pole and a unit direction. The cascade's channels are then the
 * real parts of the signal, followed by the imaginary parts. */
void rc_add_complex_section(rc_cascade *cascade, double complex pole, const double complex *u);

#endif
