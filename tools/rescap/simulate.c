/* States are written a block at a time, each while the next is computed, so a run of any length
 * needs no more memory than its input. */
#include "job_run.h"
#include "write/npy.h"
#include "write/output.h"
#include "write/progress.h"
#include "write/text.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

enum {
    BLOCK_VALUES = 1 << 16,
    MOST_INPUT_VALUES = 1000000000
};

typedef struct sink {
    FILE *file;
    bool binary, replaces;
} sink;

static sink open_sink(const char *path, const char *letter, size_t rows, size_t columns) {
    if (has_suffix(path, ".mat") || has_suffix(path, ".npz"))
        fail(BAD_USAGE, "cannot write %s: the formats are .npy and CSV", path);
    sink to = {open_output(path), has_suffix(path, ".npy"), access(path, F_OK) == 0};
    if (to.binary)
        put_npy_header(to.file, "f8", false, rows, columns);
    for (size_t j = 0; !to.binary && j < columns; j++)
        fprintf(to.file, "%s%.0zu%c", letter, columns > 1 ? j + 1 : 0,
                j + 1 < columns ? ',' : '\n');
    return to;
}

static void put_rows(sink to, const double *values, size_t rows, size_t columns) {
    if (to.binary)
        fwrite(values, sizeof *values, rows * columns, to.file);
    for (size_t k = 0; !to.binary && k < rows * columns; k++) {
        put_number(to.file, values[k], "nan");
        fputc((k + 1) % columns ? ',' : '\n', to.file);
    }
}

typedef struct block {
    sink to;
    double *values;
    size_t rows, columns;
    int error; /* the writing thread's errno */
} block;

static void *put_block(void *data) {
    block *b = data;
    put_rows(b->to, b->values, b->rows, b->columns);
    b->error = errno;
#ifdef SYNC_FILE_RANGE_WRITE
    /* A file system sends a file to disk when it replaces another; this spreads that wait. */
    if (b->to.replaces)
        sync_file_range(fileno(b->to.file), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
    return NULL;
}

/* Writes the block that is `done`, and meanwhile fills the `next` with the response to an input. */
static void advance(const job_run *work, rc_filter *filter, rc_array input, block *done,
                    block *next) {
    pthread_t writer;
    bool apart = get_count(work->given, "threads", 0) != 1 &&
                 !pthread_create(&writer, NULL, put_block, done);
    if (!apart)
        put_block(done);
    next->rows = input.rows;
    rc_buffer states = {next->values, next->rows, next->columns, (ptrdiff_t)next->columns, 1};
    rc_status status = rc_filter_run(filter, &input, &states, NULL, work->options);
    if (apart)
        pthread_join(writer, NULL);
    errno = done->error;
    check(status);
}

static void free_filter(void *data) {
    rc_filter_free(*(rc_filter **)data);
}

void run_simulation(job_run *work) {
    const arguments *given = work->given;
    size_t channels = rc_input_channels(work->input);
    size_t states = rc_system_states(work->system);
    size_t rows = work->data.name ? rc_input_rows(work->input) : get_count(given, "samples", 10000);
    if (rows > MOST_INPUT_VALUES / channels)
        fail(BAD_DATA, "the limit of a simulation is %d input values", MOST_INPUT_VALUES);
    uint64_t seed = get_count(given, "seed", 0);
    double *series = take(rows, channels, sizeof *series);
    check(rc_input_sample(work->input, seed,
                          &(rc_buffer){series, rows, channels, (ptrdiff_t)channels, 1}));
    if (has(given, "save-input"))
        put_rows(open_sink(get_text(given, "save-input", NULL), "u", rows, channels), series, rows,
                 channels);

    sink to = open_sink(get_text(given, "output", NULL), "x", rows, states);
    size_t most = 16 + BLOCK_VALUES / states, row = 0, turn = 0;
    block blocks[2];
    for (size_t i = 0; i < 2; i++)
        blocks[i] = (block){to, take(most, states, sizeof(double)), 0, states, 0};
    rc_filter **filter = take(1, 1, sizeof(rc_filter *));
    defer(free_filter, filter);
    for (size_t trial = 0; row < rows && !ferror(to.file); trial++) {
        rc_filter_free(*filter);
        check(rc_filter_create(filter, work->system, seed + trial));
        size_t end = row + (work->data.name ? work->data.trials.lengths[trial] : rows);
        for (size_t count; row < end && !ferror(to.file); row += count, turn = !turn) {
            count = end - row < most ? end - row : most;
            rc_array input = row_major(series + row * channels, count, channels);
            advance(work, *filter, input, &blocks[turn], &blocks[!turn]);
            show_progress(NULL, "simulating", (double)row / (double)rows);
        }
    }
    put_block(&blocks[turn]);

    if (work->data.trials.count > 1)
        ADD_LINE(work->notes, "Each of the %zu trials starts from the initial state.",
                 work->data.trials.count);
}
