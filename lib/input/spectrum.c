/* A maximum is found on a grid that is fine enough to hold every peak, and then refined by golden
 * section. The peaks of a cosine sum of length m are at least 1 / m wide. Those of an ARMA model
 * may be far narrower, but only at the angles of its poles, which are tried too. */
#include "input/spectrum.h"

#include "base/random.h"
#include "base/sizes.h"
#include "input/arma.h"
#include "kernels/lagged.h"
#include "kernels/series.h"
#include "linalg/krylov.h"

#include <math.h>
#include <stdlib.h>

double rc_power(const rc_correlation *r, double frequency) {
    /* Horner's rule on the unit circle. Clenshaw's would lose digits near 0 and pi. */
    double cosine = cos(frequency), sine = sin(frequency), real = 0, imaginary = 0;
    for (size_t k = r->length; k > 0; k--) {
        double sum = real + r->values[k];
        real = sum * cosine - imaginary * sine;
        imaginary = sum * sine + imaginary * cosine;
    }
    return 1 + 2 * real;
}

/* The power of an ARMA model, or else `sign` times that of a correlation. */
typedef struct {
    const rc_input *arma;
    const rc_correlation *correlation;
    double sign;
} curve;

static rc_peak point_on(const curve *f, double frequency) {
    return (rc_peak){frequency, f->arma ? rc_arma_power(f->arma, frequency)
                                        : f->sign * rc_power(f->correlation, frequency)};
}

static void keep_higher(rc_peak *best, rc_peak other) {
    if (other.height > best->height)
        *best = other;
}

static void climb(const curve *f, double middle, double reach, rc_peak *best) {
    const double golden = 0.6180339887498949;
    double low = middle - reach, high = middle + reach;
    rc_peak left = point_on(f, high - golden * 2 * reach);
    rc_peak right = point_on(f, low + golden * 2 * reach);
    for (int round = 0; round < 36; round++)
        if (left.height > right.height) {
            high = right.frequency;
            right = left;
            left = point_on(f, high - golden * (high - low));
        } else {
            low = left.frequency;
            left = right;
            right = point_on(f, low + golden * (high - low));
        }
    keep_higher(best, left);
    keep_higher(best, right);
}

static double grid_frequency(size_t j, size_t points) {
    return ((double)j + 0.5) * M_PI / (double)points;
}

/* The top of the parabola through a local maximum of the grid, or -infinity elsewhere. A spectrum
 * is even about both ends. */
static double summit(const double *grid, size_t points, size_t j) {
    double left = grid[j] - grid[j ? j - 1 : 0], right = grid[j] - grid[rc_min(j + 1, points - 1)];
    if (left < 0 || right < 0)
        return -INFINITY;
    return grid[j] +
           (left + right > 0 ? (left - right) * (left - right) / (8 * (left + right)) : 0);
}

static int by_falling_height(const void *first, const void *second) {
    const rc_peak *a = first, *b = second;
    return (a->height < b->height) - (a->height > b->height);
}

static rc_status power_peak(rc_arena *arena, const curve *f, rc_peak *peak) {
    const rc_correlation *r = f->correlation;
    size_t n = rc_min(rc_power_of_two(8 * (r->length + 1)), 1 << 22), points = n / 2, count = 0;
    double *workspace, *grid, swing = 0;
    rc_peak *summits;
    RC_TAKE(arena, workspace, n, 9);
    RC_TAKE(arena, grid, points, 1);
    RC_TAKE(arena, summits, points, 1);
    RC_KERNELS(rc_series)->cosine_sums(r->values, r->length + 1, n, workspace, grid);
    for (size_t j = 0; j < points; j++) {
        grid[j] = f->sign * (2 * grid[j] - 1);
        swing = fmax(swing, fabs(grid[j] - f->sign));
    }
    for (size_t j = 0; j < points; j++) {
        summits[count] = (rc_peak){grid_frequency(j, points), summit(grid, points, j)};
        count += summits[count].height > -INFINITY;
    }
    qsort(summits, count, sizeof *summits, by_falling_height);
    /* Bernstein's inequality limits how far a parabola can be out. A long comb has too many equal
     * peaks to climb them all. */
    double slack = swing * pow(2 * M_PI * r->length / n, 3) / 15;
    count = rc_min(count, 4 + 1000000 / (r->length + 1));
    *peak = point_on(f, 0);
    for (size_t i = 0; i < count && summits[i].height + slack > peak->height; i++)
        climb(f, summits[i].frequency, M_PI / points, peak);
    return RC_SUCCESS;
}

rc_status rc_power_peak(const rc_correlation *r, double sign, rc_peak *peak) {
    rc_arena arena = {0};
    rc_status status = power_peak(&arena, &(curve){NULL, r, sign}, peak);
    rc_arena_free(&arena);
    return status;
}

static rc_status arma_peak(rc_arena *arena, const rc_input *input, rc_peak *peak, double *radius) {
    curve f = {.arma = input};
    size_t points = 8 * (input->p + input->q + 1);
    rc_state_space form;
    double *real, *imaginary, *grid;
    RC_TRY(rc_arma_state_space(arena, input, &form));
    RC_TAKE(arena, real, form.order, 1);
    RC_TAKE(arena, imaginary, form.order, 1);
    RC_TAKE(arena, grid, points, 1);
    RC_TRY(rc_general_eigenvalues(form.transition, form.order, real, imaginary));
    *peak = point_on(&f, 0);
    keep_higher(peak, point_on(&f, M_PI));
    *radius = 0;
    for (size_t i = 0; i < form.order; i++) {
        double modulus = hypot(real[i], imaginary[i]);
        *radius = fmax(*radius, modulus);
        if (imaginary[i] >= 0 && 1 - modulus < 2 * M_PI / points)
            climb(&f, atan2(imaginary[i], real[i]), 3 * fabs(1 - modulus), peak);
    }
    for (size_t j = 0; j < points; j++)
        grid[j] = rc_arma_power(input, grid_frequency(j, points));
    for (size_t j = 0; j < points; j++)
        if (summit(grid, points, j) > peak->height / 2)
            climb(&f, grid_frequency(j, points), M_PI / points, peak);
    return RC_SUCCESS;
}

