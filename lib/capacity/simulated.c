/* Capacities of a system: a simulation, then the estimators of a recording. */
#include "base/arguments.h"
#include "capacity/recording.h"
#include "capacity/terms.h"
#include "recording/examine.h"
#include "recording/scales.h"
#include "system/filter.h"

#include <math.h>

/* States that keep this much of their correlation over a thirtieth of the run would still be slow
 * for the longest one. */
static const double undamped = 0.999;

/* The Lyapunov exponents are asked for their sign, which this many rows settle. */
enum {
    LYAPUNOV_ROWS = 2000
};

typedef struct {
    rc_arena arena;
    rc_options options;
    const rc_input *recording;
    rc_input *sample; /* owned, when the input is a process */
    rc_array states;
    bool has_readout;
} simulation;

static rc_status run_once(simulation *s, const rc_system *system, const rc_input *input) {
    RC_REQUIRE(system);
    RC_REQUIRE(input);
    RC_TRY(rc_check_count(system->states, RC_MOST_STATES, "states"));
    s->recording = input;
    s->has_readout = system->readout.outputs > 0;
    s->options.hold = 1; /* a system takes a step for each row */
    if (input->kind != RC_INPUT_RECORDING) {
        rc_array sample;
        RC_TRY(rc_draw_series(&s->arena, system, input, &s->options, &sample, &s->options.washout));
        RC_TRY(rc_input_recording(&s->sample, &sample));
        rc_arena_free(&s->arena);
        s->recording = s->sample;
    }
    double *states;
    const size_t *starts = s->recording->starts;
    RC_TAKE(&s->arena, states, s->recording->rows, system->states);
    rc_buffer all = rc_row_major_buffer(states, s->recording->rows, system->states);
    rc_options trial = s->options;
    for (size_t i = 0; i < s->recording->trials; i++, trial.seed++) {
        size_t rows = starts[i + 1] - starts[i];
        rc_array series = rc_part(rc_series_of(s->recording), starts[i], 0, rows, input->channels);
        rc_buffer part = rc_buffer_part(all, starts[i], 0, rows, system->states);
        RC_TRY(rc_system_run(system, &series, &part, &trial));
    }
    s->states = rc_readable(all);
    return RC_SUCCESS;
}

/* Whether a longer run would show more: the states are slow for this one, but do decay. */
static rc_status needs_more(const simulation *s, bool *more) {
    rc_arena arena = {0};
    rc_recording r = {&arena, &s->options, rc_series_of(s->recording), s->states,
                      rc_trials_of(s->recording)};
    rc_status status = rc_examine_speed(&r);
    *more = status == RC_SUCCESS && rc_is_slow(&r) && r.persistence < undamped;
    rc_arena_free(&arena);
    return status;
}

/* With no number of samples given, a process is drawn again, four times as long and with a tenth of
 * that as its washout, until the run is long enough for the system. */
static rc_status simulate(simulation *s, const rc_system *system, const rc_input *input) {
    enum {
        GROWTH = 4,
        MOST_SAMPLES = 640000,
        MOST_VALUES = 20000000
    };
    bool open = s->options.washout == RC_UNSET, more = !s->options.samples_given;
    RC_TRY(run_once(s, system, input));
    s->options.washout_open = open && s->sample;
    while (more && s->sample &&
           GROWTH * s->options.samples <= rc_min(MOST_SAMPLES, MOST_VALUES / system->states)) {
        RC_TRY(needs_more(s, &more));
        if (!more)
            break;
        s->options.samples *= GROWTH;
        s->options.washout = open ? s->options.samples / 10 : s->options.washout;
        rc_input_free(s->sample);
        s->sample = NULL;
        rc_arena_free(&s->arena);
        RC_TRY(run_once(s, system, input));
    }
    return RC_SUCCESS;
}

static rc_status finish(simulation *s, rc_capacity **capacity, rc_status status) {
    if (status == RC_SUCCESS && s->has_readout)
        rc_result_note(*capacity, 0,
                       "This measures the states, not the outputs of the system's readout.");
    rc_input_free(s->sample);
    rc_arena_free(&s->arena);
    return rc_result_finish(capacity, status);
}

rc_status rc_capacity_system_memory(rc_capacity **capacity, const rc_system *system,
                                    const rc_input *input, const rc_options *options) {
    RC_REQUIRE_OUTPUT(capacity);
    simulation s = {.options = *rc_options_or_defaults(options)};
    rc_status status = simulate(&s, system, input);
    if (status == RC_SUCCESS)
        status = rc_capacity_memory(capacity, s.recording, &s.states, &s.options);
    return finish(&s, capacity, status);
}

/* The causes of Dambre et al. (2012), section 3.1, that take the system to see. */
static rc_status diagnose(const simulation *s, const rc_system *system, rc_capacity *result) {
    double *largest = &result->figures[RC_FIGURE_LYAPUNOV];
    rc_array series = rc_series_of(s->recording);
    series.rows = rc_min(s->recording->starts[1], LYAPUNOV_ROWS);
    RC_TRY(rc_lyapunov(system, series, &s->options, largest,
                       &result->figures[RC_FIGURE_LOCAL_LYAPUNOV]));
    if (*largest >= 0)
        rc_result_note(
            result, RC_LIMIT_FADING_MEMORY,
            "The largest Lyapunov exponent is %.2g: the system does not forget its initial "
            "state, so its states are no function of the input alone.",
            *largest);
    if (system->noise > 0 && !(result->limits & RC_LIMIT_NOISE))
        rc_result_note(result, RC_LIMIT_NOISE,
                       "The system's state noise takes up part of the rank.");
    return RC_SUCCESS;
}

static rc_status measure_ipc(simulation *s, const rc_system *system, const rc_input *input,
                             rc_capacity **capacity) {
    if (input && input->kind != RC_INPUT_RECORDING)
        RC_TRY(rc_check_window_early(input->channels, RC_MOST_DEGREE, &s->options));
    RC_TRY(simulate(s, system, input));
    bool uniform = input->kind == RC_INPUT_UNIFORM;
    if (s->options.basis == RC_BASIS_AUTOMATIC && (uniform || input->kind == RC_INPUT_GAUSSIAN))
        RC_TRY(rc_options_set_basis(&s->options, uniform ? RC_BASIS_LEGENDRE : RC_BASIS_HERMITE,
                                    input->center, input->scale));
    RC_TRY(rc_capacity_ipc(capacity, s->recording, &s->states, &s->options));
    bool unexplained = (*capacity)->figures[RC_FIGURE_UNEXPLAINED] >= RC_NOTABLY_UNEXPLAINED;
    return unexplained ? diagnose(s, system, *capacity) : RC_SUCCESS;
}

rc_status rc_capacity_system_ipc(rc_capacity **capacity, const rc_system *system,
                                 const rc_input *input, const rc_options *options) {
    RC_REQUIRE_OUTPUT(capacity);
    simulation s = {.options = *rc_options_or_defaults(options)};
    return finish(&s, capacity, measure_ipc(&s, system, input, capacity));
}
