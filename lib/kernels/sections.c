#include "kernels/sections.h"

#include "kernels/vector.h"

typedef long long mask __attribute__((vector_size(VECTOR_BYTES)));

typedef struct {
    vector real, imaginary;
} complexes;

INLINE complexes get(const double *groups, size_t place) {
    return (complexes){load(groups + place * RC_ABREAST), load(groups + (place + 1) * RC_ABREAST)};
}

INLINE void put(double *groups, size_t place, complexes z) {
    store(groups + place * RC_ABREAST, z.real);
    store(groups + (place + 1) * RC_ABREAST, z.imaginary);
}

INLINE complexes everywhere(const double *z) {
    return (complexes){(vector){0} + z[0], (vector){0} + z[1]};
}

INLINE complexes conjugate(complexes z) {
    return (complexes){z.real, -z.imaginary};
}

INLINE complexes scaled(complexes z, vector factor) {
    return (complexes){z.real * factor, z.imaginary * factor};
}

INLINE complexes minus(complexes a, complexes b) {
    return (complexes){a.real - b.real, a.imaginary - b.imaginary};
}

INLINE complexes times(complexes a, complexes b) {
    return (complexes){a.real * b.real - a.imaginary * b.imaginary,
                       a.real * b.imaginary + a.imaginary * b.real};
}

/* sum + a b */
INLINE complexes plus_product(complexes sum, complexes a, complexes b) {
    return (complexes){sum.real + a.real * b.real - a.imaginary * b.imaginary,
                       sum.imaginary + a.real * b.imaginary + a.imaginary * b.real};
}

INLINE vector squared(complexes z) {
    return z.real * z.real + z.imaginary * z.imaginary;
}

/* Dropping what no capacity can show keeps the products clear of denormals. */
INLINE complexes unless_tiny(complexes z) {
    const double tiny = 1e-100;
    return (complexes){
        (vector)((mask)z.real & ~((z.real < tiny) & (z.real > -tiny))),
        (vector)((mask)z.imaginary & ~((z.imaginary < tiny) & (z.imaginary > -tiny)))};
}

INLINE void step_lanes(const double *restrict section, size_t depth, size_t channels,
                       double *restrict signal, double *restrict states) {
    for (size_t k = 0; k < depth;
         k++, section += (RC_SECTION_DIRECTION + 2 * channels) * RC_ABREAST) {
        complexes pole = get(section, RC_SECTION_POLE), x = get(states, 2 * k), s = {0};
        vector gain = load(section + RC_SECTION_GAIN * RC_ABREAST);
        for (size_t j = 0; j < channels; j++)
            s = plus_product(s, conjugate(get(section, RC_SECTION_DIRECTION + 2 * j)),
                             get(signal, 2 * j));
        put(states, 2 * k, unless_tiny(plus_product(scaled(s, gain), pole, x)));
        complexes change =
            plus_product(scaled(x, gain), (complexes){-1 - pole.real, pole.imaginary}, s);
        for (size_t j = 0; j < channels; j++) {
            complexes v = plus_product(get(signal, 2 * j),
                                       get(section, RC_SECTION_DIRECTION + 2 * j), change);
            put(signal, 2 * j, k % 16 ? v : unless_tiny(v));
        }
    }
}

/* Unrolled for two channels, the signal stays in registers. */
static void step(const double *sections, size_t depth, size_t channels, double *signal,
                 double *states) {
    for (size_t lane = 0; lane < RC_ABREAST; lane += LANES)
        if (channels == 2)
            step_lanes(sections + lane, depth, 2, signal + lane, states + lane);
        else
            step_lanes(sections + lane, depth, channels, signal + lane, states + lane);
}

static void dot(const double *a, const double *b, size_t count, double *sums) {
    for (size_t lane = 0; lane < RC_ABREAST; lane += LANES) {
        vector sum = {0};
        for (size_t i = lane; i < count * RC_ABREAST; i += RC_ABREAST)
            sum += load(a + i) * load(b + i);
        store(sums + lane, sum);
    }
}

INLINE complexes part_along(const double *block, const double *u, size_t channels) {
    complexes sum = {0};
    for (size_t j = 0; j < channels; j++)
        sum = plus_product(sum, get(block, RC_BLOCK_ROW + 2 * j), everywhere(u + 2 * j));
    return sum;
}

/* Returns the squared lengths. */
INLINE vector add_along(double *block, complexes part, const double *u, size_t channels) {
    vector squares = {0};
    for (size_t j = 0; j < channels; j++) {
        complexes entry =
            plus_product(get(block, RC_BLOCK_ROW + 2 * j), part, conjugate(everywhere(u + 2 * j)));
        put(block, RC_BLOCK_ROW + 2 * j, entry);
        squares += squared(entry);
    }
    return squares;
}

/* A row's part along u goes before the new one comes, which may be far smaller. */
static void peel(const double *p, const double *restrict u, size_t channels, size_t count,
                 double *restrict blocks) {
    const complexes zero = {0}, one = {(vector){0} + 1}, own = everywhere(p);
    for (size_t k = 0; k < count; k++)
        for (size_t lane = 0; lane < RC_ABREAST; lane += LANES) {
            double *block = blocks + k * (RC_BLOCK_ROW + 2 * channels) * RC_ABREAST + lane;
            complexes pole = get(block, RC_BLOCK_POLE), part = part_along(block, u, channels);
            complexes below = minus(one, times(conjugate(own), pole));
            complexes w = scaled(times(part, conjugate(below)), 1 / squared(below));
            put(block, RC_BLOCK_W, w);
            add_along(block, minus(zero, part), u, channels);
            part = minus(times(minus(pole, own), w), part_along(block, u, channels));
            store(block + RC_BLOCK_SQUARES * RC_ABREAST, add_along(block, part, u, channels));
        }
}

const rc_section_kernels RC_THIS_BUILD(rc_sections) = {step, dot, peel};
