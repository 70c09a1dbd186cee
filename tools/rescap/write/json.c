/* One object, written as it goes: an IPC may list millions of terms. NaN becomes null. */
#include "write/json.h"

#include "write/channels.h"
#include "write/findings.h"
#include "write/scores.h"

#include <math.h>

static void put_after(FILE *file, const char *lead, double value) {
    fputs(lead, file);
    put_number(file, value, "null");
}

void put_field(FILE *file, const char *lead, const char *key, double value) {
    put_after(file, format("%s\"%s\": ", lead, key), value);
}

static void put_list(FILE *file, const double *values, size_t count) {
    fputc('[', file);
    for (size_t i = 0; i < count; i++)
        put_after(file, i ? ", " : "", values[i]);
    fputc(']', file);
}

void put_array(FILE *file, const char *lead, const char *key, const double *values, size_t count) {
    fprintf(file, "%s\"%s\": ", lead, key);
    put_list(file, values, count);
}

void put_strings(FILE *file, const char *key, const char *const *items, size_t count) {
    fprintf(file, ",\n  \"%s\": [", key);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : "", file);
        put_json_string(file, items[i]);
    }
    fputc(']', file);
}

void put_text_field(FILE *file, const char *lead, const char *key, const char *text) {
    fprintf(file, "%s\"%s\": ", lead, key);
    put_json_string(file, text);
}

/* An interval that is not known is left out. */
static void put_total(FILE *file, const char *lead, const char *between, curve points) {
    put_field(file, lead, "total", points.total);
    if (!isnan(points.range.low)) {
        put_field(file, between, "low", points.range.low);
        put_field(file, between, "high", points.range.high);
    }
    put_field(file, between, "error", points.total_error);
}

static void put_lags(FILE *file, const char *key, const job_run *work, rc_curve which) {
    curve points = get_curve(work, which);
    fprintf(file, ",\n  \"%s\": {", key);
    put_total(file, "", ", ", points);
    put_array(file, ", ", "curve", points.values, points.length);
    if (points.errors)
        put_array(file, ", ", "errors", points.errors, points.length);
    size_t channel = 0;
    for (const double *own; (own = rc_capacity_by_input(work->capacity, which, channel));
         channel++) {
        fputs(channel ? ", " : ", \"by_input\": [", file);
        put_list(file, own, points.length);
    }
    fputs(channel ? "]}" : "}", file);
}

static void put_finding(FILE *file, const job_run *work, const rc_finding *found) {
    static const char *const sides[] = {
        [RC_SIDE_BOTH] = "both", [RC_SIDE_INPUT] = "input", [RC_SIDE_STATES] = "states"};
    put_text_field(file, "{", "kind", without_dashes(fault_name(found->kind), '_'));
    put_text_field(file, ", ", "side", sides[found->side]);
    put_array(file, ", ", "rows", (double[]){found->first, found->end}, 2);
    put_field(file, ", ", "channel", found->channel < 0 ? NAN : (double)found->channel);
    put_field(file, ", ", "value", found->value);
    origin at = finding_origin(&work->data, found);
    if (at.from) {
        put_text_field(file, ", ", "file", at.from->name);
        put_field(file, ", ", "row", file_row(at.from, at.row) + 1);
        if (at.from->trial)
            put_field(file, ", ", "trial", at.from->trial);
        if (row_line(at.from, at.row))
            put_field(file, ", ", "line", row_line(at.from, at.row));
        if (at.column != NO_COLUMN)
            put_text_field(file, ", ", "column", column_label(at.from, at.column));
    }
    fputc('}', file);
}

static void put_findings(FILE *file, const job_run *work) {
    size_t count;
    const rc_finding *all = rc_capacity_findings(work->capacity, &count);
    fputs(",\n  \"findings\": [", file);
    for (size_t k = 0; k < count; k++) {
        fputs(k ? ",\n    " : "\n    ", file);
        rc_finding placed = as_given(work, &all[k]);
        put_finding(file, work, &placed);
    }
    fputc(']', file);
    curve blocks = get_curve(work, RC_CURVE_BLOCKS);
    curve trials = get_curve(work, RC_CURVE_TRIALS);
    if (blocks.length)
        put_array(file, ",\n  ", "blocks", blocks.values, blocks.length);
    if (trials.length)
        put_array(file, ",\n  ", "trial_totals", trials.values, trials.length);
}

