# Making systems.

"""
    System(map, states; channels = 1, initial = nothing)

A driven system `x[t] = map(x[t-1], z[t])`, which starts from `initial` or zero. The map must depend
on its arguments alone, since it is also called off the trajectory. [`linear_system`](@ref) and
[`reservoir`](@ref) make others. Threads may share a system.
"""
const System = Handle{rc_system}

function store(image::Ptr{Cdouble}, values, count)
    copyto!(unsafe_wrap(Array, image, count), doubles(values, count, "the callback's result"))
end

function advance((; functions, from, to)::Callback, state, input, next)
    return guard(() -> store(next, functions(copied(state, to), copied(input, from)), to))
end

function carry((; functions, from, to)::Callback, state, image, which = 1)
    return guard(() -> store(image, functions[which](copied(state, from)), to))
end

carry_back(callback, state, image) = carry(callback, state, image, 2)

const Doubles = Ptr{Cdouble}
stepper(::C) where {C} = @cfunction(advance, Cint, (Ref{C}, Doubles, Doubles, Doubles))
carrier(::C) where {C} = @cfunction(carry, Cint, (Ref{C}, Doubles, Doubles))
back_carrier(::C) where {C} = @cfunction(carry_back, Cint, (Ref{C}, Doubles, Doubles))

function System(map, states::Integer; channels = 1, initial = nothing)
    data = Callback(map, Int(channels), Int(states))
    arguments = states, channels, View(initial), stepper(data), data, C_NULL
    return make(System, rc_system_callback, arguments...; keep = data)
end

"""
    linear_system(A, C)

`x[t] = A x[t-1] + C z[t]`. The matrix may be sparse. N complex states are 2N real ones: the real
and then the imaginary part of each.
"""
linear_system(matrix, weights) = dense_system(matrix, weights)

is_complex(values) = eltype(values) <: Complex

function complex_parts(values)
    return is_complex(values) ? (View(real(values)), View(imag(values))) : (View(values), C_NULL)
end

function dense_system(matrix, weights)
    is_complex(matrix) || is_complex(weights) ||
        return make(System, rc_system_linear, View(matrix), View(weights))
    return make(System, rc_system_complex, complex_parts(matrix)..., complex_parts(weights)...)
end

# The compressed columns of the transpose are the compressed rows that C takes.
function linear_system(matrix::SparseMatrixCSC, weights)
    (is_complex(matrix) || is_complex(weights)) && return dense_system(matrix, weights)
    rows = permutedims(matrix)
    parts = Float64.(nonzeros(rows)), Csize_t.(rowvals(rows) .- 1), Csize_t.(getcolptr(rows) .- 1)
    sparse = Ref(rc_sparse(map(pointer, parts)..., size(matrix)...))
    return GC.@preserve parts make(System, rc_system_sparse, sparse, View(weights))
end

"""
    diagonal_system(poles, C)

[`linear_system`](@ref) for the diagonal matrix of `poles`, real or complex, which is never formed.
"""
function diagonal_system(poles, weights)
    return make(System, rc_system_diagonal, complex_parts(poles)..., complex_parts(weights)...)
end

"""
    generate(generator, rows, columns = rows; density = 0, seed = 0)

A matrix that is `:gaussian`, `:uniform`, `:sparse` (ten entries a row, unless given a `density`),
`:orthogonal`, a `:cycle`, a `:delay_line` or `:diagonal`.
"""
function generate(generator, rows, columns = rows; density = 0, seed = 0)
    return filled(rc_generate, (choice(rc_generator, generator), density, seed), (rows, columns))
end

"""
    reservoir(states, generator = :orthogonal; channels = 1, radius = 0.9, input_scale = 0.5, seed)

A tanh network whose matrix is that of [`generate`](@ref) at the spectral radius `radius`.
"""
function reservoir(
    states, generator = :orthogonal; channels = 1, radius = 0.9, input_scale = 0.5, seed = 0,
)
    kind = choice(rc_generator, generator)
    return make(System, rc_system_reservoir, kind, states, channels, radius, input_scale, seed)
end

"""
    gray_scott(period, input_scale; cells = 100, probes = 5, rates = nothing, seed = 0)

The reaction-diffusion system of Dambre et al. (2012). `rates` is `[d_a, d_b, f, k]`.
"""
function gray_scott(period, input_scale; cells = 0, probes = 0, rates = nothing, seed = 0)
    return make(System, rc_system_gray_scott, period, input_scale, cells, probes, View(rates), seed)
end

"""
    logistic_map(growth, input_scale)

`x[t] = (growth + input_scale z[t]) x[t-1] (1 - x[t-1])`.
"""
logistic_map(growth, input_scale) = make(System, rc_system_logistic, growth, input_scale)

