/* A function of independent tokens splits into one part for each set of positions (Hoeffding 1948).
 * The capacity of a set's own part follows from what cells.c measures for its subsets, by inclusion
 * and exclusion. Single positions come first, and are fitted, since they hold most of the variance
 * that would hide the rest. The search then follows each accepted set to its neighbours. */
#include "estimate/tokens.h"

#include "estimate/cells.h"
#include "estimate/effects.h"
#include "estimate/residual.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_DELAYS = 16,   /* of single positions, before their first fit */
    TARGETS_A_SET = 500, /* of the budget: a set shares no work with its other delays */
    MOST_SETS = 20000,
    MOST_FREEDOM = 10000 /* a chi-squared law is then as good as normal */
};

typedef struct {
    rc_closed closed;
    bool measured, tested, accepted, followed, fitted;
    double capacity, deviation, freedom; /* of the set's own part; the last two by chance */
    double directions;                   /* of the states, over which a fitted one is spread */
} verdict;

typedef struct {
    rc_arena *arena, round;
    const rc_tokens *tokens;
    rc_problem problem;
    rc_ipc *ipc;
    rc_spread spread;
    double variance;    /* of the states */
    verdict **verdicts; /* for each entry of the pool, one for each delay within the reach */
    size_t verdict_count, verdict_room;
    rc_effect *effects;
    verdict **fitted; /* the verdict of each effect */
    size_t effect_count;
    double contrasts; /* in all effects */
    bool over_budget;
} token_run;

rc_status rc_check_token_options(const rc_options *options) {
    if (!rc_corrects_bias(options) || options->definition != RC_DEFINITION_COVARIANCE ||
        options->time_variant)
        return RC_FAIL(RC_ERROR_UNSUPPORTED,
                       "a categorical basis offers the corrected estimator only, with its default "
                       "test and definition, and no time-variant targets");
    if (options->degrees > RC_MOST_POSITIONS)
        return RC_FAIL(RC_ERROR_LIMIT, "a target of tokens has at most %d positions",
                       RC_MOST_POSITIONS);
    return RC_SUCCESS;
}

/* The product of the symbols less `less`, over a shape's positions. */
static double count_cells(const token_run *run, const rc_shape *shape, double less) {
    double cells = 1;
    for (size_t f = 0; f < shape->count; f++)
        cells *= (double)run->tokens[shape->factors[f].channel].symbols - less;
    return cells;
}

/* The multiple of its deviation that an unrelated set exceeds with this chance. */
static double hurdle_for(double freedom, double chance) {
    freedom = fmin(fmax(freedom, 1), MOST_FREEDOM);
    return (rc_chi_squared_quantile(freedom, chance) - freedom) / sqrt(2 * freedom);
}

/* Two positions are independent if their own part holds nothing of the constant. */
static rc_status check_independence(token_run *run) {
    enum {
        PAIRS = 32
    };
    const double false_alarms = 1e-4, harmless = 1e-3;
    const rc_problem *p = &run->problem;
    size_t channels = p->channels, each = channels * channels, count = 0;
    size_t lags = rc_min(rc_divide_up(PAIRS, each), run->ipc->reach) + 1;
    rc_factor(*factors)[2];
    rc_positions *sets;
    rc_closed *closed;
    RC_TAKE(&run->round, factors, lags, each);
    RC_TAKE(&run->round, sets, 3 * lags, each);
    RC_TAKE(&run->round, closed, 3 * lags, each);
    for (size_t i = 0; i < lags * each; i++) {
        factors[i][0] = (rc_factor){(uint32_t)(i % channels), 0, 1};
        factors[i][1] = (rc_factor){(uint32_t)(i % each / channels), (uint32_t)(i / each), 1};
        if (i < each && factors[i][0].channel >= factors[i][1].channel)
            continue;
        sets[count++] = (rc_positions){{factors[i], 2}};
        sets[count++] = (rc_positions){{factors[i], 1}};
        sets[count++] = (rc_positions){{factors[i] + 1, 1}};
    }
    rc_array ones = rc_part(rc_readable(p->matrix), 0, RC_COLUMN_ONE, p->matrix.rows, 1);
    RC_TRY(rc_measure_cells(p, run->tokens, ones, sets, count, closed));
    for (size_t i = 0; i < count; i += 3) {
        double rows = (double)p->row_count;
        double own = closed[i].capacity - closed[i + 1].capacity - closed[i + 2].capacity + rows;
        double least = hurdle_for(closed[i].cells, 3 * false_alarms / count);
        const rc_factor *pair = sets[i].shape.factors;
        if (own > fmax(least * sqrt(closed[i].variance), harmless * rows))
            return RC_FAIL(
                RC_ERROR_DATA,
                "the tokens are not independent: channel %u tells of channel %u after %u "
                "steps, so the IPC would count functions twice. Drive with shuffled "
                "tokens, or measure the memory capacity of one-hot rows",
                pair[1].channel, pair[0].channel, pair[1].delay);
    }
    return RC_SUCCESS;
}

