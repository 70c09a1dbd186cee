/* The grid lives in a ring of rows. A new row overwrites the old one above it, which is in the
 * nearest cache and has just been read for the last time, so a step needs no second grid. Left and
 * right neighbours are shifted in from registers. Each row repeats its first cell after its last;
 * the padding beyond never reaches the grid. */
#include "kernels/reaction.h"

#include "kernels/vector.h"

#include <string.h>

/* Lanes `by` onwards of two vectors laid end to end. */
#if defined(RC_BUILD_AVX512)
#include <immintrin.h>
#define SHIFT(low, high, by) (vector) _mm512_alignr_epi64((__m512i)(high), (__m512i)(low), by)
#elif defined(RC_BUILD_AVX2)
#include <immintrin.h>
#define SHIFT(low, high, by)                                                                       \
    ((by) == 1 ? _mm256_shuffle_pd(low, _mm256_permute2f128_pd(low, high, 0x21), 5)                \
               : _mm256_shuffle_pd(_mm256_permute2f128_pd(low, high, 0x21), high, 5))
#else
#define SHIFT(low, high, by) ((vector){(low)[1], (high)[0]})
#endif

INLINE vector neighbours(const double *above, const double *below, vector before, vector here,
                         vector after) {
    return (load(above) + load(below)) + (SHIFT(before, here, LANES - 1) + SHIFT(here, after, 1));
}

/* Writes the new `row` over `above`. Each holds a, then b. */
INLINE void react_row(rc_reaction m, double input, const double *drive, double *above,
                      const double *row, const double *below) {
    size_t w = m.width;
    vector a_before = broadcast(row[m.cells - 1]), b_before = broadcast(row[w + m.cells - 1]);
    vector a = load(row), b = load(row + w);
    for (size_t j = 0; j < m.cells; j += LANES) {
        vector a_after = load(row + j + LANES), b_after = load(row + w + j + LANES);
        vector near_a = neighbours(above + j, below + j, a_before, a, a_after);
        vector near_b = neighbours(above + w + j, below + w + j, b_before, b, b_after);
        vector rate = m.dt * b * b;
        store(above + j,
              m.spread_a * near_a + ((m.keep_a - rate) * a + (input * load(drive + j) + m.feed)));
        store(above + w + j, m.spread_b * near_b + (rate * a + m.keep_b * b));
        a_before = a;
        a = a_after;
        b_before = b;
        b = b_after;
    }
    above[m.cells] = above[0];
    above[w + m.cells] = above[w];
}

/* Rows of a and b, of which the grid's top one is number `first`. */
typedef struct {
    double *values;
    size_t length, rows, first;
} ring;

/* Row i after the first, for i below the number of rows. */
INLINE double *row_of(const ring *r, size_t i) {
    i += r->first;
    return r->values + (i < r->rows ? i : i - r->rows) * r->length;
}

static void take_step(const rc_reaction *model, double input, ring *r) {
    const rc_reaction m = *model;
    size_t n = m.cells, bytes = r->length * sizeof *r->values;
    r->first = (r->first ? r->first : r->rows) - 1;
    memcpy(row_of(r, 0), row_of(r, n), bytes);
    memcpy(row_of(r, n + 1), row_of(r, 1), bytes);
    for (size_t i = 0; i < n; i++)
        react_row(m, input, m.drive + i * m.width, row_of(r, i), row_of(r, i + 1),
                  row_of(r, i + 2));
}

static void react(const rc_reaction *model, size_t steps, double input, const double *from,
                  double *to, double *workspace) {
    size_t n = model->cells, w = model->width;
    ring r = {workspace, 2 * w, n + 2, 0};
    for (size_t i = 0; i < n; i++)
        for (size_t field = 0; field < 2; field++) {
            const double *given = from + (field * n + i) * n;
            double *row = row_of(&r, i) + field * w;
            for (size_t j = n / LANES * LANES; j < w; j += LANES)
                store(row + j, broadcast(given[0]));
            memcpy(row, given, n * sizeof *row);
        }
    for (size_t step = 0; step < steps; step++)
        take_step(model, input, &r);
    for (size_t i = 0; i < n; i++)
        for (size_t field = 0; field < 2; field++)
            memcpy(to + (field * n + i) * n, row_of(&r, i) + field * w, n * sizeof *to);
}

const rc_reaction_kernels RC_THIS_BUILD(rc_reactor) = {react};
