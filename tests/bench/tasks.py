"""Times `rescap task` beside scikit-learn's RidgeCV, and --by-channel beside the plain estimate.

usage: python tests/bench/tasks.py build/rescap

Both run on one thread, and the times are processor seconds: the best of three for rescap, with the
reading of its files. The states are those of a tanh network, with and without noise of measurement.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import numpy as np
from sklearn.linear_model import RidgeCV

RESCAP = os.path.abspath(sys.argv[1])


def seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(words: str) -> tuple[float, dict]:
    times = []
    for _ in range(3):
        before = seconds_of_children()
        printed = subprocess.check_output([RESCAP, *words.split(), "--threads", "1", "--json"])
        times.append(seconds_of_children() - before)
    return min(times), json.loads(printed)


def record(rows: int, states: int, noise: float) -> np.ndarray:
    words = f"--system esn --size {states} --generator sparse --bias 0.2 --samples {rows}"
    subprocess.check_call([RESCAP, "simulate", *words.split(), "--save-input", "u.npy", "-o", "x.npy"])
    x = np.load("x.npy")
    x += noise * np.random.default_rng(0).standard_normal(x.shape)
    np.save("x.npy", x)
    return x


def time_task(rows: int, states: int, noise: float) -> None:
    x = record(rows, states, noise)
    u = np.load("u.npy").ravel()
    y = np.roll(u, 1) * np.roll(u, 4) + np.roll(u, 12)
    np.save("y.npy", y)
    ours, result = timed("task --targets y.npy --input u.npy --states x.npy --washout 100")
    x, y = x[100:], y[100:]
    split = len(y) - len(y) // 5
    x = (x - x[:split].mean(0)) / x[:split].std(0)
    start = time.process_time()
    fit = RidgeCV(alphas=np.logspace(-6, 9, 31)).fit(x[:split], y[:split])
    nmse = np.mean((fit.predict(x[split:]) - y[split:]) ** 2) / y[split:].var()
    theirs = time.process_time() - start
    print(f"{rows} x {states}, noise {noise}: {ours:.2f} s, RidgeCV {theirs:.2f} s, {theirs / ours:.1f} times;", end=" ")
    print(f"NMSE {result['tasks'][0]['test']:.4g} and {nmse:.4g}")


def time_channels(job: str, rows: int) -> None:
    record(rows, 100, 1e-3)
    plain, rated = (timed(f"{job} --input u.npy --states x.npy {more}")[0] for more in ("", "--by-channel"))
    print(f"{job} of {rows} x 100: {plain:.3f} s, by channel {rated:.3f} s, {rated / plain:.2f} times")


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    for noise in 1e-3, 0:
        time_task(100_000, 500, noise)
    for rows in 2000, 10_000, 100_000:
        time_channels("memory", rows)
    time_channels("ipc", 10_000)
