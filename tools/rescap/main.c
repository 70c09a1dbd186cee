/* The rescap command: a client of the library's public headers, with no numerics of its own. */
#include "compare/compare.h"
#include "os/os.h"
#include "sweep/sweep.h"
#include "threads.h"
#include "write/arrays.h"
#include "write/output.h"
#include "write/progress.h"
#include "write/results.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

/* Only the exact jobs spend their time in the BLAS. Elsewhere its idle threads, which spin for a
 * tenth of a second after they start, would take cores from ours. */
static void limit_blas_threads(const arguments *given) {
    bool exact = given->job->bit & (EXACT_CURVES | RANK) && !given->sweep;
    set_blas_threads(exact ? get_count(given, "threads", 0) : 1);
}

static void run_job(const arguments *given) {
    bool printed = check_outputs(given), json = get_flag(given, "json");
    const char *csv = get_text(given, "csv", NULL), *plot = get_plot_path(given);
    if (json && printed)
        fail(BAD_USAGE, "--json takes the standard output, so no other output can");
    job_run *work = prepare_run(given);
    given->job->run(work);
    clear_progress();
    if (csv)
        write_csv(open_output(csv), work);
    if (plot)
        write_plot(open_output(plot), work);
    save_arrays(work);
    publish_outputs(false);
    if (json)
        write_json(stdout, work);
    else if (printed || given->job->bit == SIMULATE)
        put_plain(stderr, format("%s%s", work->notes, rc_capacity_notes(work->capacity)));
    else
        write_report(stdout, work);
}

static void run(void *data) {
    char **words = data;
    bool man_page = words[1] && !strcmp(words[1], "--man-page");
    bool help_first = words[1] && !strcmp(words[1], "help");
    arguments given = man_page ? (arguments){0} : parse_arguments(words + 1 + help_first);
    if (man_page) {
        write_man_page(stdout);
    } else if (help_first || has(&given, "help")) {
        write_help(stdout, given.sweep      ? find_job("sweep")
                           : given.compares ? find_job("compare")
                                            : given.job);
    } else if (has(&given, "version")) {
        printf("rescap %s (%s)\n", rc_library_version(), rc_library_instruction_set());
    } else if (!given.job) {
        write_help(stderr, NULL);
        fail(BAD_USAGE, "the first word must name a job");
    } else {
        limit_blas_threads(&given);
        if (given.sweep)
            run_sweep(&given, words);
        else if (given.compares)
            run_comparison(&given);
        else
            run_job(&given);
    }
    if (fflush(stdout) || ferror(stdout))
        fail(BAD_DATA, "cannot write to the standard output: %s", strerror(errno));
}

/* Other threads that meet the loss wait here for the end. */
static void report_lost_file(const void *address) {
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    const char *name = file_mapped_at(address);
    if (!name)
        return;
    while (atomic_flag_test_and_set(&reported))
        sleep(1);
    remove_drafts();
    const char *words[] = {"rescap: ", name, changed_message, "\n"};
    for (size_t k = 0; k < COUNT(words) && write(STDERR_FILENO, words[k], strlen(words[k])) >= 0;)
        k++;
    _exit(BAD_DATA);
}

int main(int count, char **words) {
    prepare_process();
    on_lost_mapping(report_lost_file);
    verdict outcome = count > 0 ? attempt(run, words) : BAD_USAGE;
    clear_progress();
    if (outcome != DONE) {
        fputs("rescap: ", stderr);
        put_plain(stderr, failure_message());
        fputc('\n', stderr);
    }
    for (const job *one = jobs; outcome == BAD_USAGE && count > 1 && one->name; one++)
        if (!strcmp(words[1], one->name))
            fprintf(stderr, "See 'rescap %s --help'.\n", one->name);
    return (int)outcome;
}
