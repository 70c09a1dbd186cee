#include "recording/recording.h"

rc_status rc_add_finding(rc_recording *r, rc_finding finding) {
    RC_GROW(r->arena, r->findings, r->finding_room, r->finding_count + 1);
    r->findings[r->finding_count++] = finding;
    return RC_SUCCESS;
}

const rc_finding *rc_first_finding(const rc_recording *r, rc_fault kind) {
    for (size_t i = 0; i < r->finding_count; i++)
        if (r->findings[i].kind == kind)
            return &r->findings[i];
    return NULL;
}

rc_status rc_set_aside(rc_recording *r, rc_finding finding) {
    uint8_t mark = finding.kind == RC_FAULT_TRANSIENT ? RC_MARK_WASHOUT
                   : finding.side == RC_SIDE_STATES   ? RC_MARK_STATES
                                                      : RC_MARK_SERIES;
    for (size_t t = finding.first; t < finding.end; t++)
        r->marks[t] |= mark;
    return rc_add_finding(r, finding);
}

/* The first row from `first` on, or `end`, at which having one of the marks is as `wanted`. */
static size_t next_row(const rc_recording *r, size_t first, size_t end, uint8_t marks,
                       bool wanted) {
    while (first < end && (bool)(r->marks[first] & marks) != wanted)
        first++;
    return first;
}

/* Lists the runs of rows that lack the marks, within each of some spans. */
static rc_status list_runs(rc_recording *r, rc_rows within, uint8_t marks, rc_rows *runs) {
    rc_span *spans = NULL;
    size_t count = 0, room = 0;
    for (const rc_span *span = within.spans; span < within.spans + within.count; span++)
        for (size_t t = span->first; (t = next_row(r, t, span->end, marks, false)) < span->end;) {
            size_t end = next_row(r, t, span->end, marks, true);
            bool own = marks == RC_MARK_SERIES; /* lags reach no further than such a run */
            RC_GROW(r->arena, spans, room, count + 1);
            spans[count++] = (rc_span){t, end, own ? t : span->first, own ? end : span->end};
            t = end;
        }
    *runs = (rc_rows){spans, count};
    return RC_SUCCESS;
}

rc_status rc_list_usable(rc_recording *r) {
    rc_rows all;
    RC_TRY(rc_select_rows(r->arena, r->trials, 0, 0, &all));
    RC_TRY(list_runs(r, all, RC_MARK_SERIES, &r->whole));
    return list_runs(r, r->whole, RC_MARKS_UNUSABLE, &r->usable);
}

rc_status rc_rows_with_lags(rc_arena *arena, const rc_recording *r, size_t delay, size_t horizon,
                            rc_rows *rows) {
    rc_span *spans;
    RC_TAKE(arena, spans, r->usable.count, 1);
    *rows = (rc_rows){spans, 0};
    for (size_t i = 0; i < r->usable.count; i++) {
        rc_span span = r->usable.spans[i];
        span.first = rc_max(span.first, span.trial_first + delay);
        span.end = rc_min(span.end, span.trial_end - rc_min(horizon, span.trial_end));
        if (span.first < span.end)
            spans[rows->count++] = span;
    }
    return RC_SUCCESS;
}
