/* A helper, run as `HELPER FILE [NAME]`, writes the arrays that NAME picks to the standard output
 * as .npy files. Or it ends with a zero byte, the reason why not, and status 1. Helpers are
 * programs apart because their libraries bring dozens of others, which would slow the start of
 * every job. */
#ifndef COMMAND_HELPERS_ANSWER_H
#define COMMAND_HELPERS_ANSWER_H

#include <stdbool.h>
#include <stddef.h>

__attribute__((format(printf, 1, 2))) _Noreturn void give_up(const char *pattern, ...);

/* Gives up if an array of this size cannot fit in the machine's memory. */
void check_size(const char *name, double bytes);

/* The first of the names, with commas between. NULL ones are passed over. */
const char *list_names(char *const *names, size_t count);

typedef struct members {
    char **names;
    size_t count;
} members;

/* Copies the name. */
void add_member(members *all, const char *name);

void free_members(members all);

/* Calls `put` with the member that is `wanted`; or with each that it matches, in natural order, if
 * it holds * or ?; or with the only one, if it is NULL. */
void put_members(members all, const char *wanted, void (*put)(void *file, const char *name),
                 void *file);

#endif
