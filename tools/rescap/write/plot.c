/* The picture of one result. Bands and bars of error are one standard error. */
#include "os/text.h"
#include "write/channels.h"
#include "write/scores.h"
#include "write/svg.h"

#include <math.h>
#include <string.h>

enum {
    STRETCHES_WIDTH = 340,
    STRETCHES_PANEL = 188
};

static axis capacity_axis(const curve *points) {
    double lowest = 0, highest = 0;
    cover(points, &lowest, &highest);
    axis up = amount_axis("Capacity", lowest, highest);
    up.least = least_clear(points);
    return up;
}

/* An axis of steps, or of time under --seconds. Sets `*scale` to the length of a step on it. */
static axis lag_axis(const job_run *work, const char *title, double low, double high,
                     double *scale) {
    bool timed = has(work->given, "seconds");
    time_unit unit = timed ? unit_for(high * step_seconds(work)) : (time_unit){"steps", 1};
    *scale = timed ? step_seconds(work) / unit.seconds : 1;
    return (axis){format("%s (%s)", title, unit.name), low * *scale, high * *scale, .whole = !timed,
                  .least = *scale};
}

static const char *total_text(const job_run *work, const curve *points) {
    const char *range = total_range(work, points);
    return range                        ? range
           : points->total_error > 1e-6 ? with_error(points->total, points->total_error)
                                        : format("%.5g", points->total);
}

/* Under drift: the totals of the stretches, against the pooled total. */
static void plot_stretches(FILE *file, const job_run *work, double left) {
    curve blocks = get_curve(work, RC_CURVE_BLOCKS);
    if (!blocks.length)
        return;
    double pooled = rc_capacity_total(
        work->capacity, work->given->job->bit == MEMORY ? RC_CURVE_MEMORY : RC_CURVE_TARGETS);
    double lowest = pooled;
    double highest = pooled;
    double *places = TAKE(double, blocks.length);
    for (size_t i = 0; i < blocks.length; i++)
        places[i] = i + 1;
    cover(&blocks, &lowest, &highest);
    panel chart =
        place_panel((panel){file,
                            left + 62,
                            STRETCHES_PANEL,
                            {"Stretch of the recording", 0.5, blocks.length + 0.5, .whole = true},
                            amount_axis("Total", lowest, highest)});
    draw_axes(&chart);
    draw_level(&chart, pooled, format("pooled, %.3g", pooled));
    draw_curve(&chart, places, blocks.values, blocks.errors, blocks.length, memory_colour);
}

static void begin(FILE *file, const job_run *work, double width, double in_panels,
                  const char *summary) {
    bool drifts = rc_capacity_length(work->capacity, RC_CURVE_BLOCKS) > 0;
    double rows = rc_capacity_figure(work->capacity, RC_FIGURE_ROWS);
    begin_figure(
        file, work->given, width + drifts * STRETCHES_WIDTH, in_panels + drifts * STRETCHES_PANEL,
        format("%s of %s", work->given->job->title, file_name(work->subject)),
        format("%sRank %.0f%s.", summary, rc_capacity_figure(work->capacity, RC_FIGURE_RANK),
               isfinite(rows) ? format(", %s", counted(rows, "row")) : ""),
        format("%s%s", work->about, rc_capacity_method(work->capacity)));
}

static void plot_memory(FILE *file, const job_run *work) {
    curve curves[] = {get_curve(work, RC_CURVE_MEMORY), get_curve(work, RC_CURVE_FORECAST)};
    const char *colours[] = {memory_colour, forecast_colour};
    const char *names[] = {"memory", "forecast"};
    double chance = rc_capacity_figure(work->capacity, RC_FIGURE_CHANCE);
    double lowest = 0;
    double highest = fmax(0, chance);
    size_t last = (size_t)fmax(2, fmax(curves[0].length, curves[1].length + 1)) - 1;
    double *lags = TAKE(double, last + 1), step;
    axis across = lag_axis(work, "Lag", -0.02 * last, 1.01 * last, &step);
    for (size_t lag = 0; lag <= last; lag++)
        lags[lag] = lag * step;
    cover(&curves[0], &lowest, &highest);
    cover(&curves[1], &lowest, &highest);

    begin(file, work, 640, 440,
          work->given->job->bit == MEMORY && total_range(work, &curves[0])
              ? "Totals are 95% intervals. "
              : "");
    axis up = amount_axis("Capacity", lowest - 0.02 * highest, highest);
    up.least = least_clear(&curves[0]);
    panel chart = place_panel((panel){file, 62, 440, across, up});
    draw_axes(&chart);
    if (isfinite(chance))
        draw_level(&chart, chance, format("chance, %.2g", chance));
    for (size_t k = 1 + (curves[1].length > 0); k--;) {
        draw_curve(&chart, lags + k, curves[k].values, curves[k].errors, curves[k].length,
                   colours[k]);
        draw_key(&chart, 2 * k, colours[k], names[k]);
        draw_key(&chart, 2 * k + 1, NULL, total_text(work, &curves[k]));
    }
    plot_stretches(file, work, 640);
}

