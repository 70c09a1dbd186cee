/* Driving a system. Every way of doing so takes the same steps, and so gives the same digits. */
#include "system/filter.h"

#include "base/parallel.h"
#include "input/input.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    TILE_ROWS = 16
};

rc_status rc_filter_start(rc_arena *arena, const rc_system *system, uint64_t seed,
                          rc_filter *filter) {
    size_t padded = rc_round_up(system->dimension, RC_SLICE);
    *filter = (rc_filter){.system = system, .seed = seed, .padded = padded};
    RC_TAKE(arena, filter->variables, padded, 1);
    RC_TAKE(arena, filter->next, padded, 1);
    RC_TAKE(arena, filter->scratch, system->scratch, 1);
    RC_TAKE(arena, filter->input, system->channels, 1);
    RC_TAKE(arena, filter->seen[0], system->states, 2);
    RC_TAKE(arena, filter->outputs, system->readout.outputs, 1);
    RC_TAKE(arena, filter->tile, TILE_ROWS, system->states);
    RC_TAKE(arena, filter->probed, system->probes ? rc_inner_states(system) : 0, 1);
    RC_TAKE(arena, filter->errors, system->observation.inner ? system->states : 0, 1);
    filter->seen[1] = filter->seen[0] + system->states;
    return rc_filter_reset(filter, NULL);
}

rc_status rc_filter_create(rc_filter **filter, const rc_system *system, uint64_t seed) {
    RC_REQUIRE_OUTPUT(filter);
    RC_REQUIRE(system);
    rc_arena arena = {0};
    rc_filter *made;
    RC_TAKE(&arena, made, 1, 1);
    rc_status status = rc_filter_start(&arena, system, seed, made);
    if (status != RC_SUCCESS) {
        rc_arena_free(&arena);
        return status;
    }
    made->arena = arena;
    rc_system_retain(system);
    *filter = made;
    return RC_SUCCESS;
}

void rc_filter_free(rc_filter *filter) {
    if (filter) {
        rc_system_free((rc_system *)filter->system);
        rc_arena_free(&filter->arena);
    }
}

static rc_status check_values(const double *values, size_t count, const char *what, uint64_t step) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return RC_FAIL(RC_ERROR_UNSTABLE,
                           "the system diverged at step %" PRIu64
                           ": %s %zu is %s (counting from 0)",
                           step, what, i, isnan(values[i]) ? "NaN" : "infinite");
    return RC_SUCCESS;
}

/* image += matrix x, for a column-major n x n matrix. */
static void add_product(const double *matrix, size_t n, const double *x, double *restrict image) {
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < n; i++)
            image[i] += matrix[j * n + i] * x[j];
}

static rc_status call_map(rc_map_callback map, void *data, const double *x, double *image) {
    int code = map(data, x, image);
    return code ? RC_FAIL(RC_ERROR_CALLBACK, "the change of coordinates returned %d", code)
                : RC_SUCCESS;
}

static rc_status go_forward(const rc_change *change, size_t n, const double *x, double *image) {
    if (!change->matrix)
        return call_map(change->forward, change->data, x, image);
    memcpy(image, change->shift, n * sizeof *image);
    add_product(change->matrix, n, x, image);
    return RC_SUCCESS;
}

/* Spoils `image`. */
static rc_status go_back(const rc_change *change, size_t n, double *image, double *x) {
    if (!change->matrix)
        return call_map(change->backward, change->data, image, x);
    for (size_t i = 0; i < n; i++) {
        image[i] -= change->shift[i];
        x[i] = 0;
    }
    add_product(change->inverse, n, image, x);
    return RC_SUCCESS;
}

static void read_out(const rc_readout *readout, size_t n, const double *x, double *outputs) {
    for (size_t k = 0; k < readout->outputs; k++) {
        double sum = readout->offsets[k];
        for (size_t i = 0; i < n; i++)
            sum += readout->weights[k * n + i] * x[i];
        outputs[k] = sum;
    }
}

static void observe(const rc_filter *filter, const double *x, double *seen) {
    const rc_observation *h = &filter->system->observation;
    for (size_t k = 0; k < filter->system->states; k++) {
        double sum = h->matrix ? 0 : x[h->nodes ? h->nodes[k] : k];
        for (size_t i = 0; h->matrix && i < h->inner; i++)
            sum += h->matrix[k * h->inner + i] * x[i];
        seen[k] = sum + filter->errors[k];
    }
}

