//! The out kernels and the scalar functions for C. `include/stegun.h` documents them.
#![cfg_attr(not(feature = "std"), no_std)]
#![allow(clippy::result_large_err)]

#[cfg(feature = "std")]
pub mod header;
mod scalar;
mod status;
mod types;

use core::ffi::{CStr, c_char};
use core::slice;

use stegun_ops::out::{self, Arg, Error, Out, Problem, Shape};
use stegun_ops::{MAX_PARAMS, Op, ops};

use status::{Status, fail, refuse};
use types::{StegunError, StegunInput, StegunOutput};

/// Converts the arguments, runs the kernel, and reports its shape or its error.
///
/// Inlined, it builds each argument in its place. Copying them would be much of a small call.
///
/// # Safety
/// Each pointer is null or valid, as the header describes.
#[inline(always)]
unsafe fn call(
    op: &Op,
    inputs: &[*const StegunInput],
    out: *mut StegunOutput,
    error: *mut StegunError,
    kernel: impl FnOnce(&[Arg], Out) -> Result<Shape, Error>,
) -> Status {
    // SAFETY: the caller's promise.
    unsafe { call_each(op, inputs, [("out", out)], error, |args, [out]| kernel(args, out)) }
}

/// [`call`] with any number of outputs, each under its name.
///
/// # Safety
/// As for [`call`].
#[inline(always)]
unsafe fn call_each<const M: usize>(
    op: &Op,
    inputs: &[*const StegunInput],
    outs: [(&'static str, *mut StegunOutput); M],
    error: *mut StegunError,
    kernel: impl FnOnce(&[Arg], [Out; M]) -> Result<Shape, Error>,
) -> Status {
    // SAFETY: the caller's promise.
    let error = unsafe { error.as_mut() };
    if inputs.len() > MAX_PARAMS {
        let problem = Problem::Count { given: inputs.len(), taken: op.params.len() };
        return refuse(error, Error { op: op.name, argument: "arguments", problem });
    }
    let mut args = [Arg::Absent; MAX_PARAMS];
    for (param, input) in inputs.iter().enumerate() {
        // SAFETY: the caller's promise.
        match unsafe { input.as_ref().map_or(Ok(Arg::Absent), |input| input.to_arg()) } {
            Ok(arg) => args[param] = arg,
            Err(flaw) => return flaw.report(error, op.name, op.params.get(param).unwrap_or(&"arguments")),
        }
    }
    let mut targets = core::array::from_fn(|_| Out::from(&mut [0u8; 0]));
    for (target, (argument, out)) in targets.iter_mut().zip(outs) {
        // SAFETY: the caller's promise.
        match unsafe { out.as_ref().map(|out| out.to_out()) } {
            Some(Ok(out)) => *target = out,
            Some(Err(flaw)) => return flaw.report(error, op.name, argument),
            None => return refuse(error, Error { op: op.name, argument, problem: Problem::Missing }),
        }
    }
    match &kernel(&args[..inputs.len()], targets) {
        Ok(shape) => {
            // SAFETY: the caller's promise, and the kernel is done with them.
            let outs = outs.iter().filter_map(|(_, out)| unsafe { out.as_mut() });
            outs.filter(|out| out.is_bounded != 0).for_each(|out| out.set_shape(shape));
            Status::Ok
        }
        Err(refusal) => refuse(error, *refusal),
    }
}

/// The one copy of [`call`] that all the ops with `N` arguments share.
///
/// # Safety
/// As for [`call`].
#[inline(never)]
unsafe fn call_plain<const N: usize>(
    op: &Op,
    inputs: [*const StegunInput; N],
    out: *mut StegunOutput,
    error: *mut StegunError,
) -> Status {
    // SAFETY: the caller's promise.
    unsafe { call(op, &inputs, out, error, |args, out| out::apply(op, args, out)) }
}

/// # Safety
/// As for [`call`].
unsafe fn call_clamp(
    op: &Op,
    inputs: [*const StegunInput; 3],
    out: *mut StegunOutput,
    error: *mut StegunError,
) -> Status {
    // SAFETY: the caller's promise.
    unsafe { call(op, &inputs, out, error, |args, out| out::clamp(args[0], args[1], args[2], out)) }
}

/// Names no op but its own, so that a program links only those that it calls.
macro_rules! entry_point {
    ($section:tt $(#[doc = $doc:literal])* clamp $params:tt $body:tt) => {
        entry_point!(@call_clamp clamp $params);
    };
    ($section:tt $(#[doc = $doc:literal])* logit $params:tt $body:tt) => {};
    (@$call:ident $name:ident($($param:ident $(: $kind:ident)?),+)) => {
        const _: () = {
            #[unsafe(export_name = concat!("stegun_", stringify!($name)))]
            unsafe extern "C" fn entry($($param: *const StegunInput,)+ out: *mut StegunOutput, error: *mut StegunError) -> Status {
                // SAFETY: the header's contract.
                unsafe { $call(&ops::$name::OP, [$($param),+], out, error) }
            }
        };
    };
    ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt $body:tt) => {
        entry_point!(@call_plain $name $params);
    };
    (($family:ident Internal $defaults:tt) $($several:tt)*) => {};
    ($section:tt $(#[doc = $doc:literal])* $name:ident($($param:ident $(: $kind:ident)?),+) -> ($($part:ident),+) $body:tt) => {
        const _: () = {
            #[unsafe(export_name = concat!("stegun_", stringify!($name)))]
            unsafe extern "C" fn entry($($param: *const StegunInput,)+ $($part: *mut StegunOutput,)+ error: *mut StegunError) -> Status {
                let (op, outs) = (&ops::$name::OP, [$((stringify!($part), $part)),+]);
                // SAFETY: the header's contract.
                unsafe { call_each(op, &[$($param),+], outs, error, |args, mut outs| out::apply_joint(op, args, &mut outs)) }
            }
        };
    };
}
stegun_ops::families!(entry_point);

#[unsafe(no_mangle)]
extern "C" fn stegun_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn stegun_logit(
    x: *const StegunInput,
    eps: *const f64,
    out: *mut StegunOutput,
    error: *mut StegunError,
) -> Status {
    let op = &ops::logit::OP;
    // SAFETY: the header's contract.
    unsafe {
        let eps = eps.as_ref().copied();
        call(op, &[x], out, error, |args, out| out::logit(args[0], eps, out))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn stegun_apply(
    name: *const c_char,
    inputs: *const *const StegunInput,
    count: usize,
    out: *mut StegunOutput,
    error: *mut StegunError,
) -> Status {
    // SAFETY: the header's contract.
    unsafe {
        let name = if name.is_null() { c"" } else { CStr::from_ptr(name) };
        let Some(op) = name.to_str().ok().and_then(stegun_ops::find_op) else {
            return fail(error.as_mut(), Status::BadArgument, format_args!("no op is named {name:?}"));
        };
        call(op, list(inputs, count), out, error, |args, out| out::apply_optional(op, args, out))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn stegun_broadcast(
    inputs: *const *const StegunInput,
    count: usize,
    out: *mut StegunOutput,
    error: *mut StegunError,
) -> Status {
    // SAFETY: the header's contract.
    unsafe {
        let (error, op) = (error.as_mut(), "broadcast");
        let Some(out) = out.as_mut() else {
            return refuse(error, Error { op, argument: "out", problem: Problem::Missing });
        };
        let args = list(inputs, count).iter().filter_map(|input| Some(input.as_ref()?.to_arg()));
        if let Some(flaw) = args.clone().find_map(Result::err) {
            return flaw.report(error, op, "inputs");
        }
        match out::broadcast(
            args.filter_map(|arg| if let Ok(Arg::Tensor(tensor)) = arg { Some(tensor) } else { None }),
        ) {
            Ok(shape) => out.set_shape(&shape),
            Err(problem) => return refuse(error, Error { op, argument: "inputs", problem }),
        }
        Status::Ok
    }
}

/// A C array, which is empty if its pointer is null.
unsafe fn list<'a, T>(first: *const T, count: usize) -> &'a [T] {
    // SAFETY: the caller's promise that there are `count` of them.
    if first.is_null() { &[] } else { unsafe { slice::from_raw_parts(first, count) } }
}

#[cfg(not(feature = "std"))]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
