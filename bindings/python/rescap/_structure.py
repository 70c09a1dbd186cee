"""The answers to questions about a system's structure and stability."""

from typing import Literal, NamedTuple


class Lyapunov(NamedTuple):
    """The largest exponent per step, and the mean log of the Jacobian's largest singular value."""

    largest: float
    local: float


class EchoState(NamedTuple):
    """Whether a system forgets where it started, and the rate at which a difference shrinks."""

    holds: bool
    evidence: Literal["spectral_radius", "contraction", "measurement"]
    rate: float

    def __bool__(self) -> bool:
        return self.holds


class KernelRanks(NamedTuple):
    """The two ranks of Legenstein and Maass (2007)."""

    kernel: int
    generalisation: int


class MorphismErrors(NamedTuple):
    """The largest relative errors in system equivariance and in readout invariance."""

    equivariance: float
    invariance: float


class Mode(NamedTuple):
    """A mode that the input misses, and why, such as "unconnected" or "repeated"."""

    pole: complex
    cause: str


class _Reach(NamedTuple):
    rank: int
    margin: float
    missed: tuple[Mode, ...]


class Controllability(_Reach):
    """The modes that the input reaches. `rank` is the memory capacity under white noise, and
    `margin` about the relative change in the system that would lower it.

    The attributes `low` and `high` bound the rank that the model stands for, if its entries were
    rounded at `resolution`. They are None in a result that version 1.0 stored.
    """

    low: int | None = None
    high: int | None = None
    resolution: float | None = None

    def __repr__(self) -> str:
        interval = f"low={self.low}, high={self.high}, resolution={self.resolution}"
        return f"{super().__repr__()[:-1]}, {interval})"
