/* Rounding splits repeated poles and fills zero couplings, so it raises the exact rank. Staircases
 * count what it cannot have made. If one finds that all the rest is rounding, its count is the
 * rank. Otherwise every mode stays, since leaving out a real one spoils the whole curve. */
#include "linear/rank.h"

#include "linalg/dense.h"
#include "linalg/krylov.h"
#include "linalg/schur.h"
#include "linear/clusters.h"
#include "linear/eigen.h"
#include "linear/entrywise.h"

enum {
    WHOLE,
    BY_CLUSTERS,
    PAST_ZERO,
    WAYS
};

/* Sets `*sure` to the highest count of the staircases. The later ones are spared once nothing is in
 * doubt, and the last unless rounding has hidden both the gap and the exact structure. */
static rc_status climb_all(rc_arena *arena, const rc_pair *pair, const rc_units *units,
                           size_t exact, const rc_options *options, rc_stairs stairs[WAYS],
                           size_t *sure) {
    rc_twins twins;
    RC_TRY(rc_twins_of(arena, pair, units, false, &twins));
    RC_TRY(rc_climb(arena, &twins, options, &stairs[WHOLE]));
    stairs[BY_CLUSTERS] = stairs[PAST_ZERO] = (rc_stairs){0};
    *sure = stairs[WHOLE].sure;
    if (*sure < exact) {
        RC_TRY(rc_twins_of(arena, pair, units, true, &twins));
        RC_TRY(rc_climb_clusters(arena, &twins, options, &stairs[BY_CLUSTERS]));
        *sure = rc_max(*sure, stairs[BY_CLUSTERS].sure);
    }
    if (*sure < exact && exact == pair->states && !stairs[WHOLE].gap && !stairs[BY_CLUSTERS].gap)
        RC_TRY(rc_climb_past_zero(arena, &twins, options, &stairs[PAST_ZERO]));
    *sure = rc_min(rc_max(*sure, stairs[PAST_ZERO].sure), exact);
    return RC_SUCCESS;
}

