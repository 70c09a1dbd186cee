/* Exact memory and forecasting curves. Each covers the lags that the options ask for. */
#ifndef RC_LINEAR_CURVES_H
#define RC_LINEAR_CURVES_H

#include "linear/lattice.h"
#include "linear/stationary.h"

typedef struct rc_exact_curve {
    double *values; /* in the arena */
    size_t length, room;
    bool automatic; /* it ends as soon as it covers its total */
    double most;    /* that a channel's point can be, and that rounding must not take it past */
    double listed, total;

    /* For several channels: a point of each at the first so many lags. The others are zeros. */
    size_t channels, by_input_length, by_input_room;
    double *by_input;
} rc_exact_curve;

typedef struct rc_exact_curves {
    rc_exact_curve memory, forecast;
    double error; /* of a point, from rounding */
    size_t bits;  /* of the arithmetic that some step took; 0 for double precision */
} rc_exact_curves;

/* Of a lattice, which stands for a system without noise. */
rc_status rc_lattice_curves(rc_arena *arena, const rc_lattice *lattice, const rc_input *input,
                            const rc_options *options, rc_exact_curves *curves);

/* Of a pair as rc_whiten_pair takes it, but in either kind of time. Refuses an unstable one. With
 * no input, they are Fisher's. */
rc_status rc_pair_curves(rc_arena *arena, rc_pair pair, const rc_input *input,
                         const rc_options *options, rc_exact_curves *curves);

/* A method starts the memory, sets its total, and appends lags for as long as it wants more. Then
 * it does the same for the forecast, or says that there is none. */
rc_status rc_start_memory(rc_arena *arena, size_t channels, const rc_options *options,
                          rc_exact_curves *curves);
rc_status rc_start_forecast(rc_arena *arena, const rc_options *options, rc_exact_curves *curves);
rc_status rc_forecast_nothing(rc_arena *arena, const rc_options *options, rc_exact_curves *curves);
bool rc_wants_more(const rc_exact_curve *curve);
void rc_append(rc_exact_curve *curve, double value);
rc_status rc_append_channels(rc_arena *arena, rc_exact_curve *curve, const double *values);
void rc_end_with_zeros(rc_exact_curve *curve);

/* The sum of |O A^k v|^2 over all k and the columns of v. */
rc_status rc_sum_tail(rc_arena *arena, rc_array o, const rc_powers *powers, rc_array v,
                      const rc_options *options, double *sum);

/* Makes that sum the curve's total, and lists its terms. */
rc_status rc_add_tail(rc_arena *arena, rc_array o, const rc_powers *powers, rc_array v,
                      const rc_options *options, rc_exact_curve *curve);

#endif
