"""
Capacities `values` at the lags, degrees or delays `index`, with their `total`. `errors` and `error`
are standard errors, or error estimates if the result is exact, or `nothing`. `low` and `high` are
the total's 95% interval, or all that an exact total may be; with `at_least`, it is wide and `high`
is just the bound. Column j of `by_input` is the curve of input channel j alone.
"""
struct Curve
    total::Float64
    error::Union{Float64,Nothing}
    index::UnitRange{Int}
    values::Vector{Float64}
    errors::Union{Vector{Float64},Nothing}
    low::Union{Float64,Nothing}
    high::Union{Float64,Nothing}
    at_least::Bool
    by_input::Union{Matrix{Float64},Nothing}
end

# Each curve's field, its name in C, and the index of its first point.
const CURVES = (
    memory = (rc_curve.memory, 0), forecast = (rc_curve.forecast, 1),
    by_target = (rc_curve.targets, 1), by_degree = (rc_curve.degree, 1),
    by_delay = (rc_curve.delay, 0), by_variables = (rc_curve.variables, 1),
    by_block = (rc_curve.blocks, 1), by_trial = (rc_curve.trials, 1),
)

const COUNTS = (:rank, :states, :rows, :washout, :targets, :nodes, :rank_low, :rank_high)

figure_type(name) = name in COUNTS ? Int : Float64

const Factor = @NamedTuple{channel::Int, delay::Int, degree::Int}

@eval struct Capacity
    kind::Symbol
    total::Float64
    error::Union{Float64,Nothing}
    low::Union{Float64,Nothing}
    high::Union{Float64,Nothing}
    $((:($name::Union{Curve,Nothing}) for name in keys(CURVES))...)
    $((:($name::Union{$(figure_type(name)),Nothing}) for name in keys(rc_figure))...)
    limits::Vector{Symbol}
    method::String
    notes::Vector{String}
    findings::Vector{Finding}
    factors::Vector{Vector{Factor}}
    time_variant::Union{Float64,Nothing}
    frequencies::Union{Vector{Float64},Nothing}
    signal_to_noise::Union{Vector{Float64},Nothing}
    channels::Union{NamedTuple,Nothing}
    handle::Handle{rc_capacity} # NULL once serialized
end

"""
A result. A field that does not apply is `nothing`.

- `kind`: `:memory`, `:ipc` or `:targets`.
- `total`, its `error`, and its interval from `low` to `high`.
- [`Curve`](@ref)s: $(join(("`$name`" for name in keys(CURVES)), ", ")).
- The figures of the C header capacity.h: $(join(("`$name`" for name in keys(rc_figure)), ", ")).
- `limits` (symbols such as `:lags`), `notes` (the same in plain words) and `method`.
- `findings`: a [`Finding`](@ref) for each fault of the recording.
- `time_variant`, that part of an IPC's total, and the `frequencies` of its terms in cycles a step.
- `signal_to_noise` of each eigentask, if the input of an IPC repeats; see [`with_shots`](@ref).
- `channels`, under `by_channel = true`: each one's capacity `alone` and what is `lost` without it;
  the `order` of the best, and the capacity `best[k]` of its first k; `alone_error` and so on.
"""
Capacity

Base.broadcastable(result::Capacity) = Ref(result)

known(value) = isnan(value) ? nothing : value

function by_input_of(handle, curve, count)
    alone = (rc_capacity_by_input(handle, curve, channel) for channel in Iterators.countfrom(0))
    columns = [copied(column, count) for column in Iterators.takewhile(!=(C_NULL), alone)]
    return isempty(columns) ? nothing : stack(columns)
end

function curve_of(handle, (curve, first))
    total, count = rc_capacity_total(handle, curve), Int(rc_capacity_length(handle, curve))
    isnan(total) && count == 0 && return nothing
    errors, bound = rc_capacity_errors(handle, curve), rc_capacity_figure(handle, rc_figure.bound)
    low, high = rc_capacity_low(handle, curve), rc_capacity_high(handle, curve)
    return GC.@preserve handle Curve(
        total, known(rc_capacity_total_error(handle, curve)), range(first; length = count),
        copied(rc_capacity_values(handle, curve), count),
        errors == C_NULL ? nothing : copied(errors, count), known(low), known(high),
        rc_interval_is_open(low, high, bound) != 0, by_input_of(handle, curve, count),
    )
end

function findings_of(handle)
    count = Ref{Csize_t}()
    listed = GC.@preserve handle copied(rc_capacity_findings(handle, count), count[])
    return Finding[finding_of(found) for found in listed]
end

function factors_of(handle, target)
    count = Ref{Csize_t}()
    listed = GC.@preserve handle copied(rc_capacity_factors(handle, target - 1, count), count[])
    return [Factor((f.channel + 1, f.delay, f.degree)) for f in listed]
end

