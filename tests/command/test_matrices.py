"""Matrix files, seen through the response to an impulse: C, AC, A^2 C."""

import math
import struct
import unittest

from harness import Case, Rows, npy, text

A = [[0, 0, 4], [2, 0, 0], [0, 3, 1]]
RESPONSE = [[1, 0, 0], [0, 2, 0], [0, 0, 6], [24, 0, 6]]
BANNER = "%%MatrixMarket matrix "


class Matrices(Case):
    def response(self, content: str, options: str = "--input-nodes 1") -> Rows:
        self.write("a", content)
        self.write("u", "1\n0\n0\n0\n")
        return self.numbers(f"simulate --system linear --matrix a --input u -o - {options}")

    def test_tables(self) -> None:
        self.assertEqual(self.response(text(A)), RESPONSE)
        chain = f"rank --exact --input-nodes 1 --matrix {self.write('chain', text([[0, 0], [1, 0]]))}"
        self.assertEqual([self.json(chain)["rank"], self.json(chain, "--transpose")["rank"]], [2, 1])
        labelled = text([["", "p", "q", "r"]] + [[name, *row] for name, row in zip("pqr", A)])
        self.assertEqual(self.response(labelled, "--input-nodes p"), RESPONSE)
        indexed = text([["", 0, 1, 2]] + [[i, *row] for i, row in enumerate(A)])
        self.assertEqual(self.response(indexed, "--input-nodes 0"), RESPONSE)
        for weights in "2\n0\n0\n", "2,0,0\n":
            self.assertEqual(
                self.response(text(A), f"--weights {self.write('c', weights)} --input-scale 0.5"), RESPONSE
            )

    def test_matrix_market(self) -> None:
        entries = "coordinate real general\n% note\n\n3 3 5\n1 3 4\n2 1 1.5\n3 2 3\n3 3 1\n2 1 .5\n"
        self.assertEqual(self.response(BANNER + entries), RESPONSE)
        self.assertEqual(self.response(BANNER + "ARRAY integer General\n3 3\n0\n2\n0\n0\n0\n3\n4\n0\n1\n"), RESPONSE)
        self.assertEqual(self.response(BANNER.lower() + entries), RESPONSE)
        unsigned = "coordinate unsigned-integer general\n3 3 4\n1 3 4\n2 1 2\n3 2 3\n3 3 1\n"
        self.assertEqual(self.response(BANNER + unsigned), RESPONSE)
        symmetries = {
            "array real symmetric\n3 3\n1\n2\n3\n4\n5\n6\n": [[1, 2, 3], [2, 4, 5], [3, 5, 6]],
            "array real skew-symmetric\n3 3\n1\n2\n3\n": [[0, -1, -2], [1, 0, -3], [2, 3, 0]],
            "coordinate pattern symmetric\n3 3 3\n2 1\n2 2\n3 2\n": [[0, 1, 0], [1, 1, 1], [0, 1, 0]],
        }
        for content, whole in symmetries.items():
            self.assertEqual(self.response(BANNER + content), self.response(text(whole)))

    def test_edge_lists(self) -> None:
        edges = [["p", "q", 2], ["q", "r", 3], ["r", "p", 4], ["r", "r", 1]]
        listed = text([["Wiring"], ["pre", "post", "synapses"], *edges])
        self.assertEqual(self.response(listed, "--edges from-to --input-nodes p"), RESPONSE)
        european = "p;q;0,5\nq;p;1,5\n"
        self.assertEqual(self.response(european, "--edges from-to --input-nodes p")[1:3], [[0, 0.5], [0.75, 0]])
        weights = self.write("c", "node,weight\nr,0\np,1\n")
        self.assertEqual(self.response(listed, f"--edges from-to --weights {weights}"), RESPONSE)
        self.assertEqual(self.response(text(edges), "--edges to-from --input-nodes p")[1], [0, 0, 4])
        self.assertEqual(self.response("source target\n7 3\n3 1\n", "--edges both --input-nodes 3")[1], [1, 0, 1])

    def test_damage(self) -> None:
        damage = {
            "is 2 x 3, not square": text(A[:2]),
            "line 2, column 2: the value is NaN": "1,2\n3,nan\n",
            "different orders, first at 'q'": ",q,p\np,1,2\nq,3,4\n",
            "kind 'complex'": BANNER + "coordinate complex general\n1 1 0\n",
            "line 3: the column must be from 1 to 2, not '3'": BANNER + "coordinate real general\n2 2 1\n1 3 1\n",
            "holds 1 of 2 entries": BANNER + "coordinate real general\n2 2 2\n1 1 1\n",
            "line 4: the file promised only 1": BANNER + "coordinate real general\n2 2 1\n1 1 1\n2 2 1\n",
            "lower triangle": BANNER + "coordinate real symmetric\n2 2 1\n1 2 1\n",
            "too short for 1000000000000 entries": BANNER + "array real general\n1000000 1000000\n1\n",
            "must be from 1 to 1000000": BANNER + "coordinate real general\n1000000000 1000000000 0\n",
        }
        for mention, content in damage.items():
            with self.subTest(mention):
                self.refused(1, mention, "rank --input-nodes 1 --matrix", self.write("a", content))

    def test_damaged_edge_lists(self) -> None:
        edges = "rank --edges from-to --matrix a --input-nodes"
        damage = {
            "line 2: the weight 'lots'": "p,q,1\nq,p,lots\n",
            "line 1: the weight '#DIV/0!'": "p,q,#DIV/0!\nq,r,1\n",
            "contradicts --edges": "to,from\np,q\n",
            "column 3 is 'target'": "id,source,target\n0,1,2\n1,2,3\n",
            "column 2 is 'Weight'": "Source,Weight,Target\np,0.5,q\n",
            "leave out --edges": BANNER + "coordinate real general\n2 2 1\n1 2 1\n",
        }
        for mention, content in damage.items():
            with self.subTest(mention):
                self.write("a", content)
                self.refused(1, mention, edges, "*")
        self.write("a", "p,q\nP,q\n")
        self.assertIn("differ only in case", self.call(edges.replace("rank", "simulate -o -"), "p").stderr)
        self.write("a", "p,q\n")
        self.refused(1, "no node '1'; it has p, q", edges, "1")


