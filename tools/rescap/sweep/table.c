/* From a point to its line, and from all lines to the tidy table. */
#include "sweep/sweep.h"
#include "write/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct measuring {
    const grid *over;
    size_t point, threads;
    char *line;
} measuring;

static const char *figure_names(unsigned kind) {
    return kind == RANK     ? "rank"
           : kind == KERNEL ? "rank,generalisation_rank"
           : kind == IPC    ? "rank,total,total_error,targets"
                            : "rank,memory,memory_error,forecast,forecast_error";
}

static void put_figures(const char **line, const double *figures, size_t count) {
    for (size_t k = 0; k < count; k++)
        *line = format("%s %.17g", *line, figures[k]);
}

static void put_remark(const char **line, const char *text) {
    char *plain = format("%s", text);
    for (char *at = plain; (at = strpbrk(at, "\n\t"));)
        *at = ' ';
    *line = format("%s\t%s", *line, plain);
}

static void put_result(const char **line, const job_run *work) {
    unsigned kind = work->given->job->bit;
    if (!work->capacity) {
        put_figures(line, (double[]){work->rank, work->system ? work->generalisation : NAN},
                    kind == KERNEL ? 2 : 1);
        return;
    }
    curve total = get_curve(work, kind == IPC ? RC_CURVE_DEGREE : RC_CURVE_MEMORY);
    curve forecast = get_curve(work, RC_CURVE_FORECAST);
    double rank = rc_capacity_figure(work->capacity, RC_FIGURE_RANK);
    put_figures(line, (double[]){rank, total.total, total.total_error}, 3);
    if (kind == IPC) {
        put_figures(line, (double[]){rc_capacity_figure(work->capacity, RC_FIGURE_TARGETS)}, 1);
        put_figures(line, total.values, total.length);
    } else {
        put_figures(line, (double[]){forecast.total, forecast.total_error}, 2);
    }
}

static void measure(void *data) {
    measuring *at = data;
    arguments given = point_arguments(at->over, at->point, at->threads);
    job_run *work = prepare_run(&given);
    given.job->run(work);
    const char *limits = limit_names(work);
    const char *line = format("%zu\t", at->point);
    put_result(&line, work);
    put_remark(&line, limits);
    if (work->modes && rc_controllability_low(work->modes) < rc_controllability_high(work->modes))
        ADD_LINE(work->notes, "The rounding of the entries allows a rank from %zu to %zu.",
                 rc_controllability_low(work->modes), rc_controllability_high(work->modes));
    put_remark(&line, work->notes);
    put_remark(&line, "");
    put_remark(&line, rc_library_version());
    put_remark(&line, "");
    interval total =
        get_curve(work, given.job->bit == IPC ? RC_CURVE_DEGREE : RC_CURVE_MEMORY).range;
    interval forecast = get_curve(work, RC_CURVE_FORECAST).range;
    put_figures(&line, (double[]){total.low, total.high, forecast.low, forecast.high, total.bound},
                5);
    at->line = strdup(format("%s\n", line));
}

static void record_failure(void *data) {
    measuring *at = data;
    const char *line = format("%zu\t", at->point);
    for (size_t k = 0; k < REMARKS; k++)
        put_remark(&line, k == FAILURE_REMARK ? failure_message() : "");
    at->line = strdup(format("%s\t%s\t\n", line, rc_library_version()));
}

char *measure_point(const grid *over, size_t point, size_t threads) {
    measuring at = {over, point, threads};
    if (attempt(measure, &at) != DONE)
        attempt(record_failure, &at);
    return at.line;
}

/* Reads the fields that follow the remarks. */
static void parse_later_fields(outcomes *found, size_t point) {
    const char **fields = found->remarks[point], *version = fields[REMARKS];
    if (strcmp(version, rc_library_version()) != 0)
        fields[NOTES_REMARK] = format("Measured by rescap %s.%s%s", version,
                                      *fields[NOTES_REMARK] ? " " : "", fields[NOTES_REMARK]);
    double ends[5];
    char *at = format("%s", fields[REMARKS + 1]);
    for (size_t k = 0; k < COUNT(ends); k++)
        ends[k] = *at ? strtod(at, &at) : NAN;
    found->totals[point] = (interval){ends[0], ends[1], ends[4]};
    found->forecasts[point] = (interval){ends[2], ends[3], ends[4]};
}

outcomes parse_outcomes(const grid *over, char *const *lines) {
    outcomes found = {over, .remarks = TAKE(const char **, over->points)};
    found.totals = TAKE(interval, over->points);
    found.forecasts = TAKE(interval, over->points);
    size_t named;
    split_list(figure_names(over->given->job->bit), ',', &named);
    found.width = named;
    for (size_t point = 0; point < over->points; point++) {
        size_t count = 0;
        const char *at = strchr(lines[point], '\t') + 1;
        for (; *at != '\t'; at++)
            count += *at == ' ';
        found.width = count > found.width ? count : found.width;
        found.remarks[point] =
            split_list(span_text((span){at + 1, strchr(at, '\n')}), '\t', &count);
        parse_later_fields(&found, point);
        found.failed += *found.remarks[point][FAILURE_REMARK] != '\0';
    }
    found.figures = take(over->points, found.width, sizeof(double));
    for (size_t point = 0; point < over->points; point++) {
        char *at = strchr(lines[point], '\t') + 1;
        /* A degree that the search never reached holds nothing. */
        double beyond = *found.remarks[point][FAILURE_REMARK] ? NAN : 0;
        for (size_t k = 0; k < found.width; k++)
            found.figures[point * found.width + k] = *at == ' ' ? strtod(at, &at) : beyond;
    }
    return found;
}

const interval *intervals_of(const outcomes *found, size_t figure) {
    unsigned kind = found->over->given->job->bit;
    if (kind & (MEMORY | EXACT_CURVES) && figure == FORECAST_FIGURE)
        return found->forecasts;
    return kind & (MEMORY | EXACT_CURVES | IPC) && figure == TOTAL_FIGURE ? found->totals : NULL;
}

static void put_cell(FILE *file, double value) {
    put_number(file, value, "");
    fputc(',', file);
}

void write_sweep_table(FILE *file, const outcomes *found) {
    const grid *over = found->over;
    for (size_t d = 0; d < over->count; d++)
        fprintf(file, "%s,", without_dashes(over->dimensions[d].option->name, '_'));
    size_t named;
    const char **names = split_list(figure_names(over->given->job->bit), ',', &named);
    for (size_t k = 0; k < found->width; k++) {
        if (intervals_of(found, k))
            fprintf(file, "%s_low,%s_high,", names[k], names[k]);
        fprintf(file, "%s,", k < named ? names[k] : format("degree_%zu", k - named + 1));
    }
    bool bounded = intervals_of(found, TOTAL_FIGURE);
    fprintf(file, "%slimits,notes,failure\n", bounded ? "bound," : "");
    for (size_t point = 0; point < over->points; point++) {
        for (size_t d = 0; d < over->count; d++) {
            put_csv_text(file, value_at(over, point, d));
            fputc(',', file);
        }
        for (size_t k = 0; k < found->width; k++) {
            const interval *ranges = intervals_of(found, k);
            if (ranges) {
                put_cell(file, ranges[point].low);
                put_cell(file, ranges[point].high);
            }
            put_cell(file, found->figures[point * found->width + k]);
        }
        if (bounded)
            put_cell(file, found->totals[point].bound);
        for (size_t k = 0; k < REMARKS; k++) {
            put_csv_text(file, found->remarks[point][k]);
            fputc(k + 1 < REMARKS ? ',' : '\n', file);
        }
    }
}
