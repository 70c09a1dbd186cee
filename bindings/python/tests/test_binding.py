"""What the binding itself promises: arrays, errors, callbacks, lifetimes and threads."""

import copy
import dataclasses
import gc
import pickle
import re
import runpy
import signal
import threading
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NoReturn, get_args

import matplotlib
import numpy as np
import pytest

import rescap
from rescap import Filter, Input, System, _ffi, _options, _system

matplotlib.use("agg")

ROOT = Path(__file__).parents[3]
u = Input.uniform().sample(4000)
x = System.reservoir(8).run(u)
ENDLESS = dict(max_delays=[50] * 4, significance="surrogates", level=1e-4)


class Boom(Exception):
    pass


def boom(*_: object) -> NoReturn:
    raise Boom


def curve(states: object) -> np.ndarray:
    return rescap.memory(u, states, lags=10).memory.values


@pytest.mark.parametrize(
    "states",
    [x, np.asfortranarray(x), x[::-1, ::-1].copy()[::-1, ::-1], np.repeat(x, 3, axis=1)[:, ::3]],
)
def test_doubles_pass_without_a_copy(states: np.ndarray) -> None:
    expected = curve(x)
    tracemalloc.start()
    found = curve(states)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < x.nbytes / 4
    np.testing.assert_array_equal(found, expected)


def test_other_arrays_are_converted() -> None:
    counts = np.round(1000 * x)
    packed = np.zeros(x.shape, [("flag", "u1"), ("value", "f8")])
    packed["value"] = counts
    for states in counts.tolist(), packed["value"], *map(counts.astype, ["f4", "i2", ">f8"]):
        np.testing.assert_array_equal(curve(states), curve(counts))


def test_what_is_not_a_real_matrix_is_refused() -> None:
    with pytest.raises(TypeError, match="complex"):
        System.reservoir(3).run(u + 1j)
    with pytest.raises(ValueError, match="a vector or a matrix"):
        System.reservoir(3).run(u[:, :, None])
    with pytest.raises(rescap.Error, match="NaN"):
        rescap.whiten(np.ma.masked_greater(x, 0.3))
    with pytest.raises(ValueError, match="has 2 values, but must have 1"):
        Filter(System.reservoir(3)).step([1, 2])


def test_errors_are_exceptions() -> None:
    bad = x.copy()
    bad[7, 3] = np.nan
    with pytest.raises(rescap.Error, match="row 7, column 3") as caught:
        rescap.whiten(bad)
    assert pickle.loads(pickle.dumps(caught.value)).status == "data"
    with pytest.raises(TypeError, match="unknown option 'lag'"):
        rescap.memory(u, x, lag=3)
    with pytest.raises(TypeError, match=r"samples=10000\.0: .*integer"):
        System.reservoir(3).memory(samples=1e4)
    with pytest.raises(ValueError, match="cannot be negative: -1"):
        rescap.memory(u, x, lags=-1)
    with pytest.raises(ValueError, match="choose from corrected, raw, held_out"):
        rescap.memory(u, x, estimator="best")


def test_a_keyword_that_has_no_effect_raises() -> None:
    network = System.reservoir(3)
    for job, words in (
        (lambda: rescap.memory(u, x, max_delays=[3]), "max_delays has no effect on this call"),
        (lambda: rescap.memory(u, x, samples=100), "samples has no effect on this call"),
        (lambda: rescap.ipc(u, x, lags=3), "lags has no effect on this call"),
        (lambda: rescap.whiten(x, washout=3), "washout has no effect on this call"),
        (lambda: System.design(3, 2).exact(samples=9), "samples has no effect on this call"),
        (lambda: rescap.memory(u, x, ridge=0.1), 'ridge has no effect without estimator="held_'),
        (lambda: rescap.ipc(u, x, estimator="raw", level=0.1), "level has no effect with estim"),
        (lambda: rescap.ipc(u, x, max_delays=[3], budget=9), "budget has no effect with max_del"),
        (lambda: rescap.ipc(u, x, center=1), "center has no effect without scale"),
        (lambda: rescap.ipc(u, x, seed=1), "seed has no effect without significance"),
        (lambda: rescap.memory(u, x, hold=1, nodes=2), "nodes has no effect with hold=1"),
        (lambda: network.memory(u, samples=100), "samples has no effect with a recorded input"),
    ):
        with pytest.raises(TypeError, match=words):
            job()
    assert rescap.rank(x, threads=1, lags=None) == 8


def test_each_keyword_is_heeded_by_some_call() -> None:
    assert all(hasattr(_ffi.lib, function) for function in _options._HEEDED)
    heeded = {"threads", "progress", *" ".join(_options._HEEDED.values()).split()}
    assert heeded == rescap.Options.__optional_keys__


