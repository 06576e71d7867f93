//! The leading fields of the structs in XLA's `ffi/api/c_api.h`. Within a major version, XLA only appends to them.

use std::ffi::{c_char, c_int, c_void};

use stegun_ops::DType;

pub(super) const METADATA_EXTENSION: c_int = 1;
pub(super) const STRING_ATTRIBUTE: c_int = 4;
pub(super) const UNKNOWN_ERROR: c_int = 2;

#[repr(C)]
pub(super) struct Header {
    pub size: usize,
    pub extension: *mut Extension,
}

impl Header {
    pub fn of<T>() -> Header {
        Header { size: size_of::<T>(), extension: std::ptr::null_mut() }
    }
}

#[repr(C)]
pub(super) struct Extension {
    size: usize,
    pub kind: c_int,
    next: *mut Extension,
}

#[repr(C)]
pub(super) struct MetadataExtension {
    base: Extension,
    pub metadata: *mut Metadata,
}

#[repr(C)]
pub(super) struct Metadata {
    size: usize,
    pub version: Version,
    pub traits: u32,
}

#[repr(C)]
pub(super) struct Version {
    header: Header,
    major: c_int,
    minor: c_int,
}

impl Version {
    /// What a handler says that it was built for. These fields are in every minor version, so it is XLA's own.
    /// Only version 0.1 asks without showing its API.
    pub fn beside(api: Option<&Api>) -> Version {
        Version { header: Header::of::<Version>(), major: 0, minor: api.map_or(1, |api| api.version.minor) }
    }
}

#[repr(C)]
pub(super) struct Api {
    header: Header,
    version: Version,
    internal: *const c_void,
    pub create_error: unsafe extern "C" fn(*mut NewError) -> *mut c_void,
}

#[repr(C)]
pub(super) struct NewError {
    pub header: Header,
    pub message: *const c_char,
    pub code: c_int,
}

#[repr(C)]
pub(super) struct CallFrame {
    pub header: Header,
    pub api: *const Api,
    context: *mut c_void,
    stage: c_int,
    pub arguments: Buffers,
    pub results: Buffers,
    pub attributes: Attributes,
}

#[repr(C)]
pub(super) struct Buffers {
    header: Header,
    pub count: i64,
    kinds: *const c_int,
    pub buffers: *const *const Buffer,
}

#[repr(C)]
pub(super) struct Buffer {
    header: Header,
    dtype: c_int,
    pub data: *mut u8,
    pub rank: i64,
    pub lengths: *const i64,
}

impl Buffer {
    pub fn dtype(&self) -> Option<DType> {
        use DType::*;
        match self.dtype {
            code @ 1..=12 => {
                Some([Bool, I8, I16, I32, I64, U8, U16, U32, U64, F16, F32, F64][code as usize - 1])
            }
            15 => Some(C64),
            16 => Some(BF16),
            18 => Some(C128),
            _ => None,
        }
    }
}

#[repr(C)]
pub(super) struct Attributes {
    header: Header,
    pub count: i64,
    pub kinds: *const c_int,
    pub names: *const *const Bytes,
    pub values: *const *const c_void,
}

#[repr(C)]
pub(super) struct Bytes {
    pub data: *const u8,
    pub length: usize,
}
