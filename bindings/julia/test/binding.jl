# What the binding itself promises: arrays, errors, callbacks, lifetimes and threads.

u = draw(uniform_input(), 4000)
x = simulate(reservoir(8), u)
curve(states) = memory(u, states; lags = 10).memory.values

@testset "arrays" begin
    backwards, spread = view(reverse(x), 4000:-1:1, 8:-1:1), repeat(x; inner = (1, 3))
    for states in Any[x, permutedims(x)', backwards, view(spread, :, 1:3:24)]
        @test curve(states) == curve(x)
        @test @allocated(curve(states)) < sizeof(x) / 4
    end
    counts = round.(1000x)
    @test curve(Int16.(counts)) == curve(Float32.(counts)) == curve(counts)
    @test_throws InexactError simulate(reservoir(3), u .+ im)
    @test_throws DimensionMismatch step!(Filter(reservoir(3)), [1, 2])
end

@testset "errors" begin
    @test_throws r"unusable data: .*row 7, column 3" whiten(setindex!(copy(x), NaN, 8, 4))
    @test_throws "not one of (:corrected, :raw, :held_out)" memory(u, x; estimator = :best)
    @test_throws "not one of" memory(u, x; estimator = "raw")
    @test_throws MethodError memory(u, x; lag = 3)
    @test_throws "count from 1" autocovariance(uniform_input(), 3; channel = 0)
end

@testset "a keyword that has no effect is an error" begin
    @test_throws "max_delays has no effect on this call" memory(u, x; max_delays = [3])
    @test_throws "lags has no effect on this call" ipc(u, x; lags = 3)
    @test_throws "washout has no effect on this call" whiten(x; washout = 3)
    @test_throws "ridge has no effect without estimator" memory(u, x; ridge = 0.1)
    @test_throws "level has no effect with estimator" ipc(u, x; estimator = :raw, level = 0.1)
    @test_throws "budget has no effect with max_delays" ipc(u, x; max_delays = [3], budget = 9)
    @test_throws "center has no effect without scale" ipc(u, x; center = 1)
    @test_throws "seed has no effect without significance" ipc(u, x; seed = 1)
    @test_throws "nodes has no effect with hold = 1" memory(u, x; hold = 1, nodes = 2)
    @test_throws "samples has no effect with a recorded" memory(reservoir(3), u; samples = 100)
    @test state_rank(x; threads = 1, lags = nothing) == 8
    @test all(name -> isdefined(Rescap, name), keys(Rescap.HEEDED))
end

@testset "callbacks" begin
    boom, network = (_...) -> throw(DomainError(0)), reservoir(3)
    @test_throws DomainError memory(System(boom, 2))
    @test_throws DomainError simulate(through_bijection(network, boom, boom), u)
    @test_throws DomainError test_morphism(boom, network, network, u)
    @test_throws DomainError ipc(u, x; progress = boom)
    @test_throws DimensionMismatch simulate(System((x, z) -> z, 2), u)
    @test_throws RescapError curve(x[1:5, :]) # nothing is left over from the failures above
    heard = []
    ipc(u, x; max_delays = [9, 5], progress = (report...) -> (yield(); push!(heard, report)))
    @test !isempty(heard) && all(((stage, done),) -> !isempty(stage) && 0 ≤ done ≤ 1, heard)
end

@testset "Ctrl-C cancels" begin
    code = """
    using Rescap
    Base.exit_on_sigint(false)
    job(level) = ipc(reservoir(8); max_delays = fill(20, 4), significance = :surrogates, level)
    job(0.5)
    println("ready")
    try job(1e-4) catch raised print(typeof(raised)) end
    """
    child = open(`$(Base.julia_cmd()) --project=$(Base.active_project()) -e $code`)
    @test readline(child) == "ready"
    sleep(0.5)
    kill(child, Base.SIGINT)
    @test read(child, String) == "InterruptException"
end

@testset "lifetimes" begin
    leaky(gain) = System((x, z) -> gain[] * x + z, 1)
    moving = Filter(with_readout(leaky(Ref(0.5)), [3]))
    GC.gc()
    @test run!(moving, [1, 1]).outputs == [3; 4.5;;]
    @test_throws ArgumentError deepcopy(moving)
    input = recording(u)
    @test deepcopy(input) === input
    finalize(input)
    @test_throws "NULL" draw(input, 1)
end

@testset "a result can come back from a worker" begin
    result, wire = ipc(u, x; max_delays = [9, 2, 4]), IOBuffer()
    serialize(wire, result)
    loaded = deserialize(seekstart(wire))
    @test terms(loaded) == terms(result) && all(term -> !isempty(term.factors), terms(loaded))
    @test_throws "no readouts" readout(loaded, 0)
end

@testset "arrays drive systems, and handles broadcast" begin
    network, result = reservoir(8), memory(u, x)
    for job in (memory, ipc, lyapunov, echo_state, standardized)
        @test repr(job(network, u)) == repr(job(network, recording(u)))
    end
    @test nstates.(with_scale.(network, [0.5, 0.9])) == [8, 8]
    @test readout.(result, 0:2)[3] == readout(result, 2)
end

@testset "threads share a system" begin
    shared = System((x, z) -> tanh.(circshift(x, 1) / 2 .+ z .* (1:4)), 4)
    totals = fetch.([Threads.@spawn(memory(shared).total) for _ in 1:8])
    @test all(==(memory(shared).total), totals)
end

@testset "show" begin
    result = ipc(u, x; max_delays = [9, 2, 4])
    @test occursin(r"^IPC .* ± .*\nDegree 1 .*Rank +8 of 8 states"s, repr("text/plain", result))
    @test endswith(repr(result), "rank 8)") && endswith(repr(result.by_degree), "over 1:3)")
    shown(range...) = Rescap.described(Rescap.Curve(7.5, 0.1, 1:0, [], nothing, range..., nothing))
    @test shown(7.316, 7.684, false) == "7.31 to 7.69 (7.5 ± 0.1)"
    @test shown(7.316, 7.684, true) == "at least 7.31 (7.5 ± 0.1)"
    @test shown(7.5, 7.5, false) == "7.5 ± 0.1"
    @test repr(reservoir(3)) == "System(states = 3, channels = 1, outputs = 0)"
    @test repr(Filter(reservoir(3))) == "Filter(channels = 1, states = 3, outputs = 0)"
    @test repr(recording(u)) == "Input(recording of 4000 rows, channels = 1)"
    @test Rescap.instruction_set() in (:avx512, :avx2, :portable)
end
