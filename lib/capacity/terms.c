#include "capacity/terms.h"

#include "capacity/interval.h"
#include "estimate/residual.h"
#include "kernels/multiply.h"
#include "regress/regression.h"

#include <math.h>
#include <stdio.h>

/* A 95% interval reaches this many standard errors: Student's t for the 12 degrees of freedom that
 * rc_batch_error has. */
static const double coverage = 2.18;

/* The error of a sum of capacities. The strong terms' errors are measured and may cancel. The weak
 * terms' are independent, but for what the loose ones share: those neither fitted nor measured. */
typedef struct {
    double variance, shares[RC_BATCHES];
    double selection;       /* the variance from terms that another sample might have omitted */
    double loose, duration; /* their capacity; and its sum times the steps for which each stays */
} error_sum;

/* A capacity c at delay k is taken to stay for 2 k steps, as in an exponential decay. But its
 * direction has room for only 1 / c such terms, and one that is whole has no error. */
static void add_loose(error_sum *sum, const rc_ipc *ipc, const rc_term *term) {
    double c = term->capacity, delay = (double)(term->delay + rc_shape_span(&term->shape));
    if (term->fitted || (term->influences && !ipc->joint))
        return;
    sum->loose += c;
    sum->duration += fmax(1 - c, 0) * fmin(2 * delay * c, 1);
}

/* A signal of power C in one direction that stays for tau steps has, in n rows, a power that errs
 * by C sqrt(2 tau / n) (Bartlett 1946). Its terms are not orthogonal in that sample, so their sum
 * errs twice as much, less what the whitening takes back: their share of the residual. */
static double shared_error(const rc_ipc *ipc, double loose, double duration) {
    double share = fmin(loose / fmax(ipc->ledger.residual.sum, RC_LEAST_CAPACITY), 1);
    return (2 - share) * sqrt(2 * fmin(loose, 1) * duration / (double)ipc->ledger.rows);
}

static void add_error(error_sum *sum, const rc_term *term) {
    sum->variance += term->influences ? 0 : term->variance;
    sum->selection += term->omission * term->capacity * term->capacity;
    sum->selection += pow(RC_LEAST_CAPACITY * term->capacity, 2);
    for (size_t i = 0; term->influences && i < RC_BATCHES; i++)
        sum->shares[i] += term->influences[i];
}

static double sampling_error(const error_sum *sum) {
    return hypot(sqrt(sum->variance), rc_batch_error(sum->shares));
}

static error_sum rest_of(const error_sum *all, const error_sum *part) {
    error_sum rest = {.variance = fmax(all->variance - part->variance, 0),
                      .selection = fmax(all->selection - part->selection, 0),
                      .loose = fmax(all->loose - part->loose, 0),
                      .duration = fmax(all->duration - part->duration, 0)};
    for (size_t i = 0; i < RC_BATCHES; i++)
        rest.shares[i] = all->shares[i] - part->shares[i];
    return rest;
}

typedef struct {
    rc_capacity *result;
    const rc_ipc *ipc;
    rc_arena *scratch;
    bool errors;
    const rc_total *memory; /* the linear memory, if it replaces degree 1 */
    error_sum all, linear;
    double linear_sum; /* of the listed terms of degree 1 */
    rc_hidden hidden;  /* in all degrees but one that was given */
} tally;

/* The error of some terms' sum. After a joint fit the total is known better than its terms are, and
 * a part is known as well as the total and the rest. */
static double error_of(const tally *t, const error_sum *part) {
    error_sum rest = rest_of(&t->all, part);
    double sampling = sampling_error(part), others = sampling_error(&rest);
    double by_total = hypot(t->ipc->total_error, others);
    if (isfinite(by_total))
        sampling = others < sampling / 4 ? by_total : fmin(sampling, by_total);
    sampling = hypot(sampling, shared_error(t->ipc, part->loose, part->duration));
    return hypot(sampling, sqrt(part->selection));
}

