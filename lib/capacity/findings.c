#include "capacity/findings.h"

#include "base/sizes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int compare(size_t a, size_t b) {
    return (a > b) - (a < b);
}

static int in_order(const void *a, const void *b) {
    const rc_finding *first = a, *second = b;
    return first->kind != second->kind   ? compare(first->kind, second->kind)
           : first->side != second->side ? compare(first->side, second->side)
                                         : compare(first->first, second->first);
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* Findings of one kind and side. */
typedef struct {
    const rc_finding *first;
    size_t places, rows;
    const char *side;
} group;

static void note_set_aside(rc_capacity *result, group g, const char *what) {
    rc_result_note(result, 0, "Set aside %zu row%s, in %zu place%s, for %s in the %s.", g.rows,
                   plural(g.rows), g.places, plural(g.places), what, g.side);
}

static void note_drift(rc_capacity *result, rc_side side, double median) {
    const rc_points *stretches = &result->curves[RC_CURVE_BLOCKS];
    double lowest = median, highest = median;
    for (size_t i = 0; i < stretches->length; i++) {
        lowest = fmin(lowest, stretches->values[i]);
        highest = fmax(highest, stretches->values[i]);
    }
    if (stretches->length)
        rc_result_note(result, RC_LIMIT_DRIFT,
                       "The %s drifts: %zu stretches of the recording, each with its own readout, "
                       "give totals from %.3g to %.3g, with a median of %.3g. The total is that of "
                       "one readout for all.",
                       side == RC_SIDE_INPUT ? "input's level" : "system", stretches->length,
                       lowest, highest, median);
    else
        rc_result_note(result, RC_LIMIT_DRIFT,
                       "The system drifts or slips: stretches of the stream, each with its own "
                       "readout, give a total of %.3g on average. The total is that of one readout "
                       "for all.",
                       median);
}

static void note_group(rc_capacity *result, group g) {
    double value = g.first->value;
    switch (g.first->kind) {
    case RC_FAULT_MISSING:
        note_set_aside(result, g, "missing values or overload marks");
        break;
    case RC_FAULT_GLITCH:
        note_set_aside(result, g, "glitches");
        break;
    case RC_FAULT_FROZEN:
        note_set_aside(result, g, "a reading that stands still");
        break;
    case RC_FAULT_TRANSIENT:
        rc_result_note(
            result, 0,
            "The states start with a transient in %zu trial%s; %zu row%s left out for it.",
            g.places, plural(g.places), g.rows, g.rows == 1 ? " is" : "s are");
        break;
    case RC_FAULT_LEVELS:
        rc_result_note(
            result, 0,
            "The trials differ in the level of the %s, by up to %.3g%% of the variance. %s", g.side,
            100 * value,
            result->kind == RC_KIND_TARGETS ? "That counts as signal."
                                            : "Each is centred on its own mean.");
        break;
    case RC_FAULT_DEPENDENT:
        rc_result_note(result, 0,
                       "The input channels are correlated, and span %.0f direction%s. Each "
                       "direction counts once.",
                       value, plural((size_t)value));
        break;
    case RC_FAULT_AHEAD:
        rc_result_note(
            result, 0,
            "The states show some of the input up to %.0f row%s early, as after a "
            "centred filter. That part counts as forecast. Row t of the states should have "
            "seen row t of the input, and no later one.",
            value, plural((size_t)value));
        break;
    case RC_FAULT_DEAD_TIME:
        rc_result_note(result, 0,
                       "After lags that hold nothing, the states show the input again at lag %.0f.",
                       value);
        break;
    case RC_FAULT_PERIODIC:
        if (result->tasks) /* which have no total, and a note of their own */
            break;
        rc_result_note(
            result, 0,
            "The input is periodic, with a period of about %.0f rows, so the total grows with "
            "the number of lags and says nothing of the system.",
            value);
        break;
    case RC_FAULT_DRIFT:
        note_drift(result, g.first->side, value);
        break;
    case RC_FAULT_REPEATS:
        rc_result_note(result, 0, "The input repeats itself: only %.0f of its rows are distinct.",
                       value);
        break;
    case RC_FAULT_ROUNDED:
        rc_result_note(
            result, RC_LIMIT_CONDITIONING,
            "The states are rounded, and only %.0f of their %.0f directions stand well above "
            "the rounding. The rest act as noise; more digits would show more capacity.",
            value, result->figures[RC_FIGURE_RANK]);
        break;
    case RC_FAULT_UNFIT: /* a stream notes these itself, with their cause */
    case RC_FAULT_SLIP:  /* always refused */
        break;
    }
}

/* A finding that goes on where the last one of its kind ends is one with it. */
static size_t join_findings(rc_finding *findings, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        rc_finding next = findings[i], *last = kept ? &findings[kept - 1] : NULL;
        if (!last || last->kind != next.kind || last->side != next.side || last->end < next.first) {
            findings[kept++] = next;
            continue;
        }
        last->end = rc_max(last->end, next.end);
        last->channel = last->channel == next.channel ? next.channel : -1;
        if (next.kind == RC_FAULT_TRANSIENT || next.kind == RC_FAULT_FROZEN)
            last->value = (double)(last->end - last->first);
    }
    return kept;
}

rc_status rc_report_findings(rc_capacity *result, const rc_finding *findings, size_t count) {
    if (!count)
        return RC_SUCCESS;
    RC_TAKE(&result->arena, result->findings, count, 1);
    memcpy(result->findings, findings, count * sizeof *findings);
    qsort(result->findings, count, sizeof *findings, in_order);
    result->finding_count = join_findings(result->findings, count);
    const rc_finding *end = result->findings + result->finding_count;
    for (const rc_finding *next = result->findings; next < end;) {
        group g = {next, .side = next->side == RC_SIDE_STATES      ? "states"
                                 : result->kind == RC_KIND_TARGETS ? "targets"
                                                                   : "input"};
        for (; next < end && next->kind == g.first->kind && next->side == g.first->side; next++) {
            g.places++;
            g.rows += next->end - next->first;
        }
        note_group(result, g);
    }
    return RC_SUCCESS;
}
