// Generated from the C headers by `bindings/declare.py write`. Do not edit.

enumerations! {
    /// What a fallible call returns. The numbers never change. A call that fails sets the handle it would have made to NULL, and leaves the handles it was given usable.
    Status {
        Success = RC_SUCCESS,
        /// NULL, a wrong shape, or a value out of range
        Argument = RC_ERROR_ARGUMENT,
        /// the data give no answer: NaN, constant, too short
        Data = RC_ERROR_DATA,
        /// an allocation failed
        Memory = RC_ERROR_MEMORY,
        /// the request is past a stated limit
        Limit = RC_ERROR_LIMIT,
        /// a diverging system or a non-stationary process
        Unstable = RC_ERROR_UNSTABLE,
        /// no trustworthy answer at the precision available
        IllConditioned = RC_ERROR_ILL_CONDITIONED,
        /// the call does not cover this kind of system or input
        Unsupported = RC_ERROR_UNSUPPORTED,
        /// a callback of yours returned non-zero
        Callback = RC_ERROR_CALLBACK,
        /// the progress callback asked to stop
        Cancelled = RC_ERROR_CANCELLED,
    }
    /// The kinds of finding. Each says what a finding's `value` is.
    Fault {
        /// NaN, infinity or an overload mark, set aside: the first of them
        Missing = RC_FAULT_MISSING,
        /// outliers, set aside: the largest of them
        Glitch = RC_FAULT_GLITCH,
        /// the start of a trial, left out: the number of rows
        Transient = RC_FAULT_TRANSIENT,
        /// trials differ in level: the largest share of a channel's variance due to that; NaN if the input steps or wanders
        Levels = RC_FAULT_LEVELS,
        /// the input channels are correlated: their independent directions
        Dependent = RC_FAULT_DEPENDENT,
        /// a row is lost or doubled on one side: by how many rows the states are then late, or early if negative
        Slip = RC_FAULT_SLIP,
        /// the states show a random input early: by how many rows at most
        Ahead = RC_FAULT_AHEAD,
        /// memory after lags that have none: its first lag
        DeadTime = RC_FAULT_DEAD_TIME,
        /// the input is periodic: its period in rows
        Periodic = RC_FAULT_PERIODIC,
        /// stretches disagree: the median of their totals; or, on the input's side, its level changes
        Drift = RC_FAULT_DRIFT,
        /// the input repeats itself: the number of distinct rows
        Repeats = RC_FAULT_REPEATS,
        /// the rounding of the states limits the result: the number of directions that are larger than it
        Rounded = RC_FAULT_ROUNDED,
        /// a reading that stays constant, set aside: the number of rows
        Frozen = RC_FAULT_FROZEN,
        /// rows of a stream that cannot be measured, set aside: their number
        Unfit = RC_FAULT_UNFIT,
    }
    /// The array that a finding concerns. Supplied targets count as the input.
    Side {
        Both = RC_SIDE_BOTH,
        Input = RC_SIDE_INPUT,
        States = RC_SIDE_STATES,
    }
    /// How a capacity is estimated from a recording.
    Estimator {
        /// free of finite-sample bias; IPC omits insignificant targets
        Corrected = RC_ESTIMATOR_CORRECTED,
        /// in-sample R^2 of every target, with nothing omitted
        Raw = RC_ESTIMATOR_RAW,
        /// memory only: squared correlation of a ridge readout's output with its target, on rows that it was not fitted to
        HeldOut = RC_ESTIMATOR_HELD_OUT,
    }
    /// The test that separates a capacity from chance in the corrected IPC.
    Significance {
        /// JOINT where it finds more, otherwise ONE_PASS
        Automatic = RC_SIGNIFICANCE_AUTOMATIC,
        /// each target against its own bias
        OnePass = RC_SIGNIFICANCE_ONE_PASS,
        /// against what the accepted targets leave unexplained
        Joint = RC_SIGNIFICANCE_JOINT,
        /// Dambre et al. (2012), section 3.2; keeps the bias
        ChiSquared = RC_SIGNIFICANCE_CHI_SQUARED,
        /// against shuffled input; keeps the bias
        Surrogates = RC_SIGNIFICANCE_SURROGATES,
    }
    /// The polynomials from which IPC targets are made.
    Basis {
        /// chosen for each channel from its values
        Automatic = RC_BASIS_AUTOMATIC,
        /// for uniform input
        Legendre = RC_BASIS_LEGENDRE,
        /// for Gaussian input
        Hermite = RC_BASIS_HERMITE,
        /// made orthogonal for the values as recorded
        Empirical = RC_BASIS_EMPIRICAL,
        /// for tokens, as ids or one-hot rows
        Categorical = RC_BASIS_CATEGORICAL,
    }
    /// The two definitions of capacity in Dambre et al. (2012).
    Definition {
        /// section 2: the readout has an intercept
        Covariance = RC_DEFINITION_COVARIANCE,
        /// equation (1.10): it has none
        Uncentred = RC_DEFINITION_UNCENTRED,
    }
    /// The arithmetic of the IPC's inner loop. Whitening and sums are always in double.
    Precision {
        Single = RC_PRECISION_SINGLE,
        Double = RC_PRECISION_DOUBLE,
    }
    /// Whether the faults of a recording are repaired. The raw estimator repairs none.
    Repairs {
        /// repair what leaves no doubt, and refuse what would be a guess
        Automatic = RC_REPAIRS_AUTOMATIC,
        /// measure the rows as they are; missing values are refused
        None = RC_REPAIRS_NONE,
    }
    /// How a recorded input repeats itself.
    Repeats {
        /// found from the input
        Automatic = RC_REPEATS_AUTOMATIC,
        /// every row is new
        None = RC_REPEATS_NONE,
        /// each trial plays the same stimulus from its start
        Trials = RC_REPEATS_TRIALS,
        /// each trial plays a stimulus again and again
        Loop = RC_REPEATS_LOOP,
    }
    /// Ways from continuous to discrete time.
    Rule {
        /// zero-order hold: exact for an input that is held during a step
        Hold = RC_RULE_HOLD,
        /// the trapezoidal rule of Tustin, as in S4
        Bilinear = RC_RULE_BILINEAR,
    }
    /// A neuron's output for the net input s.
    Activation {
        /// s
        Identity = RC_ACTIVATION_IDENTITY,
        /// tanh s
        Tanh = RC_ACTIVATION_TANH,
        /// 1 / (1 + exp(-s))
        Sigmoid = RC_ACTIVATION_SIGMOID,
        /// max(s, 0)
        Relu = RC_ACTIVATION_RELU,
        /// sin s
        Sine = RC_ACTIVATION_SINE,
        /// s / (1 + s^2)
        MackeyGlass = RC_ACTIVATION_MACKEY_GLASS,
    }
    /// Measures of the size of a matrix.
    Scale {
        /// the largest modulus of an eigenvalue
        SpectralRadius = RC_SCALE_SPECTRAL_RADIUS,
        /// the largest singular value
        SingularValue = RC_SCALE_SINGULAR_VALUE,
    }
    /// What a result measures.
    Kind {
        Memory = RC_KIND_MEMORY,
        Ipc = RC_KIND_IPC,
        Targets = RC_KIND_TARGETS,
        Tasks = RC_KIND_TASKS,
    }
    /// The lists of capacities that a result may hold.
    Curve {
        /// by lag, from 0
        Memory = RC_CURVE_MEMORY,
        /// by lag, from 1
        Forecast = RC_CURVE_FORECAST,
        /// by listed IPC target, or by column of supplied targets
        Targets = RC_CURVE_TARGETS,
        /// IPC by total degree, from 1 to the highest tried
        Degree = RC_CURVE_DEGREE,
        /// IPC by a target's longest delay, from 0
        Delay = RC_CURVE_DELAY,
        /// IPC by the number of factors in a target, from 1
        Variables = RC_CURVE_VARIABLES,
        /// under drift, the totals of consecutive stretches of equally many rows; its own total is their median
        Blocks = RC_CURVE_BLOCKS,
        /// where trials differ in level, the total of each, or NaN for one that is too short; its own total is their median
        Trials = RC_CURVE_TRIALS,
    }
    /// Single numbers that say how a result was made and what limits it. Counts are exact.
    Figure {
        /// independent directions in the states
        Rank = RC_FIGURE_RANK,
        /// state channels given
        States = RC_FIGURE_STATES,
        /// rows used
        Rows = RC_FIGURE_ROWS,
        /// rows left out at the start of each trial
        Washout = RC_FIGURE_WASHOUT,
        /// targets evaluated
        Targets = RC_FIGURE_TARGETS,
        /// estimated condition number of the scaled states
        Condition = RC_FIGURE_CONDITION,
        /// mean raw capacity of a target unrelated to the states
        Floor = RC_FIGURE_FLOOR,
        /// memory: 1 in 100 lags with no memory is above this; IPC: the smallest capacity that can be detected
        Chance = RC_FIGURE_CHANCE,
        /// of each total, Theorem 3.4 (iii)
        SpectralBound = RC_FIGURE_SPECTRAL_BOUND,
        /// of each total, Theorem 3.4 (ii)
        GershgorinBound = RC_FIGURE_GERSHGORIN_BOUND,
        /// of the sum of the listed memory lags only, (6.15)
        ToeplitzBound = RC_FIGURE_TOEPLITZ_BOUND,
        /// share of the rank that the IPC does not account for
        Unexplained = RC_FIGURE_UNEXPLAINED,
        /// share of the rank that differs between repeated trials
        Noise = RC_FIGURE_NOISE,
        /// largest Lyapunov exponent under the input, per step
        Lyapunov = RC_FIGURE_LYAPUNOV,
        /// mean log of the Jacobian's largest singular value
        LocalLyapunov = RC_FIGURE_LOCAL_LYAPUNOV,
        /// the upper bound of the total
        Bound = RC_FIGURE_BOUND,
        /// samples in a step of a trace that was folded
        Hold = RC_FIGURE_HOLD,
        /// samples from such a step to its response
        Latency = RC_FIGURE_LATENCY,
        /// values kept of each such step and channel
        Nodes = RC_FIGURE_NODES,
        /// the lowest possible rank of a rounded model
        RankLow = RC_FIGURE_RANK_LOW,
        /// the highest
        RankHigh = RC_FIGURE_RANK_HIGH,
    }
    /// What may limit a result.
    Limit {
        /// the curve or the window ends before the capacity does
        Lags = RC_LIMIT_LAGS,
        /// the search ran out of budget
        Budget = RC_LIMIT_BUDGET,
        /// there are too few rows to detect the rest
        Samples = RC_LIMIT_SAMPLES,
        /// the states contain noise
        Noise = RC_LIMIT_NOISE,
        /// the system does not forget its initial state
        FadingMemory = RC_LIMIT_FADING_MEMORY,
        /// directions of the states are lost in rounding, or nearly
        Conditioning = RC_LIMIT_CONDITIONING,
        /// the totals include the input's own memory
        CorrelatedInput = RC_LIMIT_CORRELATED_INPUT,
        /// stretches of the recording disagree
        Drift = RC_LIMIT_DRIFT,
    }
    /// The importance of a channel: capacities summed over the lags of the memory curve, or over the listed targets of the IPC.
    Worth {
        /// by channel: its capacity with no other
        Alone = RC_WORTH_ALONE,
        /// the standard error of that
        AloneError = RC_WORTH_ALONE_ERROR,
        /// by channel: how much the total falls without it
        Lost = RC_WORTH_LOST,
        /// the standard error of that difference
        LostError = RC_WORTH_LOST_ERROR,
        /// of the best 1, 2, ... channels, on rows not used to choose them
        Best = RC_WORTH_BEST,
        /// the standard error of that
        BestError = RC_WORTH_BEST_ERROR,
    }
    /// Why the input misses a mode (Proposition 4.3).
    Miss {
        /// no path leads from the input to the mode's states
        Unconnected = RC_MISS_UNCONNECTED,
        /// another mode has the same pole
        Repeated = RC_MISS_REPEATED,
        /// the weights have no component along the mode
        Orthogonal = RC_MISS_ORTHOGONAL,
        /// reached in exact arithmetic, but only by rounding errors
        Rounding = RC_MISS_ROUNDING,
        /// a large, defective system hides which mode it is; the pole is NaN
        Unknown = RC_MISS_UNKNOWN,
    }
    /// Kinds of matrix.
    Generator {
        /// standard Gaussian entries
        Gaussian = RC_GENERATOR_GAUSSIAN,
        /// entries uniform on \[-1, 1)
        Uniform = RC_GENERATOR_UNIFORM,
        /// Gaussian entries at random places, and zeros elsewhere
        Sparse = RC_GENERATOR_SPARSE,
        /// uniform among the orthogonal matrices
        Orthogonal = RC_GENERATOR_ORTHOGONAL,
        /// weight 1 from each node to the next, in a ring
        Cycle = RC_GENERATOR_CYCLE,
        /// the same, but the last node leads nowhere
        DelayLine = RC_GENERATOR_DELAY_LINE,
        /// a diagonal uniform on \[-1, 1)
        Diagonal = RC_GENERATOR_DIAGONAL,
    }
    /// The evidence for or against the echo state property, and the meaning of the rate in each case.
    Evidence {
        /// proof for a linear system: that radius, leak included
        SpectralRadius = RC_EVIDENCE_SPECTRAL_RADIUS,
        /// proof by Proposition 2.1: the contraction's constant
        Contraction = RC_EVIDENCE_CONTRACTION,
        /// under this input only: exp(largest Lyapunov exponent)
        Measurement = RC_EVIDENCE_MEASUREMENT,
    }
    /// The figures of a task. An NMSE is a mean squared error over the target's variance.
    Score {
        /// NMSE on the training rows; with folds, their mean
        Train = RC_SCORE_TRAIN,
        /// NMSE on the test rows
        Test = RC_SCORE_TEST,
        /// its standard error
        Error = RC_SCORE_ERROR,
        /// test NMSE of a linear filter on the input alone
        Baseline = RC_SCORE_BASELINE,
        /// its standard error
        BaselineError = RC_SCORE_BASELINE_ERROR,
        /// standard error of the test NMSE minus the baseline
        PairedError = RC_SCORE_PAIRED_ERROR,
        /// for a target of two values: the share of wrong test rows
        ErrorRate = RC_SCORE_ERROR_RATE,
        /// the same for the baseline
        BaselineErrorRate = RC_SCORE_BASELINE_ERROR_RATE,
        /// of the readout
        Penalty = RC_SCORE_PENALTY,
        /// how many rows were tested on
        TestRows = RC_SCORE_TEST_ROWS,
        /// lower end of the 95% interval of the baseline minus the test NMSE; above 0, the states beat the baseline
        LeastGain = RC_SCORE_LEAST_GAIN,
    }
    /// The arrays of a task. All but the first have a value for each row, or each step of a trace, which is NaN where that was not used.
    Outcome {
        /// N weights and an offset; with folds, fitted to all rows
        Readout = RC_OUTCOME_READOUT,
        /// what was to be predicted
        Target = RC_OUTCOME_TARGET,
        /// on a test row, by a readout that was not fitted to it
        Prediction = RC_OUTCOME_PREDICTION,
        /// 1 on a test row, and 0 on a row that was only trained on
        Tested = RC_OUTCOME_TESTED,
    }
}
