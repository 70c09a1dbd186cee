//! What a driven dynamical system remembers, forecasts and computes.
//!
//! Start with [`memory`] and [`ipc`] for a recording, or with [`System`] for a model. Rows are
//! time, and row t of the states has seen row t of the input. Numbered results are those of Gonon,
//! Grigoryeva and Ortega (2020).

#[macro_use]
mod ffi;
#[macro_use]
mod capacity;
#[macro_use]
mod system;

mod array;
mod enums;
mod filter;
mod finding;
mod input;
mod linear;
mod options;
mod recording;
mod simulation;
mod tasks;
mod times;
mod trace;

pub use array::{AsView, Matrix, View};
pub use capacity::{Capacity, Factor, Interval, Points, Readout, Term};
pub use enums::*;
pub use ffi::{CallbackResult, Error, Result};
pub use filter::{Filter, Response};
pub use finding::Finding;
pub use input::{AsInput, Bounds, Input};
pub use linear::{Controllability, Mode, RankInterval};
pub use options::Options;
pub use recording::{Accumulator, Whitening, ipc, memory, rank, targets, trial_targets, whiten};
pub use simulation::{EchoState, KernelRanks, Lyapunov, MorphismErrors};
pub use system::{System, generate};
pub use tasks::{Difference, Task, own_task, task};
pub use times::{Sampling, split_times};
pub use trace::Trace;

/// The version of the C library, such as "1.2.0".
pub fn version() -> &'static str {
    unsafe { ffi::text(rescap_sys::rc_library_version()) }
}

/// The kernels in use: "avx512", "avx2" or "portable".
pub fn instruction_set() -> &'static str {
    unsafe { ffi::text(rescap_sys::rc_library_instruction_set()) }
}

#[cfg(doctest)]
#[doc = include_str!("../../../../doc/rust.md")]
struct Manual;
