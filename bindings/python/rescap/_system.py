"""Driven systems x[t] = F(x[t-1], z[t]): making them, running them and measuring them."""

import operator
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple, Protocol, Self, Unpack, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from ._capacity import Capacity, measure
from ._ffi import (
    OUT,
    Array,
    Handle,
    Mutable,
    call,
    callback_data,
    copied,
    ffi,
    lib,
    name_of,
    vector,
)
from ._input import Input, as_input
from ._options import Options, c_options
from ._structure import Controllability, EchoState, KernelRanks, Lyapunov, Mode, MorphismErrors

Activation = Literal["identity", "tanh", "sigmoid", "relu", "sine", "mackey_glass"]
Generator = Literal[
    "gaussian", "uniform", "sparse", "orthogonal", "cycle", "delay_line", "diagonal"
]
Drive = Input | ArrayLike | None
Map = Callable[[Array], ArrayLike]


@runtime_checkable
class Sparse(Protocol):
    """A sparse matrix or array of SciPy."""

    def tocsr(self) -> Any: ...


def generate(
    generator: Generator,
    rows: int,
    columns: int | None = None,
    *,
    density: float = 0,
    seed: int = 0,
) -> Array:
    """A matrix, square by default. A sparse one has ten entries a row, unless given a `density`."""
    matrix = np.empty((rows, rows if columns is None else columns))
    call(lib.rc_generate, generator, density, seed, matrix)
    return matrix


def _wrap(function: Callable[..., ArrayLike], sizes: list[int], length: int) -> Callable[..., None]:
    """`function`, from vectors of `sizes` to one of `length`, as one of their addresses."""

    def apply(*addresses: int) -> None:
        pointers = [ffi.cast("double *", address) for address in addresses]
        image = vector(function(*map(copied, pointers, sizes)), length, "the callback's result")
        ffi.memmove(pointers[-1], image, image.nbytes)

    return apply


def _parts(values: ArrayLike) -> tuple[ArrayLike, ArrayLike | None]:
    """The real and the imaginary part, which is None unless the type is complex."""
    return (np.real(values), np.imag(values)) if np.iscomplexobj(values) else (values, None)


def _rows(series: ArrayLike, columns: int) -> Array:
    return np.empty((len(np.atleast_1d(series)), columns))


