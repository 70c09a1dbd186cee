/* The biases of chunks cannot be added up. But they fall as one over the rows, so a summary keeps
 * their products with the rows, which a merge averages. */
#include "estimate/chunks.h"

#include <math.h>
#include <stdlib.h>

/* The jackknife of a chunk whose floor is higher than this shows more noise than bias. */
static const double highest_floor = 0.5;

static rc_status summarise_states(rc_arena *arena, const rc_whitening *w, size_t states,
                                  size_t targets, rc_summary *s) {
    RC_TRY(rc_summary_take(arena, states, targets, w->rank, s));
    s->rows = w->rows;
    s->center = w->center;
    s->factor = w->loadings;
    return RC_SUCCESS;
}

rc_status rc_summarise_regression(rc_arena *arena, const rc_whitening *w, size_t states,
                                  const rc_regression *fit, const rc_frame *frame, size_t each,
                                  rc_summary *s) {
    RC_TRY(summarise_states(arena, w, states, frame->source.columns * each, s));
    for (size_t k = 0; k < s->targets; k++) {
        double scale = frame->scale[k / each];
        for (size_t i = k * w->rank; i < (k + 1) * w->rank; i++)
            s->coordinates[i] = fit->coordinates[i] / scale;
        s->means[k] = frame->shift[k / each] + fit->means[k] / scale;
        s->norms[k] = sqrt(fit->norms[k]) / scale;
        if (fit->norms[k] > 0 && fit->floor < highest_floor)
            s->biases[k] = (rc_corrected(fit->raw[k], fit->floor) - fit->corrected[k]) * w->rows;
    }
    return RC_SUCCESS;
}

rc_status rc_regress_summary(rc_arena *arena, const rc_summary *s, bool white,
                             const rc_options *options, rc_whitening *w, rc_regression *fit) {
    double *coordinates;
    RC_TRY(rc_summary_whiten(arena, s, w, &coordinates));
    RC_TRY(rc_regression_start(arena, w, s->targets, true, options, fit));
    fit->coordinates = coordinates;
    fit->means = s->means;
    for (size_t k = 0; k < s->targets; k++) {
        for (size_t i = k * w->rank; i < (k + 1) * w->rank && s->norms[k] > 0; i++)
            fit->raw[k] = fmin(fit->raw[k] + pow(coordinates[i] / s->norms[k], 2), 1);
        fit->corrected[k] = rc_corrected(fit->raw[k], fit->floor) - s->biases[k] / s->rows;
    }
    if (!white)
        rc_measure_floor(fit, s->targets);
    return RC_SUCCESS;
}

typedef struct {
    const rc_pool *pool;
    size_t *firsts; /* the number of each entry's first target */
    rc_summary *summary;
} collector;

static rc_status collect_target(void *context, const rc_shape *shape, size_t delay,
                                const rc_sums *sums) {
    const collector *to = context;
    rc_summary *s = to->summary;
    size_t k = to->firsts[(const rc_entry *)shape - to->pool->entries] + delay;
    for (size_t i = 0; i < s->directions; i++)
        s->coordinates[k * s->directions + i] = rc_number(sums->coordinates, i);
    s->means[k] = sums->values / s->rows;
    s->norms[k] = sqrt(fmax(sums->squares - sums->values * s->means[k], 0));
    s->biases[k] = sums->weighted; /* the target's variance is 1 */
    if (!isfinite(sums->squares + sums->weighted + sums->energy))
        return RC_FAIL(RC_ERROR_DATA, "the input lies too far outside its declared law");
    return RC_SUCCESS;
}

/* An input of k levels has no polynomial of degree k. */
static bool exists(const rc_shape *shape, const rc_polynomials *basis) {
    for (size_t i = 0; i < shape->count; i++)
        if (shape->factors[i].degree > basis[shape->factors[i].channel].degrees)
            return false;
    return true;
}

rc_status rc_summarise_scan(rc_arena *arena, const rc_pool *pool, const rc_polynomials *basis,
                            rc_array states, rc_rows rows, const rc_options *options,
                            rc_summary *summary) {
    collector to = {pool, NULL, summary};
    const rc_shape **shapes;
    size_t count = 0, targets = 0;
    RC_TAKE(arena, to.firsts, pool->count, 1);
    RC_TAKE(arena, shapes, pool->count, 1);
    for (size_t i = 0; i < pool->count; i++) {
        to.firsts[i] = targets;
        targets += pool->entries[i].shape.delays;
        if (exists(&pool->entries[i].shape, basis))
            shapes[count++] = &pool->entries[i].shape;
    }
    rc_whitening w;
    RC_TRY(rc_whiten_rows(arena, states, rows, true, options, &w));
    RC_TRY(summarise_states(arena, &w, states.columns, targets, summary));
    rc_problem problem = {basis, pool->channels, rows, w.rows, w.rank, .options = options};
    RC_TRY(rc_store_whitened(arena, &w, options, &problem.matrix));
    for (const rc_span *span = rows.spans; span < rows.spans + rows.count; span++)
        rc_weigh_rows(&problem, span->first, span->end - span->first);
    return rc_scan(&problem, shapes, count, collect_target, &to);
}

static rc_sums sums_of(const rc_summary *s, size_t target, const double *coordinates, size_t rank) {
    const double *row = coordinates + target * rank;
    double sum = s->means[target] * s->rows;
    return (rc_sums){.values = sum,
                     .squares = s->norms[target] * s->norms[target] + sum * s->means[target],
                     .weighted = s->biases[target],
                     .energy = rc_dot(row, row, rank),
                     .coordinates = {row, rank, 1}};
}

rc_status rc_judge_summary(rc_arena *arena, const rc_summary *s, rc_whitening *w, rc_ipc *ipc) {
    rc_ledger *ledger = &ipc->ledger;
    double *coordinates;
    RC_TRY(rc_summary_whiten(arena, s, w, &coordinates));
    double rank = (double)w->rank;
    ledger->round = arena;
    ledger->rows = s->rows;
    ledger->residual = (rc_mixture){rank, rank, rank}; /* nothing is fitted, so it is white */
    RC_GROW(arena, ledger->terms, ledger->room, 1);
    rc_ledger_open(ledger);
    for (size_t i = 0, k = 0; i < ipc->pool.count; i++)
        for (size_t delay = 0; delay < ipc->pool.entries[i].shape.delays; delay++, k++) {
            rc_sums sums = sums_of(s, k, coordinates, w->rank);
            RC_TRY(rc_ledger_consider(ledger, &ipc->pool.entries[i].shape, delay, &sums));
        }
    RC_TRY(rc_ledger_judge(ledger, NULL, false));
    qsort(ledger->terms, ledger->count, sizeof(rc_term), rc_in_pool_order);
    return RC_SUCCESS;
}
