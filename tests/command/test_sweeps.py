"""A sweep's table is that of its single runs, however it is spread, killed or resumed."""

import csv
import os
import subprocess
import time
import unittest
from pathlib import Path

from harness import RESCAP, Case, delay_line, text
from test_outputs import labels

VERSION = subprocess.check_output([RESCAP, "--version"], text=True).split()[1]
JOB = "memory --system esn --size 5 --samples 400 --lags 8 --horizon 1"
SWEEP = f"sweep {JOB} --vary leak=0.5,2,1 --vary input-scale=0.1:10:3:log --seeds 2 --seed 7"


def table(content: str) -> list[dict[str, str]]:
    return list(csv.DictReader(content.splitlines()))


class Sweeps(Case):
    def test_rows_are_single_runs(self) -> None:
        done = self.call(f"{SWEEP} --plot map.svg")
        rows = table(done.stdout)
        grid = [(leak, scale, seed) for leak in ("0.5", "2", "1") for scale in ("0.1", "1", "10") for seed in "78"]
        self.assertEqual([(row["leak"], row["input_scale"], row["seed"]) for row in rows], grid)
        alone = self.json(f"{JOB} --leak 1 --input-scale 10 --seed 8")
        self.assertEqual(float(rows[-1]["memory"]), alone["memory"]["total"])
        self.assertEqual(
            [("leak" in row["failure"], row["memory"] == "") for row in rows], [(p[0] == "2",) * 2 for p in grid]
        )
        self.assertEqual(done.returncode, 0)
        self.assertIn("6 of 18 points failed", done.stderr)
        self.assertEqual(labels("map.svg").count("failed"), 3)
        self.assertEqual(self.output(f"{SWEEP} --threads 5"), done.stdout)

    def test_other_jobs(self) -> None:
        rows = table(self.output("sweep linear --generator cycle --vary size=2:8:4 --plot a.svg"))
        self.close([float(row["memory"]) for row in rows], [2, 4, 6, 8], 1e-9)
        self.assertIn("Size", labels("a.svg"))
        self.assertEqual(self.output("sweep rank --generator cycle --vary size=3"), "size,rank,limits,notes,failure\n3,3,,,\n")
        kernel = "sweep kernel --system linear --generator delay-line --size 4 --vary shared=2,4 --plot a.svg"
        self.assertEqual([row["generalisation_rank"] for row in table(self.output(kernel))], ["3", "1"])
        rows = table(
            self.output(
                "sweep ipc --system linear --generator delay-line --size 2 --vary max-delays=0;3,3 --plot a.svg"
            )
        )
        self.close([float(row[name]) for row in rows for name in ("degree_1", "degree_2")], [1, 0, 2, 0], 0.02)
        self.assertIn("degree 1", labels("a.svg"))

    def test_no_row_is_a_repeat(self) -> None:
        rows = table(self.output("sweep rank --generator cycle --vary size=1:3:7"))
        self.assertEqual([row["size"] for row in rows], ["1", "2", "3"])
        self.refused(2, "--seed has no effect", "sweep memory -i 1 --seeds 2", self.write("a", text(delay_line(200))))
        rows = table(self.output("sweep ipc a -i 1 --max-delays 3 --significance surrogates --seeds 2"))
        self.assertEqual([row["failure"] for row in rows], ["", ""])

    def test_stacks_show_the_constant_and_failures(self) -> None:
        self.output("sweep ipc --system logistic --samples 500 --definition uncentred --vary growth=2.8,9 --plot a.svg")
        self.assertLessEqual({"constant", "failed"}, set(labels("a.svg")))

    def test_rows_keep_their_limits_and_notes(self) -> None:
        self.write("a", text(delay_line(200)))
        self.write("b", text([*row, 7] for row in delay_line(200)))
        rows = table(self.output("sweep memory -i 1 --vary table=a,b --vary lags=2,9"))
        self.assertEqual([row["limits"] for row in rows], ["lags", ""] * 2)
        self.assertEqual([row["notes"] for row in rows[1:3]], ["", "Left out 1 column with a constant value: 4."])

    def test_mistakes(self) -> None:
        mistakes = {
            "sweep --seeds 2": "must be followed by",
            f"sweep {JOB}": "needs --vary",
            f"sweep {JOB} --vary laek=1": "did you mean --leak?",
            f"sweep {JOB} --vary period=1,2 -o a.csv": "--period has no effect",
            f"sweep {JOB} --vary size=1,2": "both set and varied",
            f"sweep {JOB} --vary leak=0:1": "FROM:TO:COUNT",
            f"sweep {JOB} --vary leak=1:1:5": "different ends",
            f"sweep {JOB} --seeds 2 --csv a.csv": "goes to --output",
            f"sweep {JOB} --seeds 2 -o a.npy": "table is CSV",
            "sweep --system esn memory --seeds 2": "name the job first",
            f"sweep {JOB} --vary leak=0:1:2000 --seeds 2000": "limit",
        }
        for words, mention in mistakes.items():
            with self.subTest(words):
                self.refused(2, mention, words)
        self.assertEqual(os.listdir(), [])
        self.refused(1, "every point failed", f"sweep {JOB} --vary leak=2,3 -o a.csv")

    def test_killed_sweep_resumes(self) -> None:
        """The third point waits for ever on a pipe, so the kill always finds two points done."""
        os.mkdir("c")
        self.write("a", "0.5,0\n1,0.25\n")
        for name in "123":
            self.write(f"c/{name}", f"{name}\n0\n")
        os.mkfifo("c/4")
        sweep = "sweep memory --matrix a --samples 400 --lags 4 --vary weights=c/1,c/2,c/4,c/3 --threads 1 -o t.csv"
        journal = Path("t.csv.journal")
        with subprocess.Popen([RESCAP, *sweep.split()]) as running:
            try:
                while running.poll() is None and not (journal.exists() and journal.read_text().count("\n") == 3):
                    time.sleep(0.005)
                self.refused(1, "another sweep", sweep)
            finally:
                running.kill()
        self.assertFalse(os.path.exists("t.csv"))
        self.refused(1, "other options or files", f"{sweep} --leak 0.5")

        # A marked row shows that it is not run again, and a torn one that it is.
        # The first line and row are put as version 1.0.0 wrote them.
        heading, first, second = journal.read_text().splitlines()
        heading = " ".join(["rescap", "1.0.0", *heading.split()[2:]])
        first = "\t".join(first.split("\t")[:5])
        second = second.replace("1\t 2 ", "1\t 99 ").replace(f"\t{VERSION}\t", "\t0.9.9\t")
        journal.write_text(f"{heading}\n{first}\n{second}\n3\t 2 0.1")
        with subprocess.Popen(["sh", "-c", "printf '4\\n0\\n' > c/4"]):
            self.assertIn("resuming with 2 of 4", self.call(sweep).stderr)
        self.assertFalse(journal.exists())
        resumed = table(Path("t.csv").read_text())
        os.remove("c/4")
        self.write("c/4", "4\n0\n")
        whole = table(self.output(sweep.replace("t.csv", "-")))
        whole[0] |= {name: "" for name in whole[0] if name.endswith(("_low", "_high", "bound"))}
        whole[0]["notes"] = "" if VERSION == "1.0.0" else "Measured by rescap 1.0.0."
        whole[1] |= {"rank": "99", "notes": "Measured by rescap 0.9.9."}
        self.assertEqual(resumed, whole)

    @unittest.skipUnless(os.environ.get("MPIRUN"), "built without MPI")
    def test_ranks_give_the_same_table(self) -> None:
        def launch(ranks: int, words: str) -> subprocess.CompletedProcess[str]:
            command = [os.environ["MPIRUN"], "-n", str(ranks), RESCAP, *words.split()]
            return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=200)

        environment = os.environ | {
            "OMPI_ALLOW_RUN_AS_ROOT": "1",  # as in a container
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMPI_MCA_rmaps_base_oversubscribe": "1",
            "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
            "OMPI_MCA_btl": "^tcp",  # one machine needs no network
            "ASAN_OPTIONS": "detect_leaks=0",  # MPI keeps memory to the end
        }
        for ranks in 1, 3:
            done = launch(ranks, f"{SWEEP} -o {ranks}.csv")
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual(done.stderr.count("6 of 18 points failed"), 1)
            self.assertEqual(Path(f"{ranks}.csv").read_text(), self.output(SWEEP))
        self.assertIn("cannot write", launch(3, f"{SWEEP} -o no/a.csv").stderr)


if __name__ == "__main__":
    unittest.main()
