//! The structure of a linear system, after section 4 of Gonon, Grigoryeva and Ortega (2020).

use crate::ffi::items;
use crate::{Capacity, Input, Matrix, Miss, Options, Result, System};
use rescap_sys::*;

/// A mode that the input misses: its pole, and why.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mode {
    pub real: f64,
    pub imaginary: f64,
    pub cause: Miss,
}

/// Which modes the input reaches.
#[derive(Clone, Debug, PartialEq)]
pub struct Controllability {
    /// The memory capacity under white noise (Theorem 4.4).
    pub rank: usize,
    /// About the relative change in the system that would lower the rank.
    pub margin: f64,
    pub missed: Vec<Mode>,
}

/// The ranks that a model may stand for, if its entries were rounded at `resolution`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RankInterval {
    /// As in [`Controllability`].
    pub rank: usize,
    pub low: usize,
    pub high: usize,
    pub resolution: f64,
}

impl System {
    /// A linear system whose memory capacity under white noise is `capacity`.
    pub fn design(states: usize, capacity: usize, radius: f64) -> Result<Self> {
        system!(rc_linear_design(states, capacity, radius))
    }

    /// The exact memory and forecasting capacities of a linear system under a process.
    pub fn exact(&self, input: &Input, options: &Options) -> Result<Capacity> {
        capacity!(rc_capacity_exact(self.0.raw, input.raw(), options.raw()?))
    }

    /// The Fisher memory curve of a linear system, as the result's memory.
    pub fn fisher(&self, options: &Options) -> Result<Capacity> {
        capacity!(rc_capacity_fisher(self.0.raw, options.raw()?))
    }

    /// Which modes of a linear system the input reaches.
    pub fn controllability(&self, options: &Options) -> Result<Controllability> {
        let analysis =
            make!(rc_controllability_free, rc_controllability_create(self.0.raw, options.raw()?))?;
        let mode = |&rc_mode { real, imaginary, cause }| {
            let cause = Miss::from_raw(cause).unwrap_or(Miss::Unknown);
            Mode { real, imaginary, cause }
        };
        let mut count = 0;
        unsafe {
            let missed = items(rc_controllability_missed(analysis.raw, &mut count), count);
            Ok(Controllability {
                rank: rc_controllability_rank(analysis.raw),
                margin: rc_controllability_margin(analysis.raw),
                missed: missed.iter().map(mode).collect(),
            })
        }
    }

    /// The rank of a linear system, with the interval that holds the intended one.
    pub fn rank_interval(&self, options: &Options) -> Result<RankInterval> {
        let analysis =
            make!(rc_controllability_free, rc_controllability_create(self.0.raw, options.raw()?))?;
        unsafe {
            Ok(RankInterval {
                rank: rc_controllability_rank(analysis.raw),
                low: rc_controllability_low(analysis.raw),
                high: rc_controllability_high(analysis.raw),
                resolution: rc_controllability_resolution(analysis.raw),
            })
        }
    }

    /// `(C | AC | ... | A^(N-1) C)`, whose rank in floating point says little.
    pub fn controllability_matrix(&self, options: &Options) -> Result<Matrix> {
        Matrix::filled(self.states(), self.states() * self.channels(), |matrix| {
            call!(rc_linear_controllability_matrix(self.0.raw, matrix, options.raw()?))
        })
    }

    /// The rank of the controllability matrix in exact arithmetic.
    pub fn exact_rank(&self, options: &Options) -> Result<usize> {
        let mut rank = 0;
        call!(rc_linear_exact_rank(self.0.raw, &mut rank, options.raw()?)).map(|()| rank)
    }

    /// The reduced system (4.8), and an orthogonal matrix that starts with its injection.
    pub fn reduce(&self, options: &Options) -> Result<(Self, Matrix)> {
        let mut basis = Matrix::zeros(self.states(), self.states())?;
        Ok((system!(rc_linear_reduce(self.0.raw, &basis.buffer(), options.raw()?))?, basis))
    }

    /// The stationary covariance of a linear system's states under a process.
    pub fn covariance(&self, input: &Input, options: &Options) -> Result<Matrix> {
        Matrix::filled(self.states(), self.states(), |matrix| {
            call!(rc_linear_covariance(self.0.raw, input.raw(), matrix, options.raw()?))
        })
    }

    /// The orthonormal vectors B_i of Proposition 4.1, one a row, truncated.
    pub fn memory_vectors(
        &self,
        input: &Input,
        past: usize,
        future: usize,
        options: &Options,
    ) -> Result<Matrix> {
        let (rank, options) = (self.controllability(options)?.rank, options.raw()?);
        Matrix::filled(rank, past.saturating_add(future), |vectors| {
            call!(rc_linear_memory_vectors(self.0.raw, input.raw(), past, future, vectors, options))
        })
    }
}
