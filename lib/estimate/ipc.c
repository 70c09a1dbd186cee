/* A round scans the shapes that are new, or whose last scan was against a much larger residual. The
 * strongest of the targets accepted are fitted, which shrinks the residual and so shows weaker
 * ones; the rest keep the capacity that their scan gave them. */
#include "estimate/ipc.h"

#include "base/random.h"
#include "estimate/fit.h"
#include "estimate/robust.h"
#include "estimate/search.h"
#include "regress/gram.h"
#include "regress/regression.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MEASURED_ERRORS = 128,
    LONG_RECORDING = 30000
};

/* A scan is repeated once the residual has fallen to this share of what it saw. */
static const double worth_rescanning = 0.7;

/* A search tries harder while its shapes, times the rows and states, stay below this. */
static const double spare_effort = 2e9;

typedef struct {
    rc_arena *arena, round;
    const rc_problem *problem;
    rc_ipc *ipc;
    rc_fit fit;
    rc_search search;
    rc_term *measured; /* the strongest terms of the first round, with their influences */
    size_t measured_count;
    double shares[RC_BATCHES]; /* in the variance before any fit */
} job;

rc_status rc_ipc_start(rc_arena *arena, const rc_polynomials *basis, size_t channels,
                       const rc_options *options, rc_ipc *ipc) {
    if (options->estimator == RC_ESTIMATOR_HELD_OUT)
        return RC_FAIL(RC_ERROR_UNSUPPORTED, "the held-out estimator covers the memory only");
    if (options->estimator == RC_ESTIMATOR_RAW && !options->degrees)
        return RC_FAIL(RC_ERROR_ARGUMENT, "raw capacities need a window of maximum delays: a "
                                          "search keeps only the significant targets");
    *ipc = (rc_ipc){.pool = {arena, basis, channels},
                    .total_error = INFINITY,
                    .reach = rc_window_reach(options),
                    .noise = NAN};
    ipc->ledger = (rc_ledger){.arena = arena, .pool = &ipc->pool, .options = options};
    return rc_pool_add_window(&ipc->pool, options);
}

/* The corrected estimates treat the constant as the first target fitted, in either definition. */
static rc_status prepare_residual(job *j) {
    const rc_problem *p = j->problem;
    bool centred = p->whitened;
    double *mean;
    RC_TAKE(&j->round, mean, p->rank, 1);
    for (const rc_span *span = p->rows.spans; !centred && span < p->rows.spans + p->rows.count;
         span++)
        for (size_t t = span->first; t < span->end; t++)
            for (size_t s = 0; s < p->rank; s++)
                mean[s] += RC_AT(p->matrix, t, RC_COLUMN_STATES + s) / p->row_count;
    bool uncentred = p->options->definition == RC_DEFINITION_UNCENTRED;
    j->ipc->constant = uncentred ? fmin(rc_dot(mean, mean, p->rank) * p->row_count, 1) : 0;
    bool subtract = !centred && (!uncentred || rc_corrects_bias(p->options));
    for (const rc_span *span = p->rows.spans; span < p->rows.spans + p->rows.count; span++) {
        for (size_t t = span->first; subtract && t < span->end; t++)
            for (size_t s = 0; s < p->rank; s++)
                RC_AT(p->matrix, t, RC_COLUMN_STATES + s) -= mean[s];
        rc_weigh_rows(p, span->first, span->end - span->first);
    }
    return RC_SUCCESS;
}

