/* Times every feature of the library on one thread and on two, and prints a table. An argument
 * keeps only the jobs whose names contain it. */
#include "base/view.h"

#include <math.h>
#include <rescap/rescap.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* How the system, the input or the states differ from the usual. */
enum {
    BY_COLUMNS = 1,
    LINEAR = 2, /* whose states are ill-conditioned */
    SPARSE = 4,
    NOISY = 8,
    CORRELATED = 16,
    GAUSSIAN = 32,
    GRAY_SCOTT = 64,
    RECORDED = 128 /* the job takes states */
};

typedef struct {
    rc_system *system;
    rc_input *process, *recording;
    rc_array series;
    rc_buffer states;
    rc_options *options;
    size_t size; /* lags, or the longest delay of degree 3 */
} bench;

static void must(rc_status status) {
    if (status != RC_SUCCESS) {
        fprintf(stderr, "%s\n", rc_error_message());
        exit(1);
    }
}

static void estimate(const bench *b, bool ipc) {
    rc_capacity *capacity;
    rc_array states = rc_readable(b->states);
    must(
        (ipc ? rc_capacity_ipc : rc_capacity_memory)(&capacity, b->recording, &states, b->options));
    rc_capacity_free(capacity);
}

static void memory(const bench *b) {
    if (b->size)
        must(rc_options_set_lags(b->options, b->size));
    estimate(b, false);
}

static void held_out(const bench *b) {
    must(rc_options_set_estimator(b->options, RC_ESTIMATOR_HELD_OUT));
    memory(b);
}

static void set_window(const bench *b) {
    size_t delays[] = {4 * b->size, 2 * b->size, b->size};
    must(rc_options_set_max_delays(b->options, delays, b->size ? 3 : 0));
}

static void ipc(const bench *b) {
    set_window(b);
    estimate(b, true);
}

static void ipc_double(const bench *b) {
    must(rc_options_set_precision(b->options, RC_PRECISION_DOUBLE));
    ipc(b);
}

static void surrogates(const bench *b) {
    must(rc_options_set_significance(b->options, RC_SIGNIFICANCE_SURROGATES, 0));
    ipc(b);
}

static void stream(const bench *b, bool polynomials) {
    enum {
        PUSH = 1000
    };
    rc_accumulator *accumulator;
    rc_capacity *capacity;
    set_window(b);
    must(rc_options_set_lags(b->options, b->size));
    must(rc_options_set_basis(b->options, RC_BASIS_LEGENDRE, 0, 1));
    must((polynomials ? rc_accumulator_ipc : rc_accumulator_memory)(&accumulator, 1,
                                                                    b->states.columns, b->options));
    for (size_t t = 0; t + PUSH <= b->series.rows; t += PUSH) {
        rc_array series = rc_part(b->series, t, 0, PUSH, 1);
        rc_array states = rc_part(rc_readable(b->states), t, 0, PUSH, b->states.columns);
        must(rc_accumulator_push(accumulator, &series, &states));
    }
    must(rc_accumulator_read(accumulator, &capacity));
    rc_capacity_free(capacity);
    rc_accumulator_free(accumulator);
}

static void stream_memory(const bench *b) {
    stream(b, false);
}

static void stream_ipc(const bench *b) {
    stream(b, true);
}

static void simulate(const bench *b) {
    must(rc_system_run(b->system, &b->series, &b->states, b->options));
}

static void exact(const bench *b) {
    rc_capacity *capacity;
    must(rc_options_set_lags(b->options, b->size));
    must(rc_capacity_exact(&capacity, b->system, b->process, b->options));
    rc_capacity_free(capacity);
}

static void exact_rank(const bench *b) {
    size_t rank;
    must(rc_linear_exact_rank(b->system, &rank, b->options));
}

static void rank(const bench *b) {
    rc_controllability *analysis;
    must(rc_controllability_create(&analysis, b->system, b->options));
    rc_controllability_free(analysis);
}

typedef struct {
    const char *name;
    void (*run)(const bench *b);
    size_t states, rows, size;
    int kind;
} job;

