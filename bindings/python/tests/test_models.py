"""Linear models: complex, in continuous time, observed, and rounded."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

from rescap import Input, System

POLES = np.array([0.5 + 0.5j, -0.25 + 0.75j])
IMPULSE = np.eye(4)[0]


def test_complex_states_are_pairs_of_real_ones() -> None:
    weights = np.array([1, 2j])
    for system in System.diagonal(POLES, weights), System.linear(np.diag(POLES), weights):
        states = pickle.loads(pickle.dumps(system)).run(IMPULSE)
        assert_allclose(states.view(complex), weights * POLES ** np.arange(4)[:, None])
    assert System.diagonal([0.5, 0.25], [1, 1]).states == 2


def test_a_step_and_leaks_follow_their_formulas() -> None:
    flow = System.diagonal([-1, -2], [1, 1])
    assert_allclose(np.diag(flow.with_step(0.5).matrices()[0]), np.exp([-0.5, -1]))
    assert_allclose(np.diag(flow.with_step(0.5, "bilinear").matrices()[0]), [0.6, 1 / 3])
    leaky = flow.with_neurons("tanh", leak=[0.5, 0.25])
    assert_allclose(leaky.run([1.0])[0], np.tanh(1) * np.array([0.5, 0.25]))


def test_noise_and_observation_take_their_share() -> None:
    system, white = System.diagonal([0, 0], np.eye(2)), Input.gaussian(channels=2)
    for noisy in system.with_noise([1, 3]), system.with_noise(covariance=np.diag([1, 9])):
        assert_allclose(noisy.exact(white).memory.total, 1 / 2 + 1 / 10)
        assert_allclose(noisy.fisher().memory.total, 1 + 1 / 9)
    for seen in system.observed([[0, 1]], noise=2), system.observed_at(np.array([1]), noise=2):
        assert_allclose(pickle.loads(pickle.dumps(seen)).exact(white).memory.total, 1 / 5)
    with pytest.raises(TypeError, match="either"):
        system.with_noise()
    with pytest.raises(ValueError, match="negative"):
        system.observed_at([-1])


def test_a_rounded_model_has_an_interval() -> None:
    left, right, weights = np.random.default_rng(0).standard_normal((3, 10))
    system = System.linear(np.outer(left, right).astype(np.float32), weights)
    found = pickle.loads(pickle.dumps(system.controllability()))
    rank, _, missed = found
    assert (rank, len(missed), found.low, found.high, found.resolution) == (2, 8, 2, 10, 2**-24)
    assert "low=2" in repr(found)
    assert system.controllability(resolution=1e-16).rank == 10
