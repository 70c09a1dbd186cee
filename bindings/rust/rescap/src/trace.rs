//! Traces, which have many samples for each step of their input.

use crate::array::array;
use crate::ffi::{Handle, items, text};
use crate::{AsView, Error, Options, Result, Side, Status, View};
use rescap_sys::*;
use std::ptr;

/// A trace, folded into one row for each step as [`memory`](crate::memory) and
/// [`ipc`](crate::ipc) do it. To measure its arrays, set the hold to 1.
#[derive(Debug)]
pub struct Trace(Handle<rc_trace>);

impl Trace {
    /// Folds `states` (samples x channels). `series` is held on a regular grid and as long as the
    /// states, or has one row for each step. `None` if the recording is not a trace.
    pub fn fold(
        series: impl AsView,
        states: impl AsView,
        options: &Options,
    ) -> Result<Option<Self>> {
        let rows = [array(&series).rows];
        Self::fold_trials(series, states, &rows, None, options)
    }

    /// The same for stacked trials: trial i is the next `lengths[i]` rows of the series, and the
    /// next `state_lengths[i]` of the states. Those are in the same proportions by default.
    pub fn fold_trials(
        series: impl AsView,
        states: impl AsView,
        lengths: &[usize],
        state_lengths: Option<&[usize]>,
        options: &Options,
    ) -> Result<Option<Self>> {
        let trials = lengths.len();
        if let Some(own) = state_lengths.filter(|own| own.len() != trials) {
            let message = format!("the series has {trials} trials and the states {}", own.len());
            return Err(Error::new(Status::Argument, message));
        }
        let (series, states) = (&array(&series), &array(&states));
        let own = state_lengths.map_or(ptr::null(), <[usize]>::as_ptr);
        let trace = make!(
            rc_trace_free,
            rc_trace_fold(series, states, lengths.as_ptr(), own, trials, options.raw()?)
        )?;
        Ok((!unsafe { rc_trace_states(trace.raw) }.is_null()).then_some(Self(trace)))
    }

    /// The samples in a step, which need not be a whole number.
    pub fn hold(&self) -> f64 {
        unsafe { rc_trace_hold(self.0.raw) }
    }

    /// The samples from the start of a step to the start of its response.
    pub fn latency(&self) -> f64 {
        unsafe { rc_trace_latency(self.0.raw) }
    }

    /// The values kept of each step and channel.
    pub fn nodes(&self) -> usize {
        unsafe { rc_trace_nodes(self.0.raw) }
    }

    /// The input, with one row a step.
    pub fn series(&self) -> View<'_> {
        unsafe { View::from_raw(*rc_trace_series(self.0.raw)) }
    }

    /// The states, with one row a step. Column `j * channels + c` is node j of channel c.
    pub fn states(&self) -> View<'_> {
        unsafe { View::from_raw(*rc_trace_states(self.0.raw)) }
    }

    /// The rows of each folded trial.
    pub fn lengths(&self) -> &[usize] {
        let mut trials = 0;
        unsafe { items(rc_trace_lengths(self.0.raw, &mut trials), trials) }
    }

    /// For each folded row, the row at which it starts in the states as given, or in the input.
    pub fn origins(&self, side: Side) -> &[usize] {
        unsafe { items(rc_trace_origins(self.0.raw, side as _), self.series().shape()[0]) }
    }

    /// What was done, in plain words.
    pub fn note(&self) -> &str {
        unsafe { text(rc_trace_note(self.0.raw)) }
    }
}
