"""Lags never cross from one file, trial or stretch of time to the next."""

import random
import unittest
from datetime import datetime, timedelta
from typing import Any, Sequence

from harness import Case, delay_line, doubles, text

FIRST, SECOND = delay_line(150, 1), delay_line(100, 2)
MEMORY = "memory --raw --lags 2 --horizon 0"


class Trials(Case):
    def with_column(self, name: str, cells: Sequence[object], options: str = "") -> Any:
        rows = [[name, "u", "x1", "x2"]] + [[cell, *row] for cell, row in zip(cells, FIRST + SECOND)]
        return self.json(f"{MEMORY} -i u {options}", self.write("a.csv", text(rows)))

    def assert_split(self, got: Any) -> None:
        """Had a lag crossed the border, lag 2 would fall short of 1."""
        self.assertEqual((got["trials"], got["rows"], got["rank"]), (2, 246, 2))
        self.assertAlmostEqual(got["memory"]["curve"][2], 1, delta=1e-9)

    def test_files(self) -> None:
        self.assert_split(self.json(f"{MEMORY} -i 1", self.write("a", text(FIRST)), self.write("b", doubles(SECOND))))
        self.assert_split(self.json(f"{MEMORY} --input a --states a --input b --states b -i 1"))
        self.refused(2, "once for each trial", "memory --input a --states a --input b")
        self.refused(1, "a gives 2 columns, but c gives 1", "memory a -i 1", self.write("c", "1,2\n3,4\n"))

    def test_trial_column(self) -> None:
        for name in "Trial", "trial_id", "Run #":
            self.assert_split(self.with_column(name, [7] * 150 + [3] * 100))
        self.assertEqual(self.with_column("runoff", [7] * 150 + [3] * 100)["trials"], 1)
        self.assert_split(self.with_column("air", ["dry"] * 150 + ["wet"] * 100, "--trial-column air"))

    def test_gap(self) -> None:
        draw = random.Random(1)
        times = [0.2 * (t + 3 * (t >= 150)) + draw.uniform(-0.02, 0.02) for t in range(250)]
        got = self.with_column("Time[s]", times)
        self.assert_split(got)
        self.assertEqual((got["gaps"], got["missing_rows"]), (1, 3))
        self.assertIn("a.csv, line 152", got["notes"][0])
        self.assertEqual(self.with_column("time", times, "--time-column none -x time")["trials"], 1)
        self.assertEqual(self.with_column("time", times, "--max-step 1")["trials"], 1)

    def test_one_dropped_sample(self) -> None:
        self.assert_split(self.with_column("n", [t + (t >= 150) for t in range(250)], "--time-column n"))

    def test_clock_of_any_name(self) -> None:
        times = [(t + 4 * (t >= 150)) / 10 for t in range(250)]
        for name in "Zeit [s]", "":
            self.assert_split(self.with_column(name, times))
        self.assert_split(self.with_column("Time", [f"{time} sec" for time in times]))
        self.assertEqual(self.with_column("Zeit", times, "-x Zeit")["trials"], 1)

    def test_empty_row(self) -> None:
        for empty in "\n", ",,\n", "#1,2,3\n", "#WERT!,2,3\n":
            got = self.json(f"{MEMORY} -i 1", self.write("a", text(FIRST) + empty + text(SECOND) + empty))
            self.assert_split(got)
            self.assertIn("split at empty rows or comments, in 1 place", got["notes"][0])
        self.assertEqual(self.json(f"{MEMORY} -i 1", self.write("a", text(FIRST, end="\r\r\n")))["trials"], 1)

    def test_clock_that_starts_again(self) -> None:
        self.assert_split(self.with_column("t", [t % 150 for t in range(250)]))

    def test_dates(self) -> None:
        stamps = [f"2024-02-29T23:{t // 60:02}:{t % 60:02}.5Z" for t in range(250)]
        stamps[20] = "2024-03-01 04:30:20.5+05:30"
        self.assertEqual(self.with_column("timestamp", stamps)["trials"], 1)
        stamps[150:] = [stamp.replace("02-29", "03-01") for stamp in stamps[150:]]
        self.assert_split(self.with_column("timestamp", stamps))

    def test_dates_of_any_country_and_name(self) -> None:
        """Midnight passes without a gap, between dates that could have the day or the month first."""
        times = [datetime(2024, 3, 5, 23, 59) + timedelta(seconds=t + 7 * (t >= 150)) for t in range(250)]
        dates = "%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d", "%d.%m.%Y", "%d-%b-%Y", "%d %b %Y"
        for form in [f"{date} %H:%M:%S" for date in dates] + ["%m/%d/%Y %I:%M:%S.%f %p"]:
            for name in "time", "Datum", "":
                with self.subTest(form=form, name=name):
                    got = self.with_column(name, [time.strftime(form) for time in times])
                    self.assert_split(got)
                    self.assertEqual(got["missing_rows"], 7)
        self.assertIn("not looked for", self.with_column("time", ["noon"] * 250)["notes"][0])

    def test_jitter_is_no_gap(self) -> None:
        draw = random.Random(2)
        clocks: dict[str, Sequence[float]] = {
            "wide jitter": [t + draw.uniform(-0.45, 0.45) for t in range(250)],
            "one late stamp": [t + 0.9 * (t == 99) for t in range(250)],
            "rounded ticks": [round(1.4 * t) for t in range(250)],
            "coarse clock": [t // 20 for t in range(250)],
        }
        for name, times in clocks.items():
            with self.subTest(name):
                self.assertEqual(self.with_column("time", times)["trials"], 1)

    def test_rows_in_reverse(self) -> None:
        rows = [["time", "u", "x1", "x2"]] + [[-t, *row] for t, row in enumerate(FIRST)]
        self.refused(1, "falls at 149 of 150 rows", "memory -i u", self.write("a", text(rows)))

    def test_simulation_starts_each_trial_afresh(self) -> None:
        self.write("u", "trial,u\n1,1\n1,0\n2,1\n2,0\n")
        self.write("a", "0.5\n")
        self.assertEqual(self.numbers("simulate u --system linear --matrix a --input-nodes 1 -o -"), [[1], [0.5]] * 2)

    def test_times_with_a_unit_in_each_cell(self) -> None:
        rows = [[f"{2 * t} ms" if t < 500 else f"{t / 500} s", *row] for t, row in enumerate(delay_line(600))]
        table = "time,u,x,y\n" + text(rows[:200] + rows[204:])
        for delimiter in ",\t":
            got = self.json("memory -i u --lags 3", self.write("a", table.replace(",", delimiter)))
            self.assertEqual((got["trials"], got["missing_rows"]), (2, 4))
            self.close([got["step_seconds"]], [0.002])


if __name__ == "__main__":
    unittest.main()
