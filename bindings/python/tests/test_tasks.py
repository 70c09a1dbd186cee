"""Tasks, the worth of channels, and comparisons."""

import pickle

import numpy as np
import pytest

import rescap


def delay_line(noise: float, seed: int = 0, rows: int = 4000) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(seed)
    u = rng.standard_normal(rows)
    return u, np.c_[u, np.roll(u, 1), np.roll(u, 1)] + noise * rng.standard_normal((rows, 3))


def test_named_tasks() -> None:
    u, x = delay_line(1)
    scores = rescap.task(["recall:0-1", "parity:1"], u, x, folds=4)
    assert [score.name for score in scores] == ["recall:0", "recall:1", "parity:1"]
    assert [scores[0].test, scores["recall:1"].test] == pytest.approx([1 / 2, 1 / 3], abs=0.03)
    assert scores[0].baseline < 1e-12
    assert scores[0].error_rate is None
    assert scores[2].error_rate == pytest.approx(0.25, abs=0.04)
    assert "recall:1  NMSE 0.3" in repr(pickle.loads(pickle.dumps(scores)))
    assert len(scores[0].plot().lines) == 2
    with pytest.raises(rescap.Error, match="no task 'xor'"):
        rescap.task("xor", u, x)
    with pytest.raises(TypeError, match="test_share has no effect with folds"):
        rescap.task("narma2", u, x, folds=2, test_share=0.5)


def test_own_targets_in_trials_are_ridge_regression() -> None:
    u, x = delay_line(0.5)
    y = np.roll(u, 1) + 3
    trials = np.split(y, 4), np.split(x, 4)
    (score,) = rescap.own_task(*trials, input=np.split(u, 4), test_trials=1, penalty=50)
    z = (x - x[:3000].mean(0)) / x[:3000].std(0)
    weights = np.linalg.solve(z[:3000].T @ z[:3000] + 50 * np.eye(3), z[:3000].T @ y[:3000])
    assert score.prediction == pytest.approx(z @ weights + y[:3000].mean())
    assert score.prediction == pytest.approx(x @ score.readout.weights + score.readout.offset)
    assert score.tested.tolist() == [0] * 3000 + [1] * 1000
    assert score.baseline < 0.01
    assert rescap.own_task(y, x, test_share=0.5)[0].baseline is None


def test_channels() -> None:
    u, x = delay_line(1)
    assert rescap.memory(u, x).channels is None
    channels = rescap.memory(u, x, by_channel=True).channels
    assert channels.alone == pytest.approx([0.5] * 3, abs=0.04)
    assert channels.lost == pytest.approx([1 / 2, 1 / 6, 1 / 6], abs=0.04)
    assert channels.best == pytest.approx([1 / 2, 1, 7 / 6], abs=0.06)
    assert 0 in channels.order[:2]


def test_comparisons() -> None:
    clean, noisy = delay_line(0.01), delay_line(1, seed=1)
    total, points = rescap.compare(rescap.memory(*clean), rescap.memory(*noisy))
    assert total.low < total.value < total.high
    assert [total.value, points[1].value] == pytest.approx([5 / 6, 1 / 3], abs=0.05)
    total, (point,) = rescap.compare(*(rescap.task("recall:0", *each) for each in (clean, noisy)))
    assert total is None
    assert point.value == pytest.approx(-0.5, abs=0.08)
    with pytest.raises(rescap.Error, match="different things"):
        rescap.compare(rescap.memory(*clean), rescap.ipc(*clean))


def test_the_map_of_an_ipc() -> None:
    u, _ = delay_line(0)
    (image,) = rescap.ipc(u, np.c_[u, u * np.roll(u, 2)]).plot_map().images
    cells = image.get_array().filled(0)
    assert [cells[0, 0], cells[1, 2], cells.sum()] == pytest.approx([1, 1, 2], abs=0.02)
