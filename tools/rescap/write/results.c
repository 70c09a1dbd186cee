#include "write/results.h"

#include "write/channels.h"
#include "write/scores.h"

#include <math.h>

size_t count_states(const job_run *work) {
    return work->system ? rc_system_states(work->system) : work->data.values[STATES].columns;
}

double get_figure(const job_run *work, rc_figure figure) {
    if (work->trace && figure == RC_FIGURE_HOLD)
        return rc_trace_hold(work->trace);
    if (work->trace && figure == RC_FIGURE_LATENCY)
        return rc_trace_latency(work->trace);
    if (work->trace && figure == RC_FIGURE_NODES)
        return rc_trace_nodes(work->trace);
    return rc_capacity_figure(work->capacity, figure);
}

double step_seconds(const job_run *work) {
    const splits *found = &work->data.trials;
    double unit = found->clock ? seconds_in_unit(found->clock, found->clock_column) : NAN;
    if (unit == 0)
        unit = has(work->given, "seconds") ? 1 : NAN;
    return found->step > 0 ? unit * found->step * fmax(1, get_figure(work, RC_FIGURE_HOLD)) : NAN;
}

curve get_curve(const job_run *work, rc_curve which) {
    const rc_capacity *result = work->capacity;
    bool from_one = which != RC_CURVE_MEMORY && which != RC_CURVE_DELAY;
    interval range = {rc_capacity_low(result, which), rc_capacity_high(result, which),
                      rc_capacity_figure(result, RC_FIGURE_BOUND)};
    return (curve){rc_capacity_length(result, which),
                   from_one,
                   rc_capacity_values(result, which),
                   rc_capacity_errors(result, which),
                   rc_capacity_total(result, which),
                   rc_capacity_total_error(result, which),
                   range};
}

const char *total_range(const job_run *work, const curve *points) {
    const double least_shown = 1e-4;
    bool pinned = work->given->job->bit & EXACT_CURVES &&
                  points->range.high - points->range.low < least_shown;
    return pinned ? NULL : interval_text(points->range);
}

double error_at(const curve *points, size_t index) {
    return points->errors && index < points->length ? points->errors[index] : NAN;
}

void cover(const curve *points, double *lowest, double *highest) {
    for (size_t i = 0; i < points->length; i++) {
        double error = fmax(0, error_at(points, i));
        *lowest = fmin(*lowest, points->values[i] - error);
        *highest = fmax(*highest, points->values[i] + error);
    }
}

double least_clear(const curve *points) {
    double least = INFINITY;
    for (size_t i = 0; i < points->length; i++)
        if (points->values[i] > fmax(0, error_at(points, i)))
            least = fmin(least, points->values[i]);
    return least;
}

size_t visible_length(const curve *points) {
    size_t length = points->length;
    for (double tail = 0;
         length > 2 && (tail += points->values[length - 1]) < 0.002 * points->total;)
        length--;
    return length;
}

const char **all_notes(const job_run *work, size_t *count) {
    const char **lines =
        split_list(format("%s%s", work->notes, rc_capacity_notes(work->capacity)), '\n', count);
    *count -= *count > 0; /* nothing follows the last line end */
    return lines;
}

const char *limit_names(const job_run *work) {
    static const choice limits[] = {{"lags", RC_LIMIT_LAGS},
                                    {"budget", RC_LIMIT_BUDGET},
                                    {"samples", RC_LIMIT_SAMPLES},
                                    {"noise", RC_LIMIT_NOISE},
                                    {"fading_memory", RC_LIMIT_FADING_MEMORY},
                                    {"conditioning", RC_LIMIT_CONDITIONING},
                                    {"correlated_input", RC_LIMIT_CORRELATED_INPUT},
                                    {"drift", RC_LIMIT_DRIFT}};
    const char *names = "";
    for (const choice *limit = limits; limit < limits + COUNT(limits); limit++)
        if (rc_capacity_limits(work->capacity) & (uint32_t)limit->value)
            names = format("%s%s%s", names, *names ? " " : "", limit->word);
    return names;
}

term get_term(const job_run *work, size_t index) {
    term found = {0};
    const rc_factor *factors = rc_capacity_factors(work->capacity, index, &found.variables);
    for (size_t k = 0; k < found.variables; k++) {
        found.degree += factors[k].degree;
        found.delay = factors[k].delay; /* they rise */
    }
    return found;
}

const char *term_name(const job_run *work, size_t index) {
    if (work->given->job->bit == TARGETS)
        return recorded_label(&work->data, SERIES, index);
    size_t count;
    const rc_factor *factors = rc_capacity_factors(work->capacity, index, &count);
    const char *name = count ? "" : "constant";
    for (size_t k = 0; k < count; k++) {
        rc_factor one = factors[k];
        const char *channel = rc_input_channels(work->input) > 1 ? format("%u", one.channel) : "";
        const char *value =
            one.delay ? format("z%s[t-%u]", channel, one.delay) : format("z%s[t]", channel);
        name = format("%s%s%s", name, k ? " " : "",
                      one.degree > 1 ? format("P%u(%s)", one.degree, value) : value);
    }
    const double *frequencies = rc_capacity_frequencies(work->capacity);
    return frequencies && frequencies[index] > 0
               ? format("%s cos(2 pi %.6g t + phase)", name, frequencies[index])
               : name;
}

bool has_constant(const job_run *work) {
    return rc_capacity_length(work->capacity, RC_CURVE_TARGETS) && !get_term(work, 0).degree;
}

static void put_cells(FILE *file, const curve *points, size_t place) {
    size_t index = place - points->first;
    fputc(',', file);
    put_number(file, index < points->length ? points->values[index] : NAN, "");
    fputc(',', file);
    put_number(file, error_at(points, index), "");
}

static void end_row(FILE *file, const job_run *work, size_t steps) {
    if (has(work->given, "seconds"))
        fprintf(file, ",%.9g", (double)steps * step_seconds(work));
    fputc('\n', file);
}

void write_csv(FILE *file, const job_run *work) {
    unsigned kind = work->given->job->bit;
    if (kind == TASKS || has(work->given, "by-channel")) {
        (kind == TASKS ? write_predictions : write_channels_csv)(file, work);
        return;
    }
    const char *last_name = has(work->given, "seconds") ? ",seconds" : "";
    if (kind & (MEMORY | EXACT_CURVES)) {
        curve memory = get_curve(work, RC_CURVE_MEMORY);
        curve forecast = get_curve(work, RC_CURVE_FORECAST);
        fprintf(file, "lag,memory,memory_error,forecast,forecast_error%s\n", last_name);
        for (size_t lag = 0; lag < memory.length || (lag && lag <= forecast.length); lag++) {
            fprintf(file, "%zu", lag);
            put_cells(file, &memory, lag);
            put_cells(file, &forecast, lag);
            end_row(file, work, lag);
        }
        return;
    }
    curve targets = get_curve(work, RC_CURVE_TARGETS);
    fprintf(file, "target,%scapacity,error%s\n", kind == IPC ? "degree,delay,variables," : "",
            last_name);
    for (size_t i = 0; i < targets.length; i++) {
        term target = get_term(work, i);
        put_csv_text(file, term_name(work, i));
        if (kind == IPC)
            fprintf(file, ",%zu,%zu,%zu", target.degree, target.delay, target.variables);
        put_cells(file, &targets, targets.first + i);
        end_row(file, work, target.delay);
    }
}
