"""How values, errors and callbacks cross to C. Each argument is converted by its declared type."""

import operator
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._declarations import ffi as ffi

lib = ffi.dlopen(str(Path(__file__).with_name("librescap.so")))

Array = NDArray[np.float64]

OUT = object()
"""Stands for an argument that the call sets."""

_thread = threading.local()  # `raised` holds a callback's exception until C has returned


class Error(ValueError):
    """A call that the library refused. `status` is its kind, such as "data" or "unstable"."""

    status: str


class Handle:
    """Owns a C object, and keeps alive the callbacks that it may call."""

    _pointer: Any
    _kept: object

    def __init__(self) -> None:
        raise TypeError(f"a {type(self).__name__} is made by one of its class methods")

    @classmethod
    def _make(cls, function: Any, *arguments: object, keep: object = None) -> Self:
        self = cls.__new__(cls)
        (self._pointer,) = call(function, OUT, *arguments)
        self._kept = keep
        return self

    def __copy__(self) -> Self:
        return self  # it never changes

    def __deepcopy__(self, _memo: object) -> Self:
        return self.__copy__()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"cannot pickle a rescap.{type(self).__name__}: make it where it is used")


class Mutable(Handle):
    """A handle that calls change. They run without the GIL, so each must have it to itself."""

    def __copy__(self) -> NoReturn:
        raise TypeError(f"cannot copy a rescap.{type(self).__name__}")

    @contextmanager
    def _alone(self) -> Iterator[None]:
        lock = vars(self).setdefault("_lock", threading.Lock())
        if not lock.acquire(blocking=False):
            raise RuntimeError(f"the {type(self).__name__} is already in use")
        try:
            yield
        finally:
            lock.release()


@cache
def constants(enum: str) -> dict[str, int]:
    """The values of a C enum by their short names: RC_ESTIMATOR_HELD_OUT is "held_out"."""
    elements = sorted(ffi.typeof(enum).elements.items())
    return {name.split("_", 2)[-1].lower(): value for value, name in elements}


def name_of(enum: str, value: int) -> str:
    return next(name for name, known in constants(enum).items() if known == value)


def floats(values: ArrayLike) -> Array:
    """`values` as an aligned array of doubles, which is no copy if it is one already."""
    given = np.asarray(values)
    if given.dtype.kind not in "biuf":
        raise TypeError(f"expected real numbers, not {type(values).__name__} ({given.dtype})")
    array = given.astype(np.float64, copy=False)
    if isinstance(values, np.ma.MaskedArray):  # a masked value is missing, whatever it holds
        array = np.where(np.ma.getmaskarray(values), np.nan, array)
    return array if array.flags.aligned else array.copy()


def vector(values: ArrayLike, length: int | None, name: str) -> Array:
    """`values` as contiguous doubles, of which there must be `length` unless that is None."""
    array = floats(values).ravel()
    if length not in (None, array.size):
        raise ValueError(f"{name} has {array.size} values, but must have {length}")
    return array


def copied(pointer: Any, length: int) -> Array:
    return np.frombuffer(ffi.buffer(pointer, 8 * length)).copy()


def callback(ctype: str, function: Callable[..., None]) -> Any:
    """`function` for C to call. What it raises, Ctrl-C included, comes out of the pending call."""

    def run(_data: object, *arguments: object) -> int:
        function(*arguments)
        return 0

    def keep(_kind: object, raised: BaseException, _traceback: object) -> None:
        _thread.raised = raised

    return ffi.callback(ctype, run, error=1, onerror=keep)


_VIEWS = ffi.typeof("rc_array *"), ffi.typeof("rc_buffer *")


def _view(ctype: Any, values: ArrayLike) -> Any:
    array = floats(values)
    if array.ndim > 2:
        raise ValueError(f"an array has shape {array.shape}, but must be a vector or a matrix")
    rows, columns, *_ = *array.shape, 1, 1
    down, across, *_ = *array.strides, 8, 8
    data = ffi.cast("double *", array.ctypes.data)
    view = ffi.new(ctype, (data, rows, columns, down // 8, across // 8))
    return ffi.gc(view, lambda _: array)  # the closure keeps the data alive as long as the view


def _convert(ctype: Any, value: Any) -> Any:
    if value is OUT:
        return ffi.new(ctype)
    if ctype.kind == "enum":
        choices = constants(ctype.cname)
        if value not in choices:
            kind = ctype.cname.partition("rc_")[2]
            raise ValueError(f"unknown {kind} {value!r}: choose from {', '.join(choices)}")
        return choices[value]
    if ctype.cname in ("size_t", "uint64_t") and operator.index(value) < 0:
        raise ValueError(f"a count, an index or a seed cannot be negative: {value}")
    if ctype.kind == "primitive":
        return value
    if value is None:
        return ffi.NULL
    if ctype in _VIEWS:
        return _view(ctype, value)
    if isinstance(value, Handle):
        return value._pointer
    return ffi.from_buffer("double[]", value) if isinstance(value, np.ndarray) else value


_FREE = {
    ffi.typeof("rc_accumulator **"): lib.rc_accumulator_free,
    ffi.typeof("rc_capacity **"): lib.rc_capacity_free,
    ffi.typeof("rc_controllability **"): lib.rc_controllability_free,
    ffi.typeof("rc_filter **"): lib.rc_filter_free,
    ffi.typeof("rc_input **"): lib.rc_input_free,
    ffi.typeof("rc_options **"): lib.rc_options_free,
    ffi.typeof("rc_system **"): lib.rc_system_free,
    ffi.typeof("rc_trace **"): lib.rc_trace_free,
}


def _output(ctype: Any, cell: Any) -> Any:
    if ctype in _FREE:
        return ffi.gc(cell[0], _FREE[ctype])
    return name_of(ctype.item.cname, cell[0]) if ctype.item.kind == "enum" else cell[0]


def _failure(status: int) -> BaseException:
    if (raised := vars(_thread).pop("raised", None)) is not None:
        return raised  # type: ignore[no-any-return]
    message = (
        ffi.string(lib.rc_error_message()) or ffi.string(lib.rc_status_name(status))
    ).decode()
    if status == lib.RC_ERROR_MEMORY:
        return MemoryError(message)
    error = Error(message)
    error.status = name_of("rc_status", status)
    return error


@cache
def _parameters(function: Any) -> Any:
    return ffi.typeof(function).args


def call(function: Any, *arguments: object) -> list[Any]:
    """Makes a fallible call, without the GIL, and returns what it set for each OUT."""
    ctypes = _parameters(function)
    converted = list(map(_convert, ctypes, arguments))
    if status := function(*converted):
        raise _failure(status)
    return [_output(ctypes[i], converted[i]) for i, given in enumerate(arguments) if given is OUT]
