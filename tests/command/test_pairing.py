"""Each row of the states meets its own input, whatever the files, clocks and shapes."""

import csv
import random
import struct
import unittest
from pathlib import Path
from typing import Any, Iterable

from harness import Case, Rows, delay_line, doubles, npy, text
from test_outputs import labels

ROWS = delay_line(400)
U, X = [row[:1] for row in ROWS], [row[1:] for row in ROWS]
MEMORY = "memory --raw --lags 2 --horizon 0"
PAIR = "--input u --states x"


def array(shape: tuple[int, ...], rows: Rows, by_columns: bool = False) -> bytes:
    flat = [value for row in rows for value in row]
    return npy("<f8", shape, struct.pack(f"<{len(flat)}d", *flat), by_columns)


def timed(header: str, rows: Rows, kept: Iterable[int], step: float = 0.1, start: float = 0, jitter: float = 0) -> str:
    draw = random.Random(header)
    return header + "\n" + text([start + step * (t + draw.uniform(-jitter, jitter)), *rows[t]] for t in kept)


class Paired(Case):
    def aligned(self, words: str, trials: int = 1, rows: int = 400) -> Any:
        """A single row out of step would take lags 0 and 2 below 1."""
        got = self.json(f"{MEMORY} {words}")
        self.assertEqual((got["trials"], got["rows"], got["states"]), (trials, rows - 2 * trials, 2))
        self.close(got["memory"]["curve"][::2], [1, 1], 1e-9)
        return got


