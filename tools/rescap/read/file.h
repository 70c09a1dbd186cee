/* The bytes of files, and of the helper programs that keep large libraries out of this one. */
#ifndef COMMAND_READ_FILE_H
#define COMMAND_READ_FILE_H

#include "scope.h"

/* Bytes from `at` up to `end`, with no terminator. */
typedef struct span {
    const char *at, *end;
} span;

static inline size_t span_length(span bytes) {
    return (size_t)(bytes.end - bytes.at);
}

span span_of(const char *text);
bool span_starts(span bytes, const char *prefix);

/* A terminated copy. */
char *span_text(span bytes);

/* The items of a list, without spaces around them. */
const char **split_list(const char *list, char separator, size_t *count);

/* Maps a file, or reads it if it is a pipe. "-" is the standard input, from where it stands. */
span read_file(const char *path);

/* Reads a file that this process is about to change. */
span copy_of_file(const char *path);

/* Marks the bytes of a file as used where they lie, for as long as the attempt lasts. */
void watch_file(span bytes);

/* Fails if such a file of this thread has been written to since it was opened. */
void check_unchanged(void);

/* The name of the file that is mapped at an address, or NULL. */
const char *file_mapped_at(const void *address);

/* Follows the name of a file that changed. */
extern const char changed_message[];

/* Ignores case. `suffix` starts with its dot. */
bool has_suffix(const char *path, const char *suffix);

/* Where a helper program is: beside this one, or installed. NULL if it was not built. */
const char *helper_path(const char *name);

/* What a helper writes for the file at `path`; see helpers/answer.h. `words` end with NULL. */
span run_helper(const char *const *words, const char *path);

#endif
