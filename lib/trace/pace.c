/* The lengths give the hold only if the trace starts and ends with the symbols, and a scope's
 * rarely does. The trace's own clock gives it up to a harmonic. Either is believed once the states
 * respond to the symbols at that pace, with the same latency early and late. */
#include "trace/pace.h"

#include "trace/clock.h"
#include "trace/latency.h"

enum {
    MOST_HARMONIC = 16,
    MOST_TRIED = 64
};

/* The symbols may last this much longer than the trace, or the trace than they. */
static const double most_overhang = 2, most_padding = 8;

typedef struct {
    rc_arena *arena;
    rc_array symbols, states;
    rc_trials trials;
    rc_rows spans;
    const rc_options *options;
    rc_grid *grid;
    double *latency;
    double tried[MOST_TRIED];
    size_t tries;
} pacing;

/* The latency from one half of the longest run, as far as the trace covers it. */
static rc_status latency_of_half(const pacing *p, bool second, double *latency) {
    rc_run run = p->grid->runs[0];
    for (size_t i = 1; i < p->grid->count; i++)
        run = p->grid->runs[i].steps > run.steps ? p->grid->runs[i] : run;
    rc_grid half = {p->grid->hold, p->grid->whole, &run, 1};
    rc_steps steps = rc_steps_within(&half, &run, *p->latency);
    size_t middle = (steps.first + steps.end) / 2;
    steps = second ? (rc_steps){middle, steps.end} : (rc_steps){steps.first, middle};
    rc_array symbols = p->symbols;
    symbols.data += (ptrdiff_t)(run.first_step + steps.first) * symbols.row_stride;
    symbols.rows = steps.end - steps.first;
    rc_cut_run(&half, &run, steps);
    rc_shift_grid(&half, round(*p->latency));
    /* What lies beyond the half is not searched. */
    double end = rc_step_start(&half, &run, (ptrdiff_t)run.steps);
    run.end_sample = (size_t)fmax(fmin((double)run.end_sample, end), (double)run.first_sample);
    return rc_find_latency(p->arena, symbols, &half, p->states, p->options, latency);
}

/* Tries a hold, unless one has been found or this one tried. */
static rc_status try_hold(pacing *p, double hold, bool doubtful) {
    if (!isnan(*p->latency) || hold < 1.5 || p->tries == MOST_TRIED)
        return RC_SUCCESS;
    for (size_t i = 0; i < p->tries; i++)
        if (fabs(p->tried[i] - hold) * (double)p->symbols.rows < 0.1)
            return RC_SUCCESS;
    p->tried[p->tries++] = hold;
    RC_TRY(rc_even_grid(p->arena, p->spans, hold, p->trials.starts, p->grid));
    RC_TRY(rc_find_latency(p->arena, p->symbols, p->grid, p->states, p->options, p->latency));
    if (isnan(*p->latency) || !doubtful)
        return RC_SUCCESS;
    double early, late;
    RC_TRY(latency_of_half(p, false, &early));
    RC_TRY(latency_of_half(p, true, &late));
    if (!(fabs(late - early) <= fmax(1, hold / 8)))
        *p->latency = NAN;
    return RC_SUCCESS;
}

/* Tries the multiples of a line's period, from the one nearest to the ratio of the lengths. */
static rc_status try_line(pacing *p, const rc_signals *signals, size_t width, double period,
                          double ratio) {
    rc_grid line;
    RC_TRY(rc_follow_line(p->arena, signals, p->spans, width, period, &line));
    if (!line.count || !line.steady)
        return RC_SUCCESS;
    double nearest = fmax(round(ratio / line.hold), 1);
    for (int i = 0; i < 2 * MOST_HARMONIC; i++) {
        double harmonic = i < MOST_HARMONIC ? nearest - i : nearest + 1 + i - MOST_HARMONIC;
        double hold = harmonic * line.hold;
        if (hold < ratio / most_padding || hold > ratio * most_overhang)
            continue;
        bool whole = fabs(round(hold) - hold) <= harmonic * line.slack;
        RC_TRY(try_hold(p, whole ? round(hold) : hold, whole && round(hold) != ratio));
        RC_TRY(try_hold(p, hold, true));
    }
    return RC_SUCCESS;
}

rc_status rc_find_pace(rc_arena *arena, rc_array symbols, rc_trials trials, rc_array states,
                       rc_rows spans, const rc_options *options, rc_grid *grid, double *latency) {
    pacing p = {arena, symbols, states, trials, spans, options, grid, latency};
    double ratio = (double)states.rows / (double)symbols.rows;
    rc_signals signals = rc_signals_of(states);
    *latency = NAN;
    for (size_t width = rc_max((size_t)(ratio / 8), 1); width && isnan(*latency); width /= 4) {
        rc_lines lines;
        RC_TRY(rc_find_lines(arena, &signals, spans, width, &lines));
        for (size_t i = 0; i < lines.count && isnan(*latency); i++)
            RC_TRY(try_line(&p, &signals, width, lines.periods[i], ratio));
    }
    p.tries = rc_min(p.tries, MOST_TRIED - 3);
    RC_TRY(try_hold(&p, floor(ratio), floor(ratio) != ratio));
    RC_TRY(try_hold(&p, ratio, true));
    return try_hold(&p, ceil(ratio), true);
}
