/* The systems and the input processes that the options describe. */
#include "job_run.h"
#include "read/matrix.h"
#include "write/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_SIZE = 20
};

/* Replaces the run's system by what a call makes of it. */
#define REFINE(work, call, ...)                                                                    \
    do {                                                                                           \
        rc_system *refined;                                                                        \
        check(call(&refined, (work)->system, __VA_ARGS__));                                        \
        rc_system_free((work)->system);                                                            \
        (work)->system = refined;                                                                  \
    } while (0)

/* Reads a parameter, and names it in the report. */
static double parameter(job_run *work, const char *name, double fallback) {
    double value = get_number(work->given, name, fallback);
    work->about = format("%s, %s %g", work->about, without_dashes(name, ' '), value);
    return value;
}

static rc_buffer new_buffer(size_t rows, size_t columns) {
    return (rc_buffer){take(rows, columns, sizeof(double)), rows, columns, (ptrdiff_t)columns, 1};
}

/* Beside a recording, the options on file formats are the recording's. */
static reading matrix_reading(const arguments *given) {
    return has(given, "input") || has(given, "table") ? (reading){0} : get_reading(given);
}

static matrix read_matrix(const char *source, reading how) {
    return parse_matrix(source, read_source(source), how);
}

/* The states as the options know them. As the columns of a table, they can be picked by name. */
typedef struct {
    table nodes;
    size_t parts; /* the system's states for each: 2 if they are complex */
} naming;

static const rc_array *unless_empty(const rc_array *array) {
    return array->data ? array : NULL;
}

/* Sorts one part of the weights, which were read from a file, into the order of the states. */
static rc_array place_weights(const char *source, const char **names, rc_array listed,
                              const table *nodes, double scale) {
    size_t states = nodes->values.columns;
    if (!names && listed.rows == 1 && listed.columns == states)
        listed = transpose(listed);
    if (!names && listed.rows != states)
        fail(BAD_DATA, "%s has %zu rows, but the matrix has %zu states", source, listed.rows,
             states);
    rc_buffer weights = new_buffer(states, listed.columns);
    for (size_t i = 0; i < listed.rows; i++) {
        size_t state = names ? name_column(nodes, names[i]) : i;
        if (state == NO_COLUMN)
            fail(BAD_DATA, "%s names the node '%s', which %s lacks", source, names[i], nodes->name);
        for (size_t j = 0; j < listed.columns; j++)
            weights.data[state * listed.columns + j] += scale * element(&listed, i, j);
    }
    return row_major(weights.data, states, listed.columns);
}

static matrix read_weights(job_run *work, const table *nodes, double scale) {
    const arguments *given = work->given;
    const char *source = get_text(given, "weights", NULL);
    if (!source && !has(given, "input-nodes"))
        fail(BAD_USAGE, "--matrix needs --weights FILE or --input-nodes LIST");
    if (!source) {
        selection picked = pick_columns(nodes, get_text(given, "input-nodes", NULL), NULL);
        double *weights = TAKE(double, nodes->values.columns);
        for (size_t k = 0; k < picked.count; k++)
            weights[picked.columns[k]] = scale;
        return (matrix){.dense = row_major(weights, nodes->values.columns, 1)};
    }
    reading how = matrix_reading(given);
    how.transposed = false;
    how.labelled = has(given, "edges");
    how.takes_complex = true;
    matrix read = read_matrix(source, how);
    const char **names = nodes->names ? read.names : NULL;
    if (how.labelled && !names)
        fail(BAD_DATA, "%s: with an edge list, each line of the weights is a name and a number",
             source);
    read.dense = place_weights(source, names, dense_view(&read), nodes, scale);
    if (read.imaginary.data)
        read.imaginary = place_weights(source, names, read.imaginary, nodes, scale);
    return read;
}

static int ignoring_case(const void *left, const void *right) {
    return strcasecmp(*(const char *const *)left, *(const char *const *)right);
}

static void note_lookalikes(job_run *work, const matrix *links) {
    const char **names =
        memcpy(TAKE(const char *, links->rows), links->names, links->rows * sizeof *names);
    qsort(names, links->rows, sizeof *names, ignoring_case);
    for (size_t i = 1; i < links->rows; i++)
        if (!strcasecmp(names[i - 1], names[i])) {
            ADD_LINE(work->notes,
                     "Names that differ only in case, such as %s and %s, are different nodes.",
                     names[i - 1], names[i]);
            return;
        }
}

static matrix read_links(job_run *work) {
    const arguments *given = work->given;
    const char *source = get_text(given, "matrix", NULL);
    work->subject = source;
    reading how = matrix_reading(given);
    how.takes_complex = true;
    if (!has(given, "edges"))
        return read_matrix(source, how);
    if (how.transposed)
        fail(BAD_USAGE, "an edge list takes its direction from --edges, not from --transpose");
    matrix links = parse_edges(source, read_file(source), how, get_choice(given, "edges", FROM_TO));
    note_lookalikes(work, &links);
    return links;
}

