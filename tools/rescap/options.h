/* The jobs and their options. Parsing, --help and the man page all read these tables. */
#ifndef COMMAND_OPTIONS_H
#define COMMAND_OPTIONS_H

#include "scope.h"

#include <stdio.h>

enum {
    MEMORY = 1 << 0,
    IPC = 1 << 1,
    TARGETS = 1 << 2,
    LINEAR = 1 << 3,
    RANK = 1 << 4,
    KERNEL = 1 << 5,
    SIMULATE = 1 << 6,
    SWEEP = 1 << 7,
    TASKS = 1 << 8,
    COMPARE = 1 << 9,
    FISHER = 1 << 10,
    ANY_JOB = 2 * FISHER - 1,
    EXACT_CURVES = LINEAR | FISHER
};

struct job_run;

typedef struct job {
    const char *name;
    unsigned bit;
    void (*prepare)(struct job_run *), (*run)(struct job_run *);
    const char *title, *summary;
    const char *usage, *examples; /* lines */
} job;

enum {
    READS = 1, /* the value names a file that is read */
    WRITES = 2,
    REPEATS = 4,
    WHOLE = 8 /* the value is a whole number */
};

/* A word that an option takes, and what it stands for. */
typedef struct choice {
    const char *word;
    int value;
} choice;

enum {
    FILES_TRIALS,
    FILES_CHANNELS
};

enum {
    LOG_X = 1,
    LOG_Y = 2
};

enum {
    LAW_UNIFORM,
    LAW_GAUSSIAN
};

enum {
    SYSTEM_ESN,
    SYSTEM_LINEAR,
    SYSTEM_GRAY_SCOTT,
    SYSTEM_LOGISTIC,
    SYSTEM_DELAY
};

/* An entry with no name is a heading. Jobs that need different help for an option each have an
 * entry for it. */
typedef struct option {
    const char *name, *value; /* a flag has no value; "WORD" is shown as the choices */
    unsigned jobs;
    const char *help;
    unsigned kind;
    char letter;
    const choice *choices; /* ended by zeros; NULL unless the value is one of some words */
} option;

/* Each ends with an entry of zeros. */
extern const job jobs[];
extern const option options[];

/* Stands for the words that are not options. */
extern const option table_operand;

/* Such as "FILE" or "single|double". */
const char *value_text(const option *of);

/* Of one job, or of the command if that is NULL. */
void write_help(FILE *file, const job *about);
void write_man_page(FILE *file);

#endif
