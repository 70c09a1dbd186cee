/* With several input channels, a lag's capacity is tr(S^-1 C^T G^-1 C), where S and G are the
 * covariances of the input and of the states, and C is that between them. That is the sum of the
 * capacities for any orthogonal directions of the input. Gram-Schmidt makes those: each channel
 * loses what the earlier ones predict of it, and is dropped if that is all. A channel that they
 * predict by chance only is left as it is, and so keeps its law. */
#include "recording/channels.h"

#include "regress/chance.h"
#include "regress/gram.h"

#include <string.h>

/* That any independent channel is taken for dependent. */
static const double false_alarms = 1e-4;

/* On the threshold, for series that are smoother than their first correlation says. */
static const double caution = 2;

/* Channels that share this much of their variance are dependent, however slow they are. */
static const double surely_shared = 0.99;

/* A share of a channel's variance that is too small to change a capacity. */
static const double harmless = 1e-3;

/* What is left of a channel is the rounding of its values, in single precision or to five digits,
 * if it has less than this share of its variance. */
static const double rounding = 1e-8;

rc_status rc_check_varies(rc_array series, rc_rows rows, const char *name) {
    for (size_t c = 0; rows.count && c < series.columns; c++) {
        double first = RC_AT(series, rows.spans->first, c);
        bool varies = false;
        for (rc_tile row = {0}; !varies && rc_next_tile(rows, 1, &row);)
            varies = RC_AT(series, row.first, c) != first;
        if (!varies)
            return RC_FAIL(RC_ERROR_DATA,
                           "%s %zu is constant (%g), so it has no capacity to measure", name, c,
                           first);
    }
    return RC_SUCCESS;
}

rc_status rc_normalise(rc_arena *arena, rc_array series, rc_rows rows, rc_frame *frame,
                       rc_buffer *normal) {
    double *means;
    *normal = rc_column_major_buffer(NULL, series.rows, series.columns);
    RC_TRY(rc_frame_of(arena, series, &rows, 1, true, frame));
    RC_TAKE(arena, normal->data, series.rows, series.columns);
    RC_TAKE(arena, means, series.columns, 1);
    for (size_t c = 0; c < series.columns; c++) {
        double scale = frame->scale[c], shift = frame->shift[c] * scale;
        double *column = &RC_AT(*normal, 0, c);
        for (const rc_span *span = rows.spans; span < rows.spans + rows.count; span++)
            for (size_t t = span->first; t < span->end; t++)
                column[t] = RC_AT(series, t, c) * scale - shift;
        double rest = rc_sum(column, series.rows) / rc_rows_total(rows);
        for (const rc_span *span = rows.spans; span < rows.spans + rows.count; span++)
            for (size_t t = span->first; t < span->end; t++)
                column[t] -= rest;
        means[c] = (shift + rest) / scale;
        if (!isfinite(rc_dot(column, column, series.rows)))
            return RC_FAIL(RC_ERROR_DATA, "input channel %zu is too large to square", c);
    }
    frame->shift = means;
    return RC_SUCCESS;
}

/* Each hole in the input becomes a trial of its own. */
static rc_status cut_trials(const rc_recording *r, rc_input *input) {
    size_t room = 0;
    for (size_t i = 0; i < r->trials.count; i++)
        for (size_t t = r->trials.starts[i]; t < r->trials.starts[i + 1]; t++)
            if (t == r->trials.starts[i] || (r->marks[t] ^ r->marks[t - 1]) & RC_MARK_SERIES) {
                RC_GROW(r->arena, input->starts, room, input->trials + 2);
                input->starts[input->trials++] = t;
                input->starts[input->trials] = input->rows;
            }
    return RC_SUCCESS;
}

/* Whether `earlier` channels predict more of a channel than chance does. A series with correlation
 * rho from row to row has about rows (1 - rho^2) / (1 + rho^2) independent values. */
static bool is_predicted(const double *channel, size_t rows, double share, size_t earlier,
                         size_t tests) {
    double squares = rc_dot(channel, channel, rows);
    double rho = rc_dot(channel, channel + 1, rows - 1) / squares;
    double independent = rows * (1 - rho * rho) / (1 + rho * rho);
    double chance = rc_chi_squared_quantile((double)earlier, false_alarms / tests) / independent;
    return share > fmin(fmax(caution * chance, harmless), surely_shared);
}

