"""Reports, tables and pictures; and files that appear whole or not at all."""

import csv
import os
import pty
import resource
import signal
import subprocess
import time
import unittest
from pathlib import Path
from xml.etree import ElementTree

from harness import RESCAP, Case, delay_line, doubles, text

SVG = "{http://www.w3.org/2000/svg}"


def labels(path: str) -> list[str]:
    return [element.text or "" for element in ElementTree.parse(path).iter(SVG + "text")]


class Forms(Case):
    def test_memory(self) -> None:
        job = "memory -i 1 --lags 3 --horizon 1 " + self.write("a", text(delay_line(500)))
        got = self.json(f"{job} --csv m.csv --plot m.svg")
        rows = list(csv.DictReader(Path("m.csv").read_text().splitlines()))
        self.assertEqual([float(row["memory"]) for row in rows], got["memory"]["curve"])
        self.assertEqual([row["forecast"] != "" for row in rows], [False, True, False, False])
        self.assertIn(f"chance, {got['chance']:.2g}", labels("m.svg"))
        report = self.output(job)
        self.assertRegex(report, r"Memory +1\.9\d+ to 2\.0+ +95%; estimate [12]\.\d+ ± 0\.\d+ over lags 0 to\s+3")
        self.assertRegex(report, r"Forecast .* at lag 1\n")
        self.assertIn("input: column 1; states: columns 2, 3\n", report)
        self.assertIn(got["method"], " ".join(report.split()))
        self.assertLessEqual(max(map(len, report.splitlines())), 80)

    def test_error_bands_are_not_cut_off(self) -> None:
        self.output("memory -i 1 --lags 9 --horizon 0 --plot m.svg", self.write("a", text(delay_line(40))))
        band, line = (ElementTree.parse("m.svg").findall(SVG + shape)[0] for shape in ("polygon", "polyline"))
        edges, middle = ([float(p.split(",")[1]) for p in shape.attrib["points"].split()] for shape in (band, line))
        self.close([(edges[k] + edges[-1 - k]) / 2 for k in range(10)], middle, 0.11)

    def test_ipc(self) -> None:
        job = "ipc -i 1 --max-delays 3,3 " + self.write("a", text([u, a * b] for u, a, b in delay_line(500)))
        self.assertIn("\nz[t] z[t-2],2,2,2,", self.output(f"{job} --csv -"))
        self.assertRegex(self.output(f"{job} --plot i.svg"), r"\d\.\d{3} +z\[t\] z\[t-2\]")
        self.assertIn("degree 2", labels("i.svg"))

    def test_constant_term(self) -> None:
        rows = text([u, 3, b] for u, _, b in delay_line(500))
        job = "ipc -i 1 --max-delays 3 --definition uncentred " + self.write("a", rows)
        constant = self.json(f"{job} --csv t.csv --plot t.svg")["terms"][0]
        self.assertEqual(constant["factors"], [])
        self.assertAlmostEqual(constant["capacity"], 1, delta=1e-9)
        self.assertIn("\nconstant,0,0,0,", Path("t.csv").read_text())
        self.assertIn("with 1.00 for the constant", labels("t.svg")[1])
        self.assertRegex(self.output(job), r"Constant +1")

    def test_users_text_stays_text(self) -> None:
        rows = text([u, b, a] for u, a, b in delay_line(100)).encode()
        name = self.write("<b>&.csv", b'"=1+""x""\\",\x07\x1b<i>,x\n' + rows)
        job = f"targets {name} --target-columns 1,2"
        got = self.json(f"{job} --csv t.csv --plot t.svg")
        self.assertEqual([term["name"] for term in got["terms"]], ['=1+"x"\\', "\ufffd\ufffd<i>"])
        self.assertEqual(list(csv.reader(Path("t.csv").read_text("utf-8").splitlines()))[1][0], '\'=1+"x"\\')
        self.assertIn("\ufffd\ufffd<i>", labels("t.svg"))
        self.assertIn(name, labels("t.svg")[0])
        self.assertNotIn("\x1b", self.output(job))

    def test_progress_on_a_terminal(self) -> None:
        screen, terminal = pty.openpty()
        words = "simulate --system gray-scott --samples 1e7 -o".split()
        with subprocess.Popen([RESCAP, *words, os.devnull], stderr=terminal) as running:
            os.close(terminal)
            try:
                seen = b""
                while b"%" not in seen:
                    seen += os.read(screen, 1000)
            finally:
                running.kill()
                os.close(screen)
        self.assertIn("░".encode(), seen)


