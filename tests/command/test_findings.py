"""What the library finds in a recording is placed in the user's files; totals lead with their intervals."""

import csv
import unittest
from typing import Any

from harness import Case, delay_line, doubles, noise, text
from test_outputs import labels

HEADER = "# bench 2\nu,a,b\n"


def noisy(count: int, seed: int = 1) -> list[list[Any]]:
    errors = zip(noise(count, 100 + seed), noise(count, 200 + seed))
    return [[u, a + e / 100, b + f / 100] for (u, a, b), (e, f) in zip(delay_line(count, seed), errors)]


class Findings(Case):
    def report(self, words: str) -> str:
        return " ".join(self.output(words).split())

    def test_missing_values(self) -> None:
        for cell in "", "NaN", "-inf", "+9.9E+37":
            with self.subTest(cell):
                rows = noisy(1000)
                rows[500][2] = cell
                job = f"memory {self.write('first', HEADER + text(noisy(700, 2)))} {self.write('second', HEADER + text(rows))} -i u --rows 101-"
                got = self.json(job)
                self.assertAlmostEqual(got["memory"]["total"], 2, delta=0.05)
                wanted = {"kind": "missing", "side": "states", "rows": [1000, 1001], "channel": 1}
                wanted |= {"file": "second", "row": 501, "line": 503, "column": "b"}
                self.assertEqual([{key: found[key] for key in wanted} for found in got["findings"]], [wanted])
                self.assertIn(", 1 set aside, ", self.report(job))
                self.assertIn("missing: second, line 503, column 3 (b)", self.report(job))
                self.refused(1, "second, line 503, column 3 (b): ", f"{job} --no-repairs")

    def test_glitch_in_an_array(self) -> None:
        rows = noisy(2000)
        rows[1234][0] = 9999
        self.assertIn(
            "glitch: a.npy, row 1235, column 1", self.report(f"memory -i 1 {self.write('a.npy', doubles(rows))}")
        )

    def test_missing_target(self) -> None:
        rows = noisy(1000)
        rows[7][0] = "nan"
        got = self.json("targets --target-columns u", self.write("a", HEADER + text(rows)))
        self.assertEqual([(found["line"], found["column"]) for found in got["findings"]], [(10, "u")])

    def test_drift(self) -> None:
        rows = noisy(6000)
        self.write("a", text(rows[:3000] + [[u, b, a] for u, a, b in rows[3000:]]))
        got = self.json("memory a -i 1 --plot m.svg")
        self.assertIn("drift", got["limits"])
        self.assertIn(f"Stretches {got['blocks'][0]:.2f}, ", self.report("memory a -i 1"))
        self.assertIn(f"pooled, {got['memory']['total']:.3g}", labels("m.svg"))

    def test_levels(self) -> None:
        self.write("a", text(noisy(1000)))
        self.write("b", text([u, a + 5, b] for u, a, b in noisy(1000, 2)))
        self.close(self.json("memory a b -i 1")["trial_totals"], [2, 2], 0.05)
        self.assertRegex(self.report("memory a b -i 1"), r"Trials [12]\.\d\d, [12]\.\d\d ")

    def test_declared_repeats(self) -> None:
        self.write("a", text(noisy(1000)))
        self.assertEqual(self.json("memory a -i 1 --repeats none")["findings"], [])
        self.refused(2, "--repeats is none, trials or", "memory a -i 1 --repeats often")


class Intervals(Case):
    def test_report_and_sweep_hold_the_interval(self) -> None:
        job = "ipc --system linear --generator delay-line --size 3 --noise 0.2 --samples 2000 --max-delays 5"
        got = self.json(f"{job} --seed 0")
        low, _, high = self.output(job).split("Total")[1].split()[:3]
        self.assertTrue(got["low"] - 0.01 < float(low) <= got["low"] < got["high"] <= float(high) < got["high"] + 0.01)
        (row,) = csv.DictReader(self.output(f"sweep {job} --seeds 1").splitlines())
        self.assertEqual(
            [float(row[key]) for key in ("total_low", "total_high", "bound")], [got["low"], got["high"], 3]
        )

    def test_at_least(self) -> None:
        """Noise cannot be told from targets too weak to find."""
        job = "ipc -i 1 --budget 300 " + self.write(
            "a", text([u, a, e] for (u, a, _), e in zip(noisy(1000), noise(1000, 5)))
        )
        self.assertRegex(self.output(f"{job} --plot i.svg"), r"Total +at least (0\.9|1\.0)")
        self.assertIn("Total at least", labels("i.svg")[1])

    def test_a_total_from_a_model_is_not_called_a_sum_of_lags(self):
        u, x = noise(3000), [0.0]
        for value in u:
            x.append(0.999 * x[-1] + value)
        self.write("slow.csv", "u,x\n" + text(zip(u, x[1:])))
        self.assertRegex(self.output("memory slow.csv -i u"), r"Memory .* over all\s+lags")
        self.assertRegex(self.output("memory slow.csv -i u --lags 9"), r"Memory .* over\s+lags\s+0\s+to\s+9")


if __name__ == "__main__":
    unittest.main()
