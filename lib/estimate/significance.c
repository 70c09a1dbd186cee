/* A target y that is orthogonal to the residual E still gets a raw capacity near its floor,
 * sum y^2 h / sum y^2, where h is each row's leverage. Divided by that floor, it is distributed as
 * a chi-squared mixture with the residual's eigenvalues as weights. Each degree gets its own level
 * by the rule of Benjamini and Hochberg (1995), which bounds the expected share of false targets
 * among those accepted, and accepts none at all, but for that level, from states that compute
 * nothing.
 *
 * Where the target weights the rows unevenly, the mixture has other weights. The worst case is
 * that all of its variance lies in one direction. A target that beats even that is sure; the rest
 * are doubtful, and robust.c decides. */
#include "estimate/significance.h"

#include "estimate/robust.h"
#include "regress/regression.h"

#include <math.h>
#include <stdlib.h>

double rc_level(const rc_options *options) {
    if (options->level > 0)
        return options->level;
    return options->significance == RC_SIGNIFICANCE_CHI_SQUARED  ? 1e-4
           : options->significance == RC_SIGNIFICANCE_SURROGATES ? 0.05
                                                                 : 0.01;
}

static double mean_of(const rc_options *options, size_t rows, const rc_sums *sums) {
    bool centred = options->definition == RC_DEFINITION_COVARIANCE || rc_corrects_bias(options);
    return centred ? sums->values / rows : 0;
}

double rc_raw_capacity(const rc_options *options, size_t rows, const rc_sums *sums) {
    double norm = sums->squares - sums->values * mean_of(options, rows, sums);
    /* The polynomials have unit variance, so far less than that is a constant and its rounding. */
    return norm > 1e-5 * sums->squares && norm > 1e-7 * rows ? fmin(sums->energy / norm, 1) : 0;
}

void rc_ledger_open(rc_ledger *ledger) {
    double level = rc_level(ledger->options), rank = ledger->residual.sum;
    ledger->judged = ledger->count;
    ledger->loosest = rc_mixture_excess(ledger->residual, level);
    if (ledger->options->significance == RC_SIGNIFICANCE_CHI_SQUARED)
        for (size_t d = 0; d <= RC_MOST_DEGREE; d++)
            ledger->limits[d] = 2 * rc_chi_squared_quantile(fmax(rank, 1), level) / ledger->rows;
}

/* A heavy-tailed target that the states do compute raises its own floor to near its capacity, so it
 * is judged by an unrelated target's floor until it has been examined. */
static bool stands_out(const rc_term *term, double multiple) {
    double unrelated = term->floor / term->excess;
    bool heavy = term->excess > 3 && term->raw > term->floor / 2;
    return term->raw > fmax(multiple * (heavy ? unrelated : term->floor), RC_LEAST_CAPACITY);
}

rc_status rc_ledger_consider(void *context, const rc_shape *shape, size_t delay,
                             const rc_sums *sums) {
    rc_ledger *ledger = context;
    const rc_options *options = ledger->options;
    rc_term term = {*shape, (uint32_t)((const rc_entry *)shape - ledger->pool->entries),
                    (uint32_t)delay, mean_of(options, ledger->rows, sums)};
    term.norm = sums->squares - sums->values * term.mean;
    term.raw = term.capacity = rc_raw_capacity(options, ledger->rows, sums);
    if (rc_corrects_bias(options)) {
        double unrelated = ledger->residual.sum / ledger->rows;
        term.floor = fmax(sums->weighted / sums->squares, unrelated);
        term.excess = term.floor / unrelated;
        /* A target with far less variance than its law gives it lacks the rare events that define
         * it. What the sample holds of it only stands in for simpler targets. */
        bool sampled = term.norm > 0.2 * ledger->rows || term.raw > 0.9;
        if (!sampled || !stands_out(&term, ledger->loosest))
            return RC_SUCCESS;
        RC_TAKE(ledger->round, term.coordinates, sums->coordinates.rows, 1);
        for (size_t i = 0; i < sums->coordinates.rows; i++)
            term.coordinates[i] = RC_AT(sums->coordinates, i, 0);
    } else if (options->estimator != RC_ESTIMATOR_RAW) {
        term.threshold = ledger->limits[shape->degree];
        if (!(term.raw > term.threshold))
            return RC_SUCCESS;
    }
    RC_GROW(ledger->arena, ledger->terms, ledger->room, ledger->count + 1);
    ledger->terms[ledger->count++] = term;
    return RC_SUCCESS;
}

/* The chance of accepting any one false target of a degree: the level, times the share of its
 * targets that are accepted at that chance. */
