/* The two loops of linear/cascade.h, on RC_ABREAST sections or rows at once. A group is one number
 * for each of them, and a complex number is two groups, the real part first. */
#ifndef RC_KERNELS_SECTIONS_H
#define RC_KERNELS_SECTIONS_H

#include "kernels/dispatch.h"

#include <stddef.h>

enum {
    RC_ABREAST = 8
};

typedef struct rc_section_kernels {
    /* Sends the complex `signal` of each channel through `depth` sections. Each is its complex
     * pole, its gain, and its complex direction; and it has one complex number in `states`. */
    void (*step)(const double *sections, size_t depth, size_t channels, double *signal,
                 double *states);
    /* Sets the group `sums` to the sums of the products of `count` groups. */
    void (*dot)(const double *a, const double *b, size_t count, double *sums);
    /* Takes the section of pole p and direction u, both plain complex numbers, out of `count`
     * blocks of rows. A block is its complex pole, its complex w, its squared length, and its
     * complex row. */
    void (*peel)(const double *p, const double *u, size_t channels, size_t count, double *blocks);
} rc_section_kernels;

RC_DECLARE_KERNELS(rc_section_kernels, rc_sections);

/* The places of those groups. */
enum {
    RC_SECTION_POLE = 0,
    RC_SECTION_GAIN = 2,
    RC_SECTION_DIRECTION = 3
};

enum {
    RC_BLOCK_POLE = 0,
    RC_BLOCK_W = 2,
    RC_BLOCK_SQUARES = 4,
    RC_BLOCK_ROW = 5
};

#endif
