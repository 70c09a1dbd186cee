"""Benchmark tasks, and differences between results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from ._capacity import Capacity, Readout, findings_of, notes_of
from ._curve import known
from ._ffi import OUT, Array, Finding, call, constants, copied, ffi, lib
from ._input import Input
from ._options import Options, c_options
from ._shapes import Recorded, pair

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class Score:
    """One task. An NMSE is a mean squared error over the target's variance. The arrays have a value
    for each row, or each step of a trace, which is NaN where that was not used."""

    name: str
    train: float
    test: float
    """The NMSE on the test rows."""
    error: float
    """Its standard error."""
    baseline: float | None
    """The test NMSE of a linear filter on the input alone."""
    baseline_error: float | None
    paired_error: float | None
    """The standard error of `test - baseline`."""
    error_rate: float | None
    """For a target of two values, the share of wrong test rows."""
    baseline_error_rate: float | None
    penalty: float
    test_rows: int
    least_gain: float | None
    """The lower end of the 95% interval of `baseline - test`."""
    readout: Readout = field(repr=False)
    target: Array = field(repr=False)
    prediction: Array = field(repr=False)
    tested: Array = field(repr=False)
    """1 on a test row, and 0 on a row that was only trained on."""

    def __str__(self) -> str:
        baseline = "" if self.baseline is None else f"; input alone {self.baseline:.3g}"
        rate = "" if self.error_rate is None else f"; {self.error_rate:.1%} of the bits wrong"
        return f"NMSE {self.test:.3g} ± {self.error:.2g}{baseline}{rate}"

    def plot(self, axes: "Axes | None" = None) -> "Axes":
        """Draws the target and the prediction on the first test rows, with matplotlib."""
        from ._plot import plot_score

        return plot_score(self, axes)


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """The scores of some tasks, by position or by name."""

    tasks: tuple[Score, ...]
    rows: int
    """Rows used."""
    method: str
    notes: tuple[str, ...]
    findings: tuple[Finding, ...]

    _pointer = None  # no field, so that `asdict` leaves it out

    def __getitem__(self, key: int | str) -> Score:
        return {s.name: s for s in self}[key] if isinstance(key, str) else self.tasks[key]

    def __iter__(self) -> Iterator[Score]:
        return iter(self.tasks)

    def __len__(self) -> int:
        return len(self.tasks)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_pointer": None}

    def __repr__(self) -> str:
        lines = [(score.name, str(score)) for score in self] + [("Method", self.method)]
        lines += [("Note", note) for note in self.notes]
        return "\n".join(f"{label:9} {text}" for label, text in lines)


def _score_of(pointer: Any, index: int) -> Score:
    count = ffi.new("size_t *")
    fields: dict[str, Any] = {}
    for name, score in constants("rc_score").items():
        fields[name] = known(lib.rc_capacity_score(pointer, index, score))
    for name, outcome in constants("rc_outcome").items():
        fields[name] = copied(lib.rc_capacity_outcome(pointer, index, outcome, count), count[0])
    fields["readout"] = Readout(fields["readout"][:-1], float(fields["readout"][-1]))
    fields["test_rows"] = int(fields["test_rows"])
    return Score(ffi.string(lib.rc_capacity_task_name(pointer, index)).decode(), **fields)


def _scored(function: Any, *arguments: object) -> Scores:
    (pointer,) = call(function, OUT, *arguments)
    count = lib.rc_capacity_length(pointer, lib.RC_CURVE_TARGETS)
    scores = Scores(
        tuple(_score_of(pointer, index) for index in range(count)),
        int(lib.rc_capacity_figure(pointer, lib.RC_FIGURE_ROWS)),
        ffi.string(lib.rc_capacity_method(pointer)).decode(),
        notes_of(pointer),
        findings_of(pointer),
    )
    vars(scores)["_pointer"] = pointer
    return scores


def task(
    tasks: str | Sequence[str],
    input: Input | Recorded,
    states: Recorded,
    **options: Unpack[Options],
) -> Scores:
    """Scores a ridge readout of `states` on tasks such as "narma10", "parity:3", "recall:0-20",
    "predict:5" or, for a sine as `input`, "square". The arrays are as for `memory`."""
    names = tasks if isinstance(tasks, str) else ",".join(tasks)
    series, states, lengths = pair(input, states)
    recorded = Input.trials(series, lengths)
    return _scored(lib.rc_capacity_tasks, names.encode(), recorded, states, c_options(options))


def own_task(
    targets: Recorded,
    states: Recorded,
    lengths: Sequence[int] | None = None,
    *,
    input: Recorded | None = None,
    **options: Unpack[Options],
) -> Scores:
    """The same for each column of `targets`. Trials that are stacked have these `lengths`. The
    `input` gives the baseline, and shows the repeats and the steps of a trace."""
    given = None if lengths is None else list(lengths)
    wanted, stacked, trials = pair(targets, states, given)
    if input is not None:
        input, stacked, driven = pair(input, states, given)
        trials = trials if len(driven) == 1 and len(input) == len(wanted) else driven
    arguments = wanted, input, stacked, trials, len(trials), c_options(options)
    return _scored(lib.rc_capacity_own_tasks, *arguments)


class Difference(NamedTuple):
    """With its 95% interval."""

    value: float
    low: float | None
    high: float | None


class Comparison(NamedTuple):
    """One result minus another. Tasks have no total."""

    total: Difference | None
    points: tuple[Difference, ...]
    """By lag from 0, by degree from 1, or by target or task, as far as both results go."""


def compare(result: Capacity | Scores, reference: Capacity | Scores) -> Comparison:
    """`result` minus `reference`, which are taken to be independent."""
    both = result._pointer, reference._pointer
    if None in both:
        raise ValueError("a result that was pickled or copied cannot be compared")
    kind = lib.rc_capacity_kind(both[0])
    curves = {lib.RC_KIND_MEMORY: "memory", lib.RC_KIND_IPC: "degree"}
    curve = curves.get(kind, "targets")
    found = ffi.new("rc_difference *")

    def difference(function: Any, *point: int) -> Difference:
        call(function, *both, curve, *point, found)
        return Difference(found.value, known(found.low), known(found.high))

    shared = min(lib.rc_capacity_length(each, constants("rc_curve")[curve]) for each in both)
    return Comparison(
        None if kind == lib.RC_KIND_TASKS else difference(lib.rc_capacity_difference),
        tuple(difference(lib.rc_capacity_point_difference, point) for point in range(shared)),
    )
