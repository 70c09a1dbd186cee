#include "safety/recordings.h"

#include "safety/parts.h"
#include "safety/task.h"

#include <math.h>
#include <pthread.h>

enum {
    LENGTH = 1200,
    PERIOD = 300
};

typedef struct {
    double input[LENGTH][2], states[LENGTH][4];
} lab;

#define INPUT(l, channels) (&(rc_array){(l)->input[0], LENGTH, channels, 2, 1})
#define RESPONSE(l) (&(rc_array){(l)->states[0], LENGTH, 4, 4, 1})

/* The input repeats with the period. Its second channel holds some of the first. */
static void record(lab *l, size_t period) {
    double x[4] = {0};
    for (size_t t = 0; t < LENGTH; t++) {
        double z = l->input[t][0] = noise[t % period];
        l->input[t][1] = 0.5 * z + noise[LONG + t % period];
        for (size_t i = 0; i < 4; i++) {
            x[i] = tanh(0.2 * (double)i * x[i] + noise[i] * (z + 0.3));
            l->states[t][i] = x[i] + 1e-3 * noise[2 * LONG + 4 * t + i];
        }
    }
}

static void add_faults(lab *l) {
    l->states[0][0] = 30;
    l->states[200][1] = NAN;
    l->states[400][2] = 500;
    l->input[600][0] = -800;
    for (size_t t = 800; t < 840; t++)
        l->states[t][3] = l->states[799][3];
}

typedef enum {
    CLEAN,
    FAULTY,
    LOOPED,
    UNEVEN,
    LAB_KINDS
} lab_kind;

/* Not on the stack, of which some hosts have little. */
static lab recorded[LAB_KINDS];

static void record_all(void) {
    for (int kind = 0; kind < LAB_KINDS; kind++)
        record(&recorded[kind], kind == LOOPED ? PERIOD : LENGTH);
    add_faults(&recorded[FAULTY]);
    for (size_t i = 0; i < 2 * LENGTH; i++)
        recorded[UNEVEN].states[i / 4][i % 4] += 3;
}

static const lab *lab_of(lab_kind kind) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, record_all);
    return &recorded[kind];
}

static rc_options *few_targets(void) {
    rc_options *options = new_options();
    rc_options_set_max_delays(options, (size_t[]){3, 1}, 2);
    rc_options_set_lags(options, 6);
    return options;
}

/* A spoiled value is one more fault that may be set aside. */
static void measure(const rc_input *input, const rc_array *states, const rc_options *options) {
    rc_capacity *result = NULL;
    CALL(rc_capacity_ipc, &result, input, (rc_array *)states, options);
    if (current->expected == SAME_OR_ERROR)
        current->expected = ANY_RESULTS;
    read_capacity(result);
}

void faulty_rows(void) {
    rc_options *options = few_targets();
    rc_input *input = NULL;
    const lab *l = lab_of(FAULTY);
    CALL(rc_input_recording, &input, INPUT(l, 1));
    measure(input, RESPONSE(l), options);
}

void repeated_trials(void) {
    rc_options *options = few_targets();
    rc_input *input = NULL;
    const lab *l = lab_of(LOOPED);
    CALL(rc_input_trials, &input, INPUT(l, 1), LIST(PERIOD, PERIOD, PERIOD, PERIOD), 4);
    measure(input, RESPONSE(l), options);
}

void looped_input(void) {
    rc_options *options = few_targets();
    rc_input *input = NULL;
    rc_capacity *result = NULL;
    const lab *l = lab_of(LOOPED);
    CALL(rc_input_recording, &input, INPUT(l, 1));
    measure(input, RESPONSE(l), options);
    CALL(rc_capacity_tasks, &result, "recall:1", input, RESPONSE(l), options);
    read_tasks(result);
}

void uneven_trials(void) {
    rc_options *options = few_targets();
    rc_input *input = NULL;
    const lab *l = lab_of(UNEVEN);
    CALL(rc_input_trials, &input, INPUT(l, 1), LIST(LENGTH / 2, LENGTH / 2), 2);
    measure(input, RESPONSE(l), options);
}

void mixed_channels(void) {
    rc_options *options = few_targets();
    rc_input *input = NULL;
    const lab *l = lab_of(CLEAN);
    CALL(rc_input_recording, &input, INPUT(l, 2));
    MEASURE(rc_capacity_memory, input, RESPONSE(l), options);
    measure(input, RESPONSE(l), options);
}

void faulty_stream(void) {
    rc_options *options = few_targets();
    rc_accumulator *stream = NULL;
    rc_capacity *result = NULL;
    const lab *l = lab_of(FAULTY);
    CALL(rc_accumulator_memory, &stream, 1, 4, options);
    CALL(rc_accumulator_push, stream, INPUT(l, 1), RESPONSE(l));
    CALL(rc_accumulator_read, stream, &result);
    read_capacity(result);
}