static const job jobs[] = {
    {"memory, tiny", memory, 10, 1000, 20, RECORDED},
    {"memory, tiny, own lags", memory, 10, 1000, 0, RECORDED},
    {"memory", memory, 5, 1000000, 50, RECORDED},
    {"memory", memory, 5, 10000000, 50, RECORDED},
    {"memory", memory, 101, 10007, 200, RECORDED},
    {"memory", memory, 101, 100003, 200, RECORDED},
    {"memory", memory, 101, 100003, 2000, RECORDED},
    {"memory, own lags", memory, 101, 100003, 0, RECORDED},
    {"memory, by columns", memory, 101, 100003, 200, RECORDED | BY_COLUMNS},
    {"memory, ill-conditioned", memory, 101, 100003, 200, RECORDED | LINEAR | SPARSE},
    {"memory, correlated", memory, 101, 100003, 200, RECORDED | CORRELATED},
    {"memory, held out", held_out, 101, 100003, 200, RECORDED},
    {"memory", memory, 2000, 20000, 2000, RECORDED | SPARSE},
    {"memory, streamed", stream_memory, 20, 1000000, 100, RECORDED},
    {"ipc, tiny", ipc, 10, 1000, 5, RECORDED},
    {"ipc", ipc, 5, 1000000, 10, RECORDED},
    {"ipc", ipc, 5, 10000000, 10, RECORDED},
    {"ipc", ipc, 53, 10007, 30, RECORDED},
    {"ipc", ipc, 53, 100003, 30, RECORDED},
    {"ipc", ipc, 53, 1000003, 30, RECORDED},
    {"ipc", ipc, 53, 100003, 70, RECORDED},
    {"ipc, by columns", ipc, 53, 100003, 30, RECORDED | BY_COLUMNS},
    {"ipc, ill-conditioned", ipc, 53, 100003, 30, RECORDED | LINEAR | SPARSE},
    {"ipc, Gaussian input", ipc, 53, 100003, 30, RECORDED | GAUSSIAN},
    {"ipc, double", ipc_double, 53, 100003, 30, RECORDED},
    {"ipc, surrogates", surrogates, 53, 100003, 30, RECORDED},
    {"ipc, streamed", stream_ipc, 53, 100003, 30, RECORDED},
    {"ipc", ipc, 2000, 40000, 10, RECORDED | SPARSE},
    {"ipc, search", ipc, 10, 1000, 0, RECORDED},
    {"ipc, search", ipc, 20, 10000, 0, RECORDED},
    {"ipc, search", ipc, 20, 100000, 0, RECORDED},
    {"ipc, search", ipc, 200, 20000, 0, RECORDED},
    {"simulate", simulate, 5, 1000000, 0, 0},
    {"simulate", simulate, 101, 100000, 0, 0},
    {"simulate, by columns", simulate, 101, 100000, 0, BY_COLUMNS},
    {"simulate, noisy", simulate, 101, 100000, 0, NOISY},
    {"simulate", simulate, 1000, 2000, 0, 0},
    {"simulate, sparse", simulate, 2000, 10000, 0, SPARSE},
    {"simulate, Gray-Scott", simulate, 25, 10000, 0, GRAY_SCOTT},
    {"exact", exact, 15, 1, 100, LINEAR},
    {"exact", exact, 201, 1, 400, LINEAR},
    {"exact, ARMA", exact, 201, 1, 400, LINEAR | CORRELATED},
    {"exact, noisy", exact, 201, 1, 400, LINEAR | NOISY},
    {"exact, sparse", exact, 1000, 1, 2000, LINEAR | SPARSE},
    {"exact, sparse, ARMA", exact, 1000, 1, 2000, LINEAR | SPARSE | CORRELATED},
    {"exact, sparse", exact, 2000, 1, 4000, LINEAR | SPARSE},
    {"rank", rank, 201, 1, 0, LINEAR},
    {"rank, sparse", rank, 1000, 1, 0, LINEAR | SPARSE},
    {"rank, exact", exact_rank, 1000, 1, 0, LINEAR},
    {"rank, exact, sparse", exact_rank, 2000, 1, 0, LINEAR | SPARSE},
};

static rc_system *make_system(const job *j) {
    rc_system *made, *changed, *noisy;
    if (j->kind & GRAY_SCOTT) {
        must(rc_system_gray_scott(&made, 20, 1, 0, 0, NULL, 1));
        return made;
    }
    must(rc_system_reservoir(&made,
                             j->kind & SPARSE ? RC_GENERATOR_SPARSE : RC_GENERATOR_ORTHOGONAL,
                             j->states, 1, 0.9, 0.5, 1));
    must(rc_system_with_neurons(
        &changed, made, j->kind & LINEAR ? RC_ACTIVATION_IDENTITY : RC_ACTIVATION_TANH, 1, NULL));
    must(rc_system_with_noise(&noisy, changed, j->kind & NOISY ? 1e-4 : 0));
    rc_system_free(made);
    rc_system_free(changed);
    return noisy;
}

static double now(clockid_t kind) {
    struct timespec time;
    clock_gettime(kind, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The best of as many runs as fit in a second, and of at least two. One thread is timed by
 * the processor, which other programs disturb less. */
static double best_time(const job *j, const bench *b, size_t threads) {
    clockid_t kind = threads == 1 ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC;
    double best = INFINITY, start = now(kind);
    must(rc_options_set_threads(b->options, threads));
    for (int runs = 0; runs < 2 || (runs < 200 && now(kind) < start + 1); runs++) {
        double before = now(kind);
        j->run(b);
        best = fmin(best, now(kind) - before);
    }
    return best;
}

static void measure(const job *j) {
    double *values = calloc(j->rows, (j->states + 1) * sizeof *values);
    must(values ? RC_SUCCESS : RC_ERROR_MEMORY);
    rc_buffer series = rc_row_major_buffer(values, j->rows, 1);
    bench b = {make_system(j), .series = rc_readable(series), .size = j->size};
    b.states = (j->kind & BY_COLUMNS ? rc_column_major_buffer
                                     : rc_row_major_buffer)(values + j->rows, j->rows, j->states);
    must(j->kind & CORRELATED
             ? rc_input_arma(&b.process, (double[]){0.9}, 1, (double[]){0.5}, 1, 0.2)
         : j->kind & GAUSSIAN ? rc_input_gaussian(&b.process, 1, 0, 0.6)
                              : rc_input_uniform(&b.process, 1, -1, 1));
    must(rc_input_sample(b.process, 1, &series));
    must(rc_input_recording(&b.recording, &b.series));
    must(rc_options_create(&b.options));
    if (j->kind & RECORDED)
        simulate(&b);
    double alone = best_time(j, &b, 1), together = best_time(j, &b, 2);
    printf("%-26s %6zu %9zu %6zu %11.3f %11.3f %6.2f\n", j->name, j->states, j->rows, j->size,
           1e3 * alone, 1e3 * together, alone / together);
    fflush(stdout);
    rc_options_free(b.options);
    rc_input_free(b.recording);
    rc_input_free(b.process);
    rc_system_free(b.system);
    free(values);
}

int main(int count, char **arguments) {
    printf("%-26s %6s %9s %6s %11s %11s %6s\n", rc_library_instruction_set(), "N", "rows", "lags",
           "ms, 1 core", "ms, 2 cores", "gain");
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++)
        if (count < 2 || strstr(jobs[i].name, arguments[1]))
            measure(&jobs[i]);
    return 0;
}
