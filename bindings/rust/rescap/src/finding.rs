use crate::{Fault, Side};
use rescap_sys::rc_finding;
use std::ops::Range;

/// What the examination of a recording found.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: Fault,
    pub side: Side,
    /// Of the arrays as they were given, with their trials one below the other.
    pub rows: Range<usize>,
    pub channel: Option<usize>,
    /// Each kind of [`Fault`] says what this is.
    pub value: f64,
}

impl Finding {
    /// `None` for a kind that is newer than this crate.
    pub(crate) fn from_raw(found: &rc_finding) -> Option<Self> {
        Some(Self {
            kind: Fault::from_raw(found.kind)?,
            side: Side::from_raw(found.side)?,
            rows: found.first..found.end,
            channel: found.channel.try_into().ok(),
            value: found.value,
        })
    }
}