rc_status rc_filter_observe(rc_filter *filter, const double **states, double *outputs) {
    const rc_system *system = filter->system;
    size_t n = system->states;
    uint64_t step = filter->step - (filter->step > 0);
    *states = filter->variables;
    if (system->probes) {
        for (size_t i = 0; i < rc_inner_states(system); i++)
            filter->probed[i] = filter->variables[system->probes[i]];
        *states = filter->probed;
    }
    if (system->observation.inner) {
        observe(filter, *states, filter->seen[1]);
        *states = filter->seen[1];
        RC_TRY(check_values(*states, n, "observed state", step));
    }
    for (size_t done = 0;; done++) {
        if (outputs && done == system->readout.changes) {
            read_out(&system->readout, n, *states, outputs);
            RC_TRY(check_values(outputs, system->readout.outputs, "output", step));
        }
        if (done == system->change_count)
            return RC_SUCCESS;
        RC_TRY(go_forward(&system->changes[done], n, *states, filter->seen[done % 2]));
        *states = filter->seen[done % 2];
        RC_TRY(check_values(*states, n, "state", step));
    }
}

rc_status rc_filter_place(rc_filter *filter, const double *states) {
    const rc_system *system = filter->system;
    size_t n = system->states, left = system->change_count;
    memmove(filter->seen[left % 2], states, n * sizeof *states);
    for (; left > 0; left--)
        RC_TRY(go_back(&system->changes[left - 1], n, filter->seen[left % 2],
                       filter->seen[(left - 1) % 2]));
    rc_array placed = rc_column_major(filter->seen[0], n, 1);
    RC_TRY(rc_check_finite(&placed, "the state in the original coordinates"));
    memcpy(filter->variables, placed.data, n * sizeof *states);
    return RC_SUCCESS;
}

rc_status rc_filter_reset(rc_filter *filter, const rc_array *state) {
    RC_REQUIRE(filter);
    const rc_system *system = filter->system;
    if (!state) {
        memcpy(filter->variables, system->initial, system->dimension * sizeof *system->initial);
    } else if (rc_has_hidden_variables(system)) {
        return RC_FAIL(RC_ERROR_UNSUPPORTED,
                       "the states of this system are probes or observations, which do not "
                       "determine the rest of it");
    } else {
        rc_arena arena = {0};
        double *values;
        rc_status status = rc_copy_argument(&arena, state, system->states, 1, "state", &values);
        if (status == RC_SUCCESS)
            status = rc_filter_place(filter, values);
        rc_arena_free(&arena);
        RC_TRY(status);
    }
    filter->step = 0;
    filter->random = rc_random_start(filter->seed, RC_STREAM_NOISE, 0);
    filter->observer = rc_random_start(filter->seed, RC_STREAM_NOISE, 1);
    return RC_SUCCESS;
}

void rc_filter_load(rc_filter *filter, rc_array series, size_t row) {
    for (size_t channel = 0; channel < series.columns; channel++)
        filter->input[channel] = RC_AT(series, row, channel);
}

rc_status rc_filter_evaluate(rc_filter *filter, const double *variables, double *next) {
    rc_point at = {variables, filter->input, filter->scratch, filter->step, filter->crew};
    return filter->system->map->advance(filter->system, &at, next);
}

static void draw_noise(rc_filter *filter, double *variables) {
    const rc_system *system = filter->system;
    const rc_noise_shape *noise = &system->noise_shape;
    const size_t *probes = system->probes;
    size_t n = rc_inner_states(system);
    for (size_t k = 0; noise->mixing && k < noise->sources; k++) {
        double source = rc_random_gaussian(&filter->random);
        for (size_t i = 0; i < n; i++)
            variables[probes ? probes[i] : i] += noise->mixing[i + k * n] * source;
    }
    for (size_t i = 0; system->noise > 0 && !noise->mixing && i < n; i++)
        variables[probes ? probes[i] : i] +=
            (noise->deviations ? noise->deviations[i] : system->noise) *
            rc_random_gaussian(&filter->random);
    for (size_t k = 0; system->observation.noise > 0 && k < system->states; k++)
        filter->errors[k] = system->observation.noise * rc_random_gaussian(&filter->observer);
}

rc_status rc_filter_commit(rc_filter *filter) {
    const rc_system *system = filter->system;
    double *next = filter->next;
    if (!filter->silent)
        draw_noise(filter, next);
    if (!RC_KERNELS(rc_neurons)->finite(filter->padded, next))
        RC_TRY(check_values(next, system->dimension, system->probes ? "variable" : "state",
                            filter->step));
    filter->next = filter->variables;
    filter->variables = next;
    filter->step++;
    return RC_SUCCESS;
}

rc_status rc_filter_advance(rc_filter *filter, rc_array series, size_t row) {
    rc_filter_load(filter, series, row);
    RC_TRY(rc_filter_evaluate(filter, filter->variables, filter->next));
    return rc_filter_commit(filter);
}

static rc_status take_step(rc_filter *filter, rc_array series, size_t row, double *states,
                           double *outputs) {
    const double *seen;
    RC_TRY(rc_filter_advance(filter, series, row));
    RC_TRY(rc_filter_observe(filter, &seen, outputs));
    if (states)
        memcpy(states, seen, filter->system->states * sizeof *states);
    return RC_SUCCESS;
}

