/* z = theta(B) u, where phi(B) u = e is a pure autoregression.
 *
 * Levinson's recursion, run backwards, turns phi into partial autocorrelations k. The model is
 * stationary exactly when all |k| < 1. Run forwards, it gives the best predictor of u from each
 * shorter past, with error variance 1 / prod (1 - k^2) over the remaining k. Those give both the
 * autocovariance and a stationary start, with no linear system to solve and no sum to truncate.
 * They are also the rotations of a lattice filter for u, whose states are white (Gray and Markel
 * 1975). Twofold precision absorbs the cancellation of roots near the unit circle. */
#include "input/arma.h"

#include "base/random.h"
#include "base/sizes.h"
#include "base/view.h"

#include <float.h>
#include <math.h>
#include <string.h>

double rc_arma_deviation(const rc_input *input) {
    return input->kind == RC_INPUT_UNIFORM ? input->scale / sqrt(3) : input->scale;
}

static const rc_twofold one = {1, 0};

static rc_twofold theta(const rc_input *input, size_t j) {
    return j ? rc_exactly(input->ma[j - 1]) : one;
}

static rc_twofold reflection(const rc_input *input, size_t j) {
    return j < input->p ? input->reflections[j] : rc_exactly(0);
}

/* 1 - k^2 */
static rc_twofold squared_cosine(rc_twofold k) {
    return rc_times(rc_plus(one, rc_negated(k)), rc_plus(one, k));
}

/* a <- (a + k reversed(a)) factor, on `count` coefficients. */
static void reflect(rc_twofold *a, size_t count, rc_twofold k, rc_twofold factor) {
    for (size_t i = 0; 2 * i < count; i++) {
        rc_twofold low = a[i], high = a[count - 1 - i];
        a[i] = rc_times(rc_plus_product(low, k, high), factor);
        a[count - 1 - i] = rc_times(rc_plus_product(high, k, low), factor);
    }
}

rc_status rc_arma_reflect(rc_input *input) {
    RC_TAKE(&input->arena, input->reflections, input->p, 1);
    rc_twofold *k = input->reflections;
    for (size_t i = 0; i < input->p; i++)
        k[i] = rc_exactly(input->ar[i]);
    for (size_t m = input->p; m-- > 0;) {
        /* The margin catches a unit root that rounding has moved, as in (0.7, 0.3). */
        if (!(fabs(k[m].high) < 1 - 16 * DBL_EPSILON * input->p))
            return RC_FAIL(RC_ERROR_UNSTABLE,
                           "the ARMA model is not stationary: its autoregressive "
                           "part has a root on or inside the unit circle");
        reflect(k, m, k[m], rc_over(one, squared_cosine(k[m])));
    }
    return RC_SUCCESS;
}

/* The best linear predictor of u from its last `order` values, and the variance of its error. */
typedef struct {
    const rc_input *input;
    size_t order;
    rc_twofold *weights, variance;
} predictor;

static rc_status start_predictor(rc_arena *arena, const rc_input *input, predictor *best) {
    *best = (predictor){.input = input, .variance = one};
    RC_TAKE(arena, best->weights, input->p, 1);
    for (size_t m = 0; m < input->p; m++)
        best->variance = rc_over(best->variance, squared_cosine(input->reflections[m]));
    return RC_SUCCESS;
}

static void lengthen(predictor *best) {
    if (best->order == best->input->p)
        return;
    rc_twofold k = best->input->reflections[best->order];
    reflect(best->weights, best->order, rc_negated(k), one);
    best->weights[best->order++] = k;
    best->variance = rc_times(best->variance, squared_cosine(k));
}

/* Predicts *now from the values before it. */
static rc_twofold predict(const predictor *best, const rc_twofold *now) {
    rc_twofold sum = {0};
    for (size_t i = best->order; i > 0; i--)
        sum = rc_plus_product(sum, best->weights[i - 1], *(now - i));
    return sum;
}

/* The lattice's states are the backward prediction errors of u at unit variance, so the first is u.
 */
typedef struct {
    const rc_input *input;
    size_t order;
    rc_twofold *cosines; /* sqrt(1 - k^2) */
    rc_twofold *output;  /* z in terms of the states */
} lattice_filter;

