//! A handler for XLA's foreign function interface. A call's attribute is an `op`'s name, or a `program`'s bytes.

mod abi;
mod calls;
mod subnormals;

use std::ffi::{CString, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{NonNull, null_mut};
use std::str::from_utf8;

use calls::{Array, Outcome};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use smallvec::SmallVec;
use stegun_graph::Type;
use subnormals::Subnormals;

/// # Safety
/// `data` has `count` items, or is anything if there are none.
unsafe fn items<'a, T>(data: *const T, count: i64) -> &'a [T] {
    // SAFETY: the caller's promise.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(data, count as usize) } }
}

/// # Safety
/// The list is XLA's.
unsafe fn arrays(list: &abi::Buffers) -> Outcome<SmallVec<[Array; 4]>> {
    // SAFETY: XLA's lists point to live buffers, each with a length for every axis.
    unsafe {
        let array = |&buffer: &*const abi::Buffer| {
            let buffer = &*buffer;
            let dtype = buffer.dtype().ok_or("a buffer has a dtype that is not supported")?;
            let shape = items(buffer.lengths, buffer.rank).iter().map(|&length| length as usize).collect();
            Ok(Array { data: buffer.data, value_type: Type { dtype, shape } })
        };
        items(list.buffers, list.count).iter().map(array).collect()
    }
}

/// # Safety
/// The frame is XLA's, for a call with row-major buffers and no aliased output.
unsafe fn execute(frame: &abi::CallFrame) -> Outcome {
    // SAFETY: the caller's promise. An attribute's kind names its struct.
    unsafe {
        let (inputs, outputs) = (arrays(&frame.arguments)?, arrays(&frame.results)?);
        let attributes = &frame.attributes;
        if items(attributes.kinds, attributes.count) != [abi::STRING_ATTRIBUTE] {
            return Err("a call has one attribute, which is a string".into());
        }
        let [name, value] = [&**attributes.names, &*(*attributes.values).cast::<abi::Bytes>()];
        let [name, value] = [name, value].map(|bytes| items(bytes.data, bytes.length as i64));
        match name {
            b"op" => calls::run_op(from_utf8(value)?, &inputs, &outputs),
            _ => calls::run_program(value, &inputs, &outputs),
        }
    }
}

/// Gives null, or an error.
unsafe extern "C" fn handler(frame: *const abi::CallFrame) -> *mut c_void {
    // SAFETY: XLA passes a frame that lives through the call, and an extension's kind names its struct.
    unsafe {
        let frame = &*frame;
        if frame.header.extension.as_ref().is_some_and(|it| it.kind == abi::METADATA_EXTENSION) {
            let metadata = &mut *(*frame.header.extension.cast::<abi::MetadataExtension>()).metadata;
            (metadata.version, metadata.traits) = (abi::Version::beside(frame.api.as_ref()), 0);
            return null_mut();
        }
        let _mode = Subnormals::keep();
        let message = match catch_unwind(AssertUnwindSafe(|| execute(frame))) {
            Ok(Ok(())) => return null_mut(),
            Ok(Err(error)) => error.to_string(),
            Err(_) => "a kernel panicked".into(),
        };
        let message = CString::new(format!("stegun: {message}")).unwrap_or_default();
        let header = abi::Header::of::<abi::NewError>();
        ((*frame.api).create_error)(&mut abi::NewError {
            header,
            message: message.as_ptr(),
            code: abi::UNKNOWN_ERROR,
        })
    }
}

/// The handler, for `jax.ffi.register_ffi_target`.
#[pyfunction]
fn xla_handler(py: Python<'_>) -> PyResult<Bound<'_, PyCapsule>> {
    // SAFETY: a function is not null, and outlives the capsule.
    unsafe {
        let function = NonNull::new_unchecked(handler as *mut c_void);
        PyCapsule::new_with_pointer(py, function, c"xla._CUSTOM_CALL_TARGET")
    }
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(xla_handler, module)?)
}
