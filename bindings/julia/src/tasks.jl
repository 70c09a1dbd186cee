# Benchmark tasks, and differences between results.

score_type(name) = name == :test_rows ? Int : Float64

@eval struct Score
    name::String
    $((:($name::Union{$(score_type(name)),Nothing}) for name in keys(rc_score))...)
    readout::@NamedTuple{weights::Vector{Float64}, offset::Float64}
    target::Vector{Float64}
    prediction::Vector{Float64}
    tested::Vector{Float64}
end

"""
One task. A field that does not apply is `nothing`.

- `name`, and the figures of the C header task.h: $(join(("`$n`" for n in keys(rc_score)), ", ")).
- `readout`, with its `weights` and `offset`.
- `target`, `prediction` and `tested` (1 or 0) for each row, with NaN on a row that was not used.
"""
Score

"""
A vector of [`Score`](@ref)s, which a task's name indexes too. It also has the `rows` used, the
`method`, `notes` and `findings`.
"""
struct Scores <: AbstractVector{Score}
    tasks::Vector{Score}
    rows::Int
    method::String
    notes::Vector{String}
    findings::Vector{Finding}
    handle::Handle{rc_capacity} # NULL once serialized
end

Base.size(scores::Scores) = size(scores.tasks)
Base.getindex(scores::Scores, index::Int) = scores.tasks[index]
Base.getindex(scores::Scores, name::String) = Dict(s.name => s for s in scores)[name]

function Score(handle::Handle{rc_capacity}, index::Integer)
    count = Ref{Csize_t}()
    outcome(which) = copied(rc_capacity_outcome(handle, index - 1, which, count), count[])
    return GC.@preserve handle begin
        figures = map(score -> known(rc_capacity_score(handle, index - 1, score)), values(rc_score))
        readout, series... = map(outcome, values(rc_outcome))
        name = unsafe_string(rc_capacity_task_name(handle, index - 1))
        Score(name, figures..., (weights = readout[1:(end - 1)], offset = readout[end]), series...)
    end
end

function scored(f, arguments...)
    handle = make(Handle{rc_capacity}, f, arguments...)
    tasks = [Score(handle, index) for index in 1:rc_capacity_length(handle, rc_curve.targets)]
    rows = rc_capacity_figure(handle, rc_figure.rows)
    return Scores(tasks, rows, words_of(handle)..., findings_of(handle), handle)
end

"""
    task_scores(tasks, input, states; options...) -> Scores

Scores a ridge readout of `states` on tasks such as `"narma10"`, `"parity:3"`, `"recall:0-20"`,
`"predict:5"` or, for a sine as `input`, `"square"`. `tasks` is one string or a vector of them. The
arrays are as for [`memory`](@ref).
"""
function task_scores(tasks, input, states; options...)
    names = Vector{UInt8}((tasks isa AbstractString ? tasks : join(tasks, ',')) * '\0')
    series, states, lengths = pair(input, states)
    arguments = recording(series, lengths), View(states), Options(; options...)
    return scored(rc_capacity_tasks, names, arguments...)
end

"""
    own_task_scores(targets, states[, lengths]; input = nothing, options...) -> Scores

The same for each column of `targets`. Trials that are stacked have these `lengths`. The `input`
gives the baseline, and shows the repeats and the steps of a trace.
"""
function own_task_scores(targets, states, lengths = nothing; input = nothing, options...)
    wanted, stacked, trials = pair(targets, states, lengths)
    if !isnothing(input)
        input, stacked, driven = pair(input, states, lengths)
        trials = driven == [size(wanted, 1)] ? trials : driven
    end
    arrays = View(wanted), View(input), View(stacked), collect(Csize_t, trials), length(trials)
    return scored(rc_capacity_own_tasks, arrays..., Options(; options...))
end

function Base.show(io::IO, score::Score)
    (; name, test, error, baseline, error_rate) = score
    print(io, name, ": NMSE ", round(test; sigdigits = 3), " ± ", round(error; sigdigits = 2))
    isnothing(baseline) || print(io, "; input alone ", round(baseline; sigdigits = 3))
    isnothing(error_rate) || print(io, "; error rate ", round(error_rate; sigdigits = 3))
end

function Base.show(io::IO, ::MIME"text/plain", scores::Scores)
    foreach(score -> println(io, score), scores)
    print(io, "Method    ", scores.method)
    foreach(note -> print(io, "\nNote      ", note), scores.notes)
end

"""
    compare(result, reference) -> (; total, points)

`result` minus `reference`, which are taken to be independent. Each difference is
`(; value, low, high)`, with its 95% interval. The `points` are by lag from 0, by degree, or by
target or task, as far as both results go. The `total` of tasks is `nothing`.
"""
function compare(result::Union{Capacity,Scores}, reference::Union{Capacity,Scores})
    both = result.handle, reference.handle
    any(handle -> handle.pointer == C_NULL, both) &&
        throw(ArgumentError("a serialized result cannot be compared"))
    kind = name_of(rc_kind, rc_capacity_kind(result.handle))
    curve = get((memory = rc_curve.memory, ipc = rc_curve.degree), kind, rc_curve.targets)
    function difference(f, point...)
        (; found) = outputs(f, (both..., curve, point...), (; found = rc_difference))
        return (; found.value, low = known(found.low), high = known(found.high))
    end
    total = kind == :tasks ? nothing : difference(rc_capacity_difference)
    shared = Int(minimum(handle -> rc_capacity_length(handle, curve), both))
    return (; total, points = [difference(rc_capacity_point_difference, i - 1) for i in 1:shared])
end
