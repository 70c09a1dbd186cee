/* Recordings to spoil, and reading what the examination made of them. */
#ifndef TESTS_RECORDING_FINDINGS_H
#define TESTS_RECORDING_FINDINGS_H

#include "recordings.h"

static inline rc_buffer plus_noise(rc_buffer x, double deviation, uint64_t seed) {
    rc_buffer sum = draw(GAUSSIAN, x.rows, x.columns, seed);
    for (size_t t = 0; t < x.rows; t++)
        for (size_t j = 0; j < x.columns; j++)
            RC_AT(sum, t, j) = RC_AT(x, t, j) + deviation * RC_AT(sum, t, j);
    return sum;
}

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
