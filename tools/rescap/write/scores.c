#include "write/scores.h"

#include "os/text.h"
#include "write/json.h"
#include "write/svg.h"

#include <math.h>
#include <string.h>

enum {
    TASKS_LISTED = 60,
    ROWS_DRAWN = 100
};

static size_t count_tasks(const job_run *work) {
    return rc_capacity_length(work->capacity, RC_CURVE_TARGETS);
}

static double score(const job_run *work, size_t index, rc_score which) {
    return rc_capacity_score(work->capacity, index, which);
}

const char *task_name(const job_run *work, size_t index) {
    return work->targets.parts ? recorded_label(&work->targets, SERIES, index)
                               : rc_capacity_task_name(work->capacity, index);
}

static const char *remark_on(const job_run *work, size_t k) {
    double rate = score(work, k, RC_SCORE_ERROR_RATE);
    return format("%s%s", isnan(rate) ? "" : format("  %.3g%% of the bits wrong", 100 * rate),
                  score(work, k, RC_SCORE_LEAST_GAIN) <= 0 ? "  *" : "");
}

void report_scores(FILE *file, const job_run *work) {
    size_t count = count_tasks(work);
    bool has_baseline = !isnan(score(work, 0, RC_SCORE_BASELINE)), starred = false;
    put_row(file, "Task", "Test NMSE", "Training", has_baseline ? "Input alone" : "");
    for (size_t k = 0; k < count && k < TASKS_LISTED; k++) {
        const char *remark = remark_on(work, k);
        starred |= strchr(remark, '*') != NULL;
        put_row(file, task_name(work, k),
                nmse_text(score(work, k, RC_SCORE_TEST), score(work, k, RC_SCORE_ERROR)),
                format("%.3g", score(work, k, RC_SCORE_TRAIN)),
                format("%s%s",
                       has_baseline ? nmse_text(score(work, k, RC_SCORE_BASELINE),
                                                score(work, k, RC_SCORE_BASELINE_ERROR))
                                    : "",
                       remark));
    }
    if (count > TASKS_LISTED)
        fprintf(file, "  and %zu more, which --json lists\n", count - TASKS_LISTED);
    fprintf(file, "\n  Tested on %s.\n", counted(score(work, 0, RC_SCORE_TEST_ROWS), "row"));
    if (starred)
        fputs("  * No better than a linear filter on the input alone.\n", file);
    if (!has_baseline)
        fputs("  Give the input too, to see what a linear filter on it scores.\n", file);
}

void put_scores_json(FILE *file, const job_run *work) {
    static const char *const keys[] = {[RC_SCORE_TRAIN] = "train",
                                       [RC_SCORE_TEST] = "test",
                                       [RC_SCORE_ERROR] = "error",
                                       [RC_SCORE_BASELINE] = "baseline",
                                       [RC_SCORE_BASELINE_ERROR] = "baseline_error",
                                       [RC_SCORE_PAIRED_ERROR] = "paired_error",
                                       [RC_SCORE_ERROR_RATE] = "error_rate",
                                       [RC_SCORE_BASELINE_ERROR_RATE] = "baseline_error_rate",
                                       [RC_SCORE_PENALTY] = "penalty",
                                       [RC_SCORE_TEST_ROWS] = "test_rows",
                                       [RC_SCORE_LEAST_GAIN] = "least_gain"};
    size_t length = 0;
    fputs(",\n  \"tasks\": [", file);
    for (size_t k = 0; k < count_tasks(work); k++) {
        put_text_field(file, k ? ",\n    {" : "\n    {", "name", task_name(work, k));
        for (rc_score which = 0; which < COUNT(keys); which++)
            if (which <= RC_SCORE_BASELINE || !isnan(score(work, k, which)))
                put_field(file, ", ", keys[which], score(work, k, which));
        const double *readout = rc_capacity_outcome(work->capacity, k, RC_OUTCOME_READOUT, &length);
        put_array(file, ", ", "weights", readout, length - 1);
        put_field(file, ", ", "offset", readout[length - 1]);
        fputc('}', file);
    }
    fputs("\n  ]", file);
    size_t channels = count_states(work);
    const char **names = TAKE(const char *, length);
    for (size_t j = 0; j + 1 < length; j++) {
        const char *name = recorded_label(&work->data, STATES, j % channels);
        names[j] = length - 1 > channels ? format("%s, node %zu", name, j / channels + 1) : name;
    }
    put_strings(file, "weighted_columns", names, length - 1);
}

