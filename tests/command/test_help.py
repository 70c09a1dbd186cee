"""A job's help lists only the options that the job takes."""

import re
import unittest

from harness import Case, noise, text

# A value for each option that takes one, and any other options that it needs.
VALUES = """
input u.csv | targets u.csv | states x.csv | input-columns u | target-columns u | state-columns x
exclude y | time-column t | max-step 9 | trial-column none | rows 1-290 | repeats none | hold 1
files trials --input u.csv --states x.csv | files trials run.csv | files trials --input u.csv
latency 0 --hold 2 | nodes 1 --hold 2 | delimiter comma | unnamed first | skip-lines 0
system linear | system esn | matrix A.csv --weights C.csv | edges both --matrix E.csv --input-nodes a
diagonal --matrix C.csv --weights C.csv | weights C.csv --matrix A.csv | input-nodes 1 --matrix A.csv
generator cycle | size 2 | density 1 --generator sparse | channels 1 | spectral-radius 0.5
singular-value 0.5 | step 0.1 --matrix N.csv --weights C.csv | input-scale 1 | activation tanh
rule hold --step 0.1 --matrix N.csv --weights C.csv | leak 0.5 | leaks C.csv --size 2 | bias 0.1
noise 0.1 | noise-deviations C.csv --size 2 | noise-covariance A.csv --size 2 | observe A.csv --size 2
observe-nodes 1 | observation-noise 0.1 | growth 2 --system logistic | feedback 0.5 --system delay
period 1 --system gray-scott --cells 4 --probes 1 | cells 4 --system gray-scott --period 1 --probes 1
probes 1 --system gray-scott --cells 4 --period 1 | phase 0.1 --system delay | separation 1 --system delay
rates 0.01,0.02,0.022,0.02 --system gray-scott --cells 4 --probes 1 --period 1
distribution uniform | center 0 | spread 1 | ar 0.5 | ma 0.5 | autocovariance one.csv | samples 300 | seed 1
lags 3 | horizon 1 | washout 9 | estimator raw | ridge 1 --estimator held-out | task recall:1 | folds 2
test-share 0.3 | test-share 0.3 --estimator held-out | test-trials 1 other.csv | penalty 1 | max-delays 3
budget 100 | basis empirical | shots 2 | significance joint | level 0.01 | definition uncentred
precision double | shared 2 | tolerance 1e-3 | resolution 1e-9 | csv t.csv | plot p.svg | map --plot p.svg
width 9cm --plot p.svg | title a --plot p.svg | log y --plot p.svg | output o.csv | save-input i.npy
save-states s.npy | threads 1 | vary leak=0.5,1 | seeds 2
raw | raw --max-delays 3 | decimal-comma --input uc.csv --states xc.csv | decimal-comma --states xc.csv
decimal-comma --targets uc.csv --states xc.csv | decimal-comma --input uc.csv | decimal-comma --matrix 0 --weights 0
transpose | transpose --targets ut.csv --states xt.csv | files trials --states x.csv
"""
RECORDINGS = ["run.csv -i u", "run.csv", "--input u.csv --states x.csv", "--input u.csv", "--states x.csv"]
TARGETS = ["run.csv --target-columns u", "run.csv", "--targets u.csv", "--states x.csv", ""]
MODELS = ["--generator cycle --size 2", "--system esn", "--matrix A.csv --weights C.csv", ""]
# What a job needs besides.
SOURCES = {
    "memory": RECORDINGS + MODELS,
    "ipc": [f"{source} --budget 100" for source in RECORDINGS + MODELS] + RECORDINGS,
    "targets": TARGETS,
    "task": [f"{source} --task recall:1" for source in [*RECORDINGS, ""]] + RECORDINGS + TARGETS,
    "linear": MODELS,
    "fisher": MODELS,
    "rank": MODELS,
    "kernel": ["--states x.csv", "--states run.csv", *MODELS],
    "simulate": [f"{source} -o o.csv" for source in [*MODELS, "--size 2 --system esn run.csv -i u"]]
    + ["--system esn", "--system esn -o o.csv run.csv", "--system esn -o o.csv --input u.csv"],
    "sweep": ["rank --size 2 --vary seed=1,2", "rank --size 2 --vary input-scale=1,2", "rank --size 2"],
    "compare": ["memory run.csv other.csv -i u"],
}


class Help(Case):
    def setUp(self):
        super().setUp()
        for name, seed in ("other.csv", 5), ("run.csv", 1):
            u, x, y = (noise(300, seed + k) for k in range(3))
            x = [a + b for a, b in zip(u, x)]
            self.write(name, "t,u,x,y\n" + text(zip(range(0, 600, 2), u, x, y)))
        for name, values in ("u", u), ("x", x):
            self.write(f"{name}.csv", text(zip(values)))
            self.write(f"{name}c.csv", text(zip(values)).replace(".", ","))
            self.write(f"{name}t.csv", text([values]))
        self.write("0", "0")
        files = {"A": "0.5,0\n0,0.3", "N": "-1,0\n0,-2", "C": "0.5\n0.3", "E": "a,b,0.5\nb,c,0.2", "one": "1"}
        for name, content in files.items():
            self.write(f"{name}.csv", content + "\n")

    def takes(self, job, option):
        uses = [use.strip() for use in re.split(r"[|\n]", VALUES) if use.split()[:1] == [option]] or [option]
        return any(self.call(f"{job} {source} --{use}").returncode == 0 for source in SOURCES[job] for use in uses)

    def test_each_listed_option_is_taken(self):
        self.assertEqual(re.findall(r"(?m)^  ([a-z]+)  ", self.output("--help")), list(SOURCES))
        for job in SOURCES:
            listed = re.findall(r"(?m)^  (?:-\w, )?--([a-z-]+)", self.output(f"{job} --help"))
            with self.subTest(job):
                self.assertEqual([option for option in listed if not self.takes(job, option)], [])

    def test_fisher_takes_no_input_process(self):
        self.assertNotIn("--ar ", self.output("fisher --help"))
        self.refused(2, "--ar is not an option of 'rescap fisher'", "fisher --size 2 --ar 0.5")


if __name__ == "__main__":
    unittest.main()
