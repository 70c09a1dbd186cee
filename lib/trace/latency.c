/* The response to a step starts at the first sample that knows what is new in its symbol. Then no
 * row of the folded states has seen a later symbol, and each has seen its own. Once the step in
 * which that happens is known, the sample is found by cutting cells finer and finer. */
#include "trace/latency.h"

#include "kernels/multiply.h"
#include "trace/onset.h"

#include <string.h>

enum {
    MOST_CELLS = 5 * RC_STEP_CELLS, /* two steps and a bit, in cells of at least 1/16 of one */
    TOGETHER = 3                    /* cells that are scored as one: level, slope and curvature */
};

/* Of a cell's variance: what is smaller counts as noise, even in a simulation that has none. */
static const double noise_floor = 1e-6;

/* Cells side by side, at the same times after the start of each step. */
typedef struct {
    double from;
    size_t width, count;
    double scores[MOST_CELLS]; /* squared correlations with the news */
    double sizes[MOST_CELLS];  /* of each cell's own product with the news */
} strip;

/* The greatest squared correlation between the probe's news and a few columns together. `floor` is
 * added to the square of each. */
static double score_together(const rc_probe *p, const double *cells, double floor, double *work) {
    size_t n = p->grid.steps;
    double best = 0;
    memcpy(work, cells, TOGETHER * n * sizeof *work);
    for (size_t j = 0; j < TOGETHER; j++) {
        double *column = work + j * n;
        rc_project_out(column, work, j, n);
        double square = rc_dot(column, column, n) + floor;
        double scale = square > 0 ? 1 / sqrt(square) : 0;
        for (size_t i = 0; i < n; i++)
            column[i] *= scale;
    }
    for (size_t k = p->past; k < p->past + p->news; k++) {
        double score = 0;
        for (size_t j = 0; j < TOGETHER; j++)
            score += pow(rc_dot(work + j * n, p->basis + k * n, n), 2);
        best = fmax(best, score);
    }
    return best;
}

/* The earlier symbols are taken out of the cells first, so that a weak start stands out; unless
 * that would leave of a nonlinear response just what foretells the news. */
static void score_strip(const rc_probe *p, const rc_signal *signal, double *cells, strip *s) {
    const rc_grid *grid = &p->grid;
    size_t n = grid->steps;
    size_t columns = s->count + TOGETHER - 1;
    size_t row = 0;
    double from = s->from - (double)((TOGETHER - 1) * s->width), variance = 0;
    for (const rc_run *run = grid->runs; run < grid->runs + grid->count; run++)
        for (size_t step = 0; step < run->steps; step++, row++) {
            double start = rc_step_start(grid, run, (ptrdiff_t)step) + from;
            for (size_t j = 0; j < columns; j++)
                cells[j * n + row] =
                    rc_cell_at(signal, run, start + (double)(j * s->width), s->width);
        }
    for (double *cell = cells; cell < cells + columns * n; cell += n) {
        rc_project_out(cell, p->basis, 1, n);
        variance = fmax(variance, rc_dot(cell, cell, n));
        rc_project_out(cell, p->basis + n, p->foreseeable ? 0 : p->past - 1, n);
    }
    for (size_t j = 0; j < s->count; j++) {
        double score =
            score_together(p, cells + j * n, noise_floor * variance, cells + columns * n);
        s->scores[j] = fmax(s->scores[j], score);
        for (size_t k = p->past; k < p->past + p->news; k++)
            s->sizes[j] += fabs(rc_dot(cells + (j + TOGETHER - 1) * n, p->basis + k * n, n));
    }
}

/* A symbol that was read with a trace of the next one seems to reach the states a step early, and
 * in a quiet recording with a high score. But that product is small. The first, widest cells tell
 * how small, and how high. */
typedef struct {
    double least_size; /* of a product that is a response for certain */
    double score;      /* several times that of cells well before such a one */
} background;

/* The first cell with a good share of the highest score, or the number of cells. */
static size_t first_rise(const strip *s, double least, background b) {
    size_t j = 0;
    while (j < s->count &&
           (s->scores[j] <= least || (s->sizes[j] < b.least_size && s->scores[j] <= b.score)))
        j++;
    return j;
}

static background background_of(const strip *s, double least, double hold) {
    background b = {0.05 * rc_largest(s->sizes, s->count), INFINITY};
    size_t rise = first_rise(s, least, b);
    size_t well_before = (size_t)(0.75 * hold) / s->width;
    b.score = 4 * s->scores[rise > well_before ? rise - well_before : 0];
    return b;
}

/* Between whole samples, the first one shows the response in a part of the steps, which tells where
 * it starts. */
static rc_status find_sample(rc_arena *arena, const rc_probe *p, const rc_onset *onset,
                             double *latency) {
    double *cells;
    double hold = p->grid.hold;
    double length = 2 * hold;
    background b = {NAN};
    strip s = {floor((onset->step - 1) * hold), rc_max((size_t)(hold / RC_STEP_CELLS), 1)};
    RC_TAKE(arena, cells, p->grid.steps, MOST_CELLS + 2 * TOGETHER);
    *latency = round(onset->step * hold);
    for (;;) {
        s.count = rc_min((size_t)ceil(length / (double)s.width) + 2, MOST_CELLS);
        for (size_t k = 0; k < RC_WITNESSES; k++)
            if (onset->witnesses[k].rank > 0)
                score_strip(p, &onset->witnesses[k].signal, cells, &s);
        double share = p->foreseeable ? 0.5 : 0.1;
        double least = fmax(onset->chance, share * rc_largest(s.scores, s.count));
        if (isnan(b.least_size))
            b = background_of(&s, least, hold);
        size_t foot = first_rise(&s, least, b);
        while (foot && foot < s.count && s.scores[foot - 1] > fmax(onset->chance, b.score))
            foot--;
        if (foot + 1 >= s.count)
            return RC_SUCCESS; /* too weak to show in cells so narrow */
        *latency = s.from + (double)(foot * s.width);
        if (s.width == 1) {
            *latency += p->grid.whole ? 0 : 1 - fmin(s.sizes[foot] / s.sizes[foot + 1], 1);
            return RC_SUCCESS;
        }
        length = 2 * (double)s.width;
        s = (strip){*latency - (double)s.width, rc_divide_up(s.width, RC_STEP_CELLS)};
    }
}

rc_status rc_find_latency(rc_arena *arena, rc_array symbols, const rc_grid *grid, rc_array states,
                          const rc_options *options, rc_response *response) {
    rc_arena mark = *arena;
    rc_probe probe;
    rc_onset onset = {NAN};
    RC_TRY(rc_take_probe(arena, symbols, grid, &probe));
    if (probe.news)
        RC_TRY(rc_find_onset(arena, &probe, states, options, &onset));
    *response = (rc_response){NAN, onset.strength, probe.foreseeable};
    if (!isnan(onset.step))
        RC_TRY(find_sample(arena, &probe, &onset, &response->latency));
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}
