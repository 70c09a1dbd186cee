#include "regress/selection.h"

#include "base/sizes.h"

rc_status rc_select_rows(rc_arena *arena, rc_trials trials, size_t lead, size_t tail,
                         rc_rows *rows) {
    rc_span *spans;
    RC_TAKE(arena, spans, trials.count, 1);
    *rows = (rc_rows){spans, 0};
    for (const size_t *start = trials.starts; start < trials.starts + trials.count; start++)
        if (start[1] - start[0] > lead + tail)
            spans[rows->count++] = (rc_span){start[0] + lead, start[1] - tail, start[0], start[1]};
    return RC_SUCCESS;
}

size_t rc_ample_length(rc_trials trials) {
    size_t total = trials.starts[trials.count], low = 0, high = total;
    while (low < high) {
        size_t length = (low + high + 1) / 2, rows = 0;
        for (const size_t *start = trials.starts; start < trials.starts + trials.count; start++)
            rows += start[1] - start[0] >= length ? start[1] - start[0] : 0;
        if (5 * rows >= total)
            low = length;
        else
            high = length - 1;
    }
    return low;
}

/* Appends rows `from` up to `to` of a set to `spans`, and returns how many spans they take. */
static size_t cut(rc_rows rows, size_t from, size_t to, rc_span *spans) {
    size_t count = 0, before = 0;
    for (const rc_span *span = rows.spans; span < rows.spans + rows.count; span++) {
        size_t after = before + span->end - span->first;
        size_t first = rc_max(from, before), end = rc_min(to, after);
        if (first < end)
            spans[count++] = (rc_span){span->first + first - before, span->first + end - before,
                                       span->trial_first, span->trial_end};
        before = after;
    }
    return count;
}

rc_status rc_slice_rows(rc_arena *arena, rc_rows rows, size_t from, size_t to, rc_rows *slice) {
    rc_span *spans;
    RC_TAKE(arena, spans, rows.count, 1);
    *slice = (rc_rows){spans, cut(rows, from, to, spans)};
    return RC_SUCCESS;
}

rc_status rc_group_rows(rc_arena *arena, rc_rows rows, size_t count, rc_rows **groups) {
    rc_span *spans;
    size_t total = rc_rows_total(rows);
    RC_TAKE(arena, spans, rows.count + count, 1);
    RC_TAKE(arena, *groups, count, 1);
    for (size_t g = 0; g < count; spans += (*groups)[g++].count)
        (*groups)[g] =
            (rc_rows){spans, cut(rows, total * g / count, total * (g + 1) / count, spans)};
    return RC_SUCCESS;
}

static size_t spans_before(rc_rows rows, size_t row) {
    size_t low = 0, high = rows.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (rows.spans[middle].first < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

rc_rows rc_rows_between(rc_rows rows, size_t first, size_t end) {
    size_t skipped = spans_before(rows, first);
    return (rc_rows){rows.spans + skipped, spans_before(rows, end) - skipped};
}
