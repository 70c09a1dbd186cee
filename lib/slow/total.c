/* A sum over lags cannot see past a third of the rows, and its error grows with the time constants.
 * So the regression is turned round: the states are fitted by filters of the input (reverse.c), and
 * the total follows from that model (judge.c). This file chooses the filters.
 *
 * They are some taps, a ladder of real poles, and the poles that the states show. Unless those are
 * exact, each gets a companion that decays faster, so that the two span its neighbourhood, and they
 * are also found from stacked rows, and once more from a first fit, which has no noise in it. */
#include "slow/total.h"

#include "kernels/targets.h"
#include "regress/whiten.h"
#include "slow/judge.h"
#include "slow/poles.h"

#include <float.h>

enum {
    TAPS = 16,
    EXACT_ROWS = 16384,
    MOST_STATES = 400,
    MOST_FILTERS = 800,
    MOST_VALUES = 12000000, /* rows times filters and states; a few such matrices are held */
    FIRST_RUNG = 4,         /* the shortest time constant of the ladder */
    LAST_RUNG = 12          /* the rows over its longest */
};

/* Of the decay rates, from one rung to the next and from a pole to its companion. */
static const double step_ratio = 3;

/* How many roundings a stored state may have gathered. */
static const double roundings = 10;

/* Poles below this are close enough to their neighbours, and to the taps, to need no companion. */
static const double lone_pole = 0.8;

typedef struct {
    rc_algebra al;
    const rc_recording *recording;
    rc_rows rows;
    rc_array states, input; /* with unit variance */
    rc_poles own, best, next, all;
    double rounding; /* of the weakest whitened direction */
    bool exact;
    size_t taps;
} filter_choice;

/* Each input counts once: the residuals of its repeats are not independent. */
static rc_status choose_rows(filter_choice *choice) {
    const rc_recording *r = choice->recording;
    rc_arena *arena = choice->al.arena;
    rc_recording once = *r;
    bool *seen;
    choice->rows = r->usable;
    if (!r->independent.places)
        return RC_SUCCESS;
    once.arena = arena;
    RC_TAKE(arena, once.marks, r->states.rows, 1);
    RC_TAKE(arena, seen, r->independent.distinct->rows, 1);
    for (size_t t = 0; t < r->states.rows; t++)
        once.marks[t] = r->marks[t] | RC_MARK_STATES;
    for (rc_tile row = {0}; rc_next_tile(r->usable, 1, &row);
         seen[r->independent.places[row.first]] = true)
        once.marks[row.first] = seen[r->independent.places[row.first]] ? RC_MARK_STATES : 0;
    RC_TRY(rc_list_usable(&once));
    choice->rows = once.usable;
    return RC_SUCCESS;
}

static rc_status standardise(filter_choice *choice) {
    const rc_recording *r = choice->recording;
    rc_whitening w;
    rc_buffer stored, input = rc_zeros(&choice->al, r->centred.rows, r->centred.columns);
    RC_TRY(choice->al.status);
    RC_TRY(rc_whiten_rows(choice->al.arena, r->states, choice->rows, true, r->options, &w));
    RC_TRY(rc_store_whitened(choice->al.arena, &w, r->options, &stored));
    for (size_t i = 0; i < stored.rows * stored.columns; i++)
        stored.data[i] *= sqrt((double)w.rows);
    choice->rounding = roundings * DBL_EPSILON * w.condition;
    choice->states = rc_columns(rc_readable(stored), RC_COLUMN_STATES, RC_COLUMN_STATES + w.rank);
    for (size_t c = 0; c < input.columns; c++) {
        const double *series = &RC_AT(r->centred, 0, c);
        double gain = sqrt(rc_rows_total(r->whole) / rc_dot(series, series, input.rows));
        for (size_t t = 0; t < input.rows; t++)
            RC_AT(input, t, c) = gain * series[t];
    }
    choice->input = rc_readable(input);
    return RC_SUCCESS;
}