class System(Handle):
    """A state map with an optional readout. It is immutable, so threads may share it.

    A method's `input` is an `Input` or a recorded array, and by default white noise on [-1, 1).
    Numbered results are those of Gonon, Grigoryeva and Ortega (2020).
    """

    @classmethod
    def linear(cls, matrix: ArrayLike | Sparse, weights: ArrayLike) -> Self:
        """x[t] = matrix @ x[t-1] + weights @ z[t]. A real matrix may be one of SciPy's sparse ones.

        N complex states are 2 N real ones: the real and then the imaginary part of each.
        """
        if not isinstance(matrix, Sparse):
            if np.iscomplexobj(matrix) or np.iscomplexobj(weights):
                return cls._make(lib.rc_system_complex, *_parts(matrix), *_parts(weights))
            return cls._make(lib.rc_system_linear, matrix, weights)
        csr = matrix.tocsr()
        values = ffi.from_buffer("double[]", vector(csr.data, None, "matrix"))
        indices = ffi.from_buffer("size_t[]", csr.indices.astype(np.uintp))
        starts = ffi.from_buffer("size_t[]", csr.indptr.astype(np.uintp))
        sparse = ffi.new("rc_sparse *", (values, indices, starts, *csr.shape))
        return cls._make(lib.rc_system_sparse, sparse, weights)

    @classmethod
    def diagonal(cls, poles: ArrayLike, weights: ArrayLike) -> Self:
        """`linear` for the diagonal matrix of `poles`, real or complex, which is never formed."""
        return cls._make(lib.rc_system_diagonal, *_parts(poles), *_parts(weights))

    @classmethod
    def from_map(
        cls,
        map: Callable[[Array, Array], ArrayLike],
        states: int,
        *,
        channels: int = 1,
        initial: ArrayLike | None = None,
    ) -> Self:
        """x[t] = map(x[t-1], z[t]), from `initial` or zero. The map must depend on its arguments
        alone, since it is also called off the trajectory."""
        step = callback_data(_wrap(map, [states, channels], states))
        arguments = states, channels, initial, lib.rc_python_step, step, None
        return cls._make(lib.rc_system_callback, *arguments, keep=step)

    @classmethod
    def reservoir(
        cls,
        states: int,
        generator: Generator = "orthogonal",
        *,
        channels: int = 1,
        radius: float = 0.9,
        input_scale: float = 0.5,
        seed: int = 0,
    ) -> Self:
        """A random tanh network at the spectral radius `radius`."""
        arguments = generator, states, channels, radius, input_scale, seed
        return cls._make(lib.rc_system_reservoir, *arguments)

    @classmethod
    def gray_scott(
        cls,
        period: float,
        input_scale: float,
        *,
        cells: int = 100,
        probes: int = 5,
        rates: ArrayLike | None = None,
        seed: int = 0,
    ) -> Self:
        """The reaction-diffusion system of Dambre et al. (2012). `rates` is (d_a, d_b, f, k)."""
        return cls._make(lib.rc_system_gray_scott, period, input_scale, cells, probes, rates, seed)

    @classmethod
    def logistic(cls, growth: float, input_scale: float) -> Self:
        """x[t] = (growth + input_scale z[t]) x[t-1] (1 - x[t-1])."""
        return cls._make(lib.rc_system_logistic, growth, input_scale)

    @classmethod
    def time_delay(
        cls,
        nodes: int,
        activation: Activation = "sine",
        *,
        feedback: float = 0.9,
        input_scale: float = 0.5,
        phase: float = 0.3,
        separation: float = 1,
        seed: int = 0,
    ) -> Self:
        """One nonlinear node with delayed feedback and a masked input, read at `nodes` moments."""
        arguments = nodes, activation, feedback, input_scale, phase, separation, seed
        return cls._make(lib.rc_system_time_delay, *arguments)

    @classmethod
    def design(cls, states: int, capacity: int, *, radius: float = 0.9) -> Self:
        """A linear system whose memory capacity under white noise is `capacity`."""
        return cls._make(lib.rc_linear_design, states, capacity, radius)

    def _derive(self, function: Any, *arguments: object, keep: object = None) -> Self:
        return self._make(function, self, *arguments, keep=(self._kept, keep))

    def with_step(self, step: float, rule: Literal["hold", "bilinear"] = "hold") -> Self:
        """One `step` of dx/dt = A x + C z, with this A and C."""
        return self._derive(lib.rc_system_with_step, step, rule)

    def with_neurons(
        self, activation: Activation, *, leak: ArrayLike = 1, bias: ArrayLike | None = None
    ) -> Self:
        """x[t] = (1 - leak) x[t-1] + leak f(A x[t-1] + C z[t] + bias), with this A and C. The leak
        and the bias are one number, or one for each neuron."""
        if np.ndim(leak) == 0:
            return self._derive(lib.rc_system_with_neurons, activation, leak, bias)
        return self.with_neurons(activation, bias=bias)._derive(lib.rc_system_with_leaks, leak)

    def with_scale(
        self,
        value: float,
        measure: Literal["spectral_radius", "singular_value"] = "spectral_radius",
    ) -> Self:
        """This network with A multiplied so that its `measure` is `value`."""
        return self._derive(lib.rc_system_with_scale, measure, value)

    def with_noise(
        self, deviation: ArrayLike | None = None, *, covariance: ArrayLike | None = None
    ) -> Self:
        """This system with Gaussian noise added to each state after each step. Give one
        `deviation`, one for each state, or the `covariance`."""
        if (deviation is None) == (covariance is None):
            raise TypeError("give either the noise's deviation or its covariance")
        if deviation is None:
            return self._derive(lib.rc_system_with_noise_covariance, covariance)
        if np.ndim(deviation) == 0:
            return self._derive(lib.rc_system_with_noise, deviation)
        return self._derive(lib.rc_system_with_noise_deviations, deviation)

    def observed(self, matrix: ArrayLike | None = None, *, noise: float = 0) -> Self:
        """This system with the states matrix @ x + v, for Gaussian v of deviation `noise`."""
        return self._derive(lib.rc_system_observed, matrix, noise)

    def observed_at(self, nodes: Iterable[int], *, noise: float = 0) -> Self:
        """This system with the states x[nodes] + v, for Gaussian v of deviation `noise`."""
        listed = [operator.index(node) for node in nodes]
        if any(node < 0 for node in listed):
            raise ValueError("nodes count from 0, and cannot be negative")
        return self._derive(lib.rc_system_observed_at, listed, len(listed), noise)

    def with_readout(self, weights: ArrayLike, offsets: ArrayLike | None = None) -> Self:
        """This system with the outputs x @ weights + offsets."""
        return self._derive(lib.rc_system_with_readout, weights, offsets)

    def through_affine(self, matrix: ArrayLike, shift: ArrayLike | None = None) -> Self:
        """This system in the coordinates matrix @ x + shift."""
        return self._derive(lib.rc_system_through_affine, matrix, shift)

    def through_bijection(self, forward: Map, inverse: Map) -> Self:
        """This system in the coordinates forward(x)."""
        maps = callback_data(*(_wrap(f, [self.states], self.states) for f in (forward, inverse)))
        arguments = lib.rc_python_map, lib.rc_python_second_map, maps, None
        return self._derive(lib.rc_system_through_bijection, *arguments, keep=maps)

    def standardized(self, input: Drive = None, **options: Unpack[Options]) -> Self:
        """This system in coordinates with zero mean and unit covariance (Proposition 2.5)."""
        return self._derive(lib.rc_system_standardized, self._drive(input), c_options(options))

    @property
    def states(self) -> int:
        return int(lib.rc_system_states(self._pointer))

    @property
    def channels(self) -> int:
        return int(lib.rc_system_channels(self._pointer))

    @property
    def outputs(self) -> int:
        return int(lib.rc_system_outputs(self._pointer))

    def __repr__(self) -> str:
        sizes = f"states={self.states}, channels={self.channels}, outputs={self.outputs}"
        return f"<rescap.System: {sizes}>"

    def matrices(self) -> tuple[Array, Array]:
        """A network's A, as scaled and before any leak, and its C."""
        pair = np.empty((self.states, self.states)), np.empty((self.states, self.channels))
        call(lib.rc_system_matrices, self, *pair)
        return pair

    def run(self, series: ArrayLike, **options: Unpack[Options]) -> Array:
        """The states (rows x N) under `series` (rows, or rows x channels)."""
        states = _rows(series, self.states)
        call(lib.rc_system_run, self, series, states, c_options(options))
        return states

    def _drive(self, input: Drive) -> Input:
        return Input.uniform(channels=self.channels) if input is None else as_input(input)

    def memory(self, input: Drive = None, **options: Unpack[Options]) -> Capacity:
        """Simulates, and estimates the memory and forecasting capacities."""
        return measure(lib.rc_capacity_system_memory, self, self._drive(input), c_options(options))

    def ipc(self, input: Drive = None, **options: Unpack[Options]) -> Capacity:
        """Simulates, and estimates the information processing capacity."""
        return measure(lib.rc_capacity_system_ipc, self, self._drive(input), c_options(options))

    def exact(self, input: Input | None = None, **options: Unpack[Options]) -> Capacity:
        """The exact memory and forecasting capacities of a linear system under a process."""
        return measure(lib.rc_capacity_exact, self, self._drive(input), c_options(options))

    def fisher(self, **options: Unpack[Options]) -> Capacity:
        """The Fisher memory curve of a linear system, as the result's `memory`."""
        return measure(lib.rc_capacity_fisher, self, c_options(options))

    def lyapunov(self, input: Drive = None, **options: Unpack[Options]) -> Lyapunov:
        """The Lyapunov exponents in a simulation."""
        drive = self._drive(input)
        return Lyapunov(*call(lib.rc_system_lyapunov, self, drive, OUT, OUT, c_options(options)))

    def echo_state(self, input: Drive = None, **options: Unpack[Options]) -> EchoState:
        """The echo state property: proved if it can be, otherwise measured under the input."""
        arguments = self._drive(input), OUT, OUT, OUT, c_options(options)
        holds, evidence, rate = call(lib.rc_system_echo_state, self, *arguments)
        return EchoState(bool(holds), evidence, rate)

    def kernel_ranks(
        self,
        input: Input | None = None,
        *,
        shared: int,
        tolerance: float = 0,
        **options: Unpack[Options],
    ) -> KernelRanks:
        """The ranks of the last states under inputs that differ, or share their last steps."""
        arguments = self._drive(input), shared, tolerance, OUT, OUT, c_options(options)
        return KernelRanks(*call(lib.rc_system_kernel_ranks, self, *arguments))

    def test_morphism(
        self, second: "System", map: Map, series: ArrayLike, **options: Unpack[Options]
    ) -> MorphismErrors:
        """How far `map` is from a morphism to `second` (Definition 2.2) under `series`."""
        image = callback_data(_wrap(map, [self.states], second.states))
        arguments = self, second, lib.rc_python_map, image, series, OUT, OUT, c_options(options)
        return MorphismErrors(*call(lib.rc_system_test_morphism, *arguments))

    def controllability(self, **options: Unpack[Options]) -> Controllability:
        """Which modes of a linear system the input reaches."""
        (analysis,) = call(lib.rc_controllability_create, OUT, self, c_options(options))
        count = ffi.new("size_t *")
        first = lib.rc_controllability_missed(analysis, count)
        missed = (first[i] for i in range(count[0]))
        found = Controllability(
            lib.rc_controllability_rank(analysis),
            lib.rc_controllability_margin(analysis),
            tuple(Mode(complex(m.real, m.imaginary), name_of("rc_miss", m.cause)) for m in missed),
        )
        found.low = lib.rc_controllability_low(analysis)
        found.high = lib.rc_controllability_high(analysis)
        found.resolution = lib.rc_controllability_resolution(analysis)
        return found

    def controllability_matrix(self, **options: Unpack[Options]) -> Array:
        """(C | AC | ... | A^(N-1) C), whose rank in floating point says little."""
        matrix = np.empty((self.states, self.states * self.channels))
        call(lib.rc_linear_controllability_matrix, self, matrix, c_options(options))
        return matrix

    def exact_rank(self, **options: Unpack[Options]) -> int:
        """The rank of the controllability matrix in exact arithmetic."""
        return int(*call(lib.rc_linear_exact_rank, self, OUT, c_options(options)))

    def reduce(self, **options: Unpack[Options]) -> tuple[Self, Array]:
        """The reduced system (4.8), and an orthogonal matrix that starts with its injection."""
        basis = np.empty((self.states, self.states))
        return self._derive(lib.rc_linear_reduce, basis, c_options(options)), basis

    def covariance(self, input: Input | None = None, **options: Unpack[Options]) -> Array:
        """The stationary covariance of a linear system's states under a process."""
        matrix = np.empty((self.states, self.states))
        call(lib.rc_linear_covariance, self, self._drive(input), matrix, c_options(options))
        return matrix

    def memory_vectors(
        self, input: Input | None = None, *, past: int, future: int = 0, **options: Unpack[Options]
    ) -> Array:
        """The orthonormal vectors B_i of Proposition 4.1, one a row, truncated."""
        vectors = np.empty((self.controllability(**options).rank, past + future))
        arguments = self._drive(input), past, future, vectors, c_options(options)
        call(lib.rc_linear_memory_vectors, self, *arguments)
        return vectors


