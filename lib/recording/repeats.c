/* Repeats are looked for in the innovations, where a smooth input does not resemble itself. But
 * whitening a smooth input magnifies the noise of its measurement, so whole trials are also
 * compared as they are.
 *
 * A row repeats another if every channel does. It is independent of the others only if none does.
 */
#include "recording/repeats.h"

#include "recording/matches.h"

#include <string.h>

enum {
    COMPARED_TRIALS = 1000 /* the first ones, with which each trial is compared */
};

/* The mismatch of two stretches is 1 less their correlation. Copies that are found have at most the
 * first, and copies that are declared at most the second. */
static const double found_mismatch = 0.1;
static const double declared_mismatch = 0.5;

/* That any two unrelated trials are taken for copies. */
static const double false_alarms = 1e-4;

/* How far back the nearest original of each row lies, or 0. */
typedef struct {
    rc_recording *recording;
    size_t *offsets; /* NULL if no row has one */
} originals;

static rc_status add_match(originals *found, rc_match match) {
    if (!found->offsets)
        RC_TAKE(found->recording->arena, found->offsets, found->recording->input->rows, 1);
    for (size_t t = match.first; t < match.end; t++)
        if (!found->offsets[t] || match.offset < found->offsets[t])
            found->offsets[t] = match.offset;
    return RC_SUCCESS;
}

/* Whether the squared differences along a match stay within a mismatch, given the `squares` of the
 * values about their mean. */
static bool agrees(const double *x, rc_match match, double squares, double mismatch) {
    double differences = 0, allowed = 2 * mismatch * squares;
    for (size_t t = match.first; t < match.end && differences <= allowed; t++)
        differences += pow(x[t] - x[t - match.offset], 2);
    return differences <= allowed;
}

static double squares_about_mean(const double *x, size_t count) {
    return fmax(rc_dot(x, x, count) - pow(rc_sum(x, count), 2) / count, 0);
}

static bool all_agree(rc_array channels, rc_match match, double mismatch) {
    for (size_t c = 0; c < channels.columns; c++) {
        const double *x = &RC_AT(channels, 0, c);
        double squares = squares_about_mean(x + match.first, match.end - match.first);
        if (!agrees(x, match, squares, mismatch))
            return false;
    }
    return true;
}

/* Adds the stretches in which one channel's innovations match, and all `channels` agree. */
static rc_status match_anywhere(originals *found, const rc_innovations *leader, rc_array channels) {
    rc_arena arena = {0};
    rc_matches matches;
    rc_status status = rc_find_matches(&arena, leader->values, channels.rows, &matches);
    for (size_t i = 0; status == RC_SUCCESS && i < matches.count; i++) {
        /* Innovations agree only once the rows that their filter reads do. */
        rc_match match = matches.list[i];
        size_t earliest = rc_max(match.offset, i ? matches.list[i - 1].end : 0);
        match.first -= rc_min(leader->order, match.first - earliest);
        if (all_agree(channels, match, found_mismatch))
            status = add_match(found, match);
    }
    rc_arena_free(&arena);
    return status;
}

/* The sum of the channels' innovations, each with the same variance. */
static rc_status sum_channels(rc_arena *arena, const rc_recording *r, rc_innovations *sum) {
    size_t rows = r->centred.rows;
    double *values;
    RC_TAKE(arena, values, rows, 1);
    *sum = (rc_innovations){.values = values};
    for (size_t c = 0; c < r->centred.columns; c++) {
        const double *x = r->innovations[c].values;
        double squares = rc_dot(x, x, rows);
        double gain = squares > 0 ? 1 / sqrt(squares) : 0;
        for (size_t t = 0; t < rows; t++)
            values[t] += gain * x[t];
        sum->order = rc_max(sum->order, r->innovations[c].order);
    }
    return RC_SUCCESS;
}

/* Two unrelated trials with d independent values have a mismatch below m with a chance near
 * m^(d / 2). The correlation that gives d comes from lags 1 and 2, which white noise does not
 * enter. */
static rc_status match_trial(originals *found, size_t trial) {
    const rc_recording *r = found->recording;
    const size_t *starts = r->trials.starts;
    size_t rows = starts[trial + 1] - starts[trial];
    const double *x = r->centred.data + starts[trial];
    double squares = squares_about_mean(x, rows), steps[2] = {0};
    for (size_t t = 2; t < rows; t++)
        for (size_t k = 0; k < 2; k++)
            steps[k] += pow(x[t] - x[t - k - 1], 2);
    double decay = fmin(fabs(steps[1] - steps[0]) / (2 * squares), 1);
    double pairs = (double)r->trials.count * rc_min(r->trials.count, COMPARED_TRIALS);
    for (size_t k = 0; k < rc_min(trial, COMPARED_TRIALS); k++) {
        size_t length = rc_min(rows, starts[k + 1] - starts[k]);
        rc_match match = {starts[trial], starts[trial] + length, starts[trial] - starts[k]};
        double beyond_chance = pow(false_alarms / pairs, 2 / (length * decay));
        double allowed = fmin(beyond_chance, found_mismatch);
        if (length >= RC_SHORTEST_LOOP &&
            agrees(r->centred.data, match, squares * length / rows, allowed) &&
            all_agree(r->centred, match, found_mismatch))
            return add_match(found, match);
    }
    return RC_SUCCESS;
}

