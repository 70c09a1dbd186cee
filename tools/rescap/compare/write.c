/* A comparison, in each form. Every difference is a recording minus the first. */
#include "compare/compare.h"
#include "write/json.h"
#include "write/scores.h"
#include "write/svg.h"

#include <math.h>

/* In the place of a point. */
#define TOTAL SIZE_MAX

static curve curve_of(const comparison *all, size_t which) {
    return get_curve(all->results[which], all->curve);
}

static bool has_total(const comparison *all) {
    return all->given->job->bit != TASKS;
}

static size_t shared_points(const comparison *all, size_t which) {
    return (size_t)fmin(curve_of(all, 0).length, curve_of(all, which).length);
}

static rc_difference difference_at(const comparison *all, size_t which, size_t point) {
    const rc_capacity *own = all->results[which]->capacity;
    const rc_capacity *first = all->results[0]->capacity;
    rc_difference found = {NAN, NAN, NAN};
    if (which && point == TOTAL)
        check(rc_capacity_difference(own, first, all->curve, &found));
    else if (which && point < shared_points(all, which))
        check(rc_capacity_point_difference(own, first, all->curve, point, &found));
    return found;
}

static const char *point_name(const comparison *all, size_t point) {
    return point == TOTAL   ? "total"
           : has_total(all) ? format("%zu", curve_of(all, 0).first + point)
                            : task_name(all->results[0], point);
}

/* Up to the last degree in which any recording has some capacity. */
static size_t points_shown(const comparison *all) {
    size_t shown = 1;
    for (size_t k = 0; k < all->count; k++) {
        curve points = curve_of(all, k);
        while (all->curve == RC_CURVE_DEGREE && points.length &&
               points.values[points.length - 1] == 0)
            points.length--;
        shown = points.length > shown ? points.length : shown;
    }
    return shown;
}

/* An open interval is shown, as it explains why that of a difference is wide. */
static const char *total_words(curve points) {
    return is_open(points.range) ? interval_text(points.range)
                                 : with_error(points.total, points.total_error);
}

static void report_point(FILE *file, const comparison *all, const char *title, size_t point) {
    fputc('\n', file);
    put_row(file, title, "", "Difference", "95% interval");
    for (size_t k = 0; k < all->count; k++) {
        curve points = curve_of(all, k);
        rc_difference d = difference_at(all, k, point);
        const char *value = point == TOTAL ? total_words(points)
                            : point < points.length
                                ? nmse_text(points.values[point], error_at(&points, point))
                                : "not tried";
        put_row(file, all->labels[k], value, isnan(d.value) ? "" : format("%+.3g", d.value),
                isnan(d.low) ? ""
                             : format("%+.3g to %+.3g%s", d.low, d.high,
                                      d.low > 0 || d.high < 0 ? "  *" : ""));
    }
}

void report_comparison(FILE *file, const comparison *all) {
    fprintf(file, "%s of %s\n", all->given->job->title, counted(all->count, "recording"));
    for (size_t k = 0; k < all->count; k++) {
        const job_run *work = all->results[k];
        put_wrapped(file, "  ",
                    format("%s: %s; %s, %s used", all->labels[k], work->subject,
                           counted(get_figure(work, RC_FIGURE_STATES), "state"),
                           counted(get_figure(work, RC_FIGURE_ROWS), "row")));
    }
    if (has_total(all))
        report_point(file, all, "Total", TOTAL);
    for (size_t i = 0; all->curve != RC_CURVE_MEMORY && i < points_shown(all); i++)
        report_point(file, all, format("%s%s", has_total(all) ? "Degree " : "", point_name(all, i)),
                     i);
    fputc('\n', file);
    put_wrapped(file, "  ", format("* Differs significantly from %s.", all->labels[0]));
    fputc('\n', file);
    put_wrapped(file, "  Method  ", rc_capacity_method(all->results[0]->capacity));
    for (size_t k = 0; k < all->count; k++) {
        size_t count;
        const char **notes = all_notes(all->results[k], &count);
        for (size_t i = 0; i < count; i++)
            put_wrapped(file, "  Note    ", format("%s: %s", all->labels[k], notes[i]));
    }
}

static void put_difference(FILE *file, const char *lead, rc_difference d) {
    put_field(file, lead, "difference", d.value);
    put_field(file, ", ", "low", d.low);
    put_field(file, ", ", "high", d.high);
}

void write_comparison_json(FILE *file, const comparison *all) {
    put_text_field(file, "{\n", "job", "compare");
    put_text_field(file, ",\n", "version", rc_library_version());
    fputs(",\n\"differences\": [", file);
    for (size_t k = 1; k < all->count; k++) {
        put_text_field(file, k > 1 ? ",\n  {" : "\n  {", "label", all->labels[k]);
        put_text_field(file, ", ", "reference", all->labels[0]);
        if (has_total(all))
            put_difference(file, ", ", difference_at(all, k, TOTAL));
        fputs(", \"points\": [", file);
        for (size_t i = 0; i < shared_points(all, k); i++) {
            put_difference(file, i ? ", {" : "{", difference_at(all, k, i));
            fputc('}', file);
        }
        fputs("]}", file);
    }
    fputs("\n],\n\"recordings\": [", file);
    for (size_t k = 0; k < all->count; k++) {
        put_text_field(file, k ? ",\n{" : "\n{", "label", all->labels[k]);
        fputs(", \"result\": ", file);
        write_json(file, all->results[k]);
        fputc('}', file);
    }
    fputs("\n]\n}\n", file);
}