rc_status rc_arma_peak(const rc_input *input, rc_peak *peak, double *radius) {
    rc_arena arena = {0};
    rc_status status = arma_peak(&arena, input, peak, radius);
    rc_arena_free(&arena);
    return status;
}

/* The product is the correlation of the band r(-m) ... r(m) with the reversed vector. */
typedef struct {
    rc_lagged job;
    double *reversed, *workspace;
} toeplitz;

static rc_status multiply_toeplitz(void *context, const double *x, double *product) {
    toeplitz *h = context;
    size_t n = h->job.out.rows;
    for (size_t i = 0; i < n; i++) {
        h->reversed[i] = x[n - 1 - i];
        product[i] = 0;
    }
    h->job.out.data = product;
    rc_lagged_products(&h->job, h->workspace);
    return RC_SUCCESS;
}

/* The top eigenvector is nearly a wave under a sine window (Kac, Murdock and Szego 1953). The best
 * frequency is the peak of the spectrum as that window smooths it. */
static rc_status windowed_wave(rc_arena *arena, rc_correlation r, size_t n, double *wave) {
    const double *values = r.values;
    RC_TAKE(arena, r.values, r.length + 1, 1);
    for (size_t k = 0; k <= r.length; k++) {
        double angle = M_PI * k / (n + 1);
        r.values[k] = values[k] * ((1 - angle / M_PI) * cos(angle) + sin(angle) / M_PI);
    }
    rc_peak peak;
    RC_TRY(rc_power_peak(&r, 1, &peak));
    rc_random random = rc_random_start(0, RC_STREAM_PROBE, 0);
    for (size_t i = 0; i < n; i++)
        wave[i] =
            sin(M_PI * (i + 1) / (n + 1)) * cos(peak.frequency * (i - (n - 1) / 2.0) + M_PI / 4) +
            1e-4 * rc_random_signed(&random);
    return RC_SUCCESS;
}

static rc_status toeplitz_radius(rc_arena *arena, rc_correlation r, size_t n, double *radius) {
    size_t m = r.length;
    double *band, *start;
    toeplitz h;
    RC_TAKE(arena, band, 2 * m + 1, 1);
    RC_TAKE(arena, start, n, 1);
    RC_TAKE(arena, h.reversed, n, 1);
    for (size_t k = 0; k <= m; k++)
        band[m - k] = band[m + k] = r.values[k];
    rc_span span = {0, 2 * m + 1, 0, n};
    h.job = (rc_lagged){.frame.source = rc_row_major(band, 2 * m + 1, 1),
                        .rows = {&span, 1},
                        .series = h.reversed,
                        .first_lag = (ptrdiff_t)m + 1 - (ptrdiff_t)n,
                        .out = rc_row_major_buffer(NULL, n, 1)};
    RC_TRY(windowed_wave(arena, r, n, start));
    RC_TAKE(arena, h.workspace, rc_lagged_workspace(&h.job), 1);
    /* The larger the matrix, the better the start, and the fewer steps it needs. */
    return rc_largest_eigenvalue((rc_operator){n, multiply_toeplitz, &h}, start, 1e-10,
                                 rc_clamp(4000000 / n, 8, 400), radius);
}

rc_status rc_toeplitz_radius(const rc_correlation *r, size_t size, double *radius) {
    rc_correlation part = {rc_min(r->length, size - 1), r->values, r->deviation};
    rc_arena arena = {0};
    *radius = 1;
    rc_status status = part.length ? toeplitz_radius(&arena, part, size, radius) : RC_SUCCESS;
    rc_arena_free(&arena);
    return status;
}

rc_status rc_given_correlation(rc_arena *arena, const rc_input *input, rc_correlation *r) {
    *r = (rc_correlation){.length = input->length - 1, .deviation = sqrt(input->autocovariance[0])};
    RC_TAKE(arena, r->values, input->length, 1);
    for (size_t k = 0; k < input->length; k++)
        r->values[k] = input->autocovariance[k] / input->autocovariance[0];
    return RC_SUCCESS;
}

static rc_status check_definite(rc_arena *arena, const rc_input *input) {
    const char *refusal = "the autocovariance is not positive semi-definite";
    rc_correlation r;
    RC_TRY(rc_given_correlation(arena, input, &r));
    double size = 0;
    for (size_t k = 0; k <= r.length; k++) {
        if (fabs(r.values[k]) > 1)
            return RC_FAIL(RC_ERROR_DATA, "%s: lag %zu exceeds the variance", refusal, k);
        size += fabs(r.values[k]);
    }
    rc_peak dip;
    RC_TRY(rc_power_peak(&r, -1, &dip));
    if (dip.height > 1e-15 * size * (r.length + 100))
        return RC_FAIL(RC_ERROR_DATA,
                       "%s: taken as zero beyond lag %zu, it has a negative spectral density at "
                       "frequency %.4g; if it was cut short, multiply lag k by 1 - k / %zu",
                       refusal, r.length, acos(cos(dip.frequency)), r.length + 1);
    return RC_SUCCESS;
}

rc_status rc_check_definite(const rc_input *input) {
    rc_arena arena = {0};
    rc_status status = check_definite(&arena, input);
    rc_arena_free(&arena);
    return status;
}