function ipc_extras(handle, terms)
    count = Ref{Csize_t}()
    listed(values, size) = values == C_NULL ? nothing : copied(values, size)
    return GC.@preserve handle (
        known(rc_capacity_time_variant(handle)), listed(rc_capacity_frequencies(handle), terms),
        listed(rc_capacity_signal_to_noise(handle, count), count[]),
    )
end

function channels_of(handle)
    count = Ref{Csize_t}()
    chosen = rc_capacity_best_channels(handle, count)
    chosen == C_NULL && return nothing
    return GC.@preserve handle (;
        order = Int.(copied(chosen, count[])) .+ 1,
        map(worth -> copied(rc_capacity_worth(handle, worth, count), count[]), rc_worth)...,
    )
end

function words_of(handle)
    method, notes = map(f -> unsafe_string(f(handle)), (rc_capacity_method, rc_capacity_notes))
    return method, split(notes, '\n'; keepempty = false)
end

function Capacity(handle::Handle{rc_capacity})
    curves = map(curve -> curve_of(handle, curve), CURVES)
    figures = map(figure -> known(rc_capacity_figure(handle, figure)), values(rc_figure))
    kind = name_of(rc_kind, rc_capacity_kind(handle))
    main = kind == :memory ? curves.memory : curves.by_target
    limits = [name for (name, bit) in pairs(rc_limit) if rc_capacity_limits(handle) & bit != 0]
    method, lines = words_of(handle)
    factors = factors_of.(handle, kind == :ipc ? main.index : (1:0))
    return Capacity(
        kind, main.total, main.error, main.low, main.high, curves..., figures..., limits, method,
        lines, findings_of(handle), factors, ipc_extras(handle, length(factors))...,
        channels_of(handle), handle,
    )
end

measure(f, arguments...) = Capacity(make(Handle{rc_capacity}, f, arguments...))

"""
    terms(result) -> [(; factors, capacity), ...]

The listed targets of an IPC. Each is the product of its factors `(; channel, delay, degree)`.
"""
function terms(result::Capacity)
    term((target, factors)) = (; factors, capacity = result.by_target.values[target])
    return map(term, enumerate(result.factors))
end

"""
    readout(result, lag; channel = 1) -> (; weights, offset)

The best readout of `z[t - lag, channel]` in a memory estimate. A negative lag forecasts.
"""
function readout(result::Capacity, lag; channel = 1)
    result.handle.pointer == C_NULL && throw(ArgumentError("a serialized result has no readouts"))
    arguments, offset = (result.handle, from_zero(channel), lag), Ref{Cdouble}()
    weights = filled(rc_capacity_readout, arguments, result.states, offset)
    return (; weights, offset = offset[])
end

"""
    with_shots(result, shots)

The total to expect from states that are averaged over `shots` trials, or `nothing`.
"""
function with_shots(result::Capacity, shots)
    result.handle.pointer == C_NULL && throw(ArgumentError("a serialized result has no handle"))
    return known(rc_capacity_with_shots(result.handle, shots))
end

function with_error((; total, error))
    text = string(round(total; digits = 4))
    return isnothing(error) ? text : "$text ± $(round(error; sigdigits = 2))"
end

# The interval, rounded outwards, and then the estimate.
function described(curve::Curve)
    (; low, high) = curve
    (isnothing(low) || isnothing(high) || round(low; digits = 4) == round(high; digits = 4)) &&
        return with_error(curve)
    digits = clamp(1 - floor(Int, log10(high - low)), 1, 4)
    from = floor(round(low; digits = 10); digits)
    to = ceil(round(high; digits = 10); digits)
    return (curve.at_least ? "at least $from" : "$from to $to") * " ($(with_error(curve)))"
end

described(result::Capacity) = described(result.kind == :memory ? result.memory : result.by_target)

Base.show(io::IO, curve::Curve) = print(io, "Curve($(described(curve)) over $(curve.index))")
Base.show(io::IO, r::Capacity) = print(io, "Capacity($(described(r)), rank $(r.rank))")

function Base.show(io::IO, ::MIME"text/plain", result::Capacity)
    (; forecast, by_degree) = result
    name = (memory = "Memory", ipc = "IPC", targets = "Total")[result.kind]
    line(label, text) = print(io, '\n', rpad(label, 10), text)
    print(io, rpad(name, 10), described(result))
    isnothing(forecast) || line("Forecast", described(forecast))
    for (degree, value) in enumerate(isnothing(by_degree) ? () : by_degree.values)
        value == 0 || line("Degree $degree", round(value; digits = 4))
    end
    for (label, parts) in ("Stretches" => result.by_block, "Trials" => result.by_trial)
        isnothing(parts) || line(label, join(round.(parts.values; digits = 2), ", "))
    end
    line("Rank", "$(result.rank) of $(result.states) states")
    line("Method", result.method)
    foreach(note -> line("Note", note), result.notes)
end
