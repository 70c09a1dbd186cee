#include "capacity/terms.h"

#include "estimate/robust.h"
#include "regress/regression.h"

#include <math.h>
#include <stdio.h>

/* The error of a sum of capacities. The strong terms' errors are measured and may cancel; the weak
 * terms' are nearly independent. */
typedef struct {
    double variance, shares[RC_BATCHES];
    double selection; /* the variance from terms that another sample might have omitted */
} error_sum;

static void add_error(error_sum *sum, const rc_term *term) {
    sum->variance += term->variance;
    sum->selection += term->omission * term->capacity * term->capacity;
    for (size_t i = 0; term->influences && i < RC_BATCHES; i++)
        sum->shares[i] += term->influences[i];
}

static double sampling_error(const error_sum *sum) {
    return hypot(sqrt(sum->variance), rc_batch_error(sum->shares));
}

static size_t point_of(rc_curve curve, const rc_term *term) {
    return curve == RC_CURVE_DEGREE  ? term->shape.degree - 1
           : curve == RC_CURVE_DELAY ? term->delay + rc_shape_span(&term->shape)
                                     : term->shape.count - 1;
}

/* A curve runs as far as any target that was tried. */
static rc_status fill_sums(rc_capacity *result, const rc_ipc *ipc, rc_curve curve, bool errors) {
    size_t length = curve == RC_CURVE_DEGREE ? ipc->ledger.options->degrees : 0;
    for (const rc_entry *entry = ipc->pool.entries; entry < ipc->pool.entries + ipc->pool.count;
         entry++) {
        rc_term last = {.shape = entry->shape, .delay = entry->shape.delays - 1};
        length = rc_max(length, point_of(curve, &last) + 1);
    }
    rc_points *points = &result->curves[curve];
    error_sum *sums;
    RC_TRY(rc_result_curve(result, curve, length, errors));
    rc_arena mark = result->arena;
    RC_TAKE(&result->arena, sums, errors ? length : 0, 1);
    for (const rc_term *term = ipc->ledger.terms; term < ipc->ledger.terms + ipc->ledger.count;
         term++) {
        points->values[point_of(curve, term)] += term->capacity;
        if (errors)
            add_error(&sums[point_of(curve, term)], term);
    }
    for (size_t i = 0; errors && i < length; i++)
        points->errors[i] = hypot(sampling_error(&sums[i]), sqrt(sums[i].selection));
    rc_arena_rewind(&result->arena, mark);
    points->total = result->curves[RC_CURVE_TARGETS].total;
    points->total_error = result->curves[RC_CURVE_TARGETS].total_error;
    return RC_SUCCESS;
}

/* In the uncentred definition the constant is a target too: the first, with no factors. */
static rc_status list_terms(rc_capacity *result, const rc_ipc *ipc, bool errors) {
    const rc_ledger *ledger = &ipc->ledger;
    size_t first = ledger->options->definition == RC_DEFINITION_UNCENTRED, factors = 0;
    rc_points *points = &result->curves[RC_CURVE_TARGETS];
    error_sum all = {0};
    for (size_t i = 0; i < ledger->count; i++)
        factors += ledger->terms[i].shape.count;
    RC_TRY(rc_result_curve(result, RC_CURVE_TARGETS, first + ledger->count, errors));
    RC_TAKE(&result->arena, result->factors, factors, 1);
    RC_TAKE(&result->arena, result->factor_starts, points->length + 1, 1);
    points->total = first ? points->values[0] = ipc->constant : 0;
    for (size_t i = first; i < points->length; i++) {
        const rc_term *term = &ledger->terms[i - first];
        rc_factor *to = result->factors + result->factor_starts[i];
        for (size_t k = 0; k < term->shape.count; k++)
            to[k] = term->shape.factors[k], to[k].delay += term->delay;
        result->factor_starts[i + 1] = result->factor_starts[i] + term->shape.count;
        points->total += points->values[i] = term->capacity;
        add_error(&all, term);
        if (errors)
            points->errors[i] = term->influences ? rc_standard_error(term->influences, RC_BATCHES)
                                                 : sqrt(term->variance);
    }
    double sampling = fmin(sampling_error(&all), ipc->total_error);
    points->total_error =
        errors ? sqrt(sampling * sampling + all.selection + pow(ipc->noise_error, 2) +
                      pow(RC_LEAST_CAPACITY * points->total, 2))
               : NAN;
    return RC_SUCCESS;
}

