"""Runs the manual's examples, and checks that what it points to exists."""

import math
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BUILD"]).resolve()
PAGES = [ROOT / "README.md", *sorted((ROOT / "doc").glob("*.md"))]
PAGES_WITH_OUTPUT = [ROOT / "README.md", ROOT / "doc/walkthrough.md"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def words(text):
    return " ".join(text.split())


def phrases(report):
    """The paragraphs and notes of a report, without its charts, and the numbers in each."""
    text = re.sub(r"(?m)^.*[┤│].*\n|^.*└.*\n.*\n|[█▏▎▍▌▋▊▉]", "", report)
    number = r"-?\d[\d,]*(?:\.\d+)?(?:e-?\d+)?"
    for phrase in re.split(r"\n\n|\n(?=  [A-Z][a-z]+  )", text):
        values = [float(found.replace(",", "")) for found in re.findall(number, phrase)]
        yield words(re.sub(number, "#", phrase)), values


def run_commands(console, folder):
    """Runs the lines that start with $ in a folder, which gets links to doc and build."""
    lines = console.replace("\\\n", " ").splitlines()
    script = "\n".join(line[2:] for line in lines if line.startswith("$ "))
    for name, target in ("doc", ROOT / "doc"), ("build", BUILD):
        if not (Path(folder) / name).exists():
            (Path(folder) / name).symlink_to(target)
    environment = {**os.environ, "PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}"}
    command = ["bash", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def test_commands_run(self):
        for page in PAGES:
            with self.subTest(page.name), tempfile.TemporaryDirectory() as folder:
                done = run_commands("".join(blocks(page, "console")), folder)
                self.assertEqual(done.returncode, 0, done.stderr)
                if page in PAGES_WITH_OUTPUT:
                    self.assert_shown(blocks(page, "text"), done.stdout)

    def assert_shown(self, shown, output):
        """Numbers may differ a little, as rounding moves a search from one processor to the next."""
        printed = list(phrases(re.sub(r"\n(?=\S)", "\n\n", output)))
        for wording, values in (phrase for block in shown for phrase in phrases(block)):
            near = (
                all(math.isclose(a, b, rel_tol=0.1, abs_tol=0.1) for a, b in zip(values, others))
                for text, others in printed
                if text == wording
            )
            self.assertTrue(any(near), f"{wording} {values}; tests/docs/renew.py renews the output")

    def test_c_is_taken_from_the_example_programs(self):
        programs = [words(path.read_text()) for path in (ROOT / "doc/examples").glob("*.c")]
        for page in PAGES:
            for block in blocks(page, "c") if page.name != "reference.md" else []:
                with self.subTest(page.name):
                    self.assertTrue(any(words(block) in program for program in programs), block)

    def test_the_tutorial_shows_what_its_program_prints(self):
        output = subprocess.check_output([BUILD / "doc/examples/tutorial"], text=True)
        for block in blocks(ROOT / "doc/tutorial.md", "text"):
            self.assertIn(block, output)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for link, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text()):
                with self.subTest(page.name):
                    target = page.parent / link if link else page
                    self.assertTrue(target.exists(), link)
                    self.assertTrue(not anchor or anchor in anchors(target), f"{link}#{anchor}")

    def test_each_finding_and_limit_is_explained(self):
        headers = "".join(path.read_text() for path in ROOT.glob("include/rescap/*.h"))
        names = {name.lower() for name in re.findall(r"RC_(?:FAULT|LIMIT)_(\w+) =", headers)}
        rows = re.findall(r"(?m)^\| `(\w+)` \|", (ROOT / "doc/results.md").read_text())
        self.assertEqual(set(rows), names)

    def test_named_calls_and_tests_exist(self):
        headers = "".join(path.read_text() for path in ROOT.glob("include/rescap/*.h"))
        for page in PAGES:
            if page.name != "architecture.md":
                for name in re.findall(r"`((?:rc|RC)_\w+)`", page.read_text()):
                    self.assertTrue(name in headers, f"{page.name}: {name}")
        table = (ROOT / "doc/methods.md").read_text()
        for file, name in re.findall(r"`(\w+/\w+\.c)`: `(\w+)`", table):
            self.assertTrue(f"TEST({name})" in (ROOT / "tests" / file).read_text(), name)


if __name__ == "__main__":
    unittest.main()
