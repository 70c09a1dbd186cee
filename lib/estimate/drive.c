#include "estimate/drive.h"

#include "estimate/rhythms.h"
#include "estimate/search.h"
#include "estimate/sources.h"
#include "input/independence.h"
#include "input/polynomials.h"

#include <stdio.h>

static rc_status fit_basis(rc_drive *drive, rc_array sample, const rc_options *options) {
    size_t degrees = options->degrees ? options->degrees : RC_SEARCH_DEGREES;
    drive->tails = false;
    for (size_t c = 0; c < drive->channels; c++) {
        rc_basis family;
        RC_TRY(rc_fit_polynomials(&RC_AT(sample, 0, c), sample.rows, degrees, options,
                                  &drive->basis[c], &family));
        drive->family = c == 0 || family == drive->family ? family : RC_BASIS_AUTOMATIC;
        drive->tails |= rc_has_tails(&drive->basis[c], sample.rows);
    }
    return RC_SUCCESS;
}

static void tie_basis(rc_drive *drive, const double *series, size_t rows) {
    for (size_t c = 0; c < drive->channels; c++)
        drive->basis[c].series = series + c * rows;
}

/* The innovations of the distinct input, in a row. */
static rc_status sample_sources(rc_arena *arena, const rc_recording *r, const rc_sources *sources,
                                rc_array *sample) {
    size_t rows = r->input->rows, channels = r->input->channels, count = 0, *kept;
    const size_t *places = r->repeats.places;
    double *values;
    bool *seen;
    rc_rows valid;
    RC_TRY(rc_select_rows(arena, rc_trials_of(r->input), sources->lead, 0, &valid));
    RC_TAKE(arena, kept, rows, 1);
    RC_TAKE(arena, seen, rows, 1);
    for (rc_tile row = {0}; rc_next_tile(valid, 1, &row);) {
        if (r->marks[row.first] & RC_MARK_SERIES)
            continue;
        size_t place = places ? places[row.first] : row.first;
        if (!seen[place])
            kept[count++] = row.first;
        seen[place] = true;
    }
    RC_TAKE(arena, values, count, channels);
    for (size_t c = 0; c < channels; c++)
        for (size_t i = 0; i < count; i++)
            values[c * count + i] = sources->values[c * rows + kept[i]];
    *sample = rc_column_major(values, count, channels);
    return count ? RC_SUCCESS
                 : RC_FAIL(RC_ERROR_DATA, "it has too few rows to find its innovations");
}

/* A law that was declared is the input's, and says nothing of its innovations. Those of a steep
 * filter keep a slight correlation, which the joint fit takes out. */
static rc_status take_innovations(rc_arena *arena, const rc_recording *r, rc_drive *drive) {
    const double slight = 0.1;
    rc_options options = *r->options;
    rc_sources sources;
    rc_array sample;
    RC_TRY(rc_options_set_basis(&options, RC_BASIS_AUTOMATIC, 0, 0));
    RC_TRY(rc_find_sources(arena, r, &sources));
    RC_TRY(sample_sources(arena, r, &sources, &sample));
    RC_TRY(fit_basis(drive, sample, &options));
    rc_rows all = {&(rc_span){0, sample.rows, 0, sample.rows}, 1};
    rc_status status =
        rc_check_correlations(drive->basis, drive->channels, sample.rows, all, slight);
    RC_TRY(status == RC_ERROR_DATA ? RC_FAIL(status, "its innovations are not independent")
                                   : status);
    tie_basis(drive, sources.values, r->input->rows);
    drive->innovations = drive->tails = true;
    drive->lead = sources.lead;
    return RC_SUCCESS;
}

/* Repeats would count as evidence against the input's law and its independence, so both are judged
 * on the distinct input. */
static rc_status take_values(rc_arena *arena, const rc_recording *r, rc_drive *drive) {
    const rc_input *distinct = r->repeats.distinct;
    char fault[160], cause[80];
    rc_rows all;
    RC_TRY(rc_select_rows(arena, rc_trials_of(distinct), 0, 0, &all));
    RC_TRY(fit_basis(drive, rc_series_of(distinct), r->options));
    RC_TRY(rc_check_register(drive->basis, drive->channels, all, rc_product_reach(r->options)));
    RC_TRY(rc_slice_rows(arena, all, 0, r->independent.distinct->rows, &all));
    rc_status status = rc_check_correlations(drive->basis, drive->channels, distinct->rows, all, 0);
    tie_basis(drive, r->input->series, r->input->rows);
    if (status == RC_SUCCESS && rc_first_finding(r, RC_FAULT_DEPENDENT))
        drive->innovations = true; /* the examination has taken the channels apart */
    if (status != RC_ERROR_DATA)
        return status;
    snprintf(fault, sizeof fault, "%s", rc_error_message());
    status = take_innovations(arena, r, drive);
    if (status != RC_ERROR_DATA)
        return status;
    snprintf(cause, sizeof cause, "%s", rc_error_message());
    return RC_FAIL(
        RC_ERROR_DATA,
        "%s, and is no linear filter of independent values: %s. A chaotic or periodic "
        "drive has no IPC: measure the memory capacity, or that for targets of your own. "
        "Tokens need the categorical basis, and values held for several rows their hold",
        fault, cause);
}

/* The recording's series holds the tokens' scores, which tell the symbols apart as their ids do. */
static rc_status take_tokens(rc_arena *arena, const rc_recording *r, rc_drive *drive) {
    rc_tokens *tokens;
    rc_array scores;
    for (const rc_finding *f = r->findings; f && f < r->findings + r->finding_count; f++)
        if (f->kind == RC_FAULT_DEPENDENT ||
            (f->kind == RC_FAULT_LEVELS && f->side != RC_SIDE_STATES))
            return RC_FAIL(RC_ERROR_DATA, "the tokens are not independent: %s",
                           f->kind == RC_FAULT_LEVELS ? "their frequencies differ between trials"
                                                      : "their channels are correlated");
    RC_TRY(rc_read_tokens(arena, r->series, &tokens, &scores));
    for (size_t c = 0; c < drive->channels; c++) {
        drive->basis[c] = rc_classical_polynomials(RC_BASIS_LEGENDRE, 0.5, 0.5);
        drive->basis[c].degrees = 1;
    }
    tie_basis(drive, r->input->series, r->input->rows);
    drive->family = RC_BASIS_CATEGORICAL;
    drive->tokens = tokens;
    return RC_SUCCESS;
}

rc_status rc_find_drive(rc_arena *arena, const rc_recording *r, rc_drive *drive) {
    *drive = (rc_drive){.channels = r->input->channels};
    RC_TAKE(arena, drive->basis, drive->channels + 2 * RC_MOST_RHYTHMS, 1);
    return r->options->basis == RC_BASIS_CATEGORICAL ? take_tokens(arena, r, drive)
                                                     : take_values(arena, r, drive);
}
