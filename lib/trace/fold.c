/* A recording is a trace if its input is held, or if it has several samples of the states for each
 * row of the input. Either way the input becomes symbols, one a step, and a grid says where in the
 * states each step starts. Moved by the latency, that grid cuts the states into rows. */
#include "trace/fold.h"

#include "trace/held.h"
#include "trace/latency.h"
#include "trace/mask.h"
#include "trace/missed.h"
#include "trace/nodes.h"
#include "trace/pace.h"
#include "trace/symbols.h"

#include <stdio.h>

enum {
    ROWS_A_STATE = 10 /* by default; chance then explains a tenth of any target */
};

/* With fewer samples of the states for each row of the input, the lengths are a mistake. */
static const double least_ratio = 1.5;

typedef struct {
    rc_arena *arena;
    const rc_unfolded *given;
    const rc_options *options;
    rc_array symbols;  /* a row for each step of both grids */
    rc_grid in_series; /* where each step starts in the series */
    rc_grid in_states;
    rc_response response;
    double latency;
    bool masked, edgeless;
    const char *remark; /* on the latency */
} folding;

static rc_status spans_of(rc_arena *arena, rc_trials trials, rc_rows *spans) {
    return rc_select_rows(arena, trials, 0, 0, spans);
}

/* Keeps some steps of each run: their symbols, packed, and their starts in the series. */
static rc_status keep_steps(folding *f, const rc_steps *kept) {
    size_t rows = 0, columns = f->symbols.columns;
    double *values;
    for (size_t i = 0; i < f->in_series.count; i++)
        rows += kept[i].end - kept[i].first;
    RC_TAKE(f->arena, values, rows, columns);
    rc_buffer packed = rc_column_major_buffer(values, rows, columns);
    for (size_t i = 0; i < f->in_series.count; i++) {
        rc_run *run = &f->in_series.runs[i];
        size_t from = run->first_step + kept[i].first;
        rc_cut_run(&f->in_series, run, kept[i]);
        if (run->steps)
            rc_copy(rc_buffer_part(packed, run->first_step, 0, run->steps, columns),
                    rc_part(f->symbols, from, 0, run->steps, columns));
    }
    f->symbols = rc_readable(packed);
    return RC_SUCCESS;
}

static rc_status read_held_series(folding *f) {
    rc_grid *grid = &f->in_series;
    rc_symbols symbols;
    rc_steps *driven;
    for (rc_run *run = grid->runs; run < grid->runs + grid->count; run++)
        rc_cut_run(grid, run, rc_steps_within(grid, run, 0));
    RC_TRY(rc_read_symbols(f->arena, f->given->series, grid, &symbols));
    f->symbols = rc_readable(symbols.values);
    if (f->given->targets)
        return RC_SUCCESS;
    RC_TRY(rc_driven_steps(f->arena, &symbols, grid, &driven));
    RC_TRY(keep_steps(f, driven));
    for (bool found = true; found; f->masked |= found) /* a mask may repeat a shorter pattern */
        RC_TRY(rc_unmask(f->arena, 0, grid, &f->symbols, &found));
    return RC_SUCCESS;
}

/* Leaves the grid without runs unless the series is held, with this hold if that is not 0. */
static rc_status find_symbols(folding *f, rc_rows spans, double hold) {
    bool pulsed;
    RC_TRY(rc_find_steps(f->arena, f->given->series, spans, hold, &f->in_series, &pulsed));
    f->masked = false;
    if (f->in_series.count)
        RC_TRY(read_held_series(f));
    if (!f->in_series.count || (pulsed && !f->masked)) {
        f->in_series.count = 0;
        f->symbols = f->given->series;
    }
    return RC_SUCCESS;
}

/* The given hold may be that of a mask, whose values are held for less or not at all. A series that
 * shows no steps is averaged over steps that start with each trial. */
static rc_status impose_hold(folding *f, rc_rows spans) {
    const double agreement = 0.01;
    double hold = f->options->hold;
    rc_grid *grid = &f->in_series;
    if (!f->given->targets) {
        RC_TRY(find_symbols(f, spans, 0));
        if (!grid->count && hold == floor(hold)) {
            RC_TRY(rc_even_grid(f->arena, spans, 1, NULL, grid));
            RC_TRY(rc_unmask(f->arena, (size_t)hold, grid, &f->symbols, &f->masked));
        }
        if (f->masked && fabs(grid->hold - hold) <= agreement * hold)
            return RC_SUCCESS;
    }
    RC_TRY(find_symbols(f, spans, hold));
    if (grid->count && fabs(grid->hold - hold) <= agreement * hold)
        return RC_SUCCESS;
    f->edgeless = true;
    RC_TRY(rc_even_grid(f->arena, spans, hold, NULL, grid));
    for (rc_run *run = grid->runs; run < grid->runs + grid->count; run++)
        rc_cut_run(grid, run, rc_steps_within(grid, run, 0));
    return rc_average_nodes(f->arena, f->given->series, grid, 1, f->options, &f->symbols);
}

