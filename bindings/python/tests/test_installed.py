"""The package as pip installed it. The tests of each wheel run this file alone, without pytest."""

import importlib.util
import json
import os
import subprocess
import sys
import sysconfig
import tempfile
import unittest
from pathlib import Path

import numpy as np

import rescap

COMMAND = str(Path(sysconfig.get_path("scripts"), "rescap"))
U = np.random.default_rng(0).uniform(-1, 1, 400)
X = np.column_stack([U, np.roll(U, 2)])  # whose memory is 1 at lags 0 and 2

# A seccomp filter for x86-64, which refuses mmap and mprotect for writing and executing at once.
WITHOUT_WRITABLE_CODE = """
import ctypes, mmap, struct
LOAD, EQUAL, AND, RETURN, ALLOW, REFUSE = 0x20, 0x15, 0x54, 0x06, 0x7FFF0000, 0x50001
both = mmap.PROT_WRITE | mmap.PROT_EXEC
rules = [(LOAD, 0, 0, 0), (EQUAL, 1, 0, 9), (EQUAL, 0, 4, 10), (LOAD, 0, 0, 32), (AND, 0, 0, both),
         (EQUAL, 0, 1, both), (RETURN, 0, 0, REFUSE), (RETURN, 0, 0, ALLOW)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *rule) for rule in rules))
prctl, long = ctypes.CDLL(None).prctl, ctypes.c_long
assert prctl(38, long(1), long(0), long(0), long(0)) == 0
assert prctl(22, long(2), struct.pack("HP", len(rules), ctypes.addressof(code))) == 0
try:
    mmap.mmap(-1, 1, prot=both)
except PermissionError:
    import rescap
    stages = []
    halving = rescap.System.from_map(lambda x, z: x / 2 + z, 1)
    print(halving.run([4.0, 0.0, 0.0]).ravel().tolist())
    rescap.System.reservoir(5).memory(progress=lambda stage, fraction: stages.append(stage))
    print(bool(stages))
"""


def needs(module):
    return unittest.skipUnless(importlib.util.find_spec(module), f"needs {module}")


class Library(unittest.TestCase):
    def test_an_exact_capacity_is_the_rank(self):
        system = rescap.System.linear([[0.5, 1], [0, 0.5]], [0, 1])
        self.assertAlmostEqual(system.exact().memory.total, 2, delta=1e-10)

    def test_an_estimate_on_threads(self):
        curve = rescap.memory(U, X, lags=3, threads=2).memory.values
        np.testing.assert_allclose(curve, [1, 0, 1, 0], atol=0.05)

    def test_callbacks_return_and_raise(self):
        halving = rescap.System.from_map(lambda x, z: x / 2 + z, 1)
        self.assertEqual(halving.run([4.0, 0.0, 0.0]).ravel().tolist(), [4, 2, 1])
        with self.assertRaises(ZeroDivisionError):
            rescap.System.from_map(lambda x, z: 1 / 0, 1).run([1.0])

    @unittest.skipUnless(sysconfig.get_platform() == "linux-x86_64", "the filter is for Linux")
    def test_no_memory_is_both_writable_and_executable(self):
        printed = subprocess.check_output([sys.executable, "-c", WITHOUT_WRITABLE_CODE], text=True)
        self.assertEqual(printed, "[4.0, 2.0, 1.0]\nTrue\n")


