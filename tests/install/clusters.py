"""A sweep under the launchers of clusters is run once, or refused.

usage: clusters.py COMMAND [MPIRUN [FOREIGN_MPIRUN]]
MPIRUN belongs to the MPI that the command was built with. Slurm is stood in for by its variables.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest

COMMAND, MPIRUN, FOREIGN_MPIRUN, *_ = [*sys.argv[1:], "", ""]
SWEEP = ["sweep", "rank", "--generator", "cycle", "--vary", "size=2,3,4,5"]
TABLE = "size,rank,limits,notes,failure\n" + "".join(f"{n},{n},,,\n" for n in range(2, 6))
ONE_MACHINE = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_btl": "^tcp",
    "UCX_TLS": "self,sm",
    "ASAN_OPTIONS": "detect_leaks=0",
}


class Launchers(unittest.TestCase):
    def launch(self, *words, **variables):
        environment = os.environ | ONE_MACHINE | variables
        return subprocess.run([*words, *SWEEP], env=environment, capture_output=True, text=True, timeout=100)

    def assert_runs(self, *words, **variables):
        done = self.launch(*words, **variables)
        self.assertEqual((done.returncode, done.stdout), (0, TABLE), done.stderr)

    def assert_refused(self, mention, *words, **variables):
        done = self.launch(*words, **variables)
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        self.assertIn(mention, done.stderr)

    def test_tasks_of_srun_without_mpi_are_refused(self):
        for task in "01":
            self.assert_refused("--mpi=pmix", COMMAND, SLURM_STEP_NUM_TASKS="2", SLURM_PROCID=task)

    def test_a_batch_script_is_one_task(self):
        self.assert_runs(COMMAND, SLURM_NTASKS="8", SLURM_PROCID="0")

    def test_a_build_without_mpi_runs_one_task_and_no_more(self):
        with tempfile.TemporaryDirectory() as folder:
            alone = shutil.copy(COMMAND, folder)  # away from its helpers
            self.assert_runs(alone, PMIX_RANK="0", SLURM_STEP_NUM_TASKS="1")
            self.assert_runs(alone, PMI_SIZE="1", SLURM_STEP_NUM_TASKS="1")
            if os.path.exists(os.environ.get("INSTALLED_MPI_HELPER", "")):
                self.skipTest("the installed helper would be found")
            self.assert_runs(alone, PMIX_RANK="0")
            self.assert_refused("without MPI", alone, PMIX_RANK="0", SLURM_STEP_NUM_TASKS="2")
            self.assert_refused("without MPI", alone, PMIX_RANK="1")

    @unittest.skipUnless(MPIRUN, "built without MPI")
    def test_ranks_share_one_sweep(self):
        self.assert_runs(MPIRUN, "-n", "3", COMMAND)

    @unittest.skipUnless(FOREIGN_MPIRUN, "needs a second MPI")
    def test_the_launcher_of_another_mpi_is_refused(self):
        self.assert_refused("cannot reach each other", FOREIGN_MPIRUN, "-n", "2", COMMAND)


unittest.main(argv=sys.argv[:1])
