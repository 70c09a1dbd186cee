"""A result, copied into plain Python values."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from ._curve import Curve, curve_of, known
from ._ffi import OUT, Array, Finding, call, constants, copied, ffi, finding_of, lib, name_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Factor(NamedTuple):
    """The polynomial of this degree in z[t - delay, channel]."""

    channel: int
    delay: int
    degree: int


class Term(NamedTuple):
    """An IPC target, the product of its factors. The uncentred definition's constant has none."""

    factors: tuple[Factor, ...]
    capacity: float

    @property
    def degree(self) -> int:
        return sum(factor.degree for factor in self.factors)

    @property
    def delay(self) -> int:
        """The longest of its factors' delays."""
        return max((factor.delay for factor in self.factors), default=0)

    @property
    def name(self) -> str:
        """Such as "P2(z0[t-1]) P1(z0[t-3])"."""
        names = (f"P{degree}(z{channel}[t-{delay}])" for channel, delay, degree in self.factors)
        return " ".join(names).replace("[t-0]", "[t]") or "1"


class Readout(NamedTuple):
    """states @ weights + offset."""

    weights: Array
    offset: float


class Channels(NamedTuple):
    """What each channel of the states is worth, with standard errors."""

    alone: Array
    alone_error: Array
    lost: Array
    """How much the total falls without it."""
    lost_error: Array
    best: Array
    """The capacity of the first 1, 2, ... of `order`, on rows that did not choose them."""
    best_error: Array
    order: tuple[int, ...]
    """Each adds the most to those before it."""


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

    kind: Literal["memory", "ipc", "targets"] = "memory"
    findings: tuple[Finding, ...] = ()
    """What the examination of the recording found."""
    by_block: Curve | None = None
    """Under drift, the totals of consecutive stretches. Its own total is their median."""
    by_trial: Curve | None = None
    """Where trials differ in level, the total of each. Its own total is their median."""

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
    time_variant: float | None = None
    """The part of the total that lies in time-variant targets, if they were asked for."""
    frequencies: Array | None = None
    """For each of `terms`, that of its sinusoid in cycles a step, or 0."""
    signal_to_noise: Array | None = None
    """Of each eigentask in one trial, in falling order, if the input of an IPC repeats."""

    channels: Channels | None = None
    """With `by_channel=True`."""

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
    def low(self) -> float | None:
        """With `high`, the 95% interval of `total`, or all that an exact total may be."""
        return self._main.low

    @property
    def high(self) -> float | None:
        """Where this is `bound`, all that is known is "at least `low`"."""
        return self._main.high

    @property
    def _main(self) -> Curve:
        main = self.memory if self.kind == "memory" else self.by_target
        assert main is not None
        return main

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """The listed targets of an IPC."""
        if self.kind != "ipc":
            return ()
        count = ffi.new("size_t *")

        def factors(target: int) -> tuple[Factor, ...]:
            listed = lib.rc_capacity_factors(self._pointer, target, count)[0 : count[0]]
            return tuple(Factor(each.channel, each.delay, each.degree) for each in listed)

        return tuple(map(Term, map(factors, self._main.index), self._main.values.tolist()))

    def table(self) -> dict[str, list[Any]]:
        """Columns for `pandas.DataFrame`, with a row for each term of an IPC, each lag of the
        memory (negative for forecasts), or each supplied target."""
        columns: dict[str, list[Any]]
        curves = [(self._main, 1)]
        if self.kind == "ipc":
            columns = {
                "term": [term.name for term in self.terms],
                "degree": [term.degree for term in self.terms],
                "delay": [term.delay for term in self.terms],
                "variables": [len(term.factors) for term in self.terms],
            }
            if self.frequencies is not None:
                columns["frequency"] = self.frequencies.tolist()
        elif self.kind == "memory":
            curves = [(self.forecast, -1), *curves] if self.forecast else curves
            columns = {"lag": [sign * lag for c, sign in curves for lag in c.index[::sign]]}
        else:
            columns = {"target": list(self._main.index)}
        columns |= {"capacity": [], "error": []}
        for curve, sign in curves:
            errors = np.full(len(curve), np.nan) if curve.errors is None else curve.errors
            columns["capacity"] += curve.values[::sign].tolist()
            columns["error"] += errors[::sign].tolist()
        return columns

    def readout(self, lag: int, *, channel: int = 0) -> Readout:
        """The best readout of z[t - lag, channel] in a memory estimate. Negative lags forecast."""
        if self._pointer is None:
            raise ValueError("a result loses its readouts when it is pickled or copied")
        weights = np.empty(self.states)
        return Readout(
            weights, *call(lib.rc_capacity_readout, self._pointer, channel, lag, weights, OUT)
        )

    def with_shots(self, shots: float) -> float | None:
        """The total to expect from states that are averaged over this many trials."""
        if self._pointer is None:
            raise ValueError("a result loses `with_shots` when it is pickled or copied")
        return known(lib.rc_capacity_with_shots(self._pointer, shots))

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Draws the result with matplotlib, on `axes` or in a new figure."""
        from ._plot import plot

        return plot(self, axes)

    def plot_map(self, axes: "Axes | None" = None) -> "Axes":
        """Draws an IPC as a map of degree by longest delay."""
        from ._plot import plot_map

        return plot_map(self, axes)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"terms": self.terms, "_pointer": None}

    def __setstate__(self, state: dict[str, object]) -> None:
        """Version 1.0 stored no kind. The other fields that it lacks have their defaults."""
        kind = "memory" if state["memory"] else "ipc" if state["by_degree"] else "targets"
        vars(self).update({"kind": kind} | state)

    def __repr__(self) -> str:
        name = {"memory": "Memory", "ipc": "IPC", "targets": "Total"}[self.kind]
        lines = [(name, str(self._main))]
        if self.forecast:
            lines.append(("Forecast", str(self.forecast)))
        if curve := self.by_degree:
            points = zip(curve.index, curve.values, strict=True)
            lines += [(f"Degree {degree}", f"{value:.4f}") for degree, value in points if value]
        for label, parts in ("Stretches", self.by_block), ("Trials", self.by_trial):
            if parts:
                lines.append((label, ", ".join(f"{total:.2f}" for total in parts)))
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
    lib.RC_CURVE_BLOCKS: ("by_block", 0),
    lib.RC_CURVE_TRIALS: ("by_trial", 0),
}
_COUNTS = {"rank", "states", "rows", "washout", "targets", "nodes", "rank_low", "rank_high"}


def _ipc_extras(pointer: Any) -> dict[str, Any]:
    count = ffi.new("size_t *")
    ratios = lib.rc_capacity_signal_to_noise(pointer, count)
    frequencies = lib.rc_capacity_frequencies(pointer)
    terms = lib.rc_capacity_length(pointer, lib.RC_CURVE_TARGETS)
    return {
        "time_variant": known(lib.rc_capacity_time_variant(pointer)),
        "frequencies": copied(frequencies, terms) if frequencies else None,
        "signal_to_noise": copied(ratios, count[0]) if ratios else None,
    }


def findings_of(pointer: Any) -> tuple[Finding, ...]:
    count = ffi.new("size_t *")
    findings = lib.rc_capacity_findings(pointer, count)
    return tuple(finding_of(findings[i]) for i in range(count[0]))


def notes_of(pointer: Any) -> tuple[str, ...]:
    return tuple(ffi.string(lib.rc_capacity_notes(pointer)).decode().splitlines())


def _channels_of(pointer: Any) -> Channels | None:
    count = ffi.new("size_t *")
    if not (chosen := lib.rc_capacity_best_channels(pointer, count)):
        return None
    order = tuple(chosen[0 : count[0]])
    lists = {
        name: copied(lib.rc_capacity_worth(pointer, worth, count), count[0])
        for name, worth in constants("rc_worth").items()
    }
    return Channels(**lists, order=order)


def capacity_of(pointer: Any) -> Capacity:
    fields: dict[str, Any] = {}
    for curve, (name, first) in _CURVES.items():
        fields[name] = curve_of(pointer, curve, first)
    for name, figure in constants("rc_figure").items():
        value = known(lib.rc_capacity_figure(pointer, figure))
        fields[name] = int(value) if name in _COUNTS and value is not None else value
    limits = lib.rc_capacity_limits(pointer)
    fields |= _ipc_extras(pointer)
    fields["kind"] = name_of("rc_kind", lib.rc_capacity_kind(pointer))
    capacity = Capacity(
        **fields,
        findings=findings_of(pointer),
        channels=_channels_of(pointer),
        limits=frozenset(name for name, bit in constants("rc_limit").items() if limits & bit),
        method=ffi.string(lib.rc_capacity_method(pointer)).decode(),
        notes=notes_of(pointer),
    )
    vars(capacity)["_pointer"] = pointer
    return capacity


def measure(function: Any, *arguments: object) -> Capacity:
    return capacity_of(*call(function, OUT, *arguments))
