# Traces, which have many samples for each step of their input.

function copied(array::Ptr{rc_array})
    (; data, rows, columns, row_stride, column_stride) = unsafe_load(array)
    at(i, j) = unsafe_load(data, 1 + (i - 1) * row_stride + (j - 1) * column_stride)
    return [at(i, j) for i in 1:Int(rows), j in 1:Int(columns)]
end

"""
    fold(input, states; options...)
    -> (; series, states, lengths, hold, latency, nodes, origins, note)

Folds a trace into one row a step, as [`memory`](@ref) and [`ipc`](@ref) do. `input` is held on a
regular grid and as long as the states, or has one row for each step. The columns of the folded
states hold node 1 of each channel, then node 2, and so on. `lengths` are those of the trials, and
`origins` the sample at which each row starts. To measure the arrays, give `hold = 1`. A recording
that is not a trace comes back as it is, with a hold of 1.
"""
function fold(input, states; options...)
    series, states, lengths = pair(input, states)
    trials = collect(Csize_t, lengths), C_NULL, length(lengths)
    arguments = View(series), View(states), trials..., Options(; options...)
    trace, count = make(Handle{rc_trace}, rc_trace_fold, arguments...), Ref{Csize_t}()
    origins = collect(1:size(series, 1))
    if rc_trace_states(trace) != C_NULL
        series, states = copied(rc_trace_series(trace)), copied(rc_trace_states(trace))
        lengths = Int.(copied(rc_trace_lengths(trace, count), count[]))
        origins = Int.(copied(rc_trace_origins(trace, rc_side.states), size(series, 1))) .+ 1
    end
    hold, latency = rc_trace_hold(trace), rc_trace_latency(trace)
    nodes, note = Int(rc_trace_nodes(trace)), unsafe_string(rc_trace_note(trace))
    free!(trace)
    return (; series, states, lengths, hold, latency, nodes, origins, note)
end
