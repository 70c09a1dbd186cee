# Gaps in the time stamps of a recording.

"""
    split_times(times, lengths = [length(times)]; longest_step = 0)
    -> (; lengths, gaps, missing_rows, step, longest_step, irregular)

Splits a recording into trials where its `times` have a gap or go back. Give the new `lengths` to
[`recording`](@ref). By default `longest_step` is found from the steps.
"""
function split_times(times::AbstractVector, lengths = [length(times)]; longest_step = 0)
    split = zeros(Csize_t, length(times))
    arguments = View(times), collect(Csize_t, lengths), length(lengths), longest_step, split
    (; found) = outputs(rc_times_split, arguments, (; found = rc_sampling))
    return (;
        lengths = Int.(split[1:found.trials]), gaps = Int(found.gaps), found.missing_rows,
        found.step, found.longest_step, irregular = found.irregular != 0,
    )
end
