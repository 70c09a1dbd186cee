/* The command line. Values stay text until a job asks for them, and asking marks them as used, so
 * that an option which would have no effect is refused in place of being ignored. */
#ifndef COMMAND_ARGUMENTS_H
#define COMMAND_ARGUMENTS_H

#include "options.h"
#include "read/file.h"

typedef struct setting {
    const option *option;
    const char *value;
    bool used;
} setting;

typedef struct arguments {
    const job *job; /* of a sweep or a comparison: the job that it runs */
    bool sweep, compares;
    setting *settings;
    size_t count;
} arguments;

/* `words` follow the program's name, and end with NULL. The job is NULL if none is named. */
arguments parse_arguments(char **words);

/* The job or the option of this name, or a failure that suggests one. */
const job *find_job(const char *name);
const option *find_option(const arguments *given, const char *name);

/* Whether an option is there, without using it. */
bool has(const arguments *given, const char *name);

/* The value of an option's occurrence `index`; NULL if there is none. */
const char *nth_text(const arguments *given, const char *name, size_t index);

/* These return `fallback` for an option that is not there. */
const char *get_text(const arguments *given, const char *name, const char *fallback);
double get_number(const arguments *given, const char *name, double fallback);
size_t get_count(const arguments *given, const char *name, size_t fallback);
bool get_flag(const arguments *given, const char *name);

/* What the word stands for among the option's choices. */
int get_choice(const arguments *given, const char *name, int fallback);

/* Lists separated by commas; empty for an option that is not there. */
const double *get_numbers(const arguments *given, const char *name, size_t *count);
const size_t *get_counts(const arguments *given, const char *name, size_t *count);

/* Fails on the first option that nothing has asked for. */
void refuse_unused(const arguments *given);

#endif
