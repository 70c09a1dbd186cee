"""Traces, which have many samples for each step of their input."""

from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from ._ffi import OUT, Array, call, ffi, lib
from ._input import Input
from ._options import Options, c_options
from ._shapes import Recorded, pair


class Trace(NamedTuple):
    """A recording with one row a step. To measure it, give `hold=1`."""

    series: Array
    states: Array
    """Column j * channels + c is node j of channel c."""
    lengths: tuple[int, ...]
    """The rows of each trial."""
    hold: float
    """Samples in a step; 1 if the recording was not a trace, and is here as it was given."""
    latency: float
    """Samples from the start of a step to the start of its response."""
    nodes: int
    """Values kept of each step and channel."""
    origins: NDArray[np.intp]
    """The sample of the states at which each row starts."""
    note: str


def _borrowed(trace: Any, view: Any) -> Array:
    """An array of the trace, which it keeps alive."""
    data = ffi.gc(view.data, lambda _: trace)
    flat = np.frombuffer(ffi.buffer(data, 8 * view.rows * view.columns))
    strides = 8 * view.row_stride, 8 * view.column_stride
    return np.ndarray((view.rows, view.columns), np.float64, flat, 0, strides)


def fold(input: Input | Recorded, states: Recorded, **options: Unpack[Options]) -> Trace:
    """Folds a trace as `memory` and `ipc` do. `input` is held on a regular grid and as long as the
    states, or has one row for each step."""
    series, states, lengths = pair(input, states)
    arguments = series, states, lengths, None, len(lengths), c_options(options)
    (trace,) = call(lib.rc_trace_fold, OUT, *arguments)
    origins = np.arange(len(series))
    if lib.rc_trace_states(trace):
        series = _borrowed(trace, lib.rc_trace_series(trace))
        states = _borrowed(trace, lib.rc_trace_states(trace))
        count = ffi.new("size_t *")
        lengths = ffi.unpack(lib.rc_trace_lengths(trace, count), count[0])
        first = lib.rc_trace_origins(trace, lib.RC_SIDE_STATES)
        origins = np.frombuffer(ffi.buffer(first[0 : len(states)]), np.intp).copy()
    return Trace(
        series,
        states,
        tuple(lengths),
        lib.rc_trace_hold(trace),
        lib.rc_trace_latency(trace),
        lib.rc_trace_nodes(trace),
        origins,
        ffi.string(lib.rc_trace_note(trace)).decode(),
    )
