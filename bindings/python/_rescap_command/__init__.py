"""Starts the rescap command that the package carries. It stands apart from the package, since
importing NumPy would take longer than a small job."""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(os.path.dirname(__file__)), "rescap", "lib", "rescap")
    os.environ["RESCAP_PYTHON"] = sys.executable  # which reads the containers: see __main__.py
    if sys.platform == "win32":
        import subprocess

        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the command gets Ctrl-C too, and ends
        sys.exit(subprocess.call([program + ".exe", *sys.argv[1:]]))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, which the command would keep
    os.execv(program, sys.argv)
