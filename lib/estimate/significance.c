/* A target y that is orthogonal to the residual E still gets a raw capacity near its floor,
 * sum y^2 h / sum y^2, where h is each row's leverage. Divided by that floor, it is distributed as
 * a chi-squared mixture with the residual's eigenvalues as weights. Each degree gets its own level
 * by the rule of Benjamini and Hochberg (1995), which bounds the expected share of false targets
 * among those accepted, and accepts none at all, but for that level, from states that compute
 * nothing. After a fit, the test is on a score: the same sums, under the problem's weights.
 *
 * Where the target weights the rows unevenly, the mixture has other weights. The worst case is
 * that all of its variance lies in one direction. A target that beats even that is sure; the rest
 * are doubtful, and robust.c decides. */
#include "estimate/significance.h"

#include "estimate/residual.h"
#include "regress/regression.h"

#include <math.h>
#include <stdlib.h>

/* A target whose floor is this many times an unrelated one's has its variance in a few rows of
 * high leverage. Its chance has no chi-squared law, so it may not lower the others' threshold. */
static const double heavy_excess = 3;

/* Below this excess, and in a long recording with light tails, the mixture is good enough. */
static const double trusted_excess = 2;

/* No chance reaches this capacity, whatever the tails. */
static const double nearly_whole = 0.9;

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
    const double rounding = 1e-5, least_variance = 1e-7;
    if (!(norm > rounding * sums->squares && norm > least_variance * rows))
        return 0;
    return sums->energy < norm ? sums->energy / norm : 1;
}

/* The eigenvalues that set the chance of a score. */
static rc_mixture mixture_of(const rc_ledger *ledger) {
    return ledger->spread ? ledger->spread->weighted : ledger->residual;
}

static const double *weights_of(const rc_ledger *ledger) {
    return ledger->spread ? ledger->spread->problem->weights : NULL;
}

void rc_ledger_open(rc_ledger *ledger) {
    double level = rc_level(ledger->options), rank = ledger->residual.sum, left = 1;
    ledger->judged = ledger->count;
    ledger->loosest = rc_mixture_excess(mixture_of(ledger), level);
    /* Each fitted target took 1 / rows of any other, and as much of the residual. */
    for (size_t d = 0; d <= RC_MOST_DEGREE; d++)
        left -= (double)ledger->fitted[d] / ledger->rows;
    ledger->gain = 1 / (left * left);
    if (ledger->options->significance == RC_SIGNIFICANCE_CHI_SQUARED)
        for (size_t d = 0; d <= RC_MOST_DEGREE; d++)
            ledger->limits[d] = 2 * rc_chi_squared_quantile(fmax(rank, 1), level) / ledger->rows;
}

/* A heavy-tailed target that the states do compute raises its own floor to near its capacity, so it
 * is judged by an unrelated target's floor until it has been examined. */
static bool stands_out(const rc_term *term, double multiple) {
    double floor = term->score.floor, unrelated = floor / term->score.excess;
    bool heavy = term->score.excess > heavy_excess && term->score.value > floor / 2;
    return term->raw > RC_LEAST_CAPACITY &&
           term->score.value > multiple * (heavy ? unrelated : floor);
}

/* A target with far less variance than its law gives it lacks the rare events that define it. What
 * the sample holds of it only stands in for simpler targets: a product of rare spikes that never
 * coincide is a sum of those spikes. Only one that the states compute nearly whole is let off. */
static bool is_sampled(const rc_term *term, size_t rows) {
    const double usual_share = 0.2, product_share = 0.05; /* of the variance of its law */
    double least = term->raw < nearly_whole ? usual_share
                   : term->shape.count > 1  ? product_share
                                            : 0;
    return term->norm > least * rows;
}

static void set_floors(const rc_ledger *ledger, const rc_sums *sums, rc_term *term) {
    double unrelated = ledger->residual.sum / ledger->rows;
    term->floor = term->score.floor = fmax(sums->weighted / sums->squares, unrelated);
    term->excess = term->score.excess = term->floor / unrelated;
    if (!weights_of(ledger) || !(term->raw > 0))
        return;
    unrelated = mixture_of(ledger).sum / ledger->rows;
    term->score.value = term->raw * sums->score / sums->energy;
    term->score.floor = fmax(sums->score_floor / sums->squares, unrelated);
    term->score.excess = term->score.floor / unrelated;
}

/* Whether a score is above a multiple of the lowest floor. Most are not, and this is quick. */
static bool may_stand_out(const rc_ledger *ledger, const rc_sums *sums, double raw,
                          double multiple) {
    double score = weights_of(ledger) && raw > 0 ? raw * sums->score / sums->energy : raw;
    return score * (double)ledger->rows > multiple * mixture_of(ledger).sum;
}

static rc_status note_surplus(rc_ledger *ledger, const rc_sums *sums, const rc_term *term) {
    float *values;
    double rows = (double)ledger->rows, floor = sums->weighted / sums->squares * rows / (rows - 1);
    double surplus = ledger->gain * (term->raw - floor) / (1 - ledger->residual.sum / rows);
    RC_TRY(rc_surpluses_of(ledger->arena, &ledger->surpluses, term->entry, term->shape.delays,
                           &values));
    values[term->delay] = term->raw > 0 && is_sampled(term, ledger->rows) ? (float)surplus : 0;
    return RC_SUCCESS;
}

