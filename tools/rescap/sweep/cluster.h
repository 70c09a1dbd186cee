/* Messages between the ranks of a sweep. rescap has alone.c here. Under mpirun that hands over to
 * rescap-mpi, the same program with mpi.c, so that no other job waits for MPI to load. */
#ifndef COMMAND_SWEEP_CLUSTER_H
#define COMMAND_SWEEP_CLUSTER_H

#include <stdbool.h>
#include <stddef.h>

/* How this process was started, by what its launcher left in the environment. */
typedef struct launch {
    size_t tasks; /* at least this many; 0 for the first task of a launcher that does not say */
    bool offers_mpi;
} launch;

launch find_launch(void);

typedef struct cluster {
    int rank, size;
    void (*send)(int to, const char *text);
    char *(*receive)(int *from); /* from any rank; the caller frees the text */
} cluster;

/* Leaves the cluster when the attempt ends. Only the calling thread may send and receive. */
cluster join_cluster(char **words);

#endif