/* Copies the factors that `members` selects, at their full delays. Returns their number. */
static size_t select_factors(const rc_positions *set, unsigned members, rc_factor *factors) {
    size_t count = 0;
    for (size_t f = 0; f < set->shape.count; f++)
        if (members >> f & 1) {
            factors[count] = set->shape.factors[f];
            factors[count++].delay += (uint32_t)set->delay;
        }
    return count;
}

static verdict *verdict_of(const token_run *run, const rc_positions *set, unsigned members) {
    rc_factor factors[RC_MOST_POSITIONS] = {{0}};
    size_t count = select_factors(set, members, factors), delay = factors[0].delay;
    return &run->verdicts[rc_pool_find(&run->ipc->pool, factors, count)][delay];
}

/* Adds a set and its subsets to the pool, unless it is out of reach or has a position twice. */
static rc_status add_set(token_run *run, const rc_factor *given, size_t count) {
    rc_pool *pool = &run->ipc->pool;
    rc_positions set = {{given, (uint32_t)count}};
    for (size_t f = 0; f < count; f++)
        for (size_t g = 0; g <= f; g++)
            if (given[f].delay > run->ipc->reach ||
                (g < f && given[g].delay == given[f].delay && given[g].channel == given[f].channel))
                return RC_SUCCESS;
    for (unsigned members = 1; members < 1U << count; members++) {
        rc_factor factors[RC_MOST_POSITIONS];
        size_t size = select_factors(&set, members, factors), longest = 0;
        for (size_t f = 0; f < size; f++)
            longest = rc_max(longest, factors[f].delay);
        RC_TRY(rc_pool_cover(pool, &(rc_shape){factors, (uint32_t)size}, longest));
    }
    return RC_SUCCESS;
}

static rc_status make_verdicts(token_run *run) {
    const rc_pool *pool = &run->ipc->pool;
    RC_GROW(run->arena, run->verdicts, run->verdict_room, pool->count);
    for (; run->verdict_count < pool->count; run->verdict_count++)
        RC_TAKE(run->arena, run->verdicts[run->verdict_count], run->ipc->reach + 1, 1);
    return RC_SUCCESS;
}

/* A set's own part sums the product of (1 if equal) / p - 1 over its positions, for each pair of
 * rows. Squared, that has each subset's variance with this weight. */
static double weight_of_subset(const token_run *run, const rc_shape *shape, unsigned members) {
    double weight = 1;
    for (size_t f = 0; f < shape->count; f++)
        if (members >> f & 1)
            weight *= fmax(1 - 2.0 / (double)run->tokens[shape->factors[f].channel].symbols, 0);
    return weight;
}

/* The capacity of a set's own part. Its variance is mostly the whole set's, but where few rows or
 * none share a cell of that, it is the subsets'. The fit has taken its share of the rows from the
 * part, and as much from the residual. */