rc_status rc_ledger_consider(void *context, const rc_shape *shape, size_t delay,
                             const rc_sums *sums) {
    rc_ledger *ledger = context;
    const rc_options *options = ledger->options;
    rc_term term = {*shape, (uint32_t)((const rc_entry *)shape - ledger->pool->entries),
                    (uint32_t)delay, mean_of(options, ledger->rows, sums)};
    term.norm = sums->squares - sums->values * term.mean;
    term.raw = term.capacity = term.score.value = rc_raw_capacity(options, ledger->rows, sums);
    if (rc_corrects_bias(options)) {
        RC_TRY(note_surplus(ledger, sums, &term));
        if (!may_stand_out(ledger, sums, term.raw, ledger->loosest))
            return RC_SUCCESS;
        set_floors(ledger, sums, &term);
        if (!is_sampled(&term, ledger->rows) || !stands_out(&term, ledger->loosest))
            return RC_SUCCESS;
        RC_TAKE(ledger->round, term.coordinates, sums->coordinates.count, 1);
        for (size_t i = 0; i < sums->coordinates.count; i++)
            term.coordinates[i] = rc_number(sums->coordinates, i);
    } else if (options->estimator != RC_ESTIMATOR_RAW) {
        term.score.threshold = ledger->limits[shape->degree];
        if (!(term.raw > term.score.threshold))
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
        double multiple = rc_mixture_excess(mixture_of(ledger), chance);
        accepted = ledger->fitted[degree];
        for (size_t i = 0; i < ledger->count; i++) {
            const rc_term *term = &ledger->terms[i];
            accepted += term->shape.degree == degree &&
                        (i < ledger->judged || (term->score.excess < heavy_excess &&
                                                term->score.value > multiple * term->score.floor));
        }
    } while (accepted > before);
    return chance;
}

/* The residual's variance in the direction of a term's coordinates. */
static double variance_along(const rc_ledger *ledger, const rc_term *term) {
    if (!weights_of(ledger))
        return ledger->residual.squares / ledger->residual.sum;
    size_t rank = ledger->spread->problem->rank;
    double sum = 0;
    for (size_t s = 0; s < rank; s++)
        sum += pow(term->coordinates[s], 2) * fmax(ledger->spread->covariance[s * rank + s], 0);
    return sum / rc_dot(term->coordinates, term->coordinates, rank);
}

/* A raw capacity is |c + n|^2 for a signal c and a noise n of covariance E / rows, so its variance
 * is 4 c^T E c / rows + 2 tr(E^2) / rows^2. An R^2 has (1 - R^2)^2 times that. */
static void accept(rc_ledger *ledger, rc_term term, double multiple) {
    double own = fmin(term.score.value / multiple / term.score.floor, 1); /* the rest is signal */
    term.excess = fmax(term.excess * own, 1);
    term.floor = term.excess * ledger->residual.sum / ledger->rows;
    term.score.floor *= own;
    term.score.threshold = multiple * term.score.floor;
    term.capacity = ledger->gain * rc_corrected(term.raw, term.floor);
    double noise = term.excess / ledger->rows, signal = fmax(term.capacity, 0);
    term.variance =
        ledger->gain * pow(fmax(1 - signal, 0), 2) * noise *
        (4 * signal * variance_along(ledger, &term) + 2 * noise * ledger->residual.squares);
    double scatter = (4 * term.score.value - 2 * term.score.floor) * term.score.floor *
                     pow(fmax(1 - signal, 0), 2) / rc_mixture_freedom(mixture_of(ledger));
    double margin = term.score.value - term.score.threshold;
    term.omission = signal < nearly_whole && scatter > 0 ? erfc(margin / sqrt(2 * scatter)) / 2 : 0;
    ledger->terms[ledger->judged++] = term;
}

rc_hurdle rc_ledger_hurdle(const rc_ledger *ledger, double chance) {
    return (rc_hurdle){rc_mixture_excess(mixture_of(ledger), chance),
                       rc_chi_squared_quantile(1, chance)};
}

/* The score that suffices with no rows to examine: the floor's excess is taken to lie in one
 * direction. */
static double wary_threshold(const rc_term *term, rc_hurdle h) {
    double excess = term->score.excess;
    return term->score.floor / excess * (h.multiple + (excess - 1) * h.single);
}

double rc_ledger_screen(const rc_ledger *ledger, rc_hurdle hurdle, const rc_shape *shape,
                        const rc_sums *sums, size_t rows) {
    double raw = rc_raw_capacity(ledger->options, rows, sums);
    if (raw * (double)ledger->rows <= nearly_whole * (double)rows &&
        !may_stand_out(ledger, sums, raw, hurdle.multiple))
        return 0;
    rc_term term = {*shape, .norm = sums->squares - sums->values * sums->values / rows};
    term.raw = term.score.value = raw;
    set_floors(ledger, sums, &term);
    term.raw *= (double)ledger->rows / rows;
    bool passes = term.score.value > wary_threshold(&term, hurdle) || term.raw > nearly_whole;
    return passes && is_sampled(&term, rows) && term.raw > RC_LEAST_CAPACITY ? term.raw : 0;
}

