/* The lengths give the hold only if the trace starts and ends with the symbols, and a scope's
 * rarely does. The trace's own clock gives it up to a harmonic. Either is believed once the states
 * respond to the symbols at that pace, with the same latency early and late. */
#include "trace/pace.h"

#include "trace/clock.h"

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
    rc_response *response;
    struct {
        double hold, leeway;
    } tried[MOST_TRIED];
    size_t tries;
    double slack; /* by how much the hold that is being tried may be wrong */
} pacing;

/* The latency from the first or the second half of each run, as far as the trace covers it. */
static rc_status latency_of_halves(const pacing *p, bool second, double *latency) {
    rc_grid halves;
    rc_response response;
    RC_TRY(rc_copy_grid(p->arena, p->grid, &halves));
    rc_shift_grid(&halves, round(p->response->latency));
    for (rc_run *run = halves.runs; run < halves.runs + halves.count; run++) {
        rc_steps steps = rc_steps_within(&halves, run, 0);
        size_t middle = (steps.first + steps.end) / 2;
        size_t first = second ? middle : steps.first;
        run->origin += (double)first * halves.hold;
        run->first_step += first;
        run->steps = (second ? steps.end : middle) - first;
        double end = rc_step_start(&halves, run, (ptrdiff_t)run->steps + 1); /* of the search */
        run->end_sample = (size_t)fmax(fmin((double)run->end_sample, end), 0);
    }
    RC_TRY(rc_find_latency(p->arena, p->symbols, &halves, p->states, p->options, &response));
    *latency = response.latency;
    return RC_SUCCESS;
}

/* Finds the response at a hold. If `checked`, `*drift` is how much later it comes in the second
 * halves of the runs than in the first; otherwise 0. */
static rc_status lay_grid(const pacing *p, double hold, bool checked, double *drift) {
    double early = 0, late = 0;
    RC_TRY(rc_even_grid(p->arena, p->spans, hold, p->trials.starts, p->grid));
    RC_TRY(rc_find_latency(p->arena, p->symbols, p->grid, p->states, p->options, p->response));
    if (checked && !isnan(p->response->latency)) {
        RC_TRY(latency_of_halves(p, false, &early));
        RC_TRY(latency_of_halves(p, true, &late));
    }
    *drift = late - early;
    return RC_SUCCESS;
}

/* In a few hundred steps the response tells the hold better than the clock does. */
static rc_status take_out_drift(const pacing *p, double drift) {
    rc_grid grid = *p->grid;
    rc_response response = *p->response;
    double left, half = (double)grid.steps / (double)grid.count / 2;
    if (fabs(drift) > half * p->slack)
        return RC_SUCCESS; /* then it is the latencies that err */
    RC_TRY(lay_grid(p, grid.hold + drift / half, true, &left));
    if (isnan(p->response->latency) || !(fabs(left) < fabs(drift) / 2) ||
        p->response->strength < 0.9 * response.strength) {
        *p->grid = grid;
        *p->response = response;
    }
    return RC_SUCCESS;
}

/* Tries a hold, unless one has been found or this one tried. The latencies early and late may
 * differ by `leeway` samples. */
static rc_status try_hold(pacing *p, double hold, double leeway) {
    if (!isnan(p->response->latency) || hold < 1.5 || p->tries == MOST_TRIED)
        return RC_SUCCESS;
    for (size_t i = 0; i < p->tries; i++)
        if (fabs(p->tried[i].hold - hold) * (double)p->symbols.rows < 0.1 &&
            p->tried[i].leeway >= leeway)
            return RC_SUCCESS;
    p->tried[p->tries].hold = hold;
    p->tried[p->tries++].leeway = leeway;
    double drift;
    RC_TRY(lay_grid(p, hold, !isinf(leeway), &drift));
    if (!(fabs(drift) <= leeway))
        p->response->latency = NAN;
    else if (fabs(drift) > (p->grid->whole ? 2 : 0.5))
        RC_TRY(take_out_drift(p, drift));
    return RC_SUCCESS;
}

