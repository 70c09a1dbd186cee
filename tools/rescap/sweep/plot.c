/* The picture of a sweep: curves, or stacks by degree, for one varied option, and a heat map for
 * two. Each shows the mean over the seeds that worked; shading is the mean of their intervals, and
 * a bar their standard deviation. */
#include "read/number.h"
#include "sweep/sweep.h"
#include "write/svg.h"

#include <math.h>
#include <string.h>

static const char constant_colour[] = "#8c6d31";

/* By point of the grid without its seeds. */
typedef struct summary {
    double *means, *deviations, lowest, highest;
    size_t count;
    double *lows, *highs; /* NaN where there is no interval */
    bool *open;           /* some seed gives no more than "at least" */
} summary;

static size_t repeats(const grid *over) {
    return over->seeds && over->count > 1 ? over->seeds : 1;
}

static void average_intervals(summary *all, const interval *ranges, size_t seeds) {
    all->lows = TAKE(double, all->count);
    all->highs = TAKE(double, all->count);
    all->open = TAKE(bool, all->count);
    for (size_t k = 0; k < all->count; k++) {
        double known = 0;
        for (size_t point = k * seeds; ranges && point < (k + 1) * seeds; point++) {
            if (isnan(ranges[point].low))
                continue;
            known++;
            all->lows[k] += ranges[point].low;
            all->highs[k] += ranges[point].high;
            all->open[k] |= is_open(ranges[point]);
        }
        all->lows[k] = known ? all->lows[k] / known : NAN;
        all->highs[k] = known ? all->highs[k] / known : NAN;
    }
}

static summary summarise(const outcomes *found, size_t figure) {
    size_t seeds = repeats(found->over), count = found->over->points / seeds;
    summary all = {TAKE(double, count), TAKE(double, count), INFINITY, -INFINITY, count};
    for (size_t k = 0; k < count; k++) {
        double worked = 0, mean = 0, squares = 0;
        for (size_t point = k * seeds; point < (k + 1) * seeds; point++) {
            double value = found->figures[point * found->width + figure], step = value - mean;
            if (isnan(value))
                continue;
            mean += step / ++worked;
            squares += step * (value - mean);
        }
        all.means[k] = worked ? mean : NAN;
        all.deviations[k] = worked > 1 ? sqrt(squares / (worked - 1)) : 0;
        all.lowest = fmin(all.lowest, all.means[k]);
        all.highest = fmax(all.highest, all.means[k]);
    }
    average_intervals(&all, intervals_of(found, figure), seeds);
    return all;
}

static axis amounts(const char *title, summary of, double at_least) {
    for (size_t k = 0; k < of.count; k++)
        at_least = fmax(at_least, fmax(of.highs[k], of.means[k] + of.deviations[k]));
    return amount_axis(title, of.lowest, at_least);
}

static const char *title_of(const dimension *along) {
    char *title = without_dashes(along->option->name, ' ');
    *title = (char)(*title - 'a' + 'A');
    return title;
}

static axis named_axis(const dimension *along) {
    const char **names = TAKE(const char *, along->count);
    double value;
    for (size_t k = 0; k < along->count; k++)
        names[k] = parse_number(span_of(along->values[k]), '.', &value) && value != floor(value)
                       ? format("%.3g", value)
                       : along->values[k];
    return (axis){title_of(along), -0.5, along->count - 0.5, .names = names};
}

/* Rising numbers get an axis of their own, a logarithmic one if that spreads them more evenly. */
static axis place_values(const dimension *along, double *places) {
    size_t count = along->count;
    bool rising = count > 1;
    for (size_t k = 0; rising && k < count; k++)
        rising = parse_number(span_of(along->values[k]), '.', &places[k]) && isfinite(places[k]) &&
                 (!k || places[k] > places[k - 1]);
    if (!rising) {
        for (size_t k = 0; k < count; k++)
            places[k] = k;
        return named_axis(along);
    }
    double low = places[0], high = places[count - 1],
           middle = (places[count / 2] + places[(count - 1) / 2]) / 2;
    if (low > 0 && high >= 10 * low && middle < (sqrt(low * high) + (low + high) / 2) / 2)
        return (axis){title_of(along), low / pow(high / low, 0.03), high * pow(high / low, 0.03),
                      .logarithmic = true};
    return (axis){title_of(along), low - 0.03 * (high - low), high + 0.03 * (high - low),
                  .whole = along->option->kind & WHOLE, .least = fmax(0, low)};
}

static void draw_interval_key(const panel *on, summary of) {
    size_t k = 0;
    while (k < of.count && !(of.highs[k] - of.lows[k] > on->y.high / PANEL_HEIGHT))
        k++;
    if (k < of.count)
        draw_key(on, DEGREE_COLOURS + 2, shade_colour, "interval");
}

/* Labels have no order, so no line joins them. */
static void draw_summary(const panel *on, const double *places, summary of, const char *colour) {
    for (size_t k = 0; on->x.names && k < of.count; k++)
        draw_point(on, places[k], of.means[k], of.lows[k], of.highs[k], colour);
    if (!on->x.names) {
        draw_band(on, places, of.lows, of.highs, of.count, colour);
        draw_curve(on, places, of.means, NULL, of.count, colour);
    }
    for (size_t k = 0; k < of.count; k++)
        draw_error_bar(on, places[k], of.means[k], of.deviations[k]);
}

