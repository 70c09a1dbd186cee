/* A round scans the shapes that are new, or whose last scan was against a much larger residual. The
 * strongest of the targets accepted are fitted, which shrinks the residual and so shows weaker
 * ones; the rest keep the capacity that their scan gave them. */
#include "estimate/ipc.h"

#include "base/random.h"
#include "estimate/fit.h"
#include "estimate/residual.h"
#include "estimate/search.h"
#include "regress/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* The errors of this many of the strongest terms, and two more for each direction of the
     * states, are measured from the rows. They are the ones that correlate, and that a formula for
     * independent rows would understate. */
    MEASURED_ERRORS = 128,
    /* From here on chance is so small that a window gains little by a joint fit, and that fixed
     * point errs by a few 1e-6 at most. Below half of it, every doubtful term is examined. */
    LONG_RECORDING = 30000,
    /* A shape is followed if it holds this many times rank / budget. Its relatives bring some
     * hundred targets, so weaker ones would spend the budget before they filled the rank. */
    FOLLOWED = 25,
    ROUGH_FIT = 200,     /* a fit of fewer terms is quick enough in double precision */
    TRIAL_SHAPES = 1000, /* in a widening that is screened, roughly */
    PROBE_SHARE = 4,     /* one part in this many of the budget */
    /* A widening pays if this many like it would fill what may stay unexplained. */
    WORTHWHILE_STEPS = 10
};

/* A further fit passes over all that was fitted, so it waits until it takes this share of the
 * residual. Terms that are never fitted are summed as they are. */
static const double worth_fitting = 0.1;

/* A screening takes more than its least rows while it costs less than this. */
static const double screening_effort = 1e9;

/* A search tries harder while its shapes, times the rows and states, stay below this. */
static const double spare_effort = 2.5e8;

typedef struct {
    rc_arena *arena, round;
    rc_problem *problem;
    rc_ipc *ipc;
    rc_spread spread;
    rc_fit fit;
    rc_search search;
    bool thorough; /* whether every doubtful term is examined */
    double probed; /* the coarseness at a probe that found something; infinite before any, else 0 */
    rc_term *measured; /* the strongest terms of the first round, with their influences */
    size_t measured_count;
} ipc_run;

rc_status rc_ipc_start(rc_arena *arena, const rc_polynomials *basis, size_t channels,
                       size_t carriers, const rc_options *options, rc_ipc *ipc) {
    if (options->estimator == RC_ESTIMATOR_HELD_OUT)
        return RC_FAIL(RC_ERROR_UNSUPPORTED, "the held-out estimator covers the memory only");
    if (options->estimator == RC_ESTIMATOR_RAW && !options->degrees)
        return RC_FAIL(RC_ERROR_ARGUMENT, "raw capacities need a window of maximum delays: a "
                                          "search keeps only the significant targets");
    *ipc = (rc_ipc){.pool = {arena, basis, channels, carriers},
                    .total_error = INFINITY,
                    .reach = rc_window_reach(options),
                    .noise = NAN};
    ipc->ledger = (rc_ledger){.arena = arena, .pool = &ipc->pool, .options = options};
    return rc_pool_add_window(&ipc->pool, options);
}

static rc_status raise_limit(void *context, const rc_shape *shape, size_t delay,
                             const rc_sums *sums) {
    rc_ledger *ledger = context;
    (void)delay;
    ledger->limits[shape->degree] =
        fmax(ledger->limits[shape->degree], rc_raw_capacity(ledger->options, ledger->rows, sums));
    return RC_SUCCESS;
}