static void test_set(const token_run *run, const rc_positions *set, verdict *v) {
    double rows = (double)run->problem.row_count, gain = pow(1 - run->contrasts / rows, -2);
    double directions = rc_mixture_freedom(run->spread.plain);
    double own = count_cells(run, &set->shape, 1) / count_cells(run, &set->shape, 0);
    double sum = (set->shape.count % 2 ? 1 : -1) * run->spread.plain.sum / (rows - 1);
    double of_subsets = 0;
    for (unsigned members = 1; members < 1U << set->shape.count; members++) {
        bool odd = (set->shape.count - (unsigned)__builtin_popcount(members)) % 2;
        rc_closed closed = verdict_of(run, set, members)->closed;
        sum += (odd ? -1 : 1) * closed.capacity;
        if (members + 1 < 1U << set->shape.count)
            of_subsets += weight_of_subset(run, &set->shape, members) * closed.variance;
    }
    v->capacity = gain * sum;
    v->deviation = gain * sqrt(fmax(own * v->closed.variance, of_subsets) / directions);
    v->freedom = own * v->closed.cells * directions;
    v->tested = true;
}

/* Steps through the sets of the pool: start with a zeroed walk. */
typedef struct {
    size_t entry, next;
    rc_positions set;
    verdict *verdict;
} walk;

static bool next_set(const token_run *run, walk *w) {
    const rc_pool *pool = &run->ipc->pool;
    while (w->entry < run->verdict_count && w->next == pool->entries[w->entry].shape.delays) {
        w->entry++;
        w->next = 0;
    }
    if (w->entry == run->verdict_count)
        return false;
    w->set = (rc_positions){pool->entries[w->entry].shape, w->next};
    w->verdict = &run->verdicts[w->entry][w->next++];
    return true;
}

/* Measures the sets of at most `degree` positions and `longest` delay that lack it. */
static rc_status measure_sets(token_run *run, size_t degree, size_t longest) {
    rc_positions *sets;
    rc_closed *closed;
    verdict **verdicts;
    size_t count = 0;
    RC_TRY(make_verdicts(run));
    RC_TAKE(&run->round, sets, run->ipc->pool.targets, 1);
    RC_TAKE(&run->round, closed, run->ipc->pool.targets, 1);
    RC_TAKE(&run->round, verdicts, run->ipc->pool.targets, 1);
    for (walk w = {0}; next_set(run, &w);)
        if (!w.verdict->measured && w.set.shape.count <= degree &&
            w.set.delay + rc_shape_span(&w.set.shape) <= longest) {
            sets[count] = w.set;
            verdicts[count++] = w.verdict;
        }
    rc_array residual = rc_readable(rc_residual(&run->problem, 0, run->problem.matrix.rows));
    RC_TRY(rc_measure_cells(&run->problem, run->tokens, residual, sets, count, closed));
    for (size_t i = 0; i < count; i++) {
        verdicts[i]->closed = closed[i];
        verdicts[i]->measured = true;
    }
    for (size_t i = 0; i < count; i++)
        if (!verdicts[i]->accepted)
            test_set(run, &sets[i], verdicts[i]);
    rc_arena_free(&run->round);
    return RC_SUCCESS;
}

/* Benjamini and Hochberg's rule for one degree. Returns whether it accepts any more. */
static bool judge(token_run *run, size_t degree) {
    rc_ledger *ledger = &run->ipc->ledger;
    double tested = (double)run->ipc->pool.targets_by_degree[degree], before = 0;
    for (walk w = {0}; next_set(run, &w);)
        before += w.set.shape.count == degree && w.verdict->accepted;
    double accepted = before, chance = 0;
    while (chance < rc_level(ledger->options) * (accepted + 1) / (tested + 1)) {
        chance = rc_level(ledger->options) * (accepted + 1) / (tested + 1);
        for (walk w = {0}; next_set(run, &w);) {
            verdict *v = w.verdict;
            if (w.set.shape.count != degree || v->accepted || !v->tested)
                continue;
            ledger->limits[degree] = v->deviation * hurdle_for(v->freedom, chance);
            v->accepted = v->capacity > fmax(ledger->limits[degree], RC_LEAST_CAPACITY);
            accepted += v->accepted;
        }
    }
    return accepted > before;
}