/* By degree, then by the score over its own floor, which heavy tails do not inflate. */
static int clearest_first(const void *a, const void *b) {
    const rc_term *first = a, *second = b;
    double gap =
        second->score.value / second->score.floor - first->score.value / first->score.floor;
    return first->shape.degree != second->shape.degree || gap == 0 ? rc_in_pool_order(a, b)
           : gap > 0                                               ? 1
                                                                   : -1;
}

/* Adds those that pass to their degree's count. A linear target stands in for no simpler one, so
 * its rows need only agree in sign: 20 spikes can. */
static rc_status examine(rc_ledger *ledger, const rc_problem *problem, const rc_hurdle *hurdles,
                         const rc_term *terms, size_t count, size_t *passed) {
    rc_support *support;
    rc_mixture mixture = mixture_of(ledger);
    RC_TAKE(ledger->round, support, count, 1);
    RC_TRY(rc_examine_terms(problem, terms, count, support));
    for (size_t i = 0; i < count; i++) {
        size_t degree = terms[i].shape.degree;
        rc_hurdle h = hurdles[degree];
        /* The multiple, with the residual's variance in units of its strongest direction, or
         * nearly. */
        double least = h.multiple * mixture.sum * mixture.squares / mixture.cubes;
        if (support[i].left_out > least && support[i].clipped > (degree == 1 ? h.single : least)) {
            accept(ledger, terms[i], h.multiple);
            passed[degree]++;
        }
    }
    return RC_SUCCESS;
}

/* Examines each degree's doubtful terms in lots, the clearest first, until a lot has too few that
 * pass. The degrees share their passes over the rows. */
static rc_status settle(rc_ledger *ledger, const rc_problem *problem, const rc_hurdle *hurdles,
                        rc_term *doubtful, size_t count) {
    enum {
        FIRST_LOT = 64,
        LARGEST_LOT = 256,
        LEAST_YIELD = 10 /* one in this many */
    };
    rc_term *lots;
    RC_TAKE(ledger->round, lots, count, 1);
    qsort(doubtful, count, sizeof *doubtful, clearest_first);
    for (size_t lot = FIRST_LOT; count; lot = rc_min(2 * lot, LARGEST_LOT)) {
        size_t taken[RC_MOST_DEGREE + 1] = {0}, passed[RC_MOST_DEGREE + 1] = {0};
        size_t examined = 0, waiting = 0;
        for (size_t i = 0; i < count; i++)
            if (taken[doubtful[i].shape.degree]++ < lot)
                lots[examined++] = doubtful[i];
            else
                doubtful[waiting++] = doubtful[i];
        RC_TRY(examine(ledger, problem, hurdles, lots, examined, passed));
        count = 0;
        for (size_t i = 0; i < waiting; i++)
            if (LEAST_YIELD * passed[doubtful[i].shape.degree] >= lot)
                doubtful[count++] = doubtful[i];
    }
    return RC_SUCCESS;
}

rc_status rc_ledger_judge(rc_ledger *ledger, const rc_problem *problem, bool thorough) {
    if (!rc_corrects_bias(ledger->options))
        return RC_SUCCESS;
    const double exact = 0.99; /* with no rows to examine, it takes this to outweigh any floor */
    rc_hurdle hurdles[RC_MOST_DEGREE + 1];
    for (size_t d = 1; d <= RC_MOST_DEGREE; d++)
        if (ledger->pool->targets_by_degree[d]) {
            hurdles[d] = rc_ledger_hurdle(ledger, chance_for(ledger, d));
            ledger->limits[d] = hurdles[d].multiple * ledger->residual.sum / ledger->rows;
        }
    rc_term *doubtful;
    size_t doubts = 0;
    RC_TAKE(ledger->round, doubtful, ledger->count - ledger->judged, 1);
    for (size_t i = ledger->judged; i < ledger->count; i++) {
        rc_term term = ledger->terms[i];
        rc_hurdle h = hurdles[term.shape.degree];
        if (!stands_out(&term, h.multiple))
            continue;
        bool trusted = problem ? !thorough && term.score.excess < trusted_excess
                               : term.raw > fmin(wary_threshold(&term, h), exact);
        if (term.score.value > h.single * term.score.floor || trusted)
            accept(ledger, term, h.multiple);
        else
            doubtful[doubts++] = term;
    }
    for (size_t i = 0; !problem && i < doubts; i++)
        ledger->unexamined +=
            doubtful[i].raw > hurdles[doubtful[i].shape.degree].multiple * doubtful[i].floor;
    if (problem && doubts)
        RC_TRY(settle(ledger, problem, hurdles, doubtful, doubts));
    ledger->count = ledger->judged;
    return RC_SUCCESS;
}
