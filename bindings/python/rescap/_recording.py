"""Measuring recorded states, whole or as a stream."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._capacity import Capacity, capacity_of, measure
from ._ffi import OUT, Array, Mutable, call, lib
from ._input import Input
from ._options import Options, c_options
from ._shapes import Recorded, channels, is_plain, pair


def _estimate(function: Any, input: Any, states: Any, options: Options) -> Capacity:
    if isinstance(input, Input) and is_plain(states):
        return measure(function, input, channels(states), c_options(options))
    series, states, lengths = pair(input, states)
    return measure(function, Input.trials(series, lengths), states, c_options(options))


def memory(input: Input | Recorded, states: Recorded, **options: Unpack[Options]) -> Capacity:
    """The memory and forecasting capacities (Gonon, Grigoryeva and Ortega 2020) of `states` (rows x
    N), whose row t has seen row t of `input` (rows, or rows x channels).

    Either may be complex, or a list of trials. States of three dimensions are trials x time x
    channels, or time x markers x coordinates, as the input's shape decides. A trace is folded."""
    return _estimate(lib.rc_capacity_memory, input, states, options)


def ipc(input: Input | Recorded, states: Recorded, **options: Unpack[Options]) -> Capacity:
    """The information processing capacity (Dambre et al. 2012), of arrays as for `memory`."""
    return _estimate(lib.rc_capacity_ipc, input, states, options)


def targets(
    targets: Recorded,
    states: Recorded,
    lengths: Sequence[int] | None = None,
    **options: Unpack[Options],
) -> Capacity:
    """The capacity of `states` (rows x N) for each column of `targets` (rows x M), of arrays as for
    `memory`. Trials that are stacked have these `lengths`."""
    series, states, trials = pair(targets, states, None if lengths is None else list(lengths))
    if trials == [len(np.atleast_1d(series))]:
        return measure(lib.rc_capacity_targets, series, states, c_options(options))
    arguments = series, states, trials, len(trials), c_options(options)
    return measure(lib.rc_capacity_trial_targets, *arguments)


def _alone(states: ArrayLike) -> Array:
    """States without an input, which would tell trials from markers."""
    if np.ndim(states) > 2:
        raise ValueError(f"the states have shape {np.shape(states)}, but must be rows x channels")
    return channels(states)


class Whitening(NamedTuple):
    """white = (states - center) @ weights, with as many columns as the states have rank."""

    white: Array
    center: Array
    weights: Array


def whiten(states: ArrayLike, **options: Unpack[Options]) -> Whitening:
    """Gives `states` (rows x N) zero mean and unit covariance."""
    states = _alone(states)
    rows, count, *_ = *states.shape, 1, 1
    white, center, weights = np.empty((rows, count)), np.empty(count), np.empty((count, count))
    (rank,) = call(lib.rc_states_whiten, states, OUT, white, center, weights, c_options(options))
    return Whitening(white[:, :rank], center, weights[:, :rank])


def rank(states: ArrayLike, tolerance: float = 0, **options: Unpack[Options]) -> int:
    """Counts the singular values above `tolerance` (0 stands for 1e-6) times the largest."""
    return int(*call(lib.rc_states_rank, _alone(states), tolerance, OUT, c_options(options)))


class Accumulator(Mutable):
    """Capacities of a stream too long to store. One thread at a time may use it."""

    @classmethod
    def memory(cls, states: int, *, channels: int = 1, **options: Unpack[Options]) -> Self:
        """Starts a memory estimate. The options must give `lags`."""
        return cls._make(lib.rc_accumulator_memory, channels, states, c_options(options))

    @classmethod
    def ipc(cls, states: int, *, channels: int = 1, **options: Unpack[Options]) -> Self:
        """Starts an IPC estimate. The options must give `max_delays`."""
        return cls._make(lib.rc_accumulator_ipc, channels, states, c_options(options))

    def push(self, series: ArrayLike, states: ArrayLike) -> None:
        """Adds the next rows of the input (rows x channels) and of the states (rows x N)."""
        with self._alone():
            call(lib.rc_accumulator_push, self, channels(series), channels(states))

    def merge(self, trial: "Accumulator") -> None:
        """Adds all that `trial` has seen, as separate trials."""
        with self._alone(), trial._alone():
            call(lib.rc_accumulator_merge, self, trial)

    def read(self) -> Capacity:
        """The capacities of the rows so far."""
        with self._alone():
            return capacity_of(*call(lib.rc_accumulator_read, self, OUT))
