"""Times each kind of recording and of estimate through the command and through Python.

usage: python tests/bench/recordings.py build/rescap [WORD]

The times are processor seconds on one thread; the command's include the reading of its files. Each
job runs at a usual size, with ten times the rows, and with ten times the states. WORD selects jobs.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any, NamedTuple

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import rescap

SIZES = [(23, 9_000), (23, 90_000), (230, 9_000)]  # states, rows
Arrays = tuple[np.ndarray, np.ndarray]
rng = np.random.default_rng(0)


def driven(u: np.ndarray, states: int, leak: float = 1) -> Arrays:
    network = rescap.System.reservoir(states).with_neurons("tanh", leak=leak)
    return u, network.run(u) + 1e-3 * rng.standard_normal((len(u), states))


def clean(states: int, rows: int) -> Arrays:
    return driven(rng.uniform(-1, 1, rows), states)


def glitches(states: int, rows: int) -> Arrays:
    u, x = clean(states, rows)
    x[rng.integers(rows, size=rows // 1000)] += 5
    return u, x


def drift(states: int, rows: int) -> Arrays:
    u, x = clean(states, rows)
    x[rows // 2 :] = x[rows // 2 :, ::-1].copy()
    return u, x


def slow(states: int, rows: int) -> Arrays:
    return driven(rng.uniform(-1, 1, rows), states, leak=0.02)


def correlated(states: int, rows: int) -> Arrays:
    return driven(np.convolve(rng.uniform(-0.5, 0.5, rows), 0.7 ** np.arange(60))[:rows], states)


def repeats(states: int, rows: int) -> Arrays:
    return driven(np.tile(rng.uniform(-1, 1, rows // 4), 4), states)


def trace(states: int, rows: int) -> Arrays:
    u, x = clean(states, rows)
    return np.repeat(u, states), x.ravel()


def tokens(states: int, rows: int) -> Arrays:
    ids = rng.integers(50, size=rows)
    return ids.astype(float), driven(rng.uniform(-1, 1, 50)[ids], states)[1]


def rhythm(states: int, rows: int) -> Arrays:
    u, x = clean(states, rows)
    return u, x * (1 + 0.5 * np.sin(0.7 * np.arange(rows)))[:, None]


class Job(NamedTuple):
    make: Callable[[int, int], Arrays]
    call: str
    options: dict[str, Any] = {}


JOBS = {
    "memory": Job(clean, "memory"),
    "memory, glitches": Job(glitches, "memory"),
    "memory, drift": Job(drift, "memory"),
    "memory, slow states": Job(slow, "memory"),
    "memory, correlated input": Job(correlated, "memory"),
    "memory, repeats": Job(repeats, "memory"),
    "memory, trace": Job(trace, "memory"),
    "memory, by channel": Job(clean, "memory", {"by_channel": True}),
    "task": Job(clean, "task", {"task": "narma2"}),
    "ipc": Job(clean, "ipc"),
    "ipc, drift": Job(drift, "ipc"),
    "ipc, correlated input": Job(correlated, "ipc"),
    "ipc, repeats": Job(repeats, "ipc"),
    "ipc, tokens": Job(tokens, "ipc", {"basis": "categorical"}),
    "ipc, time-variant": Job(rhythm, "ipc", {"time_variant": True}),
    "ipc, by channel": Job(clean, "ipc", {"by_channel": True}),
}


def seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def through_command(job: Job, u: np.ndarray, x: np.ndarray, folder: str) -> float:
    np.save(f"{folder}/u.npy", u)
    np.save(f"{folder}/x.npy", x)
    words = [job.call, "--input", f"{folder}/u.npy", "--states", f"{folder}/x.npy", "--threads", "1"]
    for name, value in job.options.items():
        words += ["--" + name.replace("_", "-")] + ([] if value is True else [value])
    start = seconds_of_children()
    subprocess.run([sys.argv[1], *words], check=True, stdout=subprocess.DEVNULL)
    return seconds_of_children() - start


def through_python(job: Job, u: np.ndarray, x: np.ndarray) -> float:
    options = dict(job.options)
    tasks = [options.pop("task")] if "task" in options else []
    start = time.process_time()
    getattr(rescap, job.call)(*tasks, u, x, threads=1, **options)
    return time.process_time() - start


def main() -> None:
    print("| Command / Python |", " | ".join(f"{n} x {rows:,}" for n, rows in SIZES), "|")
    print("|---|---|---|---|")
    for name, job in JOBS.items():
        if len(sys.argv) > 2 and sys.argv[2] not in name:
            continue
        cells = []
        for size in SIZES:
            u, x = job.make(*size)
            with tempfile.TemporaryDirectory() as folder:
                command = through_command(job, u, x, folder)
            cells.append(f"{command:.2g} / {through_python(job, u, x):.2g}")
        print("|", name, "|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