/* Whether the filters and their free responses leave the states half of the rows. */
static bool is_affordable(const filter_choice *choice, size_t order) {
    size_t rows = rc_rows_total(choice->rows), filters = order * choice->input.columns, pieces = 0;
    for (size_t i = 0; i < choice->rows.count; i++)
        pieces += !i || choice->rows.spans[i].trial_first != choice->rows.spans[i - 1].trial_first;
    return filters <= MOST_FILTERS &&
           2 * (filters + pieces * order + choice->states.columns) <= rows;
}

/* False if not even the states' own poles are affordable. */
static bool choose_poles(filter_choice *choice) {
    size_t rows = rc_rows_total(choice->rows);
    double longest = (double)rows / LAST_RUNG;
    for (int rich = !choice->exact; rich >= 0; rich--) {
        choice->all = choice->own;
        for (size_t i = 0; rich && i < choice->own.count; i++)
            if (cabs(choice->own.values[i]) > lone_pole)
                rc_add_pole(&choice->all, choice->own.values[i] *
                                              pow(cabs(choice->own.values[i]), step_ratio - 1));
        for (int rung = 0; !choice->exact && FIRST_RUNG * pow(step_ratio, rung) <= longest; rung++)
            rc_add_pole(&choice->all, exp(-1 / (FIRST_RUNG * pow(step_ratio, rung))));
        for (size_t k = 0; k < (rich ? choice->taps : choice->taps / 4); k++)
            rc_add_pole(&choice->all, 0);
        if (is_affordable(choice, choice->all.order))
            return true;
    }
    return false;
}

/* False if too little of the rows lies in pieces that are long enough. */
static bool make_design(filter_choice *choice, rc_design *design) {
    size_t rows =
        rc_min(rc_rows_total(choice->rows),
               MOST_VALUES / (choice->all.order * choice->input.columns + choice->states.columns));
    rc_rows used = {0};
    if (!choice->al.status)
        choice->al.status = rc_slice_rows(choice->al.arena, choice->rows, 0, rows, &used);
    *design = rc_make_design(&choice->al, choice->recording, choice->states, used, &choice->all);
    return !choice->al.status && 3 * design->pieces.rows > 2 * rows;
}

/* Within the directions that are signal, the fit is a linear system. Its transition matrix is that
 * of the bank, projected on them. Poles that never decay are kept, since the fit holds nothing
 * undriven. */
static void project_poles(filter_choice *choice, const rc_design *d, const rc_reverse *fit) {
    rc_algebra *al = &choice->al;
    rc_array fitted = rc_cross(al, fit->weights, fit->weights);
    rc_array noise = rc_cross(al, rc_readable(fit->residual), rc_readable(fit->residual));
    double ratio = rc_signal_ratio(choice->states.columns, fit->weights.rows);
    double chance = (double)fit->weights.rows / d->pieces.rows;
    rc_spectrum shares =
        rc_diagonalise(al, fitted, rc_unit_basis(al, rc_add_scaled(al, fitted, chance, noise)));
    rc_array sure =
        rc_columns(shares.vectors, rc_count_below(shares, ratio / (1 + ratio)), SIZE_MAX);
    rc_array weights = rc_matmul(al, fit->basis, rc_matmul(al, fit->weights, sure));
    weights =
        rc_transposed(rc_matmul(al, weights, rc_unit_basis(al, rc_cross(al, weights, weights))));
    rc_array transition = rc_readable(rc_zeros(al, sure.columns, sure.columns));
    for (size_t c = 0, order = d->bank.order; c < choice->input.columns; c++) {
        rc_array own = rc_transposed(rc_columns(weights, c * order, (c + 1) * order));
        transition = rc_add_scaled(al, transition, 1, rc_in_basis(al, d->bank.transition, own));
    }
    size_t count = choice->own.count;
    choice->own.count = choice->own.order = 0;
    for (size_t i = 0; i < count; i++)
        if (rc_is_undamped(choice->own.values[i], d->pieces.rows))
            rc_add_pole(&choice->own, choice->own.values[i]);
    rc_add_eigenvalues(al, transition, RC_LEAST_POLE, d->pieces.rows, &choice->own);
}