static void describe_method(rc_capacity *result, const rc_ipc *ipc, rc_basis family) {
    const rc_options *options = ipc->ledger.options;
    const char *const families[] = {[RC_BASIS_AUTOMATIC] = "each channel's own polynomials",
                                    [RC_BASIS_LEGENDRE] = "Legendre polynomials",
                                    [RC_BASIS_HERMITE] = "Hermite polynomials",
                                    [RC_BASIS_EMPIRICAL] = "polynomials fitted to the input"};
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

/* How much capacity lies in the window's highest degree, or in the last tenth of a degree's delays.
 */
static double capacity_at_the_edge(const rc_ipc *ipc) {
    const rc_options *options = ipc->ledger.options;
    double edge = 0;
    for (const rc_term *term = ipc->ledger.terms; term < ipc->ledger.terms + ipc->ledger.count;
         term++) {
        size_t last = options->degrees ? options->max_delays[term->shape.degree - 1] : ipc->reach;
        if (term->shape.degree == options->degrees ||
            10 * point_of(RC_CURVE_DELAY, term) >= 9 * last)
            edge += term->capacity;
    }
    return edge;
}

/* The causes of section 3.1 that the states show by themselves. */
static void diagnose(rc_capacity *result, const rc_ipc *ipc) {
    double rank = result->figures[RC_FIGURE_RANK], noise = result->figures[RC_FIGURE_NOISE];
    double open = result->figures[RC_FIGURE_UNEXPLAINED] - (isnan(noise) ? 0 : noise);
    if (ipc->ending != RC_ENDING_WINDOW)
        rc_result_note(result, ipc->ending == RC_ENDING_BUDGET ? RC_LIMIT_BUDGET : 0,
                       "The search stopped after %zu targets: %s.", ipc->pool.targets,
                       ipc->ending == RC_ENDING_ACCOUNTED ? "the rank is accounted for"
                       : ipc->ending == RC_ENDING_EXHAUSTED
                           ? "nothing more is detectable"
                           : "going further would pass its budget");
    if (noise > 0.005)
        rc_result_note(result, RC_LIMIT_NOISE,
                       "Repeated trials show that %.1f%% of the rank is noise.", 100 * noise);
    if (open < 0.02 || ipc->ledger.options->estimator == RC_ESTIMATOR_RAW)
        return;
    if (capacity_at_the_edge(ipc) > 0.002 * rank)
        rc_result_note(result, RC_LIMIT_LAGS,
                       "Capacity reaches the edge of the %s, so more may lie beyond.",
                       ipc->ending == RC_ENDING_WINDOW ? "window" : "delays searched");
    rc_result_note(
        result, RC_LIMIT_SAMPLES,
        "%.1f%% of the rank is %sunexplained. It may be %sspread over targets weaker than "
        "%.1g, which a longer recording would show.",
        100 * open, isnan(noise) ? "" : "otherwise ",
        isnan(noise) ? "noise, which repeated trials would show, or " : "",
        result->figures[RC_FIGURE_CHANCE]);
}

rc_status rc_fill_ipc(rc_capacity *result, const rc_ipc *ipc, rc_basis family) {
    const rc_ledger *ledger = &ipc->ledger;
    bool errors = rc_corrects_bias(ledger->options);
    result->kind = RC_KIND_IPC;
    RC_TRY(list_terms(result, ipc, errors));
    for (rc_curve curve = RC_CURVE_DEGREE; curve <= RC_CURVE_VARIABLES; curve++)
        RC_TRY(fill_sums(result, ipc, curve, errors));
    double rank = result->figures[RC_FIGURE_RANK], least = NAN;
    for (size_t d = 1; d <= RC_MOST_DEGREE && ledger->options->estimator != RC_ESTIMATOR_RAW; d++)
        if (ipc->pool.targets_by_degree[d])
            least = fmin(least, fmax(ledger->limits[d], RC_LEAST_CAPACITY));
    result->figures[RC_FIGURE_TARGETS] = (double)ipc->pool.targets;
    result->figures[RC_FIGURE_FLOOR] = rank / ledger->rows;
    result->figures[RC_FIGURE_CHANCE] = least;
    result->figures[RC_FIGURE_NOISE] = ipc->noise / rank;
    result->figures[RC_FIGURE_UNEXPLAINED] =
        rank > 0 ? 1 - result->curves[RC_CURVE_TARGETS].total / rank : 0;
    double total = result->curves[RC_CURVE_TARGETS].total;
    if (errors && total > 1.05 * rank + 5 * result->curves[RC_CURVE_TARGETS].total_error)
        return RC_FAIL(
            RC_ERROR_DATA,
            "the capacities add up to %.3g, but the rank is %g: the targets overlap, so the "
            "input is not independent, or changes its law, or repeats itself",
            total, rank);
    describe_method(result, ipc, family);
    diagnose(result, ipc);
    return RC_SUCCESS;
}
