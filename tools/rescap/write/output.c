#include "write/output.h"

#include "os/os.h"
#include "os/text.h"
#include "read/source.h"
#include "write/svg.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_OUTPUTS = 4
};

typedef struct output {
    FILE *file;
    char path[PATH_ROOM], draft[PATH_ROOM]; /* no draft for a pipe or a device */
} output;

static output outputs[MOST_OUTPUTS];
static size_t opened;

/* Of a resolved path, with its last separator. */
static const char *folder_of(const char *path) {
    return span_text((span){path, file_name(path)});
}

static const char *resolve(const char *path) {
    char *resolved = TAKE(char, PATH_ROOM);
    if (!resolve_path(path, resolved))
        fail(BAD_DATA, "cannot write %s: %s", path, strerror(errno));
    return resolved;
}

static int descriptor_of(const char *path) {
    return strcmp(path, "-") != 0 ? descriptor_named(resolve(path)) : STDOUT_FILENO;
}

static bool is_standard_output(const char *path) {
    return descriptor_of(path) == STDOUT_FILENO;
}

bool is_stream(const char *path) {
    file_facts facts;
    return descriptor_of(path) >= 0 ||
           (facts_of_path(path, &facts) && !facts.is_regular && !facts.is_folder);
}

static bool same_file(const char *input, const char *path) {
    file_facts a, b;
    return (!strcmp(input, "-") ? facts_of_descriptor(STDIN_FILENO, &a)
                                : facts_of_path(input, &a)) &&
           facts_of_path(path, &b) && is_same_file(a, b);
}

static void check_output(const arguments *given, const setting *wanted) {
    const char *path = resolve(wanted->value);
    file_facts facts;
    if (!*wanted->value || (facts_of_path(path, &facts) && facts.is_folder))
        fail(BAD_USAGE, "--%s needs the name of a file, not of a folder", wanted->option->name);
    if (access(folder_of(path), W_OK) || (access(path, W_OK) && errno != ENOENT))
        fail(BAD_DATA, "cannot write %s: %s", wanted->value, strerror(errno));
    for (const setting *other = given->settings; other < given->settings + given->count; other++) {
        if (other->option->kind & READS && same_file(source_path(other->value, NULL), path))
            fail(BAD_USAGE, "--%s %s would replace an input", wanted->option->name, wanted->value);
        if (other->option->kind & WRITES && other < wanted && !is_stream(other->value) &&
            is_same_name(resolve(other->value), path))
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
    const char *path = get_text(given, "plot", NULL),
               *suffix = path ? strrchr(file_name(path), '.') : NULL;
    if (suffix && strcasecmp(suffix, ".svg") != 0)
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

static void discard(void *unused) {
    (void)unused;
    remove_drafts();
    for (; opened; opened--)
        if (outputs[opened - 1].file && outputs[opened - 1].file != stdout)
            fclose(outputs[opened - 1].file);
}

static FILE *open_draft(output *out) {
    before_interruption(remove_drafts);
    snprintf(out->draft, PATH_ROOM, "%s.rescap-XXXXXX", folder_of(out->path));
    int descriptor = open_draft_of(out->path, out->draft);
    return descriptor < 0 ? NULL : fdopen(descriptor, "wb");
}

FILE *open_output(const char *path) {
    defer(discard, NULL);
    output *out = memset(&outputs[opened++], 0, sizeof *out);
    if (is_standard_output(path)) {
        snprintf(out->path, PATH_ROOM, "to the standard output");
        return out->file = stdout;
    }
    snprintf(out->path, PATH_ROOM, "%s", is_stream(path) ? path : resolve(path));
    out->file = descriptor_of(path) >= 0 ? fdopen(dup(descriptor_of(path)), "wb")
                : is_stream(path)        ? fopen(path, "wb")
                                         : open_draft(out);
    if (!out->file)
        fail(BAD_DATA, "cannot write %s: %s", path, strerror(errno));
    return out->file;
}

void publish_outputs(bool durably) {
    check_unchanged();
    for (output *out = outputs; out < outputs + opened; out++) {
        bool damaged = ferror(out->file);
        if (durably && *out->draft)
            damaged |= fflush(out->file) || !sync_file(fileno(out->file));
        damaged |= out->file == stdout ? fflush(stdout) : fclose(out->file);
        out->file = NULL;
        if (damaged)
            fail(BAD_DATA, "cannot write %s: %s", out->path, strerror(errno));
    }
    for (output *out = outputs; out < outputs + opened; out++) {
        if (!*out->draft)
            continue;
        if (!replace_file(out->path, out->draft) || (durably && !sync_folder(folder_of(out->path))))
            fail(BAD_DATA, "cannot write %s: %s", out->path, strerror(errno));
    }
    opened = 0;
}
