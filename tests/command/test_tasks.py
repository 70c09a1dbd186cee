"""Tasks, the worth of channels, comparisons, and the options of figures."""

import csv
import unittest
from pathlib import Path
from xml.etree import ElementTree

from harness import Case, noise, text

SVG = "{http://www.w3.org/2000/svg}"


def device(level, seed=1, rows=3000):
    """u, and its lags 0, 1 and 1 with noise of `level` times its size."""
    u, e = noise(rows + 1, seed), iter(noise(3 * rows, seed + 100))
    return [[u[t], *(u[t - lag] + level * next(e) for lag in (0, 1, 1))] for t in range(1, rows + 1)]


def figure(name):
    root = ElementTree.parse(name).getroot()
    return root, [each.text for each in root.iter(SVG + "text")]


class Tasks(Case):
    def setUp(self):
        super().setUp()
        self.rows = device(1)
        self.write("run.csv", "u,a,<b>,=c\n" + text(self.rows))

    def test_scores_and_predictions(self):
        result = self.json("task run.csv -i u --task recall:0-1,parity:1 --folds 3 --csv p.csv --plot p.svg")
        first, second, bits = result["tasks"]
        self.close([first["test"], second["test"], first["baseline"]], [1 / 2, 1 / 3, 0], 0.03)
        self.close(second["weights"], [0, 1 / 3, 1 / 3], 0.03)
        self.assertEqual(result["weighted_columns"], ["a", "<b>", "=c"])
        self.assertNotIn("error_rate", first)
        self.close([bits["error_rate"]], [0.25], 0.03)
        rows = list(csv.DictReader(Path("p.csv").read_text().splitlines()))
        self.assertEqual([float(row["recall:0"]) for row in rows], [row[0] for row in self.rows[1:]])
        errors = sum((float(row["recall:0"]) - float(row["recall:0 predicted"])) ** 2 for row in rows)
        self.close([3 * errors / len(rows)], [first["test"]], 0.02)
        self.assertIn("input alone", figure("p.svg")[1])
        self.assertIn("* No better than a linear filter", self.output("task run.csv -i u --task recall:1"))

    def test_a_star_marks_a_gain_that_may_be_chance(self):
        self.write("bits.csv", "u,x\n" + text([u, (u > 0) + 0.1 * e] for u, e in zip(noise(3000), noise(3000, 7))))
        (bits,) = self.json("task bits.csv -i u --task parity:1")["tasks"]
        self.close([bits["least_gain"]], [bits["baseline"] - bits["test"] - 2.2 * bits["paired_error"]])
        self.close([bits["baseline"]], [1 / 4], 0.03)  # a line explains 3/4 of the sign of uniform values
        self.assertNotIn("*", self.output("task bits.csv -i u --task parity:1"))

    def test_own_targets_are_no_states(self):
        self.write("y.csv", "y\n" + text([row[2]] for row in self.rows))
        in_table = self.json("task run.csv -i u --target-columns <b> -x a")
        self.assertEqual(in_table["weighted_columns"], ["=c"])
        apart = self.json("task run.csv -i u --targets y.csv -s =c")
        for result, name in (in_table, "<b>"), (apart, "y"):
            (task,) = result["tasks"]
            self.assertEqual(task["name"], name)
            self.close([task["test"], task["baseline"]], [3 / 4, 1 / 2], 0.07)
        self.assertIsNone(self.json("task run.csv --target-columns a")["tasks"][0]["baseline"])

    def test_trials_are_held_out(self):
        self.write("more.csv", "u,a,<b>,=c\n" + text(device(1, 2, 500)))
        (task,) = self.json("task run.csv more.csv -i u --task recall:1 --test-trials 1")["tasks"]
        self.assertEqual(task["test_rows"], 499)

    def test_refusals(self):
        self.refused(2, "either --task", "task run.csv -i u")
        self.refused(2, "no task 'xor'", "task run.csv -i u --task xor")
        self.refused(2, "--test-share has no effect", "task run.csv -i u --task narma2 --folds 2 --test-share 0.5")
        self.refused(1, "narma30:0.5 diverges", "task run.csv -i u --task narma30:0.5")
        self.refused(1, "one input channel", "task run.csv -i u,a --task narma2")

    def test_channels(self):
        result = self.json("memory run.csv -i u --by-channel --csv c.csv --plot c.svg")
        self.assertEqual([each["name"] for each in result["channels"]], ["a", "<b>", "=c"])
        self.close([each["lost"] for each in result["channels"]], [1 / 2, 1 / 6, 1 / 6], 0.04)
        self.close([each["total"] for each in result["best"]], [1 / 2, 1, 7 / 6], 0.06)
        self.assertEqual([line.split(",")[0] for line in Path("c.csv").read_text().split()], ["channel", "a", "<b>", "'=c"])
        self.assertIn("<b>", figure("c.svg")[1])
        self.assertIn("Lost without it", self.output("ipc --system esn --size 4 --samples 2000 --by-channel"))

    def test_a_trace_is_rated_by_channel_not_by_node(self):
        self.write("scope.csv", "u,a,b\n" + text([u, x, y] for u, a, b, c in device(0.01) for x, y in [(a, b), (b, c)] * 2))
        for more in "", "--save-states x.npy":
            channels = self.json(f"memory scope.csv -i u --hold 4 --latency 0 --by-channel {more}")["channels"]
            self.close([each["alone"] for each in channels], [2, 1], 0.05)
            self.close([each["lost"] for each in channels], [1, 0], 0.05)


