"""What the built libraries define and use, against the headers and the rules for embedding.

usage: symbols.py SHARED STATIC SCENARIOS
"""

import re
import subprocess
import sys
import unittest

from reference import public_calls

SHARED, STATIC, SCENARIOS = sys.argv[1:]

OTHER_LIBRARIES_NAMES = r"rc_(version|new|alloc|matrix_.*|vector_.*)"

# These print, end the process, change it for the host, or allocate behind the arenas' back.
FORBIDDEN = (
    r"(__)?(v?f?printf|f?puts|putchar|perror|fwrite|stdout|stderr)(_chk)?|_?exit|abort|"
    r"__assert_fail|signal|sigaction|raise|setlocale|setenv|fe(set|enable).*|s?rand(om)?|"
    r"openblas_set_num_threads.*|malloc|realloc|aligned_alloc|posix_memalign|strn?dup|"
    r"LAPACKE_(?!.*_work).*"
)


def symbols(path: str, *options: str) -> set[str]:
    """The global names that nm lists, without their versions."""
    listing = subprocess.check_output(["nm", "-g", "-P", *options, path], text=True)
    fields = (line.split() for line in listing.splitlines())
    return {words[0].split("@")[0] for words in fields if len(words) > 1 and words[1] != "A"}


def matching(pattern: str, names: set[str]) -> set[str]:
    return {name for name in names if re.fullmatch(pattern, name)}


class Symbols(unittest.TestCase):
    def test_the_shared_library_exports_the_public_calls_and_no_more(self) -> None:
        self.assertEqual(symbols(SHARED, "-D", "--defined-only"), public_calls())

    def test_the_archive_defines_the_public_calls_and_no_more(self) -> None:
        self.assertEqual(symbols(STATIC, "--defined-only"), public_calls())

    def test_no_name_is_that_of_another_library(self) -> None:
        self.assertEqual(matching(OTHER_LIBRARIES_NAMES, public_calls()), set())

    def test_the_library_leaves_its_host_alone(self) -> None:
        used = symbols(SHARED, "-D", "--undefined-only")
        self.assertIn("calloc", used)
        self.assertEqual(matching(FORBIDDEN, used), set())

    def test_every_public_call_has_a_safety_scenario(self) -> None:
        self.assertEqual(public_calls() - symbols(SCENARIOS, "--undefined-only"), set())


unittest.main(argv=sys.argv[:1])
