#include "job_run.h"
#include "read/edges.h"

#include <string.h>

enum {
    ESTIMATES = MEMORY | IPC,
    RECORDED = ESTIMATES | TARGETS | TASKS,
    DRIVEN = ESTIMATES | KERNEL | SIMULATE,
    SERIES_READERS = RECORDED | SIMULATE,
    MODELS = DRIVEN | EXACT_CURVES | RANK,
    SINGLE_JOBS = ANY_JOB & ~(SWEEP | COMPARE),
    CAPACITIES = RECORDED | EXACT_CURVES,
    FIGURES = CAPACITIES | SWEEP | COMPARE
};

static const choice files_words[] = {{"trials", FILES_TRIALS}, {"channels", FILES_CHANNELS}, {0}};
static const choice delimiter_words[] = {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'},
                                         {"space", ' '}, {"bar", '|'},       {0}};
static const choice unnamed_words[] = {{"first", UNNAMED_FIRST}, {"last", UNNAMED_LAST}, {0}};
static const choice system_words[] = {
    {"esn", SYSTEM_ESN},           {"linear", SYSTEM_LINEAR}, {"gray-scott", SYSTEM_GRAY_SCOTT},
    {"logistic", SYSTEM_LOGISTIC}, {"delay", SYSTEM_DELAY},   {0}};
static const choice edges_words[] = {
    {"from-to", FROM_TO}, {"to-from", TO_FROM}, {"both", BOTH_WAYS}, {0}};
static const choice rule_words[] = {{"hold", RC_RULE_HOLD}, {"bilinear", RC_RULE_BILINEAR}, {0}};
static const choice generator_words[] = {
    {"gaussian", RC_GENERATOR_GAUSSIAN}, {"uniform", RC_GENERATOR_UNIFORM},
    {"sparse", RC_GENERATOR_SPARSE},     {"orthogonal", RC_GENERATOR_ORTHOGONAL},
    {"cycle", RC_GENERATOR_CYCLE},       {"delay-line", RC_GENERATOR_DELAY_LINE},
    {"diagonal", RC_GENERATOR_DIAGONAL}, {0}};
static const choice activation_words[] = {{"identity", RC_ACTIVATION_IDENTITY},
                                          {"tanh", RC_ACTIVATION_TANH},
                                          {"sigmoid", RC_ACTIVATION_SIGMOID},
                                          {"relu", RC_ACTIVATION_RELU},
                                          {"sine", RC_ACTIVATION_SINE},
                                          {"mackey-glass", RC_ACTIVATION_MACKEY_GLASS},
                                          {0}};
static const choice distribution_words[] = {
    {"uniform", LAW_UNIFORM}, {"gaussian", LAW_GAUSSIAN}, {0}};
static const choice estimator_words[] = {{"corrected", RC_ESTIMATOR_CORRECTED},
                                         {"raw", RC_ESTIMATOR_RAW},
                                         {"held-out", RC_ESTIMATOR_HELD_OUT},
                                         {0}};
static const choice basis_words[] = {
    {"automatic", RC_BASIS_AUTOMATIC},     {"legendre", RC_BASIS_LEGENDRE},
    {"hermite", RC_BASIS_HERMITE},         {"empirical", RC_BASIS_EMPIRICAL},
    {"categorical", RC_BASIS_CATEGORICAL}, {0}};
static const choice significance_words[] = {
    {"automatic", RC_SIGNIFICANCE_AUTOMATIC},   {"one-pass", RC_SIGNIFICANCE_ONE_PASS},
    {"joint", RC_SIGNIFICANCE_JOINT},           {"chi-squared", RC_SIGNIFICANCE_CHI_SQUARED},
    {"surrogates", RC_SIGNIFICANCE_SURROGATES}, {0}};
static const choice definition_words[] = {
    {"covariance", RC_DEFINITION_COVARIANCE}, {"uncentred", RC_DEFINITION_UNCENTRED}, {0}};