static double chance_for(const rc_ledger *ledger, size_t degree) {
    double tested = (double)rc_max(ledger->pool->targets_by_degree[degree], 1), chance = 0;
    size_t accepted = 0, before;
    do {
        before = accepted;
        chance = rc_level(ledger->options) * fmin((accepted + 1.0) / tested, 1);
        double multiple = rc_mixture_excess(ledger->residual, chance);
        accepted = ledger->fitted[degree];
        for (size_t i = 0; i < ledger->count; i++) {
            const rc_term *term = &ledger->terms[i];
            accepted +=
                term->shape.degree == degree &&
                (i < ledger->judged || (term->excess < 3 && term->raw > multiple * term->floor));
        }
    } while (accepted > before + before / 16);
    return chance;
}

static void accept(rc_ledger *ledger, rc_term term, double multiple) {
    double left = 1;
    for (size_t d = 0; d <= RC_MOST_DEGREE; d++)
        left -= (double)ledger->fitted[d] / ledger->rows;
    term.excess *= fmin(term.raw / multiple / term.floor, 1);
    term.floor = fmin(term.floor, term.raw / multiple);
    term.threshold = multiple * term.floor;
    /* Each fitted target took 1 / rows of this one, and as much of the residual. */
    term.capacity = rc_corrected(term.raw, term.floor) / (left * left);
    double missed = fmax(1 - term.capacity, 0), noise = term.floor * missed * missed;
    term.variance =
        (4 * term.capacity + 2 * term.floor) * noise / rc_mixture_freedom(ledger->residual);
    term.omission =
        term.variance > 0 ? erfc((term.raw - term.threshold) / sqrt(2 * term.variance)) / 2 : 0;
    ledger->terms[ledger->judged++] = term;
}

/* Examines the simplest of the doubtful terms: as many as cost about what their scan did. */
static rc_status settle(rc_ledger *ledger, const rc_problem *problem, const double *multiples,
                        rc_term *doubtful, size_t count) {
    double *scores;
    qsort(doubtful, count, sizeof *doubtful, rc_simplest_first);
    count = rc_min(count, 2048 + ledger->pool->count / 2);
    RC_TAKE(ledger->round, scores, count, 1);
    RC_TRY(rc_robust_scores(problem, doubtful, count, scores));
    /* The residual's variance in units of its strongest direction, or nearly. */
    double directions = ledger->residual.sum * ledger->residual.squares / ledger->residual.cubes;
    for (size_t i = 0; i < count; i++) {
        double multiple = multiples[doubtful[i].shape.degree];
        if (scores[i] > multiple * directions)
            accept(ledger, doubtful[i], multiple);
    }
    return RC_SUCCESS;
}

rc_status rc_ledger_judge(rc_ledger *ledger, const rc_problem *problem, bool thorough) {
    if (!rc_corrects_bias(ledger->options))
        return RC_SUCCESS;
    double multiples[RC_MOST_DEGREE + 1], single[RC_MOST_DEGREE + 1];
    for (size_t d = 1; d <= RC_MOST_DEGREE; d++)
        if (ledger->pool->targets_by_degree[d]) {
            double chance = chance_for(ledger, d);
            multiples[d] = rc_mixture_excess(ledger->residual, chance);
            single[d] = rc_chi_squared_quantile(1, chance);
            ledger->limits[d] = multiples[d] * ledger->residual.sum / ledger->rows;
        }
    rc_term *doubtful;
    size_t doubts = 0;
    RC_TAKE(ledger->round, doubtful, ledger->count - ledger->judged, 1);
    for (size_t i = ledger->judged; i < ledger->count; i++) {
        rc_term term = ledger->terms[i];
        size_t d = term.shape.degree;
        if (!stands_out(&term, multiples[d]))
            continue;
        /* With no rows to examine, the floor's excess is taken to lie in one direction. */
        double wary = term.floor / term.excess * (multiples[d] + (term.excess - 1) * single[d]);
        bool trusted = problem ? !thorough && term.excess < 2 : term.raw > fmin(wary, 0.99);
        if (term.raw > single[d] * term.floor || trusted)
            accept(ledger, term, multiples[d]);
        else
            doubtful[doubts++] = term;
    }
    for (size_t i = 0; !problem && i < doubts; i++)
        ledger->unexamined +=
            doubtful[i].raw > multiples[doubtful[i].shape.degree] * doubtful[i].floor;
    if (problem && doubts)
        RC_TRY(settle(ledger, problem, multiples, doubtful, doubts));
    ledger->count = ledger->judged;
    return RC_SUCCESS;
}
