#include "linear/staircase.h"

#include "base/random.h"
#include "linalg/dense.h"
#include "linalg/krylov.h"
#include "linalg/schur.h"

#include <float.h>
#include <string.h>

/* One twin does for the quick test, since so close an agreement is no chance. */
static const double plain_clarity = 300;

enum {
    LARGE = 256 /* states, from which a twin in single precision is tried first, for speed */
};

/* Fills `both`, whose columns are `stride` apart, and returns what rc_twins calls the jolt. */
static double write_twin(const rc_pair *pair, const rc_units *units, bool filled, uint64_t number,
                         double *both, size_t stride) {
    size_t n = pair->states;
    rc_random random = rc_random_start(0, RC_STREAM_PROBE, 16 + number);
    double moves = 0, moved = 0, squares = 0;
    uint64_t bits = 0;
    for (size_t j = 0, end = 0, count = 0; j < n + pair->channels; j++) {
        end += j == end && j < n ? pair->blocks[j] : 0;
        rc_resolution resolution = j < n ? pair->matrix_resolution : pair->weight_resolution;
        for (size_t i = 0; i < n; i++) {
            bits = count++ % 4 ? bits >> 16 : rc_random_bits(&random);
            double given = rc_pair_at(pair, i, j), entry = rc_in_units(units, i, j, given);
            double rounding =
                given == 0 ? 0 : fabs(entry) * (rc_rounding_of(resolution, given) / fabs(given));
            double size =
                RC_JOLT_FACTOR * rounding + (given != 0 || (filled && i < end)) * RC_LEAST_JOLT;
            double move = size * (((double)(bits & 0xffff) + 0.5) / 0x8000 - 1);
            both[i + j * stride] = entry + move;
            moves += move * move;
            moved += size > 0;
            squares += j < n ? entry * entry : 0;
        }
    }
    return sqrt(moves / moved / fmax(squares / n, 1));
}

rc_status rc_twins_of(rc_arena *arena, const rc_pair *pair, const rc_units *units, bool filled,
                      rc_twins *twins) {
    size_t n = pair->states;
    *twins = (rc_twins){n, pair->channels};
    for (size_t copy = 0; copy < RC_COPIES; copy++) {
        RC_TAKE(arena, twins->systems[copy], n, n + pair->channels);
        if (copy)
            twins->jolt = write_twin(pair, units, filled, copy, twins->systems[copy], n);
    }
    rc_write_in_units(pair, units, twins->systems[0], n);
    return RC_SUCCESS;
}

/* Each channel has a candidate: its weights at first, and then A times its last vector. Candidates
 * are kept orthogonal to the vectors so far. */
typedef struct {
    size_t n, channels, count;
    double *vectors[RC_COPIES], *candidates[RC_COPIES], *work;
} climber;

static void remove_part(const climber *c, rc_array vectors, double *x, size_t columns) {
    rc_buffer rest = rc_column_major_buffer(x, c->n, columns);
    rc_buffer shares = rc_column_major_buffer(c->work, vectors.columns, columns);
    rc_product(1, rc_transposed(vectors), rc_readable(rest), 0, shares);
    rc_product(-1, vectors, rc_readable(shares), 1, rest);
}

static void accept(climber *c, size_t copy, const double *matrix, size_t channel) {
    size_t n = c->n;
    double *vector = c->vectors[copy] + c->count * n, *next = c->candidates[copy] + channel * n;
    memcpy(vector, next, n * sizeof *vector);
    if (c->count)
        remove_part(c, rc_column_major(c->vectors[copy], n, c->count), vector, 1);
    rc_normalize(vector, n);
    rc_product(1, rc_column_major(matrix, n, n), rc_column_major(vector, n, 1), 0,
               rc_column_major_buffer(next, n, 1));
    remove_part(c, rc_column_major(c->vectors[copy], n, c->count + 1), next, 1);
    remove_part(c, rc_column_major(vector, n, 1), c->candidates[copy], c->channels);
}

typedef struct {
    size_t channel;
    double clarity, steadiness; /* the second compares only the lengths */
} link;

static link clearest_link(const climber *c) {
    link best = {0};
    for (size_t channel = 0; channel < c->channels; channel++) {
        const double *given = c->candidates[0] + channel * c->n;
        double length = rc_norm(given, c->n), change = 0, stretch = 0;
        for (size_t copy = 1; copy < RC_COPIES; copy++) {
            const double *twin = c->candidates[copy] + channel * c->n;
            for (size_t i = 0; i < c->n; i++)
                c->work[i] = twin[i] - given[i];
            change = fmax(change, rc_norm(c->work, c->n));
            stretch = fmax(stretch, fabs(rc_norm(twin, c->n) - length));
        }
        if (length > best.clarity * change)
            best = (link){channel, length / fmax(change, DBL_MIN), length / fmax(stretch, DBL_MIN)};
    }
    return best;
}