static void read_network(job_run *work, naming *states) {
    const arguments *given = work->given;
    matrix links = read_links(work);
    bool diagonal = get_flag(given, "diagonal"), vector = links.rows == 1 || links.columns == 1;
    if (diagonal ? !vector : links.rows != links.columns)
        fail(BAD_DATA, "%s is %zu x %zu, not %s", work->subject, links.rows, links.columns,
             diagonal ? "the vector that --diagonal takes"
             : vector ? "square; a list of poles needs --diagonal"
                      : "square; an edge list needs --edges");
    size_t count = diagonal ? links.rows * links.columns : links.rows;
    states->nodes = (table){.name = work->subject,
                            .values.columns = count,
                            .names = links.rows == count ? links.names : NULL,
                            .noun = "node"};
    matrix weights = read_weights(
        work, &states->nodes, has(given, "input-scale") ? parameter(work, "input-scale", 1) : 1);
    states->parts = links.imaginary.data || weights.imaginary.data ? 2 : 1;
    if (diagonal || states->parts == 2) {
        rc_array real = dense_view(&links);
        check((diagonal ? rc_system_diagonal
                        : rc_system_complex)(&work->system, &real, unless_empty(&links.imaginary),
                                             &weights.dense, unless_empty(&weights.imaginary)));
    } else {
        check(links.dense.data ? rc_system_linear(&work->system, &links.dense, &weights.dense)
                               : rc_system_sparse(&work->system, &links.sparse, &weights.dense));
    }
    if (states->parts == 2)
        ADD_LINE(work->notes,
                 "Each of the %zu complex states counts as two: its real and its imaginary part.",
                 count);
    if (has(given, "spectral-radius") && !has(given, "singular-value"))
        REFINE(work, rc_system_with_scale, RC_SCALE_SPECTRAL_RADIUS,
               parameter(work, "spectral-radius", 0));
}

/* Puts a sparse matrix of the chosen density in place of the network's own. */
static void thin_out(job_run *work, double radius, uint64_t seed) {
    size_t states = rc_system_states(work->system);
    size_t channels = rc_system_channels(work->system);
    if ((double)states * (double)states > MOST_DENSE_ENTRIES)
        fail(BAD_DATA, "--density has a limit of %d entries in the matrix", MOST_DENSE_ENTRIES);
    rc_buffer links = new_buffer(states, states);
    rc_buffer weights = new_buffer(states, channels);
    check(rc_generate(RC_GENERATOR_SPARSE, parameter(work, "density", 0), seed, &links));
    check(rc_system_matrices(work->system, NULL, &weights));
    rc_system_free(work->system);
    rc_array a = row_major(links.data, states, states);
    rc_array c = row_major(weights.data, states, channels);
    check(rc_system_linear(&work->system, &a, &c));
    REFINE(work, rc_system_with_scale, RC_SCALE_SPECTRAL_RADIUS, radius);
}

static void generate_network(job_run *work, uint64_t seed) {
    const arguments *given = work->given;
    rc_generator generator = get_choice(given, "generator", RC_GENERATOR_ORTHOGONAL);
    work->about = format("%s, %s matrix", work->about, get_text(given, "generator", "orthogonal"));
    double radius = has(given, "singular-value") ? 1 : parameter(work, "spectral-radius", 0.9);
    bool thinned = generator == RC_GENERATOR_SPARSE && has(given, "density");
    check(rc_system_reservoir(&work->system, thinned ? RC_GENERATOR_CYCLE : generator,
                              get_count(given, "size", DEFAULT_SIZE),
                              get_count(given, "channels", 1), radius,
                              parameter(work, "input-scale", 0.5), seed));
    if (thinned)
        thin_out(work, radius, seed);
}

/* Reads a file with a number for each state, and gives it to both parts of a complex one. */
static rc_array read_per_state(job_run *work, const char *name, const naming *states) {
    const char *source = get_text(work->given, name, NULL);
    reading how = matrix_reading(work->given);
    how.transposed = false;
    matrix read = read_matrix(source, how);
    rc_array listed = place_weights(source, states->nodes.names ? read.names : NULL,
                                    dense_view(&read), &states->nodes, 1);
    if (listed.columns != 1)
        fail(BAD_DATA, "%s has %zu columns, but --%s takes one", source, listed.columns, name);
    double *values = take(listed.rows, states->parts, sizeof *values);
    for (size_t i = 0; i < listed.rows * states->parts; i++)
        values[i] = listed.data[i / states->parts];
    work->about = format("%s, %s from %s", work->about, without_dashes(name, ' '), source);
    return row_major(values, listed.rows * states->parts, 1);
}