static double found_so_far(const token_run *run) {
    double sum = 0;
    for (walk w = {0}; next_set(run, &w);)
        sum += w.verdict->accepted ? w.verdict->capacity : 0;
    return sum;
}

/* The residual that the fit would leave of unlimited rows, as in fit.c. */
static double true_residual(const token_run *run) {
    double taken = run->contrasts - (run->variance - run->spread.plain.sum);
    return run->spread.plain.sum /
           (1 - fmax(taken, 0) / (run->problem.row_count - 1.0 - run->variance));
}

/* Each effect holds its own capacity and its contrasts' share of the residual. Their sum is known
 * better than they are, from the residual. */
static void credit_effects(const token_run *run) {
    double left = true_residual(run), rows = (double)run->problem.row_count, sum = 0;
    for (size_t i = 0; i < run->effect_count; i++) {
        double chance =
            run->effects[i].contrasts * left / (rows - run->contrasts + run->effects[i].contrasts);
        run->fitted[i]->capacity = fmax(run->effects[i].squares - chance, RC_LEAST_CAPACITY);
        run->fitted[i]->directions = run->effects[i].directions;
        sum += run->fitted[i]->capacity;
    }
    for (size_t i = 0; i < run->effect_count; i++)
        run->fitted[i]->capacity *= fmax(run->variance - left, RC_LEAST_CAPACITY) / sum;
}

/* Fits the accepted positions, nearest first, with up to a third of the rows. */
static rc_status fit_positions(token_run *run) {
    size_t before = run->effect_count;
    double room = (run->problem.row_count - run->variance) / 3 - run->contrasts;
    for (walk w = {0}; next_set(run, &w);) {
        double contrasts = count_cells(run, &w.set.shape, 1);
        if (!w.verdict->accepted || w.verdict->fitted || contrasts > room)
            continue;
        room -= contrasts;
        w.verdict->fitted = true;
        run->fitted[run->effect_count] = w.verdict;
        run->effects[run->effect_count++] =
            (rc_effect){&run->tokens[w.set.shape.factors->channel], w.set.delay};
    }
    if (run->effect_count == before)
        return RC_SUCCESS;
    RC_TRY(rc_fit_effects(run->arena, &run->problem, run->effects, run->effect_count));
    RC_TRY(rc_spread_measure(&run->round, &run->spread));
    run->contrasts = 0;
    for (size_t i = 0; i < run->effect_count; i++)
        run->contrasts += run->effects[i].contrasts;
    credit_effects(run);
    for (walk w = {0}; next_set(run, &w);)
        w.verdict->measured = false;
    return RC_SUCCESS;
}

static bool is_done(const token_run *run) {
    return !run->problem.options->degrees && rc_is_accounted_for(run->variance, found_so_far(run));
}

static size_t longest_accepted(const token_run *run) {
    size_t longest = 0;
    for (walk w = {0}; next_set(run, &w);)
        if (w.verdict->accepted)
            longest = rc_max(longest, w.set.delay + rc_shape_span(&w.set.shape));
    return longest;
}

/* Looks at the near delays while they pay, and then once at all. */
static rc_status measure_positions(token_run *run) {
    size_t extent = FIRST_DELAYS;
    for (bool more = true; more && !is_done(run);) {
        RC_TRY(measure_sets(run, 1, extent));
        bool found = judge(run, 1);
        RC_TRY(fit_positions(run));
        more = found || extent < run->ipc->reach;
        extent = found ? 2 * longest_accepted(run) + FIRST_DELAYS : run->ipc->reach;
    }
    return RC_SUCCESS;
}

/* Adds a set if the budget allows, and if all that is left of the rank would stand out in it. */
static rc_status propose(token_run *run, const rc_factor *factors, size_t count, double left) {
    const rc_pool *pool = &run->ipc->pool;
    const double detectable = 3; /* deviations */
    double contrasts = count_cells(run, &(rc_shape){factors, (uint32_t)count}, 1);
    double deviation =
        sqrt(2 * contrasts * run->spread.plain.squares) / (double)run->problem.row_count;
    size_t sets = pool->targets - pool->targets_by_degree[1];
    if (left < detectable * deviation)
        return RC_SUCCESS;
    run->over_budget |= sets * TARGETS_A_SET >= run->problem.options->budget;
    return run->over_budget ? RC_SUCCESS : add_set(run, factors, count);
}

