/* A state that holds y(t) cos(w t), for a polynomial y of the input, need show no line in its own
 * spectrum. Its product with y does: a line at w, over a floor that is flat because y is white. So
 * each of the nearest polynomials is multiplied into a few mixtures of the residual, and the peaks
 * of their periodograms are followed over more and more rows to the exact frequency. A line in the
 * residual itself counts too: an oscillator's response is weak beside its oscillation. */
#include "estimate/rhythms.h"

#include "base/parallel.h"
#include "base/random.h"
#include "input/polynomials.h"
#include "kernels/multiply.h"
#include "kernels/periodogram.h"
#include "regress/chance.h"

#include <math.h>
#include <string.h>

enum {
    WIDTH = RC_PERIODOGRAM_WIDTH,
    QUICK_STEPS = 2048, /* the look that every IPC with capacity to spare can afford */
    QUICK_PRODUCTS = 24,
    THOROUGH_STEPS = 32768, /* the look of a time-variant IPC */
    THOROUGH_PRODUCTS = 256,
    LOBE = 4 /* half the width of a line under Hann's window, in bins of a twice padded transform */
};

/* That any product shows a line by chance. */
static const double false_alarms = 1e-3;

/* The floor of a product with a polynomial that the states hold is not flat, but at most this many
 * times its mean. */
static const double unevenness = 2;

/* A line in the residual itself stands this many times above the bins beside it, which a resonance
 * does not. It holds this share of the power, which rounding and leakage do not. */
static const double contrast = 100;
static const double least_share = 1e-3;

typedef struct {
    const rc_problem *problem;
    const size_t *times;
    size_t channels;
    size_t start, steps, length; /* the first time; how many are transformed; to the last time */
    size_t mixed;                /* the steps that `mixtures` covers */
    double *mixtures;            /* for each of the rows within those, in order */
} line_search;

/* Products are numbered by degree (1 or 2), then channel, then delay. This one is with 1. */
static const size_t no_factor = SIZE_MAX;

static double factor_at(const line_search *search, size_t product, size_t row) {
    size_t position = product / 2;
    if (product == no_factor)
        return 1;
    double x = rc_clipped_score(&search->problem->basis[position % search->channels],
                                row - position / search->channels);
    return product % 2 ? x * x - 1 : x;
}

static bool next_row(const line_search *search, size_t steps, rc_tile *row) {
    while (rc_next_tile(search->problem->rows, 1, row))
        if (search->times[row->first] < search->start + steps)
            return true;
    return false;
}

/* Few states are taken as they are, and more are summed with random signs. */
static rc_status mix(rc_arena *arena, line_search *search, size_t **rows, size_t *count) {
    const rc_problem *p = search->problem;
    rc_random random = rc_random_start(0, RC_STREAM_PROBE, 0);
    double *signs;
    *count = 0;
    for (rc_tile row = {0}; next_row(search, search->mixed, &row);)
        ++*count;
    RC_TAKE(arena, signs, p->rank, WIDTH);
    RC_TAKE(arena, search->mixtures, *count, WIDTH);
    RC_TAKE(arena, *rows, *count, 1);
    for (size_t i = 0; i < p->rank * WIDTH; i++)
        signs[i] = p->rank <= WIDTH ? i / WIDTH == i % WIDTH : rc_random_bits(&random) % 2 ? 1 : -1;
    size_t listed = 0;
    for (rc_tile row = {0}; next_row(search, search->mixed, &row); listed++) {
        const double *residual = rc_residual(p, row.first, 1).data;
        (*rows)[listed] = row.first;
        for (size_t s = 0; s < p->rank; s++)
            for (size_t k = 0; k < WIDTH; k++)
                search->mixtures[listed * WIDTH + k] += residual[s] * signs[s * WIDTH + k];
    }
    return RC_SUCCESS;
}

typedef struct {
    const size_t *rows;
    size_t count;
    double *series; /* steps x WIDTH */
} folding;

/* Sums the trials' products by time, over the first `steps`, and takes off their mean. */
static void fold(const line_search *search, const folding *f, size_t product, size_t steps) {
    double mean[WIDTH] = {0};
    memset(f->series, 0, steps * WIDTH * sizeof *f->series);
    for (size_t i = 0; i < f->count; i++) {
        size_t time = search->times[f->rows[i]] - search->start;
        if (time >= steps)
            continue;
        double y = factor_at(search, product, f->rows[i]);
        for (size_t k = 0; k < WIDTH; k++) {
            f->series[time * WIDTH + k] += y * search->mixtures[i * WIDTH + k];
            mean[k] += y * search->mixtures[i * WIDTH + k];
        }
    }
    for (size_t k = 0; k < WIDTH; k++)
        mean[k] /= steps;
    for (size_t t = 0; t < steps; t++)
        for (size_t k = 0; k < WIDTH; k++)
            f->series[t * WIDTH + k] -= mean[k];
}