/* What a slow or noisy start of the response leaves open. */
static double usual_leeway(double hold) {
    return fmax(1, hold / 8);
}

/* Tries the multiples of a line's period, from the one nearest to the ratio of the lengths. */
static rc_status try_line(pacing *p, const rc_signals *signals, size_t width, double period,
                          double ratio) {
    rc_grid line;
    RC_TRY(rc_follow_line(p->arena, signals, p->spans, width, false, period, &line));
    if (!line.count)
        return RC_SUCCESS;
    double nearest = fmax(round(ratio / line.hold), 1);
    for (int i = 0; i < 2 * MOST_HARMONIC; i++) {
        double harmonic = i < MOST_HARMONIC ? nearest - i : nearest + 1 + i - MOST_HARMONIC;
        double hold = harmonic * line.hold;
        if (hold < ratio / most_padding || hold > ratio * most_overhang)
            continue;
        p->slack = 4 * harmonic * line.slack;
        double miss = fabs(round(hold) - hold);
        if (miss <= harmonic * line.slack && !line.wanders)
            RC_TRY(try_hold(p, round(hold), round(hold) == ratio ? INFINITY : usual_leeway(hold)));
        else if (miss * (double)p->symbols.rows <= hold / 4 * (double)p->trials.count)
            RC_TRY(try_hold(p, round(hold), 0));
        RC_TRY(try_hold(p, hold, usual_leeway(hold)));
    }
    return RC_SUCCESS;
}

rc_status rc_find_pace(rc_arena *arena, rc_array symbols, rc_trials trials, rc_array states,
                       rc_rows spans, const rc_options *options, rc_grid *grid,
                       rc_response *response) {
    pacing p = {arena, symbols, states, trials, spans, options, grid, response};
    double ratio = (double)states.rows / (double)symbols.rows;
    rc_signals signals = rc_signals_of(states);
    *response = (rc_response){NAN};
    for (size_t width = rc_max((size_t)(ratio / 8), 1); isnan(response->latency);
         width = rc_max(width / 4, 1)) {
        rc_lines lines;
        RC_TRY(rc_find_lines(arena, &signals, spans, width, &lines));
        for (size_t i = 0; i < lines.count && isnan(response->latency); i++)
            RC_TRY(try_line(&p, &signals, width, lines.periods[i], ratio));
        if (width == 1)
            break;
    }
    p.tries = 0;
    p.slack = 0;
    RC_TRY(try_hold(&p, floor(ratio), floor(ratio) == ratio ? INFINITY : 0));
    RC_TRY(try_hold(&p, ratio, usual_leeway(ratio)));
    return try_hold(&p, round(ratio), usual_leeway(ratio));
}

rc_status rc_align_trials(rc_arena *arena, rc_array symbols, rc_array states,
                          const rc_options *options, rc_grid *grid, rc_response *response,
                          bool *moved) {
    const double clear_gain = 1.1; /* in strength; latencies that differ by chance bring none */
    rc_grid aligned;
    rc_response own;
    double first = NAN;
    *moved = false;
    RC_TRY(rc_copy_grid(arena, grid, &aligned));
    for (size_t i = 0; i < grid->count && grid->count > 1; i++) {
        rc_grid one_trial = {grid->hold, grid->whole, &grid->runs[i], 1};
        RC_TRY(rc_find_latency(arena, symbols, &one_trial, states, options, &own));
        first = isnan(first) ? own.latency : first;
        if (fabs(own.latency - first) >= 0.5) {
            aligned.runs[i].origin += own.latency - first;
            *moved = true;
        }
    }
    if (!*moved)
        return RC_SUCCESS;
    RC_TRY(rc_find_latency(arena, symbols, &aligned, states, options, &own));
    *moved = own.strength > clear_gain * response->strength;
    if (*moved) {
        *grid = aligned;
        *response = own;
    }
    return RC_SUCCESS;
}
