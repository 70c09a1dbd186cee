/* Making inputs, and drawing from them. */
#include "input/input.h"

#include "base/random.h"
#include "base/sizes.h"
#include "base/view.h"
#include "input/arma.h"
#include "input/spectrum.h"

#include <math.h>

/* Moves a draft into its own arena if all went well, and frees it if not. */
static rc_status finish(rc_input **input, rc_input *draft, rc_status status) {
    if (status == RC_SUCCESS)
        *input = rc_arena_take(&draft->arena, 1, 1, sizeof *draft);
    if (!*input) {
        rc_arena_free(&draft->arena);
        return status == RC_SUCCESS ? RC_ERROR_MEMORY : status;
    }
    **input = *draft;
    return RC_SUCCESS;
}

static rc_status independent(rc_input **input, rc_input_kind kind, size_t channels, double center,
                             double scale) {
    rc_input draft = {.kind = kind, .channels = channels, .center = center, .scale = scale};
    return finish(input, &draft, rc_check_count(channels, RC_MOST_CHANNELS, "channels"));
}

/* No draw lies 13 deviations out, so none overflows. */
static rc_status check_gaussian(double mean, double deviation) {
    if (deviation > 0 && isfinite(fabs(mean) + 13 * deviation))
        return RC_SUCCESS;
    return RC_FAIL(RC_ERROR_ARGUMENT,
                   "the deviation must be positive and the values finite (mean %g, deviation %g)",
                   mean, deviation);
}

rc_status rc_input_uniform(rc_input **input, size_t channels, double low, double high) {
    RC_REQUIRE_OUTPUT(input);
    if (!(isfinite(low) && isfinite(high) && low / 2 < high / 2))
        return RC_FAIL(RC_ERROR_ARGUMENT, "low (%g) must be below high (%g), and both finite", low,
                       high);
    return independent(input, RC_INPUT_UNIFORM, channels, low / 2 + high / 2, high / 2 - low / 2);
}

rc_status rc_input_gaussian(rc_input **input, size_t channels, double mean, double deviation) {
    RC_REQUIRE_OUTPUT(input);
    RC_TRY(check_gaussian(mean, deviation));
    return independent(input, RC_INPUT_GAUSSIAN, channels, mean, deviation);
}

/* Copies a list of numbers, and shortens `*count` by its trailing zeros. */
static rc_status keep_list(rc_arena *arena, const double *list, size_t *count, size_t most,
                           const char *name, double **kept) {
    if (!*count)
        return RC_SUCCESS;
    if (*count > most)
        return RC_FAIL(RC_ERROR_LIMIT, "%s has %zu values; the limit is %zu", name, *count, most);
    rc_array column = rc_column_major(list, *count, 1);
    RC_TRY(rc_copy_argument(arena, &column, *count, 1, name, kept));
    while (*count && list[*count - 1] == 0)
        --*count;
    return RC_SUCCESS;
}

static rc_status fill_arma(rc_input *draft, const double *ar, const double *ma) {
    RC_TRY(check_gaussian(0, draft->scale));
    RC_TRY(keep_list(&draft->arena, ar, &draft->p, RC_MOST_ORDER, "ar", &draft->ar));
    RC_TRY(keep_list(&draft->arena, ma, &draft->q, RC_MOST_ORDER, "ma", &draft->ma));
    RC_TRY(rc_arma_reflect(draft));
    double variance;
    RC_TRY(rc_arma_autocovariance(draft, 1, &variance));
    if (!(variance < 1e200 && isfinite(1e3 * sqrt(variance) * draft->scale)))
        return RC_FAIL(RC_ERROR_ARGUMENT, "the variance of the ARMA model overflows");
    return RC_SUCCESS;
}

rc_status rc_input_arma(rc_input **input, const double *ar, size_t p, const double *ma, size_t q,
                        double deviation) {
    RC_REQUIRE_OUTPUT(input);
    rc_input draft = {.kind = RC_INPUT_ARMA, .channels = 1, .scale = deviation, .p = p, .q = q};
    return finish(input, &draft, fill_arma(&draft, ar, ma));
}