static double power_at(const double *series, size_t steps, double frequency) {
    double re[WIDTH] = {0}, im[WIDTH] = {0}, c = 1, s = 0;
    double turn_c = cos(frequency), turn_s = sin(frequency);
    for (size_t t = 0; t < steps; t++) {
        for (size_t k = 0; k < WIDTH; k++) {
            re[k] += c * series[t * WIDTH + k];
            im[k] += s * series[t * WIDTH + k];
        }
        double next = c * turn_c - s * turn_s;
        s = s * turn_c + c * turn_s;
        c = next;
    }
    return rc_dot(re, re, WIDTH) + rc_dot(im, im, WIDTH);
}

/* Over n steps a line is 2 pi / n wide on either side, and its place is known to far less. So each
 * search finds the top of a line that holds the next one's, which has four times the steps. */
static double refine(const line_search *search, const folding *f, size_t product,
                     double frequency) {
    enum {
        NARROWINGS = 20
    };
    fold(search, f, product, search->length);
    for (size_t steps = search->steps;; steps = rc_min(4 * steps, search->length)) {
        double low = frequency - M_PI / steps, high = frequency + M_PI / steps;
        for (size_t i = 0; i < NARROWINGS; i++) {
            double third = (high - low) / 3;
            if (power_at(f->series, steps, low + third) < power_at(f->series, steps, high - third))
                low += third;
            else
                high -= third;
        }
        frequency = (low + high) / 2;
        if (steps == search->length)
            return frequency > M_PI * (1 - 0.5 / steps) ? M_PI : frequency;
    }
}

typedef struct {
    double height; /* over what chance gives its periodogram */
    size_t product;
} peak;

/* The multiple of its mean that a periodogram of the series exceeds with this chance. */
static double threshold_of(const double *series, size_t steps, double chance) {
    double products[WIDTH * WIDTH] = {0}, trace = 0;
    rc_array columns = rc_row_major(series, steps, WIDTH);
    rc_multiply(rc_row_major_buffer(products, WIDTH, WIDTH), rc_transposed(columns), columns);
    for (size_t k = 0; k < WIDTH; k++)
        trace += products[k * WIDTH + k];
    double freedom = trace > 0 ? 2 * trace * trace / rc_dot(products, products, WIDTH * WIDTH) : 2;
    return unevenness * rc_chi_squared_quantile(freedom, chance) / freedom;
}

/* The residual's own spectrum need not be flat, so a line is judged by the bins on either side. */
static void mark_lines(const double *power, size_t bins, size_t lobe, peak *peaks) {
    double least = least_share * rc_sum(power, bins);
    for (size_t k = 3 * lobe; k < bins; k++) {
        double below = rc_sum(power + k - 3 * lobe, 2 * lobe), above = below;
        if (k + 3 * lobe < bins)
            above = rc_sum(power + k + lobe, 2 * lobe);
        if (power[k] > fmax(least, contrast * fmax(below, above) / (2 * lobe)) &&
            peaks[k].height < 1)
            peaks[k] = (peak){1 + power[k] / least, no_factor};
    }
}

/* The periodograms of the products, each of n / 2 bins. */
typedef struct {
    const line_search *search;
    size_t products, n;
    double *window;
    struct desk { /* a worker's own */
        folding folded;
        double *workspace, *power;
        peak *peaks;
    } * desks;
} survey;

static void measure_power(const survey *s, const struct desk *desk, size_t product) {
    size_t steps = s->search->steps;
    fold(s->search, &desk->folded, product, steps);
    for (size_t t = 0; t < steps; t++)
        for (size_t k = 0; k < WIDTH; k++)
            desk->folded.series[t * WIDTH + k] *= s->window[t];
    RC_KERNELS(rc_periodogram)
        ->power(desk->folded.series, steps, s->n, desk->workspace, desk->power);
}

static void keep_higher(peak *kept, peak other) {
    if (other.height > kept->height ||
        (other.height == kept->height && other.product < kept->product))
        *kept = other;
}

static void survey_product(void *context, const rc_task *task) {
    const survey *s = context;
    const struct desk *desk = &s->desks[task->worker];
    size_t steps = s->search->steps, bins = s->n / 2;
    measure_power(s, desk, task->item);
    double chance = false_alarms / ((double)s->products * steps);
    double threshold =
        threshold_of(desk->folded.series, steps, chance) * rc_sum(desk->power, bins) / bins;
    for (size_t k = 0; k < bins; k++)
        if (desk->power[k] >= threshold)
            keep_higher(&desk->peaks[k], (peak){desk->power[k] / threshold, task->item});
}

