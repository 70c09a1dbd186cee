#include "helpers/answer.h"

#include "os/os.h"
#include "os/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LIST_ROOM = 1200 /* within the room of the command's messages */
};

void give_up(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    putchar('\0');
    vprintf(pattern, arguments);
    va_end(arguments);
    fflush(stdout);
    _Exit(1);
}

void check_size(const char *name, double bytes) {
    double memory = memory_bytes();
    if (bytes > memory)
        give_up("'%s' takes %.3g GB, but this machine has %.3g GB", name, bytes / 1e9,
                memory / 1e9);
}

const char *list_names(char *const *names, size_t count) {
    static char list[LIST_ROOM + 40];
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        if (!names[i] || !*names[i])
            continue;
        if (used + strlen(names[i]) > LIST_ROOM) {
            snprintf(list + used, sizeof list - used, " and %zu more", count - i);
            return list;
        }
        used +=
            (size_t)snprintf(list + used, sizeof list - used, "%s%s", used ? ", " : "", names[i]);
    }
    return used ? list : "none";
}

void add_member(members *all, const char *name) {
    char **names = realloc(all->names, (all->count + 1) * sizeof *names);
    char *copy = strdup(name);
    if (!names || !copy)
        give_up("out of memory");
    names[all->count++] = copy;
    all->names = names;
}

void free_members(members all) {
    for (size_t i = 0; i < all.count; i++)
        free(all.names[i]);
    free(all.names);
}

static int naturally(const void *left, const void *right) {
    return compare_naturally(*(char *const *)left, *(char *const *)right);
}

void put_members(members all, const char *wanted, void (*put)(void *file, const char *name),
                 void *file) {
    if (all.count)
        qsort(all.names, all.count, sizeof *all.names, naturally);
    size_t found = 0;
    for (size_t i = 0; i < all.count; i++) {
        bool picked = !wanted                 ? all.count == 1
                      : strpbrk(wanted, "*?") ? fits_pattern(all.names[i], wanted)
                                              : !strcmp(wanted, all.names[i]);
        if (picked)
            put(file, all.names[i]);
        found += picked;
    }
    const char *list = list_names(all.names, all.count);
    if (!found && wanted)
        give_up("there is no array '%s'; pick one with FILE:NAME, from %s", wanted, list);
    if (!found)
        give_up("pick an array with FILE:NAME, from %s", list);
}