/* Fits with the poles in `own`. If they leave less variance for each degree of freedom than the
 * `least` so far, they become the best, and `next` holds those that their fit shows. */
static void try_poles(filter_choice *choice, double *least) {
    rc_arena mark = *choice->al.arena;
    rc_design d;
    if (choose_poles(choice) && make_design(choice, &d)) {
        rc_reverse fit = rc_fit_reverse(&choice->al, &d, choice->input, false);
        double freedom =
            (double)d.pieces.rows - (double)(d.pieces.count * d.free.columns + fit.weights.rows);
        double variance = rc_inner(rc_readable(fit.residual), rc_readable(fit.residual)) / freedom;
        if (variance < *least) {
            *least = variance;
            choice->best = choice->own;
            project_poles(choice, &d, &fit);
            choice->next = choice->own;
        }
    }
    rc_arena_rewind(choice->al.arena, mark);
}

static void refine_poles(filter_choice *choice) {
    double least = INFINITY;
    choice->best = choice->next = choice->own;
    try_poles(choice, &least);
    choice->own.count = choice->own.order = 0;
    if (rc_add_stacked_poles(&choice->al, choice->states, choice->input, choice->rows,
                             &choice->own))
        try_poles(choice, &least);
    choice->own = choice->next;
    try_poles(choice, &least);
    choice->own = choice->best;
}

static bool are_undamped(const rc_poles *poles, size_t rows) {
    size_t count = 0;
    for (size_t i = 0; i < poles->count; i++)
        count += rc_is_undamped(poles->values[i], rows);
    return count && count == poles->count;
}

static rc_status estimate(filter_choice *choice, bool only_exact, rc_total *total) {
    const rc_options *options = choice->recording->options;
    RC_TRY(choose_rows(choice));
    if (only_exact) /* then few rows are as good as many */
        RC_TRY(rc_slice_rows(choice->al.arena, choice->rows, 0, EXACT_ROWS, &choice->rows));
    if (choice->recording->states.columns > MOST_STATES ||
        rc_rows_total(choice->rows) < 4 * choice->recording->states.columns + TAPS)
        return RC_SUCCESS;
    RC_TRY(standardise(choice));
    if (!choice->states.columns)
        return RC_SUCCESS;
    rc_arena mark = *choice->al.arena;
    choice->exact = rc_add_first_poles(&choice->al, choice->states, choice->input, choice->rows,
                                       choice->rounding, &choice->own);
    rc_arena_rewind(choice->al.arena, mark);
    if (only_exact && !choice->exact)
        return choice->al.status;
    if (!choice->exact)
        refine_poles(choice);
    /* If the residual shows the input within reach of more taps, a second fit gets them. */
    for (int fits = 0; fits < 2 && !choice->al.status && choose_poles(choice); fits++) {
        rc_design design;
        rc_arena_rewind(choice->al.arena, mark);
        RC_TRY(rc_report(options, "fitting slow states", (fits + 1) / 3.0));
        if (!make_design(choice, &design))
            break;
        rc_verdict verdict = rc_judge_design(&choice->al, choice->recording, &design, choice->input,
                                             are_undamped(&choice->own, design.pieces.rows));
        if (!choice->al.status &&
            !(total->high - total->low < verdict.total.high - verdict.total.low))
            *total = verdict.total;
        choice->taps += verdict.missed_lags;
        if (!verdict.missed_lags || choice->exact ||
            !is_affordable(choice, choice->all.order + verdict.missed_lags))
            break;
    }
    return choice->al.status == RC_ERROR_ILL_CONDITIONED ? RC_SUCCESS : choice->al.status;
}

rc_status rc_slow_memory(const rc_recording *r, bool only_exact, rc_total *total) {
    rc_arena arena = {0};
    filter_choice *choice;
    *total = (rc_total){NAN, NAN, NAN, NAN};
    RC_TAKE(&arena, choice, 1, 1);
    choice->al.arena = &arena;
    choice->recording = r;
    choice->taps = TAPS;
    rc_status status = estimate(choice, only_exact, total);
    rc_arena_free(&arena);
    return status;
}