class Comparisons(Case):
    def setUp(self):
        super().setUp()
        for name, level, seed in ("a", 0.01, 1), ("b1", 1, 2), ("b2", 1, 3):
            self.write(f"{name}.csv", "u,x,y,z\n" + text(device(level, seed)))

    def test_groups_of_files_are_set_against_the_first(self):
        result = self.json("compare memory a.csv <B>=b*.csv -i u --plot both.svg --csv both.csv")
        self.assertEqual([each["label"] for each in result["recordings"]], ["a.csv", "<B>"])
        self.assertEqual(result["recordings"][1]["result"], self.json("memory b1.csv b2.csv -i u"))
        (found,) = result["differences"]
        self.close([found["difference"], found["points"][1]["difference"]], [-5 / 6, -1 / 3], 0.04)
        self.assertTrue(-1 < found["low"] < found["difference"] < found["high"] < -0.6)
        self.assertIn("<B>", figure("both.svg")[1])
        self.assertIn("<B>,total,", Path("both.csv").read_text())

    def test_states_share_an_input(self):
        rows = device(0.01)
        self.write("u.csv", text(row[:1] for row in rows))
        self.write("line.csv", text(row[1:2] for row in rows))
        self.write("square.csv", text([row[1] ** 2] for row in rows))
        words = "compare ipc --input u.csv --states A=line.csv --states B=square.csv"
        self.close([each["difference"] for each in self.json(words)["differences"][0]["points"][:2]], [-1, 1], 0.02)
        self.assertRegex(self.output(words), r"Degree 2.*\n  A .*\n  B .*\*")
        self.refused(2, "no states have", f"{words} --input C=u.csv")

    def test_tasks(self):
        (found,) = self.json("compare task A=a.csv B=b1.csv -i u --task recall:0 --plot t.svg")["differences"]
        self.close([found["points"][0]["difference"]], [0.5], 0.08)

    def test_refusals(self):
        self.refused(2, "two recordings", "compare memory A=a.csv A=b1.csv -i u")
        self.refused(2, "memory, ipc or task", "compare rank")
        self.write("a.svg", Path("a.csv").read_text())
        self.refused(2, "would replace an input", "compare memory A=a.svg B=b1.csv -i u --plot a.svg")

    def test_a_sweep_does_not_join_labels(self):
        self.output("sweep memory --vary table=a.csv,b1.csv -i u --plot s.svg")
        root, _ = figure("s.svg")
        self.assertEqual([len(root.findall(SVG + tag)) for tag in ("polyline", "polygon", "circle")], [0, 2, 2])


class Figures(Case):
    NETWORK = "--system esn --size 6 --samples 2000 --plot f.svg"

    def test_width_and_title(self):
        self.output(f"memory {self.NETWORK} --width 5in --title", "A & B")
        root, words = figure("f.svg")
        self.assertEqual((root.get("width"), root.get("viewBox"), words[0]), ("5in", "0 0 540 360", "A & B"))
        self.output(f"memory {self.NETWORK} --title none")
        root, words = figure("f.svg")
        self.assertEqual(root.get("height"), "316")
        self.assertNotIn("Memory", "".join(words))
        self.refused(2, "--width is a length", f"memory {self.NETWORK} --width wide")
        self.refused(2, "--title has no effect", "memory --system esn --title none")

    def test_a_logarithmic_axis_makes_a_geometric_curve_straight(self):
        self.write("a", "0.5")
        self.write("c", "1")
        self.output("linear --matrix a --weights c --lags 12 --log y --plot f.svg")
        line = figure("f.svg")[0].findall(SVG + "polyline")[-1]
        heights = [float(point.split(",")[1]) for point in line.get("points").split()]
        steps = [b - a for a, b in zip(heights, heights[1:])]
        self.assertGreater(steps[0], 10)
        self.close(steps, steps[:1] * 12, 0.21)
        self.refused(2, "no x axis", "sweep rank --vary generator=cycle,gaussian -o t.csv --plot g.svg --log x")

    def test_the_map_has_a_cell_for_each_degree_and_delay(self):
        u = noise(3000)
        self.write("run.csv", "u,a,b\n" + text([u[t], u[t], u[t] * u[t - 3]] for t in range(3000)))
        self.output("ipc run.csv -i u --max-delays 5,5 --map --plot f.svg")
        cells = [each for each in figure("f.svg")[0].iter(SVG + "rect") if each.get("fill").startswith("#f")]
        corners = [(float(each.get("x")), float(each.get("y"))) for each in cells]
        self.assertEqual(corners, [(62, 183), (422, 58)])


if __name__ == "__main__":
    unittest.main()