static rc_status unequal_lengths(const rc_unfolded *given, const char *advice) {
    bool transposed = given->states.columns == given->series.rows;
    return RC_FAIL(RC_ERROR_DATA, "the states have %zu rows and the %s %zu%s", given->states.rows,
                   given->targets ? "targets" : "input", given->series.rows,
                   transposed ? "; rows are time, so transpose the states" : advice);
}

/* The trials of the states, in proportion to those of the series unless they were given. */
static rc_status spans_of_states(const folding *f, rc_rows *spans) {
    const rc_unfolded *given = f->given;
    if (given->state_trials.count)
        return spans_of(f->arena, given->state_trials, spans);
    size_t *starts;
    double ratio = (double)given->states.rows / (double)given->series.rows;
    RC_TAKE(f->arena, starts, given->trials.count + 1, 1);
    for (size_t i = 0; i <= given->trials.count; i++)
        starts[i] = (size_t)rc_nearest((double)given->trials.starts[i] * ratio);
    return spans_of(f->arena, (rc_trials){starts, given->trials.count}, spans);
}

/* Lays the grid over states that have more rows than the series. */
static rc_status pace_states(folding *f) {
    const rc_unfolded *given = f->given;
    size_t *starts, trials = f->in_series.count;
    rc_rows spans;
    RC_TRY(spans_of_states(f, &spans));
    RC_TAKE(f->arena, starts, trials + 1, 1);
    for (size_t i = 0; i < trials; i++)
        starts[i + 1] = starts[i] + f->in_series.runs[i].steps;
    double hold = f->options->hold;
    if (hold == 0) {
        RC_TRY(rc_find_pace(f->arena, f->symbols, (rc_trials){starts, trials}, given->states, spans,
                            f->options, &f->in_states, &f->response));
        if (!isnan(f->response.latency))
            return RC_SUCCESS;
        /* Targets need not correlate with any one sample. */
        if (!given->targets || given->states.rows % f->symbols.rows)
            return unequal_lengths(given, "; if the states are a trace with several samples for "
                                          "each of those rows, give the hold, since they respond "
                                          "at none that was tried");
        hold = (double)given->states.rows / (double)f->symbols.rows;
    }
    return rc_even_grid(f->arena, spans, hold, starts, &f->in_states);
}

/* Supplied targets may lag the input or run ahead of it, so they show where in a step the response
 * starts, but not in which step. */
static rc_status latency_for_targets(folding *f) {
    double hold = f->in_states.hold;
    if (f->latency >= hold)
        return RC_FAIL(RC_ERROR_DATA,
                       "the trace responds to the targets %.6g samples late, with a hold of %.6g. "
                       "Either it lags, or the targets are forecasts: give the latency",
                       f->latency, hold);
    if (f->latency <= -hold / 2) {
        f->latency -= hold * floor(f->latency / hold);
        f->remark = " Targets cannot show a latency of whole steps: give it if there is one.";
    }
    return RC_SUCCESS;
}

static rc_status choose_latency(folding *f) {
    if (!isnan(f->options->latency)) {
        f->latency = f->options->latency;
        return RC_SUCCESS;
    }
    rc_array states = f->given->states;
    bool moved = false;
    if (isnan(f->response.latency))
        RC_TRY(
            rc_find_latency(f->arena, f->symbols, &f->in_states, states, f->options, &f->response));
    if (states.rows != f->given->series.rows && !f->given->targets)
        RC_TRY(rc_align_trials(f->arena, f->symbols, states, f->options, &f->in_states,
                               &f->response, &moved));
    f->latency = f->response.latency;
    if (moved)
        f->remark = " That latency is the first trial's; each has its own.";
    if (f->response.doubtful)
        f->remark = " The input can be forecast, so the latency may be off by a step: give it if "
                    "it is known.";
    if (isnan(f->latency)) {
        f->latency = 0;
        f->remark = " No sample showed when the response starts: give the latency if there is one.";
    }
    return f->given->targets ? latency_for_targets(f) : RC_SUCCESS;
}

