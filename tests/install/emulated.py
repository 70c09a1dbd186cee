"""Runs the tests of the command on a build for another machine, which $RESCAP starts.

usage: emulated.py MACHINE [MODULE...]
"""

import sys
import unittest
from collections.abc import Iterator
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "command"

# These need what Windows lacks, or what wine does not pass on.
NOT_ON_WINDOWS = {
    "test_a_log_of_the_standard_output_is_kept",  # /dev/stdout
    "test_other_logs_are_kept",
    "test_array_that_is_saved_again_during_a_run",  # named pipes
    "test_killed_sweep_resumes",
    "test_failure_leaves_the_old_file",  # signals
    "test_interruption_leaves_nothing",
    "test_link_to_a_new_file_is_kept",  # the links and modes of POSIX
    "test_links_and_permissions_are_kept",
    "test_progress_on_a_terminal",
    "test_users_text_stays_text",  # a file named <b>
}


def cases(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from cases(test) if isinstance(test, unittest.TestSuite) else [test]


machine, *modules = sys.argv[1:]
sys.path.insert(0, str(FOLDER))
modules = modules or sorted(path.stem for path in FOLDER.glob("test_*.py"))
left_out = NOT_ON_WINDOWS if machine == "windows" else set()
found = cases(unittest.defaultTestLoader.loadTestsFromNames(modules))
chosen = unittest.TestSuite(test for test in found if test.id().split(".")[-1] not in left_out)
sys.exit(not unittest.TextTestRunner().run(chosen).wasSuccessful())
