//! NVIDIA's libraries, opened at run time. Binding their few functions here leaves a program free to use any
//! other CUDA crate, with any features.

use std::ffi::OsStr;

use libloading::{Error, Library};

/// Opens a library for the life of the process.
pub(crate) fn open(name: impl AsRef<OsStr>) -> Result<&'static Library, Error> {
    // SAFETY: loading one of NVIDIA's libraries runs only its initialisers.
    unsafe { Library::new(name.as_ref()) }.map(|library| &*Box::leak(Box::new(library)))
}

/// The loader's own words, which `libloading` keeps as the error's source.
pub(crate) fn reason(error: &Error) -> String {
    std::error::Error::source(error).unwrap_or(error).to_string()
}

/// Declares a table of a library's functions. Each returns a status, which is 0 for success.
macro_rules! functions {
    ($table:ident { $($name:ident($($parameter:ty),*);)* }) => {
        #[allow(non_snake_case)]
        #[derive(Debug)]
        struct $table {
            $($name: unsafe extern "C" fn($($parameter),*) -> std::ffi::c_int,)*
        }

        impl $table {
            fn of(library: &'static libloading::Library) -> Result<Self, libloading::Error> {
                // SAFETY: the signatures are those of NVIDIA's headers, and the library is never closed.
                unsafe { Ok($table { $($name: *library.get(stringify!($name))?,)* }) }
            }
        }
    };
}

pub(crate) use functions;
