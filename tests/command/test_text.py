"""One table, saved in many ways, gives the same numbers; a damaged one gives its place."""

import unittest
from itertools import accumulate

from harness import Case, delay_line, noise, text

ROWS = [[0.5, -1.25], [1e-3, 2.0], [-7.75, 0.125], [3.0, 4.5], [0.25, -0.5]]
TABLE = [["time", "u", "x"]] + [[t, *row] for t, row in enumerate(ROWS)]
PLAIN = text(TABLE)


class Spellings(Case):
    def test_named_tables(self) -> None:
        head, body = PLAIN.split("\n", 1)
        spellings: dict[str, str | bytes] = {
            "comma": PLAIN,
            "tab and CRLF": text(TABLE, "\t", "\r\n"),
            "CR": text(TABLE, end="\r"),
            "aligned": "  " + text(TABLE, "   ", " \n  "),
            "padded": text(TABLE, " , "),
            "semicolon and decimal comma": text(TABLE, ";").replace(".", ","),
            "spaces and decimal comma": text(TABLE, " ").replace(".", ","),
            "quoted decimal comma": text([f'"{cell}"' for cell in row] for row in TABLE).replace(".", ","),
            "byte-order mark": "\ufeff" + PLAIN,
            "title in UTF-8": "5 µm\n" + PLAIN,
            "title in Latin-1": ("5 µm\n" + PLAIN).encode("latin-1"),
            "settings beside the units": f"{head},Start,Increment,\ns,V,V,-2e-3,1e-5,\n" + body.replace("\n", ",\n"),
            "the same, with no last comma": f"{head},Start,Increment\ns,V,V,-2e-3,1e-5\n{body}",
            "names in braces": text([["{wall time}", "u", "{x}"], *TABLE[1:]], " "),
            "labelled comments": "# Title: a b\n# Columns: {wall time} u x\n# Units: s {} V\n" + text(TABLE[1:], " "),
            "comma in braces": PLAIN.replace("time", "t_{1,2}"),
            "text between blocks": PLAIN.replace("\n2,", "\nStep 2 of 5\n2,") + "End of data\n",
            "header again": PLAIN.replace("\n2,", f"\n{head}\ns,V,V\n2,"),
            "R's write.table": text([TABLE[0]] + [[f'"{i + 1}"', *row] for i, row in enumerate(TABLE[1:])], " "),
            "capitals": PLAIN.upper(),
            "titles": 'Run 7, bench 2\n"5 in wafer\nSamples,5\nsep=,\n\n' + PLAIN,
            "groups and units": f"Clock,Device,\n{head}\ns,V,A\n{body}",
            "commented header": "# run 7 ok\n# " + text(TABLE, " "),
            "comments and empty rows": PLAIN.replace("\n2,", '\n# "pause\n,,\n \n2,') + ",,\n\n",
            "trailing delimiter": head + "\n" + body.replace("\n", ",\n"),
            "last column left off": f"{head},Comment\n{body}",
            "no final line end": PLAIN[:-1],
            "Fortran": PLAIN.replace("0.001", "1.0D-03"),
            "typographic minus": PLAIN.replace("-", "\u2212"),
            "remarks": text([*row, '"a, ""b""\nc"'] for row in TABLE),
        }
        for name, content in spellings.items():
            with self.subTest(name):
                self.assertEqual(self.read(self.write("a.txt", content), 2, "-i u,x"), ROWS)

    def test_labelled_row_without_values_is_no_title(self) -> None:
        self.refused(
            1,
            "line 3, column 2 (x): the value is missing",
            "kernel -s x --states",
            self.write("a", "air,x,y\ndry,1,2\ndry,,\nwet,3,4\n"),
        )

    def test_no_header(self) -> None:
        self.assertEqual(self.read(self.write("a", text(ROWS)), 2), ROWS)
        self.assertEqual(self.read(self.write("a", "0,1\n1,0\n12,5\n"), 2), [[0, 1], [1, 0], [12, 5]])
        self.assertEqual(self.read(self.write("a", "0,1,2\n1,5,2\n"), 3), [[0, 1, 2], [1, 5, 2]])

    def test_header_of_numbers(self) -> None:
        wide = [[*row, 0.5] for row in ROWS]
        self.assertEqual(self.read(self.write("a", text([[0, 1, 2], *wide])), 3), wide)
        self.assertEqual(self.read(self.write("a", text([["u", 11, 12], *wide])), 1, "-i 11"), [[r[1]] for r in ROWS])
        indexed = text([["", 0, 1]] + TABLE[1:])
        self.assertEqual(self.read(self.write("a", indexed), 2), ROWS)

    def test_header_that_is_one_name_short(self) -> None:
        self.write("a", text([["u", "x"]] + [[i + 1, *row] for i, row in enumerate(ROWS)]))
        self.refused(1, "line 1 of a is a header, it is one name short; add --unnamed", "memory a -i u")
        self.assertEqual(self.read("a", 2, "-i u,x --unnamed first"), ROWS)
        self.assertEqual(self.read("a", 1, "-i x --unnamed last"), [row[:1] for row in ROWS])
        self.assertEqual(self.read("a", 2, "-i 2,3"), ROWS)

    def test_header_from_pandas_is_named_as_the_cause(self) -> None:
        self.write("u", text([[0]] + [row[:1] for row in ROWS]))
        self.refused(
            1, "first row of u counts its columns from 0", "memory --input u --states", self.write("x", text(ROWS))
        )

    def test_bytes_that_are_not_utf8_are_replaced_on_output(self) -> None:
        self.write("a", ("u,I (µA),T (°C)\n" + text(delay_line(100))).encode("cp1252"))
        got = self.json("targets a -s u --target-columns", "I (?A)")
        self.assertEqual(got["terms"][0]["name"], "I (\ufffdA)")

    def test_standard_input_is_read_from_where_it_stands(self) -> None:
        with open(self.write("a", "9,9\n" * 2000 + text(ROWS)), "rb") as file:
            file.seek(8000)
            echo = "simulate - -i 1 --system logistic --input-scale 0 -o x.csv --save-input -"
            self.assertEqual(self.numbers(echo, stdin=file), [row[:1] for row in ROWS])

    def test_one_column_with_decimal_commas(self) -> None:
        self.refused(1, "one column with decimal commas or two", "memory -i 1", self.write("a", "u\n1,5\n2,25\n3,5\n"))
        self.assertEqual(self.read("a", 1, "--decimal-comma"), [[1.5], [2.25], [3.5]])
        self.assertEqual(self.read("a", 2, "--delimiter comma"), [[1, 5], [2, 25], [3, 5]])
        self.assertEqual(self.read(self.write("a", "1,5\n-0,25\n3,5\n"), 1), [[1.5], [-0.25], [3.5]])

    def test_commas_that_may_mark_thousands(self) -> None:
        self.write("a", "u\tx\n1,234\t999\n2,500\t12\n")
        self.refused(1, "--decimal-comma", "memory a -i u")
        self.assertEqual(self.read("a", 2, "--decimal-comma"), [[1.234, 999], [2.5, 12]])

    def test_stated_format(self) -> None:
        self.write("a", "1|2|3\n4|5|6\n" + text(TABLE, "|"))
        self.assertEqual(self.read("a", 2, "--delimiter bar --skip-lines 2"), ROWS)

    def test_transposed(self) -> None:
        self.assertEqual(self.read(self.write("a", text(zip(*TABLE))), 2, "--transpose"), ROWS)
        self.refused(1, "add --transpose", "memory -i 1", self.write("a", text(zip(*delay_line(50)))))
        self.assertEqual(self.read(self.write("a", "1 2 5.5\n"), 1), [[1], [2], [5.5]])

    def test_standard_input(self) -> None:
        echo = "simulate - -i u --system logistic --input-scale 0 -o x.csv --save-input -"
        self.assertEqual(self.numbers(echo, input=PLAIN), [[row[0]] for row in ROWS])


