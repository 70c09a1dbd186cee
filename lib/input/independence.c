/* Each channel gives two bounded scores, its clipped value and that value's size. Under
 * independence the products of two scores at different times sum to a martingale, so Bernstein's
 * inequality bounds them whatever the law is, also for sparse spikes. The sizes expose what is
 * uncorrelated but dependent: bursts, and chaotic maps. */
#include "input/independence.h"

#include "base/arena.h"
#include "input/polynomials.h"
#include "kernels/lagged.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    TESTED_PRODUCTS = 2048, /* of each score, shared among the others' lags */
    FEWEST_LAGS = 16,
    MOST_BITS = 168,    /* show a register of 64 stages */
    SPARED_STAGES = 20, /* fair bits save this many once in 2^40 times */
    RAREST_BIT = 5      /* one in this many; sparser bits have short registers by chance */
};

/* That independent input is refused. */
static const double false_alarms = 1e-4;

/* A correlation this small overlaps two targets by a ten-thousandth. */
static const double harmless = 0.01;

/* A score with less variance is constant but for rounding. */
static const double rounding = 1e-9;

/* The sum of 1 / k^2. */
static const double basel_sum = 1.645;

/* Centres a score over the rows and gives it unit variance; returns its largest size, or 0 if it
 * is constant, as the size of a symmetric binary input is. */
static double standardise(double *score, rc_rows rows) {
    double count = (double)rc_rows_total(rows), sum = 0, squares = 0, largest = 0;
    for (const rc_span *span = rows.spans; span < rows.spans + rows.count; span++)
        for (size_t t = span->first; t < span->end; t++) {
            sum += score[t];
            squares += score[t] * score[t];
        }
    double mean = sum / count, variance = squares / count - mean * mean;
    double gain = variance > rounding ? 1 / sqrt(variance) : 0;
    for (const rc_span *span = rows.spans; span < rows.spans + rows.count; span++)
        for (size_t t = span->first; t < span->end; t++) {
            score[t] = (score[t] - mean) * gain;
            largest = fabs(score[t]) > largest ? fabs(score[t]) : largest;
        }
    return largest;
}

static rc_status refuse(size_t later, size_t earlier, size_t lag, double correlation) {
    const char *what = later % 2 || earlier % 2 ? "dependent (its size has a correlation of"
                                                : "correlated (a correlation of";
    if (later / 2 != earlier / 2)
        return RC_FAIL(RC_ERROR_DATA,
                       "input channel %zu is mutually %s %.2f at lag %zu) with channel %zu",
                       earlier / 2, what, correlation, lag, later / 2);
    return RC_FAIL(RC_ERROR_DATA, "the input is serially %s %.2f at lag %zu)", what, correlation,
                   lag);
}

static rc_status check(rc_arena *arena, const rc_polynomials *basis, size_t channels, size_t length,
                       rc_rows rows, double tolerated) {
    size_t count = 2 * channels, total = rc_rows_total(rows);
    size_t lags = rc_min(rc_max(TESTED_PRODUCTS / rc_max(count, 2), FEWEST_LAGS), total / 2) + 1;
    double *scores, *largest, *products, *workspace;
    RC_TAKE(arena, scores, length, count);
    RC_TAKE(arena, largest, count, 1);
    RC_TAKE(arena, products, lags, count);
    for (size_t c = 0; c < channels; c++) {
        double *value = scores + 2 * c * length, *size = value + length;
        for (size_t t = 0; t < length; t++) {
            value[t] = rc_clipped_score(&basis[c], t);
            size[t] = fabs(value[t]);
        }
        largest[2 * c] = standardise(value, rows);
        largest[2 * c + 1] = standardise(size, rows);
    }
    rc_lagged lagged = {{.source = rc_column_major(scores, length, count)},
                        rows,
                        NULL,
                        0,
                        rc_row_major_buffer(products, lags, count)};
    RC_TAKE(arena, workspace, rc_lagged_workspace(&lagged), 1);
    for (size_t i = 0; i < count; i++) {
        memset(products, 0, lags * count * sizeof *products);
        lagged.series = scores + i * length;
        rc_lagged_products(&lagged, workspace);
        for (size_t lag = 0; lag < lags; lag++) {
            /* Lag k gets a share of the false alarms that falls as 1 / (k + 1)^2. */
            double exponent = log(2 * basel_sum * pow((lag + 1.0) * count, 2) / false_alarms);
            for (size_t j = 0; j < count; j++) {
                double step = exponent * largest[i] * largest[j] / 3;
                double bound = step + sqrt(step * step + 2 * exponent * total);
                double sum = products[lag * count + j];
                /* The sizes of Gaussian values have about the square of their correlation. */
                double least =
                    fmax(harmless, i % 2 || j % 2 ? tolerated * tolerated * 2 : tolerated);
                if ((lag || i / 2 != j / 2) && fabs(sum) > fmax(bound, least * total))
                    return refuse(j, i, lag, sum / total);
            }
        }
    }
    return RC_SUCCESS;
}

