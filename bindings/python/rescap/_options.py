"""Keyword options, and the C setters that they go to."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, TypedDict

from ._ffi import Handle, c_name, call, callback_data, lib
from ._input import Input


class Options(TypedDict, total=False):
    """The keywords of every long call. None is the default. One that would have no effect on a
    call is an error. The C header options.h gives the details."""

    lags: int | None
    """The memory curve covers lags 0 to this. By default, as many as cover the curve."""
    horizon: int | None
    """The forecasting curve covers lags 1 to this."""
    washout: int | None
    """Rows to leave out at the start of each trial."""
    samples: int | None
    """Steps of a simulation after its washout."""
    seed: int | None
    """Seeds a simulation's input and noise, and surrogates."""
    threads: int | None
    """The most threads to use. Results do not depend on it."""
    progress: Callable[[str, float], object] | None
    """Hears the stage and the fraction of it that is done. It cancels the call by raising."""
    estimator: Literal["corrected", "raw", "held_out"] | None
    ridge: float | None
    """The held-out estimator's penalty."""
    test_share: float | None
    """The share of the rows that the held-out estimator or a task scores."""
    test_trials: int | None
    """Tests a task on the last trials instead."""
    folds: int | None
    """Tests a task on each of so many parts in turn instead."""
    penalty: float | None
    """A task's penalty, on standardised states. By default it is chosen on the training rows."""
    by_channel: bool | int | None
    """Also rates each channel of the states. For folded states, give their number of nodes."""
    max_delays: Sequence[int] | None
    """The IPC's window: the longest delay for degree 1, 2, ... By default, a search."""
    budget: int | None
    """The most targets that the search evaluates."""
    basis: Literal["automatic", "legendre", "hermite", "empirical", "categorical"] | None
    center: float | None
    scale: float | None
    """With `center`, declares the law of the input that `basis` is for."""
    significance: Literal["automatic", "one_pass", "joint", "chi_squared", "surrogates"] | None
    level: float | None
    """The level of the significance test."""
    definition: Literal["covariance", "uncentred"] | None
    precision: Literal["single", "double"] | None
    time_variant: bool | None
    """Also tries each IPC target times sinusoids of time."""
    repairs: Literal["automatic", "none"] | None
    """Whether the faults of a recording are repaired."""
    repeats: Literal["automatic", "none", "trials", "loop"] | None
    """How a recorded input repeats itself."""
    period: int | None
    """The rows in a loop; implies `repeats="loop"`."""
    hold: float | None
    """The samples of a trace in each step of its input. 1 turns folding off."""
    latency: float | None
    """The samples from the start of a step to the start of its response."""
    nodes: int | None
    """How many values are kept of each step and channel of a trace."""
    resolution: float | None
    """The relative size of the rounding in a linear model's entries."""


# The keywords that each setter takes, with what stands in for one that is left out.
_SETTERS: dict[Any, dict[str, object]] = {
    lib.rc_options_set_lags: {"lags": None},
    lib.rc_options_set_horizon: {"horizon": None},
    lib.rc_options_set_washout: {"washout": None},
    lib.rc_options_set_samples: {"samples": None},
    lib.rc_options_set_seed: {"seed": None},
    lib.rc_options_set_threads: {"threads": None},
    lib.rc_options_set_estimator: {"estimator": None},
    lib.rc_options_set_ridge: {"ridge": None},
    lib.rc_options_set_test_share: {"test_share": None},
    lib.rc_options_set_test_trials: {"test_trials": None},
    lib.rc_options_set_folds: {"folds": None},
    lib.rc_options_set_penalty: {"penalty": None},
    lib.rc_options_set_by_channel: {"by_channel": None},
    lib.rc_options_set_budget: {"budget": None},
    lib.rc_options_set_basis: {"basis": "automatic", "center": 0, "scale": 0},
    lib.rc_options_set_significance: {"significance": "automatic", "level": 0},
    lib.rc_options_set_definition: {"definition": None},
    lib.rc_options_set_precision: {"precision": None},
    lib.rc_options_set_time_variant: {"time_variant": None},
    lib.rc_options_set_repairs: {"repairs": None},
    lib.rc_options_set_repeats: {"repeats": "loop", "period": 0},
    lib.rc_options_set_hold: {"hold": None},
    lib.rc_options_set_latency: {"latency": None},
    lib.rc_options_set_nodes: {"nodes": None},
    lib.rc_options_set_resolution: {"resolution": None},
}
_SETTER_OF = {keyword: setter for setter, keywords in _SETTERS.items() for keyword in keywords}

_SIMULATION = "washout samples seed"
_RECORDING = "washout estimator repairs repeats period hold latency nodes"
_MEMORY = "lags horizon estimator ridge test_share by_channel"
_IPC = "budget time_variant by_channel"
_TASK = "washout repairs repeats period hold latency nodes test_share test_trials folds penalty"
_WINDOW = "max_delays basis center scale estimator significance level definition precision"

