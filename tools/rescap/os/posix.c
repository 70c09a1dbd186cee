#include "os/os.h"

#include "os/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <locale.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#define UTF8_LOCALE "en_US.UTF-8"
#define CHANGED st_mtimespec
#define COMPARE_NAMES strcasecmp
extern char **environ;
#else
#define UTF8_LOCALE "C.UTF-8"
#define CHANGED st_mtim
#define COMPARE_NAMES strcmp
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum {
    MOST_LINKS = 40 /* in a row, as Linux allows */
};

void prepare_process(void) {
    setlocale(LC_CTYPE, UTF8_LOCALE);
#ifdef __GLIBC__
    /* Each stage of an estimate frees what the next one takes. Given back to the kernel in between,
     * those pages would cost a short job a twentieth of its time. */
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);

    /* To fault the heap in by small pages would cost it a tenth more. So the heap starts with huge
     * pages, which take memory only when they are used. */
    char *start = sbrk(0);
    void *volatile opening = malloc(15 << 20);
    free(opening);
    madvise(start, (size_t)((char *)sbrk(0) - start), MADV_HUGEPAGE);
#endif
}

size_t printable_length(const char *text) {
    wchar_t letter;
    size_t most = (size_t)MB_CUR_MAX, length = mbrtowc(&letter, text, most, &(mbstate_t){0});
    return length <= most && iswprint(letter) ? length : 0;
}

double memory_bytes(void) {
    return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}

static void (*tidy_up)(void);

static void on_signal(int number) {
    tidy_up();
    raise(number);
}

void before_interruption(void (*tidy)(void)) {
    tidy_up = tidy;
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND}, before;
    for (const int *number = (const int[]){SIGINT, SIGTERM, SIGHUP, SIGPIPE, 0}; *number; number++)
        if (!sigaction(*number, NULL, &before) && before.sa_handler == SIG_DFL)
            sigaction(*number, &action, NULL);
    signal(SIGXFSZ, SIG_IGN); /* so that a quota is an error of write */
}

static void (*report_loss)(const void *address);

static void on_bus_error(int number, siginfo_t *cause, void *context) {
    (void)context;
    report_loss(cause->si_addr);
    signal(number, SIG_DFL);
    raise(number);
}

void on_lost_mapping(void (*report)(const void *address)) {
    report_loss = report;
    struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO};
    sigaction(SIGBUS, &action, NULL);
}

bool find_own_program(char path[PATH_ROOM]) {
    char link[PATH_ROOM] = "/proc/self/exe";
#ifdef __APPLE__
    _NSGetExecutablePath(link, &(uint32_t){sizeof link});
#endif
    return realpath(link, path);
}

int start_program(const char *const *words, intptr_t *process) {
    int ends[2];
    if (pipe(ends))
        return -1;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child = 0;
    int error = posix_spawn(&child, words[0], &actions, NULL, (char **)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error)
        close(ends[0]);
    errno = error;
    *process = child;
    return error ? -1 : ends[0];
}

int await_program(intptr_t process) {
    int status = 0;
    waitpid((pid_t)process, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static bool take_facts(const struct stat *found, file_facts *facts) {
    *facts = (file_facts){.is_regular = S_ISREG(found->st_mode),
                          .is_folder = S_ISDIR(found->st_mode),
                          .device = (uint64_t)found->st_dev,
                          .number = found->st_ino,
                          .size = found->st_size,
                          .seconds = found->CHANGED.tv_sec,
                          .nanoseconds = found->CHANGED.tv_nsec};
    return true;
}

bool facts_of_path(const char *path, file_facts *facts) {
    struct stat found;
    return !stat(path, &found) && take_facts(&found, facts);
}

bool facts_of_descriptor(int descriptor, file_facts *facts) {
    struct stat found;
    return !fstat(descriptor, &found) && take_facts(&found, facts);
}

int open_to_read(const char *path) {
    return open(path, O_RDONLY | O_CLOEXEC);
}

int open_to_append(const char *path) {
    return open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
}

int open_draft_of(const char *path, char *draft) {
    int descriptor = mkstemp(draft);
    if (descriptor < 0)
        return -1;
    struct stat old;
    mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, stat(path, &old) ? 0666 & ~mask : old.st_mode & 0777);
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    return descriptor;
}

bool replace_file(const char *path, const char *draft) {
    return !rename(draft, path);
}

void *map_file(int descriptor, size_t size) {
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    return bytes == MAP_FAILED ? NULL : bytes;
}

void unmap_file(void *bytes, size_t size) {
    munmap(bytes, size);
}

bool is_locked_by_another(int descriptor) {
    return flock(descriptor, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK;
}

bool sync_file(int descriptor) {
    return !fsync(descriptor) || errno == EINVAL || errno == ENOTSUP;
}

/* A folder that cannot be read is no reason to fail. */
bool sync_folder(const char *path) {
    int folder = open_to_read(path);
    if (folder < 0)
        return true;
    int error = sync_file(folder) ? 0 : errno;
    close(folder);
    errno = error;
    return !error;
}

static bool join(char path[PATH_ROOM], const char *folder, const char *name) {
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_ROOM, "%s/%s", folder, name) < PATH_ROOM;
}

bool resolve_path(const char *path, char resolved[PATH_ROOM]) {
    char name[PATH_ROOM], folder[PATH_ROOM], target[PATH_ROOM];
    if (!join(name, *path == '/' ? "" : ".", path))
        return false;
    for (size_t links = 0; links < MOST_LINKS; links++) {
        snprintf(target, sizeof target, "%.*s", (int)(file_name(name) - name), name);
        if (!realpath(target, folder) || !join(resolved, folder, file_name(name)))
            return false;
        ssize_t length = readlink(resolved, target, sizeof target - 1);
        if (length < 0 || descriptor_named(resolved) >= 0)
            return true;
        target[length] = '\0';
        if (!join(name, *target == '/' ? "" : folder, target))
            return false;
    }
    errno = ELOOP;
    return false;
}

int descriptor_named(const char *resolved) {
    char folder[PATH_ROOM], *end;
    const char *name = file_name(resolved);
    if (!realpath("/dev/fd", folder) && !realpath("/proc/self/fd", folder))
        return -1;
    long number = strtol(name, &end, 10);
    bool inside = name == resolved + strlen(folder) + 1 && strstr(resolved, folder) == resolved;
    return inside && end > name && !*end && number == (int)number ? (int)number : -1;
}

bool is_same_name(const char *first, const char *second) {
    return !COMPARE_NAMES(first, second);
}

size_t drive_length(const char *path) {
    (void)path;
    return 0;
}

void find_paths(const char *pattern, void (*found)(void *data, const char *path), void *data) {
    glob_t matches;
    if (glob(pattern, 0, NULL, &matches))
        return;
    for (size_t k = 0; k < matches.gl_pathc; k++)
        found(data, matches.gl_pathv[k]);
    globfree(&matches);
}
