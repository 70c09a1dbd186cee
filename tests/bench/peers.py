"""Times the whole rescap process beside NumPy and the published tools, and prints a table.

Each row first checks that both sides compute the same thing. `tools/dev peers` installs the tools
and runs this. Every side gets one thread, and the times are processor times.
"""

import itertools
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import ipc_module.config
import ipc_module.profiler
import numpy as np
import rclib
import reservoirpy.nodes
import reservoirpy.observables
import slycot
from numpy.typing import NDArray
from scipy import linalg, sparse, special

Array = NDArray[np.float64]
Target = tuple[tuple[int, int], ...]  # (delay, degree) pairs
T = TypeVar("T")

WASHOUT = 1000
FOLDER = tempfile.TemporaryDirectory()
RANDOM = np.random.default_rng(0)


def processor_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best_of(runs: int, work: Callable[[], T]) -> tuple[T, float]:
    times = []
    for _ in range(runs):
        start = processor_time()
        value = work()
        times.append(processor_time() - start)
    return value, min(times)


def rescap(job: str, *flags: str, **options: object) -> tuple[Any, float]:
    """Runs the command on arrays saved beforehand; returns its JSON and its best time."""
    words = [sys.argv[1], job, *flags]
    for name, value in options.items():
        if isinstance(value, np.ndarray):
            np.save(path := Path(FOLDER.name, name + ".npy"), value)
            value = path
        words.append(f"--{name.replace('_', '-')}={value}")
    output, seconds = best_of(5, lambda: subprocess.check_output(words))
    return json.loads(output) if "--json" in flags else None, seconds


def report(job: str, peer: str, theirs: float, ours: float, difference: float) -> None:
    print(f"| {job} | {peer} | {theirs:.3g} | {ours:.3g} | {theirs / ours:.3g} | {difference:.0e} |")
    sys.stdout.flush()


def drive(matrix: Any, weights: Array, series: Array) -> Array:
    states = np.zeros((len(series) + 1, len(weights)))
    for t, value in enumerate(series):
        np.tanh(matrix @ states[t] + weights * value, out=states[t + 1])
    return states[1:]


def network(size: int) -> tuple[Array, Array]:
    rotation = linalg.qr(RANDOM.normal(size=(size, size)))[0]
    return 0.9 * rotation, RANDOM.uniform(-0.5, 0.5, size)


def record(size: int, rows: int) -> tuple[Array, Array]:
    series = RANDOM.uniform(-1, 1, WASHOUT + rows)
    return series, drive(*network(size), series)


def numpy_capacities(series: Array, states: Array, targets: list[Target]) -> Array:
    """Whitens once, and multiplies by the targets in batches."""
    centred = states[WASHOUT:] - states[WASHOUT:].mean(axis=0)
    whitener = linalg.inv(linalg.cholesky(centred.T @ centred))
    degrees = {degree for target in targets for _, degree in target}
    table = {degree: special.eval_legendre(degree, series) for degree in degrees}
    batch, capacities = np.empty((128, len(centred))), np.empty(len(targets))
    for first in range(0, len(targets), len(batch)):
        rows = batch[: len(targets) - first]
        for row, target in zip(rows, targets[first:]):
            pieces = [table[d][WASHOUT - k : len(series) - k] for k, d in target]
            np.multiply(pieces[0], pieces[1] if pieces[1:] else 1, out=row)
            for piece in pieces[2:]:
                row *= piece
        explained = np.square(rows @ centred @ whitener).sum(axis=1)
        capacities[first : first + len(rows)] = explained / np.vecdot(rows, rows)
    return capacities


