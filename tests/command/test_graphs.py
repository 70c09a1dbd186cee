"""Node numbers are not weights, and an edge's weight is found among its attributes."""

import unittest

from harness import Case, Rows, text


class Graphs(Case):
    def response(self, options: str) -> Rows:
        """C and AC."""
        self.write("u", "1\n0\n")
        return self.numbers(f"simulate --system linear --matrix a --input u -o - {options}")

    def test_numbered_weights(self) -> None:
        self.write("a", text([[0] * 3] * 3))
        for content in "node,weight\n1,5\n2,6\n3,7\n", "ID,w\n2,7\n0,5\n1,6\n", ",0\n0,5\n1,6\n2,7\n":
            self.assertEqual(self.response(f"--weights {self.write('c', content)}")[0], [5, 6, 7])
        self.refused(
            1, "nodes must be in the first", "rank --matrix a --weights", self.write("c", "w,node\n5,1\n6,2\n7,3\n")
        )
        self.refused(
            1, "line 1, column 1: 'oops'", "rank --matrix a --weights", self.write("c", "oops,0,0\n" + "0.5,0,0\n" * 3)
        )
        self.refused(1, "node numbers or weights", "rank --matrix a --weights", self.write("c", "1,5\n2,6\n3,7\n"))
        self.assertEqual(
            self.json("rank --matrix a --weights", self.write("c", "weight,w\n1,5\n2,6\n3,7\n"))["rank"], 2
        )

    def test_attributes(self) -> None:
        lists = {
            "NetworkX": "p q {'weight': 0.5}\np r {}\n",
            "among others": "p q {'kind': 'gap, fast', 'max_weight': 9, 'weight': np.float64(0.5)}\np r {'age': 3}\n",
            "with commas": "p,q,{'a': 1, 'weight': 0.5}\np,r,{'a': 2, 'weight': 1}\n",
            "JSON": 'p,q,"{""weight"": 0.5}"\np,r,"{}"\n',
            "keys": "p q colour=red weight=0.5\np r weight=1\n",
            "Gephi": "Source,Target,Type,Id,Weight\np,q,Directed,0,0.5\np,r,Directed,1,1\n",
            "later columns": "p,q,0.5,chemical\np,r,1,gap\n",
        }
        for name, content in lists.items():
            with self.subTest(name):
                self.write("a", content)
                self.assertEqual(self.response("--edges from-to --input-nodes p")[1], [0, 0.5, 1])
        self.write("a", "source,target,id\np,q,7\n")
        self.assertEqual(self.response("--edges from-to --input-nodes p")[1], [0, 1])
        self.write("a", "p q {'weight': 1}\nq p {'weight': None}\n")
        self.refused(1, "line 2: the weight 'None'", "rank --matrix a --edges both --input-nodes p")


if __name__ == "__main__":
    unittest.main()
