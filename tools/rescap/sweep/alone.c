#include "read/file.h"
#include "sweep/cluster.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

cluster join_cluster(char **words) {
    launch started = find_launch();
    const char *helper = helper_path("rescap-mpi");
    if (started.tasks > 1 && !started.offers_mpi)
        fail(BAD_USAGE,
             "srun started %zu tasks without MPI, and each would run the whole sweep. Use 'srun "
             "--mpi=pmix' or mpirun; or one task, as in 'srun -n 1 -c %zu'. If each task has a "
             "sweep "
             "of its own, unset SLURM_STEP_NUM_TASKS",
             started.tasks, started.tasks);
    if (started.tasks == 1 || (!helper && !started.tasks))
        return (cluster){.size = 1};
    if (!helper)
        fail(BAD_USAGE, "this rescap was built without MPI; run the sweep as one task");
    execv(helper, (void *)words);
    fail(BAD_DATA, "%s: %s", helper, strerror(errno));
}