/* Feeds it one innovation. */
static void step_lattice(const lattice_filter *filter, rc_twofold forward, rc_twofold *states) {
    for (size_t j = filter->order; j--;) {
        rc_twofold k = reflection(filter->input, j), cosine = filter->cosines[j];
        if (j + 1 < filter->order)
            states[j + 1] = rc_plus_product(rc_times(cosine, states[j]), rc_negated(k), forward);
        forward = rc_plus_product(rc_times(cosine, forward), k, states[j]);
    }
    states[0] = forward;
}

/* The states are white, so the output is their covariance with z, which is their covariance with u
 * sent through theta(F). */
static rc_status start_lattice(rc_arena *arena, const rc_input *input, lattice_filter *filter) {
    size_t n = rc_max(input->p, input->q + 1);
    *filter = (lattice_filter){input, n};
    RC_TAKE(arena, filter->cosines, n, 1);
    RC_TAKE(arena, filter->output, n, 1);
    rc_twofold deviation = one;
    for (size_t j = 0; j < n; j++) {
        filter->cosines[j] = rc_square_root(squared_cosine(reflection(input, j)));
        deviation = rc_over(deviation, filter->cosines[j]);
    }
    for (size_t j = input->q + 1; j--;) {
        step_lattice(filter, rc_exactly(0), filter->output);
        filter->output[0] = rc_plus_product(filter->output[0], deviation, theta(input, j));
    }
    return RC_SUCCESS;
}

rc_status rc_arma_lattice_of(rc_arena *arena, const rc_input *input, rc_arma_lattice *lattice) {
    lattice_filter filter;
    RC_TRY(start_lattice(arena, input, &filter));
    size_t n = lattice->order = filter.order;
    RC_TAKE(arena, lattice->reflections, n, 1);
    RC_TAKE(arena, lattice->cosines, n, 1);
    RC_TAKE(arena, lattice->output, n, 1);
    for (size_t j = 0; j < n; j++) {
        lattice->reflections[j] = reflection(input, j).high;
        lattice->cosines[j] = filter.cosines[j].high;
        lattice->output[j] = filter.output[j].high;
    }
    return RC_SUCCESS;
}

static rc_twofold dot(const rc_twofold *a, const rc_twofold *b, size_t count) {
    rc_twofold sum = {0};
    for (size_t i = 0; i < count; i++)
        sum = rc_plus_product(sum, a[i], b[i]);
    return sum;
}

/* Householder's reflection of x in the plane with this normal. */
static void mirror(const rc_twofold *normal, size_t count, rc_twofold *x) {
    rc_twofold share = rc_over(dot(normal, x, count), dot(normal, normal, count));
    for (size_t i = 0; i < count; i++)
        x[i] = rc_plus_product(x[i], rc_times(rc_exactly(-2), share), normal[i]);
}

/* A mirror takes the lattice's output to the first axis. */
rc_status rc_arma_state_space(rc_arena *arena, const rc_input *input, rc_state_space *form) {
    lattice_filter filter;
    RC_TRY(start_lattice(arena, input, &filter));
    size_t n = form->order = filter.order;
    rc_twofold *h = filter.output, *x;
    RC_TAKE(arena, form->transition, n, n + 1);
    RC_TAKE(arena, x, n, 1);
    form->gain = form->transition + n * n;
    rc_twofold length = rc_square_root(dot(h, h, n));
    length = h[0].high < 0 ? rc_negated(length) : length;
    h[0] = rc_plus(h[0], length);
    for (size_t j = 0; j <= n; j++) {
        for (size_t i = 0; i < n; i++)
            x[i] = rc_exactly(i == j);
        mirror(h, n, x);
        step_lattice(&filter, j == n ? rc_negated(length) : rc_exactly(0), x);
        mirror(h, n, x);
        for (size_t i = 0; i < n; i++)
            form->transition[i + j * n] = x[i].high;
    }
    return RC_SUCCESS;
}