/* In the uncentred definition the constant is a target too: the first, with no factors. */
static rc_status list_terms(tally *t) {
    rc_capacity *result = t->result;
    const rc_ledger *ledger = &t->ipc->ledger;
    size_t first = ledger->options->definition == RC_DEFINITION_UNCENTRED, factors = 0;
    rc_points *points = &result->curves[RC_CURVE_TARGETS];
    for (size_t i = 0; i < ledger->count; i++)
        factors += ledger->terms[i].shape.count;
    RC_TRY(rc_result_curve(result, RC_CURVE_TARGETS, first + ledger->count, t->errors));
    RC_TAKE(&result->arena, result->factors, factors, 1);
    RC_TAKE(&result->arena, result->factor_starts, points->length + 1, 1);
    if (ledger->options->time_variant)
        RC_TAKE(&result->arena, result->frequencies, points->length, 1);
    points->total = first ? points->values[0] = t->ipc->constant : 0;
    for (size_t i = first; i < points->length; i++) {
        const rc_term *term = &ledger->terms[i - first];
        rc_factor *to = result->factors + result->factor_starts[i];
        for (size_t k = 0; k < term->shape.count; k++) {
            to[k] = term->shape.factors[k];
            to[k].delay += term->delay;
        }
        result->factor_starts[i + 1] = result->factor_starts[i] + term->shape.count;
        points->total += points->values[i] = term->capacity;
        if (term->shape.carrier)
            result->frequencies[i] =
                t->ipc->frequencies[term->shape.carrier - t->ipc->pool.channels] / (2 * M_PI);
        add_error(&t->all, term);
        add_loose(&t->all, t->ipc, term);
        if (term->shape.degree == 1) {
            add_error(&t->linear, term);
            add_loose(&t->linear, t->ipc, term);
            t->linear_sum += term->capacity;
        }
        rc_surpluses_drop(&ledger->surpluses, term->entry, term->delay);
    }
    for (size_t i = first; t->errors && i < points->length; i++) {
        const rc_term *term = &ledger->terms[i - first];
        double error = term->influences ? rc_standard_error(term->influences, RC_BATCHES)
                                        : sqrt(term->variance);
        points->errors[i] = hypot(error, RC_LEAST_CAPACITY);
    }
    return RC_SUCCESS;
}

/* A curve runs as far as any target that was tried. */
static size_t length_of(const rc_ipc *ipc, rc_curve curve) {
    size_t length = curve == RC_CURVE_DEGREE ? ipc->ledger.options->degrees : 0;
    for (const rc_entry *entry = ipc->pool.entries; entry < ipc->pool.entries + ipc->pool.count;
         entry++)
        length = rc_max(length, rc_point_of(curve, &entry->shape, entry->shape.delays - 1) + 1);
    return length;
}

/* A point lacks the targets that are too weak to list. What they hold together is its bias, and is
 * part of its error, up to what is `left` of the rank. A degree may hold all that the sum cannot
 * exclude. The many delays cannot each do so, and count only what stands out from chance. */
static double bias_of(rc_curve curve, rc_hidden hidden, double left) {
    double doubt = curve == RC_CURVE_DELAY ? -hidden.variance : hidden.variance;
    return fmin(sqrt(fmax(pow(fmax(hidden.sum, 0), 2) + doubt, 0)), left);
}

