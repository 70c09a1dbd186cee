"""Lists of names that the build needs.

names.py exports FILE             a module definition, which lists the public calls
names.py prefixed FILE FOLDER     a header that gives the calls of scipy-openblas32 their prefix
names.py hide FILE OBJCOPY CC... OBJECT...
                                  one object from these, with only the public calls global
"""

from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path

HEADERS = Path(__file__).resolve().parents[1] / "include/rescap"


def found_in(folder: Path, pattern: str) -> list[str]:
    text = "".join(header.read_text("utf-8") for header in folder.glob("*.h"))
    return sorted(set(re.findall(pattern, text, re.MULTILINE)))


def public_calls() -> list[str]:
    return found_in(HEADERS, r"^RC_API [^(]*?(rc_\w+)\(")


def hide(output: str, objcopy: str, link: list[str]) -> None:
    subprocess.run([*link, "-r", "-nostdlib", "-o", output], check=True)
    if objcopy:  # Apple's linker makes hidden names local by itself
        kept = [f"-L!{name}" for name in public_calls()]
        subprocess.run([objcopy, "--wildcard", *kept, "-Lrc_*", output], check=True)


if __name__ == "__main__":
    job, output, *rest = sys.argv[1:]
    if job == "exports":
        Path(output).write_text("\n".join(["EXPORTS", *public_calls(), ""]))
    elif job == "prefixed":
        calls = found_in(Path(rest[0]), r"\bscipy_((?:cblas|LAPACKE|openblas)_\w+)")
        Path(output).write_text("".join(f"#define {name} scipy_{name}\n" for name in calls))
    else:
        hide(output, rest[0], rest[1:])