static rc_status autocovariance(rc_arena *arena, const rc_input *input, size_t count,
                                double *values) {
    const double least = DBL_MIN / DBL_EPSILON; /* whose low part is no denormal */
    size_t q = input->q;
    rc_twofold *of_u, *of_theta;
    predictor best;
    RC_TRY(start_predictor(arena, input, &best));
    RC_TAKE(arena, of_u, count + q + 1, 1);
    RC_TAKE(arena, of_theta, q + 1, 1);
    of_u[0] = best.variance;
    for (size_t lag = 1; lag < count + q; lag++) { /* Yule and Walker */
        lengthen(&best);
        rc_twofold next = predict(&best, of_u + lag);
        of_u[lag] = fabs(next.high) < least ? rc_exactly(0) : next;
    }
    for (size_t j = 0; j <= q; j++)
        for (size_t i = j; i <= q; i++)
            of_theta[j] = rc_plus_product(of_theta[j], theta(input, i), theta(input, i - j));
    for (size_t lag = 0; lag < count; lag++) {
        rc_twofold sum = rc_times(of_theta[0], of_u[lag]);
        for (size_t j = 1; j <= q; j++)
            sum = rc_plus_product(sum, of_theta[j],
                                  rc_plus(of_u[lag + j], of_u[lag > j ? lag - j : j - lag]));
        values[lag] = sum.high;
    }
    return RC_SUCCESS;
}

rc_status rc_arma_autocovariance(const rc_input *input, size_t count, double *values) {
    rc_arena arena = {0};
    rc_status status = autocovariance(&arena, input, count, values);
    rc_arena_free(&arena);
    return status;
}

/* |1 + sign sum_j c[j] w^(j+1)|^2 at w = cosine + i sine, by Horner's rule. */
static double squared_gain(const double *c, size_t count, double sign, rc_twofold cosine,
                           rc_twofold sine) {
    rc_twofold real = {0}, imaginary = {0};
    for (size_t j = count; j-- > 0;) {
        rc_twofold sum = rc_plus(real, rc_exactly(sign * c[j]));
        real = rc_plus_product(rc_times(sum, cosine), rc_negated(imaginary), sine);
        imaginary = rc_plus_product(rc_times(sum, sine), imaginary, cosine);
    }
    double shifted = rc_plus(one, real).high;
    return shifted * shifted + imaginary.high * imaginary.high;
}

/* The rounded cosine and sine are put back on the unit circle, which a pole may lie very near. */
double rc_arma_power(const rc_input *input, double frequency) {
    rc_twofold cosine = rc_exactly(cos(frequency)), sine = rc_exactly(sin(frequency));
    rc_twofold length = rc_square_root(rc_plus_product(rc_times(cosine, cosine), sine, sine));
    cosine = rc_over(cosine, length);
    sine = rc_over(sine, length);
    return squared_gain(input->ma, input->q, 1, cosine, sine) /
           squared_gain(input->ar, input->p, -1, cosine, sine);
}

static rc_status sample(rc_arena *arena, const rc_input *input, uint64_t seed, rc_buffer series) {
    size_t q = input->q, past = rc_max(input->p, q), room = 2 * past + 256;
    rc_random random = rc_random_start(seed, RC_STREAM_INPUT, 0);
    rc_twofold *u;
    predictor best;
    RC_TRY(start_predictor(arena, input, &best));
    RC_TAKE(arena, u, room, 1);
    for (size_t t = 0, now = 0; t < series.rows + q; t++, now++) {
        if (now == room) {
            memcpy(u, u + room - past, past * sizeof *u);
            now = past;
        }
        double innovation = sqrt(best.variance.high) * rc_random_gaussian(&random);
        u[now] = rc_plus(predict(&best, u + now), rc_exactly(innovation));
        lengthen(&best);
        if (t < q)
            continue;
        rc_twofold z = {0};
        for (size_t j = 0; j <= q; j++)
            z = rc_plus_product(z, theta(input, j), u[now - j]);
        RC_AT(series, t - q, 0) = input->scale * z.high;
    }
    return RC_SUCCESS;
}

rc_status rc_arma_sample(const rc_input *input, uint64_t seed, rc_buffer series) {
    rc_arena arena = {0};
    rc_status status = sample(&arena, input, seed, series);
    rc_arena_free(&arena);
    return status;
}
