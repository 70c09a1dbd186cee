/* Arithmetic on sizes, and the stated limits on them. */
#ifndef RC_BASE_SIZES_H
#define RC_BASE_SIZES_H

#include <stddef.h>

enum {
    RC_MOST_STATES = 20000, /* wherever an N x N matrix is formed */
    RC_MOST_CHANNELS = 1000,
    RC_MOST_LAGS = 1000000,
    RC_MOST_DEGREE = 30,
    RC_MOST_TARGETS = 10000000,
    RC_MOST_THREADS = 256
};

static inline size_t rc_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t rc_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t rc_clamp(size_t value, size_t low, size_t high) {
    return rc_min(rc_max(value, low), high);
}

/* How many pieces of `size` cover `count`. */
static inline size_t rc_divide_up(size_t count, size_t size) {
    return (count + size - 1) / size;
}

static inline size_t rc_round_up(size_t count, size_t multiple) {
    return rc_divide_up(count, multiple) * multiple;
}

/* The smallest power of two that is at least `count`. */
static inline size_t rc_power_of_two(size_t count) {
    size_t power = 1;
    while (power < count)
        power *= 2;
    return power;
}

#endif