class Command(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="données 測定 ")
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def call(self, *words):
        return subprocess.run([COMMAND, *words], capture_output=True, encoding="utf-8")

    def output(self, *words):
        done = self.call(*words)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def assert_delay_line(self, *source):
        found = json.loads(self.output("memory", *source, "--lags", "3", "--json"))
        np.testing.assert_allclose(found["memory"]["curve"], [1, 0, 1, 0], atol=0.05)

    def assert_refused(self, mention, source):
        done = self.call("memory", source, "-i", "1")
        self.assertEqual(done.returncode, 1)
        self.assertIn(mention, done.stderr)

    def test_names_outside_ascii(self):
        table, curve = Path("Ω測定😀.csv").absolute(), Path("кривая.csv")
        rows = "".join(f"{u},{a},{b}\r\n" for u, (a, b) in zip(U, X, strict=True))
        table.write_bytes(("µ,a,b\r\n" + rows).encode())
        curve.write_text("old")
        self.assert_delay_line(str(table), "-i", "µ", "--csv", str(curve))
        self.assertTrue(curve.read_text().startswith("lag,"))
        self.assertEqual(set(os.listdir()), {table.name, curve.name})
        self.assertIn(table.name, self.output("memory", table.name, "-i", "1"))
        done = self.call("memory", table.name, "-i", "1", "--csv", str(table))
        self.assertIn("would replace an input", done.stderr)

    def test_patterns_of_files(self):
        for folder in "a", "b":
            os.mkdir(folder)
            np.savetxt(f"{folder}/run.txt", np.column_stack([U, X]))
        job = "compare", "memory", "-i", "1", "--lags", "3", "--json", "one=a/run.txt"
        listed = self.output(*job, "two=a/run.txt", "two=b/run.txt")
        self.assertEqual(self.output(*job, "two=*/r?n.txt"), listed)

    def test_a_sweep_takes_up_its_journal(self):
        sweep = ["sweep", "rank", "--generator", "cycle", "--vary", "size=2,3,4", "-o", "é.csv"]
        self.output(*sweep)
        whole = Path("é.csv").read_bytes()
        Path("é.csv.journal").write_text("another sweep\n")
        self.assertIn("other options or files", self.call(*sweep).stderr)
        Path("é.csv.journal").write_text("")
        self.output(*sweep)
        self.assertEqual((os.listdir(), Path("é.csv").read_bytes()), (["é.csv"], whole))

    def test_npz(self):
        np.savez_compressed("é 1.npz", u=U, x=np.asfortranarray(X))
        self.assert_delay_line("--input", "é 1.npz:u", "--states", os.path.abspath("é 1.npz:x"))
        self.assert_refused(
            "no array 'a \"b\\'; pick one with FILE:NAME, from u, x", 'é 1.npz:a "b\\'
        )

    @needs("scipy")
    def test_matlab(self):
        from scipy.io import savemat

        trials = np.array([{"u": U[rows], "x": X[rows]} for rows in (slice(200), slice(200, 400))])
        savemat("run.mat", {"train": trials})
        self.assert_delay_line("--input", "run.mat:train{*}.u", "--states", "run.mat:train{*}.x")
        self.assert_refused("'train' has 2 cells", "run.mat:train{3}.x")

    @needs("h5py")
    def test_hdf5_and_matlab_7_3(self):
        import h5py

        def of_class(node, name):
            node.attrs["MATLAB_class"] = np.bytes_(name)
            return node

        with h5py.File("run.mat", "w", userblock_size=512) as file:
            run = of_class(file.create_group("run"), "struct")
            of_class(run.create_dataset("u", data=U[None]), "double")
            states = of_class(file.create_dataset("#refs#/a", data=X.T), "double")
            of_class(run.create_dataset("x", data=[[states.ref]], dtype=h5py.ref_dtype), "cell")
            of_class(run.create_dataset("note", data=np.uint16([[104], [105]])), "char")
        with open("run.mat", "r+b") as file:
            file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
        self.assert_delay_line("--input", "run.mat:run.u", "--states", "run.mat:run.x{1}")
        self.assert_refused("'run.note' is not an array of numbers", "run.mat:run.note")
        with h5py.File("run.h5", "w") as file:
            file["u"], file["group/x"] = U, X
        self.assert_delay_line("--input", "run.h5:u", "--states", "run.h5:/*/x")


if __name__ == "__main__":
    unittest.main()
