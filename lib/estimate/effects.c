/* Backfitting (Buja, Hastie and Tibshirani 1989): each position in turn takes the residual's mean
 * for each of its symbols. Independent positions overlap only by chance, so a sweep leaves no more
 * of the error than the share of the rows that all their contrasts take. */
#include "estimate/effects.h"

#include "kernels/multiply.h"

#include <math.h>
#include <string.h>

/* Returns the sum of squares that the effect gains. */
static double refit(const rc_problem *p, rc_effect *effect, double *means, double *counts) {
    size_t rank = p->rank, symbols = effect->tokens->symbols;
    const uint32_t *ids = effect->tokens->ids;
    double gain = 0;
    memset(means, 0, symbols * rank * sizeof *means);
    memset(counts, 0, symbols * sizeof *counts);
    for (rc_tile row = {0}; rc_next_tile(p->rows, 1, &row);) {
        const double *restrict residual = rc_residual(p, row.first, 1).data;
        double *restrict sum = means + ids[row.first - effect->delay] * rank;
        counts[ids[row.first - effect->delay]]++;
        for (size_t s = 0; s < rank; s++)
            sum[s] += residual[s];
    }
    effect->squares = 0;
    effect->contrasts = -1;
    for (size_t k = 0; k < symbols; k++) {
        double *mean = means + k * rank, *total = effect->table + k * rank;
        for (size_t s = 0; s < rank && counts[k] > 0; s++) {
            mean[s] /= counts[k];
            total[s] += mean[s];
        }
        gain += counts[k] * rc_dot(mean, mean, rank);
        effect->squares += counts[k] * rc_dot(total, total, rank);
        effect->contrasts += counts[k] > 0;
    }
    for (rc_tile row = {0}; rc_next_tile(p->rows, 1, &row);) {
        double *restrict residual = rc_residual(p, row.first, 1).data;
        const double *restrict mean = means + ids[row.first - effect->delay] * rank;
        for (size_t s = 0; s < rank; s++)
            residual[s] -= mean[s];
    }
    return gain;
}

/* tr(C)^2 / tr(C^2), for the effect's covariance C. `scaled` has the room of its table. */
static rc_status count_directions(rc_arena *arena, const rc_problem *p, rc_effect *effect,
                                  double *scaled, double *counts) {
    size_t rank = p->rank, symbols = effect->tokens->symbols, side = rc_min(rank, symbols);
    rc_arena mark = *arena;
    double *products;
    RC_TAKE(arena, products, side, side);
    memset(counts, 0, symbols * sizeof *counts);
    for (rc_tile row = {0}; rc_next_tile(p->rows, 1, &row);)
        counts[effect->tokens->ids[row.first - effect->delay]]++;
    for (size_t i = 0; i < symbols * rank; i++)
        scaled[i] = effect->table[i] * sqrt(counts[i / rank]);
    rc_array factor = rc_row_major(scaled, symbols, rank);
    factor = rank < symbols ? rc_transposed(factor) : factor;
    rc_multiply(rc_row_major_buffer(products, side, side), factor, rc_transposed(factor));
    effect->directions = pow(effect->squares, 2) / rc_dot(products, products, side * side);
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

rc_status rc_fit_effects(rc_arena *arena, const rc_problem *p, rc_effect *effects, size_t count) {
    enum {
        MOST_SWEEPS = 20
    };
    const double settled = 1e-5; /* of the rank: a gain that changes no capacity */
    size_t symbols = 0;
    double *means, *counts, gain = (double)p->rank;
    for (rc_effect *effect = effects; effect < effects + count; effect++) {
        symbols = rc_max(symbols, effect->tokens->symbols);
        if (!effect->table)
            RC_TAKE(arena, effect->table, effect->tokens->symbols, p->rank);
    }
    rc_arena mark = *arena;
    RC_TAKE(arena, means, symbols, p->rank);
    RC_TAKE(arena, counts, symbols, 1);
    for (size_t sweep = 0; sweep < MOST_SWEEPS && gain > settled * p->rank; sweep++) {
        gain = 0;
        for (size_t i = 0; i < count; i++) {
            RC_TRY(rc_report(p->options, "fitting targets", (double)i / count));
            gain += refit(p, &effects[i], means, counts);
        }
    }
    for (size_t i = 0; i < count; i++)
        RC_TRY(count_directions(arena, p, &effects[i], means, counts));
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}