def module_capacities(series: Array, states: Array, window: list[int]) -> dict[Target, float]:
    """With one surrogate a family, the fewest that it allows; its default is 1000."""
    ipc_module.config.SHOW_PROGRESS_BAR = False
    profiler = ipc_module.profiler.UnivariateProfiler(
        series[:, None], states, "Legendre", surrogate_num=1, offset=WASHOUT
    )
    profiler.calc(list(range(1, len(window) + 1)), [delay + 1 for delay in window])
    return {
        tuple(sorted(zip(map(int, delays), degrees))): float(value[0])
        for degrees, (all_delays, values, _) in profiler.items()
        for delays, value in zip(all_delays, values)
    }


def compare_ipc(size: int, rows: int, window: list[int]) -> float:
    """Ours is timed under its defaults, and compared through its raw capacities. Returns the
    flop rate that multiplying by each target would need to be as fast."""
    series, states = record(size, rows)
    options = {"input": series, "states": states, "washout": WASHOUT, "distribution": "uniform"}
    options["max_delays"] = ",".join(map(str, window))
    _, ours = rescap("ipc", "--json", **options)
    raw = {
        tuple((delay, degree) for _, delay, degree in term["factors"]): term["capacity"]
        for term in rescap("ipc", "--json", "--raw", **options)[0]["terms"]
    }
    targets = [
        tuple(Counter(delays).items())
        for degree, longest in enumerate(window, 1)
        for delays in itertools.combinations_with_replacement(range(longest + 1), degree)
    ]
    job = f"IPC, N = {size}, {rows:,} rows, {len(targets):,} targets"
    plain, theirs = best_of(2, lambda: numpy_capacities(series, states, targets))
    report(job, "NumPy", theirs, ours, max(abs(raw[t] - c) for t, c in zip(targets, plain)))
    found, theirs = best_of(1, lambda: module_capacities(series, states, window))
    report(job, "ipc-module", theirs, ours, max(abs(raw[t] - found[t]) for t in targets))
    return 2 * size * rows * len(targets) / ours


def compare_memory(size: int, lags: int) -> None:
    series, states = record(size, 100_000)
    options = {"input": series, "states": states, "washout": WASHOUT, "lags": lags - 1}
    _, ours = rescap("memory", "--json", **options, horizon=0)
    raw = rescap("memory", "--json", "--raw", **options, horizon=0)[0]["memory"]["curve"]
    targets: list[Target] = [((lag, 1),) for lag in range(lags)]
    plain, theirs = best_of(2, lambda: numpy_capacities(series, states, targets))
    report(f"Memory, N = {size}, {lags} lags", "NumPy", theirs, ours, abs(plain - raw).max())


def compare_held_out(size: int, lags: int) -> None:
    """Both sides simulate, fit a ridge readout on four fifths of the rows, and score the rest."""
    matrix, weights = network(size)
    series = RANDOM.uniform(-1, 1, 100_000)
    nodes = reservoirpy.nodes
    model = nodes.Reservoir(W=matrix, Win=weights[:, None], bias=0.0) >> nodes.Ridge(ridge=1e-6)
    curve, theirs = best_of(
        2, lambda: reservoirpy.observables.memory_capacity(model, lags, True, series[:, None])
    )
    got, ours = rescap(
        "memory", "--json", matrix=matrix, weights=weights, activation="tanh", input=series,
        lags=lags, horizon=0, washout=2 * lags, estimator="held-out", ridge=1e-6,
    )  # fmt: skip
    difference = abs(curve - got["memory"]["curve"][1:]).max()
    report(f"Held-out memory, N = {size}, {lags} lags", "reservoirpy", theirs, ours, difference)


