/* With Q the whitened states and y a centred target, R^2 = |Q^T y|^2 / |y|^2 (Gonon, Grigoryeva
 * and Ortega 2020, Lemma 3.2). In the sample it is too high, because the readout also fits a share
 * of the true residual. That share is rank / rows if the residual is white. It is more where the
 * residual is correlated like the states, as under correlated input, and less where the readout has
 * taken the states' own frequencies out of it, as in a slow system.
 *
 * So rank / rows is taken off, and a jackknife removes what is left of the bias in 1 / rows: each
 * of some long groups of rows is left out in turn (Quenouille 1956; Kuensch 1989). How far a group
 * moves R^2 adds across targets, so it gives the standard error of a total too. */
#include "regress/regression.h"

#include "base/parallel.h"

#include <math.h>
#include <string.h>

enum {
    BLOCK = 96 /* targets in an item */
};

rc_status rc_moments_take(rc_arena *arena, const rc_whitening *w, size_t targets, rc_moments *m) {
    m->targets = targets;
    RC_TAKE(arena, m->products, w->group_count * targets, w->frame.source.columns);
    RC_TAKE(arena, m->sums, w->group_count, targets);
    RC_TAKE(arena, m->squares, w->group_count, targets);
    return RC_SUCCESS;
}

size_t rc_regression_groups(size_t rows, size_t states, size_t targets) {
    size_t least =
        rows > 2 * states ? 8 : RC_MOST_GROUPS; /* the others must outnumber the states */
    return rc_min(rc_clamp(rows / (8 * (targets + states)), least, RC_MOST_GROUPS), rows);
}

typedef struct {
    const rc_whitening *w;
    const rc_moments *m;
    bool centred;
    rc_regression *out;
    double *work;
} readout_pass;

/* The moments of a block of targets over some rows. */
typedef struct {
    size_t targets;
    double rows, *products, sums[BLOCK], squares[BLOCK];
} block;

static void add_group(const readout_pass *pass, size_t first, size_t g, double sign, block *b) {
    size_t n = pass->w->frame.source.columns, at = g * pass->m->targets + first;
    b->rows += sign * (double)rc_rows_total(pass->w->groups[g]);
    for (size_t i = 0; i < b->targets * n; i++)
        b->products[i] += sign * pass->m->products[at * n + i];
    for (size_t k = 0; k < b->targets; k++) {
        b->sums[k] += sign * pass->m->sums[at + k];
        b->squares[k] += sign * pass->m->squares[at + k];
    }
}

/* Fits a block, whose products it spoils, in the basis (frame - mean) map of its rows. */
static void fit(const readout_pass *pass, const block *b, const double *mean, rc_array map,
                double *coordinates, double *norms, double *raw) {
    size_t n = map.rows, rank = map.columns;
    for (size_t k = 0; k < b->targets; k++)
        for (size_t i = 0; i < n; i++)
            b->products[k * n + i] -= b->sums[k] * mean[i];
    memset(coordinates, 0, b->targets * rank * sizeof *coordinates);
    rc_multiply(rc_row_major_buffer(coordinates, b->targets, rank),
                rc_row_major(b->products, b->targets, n), map);
    for (size_t k = 0; k < b->targets; k++, coordinates += rank) {
        double norm = b->squares[k] - (pass->centred ? b->sums[k] * b->sums[k] / b->rows : 0);
        norms[k] = norm > 1e-12 * b->squares[k] ? norm : 0;
        raw[k] = norms[k] > 0 ? fmin(rc_dot(coordinates, coordinates, rank) / norm, 1) : 0;
    }
}

static double white_floor(size_t rank, double rows, bool centred) {
    return fmin((double)rank / fmax(rows - centred, 1), 0.99);
}

static void leave_out(const readout_pass *pass, size_t first, size_t g, const block *all,
                      double *work) {
    rc_regression *out = pass->out;
    size_t n = pass->w->frame.source.columns;
    const double *map = pass->w->left_out + g * (n + 1) * (n + 1);
    double norms[BLOCK], raw[BLOCK];
    block rest = *all;
    rest.products = memcpy(work, all->products, all->targets * n * sizeof *work);
    add_group(pass, first, g, -1, &rest);
    fit(pass, &rest, map + n * n, rc_row_major(map, n, n), work + all->targets * n, norms, raw);
    double kept = rest.rows / all->rows,
           floor = white_floor(pass->w->rank, rest.rows, pass->centred);
    for (size_t i = 0, k = first; i < all->targets; i++, k++)
        if (norms[i] > 1e-9 * out->norms[k] && out->norms[k] > 0) {
            double move =
                kept * (rc_corrected(out->raw[k], out->floor) - rc_corrected(raw[i], floor));
            out->corrected[k] += move;
            out->influences[k * out->groups + g] = move * (1 - out->floor);
        }
}