static rc_status search_whole_rows(originals *found) {
    const rc_recording *r = found->recording;
    rc_arena arena = {0};
    rc_innovations leader = r->innovations[0];
    rc_status status = r->centred.columns > 1 ? sum_channels(&arena, r, &leader) : RC_SUCCESS;
    if (status == RC_SUCCESS)
        status = match_anywhere(found, &leader, r->centred);
    rc_arena_free(&arena);
    RC_TRY(status);
    for (size_t i = 1; r->innovations->order && i < r->trials.count; i++)
        RC_TRY(match_trial(found, i));
    return RC_SUCCESS;
}

/* Fills `any` with the originals of `whole` rows, and with those of each channel alone. */
static rc_status search_each_channel(const originals *whole, originals *any) {
    const rc_recording *r = whole->recording;
    size_t rows = r->centred.rows;
    if (whole->offsets) {
        RC_TAKE(r->arena, any->offsets, rows, 1);
        memcpy(any->offsets, whole->offsets, rows * sizeof *any->offsets);
    }
    for (size_t c = 0; c < r->centred.columns; c++)
        RC_TRY(match_anywhere(any, &r->innovations[c], rc_part(r->centred, 0, c, rows, 1)));
    return RC_SUCCESS;
}

/* A trial is declared to repeat the longest one before it. */
static rc_status declare(originals *found) {
    const rc_recording *r = found->recording;
    const size_t *longest = r->trials.starts;
    for (const size_t *start = longest; start < r->trials.starts + r->trials.count; start++) {
        rc_match match = {start[0] + r->options->period, start[1], r->options->period};
        if (r->options->repeats == RC_REPEATS_TRIALS)
            match = (rc_match){start[0], rc_min(start[1], start[0] + longest[1] - longest[0]),
                               start[0] - longest[0]};
        longest = start[1] - start[0] > longest[1] - longest[0] ? start : longest;
        if (!match.offset || match.first >= match.end)
            continue;
        if (match.end - match.first >= RC_SHORTEST_LOOP &&
            !all_agree(r->centred, match, declared_mismatch))
            return RC_FAIL(
                RC_ERROR_DATA,
                "the input does not repeat as declared: rows %zu to %zu differ from those "
                "%zu before (counting from 0)",
                match.first, match.end - 1, match.offset);
        RC_TRY(add_match(found, match));
    }
    return RC_SUCCESS;
}

/* A row whose original is a hole stands for itself. */
static bool is_copy(originals found, size_t t) {
    return found.offsets && found.offsets[t] &&
           !(found.recording->marks[t - found.offsets[t]] & RC_MARK_SERIES);
}

/* Gathers the `rows` that are neither copies nor holes, and turns the offsets into places. */
static rc_status gather_distinct(originals found, size_t rows, rc_copies *copies) {
    const rc_recording *r = found.recording;
    const rc_input *input = r->input;
    size_t count = 0, room = 0, *places = found.offsets;
    rc_input *distinct;
    RC_TAKE(r->arena, distinct, 1, 1);
    *distinct = (rc_input){.kind = RC_INPUT_RECORDING, .channels = input->channels, .rows = rows};
    RC_TAKE(r->arena, distinct->series, rows, input->channels);
    for (size_t i = 0; i < input->trials; i++)
        for (size_t t = input->starts[i], next = SIZE_MAX; t < input->starts[i + 1]; t++) {
            if (r->marks[t] & RC_MARK_SERIES)
                continue;
            if (is_copy(found, t)) {
                places[t] = places[t - found.offsets[t]];
                continue;
            }
            RC_GROW(r->arena, distinct->starts, room, distinct->trials + 2);
            distinct->trials += t != next;
            for (size_t c = 0; c < input->channels; c++)
                distinct->series[c * rows + count] = input->series[c * input->rows + t];
            if (places)
                places[t] = count;
            distinct->starts[distinct->trials] = ++count;
            next = t + 1;
        }
    *copies = (rc_copies){distinct, places};
    return RC_SUCCESS;
}

/* Sets `copies`, and a finding's rows and value. */
static rc_status list_copies(originals found, rc_copies *copies, rc_finding *finding) {
    const rc_recording *r = found.recording;
    size_t rows = r->input->rows, distinct = 0;
    *finding = (rc_finding){RC_FAULT_REPEATS, RC_SIDE_INPUT, rows, 0, -1};
    for (size_t t = 0; t < rows; t++)
        if (is_copy(found, t)) {
            finding->first = rc_min(finding->first, t);
            finding->end = t + 1;
        } else {
            distinct += !(r->marks[t] & RC_MARK_SERIES);
        }
    finding->value = (double)distinct;
    found.offsets = finding->end ? found.offsets : NULL;
    *copies = (rc_copies){r->input};
    return distinct < rows ? gather_distinct(found, distinct, copies) : RC_SUCCESS;
}

rc_status rc_find_repeats(rc_recording *r) {
    originals whole = {r}, any = {r};
    rc_finding finding;
    bool automatic = r->options->repeats == RC_REPEATS_AUTOMATIC;
    if (r->options->repeats != RC_REPEATS_NONE)
        RC_TRY(automatic ? search_whole_rows(&whole) : declare(&whole));
    if (automatic && r->centred.columns > 1)
        RC_TRY(search_each_channel(&whole, &any));
    RC_TRY(list_copies(whole, &r->repeats, &finding));
    if (r->repeats.places)
        RC_TRY(rc_add_finding(r, finding));
    r->independent = r->repeats;
    return any.offsets ? list_copies(any, &r->independent, &finding) : RC_SUCCESS;
}