/* The sums of the first three powers of the eigenvalues of the residual's covariance. */
static rc_status measure_residual(job *j) {
    const rc_problem *p = j->problem;
    size_t rank = p->rank, count = rc_natural_groups(p->row_count, rank);
    rc_pass pass = {{.source = rc_readable(rc_residual(p, 0, p->matrix.rows))},
                    .group_count = count};
    rc_rows *groups;
    double *gram, *square;
    RC_TRY(rc_group_rows(&j->round, p->rows, count, &groups));
    RC_TAKE(&j->round, pass.grams, count * (rank + 1), rank + 1);
    RC_TAKE(&j->round, gram, rank, rank);
    RC_TAKE(&j->round, square, rank, rank);
    pass.groups = groups;
    RC_TRY(rc_run_pass(&pass, p->options));
    rc_sum_grams(pass.grams, count, rank, gram, NULL);
    rc_multiply(rc_row_major_buffer(square, rank, rank), rc_row_major(gram, rank, rank),
                rc_row_major(gram, rank, rank));
    rc_mixture *m = &j->ipc->ledger.residual;
    *m = (rc_mixture){0, rc_dot(gram, gram, rank * rank), rc_dot(square, gram, rank * rank)};
    for (size_t s = 0; s < rank; s++)
        m->sum += gram[s * rank + s];
    return RC_SUCCESS;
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
static rc_status scan_surrogates(job *j, const rc_shape **shapes, size_t count) {
    rc_problem p = *j->problem;
    size_t length = p.matrix.rows, shuffles = (size_t)ceil(1 / rc_level(p.options) - 1 - 1e-9);
    rc_polynomials *basis;
    double *series;
    RC_TAKE(&j->round, basis, p.channels, 1);
    RC_TAKE(&j->round, series, p.channels, length);
    for (size_t shuffle = 0; shuffle < shuffles; shuffle++) {
        rc_random random = rc_random_start(p.options->seed, RC_STREAM_SURROGATES, shuffle);
        for (size_t c = 0; c < p.channels; c++) {
            double *shuffled = series + c * length;
            basis[c] = j->problem->basis[c];
            for (size_t t = 0; t < length; t++) {
                size_t other = rc_random_below(&random, t + 1);
                shuffled[t] = shuffled[other], shuffled[other] = basis[c].series[t];
            }
            basis[c].series = shuffled;
        }
        p.basis = basis;
        RC_TRY(rc_scan(&p, shapes, count, raise_limit, &j->ipc->ledger));
    }
    return RC_SUCCESS;
}

static bool is_due(const job *j, const rc_entry *entry) {
    return entry->scanned < entry->shape.delays ||
           j->ipc->ledger.residual.sum < worth_rescanning * entry->unexplained;
}

/* Scans and judges the shapes that are due, in place of what their last scan found. */
static rc_status scan_due(job *j, size_t *count) {
    rc_pool *pool = &j->ipc->pool;
    rc_ledger *ledger = &j->ipc->ledger;
    const rc_shape **shapes;
    size_t kept = 0;
    RC_TAKE(&j->round, shapes, pool->count, 1);
    for (size_t i = 0; i < ledger->count; i++)
        if (!is_due(j, &pool->entries[ledger->terms[i].entry]))
            ledger->terms[kept++] = ledger->terms[i];
    ledger->count = kept;
    *count = 0;
    for (rc_entry *entry = pool->entries; entry < pool->entries + pool->count; entry++)
        if (is_due(j, entry)) {
            shapes[(*count)++] = &entry->shape;
            entry->scanned = entry->shape.delays, entry->unexplained = ledger->residual.sum;
        }
    if (!*count || (ledger->residual.sum < RC_LEAST_CAPACITY && rc_corrects_bias(ledger->options)))
        return RC_SUCCESS;
    if (ledger->options->significance == RC_SIGNIFICANCE_SURROGATES &&
        ledger->options->estimator != RC_ESTIMATOR_RAW)
        RC_TRY(scan_surrogates(j, shapes, *count));
    rc_ledger_open(ledger);
    RC_TRY(rc_scan(j->problem, shapes, *count, rc_ledger_consider, ledger));
    return rc_ledger_judge(ledger, j->problem, j->ipc->joint);
}

static rc_status measure_errors(job *j) {
    rc_ledger *ledger = &j->ipc->ledger;
    size_t count = j->measured_count = rc_min(ledger->count, MEASURED_ERRORS);
    double *influences;
    RC_TAKE(j->arena, j->measured, count, 1);
    RC_TAKE(j->arena, influences, count, RC_BATCHES);
    if (!count)
        return RC_SUCCESS;
    qsort(ledger->terms, ledger->count, sizeof(rc_term), rc_strongest_first);
    for (size_t i = 0; i < count; i++) {
        j->measured[i] = ledger->terms[i];
        j->measured[i].influences = influences + i * RC_BATCHES;
    }
    return rc_influences(j->problem, j->measured, count, influences);
}

/* Fits the strongest accepted terms, but keeps some room for those of later rounds. */
static rc_status fit_strongest(job *j, bool *changed) {
    rc_ledger *ledger = &j->ipc->ledger;
    size_t room = j->fit.most > j->fit.count ? j->fit.most - j->fit.count : 0, old = j->fit.count;
    size_t count = rc_min(ledger->count, room > 128 ? room * 2 / 3 : room);
    if (!count)
        return RC_SUCCESS;
    qsort(ledger->terms, ledger->count, sizeof(rc_term), rc_strongest_first);
    qsort(ledger->terms, count, sizeof(rc_term), rc_simplest_first);
    RC_TRY(rc_fit_add(&j->fit, ledger->terms, count));
    ledger->count -= count;
    memmove(ledger->terms, ledger->terms + count, ledger->count * sizeof(rc_term));
    for (size_t i = old; i < j->fit.count; i++)
        ledger->fitted[j->fit.terms[i].shape.degree]++;
    *changed = true;
    return measure_residual(j);
}

static double total_of(const rc_term *terms, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += terms[i].capacity;
    return total;
}

/* Whether at most 0.5% of the variance, and a tenth of one state, is left. */
static bool is_accounted_for(const job *j, double variance) {
    double found =
        total_of(j->fit.terms, j->fit.count) + total_of(j->ipc->ledger.terms, j->ipc->ledger.count);
    return variance - found < fmin(0.005 * variance, 0.1);
}

/* Adds shapes next to the accepted ones or, if there are none and the round was idle, wider. */
static rc_status search_further(job *j, bool idle) {
    rc_search *search = &j->search;
    const rc_ledger *ledger = &j->ipc->ledger;
    size_t targets = search->pool->targets;
    rc_search_learn(search, j->fit.terms + 1, j->fit.count - 1);
    rc_search_learn(search, ledger->terms, ledger->count);
    RC_TRY(rc_search_follow(search, j->fit.terms + 1, j->fit.count - 1));
    RC_TRY(rc_search_follow(search, ledger->terms, ledger->count));
    for (int attempt = 0; idle && attempt < 2 && search->pool->targets == targets; attempt++)
        RC_TRY(rc_search_widen(search));
    return RC_SUCCESS;
}

/* Each batch's share in the residual's variance, beyond its share of the rows. */
static rc_status share_residual(job *j, double shares[RC_BATCHES]) {
    const rc_problem *p = j->problem;
    double mean = j->ipc->ledger.residual.sum / p->row_count;
    rc_rows *batches;
    RC_TRY(rc_group_rows(&j->round, p->rows, RC_BATCHES, &batches));
    for (size_t i = 0; i < RC_BATCHES; i++) {
        shares[i] = 0;
        for (rc_tile row = {0}; rc_next_tile(batches[i], 1, &row);)
            shares[i] += RC_AT(p->matrix, row.first, RC_COLUMN_LEVERAGE) - mean;
    }
    return RC_SUCCESS;
}

/* With repeats, the share of the rank that is not noise has an error of its own, from the few
 * distinct rows that its variance was measured on, and from rows that repeat unequally often. */
static void measure_noise_error(const job *j) {
    double noise = j->ipc->noise, rank = (double)j->problem->rank;
    /* Averaging takes out at least none of the variance, and at most all of the noise. */
    double lost = rank - j->ipc->ledger.residual.sum;
    double imbalance = fmax(fmax(-lost, lost - noise), 0);
    j->ipc->noise_error = hypot(fmin(noise / rank, 1) * rc_batch_error(j->shares), imbalance);
}

/* After a joint fit that leaves only the small share `left`, the total is the rank less the
 * residual, whose error is that of its variance, and of the whitening in its directions. The terms'
 * own errors, which largely cancel, would overstate it. */
static rc_status measure_total_error(job *j, double left) {
    const rc_ledger *ledger = &j->ipc->ledger;
    double shares[RC_BATCHES];
    RC_TRY(share_residual(j, shares));
    for (size_t i = 0; i < RC_BATCHES; i++)
        shares[i] -= left * j->shares[i];
    double error = rc_batch_error(shares),
           variance = (error * error + 4 * ledger->residual.squares / ledger->rows) /
                      pow(j->fit.survival, 3);
    for (size_t i = 0; i < ledger->count; i++)
        variance += ledger->terms[i].variance;
    j->ipc->total_error = sqrt(variance);
    return RC_SUCCESS;
}

static rc_status gather_terms(job *j) {
    rc_ledger *ledger = &j->ipc->ledger;
    RC_GROW(j->arena, ledger->terms, ledger->room, ledger->count + j->fit.count);
    memcpy(ledger->terms + ledger->count, j->fit.terms + 1, (j->fit.count - 1) * sizeof(rc_term));
    ledger->count += j->fit.count - 1;
    qsort(ledger->terms, ledger->count, sizeof(rc_term), rc_in_pool_order);
    for (size_t i = 0; i < j->measured_count; i++) {
        rc_term *term = bsearch(&j->measured[i], ledger->terms, ledger->count, sizeof(rc_term),
                                rc_in_pool_order);
        if (term)
            term->influences = j->measured[i].influences, term->variance = 0;
    }
    return RC_SUCCESS;
}

static rc_status run(job *j, bool tails) {
    rc_ipc *ipc = j->ipc;
    const rc_options *options = j->problem->options;
    double rank = (double)j->problem->rank;
    bool searching = !options->degrees, corrected = rc_corrects_bias(options);
    bool automatic = corrected && options->significance == RC_SIGNIFICANCE_AUTOMATIC;
    ipc->joint = automatic ? searching || tails || j->problem->row_count < LONG_RECORDING
                           : corrected && options->significance == RC_SIGNIFICANCE_JOINT;
    ipc->ledger.residual = (rc_mixture){rank, rank, rank};
    RC_TRY(prepare_residual(j));
    if (!j->problem->whitened && corrected)
        RC_TRY(measure_residual(j));
    double variance = ipc->ledger.residual.sum;
    RC_TRY(rc_fit_start(j->arena, j->problem, variance, &j->fit));
    if (searching)
        RC_TRY(rc_search_widen(&j->search));
    for (bool busy = true; busy; rc_arena_free(&j->round)) {
        size_t scanned = 0, targets = ipc->pool.targets;
        RC_TRY(scan_due(j, &scanned));
        if (corrected && !j->measured) {
            RC_TRY(measure_errors(j));
            ipc->joint |= automatic && is_accounted_for(j, variance);
            if (ipc->joint || ipc->noise >= 0)
                RC_TRY(share_residual(j, j->shares));
            if (ipc->noise >= 0)
                measure_noise_error(j);
        }
        busy = false;
        if (ipc->joint)
            RC_TRY(fit_strongest(j, &busy));
        if (searching && !is_accounted_for(j, variance))
            RC_TRY(search_further(j, !busy));
        busy |= ipc->pool.targets > targets;
    }
    if (searching)
        ipc->ending = is_accounted_for(j, variance) ? RC_ENDING_ACCOUNTED
                      : j->search.over_budget       ? RC_ENDING_BUDGET
                                                    : RC_ENDING_EXHAUSTED;
    if (ipc->joint && ipc->ledger.residual.sum < 0.15 * variance)
        RC_TRY(measure_total_error(j, ipc->ledger.residual.sum / variance));
    return gather_terms(j);
}

rc_status rc_ipc_run(rc_arena *arena, const rc_problem *problem, bool tails, rc_ipc *ipc) {
    job j = {arena, .problem = problem, .ipc = ipc,
             .search = {&ipc->pool, ipc->reach, problem->options->budget,
                        spare_effort / ((double)problem->row_count * (problem->rank + 16))}};
    ipc->ledger.round = &j.round, ipc->ledger.rows = problem->row_count;
    rc_status status = run(&j, tails);
    rc_arena_free(&j.round);
    return status;
}