/* Raises each degree's limit to the most that any of its targets reaches on shuffled input. */
static rc_status scan_surrogates(ipc_run *run, const rc_shape **shapes, size_t count) {
    rc_problem p = *run->problem;
    size_t length = p.matrix.rows, shuffles = (size_t)ceil(1 / rc_level(p.options) - 1 - 1e-9);
    rc_polynomials *basis;
    double *series;
    RC_TAKE(&run->round, basis, p.channels, 1);
    RC_TAKE(&run->round, series, p.channels, length);
    for (size_t shuffle = 0; shuffle < shuffles; shuffle++) {
        rc_random random = rc_random_start(p.options->seed, RC_STREAM_SURROGATES, shuffle);
        for (size_t c = 0; c < p.channels; c++) {
            double *shuffled = series + c * length;
            basis[c] = run->problem->basis[c];
            for (size_t t = 0; t < length; t++) {
                size_t other = rc_random_below(&random, t + 1);
                shuffled[t] = shuffled[other];
                shuffled[other] = basis[c].series[t];
            }
            basis[c].series = shuffled;
        }
        p.basis = basis;
        RC_TRY(rc_scan(&p, shapes, count, raise_limit, &run->ipc->ledger));
    }
    return RC_SUCCESS;
}

static bool is_due(const rc_entry *entry, double coarseness) {
    return entry->scanned < entry->shape.delays || rc_is_finer(coarseness, entry->coarseness);
}

/* Scans and judges the shapes that are due, in place of what their last scan found. */
static rc_status scan_due(ipc_run *run, size_t *count) {
    rc_pool *pool = &run->ipc->pool;
    rc_ledger *ledger = &run->ipc->ledger;
    const rc_shape **shapes;
    size_t kept = 0;
    double coarseness = rc_coarseness(&run->spread);
    RC_TAKE(&run->round, shapes, pool->count, 1);
    for (size_t i = 0; i < ledger->count; i++)
        if (!is_due(&pool->entries[ledger->terms[i].entry], coarseness))
            ledger->terms[kept++] = ledger->terms[i];
    ledger->count = kept;
    *count = 0;
    for (rc_entry *entry = pool->entries; entry < pool->entries + pool->count; entry++)
        if (is_due(entry, coarseness)) {
            shapes[(*count)++] = &entry->shape;
            entry->scanned = entry->shape.delays;
            entry->coarseness = coarseness;
        }
    if (!*count || (ledger->residual.sum < RC_LEAST_CAPACITY && rc_corrects_bias(ledger->options)))
        return RC_SUCCESS;
    if (ledger->options->significance == RC_SIGNIFICANCE_SURROGATES &&
        ledger->options->estimator != RC_ESTIMATOR_RAW)
        RC_TRY(scan_surrogates(run, shapes, *count));
    rc_ledger_open(ledger);
    RC_TRY(rc_scan(run->problem, shapes, *count, rc_ledger_consider, ledger));
    return rc_ledger_judge(ledger, run->problem, run->thorough);
}

static rc_status measure_errors(ipc_run *run) {
    rc_ledger *ledger = &run->ipc->ledger;
    size_t count = run->measured_count =
        rc_min(ledger->count, MEASURED_ERRORS + 2 * run->problem->rank);
    double *influences;
    RC_TAKE(run->arena, run->measured, count, 1);
    RC_TAKE(run->arena, influences, count, RC_BATCHES);
    if (!count)
        return RC_SUCCESS;
    qsort(ledger->terms, ledger->count, sizeof(rc_term), rc_strongest_first);
    for (size_t i = 0; i < count; i++) {
        run->measured[i] = ledger->terms[i];
        run->measured[i].influences = influences + i * RC_BATCHES;
    }
    return rc_influences(run->problem, run->measured, count, influences);
}

/* Fits the strongest accepted terms, but the first fit keeps a third of the room for the targets
 * that it uncovers. */
