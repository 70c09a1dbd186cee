"""The tour of bindings/c/tour.c, whose output the variable RESCAP_TOUR names."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.sparse import csc_array

import rescap
from rescap import Accumulator, Capacity, Curve, Filter, Input, System
from rescap._capacity import _CURVES
from rescap._ffi import constants


def numbers(value: object) -> Iterator[float]:
    if isinstance(value, Capacity):
        yield from numbers([getattr(value, name) for name, _ in _CURVES.values()])
        yield from numbers([getattr(value, name) for name in constants("rc_figure")])
        yield sum(constants("rc_limit")[name] for name in value.limits)
        yield from numbers([term.factors for term in value.terms])
        yield constants("rc_kind")[value.kind]
        for kind, side, rows, channel, size in value.findings:
            yield from (constants("rc_fault")[kind], constants("rc_side")[side])
            yield from numbers([rows.start, rows.stop, -1 if channel is None else channel, size])
    elif isinstance(value, Curve):
        yield from numbers([value.total, value.error, value.values, value.errors])
        yield from numbers([value.low, value.high, value.by_input])
    elif isinstance(value, list | tuple | np.ndarray):
        for part in value:
            yield from numbers(part)
    elif value is not None and not np.isnan(value):
        yield float(value)


def tour() -> Iterator[tuple[str, object]]:
    a, c = np.array([[0.5, 0.25, 0], [0, -0.3, 0], [0, 0, 0.7]]), [1, 2, 0]
    white, arma = Input.uniform(-1, 2), Input.arma([0.5, 0.2], [0.3], 0.4)
    linear = System.linear(a, c)
    network = System.reservoir(6, "gaussian", radius=0.8, input_scale=0.4, seed=2)
    u = white.sample(2000, seed=1)
    x, start = network.run(u), u[:3]

    yield "gaussian", Input.gaussian(1, 3, channels=2).sample(3, seed=4)
    many = Input.recording(x)
    analysis = many.autocovariance(3, channel=1), many.spectrum(start, channel=2)
    yield "recording", (analysis, many.rows, many.channels)
    yield "bounds", Input.covariance([2, 0.5]).bounds(5)

    yield "trials", (result := rescap.memory(Input.trials(u, [800, 1200]), x))
    yield "readout", result.readout(2)
    held_out = dict(estimator="held_out", ridge=0.01, test_share=0.3)
    yield "held_out", rescap.memory(u, x, lags=9, horizon=2, washout=20, **held_out)
    yield "search", rescap.ipc(u, x, budget=300, threads=1)
    window = dict(max_delays=[9, 2, 4], basis="legendre", center=0.5, scale=1.5)
    test = dict(significance="surrogates", level=0.1, seed=5)
    yield "window", rescap.ipc(u, x, definition="uncentred", precision="double", **window, **test)
    stream = Accumulator.ipc(6, **window)
    stream.push(u, x)
    yield "stream_ipc", stream.read()
    stream, trial = Accumulator.memory(6, lags=7), Accumulator.memory(6, lags=7)
    trial.push(u, x)
    stream.merge(trial)
    yield "stream_memory", stream.read()
    yield "targets", rescap.targets(u, x)
    w = rescap.whiten(x)
    yield "whiten", (w.white.shape[1], w.white[0], w.center, w.weights[0])
    yield "rank", rescap.rank(x, 0.5)
    yield "trial_targets", rescap.targets(u, x, [800, 1200], washout=30)
    faulty = x.copy()
    faulty[700, 2] = 1000
    yield "faulty", rescap.memory(u, faulty, repeats="none")
    yield "unrepaired", rescap.memory(u, faulty, repairs="none", period=2000, lags=9)
    trace = rescap.fold(u, x.ravel(), hold=6, latency=7, nodes=3)
    yield "trace", (trace.hold, trace.latency, trace.nodes, trace.lengths)
    yield "folded", (trace.origins[1], trace.series[1], trace.states[1])

    yield "generate", rescap.generate("sparse", 3, 4, density=0.5, seed=7)
    yield "matrices", System.linear(csc_array(a), c).with_scale(0.8, "singular_value").matrices()
    yield "neurons", linear.with_neurons("sigmoid", leak=0.6, bias=start).run(start)
    mixed = System.from_map(lambda x, z: [x[1] / 2 + z[0], x[2], x[0] / 4], 3, initial=c)
    yield "callback", mixed.run(start)
    grid = System.gray_scott(4, 0.01, cells=12, probes=2, rates=[0.01, 0.02, 0.03, 0.04], seed=3)
    yield "gray_scott", grid.run(start)
    yield "logistic", System.logistic(2.5, 0.1).run(start)
    node = dict(feedback=0.8, input_scale=0.4, phase=0.2, separation=0.7, seed=6)
    yield "time_delay", System.time_delay(4, "mackey_glass", **node).run(start)
    yield "design", System.design(4, 2, radius=0.5).run(start)
    yield "affine", linear.through_affine(a, start).run(start)
    yield "standardized", network.standardized(white).run(start)
    doubled = linear.through_bijection(lambda x: 2 * x, lambda x: x / 2)
    yield "bijection", doubled.run(start)
    yield "morphism", linear.test_morphism(doubled, lambda x: x / 2, start)

    filter = Filter(linear.with_noise(0.1).with_readout(a.flat[:6].reshape(3, 2), c[:2]), seed=8)
    filter.reset(start)
    yield "step", filter.step(1)
    yield "filter", filter.run(start)

    yield "system_memory", network.memory(arma, samples=1500)
    yield "system_ipc", network.ipc(white, samples=1500)
    yield "lyapunov", network.lyapunov(white, samples=1500)
    holds, evidence, rate = network.echo_state(white, samples=1500)
    yield "echo_state", (holds, constants("rc_evidence")[evidence], rate)
    yield "kernel_ranks", network.kernel_ranks(white, shared=20, tolerance=0.01)

    yield "exact", linear.exact(arma)
    rank, margin, [(pole, cause)] = linear.controllability()
    yield "controllability", (rank, margin, 1, pole.real, pole.imag, constants("rc_miss")[cause])
    yield "kalman", (linear.exact_rank(), linear.controllability_matrix())
    reduced, basis = linear.reduce()
    yield "reduced", (reduced.run(start), basis)
    yield "covariance", linear.covariance(arma)
    yield "vectors", linear.memory_vectors(arma, past=4, future=1)


def test_the_numbers_are_those_of_c() -> None:
    lines = map(str.split, Path(os.environ["RESCAP_TOUR"]).read_text().strip().splitlines())
    expected = {name: list(map(float, values)) for name, *values in lines}
    assert {name: list(numbers(value)) for name, value in tour()} == expected
