"""The IPC of tokens, of a response that varies with time, and of repeated trials."""

import math
import unittest

from harness import Case, noise, text


class Modes(Case):
    def files(self, u, x):
        return f"--input {self.write('u.csv', text([v] for v in u))} --states {self.write('x.csv', text(x))}"

    def test_tokens(self):
        ids = [int(5 * (v + 1)) for v in noise(3000)]
        source = self.files(ids, [[math.sin(a * a), math.cos(5 * b)] for a, b in zip(ids, [0, *ids])])
        self.close(self.json(f"ipc {source} --basis categorical")["by_degree"], [2], 1e-3)

    def test_time_variant(self):
        u = noise(3000)
        source = self.files(u, [[v, v * math.cos(0.2 * math.pi * t)] for t, v in enumerate(u)])
        got = self.json(f"ipc {source} --time-variant")
        self.close([got["total"], got["time_variant"]], [2, 1], 0.02)
        self.close([term["frequency"] for term in got["terms"] if term["capacity"] > 0.5], [0, 0.1], 1e-4)

    def test_shots(self):
        u = noise(2000) * 3
        source = self.files(u, [[v + e] for v, e in zip(u, noise(6000, 2))])
        got = self.json(f"ipc {source} --max-delays 3 --shots 1,9")
        self.close(got["signal_to_noise"], [1], 0.15)
        self.close([each["total"] for each in got["with_shots"]], [0.5, 0.9], 0.04)
        self.assertIn("expected from 9 shots", self.output(f"ipc {source} --max-delays 3 --shots 9"))


if __name__ == "__main__":
    unittest.main()
