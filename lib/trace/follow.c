/* Following a line through a trace. Its phase in a block of cells gives the time of one edge: a
 * mark. The marks are numbered by the steps between them, and a straight line is fitted. Where the
 * clock wanders or jumps, the steps follow the marks instead. */
#include "base/order.h"
#include "trace/clock.h"
#include "trace/edges.h"

enum {
    BLOCK = 512,     /* cells: an eighth of those in which the line was found */
    WIDEST_SKIP = 16 /* blocks from one mark to the next, while the clock is steady */
};

/* A block whose line has less than this share of a busy one's amplitude is idle. */
static const double idle_share = 0.3;

/* Samples by which a grid may miss the edges: no sample then falls in the wrong step for long. */
static const double harmless = 0.1;

typedef struct {
    double time, step, amplitude;
} mark;

typedef struct {
    const rc_signals *signals;
    rc_rows trials;
    size_t width, phases; /* of a cell, and at which it may start */
    double period;
    double cosines[BLOCK], sines[BLOCK];
    mark *marks;
    size_t *first_marks; /* of each trial, and then their number */
} follower;

static mark mark_block(const follower *f, size_t first, size_t count) {
    double edges[BLOCK];
    rc_edges(f->signals, first, f->width, count, edges);
    double re = rc_dot(edges, f->cosines, count);
    double im = rc_dot(edges, f->sines, count);
    double edge = (double)(first + f->width) + atan2(im, re) / (2 * M_PI) * f->period;
    double middle = (double)first + (double)((count + 1) * f->width) / 2;
    edge += round((middle - edge) / f->period) * f->period;
    return (mark){.time = edge, .amplitude = hypot(re, im) / (double)count};
}

/* Marks a trial, or only counts its marks if `marks` is NULL. A short trial has four blocks, if
 * each still has several steps. */
static size_t mark_trial(const follower *f, rc_span trial, bool sparsely, mark *marks) {
    size_t cells = (trial.end - trial.first) / f->width, count = 0;
    size_t several = (size_t)(8 * f->period / (double)f->width);
    if (cells < several / 4 + 3)
        return 0;
    cells -= 2;
    size_t length = rc_min(rc_clamp(cells / 4, rc_min(several, cells), cells), BLOCK);
    size_t blocks = cells / length;
    for (size_t b = 0; b < blocks; count++) {
        size_t cell = blocks > 1 ? (size_t)((double)(cells - length) * b / (blocks - 1)) : 0;
        if (marks)
            marks[count] = mark_block(
                f, trial.first + cell * f->width + rc_scattered(count, f->phases), length);
        size_t skip = sparsely ? rc_clamp(b / 64, 1, WIDEST_SKIP) : 1;
        b = b + 1 == blocks ? blocks : rc_min(b + skip, blocks - 1);
    }
    return count;
}

/* Drops the marks of idle blocks, and numbers the others. */
static void number_marks(follower *f, double least) {
    size_t kept = 0;
    for (size_t i = 0; i < f->trials.count; i++) {
        size_t from = f->first_marks[i];
        size_t first = kept;
        double period = f->period;
        f->first_marks[i] = first;
        for (size_t k = from; k < f->first_marks[i + 1]; k++) {
            mark m = f->marks[k];
            if (m.amplitude <= least)
                continue;
            if (kept > first) {
                const mark *last = &f->marks[kept - 1];
                m.step = last->step + round((m.time - last->time) / period);
                if (m.step <= last->step)
                    continue;
                period = (m.time - f->marks[first].time) / m.step;
            }
            f->marks[kept++] = m;
        }
    }
    f->first_marks[f->trials.count] = kept;
}

static rc_status set_marks(rc_arena *arena, follower *f, bool sparsely) {
    size_t count = 0;
    double *amplitudes;
    RC_TAKE(arena, f->first_marks, f->trials.count + 1, 1);
    for (size_t i = 0; i < f->trials.count; i++) {
        count += mark_trial(f, f->trials.spans[i], sparsely, NULL);
        f->first_marks[i + 1] = count;
    }
    RC_TAKE(arena, f->marks, count, 1);
    RC_TAKE(arena, amplitudes, count, 1);
    for (size_t i = 0; i < f->trials.count; i++)
        mark_trial(f, f->trials.spans[i], sparsely, f->marks + f->first_marks[i]);
    for (size_t k = 0; k < count; k++)
        amplitudes[k] = f->marks[k].amplitude;
    if (count)
        number_marks(f, idle_share * rc_quantile(amplitudes, count, 0.9));
    return RC_SUCCESS;
}

static mark mean_mark(const follower *f, size_t trial) {
    size_t first = f->first_marks[trial];
    size_t count = f->first_marks[trial + 1] - first;
    mark mean = {0};
    for (const mark *m = f->marks + first; m < f->marks + first + count; m++) {
        mean.time += (m->time - f->marks[first].time) / (double)count;
        mean.step += m->step / (double)count;
    }
    mean.time += count ? f->marks[first].time : (double)f->trials.spans[trial].first;
    return mean;
}