static rc_status check_readout(const rc_system *system, const void *outputs) {
    if (outputs && !system->readout.outputs)
        return RC_FAIL(RC_ERROR_ARGUMENT, "outputs are wanted, but the system has no readout");
    return RC_SUCCESS;
}

rc_status rc_check_series(const rc_system *system, const rc_array *series) {
    RC_TRY(rc_check_shape(series, "input"));
    if (series->columns != system->channels)
        return RC_FAIL(RC_ERROR_ARGUMENT, "the input has %zu channels, but the system takes %zu",
                       series->columns, system->channels);
    return rc_check_finite(series, "input");
}

rc_status rc_draw_series(rc_arena *arena, const rc_system *system, const rc_input *input,
                         const rc_options *options, rc_array *series, size_t *washout) {
    RC_REQUIRE(input);
    bool recorded = input->kind == RC_INPUT_RECORDING;
    *washout = options->washout;
    if (*washout == RC_UNSET)
        *washout = recorded ? rc_min(input->starts[1] / 4, 1000) : 1000;
    size_t rows = recorded ? input->starts[1] : *washout + options->samples;
    if (rows <= *washout)
        return RC_FAIL(RC_ERROR_DATA, "no rows are left after a washout of %zu", *washout);
    rc_buffer drawn = rc_row_major_buffer(NULL, rows, input->channels);
    RC_TAKE(arena, drawn.data, rows, input->channels);
    RC_TRY(rc_input_sample(input, options->seed, &drawn));
    *series = rc_readable(drawn);
    return rc_check_series(system, series);
}

rc_status rc_filter_step(rc_filter *filter, const double *input, double *states, double *outputs) {
    RC_REQUIRE(filter);
    rc_array row = rc_row_major(input, 1, filter->system->channels);
    RC_TRY(rc_check_series(filter->system, &row));
    RC_TRY(check_readout(filter->system, outputs));
    return take_step(filter, row, 0, states, outputs);
}

typedef struct {
    rc_filter *filter;
    rc_array series;
    const rc_buffer *states, *outputs;
    const rc_options *options;
} run;

static rc_status run_tile(const run *r, size_t first, size_t rows) {
    rc_filter *filter = r->filter;
    const rc_buffer *states = r->states, *outputs = r->outputs;
    size_t n = filter->system->states;
    bool direct = states && states->column_stride == 1;
    for (size_t row = first; row < first + rows; row++) {
        double *place = direct ? &RC_AT(*states, row, 0) : filter->tile + (row - first) * n;
        RC_TRY(take_step(filter, r->series, row, states ? place : NULL,
                         outputs ? filter->outputs : NULL));
        for (size_t k = 0; outputs && k < outputs->columns; k++)
            RC_AT(*outputs, row, k) = filter->outputs[k];
    }
    for (size_t i = 0; states && !direct && i < n; i++)
        for (size_t row = 0; row < rows; row++)
            RC_AT(*states, first + row, i) = filter->tile[row * n + i];
    return RC_SUCCESS;
}

static rc_status run_tiles(void *context, rc_crew *crew) {
    const run *r = context;
    size_t rows = r->series.rows;
    size_t between_reports =
        rc_round_up((size_t)(1e7 / (r->filter->system->cost + 500)) + 1, TILE_ROWS);
    r->filter->crew = crew;
    for (size_t first = 0; first < rows; first += TILE_ROWS) {
        if (first % between_reports == 0)
            RC_TRY(rc_report(r->options, "simulating", (double)first / rows));
        RC_TRY(run_tile(r, first, rc_min(TILE_ROWS, rows - first)));
    }
    return RC_SUCCESS;
}

rc_status rc_filter_run(rc_filter *filter, const rc_array *series, const rc_buffer *states,
                        const rc_buffer *outputs, const rc_options *options) {
    RC_REQUIRE(filter);
    const rc_system *system = filter->system;
    RC_TRY(rc_check_shape(series, "input"));
    RC_TRY(check_readout(system, outputs));
    if (states)
        RC_TRY(rc_check_buffer(states, series->rows, system->states, "states"));
    if (outputs)
        RC_TRY(rc_check_buffer(outputs, series->rows, system->readout.outputs, "outputs"));
    RC_TRY(rc_check_series(system, series));
    run r = {filter, *series, states, outputs, rc_options_or_defaults(options)};
    size_t workers = rc_workers(r.options, system->pieces, system->cost * series->rows);
    rc_status status = rc_with_crew(workers, run_tiles, &r);
    filter->crew = NULL;
    return status;
}

rc_status rc_system_run(const rc_system *system, const rc_array *series, const rc_buffer *states,
                        const rc_options *options) {
    RC_REQUIRE(states);
    rc_filter *filter;
    RC_TRY(rc_filter_create(&filter, system, rc_options_or_defaults(options)->seed));
    rc_status status = rc_filter_run(filter, series, states, NULL, options);
    rc_filter_free(filter);
    return status;
}
