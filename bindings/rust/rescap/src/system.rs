//! Making systems.

use crate::array::array;
use crate::ffi::{Handle, guard, items, nullable, zeroed};
use crate::{Activation, AsInput, AsView, CallbackResult, Error, Generator, Matrix};
use crate::{Options, Result, Rule, Scale, Status};
use rescap_sys::*;
use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null;

/// A driven system `x[t] = F(x[t-1], z[t])` with an optional readout. One that is made from another
/// shares what it needs of it, so the two may be dropped in any order.
#[derive(Debug)]
pub struct System(pub(crate) Handle<rc_system>);

macro_rules! system {
    ($($call:tt)*) => { make!(rc_system_free, $($call)*).map($crate::System) };
}

/// A matrix. `density` is the chance of each entry of a sparse one, or 0 for ten a row.
pub fn generate(
    generator: Generator,
    shape: [usize; 2],
    density: f64,
    seed: u64,
) -> Result<Matrix> {
    Matrix::filled(shape[0], shape[1], |to| call!(rc_generate(generator as _, density, seed, to)))
}

impl System {
    /// `x[t] = A x[t-1] + C z[t]`, where `matrix` is A (N x N) and `weights` is C (N x channels).
    pub fn linear(matrix: impl AsView, weights: impl AsView) -> Result<Self> {
        system!(rc_system_linear(&array(&matrix), &array(&weights)))
    }

    /// [`Self::linear`] for a matrix in compressed rows: row i holds `values[k]` in column
    /// `indices[k]`, for k in `starts[i]..starts[i + 1]`.
    pub fn sparse(
        values: &[f64],
        indices: &[usize],
        starts: &[usize],
        weights: impl AsView,
    ) -> Result<Self> {
        let count = values.len();
        if indices.len() != count || starts.iter().max() != Some(&count) {
            let message = format!("the indices and the starts do not match the {count} values");
            return Err(Error::new(Status::Argument, message));
        }
        let rows = starts.len() - 1;
        let (values, indices, starts) = (values.as_ptr(), indices.as_ptr(), starts.as_ptr());
        let matrix = rc_sparse { values, indices, starts, rows, columns: rows };
        system!(rc_system_sparse(&matrix, &array(&weights)))
    }

    /// [`Self::linear`] for complex matrices, each as its real and its imaginary part. The system has
    /// 2 N real states: the real and then the imaginary part of each complex one.
    pub fn complex(matrix: [impl AsView; 2], weights: [impl AsView; 2]) -> Result<Self> {
        let (a, c) = (matrix.each_ref().map(array), weights.each_ref().map(array));
        system!(rc_system_complex(&a[0], &a[1], &c[0], &c[1]))
    }

    /// [`Self::linear`] for the diagonal matrix of `poles`, which is never formed.
    pub fn diagonal(poles: &[f64], weights: impl AsView) -> Result<Self> {
        system!(rc_system_diagonal(&array(poles), null(), &array(&weights), null()))
    }

    /// [`Self::complex`] for the diagonal matrix of `poles`, which is never formed.
    pub fn complex_diagonal(poles: [&[f64]; 2], weights: [impl AsView; 2]) -> Result<Self> {
        let (a, c) = (poles.map(array), weights.each_ref().map(array));
        system!(rc_system_diagonal(&a[0], &a[1], &c[0], &c[1]))
    }

    /// Any state map, which starts from `initial`. `map(state, input, next)` fills `next`. It must
    /// depend on its arguments alone, since it is also called off the trajectory.
    pub fn from_map<F>(initial: &[f64], channels: usize, map: F) -> Result<Self>
    where
        F: Fn(&[f64], &[f64], &mut [f64]) -> CallbackResult + Send + Sync + 'static,
    {
        let states = initial.len();
        give(Closures { maps: map, from: channels, to: states }, |data, destroy| {
            let step: rc_state_callback = Some(step::<F>);
            system!(rc_system_callback(states, channels, &array(initial), step, data, destroy))
        })
    }

    /// A random tanh network at the spectral radius `radius`.
    pub fn reservoir(
        generator: Generator,
        states: usize,
        channels: usize,
        radius: f64,
        input_scale: f64,
        seed: u64,
    ) -> Result<Self> {
        system!(rc_system_reservoir(generator as _, states, channels, radius, input_scale, seed))
    }

