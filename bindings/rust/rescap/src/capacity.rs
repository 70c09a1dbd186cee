use crate::ffi::{Handle, items, text};
use crate::{Curve, Figure, Finding, Kind, Limit, Matrix, Result};
use rescap_sys::*;
use std::fmt;

/// One factor of an IPC target: the polynomial of this degree in `z[t - delay][channel]`.
pub type Factor = rc_factor;

/// A result.
#[derive(Debug)]
pub struct Capacity(pub(crate) Handle<rc_capacity>);

macro_rules! capacity {
    ($($call:tt)*) => { make!(rc_capacity_free, $($call)*).map($crate::Capacity) };
}

/// The points of a [`Curve`], and their total. The errors are standard errors, or error estimates
/// if the result is exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Points<'a> {
    pub total: f64,
    pub error: Option<f64>,
    pub values: &'a [f64],
    pub errors: Option<&'a [f64]>,
}

/// Where a total lies: the 95% interval of an estimate, or all that an exact total may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
    /// The interval is wide and `high` is just the bound, so only `low` was measured.
    pub at_least: bool,
}

/// An IPC target, the product of its factors. The uncentred definition's constant has none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term<'a> {
    pub factors: &'a [Factor],
    pub capacity: f64,
}

/// The affine readout `weights . x + offset`.
#[derive(Clone, Debug, PartialEq)]
pub struct Readout {
    pub weights: Vec<f64>,
    pub offset: f64,
}

pub(crate) fn known(value: f64) -> Option<f64> {
    (!value.is_nan()).then_some(value)
}

impl Capacity {
    /// What this result measures.
    pub fn kind(&self) -> Kind {
        Kind::from_raw(unsafe { rc_capacity_kind(self.0.raw) }).unwrap_or(Kind::Targets)
    }

    fn main_curve(&self) -> Curve {
        if self.kind() == Kind::Memory { Curve::Memory } else { Curve::Targets }
    }

    fn main(&self) -> Points<'_> {
        self.curve(self.main_curve()).expect("every result has the curve of its kind")
    }

    /// The memory capacity, the IPC, or the sum over the supplied targets. NaN for tasks.
    pub fn total(&self) -> f64 {
        self.main().total
    }

    /// The error of [`Self::total`], if the estimator gives one.
    pub fn error(&self) -> Option<f64> {
        self.main().error
    }

    /// The lower end of the interval of [`Self::total`], if there is one.
    pub fn low(&self) -> Option<f64> {
        self.interval(self.main_curve()).map(|interval| interval.low)
    }

    /// The upper end.
    pub fn high(&self) -> Option<f64> {
        self.interval(self.main_curve()).map(|interval| interval.high)
    }

    /// The interval of a curve's total, if there is one.
    pub fn interval(&self, curve: Curve) -> Option<Interval> {
        let low = known(unsafe { rc_capacity_low(self.0.raw, curve as _) })?;
        let high = known(unsafe { rc_capacity_high(self.0.raw, curve as _) })?;
        let bound = self.figure(Figure::Bound).unwrap_or(f64::NAN);
        let at_least = unsafe { rc_interval_is_open(low, high, bound) } != 0;
        Some(Interval { low, high, at_least })
    }

    /// The number of independent directions in the states.
    pub fn rank(&self) -> usize {
        self.count(Figure::Rank)
    }

    fn count(&self, figure: Figure) -> usize {
        self.figure(figure).unwrap_or(0.0) as usize
    }

    /// A curve, if this result has it.
    pub fn curve(&self, curve: Curve) -> Option<Points<'_>> {
        let (raw, curve) = (self.0.raw, curve as _);
        unsafe {
            let (length, errors) = (rc_capacity_length(raw, curve), rc_capacity_errors(raw, curve));
            let total = rc_capacity_total(raw, curve);
            (length > 0 || !total.is_nan()).then(|| Points {
                total,
                error: known(rc_capacity_total_error(raw, curve)),
                values: items(rc_capacity_values(raw, curve), length),
                errors: (!errors.is_null()).then(|| items(errors, length)),
            })
        }
    }

    /// The memory or forecasting curve of one input channel alone, if there is one.
    pub fn by_input(&self, curve: Curve, channel: usize) -> Option<&[f64]> {
        let values = unsafe { rc_capacity_by_input(self.0.raw, curve as _, channel) };
        let length = self.curve(curve)?.values.len();
        (!values.is_null()).then(|| unsafe { items(values, length) })
    }

    /// What the examination of the recording found.
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        let mut count = 0;
        let listed = unsafe { items(rc_capacity_findings(self.0.raw, &mut count), count) };
        listed.iter().filter_map(Finding::from_raw)
    }

    /// A figure, if it applies to this result.
    pub fn figure(&self, figure: Figure) -> Option<f64> {
        known(unsafe { rc_capacity_figure(self.0.raw, figure as _) })
    }

    /// The listed targets of an IPC.
    pub fn terms(&self) -> impl Iterator<Item = Term<'_>> {
        let listed = if self.kind() == Kind::Ipc { self.main().values } else { &[] };
        listed.iter().enumerate().map(|(target, &capacity)| {
            let mut count = 0;
            let factors =
                unsafe { items(rc_capacity_factors(self.0.raw, target, &mut count), count) };
            Term { factors, capacity }
        })
    }

    /// The part of the total that lies in time-variant targets, if they were asked for.
    pub fn time_variant(&self) -> Option<f64> {
        known(unsafe { rc_capacity_time_variant(self.0.raw) })
    }

    /// For each of [`Self::terms`], the frequency of its sinusoid in cycles a step, or 0.
    pub fn frequencies(&self) -> Option<&[f64]> {
        let values = unsafe { rc_capacity_frequencies(self.0.raw) };
        (!values.is_null()).then(|| unsafe { items(values, self.main().values.len()) })
    }

    /// The signal-to-noise ratio of each eigentask, in falling order, if an IPC's input repeats.
    pub fn signal_to_noise(&self) -> Option<&[f64]> {
        let mut count = 0;
        let ratios = unsafe { rc_capacity_signal_to_noise(self.0.raw, &mut count) };
        (!ratios.is_null()).then(|| unsafe { items(ratios, count) })
    }

    /// The total to expect from states that are averaged over this many trials.
    pub fn with_shots(&self, shots: f64) -> Option<f64> {
        known(unsafe { rc_capacity_with_shots(self.0.raw, shots) })
    }

    /// What limits this result.
    pub fn limits(&self) -> Vec<Limit> {
        let bits = unsafe { rc_capacity_limits(self.0.raw) };
        Limit::ALL.iter().copied().filter(|&limit| bits & limit as u32 != 0).collect()
    }

    /// The method and the convention used.
    pub fn method(&self) -> &str {
        unsafe { text(rc_capacity_method(self.0.raw)) }
    }

    /// The limits in plain words.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        unsafe { text(rc_capacity_notes(self.0.raw)) }.lines()
    }

    /// The best readout of `z[t - lag][channel]` in a memory estimate. A negative lag forecasts.
    pub fn readout(&self, channel: usize, lag: isize) -> Result<Readout> {
        let mut offset = 0.0;
        let weights = Matrix::filled(self.count(Figure::States), 1, |weights| {
            call!(rc_capacity_readout(self.0.raw, channel, lag, weights, &mut offset))
        })?;
        Ok(Readout { weights: weights.into_vec(), offset })
    }
}

