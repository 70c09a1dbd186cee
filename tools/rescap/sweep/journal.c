#include "sweep/journal.h"

#include "os/os.h"
#include "os/text.h"
#include "read/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Follows "rescap VERSION" in the first line, and stands for the options and their files. */
static const char *signature(const grid *over) {
    arguments all = all_arguments(over);
    uint64_t hash = 0;
    for (const setting *one = all.settings; one < all.settings + all.count; one++) {
        if (one->option->kind & WRITES || !strcmp(one->option->name, "threads"))
            continue;
        hash = hash_text(hash_text(hash, one->option->name), one->value);
        file_facts facts;
        if (one->option->kind & READS && facts_of_path(source_path(one->value, NULL), &facts))
            hash = hash_text(hash, format("%jd %jd.%ld", (intmax_t)facts.size,
                                          (intmax_t)facts.seconds, facts.nanoseconds));
    }
    return format(" sweep %s %016jx\n", all.job->name, (uintmax_t)hash);
}

static size_t count_fields(const char *line) {
    size_t fields = 1;
    for (; *line; line++)
        fields += *line == '\t';
    return fields;
}

/* Takes over a line, unless it is damaged. */
static bool store(journal *book, char *line) {
    size_t point;
    if (count_fields(line) < FIELDS || !strchr(line, '\n') ||
        !parse_count((span){line, strchr(line, '\t')}, &point) || point >= book->points ||
        book->lines[point]) {
        free(line);
        return false;
    }
    book->lines[point] = line;
    book->finished++;
    return true;
}

static int append(const journal *book, const char *text) {
    errno = ENOSPC; /* what a short write means */
    return !book->path || write(book->descriptor, text, strlen(text)) == (ssize_t)strlen(text)
               ? 0
               : errno;
}

/* A journal of any version is taken up. Lines that name no version have that of the first line. */
static void load(journal *book, const char *sweep) {
    span all = copy_of_file(book->path), rest = all;
    const char *first_line = format("rescap %s%s", rc_library_version(), sweep);
    char version[32] = "";
    sscanf(span_text(all), "rescap %31s", version);
    if (span_length(all))
        first_line = format("rescap %s%s", version, sweep);
    if (span_length(all) && !span_starts(all, first_line))
        fail(BAD_DATA,
             "%s is from a sweep with other options or files; run that one again to finish it, or "
             "delete the journal",
             book->path);
    rest.at += span_length(all) ? strlen(first_line) : 0;
    for (const char *end; (end = memchr(rest.at, '\n', span_length(rest))); rest.at = end + 1) {
        const char *fields = span_text((span){rest.at, end});
        char *line =
            strdup(count_fields(fields) == FIRST_FIELDS ? format("%s\t%s\t\n", fields, version)
                                                        : format("%s\n", fields));
        if (line)
            store(book, line);
    }
    /* A last line with no end was cut short. */
    if (ftruncate(book->descriptor, rest.at - all.at) ||
        (!span_length(all) && append(book, first_line)))
        fail(BAD_DATA, "cannot write %s: %s", book->path, strerror(errno));
}

static void close_journal(void *data) {
    journal *book = data;
    for (size_t point = 0; point < book->points; point++)
        free(book->lines[point]);
    if (book->descriptor >= 0)
        close(book->descriptor);
}

journal *open_journal(const grid *over, const char *table_path) {
    journal *book = TAKE(journal, 1);
    *book = (journal){TAKE(char *, over->points), over->points, .descriptor = -1};
    defer(close_journal, book);
    if (!table_path)
        return book;
    book->path = format("%s.journal", table_path);
    book->descriptor = open_to_append(book->path);
    if (book->descriptor < 0)
        fail(BAD_DATA, "cannot write %s: %s", book->path, strerror(errno));
    if (is_locked_by_another(book->descriptor))
        fail(BAD_DATA, "another sweep is writing %s", table_path);
    load(book, signature(over));
    return book;
}

int add_to_journal(journal *book, char *line) {
    if (!line)
        return ENOMEM;
    return store(book, line) ? append(book, line) : EBADMSG;
}

void remove_journal(const journal *book) {
    if (book->path)
        unlink(book->path);
}