static rc_status fit_strongest(ipc_run *run, bool *changed) {
    rc_ledger *ledger = &run->ipc->ledger;
    size_t room = run->fit.most > run->fit.count ? run->fit.most - run->fit.count : 0,
           old = run->fit.count;
    size_t count = rc_min(ledger->count, old > 1 ? room : room - room / 3);
    if (!count)
        return RC_SUCCESS;
    qsort(ledger->terms, ledger->count, sizeof(rc_term), rc_strongest_first);
    double gain = 0;
    for (size_t i = 0; i < count; i++)
        gain += ledger->terms[i].score.value - ledger->terms[i].score.floor;
    if (old > 1 && gain < worth_fitting * run->spread.weighted.sum)
        return RC_SUCCESS;
    qsort(ledger->terms, count, sizeof(rc_term), rc_simplest_first);
    RC_TRY(rc_fit_add(&run->fit, ledger->terms, count));
    ledger->count -= count;
    memmove(ledger->terms, ledger->terms + count, ledger->count * sizeof(rc_term));
    for (size_t i = old; i < run->fit.count; i++)
        ledger->fitted[run->fit.terms[i].shape.degree]++;
    *changed = true;
    run->problem->room->kept = (struct rc_kept){0};
    RC_TRY(rc_spread_update(run->arena, &run->spread));
    ledger->residual = run->spread.plain;
    return RC_SUCCESS;
}

/* Adds the terms' capacities to sums[0] if they are linear, and otherwise to sums[1]. */
static void add_capacities(const rc_term *terms, size_t count, double sums[2]) {
    for (size_t i = 0; i < count; i++)
        sums[terms[i].shape.degree > 1] += terms[i].capacity;
}

static bool is_accounted_for(const ipc_run *run, double variance) {
    const rc_ipc *ipc = run->ipc;
    double sums[2] = {0};
    add_capacities(run->fit.terms, run->fit.count, sums);
    add_capacities(ipc->ledger.terms, ipc->ledger.count, sums);
    return rc_is_accounted_for(variance,
                               fmax(sums[0], ipc->linear ? ipc->linear->low : 0) + sums[1]);
}

static rc_status screen(ipc_run *run, const rc_pool *trials) {
    rc_ipc *ipc = run->ipc;
    size_t first = ipc->pool.count;
    RC_TRY(rc_screen_targets(trials, run->problem, &ipc->ledger, &ipc->pool, &ipc->probe));
    rc_search_credit(&run->search, first);
    run->search.budget -= rc_min(trials->targets, run->search.budget);
    return RC_SUCCESS;
}

/* The simple targets have a share of the budget that is kept back for them. They are screened again
 * only if they held something, and the residual has fallen since. */
static rc_status probe(ipc_run *run) {
    rc_ipc *ipc = run->ipc;
    rc_pool trials = {&run->round, ipc->pool.basis, ipc->pool.channels};
    size_t targets = ipc->pool.targets;
    if (!rc_is_finer(rc_coarseness(&run->spread), run->probed))
        return RC_SUCCESS;
    if (isinf(run->probed))
        run->search.budget += ipc->probe.budget;
    else if (targets + ipc->probe.budget > run->search.budget)
        return RC_SUCCESS;
    RC_TRY(rc_list_simple_targets(&trials, run->problem->rank, &ipc->probe));
    RC_TRY(screen(run, &trials));
    run->probed = ipc->pool.targets > targets ? rc_coarseness(&run->spread) : 0;
    return RC_SUCCESS;
}

/* Widens until that adds a target, or has nothing to try. */
static rc_status widen(ipc_run *run) {
    const rc_pool *pool = &run->ipc->pool;
    size_t targets = pool->targets;
    for (bool tried = true; tried && pool->targets == targets;) {
        rc_pool trials = {&run->round, pool->basis, pool->channels, pool->carriers};
        RC_TRY(rc_search_widen(&run->search, &trials));
        RC_TRY(screen(run, &trials));
        tried = trials.count > 0;
    }
    return RC_SUCCESS;
}

/* Adds shapes next to the accepted ones. If there are none and the round was idle, it probes, or
 * else widens. */