/* Parallel lines through the marks of the trials, by least squares. */
typedef struct {
    double hold;
    double slack; /* how far another hold may be from it, and fit as well */
    bool steady;
} fit;

static fit fit_marks(const follower *f) {
    double products = 0, squares = 0, longest = 1;
    for (size_t i = 0; i < f->trials.count; i++) {
        mark mean = mean_mark(f, i);
        for (size_t k = f->first_marks[i]; k < f->first_marks[i + 1]; k++) {
            products += (f->marks[k].step - mean.step) * (f->marks[k].time - mean.time);
            squares += (f->marks[k].step - mean.step) * (f->marks[k].step - mean.step);
            longest = fmax(longest, f->marks[k].step);
        }
    }
    if (squares == 0)
        return (fit){f->period, f->period / 100, true};
    double hold = products / squares, misses = 0, changes = 0, pairs = 0;
    for (size_t i = 0; i < f->trials.count; i++) {
        mark mean = mean_mark(f, i);
        double before = 0;
        for (size_t k = f->first_marks[i]; k < f->first_marks[i + 1]; k++) {
            double miss = f->marks[k].time - mean.time - hold * (f->marks[k].step - mean.step);
            misses += miss * miss;
            changes += k > f->first_marks[i] ? (miss - before) * (miss - before) : 0;
            pairs += k > f->first_marks[i];
            before = miss;
        }
    }
    /* Independent errors make the changes twice the misses (Durbin and Watson 1950). */
    bool steady = misses <= changes || misses <= harmless * harmless * pairs;
    double error = sqrt(changes / (2 * pairs) / squares);
    return (fit){hold, fmax(4 * error, 2 * harmless / longest), steady};
}

/* Joins the marks by straight lines, which go on beyond the ends, for the steps from number `first`
 * on. */
static void trace_marks(const mark *marks, size_t count, double hold, double first, rc_run *run,
                        double *starts) {
    const mark *m = marks;
    const mark *last = marks + count - 1;
    for (size_t n = 0; n < run->steps; n++) {
        double step = first + (double)n;
        while (m + 1 < last && m[1].step <= step)
            m++;
        double pace = m < last ? (m[1].time - m->time) / (m[1].step - m->step) : hold;
        double start = m->time + (step - m->step) * pace;
        if (!n)
            run->origin = start;
        starts[n] = start - run->origin;
    }
    run->starts = starts;
}

/* Rounds the origins alike in all trials, even if they lie half-way between samples. */
static void round_origins(rc_grid *grid) {
    double re = 0, im = 0;
    for (const rc_run *run = grid->runs; run < grid->runs + grid->count; run++) {
        re += cos(2 * M_PI * run->origin);
        im += sin(2 * M_PI * run->origin);
    }
    for (rc_run *run = grid->runs; run < grid->runs + grid->count; run++)
        run->origin = round(run->origin - atan2(im, re) / (2 * M_PI));
}

static rc_status lay_grid(rc_arena *arena, const follower *f, fit line, rc_grid *grid) {
    bool whole = fabs(round(line.hold) - line.hold) <= line.slack;
    double hold = fmax(whole ? round(line.hold) : line.hold, 2);
    RC_TRY(rc_even_grid(arena, f->trials, hold, NULL, grid));
    grid->whole = grid->whole && line.steady;
    grid->wanders = !line.steady;
    grid->slack = line.slack;
    grid->steps = 0;
    for (size_t i = 0; i < grid->count; i++) {
        rc_run *run = &grid->runs[i];
        const mark *marks = f->marks + f->first_marks[i];
        size_t count = f->first_marks[i + 1] - f->first_marks[i];
        bool follows = !line.steady && count;
        mark head = follows ? marks[0] : mean_mark(f, i);
        mark tail = follows ? marks[count - 1] : head;
        double first = floor(head.step - (head.time - (double)run->first_sample) / hold);
        double end = ceil(tail.step + ((double)run->end_sample - tail.time) / hold);
        run->first_step = grid->steps;
        run->steps = (size_t)(end - first);
        run->origin = head.time + (first - head.step) * hold;
        grid->steps += run->steps;
        if (follows) {
            double *starts;
            RC_TAKE(arena, starts, run->steps, 1);
            trace_marks(marks, count, hold, first, run, starts);
        }
    }
    if (grid->whole)
        round_origins(grid);
    return RC_SUCCESS;
}

rc_status rc_follow_line(rc_arena *arena, const rc_signals *signals, rc_rows trials, size_t width,
                         bool staggered, double period, rc_grid *grid) {
    follower f = {signals, trials, width, staggered ? width : 1, period};
    for (size_t k = 0; k < BLOCK; k++) {
        f.cosines[k] = cos(2 * M_PI * (double)(k * width) / period);
        f.sines[k] = sin(2 * M_PI * (double)(k * width) / period);
    }
    *grid = (rc_grid){0};
    RC_TRY(set_marks(arena, &f, true));
    if (!f.first_marks[trials.count])
        return RC_SUCCESS;
    fit line = fit_marks(&f);
    if (!line.steady) {
        RC_TRY(set_marks(arena, &f, false));
        line = fit_marks(&f);
    }
    return lay_grid(arena, &f, line, grid);
}