static rc_status fill_sums(tally *t, rc_curve curve) {
    const rc_ipc *ipc = t->ipc;
    const rc_ledger *ledger = &ipc->ledger;
    rc_points *points = &t->result->curves[curve];
    size_t length = length_of(ipc, curve);
    error_sum *sums;
    rc_hidden *hidden;
    RC_TRY(rc_result_curve(t->result, curve, length, t->errors));
    RC_TAKE(t->scratch, sums, t->errors ? length : 0, 1);
    RC_TAKE(t->scratch, hidden, length, 1);
    for (size_t i = 0; i < ledger->count; i++) {
        const rc_term *term = &ledger->terms[i];
        size_t point = rc_point_of(curve, &term->shape, term->delay);
        points->values[point] += term->capacity;
        if (t->errors)
            add_error(&sums[point], term);
        if (t->errors && curve != RC_CURVE_DELAY)
            add_loose(&sums[point], ipc, term);
    }
    rc_sum_hidden(&ledger->surpluses, &ipc->pool, curve, hidden);
    double left =
        fmax(t->result->figures[RC_FIGURE_RANK] - t->result->curves[RC_CURVE_TARGETS].total, 0);
    for (size_t i = 0; t->errors && i < length; i++)
        points->errors[i] = hypot(error_of(t, &sums[i]), bias_of(curve, hidden[i], left));
    for (size_t i = t->memory ? 1 : 0; curve == RC_CURVE_DEGREE && i < length; i++) {
        t->hidden.sum += hidden[i].sum;
        t->hidden.variance += hidden[i].variance;
    }
    return RC_SUCCESS;
}

/* The most that repeated trials leave for the capacity. A share v of noise in one direction is
 * known to about 2 v sqrt(1 - v) over the root of the repeated rows, and is overstated by the share
 * of the rows that the whitening takes. */
static double ceiling_of(const tally *t) {
    const rc_ipc *ipc = t->ipc;
    double rank = t->result->figures[RC_FIGURE_RANK], rows = t->result->figures[RC_FIGURE_ROWS];
    if (!(ipc->noise > 0))
        return rank;
    double noise = fmin(ipc->noise, rank), repeated = rows - (double)ipc->ledger.rows;
    double variance = 4 * noise * fmin(noise, 1) * fmax(1 - noise / rank, 0.5) / repeated;
    double error = hypot(sqrt(variance), ipc->noise_error);
    return fmin(rank - noise * (1 - rank / rows) + coverage * error, rank);
}

/* The listed terms give the lower end. What is not listed may be anything up to the ceiling, but
 * in a window it has been summed, unless it may lie at frequencies that were not found. */
static rc_total total_of(const tally *t) {
    const rc_ipc *ipc = t->ipc;
    rc_total total = {t->result->curves[RC_CURVE_TARGETS].total, NAN, NAN, NAN};
    rc_total linear = t->memory ? *t->memory : (rc_total){0};
    error_sum listed = t->memory ? rest_of(&t->all, &t->linear) : t->all;
    total.value += t->memory ? linear.value - t->linear_sum : 0;
    if (!t->errors)
        return total;
    double error = hypot(error_of(t, &listed), ipc->noise_error);
    double bound = t->result->figures[RC_FIGURE_RANK];
    total.error = hypot(error, linear.error);
    total.low = fmin(total.value, bound) - hypot(coverage * error, linear.value - linear.low);
    total.high = ceiling_of(t);
    if (ipc->ending == RC_ENDING_WINDOW && !ipc->ledger.options->time_variant) {
        double hidden = fmax(t->hidden.sum, 0);
        listed.loose += hidden;
        listed.duration += hidden * (double)ipc->reach;
        error = hypot(error_of(t, &listed), ipc->noise_error);
        double margin = coverage * sqrt(error * error + t->hidden.variance + ipc->doubt);
        total.high =
            fmin(total.high, total.value + hidden + hypot(margin, linear.high - linear.value));
    }
    double own = fmin(t->result->curves[RC_CURVE_TARGETS].total, bound); /* holds in any case */
    total.low = fmax(total.low, own - coverage * hypot(error_of(t, &t->all), ipc->noise_error));
    total.low = fmax(total.low, 0);
    total.high = fmin(fmax(total.high, total.value), bound);
    return total;
}

/* The listed lags are a lower estimate. A linear memory that was given improves on them unless it
 * is lower still, or is less certain than twice all that they leave of the rank. */
