# Recordings in the shapes that users hold, traces, and what their examination finds.

z = vec(draw(uniform_input(), 2000; seed = 1))
taps = stack(circshift(z, lag) for lag in 0:3) * generate(:gaussian, 4)
noisy = taps + draw(gaussian_input(0, 0.05; channels = 4), 2000; seed = 2)
lagged(input, states) = memory(input, states; lags = 6).memory.values
cut(values, n) = [collect(selectdim(values, 1, rows)) for rows in Iterators.partition(1:2000, n)]

@testset "vectors of trials" begin
    expected = lagged(recording(z, [1200, 800]), noisy)
    @test expected != lagged(z, noisy)
    @test lagged(cut(z, 1200), cut(noisy, 1200)) == lagged(z, cut(noisy, 1200)) == expected
    @test lagged(cut(z, 1200), noisy) == expected
    @test lagged(recording(z, [1200, 800]), cut(noisy, 1200)) == expected
    @test lagged(z, [noisy, taps]) == lagged((z, z), (noisy, taps))
    @test lagged(z, collect(eachrow(noisy))) == lagged(z, noisy)
    listed = target_capacities(cut(z, 500), cut(noisy, 500); washout = 10)
    stacked = target_capacities(z, noisy, fill(500, 4); washout = 10)
    @test (listed.kind, listed.rows, listed.total) == (:targets, 1960, stacked.total)
end

@testset "three dimensions and complex states" begin
    trials, deep = lagged(cut(z, 500), noisy), stack(cut(noisy, 500); dims = 1)
    inputs = stack(cut(z, 500); dims = 1)
    for input in Any[inputs, reshape(inputs, 4, 500, 1), z, recording(z), cut(z, 500)]
        @test lagged(input, deep) == trials
    end
    field = complex.(noisy[:, [1, 3]], noisy[:, [2, 4]])
    @test lagged(z, reshape(noisy, 2000, 2, 2)) == lagged(z, field) == lagged(z, noisy)
    @test state_rank(field) == size(whiten(field).white, 2) == 4
end

@testset "shapes that do not fit" begin
    @test_throws "trial 1 has 1200 rows of the input and 1100" lagged(cut(z, 1200), cut(taps, 1100))
    @test_throws "2 trials and the states 4" lagged(cut(z, 1000), cut(taps, 500))
    @test_throws "trial 2 of the states has 3 channels" lagged(z, [taps, taps[:, 1:3]])
    @test_throws "either of two axes" lagged(z[1:40], reshape(taps[1:1600, :], 40, 40, 4))
end

@testset "a trace folds into the rows that made it" begin
    trace = circshift(repeat(taps; inner = (8, 1)), 21)
    for input in (repeat(z; inner = 8), z)
        folded = fold(input, trace; nodes = 2)
        @test (folded.hold, folded.latency, folded.nodes, folded.lengths) == (8, 21, 2, [1997])
        @test vec(folded.series) == z[1:1997] && folded.states == repeat(taps[1:1997, :], 1, 2)
        @test folded.origins == range(22; step = 8, length = 1997)
    end
    @test fold(z, taps).hold == 1 && fold(z, taps).states === taps
    traces = map(cut(noisy, 1000), (333, 50)) do part, more
        return [repeat(part; inner = (8, 1)); zeros(more, 4)]
    end
    @test fold(cut(z, 1000), traces; nodes = 1).states == noisy
end

@testset "findings are data" begin
    (glitch,) = memory(z, setindex!(copy(noisy), 1000, 701, 3)).findings
    @test Tuple(glitch) == (:glitch, :states, 701:701, 3, 1000)
    refusal(states) = try memory(z, states) catch error error end
    slip = refusal(noisy[[1:1001; 1001:1999], :]).finding
    @test (slip.kind, slip.value) == (:slip, 1) && abs(first(slip.rows) - 1001) < 10
    @test isnothing(refusal(noisy[1:5, :]).finding)
end

@testset "stretches, trials and inputs have their curves" begin
    fading = [taps[1:1000, :]; taps[1001:end, :] .* [1 1 0 0]] + (noisy - taps) / 50
    result = memory(z, fading)
    @test result.by_block.values[[1, end]] ≈ [4, 2] atol = 0.3
    @test :drift in result.limits && occursin("\nStretches ", repr("text/plain", result))
    raised = cut(taps, 1000) .+ [zeros(1000, 4), fill(5, 1000, 4)]
    @test memory(z, raised).by_trial.values ≈ [4, 4] atol = 0.3
    alone = memory([draw(uniform_input(), 2000; seed = 3) z], taps; lags = 4).memory.by_input
    @test alone ≈ [zeros(5) [1, 1, 1, 1, 0]] atol = 0.03
end

@testset "lost rows split a recording" begin
    times = [0:59; 63:99]
    @test values(split_times(times)) == ([60, 37], 1, 3, 1, 1.5, false)
    @test split_times(times, [7, 90]; longest_step = 5).lengths == [7, 90]
end
