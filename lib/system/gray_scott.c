/* The driven Gray-Scott system of Dambre et al. (2012), section 3.4:
 *
 *     a' = d_a laplacian(a) - a b^2 + f (1 + iota w z - a)
 *     b' = d_b laplacian(b) + a b^2 - (f + k) b
 *
 * A period is cut into equal steps no longer than dx^2 / (6 max d), which is the paper's 4/3. The
 * paper gives no initial state. From b = 0 the system stays linear, so it starts at the other
 * stable steady state. */
#include "kernels/reaction.h"
#include "system/network.h"

#include <math.h>
#include <rescap/models.h>
#include <string.h>

enum {
    MOST_CELLS = 2000,
    MOST_STEPS = 100000,    /* in a period */
    MOST_HISTORY = 60000000 /* values kept to run one period backwards */
};

typedef struct {
    rc_reaction reaction;
    size_t steps;
} gray_scott;

static rc_status advance(const rc_system *system, const rc_point *at, double *next) {
    const gray_scott *model = system->model;
    RC_KERNELS(rc_reactor)
        ->react(&model->reaction, model->steps, at->input[0], at->variables, next, at->scratch);
    return RC_SUCCESS;
}

/* Multiplies by the transposed Jacobian of one Euler step from `state`. */
static void step_back(const rc_reaction *m, const double *state, const double *v,
                      double *restrict product) {
    size_t n = m->cells, grid = n * n;
    for (size_t i = 0; i < n; i++) {
        size_t up = (i + n - 1) % n * n, down = (i + 1) % n * n;
        for (size_t j = 0, k = i * n; j < n; j++, k++) {
            size_t left = j ? k - 1 : k + n - 1, right = j + 1 < n ? k + 1 : k + 1 - n;
            const double *u = v + grid;
            double a = state[k], b = state[grid + k], moved = m->dt * b * (u[k] - v[k]);
            product[k] = m->keep_a * v[k] + b * moved +
                         m->spread_a * (v[up + j] + v[down + j] + v[left] + v[right]);
            product[grid + k] = m->keep_b * u[k] + 2 * a * moved +
                                m->spread_b * (u[up + j] + u[down + j] + u[left] + u[right]);
        }
    }
}

static void pull_back(const rc_system *system, const rc_point *at, double *vector) {
    const gray_scott *model = system->model;
    size_t size = system->dimension;
    double *product = at->scratch + system->scratch, *history = product + size;
    memcpy(history, at->variables, size * sizeof *history);
    for (size_t step = 1; step < model->steps; step++)
        RC_KERNELS(rc_reactor)
            ->react(&model->reaction, 1, at->input[0], history + (step - 1) * size,
                    history + step * size, at->scratch);
    for (size_t step = model->steps; step-- > 0;) {
        step_back(&model->reaction, history + step * size, vector, product);
        memcpy(vector, product, size * sizeof *vector);
    }
}

typedef struct {
    double period, input_scale, d_a, d_b, f, k;
    size_t cells, probes;
    uint64_t seed;
} parameters;

static rc_status check_parameters(rc_arena *arena, const rc_array *rates, parameters *p) {
    if (rates) {
        double *given;
        RC_TRY(rc_copy_argument(arena, rates, 4, 1, "rates", &given));
        for (size_t i = 0; i < 4; i++)
            RC_TRY(rc_check_range(given[i], 0, INFINITY, "a rate"));
        p->d_a = given[0];
        p->d_b = given[1];
        p->f = given[2];
        p->k = given[3];
    }
    if (!(p->f > 0 && p->f >= 4 * (p->f + p->k) * (p->f + p->k)))
        return RC_FAIL(RC_ERROR_ARGUMENT,
                       "with f = %g and k = %g there is no steady state with b > 0 "
                       "to start from: f must be at least 4 (f + k)^2",
                       p->f, p->k);
    RC_TRY(rc_check_range(p->period, 1e-9, INFINITY, "the period"));
    RC_TRY(rc_check_count(p->cells, MOST_CELLS, "cells a side"));
    return rc_check_count(p->probes, p->cells, "probes a side");
}

static rc_status discretize(rc_arena *arena, const parameters *p, gray_scott *model) {
    const double dx = 0.4;
    double longest = fmin(dx * dx / (6 * fmax(p->d_a, p->d_b)), 4.0 / 3);
    double steps = ceil(p->period / longest * (1 - 1e-12)), dt = p->period / steps, *weights;
    if (steps > MOST_STEPS)
        return RC_FAIL(RC_ERROR_LIMIT, "a period of %g takes %g steps; the limit is %d", p->period,
                       steps, MOST_STEPS);
    size_t n = p->cells;
    rc_reaction *m = &model->reaction;
    model->steps = (size_t)steps;
    *m = (rc_reaction){.cells = n,
                       .width = rc_round_up(n + 1, 8),
                       .dt = dt,
                       .feed = dt * p->f,
                       .spread_a = dt * p->d_a / (dx * dx),
                       .spread_b = dt * p->d_b / (dx * dx)};
    m->keep_a = 1 - 4 * m->spread_a - dt * p->f;
    m->keep_b = 1 - 4 * m->spread_b - dt * (p->f + p->k);
    RC_TAKE(arena, m->drive, n, m->width);
    RC_TRY(rc_random_weights(arena, n * n, p->input_scale, p->seed, &weights));
    for (size_t k = 0; k < n * n; k++)
        m->drive[k / n * m->width + k % n] = m->feed * weights[k];
    return RC_SUCCESS;
}

static rc_status fill_gray_scott(rc_system *draft, const rc_array *rates, parameters p) {
    static const rc_state_map maps[] = {{advance, pull_back, NULL}, {advance, NULL, NULL}};
    rc_arena *arena = &draft->arena;
    gray_scott *model;
    size_t *probes, n = p.cells;
    RC_TRY(check_parameters(arena, rates, &p));
    RC_TAKE(arena, model, 1, 1);
    RC_TRY(discretize(arena, &p, model));
    draft->states = p.probes * p.probes;
    draft->dimension = 2 * n * n;
    draft->model = model;
    draft->scratch = rc_reaction_workspace(&model->reaction);
    draft->pull_back_scratch = draft->scratch + (model->steps + 1) * draft->dimension;
    draft->map = &maps[draft->pull_back_scratch > MOST_HISTORY];
    draft->cost = 8.0 * draft->dimension * model->steps;

    RC_TAKE(arena, probes, draft->states, 1);
    for (size_t i = 0; i < draft->states; i++)
        probes[i] = i / p.probes * n / p.probes * n + i % p.probes * n / p.probes;
    draft->probes = probes;

    double loss = p.f + p.k, b = (p.f + sqrt(p.f * (p.f - 4 * loss * loss))) / (2 * loss);
    RC_TAKE(arena, draft->initial, draft->dimension, 1);
    for (size_t k = 0; k < n * n; k++) {
        draft->initial[k] = loss / b;
        draft->initial[n * n + k] = b;
    }
    return RC_SUCCESS;
}

rc_status rc_system_gray_scott(rc_system **system, double period, double input_scale, size_t cells,
                               size_t probes, const rc_array *rates, uint64_t seed) {
    RC_REQUIRE_OUTPUT(system);
    parameters p = {period,
                    input_scale,
                    .d_a = 0.01,
                    .d_b = 0.02,
                    .f = 0.022,
                    .k = 0.02,
                    .cells = cells ? cells : 100,
                    .probes = probes ? probes : 5,
                    .seed = seed};
    rc_system draft = {.channels = 1};
    return rc_system_finish(system, &draft, fill_gray_scott(&draft, rates, p));
}
