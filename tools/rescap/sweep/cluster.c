#include "sweep/cluster.h"

#include "read/number.h"

#include <stdlib.h>

static size_t count_in(const char *variable) {
    const char *text = getenv(variable);
    size_t count;
    return text && parse_count(span_of(text), &count) ? count : 0;
}

/* mpirun comes first, as within Slurm it starts its daemons by a step of another size. Outside a
 * step, in a batch script, Slurm sets SLURM_NTASKS alone. */
launch find_launch(void) {
    size_t by_mpirun = count_in("OMPI_COMM_WORLD_SIZE");
    if (!by_mpirun)
        by_mpirun = count_in("PMI_SIZE");
    if (by_mpirun)
        return (launch){by_mpirun, true};
    size_t by_srun = count_in("SLURM_STEP_NUM_TASKS");
    if (!getenv("PMIX_RANK"))
        return (launch){by_srun ? by_srun : 1, false};
    size_t rank = count_in("PMIX_RANK");
    return (launch){by_srun > rank ? by_srun : rank ? rank + 1 : 0, true};
}
