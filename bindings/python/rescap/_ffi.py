"""How values, errors and callbacks cross to C. Each argument is converted by its declared type."""

import ctypes
import operator
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._declarations import ffi as ffi

_SUFFIX = {"win32": "dll", "darwin": "dylib"}.get(sys.platform, "so")
_PATH = str(Path(__file__).parent / "lib" / f"librescap.{_SUFFIX}")
_with_gil = ctypes.PyDLL(_PATH)  # loaded first, as on Windows this also finds the BLAS beside it
lib = ffi.dlopen(_PATH)

_INTERPRETER = (
    "PyGILState_Ensure",
    "PyGILState_Release",
    "PyObject_CallFunction",
    "Py_DecRef",
    "PyErr_CheckSignals",
    "PyErr_Fetch",
    "PyErr_Restore",
)
_addresses = [ctypes.cast(ctypes.pythonapi[name], ctypes.c_void_p) for name in _INTERPRETER]
_with_gil.rc_python_start((ctypes.c_void_p * len(_addresses))(*_addresses))

Array = NDArray[np.float64]

OUT = object()
"""Stands for an argument that the call sets."""


class Finding(NamedTuple):
    """What the examination of a recording found. The C header finding.h explains each `kind`, such
    as "glitch" or "drift", and its `value`."""

    kind: str
    side: str
    """The array that it concerns: input, states or both."""
    rows: range
    """Of the arrays as they were given, with their trials one below the other."""
    channel: int | None
    value: float


def finding_of(found: Any) -> Finding:
    kind, side = name_of("rc_fault", found.kind), name_of("rc_side", found.side)
    channel = found.channel if found.channel >= 0 else None
    return Finding(kind, side, range(found.first, found.end), channel, found.value)


class Error(ValueError):
    """A call that the library refused. `status` is its kind, such as "data" or "unstable", and
    `finding` the fault of a recording that was the cause, if one was."""

    status: str
    finding: Finding | None = None


@dataclass(frozen=True)
class _Deferred:
    """Unpickles as what `function` returns."""

    function: Callable[..., object]
    arguments: tuple[object, ...]

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return self.function, self.arguments


class _Callback:
    def __reduce__(self) -> NoReturn:
        raise TypeError("cannot pickle a system that holds a callback: make it where it is used")


def _snapshot(ctype: Any, value: Any) -> object:
    """An argument as it is now, in a form that can be pickled."""
    if value is None or ctype.kind in ("primitive", "enum"):
        return value
    if isinstance(value, Handle):
        return value._recipe or value  # a recipe does not keep the C object alive
    if ctype.kind == "function" or ctype.cname == "void *":
        return _Callback()
    if ctype == _VIEWS[1]:
        return _Deferred(np.empty, (np.shape(value),))
    if ctype == _VIEWS[0]:
        return np.array(floats(value))
    if ctype == ffi.typeof("rc_sparse *"):
        count = value.starts[value.rows]
        parts = value.values[0:count], value.indices[0:count], value.starts[0 : value.rows + 1]
        return _Deferred(_sparse, (*(bytes(ffi.buffer(p)) for p in parts), value.columns))
    return list(value) if isinstance(value, ffi.CData) else deepcopy(value)


def _sparse(values: bytes, indices: bytes, starts: bytes, columns: int) -> Any:
    types = "double[]", "size_t[]", "size_t[]"
    parts = list(map(ffi.from_buffer, types, (values, indices, starts)))
    matrix = ffi.new("rc_sparse *", (*parts, len(parts[2]) - 1, columns))
    return ffi.gc(matrix, lambda _: parts)


@cache
def c_name(function: Any) -> str:
    return next(name for name in dir(lib) if name[:3] == "rc_" and getattr(lib, name) == function)


def _remake(cls: type["Handle"], function: str, *arguments: object) -> "Handle":
    return cls._make(getattr(lib, function), *arguments)


class Handle:
    """Owns a C object, and keeps alive the callbacks that it may call. It is pickled as its recipe:
    the C call that made it, with the arguments."""

    _pointer: Any
    _kept: object
    _recipe: _Deferred | None = None
    _has_recipe: ClassVar[bool] = True

    def __init__(self) -> None:
        raise TypeError(f"a {type(self).__name__} is made by one of its class methods")

    @classmethod
    def _make(cls, function: Any, *arguments: object, keep: object = None) -> Self:
        (pointer,) = call(function, OUT, *arguments)
        self = cls._own(pointer, keep)
        if cls._has_recipe:
            saved = map(_snapshot, _parameters(function)[1:], arguments)
            self._recipe = _Deferred(_remake, (cls, c_name(function), *saved))
        return self

    @classmethod
    def _own(cls, pointer: Any, keep: object = None) -> Self:
        self = cls.__new__(cls)
        self._pointer, self._kept = pointer, keep
        return self

    def _vet(self, function: Any, arguments: tuple[object, ...]) -> None:
        """May object to being one of these arguments."""

    def __copy__(self) -> Self:
        return self  # it never changes

    def __deepcopy__(self, _memo: object) -> Self:
        return self.__copy__()

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        if self._recipe is None:
            name = type(self).__name__
            raise TypeError(f"cannot pickle a rescap.{name}: make it where it is used")
        return self._recipe.__reduce__()


class Mutable(Handle):
    """A handle that calls change. They run without the GIL, so each must have it to itself."""

    _has_recipe = False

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


def callback_data(*functions: Callable[..., object]) -> Any:
    """The data with which the callbacks of callbacks.c call these functions. What one raises,
    Ctrl-C included, comes out of the pending call."""
    addresses = ffi.new("void *[]", [ffi.cast("void *", id(each)) for each in functions])
    return ffi.gc(addresses, lambda _: functions)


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
    message = (
        ffi.string(lib.rc_error_message()) or ffi.string(lib.rc_status_name(status))
    ).decode()
    if status == lib.RC_ERROR_MEMORY:
        return MemoryError(message)
    error = Error(message)
    error.status = name_of("rc_status", status)
    if found := lib.rc_error_finding():
        error.finding = finding_of(found)
    return error


@cache
def _parameters(function: Any) -> Any:
    return ffi.typeof(function).args


def call(function: Any, *arguments: object) -> list[Any]:
    """Makes a fallible call, without the GIL, and returns what it set for each OUT."""
    for argument in arguments:
        if isinstance(argument, Handle):
            argument._vet(function, arguments)
    types = _parameters(function)
    converted = list(map(_convert, types, arguments))
    if status := function(*converted):
        _with_gil.rc_python_raise()
        raise _failure(status)
    return [_output(types[i], converted[i]) for i, given in enumerate(arguments) if given is OUT]
