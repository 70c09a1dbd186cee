/* All that the command asks of the operating system beyond standard C and threads. posix.c answers
 * for Linux and macOS, and windows.c for Windows. Names are UTF-8, files are binary, and a call
 * that fails sets errno. */
#ifndef COMMAND_OS_OS_H
#define COMMAND_OS_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define SEPARATORS "/\\"
#define PROGRAM_SUFFIX ".exe"
#else
#define SEPARATORS "/"
#define PROGRAM_SUFFIX ""
#endif

enum {
    PATH_ROOM = 4096
};

/* The process. */

/* Comes first in main. */
void prepare_process(void);

/* The bytes in the printable character at `text`, or 0 if there is none. */
size_t printable_length(const char *text);

double memory_bytes(void);

/* Has `tidy` called before a signal, such as that of Ctrl-C, ends the process. */
void before_interruption(void (*tidy)(void));

/* Has `report` called with the address, if a mapped file is read that has since been cut short.
 * It must end the process, or return if the address is not in a file. */
void on_lost_mapping(void (*report)(const void *address));

/* Other programs. */

bool find_own_program(char path[PATH_ROOM]);

/* Starts the program words[0]. Returns a descriptor that reads its standard output, or -1. Only one
 * thread at a time may call it. */
int start_program(const char *const *words, intptr_t *process);

/* Its exit status, or a negative number if it crashed. */
int await_program(intptr_t process);

/* Files. */

typedef struct file_facts {
    bool is_regular, is_folder;
    uint64_t device, number; /* together they tell a file from every other */
    int64_t size, seconds;   /* the time is that of the last change, from 1970 */
    long nanoseconds;
} file_facts;

static inline bool is_same_file(file_facts a, file_facts b) {
    return a.device == b.device && a.number == b.number;
}

bool facts_of_path(const char *path, file_facts *facts);
bool facts_of_descriptor(int descriptor, file_facts *facts);

/* These return a descriptor that no child inherits, or -1. The file may be removed while open. */
int open_to_read(const char *path);
int open_to_append(const char *path); /* makes the file if need be */

/* Makes a new file, whose name is `draft` with its ending XXXXXX filled in, to replace `path`. */
int open_draft_of(const char *path, char *draft);

/* In one step. */
bool replace_file(const char *path, const char *draft);

/* For reading; NULL if the file cannot be mapped. */
void *map_file(int descriptor, size_t size);
void unmap_file(void *bytes, size_t size);

/* Locks a file until it is closed, unless another process has. Some cluster file systems have no
 * locks, and then nobody has. */
bool is_locked_by_another(int descriptor);

/* These wait for the disk. A file system that cannot sync is no failure. */
bool sync_file(int descriptor);
bool sync_folder(const char *path);

/* Names. */

/* The absolute name behind any links, of a file that need not exist yet. The link that stands for
 * an open file is not followed, as that file may be a log to add to. */
bool resolve_path(const char *path, char resolved[PATH_ROOM]);

/* The open file that a resolved name such as /dev/fd/2 stands for, or -1. */
int descriptor_named(const char *resolved);

/* Whether two resolved names may be those of one file, though it does not exist yet. */
bool is_same_name(const char *first, const char *second);

/* The length of the "C:" that starts a path, or 0. */
size_t drive_length(const char *path);

/* Calls `found` with each path that a pattern with * or ? matches, in alphabetical order. */
void find_paths(const char *pattern, void (*found)(void *data, const char *path), void *data);

#endif