# The keywords that each call heeds, besides `threads` and `progress`.
_HEEDED = {
    "rc_capacity_memory": f"{_RECORDING} {_MEMORY}",
    "rc_capacity_ipc": f"{_RECORDING} {_WINDOW} {_IPC} seed",
    "rc_capacity_targets": f"{_RECORDING} definition",
    "rc_capacity_trial_targets": f"{_RECORDING} definition",
    "rc_capacity_system_memory": f"{_RECORDING} {_SIMULATION} {_MEMORY}",
    "rc_capacity_system_ipc": f"{_RECORDING} {_SIMULATION} {_WINDOW} {_IPC}",
    "rc_capacity_tasks": _TASK,
    "rc_capacity_own_tasks": _TASK,
    "rc_capacity_exact": "lags horizon resolution",
    "rc_capacity_fisher": "lags",
    "rc_accumulator_memory": "washout repairs repeats lags horizon estimator",
    "rc_accumulator_ipc": f"washout repairs repeats {_WINDOW}",
    "rc_trace_fold": "hold latency nodes",
    "rc_system_run": "seed",
    "rc_system_test_morphism": "seed",
    "rc_system_kernel_ranks": "washout seed",
    "rc_system_lyapunov": _SIMULATION,
    "rc_system_echo_state": _SIMULATION,
    "rc_system_standardized": _SIMULATION,
    "rc_controllability_create": "resolution",
    "rc_linear_reduce": "resolution",
    "rc_linear_memory_vectors": "resolution",
}


def _listener(progress: Callable[[str, float], object] | None) -> tuple[Any, Any]:
    """The C callback and its data."""
    if progress is not None:
        return lib.rc_python_progress, callback_data(progress)
    on_main_thread = threading.current_thread() is threading.main_thread()
    return lib.rc_python_signals if on_main_thread else None, None


def _set(handle: Handle, keyword: str, given: dict[str, Any]) -> None:
    if keyword == "max_delays":
        delays = list(given[keyword])
        call(lib.rc_options_set_max_delays, handle, delays, len(delays))
    elif setter := _SETTER_OF.get(keyword):
        call(setter, handle, *(given.get(*pair) for pair in _SETTERS[setter].items()))


def _overruled(given: dict[str, Any], function: str, recorded: bool) -> Iterator[tuple[str, str]]:
    """Keywords that the call heeds, but not as it is made; and why."""
    if given.get("folds") or given.get("test_trials"):
        yield "test_share", "with folds or test_trials"
    if given.get("estimator") != "held_out" and not function.endswith("tasks"):
        yield "ridge test_share", 'without estimator="held_out"'
    if given.get("estimator") == "raw":
        yield "significance level", 'with estimator="raw"'
    if len(given.get("max_delays", ())):
        yield "budget", "with max_delays"
    if not given.get("scale"):
        yield "center", "without scale"
    if given.get("hold") == 1:
        yield "latency nodes", "with hold=1"
    if function == "rc_capacity_ipc" and given.get("significance") != "surrogates":
        yield "seed", 'without significance="surrogates"'
    if recorded:
        yield "samples", "with a recorded input"


class _Chosen(Handle):
    """Options for C, which refuse a call that would ignore one of them."""

    _has_recipe = False
    _given: dict[str, Any]

    def _vet(self, function: Any, arguments: tuple[object, ...]) -> None:
        chosen = self._given.keys() - {"threads"}
        if not chosen:
            return
        name = c_name(function)
        if ignored := chosen - set(_HEEDED.get(name, "").split()):
            raise TypeError(f"{min(ignored)} has no effect on this call")
        recorded = any(isinstance(each, Input) and each.rows for each in arguments)
        for keywords, reason in _overruled(self._given, name, recorded):
            if ignored := chosen.intersection(keywords.split()):
                raise TypeError(f"{min(ignored)} has no effect {reason}")

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return c_options, (self._given,)


def c_options(options: Options) -> Handle:
    if unknown := options.keys() - Options.__optional_keys__:
        known = ", ".join(Options.__annotations__)
        raise TypeError(f"unknown option {min(unknown)!r}: choose from {known}")
    listener = _listener(options.get("progress"))
    handle = _Chosen._make(lib.rc_options_create, keep=listener)
    handle._given = {}
    call(lib.rc_options_set_progress, handle, *listener)
    given = {k: value for k, value in options.items() if value is not None and k != "progress"}
    for keyword in given:
        try:
            _set(handle, keyword, given)
        except (TypeError, OverflowError) as error:  # these do not say whose they are
            raise type(error)(f"{keyword}={given[keyword]!r}: {error}") from None
    handle._given = given
    return handle
