//! Benchmark tasks, the worth of channels, and differences between results.

use crate::array::array;
use crate::capacity::known;
use crate::ffi::{items, nullable, text};
use crate::{AsInput, AsView, Capacity, Curve, Error, Options, Outcome, Readout, Result};
use crate::{Score, Status, View, Worth};
use rescap_sys::*;
use std::ffi::CString;
use std::fmt;

/// Scores a ridge readout of `states` (rows x N) on a list of tasks such as
/// `"narma10,parity:3,recall:0-20"`. [`Capacity::tasks`] gives the scores.
pub fn task(
    tasks: &str,
    input: impl AsInput,
    states: impl AsView,
    options: &Options,
) -> Result<Capacity> {
    let tasks = CString::new(tasks).map_err(|e| Error::new(Status::Argument, e.to_string()))?;
    let (input, states) = (input.as_input()?, &array(&states));
    capacity!(rc_capacity_tasks(tasks.as_ptr(), input.raw(), states, options.raw()?))
}

/// The same for each column of `targets`. Trial i is the next `lengths[i]` rows. The `input` gives
/// the baseline, and shows the repeats and the steps of a trace.
pub fn own_task(
    targets: impl AsView,
    input: Option<View>,
    states: impl AsView,
    lengths: &[usize],
    options: &Options,
) -> Result<Capacity> {
    let (targets, states) = (&array(&targets), &array(&states));
    let (input, options) = (input.as_ref().map(array), options.raw()?);
    let (starts, trials) = (lengths.as_ptr(), lengths.len());
    capacity!(rc_capacity_own_tasks(targets, nullable(&input), states, starts, trials, options))
}

/// One task of a result.
#[derive(Clone, Copy, Debug)]
pub struct Task<'a> {
    result: &'a Capacity,
    index: usize,
}

impl<'a> Task<'a> {
    /// Such as "parity:3", or "target 0".
    pub fn name(&self) -> &'a str {
        unsafe { text(rc_capacity_task_name(self.result.0.raw, self.index)) }
    }

    /// A figure, if it applies to this task.
    pub fn score(&self, score: Score) -> Option<f64> {
        known(unsafe { rc_capacity_score(self.result.0.raw, self.index, score as _) })
    }

    /// One of its arrays.
    pub fn outcome(&self, outcome: Outcome) -> &'a [f64] {
        let (raw, mut count) = (self.result.0.raw, 0);
        unsafe { items(rc_capacity_outcome(raw, self.index, outcome as _, &mut count), count) }
    }

    /// In the units of the states and of the target.
    pub fn readout(&self) -> Readout {
        let mut weights = self.outcome(Outcome::Readout).to_vec();
        let offset = weights.pop().expect("a readout ends with its offset");
        Readout { weights, offset }
    }
}

impl fmt::Display for Task<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:9}", self.name())?;
        let shown = [
            (" NMSE", Score::Test),
            (" ±", Score::Error),
            ("; input alone", Score::Baseline),
            ("; error rate", Score::ErrorRate),
        ];
        shown.into_iter().try_for_each(|(words, score)| match self.score(score) {
            Some(value) => write!(f, "{words} {value:.4}"),
            None => Ok(()),
        })
    }
}

/// A difference with its 95% interval, whose ends are NaN if a result gives no error.
pub type Difference = rc_difference;

const UNKNOWN: Difference = Difference { value: f64::NAN, low: f64::NAN, high: f64::NAN };

impl Capacity {
    /// The tasks of a result of [`task`] or [`own_task`].
    pub fn tasks(&self) -> impl Iterator<Item = Task<'_>> {
        (0..)
            .take_while(|&index| !unsafe { rc_capacity_task_name(self.0.raw, index) }.is_null())
            .map(|index| Task { result: self, index })
    }

    /// What the channels are worth, if [`Options::by_channel`] asked for that.
    pub fn worth(&self, worth: Worth) -> Option<&[f64]> {
        let mut count = 0;
        let values = unsafe { rc_capacity_worth(self.0.raw, worth as _, &mut count) };
        (!values.is_null()).then(|| unsafe { items(values, count) })
    }

    /// The channels of [`Worth::Best`], in the order in which they were chosen.
    pub fn best_channels(&self) -> &[usize] {
        let mut count = 0;
        unsafe { items(rc_capacity_best_channels(self.0.raw, &mut count), count) }
    }

    /// The total of a curve minus that of `reference`, which is taken to be independent.
    pub fn difference(&self, reference: &Self, curve: Curve) -> Result<Difference> {
        let mut found = UNKNOWN;
        call!(rc_capacity_difference(self.0.raw, reference.0.raw, curve as _, &mut found))?;
        Ok(found)
    }

    /// The same for one point of the curve, counted from 0.
    pub fn point_difference(
        &self,
        reference: &Self,
        curve: Curve,
        point: usize,
    ) -> Result<Difference> {
        let (own, other, mut found) = (self.0.raw, reference.0.raw, UNKNOWN);
        call!(rc_capacity_point_difference(own, other, curve as _, point, &mut found))?;
        Ok(found)
    }
}
