/* The interval of a difference is recovered from those of its terms (Zou and Donner 2008): its low
 * end lies sqrt((a - a_low)^2 + (b_high - b)^2) below a - b. For symmetric intervals that adds the
 * variances, and a total that is only known to be "at least" some value keeps its long side. */
#include "capacity/result.h"
#include "task/scores.h"

#include <math.h>
#include <rescap/compare.h>
#include <rescap/task.h>
#include <string.h>

static rc_difference around(double value, double error) {
    return (rc_difference){value, value - rc_errors_each_side * error,
                           value + rc_errors_each_side * error};
}

static rc_difference subtract(rc_difference a, rc_difference b) {
    double value = a.value - b.value;
    return (rc_difference){value, value - hypot(a.value - a.low, b.high - b.value),
                           value + hypot(a.high - a.value, b.value - b.low)};
}

static rc_difference total_of(const rc_capacity *result, rc_curve curve) {
    double total = rc_capacity_total(result, curve);
    double low = rc_capacity_low(result, curve);
    return isnan(low) ? around(total, rc_capacity_total_error(result, curve))
                      : (rc_difference){total, low, rc_capacity_high(result, curve)};
}

static rc_difference point_of(const rc_capacity *result, rc_curve curve, size_t point) {
    const double *errors = rc_capacity_errors(result, curve);
    return around(rc_capacity_values(result, curve)[point], errors ? errors[point] : NAN);
}

static rc_status check_pair(const rc_capacity *result, const rc_capacity *reference,
                            const rc_difference *difference) {
    RC_REQUIRE(result);
    RC_REQUIRE(reference);
    RC_REQUIRE(difference);
    if (result->kind != reference->kind)
        return RC_FAIL(RC_ERROR_ARGUMENT, "the two results measure different things");
    return RC_SUCCESS;
}

rc_status rc_capacity_difference(const rc_capacity *result, const rc_capacity *reference,
                                 rc_curve curve, rc_difference *difference) {
    RC_TRY(check_pair(result, reference, difference));
    *difference = subtract(total_of(result, curve), total_of(reference, curve));
    if (isnan(difference->value))
        return RC_FAIL(RC_ERROR_ARGUMENT, "a result has no total for that curve");
    return RC_SUCCESS;
}

rc_status rc_capacity_point_difference(const rc_capacity *result, const rc_capacity *reference,
                                       rc_curve curve, size_t point, rc_difference *difference) {
    RC_TRY(check_pair(result, reference, difference));
    if (point >= rc_capacity_length(result, curve) || point >= rc_capacity_length(reference, curve))
        return RC_FAIL(RC_ERROR_ARGUMENT, "a result has no point %zu in that curve", point);
    if (result->kind == RC_KIND_IPC && curve == RC_CURVE_TARGETS)
        return RC_FAIL(RC_ERROR_ARGUMENT, "each IPC lists its own targets; compare their degrees");
    const char *name = rc_capacity_task_name(result, point);
    const char *other = rc_capacity_task_name(reference, point);
    if (name && other && strcmp(name, other) != 0)
        return RC_FAIL(RC_ERROR_ARGUMENT, "task %zu is %s in one result and %s in the other", point,
                       name, other);
    *difference = subtract(point_of(result, curve, point), point_of(reference, curve, point));
    return RC_SUCCESS;
}
