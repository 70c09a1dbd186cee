#include "recording/holes.h"

#include "recording/outliers.h"

enum {
    MISSING_PART = 5, /* one row in this many that lacks a value is too many to set aside */
    LONG_RUN = 8,     /* of equal rows; shorter ones are never taken for frozen */
    NEIGHBOURS = 16   /* of a run in the order of length, among which its twin is looked for */
};

/* A distance far below that of an overload mark, however faint its channel's weight. */
static const double far_out = 1e6;

static const char *name_of(const rc_recording *r, rc_side side) {
    return side == RC_SIDE_STATES ? "states" : r->supplied ? "targets" : "input";
}

static rc_status refuse(const rc_recording *r, rc_finding first, const char *why) {
    const char *what = isnan(first.value)   ? "NaN"
                       : isinf(first.value) ? "infinity"
                                            : "an overload mark";
    return RC_REFUSE(first, "%s: %s at row %zu, column %td (counting from 0)%s",
                     name_of(r, first.side), what, first.first, first.channel, why);
}

rc_status rc_find_missing(rc_recording *r, rc_side side, double *distances) {
    rc_array array = side == RC_SIDE_STATES ? r->states : r->series;
    uint8_t mark = side == RC_SIDE_STATES ? RC_MARK_STATES : RC_MARK_SERIES;
    for (size_t t = 0; t < array.rows; t++) {
        if (distances && distances[t] < far_out)
            continue;
        size_t j = 0;
        while (j < array.columns && !rc_is_missing(RC_AT(array, t, j)))
            j++;
        if (j == array.columns)
            continue;
        rc_finding hole = {RC_FAULT_MISSING, side, t, t + 1, (ptrdiff_t)j, RC_AT(array, t, j)};
        if (!rc_makes_repairs(r->options))
            return refuse(r, hole, "");
        rc_finding *last = r->finding_count ? &r->findings[r->finding_count - 1] : NULL;
        if (last && last->kind == hole.kind && last->side == side && last->end == t)
            r->marks[last->end++] |= mark;
        else
            RC_TRY(rc_set_aside(r, hole));
        if (distances)
            distances[t] = 0;
    }
    return RC_SUCCESS;
}

rc_status rc_check_missing(const rc_recording *r) {
    size_t missing[RC_SIDE_STATES + 1] = {0};
    const rc_finding *longest[RC_SIDE_STATES + 1] = {0};
    for (size_t i = 0; i < r->finding_count; i++) {
        const rc_finding *hole = &r->findings[i], **held = &longest[hole->side];
        if (hole->kind != RC_FAULT_MISSING)
            continue;
        missing[hole->side] += hole->end - hole->first;
        if (!*held || hole->end - hole->first > (*held)->end - (*held)->first)
            *held = hole;
    }
    for (rc_side side = RC_SIDE_INPUT; side <= RC_SIDE_STATES; side++)
        if (longest[side] && MISSING_PART * missing[side] >= r->states.rows)
            return refuse(r, *longest[side],
                          "; a fifth of the rows or more lack a value, which is too many to set "
                          "aside. Leave out a dead channel, or the rows after a divergence");
    return RC_SUCCESS;
}

static bool repeats_row(rc_array rows, size_t t) {
    size_t j = 0;
    while (j < rows.columns && RC_AT(rows, t, j) == RC_AT(rows, t - 1, j))
        j++;
    return j == rows.columns;
}

/* A periodic drive brings the same run back, in value and length. So may lost packets, but as 0. */
static bool recurs(rc_array rows, const rc_events *runs, size_t i) {
    rc_event run = runs->list[i];
    double value = RC_AT(rows, run.first, 0);
    for (size_t k = i - rc_min(i, NEIGHBOURS); k < rc_min(i + NEIGHBOURS, runs->count); k++)
        if (k != i && fabs(runs->list[k].size - run.size) <= 1 && value != 0 &&
            RC_AT(rows, runs->list[k].first, 0) == value)
            return true;
    return false;
}

/* Bits, spikes and saturated states repeat rows too, but their runs form one tail, or fill most of
 * the recording. Short runs enter the test only by the longest of them, as its reference. */
static rc_status find_frozen(rc_arena *arena, rc_recording *r, rc_side side, rc_array rows,
                             const double *digest) {
    uint8_t aside = RC_MARK_WASHOUT | (side == RC_SIDE_STATES ? RC_MARK_STATES : RC_MARK_SERIES);
    rc_events runs = {0};
    size_t longest_short = LONG_RUN / 2, frozen = 0;
    for (size_t i = 0; i < r->trials.count; i++)
        for (size_t first = r->trials.starts[i], end; first < r->trials.starts[i + 1];
             first = end) {
            end = first + 1;
            while (end < r->trials.starts[i + 1] && (!digest || digest[end] == digest[first]) &&
                   repeats_row(rows, end) && !((r->marks[end] | r->marks[first]) & aside))
                end++;
            if (end - first >= LONG_RUN)
                RC_TRY(rc_add_event(arena, &runs, (rc_event){(double)(end - first), first, end}));
            else
                longest_short = rc_max(longest_short, end - first);
        }
    for (size_t i = 0; runs.count && i <= RC_REFERENCE_SPACINGS; i++)
        RC_TRY(rc_add_event(arena, &runs, (rc_event){(double)longest_short}));
    RC_TRY(rc_keep_outliers(arena, &runs));
    for (size_t i = 0; i < runs.count; i++)
        frozen += runs.list[i].end - runs.list[i].first;
    for (size_t i = 0; 2 * frozen < rows.rows && i < runs.count; i++) {
        rc_event run = runs.list[i];
        if (run.end && !recurs(rows, &runs, i))
            RC_TRY(rc_set_aside(
                r, (rc_finding){RC_FAULT_FROZEN, side, run.first, run.end, -1, run.size}));
    }
    return RC_SUCCESS;
}

rc_status rc_find_frozen(rc_recording *r, rc_side side, rc_array rows, const double *digest) {
    rc_arena arena = {0};
    rc_status status = find_frozen(&arena, r, side, rows, digest);
    rc_arena_free(&arena);
    return status;
}