def compare_simulation(size: int, density: float, rows: int) -> None:
    """rclib draws its own weights and keeps them private, so all sides use those, recovered from
    its states by least squares."""
    series = RANDOM.uniform(-1, 1, rows)
    reservoir = rclib._rclib.RandomSparseReservoir(size, 0.9, density, 1.0, 1.0)

    def run_rclib() -> Array:
        reservoir.resetState()
        return np.array([reservoir.advance(value)[0] for value in series[:, None, None]])

    states = run_rclib()
    known = np.c_[states[:-1], series[1:]]
    solution = linalg.lstsq(known, np.arctanh(states[1:]))[0]
    solution[abs(solution) < 1e-6] = 0
    matrix, weights = solution[:-1].T.copy(), solution[-1]
    output = Path(FOLDER.name, "states.npy")
    options = {"matrix": matrix, "weights": weights, "activation": "tanh", "input": series}
    _, ours = rescap("simulate", **options, output=output)
    stored = matrix if density == 1 else sparse.csr_array(matrix)
    peers: dict[str, Callable[[], Array]] = {
        "NumPy": lambda: drive(stored, weights, series),
        "reservoirpy": lambda: reservoirpy.nodes.Reservoir(
            W=stored, Win=weights[:, None], bias=0.0
        ).run(series[:, None]),
        "rclib": run_rclib,
    }
    for name, run in peers.items():
        states, theirs = best_of(2, run)
        job = f"Simulation, N = {size} at {density:.0%}, {rows:,} steps"
        report(job, name, theirs, ours, abs(states - np.load(output)).max())


def compare_rank(size: int) -> None:
    matrix, weights = RANDOM.normal(0, 0.85 / size**0.5, (size, size)), RANDOM.normal(size=size)
    staircase, theirs = best_of(2, lambda: slycot.ab01nd(size, 1, matrix.copy(), weights[:, None]))
    got, ours = rescap("rank", "--json", matrix=matrix, weights=weights)
    report(f"Rank, N = {size}", "slycot", theirs, ours, abs(got["rank"] - staircase[2]))
    poles, theirs = best_of(2, lambda: np.linalg.eigvals(matrix))
    got, ours = rescap("linear", "--json", matrix=matrix, weights=weights, lags=2 * size)
    first_lag = 1 - np.prod(abs(poles) ** 2)
    difference = abs(got["memory"]["curve"][0] - first_lag)
    report(f"Exact curve and rank, N = {size}", "NumPy, eigenvalues only", theirs, ours, difference)


def compare_reading(rows: int) -> None:
    series, states = record(20, rows)
    table = Path(FOLDER.name, "table.csv")
    header = ",".join(["u", *(f"x{i}" for i in range(20))])
    np.savetxt(table, np.c_[series, states], delimiter=",", header=header, comments="")
    _, theirs = best_of(2, lambda: np.loadtxt(table, delimiter=",", skiprows=1))
    text, ours = rescap("memory", str(table), "--json", input_columns="u", lags=9)
    binary, _ = rescap("memory", "--json", input=series, states=states, lags=9)
    difference = abs(text["memory"]["total"] - binary["memory"]["total"])
    job = f"Reading {table.stat().st_size / 1e6:.0f} MB of text"
    report(job, "NumPy", theirs, ours, difference)


def main() -> None:
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    if not one_thread.items() <= os.environ.items():  # the libraries read these as they load
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | one_thread)
    square = RANDOM.random((4000, 4000), dtype=np.float32)
    peak = 2 * len(square) ** 3 / best_of(3, lambda: square @ square)[1]
    print("| Job | Peer | Its seconds | Ours | Ratio | Largest difference |")
    print("|---|---|---|---|---|---|")
    rates = compare_ipc(50, 100_000, [99, 59, 29, 14, 9]), compare_ipc(100, 50_000, [199, 199])
    compare_memory(100, 200)
    compare_memory(500, 1000)
    compare_held_out(100, 200)
    compare_simulation(100, 1.0, 100_000)
    compare_simulation(1000, 0.01, 20_000)
    compare_rank(1000)
    compare_reading(200_000)
    print(f"\nNumPy's single-precision matrix product peaks at {peak / 1e9:.0f} Gflop/s.")
    print("The IPC jobs do the work of", *(f"{rate / peak:.0%}" for rate in rates), "of that.")


if __name__ == "__main__":
    main()
