#include "write/findings.h"

const char *fault_name(rc_fault kind) {
    static const char *const names[] = {
        [RC_FAULT_MISSING] = "missing",     [RC_FAULT_GLITCH] = "glitch",
        [RC_FAULT_TRANSIENT] = "transient", [RC_FAULT_LEVELS] = "levels",
        [RC_FAULT_DEPENDENT] = "dependent", [RC_FAULT_SLIP] = "slip",
        [RC_FAULT_AHEAD] = "ahead",         [RC_FAULT_DEAD_TIME] = "dead-time",
        [RC_FAULT_PERIODIC] = "periodic",   [RC_FAULT_DRIFT] = "drift",
        [RC_FAULT_REPEATS] = "repeats",     [RC_FAULT_ROUNDED] = "rounded",
        [RC_FAULT_FROZEN] = "frozen",       [RC_FAULT_UNFIT] = "unfit"};
    return kind < COUNT(names) ? names[kind] : "other";
}

static side side_of(const recording *read, const rc_finding *found) {
    return found->side == RC_SIDE_INPUT || !read->values[STATES].columns ? SERIES : STATES;
}

rc_finding as_given(const job_run *work, const rc_finding *found) {
    rc_finding placed = *found;
    size_t steps = work->arrays.values[SERIES].rows;
    if (!work->trace || found->first >= steps)
        return placed;
    side which = side_of(&work->data, found);
    const size_t *origins =
        rc_trace_origins(work->trace, which == STATES ? RC_SIDE_STATES : RC_SIDE_INPUT);
    placed.first = found->first ? origins[found->first] : 0;
    placed.end = found->end < steps ? origins[found->end] : work->data.values[which].rows;
    if (which == STATES && found->channel >= 0)
        placed.channel %= (ptrdiff_t)work->data.values[STATES].columns;
    return placed;
}

origin finding_origin(const recording *read, const rc_finding *found) {
    if (found->side == RC_SIDE_STATES && !read->values[STATES].columns)
        return (origin){0};
    bool has_channel = found->channel >= 0 && found->side != RC_SIDE_BOTH;
    return find_origin(read, side_of(read, found), found->first,
                       has_channel ? (size_t)found->channel : NO_COLUMN);
}

const char *finding_place(const job_run *work, const rc_finding *found) {
    const recording *read = &work->data;
    rc_finding placed = as_given(work, found);
    origin at = finding_origin(read, &placed);
    if (!at.from)
        return NULL;
    if (placed.first == 0 && placed.end >= read->values[side_of(read, found)].rows)
        return at.column == NO_COLUMN
                   ? NULL
                   : format("%s, column %s", at.from->name, column_label(at.from, at.column));
    return at.column == NO_COLUMN ? row_place(at.from, at.row)
                                  : cell_place(at.from, at.row, at.column);
}

size_t rows_covered(const job_run *work, unsigned kinds) {
    size_t count, covered = 0, rows = work->data.values[SERIES].rows;
    const rc_finding *all = rc_capacity_findings(work->capacity, &count);
    bool *marked = TAKE(bool, rows);
    for (size_t k = 0; k < count; k++)
        for (size_t i = all[k].first; kinds >> all[k].kind & 1 && i < all[k].end && i < rows; i++) {
            covered += !marked[i];
            marked[i] = true;
        }
    return covered;
}