/* All samples of a step if the rows support them. Otherwise a number that divides a whole hold is
 * worth up to half of the nodes, since no node then straddles two values of a mask. */
static size_t default_nodes(const rc_grid *grid, size_t channels) {
    size_t all = (size_t)grid->hold;
    size_t states = rc_min(grid->steps / ROWS_A_STATE, RC_MOST_STATES);
    size_t most = rc_clamp(states / channels, 1, all);
    for (size_t nodes = most; grid->whole && 2 * nodes > most; nodes--)
        if (all % nodes == 0)
            return nodes;
    return most;
}

/* Moves the grid by the latency, and keeps the steps whose response was recorded. */
static rc_status align(folding *f) {
    rc_grid *grid = &f->in_states;
    rc_steps *kept;
    RC_TAKE(f->arena, kept, grid->count, 1);
    rc_shift_grid(grid, f->latency);
    for (size_t i = 0; i < grid->count; i++) {
        kept[i] = rc_steps_within(grid, &grid->runs[i], 0);
        rc_cut_run(grid, &grid->runs[i], kept[i]);
    }
    if (!grid->steps)
        return RC_FAIL(RC_ERROR_DATA,
                       "with a hold of %.6g and a latency of %.6g samples, no whole step lies in "
                       "the trace",
                       grid->hold, f->latency);
    return keep_steps(f, kept);
}

static rc_status list_origins(rc_arena *arena, const rc_grid *grid, const size_t **listed) {
    size_t *origins;
    RC_TAKE(arena, origins, grid->steps, 1);
    *listed = origins;
    for (const rc_run *run = grid->runs; run < grid->runs + grid->count; run++)
        for (size_t n = 0; n < run->steps; n++)
            *origins++ = (size_t)rc_own_samples(grid, rc_step_start(grid, run, (ptrdiff_t)n)).first;
    return RC_SUCCESS;
}

static rc_status list_trials(rc_arena *arena, const rc_grid *grid, rc_trials *trials) {
    size_t *starts;
    RC_TAKE(arena, starts, grid->count + 1, 1);
    *trials = (rc_trials){starts, 0};
    for (const rc_run *run = grid->runs; run < grid->runs + grid->count; run++)
        if (run->steps)
            starts[++trials->count] = run->first_step + run->steps;
    return RC_SUCCESS;
}

static void write_note(const folding *f, rc_fold *fold) {
    bool averaged = fold->nodes < (size_t)fold->hold;
    snprintf(fold->note, sizeof fold->note,
             "A trace of %zu samples was folded into %zu steps, with a hold of %.6g samples%s and "
             "a latency of %.5g. Each step of a channel %s %zu node%s%s.%s%s",
             f->given->states.rows, fold->states.rows, fold->hold,
             f->in_states.wanders ? " on an unsteady clock" : "", fold->latency,
             averaged ? "is averaged down to" : "gives", fold->nodes, fold->nodes > 1 ? "s" : "",
             averaged && !f->options->nodes ? ", since the steps are too few for more" : "",
             f->edgeless ? " No edges were found, so steps start with each trial."
             : f->masked ? " The input is masked or pulsed; its largest part gives the symbols."
                         : "",
             f->remark);
}

static rc_status cut_into_rows(folding *f, rc_fold *fold) {
    const rc_grid *grid = &f->in_states;
    size_t channels = f->given->states.columns;
    size_t nodes = f->options->nodes;
    if ((double)nodes > grid->hold)
        return RC_FAIL(RC_ERROR_ARGUMENT, "a step has %.6g samples, so it cannot give %zu nodes",
                       grid->hold, nodes);
    if (rc_max(nodes, 1) * channels > RC_MOST_STATES)
        return RC_FAIL(RC_ERROR_LIMIT, "the folded states would have %zu channels; the limit is %d",
                       rc_max(nodes, 1) * channels, RC_MOST_STATES);
    RC_TRY(choose_latency(f));
    RC_TRY(align(f));
    *fold = (rc_fold){.folded = true,
                      .series = f->symbols,
                      .hold = grid->hold,
                      .latency = f->latency,
                      .nodes = nodes ? nodes : default_nodes(grid, channels),
                      .series_span = (size_t)f->in_series.hold,
                      .state_span = (size_t)grid->hold};
    RC_TRY(
        rc_average_nodes(f->arena, f->given->states, grid, fold->nodes, f->options, &fold->states));
    RC_TRY(list_trials(f->arena, grid, &fold->trials));
    RC_TRY(list_origins(f->arena, &f->in_series, &fold->series_origins));
    RC_TRY(list_origins(f->arena, grid, &fold->state_origins));
    write_note(f, fold);
    return RC_SUCCESS;
}

