/* A file is given as LABEL=FILE, and the files with one label are one recording. A table or a file
 * of states with no label is a recording by itself. An input or targets with no label serve all
 * recordings, unless there is one for each. */
#include "compare/compare.h"

#include "os/os.h"
#include "read/source.h"
#include "write/output.h"
#include "write/progress.h"
#include "write/svg.h"

#include <string.h>
#include <unistd.h>

enum {
    MOST_RECORDINGS = 100
};

/* A command line whose files have lost their labels, which stand beside them. */
typedef struct labelled {
    arguments given;
    const char **labels; /* by setting; NULL for one that all recordings share */
} labelled;

static bool names_states(const option *of) {
    return of == &table_operand || !strcmp(of->name, "states");
}

typedef struct paths {
    const char **at;
    size_t count, room;
} paths;

static void add_path(void *data, const char *path) {
    paths *all = data;
    if (all->count == all->room) {
        all->room = 2 * all->room + 1;
        const char **larger = TAKE(const char *, all->room);
        for (size_t k = 0; k < all->count; k++)
            larger[k] = all->at[k];
        all->at = larger;
    }
    all->at[all->count++] = format("%s", path);
}

/* The shell does not expand a pattern behind a label. */
static paths find_files(const setting *one, const char **label) {
    const char *equals = strchr(one->value, '=');
    const char *name = one->value;
    bool is_file = one->option->kind & READS && one->option->kind & REPEATS;
    if (is_file && equals && equals > name && access(source_path(name, NULL), F_OK)) {
        *label = span_text((span){name, equals});
        name = equals + 1;
    } else if (names_states(one->option)) {
        *label = name;
    }
    paths matches = {0};
    if (is_file && access(name, F_OK))
        find_paths(name, add_path, &matches);
    if (!matches.count)
        add_path(&matches, name);
    return matches;
}

static labelled take_labels(const arguments *given) {
    paths *files = TAKE(paths, given->count);
    const char **labels = TAKE(const char *, given->count);
    size_t count = 0;
    for (size_t i = 0; i < given->count; i++) {
        files[i] = find_files(&given->settings[i], &labels[i]);
        count += files[i].count;
    }
    labelled all = {*given, TAKE(const char *, count)};
    all.given.settings = TAKE(setting, count);
    all.given.count = 0;
    for (size_t i = 0; i < given->count; i++)
        for (size_t k = 0; k < files[i].count; k++) {
            all.labels[all.given.count] = labels[i];
            all.given.settings[all.given.count++] =
                (setting){given->settings[i].option, files[i].at[k], given->settings[i].used};
        }
    return all;
}

static bool is_listed(const comparison *all, const char *label) {
    for (size_t k = 0; k < all->count; k++)
        if (!strcmp(all->labels[k], label))
            return true;
    return false;
}

static void list_recordings(const labelled *files, comparison *all) {
    all->labels = TAKE(const char *, MOST_RECORDINGS);
    for (size_t i = 0; i < files->given.count; i++) {
        if (!names_states(files->given.settings[i].option) || is_listed(all, files->labels[i]))
            continue;
        if (all->count == MOST_RECORDINGS)
            fail(BAD_USAGE, "there are more recordings than the limit of %d", MOST_RECORDINGS);
        all->labels[all->count++] = files->labels[i];
    }
    if (all->count < 2)
        fail(BAD_USAGE, "a comparison needs two recordings or more, as in A=a.csv B=b.csv");
    for (size_t i = 0; i < files->given.count; i++)
        if (files->labels[i] && !is_listed(all, files->labels[i]))
            fail(BAD_USAGE, "--%s has the label '%s', but no states have",
                 files->given.settings[i].option->name, files->labels[i]);
}

static bool belongs(const labelled *files, size_t index, const comparison *all, size_t which) {
    if (files->labels[index])
        return !strcmp(files->labels[index], all->labels[which]);
    size_t before = 0, alike = 0;
    for (size_t i = 0; i < files->given.count; i++) {
        bool same = files->given.settings[i].option == files->given.settings[index].option;
        alike += same && !files->labels[i];
        before += same && !files->labels[i] && i < index;
    }
    return alike != all->count || before == which;
}

static job_run *measure_one(const labelled *files, const comparison *all, size_t which) {
    arguments *own = TAKE(arguments, 1);
    *own = (arguments){files->given.job, .settings = TAKE(setting, files->given.count)};
    for (size_t i = 0; i < files->given.count; i++)
        if (belongs(files, i, all, which))
            own->settings[own->count++] = files->given.settings[i];
    job_run *work = prepare_run(own);
    own->job->run(work);
    return work;
}

void run_comparison(const arguments *given) {
    unsigned kind = given->job->bit;
    if (!(kind & (MEMORY | IPC | TASKS)))
        fail(BAD_USAGE, "'rescap compare' must be followed by memory, ipc or task");
    const char *const single_only[] = {"by-channel", "map", "save-input", "save-states", "seconds"};
    for (size_t k = 0; k < COUNT(single_only); k++)
        if (has(given, single_only[k]))
            fail(BAD_USAGE, "--%s is for a single recording, not for a comparison", single_only[k]);
    bool json = get_flag(given, "json");
    const char *csv = get_text(given, "csv", NULL);
    const char *plot = get_plot_path(given);
    labelled files = take_labels(given);
    bool printed = check_outputs(&files.given);
    if (json && printed)
        fail(BAD_USAGE, "--json takes the standard output, so no other output can");
    comparison all = {given, .curve = kind == MEMORY ? RC_CURVE_MEMORY
                                      : kind == IPC  ? RC_CURVE_DEGREE
                                                     : RC_CURVE_TARGETS};
    list_recordings(&files, &all);
    all.results = TAKE(job_run *, all.count);
    for (size_t k = 0; k < all.count; k++) {
        all.results[k] = measure_one(&files, &all, k);
        if (kind == TASKS && rc_capacity_length(all.results[k]->capacity, all.curve) !=
                                 rc_capacity_length(all.results[0]->capacity, all.curve))
            fail(BAD_DATA, "%s and %s have different numbers of targets", all.labels[0],
                 all.labels[k]);
    }
    clear_progress();
    if (csv)
        write_comparison_csv(open_output(csv), &all);
    if (plot)
        plot_comparison(open_output(plot), &all);
    publish_outputs(false);
    if (json)
        write_comparison_json(stdout, &all);
    else
        report_comparison(printed ? stderr : stdout, &all);
}