"""
    time_delay(nodes, activation = :sine; feedback = 0.9, input_scale = 0.5, phase = 0.3,
               separation = 1, seed = 0)

One nonlinear node with delayed feedback and a masked input, read at `nodes` moments.
"""
function time_delay(
    nodes, activation = :sine;
    feedback = 0.9, input_scale = 0.5, phase = 0.3, separation = 1, seed = 0,
)
    arguments = choice(rc_activation, activation), feedback, input_scale, phase, separation, seed
    return make(System, rc_system_time_delay, nodes, arguments...)
end

function derive(f, base::System, arguments...; keep = nothing)
    return make(System, f, base, arguments...; keep = Any[base.kept, keep])
end

"""
    with_step(network, step, rule = :hold)

One `step` of `dx/dt = A x + C z`, by zero-order `:hold` or by the `:bilinear` rule.
"""
function with_step(base::System, step, rule = :hold)
    return derive(rc_system_with_step, base, step, choice(rc_rule, rule))
end

"""
    with_neurons(network, f; leak = 1, bias = nothing)

`x[t] = (1 - leak) x[t-1] + leak f(A x[t-1] + C z[t] + bias)`, where `f` is `:identity`, `:tanh`,
`:sigmoid`, `:relu`, `:sine` or `:mackey_glass`. The leak and the bias are one number, or one for
each neuron.
"""
function with_neurons(base::System, f; leak = 1, bias = nothing)
    leak isa Real || return derive(rc_system_with_leaks, with_neurons(base, f; bias), View(leak))
    return derive(rc_system_with_neurons, base, choice(rc_activation, f), leak, View(bias))
end

"""
    with_scale(network, value, measure = :spectral_radius)

The network with A multiplied so that its `:spectral_radius` or `:singular_value` is `value`.
"""
function with_scale(base::System, value, measure = :spectral_radius)
    return derive(rc_system_with_scale, base, choice(rc_scale, measure), value)
end

"""
    with_noise(system, deviation)
    with_noise(system; covariance)

The system with Gaussian noise added to each state after each step. The deviation is one number, or
one for each state.
"""
with_noise(base::System, deviation) = derive(rc_system_with_noise, base, deviation)

function with_noise(base::System, deviations::AbstractVecOrMat)
    return derive(rc_system_with_noise_deviations, base, View(deviations))
end

function with_noise(base::System; covariance)
    return derive(rc_system_with_noise_covariance, base, View(covariance))
end

"""
    observed(system, H = nothing; noise = 0)

The system with the states `H * x + v`, for Gaussian `v` of deviation `noise`.
"""
function observed(base::System, matrix = nothing; noise = 0)
    return derive(rc_system_observed, base, View(matrix), noise)
end

"""
    observed_at(system, nodes; noise = 0)

The system with the states `x[nodes] + v`, for Gaussian `v` of deviation `noise`.
"""
function observed_at(base::System, nodes; noise = 0)
    checkbounds(1:nstates(base), nodes)
    listed = Csize_t[node - 1 for node in (1:nstates(base))[nodes]]
    return derive(rc_system_observed_at, base, listed, length(listed), noise)
end

"""
    with_readout(system, weights, offsets = nothing)

The system with the outputs `weights' * x + offsets`.
"""
function with_readout(base::System, weights, offsets = nothing)
    return derive(rc_system_with_readout, base, View(weights), View(offsets))
end

"""
    through_affine(system, matrix, shift = nothing)

The system in the coordinates `matrix * x + shift`.
"""
function through_affine(base::System, matrix, shift = nothing)
    return derive(rc_system_through_affine, base, View(matrix), View(shift))
end

"""
    through_bijection(system, forward, inverse)

The system in the coordinates `forward(x)`.
"""
function through_bijection(base::System, forward, inverse)
    data = Callback((forward, inverse), nstates(base), nstates(base))
    arguments = carrier(data), back_carrier(data), data, C_NULL
    return derive(rc_system_through_bijection, base, arguments...; keep = data)
end

"The number of states of a system."
nstates(system::System) = Int(rc_system_states(system))

nchannels(system::System) = Int(rc_system_channels(system))

"The number of outputs of a system's readout; 0 if it has none."
noutputs(system::System) = Int(rc_system_outputs(system))

function Base.show(io::IO, s::System)
    print(io, "System", (states = nstates(s), channels = nchannels(s), outputs = noutputs(s)))
end

"""
    matrices(network) -> (A, C)

A network's matrix, as scaled and before any leak, and its input weights.
"""
function matrices(system::System)
    pair = blank(nstates(system), nstates(system)), blank(nstates(system), nchannels(system))
    call(rc_system_matrices, system, map(View, pair)...)
    return pair
end
