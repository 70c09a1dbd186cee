/* Row t of a target is the value that row t of the input has just produced, since that is the last
 * one that row t of the states has seen. */
#include "task/targets.h"

#include "task/sine.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_NARMA = 100,
    PLAIN_NARMA = 10,   /* higher orders diverge on the usual range, and get a tanh */
    NARMA_SETTLING = 2, /* orders, in which the recurrence forgets its start */
    NARMA_LEAD_IN = 50  /* orders of the mean input before the first row */
};

static const double narma_top = 0.5;

/* Every NARMA series that passes this has left its basin for good. */
static const double narma_escape = 100;

/* A row this many rows before an edge of a waveform counts as on it. Otherwise noise would decide
 * the side of a row that is exactly there, as one in each cycle often is. */
static const double edge_margin = 0.02;

static const struct {
    const char *name;
    size_t least, most; /* of its number; both 0 if it takes none */
} families[RC_TASK_FAMILIES] = {{"narma", 2, MOST_NARMA},
                                {"parity", 1, 64},
                                {"recall", 0, RC_MOST_LAGS},
                                {"predict", 1, RC_MOST_LAGS},
                                {"harmonic", 2, 64},
                                {"square"},
                                {"sawtooth"},
                                {"triangle"},
                                {"cosine"}};

static bool skip(const char **at, char wanted) {
    bool found = **at == wanted;
    *at += found;
    return found;
}

/* Reads digits, with a point among them if that is allowed, whatever the locale. NaN if none. */
static double read_number(const char **at, bool fraction) {
    double digits = 0, unit = 1;
    if (!isdigit((unsigned char)**at))
        return NAN;
    while (isdigit((unsigned char)**at))
        digits = 10 * digits + (*(*at)++ - '0');
    for (bool more = fraction && skip(at, '.'); more && isdigit((unsigned char)**at); unit *= 10)
        digits = 10 * digits + (*(*at)++ - '0');
    return digits / unit;
}

static rc_status add_task(rc_arena *arena, rc_benchmark task, const char *top, int top_length,
                          size_t *room, rc_benchmarks *tasks) {
    const char *name = families[task.family].name;
    if (tasks->count == RC_MOST_TASKS)
        return RC_FAIL(RC_ERROR_LIMIT, "there are more tasks than the limit of %d", RC_MOST_TASKS);
    if (task.family == RC_TASK_NARMA)
        snprintf(task.name, sizeof task.name, "%s%zu%.*s", name, task.order, top_length, top);
    else if (families[task.family].most)
        snprintf(task.name, sizeof task.name, "%s:%zu", name, task.order);
    else
        snprintf(task.name, sizeof task.name, "%s", name);
    RC_GROW(arena, tasks->list, *room, tasks->count + 1);
    tasks->list[tasks->count++] = task;
    return RC_SUCCESS;
}

static rc_status parse_task(rc_arena *arena, const char *item, int length, size_t *room,
                            rc_benchmarks *tasks) {
    rc_benchmark task = {0};
    while (task.family < RC_TASK_FAMILIES &&
           strncasecmp(item, families[task.family].name, strlen(families[task.family].name)) != 0)
        task.family++;
    if (task.family == RC_TASK_FAMILIES)
        return RC_FAIL(RC_ERROR_ARGUMENT,
                       "there is no task '%.*s'. There are narmaN, parity:K, recall:K, predict:K, "
                       "square, sawtooth, triangle, cosine and harmonic:K",
                       length, item);
    const char *name = families[task.family].name, *at = item + strlen(name);
    size_t least = families[task.family].least, most = families[task.family].most;
    double first = 0, last = 0;
    if (most) {
        if (!skip(&at, ':') && task.family == RC_TASK_NARMA)
            skip(&at, '-');
        first = read_number(&at, false);
        last = skip(&at, '-') ? read_number(&at, false) : first;
    }
    const char *top = at;
    bool ranged = task.family == RC_TASK_NARMA && skip(&at, ':');
    task.top = ranged ? read_number(&at, true) : 0;
    if (ranged && !(task.top > 0 && task.top <= 1))
        return RC_FAIL(RC_ERROR_ARGUMENT, "task '%.*s': the top of the range must be in (0, 1]",
                       length, item);
    if (!most && at != item + length)
        return RC_FAIL(RC_ERROR_ARGUMENT, "task '%.*s': %s takes no number", length, item, name);
    if (at != item + length || !(first >= least && last >= first && last <= most))
        return RC_FAIL(RC_ERROR_ARGUMENT,
                       "task '%.*s': %s takes a number from %zu to %zu, or a range, as in %s:2 or "
                       "%s:2-5",
                       length, item, name, least, most, name, name);
    for (task.order = (size_t)first; task.order <= (size_t)last; task.order++)
        RC_TRY(add_task(arena, task, top, (int)(at - top), room, tasks));
    return RC_SUCCESS;
}

rc_status rc_parse_tasks(rc_arena *arena, const char *text, rc_benchmarks *tasks) {
    size_t room = 0;
    *tasks = (rc_benchmarks){0};
    do {
        text += strspn(text, " ");
        size_t length = strcspn(text, ", ");
        RC_TRY(parse_task(arena, text, (int)rc_min(length, RC_TASK_NAME), &room, tasks));
        text += length + strspn(text + length, " ");
    } while (skip(&text, ',') || *text);
    return RC_SUCCESS;
}

/* An unbroken stretch of the input. */
typedef struct {
    size_t first, rows;
    const double *values, *unit; /* as recorded; mapped to [0, 1] */
    double mean;                 /* of `unit` over all stretches */
    rc_sine sine;
} stretch;

