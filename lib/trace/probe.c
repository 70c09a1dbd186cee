#include "trace/probe.h"

#include "kernels/multiply.h"
#include "trace/signal.h"

#include <string.h>

enum {
    MOST_STEPS = 4096,
    MOST_PAST = 8,      /* earlier symbols of a channel */
    STEPS_A_COLUMN = 16 /* so that the columns of the past explain little by chance */
};

/* The share of a column's square that must be new. That of a symbol is above the rounding of a text
 * file. The square of a bit has nothing new but its noise and glitches. */
static const double least_new = 1e-8, least_new_in_square = 0.02;

void rc_project_out(double *column, const double *basis, size_t columns, size_t count) {
    for (const double *other = basis; other < basis + columns * count; other += count) {
        double share = rc_dot(column, other, count);
        for (size_t i = 0; i < count; i++)
            column[i] -= share * other[i];
    }
}

static void fill_lagged(const rc_grid *grid, const rc_signal *symbols, size_t lag, double *column) {
    for (const rc_run *run = grid->runs; run < grid->runs + grid->count; run++)
        for (size_t n = 0; n < run->steps; n++)
            *column++ = n >= lag ? rc_sample(symbols, run->first_step + n - lag) : 0;
}

/* Makes the column after the first `columns` orthonormal to them. Returns 1, or 0 if they span it.
 */
static size_t admit(const rc_probe *p, size_t columns, double least) {
    size_t count = p->grid.steps;
    double *column = p->basis + columns * count;
    double before = rc_dot(column, column, count);
    rc_project_out(column, p->basis, columns, count);
    double after = rc_dot(column, column, count);
    if (after <= least * before)
        return 0;
    double scale = 1 / sqrt(after);
    for (size_t i = 0; i < count; i++)
        column[i] *= scale;
    return 1;
}

/* Adds a column for each signal, `lag` steps back, and returns how many columns there are then. */
static size_t admit_symbols(const rc_probe *p, const rc_signals *signals, size_t lag,
                            size_t columns) {
    for (size_t c = 0; c < signals->count; c++) {
        fill_lagged(&p->grid, &signals->each[c], lag, p->basis + columns * p->grid.steps);
        columns += admit(p, columns, least_new);
    }
    return columns;
}

/* Whether products of the last three symbols explain more than a twentieth of the first news,
 * beyond chance. Spoils the news, and works in two `spare` columns. */
static bool is_foreseeable(const rc_probe *p, const rc_signal *symbols, double *spare) {
    size_t count = p->grid.steps;
    size_t columns = p->past;
    double *news = spare;
    double *other = spare + count;
    memcpy(news, p->basis + p->past * count, count * sizeof *news);
    double explained = 0;
    for (size_t first = 1; first <= 3; first++)
        for (size_t second = first; second <= 3; second++) {
            double *product = p->basis + columns * count;
            fill_lagged(&p->grid, symbols, first, product);
            fill_lagged(&p->grid, symbols, second, other);
            for (size_t i = 0; i < count; i++)
                product[i] *= other[i];
            if (admit(p, columns, least_new)) {
                explained += pow(rc_dot(product, news, count), 2);
                columns++;
            }
        }
    return explained > 0.05 + 30 / (double)count;
}

/* One outlying step that meets one glitch in the states would pass for a response. So a column is
 * scaled down until no step has more than a third of a significant squared correlation. */
static void discount_outliers(double *column, size_t count) {
    double most = sqrt(RC_SIGNIFICANT / 3.0 / (double)count);
    double scale = fmin(most / rc_largest(column, count), 1);
    for (size_t i = 0; i < count; i++)
        column[i] *= scale;
}

static rc_status take_steps(rc_arena *arena, const rc_grid *grid, rc_probe *p) {
    rc_grid *own = &p->grid;
    *own = (rc_grid){grid->hold, grid->whole};
    RC_TAKE(arena, own->runs, rc_min(grid->count, MOST_STEPS), 1);
    for (size_t i = 0; i < grid->count && own->steps < MOST_STEPS; i++) {
        rc_run run = grid->runs[i];
        if (!run.steps)
            continue;
        p->spare = rc_max(p->spare, rc_max(rc_steps_to_end(grid, &run), run.steps) - run.steps);
        run.steps = rc_min(run.steps, MOST_STEPS - own->steps);
        own->runs[own->count++] = run;
        own->steps += run.steps;
    }
    return RC_SUCCESS;
}

rc_status rc_take_probe(rc_arena *arena, rc_array symbols, const rc_grid *grid, rc_probe *p) {
    enum {
        PRODUCTS = 6
    };
    *p = (rc_probe){0};
    RC_TRY(take_steps(arena, grid, p));
    size_t count = p->grid.steps;
    rc_signals signals = count ? rc_signals_of(symbols) : (rc_signals){0};
    if (!signals.count)
        return RC_SUCCESS;
    size_t lags = rc_clamp(count / (STEPS_A_COLUMN * signals.count), 1, MOST_PAST);
    size_t room = 1 + signals.count * (lags + 2) + PRODUCTS;
    RC_TAKE(arena, p->basis, count, room + 2);
    for (size_t i = 0; i < count; i++)
        p->basis[i] = 1;
    size_t columns = admit(p, 0, 0);
    for (size_t lag = lags; lag; lag--)
        columns = admit_symbols(p, &signals, lag, columns);
    p->past = columns;
    if (admit_symbols(p, &signals, 0, columns) > columns)
        p->foreseeable = is_foreseeable(p, signals.each, p->basis + room * count);
    columns = admit_symbols(p, &signals, 0, columns);
    /* The squares of the news, not of the symbols, which the earlier ones would foretell. */
    for (size_t k = p->past, end = p->foreseeable ? 0 : columns; k < end; k++) {
        for (size_t i = 0; i < count; i++)
            p->basis[columns * count + i] = p->basis[k * count + i] * p->basis[k * count + i];
        columns += admit(p, columns, least_new_in_square);
    }
    p->news = columns - p->past;
    for (size_t k = p->past; k < columns; k++)
        discount_outliers(p->basis + k * count, count);
    return RC_SUCCESS;
}
