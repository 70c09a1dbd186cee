"What drives a system: a stationary process or a [`recording`](@ref). Threads may share it."
const Input = Handle{rc_input}

"""
    uniform_input(low = -1, high = 1; channels = 1)

Independent values, uniform on [low, high).
"""
uniform_input(low = -1, high = 1; channels = 1) = make(Input, rc_input_uniform, channels, low, high)

"""
    gaussian_input(mean = 0, deviation = 1; channels = 1)

Independent Gaussian values.
"""
function gaussian_input(mean = 0, deviation = 1; channels = 1)
    return make(Input, rc_input_gaussian, channels, mean, deviation)
end

"""
    arma_input(; ar = (), ma = (), deviation = 1)

`z[t] = Σ ar[i] z[t-i] + e[t] + Σ ma[j] e[t-j]`, with Gaussian innovations `e`.
"""
function arma_input(; ar = (), ma = (), deviation = 1)
    return make(Input, rc_input_arma, doubles(ar), length(ar), doubles(ma), length(ma), deviation)
end

"""
    covariance_input(autocovariance)

A process known only by its autocovariance at lags 0, 1, ..., and zero beyond.
"""
covariance_input(values) = make(Input, rc_input_covariance, doubles(values), length(values))

"""
    recording(series[, lengths])

A recorded series (rows × channels). With `lengths`, it stacks trials of those lengths, and lags
never cross a border between them.
"""
recording(series) = make(Input, rc_input_recording, View(series))
function recording(series, lengths)
    trials = collect(Csize_t, lengths), length(lengths)
    return make(Input, rc_input_trials, View(series), trials...; keep = collect(Int, lengths))
end

# A recorded array may stand for its recording.
const Drive = Union{Input,AbstractVecOrMat}

as_input(input::Input) = input
as_input(series::AbstractVecOrMat) = recording(series)

"The number of channels of an input or a system."
nchannels(input::Input) = Int(rc_input_channels(input))

"The number of recorded rows of an input; 0 for a process."
nrows(input::Input) = Int(rc_input_rows(input))

function Base.show(io::IO, input::Input)
    kind = nrows(input) == 0 ? "process" : "recording of $(nrows(input)) rows"
    print(io, "Input($kind, channels = $(nchannels(input)))")
end

"""
    draw(input, rows; seed = 0)

A sample of a process (rows × channels), or the start of a recording.
"""
function draw(input::Input, rows; seed = 0)
    return filled(rc_input_sample, (input, seed), (rows, nchannels(input)))
end

function from_zero(channel)
    return channel ≥ 1 ? channel - 1 : throw(ArgumentError("channels count from 1"))
end

"""
    autocovariance(input, lags; channel = 1)

The values at `0:lags`: exact for a process, estimated for a recording.
"""
function autocovariance(input::Input, lags; channel = 1)
    return filled(rc_input_autocovariance, (input, from_zero(channel)), lags + 1)
end

"""
    spectrum(input, frequencies; channel = 1)

The spectral density at `frequencies`, in radians a step.
"""
function spectrum(input::Input, frequencies; channel = 1)
    arguments = input, from_zero(channel), View(frequencies)
    return filled(rc_input_spectrum, arguments, length(frequencies))
end

"""
    bounds(input, lags) -> (; spectral, gershgorin, toeplitz)

The bounds of Theorem 3.4 for one state. The Toeplitz bound covers only `0:lags`.
"""
function bounds(input::Input, lags)
    types = (spectral = Cdouble, gershgorin = Cdouble, toeplitz = Cdouble)
    return outputs(rc_input_bounds, (input, lags), types)
end
