"""The IPC of tokens, of a response that varies with time, and of repeated trials."""

import numpy as np
import pytest

import rescap

random = np.random.default_rng(1)


def test_tokens() -> None:
    ids = random.integers(0, 20, 3000)
    states = random.standard_normal((20, 3))[ids]
    assert rescap.ipc(ids, states, basis="categorical").total == pytest.approx(3, abs=1e-3)


def test_time_variant() -> None:
    u = random.uniform(-1, 1, 3000)
    got = rescap.ipc(u, u * np.cos(0.2 * np.pi * np.arange(3000)), time_variant=True)
    assert got.time_variant == pytest.approx(1, abs=0.02)
    assert got.frequencies[got.by_target.values.argmax()] == pytest.approx(0.1, abs=1e-4)
    assert got.signal_to_noise is None


def test_shots() -> None:
    u = np.tile(random.uniform(-1, 1, 2000), 3)
    got = rescap.ipc(u, u + random.uniform(-1, 1, 6000), max_delays=[3])
    assert got.signal_to_noise == pytest.approx([1], abs=0.15)
    assert got.with_shots(9) == pytest.approx(0.9, abs=0.02)
    assert got.time_variant is None
