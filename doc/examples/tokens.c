/* The IPC of a small gated recurrent network (Cho et al. 2014) that reads random tokens. */
#include <math.h>
#include <rescap/rescap.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SYMBOLS = 12,
    UNITS = 16,
    ROWS = 20000,
    GATES = 3 /* reset, update, and the candidate state */
};

static void check(rc_status status) {
    if (status != RC_SUCCESS) {
        fprintf(stderr, "%s\n", rc_error_message());
        exit(1);
    }
}

static void draw_uniform(double *values, size_t count, double scale, uint64_t seed) {
    rc_input *process;
    check(rc_input_uniform(&process, 1, -scale, scale));
    check(rc_input_sample(process, seed, &(rc_buffer){values, count, 1, 1, 1}));
    rc_input_free(process);
}

static double embeddings[GATES][SYMBOLS][UNITS], weights[GATES][UNITS][UNITS];

static double drive(int gate, size_t unit, size_t token, const double *state) {
    double sum = embeddings[gate][token][unit];
    for (size_t k = 0; k < UNITS; k++)
        sum += weights[gate][unit][k] * state[k];
    return sum;
}

static void step(size_t token, const double *state, double *next) {
    double gated[UNITS];
    for (size_t i = 0; i < UNITS; i++)
        gated[i] = state[i] / (1 + exp(-drive(0, i, token, state)));
    for (size_t i = 0; i < UNITS; i++) {
        double update = 1 / (1 + exp(-drive(1, i, token, state)));
        next[i] = (1 - update) * state[i] + update * tanh(drive(2, i, token, gated));
    }
}

int main(void) {
    static double ids[ROWS], states[ROWS + 1][UNITS];
    draw_uniform((double *)embeddings, sizeof embeddings / sizeof(double), 1.5, 1);
    draw_uniform((double *)weights, sizeof weights / sizeof(double), 0.4, 2);
    draw_uniform(ids, ROWS, 0.5, 3);
    for (size_t t = 0; t < ROWS; t++) {
        ids[t] = floor((ids[t] + 0.5) * SYMBOLS);
        step((size_t)ids[t], states[t], states[t + 1]);
    }

    rc_input *tokens;
    rc_options *options;
    rc_capacity *ipc;
    check(rc_input_recording(&tokens, &(rc_array){ids, ROWS, 1, 1, 1}));
    check(rc_options_create(&options));
    check(rc_options_set_basis(options, RC_BASIS_CATEGORICAL, 0, 0));
    check(rc_capacity_ipc(&ipc, tokens, &(rc_array){states[1], ROWS, UNITS, UNITS, 1}, options));

    const double *by_degree = rc_capacity_values(ipc, RC_CURVE_DEGREE);
    for (size_t d = 0; d < rc_capacity_length(ipc, RC_CURVE_DEGREE); d++)
        printf("%zu positions: %5.2f\n", d + 1, by_degree[d]);
    double low = rc_capacity_low(ipc, RC_CURVE_DEGREE);
    printf("at least %.1f of %d\n", low, UNITS);
    rc_capacity_free(ipc);
    rc_options_free(options);
    rc_input_free(tokens);
    return low < 0.9 * UNITS; /* a network that forgets has its whole rank (Theorem 7) */
}
