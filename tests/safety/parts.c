#include "safety/parts.h"

#include <math.h>

double noise[POOL], response[LONG][4];

__attribute__((constructor)) static void make_data(void) {
    uint64_t state = 1;
    for (size_t i = 0; i < POOL; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        noise[i] = (double)(state >> 11) * 0x1p-52 - 1;
    }
    for (size_t t = 1; t < LONG; t++)
        for (size_t i = 0; i < 4; i++)
            response[t][i] = tanh(0.6 * response[t - 1][(i + 1) % 4] + noise[i] * (noise[t] + 0.3));
}

rc_options *new_options(void) {
    rc_options *options = NULL;
    CALL(rc_options_create, &options);
    rc_options_set_progress(options, hear_progress, NULL);
    rc_options_set_threads(options, 3);
    rc_options_set_samples(options, ROWS);
    return options;
}

rc_options *short_washout(void) {
    rc_options *options = new_options();
    rc_options_set_washout(options, 20);
    return options;
}

rc_input *uniform(void) {
    rc_input *input = NULL;
    CALL(rc_input_uniform, &input, 1, -1.0, 1.0);
    return input;
}

rc_input *arma(void) {
    rc_input *input = NULL;
    CALL(rc_input_arma, &input, *MATRIX(2, 1, 0.5, -0.2), 2, *MATRIX(1, 1, 0.3), 1, 1.0);
    return input;
}

rc_input *recording(size_t rows) {
    rc_input *input = NULL;
    CALL(rc_input_recording, &input, NOISE(rows, 1));
    return input;
}

rc_system *linear(void) {
    rc_system *system = NULL;
    CALL(rc_system_linear, &system, MATRIX(3, 3, 0.5, 0.2, -0.1, -0.3, 0.4, 0.2, 0.1, 0.3, -0.6),
         MATRIX(3, 1, 1, 0.5, -0.7));
    return system;
}

rc_system *singular(void) {
    rc_system *system = NULL;
    CALL(rc_system_linear, &system, MATRIX(3, 3, 0.5, 1, 0, 0, 0.5, 0, 0, 0, 0.5),
         MATRIX(3, 1, 0, 1, 1));
    return system;
}

rc_system *reservoir(rc_generator generator, size_t states) {
    rc_system *system = NULL;
    CALL(rc_system_reservoir, &system, generator, states, 1, 0.8, 0.5, 1);
    return system;
}

void read_capacity(const rc_capacity *capacity) {
    for (rc_curve curve = RC_CURVE_MEMORY; curve <= RC_CURVE_VARIABLES; curve++) {
        size_t length = rc_capacity_length(capacity, curve);
        if (!length)
            continue;
        note(rc_capacity_total(capacity, curve));
        note_values(rc_capacity_values(capacity, curve), length);
        if (rc_capacity_errors(capacity, curve)) {
            note_values(rc_capacity_errors(capacity, curve), length);
            note(rc_capacity_total_error(capacity, curve));
        }
        note(rc_capacity_low(capacity, curve) > rc_capacity_high(capacity, curve));
        note(rc_interval_is_open(0, rc_capacity_high(capacity, curve), NAN));
        if (rc_capacity_by_input(capacity, curve, 0))
            note_values(rc_capacity_by_input(capacity, curve, 0), length);
        for (size_t i = 0; i < length; i++)
            if (fabs(rc_capacity_values(capacity, curve)[i]) >
                rc_capacity_figure(capacity, RC_FIGURE_STATES) + 1)
                complain("gives a capacity far beyond the number of states");
    }
    size_t count = 0;
    const rc_factor *factors = rc_capacity_factors(capacity, 0, &count);
    note(count ? factors[count - 1].delay : 0);
    note(rc_capacity_figure(capacity, RC_FIGURE_RANK));
    const rc_finding *findings = rc_capacity_findings(capacity, &count);
    if (count && findings->kind == RC_FAULT_MISSING && current->expected == SAME_OR_ERROR)
        current->expected = ANY_RESULTS; /* the spoiled value was set aside, and reported */
    note(count ? (double)findings[count - 1].end : 0);
    note(rc_capacity_kind(capacity));
    if (rc_capacity_frequencies(capacity))
        note(rc_capacity_time_variant(capacity));
    if (rc_capacity_signal_to_noise(capacity, &count))
        note(rc_capacity_with_shots(capacity, 10));
    note(rc_capacity_limits(capacity));
    note(*rc_capacity_method(capacity) + *rc_capacity_notes(capacity));
}

void drive(const rc_system *system, size_t rows) {
    rc_options *options = new_options();
    CALL(rc_system_run, system, NOISE(rows, rc_system_channels(system)),
         ROOM(rows, rc_system_states(system)), options);
}