static rc_status fill_covariance(rc_input *draft, const double *autocovariance) {
    RC_TRY(keep_list(&draft->arena, autocovariance, &draft->length, RC_MOST_LAGS + 1,
                     "autocovariance", &draft->autocovariance));
    if (!draft->length || autocovariance[0] <= 0)
        return RC_FAIL(RC_ERROR_DATA, "the autocovariance must start with a positive variance");
    return rc_check_definite(draft);
}

rc_status rc_input_covariance(rc_input **input, const double *autocovariance, size_t length) {
    RC_REQUIRE_OUTPUT(input);
    rc_input draft = {.kind = RC_INPUT_COVARIANCE, .channels = 1, .length = length};
    return finish(input, &draft, fill_covariance(&draft, autocovariance));
}

static rc_status fill_recording(rc_input *draft, const rc_array *series, const size_t *lengths) {
    RC_TRY(rc_check_count(draft->channels, RC_MOST_CHANNELS, "channels (columns of the input)"));
    RC_TRY(rc_copy_trials(&draft->arena, lengths, draft->trials, draft->rows, &draft->starts));
    RC_TAKE(&draft->arena, draft->series, draft->rows, draft->channels);
    rc_copy(rc_column_major_buffer(draft->series, draft->rows, draft->channels), *series);
    return RC_SUCCESS;
}

rc_status rc_input_trials(rc_input **input, const rc_array *series, const size_t *lengths,
                          size_t trials) {
    RC_REQUIRE_OUTPUT(input);
    RC_REQUIRE(series);
    RC_TRY(rc_check_shape(series, "input"));
    rc_input draft = {.kind = RC_INPUT_RECORDING,
                      .channels = series->columns,
                      .rows = series->rows,
                      .trials = trials};
    return finish(input, &draft, fill_recording(&draft, series, lengths));
}

rc_status rc_input_recording(rc_input **input, const rc_array *series) {
    return rc_input_trials(input, series, series ? &series->rows : NULL, 1);
}

void rc_input_free(rc_input *input) {
    if (input)
        rc_arena_free(&input->arena);
}

size_t rc_input_channels(const rc_input *input) {
    return input ? input->channels : 0;
}

size_t rc_input_rows(const rc_input *input) {
    return input ? input->rows : 0;
}

rc_status rc_input_sample(const rc_input *input, uint64_t seed, const rc_buffer *series) {
    RC_REQUIRE(input);
    RC_REQUIRE(series);
    RC_TRY(rc_check_buffer(series, series->rows, input->channels, "series"));
    if (input->kind == RC_INPUT_ARMA)
        return rc_arma_sample(input, seed, *series);
    if (input->kind == RC_INPUT_COVARIANCE)
        return RC_FAIL(RC_ERROR_UNSUPPORTED,
                       "an input known only by its autocovariance cannot be sampled");
    if (input->kind == RC_INPUT_RECORDING) {
        if (series->rows > input->rows)
            return RC_FAIL(RC_ERROR_ARGUMENT, "%zu rows are wanted of a recording of %zu",
                           series->rows, input->rows);
        rc_array whole = rc_column_major(input->series, input->rows, input->channels);
        rc_array start = rc_part(whole, 0, 0, series->rows, input->channels);
        RC_TRY(rc_check_finite(&start, "input"));
        rc_copy(*series, start);
        return RC_SUCCESS;
    }
    rc_random random = rc_random_start(seed, RC_STREAM_INPUT, 0);
    double (*draw)(rc_random *) =
        input->kind == RC_INPUT_UNIFORM ? rc_random_signed : rc_random_gaussian;
    for (size_t t = 0; t < series->rows; t++)
        for (size_t channel = 0; channel < input->channels; channel++)
            RC_AT(*series, t, channel) = input->center + input->scale * draw(&random);
    return RC_SUCCESS;
}