class Response(NamedTuple):
    """A filter's states, and the outputs of its readout, which are empty if it has none."""

    states: Array
    outputs: Array


class Filter(Mutable):
    """A system in motion, which holds its state between calls. One thread at a time may use it."""

    def __init__(self, system: System, *, seed: int = 0) -> None:
        (self._pointer,) = call(lib.rc_filter_create, OUT, system, seed)
        self._system = system

    def reset(self, state: ArrayLike | None = None) -> None:
        """Goes back to step 0, at `state` or at the system's initial state."""
        with self._alone():
            call(lib.rc_filter_reset, self, state)

    def step(self, input: ArrayLike) -> Response:
        """Takes one step with one value for each channel."""
        values = vector(input, self._system.channels, "the input")
        states, outputs = np.empty(self._system.states), np.empty(self._system.outputs)
        with self._alone():
            call(lib.rc_filter_step, self, values, states, outputs if outputs.size else None)
        return Response(states, outputs)

    def run(self, series: ArrayLike, **options: Unpack[Options]) -> Response:
        """Takes a step for each row of `series` (rows, or rows x channels)."""
        states, outputs = _rows(series, self._system.states), _rows(series, self._system.outputs)
        wanted = outputs if outputs.size else None
        with self._alone():
            call(lib.rc_filter_run, self, series, states, wanted, c_options(options))
        return Response(states, outputs)