def test_the_literal_types_list_the_c_enums() -> None:
    options = rescap.Options.__annotations__
    literals = {
        "activation": _system.Activation,
        "generator": _system.Generator,
        "scale": System.with_scale.__annotations__["measure"],
        "evidence": rescap.EchoState.__annotations__["evidence"],
    }
    for name in (
        "estimator",
        "basis",
        "significance",
        "definition",
        "precision",
        "repairs",
        "repeats",
    ):
        literals[name] = get_args(options[name])[0]
    for name, literal in literals.items():
        assert get_args(literal) == tuple(_ffi.constants(f"rc_{name}"))


def test_what_a_callback_raises_reaches_the_caller() -> None:
    network = System.reservoir(3)
    for job in (
        lambda: System.from_map(boom, 2).memory(),
        lambda: network.through_bijection(boom, boom).run(u),
        lambda: network.test_morphism(network, boom, u),
        lambda: rescap.ipc(u, x, progress=boom),
    ):
        with pytest.raises(Boom):
            job()
    with pytest.raises(ValueError, match="has 1 values, but must have 2"):
        System.from_map(lambda x, z: z, 2).run(u)
    with pytest.raises(rescap.Error):  # nothing is left over from the failures above
        curve(x[:5])


def test_progress_is_heard_and_its_result_ignored() -> None:
    heard = []
    rescap.ipc(u, x, max_delays=[9, 5], progress=lambda *report: heard.append(report) or True)
    assert heard and all(stage and 0 <= fraction <= 1 for stage, fraction in heard)


def test_ctrl_c_cancels_while_other_threads_run() -> None:
    """The timer's thread can send its signal only if the call has released the GIL."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    main = threading.main_thread().ident
    for delay in 0.01, 0.05, 0.15:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(delay, signal.pthread_kill, [main, signal.SIGINT]).start()
            rescap.ipc(u, x, **ENDLESS)


def test_a_map_lives_exactly_as_long_as_what_needs_it() -> None:
    def leaky(x: np.ndarray, z: np.ndarray) -> np.ndarray:
        return x / 2 + z

    alive = weakref.ref(leaky)
    filter = Filter(System.from_map(leaky, 1).with_readout([3]))
    del leaky
    gc.collect()
    assert filter.run([1, 1]).outputs.tolist() == [[3], [4.5]]
    del filter
    assert alive() is None


def test_handles_free_themselves() -> None:
    resource = pytest.importorskip("resource")
    series = np.ones(1_000_000)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    for _ in range(100):
        Input.recording(series)
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < 2 * before


def test_threads_share_systems_but_not_filters() -> None:
    network = System.reservoir(8)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: network.memory().total, range(8))) == {network.memory().total}
    filter = Filter(System.from_map(lambda x, z: filter.step(z).states, 1))
    with pytest.raises(RuntimeError, match="already in use"):
        filter.step(0)


def test_a_result_is_readable_and_can_be_pickled() -> None:
    result = rescap.ipc(u, x, max_delays=[9, 2, 4])
    assert re.match(r"IPC .*\d\.\d+ ± .*\nDegree 1 .*Rank +8 of 8 states", repr(result), re.S)
    loaded = pickle.loads(pickle.dumps(result))
    assert (repr(loaded), loaded.terms, loaded.memory) == (repr(result), result.terms, None)
    with pytest.raises(ValueError, match="loses its readouts"):
        loaded.readout(0)
    assert dataclasses.asdict(result)["by_degree"]["total"] == result.total


def test_copies_share_only_what_never_changes() -> None:
    network = System.reservoir(3)
    for duplicate in copy.copy, copy.deepcopy:
        assert duplicate(network) is network
        with pytest.raises(TypeError, match=r"cannot copy a rescap\.Filter"):
            duplicate(Filter(network))


def test_plots_show_the_result() -> None:
    result = rescap.memory(u, x, lags=10)
    np.testing.assert_array_equal(result.plot().lines[0].get_ydata(), result.memory.values)
    noise = Input.gaussian(channels=3).sample(4000, seed=1)
    for result in (
        rescap.ipc(u, x + 1, max_delays=[9, 2, 4], definition="uncentred"),
        rescap.ipc(u, noise, max_delays=[1], level=1e-9),
        rescap.targets(u, x),
    ):
        heights = [bar.get_height() for bar in result.plot().patches]
        assert sum(heights) == pytest.approx(result.total)


def test_the_manual_and_the_example(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "doc/python.md").read_text(), re.S)
    assert blocks
    exec("\n".join(blocks), {})
    example = runpy.run_path(str(ROOT / "bindings/python/examples/measure_reservoirpy.py"))
    assert 0 < example["memory"].total < example["ipc"].total < example["ipc"].rank + 0.5
