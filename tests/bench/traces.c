/* The figures of doc/traces.md: how often an ordinary series is taken for a held one, what deciding
 * that costs, and how long a trace of 1e8 samples takes to fold. Times are of one thread.
 *
 * usage: traces [alarms|speed] */
#include "kernels/multiply.h"
#include "trace/scope.h"

#include <stdio.h>
#include <time.h>

static double seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static rc_options one_thread(void) {
    rc_options options = defaults();
    options.threads = 1;
    return options;
}

static void count_alarms(void) {
    enum {
        DRAWS = 2000,
        TIMED = 20
    };
    for (size_t kind = 0; kind < ORDINARY_KINDS; kind++) {
        size_t folded = 0, refused = 0, noted = 0;
        double time = 0;
        for (int draw = 0; draw < DRAWS + TIMED; draw++) {
            double rows = draw < DRAWS ? pow(10, 2 + 2.5 * rc_random_uniform(&chance)) : 1e5;
            rc_buffer z = ordinary(kind, (size_t)rows);
            rc_fold fold;
            double start = seconds();
            refused += try_fold(z, z, 1, false, one_thread(), &fold) != RC_SUCCESS;
            time += draw < DRAWS ? 0 : seconds() - start;
            folded += fold.folded;
            noted += !fold.folded && *fold.note;
            rc_arena_free(&arena);
        }
        printf("%-24s of %d: %zu folded, %zu refused, %zu noted; %.3f ms for 100,000 rows\n",
               ordinary_names[kind], DRAWS + TIMED, folded, refused, noted, 1e3 * time / TIMED);
    }
    rc_buffer states = uniform(100000, 100);
    double start = seconds(), sum = rc_sum(states.data, states.rows * states.columns);
    printf("summing 100 states of as many rows (%.0f): %.3f ms\n", sum, 1e3 * (seconds() - start));
}

static void time_folds(void) {
    enum {
        SAMPLES = 100000000
    };
    static const double holds[] = {20, 12.37, 1000};
    for (size_t i = 0; i < sizeof holds / sizeof *holds; i++) {
        rc_buffer z = uniform((size_t)(SAMPLES / holds[i]), 1);
        rc_buffer series = held(z, holds[i], 0, SAMPLES), trace = held(z, holds[i], 47, SAMPLES);
        for (int way = 0; way < 3; way++) {
            rc_arena mark = arena;
            rc_options options = one_thread();
            options.nodes = way == 1 ? 4 : 0;
            rc_fold fold;
            double start = seconds();
            assert_success(try_fold(way == 2 ? z : series, trace, 1, false, options, &fold));
            printf("hold %-7g %-8s %4zu nodes: %.2f s\n", fold.hold, way == 2 ? "symbols" : "held",
                   fold.nodes, seconds() - start);
            rc_arena_rewind(&arena, mark);
        }
        rc_arena_free(&arena);
    }
}

int main(int count, char **words) {
    start_test(NULL);
    if (count < 2 || strcmp(words[1], "alarms") == 0)
        count_alarms();
    if (count < 2 || strcmp(words[1], "speed") == 0)
        time_folds();
    return end_test(NULL);
}
