/* Repeats are looked for in the innovations, where a smooth input does not resemble itself, and
 * count only if every channel has them. But whitening a smooth input magnifies the noise of its
 * measurement, so whole trials are also compared as they are. */
#include "recording/repeats.h"

#include "recording/matches.h"

enum {
    COMPARED_TRIALS = 1000
};

/* The most that the squared differences of two copies may be, as a share of those of unrelated
 * ones. */
static const double tolerance = 0.1;

static const double false_alarms = 1e-4;

typedef struct {
    rc_recording *recording;
    size_t *copies; /* how far back each row's original lies, or 0; NULL if none has one */
} job;

static rc_status mark(job *j, rc_match match) {
    if (!j->copies)
        RC_TAKE(j->recording->arena, j->copies, j->recording->input->rows, 1);
    for (size_t t = match.first; t < match.end; t++)
        j->copies[t] = match.offset;
    return RC_SUCCESS;
}

/* The squared differences along a match in one channel, over twice the squares about its mean.
 * Stops counting at `enough`. */
static double mismatch(const double *x, rc_match match, double squares, double enough) {
    double differences = 0;
    for (size_t t = match.first; t < match.end && differences <= 2 * enough * squares; t++)
        differences += pow(x[t] - x[t - match.offset], 2);
    return differences > 0 ? differences / (2 * squares) : 0;
}

static double squares_about_mean(const double *x, size_t count) {
    return fmax(rc_dot(x, x, count) - pow(rc_sum(x, count), 2) / count, 0);
}

static bool all_agree(const rc_recording *r, rc_match match, double allowed) {
    for (size_t c = 0; c < r->centred.columns; c++) {
        const double *x = &RC_AT(r->centred, 0, c);
        double squares = squares_about_mean(x + match.first, match.end - match.first);
        if (!(mismatch(x, match, squares, allowed) <= allowed))
            return false;
    }
    return true;
}

/* Several channels are searched by their sum, with unequal gains so that no two cancel. */
static rc_status sum_channels(rc_arena *arena, const rc_recording *r, const double **series) {
    size_t rows = r->centred.rows;
    double *sum;
    *series = r->innovations->values;
    if (r->centred.columns == 1)
        return RC_SUCCESS;
    RC_TAKE(arena, sum, rows, 1);
    for (size_t c = 0; c < r->centred.columns; c++) {
        const double *x = r->innovations[c].values;
        double gain = (1 + 0.1 * sin((double)c)) / sqrt(rc_dot(x, x, rows) + 1e-300);
        for (size_t t = 0; t < rows; t++)
            sum[t] += gain * x[t];
    }
    *series = sum;
    return RC_SUCCESS;
}

static rc_status match_anywhere(rc_arena *arena, job *j) {
    const double *series;
    rc_matches matches;
    RC_TRY(sum_channels(arena, j->recording, &series));
    RC_TRY(rc_find_matches(arena, series, j->recording->input->rows, &matches));
    for (size_t i = 0; i < matches.count; i++) {
        /* Innovations agree only once the rows that their filter reads do. */
        rc_match match = matches.list[i];
        size_t earliest = rc_max(match.offset, i ? matches.list[i - 1].end : 0);
        match.first -= rc_min(j->recording->innovations->order, match.first - earliest);
        if (all_agree(j->recording, match, 2 * tolerance))
            RC_TRY(mark(j, match));
    }
    return RC_SUCCESS;
}

/* A lag of one period is as good as lag 0 in a channel that loops, whatever the others do. */
static rc_status find_loop(rc_arena *arena, rc_recording *r, size_t channel) {
    rc_matches matches;
    RC_TRY(rc_find_matches(arena, r->innovations[channel].values, r->input->rows, &matches));
    for (const rc_match *match = matches.list; matches.count--; match++)
        if (match->end - match->first >= match->offset)
            r->repeats.period = rc_min(r->repeats.period, match->offset);
    return RC_SUCCESS;
}

/* Two unrelated trials with d independent values have a mismatch below m with a chance near
 * m^(d / 2). The correlation that gives d comes from lags 1 and 2, which white noise does not
 * enter. */
static rc_status match_trial(job *j, size_t trial) {
    const rc_recording *r = j->recording;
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
        double allowed = fmin(pow(false_alarms / pairs, 2 / (length * decay)), tolerance);
        if (length >= RC_SHORTEST_LOOP &&
            mismatch(r->centred.data, match, squares * length / rows, allowed) <= allowed &&
            all_agree(r, match, tolerance))
            return mark(j, match);
    }
    return RC_SUCCESS;
}