static bool gains_by_memory(const tally *t) {
    const rc_total *linear = t->ipc->linear;
    double left = t->result->figures[RC_FIGURE_RANK] - t->result->curves[RC_CURVE_TARGETS].total;
    return linear && linear->value > t->linear_sum && linear->value - linear->low < 2 * left &&
           rc_model_prevails(*linear, t->linear_sum, error_of(t, &t->linear));
}

/* The linear memory stands for degree 1, whose targets have one factor. */
static void credit_linear(const tally *t) {
    const rc_total *linear = t->memory;
    rc_points *degrees = &t->result->curves[RC_CURVE_DEGREE];
    rc_points *variables = &t->result->curves[RC_CURVE_VARIABLES];
    degrees->values[0] = linear->value;
    variables->values[0] += linear->value - t->linear_sum;
    if (t->errors) {
        degrees->errors[0] = fmax(linear->error, (linear->value - linear->low) / coverage);
        variables->errors[0] = hypot(variables->errors[0], degrees->errors[0]);
    }
}

static void describe_method(rc_capacity *result, const rc_ipc *ipc, rc_basis family) {
    const rc_options *options = ipc->ledger.options;
    const char *const families[] = {[RC_BASIS_AUTOMATIC] = "each channel's own polynomials",
                                    [RC_BASIS_LEGENDRE] = "Legendre polynomials",
                                    [RC_BASIS_HERMITE] = "Hermite polynomials",
                                    [RC_BASIS_EMPIRICAL] = "polynomials fitted to the input",
                                    [RC_BASIS_CATEGORICAL] =
                                        "contrasts of tokens, each set of positions together"};
    const char *test =
        options->estimator == RC_ESTIMATOR_RAW ? "raw in-sample R^2 of every target"
        : options->significance == RC_SIGNIFICANCE_CHI_SQUARED
            ? "raw R^2 above the doubled chi-squared threshold"
        : options->significance == RC_SIGNIFICANCE_SURROGATES
            ? "raw R^2 above that of shuffled input"
        : ipc->joint ? "significant targets, fitted jointly, with the finite-sample bias removed"
                     : "significant targets, with the finite-sample bias removed";
    snprintf(result->method, sizeof result->method, "%s; products of %s, %s, %s", test,
             families[family], options->degrees ? "over a given window" : "found by search",
             options->definition == RC_DEFINITION_COVARIANCE ? "with an intercept" : "uncentred");
}

/* How much capacity lies in the last tenth of a degree's delays. */
static double capacity_at_the_reach(const rc_ipc *ipc) {
    const rc_options *options = ipc->ledger.options;
    double edge = 0;
    for (size_t i = 0; i < ipc->ledger.count; i++) {
        const rc_term *term = &ipc->ledger.terms[i];
        size_t last = options->degrees ? options->max_delays[term->shape.degree - 1] : ipc->reach;
        if (10 * rc_point_of(RC_CURVE_DELAY, &term->shape, term->delay) >= 9 * last)
            edge += term->capacity;
    }
    return edge;
}

/* How much lies in a window's highest degree, or in a search's highest of either parity. */
static double capacity_at_the_top(const rc_capacity *result, const rc_ipc *ipc) {
    const rc_points *degrees = &result->curves[RC_CURVE_DEGREE];
    size_t first = ipc->ending == RC_ENDING_WINDOW ? degrees->length - 1 : RC_MOST_DEGREE - 2;
    return first < degrees->length ? rc_sum(degrees->values + first, degrees->length - first) : 0;
}

