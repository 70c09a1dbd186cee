/* The inner loops of linear/cascade.h and linear/response.h, on RC_ABREAST rows or sections at
 * once. A group is one number for each of them. A complex number is two groups, the real part
 * first. */
#ifndef RC_KERNELS_SECTIONS_H
#define RC_KERNELS_SECTIONS_H

#include "kernels/dispatch.h"

#include <stddef.h>

enum {
    RC_ABREAST = 8,
    RC_RUNS_TOGETHER = 2 /* which share each load of a direction */
};

/* The places of the groups in a section: its map by rows, and then its two directions in turns. */
enum {
    RC_SECTION_MAP = 0,
    RC_SECTION_DIRECTIONS = 16
};

/* Those in a block of rows. All but the squared lengths are complex. */
enum {
    RC_BLOCK_POLE = 0,
    RC_BLOCK_W = 2, /* one for each pole of the section */
    RC_BLOCK_SQUARES = 6,
    RC_BLOCK_ROW = 7
};

/* Those in the record of a run. */
enum {
    RC_RUN_CHANGES = 0, /* two, which are zero between steps */
    RC_RUN_SQUARES = 2, /* of the states after a step */
    RC_RUN_SIGNAL = 3
};

/* A section of one or two poles, as a row of weights meets it. The row's parts along the real
 * `directions` are multiplied by turns[0]. The first part then passes pole k, and both are
 * multiplied by turns[k + 1]. */
typedef struct rc_passage {
    size_t poles;
    const double *directions;             /* poles x channels, row-major */
    double pole[2][2], turns[3][2][2][2]; /* complex */
} rc_passage;

typedef struct rc_section_kernels {
    /* Takes `runs` records, a multiple of RC_RUNS_TOGETHER, through `depth` sections. A section of
     * zeros lies before them, and the last is one too. `states` is depth x runs x 2 groups. */
    void (*step)(const double *sections, size_t depth, size_t channels, size_t runs,
                 double *records, double *states);
    /* Sets the group `sums` to the product of `readout` (depth x 2 groups) with a run's states. */
    void (*read)(const double *readout, const double *states, size_t depth, size_t runs,
                 double *sums);
    /* Takes a section out of `count` blocks of rows. */
    void (*peel)(const rc_passage *passage, size_t channels, size_t count, double *blocks);
} rc_section_kernels;

RC_DECLARE_KERNELS(rc_section_kernels, rc_sections);

#endif
