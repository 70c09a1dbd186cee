#include "read/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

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
        end = strchrnul(list, separator);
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
    struct stat facts;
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
    munmap(held->bytes, held->mapped);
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
    struct stat now;
    const struct stat *then = &held->facts;
    return !stat(held->name, &now) && now.st_dev == then->st_dev && now.st_ino == then->st_ino &&
           (now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != then->st_mtim.tv_nsec);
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
        ssize_t got = read(held->descriptor, held->bytes + size, room - size);
        if (got == 0)
            return size;
        if (got < 0)
            fail(BAD_DATA, "%s: %s", name, strerror(errno));
        size += (size_t)got;
    }
}

/* Closes the descriptor, as a job may name more files than a process may keep open. */
static span contents(int descriptor, const char *name) {
    struct stat facts;
    if (descriptor < 0 || fstat(descriptor, &facts))
        fail(BAD_DATA, "%s: %s", name, strerror(errno));
    holding *held = TAKE(holding, 1);
    *held = (holding){descriptor, .name = name, .facts = facts, .owner = pthread_self()};
    defer(let_go, held);
    off_t start = S_ISREG(facts.st_mode) ? lseek(descriptor, 0, SEEK_CUR) : -1;
    size_t size = start >= 0 && start < facts.st_size ? (size_t)facts.st_size : 0;
    void *map = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : MAP_FAILED;
    if (map == MAP_FAILED) {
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
    return contents(standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC), path);
}

bool has_suffix(const char *path, const char *suffix) {
    const char *dot = strrchr(path, '.');
    return dot && !strcasecmp(dot, suffix);
}

const char *helper_path(const char *name) {
    char self[PATH_MAX] = "";
    char *slash = readlink("/proc/self/exe", self, sizeof self - 1) > 0 ? strrchr(self, '/') : NULL;
    const char *beside = slash ? format("%.*s/%s", (int)(slash - self), self, name) : "";
    const char *installed = format("%s/%s", HELPER_FOLDER, name);
    return !access(beside, X_OK) ? beside : !access(installed, X_OK) ? installed : NULL;
}

span run_helper(const char *helper, const char *path, const char *member) {
    int ends[2], status = 0;
    if (pipe2(ends, O_CLOEXEC))
        fail(BAD_DATA, "%s: %s", path, strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child;
    const char *words[] = {helper, path, member, NULL};
    int error = posix_spawn(&child, helper, &actions, NULL, (char **)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    span answer = contents(ends[0], path);
    if (error)
        fail(BAD_DATA, "%s: %s", helper, strerror(error));
    waitpid(child, &status, 0);
    if (status == 0)
        return answer;
    const char *mark = WIFEXITED(status) ? memrchr(answer.at, 0, span_length(answer)) : NULL;
    fail(BAD_DATA, "%s: %s", path,
         mark ? span_text((span){mark + 1, answer.end}) : "the file is damaged");
}
