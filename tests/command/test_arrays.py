""".npy and MATLAB files, written here byte by byte from their specifications."""

import math
import os
import struct
import unittest
import zlib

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
            "complex": npy("<c16", (1,), bytes(16)),
            "'|O'": npy("|O", (1,), bytes(8)),
            "two dimensions": npy("<f8", (1, 1, 1), bytes(8)),
            "unpack a .npz": b"PK\3\4" + doubles([[1.0]]),
            "a is empty": npy("<f8", (0, 3), b""),
        }
        for mention, content in damage.items():
            with self.subTest(mention):
                self.refused(1, mention, "memory -i 1", self.write("a", content))

    def test_nan_is_placed_in_its_file(self) -> None:
        rows = delay_line(300)
        rows[99][2] = math.nan
        self.refused(1, "a.npy, row 100, column 3: the value is NaN", "kernel --states", self.write("a.npy", doubles(rows)))

    def test_unequal_lengths(self) -> None:
        self.write("u", doubles([[1.0], [2.0]]))
        self.write("x", doubles([[1.0, 2.0]] * 3))
        self.refused(1, "u has 2 rows, but x has 3; rows must be time", "memory --input u --states x")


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
        self.refused(1, "not an array of real numbers", "memory a.mat:wave -i 1")

    def test_only_variable(self) -> None:
        content = mat(variable("x", 6, (3, 2), DOUBLES))
        self.assertEqual(self.read(self.write("a.mat", content), 2), ROWS)
        self.refused(1, "a.mat: the file is damaged", "memory -i 1", self.write("a.mat", content[:-9]))


if __name__ == "__main__":
    unittest.main()