/* Points `peaks` (n / 2) at the highest periodogram in each bin, where that exceeds chance. */
static rc_status scan(rc_arena *arena, const line_search *search, const folding *f, size_t products,
                      size_t n, size_t lobe, bool thorough, peak **peaks) {
    const rc_options *options = search->problem->options;
    size_t workers = rc_workers(options, products, (double)products * n * log2((double)n) * WIDTH);
    survey s = {search, products, n};
    RC_TAKE(arena, s.window, search->steps, 1);
    RC_TAKE(arena, s.desks, workers, 1);
    for (struct desk *desk = s.desks; desk < s.desks + workers; desk++) {
        desk->folded = *f;
        RC_TAKE(arena, desk->folded.series, search->steps, WIDTH);
        RC_TAKE(arena, desk->workspace, WIDTH + 2, n);
        RC_TAKE(arena, desk->power, n / 2, 1);
        RC_TAKE(arena, desk->peaks, n / 2, 1);
        RC_KERNELS(rc_periodogram)->prepare(n, desk->workspace);
    }
    for (size_t t = 0; t < search->steps; t++)
        s.window[t] = pow(sin(M_PI * (t + 0.5) / search->steps), 2);
    RC_TRY(rc_parallel(options, "finding frequencies", workers, products, survey_product, &s));
    *peaks = s.desks->peaks;
    for (size_t i = 1; i < workers; i++)
        for (size_t k = 0; k < n / 2; k++)
            keep_higher(*peaks + k, s.desks[i].peaks[k]);
    if (thorough) {
        measure_power(&s, s.desks, no_factor);
        mark_lines(s.desks->power, n / 2, lobe, *peaks);
    }
    return RC_SUCCESS;
}

/* Whether a frequency completes a turn more, or less, than the constant and each one known. */
static bool is_new(const line_search *search, const rc_rhythms *rhythms, double frequency) {
    double turn = 2 * M_PI / search->length;
    for (size_t i = 0; i < rhythms->count; i++)
        if (fabs(frequency - rhythms->frequencies[i]) < turn)
            return false;
    return frequency > turn;
}

static rc_status find(rc_arena *arena, line_search *search, size_t products, bool thorough,
                      rc_rhythms *rhythms) {
    size_t n = rc_power_of_two(rc_max(2 * search->steps, 64)),
           lobe = 2 * LOBE * n / (2 * search->steps), *rows;
    folding f;
    peak *peaks;
    RC_TRY(mix(arena, search, &rows, &f.count));
    f.rows = rows;
    RC_TAKE(arena, f.series, search->mixed, WIDTH);
    RC_TRY(scan(arena, search, &f, products, n, lobe, thorough, &peaks));
    size_t most = thorough ? RC_MOST_RHYTHMS : 1;
    for (size_t tries = 0; tries < 2 * most && rhythms->count < most; tries++) {
        size_t top = 0;
        for (size_t k = 0; k < n / 2; k++)
            top = peaks[k].height > peaks[top].height ? k : top;
        if (peaks[top].height < 1)
            break;
        double frequency = (2 * top + 1) * M_PI / n;
        if (thorough)
            frequency = refine(search, &f, peaks[top].product, frequency);
        if (is_new(search, rhythms, frequency) && (thorough || top >= lobe))
            rhythms->frequencies[rhythms->count++] = frequency;
        for (size_t k = top - rc_min(top, lobe); k < rc_min(top + lobe + 1, n / 2); k++)
            peaks[k].height = 0;
    }
    return RC_SUCCESS;
}

rc_status rc_find_rhythms(const rc_problem *problem, size_t channels, size_t reach, bool thorough,
                          rc_rhythms *rhythms) {
    line_search search = {problem, rhythms->times, channels, .start = SIZE_MAX};
    size_t end = 0;
    for (const rc_span *span = problem->rows.spans;
         span < problem->rows.spans + problem->rows.count; span++) {
        search.start = rc_min(search.start, search.times[span->first]);
        end = rc_max(end, search.times[span->end - 1] + 1);
    }
    search.length = end - search.start;
    search.steps = rc_min(search.length, thorough ? THOROUGH_STEPS : QUICK_STEPS);
    search.mixed = thorough ? search.length : search.steps;
    size_t products = rc_min(rc_max(thorough ? THOROUGH_PRODUCTS : QUICK_PRODUCTS, 2 * channels),
                             2 * channels * (reach + 1));
    rc_arena arena = {0};
    rc_status status = find(&arena, &search, products, thorough, rhythms);
    rc_arena_free(&arena);
    return status;
}

size_t rc_count_carriers(const rc_rhythms *rhythms) {
    size_t count = 0;
    for (size_t i = 0; i < rhythms->count; i++)
        count += rhythms->frequencies[i] < M_PI ? 2 : 1;
    return count;
}

rc_status rc_make_carriers(rc_arena *arena, const rc_rhythms *rhythms, size_t rows,
                           rc_polynomials *carriers, double *frequencies) {
    for (size_t i = 0; i < rhythms->count; i++) {
        double frequency = rhythms->frequencies[i], *series;
        size_t phases = frequency < M_PI ? 2 : 1;
        for (size_t phase = 0; phase < phases; phase++) {
            RC_TAKE(arena, series, rows, 1);
            for (size_t t = 0; t < rows; t++)
                series[t] =
                    sqrt((double)phases) * cos(frequency * rhythms->times[t] - phase * M_PI / 2);
            *carriers++ = (rc_polynomials){series, 0, 1, 1, .b = {0, 1}};
            *frequencies++ = frequency;
        }
    }
    return RC_SUCCESS;
}