class Columns(Case):
    def test_picking(self) -> None:
        self.write("a", 'u,U,"a,b",8_V[V],9_V[V],9_I[A],µ1\n1,2,3,4,5,6,7\n1,2,3,4,5,6,7\n')
        lists = {
            "U": [2],
            "a,b": [3],
            "8_v[v]": [4],
            "*_V[?]": [4, 5],
            "6,1": [6, 1],
            "2-3, 6-": [2, 3, 6, 7],
            "?1": [7],
        }
        for items, wanted in lists.items():
            with self.subTest(items):
                self.assertEqual(self.read("a", len(wanted), "-i", items)[0], wanted)
        self.assertEqual(self.read("a", 2, "-i *_* -x 9_V*")[0], [4, 6])

    def test_columns_named_by_numbers(self) -> None:
        self.write("a", "u,1,2,3\n0.5,1.5,2.5,3.5\n0.5,1.5,2.5,3.5\n")
        for items in "2-3", "2-", "4", "3-4":
            self.refused(1, f"'{items}' is ambiguous", "memory a -i u -s", items)
        for items, wanted in {"2": [2.5], "2..3": [2.5, 3.5], "#2-3": [1.5, 2.5], "#4": [3.5]}.items():
            self.assertEqual(self.read("a", len(wanted), "-i", items)[0], wanted)

    def test_units_among_spaces(self) -> None:
        self.write("a", "Time (s)  U [V]\n0 5\n1 6\n")
        self.assertEqual(self.read("a", 1, "-i", "u [v]"), [[5], [6]])

    def test_unknown_or_ambiguous(self) -> None:
        self.refused(1, "no column 'y'; it has time, u, x", "memory -i u -s y", self.write("a", PLAIN))
        self.refused(2, "add --input-columns; a has time, u, x", "memory a")
        self.refused(2, "use --state-columns\nSee 'rescap memory --help'.", "memory a -i u --states x")
        self.refused(1, "columns 2 and 3 are both called", "memory -i u", self.write("a", PLAIN.replace("x", "u")))
        self.refused(1, "from 1 to 2", "memory -i 0", self.write("a", text(ROWS)))

    def test_dead_channels_are_left_out(self) -> None:
        rows = [["xu", "x1", "x2", "x3", "x4", "x5"]] + [[u, a, "nan", 3, b, ""] for u, a, b in delay_line(200)]
        got = self.json("memory -i xu -s x* --lags 3 --horizon 0", self.write("a", text(rows)))
        self.assertEqual(got["rank"], 2)
        self.close(got["memory"]["curve"], [1, 0, 1, 0], 0.05)
        self.assertIn("no numbers: x2, x5.", got["notes"][0])
        self.assertIn("constant value: x3.", got["notes"][1])
        self.assertEqual(self.json("memory a -i xu -s x3")["rank"], 0)
        self.refused(1, "no column of the states holds numbers", "memory a -i xu -s x2")

    def test_dates_are_left_out_but_spoilt_numbers_are_not(self) -> None:
        def states(cell: str) -> str:
            return self.write("a", text([["u", "x", "y"]] + [[u, a, cell] for u, a, _ in delay_line(200)]))

        for date in "01/02/2020", "02.01.2020 10:00:00", "2-Jan-2020", "10:00:01":
            self.assertIn("no numbers: y.", self.json("memory -i u", states(date))["notes"][0])
        self.refused(1, "line 2, column 3 (y): '-0.5 mV'", "memory -i u", states("-0.5 mV"))

    def test_clocks_and_indices_are_not_states(self) -> None:
        rows = delay_line(200)
        tops = {
            "pandas, twice": ",Unnamed: 0,u,x1,x2\n",
            "oscilloscope": "X,x-axis,CH1,CH2,CH3\nSequence,second,Volt,Volt,Volt\n",
            "no header": "",
        }
        body = text([t, f"{t * 4e-7 - 1e-5:.3e}", *row] for t, row in enumerate(rows))
        for name, top in tops.items():
            with self.subTest(name):
                got = self.json("memory -i 3", self.write("a", top + body))
                self.assertEqual(got["states"], 2)
                self.assertIn("2 columns with the even steps", got["notes"][0])
        self.assertEqual(self.json("memory a -i 3 -s 2,4,5")["states"], 3)
        self.assertEqual(self.json("memory a -i 3 --time-column none")["states"], 4)

    def test_a_state_that_only_grows_is_kept(self) -> None:
        u = [abs(value) for value in noise(200)]
        self.assertEqual(self.json("memory -i 1", self.write("a", text(zip(u, u, accumulate(u)))))["states"], 2)