class Files(Case):
    def test_inputs_are_never_replaced(self) -> None:
        content = text(delay_line(100))
        self.write("a.csv", content)
        os.symlink("a.csv", "soft.csv")
        os.link("a.csv", "hard.csv")
        for name in "a.csv", "./a.csv", "soft.csv", "hard.csv":
            self.refused(2, "would replace an input", f"memory a.csv -i 1 --csv {name}")
        self.refused(2, "would replace an input", "sweep memory -i 1 --vary table=b.csv,a.csv -o a.csv")
        self.assertEqual(Path("a.csv").read_text(), content)

    def test_a_log_of_the_standard_output_is_kept(self) -> None:
        with open(self.write("log", "old\n"), "a") as log:
            subprocess.run([RESCAP, *"linear --size 2 --csv /dev/stdout".split()], stdout=log, check=True)
        self.assertTrue(Path("log").read_text().startswith("old\nlag,"))

    def test_other_logs_are_kept(self) -> None:
        for name in "/dev/stderr", "/dev/fd/2", "/proc/self/fd/2":
            with open(self.write("log", "old\n"), "a") as log:
                words = f"linear --size 2 --csv {name}".split()
                subprocess.run([RESCAP, *words], stdout=subprocess.DEVNULL, stderr=log, check=True)
            self.assertTrue(Path("log").read_text().startswith("old\nlag,"))

    def test_link_to_a_new_file_is_kept(self) -> None:
        os.mkdir("results")
        os.symlink("x.csv", "results/latest.csv")
        os.symlink("results/latest.csv", "link.csv")
        self.output("simulate --system logistic --samples 1 -o link.csv")
        self.assertTrue(os.path.islink("link.csv") and Path("results/x.csv").read_text().startswith("x\n"))
        os.symlink("loop", "loop")
        self.refused(1, "symbolic links", "simulate --system logistic -o loop")

    def test_array_that_is_saved_again_during_a_run(self) -> None:
        """The command has mapped the input by the time it opens the pipe of the states."""
        rows = delay_line(2000)
        os.mkfifo("x")
        for again in b"", doubles([[-row[0]] for row in rows]):
            os.utime(self.write("u.npy", doubles([row[:1] for row in rows])), (0, 0))
            words = "memory --input u.npy --states x".split()
            with subprocess.Popen([RESCAP, *words], stderr=subprocess.PIPE, text=True) as running:
                with open("x", "w") as pipe:
                    self.write("u.npy", again)
                    pipe.write(text(rows))
                self.assertIn("u.npy was saved again while it was in use", running.communicate()[1])
            self.assertEqual(running.returncode, 1)

    def test_impossible_outputs(self) -> None:
        self.refused(1, "cannot write no/m.svg", "memory --system esn --plot no/m.svg")
        self.refused(2, "same file", "memory --system esn --plot m.svg --csv ./m.svg")
        self.refused(2, "folder", "memory --system esn --csv .")
        self.refused(2, "standard output", "memory --system esn --csv - --json")

    def test_failure_leaves_the_old_file(self) -> None:
        def limit_files() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (100000, 100000))

        self.write("x.npy", "old")
        job = "simulate --save-input u.npy -o x.npy --system"
        self.refused(1, "cannot write", f"{job} esn", preexec_fn=limit_files)
        self.refused(1, "diverge", f"{job} linear --spectral-radius 2")
        self.assertEqual((os.listdir(), Path("x.npy").read_text()), (["x.npy"], "old"))

    def test_interruption_leaves_nothing(self) -> None:
        with subprocess.Popen([RESCAP, *"simulate --system gray-scott --samples 1e6 -o x.npy".split()]) as running:
            while not os.listdir() and running.poll() is None:
                time.sleep(0.005)
            running.terminate()
        self.assertEqual((running.returncode, os.listdir()), (-signal.SIGTERM, []))

    def test_links_and_permissions_are_kept(self) -> None:
        os.chmod(self.write("x.csv", "old"), 0o640)
        os.symlink("x.csv", "link.csv")
        self.output("simulate --system logistic --samples 1 -o link.csv")
        self.assertTrue(Path("x.csv").read_text().startswith("x\n"))
        self.assertEqual(os.stat("x.csv").st_mode & 0o777, 0o640)


if __name__ == "__main__":
    unittest.main()