    /// The reaction-diffusion system of Dambre et al. (2012). `rates` is (d_a, d_b, f, k). With 0,
    /// 0 and `None`, the cells, the probes and the rates are the paper's.
    pub fn gray_scott(
        period: f64,
        input_scale: f64,
        cells: usize,
        probes: usize,
        rates: Option<&[f64; 4]>,
        seed: u64,
    ) -> Result<Self> {
        let rates = rates.map(array);
        system!(rc_system_gray_scott(period, input_scale, cells, probes, nullable(&rates), seed))
    }

    /// `x[t] = (growth + input_scale z[t]) x[t-1] (1 - x[t-1])`.
    pub fn logistic(growth: f64, input_scale: f64) -> Result<Self> {
        system!(rc_system_logistic(growth, input_scale))
    }

    /// One nonlinear node with delayed feedback and a masked input, read at `nodes` moments. Try
    /// 50 nodes, the sine, and 0.9, 0.5, 0.3 and 1.
    pub fn time_delay(
        nodes: usize,
        activation: Activation,
        feedback: f64,
        input_scale: f64,
        phase: f64,
        separation: f64,
        seed: u64,
    ) -> Result<Self> {
        let f = activation as _;
        system!(rc_system_time_delay(nodes, f, feedback, input_scale, phase, separation, seed))
    }

    /// `x[t] = (1 - leak) x[t-1] + leak f(A x[t-1] + C z[t] + bias)`, with this A and C. The bias
    /// has one value, or one for each state.
    pub fn with_neurons(&self, f: Activation, leak: f64, bias: Option<&[f64]>) -> Result<Self> {
        system!(rc_system_with_neurons(self.0.raw, f as _, leak, nullable(&bias.map(array))))
    }

    /// This network with a leak for each neuron. Call [`Self::with_neurons`] first.
    pub fn with_leaks(&self, leaks: &[f64]) -> Result<Self> {
        system!(rc_system_with_leaks(self.0.raw, &array(leaks)))
    }

    /// One `step` of `dx/dt = A x + C z`, with this A and C.
    pub fn with_step(&self, step: f64, rule: Rule) -> Result<Self> {
        system!(rc_system_with_step(self.0.raw, step, rule as _))
    }

    /// This network with A multiplied so that its `measure` is `value`.
    pub fn with_scale(&self, measure: Scale, value: f64) -> Result<Self> {
        system!(rc_system_with_scale(self.0.raw, measure as _, value))
    }

    /// This system with Gaussian noise added to each state after each step.
    pub fn with_noise(&self, deviation: f64) -> Result<Self> {
        system!(rc_system_with_noise(self.0.raw, deviation))
    }

    /// [`Self::with_noise`] with a deviation for each state.
    pub fn with_noise_deviations(&self, deviations: &[f64]) -> Result<Self> {
        system!(rc_system_with_noise_deviations(self.0.raw, &array(deviations)))
    }

    /// [`Self::with_noise`] for noise with this covariance (N x N).
    pub fn with_noise_covariance(&self, covariance: impl AsView) -> Result<Self> {
        system!(rc_system_with_noise_covariance(self.0.raw, &array(&covariance)))
    }

    /// This system with the states `H x + v`, where `matrix` is H (outputs x N) and v is Gaussian
    /// noise of deviation `noise`.
    pub fn observed(&self, matrix: impl AsView, noise: f64) -> Result<Self> {
        system!(rc_system_observed(self.0.raw, &array(&matrix), noise))
    }

    /// [`Self::observed`] for an observer of the states in `nodes`.
    pub fn observed_at(&self, nodes: &[usize], noise: f64) -> Result<Self> {
        system!(rc_system_observed_at(self.0.raw, nodes.as_ptr(), nodes.len(), noise))
    }

    /// This system with the readout `W^T x + offsets`, where `weights` is W (N x outputs).
    pub fn with_readout(&self, weights: impl AsView, offsets: Option<&[f64]>) -> Result<Self> {
        system!(rc_system_with_readout(self.0.raw, &array(&weights), nullable(&offsets.map(array))))
    }

