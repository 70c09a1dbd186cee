#include "base/random.h"

#include <math.h>

__extension__ typedef unsigned __int128 double_word;

void rc_philox(const uint64_t counter[4], const uint64_t key[2], uint64_t block[4]) {
    uint64_t a = counter[0], b = counter[1], c = counter[2], d = counter[3];
    for (uint64_t round = 0; round < 10; round++) {
        double_word first = (double_word)a * 0xD2E7470EE14C6C93U,
                    second = (double_word)c * 0xCA5A826395121157U;
        a = (uint64_t)(second >> 64) ^ b ^ (key[0] + round * 0x9E3779B97F4A7C15U);
        b = (uint64_t)second;
        c = (uint64_t)(first >> 64) ^ d ^ (key[1] + round * 0xBB67AE8584CAA73BU);
        d = (uint64_t)first;
    }
    block[0] = a, block[1] = b, block[2] = c, block[3] = d;
}

rc_random rc_random_start(uint64_t seed, rc_stream stream, uint64_t index) {
    return (rc_random){.key = {seed, stream}, .counter = {0, index}};
}

uint64_t rc_random_bits(rc_random *random) {
    if (!random->left) {
        rc_philox(random->counter, random->key, random->block);
        random->counter[0]++;
        random->left = 4;
    }
    return random->block[4 - random->left--];
}

/* Lemire (2019): the high word of a product, drawn again in the rare case that would bias it. */
uint64_t rc_random_below(rc_random *random, uint64_t bound) {
    double_word product;
    do
        product = (double_word)rc_random_bits(random) * bound;
    while ((uint64_t)product < bound && (uint64_t)product < -bound % bound);
    return (uint64_t)(product >> 64);
}

double rc_random_uniform(rc_random *random) {
    return (double)(rc_random_bits(random) >> 11) * 0x1p-53;
}

double rc_random_signed(rc_random *random) {
    return 2 * rc_random_uniform(random) - 1;
}

/* Marsaglia's polar method. */
double rc_random_gaussian(rc_random *random) {
    random->has_spare = !random->has_spare;
    if (!random->has_spare)
        return random->spare;
    double x, y, square;
    do {
        x = rc_random_signed(random);
        y = rc_random_signed(random);
        square = x * x + y * y;
    } while (square >= 1 || square == 0);
    double stretch = sqrt(-2 * log(square) / square);
    random->spare = y * stretch;
    return x * stretch;
}
