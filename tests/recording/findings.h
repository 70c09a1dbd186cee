/* Recordings to spoil, and reading what the examination made of them. */
#ifndef TESTS_RECORDING_FINDINGS_H
#define TESTS_RECORDING_FINDINGS_H

#include "recording/examine.h"
#include "recordings.h"

/* An input and its states, in their steady state from the first row. */
typedef struct {
    rc_buffer z, x;
} pair;

enum {
    WARM_UP = 500
};

static inline pair warm(rc_buffer z, rc_buffer x) {
    return (pair){rc_buffer_part(z, WARM_UP, 0, z.rows - WARM_UP, z.columns),
                  rc_buffer_part(x, WARM_UP, 0, x.rows - WARM_UP, x.columns)};
}

/* Six mixed taps, whose memory is 6 to within 0.01. */
static inline pair six_taps(size_t rows, uint64_t seed) {
    rc_buffer z = draw(UNIFORM, WARM_UP + rows, 1, seed), turn = zeros(6, 6);
    assert_success(rc_generate(RC_GENERATOR_ORTHOGONAL, 0, seed, &turn));
    return warm(z, plus_noise(product(delay_line(z, 0, 6), turn), 0.01, seed));
}

/* The examination alone, of `trials` equal trials. It sets `examination_status`. */
static rc_status examination_status;

static inline const rc_recording *try_examining(pair p, size_t trials, const rc_options *given) {
    rc_recording *r = rc_arena_take(&scratch, 1, 1, sizeof *r);
    rc_options *options = rc_arena_take(&scratch, 1, 1, sizeof *options);
    size_t *starts = rc_arena_take(&scratch, trials + 1, 1, sizeof *starts);
    if (!r || !options || !starts)
        FAIL("out of memory\n");
    for (size_t i = 0; i <= trials; i++)
        starts[i] = i * p.z.rows / trials;
    *options = *rc_options_or_defaults(given);
    options->threads = 1;
    *r =
        (rc_recording){&scratch,         options,          rc_readable(p.z),
                       rc_readable(p.x), {starts, trials}, .lags_given = options->lags != RC_UNSET};
    examination_status = rc_examine(r);
    return r;
}

static inline const rc_recording *examined(pair p, size_t trials, const rc_options *options) {
    const rc_recording *r = try_examining(p, trials, options);
    assert_success(examination_status);
    return r;
}

/* Whether the examination reports a kind of fault, or refuses for it. */
static inline bool raises(rc_fault kind, pair p, size_t trials, const rc_options *options) {
    const rc_recording *r = try_examining(p, trials, options);
    return examination_status ? rc_error_finding() && rc_error_finding()->kind == kind
                              : rc_first_finding(r, kind) != NULL;
}

static inline size_t rows_with(rc_fault kind, const rc_recording *r) {
    size_t rows = 0;
    for (size_t i = 0; i < r->finding_count; i++)
        rows += r->findings[i].kind == kind ? r->findings[i].end - r->findings[i].first : 0;
    return rows;
}

static inline const rc_options *lags_of(size_t lags) {
    static rc_options options;
    options = DEFAULTS;
    options.lags = lags;
    return &options;
}

/* The columns of `a`, then those of `b`. */
static inline rc_buffer beside(rc_buffer a, rc_buffer b) {
    rc_buffer both = zeros(a.rows, a.columns + b.columns);
    rc_copy(rc_buffer_part(both, 0, 0, a.rows, a.columns), rc_readable(a));
    rc_copy(rc_buffer_part(both, 0, a.columns, a.rows, b.columns), rc_readable(b));
    return both;
}

static inline rc_buffer looped(rc_buffer z, size_t period) {
    for (size_t i = period * z.columns; i < z.rows * z.columns; i++)
        z.data[i] = z.data[i - period * z.columns];
    return z;
}

/* The chaotic series of Mackey and Glass (1977), less its mean, after its start has faded. */
static inline rc_buffer mackey_glass(size_t rows, size_t delay, double start) {
    rc_buffer x = zeros(10 * (WARM_UP + rows), 1), z = zeros(rows, 1);
    for (size_t t = 0; t + 1 < x.rows; t++) {
        double past = t < 10 * delay ? start : x.data[t - 10 * delay];
        x.data[t + 1] = x.data[t] + 0.1 * (0.2 * past / (1 + pow(past, 10)) - 0.1 * x.data[t]);
    }
    for (size_t t = 0; t < rows; t++)
        z.data[t] = x.data[10 * (WARM_UP + t)] - 0.9;
    return z;
}

static inline size_t count_findings(const rc_capacity *got, rc_fault kind,
                                    const rc_finding **first) {
    size_t all, count = 0;
    const rc_finding *findings = rc_capacity_findings(got, &all);
    for (size_t i = all; i--;)
        if (findings[i].kind == kind) {
            count++;
            *first = &findings[i];
        }
    return count;
}

static inline bool has_finding(const rc_capacity *got, rc_fault kind) {
    const rc_finding *first;
    return count_findings(got, kind, &first);
}

static inline rc_finding finding_of(const rc_capacity *got, rc_fault kind) {
    const rc_finding *first = NULL;
    count_findings(got, kind, &first);
    if (!first)
        FAIL("no finding of kind %d; the notes are: %s\n", kind, rc_capacity_notes(got));
    return *first;
}

static inline rc_finding refusal(void) {
    const rc_finding *cause = rc_error_finding();
    if (!cause)
        FAIL("no finding behind: %s\n", rc_error_message());
    return *cause;
}

static inline double memory_of(const rc_capacity *got) {
    return rc_capacity_kind(got) == RC_KIND_IPC ? rc_capacity_values(got, RC_CURVE_DEGREE)[0]
                                                : rc_capacity_total(got, RC_CURVE_MEMORY);
}

#endif
