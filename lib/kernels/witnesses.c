#include "kernels/witnesses.h"

#include "kernels/vector.h"

#include <stdint.h>

typedef int64_t mask __attribute__((vector_size(VECTOR_BYTES)));

INLINE vector choose(mask first, vector a, vector b) {
    return (vector)(((mask)a & first) | ((mask)b & ~first));
}

INLINE void add_rows(const rc_witness *w, vector y, vector p, vector sums[3]) {
    vector value = y - w->mean, square = value * value, product = value * p;
    vector left_out = (product - w->score * square) * w->norm / (w->norm - square);
    vector most = broadcast(w->most);
    product = choose((mask)(product < most), product, most);
    product = choose((mask)(product > -most), product, -most);
    sums[0] += left_out * left_out;
    sums[1] += product * product;
    sums[2] += product;
}

static void add(const rc_witness *witness, const double *y, const double *p, size_t rows,
                double sums[3]) {
    vector lanes[3] = {0};
    size_t t = 0;
    for (; t + LANES <= rows; t += LANES)
        add_rows(witness, load(y + t), load(p + t), lanes);
    if (t < rows) { /* a row at the mean adds nothing */
        vector last = broadcast(witness->mean), readout = {0};
        for (size_t lane = 0; t + lane < rows; lane++) {
            last[lane] = y[t + lane];
            readout[lane] = p[t + lane];
        }
        add_rows(witness, last, readout, lanes);
    }
    for (size_t k = 0; k < 3; k++)
        sums[k] += sum_lanes(lanes[k]);
}

const rc_witness_kernels RC_THIS_BUILD(rc_witnesses) = {add};
