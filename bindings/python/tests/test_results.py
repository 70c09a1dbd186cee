"""Results as arrays, tables and pictures, and what can be pickled."""

import dataclasses
import pickle
import re
from pathlib import Path

import matplotlib
import numpy as np
import pandas
import pytest
from scipy.sparse import csr_array

import rescap
from rescap import Filter, Input, System

matplotlib.use("agg")

u = Input.uniform().sample(4000)
x = System.reservoir(8).run(u)


def test_a_curve_works_as_an_array() -> None:
    curve = rescap.memory(u, x, lags=10).memory
    values = curve.values
    assert len(curve) == 11 and curve.shape == (11,) and list(curve) == values.tolist()
    assert curve[3] == values[3] and np.sum(curve) == curve.sum() == values.sum()
    for job in np.asarray, np.sqrt, np.cumsum, pandas.Series, lambda a: (1 - 2 * a[::-1] * a) > 0:
        np.testing.assert_array_equal(job(curve), job(values))
    with pytest.raises(TypeError):
        curve += 1
    assert dataclasses.replace(curve, values=values[:0]), "only an absent curve is false"


def test_a_total_leads_with_its_interval() -> None:
    curve = rescap.memory(u, x, lags=10).memory
    curve = dataclasses.replace(curve, total=7.5, error=0.1, low=7.306, high=7.694, at_least=False)
    assert str(curve) == "7.30 to 7.70 (7.5000 ± 0.1)"
    assert str(dataclasses.replace(curve, at_least=True)) == "at least 7.30 (7.5000 ± 0.1)"
    assert str(dataclasses.replace(curve, low=7.5, high=7.5)) == "7.5000 ± 0.1"
    result = rescap.ipc(u, x)
    assert result.low <= result.high <= result.bound
    assert re.match(r"IPC (at least|\d\.\d+ to) ", result.plot().get_title())


def test_a_result_is_a_table() -> None:
    result = rescap.ipc(u, x, max_delays=[9, 2, 4])
    table = pandas.DataFrame(result.table())
    by_degree = table.groupby("degree").capacity.sum()
    np.testing.assert_allclose(by_degree, result.by_degree[by_degree.index - 1])
    assert {"P1(z0[t])", "P2(z0[t]) P1(z0[t-1])"} <= set(table.term)
    result = rescap.memory(u, x, lags=3, horizon=2)
    table = pandas.DataFrame(result.table()).set_index("lag")
    assert table.index.tolist() == [-2, -1, 0, 1, 2, 3]
    assert (table.capacity[-2], table.error[3]) == (result.forecast[1], result.memory.errors[3])
    result = rescap.targets(u, x, estimator="raw")
    assert pandas.DataFrame(result.table()).capacity.tolist() == [result.total]


def test_systems_and_inputs_can_be_pickled() -> None:
    matrix, weights = rescap.generate("gaussian", 5) / 3, [1.0, 0, 2, 0, 1]
    linear = System.linear(matrix, weights)
    systems = [
        linear,
        linear.reduce()[0],
        linear.standardized(Input.arma([0.5]), progress=lambda *_: None),
        System.linear(csr_array(matrix), weights).with_scale(0.7).with_noise(0.1),
        System.reservoir(4, "cycle", seed=3).standardized(u, washout=20).with_readout(np.ones(4)),
        System.gray_scott(4, 0.01, cells=12, probes=2, rates=[0.01, 0.02, 0.03, 0.04]),
    ]
    matrix[:], weights[0] = 0, 7  # the systems have their own copies
    for system in systems:
        loaded = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(system))))
        assert repr(loaded) == repr(system)
        np.testing.assert_array_equal(loaded.run(u[:20]), system.run(u[:20]))
    for input in Input.uniform(2, 3, channels=2), Input.arma([0.5], [0.2]), Input.recording(x):
        np.testing.assert_array_equal(pickle.loads(pickle.dumps(input)).sample(9), input.sample(9))
    trials = pickle.loads(pickle.dumps(Input.trials(u, [1000, 3000])))
    assert rescap.memory(trials, x, lags=10, horizon=0, washout=10).rows == 3980


def test_what_holds_a_callback_or_changes_cannot_be_pickled() -> None:
    own = System.from_map(np.add, 1)
    for system in (
        own,
        own.with_noise(1),
        System.reservoir(2).through_bijection(np.sinh, np.arcsinh),
    ):
        with pytest.raises(TypeError, match="holds a callback"):
            pickle.dumps(system)
    with pytest.raises(TypeError, match=r"cannot pickle a rescap\.Filter"):
        pickle.dumps(Filter(own))


@pytest.mark.parametrize("file", sorted(Path(__file__).with_name("stored").glob("*.pickle")))
def test_the_results_of_each_release_open_whole(file: Path) -> None:
    stored = pickle.loads(file.read_bytes())
    assert [result.kind for result, *_ in stored.values()] == ["memory", "memory", "ipc", "targets"]
    for result, fields, terms in stored.values():
        for loaded in result, pickle.loads(pickle.dumps(result)):
            found = dataclasses.asdict(loaded)
            for name, value in fields.items():
                kept = {k: found[name][k] for k in value} if type(value) is dict else found[name]
                np.testing.assert_equal(kept, value)
            assert [(list(factors), value) for factors, value in loaded.terms] == terms
            assert f"{loaded.total:.4f}" in repr(loaded) and loaded.findings == ()
            assert loaded.plot().get_title() and loaded.table()["capacity"]
