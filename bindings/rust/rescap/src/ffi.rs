//! How handles, errors and panics cross the boundary.
//!
//! Every `call!` is sound for the same reasons. Its handles are alive and borrowed. Its arrays are
//! views whose bounds were checked when they were made, and C checks their shapes. C keeps no
//! pointer to them. Its callbacks run on the calling thread, inside `guard`.

use crate::{Finding, Status};
use rescap_sys as sys;
use std::any::Any;
use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::{error, fmt, ptr, slice};

/// Makes a fallible C call.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::ffi::check(unsafe { rescap_sys::$function($($argument),*) })
    };
}

/// Makes a C call whose first argument is a new handle, which `$free` frees.
macro_rules! make {
    ($free:ident, $function:ident($($argument:expr),* $(,)?)) => {{
        let mut handle = $crate::ffi::Handle::null(rescap_sys::$free);
        call!($function(&mut handle.raw, $($argument),*)).map(|()| handle)
    }};
}

macro_rules! enumerations {
    ($($(#[$about:meta])* $name:ident { $($(#[$remark:meta])* $variant:ident = $c:ident,)* })*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[repr(u32)]
        pub enum $name { $($(#[$remark])* $variant = rescap_sys::$c,)* }

        impl $name {
            /// Every variant, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The variant for a C constant, unless that is newer than this crate.
            pub fn from_raw(raw: u32) -> Option<Self> {
                Self::ALL.iter().copied().find(|&variant| variant as u32 == raw)
            }
        }
    )*};
}

/// Owns a C object.
#[derive(Debug)]
pub struct Handle<T> {
    pub raw: *mut T,
    free: unsafe extern "C" fn(*mut T),
}

impl<T> Handle<T> {
    pub fn null(free: unsafe extern "C" fn(*mut T)) -> Self {
        Self { raw: ptr::null_mut(), free }
    }
}

impl<T> Drop for Handle<T> {
    fn drop(&mut self) {
        unsafe { (self.free)(self.raw) }
    }
}

// Any thread may own any object: the closures that one may hold are `Send` and `Sync`. Threads may
// share only those that the C headers call immutable, and options, whose setters take ownership.
unsafe impl<T> Send for Handle<T> {}
unsafe impl Sync for Handle<sys::rc_capacity> {}
unsafe impl Sync for Handle<sys::rc_input> {}
unsafe impl Sync for Handle<sys::rc_options> {}
unsafe impl Sync for Handle<sys::rc_system> {}
unsafe impl Sync for Handle<sys::rc_trace> {}

type Cause = dyn error::Error + Send + Sync;

/// What a fallible call returns.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What a state map returns. Its error becomes the `source` of the failed call's [`Error`].
pub type CallbackResult = Result<(), Box<Cause>>;

/// Why a call failed.
#[derive(Clone, Debug)]
pub struct Error {
    status: Status,
    message: String,
    source: Option<Arc<Cause>>,
    finding: Option<Finding>,
}

impl Error {
    pub(crate) fn new(status: Status, message: String) -> Self {
        Self { status, message, source: None, finding: None }
    }

    /// The kind of failure.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The fault for which a recording was refused, if that was the cause.
    pub fn finding(&self) -> Option<&Finding> {
        self.finding.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind = unsafe { text(sys::rc_status_name(self.status as _)) };
        write!(f, "{kind}: {}", self.message)
    }
}

impl error::Error for Error {
    fn source(&self) -> Option<&(dyn error::Error + 'static)> {
        self.source.as_deref().map(|cause| cause as _)
    }
}

enum Raised {
    Error(Box<Cause>),
    Panic(Box<dyn Any + Send>),
}

thread_local! {
    static RAISED: Cell<Option<Raised>> = const { Cell::new(None) };
}

/// Runs a callback's body, and keeps its error or its panic for `check`, since neither may cross C.
pub fn guard(body: impl FnOnce() -> CallbackResult) -> c_int {
    RAISED.set(Some(match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return 0,
        Ok(Err(error)) => Raised::Error(error),
        Err(panic) => Raised::Panic(panic),
    }));
    1
}

pub fn check(status: sys::rc_status) -> Result<()> {
    if status == sys::RC_SUCCESS {
        return Ok(());
    }
    let source = match RAISED.take() {
        Some(Raised::Panic(panic)) => resume_unwind(panic),
        Some(Raised::Error(error)) => Some(error.into()),
        None => None,
    };
    let status = Status::from_raw(status).unwrap_or(Status::Unsupported);
    let message = unsafe { CStr::from_ptr(sys::rc_error_message()) }.to_string_lossy().into();
    let finding = unsafe { sys::rc_error_finding().as_ref() }.and_then(Finding::from_raw);
    Err(Error { status, message, source, finding })
}

/// A C string that lives for `'a`. The library writes only ASCII.
pub unsafe fn text<'a>(pointer: *const c_char) -> &'a str {
    unsafe { CStr::from_ptr(pointer) }.to_str().unwrap_or_default()
}

/// A C array that lives for `'a`, and is empty if NULL.
pub unsafe fn items<'a, T>(pointer: *const T, count: usize) -> &'a [T] {
    if pointer.is_null() { &[] } else { unsafe { slice::from_raw_parts(pointer, count) } }
}

/// The vector that a callback must fill, set to zero first.
pub unsafe fn zeroed<'a>(pointer: *mut f64, count: usize) -> &'a mut [f64] {
    unsafe {
        pointer.write_bytes(0, count);
        slice::from_raw_parts_mut(pointer, count)
    }
}

/// A pointer that C may read until the end of the statement, or NULL.
pub fn nullable<T>(value: &Option<T>) -> *const T {
    value.as_ref().map_or(ptr::null(), ptr::from_ref)
}
