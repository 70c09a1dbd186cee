/* The jackknife removes the bias that is linear in 1 / rows. Where slow states fit a good part of a
 * slow target by chance, the bias flattens towards 1, and the linear term misses much of it: 100
 * unrelated AR(0.9) states on 600 rows keep 0.46 at every lag.
 *
 * The series read backwards has the same spectrum, and is unrelated to the states (a surrogate in
 * the sense of Theiler et al. 1992). So the mean b of its corrected capacity over many shifts is
 * what is left, and (R^2 - b) / (1 - b) is free of it. The same groups of rows give the error of b,
 * which joins that of each target. */
#include "capacity/surrogate.h"

#include "recording/channels.h"
#include "recording/periodic.h"
#include "regress/lags.h"

enum {
    MOST_SHIFTS = 512, /* each way, shared among the channels */
    LONGEST_SHIFT = 8  /* the rows of a trial over it; a shift pads the series with zeros */
};

/* What is left is of second order: for autoregressions, up to this many times the floor times its
 * excess over a white target's. A series with a weak line in its spectrum is not unrelated to its
 * reverse, and this limit keeps that from counting as chance. */
static const double most_second_order = 8;

/* Below this excess, what is left is under a tenth of a lag's standard error. */
static const double least_excess = 0.03;

static rc_status reverse_series(rc_arena *arena, const rc_recording *r, rc_array *reversed) {
    rc_frame frame;
    rc_buffer series;
    RC_TRY(r->supplied ? rc_normalise(arena, r->series, r->usable, &frame, &series)
                       : rc_normalise(arena, r->centred, r->whole, &frame, &series));
    for (size_t c = 0; c < series.columns; c++)
        for (size_t t = 0; t < series.rows / 2; t++) {
            double value = RC_AT(series, t, c);
            RC_AT(series, t, c) = RC_AT(series, series.rows - 1 - t, c);
            RC_AT(series, series.rows - 1 - t, c) = value;
        }
    *reversed = rc_readable(series);
    return RC_SUCCESS;
}

/* Corrects the targets of one channel, and returns its b. */
static double correct_channel(const rc_regression *surrogate, size_t shifts, size_t channel,
                              size_t each, double most, rc_regression *fit) {
    double bias = rc_sum(surrogate->corrected + channel * shifts, shifts) / shifts;
    double influences[RC_MOST_GROUPS] = {0};
    for (size_t k = channel * shifts; k < (channel + 1) * shifts; k++)
        for (size_t g = 0; g < fit->groups; g++)
            influences[g] += surrogate->influences[k * fit->groups + g] / shifts;
    bias = fmin(fmax(bias, -most), most);
    for (size_t k = channel * each; k < (channel + 1) * each; k++) {
        fit->corrected[k] = rc_corrected(fit->corrected[k], bias);
        for (size_t g = 0; g < fit->groups; g++)
            fit->influences[k * fit->groups + g] -= (1 - fit->corrected[k]) * influences[g];
    }
    return bias;
}

/* The most that b can be, or 0 if it is negligible. */
static double most_leftover(const rc_whitening *whitening, const rc_regression *fit) {
    const double nearly_all = 0.95;
    double excess = rc_corrected(fit->floor, (double)whitening->rank / whitening->rows);
    return fit->corrects && excess > least_excess
               ? fmin(most_second_order * excess * fit->floor, nearly_all)
               : 0;
}

void rc_allow_for_leftover(const rc_whitening *whitening, const rc_regression *fit, size_t channels,
                           rc_points *curve) {
    double most = most_leftover(whitening, fit), targets = (double)(curve->length * channels);
    if (most > 0 && targets > 0)
        curve->low = fmax(targets * rc_corrected(curve->low / targets, most), 0);
}

rc_status rc_correct_by_surrogate(rc_arena *arena, const rc_recording *r, const rc_whitening *given,
                                  size_t each, rc_regression *fit) {
    double most = most_leftover(given, fit);
    if (most == 0 || r->options->definition != RC_DEFINITION_COVARIANCE)
        return RC_SUCCESS;
    rc_arena mark = *arena;
    rc_lags shifts;
    rc_whitening whitening;
    rc_moments moments;
    rc_regression surrogate;
    RC_TRY(reverse_series(arena, r, &shifts.series));
    size_t channels = shifts.series.columns;
    shifts.lags =
        rc_min(rc_ample_length(r->trials) / LONGEST_SHIFT, MOST_SHIFTS / rc_max(channels, 1));
    shifts.horizon = shifts.lags;
    RC_TRY(rc_whiten(arena, r->states, given->groups, given->group_count, true, r->options,
                     &whitening));
    RC_TRY(rc_lag_moments(arena, &whitening, &shifts, r->options, &moments));
    RC_TRY(rc_regress(arena, &whitening, &moments, true, true, r->options, &surrogate));
    double bias = 0;
    for (size_t c = 0; c < channels; c++) {
        size_t period = 0; /* a periodic series read backwards is much the same series */
        RC_TRY(rc_find_period(arena, &RC_AT(shifts.series, 0, c), rc_ample_length(r->trials),
                              &period));
        if (!period)
            bias +=
                correct_channel(&surrogate, rc_lags_each(&shifts), c, each, most, fit) / channels;
    }
    fit->floor += (1 - fit->floor) * bias;
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}
