//! Measuring recorded states, whole or as a stream.

use crate::array::array;
use crate::ffi::Handle;
use crate::{AsInput, AsView, Capacity, Matrix, Options, Result};
use rescap_sys::{rc_accumulator, rc_array};

/// The memory and forecasting capacities (Definition 3.1) of `states` (rows x N), whose row t has
/// seen row t of the recorded `input`.
pub fn memory(input: impl AsInput, states: impl AsView, options: &Options) -> Result<Capacity> {
    capacity!(rc_capacity_memory(input.as_input()?.raw(), &array(&states), options.raw()?))
}

/// The information processing capacity (Dambre et al. 2012) of `states` (rows x N).
pub fn ipc(input: impl AsInput, states: impl AsView, options: &Options) -> Result<Capacity> {
    capacity!(rc_capacity_ipc(input.as_input()?.raw(), &array(&states), options.raw()?))
}

/// The capacity of `states` (rows x N) for each column of `targets` (rows x M).
pub fn targets(targets: impl AsView, states: impl AsView, options: &Options) -> Result<Capacity> {
    capacity!(rc_capacity_targets(&array(&targets), &array(&states), options.raw()?))
}

/// The same for stacked trials: trial i is the next `lengths[i]` rows.
pub fn trial_targets(
    targets: impl AsView,
    states: impl AsView,
    lengths: &[usize],
    options: &Options,
) -> Result<Capacity> {
    let (targets, states, trials) = (&array(&targets), &array(&states), lengths.len());
    capacity!(rc_capacity_trial_targets(targets, states, lengths.as_ptr(), trials, options.raw()?))
}

/// `white = (states - center) weights`. Its first `rank` columns have zero mean and unit
/// covariance, and the rest are zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Whitening {
    pub rank: usize,
    pub white: Matrix,
    pub center: Vec<f64>,
    pub weights: Matrix,
}

/// Whitens `states` (rows x N), as in Proposition 2.5.
pub fn whiten(states: impl AsView, options: &Options) -> Result<Whitening> {
    let states @ rc_array { rows, columns, .. } = array(&states);
    let (mut rank, mut center) = (0, Matrix::zeros(columns, 1)?);
    let mut weights = Matrix::zeros(columns, columns)?;
    let white = Matrix::filled(rows, columns, |white| {
        let (center, weights) = (&center.buffer(), &weights.buffer());
        call!(rc_states_whiten(&states, &mut rank, white, center, weights, options.raw()?))
    })?;
    Ok(Whitening { rank, white, center: center.into_vec(), weights })
}

/// Counts the singular values above `tolerance` (0 stands for 1e-6) times the largest.
pub fn rank(states: impl AsView, tolerance: f64, options: &Options) -> Result<usize> {
    let mut rank = 0;
    call!(rc_states_rank(&array(&states), tolerance, &mut rank, options.raw()?)).map(|()| rank)
}

/// Capacities of a stream too long to store. It may move to another thread, but not be shared:
///
/// ```compile_fail,E0277
/// fn share(_: &dyn Sync) {}
/// let _ = |stream: rescap::Accumulator| share(&stream);
/// ```
#[derive(Debug)]
pub struct Accumulator(Handle<rc_accumulator>);

impl Accumulator {
    /// Starts a memory estimate. The options must give the lags.
    pub fn memory(channels: usize, states: usize, options: &Options) -> Result<Self> {
        let options = options.raw()?;
        make!(rc_accumulator_free, rc_accumulator_memory(channels, states, options)).map(Self)
    }

    /// Starts an IPC estimate. The options must give the maximum delays.
    pub fn ipc(channels: usize, states: usize, options: &Options) -> Result<Self> {
        make!(rc_accumulator_free, rc_accumulator_ipc(channels, states, options.raw()?)).map(Self)
    }

    /// Adds the next rows of the input (rows x channels) and of the states (rows x N).
    pub fn push(&mut self, series: impl AsView, states: impl AsView) -> Result<()> {
        call!(rc_accumulator_push(self.0.raw, &array(&series), &array(&states)))
    }

    /// Adds all that `trial` has seen, as separate trials.
    pub fn merge(&mut self, trial: &Self) -> Result<()> {
        call!(rc_accumulator_merge(self.0.raw, trial.0.raw))
    }

    /// The capacities of the rows so far.
    pub fn read(&self) -> Result<Capacity> {
        let mut capacity = Handle::null(rescap_sys::rc_capacity_free);
        call!(rc_accumulator_read(self.0.raw, &mut capacity.raw)).map(|()| Capacity(capacity))
    }
}