/* The set one step earlier, and the sets with a position moved by a step or added beside one. */
static rc_status follow(token_run *run, const rc_positions *set, double left) {
    rc_factor factors[RC_MOST_POSITIONS + 1];
    size_t count = select_factors(&(rc_positions){set->shape, set->delay + 1}, ~0U, factors);
    RC_TRY(propose(run, factors, count, left));
    select_factors(set, ~0U, factors);
    for (size_t f = 0; f < count; f++) {
        rc_factor own = factors[f], beside = own;
        for (beside.channel = 0; beside.channel < run->problem.channels; beside.channel++)
            for (beside.delay = own.delay - (own.delay > 0); beside.delay <= own.delay + 1;
                 beside.delay++) {
                factors[f] = factors[count] = beside;
                RC_TRY(propose(run, factors, count, left));
                factors[f] = own;
                if (count < RC_MOST_POSITIONS)
                    RC_TRY(propose(run, factors, count + 1, left));
            }
    }
    return RC_SUCCESS;
}

/* All sets of `count` positions among the `nearest`, after the `chosen` ones. Positions are
 * numbered by delay, then by channel. */
static rc_status seed(token_run *run, rc_factor *factors, size_t chosen, size_t count,
                      size_t nearest, double left) {
    size_t channels = run->problem.channels;
    if (chosen == count)
        return propose(run, factors, count, left);
    for (size_t position = 0; position < nearest; position++) {
        factors[chosen] =
            (rc_factor){(uint32_t)(position % channels), (uint32_t)(position / channels), 1};
        RC_TRY(seed(run, factors, chosen + 1, count, position, left));
    }
    return RC_SUCCESS;
}

static rc_status measure_products(token_run *run) {
    RC_TRY(measure_sets(run, RC_MOST_POSITIONS, run->ipc->reach));
    for (size_t degree = 2; degree <= RC_MOST_POSITIONS; degree++)
        judge(run, degree);
    return RC_SUCCESS;
}

static rc_status follow_accepted(token_run *run) {
    const rc_pool *pool = &run->ipc->pool;
    for (size_t targets = 0; targets < pool->targets && !is_done(run);) {
        double left = run->variance - found_so_far(run);
        targets = pool->targets;
        for (walk w = {0}; next_set(run, &w);)
            if (w.verdict->accepted && !w.verdict->followed) {
                w.verdict->followed = true;
                RC_TRY(follow(run, &w.set, left));
            }
        RC_TRY(measure_products(run));
    }
    return RC_SUCCESS;
}

/* Pairs and triples are tried whatever their single positions hold: first the nearest, and more
 * when those have led nowhere. */
static rc_status search(token_run *run) {
    const struct { size_t count, nearest; } seeds[] = {{2, 5}, {3, 5}, {2, 20}};
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds && !is_done(run); i++) {
        rc_factor factors[RC_MOST_POSITIONS];
        RC_TRY(seed(run, factors, 0, seeds[i].count, seeds[i].nearest,
                    run->variance - found_so_far(run)));
        RC_TRY(measure_products(run));
        RC_TRY(follow_accepted(run));
    }
    run->ipc->ending = is_done(run)       ? RC_ENDING_ACCOUNTED
                       : run->over_budget ? RC_ENDING_BUDGET
                                          : RC_ENDING_EXHAUSTED;
    return RC_SUCCESS;
}

/* A capacity c in k directions has a variance of 4 c (1 - c / k)^2 / rows beside that of chance.
 * The fitted ones' sum has only that of the residual. A set that is not listed may have had no two
 * rows in one cell, so the window's doubt takes the variance that it has on average. */