static void do_block(void *context, const rc_task *task) {
    const readout_pass *pass = context;
    const rc_whitening *w = pass->w;
    rc_regression *out = pass->out;
    size_t first = task->item * BLOCK, n = w->frame.source.columns;
    size_t size = rc_min(BLOCK, pass->m->targets) * n;
    double *work = pass->work + task->worker * 3 * size;
    block all = {rc_min(BLOCK, pass->m->targets - first), 0, memset(work, 0, size * sizeof *work)};
    for (size_t g = 0; g < w->group_count; g++)
        add_group(pass, first, g, 1, &all);
    block copy = all;
    copy.products = memcpy(work + size, work, size * sizeof *work);
    fit(pass, &copy, w->mean, rc_row_major(w->map, n, w->rank), out->coordinates + first * w->rank,
        out->norms + first, out->raw + first);
    for (size_t i = 0, k = first; i < all.targets; i++, k++) {
        out->means[k] = pass->centred ? all.sums[i] / all.rows : 0;
        out->corrected[k] = out->norms[k] > 0 ? rc_corrected(out->raw[k], out->floor) : 0;
    }
    for (size_t g = 0; g < out->groups && out->groups > 1; g++)
        leave_out(pass, first, g, &all, work + size);
}

void rc_measure_floor(rc_regression *fit, size_t targets) {
    double bias = 0, residual = 0;
    for (size_t k = 0; k < targets; k++) {
        bias += fit->raw[k] - fit->corrected[k];
        residual += 1 - fit->corrected[k];
    }
    if (residual > 1e-6 * (double)targets)
        fit->floor = fmin(fmax(bias / residual, fit->floor / 10), 0.95);
}

/* An unrelated target's R^2 is a chi-squared mixture. Its variance from group to group is four
 * times itself times a typical weight of that mixture, which is floor / freedom. The weakest
 * targets tell that weight best. */
static void measure_freedom(rc_regression *fit, size_t targets) {
    double variance = 0, signal = 0;
    for (size_t k = 0; k < targets; k++) {
        double weight = pow(fit->floor / (fit->floor + fit->raw[k]), 2);
        variance +=
            weight * pow(rc_standard_error(fit->influences + k * fit->groups, fit->groups), 2);
        signal += weight * 4 * fit->raw[k] * pow(1 - fit->raw[k], 2);
    }
    if (variance > 0)
        fit->freedom = fmin(fmax(fit->floor * signal / variance, 1), fit->freedom);
}

rc_status rc_regression_start(rc_arena *arena, const rc_whitening *w, size_t targets, bool centred,
                              const rc_options *options, rc_regression *out) {
    *out =
        (rc_regression){.groups = options->estimator == RC_ESTIMATOR_HELD_OUT ? 1 : w->group_count,
                        .corrects = options->estimator == RC_ESTIMATOR_CORRECTED,
                        .floor = white_floor(w->rank, (double)w->rows, centred),
                        .freedom = fmax((double)w->rank, 1)};
    RC_TAKE(arena, out->raw, targets, 1);
    RC_TAKE(arena, out->corrected, targets, 1);
    return RC_SUCCESS;
}

rc_status rc_regress(rc_arena *arena, rc_whitening *w, const rc_moments *m, bool centred,
                     bool white, const rc_options *options, rc_regression *out) {
    size_t targets = m->targets, n = w->frame.source.columns, items = rc_divide_up(targets, BLOCK);
    size_t workers = rc_workers(options, items, (double)targets * n * n * w->group_count);
    readout_pass pass = {w, m, centred, out};
    RC_TRY(rc_regression_start(arena, w, targets, centred, options, out));
    RC_TAKE(arena, out->coordinates, targets, w->rank);
    RC_TAKE(arena, out->means, targets, 1);
    RC_TAKE(arena, out->norms, targets, 1);
    RC_TAKE(arena, out->influences, targets, out->groups);
    RC_TAKE(arena, pass.work, workers * 3 * rc_min(BLOCK, targets), n);
    if (out->groups > 1)
        RC_TRY(rc_whiten_without_each(arena, w, centred));
    RC_TRY(rc_parallel(options, "fitting readouts", workers, items, do_block, &pass));
    if (!white && w->rank) {
        rc_measure_floor(out, targets);
        measure_freedom(out, targets);
    }
    return RC_SUCCESS;
}

double rc_standard_error(const double *shares, size_t count) {
    double mean = 0, squares = 0;
    for (size_t g = 0; g < count; g++)
        mean += shares[g] / (double)count;
    for (size_t g = 0; g < count; g++)
        squares += (shares[g] - mean) * (shares[g] - mean);
    return count > 1 ? sqrt(squares * (double)count / (double)(count - 1)) : 0;
}
