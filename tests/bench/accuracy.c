/* Prints the manual's table of the IPC against the length of a recording.
 *
 * A tanh network of 20 states under a symmetric input. Its true total is 20 (Theorem 7), and
 * every target of even degree is false. Single capacities are compared with the raw ones of a very
 * long recording. */
#include "recordings.h"

#include <stdio.h>

static const size_t lengths[] = {1000, 3000, 10000, 30000, 100000};
enum {
    LENGTHS = sizeof lengths / sizeof *lengths
};

typedef struct {
    double sum, squares, count;
} tally;

static void add(tally *t, double value) {
    t->sum += value, t->squares += value * value, t->count++;
}

static double mean(tally t) {
    return t.sum / t.count;
}

static void print_spread(tally t) {
    printf(" %.2f ± %.2f |", mean(t), sqrt((t.squares - t.sum * mean(t)) / (t.count - 1)));
}

static rc_capacity *run(const rc_system *system, const rc_input *input, rc_options options,
                        size_t samples, uint64_t seed) {
    options.samples = samples, options.seed = seed;
    assert_success(rc_capacity_system_ipc(&results[result_count], system, input, &options));
    return results[result_count++];
}

static void count_false(const rc_capacity *got, tally *false_ones) {
    for (size_t i = 0; i < rc_capacity_length(got, RC_CURVE_TARGETS); i++) {
        size_t count, degree = 0;
        const rc_factor *factors = rc_capacity_factors(got, i, &count);
        while (count--)
            degree += factors[count].degree;
        add(false_ones, degree % 2 == 0);
    }
}

static void count_covered(const rc_capacity *got, const rc_capacity *truth, tally *covered) {
    for (size_t i = 0; i < rc_capacity_length(got, RC_CURVE_TARGETS); i++) {
        double wanted = capacity_for(truth, listed(got, i));
        if (wanted > 0.01)
            add(covered, fabs(rc_capacity_values(got, RC_CURVE_TARGETS)[i] - wanted) <
                             2 * rc_capacity_errors(got, RC_CURVE_TARGETS)[i]);
    }
}

static void ipc_rows(const char *name, const rc_system *system, const rc_input *input) {
    rc_options paper = DEFAULTS, raw = DEFAULTS;
    paper.significance = RC_SIGNIFICANCE_CHI_SQUARED, raw.estimator = RC_ESTIMATOR_RAW;
    assert_success(rc_options_set_max_delays(&raw, (size_t[]){40, 0, 14}, 3));
    const rc_capacity *truth = run(system, input, raw, 5000000, 1000);
    for (size_t l = 0; l < LENGTHS; l++) {
        tally totals[2] = {0}, false_ones[2] = {0}, covered = {0};
        for (uint64_t seed = 0; seed < (lengths[l] > 10000 ? 5 : 20); seed++)
            for (size_t method = 0; method < 2; method++) {
                const rc_capacity *got =
                    run(system, input, method ? paper : DEFAULTS, lengths[l], seed);
                add(&totals[method], rc_capacity_total(got, RC_CURVE_TARGETS));
                count_false(got, &false_ones[method]);
                if (!method)
                    count_covered(got, truth, &covered);
            }
        printf("| %s | %zu |", name, lengths[l]);
        for (size_t method = 0; method < 2; method++) {
            print_spread(totals[method]);
            printf(" %.2f%% |", 100 * mean(false_ones[method]));
        }
        printf(" %.0f%% |\n", 100 * mean(covered));
        fflush(stdout);
    }
    release(NULL);
}

int main(void) {
    rc_system *network;
    rc_input *uniform, *gaussian;
    assert_success(rc_system_reservoir(&network, RC_GENERATOR_ORTHOGONAL, 20, 1, 0.9, 0.7, 1));
    assert_success(rc_input_uniform(&uniform, 1, -1, 1));
    assert_success(rc_input_gaussian(&gaussian, 1, 0, 0.6));
    puts("| Input | Rows | Default | False | Section 3.2 | False | Within 2 errors |");
    ipc_rows("uniform", network, uniform);
    ipc_rows("Gaussian", network, gaussian);
    rc_input_free(uniform), rc_input_free(gaussian);
    rc_system_free(network);
    return 0;
}