class Damage(Case):
    def test_place_and_cause(self) -> None:
        damage = {
            "line 4, column 3 (x): 'oops' is not a finite number": PLAIN.replace("0.125", "oops"),
            "line 2, column 2 (u): 'oops'": PLAIN.replace("\n0,0.5", "\n0,oops"),
            "line 4, column 3 (x): the value is missing": PLAIN.replace("0.125", ""),
            "line 4, column 3 (x): the value is NaN": PLAIN.replace("0.125", "NaN"),
            "line 4, column 3 (x): the value is infinite": PLAIN.replace("0.125", "1e999"),
            "line 4, column 1 (time): '#DIV/0!'": PLAIN.replace("\n2,", "\n#DIV/0!,"),
            "line 4: 2 cells, but the table has 3": PLAIN.replace(",0.125", ""),
            "line 2, column 2 (u): the value is NaN": PLAIN.replace("0,0.5,-1.25", "nan,nan,nan"),
            "line 2: 2 cells": PLAIN.replace(",-1.25", ""),
            "line 4: 4 cells": PLAIN.replace("0.125", "0,125"),
            "line 7, column 1 (n): 'Total'": PLAIN.replace("time", "n") + "Total,1,2\n",
            "line 4: 1 cell": PLAIN.replace("2,-7.75,0.125", "2x"),
            "line 4: this header has 'x' in another column": PLAIN.replace("\n2,", "\ntime,x,u\n2,"),
            "a is empty": "",
            "no rows of numbers": "time,u,x\n",
            "line 4, column 3 (x): 9.9e+37 is an instrument's mark": PLAIN.replace("0.125", "+9.900000E+37"),
            "line 2, column 2 (u): 'OVER'": PLAIN.replace("0,0.5,-1.25", "0,OVER,OVER"),
        }
        for mention, content in damage.items():
            with self.subTest(mention):
                self.refused(1, mention, "kernel -s u,x --states", self.write("a", content))
        self.refused(1, "line 3, column 1 (u): 'oops'", "kernel --states", self.write("a", "u\n1\noops\n2\n3\n"))
        for cell in "oops", "5 mV":
            self.refused(
                1, f"line 4, column 3 (x): '{cell}'", "memory -i u", self.write("a", PLAIN.replace("0.125", cell))
            )

    def test_wide_text_is_refused(self) -> None:
        for encoding in "utf-16", "utf-16-le", "utf-32":
            with self.subTest(encoding):
                content = ("5 µm\n" + PLAIN).encode(encoding)
                self.refused(1, "save it as plain text or CSV in UTF-8", "memory -i u", self.write("a", content))

    def test_missing_file(self) -> None:
        self.refused(1, "nowhere.csv: No such file", "memory nowhere.csv -i u")
        self.refused(1, "directory", "memory . -i u")


if __name__ == "__main__":
    unittest.main()
