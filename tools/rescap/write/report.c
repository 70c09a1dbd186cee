/* The report for people: what was measured, the totals, a chart, the method, and what limits it. */
#include "write/channels.h"
#include "write/findings.h"
#include "write/scores.h"
#include "write/svg.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    CHART_WIDTH = 68,
    BAR_WIDTH = 44,
    ROWS_LISTED = 40,
    FINDINGS_LISTED = 6
};

typedef struct page {
    FILE *file;
    const char *bold, *ink, *plain;
} page;

static void put_figure(const page *to, const char *name, const char *value, const char *remark) {
    fprintf(to->file, "  %-10s %s%s%s  ", name, to->bold, padded(value, 16), to->plain);
    put_hanging(to->file, 2 + text_width(padded(name, 10)) + 1 + text_width(padded(value, 16)) + 2,
                remark);
}

static void put_total(const page *to, const job_run *work, const char *name, curve points,
                      const char *remark) {
    const char *range = total_range(work, &points);
    const char *value = with_error(points.total, points.total_error);
    if (!range)
        put_figure(to, name, value, remark);
    else if (work->given->job->bit & EXACT_CURVES)
        put_figure(to, name, range, format("%.6g %s", points.total, remark));
    else
        put_figure(to, name, range, format("95%%; estimate %s %s", value, remark));
}

/* The totals of the stretches or of the trials, if the result has them. */
static void put_parts(const page *to, const job_run *work, const char *lead, rc_curve which) {
    curve parts = get_curve(work, which);
    const char *list = "";
    for (size_t i = 0; i < parts.length && i < ROWS_LISTED; i++)
        list = format("%s%s%s", list, i ? ", " : "",
                      isnan(parts.values[i]) ? "too short" : format("%.2f", parts.values[i]));
    if (parts.length)
        put_wrapped(to->file, lead,
                    format("%s%s (median %.2f)", list, parts.length > ROWS_LISTED ? ", ..." : "",
                           parts.total));
}

static void put_stretches_and_trials(const page *to, const job_run *work) {
    put_parts(to, work, "  Stretches  ", RC_CURVE_BLOCKS);
    put_parts(to, work, "  Trials     ", RC_CURVE_TRIALS);
}

static void put_repeated(const page *to, const char *glyph, size_t times) {
    while (times--)
        fputs(glyph, to->file);
}

