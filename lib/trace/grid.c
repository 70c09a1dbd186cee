#include "trace/grid.h"

rc_status rc_even_grid(rc_arena *arena, rc_rows spans, double hold, const size_t *first_steps,
                       rc_grid *grid) {
    *grid = (rc_grid){.hold = hold, .whole = hold == floor(hold), .count = spans.count};
    RC_TAKE(arena, grid->runs, spans.count, 1);
    for (size_t i = 0; i < spans.count; i++) {
        rc_span span = spans.spans[i];
        size_t steps = first_steps ? first_steps[i + 1] - first_steps[i]
                                   : (size_t)(((double)(span.end - span.first) + 0.5) / hold);
        grid->runs[i] = (rc_run){span.first, span.end, grid->steps, steps, (double)span.first};
        grid->steps += steps;
    }
    return RC_SUCCESS;
}

rc_status rc_copy_grid(rc_arena *arena, const rc_grid *from, rc_grid *to) {
    *to = *from;
    RC_TAKE(arena, to->runs, from->count, 1);
    for (size_t i = 0; i < from->count; i++)
        to->runs[i] = from->runs[i];
    return RC_SUCCESS;
}

void rc_shift_grid(rc_grid *grid, double shift) {
    for (size_t i = 0; i < grid->count; i++)
        grid->runs[i].origin += shift;
    grid->whole = grid->whole && shift == floor(shift);
}

static bool within(const rc_grid *grid, const rc_run *run, size_t step, double shift) {
    return rc_run_holds(run,
                        rc_own_samples(grid, rc_step_start(grid, run, (ptrdiff_t)step) + shift));
}

rc_steps rc_steps_within(const rc_grid *grid, const rc_run *run, double shift) {
    rc_steps steps = {0, run->steps};
    while (steps.first < steps.end && !within(grid, run, steps.first, shift))
        steps.first++;
    while (steps.first < steps.end && !within(grid, run, steps.end - 1, shift))
        steps.end--;
    return steps;
}

void rc_cut_run(rc_grid *grid, rc_run *run, rc_steps kept) {
    if (run->starts)
        run->starts += kept.first;
    else
        run->origin += (double)kept.first * grid->hold;
    run->first_step = run > grid->runs ? run[-1].first_step + run[-1].steps : 0;
    run->steps = kept.end - kept.first;
    grid->steps = run->first_step + run->steps;
}