static void put_memory(FILE *file, const job_run *work) {
    const rc_capacity *result = work->capacity;
    put_lags(file, "memory", work, RC_CURVE_MEMORY);
    put_lags(file, "forecast", work, RC_CURVE_FORECAST);
    put_field(file, ",\n  \"bounds\": {", "spectral",
              rc_capacity_figure(result, RC_FIGURE_SPECTRAL_BOUND));
    put_field(file, ", ", "gershgorin", rc_capacity_figure(result, RC_FIGURE_GERSHGORIN_BOUND));
    put_field(file, ", ", "toeplitz", rc_capacity_figure(result, RC_FIGURE_TOEPLITZ_BOUND));
    fputc('}', file);
}

static void put_factors(FILE *file, const rc_capacity *result, size_t target) {
    size_t count;
    const rc_factor *factors = rc_capacity_factors(result, target, &count);
    fputs("\"factors\": [", file);
    for (size_t k = 0; k < count; k++)
        fprintf(file, "%s[%u, %u, %u]", k ? ", " : "", factors[k].channel, factors[k].delay,
                factors[k].degree);
    fputc(']', file);
}

static void put_ipc_extras(FILE *file, const job_run *work) {
    size_t count;
    const double *ratios = rc_capacity_signal_to_noise(work->capacity, &count);
    if (rc_capacity_frequencies(work->capacity))
        put_field(file, ",\n  ", "time_variant", rc_capacity_time_variant(work->capacity));
    if (ratios)
        put_array(file, ",\n  ", "signal_to_noise", ratios, count);
    const size_t *shots = get_counts(work->given, "shots", &count);
    for (size_t i = 0; i < count; i++) {
        put_field(file, i ? ", {" : ",\n  \"with_shots\": [{", "shots", (double)shots[i]);
        put_field(file, ", ", "total", rc_capacity_with_shots(work->capacity, (double)shots[i]));
        fputs(i + 1 < count ? "}" : "}]", file);
    }
}

static void put_terms(FILE *file, const job_run *work) {
    static const char *const sums[][2] = {
        [RC_CURVE_DEGREE] = {"by_degree", "by_degree_errors"},
        [RC_CURVE_DELAY] = {"by_delay", "by_delay_errors"},
        [RC_CURVE_VARIABLES] = {"by_variables", "by_variables_errors"}};
    bool supplied = work->given->job->bit == TARGETS;
    curve targets = get_curve(work, RC_CURVE_TARGETS);
    put_total(file, ",\n  ", ",\n  ", targets);
    for (rc_curve which = RC_CURVE_DEGREE; !supplied && which < COUNT(sums); which++) {
        curve sum = get_curve(work, which);
        put_array(file, ",\n  ", sums[which][0], sum.values, sum.length);
        if (sum.errors)
            put_array(file, ",\n  ", sums[which][1], sum.errors, sum.length);
    }
    const double *frequencies = rc_capacity_frequencies(work->capacity);
    if (!supplied)
        put_ipc_extras(file, work);
    fputs(",\n  \"terms\": [", file);
    for (size_t i = 0; i < targets.length; i++) {
        fputs(i ? ",\n    {" : "\n    {", file);
        if (supplied) {
            fputs("\"name\": ", file);
            put_json_string(file, term_name(work, i));
        } else {
            put_factors(file, work->capacity, i);
        }
        if (frequencies)
            put_field(file, ", ", "frequency", frequencies[i]);
        put_after(file, ", \"capacity\": ", targets.values[i]);
        if (targets.errors)
            put_after(file, ", \"error\": ", targets.errors[i]);
        fputc('}', file);
    }
    fputs("\n  ]", file);
}

