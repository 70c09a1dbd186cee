# Results are serialized with the names of their fields, so that a later version, which has more,
# can read them. Version 1.0 stored the fields below, in order and without names.

const UNNAMED = Dict(
    Curve => [:total, :error, :index, :values, :errors],
    Capacity => [
        :total, :error, :memory, :forecast, :by_target, :by_degree, :by_delay, :by_variables,
        :rank, :states, :rows, :washout, :targets, :condition, :floor, :chance, :spectral_bound,
        :gershgorin_bound, :toeplitz_bound, :unexplained, :noise, :lyapunov, :local_lyapunov,
        :limits, :method, :notes, :factors, :handle,
    ],
)

function Serialization.serialize(s::AbstractSerializer, stored::Union{Curve,Capacity})
    names = fieldnames(typeof(stored))
    Serialization.serialize_type(s, typeof(stored))
    serialize(s, Dict{Symbol,Any}(name => getfield(stored, name) for name in names))
end

function stored_fields(s, T)
    fields = deserialize(s)
    fields isa Dict && return fields
    first, rest... = UNNAMED[T]
    return Dict{Symbol,Any}(first => fields, (name => deserialize(s) for name in rest)...)
end

from_fields(T, fields) = T((get(fields, name, nothing) for name in fieldnames(T))...)

function Serialization.deserialize(s::AbstractSerializer, ::Type{Curve})
    return from_fields(Curve, merge(Dict(:at_least => false), stored_fields(s, Curve)))
end

function Serialization.deserialize(s::AbstractSerializer, ::Type{Capacity})
    fields = stored_fields(s, Capacity)
    has(name) = !isnothing(fields[name])
    get!(fields, :kind, has(:memory) ? :memory : has(:by_degree) ? :ipc : :targets)
    get!(fields, :findings, Finding[])
    return from_fields(Capacity, fields)
end
