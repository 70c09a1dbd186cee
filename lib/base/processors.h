/* How many threads can run at once. The command asks this too. */
#ifndef RC_BASE_PROCESSORS_H
#define RC_BASE_PROCESSORS_H

#include <pthread.h>
#include <stddef.h>

/* The least of the processors that this thread may use, the process's CPU quota (which is read
 * once) and OMP_NUM_THREADS. */
size_t rc_processors(void);

/* The processors' worth of time, rounded up, that Linux's control groups allow, or SIZE_MAX.
 * `membership` is a file like /proc/self/cgroup, and `root` a folder like /sys/fs/cgroup. */
size_t rc_cpu_quota(const char *membership, const char *root);

/* Moves a thread that the caller has just started off the caller's processor, but leaves it free to
 * run anywhere. Linux often queues it there, behind the caller, for a millisecond. */
void rc_send_elsewhere(pthread_t thread);

#endif
