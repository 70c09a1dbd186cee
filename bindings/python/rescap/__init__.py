"""What a driven dynamical system remembers, forecasts and computes.

Start with `memory` and `ipc` for a recording, or with `System` for a model. Rows are time, and row
t of the states has seen row t of the input.
"""

from ._capacity import Capacity, Channels, Factor, Readout, Term
from ._curve import Curve
from ._ffi import Error, Finding, ffi, lib
from ._input import Bounds, Input
from ._options import Options
from ._recording import Accumulator, Whitening, ipc, memory, rank, targets, whiten
from ._structure import (
    Controllability,
    EchoState,
    KernelRanks,
    Lyapunov,
    Mode,
    MorphismErrors,
)
from ._system import Filter, Response, System, generate
from ._tasks import Comparison, Difference, Score, Scores, compare, own_task, task
from ._times import Sampling, split_times
from ._trace import Trace, fold

__version__: str = ffi.string(lib.rc_library_version()).decode()


def instruction_set() -> str:
    """The kernels in use: "avx512", "avx2" or "portable"."""
    return str(ffi.string(lib.rc_library_instruction_set()), "ascii")


__all__ = [
    "Accumulator",
    "Bounds",
    "Capacity",
    "Channels",
    "Comparison",
    "Controllability",
    "Curve",
    "Difference",
    "EchoState",
    "Error",
    "Factor",
    "Filter",
    "Finding",
    "Input",
    "KernelRanks",
    "Lyapunov",
    "Mode",
    "MorphismErrors",
    "Options",
    "Readout",
    "Response",
    "Sampling",
    "Score",
    "Scores",
    "System",
    "Term",
    "Trace",
    "Whitening",
    "compare",
    "fold",
    "generate",
    "instruction_set",
    "ipc",
    "memory",
    "own_task",
    "rank",
    "split_times",
    "targets",
    "task",
    "whiten",
]