static void number_states(const job_run *work, naming *states) {
    size_t count = rc_system_states(work->system);
    if (!states->parts)
        *states = (naming){{.name = work->subject, .values.columns = count, .noun = "node"}, 1};
}

static void make_network(job_run *work, bool linear, uint64_t seed, naming *states) {
    const arguments *given = work->given;
    work->subject = linear ? "a linear network" : "an echo state network";
    if (!linear)
        work->about = format(", %s neurons", get_text(given, "activation", "tanh"));
    if (has(given, "matrix"))
        read_network(work, states);
    else
        generate_network(work, seed);
    if (has(given, "singular-value"))
        REFINE(work, rc_system_with_scale, RC_SCALE_SINGULAR_VALUE,
               parameter(work, "singular-value", 0));
    if (has(given, "step")) {
        double step = parameter(work, "step", 0);
        work->about = format("%s (%s)", work->about, get_text(given, "rule", "hold"));
        REFINE(work, rc_system_with_step, step, get_choice(given, "rule", RC_RULE_HOLD));
    }
    size_t biases;
    const double *values = get_numbers(given, "bias", &biases);
    rc_array bias = row_major(values, biases, 1);
    if (biases)
        work->about = format("%s, bias %.40s", work->about, get_text(given, "bias", ""));
    REFINE(work, rc_system_with_neurons,
           linear ? RC_ACTIVATION_IDENTITY : get_choice(given, "activation", RC_ACTIVATION_TANH),
           has(given, "leak") ? parameter(work, "leak", 1) : 1, biases ? &bias : NULL);
    number_states(work, states);
    if (has(given, "leaks") && !has(given, "leak")) {
        rc_array leaks = read_per_state(work, "leaks", states);
        REFINE(work, rc_system_with_leaks, &leaks);
    }
}

static void make_gray_scott(job_run *work, uint64_t seed) {
    const arguments *given = work->given;
    work->subject = "the Gray-Scott reaction";
    size_t count;
    const double *values = get_numbers(given, "rates", &count);
    rc_array rates = row_major(values, count, 1);
    double period = parameter(work, "period", 12);
    double scale = parameter(work, "input-scale", 1);
    check(rc_system_gray_scott(&work->system, period, scale, get_count(given, "cells", 0),
                               get_count(given, "probes", 0), count ? &rates : NULL, seed));
}

static void make_logistic(job_run *work) {
    work->subject = "the driven logistic map";
    double growth = parameter(work, "growth", 2.8);
    check(rc_system_logistic(&work->system, growth, parameter(work, "input-scale", 0.2)));
}

static void make_delay(job_run *work, uint64_t seed) {
    const arguments *given = work->given;
    work->subject = "a time-delay reservoir";
    work->about = format(", %s node", get_text(given, "activation", "sine"));
    double feedback = parameter(work, "feedback", 0.9);
    double scale = parameter(work, "input-scale", 0.5);
    double phase = parameter(work, "phase", 0.3);
    double separation = parameter(work, "separation", 1);
    check(rc_system_time_delay(&work->system, get_count(given, "size", DEFAULT_SIZE),
                               get_choice(given, "activation", RC_ACTIVATION_SINE), feedback, scale,
                               phase, separation, seed));
}

static void add_noise(job_run *work, const naming *states) {
    const arguments *given = work->given;
    if (has(given, "noise")) {
        REFINE(work, rc_system_with_noise, parameter(work, "noise", 0));
    } else if (has(given, "noise-deviations")) {
        rc_array deviations = read_per_state(work, "noise-deviations", states);
        REFINE(work, rc_system_with_noise_deviations, &deviations);
    } else if (has(given, "noise-covariance")) {
        const char *source = get_text(given, "noise-covariance", NULL);
        matrix read = read_matrix(source, matrix_reading(given));
        rc_array covariance = dense_view(&read);
        REFINE(work, rc_system_with_noise_covariance, &covariance);
        work->about = format("%s, noise covariance from %s", work->about, source);
    }
}

/* With a column for each complex state, H gives complex outputs, and both their parts are seen. */
static rc_array read_observation(const job_run *work, const naming *states) {
    reading how = matrix_reading(work->given);
    how.transposed = false;
    how.takes_complex = states->parts == 2;
    const char *source = get_text(work->given, "observe", NULL);
    matrix read = read_matrix(source, how);
    size_t count = states->nodes.values.columns;
    bool upright = read.columns == 1 && count > 1;
    rc_array real = upright ? transpose(dense_view(&read)) : dense_view(&read);
    rc_array imaginary = upright ? transpose(read.imaginary) : read.imaginary;
    if (imaginary.data && real.columns != count)
        fail(BAD_DATA, "%s has %zu columns, but the matrix has %zu complex states", source,
             real.columns, count);
    if (states->parts == 1 || real.columns != count)
        return real;
    rc_buffer h = new_buffer(2 * real.rows, 2 * count);
    for (size_t i = 0; i < real.rows; i++)
        for (size_t j = 0; j < count; j++) {
            double *upper = h.data + 2 * (i * h.columns + j);
            double *lower = upper + h.columns;
            upper[0] = element(&real, i, j);
            lower[1] = upper[0];
            lower[0] = imaginary.data ? element(&imaginary, i, j) : 0;
            upper[1] = -lower[0];
        }
    return row_major(h.data, h.rows, h.columns);
}

