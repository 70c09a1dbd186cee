"""
The keywords of every long call. `nothing` is the default. One that would have no effect on a call
is an error. The C header options.h gives the details.

| Keyword | Meaning |
|:--|:--|
| `lags`, `horizon` | The memory curve covers `0:lags`, and the forecasting curve `1:horizon` |
| `washout` | Rows to leave out at the start of each trial |
| `samples`, `seed` | A simulation's length after its washout, and its seed |
| `threads` | The most threads to use; results do not depend on it |
| `progress` | `(stage, fraction) -> ...`, which cancels the call by throwing |
| `estimator` | `:corrected`, `:raw`, or `:held_out` with `ridge` and `test_share` |
| `test_share`, `test_trials`, `folds` | What a task is tested on |
| `penalty` | A task's, on standardised states; by default it is chosen |
| `by_channel` | `true` also rates each channel; for folded states, their number of nodes |
| `max_delays`, `budget` | The IPC's window by degree, or else the most targets to search |
| `basis` | `:legendre` or `:hermite`, with `center` and `scale`; `:empirical`; `:categorical` |
| `significance` | `:one_pass`, `:joint`, `:chi_squared` or `:surrogates`, with `level` |
| `definition` | `:covariance` or `:uncentred` |
| `precision` | `:single` or `:double` |
| `time_variant` | `true` also tries each IPC target times sinusoids of time |
| `repairs` | `:none` measures the rows of a recording as they are |
| `repeats`, `period` | The input's: `:none`, `:trials`, or a loop of `period` rows |
| `hold`, `latency`, `nodes` | Of a trace: samples a step and until its response; values kept |
| `resolution` | The relative rounding of a linear model's entries |
"""
const Options = Handle{rc_options}

function report(callback::Callback, stage::Ptr{Cchar}, fraction::Cdouble)
    return guard(() -> callback.functions(unsafe_string(stage), fraction))
end

reporter(::C) where {C} = @cfunction(report, Cint, (Ref{C}, Ptr{Cchar}, Cdouble))

ignore(_...) = nothing

const SIMULATION = (:washout, :samples, :seed)
const RECORDING = (:washout, :estimator, :repairs, :repeats, :period, :hold, :latency, :nodes)
const MEMORY = (:lags, :horizon, :estimator, :ridge, :test_share, :by_channel)
const IPC = (:budget, :time_variant, :by_channel)
const TASK = (setdiff(RECORDING, [:estimator])..., :test_share, :test_trials, :folds, :penalty)
const WINDOW = (
    :max_delays, :basis, :center, :scale, :estimator, :significance, :level, :definition,
    :precision,
)

# The keywords that each call heeds, besides `threads` and `progress`.
const HEEDED = Dict(
    :rc_capacity_memory => [RECORDING..., MEMORY...],
    :rc_capacity_ipc => [RECORDING..., WINDOW..., IPC..., :seed],
    :rc_capacity_targets => [RECORDING..., :definition],
    :rc_capacity_trial_targets => [RECORDING..., :definition],
    :rc_capacity_system_memory => [RECORDING..., SIMULATION..., MEMORY...],
    :rc_capacity_system_ipc => [RECORDING..., SIMULATION..., WINDOW..., IPC...],
    :rc_capacity_tasks => [TASK...],
    :rc_capacity_own_tasks => [TASK...],
    :rc_capacity_exact => [:lags, :horizon, :resolution],
    :rc_capacity_fisher => [:lags],
    :rc_accumulator_memory => [:washout, :repairs, :repeats, :lags, :horizon, :estimator],
    :rc_accumulator_ipc => [:washout, :repairs, :repeats, WINDOW...],
    :rc_trace_fold => [:hold, :latency, :nodes],
    :rc_system_run => [:seed],
    :rc_system_test_morphism => [:seed],
    :rc_system_kernel_ranks => [:washout, :seed],
    :rc_system_lyapunov => [SIMULATION...],
    :rc_system_echo_state => [SIMULATION...],
    :rc_system_standardized => [SIMULATION...],
    :rc_controllability_create => [:resolution],
    :rc_linear_reduce => [:resolution],
    :rc_linear_memory_vectors => [:resolution],
)