void write_predictions(FILE *file, const job_run *work) {
    size_t rows;
    const double *tested = rc_capacity_outcome(work->capacity, 0, RC_OUTCOME_TESTED, &rows);
    fputs("row,tested", file);
    for (size_t k = 0; k < 2 * count_tasks(work); k++) {
        fputc(',', file);
        put_csv_text(file, format("%s%s", task_name(work, k / 2), k % 2 ? " predicted" : ""));
    }
    for (size_t t = 0; t < rows; t++) {
        if (isnan(tested[t]))
            continue;
        fprintf(file, "\n%zu,%.0f", t + 1, tested[t]);
        for (size_t k = 0; k < 2 * count_tasks(work); k++) {
            rc_outcome which = k % 2 ? RC_OUTCOME_PREDICTION : RC_OUTCOME_TARGET;
            fputc(',', file);
            put_number(file, rc_capacity_outcome(work->capacity, k / 2, which, NULL)[t], "");
        }
    }
    fputc('\n', file);
}

static void plot_bars(FILE *file, const job_run *work) {
    size_t count = count_tasks(work);
    const char **names = TAKE(const char *, count);
    double least = INFINITY, highest = 0;
    for (size_t k = 0; k < count; k++) {
        double test = score(work, k, RC_SCORE_TEST);
        double baseline = score(work, k, RC_SCORE_BASELINE);
        names[k] = task_name(work, k);
        least = fmin(least, fmin(test, baseline));
        highest = fmax(highest, fmax(test + score(work, k, RC_SCORE_ERROR),
                                     baseline + score(work, k, RC_SCORE_BASELINE_ERROR)));
    }
    axis up = amount_axis("Test NMSE", 0, highest);
    up.least = least;
    panel chart =
        place_panel((panel){file, 62, 240, {"Task", -0.5, count - 0.5, .names = names}, up});
    draw_axes(&chart);
    for (size_t k = 0; k < count; k++) {
        double test = score(work, k, RC_SCORE_TEST);
        double baseline = score(work, k, RC_SCORE_BASELINE);
        double left = isnan(baseline) ? k : k - 0.19;
        draw_box(&chart, left, 0.36, 0, test, memory_colour);
        draw_error_bar(&chart, left, test, score(work, k, RC_SCORE_ERROR));
        if (isnan(baseline))
            continue;
        draw_box(&chart, k + 0.19, 0.36, 0, baseline, shade_colour);
        draw_error_bar(&chart, k + 0.19, baseline, score(work, k, RC_SCORE_BASELINE_ERROR));
    }
}

static void plot_prediction(FILE *file, const job_run *work) {
    size_t rows, first = 0, last = 0, count = 0;
    const double *tested = rc_capacity_outcome(work->capacity, 0, RC_OUTCOME_TESTED, &rows);
    const double *target = rc_capacity_outcome(work->capacity, 0, RC_OUTCOME_TARGET, NULL);
    const double *guess = rc_capacity_outcome(work->capacity, 0, RC_OUTCOME_PREDICTION, NULL);
    double steps[ROWS_DRAWN], targets[ROWS_DRAWN], guesses[ROWS_DRAWN];
    double low = INFINITY, high = -INFINITY;
    while (tested[first] != 1)
        first++;
    for (size_t t = first; t < rows && t < first + ROWS_DRAWN; t++) {
        if (tested[t] != 1)
            continue;
        last = t;
        steps[count] = (double)t + 1;
        targets[count] = target[t];
        guesses[count++] = guess[t];
        low = fmin(low, fmin(target[t], guess[t]));
        high = fmax(high, fmax(target[t], guess[t]));
    }
    double margin = high > low ? (high - low) / 20 : 1;
    panel chart = place_panel((panel){file,
                                      374,
                                      330,
                                      {"Row", (double)first, (double)last + 2, .whole = true},
                                      {task_name(work, 0), low - margin, high + margin}});
    draw_axes(&chart);
    draw_curve(&chart, steps, targets, NULL, count, "#222222");
    draw_curve(&chart, steps, guesses, NULL, count, memory_colour);
    draw_key(&chart, 0, "#222222", "target");
    draw_key(&chart, 1, memory_colour, "readout");
    if (!isnan(score(work, 0, RC_SCORE_BASELINE)))
        draw_key(&chart, 2, shade_colour, "input alone");
}

void plot_scores(FILE *file, const job_run *work) {
    begin_figure(file, work->given, 810, 570, format("Task scores of %s", file_name(work->subject)),
                 format("Tested on %s. Bars are one standard error.",
                        counted(score(work, 0, RC_SCORE_TEST_ROWS), "row")),
                 format("%s%s", work->about, rc_capacity_method(work->capacity)));
    plot_bars(file, work);
    plot_prediction(file, work);
}
