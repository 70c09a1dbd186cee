/* The fuzz target of one reader, which READER names. Any bytes must give a failure with a message,
 * or a result whose every element can be read. */
#include "readers.h"

#include "gather/channels.h"
#include "gather/clocks.h"
#include "gather/shapes.h"
#include "gather/splits.h"
#include "read/matrix.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct trial {
    span bytes;
    reading how;
} trial;

static volatile double sink;

static void visit_table(const table *read) {
    size_t rows = read->values.rows, last = read->values.columns - 1;
    list_columns(read, pick_columns(read, NULL, NULL), 8);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j <= last; j++)
            sink = element(&read->values, i, j);
    bool *starts = TAKE(bool, rows);
    if (usual_trial_column(read) != NO_COLUMN)
        mark_trials(read, usual_trial_column(read), starts);
    mark_empty_rows(read, starts, &(splits){0});
    size_t time = counts_steps(read, 0) ? 0 : usual_time_column(read);
    mark_text_lines(read, starts, &(splits){0});
    if (time != NO_COLUMN) {
        sink = seconds_in_unit(read, time);
        mark_gaps(read, time, false, 0, starts, &(splits){0});
    }
    if (!isfinite(element(&read->values, rows - 1, last)))
        refuse_cell(read, rows - 1, last);
}

/* Two overlapping halves stand in for two files. */
static void visit_halves(const table *read) {
    size_t rows = read->values.rows;
    tables halves = {TAKE(table, 2), 2};
    halves.at[0] = halves.at[1] = *read;
    cut_rows(&halves.at[0], 0, rows - rows / 8);
    cut_rows(&halves.at[1], rows / 8, rows);
    const char *notes = "";
    if (read->values.columns > 2) {
        join_by_clocks((timed){&halves.at[0], 0}, (timed){&halves.at[1], 1}, true, &notes);
        visit_table(halves.at);
    }
    sink = must_be_channels(halves);
    table whole = merge_channels(halves, NULL, NULL, &notes);
    visit_table(&whole);
}

static void visit_matrix(const matrix *read) {
    const rc_sparse *sparse = &read->sparse;
    for (size_t k = 0; !read->dense.data && k < sparse->starts[read->rows]; k++)
        if (sparse->indices[k] >= read->columns || !isfinite(sparse->values[k]))
            abort();
    if (read->rows * read->columns <= 10000)
        sink = dense_view(read).data[0];
    if (read->imaginary.data)
        sink = element(&read->imaginary, read->rows - 1, read->columns - 1);
}

static void read_one(void *data) {
    const trial *one = data;
    if (!strcmp(READER, "edges")) {
        matrix read =
            parse_edges(READER, one->bytes, one->how, one->how.transposed ? BOTH_WAYS : FROM_TO);
        visit_matrix(&read);
    } else if (!strcmp(READER, "market") || one->how.matrix) {
        matrix read = parse_matrix(READER, one->bytes, one->how);
        visit_matrix(&read);
    } else {
        tables read = parse_tables(READER, one->bytes, one->how);
        const char *notes = "";
        arrange_alone(&read, true, &notes);
        visit_table(&read.at[read.count - 1]);
        visit_halves(read.at);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* Plain text is the text reader's to explore. */
    span bytes = {(const char *)data, (const char *)data + size};
    if (!span_starts(bytes, !strcmp(READER, "npy")      ? "\x93NUMPY"
                            : !strcmp(READER, "market") ? "%%MatrixMarket"
                                                        : ""))
        return -1;
    setlocale(LC_CTYPE, "C.UTF-8");
    static const reading ways[] = {{.matrix = false},
                                   {.transposed = true, .skipped_lines = 1},
                                   {.matrix = true, .takes_complex = true}};
    for (size_t k = 0; k < COUNT(ways); k++)
        if (attempt(read_one, &(trial){bytes, ways[k]}) != DONE && !*failure_message())
            abort();
    return 0;
}
