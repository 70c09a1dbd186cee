"""Recordings in the shapes that users hold, traces, and what their examination finds."""

import gc
import pickle

import matplotlib
import numpy as np
import pytest

import rescap
from rescap import Input

matplotlib.use("agg")

rng = np.random.default_rng(0)
u = rng.uniform(-1, 1, 2000)
x = np.stack([np.roll(u, lag) for lag in range(4)], 1) @ rng.standard_normal((4, 4))
noisy = x + 0.1 * rng.standard_normal(x.shape)


def curve(input: object, states: object) -> list[float]:
    return rescap.memory(input, states, lags=6).memory.tolist()


def test_lists_of_trials() -> None:
    expected = curve(Input.trials(u, [800, 1200]), noisy)
    assert expected != curve(u, noisy)
    inputs, states = np.split(u, [800]), np.split(noisy, [800])
    assert curve(inputs, states) == curve(u, states) == curve(inputs, noisy) == expected
    assert curve([part.tolist() for part in inputs], [part.tolist() for part in states]) == expected
    assert curve(Input.trials(u, [800, 1200]), tuple(states)) == expected
    assert curve(np.split(u, 2), np.split(u, 2)) == curve(Input.trials(u, [1000, 1000]), u)
    assert curve(u, [noisy, x]) == curve([u, u], [noisy, x])


def test_a_list_of_rows_is_still_a_matrix() -> None:
    wide = np.c_[noisy, rng.standard_normal((2000, 16))]
    assert curve(list(u), list(wide)) == curve(u, wide)


def test_three_dimensions_are_trials_or_markers() -> None:
    trials, deep = curve(Input.trials(u, [500] * 4), noisy), noisy.reshape(4, 500, 4)
    for input in u.reshape(4, 500, 1), u.reshape(4, 500), u, Input.recording(u), np.split(u, 4):
        assert curve(input, deep) == trials
    assert curve(u.reshape(4, 500, 1), noisy) == trials
    markers = noisy.reshape(2000, 2, 2)
    assert curve(u, markers) == curve(u[:, None], markers) == curve(u, noisy)
    assert curve(np.split(u, 4), markers.reshape(4, 500, 2, 2)) == trials


def test_complex_states_are_their_two_parts() -> None:
    field = noisy[:, ::2] + 1j * noisy[:, 1::2]
    assert curve(u, field) == curve(u, np.asfortranarray(field)) == curve(u, noisy)
    assert curve(u, field[:, 0]) == curve(u, noisy[:, :2])
    assert curve(u, field.reshape(4, 500, 2)) == curve(u, noisy.reshape(4, 500, 4))
    assert rescap.rank(field.astype(np.complex64)) == 4
    assert rescap.whiten(field).white.shape == (2000, 4)


def test_shapes_that_do_not_fit_are_refused() -> None:
    for input, states, words in (
        (np.split(u, [800]), np.split(x, [900]), "trial 0 has 800 rows of the input and 900"),
        (np.split(u, 2), np.split(x, 4), "the input has 2 trials and the states 4"),
        (u, [x[:800], x[800:, :3]], "trial 1 of the states has shape"),
        (u[:40], x[:1600].reshape(40, 40, 4), "either of two axes may be time"),
        (u[:7], x.reshape(4, 500, 4), "states have 4 rows and the input 7"),
    ):
        with pytest.raises(ValueError, match=words):
            curve(input, states)
    with pytest.raises(ValueError, match="must be rows x channels"):
        rescap.rank(x.reshape(4, 500, 4))


def test_supplied_targets_take_trials() -> None:
    listed = rescap.targets(np.split(u, 4), np.split(noisy, 4), washout=10)
    stacked = rescap.targets(u, noisy, [500] * 4, washout=10)
    assert (listed.kind, listed.rows, listed.total) == ("targets", 1960, stacked.total)


def test_a_trace_folds_into_the_rows_that_made_it() -> None:
    held, trace = np.repeat(u, 8), np.roll(np.repeat(x, 8, axis=0), 21, axis=0)
    for input in held, u:
        folded = rescap.fold(input, trace, nodes=2)
        assert (folded.hold, folded.latency, folded.nodes, folded.lengths) == (8, 21, 2, (1997,))
        series, states, origins = folded.series, folded.states, folded.origins
        del folded
        gc.collect()
        np.testing.assert_array_equal(series[:, 0], u[:1997])
        np.testing.assert_array_equal(states, np.tile(x[:1997], 2))
        np.testing.assert_array_equal(origins, 21 + 8 * np.arange(1997))
    plain = rescap.fold(u, x)
    assert plain.hold == 1 and plain.states is x and plain.lengths == (2000,)


def test_traces_may_outlast_their_symbols_by_different_times() -> None:
    traces = [np.repeat(part, 8, axis=0) for part in np.split(noisy, 2)]
    traces = [np.r_[traces[0], np.zeros((333, 4))], np.r_[traces[1], np.zeros((50, 4))]]
    folded = rescap.fold(np.split(u, 2), traces, nodes=1)
    assert (folded.hold, folded.lengths) == (8, (1000, 1000))
    np.testing.assert_array_equal(folded.states, noisy)


def test_findings_are_data() -> None:
    faulty = noisy.copy()
    faulty[700, 2], faulty[1500:1503, 1] = 1000, np.nan
    found = {finding.kind: finding for finding in rescap.memory(u, faulty).findings}
    assert found["glitch"] == ("glitch", "states", range(700, 701), 2, 1000)
    assert found["missing"][1:4] == ("states", range(1500, 1503), 1)
    with pytest.raises(rescap.Error, match="slip") as caught:
        rescap.memory(u, np.r_[noisy[:1001], noisy[1000:-1]])
    slip = pickle.loads(pickle.dumps(caught.value)).finding
    assert (slip.kind, slip.value) == ("slip", 1) and abs(slip.rows.start - 1000) < 10
    with pytest.raises(rescap.Error) as caught:
        rescap.memory(u, x[:5])
    assert caught.value.finding is None


def test_stretches_trials_and_inputs_have_their_curves() -> None:
    fading = np.r_[x[:1000], x[1000:] * [1, 1, 0, 0]] + 1e-3 * rng.standard_normal(x.shape)
    result = rescap.memory(u, fading)
    assert "drift" in result.limits and "\nStretches " in repr(result)
    np.testing.assert_allclose(result.by_block[[0, -1]], [4, 2], atol=0.2)
    (inset,) = result.plot().child_axes
    np.testing.assert_array_equal(inset.lines[0].get_ydata(), result.by_block)
    result = rescap.memory(np.split(u, 2), [x[:1000], x[1000:] + 5])
    np.testing.assert_allclose(result.by_trial, [4, 4], atol=0.2)
    alone = rescap.memory(np.c_[rng.uniform(-1, 1, 2000), u], x, lags=4).memory.by_input
    np.testing.assert_allclose(alone, [[0] * 5, [1, 1, 1, 1, 0]], atol=0.02)


def test_an_estimate_folds_a_trace() -> None:
    result = rescap.memory(np.repeat(u, 4), noisy.ravel(), lags=6)
    assert (result.hold, result.latency, result.nodes) == (4, 0, 4)
    assert result.memory.tolist() == pytest.approx(curve(u, noisy), abs=1e-12)
