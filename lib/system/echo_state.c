/* The echo state property: proved by the spectral radius of a linear system, or by a contraction
 * (Proposition 2.1 of Gonon, Grigoryeva and Ortega 2020), and otherwise measured. */
#include "linalg/krylov.h"
#include "system/filter.h"
#include "system/network.h"
#include "system/radius.h"

#include <math.h>
#include <rescap/stability.h>
#include <string.h>

enum {
    RUNS = 7,
    MOST_PASSES = 100 /* of a run over the series */
};

/* A negative exponent speaks only of nearby states; a system with two stable responses has one too.
 * So runs start in opposite pairs, at several distances, and must come to the first run. A start
 * that diverges may lie outside the map's domain and is passed over, but a network has no outside.
 */
static rc_status distant_runs_meet(rc_arena *arena, const rc_system *system, rc_array series,
                                   size_t steps, const rc_options *options, bool *meet) {
    size_t n = system->dimension;
    rc_filter filter;
    double *end, size = 0;
    RC_TRY(rc_filter_start(arena, system, options->seed, &filter));
    RC_TAKE(arena, end, n, 1);
    *meet = true;
    for (size_t run = 0; run < RUNS && *meet; run++) {
        size_t pair = (run + 1) / 2;
        rc_random random = rc_random_start(options->seed, RC_STREAM_PROBE, pair);
        double reach = (run % 2 ? 1 : -1) * (pair == 3   ? fmax(size, 1)
                                             : pair == 2 ? 3 * size
                                                         : size / 2);
        RC_TRY(rc_filter_reset(&filter, NULL));
        for (size_t i = 0; i < n; i++)
            filter.variables[i] += reach * rc_random_signed(&random);
        rc_status status = RC_SUCCESS;
        for (size_t step = 0; step < steps && status == RC_SUCCESS; step++) {
            if (step % 64 == 0)
                RC_TRY(rc_report(options, "distant starts", (run + (double)step / steps) / RUNS));
            status = rc_filter_advance(&filter, series, step % series.rows);
            if (!run)
                size = fmax(size, rc_norm(filter.variables, n) / sqrt((double)n));
        }
        if (run && status == RC_ERROR_UNSTABLE) {
            *meet = !rc_network_of(system);
            continue;
        }
        RC_TRY(status);
        if (!run)
            memcpy(end, filter.variables, n * sizeof *end);
        for (size_t i = 0; i < n; i++)
            *meet = *meet && fabs(filter.variables[i] - end[i]) <= 1e-3 * fabs(reach);
    }
    return RC_SUCCESS;
}

typedef struct {
    bool holds;
    rc_evidence evidence;
    double rate;
} verdict;

/* A slow system goes over the series again, until its exponent should have closed any distance. */
static rc_status measure(rc_arena *arena, const rc_system *system, const rc_input *input,
                         const rc_options *options, verdict *v) {
    const double neutral = 1e-7; /* an exponent that finite differences cannot tell from zero */
    if (!input)
        return RC_FAIL(RC_ERROR_UNSUPPORTED, "the system is not known to be a contraction, so its "
                                             "echo state property must be measured: give an input");
    rc_array series;
    size_t washout;
    double exponent;
    RC_TRY(rc_draw_series(arena, system, input, options, &series, &washout));
    RC_TRY(rc_exponents(arena, system, series, washout, options, &exponent, NULL));
    *v = (verdict){false, RC_EVIDENCE_MEASUREMENT, exp(exponent)};
    if (!(exponent < -neutral))
        return RC_SUCCESS;
    double needed = 30 / -exponent;
    size_t steps = rc_clamp((size_t)needed, series.rows, MOST_PASSES * series.rows);
    RC_TRY(distant_runs_meet(arena, system, series, steps, options, &v->holds));
    if (!v->holds && steps < (size_t)needed)
        return RC_FAIL(RC_ERROR_DATA,
                       "the system forgets too slowly (Lyapunov exponent %.2g) for its echo state "
                       "property to show: give at least %.0f samples",
                       exponent, ceil(needed / MOST_PASSES));
    return RC_SUCCESS;
}

static rc_status judge(rc_arena *arena, const rc_system *system, const rc_input *input,
                       const rc_options *options, verdict *v) {
    const double below_one = 1 - 1e-12; /* by more than rounding */
    const rc_network *network = rc_network_of(system);
    bool linear = network && network->activation == RC_ACTIVATION_IDENTITY, doubtful = false;
    *v = (verdict){false, linear ? RC_EVIDENCE_SPECTRAL_RADIUS : RC_EVIDENCE_CONTRACTION, INFINITY};
    rc_network folded;
    if (linear && isnan(network->leak)) {
        RC_TRY(rc_fold_leaks(arena, network, &folded));
        network = &folded;
    }
    if (linear)
        RC_TRY(rc_spectral_radius(&network->matrix, network->leak * network->factor,
                                  1 - network->leak, &v->rate, &doubtful));
    else if (system->map->lipschitz)
        RC_TRY(system->map->lipschitz(system, &v->rate));
    v->holds = v->rate < below_one;
    if (doubtful && !v->holds)
        return RC_FAIL(RC_ERROR_ILL_CONDITIONED,
                       "the matrix is so near a defective one that rounding may have put its "
                       "spectral radius above 1; its exact capacity settles whether it is stable");
    return linear || v->holds ? RC_SUCCESS : measure(arena, system, input, options, v);
}

rc_status rc_system_echo_state(const rc_system *system, const rc_input *input, int *holds,
                               rc_evidence *evidence, double *rate, const rc_options *options) {
    RC_REQUIRE(system);
    RC_REQUIRE(holds);
    rc_arena arena = {0};
    verdict v;
    rc_status status = judge(&arena, system, input, rc_options_or_defaults(options), &v);
    rc_arena_free(&arena);
    RC_TRY(status);
    *holds = v.holds;
    if (evidence)
        *evidence = v.evidence;
    if (rate)
        *rate = v.rate;
    return RC_SUCCESS;
}