/* The stages of the shortest linear feedback shift register that gives the signs of a span's first
 * values (Massey 1969). For fair bits that is about half their number. Returns SIZE_MAX unless it
 * is far shorter. */
static size_t register_stages(const rc_polynomials *p, rc_span span) {
    unsigned char bits[MOST_BITS], taps[MOST_BITS + 1] = {1}, earlier[MOST_BITS + 1] = {1};
    size_t count = rc_min(span.end - span.first, MOST_BITS), ones = 0, stages = 0, shift = 1;
    for (size_t t = 0; t < count; t++, shift++) {
        unsigned char miss = 0, before[sizeof taps];
        bits[t] = p->series[span.first + t] > p->center;
        ones += bits[t];
        for (size_t i = 0; i <= stages; i++)
            miss ^= taps[i] & bits[t - i];
        if (!miss)
            continue;
        memcpy(before, taps, sizeof taps);
        for (size_t i = shift; i <= t + 1; i++)
            taps[i] ^= earlier[i - shift];
        if (2 * stages <= t) {
            stages = t + 1 - stages;
            shift = 0;
            memcpy(earlier, before, sizeof taps);
        }
    }
    bool balanced = RAREST_BIT * rc_min(ones, count - ones) > count;
    return balanced && stages + SPARED_STAGES <= count / 2 ? stages : SIZE_MAX;
}

rc_status rc_check_register(const rc_polynomials *basis, size_t channels, rc_rows rows,
                            size_t reach) {
    for (size_t c = 0; c < channels; c++) {
        size_t stages = register_stages(&basis[c], rows.spans[0]);
        if (stages <= reach)
            return RC_FAIL(
                RC_ERROR_DATA,
                "input channel %zu comes from a shift register (PRBS), so each bit is a product of "
                "earlier ones and degrees cannot be told apart: use random bits, or maximum delays "
                "below %zu; the memory capacity allows this input",
                c, stages);
    }
    return RC_SUCCESS;
}

rc_status rc_check_correlations(const rc_polynomials *basis, size_t channels, size_t length,
                                rc_rows rows, double tolerated) {
    rc_arena arena = {0};
    rc_status status = check(&arena, basis, channels, length, rows, tolerated);
    rc_arena_free(&arena);
    return status;
}

rc_status rc_check_independence(const rc_polynomials *basis, size_t channels, size_t length,
                                rc_rows rows, size_t reach) {
    char fault[160];
    RC_TRY(rc_check_register(basis, channels, rows, reach));
    rc_status status = rc_check_correlations(basis, channels, length, rows, 0);
    if (status != RC_ERROR_DATA)
        return status;
    snprintf(fault, sizeof fault, "%s", rc_error_message());
    return RC_FAIL(status,
                   "%s, so products of its polynomials overlap. A batch estimate can use "
                   "its innovations, and the memory capacity allows correlated input",
                   fault);
}
