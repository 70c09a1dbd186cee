#include "capacity/result.h"

#include "base/view.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const rc_points rc_no_points = {.total = NAN, .total_error = NAN, .low = NAN, .high = NAN};

rc_status rc_result_create(rc_capacity **result) {
    rc_arena arena = {0};
    RC_TAKE(&arena, *result, 1, 1);
    (*result)->arena = arena;
    for (size_t i = 0; i < RC_CURVES; i++)
        (*result)->curves[i] = rc_no_points;
    for (size_t i = 0; i < RC_FIGURES; i++)
        (*result)->figures[i] = NAN;
    return RC_SUCCESS;
}

rc_status rc_result_finish(rc_capacity **result, rc_status status) {
    if (status != RC_SUCCESS) {
        rc_capacity_free(*result);
        *result = NULL;
    }
    return status;
}

rc_status rc_result_curve(rc_capacity *result, rc_curve curve, size_t length, bool errors) {
    rc_points *points = &result->curves[curve];
    RC_TAKE(&result->arena, points->values, length, 1);
    if (errors)
        RC_TAKE(&result->arena, points->errors, length, 1);
    points->length = length;
    return RC_SUCCESS;
}

void rc_result_note(rc_capacity *result, uint32_t limit, const char *format, ...) {
    char note[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    size_t used = strlen(result->notes);
    snprintf(result->notes + used, sizeof result->notes - used, "%s\n", note);
    result->limits |= limit;
}

void rc_capacity_free(rc_capacity *capacity) {
    if (capacity)
        rc_arena_free(&capacity->arena);
}

static const rc_points *points_of(const rc_capacity *capacity, rc_curve curve) {
    return capacity && (size_t)curve < RC_CURVES ? &capacity->curves[curve] : &rc_no_points;
}

double rc_capacity_total(const rc_capacity *capacity, rc_curve curve) {
    return points_of(capacity, curve)->total;
}

double rc_capacity_total_error(const rc_capacity *capacity, rc_curve curve) {
    return points_of(capacity, curve)->total_error;
}

double rc_capacity_low(const rc_capacity *capacity, rc_curve curve) {
    return points_of(capacity, curve)->low;
}

double rc_capacity_high(const rc_capacity *capacity, rc_curve curve) {
    return points_of(capacity, curve)->high;
}

size_t rc_capacity_length(const rc_capacity *capacity, rc_curve curve) {
    return points_of(capacity, curve)->length;
}

const double *rc_capacity_values(const rc_capacity *capacity, rc_curve curve) {
    return points_of(capacity, curve)->values;
}

const double *rc_capacity_errors(const rc_capacity *capacity, rc_curve curve) {
    return points_of(capacity, curve)->errors;
}

const double *rc_capacity_by_input(const rc_capacity *capacity, rc_curve curve, size_t channel) {
    const rc_points *points = points_of(capacity, curve);
    bool held = points->by_input && channel < capacity->channels;
    return held ? points->by_input + channel * points->length : NULL;
}

rc_kind rc_capacity_kind(const rc_capacity *capacity) {
    return capacity ? capacity->kind : RC_KIND_MEMORY;
}

const rc_finding *rc_capacity_findings(const rc_capacity *capacity, size_t *count) {
    if (count)
        *count = capacity ? capacity->finding_count : 0;
    return capacity ? capacity->findings : NULL;
}

const rc_factor *rc_capacity_factors(const rc_capacity *capacity, size_t target, size_t *count) {
    bool listed =
        capacity && capacity->factors && target < capacity->curves[RC_CURVE_TARGETS].length;
    if (count)
        *count = listed ? capacity->factor_starts[target + 1] - capacity->factor_starts[target] : 0;
    return listed ? capacity->factors + capacity->factor_starts[target] : NULL;
}

double rc_capacity_figure(const rc_capacity *capacity, rc_figure figure) {
    return capacity && (size_t)figure < RC_FIGURES ? capacity->figures[figure] : NAN;
}

uint32_t rc_capacity_limits(const rc_capacity *capacity) {
    return capacity ? capacity->limits : 0;
}

const char *rc_capacity_method(const rc_capacity *capacity) {
    return capacity ? capacity->method : "";
}

const char *rc_capacity_notes(const rc_capacity *capacity) {
    return capacity ? capacity->notes : "";
}

rc_status rc_capacity_readout(const rc_capacity *capacity, size_t channel, ptrdiff_t lag,
                              const rc_buffer *weights, double *offset) {
    RC_REQUIRE(capacity);
    RC_REQUIRE(offset);
    if (!capacity->readouts)
        return RC_FAIL(RC_ERROR_UNSUPPORTED, "only an estimate of the memory holds readouts");
    ptrdiff_t lags = (ptrdiff_t)capacity->curves[RC_CURVE_MEMORY].length;
    ptrdiff_t horizon = (ptrdiff_t)capacity->curves[RC_CURVE_FORECAST].length;
    if (channel >= capacity->channels)
        return RC_FAIL(RC_ERROR_ARGUMENT, "there is no channel %zu: the input has %zu", channel,
                       capacity->channels);
    if (lag < -horizon || lag >= lags)
        return RC_FAIL(RC_ERROR_ARGUMENT, "lag %td is outside the lags measured, %td to %td", lag,
                       -horizon, lags - 1);
    size_t states = (size_t)capacity->figures[RC_FIGURE_STATES];
    rc_buffer column;
    RC_TRY(rc_check_vector_buffer(weights, states, "weights", &column));
    size_t row = channel * (size_t)(horizon + lags) + (size_t)(horizon + lag);
    const double *readout = capacity->readouts + row * (states + 1);
    if (isinf(rc_largest(readout, states + 1)))
        return RC_FAIL(RC_ERROR_DATA, "the readout overflows: the states are too small beside the "
                                      "input, so change their units");
    rc_copy(column, rc_row_major(readout, states, 1));
    *offset = readout[states];
    return RC_SUCCESS;
}