    /// This system in the coordinates `matrix x + shift`.
    pub fn through_affine(&self, matrix: impl AsView, shift: Option<&[f64]>) -> Result<Self> {
        system!(rc_system_through_affine(self.0.raw, &array(&matrix), nullable(&shift.map(array))))
    }

    /// This system carried through a bijection. Each map fills its second argument.
    pub fn through_bijection<F, G>(&self, forward: F, inverse: G) -> Result<Self>
    where
        F: Fn(&[f64], &mut [f64]) -> CallbackResult + Send + Sync + 'static,
        G: Fn(&[f64], &mut [f64]) -> CallbackResult + Send + Sync + 'static,
    {
        let maps: [Box<Map>; 2] = [Box::new(forward), Box::new(inverse)];
        give(Closures { maps, from: self.states(), to: self.states() }, |data, destroy| {
            let [forward, inverse]: [rc_map_callback; 2] = [Some(map::<2, 0>), Some(map::<2, 1>)];
            system!(rc_system_through_bijection(self.0.raw, forward, inverse, data, destroy))
        })
    }

    /// This system in coordinates with zero mean and unit covariance (Proposition 2.5).
    pub fn standardized(&self, input: impl AsInput, options: &Options) -> Result<Self> {
        system!(rc_system_standardized(self.0.raw, input.as_input()?.raw(), options.raw()?))
    }

    /// The number of states that can be observed.
    pub fn states(&self) -> usize {
        unsafe { rc_system_states(self.0.raw) }
    }

    /// The number of input channels.
    pub fn channels(&self) -> usize {
        unsafe { rc_system_channels(self.0.raw) }
    }

    /// The number of outputs of the readout; 0 if there is none.
    pub fn outputs(&self) -> usize {
        unsafe { rc_system_outputs(self.0.raw) }
    }

    /// A network's A, as scaled and before any leak, and its C.
    pub fn matrices(&self) -> Result<(Matrix, Matrix)> {
        let mut a = Matrix::zeros(self.states(), self.states())?;
        let mut c = Matrix::zeros(self.states(), self.channels())?;
        call!(rc_system_matrices(self.0.raw, &a.buffer(), &c.buffer())).map(|()| (a, c))
    }
}

/// A callback's data: closures, and the lengths of the vectors that they read and fill.
pub(crate) struct Closures<T> {
    pub maps: T,
    pub from: usize,
    pub to: usize,
}

pub(crate) type Map<'a> = dyn Fn(&[f64], &mut [f64]) -> CallbackResult + 'a;

/// Hands `data` over to the system that `make` makes, or drops it if that fails.
fn give<T>(
    data: T,
    make: impl FnOnce(*mut c_void, rc_destructor) -> Result<System>,
) -> Result<System> {
    unsafe extern "C" fn destroy<T>(data: *mut c_void) {
        // A panic here has no call to come out of, and the panic hook has reported it.
        let _ = catch_unwind(AssertUnwindSafe(|| drop(unsafe { Box::from_raw(data.cast::<T>()) })));
    }
    let data = Box::into_raw(Box::new(data)).cast();
    make(data, Some(destroy::<T>)).inspect_err(|_| unsafe { destroy::<T>(data) })
}

unsafe extern "C" fn step<F: Fn(&[f64], &[f64], &mut [f64]) -> CallbackResult>(
    data: *mut c_void,
    state: *const f64,
    input: *const f64,
    next: *mut f64,
) -> c_int {
    guard(|| unsafe {
        let Closures { maps: map, from: channels, to: states } = &*data.cast::<Closures<F>>();
        map(items(state, *states), items(input, *channels), zeroed(next, *states))
    })
}

/// Calls map `I` of `N`.
pub(crate) unsafe extern "C" fn map<const N: usize, const I: usize>(
    data: *mut c_void,
    state: *const f64,
    image: *mut f64,
) -> c_int {
    guard(|| unsafe {
        let Closures { maps, from, to } = &*data.cast::<Closures<[Box<Map>; N]>>();
        maps[I](items(state, *from), zeroed(image, *to))
    })
}
