/* Rank 0 keeps the journal, and hands out points one at a time to its own threads and to the other
 * ranks. A point's result depends on its options alone, so every way gives the same table. */
#include "sweep/sweep.h"

#include "job_run.h"
#include "sweep/cluster.h"
#include "sweep/journal.h"
#include "threads.h"
#include "write/output.h"
#include "write/progress.h"
#include "write/text.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define NO_POINT SIZE_MAX

enum {
    MOST_WORKERS = 1024
};

typedef struct office {
    const grid *over;
    cluster ranks;
    int dismissed; /* ranks that have been told to stop */
    journal *book; /* NULL unless there is work to hand out */
    size_t next, threads_each;
    int error;
} office;

static pthread_mutex_t counter = PTHREAD_MUTEX_INITIALIZER;

/* Takes a finished point, if there is one, and gives the next. */
static size_t exchange(office *head, bool finished, char *line) {
    pthread_mutex_lock(&counter);
    journal *book = head->book;
    if (finished && !head->error)
        head->error = add_to_journal(book, line);
    else
        free(line);
    size_t point = NO_POINT;
    if (book && !head->error) {
        show_progress(NULL, "sweeping", (double)book->finished / (double)book->points);
        while (head->next < book->points && book->lines[head->next])
            head->next++;
        if (head->next < book->points)
            point = head->next++;
    }
    pthread_mutex_unlock(&counter);
    return point;
}

static void *work_here(void *data) {
    office *head = data;
    keep_blas_on_this_thread();
    for (size_t point = exchange(head, false, NULL); point != NO_POINT;)
        point = exchange(head, true, measure_point(head->over, point, head->threads_each));
    return NULL;
}

/* A rank sends an empty text and then each finished line, and gets a point or an empty text. */
static void serve_ranks(office *head) {
    while (head->dismissed < head->ranks.size - 1) {
        int from;
        char *line = head->ranks.receive(&from), answer[24] = "";
        size_t point = exchange(head, *line, line);
        if (point == NO_POINT)
            head->dismissed++;
        else
            snprintf(answer, sizeof answer, "%zu", point);
        head->ranks.send(from, answer);
    }
}

static void work_for_rank_0(const grid *over, cluster ranks, size_t threads) {
    ranks.send(0, "");
    for (;;) {
        int from;
        char *order = ranks.receive(&from);
        size_t point;
        bool more = parse_count(span_of(order), &point);
        free(order);
        if (!more)
            return;
        char *line = measure_point(over, point, threads);
        ranks.send(0, line ? line : "out of memory");
        free(line);
    }
}

/* If rank 0 fails before it starts, the others must not wait for it for ever. */
static void dismiss_ranks(void *data) {
    office *head = data;
    head->book = NULL;
    serve_ranks(head);
}

static void measure_all(office *head, size_t threads) {
    size_t left = head->book->points - head->book->finished, started = 0;
    bool alone = head->ranks.size == 1;
    size_t workers = alone ? (size_t)fmax(1, fmin(MOST_WORKERS, fmin(threads, left))) : 1;
    head->threads_each = threads / workers;
    pthread_t *helpers = TAKE(pthread_t, workers);
    while (started < workers - alone && !pthread_create(&helpers[started], NULL, work_here, head))
        started++;
    serve_ranks(head);
    work_here(head);
    while (started)
        pthread_join(helpers[--started], NULL);
    clear_progress();
    if (head->error)
        fail(BAD_DATA, "cannot keep the sweep's journal: %s", strerror(head->error));
}

static void prepare_first_point(void *data) {
    arguments given = point_arguments(data, 0, 1);
    prepare_run(&given);
}

static void report(const outcomes *found, const char *output, const char *plot) {
    write_sweep_table(open_output(output), found);
    if (plot)
        write_sweep_plot(open_output(plot), found);
    publish_outputs(true);
    if (found->failed && found->failed < found->over->points)
        fprintf(stderr, "rescap: %zu of %zu points failed; the last column says why\n",
                found->failed, found->over->points);
}

void run_sweep(const arguments *given, char **words) {
    if (!(given->job->bit & (MEMORY | IPC | EXACT_CURVES | RANK | KERNEL)))
        fail(BAD_USAGE,
             "'rescap sweep' must be followed by memory, ipc, linear, fisher, rank or kernel");
    if (has(given, "csv") || has(given, "json") || has(given, "save-input") ||
        has(given, "save-states") || has_suffix(get_text(given, "output", ""), ".npy"))
        fail(BAD_USAGE, "a sweep's table is CSV, and goes to --output FILE or the standard output");
    if (has(given, "by-channel") || has(given, "map"))
        fail(BAD_USAGE, "--by-channel and --map are for a single result, not for a sweep");
    grid *over = TAKE(grid, 1);
    *over = make_grid(given);
    const char *output = get_text(given, "output", "-"), *plot = get_plot_path(given);
    if (plot && over->count - (over->seeds > 0) > 2)
        fail(BAD_USAGE, "--plot can show one or two varied options, not more");
    if (plot && !strcmp(plot, "-") && !has(given, "output"))
        fail(BAD_USAGE, "the table takes the standard output, so the plot cannot");

    office *head = TAKE(office, 1);
    *head = (office){over, .ranks = join_cluster(words)};
    size_t threads = get_count(given, "threads", 0);
    if (!threads)
        threads = head->ranks.size > 1 ? 1 : rc_processors();
    if (head->ranks.rank > 0) {
        work_for_rank_0(over, head->ranks, threads);
        return;
    }
    defer(dismiss_ranks, head);
    arguments all = all_arguments(over);
    check_outputs(&all);
    if (attempt(prepare_first_point, over) == BAD_USAGE)
        fail(BAD_USAGE, "%s", format("%s", failure_message()));
    head->book = open_journal(over, is_stream(output) ? NULL : output);
    if (head->book->finished)
        fprintf(stderr, "rescap: resuming with %zu of %zu points done\n", head->book->finished,
                over->points);
    measure_all(head, threads);
    outcomes found = parse_outcomes(over, head->book->lines);
    report(&found, output, plot);
    remove_journal(head->book);
    if (found.failed == over->points)
        fail(BAD_DATA, "every point failed, the first with: %s", found.remarks[0][FAILURE_REMARK]);
}