static rc_status measure_cut(rc_arena *arena, const rc_pair *pair, const rc_units *units,
                             const rc_stairs *stairs, double *cut) {
    size_t n = pair->states, kept = stairs->rank, channels = pair->channels;
    double *both, *links, *weights;
    rc_arena mark = *arena;
    RC_TAKE(arena, both, n, n + channels);
    RC_TAKE(arena, weights, n - kept, channels);
    rc_write_in_units(pair, units, both, n);
    rc_array rest = rc_column_major(stairs->basis + kept * n, n, n - kept);
    RC_TRY(rc_project(arena, rest, rc_column_major(both, n, n),
                      rc_column_major(stairs->basis, n, kept), &links));
    rc_product(1, rc_transposed(rest), rc_column_major(both + n * n, n, channels), 0,
               rc_column_major_buffer(weights, n - kept, channels));
    *cut = rc_norm(links, (n - kept) * kept) / fmax(rc_norm(both, n * n), 1) +
           rc_norm(weights, (n - kept) * channels) / rc_norm(both + n * n, n * channels);
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

/* Whether some state is reached only through entries as small as the rounding of the largest. Good
 * units make such a link strong, but it may as well be a zero that was computed. */
static rc_status hangs_on_specks(rc_arena *arena, const rc_pair *pair, bool *hangs) {
    size_t n = pair->states, *queue, count = 0;
    bool *reached;
    RC_TAKE(arena, queue, n, 1);
    RC_TAKE(arena, reached, n, 1);
    double largest = 0;
    for (size_t j = 0; j < n; j++)
        largest = fmax(largest, rc_largest(&RC_AT(pair->matrix, 0, j), n));
    for (size_t k = 0; k < pair->channels + count; k++) {
        bool channel = k < pair->channels;
        const double *column = channel ? &RC_AT(pair->weights, 0, k)
                                       : &RC_AT(pair->matrix, 0, queue[k - pair->channels]);
        double speck = RC_SPECK * (channel ? rc_largest(column, n) : largest);
        for (size_t i = 0; i < n; i++)
            if (!reached[i] && fabs(column[i]) > speck) {
                reached[i] = true;
                queue[count++] = i;
            }
    }
    *hangs = count < n;
    return RC_SUCCESS;
}

static rc_status doubt_specks(rc_arena *arena, const rc_pair *pair, const rc_options *options,
                              rc_rank *rank) {
    rc_arena mark = *arena;
    bool hangs = false;
    RC_TRY(hangs_on_specks(arena, pair, &hangs));
    if (hangs) {
        rc_units own;
        rc_stairs stairs[WAYS];
        RC_TRY(rc_own_units(arena, pair, &own));
        RC_TRY(climb_all(arena, pair, &own, rank->low, options, stairs, &rank->low));
    }
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

static rc_status doubt_typing(rc_arena *arena, rc_pair pair, const rc_units *units,
                              const rc_options *options, rc_rank *rank) {
    rc_resolution *both[] = {&pair.matrix_resolution, &pair.weight_resolution};
    if (both[0]->unless_typed == 0 && both[1]->unless_typed == 0)
        return RC_SUCCESS;
    for (size_t i = 0; i < 2; i++)
        both[i]->relative = rc_coarsest(*both[i]);
    rc_arena mark = *arena;
    rc_stairs stairs[WAYS];
    RC_TRY(climb_all(arena, &pair, units, rank->low, options, stairs, &rank->low));
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

/* Of two gaps, the one that keeps more modes wins, and then the cleaner one. */
static rc_status settle(rc_arena *arena, const rc_pair *pair, const rc_options *options,
                        rc_rank *rank, rc_split *split) {
    rc_stairs stairs[WAYS];
    RC_TRY(rc_krylov_of(arena, pair, true, options, &split->krylov));
    rank->value = rank->high = split->krylov.rank;
    RC_TRY(climb_all(arena, pair, &split->units, rank->high, options, stairs, &rank->low));
    rank->margin = fmax(stairs[WHOLE].margin, stairs[BY_CLUSTERS].margin);
    if (rank->low < rank->high) /* some of the exact rank is then within reach of rounding */
        rank->margin = fmin(rank->margin, RC_JOLT_FACTOR * rank->resolution);
    bool found = false;
    for (const rc_stairs *s = stairs; s < stairs + WAYS; s++) {
        if (!s->gap || s->rank < rc_max(rank->low, 1) || s->rank > rank->high)
            continue;
        double cut = 0;
        if (s->rank < pair->states)
            RC_TRY(measure_cut(arena, pair, &split->units, s, &cut));
        if (found && s->rank == rank->value)
            rank->margin = fmax(rank->margin, s->margin);
        if (found && (s->rank < rank->value || (s->rank == rank->value && cut > split->cut)))
            continue;
        if (!found || s->rank > rank->value)
            rank->margin = s->margin;
        found = true;
        rank->value = s->rank;
        split->basis = s->rank < pair->states ? s->basis : NULL;
        split->cut = cut;
    }
    if (rank->low == rank->high)
        return RC_SUCCESS;
    rc_verdict verdict;
    RC_TRY(rc_judge_entrywise(arena, pair, &split->krylov, rank->value < rank->high, options,
                              &verdict));
    if (verdict != RC_IN_DOUBT && rank->value < rank->high) {
        rank->value = rank->high;
        rank->margin = split->cut;
        split->basis = NULL;
    }
    rank->low = verdict == RC_SURE ? rank->high : rank->low;
    return RC_SUCCESS;
}

rc_status rc_rank_of(rc_arena *arena, const rc_pair *pair, const rc_options *options, rc_rank *rank,
                     rc_split *split) {
    size_t n = pair->states;
    *rank =
        (rc_rank){n, n, n, 0,
                  fmax(rc_coarsest(pair->matrix_resolution), rc_coarsest(pair->weight_resolution))};
    *split = (rc_split){0};
    RC_TRY(rc_units_of(arena, pair, &split->units));
    if (!n)
        return RC_SUCCESS;
    RC_TRY(rc_plain_margin(arena, pair, &split->units, options, &rank->margin));
    if (rank->margin == 0)
        RC_TRY(settle(arena, pair, options, rank, split));
    RC_TRY(doubt_typing(arena, *pair, &split->units, options, rank));
    return doubt_specks(arena, pair, options, rank);
}
