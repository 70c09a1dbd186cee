#include "kernels/network.h"

#include "kernels/vector.h"

#include <math.h>

enum {
    PARTS = RC_SLICE / LANES, /* vectors in a group */
    WAYS = 4 / PARTS          /* columns in flight, to cover the latency of an addition */
};

typedef long long mask __attribute__((vector_size(VECTOR_BYTES)));

#if LANES == 8
#define LIBMVEC(function) _ZGVeN8v_##function
#define SLEEF(function) Sleef_##function##d8_u10avx512f
#define GATHER(x, at)                                                                              \
    {                                                                                              \
        (x)[(at)[0]], (x)[(at)[1]], (x)[(at)[2]], (x)[(at)[3]], (x)[(at)[4]], (x)[(at)[5]],        \
            (x)[(at)[6]], (x)[(at)[7]]                                                             \
    }
#elif LANES == 4
#define LIBMVEC(function) _ZGVdN4v_##function
#define SLEEF(function) Sleef_##function##d4_u10avx2
#define GATHER(x, at)                                                                              \
    { (x)[(at)[0]], (x)[(at)[1]], (x)[(at)[2]], (x)[(at)[3]] }
#else
#define LIBMVEC(function) _ZGVbN2v_##function
#define SLEEF(function) Sleef_##function##d2_u10
#define GATHER(x, at)                                                                              \
    { (x)[(at)[0]], (x)[(at)[1]] }
#endif

#if defined(RC_HAVE_LIBMVEC)
#define OF_VECTOR(function) LIBMVEC(function)
#define PROVIDE(function) vector OF_VECTOR(function)(vector)
#elif defined(RC_HAVE_SLEEF)
#define OF_VECTOR(function) SLEEF(function)
#define PROVIDE(function) vector OF_VECTOR(function)(vector)
#else
#define OF_VECTOR(function) function##_by_lane
#define PROVIDE(function)                                                                          \
    static vector OF_VECTOR(function)(vector s) {                                                  \
        for (int lane = 0; lane < LANES; lane++)                                                   \
            s[lane] = function(s[lane]);                                                           \
        return s;                                                                                  \
    }                                                                                              \
    static vector OF_VECTOR(function)(vector)
#endif

PROVIDE(tanh);
PROVIDE(exp);
PROVIDE(sin);

/* Adds x times one group to the sums of a slice. */
INLINE void add_group(vector sums[PARTS], const double *group, double x) {
    UNROLL for (int p = 0; p < PARTS; p++) {
        sums[p] += load(group + p * LANES) * x;
    }
}

/* `count` adjacent slices, which share each element of x. */
INLINE void multiply_dense(const double *a, size_t n, int count, const double *x, double *product) {
    vector sums[2][WAYS][PARTS] = {0};
    size_t j = 0;
    for (; j + WAYS <= n; j += WAYS) {
        UNROLL for (int k = 0; k < count * WAYS; k++) {
            int s = k % count, w = k / count;
            add_group(sums[s][w], a + (s * n + j + w) * RC_SLICE, x[j + w]);
        }
    }
    for (; j < n; j++) {
        UNROLL for (int s = 0; s < count; s++) {
            add_group(sums[s][0], a + (s * n + j) * RC_SLICE, x[j]);
        }
    }
    UNROLL for (int k = 0; k < count * PARTS; k++) {
        vector sum = sums[k / PARTS][0][k % PARTS];
        UNROLL for (int w = 1; w < WAYS; w++) {
            sum += sums[k / PARTS][w][k % PARTS];
        }
        store(product + k * LANES, sum);
    }
}

INLINE void multiply_sparse(const rc_sliced *a, size_t slice, const double *x, double *product) {
    vector sums[PARTS] = {0};
    for (size_t group = a->starts[slice]; group < a->starts[slice + 1]; group++) {
        UNROLL for (int p = 0; p < PARTS; p++) {
            size_t k = group * RC_SLICE + p * LANES;
            sums[p] += load(a->values + k) * (vector)GATHER(x, a->columns + k);
        }
    }
    UNROLL for (int lane = 0; lane < RC_SLICE; lane++) {
        product[a->rows[slice * RC_SLICE + lane]] = sums[lane / LANES][lane % LANES];
    }
}

static void multiply(const rc_sliced *a, size_t first, size_t end, bool backwards, const double *x,
                     double *product) {
    if (a->columns) {
        for (size_t i = first; i < end; i++)
            multiply_sparse(a, backwards ? end - 1 - (i - first) : i, x, product);
        return;
    }
    size_t n = a->size, pairs = (end - first + 1) / 2;
    for (size_t i = 0; i < pairs; i++) {
        size_t row = (first + 2 * (backwards ? pairs - 1 - i : i)) * RC_SLICE;
        if (row + RC_SLICE < end * RC_SLICE)
            multiply_dense(a->values + row * n, n, 2, x, product + row);
        else
            multiply_dense(a->values + row * n, n, 1, x, product + row);
    }
}

static void gather_input(const rc_network *network, size_t first, size_t end, const double *input,
                         double *values) {
    size_t padded = network->matrix.slices * RC_SLICE;
    for (size_t i = first; i < end; i += LANES) {
        vector drive = load(network->bias + i);
        for (size_t channel = 0; channel < network->channels; channel++)
            drive += load(network->weights + channel * padded + i) * input[channel];
        store(values + i, network->factor * load(values + i) + drive);
    }
}

INLINE vector activated(rc_activation activation, vector s) {
    switch (activation) {
    case RC_ACTIVATION_TANH:
        return OF_VECTOR(tanh)(s);
    case RC_ACTIVATION_SIGMOID:
        return 1 / (1 + OF_VECTOR(exp)(-s));
    case RC_ACTIVATION_RELU: /* keeps NaN */
        return (vector)((mask)s & ~(mask)(s < 0));
    case RC_ACTIVATION_SINE:
        return OF_VECTOR(sin)(s);
    default:
        return s / (1 + s * s);
    }
}

static void activate(rc_activation activation, size_t count, double *values) {
    if (activation != RC_ACTIVATION_IDENTITY)
        for (size_t i = 0; i < count; i += LANES)
            store(values + i, activated(activation, load(values + i)));
}

static void leak(const double *leaks, size_t count, const double *x, double *next) {
    for (size_t i = 0; i < count; i += LANES) {
        vector rate = load(leaks + i);
        store(next + i, (1 - rate) * load(x + i) + rate * load(next + i));
    }
}

static bool all_finite(size_t count, const double *values) {
    vector zeros = {0};
    for (size_t i = 0; i < count; i += LANES) /* 0 x is NaN if x is not finite */
        zeros = (vector)((mask)zeros | (mask)(0 * load(values + i)));
    return sum_lanes(zeros) == 0;
}

const rc_network_kernels RC_THIS_BUILD(rc_neurons) = {multiply, gather_input, activate, leak,
                                                      all_finite};