static rc_status search_further(ipc_run *run, bool idle) {
    rc_search *search = &run->search;
    rc_terms fitted = {run->fit.terms + 1, run->fit.count - 1};
    rc_terms others = {run->ipc->ledger.terms, run->ipc->ledger.count};
    size_t targets = search->pool->targets;
    rc_search_learn(search, fitted, others);
    RC_TRY(rc_search_follow(search, fitted));
    RC_TRY(rc_search_follow(search, others));
    if (idle && search->pool->targets == targets)
        RC_TRY(probe(run));
    return idle && search->pool->targets == targets && !run->ipc->probe.wanted ? widen(run)
                                                                               : RC_SUCCESS;
}

/* With repeats, the share of the rank that is not noise has an error of its own, from the few
 * distinct rows that its variance was measured on, and from rows that repeat unequally often. */
static rc_status measure_noise_error(ipc_run *run) {
    const rc_problem *p = run->problem;
    double noise = run->ipc->noise, rank = (double)p->rank, shares[RC_BATCHES] = {0};
    double mean = run->spread.plain.sum / p->row_count;
    rc_rows *batches;
    RC_TRY(rc_group_rows(&run->round, p->rows, RC_BATCHES, &batches));
    for (size_t i = 0; i < RC_BATCHES; i++)
        for (rc_tile row = {0}; rc_next_tile(batches[i], 1, &row);)
            shares[i] += RC_AT(p->matrix, row.first, RC_COLUMN_LEVERAGE) - mean;
    /* Averaging takes out at least none of the variance, and at most all of the noise. */
    double lost = rank - run->spread.plain.sum;
    double imbalance = fmax(fmax(-lost, lost - noise), 0);
    run->ipc->noise_error = hypot(fmin(noise / rank, 1) * rc_batch_error(shares), imbalance);
    return RC_SUCCESS;
}

/* In the terms of fit.c, the total moves with a as (1 + b / d) (1 + c / d). */
static rc_status measure_total_error(ipc_run *run) {
    const rc_ledger *ledger = &run->ipc->ledger;
    double error, delays = 0, capacity = RC_LEAST_CAPACITY;
    for (const rc_term *term = run->fit.terms; term < run->fit.terms + run->fit.count; term++) {
        delays += fmax(term->capacity, 0) * term->delay;
        capacity += fmax(term->capacity, 0);
    }
    RC_TRY(rc_fit_error(&run->round, &run->spread, delays / capacity, &error));
    double spare = 1 - run->fit.unexplained / (double)(ledger->rows - run->fit.count);
    double variance = pow(error * rc_error_gain(run->fit.survival * spare), 2);
    for (size_t i = 0; i < ledger->count; i++)
        variance += ledger->terms[i].variance;
    run->ipc->total_error = sqrt(variance);
    return RC_SUCCESS;
}

/* A term can stand out in some directions while chance in another leaves it less than its floor.
 * Dropping it would bias the sum, so each degree's capacities move to the nearest ones that have
 * the same sum and are not negative: all fall by one amount, and stop at 0. */
static void share_deficits(rc_ledger *ledger) {
    for (bool negative = true; negative;) {
        double deficits[RC_MOST_DEGREE + 1] = {0}, bearers[RC_MOST_DEGREE + 1] = {0};
        size_t kept = 0;
        for (size_t i = 0; i < ledger->count; i++) {
            const rc_term *term = &ledger->terms[i];
            deficits[term->shape.degree] -= fmin(term->capacity, 0);
            bearers[term->shape.degree] += term->capacity > 0;
            if (term->capacity > 0)
                ledger->terms[kept++] = *term;
        }
        negative = kept < ledger->count;
        ledger->count = kept;
        for (rc_term *term = ledger->terms; term < ledger->terms + kept; term++)
            term->capacity -= deficits[term->shape.degree] / bearers[term->shape.degree];
    }
}