static void put_csv_row(FILE *file, const comparison *all, size_t which, size_t point) {
    curve points = curve_of(all, which);
    rc_difference d = difference_at(all, which, point);
    double cells[] = {point == TOTAL ? points.total : points.values[point],
                      point == TOTAL ? points.total_error : error_at(&points, point), d.value,
                      d.low, d.high};
    put_csv_text(file, all->labels[which]);
    fputc(',', file);
    put_csv_text(file, point_name(all, point));
    for (size_t i = 0; i < COUNT(cells); i++) {
        fputc(',', file);
        put_number(file, cells[i], "");
    }
    fputc('\n', file);
}

void write_comparison_csv(FILE *file, const comparison *all) {
    fprintf(file, "label,%s,error,difference,difference_low,difference_high\n",
            all->curve == RC_CURVE_MEMORY   ? "lag,memory"
            : all->curve == RC_CURVE_DEGREE ? "degree,capacity"
                                            : "task,test");
    for (size_t k = 0; k < all->count; k++) {
        if (has_total(all))
            put_csv_row(file, all, k, TOTAL);
        for (size_t i = 0; i < curve_of(all, k).length; i++)
            put_csv_row(file, all, k, i);
    }
}

static const char *colour_of(size_t which) {
    static const size_t apart[] = {0, 6, 4, 2, 5, 1, 7, 3}; /* neighbours differ most */
    return degree_colour(apart[which % COUNT(apart)]);
}

static axis across(const comparison *all, size_t shown) {
    if (all->curve == RC_CURVE_MEMORY)
        return (axis){"Lag (steps)", -0.02 * shown, (double)shown, .whole = true, .least = 1};
    const char **names = TAKE(const char *, shown);
    for (size_t i = 0; i < shown; i++)
        names[i] = point_name(all, i);
    return (axis){has_total(all) ? "Degree" : "Task", -0.5, shown - 0.5, .names = names};
}

static void plot_points(FILE *file, const comparison *all, double left) {
    size_t shown = points_shown(all);
    double lowest = 0, highest = 0, least = INFINITY, width = 0.8 / all->count;
    double *places = TAKE(double, shown);
    for (size_t k = 0; k < all->count; k++) {
        curve points = curve_of(all, k);
        cover(&points, &lowest, &highest);
        least = fmin(least, least_clear(&points));
    }
    axis up = amount_axis(has_total(all) ? "Capacity" : "Test NMSE", lowest, highest);
    up.least = least;
    panel chart = place_panel((panel){file, left, 400, across(all, shown), up});
    draw_axes(&chart);
    for (size_t k = 0; k < all->count; k++) {
        curve points = curve_of(all, k);
        for (size_t i = 0; i < shown && i < points.length; i++) {
            places[i] = chart.x.names ? i - 0.4 + (k + 0.5) * width : i;
            if (!chart.x.names)
                continue;
            draw_box(&chart, places[i], width, 0, points.values[i], colour_of(k));
            draw_error_bar(&chart, places[i], points.values[i], error_at(&points, i));
        }
        if (!chart.x.names)
            draw_curve(&chart, places, points.values, points.errors, points.length, colour_of(k));
        draw_key(&chart, k, colour_of(k), all->labels[k]);
    }
}

static void plot_totals(FILE *file, const comparison *all) {
    double highest = 0;
    for (size_t k = 0; k < all->count; k++)
        highest = fmax(highest, fmax(curve_of(all, k).total, curve_of(all, k).range.high));
    axis up = amount_axis("Total", 0, highest);
    up.least = 0;
    panel chart = place_panel(
        (panel){file, 62, 130, {"Recording", -0.5, all->count - 0.5, .names = all->labels}, up});
    draw_axes(&chart);
    for (size_t k = 0; k < all->count; k++) {
        curve points = curve_of(all, k);
        draw_point(&chart, k, points.total, points.range.low, points.range.high, colour_of(k));
    }
}

void plot_comparison(FILE *file, const comparison *all) {
    bool totals = has_total(all);
    begin_figure(file, all->given, totals ? 780 : 582, totals ? 530 : 400, all->given->job->title,
                 totals ? "Totals with their 95% intervals; points with one standard error."
                        : "Bars are one standard error.",
                 rc_capacity_method(all->results[0]->capacity));
    if (totals)
        plot_totals(file, all);
    plot_points(file, all, totals ? 260 : 62);
    end_figure(file);
}