static rc_status list_terms(token_run *run) {
    rc_ipc *ipc = run->ipc;
    rc_ledger *ledger = &ipc->ledger;
    double rows = (double)ledger->rows, spared = 1 - run->contrasts / rows;
    double squares = run->spread.plain.squares / (spared * spared);
    double total_variance = (4 + 2 * run->contrasts / (rows * spared)) * squares / rows;
    for (walk w = {0}; next_set(run, &w);) {
        const verdict *v = w.verdict;
        float *surpluses;
        RC_TRY(rc_surpluses_of(run->arena, &ledger->surpluses, w.entry, w.set.shape.delays,
                               &surpluses));
        surpluses[w.set.delay] = (float)v->capacity;
        if (!v->accepted) {
            ipc->doubt += 2 * count_cells(run, &w.set.shape, 1) * squares / pow(rows * spared, 2);
            continue;
        }
        rc_term term = {w.set.shape, (uint32_t)w.entry, (uint32_t)w.set.delay,
                        .capacity = v->capacity, .fitted = v->fitted};
        double others = v->fitted ? fmax(1 - v->capacity / v->directions, 0) : 1;
        double chance =
            v->fitted ? 2 * count_cells(run, &w.set.shape, 1) * squares / (rows * rows * spared)
                      : v->deviation * v->deviation;
        term.variance = 4 * v->capacity * others * others / rows + chance;
        double margin = v->capacity - ledger->limits[term.shape.degree];
        term.omission = term.variance > 0 ? erfc(margin / sqrt(2 * term.variance)) / 2 : 0;
        total_variance += v->fitted ? 0 : term.variance;
        RC_GROW(run->arena, ledger->terms, ledger->room, ledger->count + 1);
        ledger->terms[ledger->count++] = term;
    }
    ipc->total_error = run->effect_count ? sqrt(total_variance) : INFINITY;
    if (ledger->count)
        qsort(ledger->terms, ledger->count, sizeof(rc_term), rc_in_pool_order);
    return RC_SUCCESS;
}

/* Inclusion and exclusion need every subset of a window's sets. */
static rc_status check_window(const token_run *run) {
    const rc_options *options = run->problem.options;
    for (size_t d = 1; d < options->degrees; d++)
        if (options->max_delays[d] > options->max_delays[d - 1])
            return RC_FAIL(RC_ERROR_ARGUMENT,
                           "with a categorical basis, no degree of the window may "
                           "reach further back than a lower one");
    if (run->ipc->pool.targets > MOST_SETS)
        return RC_FAIL(RC_ERROR_LIMIT,
                       "the window holds %zu sets of positions; the limit for tokens is %d",
                       run->ipc->pool.targets, MOST_SETS);
    return RC_SUCCESS;
}

static rc_status estimate(token_run *run) {
    rc_ipc *ipc = run->ipc;
    bool searching = !run->problem.options->degrees;
    RC_TRY(check_window(run));
    RC_TRY(rc_spread_start(run->arena, &run->problem, &run->spread, &ipc->constant));
    run->variance = run->spread.plain.sum;
    RC_TRY(check_independence(run));
    for (uint32_t c = 0; searching && c < run->problem.channels; c++)
        RC_TRY(rc_pool_add(&ipc->pool, &(rc_factor){c, 0, 1}, 1, ipc->reach));
    RC_TRY(make_verdicts(run));
    RC_TAKE(run->arena, run->effects, ipc->pool.targets_by_degree[1], 1);
    RC_TAKE(run->arena, run->fitted, ipc->pool.targets_by_degree[1], 1);
    RC_TRY(measure_positions(run));
    RC_TRY(searching ? search(run) : measure_products(run));
    ipc->ledger.residual = run->spread.plain;
    ipc->joint = run->effect_count > 0;
    return list_terms(run);
}

rc_status rc_ipc_run_tokens(rc_arena *arena, const rc_problem *problem, const rc_tokens *tokens,
                            rc_ipc *ipc) {
    token_run run = {arena, .tokens = tokens, .problem = *problem, .ipc = ipc};
    ipc->ledger.rows = problem->row_count;
    rc_status status = estimate(&run);
    rc_arena_free(&run.round);
    return status;
}
