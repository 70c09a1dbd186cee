#include "base/processors.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The number at `place` (0 or 1) in a file of a folder, or 0 if there is none. */
static long read_number(const char *folder, const char *name, int place) {
    char path[PATH_MAX], text[64] = "", *rest = text;
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return 0;
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    long first = fgets(text, sizeof text, file) ? strtol(text, &rest, 10) : 0;
    fclose(file);
    return place ? strtol(rest, NULL, 10) : first;
}

static size_t within_quota(size_t count, long time, long period) {
    size_t allowed = time > 0 && period > 0 ? (size_t)((time - 1) / period + 1) : SIZE_MAX;
    return allowed < count ? allowed : count;
}

/* Every group from `folder` up to its first `top` characters sets a limit. A container may be told
 * its full path and yet see only its own group, at the top. */
static size_t within_groups(size_t count, char *folder, size_t top) {
    for (char *end = folder + strlen(folder); end; end = strrchr(folder + top, '/')) {
        *end = 0;
        count = within_quota(count, read_number(folder, "cpu.max", 0),
                             read_number(folder, "cpu.max", 1));
        count = within_quota(count, read_number(folder, "cpu.cfs_quota_us", 0),
                             read_number(folder, "cpu.cfs_period_us", 0));
    }
    return count;
}

/* A line is "number:controllers:path". Version 2 names no controllers; version 1 mounts each list
 * of them in a folder of that name. */
size_t rc_cpu_quota(const char *membership, const char *root) {
    size_t count = SIZE_MAX;
    char line[PATH_MAX], folder[PATH_MAX];
    FILE *file = fopen(membership, "re");
    if (!file)
        return count;
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = 0;
        char *controllers = strchr(line, ':');
        char *path = controllers ? strchr(++controllers, ':') : NULL;
        if (!path)
            continue;
        *path++ = 0;
        if ((!*controllers || strstr(controllers, "cpu")) &&
            snprintf(folder, sizeof folder, "%s/%s%s", root, controllers, path) <
                (int)sizeof folder)
            count = within_groups(count, folder, strlen(folder) - strlen(path));
    }
    fclose(file);
    return count;
}

#ifdef __linux__
static size_t quota;

static void read_quota(void) {
    quota = rc_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
}

static long allowed_processors(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_quota);
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 && quota < (size_t)count ? (long)quota : count;
}
#elif defined(_WIN32)
static long allowed_processors(void) {
    return pthread_num_processors_np();
}
#else
static long allowed_processors(void) {
    return sysconf(_SC_NPROCESSORS_ONLN);
}
#endif

void rc_send_elsewhere(pthread_t thread) {
#ifdef __linux__
    cpu_set_t allowed;
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR(own, &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
#else
    (void)thread;
#endif
}

size_t rc_processors(void) {
    long count = allowed_processors();
    const char *setting = getenv("OMP_NUM_THREADS");
    long wanted = setting ? strtol(setting, NULL, 10) : 0;
    if (wanted > 0 && wanted < count)
        count = wanted;
    return count > 0 ? (size_t)count : 1;
}
