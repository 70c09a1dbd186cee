/* What came before a piece is unknown, but can only add a free response of the bank to the
 * states. So those are projected out, which also takes care of any transient. */
#include "slow/reverse.h"

#include "kernels/cosine.h"
#include "linalg/dense.h"

#include <string.h>

static rc_status cut_pieces(rc_arena *arena, rc_rows rows, size_t least,
                            rc_pieces_of_rows *pieces) {
    rc_span *spans;
    RC_TAKE(arena, spans, rows.count, 1);
    RC_TAKE(arena, pieces->list, rows.count, 1);
    pieces->all = (rc_rows){spans, 0};
    for (size_t i = 0; i < rows.count;) {
        rc_rows piece = rc_rows_between(rows, rows.spans[i].first, rows.spans[i].trial_end);
        size_t length = rc_cosine_length(rc_rows_total(piece));
        i += piece.count;
        if (length < least)
            continue;
        RC_TRY(rc_slice_rows(arena, piece, 0, length, &piece));
        piece.spans = memcpy(spans + pieces->all.count, piece.spans, piece.count * sizeof *spans);
        pieces->all.count += piece.count;
        pieces->list[pieces->count++] = piece;
        pieces->rows += length;
    }
    return RC_SUCCESS;
}

/* Runs the bank through a piece, on series[t * step], or on an impulse if that is NULL, and
 * writes its states in the piece's rows. */
static void run(const rc_bank *bank, rc_rows piece, const double *series, ptrdiff_t step,
                rc_buffer to) {
    const double floor = 1e-100; /* keeps a decay from the slow arithmetic of subnormal numbers */
    double state[2 * RC_MOST_POLES] = {0};
    size_t start = piece.spans->first, t = start, row = 0;
    for (const rc_span *span = piece.spans; span < piece.spans + piece.count; span++)
        for (; t < span->end; t++) {
            rc_bank_step(bank, state,
                         series ? series[(ptrdiff_t)(t - start) * step] : floor + (t == start));
            for (size_t k = 0; t >= span->first && k < bank->order; k++)
                RC_AT(to, row, k) = state[k];
            row += t >= span->first;
        }
}

/* Takes out of a piece's rows their part along its free responses, and returns the coordinates. */
static rc_array project_out(rc_algebra *al, rc_array free, rc_buffer rows) {
    rc_array along = rc_cross(al, free, rc_readable(rows));
    rc_array opposite = rc_add_scaled(al, along, -2, along);
    if (!al->status)
        rc_multiply(rows, free, opposite);
    return along;
}

static void prepare_piece(rc_algebra *al, const rc_design *d, rc_rows piece, rc_array given,
                          rc_buffer free, rc_buffer states, rc_buffer undamped) {
    rc_buffer columns =
        rc_column_major_buffer(rc_zeros(al, free.rows, free.columns).data, free.rows, free.columns);
    if (al->status)
        return;
    run(&d->bank, piece, NULL, 0, rc_buffer_part(free, 0, 1, free.rows, d->bank.order));
    for (size_t t = 0; t < free.rows; t++)
        RC_AT(free, t, 0) = 1;
    rc_gather(rc_row_major_buffer(columns.data, free.columns, free.rows),
              &(rc_frame){.source = rc_transposed(rc_readable(free))}, 0, 0);
    al->status = rc_qr(columns.data, free.rows, free.columns, NULL);
    rc_gather(free, &(rc_frame){.source = rc_readable(columns)}, 0, 0);
    size_t row = 0;
    for (rc_tile tile = {0}; rc_next_tile(piece, SIZE_MAX, &tile); row += tile.count)
        rc_gather(rc_buffer_part(states, row, 0, tile.count, states.columns),
                  &(rc_frame){.source = given}, tile.first, 0);
    size_t lasting = rc_states_slower_than(&d->bank, (double)RC_UNDAMPED * d->pieces.rows);
    rc_array along =
        rc_columns(rc_transposed(project_out(al, rc_readable(free), states)), 1, 1 + lasting);
    if (!al->status)
        rc_multiply(undamped, along, rc_transposed(along));
}

