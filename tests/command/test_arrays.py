"""Arrays and their containers. .npy and MATLAB files are written byte by byte from their specifications."""

import math
import os
import pickle
import struct
import subprocess
import unittest
import zipfile
import zlib
from pathlib import Path

from harness import Case, delay_line, doubles, npy

ROWS = [[1, 2], [3, 4], [5, 100]]
BY_ROWS, BY_COLUMNS = [1, 2, 3, 4, 5, 100], [1, 3, 5, 2, 4, 100]


class Npy(Case):
    def test_types_and_orders(self) -> None:
        for kind, codes in ("f", "efd"), ("i", "bhiq"), ("u", "BHIQ"):
            for code in codes:
                for order in "<>":
                    sign = 1 if kind == "u" else -1
                    data = struct.pack(f"{order}6{code}", *(sign * value for value in BY_ROWS))
                    with self.subTest(order + code):
                        self.write("a", npy(f"{order}{kind}{len(data) // 6}", (3, 2), data))
                        self.assertEqual(self.read("a", 2), [[sign * value for value in row] for row in ROWS])
        self.assertEqual(self.read(self.write("a", npy("|b1", (2,), b"\1\0")), 1), [[1], [0]])

    def test_versions_and_layouts(self) -> None:
        for version in 1, 2, 3:
            self.write("a", npy("<f8", (3, 2), struct.pack("<6d", *BY_COLUMNS), True, version))
            self.assertEqual(self.read("a", 2), ROWS)
        self.assertEqual(self.read("a", 2, "-i 2,1"), [row[::-1] for row in ROWS])
        self.assertEqual(self.read("a", 3, "--transpose"), [[1, 3, 5], [2, 4, 100]])

    def test_damage(self) -> None:
        damage = {
            "promises 3 x 2 numbers, but it holds 5": doubles([[1.0, 2.0]] * 3)[:-1],
            "promises 1000000000000000 x 50": npy("<f4", (10**15, 50), bytes(8)),
            "promises 4294967296 x 4294967296": npy("<f8", (2**32, 2**32), b""),
            "cut short in its header": doubles([[1.0]])[:40],
            "several arrays": doubles([[1.0, 2.0]]) * 2,
            "'|O'": npy("|O", (1,), bytes(8)),
            "limit of 8 dimensions": npy("<f8", (1,) * 9, bytes(8)),
            "an archive: unpack": b"\x1f\x8b" + doubles([[1.0]]),
            "a Python pickle: load it": pickle.dumps(ROWS),
            "save the sheet as CSV": b"\xd0\xcf\x11\xe0" + bytes(100),
            "a is empty": npy("<f8", (0, 3), b""),
        }
        for mention, content in damage.items():
            with self.subTest(mention):
                self.refused(1, mention, "memory -i 1", self.write("a", content))

    def test_complex_numbers_are_their_two_parts(self) -> None:
        for code, size in ("f", 8), ("d", 16):
            self.write("a", npy(f"<c{size}", (3,), struct.pack(f"<6{code}", *BY_ROWS)))
            self.assertEqual(self.read("a", 2), ROWS)
        self.write("a", npy(">c16", (3, 2), struct.pack(">12d", 7, 0, 8, 0, 6, 0, *BY_ROWS), True))
        self.assertEqual(self.read("a", 2, "-i 2"), ROWS)
        self.assertEqual(self.read("a", 1, "-i 1"), [[7], [8], [6]])

    def test_spreadsheet_is_recognised(self) -> None:
        with zipfile.ZipFile("a.xlsx", "w") as archive:
            archive.writestr("xl/workbook.xml", "")
        self.refused(1, "a.xlsx is an Excel file", "memory a.xlsx -i 1")
        self.refused(1, "leave out ':x'", "memory -i 1", self.write("a.csv", "1,2") + ":x")

    def test_nan_is_placed_in_its_file(self) -> None:
        rows = delay_line(300)
        rows[99][2] = math.nan
        self.refused(
            1, "a.npy, row 100, column 3: the value is NaN", "kernel --states", self.write("a.npy", doubles(rows))
        )

    def test_unequal_lengths(self) -> None:
        self.write("u", doubles([[1.0], [2.0]]))
        self.write("x", doubles([[1.0, 2.0]] * 3))
        self.refused(1, "u has 2 rows, but x has 3; rows must be time", "memory --input u --states x")


@unittest.skipUnless(os.environ.get("RESCAP_HAS_LIBZIP"), "built without libzip")
class Npz(Case):
    def test_members(self) -> None:
        for method in zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED:
            with zipfile.ZipFile("a.npz", "w", method) as archive:
                for name, rows in ("x10", ROWS[2:] * 2), ("x2", ROWS[:2]), ("all", ROWS):
                    archive.writestr(f"{name}.npy", doubles([[*map(float, row)] for row in rows]))
            self.assertEqual(self.read("a.npz:all", 2), ROWS)
        self.assertEqual(self.read("a.npz:x*", 2), ROWS + ROWS[2:])
        self.refused(1, "no array 'y'; pick one with FILE:NAME, from all, x2, x10", "memory a.npz:y -i 1")
        self.refused(1, "from all, x2, x10", "memory a.npz -i 1")
        self.refused(2, "would replace an input", "memory a.npz:all -i 1 --csv a.npz")

    def test_damage(self) -> None:
        with zipfile.ZipFile("a.npz", "w") as archive:
            archive.writestr("x.npy", doubles([[1.0, 2.0]] * 3))
        content = Path("a.npz").read_bytes()
        self.assertEqual(self.read("a.npz", 2), [[1, 2]] * 3)
        self.refused(1, "cut short", "memory -i 1", self.write("a.npz", content[:-30]))
        flipped = content.replace(struct.pack("<d", 2), struct.pack("<d", 3), 1)
        self.refused(1, "'x' is damaged (CRC", "memory -i 1", self.write("a.npz", flipped))


