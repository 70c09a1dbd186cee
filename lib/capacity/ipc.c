/* The information processing capacity of a recording (Dambre et al. 2012). */
#include "capacity/measure.h"
#include "capacity/recording.h"
#include "capacity/terms.h"
#include "estimate/average.h"
#include "estimate/search.h"
#include "input/independence.h"
#include "input/polynomials.h"
#include "recording/channels.h"

#include <math.h>

typedef struct {
    rc_arena *arena;
    const rc_recording *recording;
    rc_problem problem;
    rc_basis family;
    bool tails;
    rc_ipc ipc;
} job;

/* Repeats would count as evidence against the input's law and its independence, so both are judged
 * on the distinct input. */
static rc_status fit_basis(job *j) {
    const rc_options *options = j->problem.options;
    const rc_input *input = j->recording->input, *distinct = j->recording->repeats.distinct;
    size_t rows = distinct->rows, degrees = options->degrees ? options->degrees : RC_SEARCH_DEGREES;
    rc_polynomials *basis;
    rc_rows all;
    RC_TAKE(j->arena, basis, input->channels, 1);
    for (size_t c = 0; c < input->channels; c++) {
        rc_basis family;
        RC_TRY(rc_fit_polynomials(distinct->series + c * rows, rows, degrees, options, &basis[c],
                                  &family));
        j->family = c == 0 || family == j->family ? family : RC_BASIS_AUTOMATIC;
        j->tails |= rc_has_tails(&basis[c], rows);
    }
    RC_TRY(rc_select_rows(j->arena, rc_trials_of(distinct), 0, 0, &all));
    if (j->recording->repeats.period < rows) /* some channel holds no more than that */
        RC_TRY(rc_slice_rows(j->arena, all, 0, j->recording->repeats.period, &all));
    RC_TRY(rc_check_independence(basis, input->channels, rows, all, rc_product_reach(options)));
    for (size_t c = 0; c < input->channels; c++)
        basis[c].series = input->series + c * input->rows;
    j->problem.basis = basis, j->problem.channels = input->channels;
    return RC_SUCCESS;
}

/* A search reaches half as far again as the states remember any channel's first three powers, and
 * some way in any case, for products whose factors leave no trace alone. The values are clipped,
 * since heavy tails would show memory where there is none. */
static rc_status find_reach(job *j) {
    enum {
        POWERS = 3,
        SHORT_REACH = 64,
        LONG_REACH = 256
    };
    const rc_problem *p = &j->problem;
    size_t length = j->recording->input->rows, count = p->channels * POWERS;
    rc_arena mark = *j->arena;
    double *values;
    RC_TAKE(j->arena, values, count, length);
    for (size_t c = 0; c < p->channels; c++)
        for (size_t t = 0; t < length; t++) {
            double x = rc_clipped_score(&p->basis[c], t), power = 1;
            for (size_t k = c * POWERS; k < (c + 1) * POWERS; k++)
                values[k * length + t] = power *= x;
        }
    rc_frame frame;
    rc_buffer normal;
    rc_rows all = {&(rc_span){0, length, 0, length}, 1};
    RC_TRY(rc_normalise(j->arena, rc_column_major(values, length, count), all, &frame, &normal));
    rc_lags lags = {rc_readable(normal)};
    RC_TRY(rc_choose_lags(j->arena, j->recording, 1, false, &lags));
    rc_arena_rewind(j->arena, mark);
    size_t most = rc_longest_affordable(j->recording);
    size_t cheap = rc_min(rc_max(rc_min(SHORT_REACH, most / 4), most / 16), LONG_REACH);
    size_t spare = j->recording->repeats.places ? 0 : rc_min(j->recording->washout, LONG_REACH);
    j->ipc.reach = rc_max(rc_max(lags.lags, rc_min(lags.lags * 3 / 2, most)), rc_max(cheap, spare));
    return RC_SUCCESS;
}

/* Whitens the states into the problem, and averages them over repeats of one input. */
static rc_status pose_problem(job *j, rc_capacity *result) {
    rc_problem *p = &j->problem;
    const rc_recording *r = j->recording;
    rc_whitening w;
    p->whitened = p->options->definition == RC_DEFINITION_COVARIANCE;
    RC_TRY(rc_usable_rows(j->arena, r, j->ipc.reach, 0, &p->rows));
    RC_TRY(rc_whiten_rows(j->arena, r->states, p->rows, p->whitened, p->options, &w));
    RC_TRY(rc_store_whitened(j->arena, &w, p->options, &p->matrix));
    rc_describe_states(result, &w, r->states.columns, rc_max(r->washout, j->ipc.reach));
    p->rank = w.rank, p->row_count = w.rows;
    if (!r->repeats.places || p->options->estimator == RC_ESTIMATOR_RAW || !w.rank)
        return RC_SUCCESS;
    RC_TRY(rc_average_repeats(j->arena, &r->repeats, p, &j->ipc.noise));
    p->whitened = false;
    if (p->row_count < w.rank + 2)
        return RC_FAIL(RC_ERROR_DATA,
                       "too few samples: the input repeats itself, and %zu distinct rows "
                       "are too few for %zu independent states",
                       p->row_count, w.rank);
    return RC_SUCCESS;
}

/* Factors name the columns of the input as it was given. */
static void name_channels(const rc_recording *r, rc_capacity *result) {
    size_t count = result->factor_starts[result->curves[RC_CURVE_TARGETS].length];
    for (size_t i = 0; i < count; i++)
        result->factors[i].channel = (uint32_t)r->origins[result->factors[i].channel];
}

static rc_status estimate(rc_arena *arena, const rc_recording *r, rc_capacity *result) {
    job j = {arena, r, {.options = r->options}};
    rc_problem *p = &j.problem;
    RC_TRY(fit_basis(&j));
    RC_TRY(rc_ipc_start(arena, p->basis, p->channels, p->options, &j.ipc));
    if (!p->options->degrees)
        RC_TRY(find_reach(&j));
    RC_TRY(pose_problem(&j, result));
    RC_TRY(rc_ipc_run(arena, p, j.tails, &j.ipc));
    RC_TRY(rc_fill_ipc(result, &j.ipc, j.family));
    name_channels(r, result);
    return RC_SUCCESS;
}

rc_status rc_capacity_ipc(rc_capacity **capacity, const rc_input *input, const rc_array *states,
                          const rc_options *options) {
    RC_REQUIRE_OUTPUT(capacity);
    options = rc_options_or_defaults(options);
    RC_TRY(rc_check_window_early(1, 1, options));
    return rc_measure_input(capacity, input, states, options->degrees, estimate, options);
}
