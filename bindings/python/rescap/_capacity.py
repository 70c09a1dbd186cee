"""A result, copied into plain Python values."""

from dataclasses import dataclass, field
from functools import cached_property
from math import isnan
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ._ffi import OUT, Array, call, constants, copied, ffi, lib

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class Curve:
    """Capacities `values` at the lags, degrees or delays `index`, and their total. The errors are
    standard errors, or error estimates if the result is exact; None if there are none."""

    total: float
    error: float | None
    index: range
    values: Array = field(repr=False)
    errors: Array | None = field(repr=False)

    def __str__(self) -> str:
        return f"{self.total:.4f}" + ("" if self.error is None else f" ± {self.error:.2g}")


class Factor(NamedTuple):
    """The polynomial of this degree in z[t - delay, channel]."""

    channel: int
    delay: int
    degree: int


class Term(NamedTuple):
    """An IPC target, the product of its factors. The uncentred definition's constant has none."""

    factors: tuple[Factor, ...]
    capacity: float


class Readout(NamedTuple):
    """states @ weights + offset."""

    weights: Array
    offset: float


@dataclass(frozen=True, eq=False, repr=False)
class Capacity:
    """A result. What does not apply to it is None. It can be pickled, without its readouts."""

    memory: Curve | None
    """By lag, from 0."""
    forecast: Curve | None
    """By lag, from 1."""
    by_target: Curve | None
    """By entry of `terms`, or by column of supplied targets."""
    by_degree: Curve | None
    by_delay: Curve | None
    """By a target's longest delay."""
    by_variables: Curve | None
    """By the number of factors in a target."""

    rank: int
    """Independent directions in the states."""
    states: int
    rows: int | None
    """Rows used."""
    washout: int | None
    targets: int | None
    """Targets evaluated."""
    condition: float | None
    """Of the scaled states."""
    floor: float | None
    """The mean raw capacity of a target unrelated to the states."""
    chance: float | None
    """Memory: what 1 in 100 unrelated lags exceeds. IPC: the smallest detectable capacity."""
    spectral_bound: float | None
    gershgorin_bound: float | None
    toeplitz_bound: float | None
    """On the sum of the listed memory lags alone."""
    unexplained: float | None
    """The share of the rank that the IPC does not account for."""
    noise: float | None
    """The share of the rank that differs between repeated trials."""
    lyapunov: float | None
    local_lyapunov: float | None

    limits: frozenset[str]
    """What limits the result, such as "lags" or "samples"."""
    method: str
    notes: tuple[str, ...]
    """The limits in plain words."""

    bound: float | None = None
    """The most that the total can be."""
    hold: float | None = None
    """Samples in a step of a trace that was folded."""
    latency: float | None = None
    """Samples from such a step to its response."""
    nodes: int | None = None
    """Values kept of each such step and channel."""
    rank_low: int | None = None
    """The least rank that a rounded model may stand for."""
    rank_high: int | None = None

    _pointer = None  # no field, so that `asdict` leaves it out

    @property
    def total(self) -> float:
        """The memory capacity, the IPC, or the sum over the supplied targets."""
        return self._main.total

    @property
    def error(self) -> float | None:
        """The error of `total`."""
        return self._main.error

    @property
    def _main(self) -> Curve:
        return next(curve for curve in (self.memory, self.by_target) if curve)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """The listed targets of an IPC."""
        if not (self.by_degree and self.by_target):
            return ()
        count = ffi.new("size_t *")

        def factors(target: int) -> tuple[Factor, ...]:
            listed = lib.rc_capacity_factors(self._pointer, target, count)[0 : count[0]]
            return tuple(Factor(each.channel, each.delay, each.degree) for each in listed)

        return tuple(map(Term, map(factors, self.by_target.index), self.by_target.values.tolist()))

    def readout(self, lag: int, *, channel: int = 0) -> Readout:
        """The best readout of z[t - lag, channel] in a memory estimate. Negative lags forecast."""
        if self._pointer is None:
            raise ValueError("a result loses its readouts when it is pickled or copied")
        weights = np.empty(self.states)
        return Readout(
            weights, *call(lib.rc_capacity_readout, self._pointer, channel, lag, weights, OUT)
        )

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Draws the result with matplotlib, on `axes` or in a new figure."""
        from ._plot import plot

        return plot(self, axes)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"terms": self.terms, "_pointer": None}

    def __repr__(self) -> str:
        name = "Memory" if self.memory else "IPC" if self.by_degree else "Total"
        lines = [(name, str(self._main))]
        if self.forecast:
            lines.append(("Forecast", str(self.forecast)))
        if curve := self.by_degree:
            points = zip(curve.index, curve.values, strict=True)
            lines += [(f"Degree {degree}", f"{value:.4f}") for degree, value in points if value]
        lines += [("Rank", f"{self.rank} of {self.states} states"), ("Method", self.method)]
        lines += [("Note", note) for note in self.notes]
        return "\n".join(f"{label:10}{text}" for label, text in lines)


# Each curve's field, and the index of its first point.
_CURVES = {
    lib.RC_CURVE_MEMORY: ("memory", 0),
    lib.RC_CURVE_FORECAST: ("forecast", 1),
    lib.RC_CURVE_TARGETS: ("by_target", 0),
    lib.RC_CURVE_DEGREE: ("by_degree", 1),
    lib.RC_CURVE_DELAY: ("by_delay", 0),
    lib.RC_CURVE_VARIABLES: ("by_variables", 1),
}
_COUNTS = {"rank", "states", "rows", "washout", "targets", "nodes", "rank_low", "rank_high"}


def _curve(pointer: Any, curve: int, first: int) -> Curve | None:
    total = lib.rc_capacity_total(pointer, curve)
    if isnan(total):
        return None
    error = lib.rc_capacity_total_error(pointer, curve)
    length = lib.rc_capacity_length(pointer, curve)
    errors = lib.rc_capacity_errors(pointer, curve)
    return Curve(
        total,
        None if isnan(error) else error,
        range(first, first + length),
        copied(lib.rc_capacity_values(pointer, curve), length),
        copied(errors, length) if errors else None,
    )


def capacity_of(pointer: Any) -> Capacity:
    fields: dict[str, Any] = {}
    for curve, (name, first) in _CURVES.items():
        fields[name] = _curve(pointer, curve, first)
    for name, figure in constants("rc_figure").items():
        value = lib.rc_capacity_figure(pointer, figure)
        fields[name] = None if isnan(value) else int(value) if name in _COUNTS else value
    limits = lib.rc_capacity_limits(pointer)
    capacity = Capacity(
        **fields,
        limits=frozenset(name for name, bit in constants("rc_limit").items() if limits & bit),
        method=ffi.string(lib.rc_capacity_method(pointer)).decode(),
        notes=tuple(ffi.string(lib.rc_capacity_notes(pointer)).decode().splitlines()),
    )
    vars(capacity)["_pointer"] = pointer
    return capacity


def measure(function: Any, *arguments: object) -> Capacity:
    return capacity_of(*call(function, OUT, *arguments))