static bool is_sine(const rc_ipc *ipc, const rc_shape *shape) {
    size_t first = ipc->pool.channels;
    return shape->carrier > first &&
           ipc->frequencies[shape->carrier - first] == ipc->frequencies[shape->carrier - first - 1];
}

/* A target's capacities with a cosine and with its sine depend on the phase, but their sum does
 * not. The sine's entry follows the cosine's, which takes both. */
static rc_status merge_phases(ipc_run *run) {
    rc_ledger *ledger = &run->ipc->ledger;
    size_t kept = 0;
    for (rc_term *term = ledger->terms; term < ledger->terms + ledger->count; term++)
        if (is_sine(run->ipc, &term->shape)) {
            rc_surpluses_drop(&ledger->surpluses, term->entry--, term->delay);
            term->shape.carrier--;
        }
    qsort(ledger->terms, ledger->count, sizeof(rc_term), rc_in_pool_order);
    for (const rc_term *term = ledger->terms; term < ledger->terms + ledger->count; term++) {
        if (!kept || rc_in_pool_order(&ledger->terms[kept - 1], term) != 0) {
            ledger->terms[kept++] = *term;
            continue;
        }
        rc_term *both = &ledger->terms[kept - 1];
        double *influences = NULL;
        if (both->influences && term->influences)
            RC_TAKE(run->arena, influences, RC_BATCHES, 1);
        for (size_t i = 0; influences && i < RC_BATCHES; i++)
            influences[i] = both->influences[i] + term->influences[i];
        both->influences = influences;
        both->capacity += term->capacity;
        both->variance += term->variance;
        both->omission *= term->omission;
    }
    ledger->count = kept;
    return RC_SUCCESS;
}

/* States that show nothing of an input with too few events have not been measured. */
static rc_status check_events(const ipc_run *run) {
    enum {
        ENOUGH_EVENTS = 40 /* twice what a noiseless readout needs */
    };
    double most = 0;
    for (size_t c = 0; c < run->ipc->pool.channels; c++)
        most = fmax(most, rc_count_events(run->problem, c));
    if (most >= fmin(ENOUGH_EVENTS, RC_RARE_EVENTS * run->problem->row_count))
        return RC_SUCCESS;
    return RC_FAIL(RC_ERROR_DATA,
                   "too few events: the input varies in only about %.0f rows, so no capacity can "
                   "be told from chance; a recording %.0f times longer would do",
                   fmax(most, 1), ceil(2 * ENOUGH_EVENTS / fmax(most, 1)));
}

static rc_status gather_terms(ipc_run *run) {
    rc_ledger *ledger = &run->ipc->ledger;
    RC_GROW(run->arena, ledger->terms, ledger->room, ledger->count + run->fit.count);
    memcpy(ledger->terms + ledger->count, run->fit.terms + 1,
           (run->fit.count - 1) * sizeof(rc_term));
    ledger->count += run->fit.count - 1;
    qsort(ledger->terms, ledger->count, sizeof(rc_term), rc_in_pool_order);
    for (size_t i = 0; i < run->measured_count; i++) {
        rc_term *term = bsearch(&run->measured[i], ledger->terms, ledger->count, sizeof(rc_term),
                                rc_in_pool_order);
        if (term)
            term->influences = run->measured[i].influences;
    }
    if (run->ipc->pool.carriers)
        RC_TRY(merge_phases(run));
    if (rc_corrects_bias(ledger->options))
        share_deficits(ledger);
    return RC_SUCCESS;
}