static void put_capacity(FILE *file, const job_run *work) {
    static const char *const figures[] = {[RC_FIGURE_RANK] = "rank",
                                          [RC_FIGURE_STATES] = "states",
                                          [RC_FIGURE_ROWS] = "rows",
                                          [RC_FIGURE_WASHOUT] = "washout",
                                          [RC_FIGURE_TARGETS] = "targets",
                                          [RC_FIGURE_CONDITION] = "condition",
                                          [RC_FIGURE_FLOOR] = "floor",
                                          [RC_FIGURE_CHANCE] = "chance",
                                          [RC_FIGURE_UNEXPLAINED] = "unexplained",
                                          [RC_FIGURE_NOISE] = "noise",
                                          [RC_FIGURE_LYAPUNOV] = "lyapunov",
                                          [RC_FIGURE_LOCAL_LYAPUNOV] = "local_lyapunov",
                                          [RC_FIGURE_BOUND] = "bound",
                                          [RC_FIGURE_HOLD] = "hold",
                                          [RC_FIGURE_LATENCY] = "latency",
                                          [RC_FIGURE_NODES] = "nodes",
                                          [RC_FIGURE_RANK_LOW] = "rank_low",
                                          [RC_FIGURE_RANK_HIGH] = "rank_high"};
    for (rc_figure figure = 0; figure < COUNT(figures); figure++)
        if (figures[figure] && !isnan(get_figure(work, figure)))
            put_field(file, ",\n  ", figures[figure], get_figure(work, figure));
    const splits *trials = &work->data.trials;
    if (trials->count) {
        put_field(file, ",\n  ", "trials", trials->count);
        put_field(file, ",\n  ", "gaps", trials->gaps);
        put_field(file, ",\n  ", "missing_rows", trials->missing);
    }
    if (!isnan(step_seconds(work)))
        put_field(file, ",\n  ", "step_seconds", step_seconds(work));
    put_text_field(file, ",\n  ", "method", rc_capacity_method(work->capacity));
    size_t count;
    const char **limits = split_list(limit_names(work), ' ', &count);
    put_strings(file, "limits", limits, count);
    put_findings(file, work);
    put_channels_json(file, work);
    unsigned kind = work->given->job->bit;
    (kind & (MEMORY | EXACT_CURVES) ? put_memory
     : kind == TASKS                ? put_scores_json
                                    : put_terms)(file, work);
}

static void put_rank(FILE *file, const job_run *work) {
    static const char *const causes[] = {[RC_MISS_UNCONNECTED] = "unconnected",
                                         [RC_MISS_REPEATED] = "repeated",
                                         [RC_MISS_ORTHOGONAL] = "orthogonal",
                                         [RC_MISS_ROUNDING] = "rounding",
                                         [RC_MISS_UNKNOWN] = "unknown"};
    put_field(file, ",\n  ", "rank", work->rank);
    put_field(file, ",\n  ", "states", count_states(work));
    if (work->given->job->bit == KERNEL && work->system)
        put_field(file, ",\n  ", "generalisation_rank", work->generalisation);
    if (!work->modes)
        return;
    put_field(file, ",\n  ", "rank_low", rc_controllability_low(work->modes));
    put_field(file, ",\n  ", "rank_high", rc_controllability_high(work->modes));
    put_field(file, ",\n  ", "resolution", rc_controllability_resolution(work->modes));
    put_field(file, ",\n  ", "margin", rc_controllability_margin(work->modes));
    fputs(",\n  \"missed\": [", file);
    size_t count;
    const rc_mode *missed = rc_controllability_missed(work->modes, &count);
    for (size_t i = 0; i < count; i++) {
        put_array(file, i ? ",\n    {" : "\n    {", "pole",
                  (double[]){missed[i].real, missed[i].imaginary}, 2);
        fprintf(file, ", \"cause\": \"%s\"}", causes[missed[i].cause]);
    }
    fputc(']', file);
}

void write_json(FILE *file, const job_run *work) {
    fprintf(file, "{\n  \"job\": \"%s\",\n  \"version\": \"%s\"", work->given->job->name,
            rc_library_version());
    size_t count;
    const char **notes = all_notes(work, &count);
    put_strings(file, "notes", notes, count);
    if (work->given->job->bit == SIMULATE)
        put_field(file, ",\n  ", "states", count_states(work));
    else
        (work->capacity ? put_capacity : put_rank)(file, work);
    fputs("\n}\n", file);
}
