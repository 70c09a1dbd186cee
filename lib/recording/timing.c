/* The response to each channel's innovations is measured at every shift, on enough rows from the
 * middle of the recording to show a lag of capacity 0.1. Where the lags are given, nothing farther
 * back is asked for, so the far shifts are looked at only if the near ones show nothing. */
#include "recording/timing.h"

#include "input/independence.h"
#include "input/polynomials.h"
#include "recording/innovations.h"
#include "recording/slip.h"

#include <float.h>

enum {
    NEAR_SHIFTS = 64,
    LEAST_ROWS = 8192,
    ROWS_A_STATE = 128,
    SILENCE = 32, /* lags; a gap longer than this, and than the memory before it, is a dead time */
    MOST_TARGETS = 8 /* that are scanned */
};

/* The capacity ahead of the input that is worth a finding, as a share of that behind. */
static const double noticeable = 0.01;

/* A lag is named in a finding only if it has this share of the strongest. */
static const double leading = 0.1;

typedef struct {
    rc_arena arena;
    rc_recording *recording;
    const rc_sketch *sketch;
    rc_scores probe;
    double *scores;
    rc_rows rows;
    size_t range;

    /* Over the channels so far. */
    size_t leading_channel;
    ptrdiff_t peak;
    double peak_strength;
    double ahead, behind; /* sums of strengths */
    size_t lead;          /* how far ahead the states show the input */
    size_t dead_time;
} shift_scan;

static void take_channel(shift_scan *scan, size_t channel) {
    const rc_recording *r = scan->recording;
    size_t rows = r->states.rows;
    for (size_t t = 0; r->supplied && t < rows; t++)
        scan->scores[t] = r->marks[t] & RC_MARK_SERIES ? 0 : RC_AT(r->series, t, channel);
    scan->probe.variance = rc_fill_scores(
        r->supplied ? scan->scores : r->innovations[channel].values, rows, scan->scores);
}

static void read_ahead(shift_scan *scan, const rc_response *response) {
    size_t now = (size_t)-response->first_lag, strongest = 0, first = 0;
    for (size_t k = 0; k < now; k++)
        strongest = response->strengths[k] > response->strengths[strongest] ? k : strongest;
    scan->behind += rc_sum(response->strengths + now, response->means.rows - now);
    if (!now || !(response->strengths[strongest] > 0) ||
        !rc_is_borne_out(scan->probe, scan->rows, response, (ptrdiff_t)(strongest - now)))
        return;
    while (response->strengths[first] < leading * response->strengths[strongest])
        first++;
    scan->ahead += rc_sum(response->strengths, now);
    scan->lead = rc_max(scan->lead, now - first);
}

static void read_behind(shift_scan *scan, const rc_response *response) {
    size_t now = (size_t)-response->first_lag, end = 0; /* of the lags that stand out so far */
    for (size_t lag = 0; now + lag < response->means.rows; lag++) {
        if (!(response->strengths[now + lag] > 0))
            continue;
        bool apart = lag - end > rc_max(SILENCE, end);
        if (apart && !rc_is_borne_out(scan->probe, scan->rows, response, (ptrdiff_t)lag))
            continue;
        if (apart && !scan->dead_time &&
            response->strengths[now + lag] > leading * scan->peak_strength)
            scan->dead_time = lag;
        end = lag + 1;
        scan->recording->reach = rc_max(scan->recording->reach, lag);
    }
}

static rc_status scan_channels(shift_scan *scan, size_t range) {
    const rc_recording *r = scan->recording;
    size_t channels = r->supplied ? rc_min(r->series.columns, MOST_TARGETS) : r->centred.columns;
    for (size_t c = 0; c < channels; c++) {
        rc_arena mark = scan->arena;
        rc_response response;
        ptrdiff_t peak;
        take_channel(scan, c);
        RC_TRY(rc_measure_response(&scan->arena, scan->probe, scan->rows, range, range, &response));
        if (rc_strongest_lags(&response, 1, &peak) &&
            response.strengths[peak - response.first_lag] > scan->peak_strength) {
            scan->peak_strength = response.strengths[peak - response.first_lag];
            scan->peak = peak;
            scan->leading_channel = c;
        }
        if (!r->supplied) {
            read_ahead(scan, &response);
            read_behind(scan, &response);
        }
        rc_arena_rewind(&scan->arena, mark);
    }
    if (channels > 1)
        take_channel(scan, scan->leading_channel);
    return RC_SUCCESS;
}

