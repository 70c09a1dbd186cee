# The tour of bindings/c/tour.c, whose output the variable RESCAP_TOUR names.

numbers(value::Real) = isnan(value) ? Float64[] : Float64[value]
numbers(::Nothing) = Float64[]
numbers(matrix::AbstractMatrix) = vec(permutedims(matrix))
numbers(@nospecialize parts) = reduce(append!, Any[numbers(p) for p in parts]; init = Float64[])

function numbers(curve::Rescap.Curve)
    (; total, error, values, errors, low, high, by_input) = curve
    return numbers(Any[total, error, values, errors, low, high, vec(something(by_input, []))])
end

function numbers((; kind, side, rows, channel, value)::Rescap.Finding)
    place = first(rows) - 1, last(rows), something(channel, 0) - 1
    return numbers(Any[Rescap.rc_fault[kind], Rescap.rc_side[side], place, value])
end

function numbers(result::Capacity)
    names = [keys(Rescap.CURVES)..., keys(Rescap.rc_figure)...]
    limits = sum(name -> Rescap.rc_limit[name], result.limits; init = 0)
    factors = [[f.channel - 1, f.delay, f.degree] for term in terms(result) for f in term.factors]
    kind = Rescap.rc_kind[result.kind]
    return numbers(Any[getfield.(Ref(result), names), limits, factors, kind, result.findings])
end

lines = split.(split(strip(read(ENV["RESCAP_TOUR"], String)), '\n'))

function stop(name, @nospecialize parts...)
    expected, values... = popfirst!(lines)
    @test (name => numbers(parts)) == (expected => parse.(Float64, values))
end

a, c = [0.5 0.25 0; 0 -0.3 0; 0 0 0.7], [1, 2, 0]
white, arma = uniform_input(-1, 2), arma_input(ar = [0.5, 0.2], ma = 0.3, deviation = 0.4)
linear = linear_system(a, c)
network = reservoir(6, :gaussian; radius = 0.8, input_scale = 0.4, seed = 2)
u = draw(white, 2000; seed = 1)
x, start = simulate(network, u), u[1:3]

stop("gaussian", draw(gaussian_input(1, 3; channels = 2), 3; seed = 4))
many = recording(x)
analysis = autocovariance(many, 3; channel = 2), spectrum(many, start; channel = 3)
stop("recording", analysis, nrows(many), nchannels(many))
stop("bounds", bounds(covariance_input([2, 0.5]), 5))

result = memory(recording(u, [800, 1200]), x)
stop("trials", result)
stop("readout", readout(result, 2))
held_out = (estimator = :held_out, ridge = 0.01, test_share = 0.3)
stop("held_out", memory(u, x; lags = 9, horizon = 2, washout = 20, held_out...))
stop("search", ipc(u, x; budget = 300, threads = 1))
window = (max_delays = [9, 2, 4], basis = :legendre, center = 0.5, scale = 1.5)
test = (significance = :surrogates, level = 0.1, seed = 5)
stop("window", ipc(u, x; definition = :uncentred, precision = :double, window..., test...))
stop("stream_ipc", Capacity(push!(Accumulator(ipc, 6; window...), u, x)))
stream, trial = Accumulator(memory, 6; lags = 7), Accumulator(memory, 6; lags = 7)
stop("stream_memory", Capacity(merge!(stream, push!(trial, u, x))))
stop("targets", target_capacities(u, x))
w = whiten(x)
stop("whiten", size(w.white, 2), w.white[1, :], w.center, w.weights[1, :])
stop("rank", state_rank(x, 0.5))
stop("trial_targets", target_capacities(u, x, [800, 1200]; washout = 30))
faulty = setindex!(copy(x), 1000, 701, 3)
stop("faulty", memory(u, faulty; repeats = :none))
stop("unrepaired", memory(u, faulty; repairs = :none, period = 2000, lags = 9))
trace = fold(u, vec(permutedims(x)); hold = 6, latency = 7, nodes = 3)
stop("trace", trace.hold, trace.latency, trace.nodes, trace.lengths)
stop("folded", trace.origins[2] - 1, trace.series[2], trace.states[2, :])

stop("generate", generate(:sparse, 3, 4; density = 0.5, seed = 7))
stop("matrices", matrices(with_scale(linear_system(sparse(a), c), 0.8, :singular_value)))
stop("neurons", simulate(with_neurons(linear, :sigmoid; leak = 0.6, bias = start), start))
mixed = System((x, z) -> [x[2] / 2 + z[1], x[3], x[1] / 4], 3; initial = c)
stop("callback", simulate(mixed, start))
grid = gray_scott(4, 0.01; cells = 12, probes = 2, rates = [0.01, 0.02, 0.03, 0.04], seed = 3)
stop("gray_scott", simulate(grid, start))
stop("logistic", simulate(logistic_map(2.5, 0.1), start))
node = (feedback = 0.8, input_scale = 0.4, phase = 0.2, separation = 0.7, seed = 6)
stop("time_delay", simulate(time_delay(4, :mackey_glass; node...), start))
stop("design", simulate(design(4, 2; radius = 0.5), start))
stop("affine", simulate(through_affine(linear, a, start), start))
stop("standardized", simulate(standardized(network, white), start))
doubled = through_bijection(linear, x -> 2x, x -> x / 2)
stop("bijection", simulate(doubled, start))
stop("morphism", test_morphism(x -> x / 2, linear, doubled, start))

moving = Filter(with_readout(with_noise(linear, 0.1), [0.5 0.25; 0 0; -0.3 0], c[1:2]); seed = 8)
stop("step", step!(reset!(moving, start), 1))
stop("filter", run!(moving, start))

stop("system_memory", memory(network, arma; samples = 1500))
stop("system_ipc", ipc(network, white; samples = 1500))
stop("lyapunov", lyapunov(network, white; samples = 1500))
(; holds, evidence, rate) = echo_state(network, white; samples = 1500)
stop("echo_state", holds, Rescap.rc_evidence[evidence], rate)
stop("kernel_ranks", kernel_ranks(network, white; shared = 20, tolerance = 0.01))

stop("exact", exact(linear, arma))
found = controllability(linear)
(; pole, cause) = only(found.missed)
stop("controllability", found.rank, found.margin, 1, reim(pole), Rescap.rc_miss[cause])
stop("kalman", exact_rank(linear), controllability_matrix(linear))
smaller = reduced(linear)
stop("reduced", simulate(smaller.system, start), smaller.basis)
stop("covariance", state_covariance(linear, arma))
stop("vectors", memory_vectors(linear, arma; past = 4, future = 1))
@test isempty(lines)