/* Atiya and Parlos (2000); with a tanh, Rodan and Tino (2011). `past` holds y[t - 1], y[t - 2] and
 * so on; `now` is u[t], and `then` u[t - order + 1]. */
static double step_narma(const rc_benchmark *task, double *past, double now, double then) {
    double y = 0.3 * past[0] + 0.05 * past[0] * rc_sum(past, task->order) + 1.5 * then * now;
    if (task->order == 2)
        y = 0.4 * past[0] + 0.4 * past[0] * past[1] + 0.6 * now * now * now + 0.1;
    else
        y = task->order > PLAIN_NARMA && task->top == 0 ? tanh(y + 0.01) : y + 0.1;
    memmove(past + 1, past, (task->order - 1) * sizeof *past);
    past[0] = y;
    return y;
}

static rc_status fill_narma(const rc_benchmark *task, const stretch *in, double *target) {
    double top = task->top > 0 ? task->top : narma_top, past[MOST_NARMA] = {0};
    double mean = top * in->mean;
    for (size_t t = 0; t < NARMA_LEAD_IN * task->order && past[0] < narma_escape; t++)
        step_narma(task, past, mean, mean);
    for (size_t t = 0; t < in->rows; t++) {
        double then = t + 1 >= task->order ? top * in->unit[t + 1 - task->order] : mean;
        double y = step_narma(task, past, top * in->unit[t], then);
        if (!(y < narma_escape))
            return RC_FAIL(RC_ERROR_DATA,
                           "the series of %s diverges by step %zu, with the input mapped to "
                           "[0, %g]. A smaller range may keep it finite, as in narma%zu:%g",
                           task->name, in->first + t, top, task->order, 0.4 * top);
        if (t >= NARMA_SETTLING * task->order)
            target[t] = y;
    }
    return RC_SUCCESS;
}

static void fill_parity(size_t bits, const stretch *in, double *target) {
    bool odd = false;
    for (size_t t = 0; t < in->rows; t++) {
        odd ^= (in->unit[t] > 0.5) ^ (t >= bits && in->unit[t - bits] > 0.5);
        if (t + 1 >= bits)
            target[t] = odd;
    }
}

/* From -1 to 1. All but the cosine rise through 0 where the sine does. */
static double waveform(const rc_benchmark *task, rc_sine sine, size_t t) {
    double cycles = sine.start + sine.rate * t, late = cycles + edge_margin * sine.rate;
    switch (task->family) {
    case RC_TASK_SQUARE:
        return late - floor(late) < 0.5 ? 1 : -1;
    case RC_TASK_SAWTOOTH:
        return 2 * (cycles - floor(late + 0.5));
    case RC_TASK_TRIANGLE:
        return 1 - 4 * fabs(remainder(cycles - 0.25, 1));
    case RC_TASK_COSINE:
        return cos(2 * M_PI * cycles);
    default:
        return sin(2 * M_PI * task->order * cycles);
    }
}

static rc_status fill_waveform(const rc_benchmark *task, stretch *in, double *target) {
    if (in->sine.rate == 0)
        RC_TRY(rc_fit_sine(in->unit, in->rows, &in->sine));
    if (2 * task->order * in->sine.rate >= 1 - edge_margin)
        return RC_FAIL(RC_ERROR_DATA, "%s is too fast for a sine of %.3g rows a cycle", task->name,
                       1 / in->sine.rate);
    for (size_t t = 0; !isnan(in->sine.rate) && t < in->rows; t++)
        target[t] = waveform(task, in->sine, t);
    return RC_SUCCESS;
}

static rc_status fill_target(const rc_benchmark *task, stretch *in, double *target) {
    size_t lag = task->order;
    if (task->family == RC_TASK_NARMA)
        return fill_narma(task, in, target);
    if (task->family >= RC_TASK_HARMONIC)
        return fill_waveform(task, in, target);
    if (task->family == RC_TASK_PARITY)
        fill_parity(task->order, in, target);
    else if (lag < in->rows && task->family == RC_TASK_RECALL)
        memcpy(target + lag, in->values, (in->rows - lag) * sizeof *target);
    else if (lag < in->rows)
        memcpy(target, in->values + lag, (in->rows - lag) * sizeof *target);
    return RC_SUCCESS;
}

rc_status rc_make_targets(const rc_recording *r, rc_benchmarks tasks, rc_buffer targets) {
    const double *values = r->input->series;
    double low = INFINITY, high = -INFINITY, *unit;
    RC_TAKE(r->arena, unit, targets.rows, 1);
    for (rc_tile row = {0}; rc_next_tile(r->whole, 1, &row);) {
        low = fmin(low, values[row.first]);
        high = fmax(high, values[row.first]);
    }
    for (rc_tile row = {0}; rc_next_tile(r->whole, 1, &row);)
        unit[row.first] = (values[row.first] - low) / (high - low);
    double mean = rc_sum(unit, targets.rows) / rc_rows_total(r->whole);
    bool cycles = false;
    for (const rc_span *span = r->whole.spans; span < r->whole.spans + r->whole.count; span++) {
        size_t first = span->first;
        stretch in = {first, span->end - first, values + first, unit + first, mean};
        for (size_t k = 0; k < tasks.count; k++)
            RC_TRY(fill_target(&tasks.list[k], &in, &RC_AT(targets, first, k)));
        cycles |= !isnan(in.sine.rate);
    }
    if (!cycles)
        return RC_FAIL(RC_ERROR_DATA,
                       "the waveform tasks need a sine of two cycles or more as the input");
    return RC_SUCCESS;
}
