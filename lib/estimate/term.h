/* A polynomial target with what is known of its capacity, and generating tiles of such targets. */
#ifndef RC_ESTIMATE_TERM_H
#define RC_ESTIMATE_TERM_H

#include "estimate/scan.h"

typedef struct rc_term {
    rc_shape shape;
    uint32_t entry, delay; /* the shape's place in the pool; how far it is delayed */
    double mean, norm;     /* of the target, and its sum of squares about that mean */
    double raw;            /* its in-sample capacity in the residual that it was scanned against */
    double floor;          /* the mean of that by chance */
    double excess;         /* the floor, over that of a target unrelated to the states */
    struct {
        double value, floor, excess; /* as above, under the problem's weights */
        double threshold;            /* what the value had to exceed */
    } score;
    double capacity, variance;
    double omission;          /* the chance that another sample would not have accepted it */
    double *coordinates;      /* the products with the residual, during the round of the scan */
    const double *influences; /* if measured: each batch's share in the capacity's error */
    bool fitted;              /* jointly with others */
} rc_term;

typedef struct rc_terms {
    const rc_term *list;
    size_t count;
} rc_terms;

/* Where a target counts in RC_CURVE_DEGREE, RC_CURVE_DELAY or RC_CURVE_VARIABLES. */
static inline size_t rc_point_of(rc_curve curve, const rc_shape *shape, size_t delay) {
    return curve == RC_CURVE_DEGREE  ? shape->degree - 1
           : curve == RC_CURVE_DELAY ? delay + rc_shape_span(shape)
                                     : shape->count - 1;
}

enum {
    RC_TILE_ROWS = 128,
    RC_TILE_STRIDE = RC_TILE_ROWS + 8 /* between the targets of a tile */
};

/* Room for each worker to tabulate the polynomials of some terms over one tile. */
typedef struct rc_tiles {
    const rc_target_kernels *kernels; /* in double precision, unless the caller sets others */
    rc_table table;
    double *values;
} rc_tiles;

rc_status rc_tiles_take(rc_arena *arena, const rc_problem *problem, const rc_term *terms,
                        size_t count, size_t workers, rc_tiles *tiles);

/* Moves a worker's table to a tile of at most RC_TILE_ROWS rows. */
void rc_tiles_move(const rc_tiles *tiles, size_t worker, rc_rows rows, rc_tile tile);

/* Writes a term's target over the worker's tile, in the precision of the kernels. */
void rc_tiles_write(const rc_tiles *tiles, size_t worker, rc_tile tile, const rc_term *term,
                    void *values);

/* In double precision, writes the targets of some terms over the worker's tile to `values`, and
 * returns them as a view with a row for each. */
rc_array rc_tiles_evaluate(const rc_tiles *tiles, size_t worker, rc_tile tile, const rc_term *terms,
                           size_t count, double *values);

/* Orders for qsort. */
int rc_strongest_first(const void *a, const void *b);
int rc_simplest_first(const void *a, const void *b); /* by degree, then strongest first */
int rc_in_pool_order(const void *a, const void *b);  /* by degree, entry and delay */

#endif
