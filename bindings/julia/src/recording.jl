# Measuring recorded states, whole or as a stream.

const Recorded = Union{AbstractArray,Tuple}

function recorded(f, input, states, options)
    input isa Input && is_plain(states) && return measure(f, input, View(channels(states)), options)
    series, states, lengths = pair(input, states)
    input = recording(series, lengths)
    try
        return measure(f, input, View(states), options)
    finally
        free!(input) # the collector cannot see how large the copy of the series is
    end
end

"""
    memory(input, states; options...)
    memory(system[, input]; options...)

The memory and forecasting capacities (Definition 3.1) of recorded `states` (rows × N), or of a
simulated system. Returns a [`Capacity`](@ref). [`Rescap.Options`](@ref) lists the keywords.

The input and the states may be complex, or vectors of trials. States of three dimensions are trials
× time × channels, or time × markers × coordinates, as the input's shape decides. A trace is folded.
"""
function memory(input::Union{Input,Recorded}, states::Recorded; options...)
    return recorded(rc_capacity_memory, input, states, Options(; options...))
end

"""
    ipc(input, states; options...)
    ipc(system[, input]; options...)

The information processing capacity (Dambre et al. 2012), called like [`memory`](@ref).
"""
function ipc(input::Union{Input,Recorded}, states::Recorded; options...)
    return recorded(rc_capacity_ipc, input, states, Options(; options...))
end

"""
    target_capacities(targets, states[, lengths]; options...)

The capacity of `states` (rows × N) for each column of `targets` (rows × M), of arrays as for
[`memory`](@ref). Trials that are stacked have these `lengths`.
"""
function target_capacities(targets, states, lengths = nothing; options...)
    targets, states, lengths = pair(targets, states, lengths)
    arrays, chosen = (View(targets), View(states)), Options(; options...)
    lengths == [size(targets, 1)] && return measure(rc_capacity_targets, arrays..., chosen)
    trials = collect(Csize_t, lengths), length(lengths)
    return measure(rc_capacity_trial_targets, arrays..., trials..., chosen)
end

"""
    whiten(states; options...) -> (; white, center, weights)

`white = (states .- center') * weights` has zero mean, unit covariance, and as many columns as the
states have rank.
"""
function whiten(states::AbstractVecOrMat; options...)
    states = channels(states)
    n, rank = size(states, 2), Ref{Csize_t}()
    white, center, weights = blank(size(states, 1), n), blank(n), blank(n, n)
    buffers = View(white), View(center), View(weights)
    call(rc_states_whiten, View(states), rank, buffers..., Options(; options...))
    return (; white = view(white, :, 1:Int(rank[])), center, weights = weights[:, 1:rank[]])
end

"""
    state_rank(states, tolerance = 1e-6; options...)

Counts the singular values of `states` above `tolerance` times the largest.
"""
function state_rank(states::AbstractVecOrMat, tolerance = 0; options...)
    arguments = View(channels(states)), tolerance
    return Int(outputs(rc_states_rank, arguments, (rank = Csize_t,), Options(; options...)).rank)
end

"""
    Accumulator(memory, states; channels = 1, lags, options...)
    Accumulator(ipc, states; channels = 1, max_delays, options...)

Capacities of a stream too long to store. `push!(accumulator, series, states)` adds the next rows,
`merge!(accumulator, trial)` adds another's as separate trials, and `Capacity(accumulator)` reads
the result so far. One task at a time may use it.
"""
const Accumulator = Handle{rc_accumulator}

function Accumulator(job::Union{typeof(memory),typeof(ipc)}, states; channels = 1, options...)
    start = job === memory ? rc_accumulator_memory : rc_accumulator_ipc
    return make(Accumulator, start, channels, states, Options(; options...))
end

function Base.push!(accumulator::Accumulator, series, states)
    call(rc_accumulator_push, accumulator, View(channels(series)), View(channels(states)))
    return accumulator
end

function Base.merge!(accumulator::Accumulator, trial::Accumulator)
    call(rc_accumulator_merge, accumulator, trial)
    return accumulator
end

Capacity(accumulator::Accumulator) = measure(result -> rc_accumulator_read(accumulator, result))

Base.show(io::IO, ::Accumulator) = print(io, "Accumulator()")
