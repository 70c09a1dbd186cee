# Linear models: complex, in continuous time, observed, and rounded.

@testset "complex states are pairs of real ones" begin
    poles, weights = [0.5 + 0.5im, -0.25 + 0.75im], [1, 2im]
    matrix = [poles[1] 0; 0 poles[2]]
    for system in [
        diagonal_system(poles, weights), linear_system(matrix, weights),
        linear_system(sparse(matrix), weights),
    ]
        states = simulate(system, [1.0, 0, 0])
        @test complex.(states[3, 1:2:end], states[3, 2:2:end]) ≈ weights .* poles .^ 2
    end
    @test nstates(diagonal_system([0.5, 0.25], [1, 1])) == 2
end

@testset "a step and leaks follow their formulas" begin
    flow = diagonal_system([-1, -2], [1, 1])
    @test matrices(with_step(flow, 0.5))[1] ≈ [exp(-0.5) 0; 0 exp(-1)]
    @test matrices(with_step(flow, 0.5, :bilinear))[1] ≈ [0.6 0; 0 1/3]
    leaky = with_neurons(flow, :tanh; leak = [0.5, 0.25])
    @test vec(simulate(leaky, [1.0])) ≈ tanh(1) * [0.5, 0.25]
end

@testset "noise and observation take their share" begin
    system, input = diagonal_system([0, 0], [1 0; 0 1]), gaussian_input(; channels = 2)
    for noisy in [with_noise(system, [1, 3]), with_noise(system; covariance = [1 0; 0 9])]
        @test exact(noisy, input).memory.total ≈ 1 / 2 + 1 / 10
        @test fisher(noisy).memory.total ≈ 1 + 1 / 9
    end
    for seen in [observed(system, [0 1]; noise = 2), observed_at(system, 2:2; noise = 2)]
        @test exact(seen, input).memory.total ≈ 1 / 5
    end
    @test_throws BoundsError observed_at(system, [0])
end

@testset "a rounded model has an interval" begin
    vectors = generate(:gaussian, 10, 3)
    system = linear_system(Float32.(vectors[:, 1] * vectors[:, 2]'), vectors[:, 3])
    (; rank, low, high, resolution) = controllability(system)
    @test (rank, low, high, resolution) == (2, 2, 10, 2.0^-24)
end