/* Half of the longest stretch of input that does not repeat. Supplied targets have no lags. */
static size_t range_of(const rc_recording *r) {
    if (r->supplied || rc_first_finding(r, RC_FAULT_PERIODIC))
        return 0;
    return rc_min(rc_fresh_length(r) / 2, RC_MOST_LAGS);
}

/* The innovations of a chaotic input are not independent, nor are those of channels that drive each
 * other. States then show them early, and again wherever the input nearly comes round. White
 * channels are not asked, since a mere change of amplitude makes their values dependent. */
static rc_status find_if_forecastable(shift_scan *scan, bool *forecastable) {
    const rc_recording *r = scan->recording;
    size_t rows = r->centred.rows, count = 0;
    rc_polynomials *basis;
    RC_TAKE(&scan->arena, basis, r->centred.columns, 1);
    for (size_t c = 0; c < r->centred.columns; c++) {
        const double *values = r->innovations[c].values;
        double deviation = sqrt(rc_dot(values, values, rows) / rows);
        basis[count] = rc_classical_polynomials(RC_BASIS_HERMITE, 0, fmax(deviation, DBL_MIN));
        basis[count].series = values;
        count += !rc_is_white(&r->innovations[c]);
    }
    rc_status status = count ? rc_check_correlations(basis, count, rows, r->whole, 0) : RC_SUCCESS;
    *forecastable = status == RC_ERROR_DATA;
    return *forecastable ? RC_SUCCESS : status;
}

static rc_status report(shift_scan *scan) {
    rc_recording *r = scan->recording;
    bool forecastable = false;
    if (scan->behind > 0 && (scan->ahead > 0 || scan->dead_time))
        RC_TRY(find_if_forecastable(scan, &forecastable));
    if (forecastable)
        return RC_SUCCESS;
    rc_finding found = {RC_FAULT_AHEAD, RC_SIDE_BOTH, 0, r->states.rows, -1, (double)scan->lead};
    if (scan->ahead > scan->behind)
        return RC_REFUSE(
            found,
            "the states run up to %zu row%s ahead of the input, and show values that cannot be "
            "forecast. Row t of the states must have seen row t of the input, "
            "and no later one: shift the states down by that many rows",
            scan->lead, scan->lead > 1 ? "s" : "");
    if (scan->ahead > noticeable * scan->behind)
        RC_TRY(rc_add_finding(r, found));
    found.kind = RC_FAULT_DEAD_TIME;
    found.value = (double)scan->dead_time;
    return scan->dead_time ? rc_add_finding(r, found) : RC_SUCCESS;
}

static rc_status check(shift_scan *scan) {
    rc_recording *r = scan->recording;
    size_t total = rc_rows_total(r->usable);
    size_t rows = rc_min(rc_max(ROWS_A_STATE * r->states.columns, LEAST_ROWS), total);
    rc_changes changes;
    RC_TAKE(&scan->arena, scan->scores, r->states.rows, 1);
    RC_TRY(rc_slice_rows(&scan->arena, r->usable, (total - rows) / 2, (total + rows) / 2,
                         &scan->rows));
    scan->probe.input = scan->scores;
    scan->range = range_of(r);
    bool near_first = r->lags_given && scan->range > NEAR_SHIFTS;
    if (near_first)
        RC_TRY(scan_channels(scan, NEAR_SHIFTS));
    if (!near_first || !(scan->peak_strength > 0) || scan->ahead > scan->behind)
        RC_TRY(scan_channels(scan, scan->range));
    RC_TRY(rc_look_for_changes(&scan->arena, r, scan->sketch, scan->probe, scan->peak, &changes));
    if (scan->range)
        RC_TRY(rc_check_slips(scan->probe, &changes, scan->range));
    return report(scan);
}

rc_status rc_check_timing(rc_recording *r, const rc_sketch *sketch) {
    shift_scan scan = {{0}, r, sketch, {rc_readable(sketch->values)}};
    rc_status status = check(&scan);
    rc_arena_free(&scan.arena);
    return status;
}
