use crate::ffi::{Handle, guard, text};
use crate::{Basis, Definition, Estimator, Precision, Repairs, Repeats, Result, Significance};
use rescap_sys::rc_options;
use std::ffi::{c_char, c_int, c_void};
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

/// The options of a call, which ignores those that do not concern it. A value out of range fails
/// the calls that are given these options. The C header options.h has the defaults.
pub struct Options<'a> {
    handle: Result<Handle<rc_options>>,
    progress: Option<Arc<dyn Send + Sync + 'a>>,
}

macro_rules! setters {
    ($($(#[$about:meta])* $name:ident($($value:ident: $type:ty),*) = $setter:ident;)*) => {$(
        $(#[$about])*
        pub fn $name(self, $($value: $type),*) -> Self {
            self.set(|options| call!($setter(options, $($value as _),*)))
        }
    )*};
}

impl<'a> Options<'a> {
    /// The defaults.
    pub fn new() -> Self {
        Self { handle: make!(rc_options_free, rc_options_create()), progress: None }
    }

    fn set(mut self, setter: impl FnOnce(*mut rc_options) -> Result<()>) -> Self {
        self.handle = self.handle.and_then(|handle| setter(handle.raw).map(|()| handle));
        self
    }

    pub(crate) fn raw(&self) -> Result<*const rc_options> {
        Ok(self.handle.as_ref().map_err(Clone::clone)?.raw)
    }

    setters! {
        /// The memory curve covers lags 0 to `lags`. By default, as many as cover the curve.
        lags(lags: usize) = rc_options_set_lags;
        /// The forecasting curve covers lags 1 to `horizon`.
        horizon(horizon: usize) = rc_options_set_horizon;
        /// Leaves out the first rows of each trial.
        washout(rows: usize) = rc_options_set_washout;
        /// How many steps a simulation runs after its washout.
        samples(samples: usize) = rc_options_set_samples;
        /// Seeds a simulation's input and noise, and surrogates.
        seed(seed: u64) = rc_options_set_seed;
        /// The most threads to use. Results do not depend on it.
        threads(threads: usize) = rc_options_set_threads;
        /// How a capacity is estimated.
        estimator(estimator: Estimator) = rc_options_set_estimator;
        /// The held-out estimator's penalty.
        ridge(penalty: f64) = rc_options_set_ridge;
        /// The share of the rows that the held-out estimator or a task scores.
        test_share(share: f64) = rc_options_set_test_share;
        /// Tests a task on the last trials instead.
        test_trials(trials: usize) = rc_options_set_test_trials;
        /// Tests a task on each of so many parts in turn instead.
        folds(folds: usize) = rc_options_set_folds;
        /// A task's penalty, on standardised states. By default it is chosen on the training rows.
        penalty(penalty: f64) = rc_options_set_penalty;
        /// 1 also rates each channel of the states. For folded states, give their number of nodes.
        by_channel(nodes: usize) = rc_options_set_by_channel;
        /// The most targets that the IPC's search evaluates.
        budget(targets: usize) = rc_options_set_budget;
        /// The polynomials. A positive `scale` declares the input's law; with 0 it is fitted.
        basis(basis: Basis, center: f64, scale: f64) = rc_options_set_basis;
        /// The significance test and its level; 0 takes the test's default.
        significance(test: Significance, level: f64) = rc_options_set_significance;
        /// Whether the readout has an intercept.
        definition(definition: Definition) = rc_options_set_definition;
        /// The arithmetic of the IPC's inner loop.
        precision(precision: Precision) = rc_options_set_precision;
        /// Also tries each IPC target times sinusoids of time.
        time_variant(wanted: bool) = rc_options_set_time_variant;
        /// Whether the faults of a recording are repaired.
        repairs(repairs: Repairs) = rc_options_set_repairs;
        /// How a recorded input repeats itself. `period` is the rows in a loop, and otherwise 0.
        repeats(repeats: Repeats, period: usize) = rc_options_set_repeats;
        /// The samples of a trace in each step of its input. 1 turns folding off.
        hold(samples: f64) = rc_options_set_hold;
        /// The samples from the start of a step to the start of its response.
        latency(samples: f64) = rc_options_set_latency;
        /// How many values are kept of each step and channel of a trace.
        nodes(nodes: usize) = rc_options_set_nodes;
        /// The relative size of the rounding in a linear model's entries.
        resolution(resolution: f64) = rc_options_set_resolution;
    }

    /// The IPC's window: the longest delay for degree 1, 2, ... By default, a search.
    pub fn max_delays(self, delays: &[usize]) -> Self {
        self.set(|options| call!(rc_options_set_max_delays(options, delays.as_ptr(), delays.len())))
    }

    /// `listener` hears the stage and the fraction of it that is done, and may break to cancel.
    pub fn progress<F>(mut self, listener: F) -> Self
    where
        F: Fn(&str, f64) -> ControlFlow<()> + Send + Sync + 'a,
    {
        let listener = Arc::new(listener);
        let data = Arc::as_ptr(&listener).cast_mut().cast();
        self.progress = Some(listener);
        self.set(|options| call!(rc_options_set_progress(options, Some(report::<F>), data)))
    }
}

unsafe extern "C" fn report<F>(data: *mut c_void, stage: *const c_char, fraction: f64) -> c_int
where
    F: Fn(&str, f64) -> ControlFlow<()>,
{
    let mut cancelled = false;
    let panicked = guard(|| {
        cancelled = unsafe { (*data.cast::<F>())(text(stage), fraction) }.is_break();
        Ok(())
    });
    panicked | c_int::from(cancelled)
}

impl fmt::Debug for Options<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Options").field("error", &self.raw().err()).finish_non_exhaustive()
    }
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self::new()
    }
}