static rc_status search(job *j) {
    rc_recording *r = j->recording;
    rc_arena arena = {0};
    rc_status status = match_anywhere(&arena, j);
    for (size_t c = 0; !status && r->centred.columns > 1 && c < r->centred.columns; c++) {
        rc_arena_free(&arena);
        status = find_loop(&arena, r, c);
    }
    rc_arena_free(&arena);
    RC_TRY(status);
    for (size_t i = 1; r->innovations->order && i < r->trials.count; i++)
        RC_TRY(match_trial(j, i));
    return RC_SUCCESS;
}

/* What is declared is believed, unless the copies have a correlation below a half. */
static rc_status declare(job *j) {
    const rc_recording *r = j->recording;
    const size_t *longest = r->trials.starts;
    for (const size_t *start = longest; start < r->trials.starts + r->trials.count; start++) {
        rc_match match = {start[0] + r->options->period, start[1], r->options->period};
        if (r->options->repeats == RC_REPEATS_TRIALS)
            match = (rc_match){start[0], rc_min(start[1], start[0] + longest[1] - longest[0]),
                               start[0] - longest[0]};
        longest = start[1] - start[0] > longest[1] - longest[0] ? start : longest;
        if (!match.offset || match.first >= match.end)
            continue;
        if (match.end - match.first >= RC_SHORTEST_LOOP && !all_agree(r, match, 0.5))
            return RC_FAIL(
                RC_ERROR_DATA,
                "the input does not repeat as declared: rows %zu to %zu differ from those "
                "%zu before (counting from 0)",
                match.first, match.end - 1, match.offset);
        RC_TRY(mark(j, match));
    }
    return RC_SUCCESS;
}

/* A row whose original is a hole stands for itself. */
static bool is_copy(const job *j, size_t t) {
    return j->copies && j->copies[t] && !(j->recording->marks[t - j->copies[t]] & RC_MARK_SERIES);
}

/* Gathers the rows that are neither copies nor holes, and turns the copies into places. */
static rc_status gather_distinct(job *j, size_t rows) {
    rc_recording *r = j->recording;
    const rc_input *input = r->input;
    size_t count = 0, room = 0;
    rc_input *distinct;
    RC_TAKE(r->arena, distinct, 1, 1);
    *distinct = (rc_input){.kind = RC_INPUT_RECORDING, .channels = input->channels, .rows = rows};
    RC_TAKE(r->arena, distinct->series, rows, input->channels);
    for (size_t i = 0; i < input->trials; i++)
        for (size_t t = input->starts[i], next = SIZE_MAX; t < input->starts[i + 1]; t++) {
            if (r->marks[t] & RC_MARK_SERIES)
                continue;
            if (is_copy(j, t)) {
                j->copies[t] = j->copies[t - j->copies[t]];
                continue;
            }
            RC_GROW(r->arena, distinct->starts, room, distinct->trials + 2);
            distinct->trials += t != next;
            for (size_t c = 0; c < input->channels; c++)
                distinct->series[c * rows + count] = input->series[c * input->rows + t];
            if (j->copies)
                j->copies[t] = count;
            distinct->starts[distinct->trials] = ++count;
            next = t + 1;
        }
    r->repeats.distinct = distinct;
    r->repeats.places = j->copies;
    return RC_SUCCESS;
}

rc_status rc_find_repeats(rc_recording *r) {
    job j = {r};
    size_t rows = r->input->rows, distinct = 0, first_copy = rows, last_copy = 0;
    r->repeats = (rc_copies){r->input, NULL, SIZE_MAX};
    if (r->options->repeats != RC_REPEATS_NONE)
        RC_TRY(r->options->repeats == RC_REPEATS_AUTOMATIC ? search(&j) : declare(&j));
    for (size_t t = 0; t < rows; t++) {
        distinct += !(r->marks[t] & RC_MARK_SERIES) && !is_copy(&j, t);
        first_copy = is_copy(&j, t) ? rc_min(first_copy, t) : first_copy;
        last_copy = is_copy(&j, t) ? t : last_copy;
    }
    if (first_copy < rows)
        RC_TRY(rc_add_finding(r, (rc_finding){RC_FAULT_REPEATS, RC_SIDE_INPUT, first_copy,
                                              last_copy + 1, -1, (double)distinct}));
    else
        j.copies = NULL;
    return distinct < rows ? gather_distinct(&j, distinct) : RC_SUCCESS;
}