class Clocks(Paired):
    def test_different_starts(self) -> None:
        self.write("u", timed("time,u", U, range(390)))
        for delay in -0.2, 0, 0.5, 0.7:
            self.write("x", timed("time,a,b", X, range(10, 400), start=0.1 * delay))
            self.assertIn("share 380 rows", self.aligned(PAIR, rows=380)["notes"][0])

    def test_rows_lost_on_each_side(self) -> None:
        for jitter in 0, 0.1:
            self.write("u", timed("time,u", U, (t for t in range(400) if t not in (30, 31)), jitter=jitter))
            self.write("x", timed("time,a,b", X, (t for t in range(400) if t != 200), jitter=jitter))
            self.aligned(PAIR, trials=3, rows=397)

    def test_lost_row_that_jitter_hides(self) -> None:
        self.write("u", timed("time,u", U, (t for t in range(400) if t % 90 != 50), jitter=0.2))
        self.write("x", timed("time,a,b", X, (t for t in range(400) if t % 90 != 80), jitter=0.2))
        self.assertAlmostEqual(self.json(f"{MEMORY} {PAIR}")["memory"]["curve"][0], 1, delta=1e-9)

    def test_wide_jitter_splits_nothing(self) -> None:
        self.write("u", timed("time,u", U, range(400), jitter=0.45))
        self.write("x", timed("time,a,b", X, range(400), jitter=0.45))
        self.assertNotIn("Joined", str(self.aligned(PAIR)["notes"]))

    def test_units(self) -> None:
        self.write("u", timed("time_ms,u", U, range(390), step=100))
        self.write("x", timed("Time,a,b\n(s),V,V", X, range(10, 400)))
        self.assertAlmostEqual(self.aligned(PAIR, rows=380)["step_seconds"], 0.1)

    def test_clocks_that_cannot_be_compared(self) -> None:
        self.write("u", timed("time,u", U, range(400)))
        for step, start in (100, 0), (0.1, 1.7e9), (0.1, -20):
            self.write("x", timed("time,a,b", X, range(400), step, start))
            self.assertIn("taken in order", self.aligned(PAIR)["notes"][0])

    def test_row_numbers_from_0_and_from_1(self) -> None:
        self.write("u", timed("n,u", U, range(400), 1, 1))
        self.write("x", timed("n,a,b", X, range(400), 1, 0))
        self.aligned(PAIR)
        self.write("u", timed("n,u", U, range(1, 400), 1, 0))
        self.aligned(PAIR, rows=399)

    def test_clocks_that_start_again(self) -> None:
        self.write("u", "time,u\n" + text([t % 200, *U[t]] for t in range(400) if t % 200 < 195))
        self.write("x", "time,a,b\n" + text([t % 200, *X[t]] for t in range(400) if t % 200 >= 5))
        self.aligned(PAIR, trials=2, rows=380)

    def test_missing_time_stamp(self) -> None:
        self.write("a", "time,u,a,b\n" + text(["" if t in (0, 99, 399) else t, *row] for t, row in enumerate(ROWS)))
        self.aligned("a -i u")

    def test_slower_input_is_held(self) -> None:
        self.write("u", timed("time,u", U, range(400), step=0.3))
        self.write("x", timed("time,a,b", [row for row in X for _ in range(3)], range(4, 1200)))
        self.output(f"{MEMORY} {PAIR} --hold 1 --save-input held.npy")
        held = struct.unpack("<1196d", Path("held.npy").read_bytes()[-8 * 1196 :])
        self.assertEqual(list(held), [U[t // 3][0] for t in range(4, 1200)])
        self.refused(1, "different rates", "memory --input x --states u")

    def test_slightly_faster_states_give_one_row_a_step(self) -> None:
        self.write("u", timed("time,u", U, range(400), step=0.15))
        self.write("x", timed("time,a,b", [X[2 * n // 3] for n in range(600)], range(600)))
        self.assertIn("1.5 rows in a step", self.aligned(PAIR)["notes"][0])

    def test_clock_in_an_array(self) -> None:
        self.write("u", doubles([[t / 10, *U[t]] for t in range(390)]))
        self.write("x", doubles([[*X[t], t / 10] for t in range(10, 400)]))
        self.aligned(PAIR, rows=380)

    def test_seconds(self) -> None:
        self.write("a", timed("time,u,a,b", ROWS, range(400), 2e-8))
        self.assertNotIn("step_seconds", self.aligned("a -i u"))
        report = self.output(f"{MEMORY} a -i u --seconds --csv m.csv --plot m.svg")
        self.assertIn("lags 0 to 2 (40 ns)", " ".join(report.split()))
        self.close(
            [float(row["seconds"]) for row in csv.DictReader(Path("m.csv").read_text().splitlines())],
            [0, 2e-8, 4e-8],
            1e-16,
        )
        self.assertIn("Lag (ns)", labels("m.svg"))
        self.refused(
            1,
            "--seconds needs a column of times",
            "memory -i u --seconds",
            self.write("a", timed("n,u,a,b", ROWS, range(400), 1)),
        )


class Channels(Paired):
    def setUp(self) -> None:
        super().setUp()
        for k in range(3):
            self.write(f"C{k + 1}.csv", timed("Time,Ampl", [row[k : k + 1] for row in ROWS], range(400)))

    def test_a_file_for_each_channel(self) -> None:
        self.assertIn("channels of one recording", self.aligned("C1.csv C2.csv C3.csv -i C1")["notes"][0])
        self.aligned("--input C1.csv --states C2.csv --states C3.csv")
        self.aligned("--input C1.csv --states C2.csv --states C3.csv -i 2 -s Ampl")

    def test_channels_are_joined_by_their_clocks(self) -> None:
        self.write("C3.csv", timed("Time,Ampl", [row[2:] for row in ROWS], (t for t in range(7, 400) if t != 99)))
        self.aligned("C1.csv C2.csv C3.csv -i C1", trials=2, rows=392)

    def test_damage_is_placed_in_its_own_file(self) -> None:
        self.write("C3.csv", Path("C3.csv").read_text().replace(str(ROWS[50][2]), "oops"))
        self.refused(1, "C3.csv, line 52, column 2 (Ampl): 'oops'", "memory C1.csv C2.csv C3.csv -i C1 --rows 20-")

    def test_files_that_share_their_input(self) -> None:
        self.write("a", timed("time,u,x", [row[:2] for row in ROWS], range(400)))
        self.write("b", timed("time,u,x", [row[::2] for row in ROWS], range(400)))
        self.assertIn("same input, and are taken as trials", self.json(f"{MEMORY} a b -i u")["notes"][0])
        self.aligned("a b -i u --files channels")

    def test_responses_to_one_input(self) -> None:
        self.write("x", "a,b\n" + text(X))
        self.refused(2, "add --files trials", "memory --input C1.csv --states x --states x")
        self.aligned("--input C1.csv --states x --states x --files trials", trials=2, rows=800)


class Shapes(Paired):
    def test_trials_by_time_by_channels(self) -> None:
        self.write("x", array((4, 100, 2), X))
        for shape in (4, 100, 1), (4, 100), (400,):
            self.write("u", array(shape, U))
            self.aligned(PAIR, trials=4)
        self.write("x", array((400, 2), X))
        self.write("u", array((4, 100, 1), U))
        self.aligned(PAIR, trials=4)
        self.aligned(f"{self.write('a', array((4, 100, 3), ROWS))} -i 1", trials=4)
        self.aligned(f"{self.write('a', array((3, 100, 4), ROWS, True))} -i 1 --transpose", trials=4)

    def test_one_input_for_all_trials(self) -> None:
        self.write("u", doubles(U))
        self.write("x", array((3, 400, 2), X * 3))
        self.aligned(f"{PAIR} --repeats none", trials=3, rows=1200)

    def test_time_by_markers_by_coordinates(self) -> None:
        self.write("u", doubles(U))
        self.write("x", array((400, 1, 2), X))
        self.assertIn("as 400 rows of 2 channels", self.aligned(PAIR)["notes"][0])
        self.write("x", array((400, 2, 1, 1), [list(column) for column in zip(*X)], True))
        self.aligned(PAIR)

    def test_time_by_channels_by_trials(self) -> None:
        pages = [list(column) for first in range(0, 400, 100) for column in zip(*X[first : first + 100])]
        self.write("u", array((100, 1, 4), U, True))
        self.write("x", array((100, 2, 4), pages, True))
        self.aligned(PAIR, trials=4)
        self.write("u", array((100, 4), U, True))
        self.refused(1, "u is 100 x 4 and x is 100 x 2 x 4, so an axis may be trials or channels", f"memory {PAIR}")

    def test_shapes_that_do_not_fit(self) -> None:
        self.write("u", doubles(U[1:]))
        self.write("x", array((4, 100, 2), X))
        self.refused(1, "do not fit; save both as trials x time x channels", f"memory {PAIR}")

    def test_saved_arrays_read_back(self) -> None:
        self.write("a", array((4, 100, 3), ROWS))
        for suffix in "npy", "csv":
            self.output(f"{MEMORY} a -i 1 --save-input u.{suffix} --save-states x.{suffix}")
            self.aligned(f"--input u.{suffix} --states x.{suffix}", trials=4)


class Stretches(Paired):
    def test_chosen_rows(self) -> None:
        self.write("u", text([[9]] * 50 + U[50:]))
        self.write("x", doubles(X[:-1]))
        self.aligned(f"{PAIR} --rows 51-399", rows=349)
        self.write("a", text(ROWS))
        self.aligned("a -i 1 --rows 101-", rows=300)
        self.aligned("a -i 1 --rows=-100", rows=100)
        for rows in "5", "0-9", "9-5", "a-b":
            self.refused(2, "--rows is A-B", "memory a -i 1 --rows", rows)
        self.refused(1, "a has only 400 rows", "memory a -i 1 --rows 401-")

    def test_lines_of_text_start_trials(self) -> None:
        blocks = (
            f"Step Information: R={k}K\n" + text([t, *ROWS[t]] for t in range(200 * k, 200 * k + 200)) for k in (0, 1)
        )
        got = self.aligned(f"{self.write('a', 'time,u,a,b' + chr(10) + ''.join(blocks))} -i u", trials=2)
        self.assertIn("before a, line 204", got["notes"][0])


if __name__ == "__main__":
    unittest.main()