static void note_ending(rc_capacity *result, const rc_ipc *ipc, bool at_reach, bool at_top) {
    char cause[160];
    if (ipc->ending == RC_ENDING_ACCOUNTED)
        snprintf(cause, sizeof cause, "the rank is accounted for");
    else if (ipc->ending == RC_ENDING_BUDGET)
        snprintf(cause, sizeof cause, "going further would pass its budget");
    else if (at_top)
        snprintf(cause, sizeof cause, "it has no degree above %d", RC_MOST_DEGREE);
    else if (at_reach)
        snprintf(cause, sizeof cause, "it has no delay above %zu", ipc->reach);
    else if (ipc->ending == RC_ENDING_RESOLVED)
        snprintf(cause, sizeof cause,
                 "the rest is in very weak targets, which a larger budget would follow");
    else if (ipc->probe.targets && ipc->probe.span < RC_PROBED_SPAN)
        snprintf(cause, sizeof cause,
                 "nothing more is detectable, with factors up to %zu steps apart", ipc->probe.span);
    else
        snprintf(cause, sizeof cause, "nothing more is detectable");
    rc_result_note(result, ipc->ending == RC_ENDING_BUDGET ? RC_LIMIT_BUDGET : 0,
                   "The search stopped after %.0f targets: %s.", result->figures[RC_FIGURE_TARGETS],
                   cause);
}

/* The share of the rank that is neither explained nor known to be noise. */
static double open_share(const rc_capacity *result) {
    double noise = result->figures[RC_FIGURE_NOISE];
    return result->figures[RC_FIGURE_UNEXPLAINED] - (isnan(noise) ? 0 : noise);
}

void rc_note_unexplained(rc_capacity *result) {
    bool repeated = !isnan(result->figures[RC_FIGURE_NOISE]);
    if (open_share(result) >= RC_NOTABLY_UNEXPLAINED && !isnan(result->figures[RC_FIGURE_CHANCE]))
        rc_result_note(
            result, RC_LIMIT_SAMPLES,
            "%.1f%% of the rank is %sunexplained. It may be %sspread over targets weaker than "
            "%.1g, which a longer recording would show.",
            100 * open_share(result), repeated ? "otherwise " : "",
            repeated ? "" : "noise, which repeated trials would show, or ",
            result->figures[RC_FIGURE_CHANCE]);
}

/* Of the rank. Capacities fall towards an edge, so several times more may lie beyond it. */
static const double notable_at_an_edge = 0.002;

/* The causes of section 3.1 that the states show by themselves. */
static void diagnose(rc_capacity *result, const rc_ipc *ipc) {
    double rank = result->figures[RC_FIGURE_RANK], noise = result->figures[RC_FIGURE_NOISE];
    double notable = notable_at_an_edge * rank;
    bool at_reach = capacity_at_the_reach(ipc) > notable;
    bool at_top = capacity_at_the_top(result, ipc) > notable;
    if (ipc->ending != RC_ENDING_WINDOW)
        note_ending(result, ipc, at_reach, at_top);
    if (noise > RC_EXPLAINED)
        rc_result_note(result, RC_LIMIT_NOISE,
                       "Repeated trials show that %.1f%% of the rank is noise.", 100 * noise);
    if (open_share(result) < RC_NOTABLY_UNEXPLAINED ||
        ipc->ledger.options->estimator == RC_ESTIMATOR_RAW)
        return;
    if (at_reach || at_top)
        rc_result_note(result, RC_LIMIT_LAGS,
                       "Capacity reaches the edge of the %s, so more may lie beyond.",
                       ipc->ending == RC_ENDING_WINDOW ? "window"
                       : at_top                        ? "degrees searched"
                                                       : "delays searched");
}

/* The capacity at which a linear target passes its test, half of the time. */
static double least_detectable(const rc_ipc *ipc, double rank, double rows) {
    double chance = rc_level(ipc->ledger.options) / (double)ipc->pool.targets_by_degree[1];
    double floor = rank / rows;
    return rc_corrected(rc_mixture_excess((rc_mixture){rank, rank, rank}, chance) * floor, floor);
}

