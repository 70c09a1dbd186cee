# Tasks, the worth of channels, and comparisons.

let noise(seed) = vec(draw(uniform_input(), 4000; seed)), u = noise(1)
    clean = [u circshift(u, 1) circshift(u, 1)]
    x = clean + stack(noise, 2:4)

    scores = task_scores(["recall:0-1", "parity:1"], u, x; folds = 4)
    @test [scores[1].test, scores["recall:1"].test] ≈ [1 / 2, 1 / 3] atol = 0.04
    @test scores[1].baseline < 1e-12
    @test isnothing(scores[1].error_rate)
    @test scores[3].error_rate ≈ 0.25 atol = 0.04
    @test contains(repr("text/plain", scores), "recall:1: NMSE 0.3")
    @test_throws "no task 'xor'" task_scores("xor", u, x)
    @test_throws "no effect with folds" task_scores("narma2", u, x; folds = 2, test_share = 0.5)

    own = only(own_task_scores(u, x, fill(1000, 4); input = u, test_trials = 1, penalty = 50))
    @test own.prediction ≈ x * own.readout.weights .+ own.readout.offset
    @test own.tested == [zeros(3000); ones(1000)]
    @test (own.penalty, own.test_rows) == (50, 1000)
    @test isnothing(only(own_task_scores(u, x; test_share = 0.5)).baseline)

    rated = memory(u, x; by_channel = true)
    @test rated.channels.lost ≈ [1 / 2, 1 / 6, 1 / 6] atol = 0.05
    @test sort(rated.channels.order) == 1:3
    @test isnothing(memory(u, x).channels)

    (; total, points) = compare(memory(u, clean), rated)
    @test total.low < total.value < total.high
    @test [total.value, points[2].value] ≈ [5 / 6, 1 / 3] atol = 0.05
    @test isnothing(compare(scores, scores).total)

    buffer = IOBuffer()
    serialize(buffer, scores)
    restored = deserialize(seekstart(buffer))
    @test restored[2].test == scores[2].test
    @test_throws ArgumentError compare(restored, scores)
end