static void plot_curves(FILE *file, const outcomes *found) {
    bool ranks = found->over->given->job->bit & (RANK | KERNEL);
    summary total = summarise(found, ranks ? RANK_FIGURE : TOTAL_FIGURE);
    summary second = summarise(found, !ranks             ? FORECAST_FIGURE
                                      : found->width > 1 ? GENERALISATION_FIGURE
                                                         : RANK_FIGURE);
    double *places = TAKE(double, total.count);
    panel chart = place_panel((panel){file, 62, 460, place_values(found->over->dimensions, places),
                                      amounts(ranks ? "Rank" : "Capacity", total, second.highest)});
    draw_axes(&chart);
    draw_summary(&chart, places, total, memory_colour);
    draw_interval_key(&chart, total);
    if (found->width == 1 || !(second.highest > 0.01 * total.highest))
        return;
    draw_summary(&chart, places, second, forecast_colour);
    draw_key(&chart, 0, memory_colour, ranks ? "kernel" : "memory");
    draw_key(&chart, 1, forecast_colour, ranks ? "generalisation" : "forecast");
}

static void plot_stacks(FILE *file, const outcomes *found) {
    summary total = summarise(found, TOTAL_FIGURE), rank = summarise(found, RANK_FIGURE);
    panel chart = place_panel((panel){file, 62, 470, named_axis(found->over->dimensions),
                                      amounts("Capacity", total, rank.highest)});
    draw_axes(&chart);
    double *stacks = take(total.count, DEGREE_COLOURS, sizeof *stacks);
    for (size_t figure = FIRST_DEGREE_FIGURE; figure < found->width; figure++) {
        summary degree = summarise(found, figure);
        size_t colour = (size_t)fmin(figure - FIRST_DEGREE_FIGURE, DEGREE_COLOURS - 1);
        for (size_t k = 0; k < total.count; k++)
            stacks[k * DEGREE_COLOURS + colour] += degree.means[k];
    }
    /* What the degrees leave of a total is the uncentred definition's constant. */
    for (size_t k = 0; k < total.count; k++) {
        double degrees = 0;
        for (size_t colour = 0; colour < DEGREE_COLOURS; colour++)
            degrees += stacks[k * DEGREE_COLOURS + colour];
        if (total.means[k] - degrees > 0.01) {
            draw_box(&chart, k, 0.75, 0, total.means[k], constant_colour);
            draw_key(&chart, DEGREE_COLOURS, constant_colour, "constant");
        }
    }
    bool held[DEGREE_COLOURS] = {0};
    for (size_t k = 0; k < total.count; k++) {
        if (isnan(total.means[k]))
            draw_label(&chart, k, 0.05 * chart.y.high, "failed", "black");
        draw_stack(&chart, k, 0.75, stacks + k * DEGREE_COLOURS, held);
        if (!isnan(total.lows[k]))
            draw_band(&chart, (double[]){k - 0.45, k + 0.45},
                      (double[]){total.lows[k], total.lows[k]},
                      (double[]){total.highs[k], total.highs[k]}, 2, "black");
        draw_error_bar(&chart, k, total.means[k], total.deviations[k]);
    }
    draw_degree_keys(&chart, held);
    draw_interval_key(&chart, total);
}

static void plot_map(FILE *file, const outcomes *found) {
    const dimension *across = &found->over->dimensions[0], *up = &found->over->dimensions[1];
    bool ranks = found->over->given->job->bit & (RANK | KERNEL);
    summary total = summarise(found, ranks ? RANK_FIGURE : TOTAL_FIGURE);
    double low = isfinite(total.lowest) ? total.lowest : 0, range = fmax(total.highest - low, 0.01);
    panel chart = place_panel((panel){file, 104, 440, named_axis(across), named_axis(up)});
    for (size_t i = 0; i < across->count; i++) {
        for (size_t j = 0; j < up->count; j++) {
            size_t point = i * up->count + j;
            double value = total.means[point], share = (value - low) / range;
            draw_box(&chart, i, 1, j - 0.5, j + 0.5, isnan(value) ? "#eeeeee" : heat_colour(share));
            int decimals = ranks ? 0 : range < 1 ? 2 : 1;
            const char *label = isnan(value)        ? "failed"
                                : total.open[point] ? format("≥%.*f", decimals, total.lows[point])
                                                    : format("%.*f", decimals, value);
            const char *ink = share < 0.6 ? "white" : "black";
            double cell = chart.width / across->count, line = 6.5 * up->count / PANEL_HEIGHT;
            bool ranged = cell > 60 && up->count <= 8 && !total.open[point] &&
                          total.highs[point] - total.lows[point] > pow(10, -decimals) / 2;
            if (cell > 36 && up->count <= 14)
                draw_label(&chart, i, j + ranged * line, label, ink);
            if (ranged)
                draw_label(
                    &chart, i, j - line,
                    format("%.*f–%.*f", decimals, total.lows[point], decimals, total.highs[point]),
                    ink);
        }
    }
    draw_axes(&chart);
    draw_heat_scale(&chart, (axis){ranks ? "Rank" : "Capacity", .low = low, .high = low + range});
}

void write_sweep_plot(FILE *file, const outcomes *found) {
    const arguments *given = found->over->given;
    const char *fixed = "";
    for (const setting *one = given->settings; one < given->settings + given->count; one++)
        if (!(one->option->jobs & SWEEP))
            fixed = format("%s%s%s %s", fixed, *fixed ? ", " : "", one->option->name, one->value);
    size_t seeds = repeats(found->over);
    bool map = found->over->count - (found->over->seeds > 0) == 2;
    if (seeds > 1)
        fixed =
            format("%s; mean%s over %zu seeds", fixed, map ? "" : " and standard deviation", seeds);
    begin_figure(file, given, 640,
                 map                      ? 440
                 : given->job->bit == IPC ? 470
                                          : 460,
                 given->job->title, fixed, fixed);
    (map ? plot_map : given->job->bit == IPC ? plot_stacks : plot_curves)(file, found);
    end_figure(file);
}
