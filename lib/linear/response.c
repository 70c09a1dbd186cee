#include "linear/response.h"

#include "base/sizes.h"

#include <string.h>

static const double negligible = 1e-60; /* far above the kernel's dither, and below any capacity */

static double *record_of(const rc_response *r, size_t run) {
    return r->records + run * (RC_RUN_SIGNAL + r->channels) * RC_ABREAST;
}

rc_status rc_response_start(rc_arena *arena, const rc_cascade *cascade, rc_array impulses,
                            rc_array readout, rc_response *r) {
    size_t m = cascade->channels, used = rc_divide_up(cascade->sections, RC_ABREAST);
    size_t size = (RC_SECTION_DIRECTIONS + 2 * m) * RC_ABREAST;
    *r = (rc_response){used + 1, m, impulses.rows, rc_round_up(impulses.rows, RC_RUNS_TOGETHER),
                       readout.columns};
    RC_TAKE(arena, r->sections, r->depth + 1, size); /* one of zeros changes nothing */
    RC_TAKE(arena, r->readout, r->outputs * r->depth, 2 * RC_ABREAST);
    RC_TAKE(arena, r->records, r->padded_runs, (RC_RUN_SIGNAL + m) * RC_ABREAST);
    RC_TAKE(arena, r->states, r->depth * r->padded_runs, 2 * RC_ABREAST);
    RC_TAKE(arena, r->sums, r->runs * rc_max(r->outputs, 1), RC_ABREAST);
    for (size_t k = 0; k < cascade->sections; k++) {
        size_t place = k % used, lane = k / used;
        double *section = r->sections + (place + 1) * size + lane;
        for (size_t i = 0; i < 16; i++)
            section[(RC_SECTION_MAP + i) * RC_ABREAST] = cascade->maps[k][i / 4][i % 4];
        for (size_t i = 0; i < 2 * m; i++)
            section[(RC_SECTION_DIRECTIONS + i) * RC_ABREAST] =
                cascade->directions[(2 * k + i % 2) * m + i / 2];
        for (size_t i = 0; i < 2 * r->outputs; i++)
            r->readout[((i / 2 * r->depth + place) * 2 + i % 2) * RC_ABREAST + lane] =
                RC_AT(readout, 2 * k + i % 2, i / 2);
    }
    for (size_t run = 0; run < r->runs; run++)
        for (size_t j = 0; j < impulses.columns; j++)
            record_of(r, run)[(RC_RUN_SIGNAL + j) * RC_ABREAST] = RC_AT(impulses, run, j);
    return RC_SUCCESS;
}

/* Hands what each stretch holds in a group to the next. */
static void pass_on(double *group) {
    memmove(group + 1, group, (RC_ABREAST - 1) * sizeof *group);
    group[0] = 0;
}

/* Returns the value of the lag that the last stretch has just finished. */
static double finish_step(const rc_response *r, size_t run) {
    size_t parts = rc_max(r->outputs, 1);
    double *record = record_of(r, run), *own = record + RC_RUN_SQUARES * RC_ABREAST, value = 0;
    for (size_t j = 0; j < r->channels; j++)
        pass_on(record + (RC_RUN_SIGNAL + j) * RC_ABREAST);
    for (size_t j = 0; j < parts; j++) {
        double *sums = r->sums + (run * parts + j) * RC_ABREAST;
        if (r->outputs)
            RC_KERNELS(rc_sections)
                ->read(r->readout + j * r->depth * 2 * RC_ABREAST, r->states + run * 2 * RC_ABREAST,
                       r->depth, r->padded_runs, own);
        pass_on(sums);
        for (size_t lane = 0; lane < RC_ABREAST; lane++)
            sums[lane] += own[lane];
        value += sums[RC_ABREAST - 1] * (r->outputs ? sums[RC_ABREAST - 1] : 1);
    }
    memset(own, 0, RC_ABREAST * sizeof *own);
    return value < negligible * negligible ? 0 : value;
}

static bool is_alive(const rc_response *r) {
    return rc_largest(r->states, r->depth * r->padded_runs * 2 * RC_ABREAST) > negligible ||
           rc_largest(r->records, r->runs * (RC_RUN_SIGNAL + r->channels) * RC_ABREAST) >
               negligible ||
           rc_largest(r->sums, r->runs * rc_max(r->outputs, 1) * RC_ABREAST) > negligible;
}

bool rc_response_next(rc_response *r, double *values) {
    const size_t between_checks = 256;
    bool alive = r->steps % between_checks || is_alive(r);
    do {
        RC_KERNELS(rc_sections)
            ->step(r->sections, r->depth, r->channels, r->padded_runs, r->records, r->states);
        for (size_t run = 0; run < r->runs; run++)
            values[run] = finish_step(r, run);
    } while (++r->steps < RC_ABREAST);
    return alive;
}
