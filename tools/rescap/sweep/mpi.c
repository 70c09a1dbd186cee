/* MPI's default handler ends the whole job at any error, so no call here returns one. */
#include "scope.h"
#include "sweep/cluster.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void send_text(int to, const char *text) {
    MPI_Send(text, (int)strlen(text) + 1, MPI_CHAR, to, 0, MPI_COMM_WORLD);
}

/* Sleeps between looks, as a blocking receive spins and would take a core from the work. */
static char *receive_text(int *from) {
    MPI_Status status;
    int waiting = 0, length;
    while (MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &waiting, &status), !waiting)
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    MPI_Get_count(&status, MPI_CHAR, &length);
    char *text = malloc((size_t)length);
    if (!text)
        MPI_Abort(MPI_COMM_WORLD, BAD_DATA);
    MPI_Recv(text, length, MPI_CHAR, status.MPI_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    *from = status.MPI_SOURCE;
    return text;
}

static void leave(void *unused) {
    (void)unused;
    MPI_Finalize();
}

cluster join_cluster(char **words) {
    (void)words;
    cluster joined = {.send = send_text, .receive = receive_text};
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    defer(leave, NULL);
    if (provided < MPI_THREAD_FUNNELED)
        fail(BAD_DATA, "this MPI does not allow threads");
    MPI_Comm_rank(MPI_COMM_WORLD, &joined.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &joined.size);
    if ((size_t)joined.size < find_launch().tasks)
        fail(BAD_USAGE,
             "the tasks cannot reach each other, so each would run the whole sweep: start "
             "them with the mpirun of the MPI that rescap was built with");
    return joined;
}
