//! Gaps in the time stamps of a recording.

use crate::Result;
use crate::array::array;
use rescap_sys::*;
use std::mem::MaybeUninit;
use std::ptr;

/// What the time stamps show, in their own unit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sampling {
    /// The rows of each trial, for [`Input::trials`](crate::Input::trials).
    pub lengths: Vec<usize>,
    /// The number of gaps.
    pub gaps: usize,
    /// Rows that would fill them.
    pub missing_rows: f64,
    /// The mean step within the trials.
    pub step: f64,
    /// A longer step can be a gap.
    pub longest_step: f64,
    /// Whether more than a tenth of the steps are over 1.5 times the median.
    pub irregular: bool,
}

/// Splits a recording into trials where its `times` have a gap or go back. Trials that are stacked
/// already have these `lengths`. By default `longest_step` is found from the steps.
pub fn split_times(
    times: &[f64],
    lengths: Option<&[usize]>,
    longest_step: Option<f64>,
) -> Result<Sampling> {
    let (given, trials) = lengths.map_or((ptr::null(), 0), |list| (list.as_ptr(), list.len()));
    let limit = longest_step.unwrap_or(0.0);
    let mut split = vec![0; times.len()];
    let mut found = MaybeUninit::uninit();
    let (stamps, room) = (array(times), split.as_mut_ptr());
    call!(rc_times_split(&stamps, given, trials, limit, room, found.as_mut_ptr()))?;
    let rc_sampling { trials, gaps, missing_rows, step, longest_step, irregular, .. } =
        unsafe { found.assume_init() };
    split.truncate(trials);
    let irregular = irregular != 0;
    Ok(Sampling { lengths: split, gaps, missing_rows, step, longest_step, irregular })
}