/* A short curve gets wide columns. In a long one, a column shows the highest of several points. */
static void put_chart(const page *to, const char *title, curve points, size_t height) {
    static const char *const eighths[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    if (points.length < 2 || points.total == 0)
        return;
    size_t merged = (points.length + CHART_WIDTH - 1) / CHART_WIDTH;
    size_t columns = (points.length + merged - 1) / merged;
    size_t bar_width = (size_t)fmin(4, floor((double)CHART_WIDTH / columns));
    double tops[CHART_WIDTH] = {0}, highest = 0.01;
    for (size_t i = 0; i < points.length; i++) {
        tops[i / merged] = fmax(tops[i / merged], points.values[i]);
        highest = fmax(highest, points.values[i]);
    }
    double unit = round_step(highest / 5);
    double top = unit * ceil(highest / unit - 0.05);

    fprintf(to->file, "\n  %s\n", title);
    for (size_t row = height; row--;) {
        bool marked = row + 1 == height || 2 * (row + 1) == height;
        fprintf(to->file, "  %6s %s%s", marked ? format("%.3g", top * (row + 1) / height) : "",
                marked ? "┤" : "│", to->ink);
        size_t blank = 0;
        for (size_t k = 0; k < columns; k++) {
            long level = lround(fmin(8, fmax(0, 8 * (tops[k] / top * height - row))));
            put_repeated(to, " ", level ? blank : 0);
            put_repeated(to, eighths[level], level ? bar_width - (bar_width > 2) : 0);
            blank = level ? bar_width > 2 : blank + bar_width;
        }
        fprintf(to->file, "%s\n", to->plain);
    }
    size_t step = (size_t)round_step(ceil(7.0 * merged / bar_width)), drawn = 0;
    const char *labels = "";
    fprintf(to->file, "  %6d └", 0);
    for (size_t i = (step - points.first) % step; i < points.length; i += step) {
        size_t place = i / merged * bar_width + (bar_width > 2);
        put_repeated(to, "─", place - drawn);
        fputs("┬", to->file);
        drawn = place + 1;
        labels = format("%s%zu", padded(labels, place), points.first + i);
    }
    put_repeated(to, "─", columns * bar_width - drawn);
    fprintf(to->file, "\n%10s%s\n", "", labels);
}

static void put_bar(const page *to, const char *label, const curve *points, size_t index,
                    double full) {
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    double value = points->values[index];
    size_t length = (size_t)lround(fmin(1, fmax(0, value / full)) * BAR_WIDTH * 8);
    const char *amount = with_error(value, error_at(points, index));
    amount = format("%*s%s", (int)fmax(0, 2.0 - strcspn(amount, ". ")), "", amount);
    fputs("  ", to->file);
    put_plain(to->file, padded(label, 10));
    fprintf(to->file, " %s%s", length ? padded(format("%s ", amount), 18) : amount, to->ink);
    put_repeated(to, "█", length / 8);
    fprintf(to->file, "%s%s\n", eighths[length % 8], to->plain);
}

/* The total of slow states may come from a model of all their lags instead. */
static bool is_sum_of_points(curve points) {
    double sum = 0;
    for (size_t i = 0; i < points.length; i++)
        sum += points.values[i];
    return fabs(sum - points.total) < 1e-6;
}

static const char *lag_range(const job_run *work, curve points) {
    if (work->given->job->bit & EXACT_CURVES)
        return points.total_error > 0
                   ? format("over all lags, computed to within %.0e", points.total_error)
                   : "over all lags";
    if (!has(work->given, "lags") && points.first == 0 && !is_sum_of_points(points))
        return "over all lags";
    if (points.length == 1)
        return format("at lag %zu", points.first);
    size_t last = points.first + points.length - 1;
    return format("over lags %zu to %zu%s", points.first, last,
                  has(work->given, "seconds")
                      ? format(" (%s)", duration_text(last * step_seconds(work)))
                      : "");
}

static void put_memory(const page *to, const job_run *work) {
    curve memory = get_curve(work, RC_CURVE_MEMORY);
    curve forecast = get_curve(work, RC_CURVE_FORECAST);
    double bound = rc_capacity_figure(work->capacity, RC_FIGURE_SPECTRAL_BOUND);
    double chance = rc_capacity_figure(work->capacity, RC_FIGURE_CHANCE);
    put_total(to, work, "Memory", memory, lag_range(work, memory));
    if (forecast.length || (!memory.length && isfinite(forecast.total)))
        put_total(to, work, "Forecast", forecast, lag_range(work, forecast));
    if (isfinite(bound))
        put_figure(to, "Bound", format("%.4g", bound),
                   "of each total, from the rank and the input");
    if (isfinite(chance))
        put_figure(to, "Chance", format("%.2g", chance),
                   "1 in 100 lags with no memory is above this");
    put_stretches_and_trials(to, work);
    put_chart(to, "Memory by lag", memory, 8);
    if (forecast.length && forecast.values[0] > fmax(0.02, 2 * chance))
        put_chart(to, "Forecast by lag", forecast, 4);
}

static void put_strongest(const page *to, const job_run *work, curve targets) {
    size_t best[6], count = 0;
    for (size_t i = 0; i < targets.length; i++) {
        if (get_term(work, i).degree < 2)
            continue;
        size_t place = count;
        for (; place && targets.values[i] > targets.values[best[place - 1]]; place--)
            best[place] = best[place - 1];
        best[place] = i;
        count += count + 1 < COUNT(best);
    }
    if (count)
        fputs("\n  Strongest nonlinear targets\n", to->file);
    for (size_t k = 0; k < count; k++)
        fprintf(to->file, "  %8.3f   %s\n", targets.values[best[k]], term_name(work, best[k]));
}

static void put_ipc(const page *to, const job_run *work) {
    curve targets = get_curve(work, RC_CURVE_TARGETS);
    curve degrees = get_curve(work, RC_CURVE_DEGREE);
    double rank = rc_capacity_figure(work->capacity, RC_FIGURE_RANK), highest = 0.01;
    const char *tried = counted(rc_capacity_figure(work->capacity, RC_FIGURE_TARGETS), "target");
    put_total(to, work, "Total", targets,
              format("in %s, of %s tried", counted(targets.length, "term"), tried));
    put_figure(to, "Bound", format("%.0f", rank),
               format("the rank; the total is %.1f%% of it", 100 * targets.total / fmax(rank, 1)));
    size_t count;
    const size_t *shots = get_counts(work->given, "shots", &count);
    for (size_t i = 0; i < count; i++) {
        double expected = rc_capacity_with_shots(work->capacity, (double)shots[i]);
        put_figure(to, "Averaged", isnan(expected) ? "unknown" : format("%.3f", expected),
                   isnan(expected) ? "this needs repeated trials"
                                   : format("expected from %s", counted(shots[i], "shot")));
    }
    put_stretches_and_trials(to, work);
    fputc('\n', to->file);
    size_t shown = degrees.length;
    while (shown > 1 && degrees.values[shown - 1] == 0 && degrees.values[shown - 2] == 0)
        shown--;
    for (size_t i = 0; i < shown; i++)
        highest = fmax(highest, degrees.values[i]);
    if (has_constant(work)) {
        highest = fmax(highest, targets.values[0]);
        put_bar(to, "Constant", &targets, 0, highest);
    }
    for (size_t i = 0; i < shown; i++)
        put_bar(to,
                i + 1 < shown || shown == degrees.length
                    ? format("Degree %zu", i + 1)
                    : format("%zu to %zu", shown, degrees.length),
                &degrees, i, highest);
    curve delays = get_curve(work, RC_CURVE_DELAY);
    delays.length = visible_length(&delays);
    put_chart(to, "Capacity by a target's longest delay", delays, 6);
    put_strongest(to, work, targets);
}

static void put_targets(const page *to, const job_run *work) {
    curve targets = get_curve(work, RC_CURVE_TARGETS);
    if (total_range(work, &targets))
        put_total(to, work, "Total", targets, format("in %s", counted(targets.length, "target")));
    put_stretches_and_trials(to, work);
    for (size_t i = 0; i < targets.length && i < ROWS_LISTED; i++)
        put_bar(to, term_name(work, i), &targets, i, 1);
    if (targets.length > ROWS_LISTED)
        fprintf(to->file, "  and %zu more, which --csv and --json list\n",
                targets.length - ROWS_LISTED);
}

static void put_scores(const page *to, const job_run *work) {
    report_scores(to->file, work);
}

static void put_rank(const page *to, const job_run *work) {
    static const char *const causes[] = {
        [RC_MISS_UNCONNECTED] = "no path leads there from the input",
        [RC_MISS_REPEATED] = "another mode has the same pole",
        [RC_MISS_ORTHOGONAL] = "the input weights have no component along them",
        [RC_MISS_ROUNDING] = "only rounding errors reach them",
        [RC_MISS_UNKNOWN] = "found in exact arithmetic"};
    put_figure(to, "Rank", format("%zu", work->rank),
               format("of %s%s", counted(count_states(work), "state"),
                      work->modes ? "" : ", in exact arithmetic"));
    if (!work->modes)
        return;
    size_t low = rc_controllability_low(work->modes);
    size_t high = rc_controllability_high(work->modes);
    if (low < high)
        put_figure(to, "Interval", format("%zu to %zu", low, high),
                   format("possible ranks, as the entries are rounded at %.0e",
                          rc_controllability_resolution(work->modes)));
    put_figure(to, "Margin", format("%.1e", rc_controllability_margin(work->modes)),
               "about the relative change that would lower the rank");
    size_t count;
    const rc_mode *missed = rc_controllability_missed(work->modes, &count);
    for (rc_miss cause = 0; cause < COUNT(causes); cause++) {
        const char *poles = "";
        size_t found = 0;
        for (const rc_mode *mode = missed; mode < missed + count; mode++)
            if (mode->cause == cause && ++found <= 6)
                poles = format("%s%s%s", poles, found > 1 ? ", " : "",
                               isnan(mode->real) ? "unknown"
                               : mode->imaginary ? format("%.4g%+.4gi", mode->real, mode->imaginary)
                                                 : format("%.4g", mode->real));
        if (found)
            put_wrapped(to->file, "  Missed     ",
                        format("%s: %s. Poles: %s%s", counted(found, "mode"), causes[cause], poles,
                               found > 6 ? ", ..." : ""));
    }
}

static void put_kernel(const page *to, const job_run *work) {
    put_figure(to, work->system ? "Kernel rank        " : "Rank", format("%zu", work->rank),
               format("of %s", counted(count_states(work), "state")));
    if (work->system)
        put_figure(to, "Generalisation rank", format("%zu", work->generalisation),
                   "of runs whose last inputs are the same");
}

/* Accounts for the rows of a recording that were not used. */
static const char *rows_lost(const job_run *work, double used) {
    double rows = work->data.values[SERIES].rows;
    if (rows <= used)
        return "";
    unsigned spoilt = 1u << RC_FAULT_MISSING | 1u << RC_FAULT_GLITCH | 1u << RC_FAULT_FROZEN;
    double aside = fmin(rows - used, rows_covered(work, spoilt));
    double settling =
        fmin(rows - used, rows_covered(work, spoilt | 1u << RC_FAULT_TRANSIENT)) - aside;
    double rest = rows - used - aside - settling;
    return format("%s%s%s", aside ? format(", %.0f set aside", aside) : "",
                  settling ? format(", %.0f in a transient", settling) : "",
                  rest ? format(", %.0f for washout and lags", rest) : "");
}

static const char *rows_used(const job_run *work) {
    const rc_capacity *result = work->capacity;
    double used = rc_capacity_figure(result, RC_FIGURE_ROWS);
    double hold = get_figure(work, RC_FIGURE_HOLD);
    double least = rc_capacity_figure(result, RC_FIGURE_RANK_LOW);
    double most = rc_capacity_figure(result, RC_FIGURE_RANK_HIGH);
    const char *rank = format("rank %.0f%s of %s", rc_capacity_figure(result, RC_FIGURE_RANK),
                              least < most ? format(" (%.0f to %.0f)", least, most) : "",
                              counted(rc_capacity_figure(result, RC_FIGURE_STATES), "state"));
    if (work->given->job->bit == TASKS)
        rank = counted(rc_capacity_figure(result, RC_FIGURE_STATES), "state");
    if (!isfinite(used))
        return rank;
    size_t trials = work->data.trials.count;
    rank = format("%s%s", rank, trials > 1 ? format("; %zu trials", trials) : "");
    if (!isnan(step_seconds(work)))
        rank = format("%s; a step is %s", rank, duration_text(step_seconds(work)));
    if (hold > 1)
        return format("%s; %s used, of about %.0f in the trace", rank, counted(used, "step"),
                      work->data.values[STATES].rows / hold);
    return format("%s; %s used%s", rank, counted(used, "row"), rows_lost(work, used));
}

/* The notes say what was found; this says where. */
static void put_places(FILE *file, const job_run *work) {
    size_t count, placed = 0;
    const rc_finding *all = rc_capacity_findings(work->capacity, &count);
    for (size_t k = 0; k < count; k++) {
        const char *place = finding_place(work, &all[k]);
        if (!place || ++placed > FINDINGS_LISTED)
            continue;
        rc_finding found = as_given(work, &all[k]);
        size_t rows = found.end - found.first;
        put_wrapped(file, placed == 1 ? "  Found   " : "          ",
                    format("%s: %s%s", fault_name(all[k].kind),
                           rows > 1 ? format("%s from ", counted(rows, "row")) : "", place));
    }
    if (placed > FINDINGS_LISTED)
        fprintf(file, "          and %zu more, which --json lists\n", placed - FINDINGS_LISTED);
}

void write_report(FILE *file, const job_run *work) {
    const char *terminal = getenv("TERM");
    const char *refusal = getenv("NO_COLOR");
    bool colour =
        isatty(fileno(file)) && terminal && strcmp(terminal, "dumb") != 0 && !(refusal && *refusal);
    page to = colour ? (page){file, "\33[1m", "\33[36m", "\33[0m"} : (page){file, "", "", ""};
    const job *kind = work->given->job;

    fprintf(file, "%s%s of ", to.bold, kind->title);
    put_plain(file, work->subject);
    fprintf(file, "%s\n", to.plain);
    size_t count;
    const char **lines = split_list(
        format("%s%s", work->about, work->capacity ? rows_used(work) : ""), '\n', &count);
    for (size_t i = 0; i < count; i++)
        if (*lines[i])
            put_wrapped(file, "  ", lines[i]);
    fputc('\n', file);

    (kind->bit == IPC       ? put_ipc
     : kind->bit == TARGETS ? put_targets
     : kind->bit == TASKS   ? put_scores
     : kind->bit == RANK    ? put_rank
     : kind->bit == KERNEL  ? put_kernel
                            : put_memory)(&to, work);
    report_channels(file, work);

    lines = all_notes(work, &count);
    if (work->capacity || count)
        fputc('\n', file);
    if (work->capacity)
        put_wrapped(file, "  Method  ", rc_capacity_method(work->capacity));
    for (size_t i = 0; i < count; i++)
        put_wrapped(file, "  Note    ", lines[i]);
    if (work->capacity)
        put_places(file, work);
}
