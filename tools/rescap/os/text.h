/* Searching and comparing text, where only some C libraries have a call for it. */
#ifndef COMMAND_OS_TEXT_H
#define COMMAND_OS_TEXT_H

#include <stdbool.h>
#include <stdint.h>

/* What follows the last folder of a path. */
const char *file_name(const char *path);

/* As strstr, but ignores the case of ASCII letters. */
const char *find_ignoring_case(const char *text, const char *part);

/* Whether a name fits a pattern, in which * and ? stand for anything but a slash. */
bool fits_pattern(const char *name, const char *pattern);

/* As strcmp, but digits count as numbers: run2 comes before run10. */
int compare_naturally(const char *first, const char *second);

/* Adds a text and its terminator to a hash, by FNV-1a. */
uint64_t hash_text(uint64_t hash, const char *text);

#endif