/* Works in place, and returns the number of channels that are kept. */
static size_t orthogonalise(rc_buffer centred, const double *gram, double *factor, double *mixture,
                            size_t *origins, bool *changed) {
    size_t columns = centred.columns, rows = centred.rows, kept = 0;
    for (size_t c = 0; c < columns; c++) {
        /* Row `kept` of the Cholesky factor of the kept columns' products. */
        double *row = factor + kept * columns, *weights = mixture + c * columns;
        double *channel = &RC_AT(centred, 0, c), squares = gram[c * columns + c];
        for (size_t k = 0; k < kept; k++)
            row[k] = (gram[origins[k] * columns + c] - rc_dot(factor + k * columns, row, k)) /
                     factor[k * columns + k];
        double share = rc_dot(row, row, kept) / squares;
        if (kept && is_predicted(channel, rows, share, kept, columns)) {
            *changed = true;
            /* The regression on the earlier columns, and then on the channels made from them. */
            double *fitted = memcpy(factor + columns * columns, row, kept * sizeof *row);
            for (size_t k = kept; k--;) {
                fitted[k] /= factor[k * columns + k];
                for (size_t i = 0; i < k; i++)
                    fitted[i] -= factor[k * columns + i] * fitted[k];
                for (size_t i = 0; i <= k; i++)
                    weights[i] += fitted[k] * mixture[origins[k] * columns + i];
            }
            if (1 - share < rounding)
                continue;
            for (size_t k = 0; k < kept; k++)
                for (size_t t = 0; t < rows; t++)
                    channel[t] -= weights[k] * RC_AT(centred, t, k);
        }
        row[kept] = sqrt(squares * (1 - share));
        weights[kept] = 1;
        memmove(&RC_AT(centred, 0, kept), channel, rows * sizeof *channel);
        origins[kept++] = c;
    }
    return kept;
}

static rc_status separate(rc_recording *r, rc_buffer *centred, size_t *origins, bool *changed) {
    size_t columns = centred->columns;
    double *gram, *factor, *mixture;
    RC_TAKE(r->arena, mixture, columns, columns);
    r->mixture = (rc_array){mixture, columns, columns, (ptrdiff_t)columns, 1};
    if (columns == 1 || !rc_makes_repairs(r->options)) {
        for (size_t c = 0; c < columns; c++) {
            origins[c] = c;
            mixture[c * columns + c] = 1;
        }
        return RC_SUCCESS;
    }
    RC_TAKE(r->arena, gram, columns, columns);
    RC_TAKE(r->arena, factor, columns + 1, columns);
    rc_multiply_upper(rc_row_major_buffer(gram, columns, columns),
                      rc_transposed(rc_readable(*centred)), rc_readable(*centred));
    centred->columns = orthogonalise(*centred, gram, factor, mixture, origins, changed);
    r->mixture.columns = centred->columns;
    if (!*changed)
        return RC_SUCCESS;
    return rc_add_finding(r, (rc_finding){RC_FAULT_DEPENDENT, RC_SIDE_INPUT, 0, centred->rows, -1,
                                          (double)centred->columns});
}

/* A channel that was left as it is keeps its values exactly. */
static rc_status fill_series(const rc_recording *r, rc_input *input) {
    RC_TAKE(r->arena, input->series, input->rows, input->channels);
    for (size_t k = 0; k < input->channels; k++) {
        size_t c = r->origins[k];
        bool own = true;
        for (size_t i = 0; i < k; i++)
            own &= RC_AT(r->mixture, c, i) == 0;
        for (size_t t = 0; t < input->rows; t++)
            input->series[k * input->rows + t] =
                own && !(r->marks[t] & RC_MARK_SERIES)
                    ? RC_AT(r->series, t, c)
                    : r->frame.shift[c] + RC_AT(r->centred, t, k) / r->frame.scale[c];
    }
    return RC_SUCCESS;
}

rc_status rc_separate_channels(rc_recording *r) {
    rc_input *input;
    rc_buffer centred;
    size_t *origins;
    bool changed = false;
    RC_TAKE(r->arena, input, 1, 1);
    RC_TAKE(r->arena, origins, r->series.columns, 1);
    *input = (rc_input){.kind = RC_INPUT_RECORDING, .rows = r->series.rows};
    RC_TRY(cut_trials(r, input));
    if (!r->whole.count)
        return RC_FAIL(RC_ERROR_DATA, "the input has no values");
    RC_TRY(rc_check_varies(r->series, r->whole, "input channel"));
    RC_TRY(rc_normalise(r->arena, r->series, r->whole, &r->frame, &centred));
    RC_TRY(separate(r, &centred, origins, &changed));
    input->channels = centred.columns;
    r->input = input;
    r->origins = origins;
    r->centred = rc_readable(centred);
    bool packed = r->series.row_stride == 1 &&
                  (input->channels == 1 || r->series.column_stride == (ptrdiff_t)input->rows);
    if (changed || !packed || rc_rows_total(r->whole) < input->rows)
        return fill_series(r, input);
    input->series = (double *)r->series.data; /* only read, as in any input */
    return RC_SUCCESS;
}
