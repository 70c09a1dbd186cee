/* Folding needs steps that stand still. These two tests ask for less.
 *
 * A clock. Random symbols on a regular grid are cyclostationary, whatever their pulse shape, mask
 * or noise: the size of the second difference has a spectral line, and the first difference has
 * none. An oscillation has both lines. A stationary series has neither, and the peaks of a chaotic
 * one are broad.
 *
 * Jumps. Let d be the distance between two samples at a given lag, and D that between any two. If
 * the series jumps to an unrelated value within that lag with probability p, and otherwise stays,
 * then E d = p E D and E d^2 = p E D^2. A Gaussian series has E d^2 = p^2 E D^2 instead. */
#include "trace/missed.h"

#include "kernels/multiply.h"
#include "regress/selection.h"
#include "trace/periodogram.h"

enum {
    PAIRS = 1024,        /* of samples, to compare distances */
    CELLS = 4096,        /* in a periodogram */
    FEWEST_CYCLES = 200, /* over which a chaotic oscillator, such as Lorenz's, loses its phase */
    LOBE = 2,            /* the half-width of a line, in cycles over the stretch */
    FLANK = 12           /* likewise, of the background on either side of it */
};

/* A line's power over the mean of its flanks. A continuous spectrum exceeds a ratio r with the
 * chance (1 + r / 24)^-24 in each of about 2,000 bins: 1e-7 in all for a clock, and 1e-3 for the
 * line that makes the series an oscillation. */
static const double clock_ratio = 40, oscillation_ratio = 20;

/* Within two ticks of its clock, a trace moves by at least this share of E D. The rounding errors
 * of a slow oscillation have sharp lines too, but it hardly moves at their rate. */
static const double least_renewal = 0.25;

/* Jumps are told from smooth change if p is below this, and E d^2 / E D^2 is over p times this. */
static const double most_jump_chance = 0.5, least_jump_size = 0.7;

/* The mean of a few finite samples. */
static double rough_center(rc_array series, size_t channel) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < PAIRS / 4; i++) {
        double value = RC_AT(series, rc_scattered(i, series.rows), channel);
        sum += isfinite(value) ? value : 0;
        count += isfinite(value) != 0;
    }
    return sum / count;
}

/* +1 if `here` is nearer to `next` than to `other`, -1 if it is further, and else 0. */
static double vote(double here, double next, double other) {
    return (fabs(next - here) < fabs(other - here)) - (fabs(next - here) > fabs(other - here));
}

/* Whether neighbouring samples, or their sizes, depend on each other by four standard errors.
 * Independent input costs no more than this test. */
static bool neighbours_depend(rc_array series, size_t channel) {
    double center = rough_center(series, channel), by_value = 0, by_size = 0;
    size_t pairs = rc_min(PAIRS, series.rows);
    for (size_t i = 0; i < pairs; i++) {
        size_t t = rc_scattered(i, series.rows - 1);
        double here = RC_AT(series, t, channel) - center;
        double next = RC_AT(series, t + 1, channel) - center;
        double other = RC_AT(series, rc_scattered(i * i + PAIRS, series.rows), channel) - center;
        by_value += vote(here, next, other);
        by_size += vote(fabs(here), fabs(next), fabs(other));
    }
    return fmax(fabs(by_value), fabs(by_size)) > 4 * sqrt((double)pairs);
}

static void remove_mean(double *values, size_t count) {
    double mean = rc_sum(values, count) / (double)count;
    for (size_t k = 0; k < count; k++)
        values[k] -= mean;
}

/* The first differences of the first signal's cells. */
static void slopes(const rc_signals *signals, size_t first, size_t width, size_t count,
                   double *values) {
    double level = rc_cell(signals->each, first, width);
    for (size_t k = 0; k < count; k++) {
        double next = rc_cell(signals->each, first + (k + 1) * width, width);
        values[k] = next - level;
        level = next;
    }
    remove_mean(values, count);
}

/* The sizes of the second differences. They show the knots of an interpolated series too, where
 * those of the first differences do not. */
static void sizes_of_bends(const rc_signals *signals, size_t first, size_t width, size_t count,
                           double *values) {
    slopes(signals, first, width, count, values);
    for (size_t k = count - 1; k > 0; k--)
        values[k] = fabs(values[k] - values[k - 1]);
    values[0] = values[1];
    remove_mean(values, count);
}