def complex_file(values: list[complex], shape: tuple[int, ...]) -> bytes:
    return npy("<c16", shape, b"".join(struct.pack("<2d", z.real, z.imag) for z in values))


class Models(Case):
    def impulse(self, options: str) -> Rows:
        return self.numbers(f"simulate --system linear --input {self.write('u', text([[1], [0]]))} -o - {options}")

    def test_complex_and_diagonal_matrices(self) -> None:
        self.write("a.npy", complex_file([0.5j, 0, 0, 0.25], (2, 2)))
        self.write("p.npy", complex_file([0.5j, 0.25], (2,)))
        self.write("c.npy", complex_file([1, 2j], (2,)))
        for matrix in "a.npy", "p.npy --diagonal":
            self.assertEqual(self.impulse(f"--matrix {matrix} --weights c.npy"), [[1, 0, 0, 2], [0, 0.5, 0, 0.5]])
        layer = "--matrix p.npy --diagonal --weights c.npy"
        self.write("h.npy", complex_file([1j, 1], (1, 2)))
        self.assertEqual(self.impulse(f"{layer} --observe h.npy"), [[0, 3], [-0.5, 0.5]])
        self.assertEqual(self.impulse(f"{layer} --observe-nodes 2"), [[0, 2], [0, 0.5]])
        self.assertEqual(self.impulse(f"{layer} --leaks {self.write('l', '1,0.5')}")[0], [1, 0, 0, 1])
        self.assertEqual(self.json(f"rank {layer}")["rank"], 3)
        self.refused(1, "needs --diagonal", "rank --matrix p.npy --weights c.npy")
        self.refused(1, "not the vector", "rank --matrix a.npy --diagonal --weights c.npy")

    def test_continuous_time(self) -> None:
        flow = f"--matrix {self.write('a', '-2')} --input-nodes 1 --step 0.5"
        self.close(self.impulse(flow)[0], [(1 - math.exp(-1)) / 2])
        self.close(self.json(f"linear {flow} --rule bilinear --lags 1")["memory"]["curve"], [8 / 9, 8 / 81])

    def test_noise_observation_and_fisher(self) -> None:
        system = f"--matrix {self.write('a', '0,0')} --diagonal --weights {self.write('c', text([[1, 0], [0, 1]]))}"
        self.write("d", "1,3")
        self.write("s", text([[1, 0], [0, 9]]))
        for noise in "--noise-deviations d", "--noise-covariance s":
            curves = self.json(f"linear {system} {noise} --lags 0")["memory"]["by_input"]
            self.close(sum(curves, []), [1 / 2, 1 / 10])
            self.close([self.json(f"fisher {system} {noise}")["memory"]["total"]], [1 + 1 / 9])
        for seen, total in (f"--observe {self.write('h', '0,1')}", 0.2), ("--observe-nodes 2", 0.2), ("", 0.4):
            self.close([self.json(f"linear {system} {seen} --observation-noise 2")["memory"]["total"]], [total])
        self.refused(2, "--noise-deviations", f"linear {system} --noise 1 --noise-deviations d")

    def test_a_rounded_model_has_an_interval(self) -> None:
        chain = [[{0: 0.7 + 0.1 * (i in (0, 5)), 1: 0.1}.get(abs(i - j), 0) for j in range(6)] for i in range(6)]
        system = f"--matrix {self.write('a', text([[f'{x:.1f}' for x in row] for row in chain]))} --input-nodes 2"
        for job in "rank", "linear":
            found = self.json(f"{job} {system}")
            self.assertEqual([found[key] for key in ("rank", "rank_low", "rank_high")], [5, 5, 6])
        self.assertIn("5 to 6", self.output(f"rank {system}"))


if __name__ == "__main__":
    unittest.main()
