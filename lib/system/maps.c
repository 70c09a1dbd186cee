/* Small state maps: the user's own, the logistic map, and the time-delay reservoir. */
#include "system/network.h"

#include <math.h>
#include <rescap/models.h>

typedef struct {
    rc_state_callback map;
    void *data;
} callback;

static rc_status call_back(const rc_system *system, const rc_point *at, double *next) {
    const callback *user = system->model;
    int code = user->map(user->data, at->variables, at->input, next);
    if (code)
        return RC_FAIL(RC_ERROR_CALLBACK,
                       "the state map returned %d at step %llu (counting from 0)", code,
                       (unsigned long long)at->step);
    return RC_SUCCESS;
}

static rc_status fill_callback(rc_system *draft, const rc_array *initial, rc_state_callback map) {
    static const rc_state_map callback_map = {.advance = call_back};
    RC_REQUIRE(map);
    RC_TRY(rc_check_count(draft->states, RC_MOST_VARIABLES, "states"));
    RC_TRY(rc_check_count(draft->channels, RC_MOST_CHANNELS, "channels"));
    callback *user;
    RC_TAKE(&draft->arena, user, 1, 1);
    *user = (callback){map, draft->data};
    draft->map = &callback_map;
    draft->model = user;
    return rc_copy_or_zeros(&draft->arena, initial, draft->states, "initial", &draft->initial);
}

rc_status rc_system_callback(rc_system **system, size_t states, size_t channels,
                             const rc_array *initial, rc_state_callback map, void *data,
                             rc_destructor destroy) {
    RC_REQUIRE_OUTPUT(system);
    rc_system draft = {.destroy = destroy,
                       .data = data,
                       .states = states,
                       .channels = channels,
                       .dimension = states,
                       .cost = 1e6 /* unknown, so report often */};
    return rc_system_finish(system, &draft, fill_callback(&draft, initial, map));
}

typedef struct {
    double growth, input_scale;
} logistic;

static rc_status advance_logistic(const rc_system *system, const rc_point *at, double *next) {
    const logistic *model = system->model;
    double x = at->variables[0];
    next[0] = (model->growth + model->input_scale * at->input[0]) * x * (1 - x);
    return RC_SUCCESS;
}

static rc_status fill_logistic(rc_system *draft, logistic given) {
    static const rc_state_map logistic_map = {.advance = advance_logistic};
    RC_TRY(rc_check_range(given.growth, -INFINITY, INFINITY, "the growth"));
    RC_TRY(rc_check_range(given.input_scale, -INFINITY, INFINITY, "the input scale"));
    logistic *model;
    RC_TAKE(&draft->arena, model, 1, 1);
    RC_TAKE(&draft->arena, draft->initial, 1, 1);
    *model = given;
    draft->initial[0] = 0.3;
    draft->map = &logistic_map;
    draft->model = model;
    return RC_SUCCESS;
}

rc_status rc_system_logistic(rc_system **system, double growth, double input_scale) {
    RC_REQUIRE_OUTPUT(system);
    rc_system draft = {.states = 1, .channels = 1, .dimension = 1};
    return rc_system_finish(system, &draft, fill_logistic(&draft, (logistic){growth, input_scale}));
}

/* The delay equation under implicit Euler steps of one separation d (Grigoryeva, Henriques, Larger
 * and Ortega 2015). With inertia = 1 / (1 + d), and x_0[t] = x_N[t-1]:
 *
 *     x_i[t] = inertia x_(i-1)[t] + (1 - inertia) feedback f(x_i[t-1] + mask_i z[t] + phase) */
typedef struct {
    rc_activation activation;
    double feedback, phase, inertia, *mask;
} time_delay;

static rc_status advance_time_delay(const rc_system *system, const rc_point *at, double *next) {
    const time_delay *model = system->model;
    size_t n = system->dimension;
    for (size_t i = 0; i < n; i++)
        at->scratch[i] = at->variables[i] + model->mask[i] * at->input[0] + model->phase;
    for (size_t i = n; i < system->scratch; i++)
        at->scratch[i] = 0;
    RC_KERNELS(rc_neurons)->activate(model->activation, system->scratch, at->scratch);
    double x = at->variables[n - 1], inertia = model->inertia,
           gain = (1 - inertia) * model->feedback;
    for (size_t i = 0; i < n; i++)
        next[i] = x = inertia * x + gain * at->scratch[i];
    return RC_SUCCESS;
}

/* In the maximum norm, where the first node is the worst if any contracts. */
static rc_status time_delay_lipschitz(const rc_system *system, double *constant) {
    const time_delay *model = system->model;
    double slope = fabs(model->feedback) * rc_steepest_slope(model->activation);
    *constant = fmax(slope, model->inertia + (1 - model->inertia) * slope);
    return RC_SUCCESS;
}

static rc_status fill_time_delay(rc_system *draft, time_delay given, double input_scale,
                                 double separation, uint64_t seed) {
    static const rc_state_map delay_map = {advance_time_delay, NULL, time_delay_lipschitz};
    RC_TRY(rc_check_count(draft->states, RC_MOST_VARIABLES, "nodes"));
    RC_TRY(rc_check_activation(given.activation));
    RC_TRY(rc_check_range(given.feedback, -INFINITY, INFINITY, "the feedback"));
    RC_TRY(rc_check_range(given.phase, -INFINITY, INFINITY, "the phase"));
    RC_TRY(rc_check_range(separation, 1e-9, INFINITY, "the separation"));
    RC_TRY(rc_random_weights(&draft->arena, draft->states, input_scale, seed, &given.mask));
    time_delay *model;
    RC_TAKE(&draft->arena, model, 1, 1);
    RC_TAKE(&draft->arena, draft->initial, draft->states, 1);
    *model = given;
    model->inertia = 1 / (1 + separation);
    draft->map = &delay_map;
    draft->model = model;
    draft->scratch = rc_round_up(draft->states, RC_SLICE);
    draft->cost = 30.0 * draft->states;
    return RC_SUCCESS;
}

rc_status rc_system_time_delay(rc_system **system, size_t nodes, rc_activation activation,
                               double feedback, double input_scale, double phase, double separation,
                               uint64_t seed) {
    RC_REQUIRE_OUTPUT(system);
    rc_system draft = {.states = nodes, .channels = 1, .dimension = nodes};
    time_delay given = {.activation = activation, .feedback = feedback, .phase = phase};
    return rc_system_finish(system, &draft,
                            fill_time_delay(&draft, given, input_scale, separation, seed));
}
