"""Puts the present output of the manual's commands into its pages and figures.

usage: BUILD=build python3 tests/docs/renew.py
"""

import difflib
import re
import shutil
import tempfile
from pathlib import Path

from test_manual import PAGES_WITH_OUTPUT, ROOT, run_commands

# A paragraph of a report, or one of its labelled lines with those that continue it.
PART = re.compile(r"(?m)^  (?:Method|Note|Found) .*\n(?: {10}.*\n)*|(?:^.+\n)+")


def renewed(shown, output):
    """A page may show only some parts of a report. Each gives way to the one most like it."""
    printed = PART.findall(output)
    return PART.sub(lambda part: difflib.get_close_matches(part[0], printed, 1, 0)[0], shown)


for page in PAGES_WITH_OUTPUT:
    with tempfile.TemporaryDirectory() as folder:
        pieces = re.split(r"(?ms)^```(console|text)\n(.*?)^```", page.read_text())
        text = pieces[0]
        for language, block, after in zip(pieces[1::3], pieces[2::3], pieces[3::3]):
            if language == "console":
                done = run_commands(block, folder)
                done.check_returncode()
            else:
                block = renewed(block, done.stdout)
            text += f"```{language}\n{block}```{after}"
        page.write_text(text)
        for name in re.findall(r"figures/walkthrough-(\w+\.svg)", text):
            shutil.copy(Path(folder) / name, ROOT / f"doc/figures/walkthrough-{name}")
