#!/usr/bin/env python3
"""Writes doc/reference.md from the public headers; with --check, fails if it is out of date."""

import re
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
HEADERS = ROOT / "include" / "rescap"
PAGE = ROOT / "doc" / "reference.md"

# From the first things that a program needs to the last. Any other header follows these.
ORDER = "status array options input system models filter capacity accumulator".split()

INTRODUCTION = """\
# C reference

`#include <rescap/rescap.h>` declares all of this, and [C and C++](c.md) gives the conventions.
`tools/dev generate` makes this page from the headers."""

DECLARATION = re.compile(
    r"^(?:/\*\* (?P<comment>(?:(?!\*/).)*)\*/\n)?"
    r"(?P<code>typedef [^;{]*\{.*?^\} \w+;|typedef [^;]*;|RC_API [^;]*;)",
    re.MULTILINE | re.DOTALL,
)
CONSTANT = re.compile(r"(RC_\w+) =\s+(\d+),?\s*(?:/\*\*<(.*?)\*/)?", re.DOTALL)


class Declaration(NamedTuple):
    name: str
    code: str
    comment: str


def declarations(header: Path) -> list[Declaration]:
    found = []
    for match in DECLARATION.finditer(header.read_text()):
        code = match["code"]
        name = re.search(r"(rc_\w+)(?:\)?\(|;$)", code)
        assert name, code
        found.append(Declaration(name[1], code, match["comment"] or ""))
    return found


def public_calls() -> set[str]:
    return {
        declaration.name
        for header in HEADERS.glob("*.h")
        for declaration in declarations(header)
        if declaration.code.startswith("RC_API")
    }


def prose(comment: str, names: set[str]) -> str:
    """A comment as one line of Markdown, with links to the declarations that it names."""

    def mark(match: re.Match[str]) -> str:
        word = match[0]
        if word in names:
            return f"[`{word}`](#{word})"
        if word.lower().startswith("rc_"):
            return f"`{word}`"
        return "\\" + word if len(word) == 1 else word

    line = " ".join(re.sub(r"\n \* ", " ", comment).split())
    return re.sub(r"`[^`]*`|\b(?:rc|RC)_\w+|[*|<]", mark, line)


def paragraph(text: str) -> str:
    lines = textwrap.fill(text, 100, break_long_words=False, break_on_hyphens=False)
    return re.sub(r"\n([-+>]|\d+[.)]) ", r" \1\n", lines)  # which would open a list


def entry(declaration: Declaration, names: set[str]) -> list[str]:
    if declaration.code.startswith("typedef enum"):
        rows = [
            f"| `{name}` | {value} | {prose(meaning, names)} |"
            for name, value, meaning in CONSTANT.findall(declaration.code)
        ]
        body = "\n".join(["| Constant | Value | Meaning |", "|---|---|---|", *rows])
    else:
        code = declaration.code
        if code.startswith("RC_API "):
            code = code.removeprefix("RC_API ").replace("\n" + " " * len("RC_API "), "\n")
        body = f"```h\n{code}\n```"
    return [f"### {declaration.name}", body, paragraph(prose(declaration.comment, names))]


def page() -> str:
    others = sorted({header.stem for header in HEADERS.glob("*.h")} - {"rescap", *ORDER})
    headers = {HEADERS / f"{stem}.h": declarations(HEADERS / f"{stem}.h") for stem in ORDER + others}
    names = {declaration.name for found in headers.values() for declaration in found}
    blocks = [INTRODUCTION, paragraph(", ".join(f"[{h.name}](#{h.stem}h)" for h in headers))]
    for header, found in headers.items():
        opening = header.read_text().removeprefix("/*").partition("*/")[0]
        blocks += [f"## {header.name}", paragraph(prose(opening, names))]
        for declaration in found:
            blocks += entry(declaration, names)
    return "\n\n".join(filter(None, blocks)) + "\n"


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        PAGE.write_text(page())
    elif PAGE.read_text() != page():
        sys.exit("doc/reference.md is out of date: run tools/dev generate")