static const choice log_words[] = {{"x", LOG_X}, {"y", LOG_Y}, {"xy", LOG_X | LOG_Y}, {0}};
static const choice precision_words[] = {
    {"single", RC_PRECISION_SINGLE}, {"double", RC_PRECISION_DOUBLE}, {0}};

const char *value_text(const option *of) {
    if (strcmp(of->value, "WORD") != 0)
        return of->value;
    const char *words = "";
    for (const choice *one = of->choices; one->word; one++)
        words = format("%s%s%s", words, *words ? "|" : "", one->word);
    return words;
}

// clang-format off
const job jobs[] = {
    {"memory", MEMORY, prepare_estimate, run_memory, "Memory capacity",
     "Estimate the memory and forecasting curves",
     "TABLE... -i COLUMNS [-s COLUMNS] [OPTIONS]\n--input FILE --states FILE [OPTIONS]\n--system NAME [OPTIONS]",
     "run.csv -i u -s 'x*' --plot memory.svg\n--input run.mat:u --states run.mat:x --lags 50 --json\n--system esn --size 100 --leak 0.5 --ar 0.8"},
    {"ipc", IPC, prepare_estimate, run_ipc, "Information processing capacity",
     "Estimate the information processing capacity, by degree and delay",
     "TABLE... -i COLUMNS [-s COLUMNS] [OPTIONS]\n--input FILE --states FILE [OPTIONS]\n--system NAME [OPTIONS]",
     "run.csv -i u -s 'x*' --plot ipc.svg\n--input u.npy --states x.npy --max-delays 99,59,29\n--system gray-scott --period 12"},
    {"targets", TARGETS, prepare_targets, run_targets, "Target capacity",
     "Estimate the capacity for targets of your own",
     "TABLE... --target-columns COLUMNS [-s COLUMNS] [OPTIONS]\n--targets FILE --states FILE [OPTIONS]",
     "--targets narma.npy --states x.npy --washout 100"},
    {"task", TASKS, prepare_benchmark, run_benchmark, "Task scores",
     "Score a ridge readout on benchmark tasks, or on targets of your own",
     "TABLE... -i COLUMN [-s COLUMNS] --task LIST [OPTIONS]\n--input FILE --states FILE --task LIST [OPTIONS]\n--targets FILE --states FILE [--input FILE] [OPTIONS]",
     "run.csv -i u --task narma10,parity:3 --plot tasks.svg\n--targets labels.npy --states x.npy --folds 5"},
    {"linear", LINEAR, prepare_linear, run_linear, "Exact memory capacity",
     "Compute the exact curves of a linear system",
     "--matrix FILE --weights FILE [OPTIONS]\n--generator NAME --size N [OPTIONS]",
     "--matrix A.npy --weights C.npy --ar 0.9 --noise 1e-6\n--generator cycle --size 100 --plot ring.svg"},
    {"fisher", FISHER, prepare_fisher, run_fisher, "Fisher memory curve",
     "Compute the Fisher memory curve of a linear system",
     "--matrix FILE --weights FILE [OPTIONS]\n--generator NAME --size N [OPTIONS]",
     "--matrix A.npy --weights C.npy --noise 0.1\n--generator delay-line --spectral-radius 1.05"},
    {"rank", RANK, prepare_rank, run_rank, "Controllability rank",
     "Find the controllability rank, and the modes that the input misses",
     "--matrix FILE --weights FILE [--exact]",
     "--matrix A.mtx --weights B.csv\n--matrix wiring.csv --edges from-to --input-nodes 'AS*' --exact"},
    {"kernel", KERNEL, prepare_kernel, run_kernel, "Kernel rank",
     "Count the kernel rank and the generalisation rank",
     "--system NAME [--shared K] [OPTIONS]\n--states FILE [OPTIONS]",
     "--system esn --size 100 --spectral-radius 0.5\n--states responses.csv --tolerance 1e-3"},
    {"simulate", SIMULATE, prepare_simulation, run_simulation, "Simulation",
     "Drive a system and write its states",
     "--system NAME --output FILE [OPTIONS]\n--matrix FILE --weights FILE --input FILE --output FILE",
     "--system esn --samples 5000 --save-input u.npy -o x.npy\n--matrix A.npy --weights C.npy --input u.csv -o x.csv"},
    {"sweep", SWEEP, NULL, NULL, "Sweep",
     "Run a job over a grid of options, on all cores or under mpirun",
     "memory|ipc|linear|fisher|rank|kernel --vary NAME=VALUES...",
     "ipc --system esn --vary input-scale=0.1:2:8:log --plot a.svg\nmemory --system esn --vary leak=0.2,0.5,1 --seeds 5 -o a.csv"},
    {"compare", COMPARE, NULL, NULL, "Comparison",
     "Set recordings against each other, with the options of memory, ipc or task",
     "memory|ipc|task [LABEL=]TABLE... [OPTIONS]\nmemory|ipc|task --input [LABEL=]FILE... --states [LABEL=]FILE... [OPTIONS]",
     "memory cold=a.csv 'warm=b*.csv' -i u --plot both.svg\nipc --input u.npy --states A=a.npy --states B=b.npy"},
    {0},
};

