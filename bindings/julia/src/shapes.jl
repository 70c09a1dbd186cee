# Recordings as users hold them: vectors of trials, three dimensions, complex numbers.

const FEWEST_TRIAL_STEPS = 10 # a shorter axis is not time
const LEAST_HOLD = 1.5 # with fewer rows of the states for each of the input, the lengths are wrong

# A row for each step: further axes are channels, and a complex channel is its two parts.
channels(values) = values
channels(values::AbstractVecOrMat{<:Real}) = values
channels(values::AbstractArray{<:Real}) = reshape(values, size(values, 1), :)
function channels(values::AbstractArray{<:Complex})
    flat = reshape(values, size(values, 1), 1, :)
    return channels(cat(real(flat), imag(flat); dims = 2))
end

is_nested(values) = values isa Union{AbstractVector,Tuple} && !isempty(values) &&
    first(values) isa AbstractArray

# Vectors are the rows of one matrix if that has more rows than columns, as it must.
function unnested(values)
    is_nested(values) || return values
    width = length(first(values))
    rows = all(v -> v isa AbstractVector && length(v) == width, values)
    rows &= width < max(length(values), FEWEST_TRIAL_STEPS)
    return rows ? stack(values; dims = 1) : collect(values)
end

# Whether states of three dimensions are trials × time × channels, by the input's shape.
function has_trials_first(series, states)
    trials, steps = size(states)
    is_nested(series) && return true
    rows, columns = size(series, 1), size(series, 2)
    ndims(series) > 2 && return rows == trials && columns ≥ FEWEST_TRIAL_STEPS
    rows == trials || return rows in (steps, trials * steps)
    columns ≥ FEWEST_TRIAL_STEPS && return columns == steps || trials < columns < steps
    trials == steps || return false
    throw(DimensionMismatch(
        "the input is $(size(series)) and the states $(size(states)), so either of two axes " *
        "may be time: give a vector of trials, or one column for each channel"))
end

trials_of(values) = collect(eachslice(values; dims = 1))

function stacked(trials, name)
    parts = map(channels, trials)
    odd = findfirst(part -> size(part, 2) != size(parts[1], 2), parts)
    isnothing(odd) && return reduce(vcat, parts)
    throw(DimensionMismatch("trial $odd of the $name has $(size(parts[odd], 2)) channels, " *
        "but trial 1 has $(size(parts[1], 2))"))
end

# Traces that outlast their symbols by different times are filled up with missing values.
function in_proportion(states, own, lengths)
    length(own) == length(lengths) || throw(DimensionMismatch(
        "the input has $(length(lengths)) trials and the states $(length(own))"))
    (0 in lengths || own * lengths[1] == lengths * own[1]) && return states
    if any(own .< LEAST_HOLD .* lengths)
        k = findfirst(own .!= lengths)
        throw(DimensionMismatch(
            "trial $k has $(lengths[k]) rows of the input and $(own[k]) of the states"))
    end
    hold = maximum(cld.(own, lengths))
    whole = fill(NaN, hold * sum(lengths), size(states, 2))
    for (rows, from, to) in zip(own, cumsum(own) - own, hold * (cumsum(lengths) - lengths))
        whole[to .+ (1:rows), :] = @view states[from .+ (1:rows), :]
    end
    return whole
end

# Whether the states are one array that needs no input to tell its axes.
is_plain(states) = states isa AbstractVecOrMat && !is_nested(states)

# The series and the states with their trials one below the other, and the lengths of the series'.
function pair(series, states, lengths = nothing)
    series, states = unnested(series), unnested(states)
    if ndims(states) > 2 && has_trials_first(series, states)
        states = trials_of(states)
    end
    same_first = size(series, 1) == size(states, 1)
    if is_nested(states) ? ndims(series) > 1 && same_first : ndims(series) > 2 && !same_first
        series = trials_of(series)
    end
    if is_nested(series)
        series, lengths = stacked(series, "input"), size.(series, 1)
    end
    series = channels(series)
    is_nested(states) || return series, channels(states), something(lengths, [size(series, 1)])
    own = size.(states, 1)
    if isnothing(lengths) && size(series, 1) == sum(own)
        lengths = own
    elseif isnothing(lengths) # one stimulus, played in each trial
        series, lengths = repeat(series, length(own)), fill(size(series, 1), length(own))
    end
    return series, in_proportion(stacked(states, "states"), own, collect(lengths)), lengths
end

function pair(input::Input, states)
    nrows(input) > 0 ||
        throw(ArgumentError("the input must be the recording that drove the states, not a process"))
    return pair(draw(input, nrows(input)), states, input.kept)
end
