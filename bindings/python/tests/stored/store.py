"""Pickles a result of each kind, beside its fields as plain values. Run it here with each release
that adds fields; the tests open every file that it has written."""

import dataclasses
import pickle
from pathlib import Path

import rescap

u = rescap.Input.uniform().sample(2000)
x = rescap.System.reservoir(3).run(u)
results = {
    "memory": rescap.memory(u, x, lags=5),
    "exact": rescap.System.design(3, 2).exact(lags=4),
    "ipc": rescap.ipc(u, x, max_delays=[5, 1, 2]),
    "targets": rescap.targets(u, x),
}
stored = {
    name: (result, dataclasses.asdict(result), [(list(map(tuple, f)), c) for f, c in result.terms])
    for name, result in results.items()
}
Path(f"results-{rescap.__version__}.pickle").write_bytes(pickle.dumps(stored))
