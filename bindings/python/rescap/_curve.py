"""A list of capacities with their total."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import ceil, floor, isnan, log10
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike

from ._ffi import Array, copied, lib


@dataclass(frozen=True, eq=False)
class Curve(NDArrayOperatorsMixin):
    """Capacities `values` at the lags, degrees or delays `index`, and their total. The errors are
    standard errors, or error estimates if the result is exact; None if there are none.

    A curve works as the array of its values, so `curve[0]` is the one at `curve.index[0]`."""

    total: float
    error: float | None
    index: range
    values: Array = field(repr=False)
    errors: Array | None = field(repr=False)
    low: float | None = None
    """With `high`, the total's 95% interval, or all that an exact total may be."""
    high: float | None = None
    at_least: bool = field(default=False, repr=False)
    """The interval is wide and `high` is just the bound, so only `low` was measured."""
    by_input: Array | None = field(default=None, repr=False)
    """The curve of each input channel alone (channels x points)."""

    def __str__(self) -> str:
        total = f"{self.total:.4f}" + ("" if self.error is None else f" ± {self.error:.2g}")
        if self.low is None or self.high is None or f"{self.low:.4f}" == f"{self.high:.4f}":
            return total
        decimals = min(4, max(1, 1 - floor(log10(self.high - self.low))))
        scale = 10**decimals
        low, high = floor(round(self.low * scale, 6)), ceil(round(self.high * scale, 6))
        if self.at_least:
            return f"at least {low / scale:.{decimals}f} ({total})"
        return f"{low / scale:.{decimals}f} to {high / scale:.{decimals}f} ({total})"

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Any:
        return self.values.astype(dtype or np.float64, copy=bool(copy))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **more: Any) -> Any:
        if any(isinstance(out, Curve) for out in more.get("out", ())):
            return NotImplemented  # the total would no longer be that of the values
        plain = (each.values if isinstance(each, Curve) else each for each in inputs)
        return getattr(ufunc, method)(*plain, **more)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"'Curve' object has no attribute {name!r}")
        return getattr(self.values, name)

    def __getitem__(self, key: Any) -> Any:
        return self.values[key]

    def __iter__(self) -> Iterator[float]:
        return iter(self.values)

    def __len__(self) -> int:
        return len(self.values)

    def __bool__(self) -> bool:
        return True  # unlike the None of a curve that is absent

    __hash__ = object.__hash__


def known(value: float) -> float | None:
    return None if isnan(value) else value


def curve_of(pointer: Any, curve: int, first: int) -> Curve | None:
    total, length = lib.rc_capacity_total(pointer, curve), lib.rc_capacity_length(pointer, curve)
    if isnan(total) and not length:
        return None
    errors = lib.rc_capacity_errors(pointer, curve)
    low, high = lib.rc_capacity_low(pointer, curve), lib.rc_capacity_high(pointer, curve)
    bound = lib.rc_capacity_figure(pointer, lib.RC_FIGURE_BOUND)
    by_input: list[Array] = []
    while alone := lib.rc_capacity_by_input(pointer, curve, len(by_input)):
        by_input.append(copied(alone, length))
    return Curve(
        total,
        known(lib.rc_capacity_total_error(pointer, curve)),
        range(first, first + length),
        copied(lib.rc_capacity_values(pointer, curve), length),
        copied(errors, length) if errors else None,
        known(low),
        known(high),
        bool(lib.rc_interval_is_open(low, high, bound)),
        np.array(by_input) if by_input else None,
    )