static void gather_moments(rc_algebra *al, const rc_recording *r, rc_design *d) {
    size_t order = d->bank.order, size = order * r->centred.columns;
    rc_buffer covariance = rc_zeros(al, size, size), memory = rc_zeros(al, size, size);
    for (size_t c = 0; c < r->centred.columns && !al->status; c++) {
        rc_bank_moments own = rc_moments_under(al, &d->bank, r->innovations[c].reflections,
                                               r->innovations[c].order, r->options->lags);
        rc_copy(rc_buffer_part(covariance, c * order, c * order, own.memory.rows, order),
                own.covariance);
        rc_copy(rc_buffer_part(memory, c * order, c * order, own.memory.rows, order), own.memory);
    }
    d->covariance = rc_readable(covariance);
    d->memory = rc_readable(memory);
}

rc_design rc_make_design(rc_algebra *al, const rc_recording *r, rc_array given, rc_rows rows,
                         const rc_poles *poles) {
    rc_design d = {rc_make_bank(al, poles)};
    if (!al->status)
        al->status = cut_pieces(al->arena, rows, poles->order + poles->order / 2 + 2, &d.pieces);
    rc_buffer free = rc_zeros(al, d.pieces.rows, poles->order + 1);
    rc_buffer states = rc_zeros(al, d.pieces.rows, given.columns);
    rc_buffer undamped = rc_zeros(al, given.columns, given.columns);
    rc_arena mark = *al->arena;
    for (size_t i = 0, first = 0; i < d.pieces.count && !al->status; i++) {
        size_t count = rc_rows_total(d.pieces.list[i]);
        prepare_piece(al, &d, d.pieces.list[i], given,
                      rc_buffer_part(free, first, 0, count, free.columns),
                      rc_buffer_part(states, first, 0, count, states.columns), undamped);
        rc_arena_rewind(al->arena, mark);
        first += count;
    }
    d.free = rc_readable(free);
    d.states = rc_readable(states);
    d.undamped = rc_readable(undamped);
    gather_moments(al, r, &d);
    return d;
}

static void filter_input(rc_algebra *al, const rc_design *d, rc_array input, bool backwards,
                         rc_buffer to) {
    size_t order = d->bank.order;
    rc_arena mark = *al->arena;
    for (size_t i = 0, first = 0; i < d->pieces.count && !al->status; i++) {
        rc_rows piece = d->pieces.list[i];
        size_t count = rc_rows_total(piece);
        size_t start = backwards ? piece.spans[piece.count - 1].end - 1 : piece.spans->first;
        for (size_t c = 0; c < input.columns; c++)
            run(&d->bank, piece, &RC_AT(input, start, c), (backwards ? -1 : 1) * input.row_stride,
                rc_buffer_part(to, first, c * order, count, order));
        project_out(al, rc_part(d->free, first, 0, count, d->free.columns),
                    rc_buffer_part(to, first, 0, count, to.columns));
        rc_arena_rewind(al->arena, mark);
        first += count;
    }
}

/* Slow filters are nearly collinear in a short sample, so the fit is made twice, the second time to
 * the residual of the first. */
rc_reverse rc_fit_reverse(rc_algebra *al, const rc_design *d, rc_array input, bool backwards) {
    rc_buffer raw = rc_zeros(al, d->pieces.rows, d->covariance.rows);
    filter_input(al, d, input, backwards, raw);
    rc_array white = rc_unit_basis(al, rc_cross(al, rc_readable(raw), rc_readable(raw)));
    rc_spectrum spectrum = rc_diagonalise(al, d->covariance, white);
    rc_reverse fit = {spectrum.vectors, spectrum.values};
    fit.filters = rc_zeros(al, raw.rows, raw.columns);
    fit.residual = rc_zeros(al, raw.rows, d->states.columns);
    rc_multiply(fit.filters, rc_readable(raw), fit.basis);
    if (!al->status)
        rc_gather(fit.residual, &(rc_frame){.source = d->states}, 0, 0);
    fit.weights = project_out(al, rc_readable(fit.filters), fit.residual);
    fit.weights =
        rc_add_scaled(al, fit.weights, 1, project_out(al, rc_readable(fit.filters), fit.residual));
    return fit;
}

void rc_to_frequencies(rc_algebra *al, const rc_pieces_of_rows *pieces, rc_buffer matrix) {
    rc_arena mark = *al->arena;
    double *workspace = rc_zeros(al, pieces->rows, RC_COSINE_WORKSPACE).data;
    for (size_t i = 0, first = 0; i < pieces->count && !al->status; i++) {
        size_t count = rc_rows_total(pieces->list[i]);
        RC_KERNELS(rc_cosine)->transform(rc_buffer_part(matrix, first, 0, count, matrix.columns),
                                         workspace);
        first += count;
    }
    rc_arena_rewind(al->arena, mark);
}