const option table_operand = {"table", "FILE", SERIES_READERS, "", READS | REPEATS};

const option options[] = {
    {.help = "Recordings"},
    {"input", "FILE", ESTIMATES | TASKS | SIMULATE, "The input, with a row for each step: text, .npy, or FILE:NAME in a .npz, HDF5 or MATLAB file. Repeat it for further trials.", READS | REPEATS},
    {"targets", "FILE", TARGETS | TASKS, "The targets, with a column for each.", READS | REPEATS},
    {"states", "FILE", KERNEL, "The responses, with a row for each input.", READS | REPEATS},
    {"states", "FILE", RECORDED, "The states. Row t has seen row t of the input. Repeat it for further trials.", READS | REPEATS},
    {"input-columns", "LIST", ESTIMATES | TASKS | SIMULATE, "The columns of the input: names, numbers from 1, ranges such as 3-7 or x1..x9, or patterns with * and ?. Separate them by commas.", .letter = 'i'},
    {"target-columns", "LIST", TARGETS | TASKS, "The columns of the targets: names, numbers or patterns."},
    {"state-columns", "LIST", RECORDED | KERNEL, "The columns of the states. Default: all columns that have no other use.", .letter = 's'},
    {"exclude", "LIST", SERIES_READERS | KERNEL, "Columns to leave out.", .letter = 'x'},
    {"time-column", "COLUMN", SERIES_READERS, "Split the recording at gaps in this column, or 'none'. Default: one called time, timestamp or t, one of times of day, or one that rises in even steps."},
    {"max-step", "TIME", SERIES_READERS, "A longer step in time is a gap. Default: found from the steps."},
    {"trial-column", "COLUMN", SERIES_READERS, "A trial starts where this column changes, or 'none'. Default: one called trial or run."},
    {"files", "WORD", SERIES_READERS | KERNEL, "Whether several files are trials, or the channels of one recording. Default: channels if each holds one signal, or if one input has several files of states; otherwise trials.", .choices = files_words},
    {"rows", "A-B", SERIES_READERS | KERNEL, "Use only rows A to B of each file. The first row of data is 1. A or B may be left out."},
    {"no-repairs", NULL, RECORDED, "Measure the rows as they are: keep glitches, transients and the levels of trials, and refuse missing values."},
    {"repeats", "none|trials|ROWS", RECORDED, "How the input repeats: never, in each trial, or as a loop of ROWS rows. Default: found from the input."},

    {.help = "Traces with several samples a step"},
    {"hold", "SAMPLES", RECORDED, "The number of samples in each step of the input. It need not be an integer. 1 turns folding off. Default: found from the input."},
    {"latency", "SAMPLES", RECORDED, "The time from the start of a step to the start of its response. Default: found from the trace."},
    {"nodes", "M", RECORDED, "The number of virtual nodes for each channel. Default: one for each sample of a step, or fewer if the trace is short.", WHOLE},

    {.help = "File formats"},
    {"transpose", NULL, SINGLE_JOBS, "The file of a recording has a row for each channel. In a matrix, entry (i, j) is the weight from i to j."},
    {"delimiter", "WORD", SINGLE_JOBS, "What separates the columns of a text file. Default: found from the file.", .choices = delimiter_words},
    {"decimal-comma", NULL, SINGLE_JOBS, "Read 1,234 as 1.234, even where it could be a thousand."},
    {"unnamed", "WORD", SINGLE_JOBS, "The column that has no name, if the header is one name short.", .choices = unnamed_words},
    {"skip-lines", "N", SINGLE_JOBS, "Ignore the first N lines of a text file. A title is recognised without this."},

    {.help = "Systems"},
    {"system", "linear", EXACT_CURVES | RANK, "A random linear network, with the defaults below.", .choices = system_words},
    {"system", "WORD", DRIVEN, "An echo state network, a linear one, the Gray-Scott reaction, the driven logistic map, or a time-delay reservoir.", .choices = system_words},
    {"matrix", "FILE", MODELS, "A network's matrix A, where entry (i, j) is the weight from j to i: a table, a Matrix Market file or an edge list.", READS},
    {"edges", "WORD", MODELS, "The matrix is an edge list, with this direction. Each line has two names and an optional weight.", .choices = edges_words},
    {"diagonal", NULL, MODELS, "The matrix is a vector, which holds the diagonal of A. In a .npy file, A and C may be complex."},
    {"weights", "FILE", MODELS, "The input weights C, with a row for each state. For an edge list, each row starts with a name.", READS},
    {"input-nodes", "LIST", MODELS, "In place of --weights: the input enters these states with weight 1."},
    {"generator", "WORD", MODELS, "In place of --matrix: the kind of random matrix. Default: orthogonal.", .choices = generator_words},
    {"size", "N", MODELS, "The number of states of a generated system. Default: 20.", WHOLE},
    {"density", "SHARE", MODELS, "The share of the links that a sparse network has. Default: ten links for each state."},
    {"channels", "N", MODELS, "The number of inputs of a generated network. Default: 1.", WHOLE},
    {"spectral-radius", "R", MODELS, "Scale the matrix to this spectral radius. Default: 0.9, but a matrix from a file is not scaled."},
    {"singular-value", "S", MODELS, "Scale the matrix to this largest singular value instead."},
    {"step", "DT", MODELS, "A and C are in continuous time, and the input takes a new value every DT."},
    {"rule", "WORD", MODELS, "For --step: zero-order hold, or the bilinear rule. Default: hold.", .choices = rule_words},
    {"input-scale", "I", MODELS, "Size of the input weights. Default: 0.5; 1 for --matrix and gray-scott; 0.2 for logistic."},
    {"activation", "WORD", DRIVEN, "The nonlinear function f. Default: tanh, but sine for delay.", .choices = activation_words},
    {"leak", "A", MODELS, "The leak rate in x[t] = (1 - A) x[t-1] + A f(...). Default: 1."},
    {"leaks", "FILE", MODELS, "In place of --leak: a leak rate for each neuron.", READS},
    {"bias", "LIST", DRIVEN, "One bias for all neurons, or one for each. Default: 0."},
    {"noise", "S", DRIVEN | EXACT_CURVES, "Standard deviation of noise added to each state at each step."},
    {"noise-deviations", "FILE", DRIVEN | EXACT_CURVES, "In place of --noise: a standard deviation for each state.", READS},
    {"noise-covariance", "FILE", DRIVEN | EXACT_CURVES, "In place of --noise: the covariance matrix of the noise.", READS},
    {"observe", "FILE", DRIVEN | EXACT_CURVES, "Measure H x in place of the states x, for this matrix H, which has a row for each output.", READS},
    {"observe-nodes", "LIST", DRIVEN | EXACT_CURVES, "In place of --observe: measure only these states."},
    {"observation-noise", "S", DRIVEN | EXACT_CURVES, "Standard deviation of noise added to what is measured. It does not affect the dynamics."},
    {"period", "TS", DRIVEN, "gray-scott: the time for which each input is held. Default: 12."},
    {"cells", "N", DRIVEN, "gray-scott: cells along each side. Default: 100.", WHOLE},
    {"probes", "N", DRIVEN, "gray-scott: probes along each side. Default: 5.", WHOLE},
    {"rates", "DA,DB,F,K", DRIVEN, "gray-scott: the diffusion constants and the reaction rates. Default: 0.01,0.02,0.022,0.02."},
    {"growth", "R", DRIVEN, "logistic: the growth rate with no input. Default: 2.8."},
    {"feedback", "G", DRIVEN, "delay: the gain of the loop. Default: 0.9."},
    {"phase", "P", DRIVEN, "delay: the offset in the activation. Default: 0.3."},
    {"separation", "THETA", DRIVEN, "delay: the time from one virtual node to the next, in units of the response time. Default: 1."},

    {.help = "The input of a system"},
    {"distribution", "WORD", DRIVEN, "Uniform on [-1, 1] (the default for a system) or standard Gaussian. For a recording, ipc checks that the input has it; by default, ipc fits its polynomials to the input.", .choices = distribution_words},
    {"center", "MEAN", DRIVEN, "The mean of the input. Default: 0."},
    {"spread", "S", DRIVEN | LINEAR, "The half-width of a uniform input, or the standard deviation of a Gaussian input or of e. Default: 1."},
    {"ar", "P1,...", DRIVEN | LINEAR, "z[t] = sum ar[i] z[t-i] + e[t] + sum ma[j] e[t-j], with Gaussian e."},
    {"ma", "T1,...", DRIVEN | LINEAR, "See --ar."},
    {"autocovariance", "FILE", LINEAR, "In place of --ar and --ma: the autocovariance from lag 0.", READS},
    {"samples", "T", ESTIMATES | SIMULATE, "Steps to simulate after any washout. Default: 10000; an estimate takes more if the states are slow.", WHOLE},
    {"seed", "S", MODELS, "Seeds the system, its input and noise, and surrogates. Default: 0.", WHOLE},

    {.help = "Measuring"},
    {"lags", "L", MEMORY | EXACT_CURVES, "List the memory at lags 0 to L. Default: as many as cover the curve.", WHOLE},
    {"horizon", "H", MEMORY | LINEAR, "List the forecast at lags 1 to H. Default: as many as cover the curve.", WHOLE},
    {"washout", "W", RECORDED | KERNEL, "Leave out the first rows of each trial. Default: the longest delay, or as many as a transient takes; 1000 or more for a system; 100 for kernel.", WHOLE},
    {"raw", NULL, ESTIMATES | TARGETS, "Plain in-sample R^2 of every target, with no correction, threshold or omission."},
    {"estimator", "WORD", MEMORY, "held-out is the test score of a ridge readout, as other tools give it. Default: corrected.", .choices = estimator_words},
    {"ridge", "PENALTY", MEMORY, "held-out: the penalty on the squared weights. Default: 1e-8, with the states at unit variance."},
    {"task", "LIST", TASKS, "narmaN, parity:K, recall:K, predict:K; for a sine as input, square, sawtooth, triangle, cosine, harmonic:K. K may be a range, such as 1-10."},
    {"test-share", "SHARE", MEMORY | TASKS, "The last share of the rows, on which a task or the held-out estimator is scored. Default: 0.2."},
    {"test-trials", "N", TASKS, "Test on the last N trials instead.", WHOLE},
    {"folds", "K", TASKS, "Test on each of K parts in turn instead. They hold whole trials if there are enough.", WHOLE},
    {"penalty", "P", TASKS, "The ridge penalty on the squared weights of the standardised states. Default: chosen on the training rows."},
    {"by-channel", NULL, ESTIMATES, "Give the capacity of each channel alone, the capacity lost without it, and the best channels. --csv and --plot then show these."},
    {"max-delays", "D1,D2,...", IPC, "The longest delay of degree 1, degree 2 and so on. Default: search."},
    {"budget", "N", IPC, "The most targets that the search evaluates. Default: 1e6.", WHOLE},
    {"basis", "WORD", IPC, "In place of --distribution: the polynomials, fitted to the input; categorical is for tokens, as ids or one-hot rows.", .choices = basis_words},
    {"time-variant", NULL, IPC, "Also try each target times sinusoids of time, at frequencies found from the states."},
    {"shots", "S1,S2,...", IPC, "With repeated trials: give the total that is expected for the mean of this many trials."},
    {"significance", "WORD", IPC, "The test that separates a capacity from chance.", .choices = significance_words},
    {"level", "P", IPC, "The level of that test. Default: 0.01; 1e-4 for chi-squared; 0.05 for surrogates."},
    {"definition", "WORD", IPC | TARGETS, "Whether the readout has an intercept. Default: covariance, which has.", .choices = definition_words},
    {"precision", "WORD", IPC, "The precision of the inner loop. Default: single, whose rounding is far below the sampling error.", .choices = precision_words},
    {"shared", "K", KERNEL, "For the generalisation rank: the number of final inputs that are the same in all runs. Default: 5.", WHOLE},
    {"tolerance", "SHARE", KERNEL, "Count the singular values above this share of the largest. Default: 1e-6."},
    {"resolution", "SHARE", LINEAR | RANK, "The relative rounding of the model's entries, such as 6e-8 for single precision. Default: found from the entries."},
    {"exact", NULL, RANK, "Count also the modes that only rounding errors reach."},

    {.help = "Sweeps"},
    {"vary", "NAME=VALUES", SWEEP, "An option from 'rescap JOB --help', or 'table', and its values: A,B,C or FROM:TO:COUNT or FROM:TO:COUNT:log. Repeat it for a grid.", REPEATS},
    {"seeds", "N", SWEEP, "Run each point with N seeds, counting up from --seed."},

    {.help = "Output"},
    {"json", NULL, SINGLE_JOBS | COMPARE, "Print one JSON object in place of the report."},
    {"csv", "FILE", CAPACITIES | COMPARE, "Write the curves, the terms or a task's predictions as a table. '-' prints it.", WRITES},
    {"plot", "FILE.svg", FIGURES, "Draw the result. Bands and bars are one standard error. In a sweep, shading is the 95% interval, and bars are the standard deviation over seeds.", WRITES},
    {"map", NULL, IPC, "Draw the capacity as a map of degree by delay."},
    {"width", "LENGTH", FIGURES, "The width of the figure, in mm, cm, in, pt or px, such as 85mm. The text keeps its size."},
    {"title", "TEXT", FIGURES, "The title of the figure, or 'none'."},
    {"log", "WORD", FIGURES, "Make the figure's horizontal (x) or vertical (y) axes logarithmic.", .choices = log_words},
    {"output", "FILE", SIMULATE | SWEEP, "The states, as .npy or else CSV; or a sweep's table, as CSV. With it, the same command resumes a killed sweep.", WRITES, 'o'},
    {"save-input", "FILE", SIMULATE | RECORDED, "The input that drove the states, with one row a step, as .npy or else CSV.", WRITES},
    {"save-states", "FILE", RECORDED, "The states of a recording as they are measured: joined to the input, and folded if they are a trace.", WRITES},
    {"seconds", NULL, ESTIMATES, "Give lags and delays in seconds too. A clock that states no unit is taken to count seconds."},
    {"threads", "N", ANY_JOB, "The number of threads. Default: all the cores that the process may use."},
    {"help", NULL, ANY_JOB, "Show the options of a job.", .letter = 'h'},
    {"version", NULL, ANY_JOB, "Show the version, and the instruction set in use."},
    {0},
};
// clang-format on