static void draw_bars(const panel *on, const curve *points, double first, bool by_degree) {
    draw_axes(on);
    for (size_t i = 0; i < points->length; i++) {
        draw_box(on, first + i, 0.75, 0, points->values[i],
                 by_degree ? degree_colour(i) : memory_colour);
        draw_error_bar(on, first + i, points->values[i], error_at(points, i));
    }
}

/* A cell sums the targets of one degree and one longest delay. One with none is left white. */
static void plot_map(FILE *file, const job_run *work, size_t degrees, size_t delays) {
    curve targets = get_curve(work, RC_CURVE_TARGETS);
    double *cells = take(degrees, delays, sizeof *cells), step;
    for (size_t i = has_constant(work); i < targets.length; i++) {
        term target = get_term(work, i);
        if (target.degree <= degrees && target.delay < delays)
            cells[(target.degree - 1) * delays + target.delay] += targets.values[i];
    }
    const char **names = TAKE(const char *, degrees);
    for (size_t d = 0; d < degrees; d++)
        names[d] = format("%zu", d + 1);
    axis scale = place_scale(capacity_axis(&(curve){degrees * delays, .values = cells}));
    panel chart = place_panel((panel){file,
                                      62,
                                      480,
                                      lag_axis(work, "Longest delay", -0.5, delays - 0.5, &step),
                                      {"Degree", -0.5, degrees - 0.5, .names = names}});
    for (size_t d = 0; d < degrees; d++)
        for (size_t delay = 0; delay < delays; delay++)
            if (cells[d * delays + delay] > 0)
                draw_box(&chart, delay * step, step, d - 0.5, d + 0.5,
                         heat_colour(share_of(&scale, cells[d * delays + delay])));
    draw_axes(&chart);
    draw_heat_scale(&chart, scale);
}

static void plot_ipc(FILE *file, const job_run *work) {
    curve targets = get_curve(work, RC_CURVE_TARGETS);
    curve degrees = get_curve(work, RC_CURVE_DEGREE);
    curve delays = get_curve(work, RC_CURVE_DELAY);
    delays.length = visible_length(&delays);
    delays.errors = NULL;
    while (degrees.length > 3 && degrees.values[degrees.length - 1] == 0)
        degrees.length--;
    const char *summary = format(
        "Total %s%s%s. ", total_text(work, &targets), total_range(work, &targets) ? " (95%)" : "",
        has_constant(work) ? format(", with %.2f for the constant", targets.values[0]) : "");
    if (has(work->given, "map")) {
        begin(file, work, 640, 480, summary);
        plot_map(file, work, (size_t)fmax(1, degrees.length), (size_t)fmax(1, delays.length));
        plot_stretches(file, work, 640);
        return;
    }
    begin(file, work, 760, 530, summary);
    panel left = place_panel((panel){file,
                                     62,
                                     200,
                                     {"Degree", 0.4, degrees.length + 0.6, .whole = true},
                                     capacity_axis(&degrees)});
    draw_bars(&left, &degrees, 1, true);

    double step;
    panel right = place_panel((panel){
        file, 330, 330, lag_axis(work, "Longest delay", -0.7, fmax(1, delays.length) - 0.3, &step),
        capacity_axis(&delays)});
    draw_axes(&right);
    double *stacks = take(delays.length, DEGREE_COLOURS, sizeof *stacks);
    for (size_t i = has_constant(work); i < targets.length; i++) {
        term target = get_term(work, i);
        if (target.delay < delays.length)
            stacks[target.delay * DEGREE_COLOURS + (size_t)fmin(target.degree, DEGREE_COLOURS) -
                   1] += targets.values[i];
    }
    bool held[DEGREE_COLOURS] = {0};
    for (size_t delay = 0; delay < delays.length; delay++)
        draw_stack(&right, delay * step, (delays.length > 60 ? 1 : 0.8) * step,
                   stacks + delay * DEGREE_COLOURS, held);
    draw_degree_keys(&right, held);
    plot_stretches(file, work, 760);
}

static void plot_targets(FILE *file, const job_run *work) {
    curve targets = get_curve(work, RC_CURVE_TARGETS);
    const char **names = TAKE(const char *, targets.length);
    for (size_t i = 0; i < targets.length; i++)
        names[i] = term_name(work, i);
    const char *range = total_range(work, &targets);
    begin(file, work, 640, 550, range ? format("Total %s (95%%). ", range) : "");
    panel chart = place_panel((panel){file,
                                      62,
                                      550,
                                      {"Target", -0.5, targets.length - 0.5, .names = names},
                                      capacity_axis(&targets)});
    draw_bars(&chart, &targets, 0, false);
    plot_stretches(file, work, 640);
}

void write_plot(FILE *file, const job_run *work) {
    unsigned kind = work->given->job->bit;
    (has(work->given, "by-channel") ? plot_channels
     : kind == IPC                  ? plot_ipc
     : kind == TARGETS              ? plot_targets
     : kind == TASKS                ? plot_scores
                                    : plot_memory)(file, work);
    end_figure(file);
}
