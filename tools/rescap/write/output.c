#include "write/output.h"

#include "read/source.h"
#include "write/svg.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_OUTPUTS = 4,
    MOST_LINKS = 40 /* in a row, as the kernel allows */
};

typedef struct output {
    FILE *file;
    char path[PATH_MAX], draft[PATH_MAX]; /* no draft for a pipe or a device */
} output;

static output outputs[MOST_OUTPUTS];
static size_t opened;

static const char *folder_of(const char *path) {
    return dirname(format("%s", path));
}

/* The number of one of our open files, from a name such as /proc/PID/fd/2; otherwise -1. */
static int descriptor_named(const char *resolved) {
    const char *folder = format("/proc/%d/fd/", (int)getpid());
    size_t number;
    bool named = span_starts(span_of(resolved), folder) &&
                 parse_count(span_of(resolved + strlen(folder)), &number) && number <= INT_MAX;
    return named ? (int)number : -1;
}

/* The absolute name behind any links, of a file that need not exist yet. The link that stands for
 * an open file is not followed, as that file may be a log to add to. */
static const char *resolve(const char *path) {
    const char *name = path;
    for (size_t links = 0; links < MOST_LINKS; links++) {
        char *folder = TAKE(char, PATH_MAX), *target = TAKE(char, PATH_MAX);
        if (!realpath(folder_of(name), folder))
            fail(BAD_DATA, "cannot write %s: %s", path, strerror(errno));
        name = format("%s/%s", folder, basename(format("%s", name)));
        if (descriptor_named(name) >= 0 || readlink(name, target, PATH_MAX - 1) < 0)
            return name;
        name = *target == '/' ? target : format("%s/%s", folder, target);
    }
    fail(BAD_DATA, "cannot write %s: %s", path, strerror(ELOOP));
}

static int descriptor_of(const char *path) {
    return strcmp(path, "-") != 0 ? descriptor_named(resolve(path)) : STDOUT_FILENO;
}

static bool is_standard_output(const char *path) {
    return descriptor_of(path) == STDOUT_FILENO;
}

bool is_stream(const char *path) {
    struct stat facts;
    return descriptor_of(path) >= 0 ||
           (!stat(path, &facts) && !S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode));
}

static bool same_file(const char *input, const char *path) {
    struct stat a, b;
    return !(strcmp(input, "-") != 0 ? stat(input, &a) : fstat(STDIN_FILENO, &a)) &&
           !stat(path, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static void check_output(const arguments *given, const setting *wanted) {
    const char *path = resolve(wanted->value);
    struct stat facts;
    if (!*wanted->value || (!stat(path, &facts) && S_ISDIR(facts.st_mode)))
        fail(BAD_USAGE, "--%s needs the name of a file, not of a folder", wanted->option->name);
    if (access(folder_of(path), W_OK) || (access(path, W_OK) && errno != ENOENT))
        fail(BAD_DATA, "cannot write %s: %s", wanted->value, strerror(errno));
    for (const setting *other = given->settings; other < given->settings + given->count; other++) {
        if (other->option->kind & READS && same_file(source_path(other->value, NULL), path))
            fail(BAD_USAGE, "--%s %s would replace an input", wanted->option->name, wanted->value);
        if (other->option->kind & WRITES && other < wanted && !is_stream(other->value) &&
            !strcmp(resolve(other->value), path))
            fail(BAD_USAGE, "--%s and --%s name the same file", other->option->name,
                 wanted->option->name);
    }
}

bool check_outputs(const arguments *given) {
    size_t printed = 0;
    for (const setting *one = given->settings; one < given->settings + given->count; one++) {
        if (!(one->option->kind & WRITES))
            continue;
        printed += is_standard_output(one->value);
        if (!is_stream(one->value))
            check_output(given, one);
    }
    if (printed > 1)
        fail(BAD_USAGE, "only one output can go to the standard output");
    return printed;
}

const char *get_plot_path(const arguments *given) {
    const char *path = get_text(given, "plot", NULL), *suffix = path ? strrchr(path, '.') : NULL;
    if (suffix && !strchr(suffix, '/') && strcasecmp(suffix, ".svg") != 0)
        fail(BAD_USAGE, "--plot writes SVG, not %s; rsvg-convert makes PDF or PNG of it", suffix);
    if (path)
        check_figure_options(given);
    return path;
}

void remove_drafts(void) {
    for (size_t i = 0; i < opened; i++)
        if (*outputs[i].draft)
            unlink(outputs[i].draft);
}

static void on_signal(int number) {
    remove_drafts();
    raise(number);
}

static void discard(void *unused) {
    (void)unused;
    remove_drafts();
    for (; opened; opened--)
        if (outputs[opened - 1].file && outputs[opened - 1].file != stdout)
            fclose(outputs[opened - 1].file);
}

static FILE *open_draft(output *out) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND}, before;
    for (const int *number = (const int[]){SIGINT, SIGTERM, SIGHUP, SIGPIPE, 0}; *number; number++)
        if (!sigaction(*number, NULL, &before) && before.sa_handler == SIG_DFL)
            sigaction(*number, &action, NULL);
    signal(SIGXFSZ, SIG_IGN); /* so that a quota is an error of write */

    snprintf(out->draft, PATH_MAX, "%s/.rescap-XXXXXX", folder_of(out->path));
    int descriptor = mkstemp(out->draft);
    if (descriptor < 0)
        return NULL;
    struct stat old;
    mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, stat(out->path, &old) ? 0666 & ~mask : old.st_mode & 0777);
    return fdopen(descriptor, "w");
}

FILE *open_output(const char *path) {
    defer(discard, NULL);
    output *out = memset(&outputs[opened++], 0, sizeof *out);
    if (is_standard_output(path)) {
        snprintf(out->path, PATH_MAX, "to the standard output");
        return out->file = stdout;
    }
    snprintf(out->path, PATH_MAX, "%s", is_stream(path) ? path : resolve(path));
    out->file = descriptor_of(path) >= 0 ? fdopen(dup(descriptor_of(path)), "w")
                : is_stream(path)        ? fopen(path, "w")
                                         : open_draft(out);
    if (!out->file)
        fail(BAD_DATA, "cannot write %s: %s", path, strerror(errno));
    return out->file;
}

/* A file system that cannot sync, or a folder that cannot be read, is no reason to fail. */
static bool sync_fails(int descriptor) {
    return descriptor >= 0 && fsync(descriptor) && errno != EINVAL && errno != ENOTSUP;
}

static void sync_folder(const char *path) {
    int folder = open(folder_of(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int error = sync_fails(folder) ? errno : 0;
    if (folder >= 0)
        close(folder);
    if (error)
        fail(BAD_DATA, "cannot write %s: %s", path, strerror(error));
}

void publish_outputs(bool durably) {
    check_unchanged();
    for (output *out = outputs; out < outputs + opened; out++) {
        bool damaged = ferror(out->file);
        if (durably && *out->draft)
            damaged |= fflush(out->file) || sync_fails(fileno(out->file));
        damaged |= out->file == stdout ? fflush(stdout) : fclose(out->file);
        out->file = NULL;
        if (damaged)
            fail(BAD_DATA, "cannot write %s: %s", out->path, strerror(errno));
    }
    for (output *out = outputs; out < outputs + opened; out++) {
        if (*out->draft && rename(out->draft, out->path))
            fail(BAD_DATA, "cannot write %s: %s", out->path, strerror(errno));
        if (durably && *out->draft)
            sync_folder(out->path);
    }
    opened = 0;
}