static rc_status run_rounds(ipc_run *run, bool tails) {
    rc_ipc *ipc = run->ipc;
    const rc_options *options = run->problem->options;
    bool searching = !options->degrees, corrected = rc_corrects_bias(options);
    bool automatic = corrected && options->significance == RC_SIGNIFICANCE_AUTOMATIC;
    run->thorough = tails || ipc->pool.carriers || run->problem->row_count < LONG_RECORDING / 2;
    ipc->joint = automatic ? searching || run->thorough || run->problem->row_count < LONG_RECORDING
                           : corrected && options->significance == RC_SIGNIFICANCE_JOINT;
    run->problem->coarse = corrected && (searching || run->problem->row_count >= LONG_RECORDING);
    RC_TRY(rc_spread_start(run->arena, run->problem, &run->spread, &ipc->constant));
    ipc->ledger.residual = run->spread.plain;
    double variance = run->spread.plain.sum;
    RC_TRY(rc_fit_start(run->arena, run->problem, run->spread.covariance, tails, &run->fit));
    if (searching)
        RC_TRY(widen(run));
    for (bool busy = true; busy; rc_arena_free(&run->round)) {
        size_t scanned = 0, targets = ipc->pool.targets;
        RC_TRY(scan_due(run, &scanned));
        if (corrected && !run->measured) {
            RC_TRY(measure_errors(run));
            ipc->joint |= automatic && is_accounted_for(run, variance);
            if (ipc->joint)
                RC_TRY(rc_spread_keep_sample(run->arena, &run->spread));
            if (ipc->noise >= 0)
                RC_TRY(measure_noise_error(run));
        }
        busy = false;
        /* An estimate that may be exact is kept so. Targets with heavy tails can nearly coincide in
         * a sample, and fixed point could not tell them apart. */
        if (run->fit.count + ipc->ledger.count > ROUGH_FIT && !is_accounted_for(run, variance))
            run->fit.format =
                rc_min(rc_format_for(run->problem), tails ? RC_IN_SINGLE : RC_IN_FIXED_POINT);
        if (ipc->joint)
            RC_TRY(fit_strongest(run, &busy));
        if (searching && !is_accounted_for(run, variance))
            RC_TRY(search_further(run, !busy));
        if (ipc->probe.wanted)
            return RC_SUCCESS;
        busy |= ipc->pool.targets > targets;
    }
    if (searching)
        ipc->ending = is_accounted_for(run, variance) ? RC_ENDING_ACCOUNTED
                      : run->search.over_budget       ? RC_ENDING_BUDGET
                      : run->search.unresolved        ? RC_ENDING_RESOLVED
                                                      : RC_ENDING_EXHAUSTED;
    if (ipc->joint)
        RC_TRY(measure_total_error(run));
    RC_TRY(gather_terms(run));
    bool blank = corrected && run->problem->rank && !ipc->ledger.count && !ipc->linear;
    return blank ? check_events(run) : RC_SUCCESS;
}

rc_status rc_ipc_run(rc_arena *arena, const rc_problem *problem, bool tails, rc_ipc *ipc) {
    rc_scan_room room = {0};
    rc_problem own = *problem;
    own.room = &room;
    size_t budget = problem->options->budget;
    ipc->probe.reach = ipc->reach;
    ipc->probe.furthest = rc_max(ipc->probe.furthest, ipc->reach);
    ipc->probe.budget = budget / PROBE_SHARE;
    ipc->probe.effort = screening_effort;
    ipc_run run = {arena, .problem = &own, .ipc = ipc, .probed = INFINITY};
    run.search = (rc_search){&ipc->pool,
                             ipc->reach,
                             budget - ipc->probe.budget,
                             spare_effort / rc_scan_cost(1, problem->row_count, problem->rank),
                             RC_EXPLAINED * problem->rank / WORTHWHILE_STEPS,
                             FOLLOWED * (double)problem->rank / budget};
    run.search.trial_delays = rc_delays_to_screen(TRIAL_SHAPES, problem->rank);
    ipc->ledger.round = &run.round;
    ipc->ledger.spread = &run.spread;
    ipc->ledger.rows = problem->row_count;
    rc_status status = run_rounds(&run, tails);
    ipc->ledger.round = NULL;
    ipc->ledger.spread = NULL;
    rc_arena_free(&run.round);
    rc_scan_room_free(&room);
    return status;
}