# Why a call would ignore a keyword, or `nothing`.
function objection(keyword, given, name, recorded)
    is(other, value) = get(given, other, nothing) == value
    keyword in (:threads, :progress) && return nothing
    keyword in get(HEEDED, name, ()) || return "on this call"
    keyword == :test_share && get(given, :folds, 0) + get(given, :test_trials, 0) > 0 &&
        return "with folds or test_trials"
    keyword in (:ridge, :test_share) && :estimator in HEEDED[name] && !is(:estimator, :held_out) &&
        return "without estimator = :held_out"
    keyword in (:significance, :level) && is(:estimator, :raw) && return "with estimator = :raw"
    keyword == :budget && !isempty(get(given, :max_delays, ())) && return "with max_delays"
    keyword == :center && get(given, :scale, 0) == 0 && return "without scale"
    keyword in (:latency, :nodes) && is(:hold, 1) && return "with hold = 1"
    keyword == :seed && name == :rc_capacity_ipc && !is(:significance, :surrogates) &&
        return "without significance = :surrogates"
    return keyword == :samples && recorded ? "with a recorded input" : nothing
end

function vet(options::Options, f, arguments)
    (; given) = options.kept
    isempty(given) && return
    recorded = any(each -> each isa Input && nrows(each) > 0, arguments)
    for keyword in keys(given)
        reason = objection(keyword, given, nameof(f), recorded)
        isnothing(reason) || throw(ArgumentError("$keyword has no effect $reason"))
    end
end

function Options(; keywords...)
    options = set_options(; keywords...)
    merge!(options.kept.given, filter(!isnothing ∘ last, keywords))
    return options
end

function set_options(;
    lags = nothing, horizon = nothing, washout = nothing, samples = nothing, seed = nothing,
    threads = nothing, progress = nothing, estimator = nothing, ridge = nothing,
    test_share = nothing, max_delays = nothing, budget = nothing, basis = nothing, center = nothing,
    scale = nothing, significance = nothing, level = nothing, definition = nothing,
    precision = nothing, repairs = nothing, repeats = nothing, period = nothing, hold = nothing,
    latency = nothing, nodes = nothing, resolution = nothing, time_variant = nothing,
    test_trials = nothing, folds = nothing, penalty = nothing, by_channel = nothing,
)
    # There is always a listener, since that is where Ctrl-C and the garbage collector get a turn.
    listener = Callback(something(progress, ignore), 0, 0)
    options = make(Options, rc_options_create; keep = (; listener, given = Dict{Symbol,Any}()))
    set(setter, value, more...) = isnothing(value) || call(setter, options, value, more...)
    pick(enum, name) = isnothing(name) ? nothing : choice(enum, name)
    set(rc_options_set_progress, reporter(listener), listener)
    set(rc_options_set_lags, lags)
    set(rc_options_set_horizon, horizon)
    set(rc_options_set_washout, washout)
    set(rc_options_set_samples, samples)
    set(rc_options_set_seed, seed)
    set(rc_options_set_threads, threads)
    set(rc_options_set_estimator, pick(rc_estimator, estimator))
    set(rc_options_set_ridge, ridge)
    set(rc_options_set_test_share, test_share)
    set(rc_options_set_test_trials, test_trials)
    set(rc_options_set_folds, folds)
    set(rc_options_set_penalty, penalty)
    set(rc_options_set_by_channel, by_channel)
    set(rc_options_set_budget, budget)
    set(rc_options_set_definition, pick(rc_definition, definition))
    set(rc_options_set_precision, pick(rc_precision, precision))
    set(rc_options_set_repairs, pick(rc_repairs, repairs))
    set(rc_options_set_time_variant, time_variant)
    set(rc_options_set_hold, hold)
    set(rc_options_set_latency, latency)
    set(rc_options_set_nodes, nodes)
    set(rc_options_set_resolution, resolution)
    set(rc_options_set_repeats,
        choice(rc_repeats, something(repeats, isnothing(period) ? :automatic : :loop)),
        something(period, 0))
    isnothing(max_delays) ||
        set(rc_options_set_max_delays, collect(Csize_t, max_delays), length(max_delays))
    set(rc_options_set_basis, choice(rc_basis, something(basis, :automatic)),
        something(center, 0), something(scale, 0))
    set(rc_options_set_significance, choice(rc_significance, something(significance, :automatic)),
        something(level, 0))
    return options
end
