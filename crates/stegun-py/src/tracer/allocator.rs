//! A NumPy allocator (NEP 49) over the executor's memory, which keeps large blocks for the next call.

use std::ffi::c_void;
use std::ptr::{self, NonNull};

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyCapsule;
use stegun::executor::{CACHE_LINE, Memory};

use crate::numpy_api::Api;

/// What the cache line before an array's data holds.
struct Header {
    bytes: usize,
    _memory: Memory,
}

extern "C" fn malloc(_: *mut c_void, bytes: usize) -> *mut u8 {
    let Ok(mut memory) = Memory::new(bytes.saturating_add(CACHE_LINE)) else { return ptr::null_mut() };
    let start = memory.data();
    // SAFETY: the memory is aligned, and its first cache line has room for a header.
    unsafe {
        start.cast::<Header>().write(Header { bytes, _memory: memory });
        start.add(CACHE_LINE)
    }
}

extern "C" fn calloc(context: *mut c_void, count: usize, size: usize) -> *mut u8 {
    let data = malloc(context, count.saturating_mul(size));
    if !data.is_null() {
        // SAFETY: that many bytes were allocated.
        unsafe { data.write_bytes(0, count * size) };
    }
    data
}

/// # Safety
/// `old` is null or came from [`malloc`].
unsafe extern "C" fn realloc(context: *mut c_void, old: *mut u8, bytes: usize) -> *mut u8 {
    let new = malloc(context, bytes);
    if !new.is_null() && !old.is_null() {
        // SAFETY: the caller's promise.
        unsafe {
            old.copy_to_nonoverlapping(new, bytes.min((*old.sub(CACHE_LINE).cast::<Header>()).bytes));
            free(context, old, 0);
        }
    }
    new
}

/// # Safety
/// `data` is null or came from [`malloc`].
unsafe extern "C" fn free(_: *mut c_void, data: *mut u8, _: usize) {
    if !data.is_null() {
        // SAFETY: the caller's promise. The header is moved out of the memory that it owns before it is dropped.
        drop(unsafe { data.sub(CACHE_LINE).cast::<Header>().read() });
    }
}

/// NumPy's `PyDataMem_Handler`.
#[repr(C)]
struct Handler {
    name: [u8; 127],
    version: u8,
    context: usize,
    malloc: extern "C" fn(*mut c_void, usize) -> *mut u8,
    calloc: extern "C" fn(*mut c_void, usize, usize) -> *mut u8,
    realloc: unsafe extern "C" fn(*mut c_void, *mut u8, usize) -> *mut u8,
    free: unsafe extern "C" fn(*mut c_void, *mut u8, usize),
}

static HANDLER: Handler = {
    let mut name = [0; 127];
    name.split_at_mut(6).0.copy_from_slice(b"stegun");
    Handler { name, version: 1, context: 0, malloc, calloc, realloc, free }
};

/// Runs `allocate` with this as NumPy's allocator. An array remembers the one that must free it.
pub(super) fn with_kept_memory<T>(py: Python<'_>, allocate: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    static OURS: PyOnceLock<Py<PyCapsule>> = PyOnceLock::new();
    let ours = OURS.get_or_try_init(py, || {
        // SAFETY: the handler is static.
        unsafe { PyCapsule::new_with_pointer(py, NonNull::from(&HANDLER).cast(), c"mem_handler") }
            .map(Bound::unbind)
    })?;
    let set_allocator = Api::get(py)?.set_allocator;
    // SAFETY: each call gets a handler's capsule, and returns a new reference to the one before, or null.
    let swap = |handler| unsafe { Bound::from_owned_ptr_or_err(py, set_allocator(handler)) };
    let theirs = swap(ours.as_ptr())?;
    let result = allocate();
    swap(theirs.as_ptr())?;
    result
}
