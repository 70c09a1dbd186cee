/* The eigentasks of Hu et al. (2023) are the directions in which the covariances of the signal and
 * of the noise are both diagonal. With m repeats, the variance between inputs over that within them
 * is 1 + m r in a direction whose signal-to-noise ratio is r. In a sample those ratios spread even
 * where there is no signal, up to the edge of Wachter's (1980) law; ratios below that count as 0.
 * The others are pushed outwards by the same spread, by a known amount (Wang and Yao 2017). */
#include "estimate/eigentasks.h"

#include "linalg/dense.h"

#include <float.h>
#include <math.h>

/* The states, over the degrees of freedom between inputs and within them. */
typedef struct {
    double between, within;
} crowding;

static double edge_of(crowding y) {
    return pow((1 + sqrt(y.between + y.within - y.between * y.within)) / (1 - y.within), 2);
}

/* A true ratio of variances a is seen as a (a - 1 + between) / (a - 1 - a within). */
static double true_ratio(double seen, crowding y) {
    double half = (1 - y.between + seen * (1 - y.within)) / 2;
    return half + sqrt(fmax(half * half - seen, 0));
}

static rc_status measure(rc_arena *arena, const rc_problem *p, const size_t *places,
                         size_t place_count, double *ratios, bool *measured) {
    size_t n = p->rank;
    double *sums, *counts, *within, inputs = 0, squares = 0, rows = (double)p->row_count;
    RC_TAKE(arena, sums, place_count, n);
    RC_TAKE(arena, counts, place_count, 1);
    RC_TAKE(arena, within, n, n);
    for (rc_tile row = {0}; rc_next_tile(p->rows, 1, &row);) {
        counts[places[row.first]]++;
        for (size_t s = 0; s < n; s++)
            sums[places[row.first] * n + s] += rc_residual(p, row.first, 1).data[s];
    }
    for (size_t place = 0; place < place_count; place++) {
        inputs += counts[place] > 0;
        squares += counts[place] * counts[place];
        for (size_t s = 0; s < n && counts[place] > 0; s++)
            sums[place * n + s] /= sqrt(counts[place]);
    }
    /* The largest of few ratios passes the edge often, so that is taken for some more states. */
    double wider = pow(sqrt((double)n) + 2, 2), repeats = (rows - squares / rows) / (inputs - 1);
    *measured = fmin(rows - inputs, inputs - 1) > 2 * wider;
    if (!*measured)
        return RC_SUCCESS;
    for (size_t s = 0; s < n; s++)
        within[s * n + s] = 1;
    rc_array means = rc_row_major(sums, place_count, n);
    rc_product(-1, rc_transposed(means), means, 1, rc_row_major_buffer(within, n, n));
    RC_TRY(rc_symmetric_eigen(within, n, ratios));
    double edge = edge_of((crowding){wider / (inputs - 1), wider / (rows - inputs)});
    crowding y = {(n - 1) / (inputs - 1), (n - 1) / (rows - inputs)};
    for (size_t s = 0; s < n; s++) {
        double noise = fmax(ratios[s], DBL_EPSILON);
        double seen = (1 - noise) / (inputs - 1) / (noise / (rows - inputs));
        ratios[s] = seen > edge ? (true_ratio(seen, y) - 1) / repeats : 0;
    }
    return RC_SUCCESS;
}

rc_status rc_measure_eigentasks(const rc_problem *problem, const size_t *places, size_t place_count,
                                double *ratios, bool *measured) {
    rc_arena arena = {0};
    rc_status status = measure(&arena, problem, places, place_count, ratios, measured);
    rc_arena_free(&arena);
    return status;
}
