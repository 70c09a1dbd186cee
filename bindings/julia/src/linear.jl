# The structure of a linear system, after section 4 of Gonon, Grigoryeva and Ortega (2020).

"""
    design(states, capacity; radius = 0.9)

A linear system whose memory capacity under white noise is `capacity`.
"""
design(states, capacity; radius = 0.9) = make(System, rc_linear_design, states, capacity, radius)

"""
    exact(system[, input]; options...)

The exact memory and forecasting capacities of a stable linear system under a process.
"""
function exact(system::System, input::Input = white(system); options...)
    return measure(rc_capacity_exact, system, input, Options(; options...))
end

"""
    fisher(system; options...)

The Fisher memory curve of a stable linear system, as the result's `memory`.
"""
fisher(system::System; options...) = measure(rc_capacity_fisher, system, Options(; options...))

"""
    controllability(system; options...) -> (; rank, margin, missed, low, high, resolution)

`rank` is the memory capacity under white noise, and `margin` about the relative change in the
system that would lower it. `missed` lists the other modes as `(; pole, cause)`. If the entries
were rounded at `resolution`, the model stands for a rank from `low` to `high`.
"""
function controllability(system::System; options...)
    arguments, count = (system, Options(; options...)), Ref{Csize_t}()
    found = make(Handle{rc_controllability}, rc_controllability_create, arguments...)
    modes = GC.@preserve found copied(rc_controllability_missed(found, count), count[])
    mode(m) = (pole = complex(m.real, m.imaginary), cause = name_of(rc_miss, m.cause))
    rank, margin = Int(rc_controllability_rank(found)), rc_controllability_margin(found)
    low, high = Int(rc_controllability_low(found)), Int(rc_controllability_high(found))
    resolution = rc_controllability_resolution(found)
    return (; rank, margin, missed = map(mode, modes), low, high, resolution)
end

"""
    controllability_matrix(system; options...)

`[C A*C ... A^(N-1)*C]`, whose rank in floating point says little.
"""
function controllability_matrix(system::System; options...)
    sizes = nstates(system), nstates(system) * nchannels(system)
    return filled(rc_linear_controllability_matrix, (system,), sizes, Options(; options...))
end

"""
    exact_rank(system; options...)

The rank of the controllability matrix in exact arithmetic.
"""
function exact_rank(system::System; options...)
    return Int(outputs(rc_linear_exact_rank, (system,), (n = Csize_t,), Options(; options...)).n)
end

"""
    reduced(system; options...) -> (; system, basis)

The reduced system (4.8), and an orthogonal matrix that starts with its injection.
"""
function reduced(system::System; options...)
    basis = blank(nstates(system), nstates(system))
    return (; system = derive(rc_linear_reduce, system, View(basis), Options(; options...)), basis)
end

"""
    state_covariance(system[, input]; options...)

The stationary covariance of a linear system's states under a process.
"""
function state_covariance(system::System, input::Input = white(system); options...)
    sizes = nstates(system), nstates(system)
    return filled(rc_linear_covariance, (system, input), sizes, Options(; options...))
end

"""
    memory_vectors(system[, input]; past, future = 0, options...)

The orthonormal vectors B_i of Proposition 4.1, one a row, truncated.
"""
function memory_vectors(system::System, input::Input = white(system); past, future = 0, options...)
    arguments = system, input, past, future
    sizes = controllability(system; options...).rank, past + future
    return filled(rc_linear_memory_vectors, arguments, sizes, Options(; options...))
end
