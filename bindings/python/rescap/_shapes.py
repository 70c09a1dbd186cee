"""Recordings as users hold them: lists of trials, three dimensions, complex numbers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._ffi import Array, floats
from ._input import Input

Recorded = ArrayLike | Sequence[ArrayLike]

_FEWEST_TRIAL_STEPS = 10  # a shorter axis is not time
_LEAST_HOLD = 1.5  # with fewer rows of the states for each of the input, the lengths are a mistake


class Paired(NamedTuple):
    """Trials one below the other. Those of the states are as long, or longer in proportion."""

    series: Array
    states: Array
    lengths: list[int]


def channels(values: ArrayLike) -> Array:
    """A row for each step: further axes are channels, and a complex channel is its two parts."""
    array = np.asanyarray(values)
    if array.dtype.kind == "c":
        if isinstance(array, np.ma.MaskedArray):
            array = array.filled(complex(np.nan, np.nan))
        array = np.asarray(array, np.complex128)[..., None].view(np.float64)
    array = floats(array)
    return array.reshape(len(array), -1) if array.ndim > 2 and array.size else array


def _listed_trials(values: Any) -> list[Any] | None:
    """A list is the rows of one matrix if that has more rows than columns, as it must."""
    ragged = isinstance(values, np.ndarray) and values.dtype == object and values.ndim == 1
    if not (ragged or isinstance(values, list | tuple)) or not len(values):
        return None
    shape = np.shape(values[0])
    if not shape or (len(shape) == 1 and shape[0] < _FEWEST_TRIAL_STEPS):
        return None
    if len(shape) == 1 and shape[0] < len(values) and all(len(v) == shape[0] for v in values):
        return None
    return list(values)


def _has_trials_first(series: tuple[int, ...], states: tuple[int, ...]) -> bool:
    """Whether states of three dimensions are trials x time x channels, by the input's shape."""
    trials, steps = states[:2]
    if len(series) > 2:
        return series[0] == trials and series[1] >= _FEWEST_TRIAL_STEPS
    if series[0] != trials:
        return series[0] in (steps, trials * steps)
    if len(series) == 2 and series[1] >= _FEWEST_TRIAL_STEPS:
        return series[1] == steps or trials < series[1] < steps
    if trials == steps:
        raise ValueError(
            f"the input has shape {series} and the states {states}, so either of two axes may be "
            "time: give a list of trials, or one column for each channel"
        )
    return False


def _stacked(trials: Any, name: str) -> Array:
    if isinstance(trials, np.ndarray):
        return channels(trials.reshape(-1, *trials.shape[2:]))
    parts = [channels(trial) for trial in trials]
    parts = [part[:, None] if part.ndim == 1 else part for part in parts]
    for k, part in enumerate(parts):
        if part.shape[1:] != parts[0].shape[1:]:
            raise ValueError(
                f"trial {k} of the {name} has shape {part.shape}, but trial 0 has {parts[0].shape}"
            )
    return np.concatenate(parts)


def _in_proportion(states: Array, own: list[int], lengths: list[int]) -> Array:
    """Traces that outlast their symbols by different times are filled up with missing values."""
    if len(own) != len(lengths):
        raise ValueError(f"the input has {len(lengths)} trials and the states {len(own)}")
    pairs = list(zip(own, lengths, strict=True))
    if 0 in lengths or all(rows * lengths[0] == steps * own[0] for rows, steps in pairs):
        return states
    for k, (rows, steps) in enumerate(pairs):
        if rows < _LEAST_HOLD * steps and rows != steps:
            raise ValueError(f"trial {k} has {steps} rows of the input and {rows} of the states")
    if any(rows == steps for rows, steps in pairs):
        raise ValueError(f"the trials have {lengths} rows of the input and {own} of the states")
    hold = max(-(-rows // steps) for rows, steps in pairs)
    filled = np.full((hold * sum(lengths), *states.shape[1:]), np.nan)
    starts = hold * np.cumsum([0, *lengths[:-1]])
    for start, trial in zip(starts, np.split(states, np.cumsum(own[:-1])), strict=True):
        filled[start : start + len(trial)] = trial
    return filled


def is_plain(states: Any) -> bool:
    """Whether the states are one array that needs no input to tell its axes."""
    return _listed_trials(states) is None and np.ndim(states) <= 2


def pair(series: Any, states: Any, lengths: Sequence[int] | None = None) -> Paired:
    """`series` may be a recorded `Input`. `lengths` are those of its trials, if it is stacked."""
    if isinstance(series, Input):
        series, lengths = series._recorded()
    series_trials, state_trials = _listed_trials(series), _listed_trials(states)
    if series_trials is None:
        series = np.asanyarray(series)
    if state_trials is None:
        states = np.asanyarray(states)
        if states.ndim > 2 and (
            series_trials or (series.ndim and _has_trials_first(series.shape, states.shape))
        ):
            state_trials = states
    if series_trials is None and series.ndim > 1:
        if state_trials is None:
            split = series.ndim > 2 and len(series) != len(states)
        else:
            split = len(series) == len(state_trials)
        series_trials = series if split else None
    if series_trials is None:
        series = channels(series)
    else:
        series, lengths = _stacked(series_trials, "input"), [len(t) for t in series_trials]
    if state_trials is None:
        return Paired(series, channels(states), list(lengths or series.shape[:1] or [1]))
    own = [len(trial) for trial in state_trials]
    if lengths is None and len(series) == sum(own):
        lengths = own
    elif lengths is None:  # one stimulus, played in each trial
        lengths = [len(series)] * len(own)
        series = np.concatenate([series] * len(own))
    stacked = _stacked(state_trials, "states")
    return Paired(series, _in_proportion(stacked, own, list(lengths)), list(lengths))
