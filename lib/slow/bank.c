/* Each section is a normalised lattice (Gray and Markel 1975): one plane rotation for a real pole,
 * and two for a pair. So a step is orthogonal, however close together the poles lie. */
#include "slow/bank.h"

#include "base/order.h"
#include "recording/innovations.h"

typedef struct rc_section {
    double modulus; /* first, for sorting */
    bool pair;
    double outer_sine, outer_cosine, inner_sine, inner_cosine;
} rc_section;

void rc_add_pole(rc_poles *poles, double complex pole) {
    if (poles->count == RC_MOST_POLES)
        return;
    poles->values[poles->count++] = pole;
    poles->order += 1 + (cimag(pole) > 0);
}

static rc_section section_for(double complex pole) {
    double modulus = cabs(pole), square = modulus * modulus, rest = (1 - modulus) * (1 + modulus);
    if (!(cimag(pole) > 0))
        return (rc_section){modulus, false, creal(pole), sqrt(rest)};
    return (rc_section){modulus,
                        true,
                        square,
                        sqrt(rest * (1 + square)),
                        -2 * creal(pole) / (1 + square),
                        cabs(1 - pole) * cabs(1 + pole) / (1 + square)};
}

void rc_bank_step(const rc_bank *bank, double *state, double input) {
    for (const rc_section *s = bank->sections; s < bank->sections + bank->count; s++) {
        double first = state[0];
        if (s->pair) {
            double inner = s->outer_cosine * input - s->outer_sine * state[1];
            input = s->outer_sine * input + s->outer_cosine * state[1];
            *state++ = s->inner_cosine * inner - s->inner_sine * first;
            *state++ = s->inner_sine * inner + s->inner_cosine * first;
        } else {
            *state++ = s->outer_sine * first + s->outer_cosine * input;
            input = s->outer_cosine * first - s->outer_sine * input;
        }
    }
}

rc_bank rc_make_bank(rc_algebra *al, const rc_poles *poles) {
    size_t n = poles->order;
    rc_buffer images = rc_zeros(al, n + 1, n); /* of each state, and of the input */
    rc_bank c = {al->status ? NULL : rc_arena_take(al->arena, poles->count, 1, sizeof(rc_section)),
                 poles->count, n};
    if (!c.sections) {
        al->status = al->status ? al->status : RC_ERROR_MEMORY;
        return (rc_bank){0};
    }
    for (size_t i = 0; i < c.count; i++)
        c.sections[i] = section_for(poles->values[i]);
    rc_sort_falling(c.sections, c.count, sizeof *c.sections);
    for (size_t i = 0; i <= n; i++) {
        if (i < n)
            RC_AT(images, i, i) = 1;
        rc_bank_step(&c, &RC_AT(images, i, 0), i == n);
    }
    c.transition = rc_columns(rc_transposed(rc_readable(images)), 0, n);
    c.gain = rc_columns(rc_transposed(rc_readable(images)), n, n + 1);
    return c;
}

size_t rc_states_slower_than(const rc_bank *bank, double rows) {
    size_t states = 0;
    for (size_t i = 0; i < bank->count && rows * (1 - bank->sections[i].modulus) < 1; i++)
        states += 1 + bank->sections[i].pair;
    return states;
}

/* The sum over k >= 0 of A^k b b^T (A^k)^T, by doubling (Smith 1968). */
static rc_array sum_over_time(rc_algebra *al, rc_array a, rc_array b) {
    const double faded = 1e-12;
    enum {
        MOST_DOUBLINGS = 50
    };
    rc_array sum = rc_outer(al, b);
    for (int i = 0; i < MOST_DOUBLINGS && rc_inner(a, a) > faded; i++) {
        sum = rc_add_scaled(al, sum, 1, rc_in_basis(al, sum, rc_transposed(a)));
        a = rc_matmul(al, a, a);
    }
    return sum;
}

/* A^power, by squaring. */
static rc_array raised(rc_algebra *al, rc_array a, size_t power) {
    if (power == 1)
        return a;
    rc_array half = raised(al, rc_matmul(al, a, a), power / 2);
    return power % 2 ? rc_matmul(al, a, half) : half;
}

/* The input's last values, at least one, are appended to the states. */
static void sum_moments(rc_algebra *al, const rc_bank *bank, const double *filter, size_t order,
                        size_t last_lag, rc_buffer covariance, rc_buffer memory) {
    size_t n = bank->order;
    rc_buffer joint = rc_zeros(al, n + order, n + order), gain = rc_zeros(al, n + order, 1);
    if (al->status)
        return;
    rc_copy(rc_buffer_part(joint, 0, 0, n, n), bank->transition);
    for (size_t i = 0; i <= n; i++) {
        gain.data[i] = i < n ? RC_AT(bank->gain, i, 0) : 1;
        for (size_t k = 0; k < order; k++)
            RC_AT(joint, i, n + k) = -gain.data[i] * filter[k + 1];
    }
    for (size_t k = 1; k < order; k++)
        RC_AT(joint, n + k, n + k - 1) = 1;
    rc_array all = sum_over_time(al, rc_readable(joint), rc_readable(gain));
    rc_array lags = sum_over_time(al, rc_readable(joint), rc_columns(all, n, n + 1));
    if (last_lag != RC_UNSET)
        lags = rc_add_scaled(
            al, lags, -1,
            rc_in_basis(al, lags, rc_transposed(raised(al, rc_readable(joint), last_lag + 1))));
    for (size_t i = 0; !al->status && i < n; i++)
        for (size_t j = 0; j < n; j++) {
            RC_AT(covariance, i, j) = RC_AT(all, i, j) / RC_AT(all, n, n);
            RC_AT(memory, i, j) = RC_AT(lags, i, j) / pow(RC_AT(all, n, n), 2);
        }
}

rc_bank_moments rc_moments_under(rc_algebra *al, const rc_bank *bank, const double *reflections,
                                 size_t order, size_t lags) {
    rc_buffer covariance = rc_zeros(al, bank->order, bank->order),
              memory = rc_zeros(al, bank->order, bank->order);
    rc_innovations model = {0, {1}};
    for (size_t i = 0; i < memory.rows; i++)
        RC_AT(covariance, i, i) = RC_AT(memory, i, i) = 1;
    while (model.order < order)
        rc_raise_order(&model, reflections[model.order]);
    rc_arena mark = *al->arena;
    if (order || lags != RC_UNSET)
        sum_moments(al, bank, model.filter, rc_max(order, 1), lags, covariance, memory);
    rc_arena_rewind(al->arena, mark);
    return (rc_bank_moments){rc_readable(covariance), rc_readable(memory)};
}