/* Whether each trial has as many rows in the states as in the series. */
static bool side_by_side(const rc_unfolded *given) {
    for (size_t i = 0; i < given->state_trials.count; i++)
        if (given->state_trials.starts[i] != given->trials.starts[i])
            return false;
    return given->states.rows == given->series.rows;
}

static rc_status without_steps(const rc_unfolded *given, const rc_options *options) {
    if (!options->nodes && isnan(options->latency))
        return RC_SUCCESS;
    return RC_FAIL(RC_ERROR_DATA, "%s given, but %s: give the hold too",
                   options->nodes ? "the nodes were" : "a latency was",
                   given->targets ? "targets do not show the steps of a trace"
                                  : "the input is not held on a regular grid");
}

static rc_status fold_if_trace(rc_arena *arena, const rc_unfolded *given, const rc_options *options,
                               rc_fold *fold) {
    *fold = (rc_fold){.series = given->series, .states = given->states, .trials = given->trials};
    folding f = {arena, given, options, given->series, .response = {NAN}, .remark = ""};
    bool together = side_by_side(given);
    double ratio = (double)given->states.rows / (double)given->series.rows;
    if (!together && (options->hold == 1 || ratio < least_ratio))
        return unequal_lengths(given, ratio == 1 ? ", but their trials differ in length" : "");
    if (options->hold == 1)
        return RC_SUCCESS;
    rc_rows spans;
    RC_TRY(spans_of(arena, given->trials, &spans));
    bool a_step_a_row = options->hold != 0 && options->hold < least_ratio * ratio;
    if (together && options->hold != 0)
        RC_TRY(impose_hold(&f, spans));
    else if (!given->targets && !a_step_a_row)
        RC_TRY(find_symbols(&f, spans, 0));
    if (!f.in_series.count && together)
        return without_steps(given, options);
    if (!f.in_series.count)
        RC_TRY(rc_even_grid(arena, spans, 1, NULL, &f.in_series));
    RC_TRY(together ? rc_copy_grid(arena, &f.in_series, &f.in_states) : pace_states(&f));
    return cut_into_rows(&f, fold);
}

/* Measured sample by sample, a trace would have the memory of its held input. */
static rc_status check_for_missed_steps(rc_arena *arena, rc_fold *fold) {
    rc_rows spans;
    rc_missed_steps missed;
    RC_TRY(spans_of(arena, fold->trials, &spans));
    RC_TRY(rc_find_missed_steps(arena, fold->series, spans, &missed));
    if (missed.has_clock)
        return RC_FAIL(RC_ERROR_DATA,
                       "the input changes at regular times, as in a trace with several samples a "
                       "step, but its steps are not clear. Give the hold (the samples in a step), "
                       "or the input with one row for each step. A hold of 1 takes each row as a "
                       "step");
    if (missed.mean_stay > 0 && !fold->folded)
        snprintf(fold->note, sizeof fold->note,
                 "The input keeps each value for about %.0f rows, but it was not folded: each row "
                 "counts as a step. If this is a trace, give the hold, or one row for each step.",
                 missed.mean_stay);
    return RC_SUCCESS;
}

rc_status rc_fold_trace(rc_arena *arena, const rc_unfolded *given, const rc_options *options,
                        rc_fold *fold) {
    RC_TRY(fold_if_trace(arena, given, options, fold));
    if (options->hold != 0 || given->targets || !side_by_side(given))
        return RC_SUCCESS;
    return check_for_missed_steps(arena, fold);
}

rc_finding rc_unfold_finding(const rc_fold *fold, rc_finding finding) {
    if (!fold->folded)
        return finding;
    bool states = finding.side == RC_SIDE_STATES;
    const size_t *origins = states ? fold->state_origins : fold->series_origins;
    size_t from = 0, to = states ? fold->state_span : fold->series_span;
    if (states && finding.channel >= 0) {
        size_t channels = fold->states.columns / fold->nodes;
        size_t node = (size_t)finding.channel / channels;
        finding.channel %= (ptrdiff_t)channels;
        if (finding.end == finding.first + 1) {
            from = node * to / fold->nodes;
            to = rc_divide_up((node + 1) * to, fold->nodes);
        }
    }
    size_t last = fold->states.rows - 1;
    bool empty = finding.end <= finding.first;
    finding.first = origins[rc_min(finding.first, last)] + from;
    finding.end = empty ? finding.first : origins[rc_min(finding.end - 1, last)] + to;
    return finding;
}
