"""Gaps in the time stamps of a recording."""

from collections.abc import Sequence
from typing import NamedTuple

from numpy.typing import ArrayLike

from ._ffi import OUT, call, ffi, floats, lib


class Sampling(NamedTuple):
    """What the time stamps show, in their own unit."""

    lengths: tuple[int, ...]
    """The rows of each trial, for `Input.trials`."""
    gaps: int
    missing_rows: float
    """Rows that would fill the gaps."""
    step: float
    """The mean step within the trials."""
    longest_step: float
    """A longer step can be a gap."""
    irregular: bool
    """Whether more than a tenth of the steps are over 1.5 times the median."""


def split_times(
    times: ArrayLike, lengths: Sequence[int] | None = None, *, longest_step: float = 0
) -> Sampling:
    """Splits a recording into trials where its `times` have a gap or go back. Trials that are
    stacked already have these `lengths`. By default `longest_step` is found from the steps."""
    stamps = floats(times)
    split = ffi.new("size_t[]", stamps.size)
    given = (None, 0) if lengths is None else (list(lengths), len(lengths))
    (found,) = call(lib.rc_times_split, stamps, *given, longest_step, split, OUT)
    return Sampling(
        tuple(ffi.unpack(split, found.trials)),
        found.gaps,
        found.missing_rows,
        found.step,
        found.longest_step,
        bool(found.irregular),
    )
