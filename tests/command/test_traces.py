"""A trace gives what its hand-folded arrays give, however its files are laid out."""

import csv
import unittest
from pathlib import Path
from typing import Any

from harness import Case, noise, text

HOLD, STEPS = 6, 600
MEMORY = "memory --lags 7 --horizon 0"


def symbols(steps: int = STEPS, seed: int = 1) -> list[float]:
    return noise(steps, seed)


def trace(u: list[float], latency: int = 0) -> list[float]:
    """The samples of step t show u[t], u[t-1] and u[t-2], twice over: a memory of 3."""
    samples = [0.0] * latency + [u[t - k % 3] for t in range(len(u)) for k in range(HOLD)]
    return [x + 1e-3 * e for x, e in zip(samples, noise(len(u) * HOLD, 9))]


class Traces(Case):
    def folded(self, words: str) -> Any:
        got = self.json(f"{MEMORY} {words}")
        self.assertAlmostEqual(got["hold"], HOLD, delta=0.01)
        self.assertAlmostEqual(got["memory"]["total"], 3, delta=0.1)
        return got

    def scope(self, latency: int) -> str:
        u = symbols()
        rows = ([n * 2, u[n // HOLD], x] for n, x in enumerate(trace(u, latency)))
        return self.write("scope.csv", "Time,CH1,CH2\n(ns),(V),(V)\n" + text(rows))

    def test_held_input(self) -> None:
        got = self.folded(f"{self.scope(0)} -i CH1")
        self.assertAlmostEqual(got["step_seconds"], 12e-9, delta=1e-11)
        self.assertNotIn("hold", {k for k, v in self.json(f"{MEMORY} scope.csv -i CH1 --hold 1").items() if v != 1})

    def test_stated_folding_and_saved_arrays(self) -> None:
        got = self.folded(
            f"{self.scope(8)} -i CH1 --hold 6 --latency 8 --nodes 6 --save-input u.csv --save-states x.csv"
        )
        self.assertEqual((got["latency"], got["nodes"]), (8, 6))
        u, x = (
            [[*map(float, row)] for row in list(csv.reader(Path(name).read_text().splitlines()))[1:]]
            for name in ("u.csv", "x.csv")
        )
        first = min(range(5), key=lambda t: abs(symbols()[t] - u[0][0]))
        self.close(x[10], trace(symbols(), 8)[8 + HOLD * (first + 10) :][:HOLD])
        again = self.json(f"{MEMORY} --input u.csv --states x.csv")
        self.assertAlmostEqual(again["memory"]["total"], got["memory"]["total"], delta=1e-9)

    def test_symbols_and_their_trace(self) -> None:
        for name, steps, seed in ("a", STEPS, 1), ("b", 400, 2):
            self.write(f"u{name}", text(zip(symbols(steps, seed))))
            self.write(f"x{name}", text(zip(trace(symbols(steps, seed)))))
        self.folded("--input ua --states xa")
        self.assertEqual(self.folded("--input ua --states xa --input ub --states xb")["trials"], 2)
        self.refused(1, "ua has 600 rows, but xa has 3600", "memory --input ua --states xa --hold 1")
        self.refused(2, "--rows cannot cut", "memory --input ua --states xa --rows 1-300")
        self.write("xa", "t,x\n" + text([t + 9 * (t > 99), x] for t, x in enumerate(trace(symbols()))))
        self.refused(1, "split them differently", "memory --input ua --states xa")

    def test_a_trace_that_is_not_folded_is_not_measured_in_silence(self) -> None:
        u, slow, uneven = symbols(), [0.0], []
        for k, value in enumerate(u):
            uneven += [value] * (3 + int(4 * abs(u[k - 9])))
            for _ in range(HOLD):
                slow.append(0.85 * slow[-1] + 0.15 * value)
        self.write("slow", "u,x\n" + text(zip(slow, slow)))
        self.refused(1, "Give the hold", f"{MEMORY} slow -i u")
        self.assertNotIn("hold", self.json(f"{MEMORY} slow -i u --hold 1"))
        self.write("uneven", "u,x\n" + text(zip(uneven, uneven)))
        self.assertIn("was not folded", self.json(f"{MEMORY} uneven -i u")["notes"][0])
        self.refused(1, "was not folded", "ipc uneven -i u")

    def test_symbols_with_a_clock(self) -> None:
        """The trace starts late, and loses samples part-way."""
        self.write("u", "time,u\n" + text([HOLD * t, u] for t, u in enumerate(symbols())))
        self.write("x", "time,x\n" + text([n, x] for n, x in enumerate(trace(symbols())) if n > 100 and n // 50 != 30))
        self.assertEqual(self.folded("--input u --states x")["trials"], 2)


if __name__ == "__main__":
    unittest.main()