impl fmt::Display for Points<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.4}", self.total)?;
        match self.error {
            Some(error) if error < 1e-4 => write!(f, " ± {error:.1e}"),
            Some(error) => write!(f, " ± {error:.4}"),
            None => Ok(()),
        }
    }
}

/// Rounded outwards.
impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let decimals = (1.0 - (self.high - self.low).log10().floor()).clamp(1.0, 4.0) as usize;
        let (scale, slack) = (10f64.powi(decimals as i32), 1e-6); // so that 0.3 stays 0.3
        let low = (self.low * scale + slack).floor() / scale;
        let high = (self.high * scale - slack).ceil() / scale + 0.0;
        if self.at_least {
            write!(f, "at least {low:.decimals$}")
        } else {
            write!(f, "{low:.decimals$} to {high:.decimals$}")
        }
    }
}

impl Capacity {
    fn write_method(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Method    {}", self.method())?;
        self.notes().try_for_each(|note| write!(f, "\nNote      {note}"))
    }

    fn write_total(&self, f: &mut fmt::Formatter, label: &str, curve: Curve) -> fmt::Result {
        let Some(points) = self.curve(curve) else { return Ok(()) };
        match self.interval(curve) {
            Some(range) if format!("{:.4}", range.low) != format!("{:.4}", range.high) => {
                writeln!(f, "{label:10}{range} ({points})")
            }
            _ => writeln!(f, "{label:10}{points}"),
        }
    }
}

impl fmt::Display for Capacity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = match self.kind() {
            Kind::Memory => "Memory",
            Kind::Ipc => "IPC",
            Kind::Targets => "Total",
            Kind::Tasks => {
                self.tasks().try_for_each(|task| writeln!(f, "{task}"))?;
                return self.write_method(f);
            }
        };
        self.write_total(f, name, self.main_curve())?;
        self.write_total(f, "Forecast", Curve::Forecast)?;
        let degrees = self.curve(Curve::Degree).map_or(&[][..], |points| points.values);
        for (degree, value) in (1..).zip(degrees).filter(|&(_, &value)| value != 0.0) {
            writeln!(f, "Degree {degree:<3}{value:.4}")?;
        }
        for (label, curve) in [("Stretches", Curve::Blocks), ("Trials", Curve::Trials)] {
            if let Some(parts) = self.curve(curve) {
                let totals: Vec<_> = parts.values.iter().map(|v| format!("{v:.2}")).collect();
                writeln!(f, "{label:10}{}", totals.join(", "))?;
            }
        }
        writeln!(f, "Rank      {} of {} states", self.rank(), self.count(Figure::States))?;
        self.write_method(f)
    }
}
