#include "trace/probe.h"

#include "kernels/multiply.h"
#include "trace/signal.h"

enum {
    MOST_STEPS = 4096,
    MOST_PAST = 8,       /* earlier symbols of a channel */
    STEPS_A_COLUMN = 16, /* so that the known columns explain little by chance */
};

void rc_project_out(double *column, const double *basis, size_t columns, size_t count) {
    for (const double *other = basis; other < basis + columns * count; other += count) {
        double share = rc_dot(column, other, count);
        for (size_t i = 0; i < count; i++)
            column[i] -= share * other[i];
    }
}

/* Writes a power of the symbols `lag` steps back as column `columns` of the basis. Returns 1, or 0
 * if the earlier columns span it, as they do the square of a bit. */
static size_t add_column(const rc_probe *p, const rc_grid *grid, const rc_signal *symbols,
                         size_t lag, int power, size_t columns) {
    const double least_new = 1e-8; /* of its square: above the rounding of a text file */
    double *column = p->basis + columns * p->count;
    const rc_run *run = grid->runs;
    for (size_t i = 0; i < p->count; i++) {
        while (i >= run->first_step + run->steps)
            run++;
        double value = i >= run->first_step + lag ? rc_sample(symbols, i - lag) : 0;
        column[i] = power == 0 ? 1 : power == 1 ? value : value * value;
    }
    double before = rc_dot(column, column, p->count);
    rc_project_out(column, p->basis, columns, p->count);
    double after = rc_dot(column, column, p->count);
    if (after <= least_new * before)
        return 0;
    double scale = 1 / sqrt(after);
    for (size_t i = 0; i < p->count; i++)
        column[i] *= scale;
    return 1;
}

rc_status rc_take_probe(rc_arena *arena, rc_array symbols, const rc_grid *grid, rc_probe *p) {
    *p = (rc_probe){.count = rc_min(grid->steps, MOST_STEPS)};
    rc_signals signals = rc_signals_of(symbols);
    if (!signals.count)
        return RC_SUCCESS;
    size_t past = rc_clamp(p->count / (2 * STEPS_A_COLUMN * signals.count), 1, MOST_PAST);
    RC_TAKE(arena, p->basis, p->count, 1 + 2 * signals.count * (past + 1));
    size_t columns = add_column(p, grid, signals.each, 0, 0, 0);
    for (size_t lag = past + 1; lag--;) {
        p->known = columns;
        for (int power = 1; power <= 2; power++)
            for (size_t c = 0; c < signals.count; c++)
                columns += add_column(p, grid, &signals.each[c], lag, power, columns);
    }
    p->news = columns - p->known;
    return RC_SUCCESS;
}
