/* A device that changes shows in two ways. Its stretches may have different totals. Or each has the
 * same, but through another readout, so that the pooled total is lower than all of them. */
#include "capacity/parts.h"

#include "base/order.h"
#include "capacity/interval.h"

enum {
    FEWEST_STRETCHES = 4,
    MOST_STRETCHES = 8,
    AMPLE_ROWS = 1000, /* for one more stretch, and besides them */
    AMPLE_ROWS_A_STATE = 50,
    MOST_TRIALS = 64 /* that are measured one by one */
};

/* In standard errors. Those come from 8 groups of rows or more, so the tails are Student's. */
static const double significant = 4.5;

/* Differences below this share of the total, plus as much, are of no interest. */
static const double negligible = 0.02;

bool rc_shows_drift(double difference, double error, double total) {
    return difference > significant * error + negligible * (1 + fabs(total));
}

static const rc_points *main_curve(const rc_capacity *result) {
    return &result->curves[result->kind == RC_KIND_MEMORY ? RC_CURVE_MEMORY : RC_CURVE_TARGETS];
}

/* The memory of a slow part may be far less sure than its standard error says. The other intervals
 * end at the bound whenever the states hold noise. */
static double error_of(const rc_capacity *result) {
    const rc_points *total = main_curve(result);
    return result->kind == RC_KIND_MEMORY
               ? fmax(total->total_error, rc_error_of_width(total->low, total->high))
               : total->total_error;
}

/* Sets point i of a curve to the total of some rows, or to NaN if they cannot give one. */
static rc_status measure_part(rc_recording part, rc_rows rows, rc_estimate estimate,
                              rc_points *points, size_t i) {
    rc_arena arena = {0};
    rc_capacity *result;
    RC_TRY(rc_result_create(&result));
    part.usable = rows;
    rc_status status = rows.count ? estimate(&arena, &part, result) : RC_ERROR_DATA;
    points->values[i] = status ? NAN : main_curve(result)->total;
    points->errors[i] = status ? NAN : error_of(result);
    rc_capacity_free(result);
    rc_arena_free(&arena);
    return status == RC_ERROR_DATA ? RC_SUCCESS : status;
}

/* Of the values that are not NaN, of which there are at most MOST_TRIALS. */
static double median_of(const double *values, size_t count) {
    double numbers[MOST_TRIALS];
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            numbers[found++] = values[i];
    rc_sort_falling(numbers, found, sizeof *numbers);
    return found ? (numbers[(found - 1) / 2] + numbers[found / 2]) / 2 : NAN;
}

static bool disagree(const rc_points *stretches, const rc_capacity *result) {
    const rc_points *pooled = main_curve(result);
    double error = median_of(stretches->errors, stretches->length), mean = 0, count = 0;
    bool apart = false;
    for (size_t i = 0; i < stretches->length; i++) {
        if (isnan(stretches->values[i]))
            continue;
        apart |= rc_shows_drift(fabs(stretches->values[i] - stretches->total),
                                fmax(error, stretches->errors[i] / 2), stretches->total);
        mean += (stretches->values[i] - mean) / ++count;
    }
    bool higher =
        rc_shows_drift(mean - pooled->total, hypot(error / sqrt(count), pooled->total_error), mean);
    return apart || (count > 1 && higher);
}

static rc_status compare_stretches(rc_recording *r, rc_estimate estimate, rc_capacity *result) {
    rc_rows used;
    RC_TRY(rc_rows_with_lags(
        r->arena, r, rc_min(r->reach, (size_t)result->figures[RC_FIGURE_WASHOUT]), 0, &used));
    size_t rows = rc_rows_total(used), ample = AMPLE_ROWS + AMPLE_ROWS_A_STATE * r->states.columns;
    size_t count = rc_clamp(rows / ample, FEWEST_STRETCHES, MOST_STRETCHES);
    rc_points *points = &result->curves[RC_CURVE_BLOCKS], absent = *points;
    rc_rows *stretches;
    RC_TRY(rc_group_rows(r->arena, used, count, &stretches));
    RC_TRY(rc_result_curve(result, RC_CURVE_BLOCKS, count, true));
    for (size_t i = 0; i < count; i++)
        RC_TRY(measure_part(*r, stretches[i], estimate, points, i));
    points->total = median_of(points->values, count);
    rc_side side = r->wandering ? RC_SIDE_INPUT : RC_SIDE_BOTH;
    if (r->wandering ? !isnan(points->total) : disagree(points, result))
        return rc_add_finding(
            r, (rc_finding){RC_FAULT_DRIFT, side, 0, r->states.rows, -1, points->total});
    *points = absent;
    return RC_SUCCESS;
}

static rc_status compare_trials(const rc_recording *r, rc_estimate estimate, rc_capacity *result) {
    rc_points *points = &result->curves[RC_CURVE_TRIALS];
    const size_t *starts = r->trials.starts;
    RC_TRY(rc_result_curve(result, RC_CURVE_TRIALS, r->trials.count, true));
    for (size_t i = 0; i < r->trials.count; i++)
        RC_TRY(measure_part(*r, rc_rows_between(r->usable, starts[i], starts[i + 1]), estimate,
                            points, i));
    points->total = median_of(points->values, points->length);
    return RC_SUCCESS;
}

rc_status rc_compare_parts(rc_recording *r, rc_estimate estimate, rc_capacity *result) {
    if (rc_first_finding(r, RC_FAULT_LEVELS) && !r->supplied && r->trials.count <= MOST_TRIALS)
        RC_TRY(compare_trials(r, estimate, result));
    bool comparable = !isnan(main_curve(result)->total_error);
    return (r->restless || r->wandering) && comparable ? compare_stretches(r, estimate, result)
                                                       : RC_SUCCESS;
}