static void add_observation(job_run *work, const naming *states) {
    const arguments *given = work->given;
    double noise = has(given, "observation-noise") ? parameter(work, "observation-noise", 0) : 0;
    if (has(given, "observe")) {
        rc_array h = read_observation(work, states);
        REFINE(work, rc_system_observed, &h, noise);
        work->about =
            format("%s, observed through %s", work->about, get_text(given, "observe", ""));
    } else if (has(given, "observe-nodes")) {
        selection picked = pick_columns(&states->nodes, get_text(given, "observe-nodes", ""), NULL);
        size_t parts = states->parts;
        size_t *nodes = TAKE(size_t, parts * picked.count);
        for (size_t k = 0; k < parts * picked.count; k++)
            nodes[k] = parts * picked.columns[k / parts] + k % parts;
        REFINE(work, rc_system_observed_at, nodes, parts * picked.count, noise);
        work->about = format("%s, observed at %s", work->about, counted(picked.count, "node"));
    } else if (noise != 0) {
        REFINE(work, rc_system_observed, NULL, noise);
    }
}

void make_system(job_run *work, bool linear) {
    const arguments *given = work->given;
    if (!has(given, "system") && !has(given, "matrix") && !has(given, "generator") &&
        !has(given, "size"))
        fail(BAD_USAGE, "there is no system: give --matrix and --weights, or --system");
    int kind = get_choice(given, "system", linear ? SYSTEM_LINEAR : SYSTEM_ESN);
    if (linear && kind != SYSTEM_LINEAR)
        fail(BAD_USAGE, "'rescap %s' is for linear systems; 'rescap memory' measures any",
             given->job->name);
    uint64_t seed = get_count(given, "seed", 0);
    check(rc_options_set_seed(work->options, seed));
    naming states = {0};
    if (kind == SYSTEM_GRAY_SCOTT)
        make_gray_scott(work, seed);
    else if (kind == SYSTEM_LOGISTIC)
        make_logistic(work);
    else if (kind == SYSTEM_DELAY)
        make_delay(work, seed);
    else
        make_network(work, kind == SYSTEM_LINEAR, seed, &states);
    number_states(work, &states);
    add_noise(work, &states);
    add_observation(work, &states);
    if (*work->about)
        work->about = format("%s\n", work->about + strlen(", "));
}

void make_process(job_run *work, bool gaussian) {
    const arguments *given = work->given;
    if (has(given, "autocovariance")) {
        const char *source = get_text(given, "autocovariance", NULL);
        matrix read = read_matrix(source, (reading){0});
        if (read.rows > 1 && read.columns > 1)
            fail(BAD_DATA, "%s must hold one row or one column, not %zu x %zu", source, read.rows,
                 read.columns);
        size_t length = read.rows * read.columns;
        rc_array listed = dense_view(&read);
        rc_array lags = read.rows > 1 ? listed : transpose(listed);
        double *values = TAKE(double, length);
        for (size_t lag = 0; lag < length; lag++)
            values[lag] = element(&lags, lag, 0);
        check(rc_input_covariance(&work->input, values, length));
        ADD_LINE(work->about, "input with the autocovariance in %s", source);
        return;
    }
    size_t p, q, channels = rc_system_channels(work->system);
    const double *ar = get_numbers(given, "ar", &p);
    const double *ma = get_numbers(given, "ma", &q);
    double spread = get_number(given, "spread", 1);
    double center = p + q ? 0 : get_number(given, "center", 0);
    if (p + q) {
        check(rc_input_arma(&work->input, ar, p, ma, q, spread));
        ADD_LINE(work->about, "correlated Gaussian input%s%s%s%s", p ? ", ar " : "",
                 get_text(given, "ar", ""), q ? ", ma " : "", get_text(given, "ma", ""));
    } else if (get_choice(given, "distribution", gaussian ? LAW_GAUSSIAN : LAW_UNIFORM) ==
               LAW_GAUSSIAN) {
        check(rc_input_gaussian(&work->input, channels, center, spread));
        ADD_LINE(work->about, "white Gaussian input of mean %g and standard deviation %g", center,
                 spread);
    } else {
        check(rc_input_uniform(&work->input, channels, center - spread, center + spread));
        ADD_LINE(work->about, "white input, uniform on [%g, %g]", center - spread, center + spread);
    }
}