/* To find nothing says nothing if a target that is half computed would have been missed. */
static rc_status check_chance(const rc_ipc *ipc, double rank) {
    const double blind = 0.5, useful = 0.1;
    double rows = (double)ipc->ledger.rows, enough = rows, fewer = rank;
    if (ipc->ledger.count || ipc->linear || rank < 1 || least_detectable(ipc, rank, rows) < blind)
        return RC_SUCCESS;
    while (least_detectable(ipc, rank, enough) > useful)
        enough = ceil(1.1 * enough);
    while (fewer > 1 && least_detectable(ipc, fewer, rows) > useful)
        fewer = floor(0.9 * fewer);
    char or_fewer[48] = "";
    if (least_detectable(ipc, fewer, rows) <= useful)
        snprintf(or_fewer, sizeof or_fewer, ", or %.0f states,", fewer);
    return RC_FAIL(RC_ERROR_DATA,
                   "too few samples: on %.0f rows, chance gives %.0f independent states %.0f%% of "
                   "any target, and none stands out from that; %.0f rows%s would show a capacity "
                   "of %g",
                   rows, rank, 100 * rank / rows, enough, or_fewer, useful);
}

static rc_status fill_curves(tally *t) {
    rc_capacity *result = t->result;
    double rank = result->figures[RC_FIGURE_RANK];
    RC_TRY(list_terms(t));
    double listed = result->curves[RC_CURVE_TARGETS].total;
    /* Weak terms that are not fitted overlap a little in a sample, and add that to the error. */
    static const double overlap = 0.05, errors = 5;
    double error = hypot(error_of(t, &t->all), t->ipc->noise_error);
    if (t->errors && listed > (1 + overlap) * rank + errors * error)
        return RC_FAIL(
            RC_ERROR_DATA,
            "the capacities add up to %.3g, but the rank is %g: the targets overlap, so the "
            "input is not independent, or changes its law, or repeats itself",
            listed, rank);
    t->memory = gains_by_memory(t) ? t->ipc->linear : NULL;
    for (rc_curve curve = RC_CURVE_DEGREE; curve <= RC_CURVE_VARIABLES; curve++)
        RC_TRY(fill_sums(t, curve));
    rc_total total = total_of(t);
    for (rc_curve curve = RC_CURVE_TARGETS; curve <= RC_CURVE_VARIABLES; curve++) {
        result->curves[curve].total = total.value;
        result->curves[curve].total_error = total.error;
        result->curves[curve].low = total.low;
        result->curves[curve].high = total.high;
    }
    if (t->memory)
        credit_linear(t);
    return RC_SUCCESS;
}

rc_status rc_fill_ipc(rc_capacity *result, const rc_ipc *ipc, rc_basis family) {
    const rc_ledger *ledger = &ipc->ledger;
    double rank = result->figures[RC_FIGURE_RANK], least = NAN;
    rc_arena scratch = {0};
    tally t = {result, ipc, &scratch, rc_corrects_bias(ledger->options)};
    result->kind = RC_KIND_IPC;
    if (t.errors)
        RC_TRY(check_chance(ipc, rank));
    rc_status status = fill_curves(&t);
    rc_arena_free(&scratch);
    RC_TRY(status);
    for (size_t d = 1; d <= RC_MOST_DEGREE && ledger->options->estimator != RC_ESTIMATOR_RAW; d++)
        if (ipc->pool.targets_by_degree[d])
            least = fmin(least, fmax(ledger->limits[d], RC_LEAST_CAPACITY));
    result->figures[RC_FIGURE_BOUND] = rank;
    result->figures[RC_FIGURE_TARGETS] = (double)(ipc->pool.targets + ipc->probe.targets);
    result->figures[RC_FIGURE_FLOOR] = rank / ledger->rows;
    result->figures[RC_FIGURE_CHANCE] = least;
    result->figures[RC_FIGURE_NOISE] = ipc->noise / rank;
    result->figures[RC_FIGURE_UNEXPLAINED] =
        rank > 0 ? 1 - result->curves[RC_CURVE_TARGETS].total / rank : 0;
    describe_method(result, ipc, family);
    diagnose(result, ipc);
    if (t.memory)
        rc_result_note(result, 0,
                       "Degree 1 is the linear memory over all lags. The terms, and the curve by "
                       "delay, hold only the lags that stand out one by one.");
    return RC_SUCCESS;
}
