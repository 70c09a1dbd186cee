# Generated from the C headers by `bindings/declare.py write`. Do not edit.

const rc_status = (success = 0, argument = 1, data = 2, memory = 3, limit = 4, unstable = 5, ill_conditioned = 6, unsupported = 7, callback = 8, cancelled = 9)
const rc_fault = (missing = 0, glitch = 1, transient = 2, levels = 3, dependent = 4, slip = 5, ahead = 6, dead_time = 7, periodic = 8, drift = 9, repeats = 10, rounded = 11, frozen = 12, unfit = 13)
const rc_side = (both = 0, input = 1, states = 2)
const rc_estimator = (corrected = 0, raw = 1, held_out = 2)
const rc_significance = (automatic = 0, one_pass = 1, joint = 2, chi_squared = 3, surrogates = 4)
const rc_basis = (automatic = 0, legendre = 1, hermite = 2, empirical = 3, categorical = 4)
const rc_definition = (covariance = 0, uncentred = 1)
const rc_precision = (single = 0, double = 1)
const rc_repairs = (automatic = 0, none = 1)
const rc_repeats = (automatic = 0, none = 1, trials = 2, loop = 3)
const rc_rule = (hold = 0, bilinear = 1)
const rc_activation = (identity = 0, tanh = 1, sigmoid = 2, relu = 3, sine = 4, mackey_glass = 5)
const rc_scale = (spectral_radius = 0, singular_value = 1)
const rc_kind = (memory = 0, ipc = 1, targets = 2, tasks = 3)
const rc_curve = (memory = 0, forecast = 1, targets = 2, degree = 3, delay = 4, variables = 5, blocks = 6, trials = 7)
const rc_figure = (rank = 0, states = 1, rows = 2, washout = 3, targets = 4, condition = 5, floor = 6, chance = 7, spectral_bound = 8, gershgorin_bound = 9, toeplitz_bound = 10, unexplained = 11, noise = 12, lyapunov = 13, local_lyapunov = 14, bound = 15, hold = 16, latency = 17, nodes = 18, rank_low = 19, rank_high = 20)
const rc_limit = (lags = 1, budget = 2, samples = 4, noise = 8, fading_memory = 16, conditioning = 32, correlated_input = 64, drift = 128)
const rc_worth = (alone = 0, alone_error = 1, lost = 2, lost_error = 3, best = 4, best_error = 5)
const rc_miss = (unconnected = 0, repeated = 1, orthogonal = 2, rounding = 3, unknown = 4)
const rc_generator = (gaussian = 0, uniform = 1, sparse = 2, orthogonal = 3, cycle = 4, delay_line = 5, diagonal = 6)
const rc_evidence = (spectral_radius = 0, contraction = 1, measurement = 2)
const rc_score = (train = 0, test = 1, error = 2, baseline = 3, baseline_error = 4, paired_error = 5, error_rate = 6, baseline_error_rate = 7, penalty = 8, test_rows = 9, least_gain = 10)
const rc_outcome = (readout = 0, target = 1, prediction = 2, tested = 3)
abstract type rc_input end
abstract type rc_options end
abstract type rc_system end
abstract type rc_capacity end
abstract type rc_accumulator end
abstract type rc_filter end
abstract type rc_controllability end
abstract type rc_trace end
struct rc_array; data::Ptr{Cdouble}; rows::Csize_t; columns::Csize_t; row_stride::Cptrdiff_t; column_stride::Cptrdiff_t end
struct rc_buffer; data::Ptr{Cdouble}; rows::Csize_t; columns::Csize_t; row_stride::Cptrdiff_t; column_stride::Cptrdiff_t end
struct rc_sparse; values::Ptr{Cdouble}; indices::Ptr{Csize_t}; starts::Ptr{Csize_t}; rows::Csize_t; columns::Csize_t end
struct rc_finding; kind::Cuint; side::Cuint; first::Csize_t; var"end"::Csize_t; channel::Cptrdiff_t; value::Cdouble end
struct rc_factor; channel::UInt32; delay::UInt32; degree::UInt32 end
struct rc_difference; value::Cdouble; low::Cdouble; high::Cdouble end
struct rc_mode; real::Cdouble; imaginary::Cdouble; cause::Cuint end
struct rc_sampling; trials::Csize_t; gaps::Csize_t; first_gap::Csize_t; missing_rows::Cdouble; step::Cdouble; longest_step::Cdouble; usual_low::Cdouble; usual_high::Cdouble; irregular::Cint end
rc_status_name(_status) = @ccall library.rc_status_name(_status::Cuint)::Ptr{Cchar}
rc_error_message() = @ccall library.rc_error_message()::Ptr{Cchar}
rc_library_version() = @ccall library.rc_library_version()::Ptr{Cchar}
rc_library_instruction_set() = @ccall library.rc_library_instruction_set()::Ptr{Cchar}
rc_error_finding() = @ccall library.rc_error_finding()::Ptr{rc_finding}
rc_input_uniform(_input, _channels, _low, _high) = @ccall library.rc_input_uniform(_input::Ptr{Ptr{rc_input}}, _channels::Csize_t, _low::Cdouble, _high::Cdouble)::Cuint
rc_input_gaussian(_input, _channels, _mean, _deviation) = @ccall library.rc_input_gaussian(_input::Ptr{Ptr{rc_input}}, _channels::Csize_t, _mean::Cdouble, _deviation::Cdouble)::Cuint
rc_input_arma(_input, _ar, _p, _ma, _q, _deviation) = @ccall library.rc_input_arma(_input::Ptr{Ptr{rc_input}}, _ar::Ptr{Cdouble}, _p::Csize_t, _ma::Ptr{Cdouble}, _q::Csize_t, _deviation::Cdouble)::Cuint
rc_input_covariance(_input, _autocovariance, _length) = @ccall library.rc_input_covariance(_input::Ptr{Ptr{rc_input}}, _autocovariance::Ptr{Cdouble}, _length::Csize_t)::Cuint
rc_input_recording(_input, _series) = @ccall library.rc_input_recording(_input::Ptr{Ptr{rc_input}}, _series::Ptr{rc_array})::Cuint
rc_input_trials(_input, _series, _lengths, _trials) = @ccall library.rc_input_trials(_input::Ptr{Ptr{rc_input}}, _series::Ptr{rc_array}, _lengths::Ptr{Csize_t}, _trials::Csize_t)::Cuint
rc_input_free(_input) = @ccall library.rc_input_free(_input::Ptr{rc_input})::Cvoid
rc_input_channels(_input) = @ccall library.rc_input_channels(_input::Ptr{rc_input})::Csize_t
rc_input_rows(_input) = @ccall library.rc_input_rows(_input::Ptr{rc_input})::Csize_t
rc_input_sample(_input, _seed, _series) = @ccall library.rc_input_sample(_input::Ptr{rc_input}, _seed::UInt64, _series::Ptr{rc_buffer})::Cuint
rc_input_autocovariance(_input, _channel, _values) = @ccall library.rc_input_autocovariance(_input::Ptr{rc_input}, _channel::Csize_t, _values::Ptr{rc_buffer})::Cuint
rc_input_spectrum(_input, _channel, _frequencies, _density) = @ccall library.rc_input_spectrum(_input::Ptr{rc_input}, _channel::Csize_t, _frequencies::Ptr{rc_array}, _density::Ptr{rc_buffer})::Cuint
rc_input_bounds(_input, _lags, _spectral, _gershgorin, _toeplitz) = @ccall library.rc_input_bounds(_input::Ptr{rc_input}, _lags::Csize_t, _spectral::Ptr{Cdouble}, _gershgorin::Ptr{Cdouble}, _toeplitz::Ptr{Cdouble})::Cuint
rc_options_create(_options) = @ccall library.rc_options_create(_options::Ptr{Ptr{rc_options}})::Cuint
rc_options_free(_options) = @ccall library.rc_options_free(_options::Ptr{rc_options})::Cvoid
rc_options_set_lags(_options, _lags) = @ccall library.rc_options_set_lags(_options::Ptr{rc_options}, _lags::Csize_t)::Cuint
rc_options_set_horizon(_options, _horizon) = @ccall library.rc_options_set_horizon(_options::Ptr{rc_options}, _horizon::Csize_t)::Cuint
rc_options_set_washout(_options, _rows) = @ccall library.rc_options_set_washout(_options::Ptr{rc_options}, _rows::Csize_t)::Cuint
rc_options_set_samples(_options, _samples) = @ccall library.rc_options_set_samples(_options::Ptr{rc_options}, _samples::Csize_t)::Cuint
rc_options_set_seed(_options, _seed) = @ccall library.rc_options_set_seed(_options::Ptr{rc_options}, _seed::UInt64)::Cuint
rc_options_set_threads(_options, _threads) = @ccall library.rc_options_set_threads(_options::Ptr{rc_options}, _threads::Csize_t)::Cuint
rc_options_set_progress(_options, _callback, _data) = @ccall library.rc_options_set_progress(_options::Ptr{rc_options}, _callback::Ptr{Cvoid}, _data::Ptr{Cvoid})::Cuint
rc_options_set_estimator(_options, _estimator) = @ccall library.rc_options_set_estimator(_options::Ptr{rc_options}, _estimator::Cuint)::Cuint
rc_options_set_ridge(_options, _penalty) = @ccall library.rc_options_set_ridge(_options::Ptr{rc_options}, _penalty::Cdouble)::Cuint
rc_options_set_test_share(_options, _share) = @ccall library.rc_options_set_test_share(_options::Ptr{rc_options}, _share::Cdouble)::Cuint
rc_options_set_max_delays(_options, _delays, _degrees) = @ccall library.rc_options_set_max_delays(_options::Ptr{rc_options}, _delays::Ptr{Csize_t}, _degrees::Csize_t)::Cuint
rc_options_set_budget(_options, _targets) = @ccall library.rc_options_set_budget(_options::Ptr{rc_options}, _targets::Csize_t)::Cuint
rc_options_set_basis(_options, _basis, _center, _scale) = @ccall library.rc_options_set_basis(_options::Ptr{rc_options}, _basis::Cuint, _center::Cdouble, _scale::Cdouble)::Cuint
rc_options_set_significance(_options, _test, _level) = @ccall library.rc_options_set_significance(_options::Ptr{rc_options}, _test::Cuint, _level::Cdouble)::Cuint
rc_options_set_definition(_options, _definition) = @ccall library.rc_options_set_definition(_options::Ptr{rc_options}, _definition::Cuint)::Cuint
rc_options_set_precision(_options, _precision) = @ccall library.rc_options_set_precision(_options::Ptr{rc_options}, _precision::Cuint)::Cuint
rc_options_set_repairs(_options, _repairs) = @ccall library.rc_options_set_repairs(_options::Ptr{rc_options}, _repairs::Cuint)::Cuint
rc_options_set_repeats(_options, _repeats, _period) = @ccall library.rc_options_set_repeats(_options::Ptr{rc_options}, _repeats::Cuint, _period::Csize_t)::Cuint
rc_options_set_hold(_options, _samples) = @ccall library.rc_options_set_hold(_options::Ptr{rc_options}, _samples::Cdouble)::Cuint
rc_options_set_latency(_options, _samples) = @ccall library.rc_options_set_latency(_options::Ptr{rc_options}, _samples::Cdouble)::Cuint
rc_options_set_nodes(_options, _nodes) = @ccall library.rc_options_set_nodes(_options::Ptr{rc_options}, _nodes::Csize_t)::Cuint
rc_options_set_resolution(_options, _resolution) = @ccall library.rc_options_set_resolution(_options::Ptr{rc_options}, _resolution::Cdouble)::Cuint
rc_system_linear(_system, _matrix, _weights) = @ccall library.rc_system_linear(_system::Ptr{Ptr{rc_system}}, _matrix::Ptr{rc_array}, _weights::Ptr{rc_array})::Cuint
rc_system_sparse(_system, _matrix, _weights) = @ccall library.rc_system_sparse(_system::Ptr{Ptr{rc_system}}, _matrix::Ptr{rc_sparse}, _weights::Ptr{rc_array})::Cuint
rc_system_complex(_system, _matrix, _imaginary_matrix, _weights, _imaginary_weights) = @ccall library.rc_system_complex(_system::Ptr{Ptr{rc_system}}, _matrix::Ptr{rc_array}, _imaginary_matrix::Ptr{rc_array}, _weights::Ptr{rc_array}, _imaginary_weights::Ptr{rc_array})::Cuint
rc_system_diagonal(_system, _poles, _imaginary_poles, _weights, _imaginary_weights) = @ccall library.rc_system_diagonal(_system::Ptr{Ptr{rc_system}}, _poles::Ptr{rc_array}, _imaginary_poles::Ptr{rc_array}, _weights::Ptr{rc_array}, _imaginary_weights::Ptr{rc_array})::Cuint
rc_system_with_step(_system, _base, _step, _rule) = @ccall library.rc_system_with_step(_system::Ptr{Ptr{rc_system}}, _base::Ptr{rc_system}, _step::Cdouble, _rule::Cuint)::Cuint
rc_system_callback(_system, _states, _channels, _initial, _map, _data, _destroy) = @ccall library.rc_system_callback(_system::Ptr{Ptr{rc_system}}, _states::Csize_t, _channels::Csize_t, _initial::Ptr{rc_array}, _map::Ptr{Cvoid}, _data::Ptr{Cvoid}, _destroy::Ptr{Cvoid})::Cuint
rc_system_with_neurons(_system, _base, _activation, _leak, _bias) = @ccall library.rc_system_with_neurons(_system::Ptr{Ptr{rc_system}}, _base::Ptr{rc_system}, _activation::Cuint, _leak::Cdouble, _bias::Ptr{rc_array})::Cuint
rc_system_with_leaks(_system, _base, _leaks) = @ccall library.rc_system_with_leaks(_system::Ptr{Ptr{rc_system}}, _base::Ptr{rc_system}, _leaks::Ptr{rc_array})::Cuint
rc_system_with_scale(_system, _base, _measure, _value) = @ccall library.rc_system_with_scale(_system::Ptr{Ptr{rc_system}}, _base::Ptr{rc_system}, _measure::Cuint, _value::Cdouble)::Cuint
rc_system_with_noise(_system, _base, _deviation) = @ccall library.rc_system_with_noise(_system::Ptr{Ptr{rc_system}}, _base::Ptr{rc_system}, _deviation::Cdouble)::Cuint
rc_system_with_noise_deviations(_system, _base, _deviations) = @ccall library.rc_system_with_noise_deviations(_system::Ptr{Ptr{rc_system}}, _base::Ptr{rc_system}, _deviations::Ptr{rc_array})::Cuint
rc_system_with_noise_covariance(_system, _base, _covariance) = @ccall library.rc_system_with_noise_covariance(_system::Ptr{Ptr{rc_system}}, _base::Ptr{rc_system}, _covariance::Ptr{rc_array})::Cuint
rc_system_observed(_system, _base, _matrix, _noise) = @ccall library.rc_system_observed(_system::Ptr{Ptr{rc_system}}, _base::Ptr{rc_system}, _matrix::Ptr{rc_array}, _noise::Cdouble)::Cuint
rc_system_observed_at(_system, _base, _nodes, _count, _noise) = @ccall library.rc_system_observed_at(_system::Ptr{Ptr{rc_system}}, _base::Ptr{rc_system}, _nodes::Ptr{Csize_t}, _count::Csize_t, _noise::Cdouble)::Cuint
rc_system_with_readout(_system, _base, _weights, _offsets) = @ccall library.rc_system_with_readout(_system::Ptr{Ptr{rc_system}}, _base::Ptr{rc_system}, _weights::Ptr{rc_array}, _offsets::Ptr{rc_array})::Cuint
rc_system_free(_system) = @ccall library.rc_system_free(_system::Ptr{rc_system})::Cvoid
rc_system_states(_system) = @ccall library.rc_system_states(_system::Ptr{rc_system})::Csize_t
rc_system_channels(_system) = @ccall library.rc_system_channels(_system::Ptr{rc_system})::Csize_t
rc_system_outputs(_system) = @ccall library.rc_system_outputs(_system::Ptr{rc_system})::Csize_t
rc_system_matrices(_system, _matrix, _weights) = @ccall library.rc_system_matrices(_system::Ptr{rc_system}, _matrix::Ptr{rc_buffer}, _weights::Ptr{rc_buffer})::Cuint
rc_system_run(_system, _series, _states, _options) = @ccall library.rc_system_run(_system::Ptr{rc_system}, _series::Ptr{rc_array}, _states::Ptr{rc_buffer}, _options::Ptr{rc_options})::Cuint
rc_capacity_memory(_capacity, _input, _states, _options) = @ccall library.rc_capacity_memory(_capacity::Ptr{Ptr{rc_capacity}}, _input::Ptr{rc_input}, _states::Ptr{rc_array}, _options::Ptr{rc_options})::Cuint
rc_capacity_ipc(_capacity, _input, _states, _options) = @ccall library.rc_capacity_ipc(_capacity::Ptr{Ptr{rc_capacity}}, _input::Ptr{rc_input}, _states::Ptr{rc_array}, _options::Ptr{rc_options})::Cuint
rc_capacity_targets(_capacity, _targets, _states, _options) = @ccall library.rc_capacity_targets(_capacity::Ptr{Ptr{rc_capacity}}, _targets::Ptr{rc_array}, _states::Ptr{rc_array}, _options::Ptr{rc_options})::Cuint
rc_capacity_trial_targets(_capacity, _targets, _states, _lengths, _trials, _options) = @ccall library.rc_capacity_trial_targets(_capacity::Ptr{Ptr{rc_capacity}}, _targets::Ptr{rc_array}, _states::Ptr{rc_array}, _lengths::Ptr{Csize_t}, _trials::Csize_t, _options::Ptr{rc_options})::Cuint
rc_capacity_system_memory(_capacity, _system, _input, _options) = @ccall library.rc_capacity_system_memory(_capacity::Ptr{Ptr{rc_capacity}}, _system::Ptr{rc_system}, _input::Ptr{rc_input}, _options::Ptr{rc_options})::Cuint
rc_capacity_system_ipc(_capacity, _system, _input, _options) = @ccall library.rc_capacity_system_ipc(_capacity::Ptr{Ptr{rc_capacity}}, _system::Ptr{rc_system}, _input::Ptr{rc_input}, _options::Ptr{rc_options})::Cuint
rc_capacity_exact(_capacity, _system, _input, _options) = @ccall library.rc_capacity_exact(_capacity::Ptr{Ptr{rc_capacity}}, _system::Ptr{rc_system}, _input::Ptr{rc_input}, _options::Ptr{rc_options})::Cuint
rc_capacity_free(_capacity) = @ccall library.rc_capacity_free(_capacity::Ptr{rc_capacity})::Cvoid
rc_capacity_kind(_capacity) = @ccall library.rc_capacity_kind(_capacity::Ptr{rc_capacity})::Cuint
rc_capacity_total(_capacity, _curve) = @ccall library.rc_capacity_total(_capacity::Ptr{rc_capacity}, _curve::Cuint)::Cdouble
rc_capacity_total_error(_capacity, _curve) = @ccall library.rc_capacity_total_error(_capacity::Ptr{rc_capacity}, _curve::Cuint)::Cdouble
rc_capacity_low(_capacity, _curve) = @ccall library.rc_capacity_low(_capacity::Ptr{rc_capacity}, _curve::Cuint)::Cdouble
rc_capacity_high(_capacity, _curve) = @ccall library.rc_capacity_high(_capacity::Ptr{rc_capacity}, _curve::Cuint)::Cdouble
rc_interval_is_open(_low, _high, _bound) = @ccall library.rc_interval_is_open(_low::Cdouble, _high::Cdouble, _bound::Cdouble)::Cint
rc_capacity_length(_capacity, _curve) = @ccall library.rc_capacity_length(_capacity::Ptr{rc_capacity}, _curve::Cuint)::Csize_t
rc_capacity_values(_capacity, _curve) = @ccall library.rc_capacity_values(_capacity::Ptr{rc_capacity}, _curve::Cuint)::Ptr{Cdouble}
rc_capacity_errors(_capacity, _curve) = @ccall library.rc_capacity_errors(_capacity::Ptr{rc_capacity}, _curve::Cuint)::Ptr{Cdouble}
rc_capacity_by_input(_capacity, _curve, _channel) = @ccall library.rc_capacity_by_input(_capacity::Ptr{rc_capacity}, _curve::Cuint, _channel::Csize_t)::Ptr{Cdouble}
rc_capacity_factors(_capacity, _target, _count) = @ccall library.rc_capacity_factors(_capacity::Ptr{rc_capacity}, _target::Csize_t, _count::Ptr{Csize_t})::Ptr{rc_factor}
rc_capacity_figure(_capacity, _figure) = @ccall library.rc_capacity_figure(_capacity::Ptr{rc_capacity}, _figure::Cuint)::Cdouble
rc_capacity_limits(_capacity) = @ccall library.rc_capacity_limits(_capacity::Ptr{rc_capacity})::UInt32
rc_capacity_method(_capacity) = @ccall library.rc_capacity_method(_capacity::Ptr{rc_capacity})::Ptr{Cchar}
rc_capacity_notes(_capacity) = @ccall library.rc_capacity_notes(_capacity::Ptr{rc_capacity})::Ptr{Cchar}
rc_capacity_findings(_capacity, _count) = @ccall library.rc_capacity_findings(_capacity::Ptr{rc_capacity}, _count::Ptr{Csize_t})::Ptr{rc_finding}
rc_capacity_readout(_capacity, _channel, _lag, _weights, _offset) = @ccall library.rc_capacity_readout(_capacity::Ptr{rc_capacity}, _channel::Csize_t, _lag::Cptrdiff_t, _weights::Ptr{rc_buffer}, _offset::Ptr{Cdouble})::Cuint
rc_accumulator_memory(_accumulator, _channels, _states, _options) = @ccall library.rc_accumulator_memory(_accumulator::Ptr{Ptr{rc_accumulator}}, _channels::Csize_t, _states::Csize_t, _options::Ptr{rc_options})::Cuint
rc_accumulator_ipc(_accumulator, _channels, _states, _options) = @ccall library.rc_accumulator_ipc(_accumulator::Ptr{Ptr{rc_accumulator}}, _channels::Csize_t, _states::Csize_t, _options::Ptr{rc_options})::Cuint
rc_accumulator_free(_accumulator) = @ccall library.rc_accumulator_free(_accumulator::Ptr{rc_accumulator})::Cvoid
rc_accumulator_push(_accumulator, _series, _states) = @ccall library.rc_accumulator_push(_accumulator::Ptr{rc_accumulator}, _series::Ptr{rc_array}, _states::Ptr{rc_array})::Cuint
rc_accumulator_merge(_accumulator, _trial) = @ccall library.rc_accumulator_merge(_accumulator::Ptr{rc_accumulator}, _trial::Ptr{rc_accumulator})::Cuint
rc_accumulator_read(_accumulator, _capacity) = @ccall library.rc_accumulator_read(_accumulator::Ptr{rc_accumulator}, _capacity::Ptr{Ptr{rc_capacity}})::Cuint
rc_options_set_by_channel(_options, _nodes) = @ccall library.rc_options_set_by_channel(_options::Ptr{rc_options}, _nodes::Csize_t)::Cuint
rc_capacity_worth(_capacity, _worth, _count) = @ccall library.rc_capacity_worth(_capacity::Ptr{rc_capacity}, _worth::Cuint, _count::Ptr{Csize_t})::Ptr{Cdouble}
rc_capacity_best_channels(_capacity, _count) = @ccall library.rc_capacity_best_channels(_capacity::Ptr{rc_capacity}, _count::Ptr{Csize_t})::Ptr{Csize_t}
rc_capacity_difference(_result, _reference, _curve, _difference) = @ccall library.rc_capacity_difference(_result::Ptr{rc_capacity}, _reference::Ptr{rc_capacity}, _curve::Cuint, _difference::Ptr{rc_difference})::Cuint
rc_capacity_point_difference(_result, _reference, _curve, _point, _difference) = @ccall library.rc_capacity_point_difference(_result::Ptr{rc_capacity}, _reference::Ptr{rc_capacity}, _curve::Cuint, _point::Csize_t, _difference::Ptr{rc_difference})::Cuint
rc_filter_create(_filter, _system, _seed) = @ccall library.rc_filter_create(_filter::Ptr{Ptr{rc_filter}}, _system::Ptr{rc_system}, _seed::UInt64)::Cuint
rc_filter_free(_filter) = @ccall library.rc_filter_free(_filter::Ptr{rc_filter})::Cvoid
rc_filter_reset(_filter, _state) = @ccall library.rc_filter_reset(_filter::Ptr{rc_filter}, _state::Ptr{rc_array})::Cuint
rc_filter_step(_filter, _input, _states, _outputs) = @ccall library.rc_filter_step(_filter::Ptr{rc_filter}, _input::Ptr{Cdouble}, _states::Ptr{Cdouble}, _outputs::Ptr{Cdouble})::Cuint
rc_filter_run(_filter, _series, _states, _outputs, _options) = @ccall library.rc_filter_run(_filter::Ptr{rc_filter}, _series::Ptr{rc_array}, _states::Ptr{rc_buffer}, _outputs::Ptr{rc_buffer}, _options::Ptr{rc_options})::Cuint
rc_options_set_time_variant(_options, _wanted) = @ccall library.rc_options_set_time_variant(_options::Ptr{rc_options}, _wanted::Cint)::Cuint
rc_capacity_time_variant(_capacity) = @ccall library.rc_capacity_time_variant(_capacity::Ptr{rc_capacity})::Cdouble
rc_capacity_frequencies(_capacity) = @ccall library.rc_capacity_frequencies(_capacity::Ptr{rc_capacity})::Ptr{Cdouble}
rc_capacity_signal_to_noise(_capacity, _count) = @ccall library.rc_capacity_signal_to_noise(_capacity::Ptr{rc_capacity}, _count::Ptr{Csize_t})::Ptr{Cdouble}
rc_capacity_with_shots(_capacity, _shots) = @ccall library.rc_capacity_with_shots(_capacity::Ptr{rc_capacity}, _shots::Cdouble)::Cdouble
rc_linear_controllability_matrix(_system, _matrix, _options) = @ccall library.rc_linear_controllability_matrix(_system::Ptr{rc_system}, _matrix::Ptr{rc_buffer}, _options::Ptr{rc_options})::Cuint
rc_linear_exact_rank(_system, _rank, _options) = @ccall library.rc_linear_exact_rank(_system::Ptr{rc_system}, _rank::Ptr{Csize_t}, _options::Ptr{rc_options})::Cuint
rc_controllability_create(_controllability, _system, _options) = @ccall library.rc_controllability_create(_controllability::Ptr{Ptr{rc_controllability}}, _system::Ptr{rc_system}, _options::Ptr{rc_options})::Cuint
rc_controllability_free(_controllability) = @ccall library.rc_controllability_free(_controllability::Ptr{rc_controllability})::Cvoid
rc_controllability_rank(_controllability) = @ccall library.rc_controllability_rank(_controllability::Ptr{rc_controllability})::Csize_t
rc_controllability_low(_controllability) = @ccall library.rc_controllability_low(_controllability::Ptr{rc_controllability})::Csize_t
rc_controllability_high(_controllability) = @ccall library.rc_controllability_high(_controllability::Ptr{rc_controllability})::Csize_t
rc_controllability_resolution(_controllability) = @ccall library.rc_controllability_resolution(_controllability::Ptr{rc_controllability})::Cdouble
rc_controllability_margin(_controllability) = @ccall library.rc_controllability_margin(_controllability::Ptr{rc_controllability})::Cdouble
rc_controllability_missed(_controllability, _count) = @ccall library.rc_controllability_missed(_controllability::Ptr{rc_controllability}, _count::Ptr{Csize_t})::Ptr{rc_mode}
rc_linear_reduce(_reduced, _system, _basis, _options) = @ccall library.rc_linear_reduce(_reduced::Ptr{Ptr{rc_system}}, _system::Ptr{rc_system}, _basis::Ptr{rc_buffer}, _options::Ptr{rc_options})::Cuint
rc_linear_covariance(_system, _input, _covariance, _options) = @ccall library.rc_linear_covariance(_system::Ptr{rc_system}, _input::Ptr{rc_input}, _covariance::Ptr{rc_buffer}, _options::Ptr{rc_options})::Cuint
rc_linear_memory_vectors(_system, _input, _past, _future, _vectors, _options) = @ccall library.rc_linear_memory_vectors(_system::Ptr{rc_system}, _input::Ptr{rc_input}, _past::Csize_t, _future::Csize_t, _vectors::Ptr{rc_buffer}, _options::Ptr{rc_options})::Cuint
rc_capacity_fisher(_capacity, _system, _options) = @ccall library.rc_capacity_fisher(_capacity::Ptr{Ptr{rc_capacity}}, _system::Ptr{rc_system}, _options::Ptr{rc_options})::Cuint
rc_linear_design(_system, _states, _capacity, _radius) = @ccall library.rc_linear_design(_system::Ptr{Ptr{rc_system}}, _states::Csize_t, _capacity::Csize_t, _radius::Cdouble)::Cuint
rc_generate(_generator, _density, _seed, _matrix) = @ccall library.rc_generate(_generator::Cuint, _density::Cdouble, _seed::UInt64, _matrix::Ptr{rc_buffer})::Cuint
rc_system_reservoir(_system, _generator, _states, _channels, _radius, _input_scale, _seed) = @ccall library.rc_system_reservoir(_system::Ptr{Ptr{rc_system}}, _generator::Cuint, _states::Csize_t, _channels::Csize_t, _radius::Cdouble, _input_scale::Cdouble, _seed::UInt64)::Cuint
rc_system_gray_scott(_system, _period, _input_scale, _cells, _probes, _rates, _seed) = @ccall library.rc_system_gray_scott(_system::Ptr{Ptr{rc_system}}, _period::Cdouble, _input_scale::Cdouble, _cells::Csize_t, _probes::Csize_t, _rates::Ptr{rc_array}, _seed::UInt64)::Cuint
rc_system_logistic(_system, _growth, _input_scale) = @ccall library.rc_system_logistic(_system::Ptr{Ptr{rc_system}}, _growth::Cdouble, _input_scale::Cdouble)::Cuint
rc_system_time_delay(_system, _nodes, _activation, _feedback, _input_scale, _phase, _separation, _seed) = @ccall library.rc_system_time_delay(_system::Ptr{Ptr{rc_system}}, _nodes::Csize_t, _activation::Cuint, _feedback::Cdouble, _input_scale::Cdouble, _phase::Cdouble, _separation::Cdouble, _seed::UInt64)::Cuint
rc_system_through_affine(_system, _base, _matrix, _shift) = @ccall library.rc_system_through_affine(_system::Ptr{Ptr{rc_system}}, _base::Ptr{rc_system}, _matrix::Ptr{rc_array}, _shift::Ptr{rc_array})::Cuint
rc_system_through_bijection(_system, _base, _forward, _inverse, _data, _destroy) = @ccall library.rc_system_through_bijection(_system::Ptr{Ptr{rc_system}}, _base::Ptr{rc_system}, _forward::Ptr{Cvoid}, _inverse::Ptr{Cvoid}, _data::Ptr{Cvoid}, _destroy::Ptr{Cvoid})::Cuint
rc_system_standardized(_system, _base, _input, _options) = @ccall library.rc_system_standardized(_system::Ptr{Ptr{rc_system}}, _base::Ptr{rc_system}, _input::Ptr{rc_input}, _options::Ptr{rc_options})::Cuint
rc_system_test_morphism(_first, _second, _map, _data, _series, _equivariance, _invariance, _options) = @ccall library.rc_system_test_morphism(_first::Ptr{rc_system}, _second::Ptr{rc_system}, _map::Ptr{Cvoid}, _data::Ptr{Cvoid}, _series::Ptr{rc_array}, _equivariance::Ptr{Cdouble}, _invariance::Ptr{Cdouble}, _options::Ptr{rc_options})::Cuint
rc_system_lyapunov(_system, _input, _largest, _local, _options) = @ccall library.rc_system_lyapunov(_system::Ptr{rc_system}, _input::Ptr{rc_input}, _largest::Ptr{Cdouble}, _local::Ptr{Cdouble}, _options::Ptr{rc_options})::Cuint
rc_system_echo_state(_system, _input, _holds, _evidence, _rate, _options) = @ccall library.rc_system_echo_state(_system::Ptr{rc_system}, _input::Ptr{rc_input}, _holds::Ptr{Cint}, _evidence::Ptr{Cuint}, _rate::Ptr{Cdouble}, _options::Ptr{rc_options})::Cuint
rc_states_whiten(_states, _rank, _white, _center, _weights, _options) = @ccall library.rc_states_whiten(_states::Ptr{rc_array}, _rank::Ptr{Csize_t}, _white::Ptr{rc_buffer}, _center::Ptr{rc_buffer}, _weights::Ptr{rc_buffer}, _options::Ptr{rc_options})::Cuint
rc_states_rank(_states, _tolerance, _rank, _options) = @ccall library.rc_states_rank(_states::Ptr{rc_array}, _tolerance::Cdouble, _rank::Ptr{Csize_t}, _options::Ptr{rc_options})::Cuint
rc_system_kernel_ranks(_system, _input, _shared, _tolerance, _kernel, _generalisation, _options) = @ccall library.rc_system_kernel_ranks(_system::Ptr{rc_system}, _input::Ptr{rc_input}, _shared::Csize_t, _tolerance::Cdouble, _kernel::Ptr{Csize_t}, _generalisation::Ptr{Csize_t}, _options::Ptr{rc_options})::Cuint
rc_capacity_tasks(_capacity, _tasks, _input, _states, _options) = @ccall library.rc_capacity_tasks(_capacity::Ptr{Ptr{rc_capacity}}, _tasks::Ptr{Cchar}, _input::Ptr{rc_input}, _states::Ptr{rc_array}, _options::Ptr{rc_options})::Cuint
rc_capacity_own_tasks(_capacity, _targets, _input, _states, _lengths, _trials, _options) = @ccall library.rc_capacity_own_tasks(_capacity::Ptr{Ptr{rc_capacity}}, _targets::Ptr{rc_array}, _input::Ptr{rc_array}, _states::Ptr{rc_array}, _lengths::Ptr{Csize_t}, _trials::Csize_t, _options::Ptr{rc_options})::Cuint
rc_options_set_folds(_options, _folds) = @ccall library.rc_options_set_folds(_options::Ptr{rc_options}, _folds::Csize_t)::Cuint
rc_options_set_test_trials(_options, _trials) = @ccall library.rc_options_set_test_trials(_options::Ptr{rc_options}, _trials::Csize_t)::Cuint
rc_options_set_penalty(_options, _penalty) = @ccall library.rc_options_set_penalty(_options::Ptr{rc_options}, _penalty::Cdouble)::Cuint
rc_capacity_score(_capacity, _task, _score) = @ccall library.rc_capacity_score(_capacity::Ptr{rc_capacity}, _task::Csize_t, _score::Cuint)::Cdouble
rc_capacity_task_name(_capacity, _task) = @ccall library.rc_capacity_task_name(_capacity::Ptr{rc_capacity}, _task::Csize_t)::Ptr{Cchar}
rc_capacity_outcome(_capacity, _task, _outcome, _count) = @ccall library.rc_capacity_outcome(_capacity::Ptr{rc_capacity}, _task::Csize_t, _outcome::Cuint, _count::Ptr{Csize_t})::Ptr{Cdouble}
rc_times_split(_times, _lengths, _trials, _longest_step, _split, _sampling) = @ccall library.rc_times_split(_times::Ptr{rc_array}, _lengths::Ptr{Csize_t}, _trials::Csize_t, _longest_step::Cdouble, _split::Ptr{Csize_t}, _sampling::Ptr{rc_sampling})::Cuint
rc_trace_fold(_trace, _series, _states, _lengths, _state_lengths, _trials, _options) = @ccall library.rc_trace_fold(_trace::Ptr{Ptr{rc_trace}}, _series::Ptr{rc_array}, _states::Ptr{rc_array}, _lengths::Ptr{Csize_t}, _state_lengths::Ptr{Csize_t}, _trials::Csize_t, _options::Ptr{rc_options})::Cuint
rc_trace_free(_trace) = @ccall library.rc_trace_free(_trace::Ptr{rc_trace})::Cvoid
rc_trace_hold(_trace) = @ccall library.rc_trace_hold(_trace::Ptr{rc_trace})::Cdouble
rc_trace_latency(_trace) = @ccall library.rc_trace_latency(_trace::Ptr{rc_trace})::Cdouble
rc_trace_nodes(_trace) = @ccall library.rc_trace_nodes(_trace::Ptr{rc_trace})::Csize_t
rc_trace_series(_trace) = @ccall library.rc_trace_series(_trace::Ptr{rc_trace})::Ptr{rc_array}
rc_trace_states(_trace) = @ccall library.rc_trace_states(_trace::Ptr{rc_trace})::Ptr{rc_array}
rc_trace_lengths(_trace, _trials) = @ccall library.rc_trace_lengths(_trace::Ptr{rc_trace}, _trials::Ptr{Csize_t})::Ptr{Csize_t}
rc_trace_origins(_trace, _side) = @ccall library.rc_trace_origins(_trace::Ptr{rc_trace}, _side::Cuint)::Ptr{Csize_t}
rc_trace_note(_trace) = @ccall library.rc_trace_note(_trace::Ptr{rc_trace})::Ptr{Cchar}
