# How handles, arrays, errors and callbacks cross to C.

"""
What the examination of a recording found: its `kind`, such as `:glitch` or `:drift`; the `side`
(`:input`, `:states` or `:both`); the `rows` and the `channel` in the arrays as they were given; and
a `value`, which the C header finding.h explains.
"""
const Finding = @NamedTuple{
    kind::Symbol, side::Symbol, rows::UnitRange{Int}, channel::Union{Int,Nothing}, value::Float64,
}

function finding_of(found::rc_finding)
    kind, side = name_of(rc_fault, found.kind), name_of(rc_side, found.side)
    channel = found.channel < 0 ? nothing : found.channel + 1
    return Finding((kind, side, (Int(found.first) + 1):Int(found.var"end"), channel, found.value))
end

"""
A call that the library refused. Its `status` is a symbol such as `:data` or `:unstable`. Its
`finding` is the fault of a recording that was the cause, or `nothing`.
"""
struct RescapError <: Exception
    status::Symbol
    message::String
    finding::Union{Finding,Nothing}
end

RescapError(status, message) = RescapError(status, message, nothing)

function Base.showerror(io::IO, error::RescapError)
    print(io, unsafe_string(rc_status_name(rc_status[error.status])), ": ", error.message)
end

name_of(enum, value) = something(findfirst(==(value), enum), :unknown)

function choice(enum, name)
    name in keys(enum) || throw(ArgumentError("$(repr(name)) is not one of $(keys(enum))"))
    return enum[name]
end

# Lets an argument object to the call that it is given to.
vet(argument, f, arguments) = nothing

# Ctrl-C must not jump across C, so it waits until a callback lets it in.
function call(f, arguments...)
    map(argument -> vet(argument, f, arguments), arguments)
    status = disable_sigint(() -> f(arguments...))
    status == rc_status.success && return nothing
    raised = pop!(task_local_storage(), :rescap_raised, nothing)
    isnothing(raised) || throw(something(raised))
    status == rc_status.memory && throw(OutOfMemoryError())
    message, found = unsafe_string(rc_error_message()), rc_error_finding()
    finding = found == C_NULL ? nothing : finding_of(unsafe_load(found))
    throw(RescapError(name_of(rc_status, status), message, finding))
end

# Runs a callback's body. What it throws is kept for `call`, and the task stays on C's thread.
function guard(body)::Cint
    task = current_task()
    sticky, task.sticky = task.sticky, true
    try
        reenable_sigint(body)
        return 0
    catch raised
        task_local_storage(:rescap_raised, Some(raised))
        return 1
    finally
        task.sticky = sticky
    end
end

# Owns a C object, and keeps the callbacks that it may call, or what it was made from.
mutable struct Handle{T}
    pointer::Ptr{T}
    const kept::Any
end

Base.unsafe_convert(::Type{Ptr{T}}, handle::Handle{T}) where {T} = handle.pointer

release(pointer::Ptr{rc_accumulator}) = rc_accumulator_free(pointer)
release(pointer::Ptr{rc_capacity}) = rc_capacity_free(pointer)
release(pointer::Ptr{rc_controllability}) = rc_controllability_free(pointer)
release(pointer::Ptr{rc_filter}) = rc_filter_free(pointer)
release(pointer::Ptr{rc_input}) = rc_input_free(pointer)
release(pointer::Ptr{rc_options}) = rc_options_free(pointer)
release(pointer::Ptr{rc_system}) = rc_system_free(pointer)
release(pointer::Ptr{rc_trace}) = rc_trace_free(pointer)

function free!(handle::Handle)
    release(handle.pointer)
    handle.pointer = C_NULL
end

function make(::Type{Handle{T}}, f, arguments...; keep = nothing) where {T}
    pointer = Ref{Ptr{T}}(C_NULL)
    call(f, pointer, arguments...)
    return finalizer(free!, Handle{T}(pointer[], keep))
end

Base.broadcastable(handle::Handle) = Ref(handle)

# A copy of the pointer would outlive the object, so what never changes is shared instead.
Base.deepcopy_internal(handle::Handle, ::IdDict) = handle
function Base.deepcopy_internal(::Union{Handle{rc_filter},Handle{rc_accumulator}}, ::IdDict)
    throw(ArgumentError("a filter or an accumulator cannot be copied"))
end

# An rc_array or an rc_buffer, followed by the array that it must keep alive.
mutable struct View
    const view::rc_array
    const array::Any
end

const Strided = StridedVecOrMat{Float64}

function View(a::Union{Strided,Adjoint{Float64,<:Strided},Transpose{Float64,<:Strided}})
    return View(rc_array(pointer(a), size(a, 1), size(a, 2), stride(a, 1), stride(a, 2)), a)
end
View(values::AbstractVecOrMat) = View(Array{Float64}(values))
View(value::Real) = View([value])
View(::Nothing) = C_NULL

function Base.unsafe_convert(P::Type{<:Union{Ptr{rc_array},Ptr{rc_buffer}}}, view::View)
    return P(pointer_from_objref(view))
end

blank(sizes::Integer...) = Array{Float64}(undef, sizes)

# A new array that `f` fills, given between the arguments `before` and `after`.
function filled(f, before, sizes, after...)
    array = blank(sizes...)
    call(f, before..., View(array), after...)
    return array
end

# What `f` sets, given a Ref for each of `types` between the arguments `before` and `after`.
function outputs(f, before, types::NamedTuple, after...)
    cells = map(T -> Ref{T}(), types)
    call(f, before..., cells..., after...)
    return map(getindex, cells)
end

copied(from::Ptr{T}, count) where {T} = count == 0 ? T[] : copy(unsafe_wrap(Array, from, count))

doubles(values) = vec(collect(Float64, values))

function doubles(values, count, name)
    length(values) == count && return doubles(values)
    throw(DimensionMismatch("$name has $(length(values)) values, but must have $count"))
end

# A callback's data: functions, and the lengths of the vectors that they take and give.
mutable struct Callback{F}
    const functions::F
    const from::Int
    const to::Int
end

Base.unsafe_convert(::Type{Ptr{Cvoid}}, callback::Callback) = pointer_from_objref(callback)