rc_status rc_climb(rc_arena *arena, const rc_twins *twins, const rc_options *options,
                   rc_stairs *stairs) {
    size_t n = twins->states;
    climber c = {n, twins->channels};
    RC_TAKE(arena, c.work, rc_max(n, c.channels), 1);
    for (size_t copy = 0; copy < RC_COPIES; copy++) {
        RC_TAKE(arena, c.vectors[copy], n, n);
        RC_TAKE(arena, c.candidates[copy], n, c.channels);
        memcpy(c.candidates[copy], twins->systems[copy] + n * n, n * c.channels * sizeof(double));
    }
    *stairs = (rc_stairs){.least = INFINITY, .margin = 1, .basis = c.vectors[0]};
    double sure = fmax(RC_SURE_CLARITY, rc_gap_clarity(twins->jolt));
    for (; c.count < n; c.count++) {
        if (c.count % 16 == 15)
            RC_TRY(rc_report(options, "missed modes", (double)c.count / n));
        link best = clearest_link(&c);
        if (best.clarity < RC_FIRM_CLARITY) {
            stairs->end = best.clarity;
            break;
        }
        stairs->least = fmin(stairs->least, best.clarity);
        stairs->margin = fmin(stairs->margin, best.steadiness * twins->jolt);
        stairs->sure += stairs->least >= sure;
        for (size_t copy = 0; copy < RC_COPIES; copy++)
            accept(&c, copy, twins->systems[copy], best.channel);
    }
    stairs->rank = c.count;
    stairs->gap = rc_has_gap(stairs, twins->jolt);
    return c.count < n ? rc_qr(stairs->basis, n, n, NULL) : RC_SUCCESS;
}

bool rc_has_gap(const rc_stairs *stairs, double jolt) {
    return stairs->least >= rc_gap_clarity(jolt) * fmax(stairs->end / RC_ROUNDING_CLARITY, 1);
}

/* The links of one mixture of the channels are the subdiagonal in the Hessenberg form of (0, 0; c,
 * A). `space` holds that matrix, followed by the channels. */
static rc_status find_links(size_t n, size_t channels, bool coarse, double *space, double *links) {
    size_t size = n + 1;
    rc_random random = rc_random_start(0, RC_STREAM_PROBE, 15);
    memset(space, 0, size * sizeof *space);
    for (size_t j = 0; j < channels; j++) {
        double share = j ? rc_random_signed(&random) : 1;
        for (size_t i = 1; i < size; i++)
            space[i] += share * space[i + (size + j) * size];
    }
    RC_TRY((coarse ? rc_coarse_hessenberg : rc_hessenberg)(space, size));
    for (size_t k = 0; k < n; k++)
        links[k] = fabs(space[k + 1 + k * size]);
    return RC_SUCCESS;
}

rc_status rc_plain_margin(rc_arena *arena, const rc_pair *pair, const rc_units *units,
                          const rc_options *options, double *margin) {
    size_t n = pair->states, size = n + 1;
    double *space, *links, *moved;
    rc_arena mark = *arena;
    RC_TAKE(arena, space, size, size + pair->channels);
    RC_TAKE(arena, links, n, 1);
    RC_TAKE(arena, moved, n, 1);
    RC_TRY(rc_report(options, "rank", 0));
    rc_write_in_units(pair, units, space + size + 1, size);
    RC_TRY(find_links(n, pair->channels, false, space, links));
    *margin = 0;
    bool linked = true;
    for (size_t k = 0; k < n; k++)
        linked = linked && links[k] > RC_LEAST_JOLT;
    for (int coarse = n >= LARGE; linked && coarse >= 0 && *margin == 0; coarse--) {
        RC_TRY(rc_report(options, "rank", 0.5));
        double jolt = write_twin(pair, units, true, 0, space + size + 1, size), change = 0;
        RC_TRY(find_links(n, pair->channels, coarse, space, moved));
        for (size_t k = 0; k < n; k++)
            change = fmax(change, fabs(moved[k] / links[k] - 1));
        jolt = hypot(jolt, coarse ? 4 * FLT_EPSILON / sqrt((double)n) : 0);
        *margin = change * plain_clarity < 1 ? jolt / fmax(change, jolt) : 0;
    }
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}
