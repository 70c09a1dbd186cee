# The IPC of tokens, of a response that varies with time, and of repeated trials.

let noise(rows, seed) = vec(draw(uniform_input(), rows; seed)), u = noise(3000, 1)
    ids = floor.(5 .* u)
    @test ipc(ids, [sin.(ids .^ 2) cos.(5 .* ids)]; basis = :categorical).total ≈ 2 atol = 1e-3

    got = ipc(u, u .* cospi.(0.2 .* eachindex(u)); time_variant = true)
    @test got.time_variant ≈ 1 atol = 0.02
    @test got.frequencies[argmax(got.by_target.values)] ≈ 0.1 atol = 1e-4
    @test isnothing(got.signal_to_noise)

    got = ipc([u; u], [u; u] + noise(6000, 2); max_delays = [3])
    @test only(got.signal_to_noise) ≈ 1 atol = 0.15
    @test with_shots(got, 9) ≈ 0.9 atol = 0.02
end
