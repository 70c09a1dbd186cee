#include "read/file.h"

#include "os/os.h"
#include "os/text.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LONGEST_READ = 1 << 30 /* macOS and Windows count its bytes in an int */
};

span span_of(const char *text) {
    return (span){text, text + strlen(text)};
}

bool span_starts(span bytes, const char *prefix) {
    return span_length(bytes) >= strlen(prefix) && !memcmp(bytes.at, prefix, strlen(prefix));
}

char *span_text(span bytes) {
    return memcpy(TAKE(char, span_length(bytes) + 1), bytes.at, span_length(bytes));
}

const char **split_list(const char *list, char separator, size_t *count) {
    const char **items = TAKE(const char *, strlen(list) + 1);
    *count = 0;
    for (const char *end = list; *end; list = end + 1) {
        end = list + strcspn(list, (char[]){separator, '\0'});
        span item = {list + strspn(list, " "), end};
        while (item.end > item.at && item.end[-1] == ' ')
            item.end--;
        items[(*count)++] = span_text(item);
    }
    return items;
}

typedef struct holding {
    int descriptor;
    char *bytes;
    size_t mapped;

    /* For a mapped file. */
    const char *name;
    file_facts facts;
    pthread_t owner;
    bool watched;
    struct holding *earlier;
} holding;

const char changed_message[] = " was saved again while it was in use; run the job again";

static pthread_mutex_t mappings_lock = PTHREAD_MUTEX_INITIALIZER;
static holding *mappings;

static void add_mapping(holding *held) {
    pthread_mutex_lock(&mappings_lock);
    held->earlier = mappings;
    mappings = held;
    pthread_mutex_unlock(&mappings_lock);
}

static void remove_mapping(const holding *held) {
    pthread_mutex_lock(&mappings_lock);
    holding **link = &mappings;
    while (*link != held)
        link = &(*link)->earlier;
    *link = held->earlier;
    pthread_mutex_unlock(&mappings_lock);
    unmap_file(held->bytes, held->mapped);
}

static holding *mapping_at(const void *address) {
    pthread_mutex_lock(&mappings_lock);
    holding *held = mappings;
    while (held && (uintptr_t)address - (uintptr_t)held->bytes >= held->mapped)
        held = held->earlier;
    pthread_mutex_unlock(&mappings_lock);
    return held;
}

const char *file_mapped_at(const void *address) {
    const holding *held = mapping_at(address);
    return held ? held->name : NULL;
}

void watch_file(span bytes) {
    holding *held = mapping_at(bytes.at);
    if (held)
        held->watched = true;
}

/* A file that another has replaced is still whole where it is mapped. */
static bool has_changed(const holding *held) {
    file_facts now, then = held->facts;
    return facts_of_path(held->name, &now) && is_same_file(now, then) &&
           (now.size != then.size || now.seconds != then.seconds ||
            now.nanoseconds != then.nanoseconds);
}

void check_unchanged(void) {
    pthread_mutex_lock(&mappings_lock);
    const holding *held = mappings;
    while (held &&
           !(pthread_equal(held->owner, pthread_self()) && held->watched && has_changed(held)))
        held = held->earlier;
    pthread_mutex_unlock(&mappings_lock);
    if (held)
        fail(BAD_DATA, "%s%s", held->name, changed_message);
}

static void let_go(void *data) {
    holding *held = data;
    if (held->descriptor >= 0)
        close(held->descriptor);
    if (held->mapped)
        remove_mapping(held);
    else
        free(held->bytes);
}

static size_t read_to_end(holding *held, const char *name) {
    for (size_t size = 0, room = 0;;) {
        if (size == room) {
            char *larger = realloc(held->bytes, room = 2 * room + 65536);
            if (!larger)
                fail(BAD_DATA, "%s: out of memory", name);
            held->bytes = larger;
        }
        size_t wanted = room - size < LONGEST_READ ? room - size : LONGEST_READ;
        ssize_t got = read(held->descriptor, held->bytes + size, wanted);
        if (got == 0)
            return size;
        if (got < 0)
            fail(BAD_DATA, "%s: %s", name, strerror(errno));
        size += (size_t)got;
    }
}

/* Closes the descriptor, as a job may name more files than a process may keep open. */
static span contents(int descriptor, const char *name, bool may_map) {
    file_facts facts;
    if (descriptor < 0 || !facts_of_descriptor(descriptor, &facts))
        fail(BAD_DATA, "%s: %s", name, strerror(errno));
    holding *held = TAKE(holding, 1);
    *held = (holding){descriptor, .name = name, .facts = facts, .owner = pthread_self()};
    defer(let_go, held);
    off_t start = may_map && facts.is_regular ? lseek(descriptor, 0, SEEK_CUR) : -1;
    size_t size = start >= 0 && start < facts.size ? (size_t)facts.size : 0;
    void *map = size ? map_file(descriptor, size) : NULL;
    if (!map) {
        start = 0;
        size = read_to_end(held, name);
    } else {
        held->bytes = map;
        held->mapped = size;
        add_mapping(held);
    }
    close(descriptor);
    held->descriptor = -1;
    return (span){held->bytes + start, held->bytes + size};
}

span read_file(const char *path) {
    bool standard = !strcmp(path, "-") || !strcmp(path, "/dev/stdin");
    return contents(standard ? dup(STDIN_FILENO) : open_to_read(path), path, true);
}

span copy_of_file(const char *path) {
    return contents(open_to_read(path), path, false);
}

bool has_suffix(const char *path, const char *suffix) {
    const char *dot = strrchr(path, '.');
    return dot && !strcasecmp(dot, suffix);
}

const char *helper_path(const char *name) {
    char self[PATH_ROOM];
    int folder = find_own_program(self) ? (int)(file_name(self) - self) : 0;
    const char *beside = folder ? format("%.*s%s" PROGRAM_SUFFIX, folder, self, name) : "";
    const char *installed =
        *HELPER_FOLDER ? format("%s/%s" PROGRAM_SUFFIX, HELPER_FOLDER, name) : "";
    return !access(beside, F_OK) ? beside : !access(installed, F_OK) ? installed : NULL;
}

span run_helper(const char *const *words, const char *path) {
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    intptr_t process;
    pthread_mutex_lock(&starting);
    int output = start_program(words, &process), error = errno;
    pthread_mutex_unlock(&starting);
    if (output < 0)
        fail(BAD_DATA, "%s: %s", words[0], strerror(error));
    span answer = contents(output, path, false);
    int status = await_program(process);
    if (status == 0)
        return answer;
    const char *reason = answer.end;
    while (reason > answer.at && reason[-1])
        reason--;
    fail(BAD_DATA, "%s: %s", path,
         status > 0 && reason > answer.at ? span_text((span){reason, answer.end})
                                          : "the file is damaged");
}