/* The period, in cells, of the strongest line that is `ratio` times above its flanks; or 0. */
static rc_status find_sharp_line(rc_arena *arena, const rc_signals *signals, rc_cell_series *make,
                                 rc_rows stretch, size_t width, double ratio, double *period) {
    size_t cells = rc_most_cells(stretch, width);
    size_t n = rc_power_of_two(2 * cells);
    size_t bins = n / 2;
    size_t lobe = LOBE * n / cells;
    size_t flank = FLANK * n / cells;
    rc_arena mark = *arena;
    double *padded, strongest = 0;
    RC_TAKE(arena, padded, bins + 2 * (lobe + flank), 1);
    double *power = padded + lobe + flank;
    RC_TRY(rc_periodogram(arena, signals, make, stretch, width, n, power));
    for (size_t j = 0; j < lobe + flank; j++) { /* the spectrum mirrors at both ends */
        *(power - 1 - j) = power[j];
        power[bins + j] = power[bins - 1 - j];
    }
    *period = 0;
    for (size_t j = 0; j < bins; j++) {
        if (power[j] <= strongest)
            continue;
        double flanks = rc_sum(power + j - lobe - flank, flank);
        flanks += rc_sum(power + j + lobe + 1, flank);
        if (power[j] * (double)(2 * flank) > ratio * flanks) {
            strongest = power[j];
            *period = (double)n / ((double)j + 0.5);
        }
    }
    rc_arena_rewind(arena, mark);
    return RC_SUCCESS;
}

/* E d / E D and E d^2 / E D^2 at one lag. */
typedef struct {
    double mean, mean_square;
} relative_distance;

static relative_distance distance_at(const rc_signal *signal, size_t lag) {
    size_t rows = signal->samples.rows;
    double near = 0, near_squares = 0, far = 0, far_squares = 0;
    for (size_t i = 0; i < PAIRS; i++) {
        size_t t = rc_scattered(i, rows - lag);
        double here = rc_sample(signal, t);
        double d = fabs(rc_sample(signal, t + lag) - here);
        double any = fabs(rc_sample(signal, rc_scattered(i * i + PAIRS, rows)) - here);
        near += d;
        near_squares += d * d;
        far += any;
        far_squares += any * any;
    }
    return (relative_distance){near / far, near_squares / far_squares};
}

/* Wide cells come first: they see a long step whole, and narrow ones only its harmonics. */
static rc_status find_clock(rc_arena *arena, const rc_signals *signal, rc_rows trials,
                            bool *found) {
    size_t rows = rc_rows_total(trials), width = 1;
    while (rc_most_cells(trials, 4 * width) >= 4 * FEWEST_CYCLES)
        width *= 4;
    for (; width; width /= 4) {
        size_t length = rc_min(CELLS * width, rows);
        rc_rows stretch;
        RC_TRY(rc_slice_rows(arena, trials, (rows - length) / 2, (rows + length) / 2, &stretch));
        double cells = (double)rc_most_cells(stretch, width), clock, oscillation;
        if (cells < 2 * FEWEST_CYCLES)
            continue;
        RC_TRY(find_sharp_line(arena, signal, sizes_of_bends, stretch, width, clock_ratio, &clock));
        if (clock == 0 || cells < FEWEST_CYCLES * clock ||
            distance_at(signal->each, (size_t)(2 * clock) * width).mean < least_renewal)
            continue;
        RC_TRY(find_sharp_line(arena, signal, slopes, stretch, width, oscillation_ratio,
                               &oscillation));
        *found = oscillation == 0;
        break;
    }
    return RC_SUCCESS;
}

/* The mean number of rows between jumps, or 0 if the signal does not move by jumps. It is measured
 * at the longest lag at which jumps are still in the minority, since that lag sees the most. */
static double mean_stay(const rc_signal *signal) {
    double stay = 0;
    for (size_t lag = 1; lag < signal->samples.rows / 8; lag *= 4) {
        relative_distance d = distance_at(signal, lag);
        if (!(d.mean < most_jump_chance))
            break;
        stay = d.mean_square > least_jump_size * d.mean ? (double)lag / d.mean : 0;
    }
    return stay;
}

rc_status rc_find_missed_steps(rc_arena *arena, rc_array series, rc_rows trials,
                               rc_missed_steps *missed) {
    *missed = (rc_missed_steps){0};
    size_t channels = series.rows > 1 ? rc_min(series.columns, RC_MOST_SIGNALS) : 0;
    for (size_t c = 0; c < channels && !missed->has_clock; c++) {
        if (!neighbours_depend(series, c))
            continue;
        rc_signals signal = {{rc_signal_of(series, c)}, 1};
        RC_TRY(find_clock(arena, &signal, trials, &missed->has_clock));
        missed->mean_stay = fmax(missed->mean_stay, mean_stay(signal.each));
    }
    return RC_SUCCESS;
}
