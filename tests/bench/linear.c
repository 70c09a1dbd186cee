/* Times the exact curves of one input beside those of several, in processor seconds. */
#include "linear/cases.h"

#include <stdio.h>
#include <time.h>

static rc_system *network(size_t channels) {
    return system_of((pair){gaussian_pair(1000, 0.85, 0).a, uniform(1000, channels, 1)});
}

static rc_system *layer(size_t channels) {
    enum {
        POLES = 4096
    };
    rc_buffer draws = uniform(POLES, 2, 0), real = zeros(POLES, 1), imaginary = zeros(POLES, 1);
    for (size_t i = 0; i < POLES; i++) {
        double size = 0.95 + 0.049 * RC_AT(draws, i, 0), angle = M_PI * RC_AT(draws, i, 1);
        real.data[i] = size * cos(angle);
        imaginary.data[i] = size * sin(angle);
    }
    rc_system *system;
    assert_success(rc_system_diagonal(&system, READ(real), READ(imaginary),
                                      READ(uniform(POLES, channels, 1)),
                                      READ(uniform(POLES, channels, 2))));
    return system;
}

/* The counts of inputs start with 1 and end with 0. */
static void compare(const char *name, rc_system *(*make)(size_t), const size_t *counts) {
    double one = 0;
    for (; *counts; counts++) {
        size_t channels = *counts;
        rc_system *system = make(channels);
        rc_input *input = white(channels);
        rc_capacity *capacity;
        clock_t start = clock();
        assert_success(rc_capacity_exact(&capacity, system, input, NULL));
        double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        one = channels == 1 ? seconds : one;
        printf("| %s | %zu | %.2f | %.1f |\n", name, channels, seconds, seconds / one);
        rc_capacity_free(capacity);
        rc_input_free(input);
        rc_system_free(system);
    }
}

int main(void) {
    printf("| System | Inputs | Seconds | Over one input |\n|---|---|---|---|\n");
    compare("Gaussian, N = 1000", network, (size_t[]){1, 2, 16, 128, 192, 256, 0});
    compare("4,096 complex poles", layer, (size_t[]){1, 2, 4, 6, 8, 10, 12, 16, 20, 0});
    return 0;
}
