/* The readouts of a few targets are summed in registers, and are judged there. */
#include "kernels/witnesses.h"

#include "kernels/pack.h"

#include <string.h>

enum {
    TARGETS = REGISTERS / 8,
    RUN = 4 /* vectors of rows */
};

typedef __typeof__((vector){0} < 0) mask;

INLINE vector choose(mask first, vector a, vector b) {
    return (vector)(((mask)a & first) | ((mask)b & ~first));
}

static void pack(void *to, size_t width, rc_array from) {
    if (from.columns < width)
        memset(to, 0, from.rows * width * sizeof(real));
    copy((packed){to, (ptrdiff_t)width, 1}, from);
}

/* A row at the mean adds nothing. */
INLINE void judge(const rc_hearing *h, size_t target, size_t first, const vector p[RUN],
                  double *sums) {
    const real rounding = 1e-5F; /* of the norm, which one row may carry whole */
    const rc_witness *w = &h->witnesses[target];
    const real *values = (const real *)h->targets + target * RC_WITNESS_ROWS + first;
    real norm = (real)h->all_rows * (1 + rounding);
    vector most = broadcast((real)w->most), own[RC_WITNESS_SUMS] = {0};
    UNROLL for (int v = 0; v < RUN; v++) {
        vector gain = load((const real *)h->ones + first + v * LANES) * (real)w->gain;
        vector y = (load(values + v * LANES) - (real)w->mean) * gain;
        vector square = y * y, product = y * p[v], error = y - p[v];
        vector left_out = (product - (real)w->score * square) * norm / (norm - square);
        product = choose(product < most, product, most);
        product = choose(product > -most, product, -most);
        own[RC_LEFT_OUT_SQUARES] += left_out * left_out;
        own[RC_CLIPPED_SQUARES] += product * product;
        own[RC_CLIPPED_SUM] += product;
        own[RC_INFLUENCE] += (real)(1 - w->raw) * square - error * error;
    }
    sums += target * RC_WITNESS_SUMS * RC_WITNESS_LANES;
    UNROLL for (int k = 0; k < RC_WITNESS_SUMS; k++) {
        *(doubles *)(sums + k * RC_WITNESS_LANES) += __builtin_convertvector(own[k], doubles);
    }
}

static void add(const rc_hearing *h, double *sums) {
    for (size_t target = 0; target < h->count; target += TARGETS)
        for (size_t first = 0; first < RC_WITNESS_ROWS; first += RUN * LANES) {
            const real *readout = (const real *)h->readouts + target * h->states;
            const real *rows = (const real *)h->residual + first;
            vector p[TARGETS][RUN] = {0};
            for (size_t s = 0; s < h->states; s++, rows += RC_WITNESS_ROWS)
                UNROLL for (int i = 0; i < TARGETS; i++) {
                    UNROLL for (int v = 0; v < RUN; v++) p[i][v] +=
                        readout[i * h->states + s] * load(rows + v * LANES);
                }
            UNROLL for (int i = 0; i < TARGETS; i++) judge(h, target + i, first, p[i], sums);
        }
}

#ifdef RC_SINGLE
const rc_witness_kernels RC_THIS_BUILD(rc_witnesses_single) = {sizeof(real), pack, add};
#else
const rc_witness_kernels RC_THIS_BUILD(rc_witnesses_double) = {sizeof(real), pack, add};
#endif
