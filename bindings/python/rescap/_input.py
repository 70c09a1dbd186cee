"""What drives a system: a stationary process or a recording."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ._ffi import OUT, Array, Handle, call, lib, vector


class Bounds(NamedTuple):
    """The bounds of Gonon, Grigoryeva and Ortega (2020), Theorem 3.4, for one state."""

    spectral: float
    gershgorin: float
    toeplitz: float


class Input(Handle):
    """A process or a recording. It is immutable, so threads may share it."""

    _lengths: list[int] | None = None  # of a recording's trials

    @classmethod
    def uniform(cls, low: float = -1, high: float = 1, *, channels: int = 1) -> Self:
        """Independent values, uniform on [low, high)."""
        return cls._make(lib.rc_input_uniform, channels, low, high)

    @classmethod
    def gaussian(cls, mean: float = 0, deviation: float = 1, *, channels: int = 1) -> Self:
        """Independent Gaussian values."""
        return cls._make(lib.rc_input_gaussian, channels, mean, deviation)

    @classmethod
    def arma(cls, ar: ArrayLike = (), ma: ArrayLike = (), deviation: float = 1) -> Self:
        """z[t] = sum ar[i] z[t-1-i] + e[t] + sum ma[j] e[t-1-j], with Gaussian innovations e."""
        ar, ma = vector(ar, None, "ar"), vector(ma, None, "ma")
        return cls._make(lib.rc_input_arma, ar, ar.size, ma, ma.size, deviation)

    @classmethod
    def covariance(cls, autocovariance: ArrayLike) -> Self:
        """A process known only by its autocovariance at lags 0, 1, ..., and zero beyond."""
        values = vector(autocovariance, None, "autocovariance")
        return cls._make(lib.rc_input_covariance, values, values.size)

    @classmethod
    def recording(cls, series: ArrayLike) -> Self:
        """A recorded series (rows x channels)."""
        return cls._own(*call(lib.rc_input_recording, OUT, series))

    @classmethod
    def trials(cls, series: ArrayLike, lengths: Sequence[int]) -> Self:
        """Stacked recordings: trial i is the next lengths[i] rows. Lags never cross a border."""
        self = cls._own(*call(lib.rc_input_trials, OUT, series, list(lengths), len(lengths)))
        self._lengths = list(lengths)
        return self

    def _recorded(self) -> tuple[Array, list[int] | None]:
        if not self.rows:
            raise TypeError("the input must be the recording that drove the states, not a process")
        return self.sample(self.rows), self._lengths

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        if not self.rows:
            return super().__reduce__()
        series, lengths = self._recorded()  # read back, so that no second copy is kept
        return self.trials, (series, lengths or [self.rows])

    @property
    def channels(self) -> int:
        return int(lib.rc_input_channels(self._pointer))

    @property
    def rows(self) -> int:
        """The number of recorded rows; 0 for a process."""
        return int(lib.rc_input_rows(self._pointer))

    def sample(self, rows: int, *, seed: int = 0) -> Array:
        """A sample of a process (rows x channels), or the start of a recording."""
        series = np.empty((rows, self.channels))
        call(lib.rc_input_sample, self, seed, series)
        return series

    def autocovariance(self, lags: int, *, channel: int = 0) -> Array:
        """At lags 0 to `lags`: exact for a process, estimated for a recording."""
        values = np.empty(lags + 1)
        call(lib.rc_input_autocovariance, self, channel, values)
        return values

    def spectrum(self, frequencies: ArrayLike, *, channel: int = 0) -> Array:
        """The spectral density at `frequencies`, in radians a step."""
        density = np.empty(np.shape(frequencies))
        call(lib.rc_input_spectrum, self, channel, frequencies, density)
        return density

    def bounds(self, lags: int) -> Bounds:
        """Bounds on the capacity of one state. The Toeplitz bound covers only lags 0 to `lags`."""
        return Bounds(*call(lib.rc_input_bounds, self, lags, OUT, OUT, OUT))

    def __repr__(self) -> str:
        kind = f"recording of {self.rows} rows" if self.rows else "process"
        return f"<rescap.Input: {kind}, channels={self.channels}>"


def as_input(given: Input | ArrayLike) -> Input:
    return given if isinstance(given, Input) else Input.recording(given)