@unittest.skipUnless(os.environ.get("WRITE_HDF5"), "built without HDF5")
class Hdf5(Case):
    def test_datasets(self) -> None:
        subprocess.run([os.environ["WRITE_HDF5"], "a.h5"], check=True)
        for name in "/run/single", "run/counts", "wave", "link":
            with self.subTest(name):
                self.assertEqual(self.read(f"a.h5:{name}", 2), ROWS)
        self.assertEqual(self.read("a.h5:/run/*", 2), ROWS * 2)
        self.refused(1, "from /huge, /link, /run/counts, /run/single, /wave", "memory a.h5:run -i 1")
        self.refused(1, "'/huge' takes 8e+06 GB", "memory a.h5:huge -i 1")
        self.refused(1, "truncated", "memory -i 1", self.write("b.h5", Path("a.h5").read_bytes()[:-9]))


def element(kind: int, data: bytes) -> bytes:
    return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)


def variable(name: str, flags: int, shape: tuple[int, int], content: bytes, entries: int = 0) -> bytes:
    head = element(6, struct.pack("<II", flags, entries)) + element(5, struct.pack("<ii", *shape))
    return element(14, head + element(1, name.encode()) + content)


def mat(*variables: bytes) -> bytes:
    return b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\1IM" + b"".join(variables)


DOUBLES = element(9, struct.pack("<6d", *BY_COLUMNS))


@unittest.skipUnless(os.environ.get("RESCAP_HAS_MATIO"), "built without matio")
class Matlab(Case):
    def test_variables(self) -> None:
        places = element(5, struct.pack("<6i", 0, 1, 2, 0, 1, 2)) + element(5, struct.pack("<3i", 0, 3, 6))
        fields = struct.pack("<HHi", 5, 4, 8) + element(1, b"x".ljust(8, b"\0"))
        packed = zlib.compress(variable("packed", 6, (3, 2), DOUBLES))
        content = mat(
            variable("plain", 6, (3, 2), DOUBLES),
            variable("narrowed", 6, (3, 2), element(2, bytes(BY_COLUMNS))),
            variable("counts", 10, (3, 2), element(3, struct.pack("<6h", *BY_COLUMNS))),
            variable("sparse", 5, (3, 2), places + DOUBLES, 6),
            variable("run", 2, (1, 1), fields + variable("", 6, (3, 2), DOUBLES)),
            variable("wave", 6 | 0x800, (3, 2), DOUBLES + DOUBLES),
            struct.pack("<II", 15, len(packed)) + packed,
        )
        self.write("a.mat", content)
        for name in "plain", "narrowed", "counts", "sparse", "run.x", "packed":
            with self.subTest(name):
                self.assertEqual(self.read(f"a.mat:{name}", 2), ROWS)
        self.refused(1, "no variable 'y'; pick one with FILE.mat:NAME, from plain, narrowed", "memory a.mat:y -i 1")
        self.refused(1, "pick a field with run.FIELD, from x", "memory a.mat:run -i 1")
        self.assertEqual(self.read("a.mat:wave", 2, "-i 2"), [[b, b] for _, b in ROWS])

    def test_cells_and_arrays_of_structures(self) -> None:
        fields = struct.pack("<HHi", 5, 4, 8) + element(1, b"x".ljust(8, b"\0"))
        first, second = variable("", 6, (3, 2), DOUBLES), variable("", 6, (2, 2), element(2, bytes([7, 8, 9, 6])))
        cells = b"".join(variable("", 2, (1, 1), fields + array) for array in (first, second))
        self.write(
            "a.mat", mat(variable("train", 1, (1, 2), cells), variable("runs", 2, (2, 1), fields + first + second))
        )
        for name in "train{*}.x", "train{:}.x", "runs(*).x":
            self.assertEqual(self.read(f"a.mat:{name}", 2), [*ROWS, [7, 9], [8, 6]])
        self.assertEqual(self.read("a.mat:train{1}.x", 2), ROWS)
        for name in "train", "train{3}", "train{0}.x", "train{":
            self.refused(
                1, "has 2 cells; pick one as in train{1}, or all as trials with train{*}", f"memory a.mat:{name} -i 1"
            )
        self.refused(1, "runs(*)", "memory a.mat:runs.x -i 1")
        self.refused(1, "pick a field with train{*}.FIELD, from x", "memory a.mat:train{*}.y -i 1")

    def test_objects_are_passed_over(self) -> None:
        fields = struct.pack("<HHi", 5, 4, 8) + element(1, b"x".ljust(8, b"\0"))
        array = variable("", 6, (3, 2), DOUBLES)
        thing = variable("", 3, (1, 1), element(1, b"inline") + fields + array)
        packed = zlib.compress(variable("things", 1, (1, 2), thing + array))
        self.write("a.mat", mat(struct.pack("<II", 15, len(packed)) + packed, variable("x", 6, (3, 2), DOUBLES)))
        self.assertEqual(self.read("a.mat:x", 2), ROWS)
        self.refused(1, "not an array of numbers", "memory a.mat:things{1} -i 1")

    def test_only_variable(self) -> None:
        content = mat(variable("x", 6, (3, 2), DOUBLES))
        self.assertEqual(self.read(self.write("a.mat", content), 2), ROWS)
        self.refused(1, "a.mat: the file is damaged", "memory -i 1", self.write("a.mat", content[:-9]))


if __name__ == "__main__":
    unittest.main()
