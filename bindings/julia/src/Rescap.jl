"""
What a driven dynamical system remembers, forecasts and computes.

Start with [`memory`](@ref) and [`ipc`](@ref). Rows are time, and row t of the states has seen row t
of the input. Channels count from 1; lags and delays count from 0. Numbered results are those of
Gonon, Grigoryeva and Ortega (2020).
"""
module Rescap

using Libdl: dlopen, dlsym
using LinearAlgebra: Adjoint, Transpose
using Serialization: Serialization, AbstractSerializer, deserialize, serialize
using SparseArrays: SparseMatrixCSC, getcolptr, nonzeros, rowvals

export memory, ipc, exact, target_capacities, Capacity, terms, readout, with_shots
export task_scores, own_task_scores, Score, Scores, compare
export RescapError
export Accumulator, fold, split_times, whiten, state_rank
export Input, uniform_input, gaussian_input, arma_input, covariance_input, recording
export nchannels, nrows, draw, autocovariance, spectrum, bounds
export System, linear_system, reservoir, gray_scott, logistic_map, time_delay, design, generate
export with_neurons, with_scale, with_noise, with_readout, nstates, noutputs, matrices
export diagonal_system, with_step, observed, observed_at, fisher
export through_affine, through_bijection, standardized, test_morphism
export simulate, Filter, reset!, step!, run!, lyapunov, echo_state, kernel_ranks
export controllability, controllability_matrix, exact_rank, reduced, state_covariance
export memory_vectors

library::String = "" # set when the package is loaded

include("library.jl")
include("declarations.jl")
include("ffi.jl")
include("options.jl")
include("input.jl")
include("capacity.jl")
include("storage.jl")
include("shapes.jl")
include("recording.jl")
include("tasks.jl")
include("times.jl")
include("trace.jl")
include("system.jl")
include("simulation.jl")
include("linear.jl")

"The version of the C library."
version() = VersionNumber(unsafe_string(rc_library_version()))

"The kernels in use: `:avx512`, `:avx2` or `:portable`."
instruction_set() = Symbol(unsafe_string(rc_library_instruction_set()))

function __init__()
    global library = find_library()
end

end
