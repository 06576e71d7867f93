//! Elementary functions of a complex argument, and SciPy's conveniences.
//!
//! This crate is an implementation detail of `stegun-ops`, and promises no stable interface.
#![no_std]
#![forbid(unsafe_code)]

pub mod complex;
pub mod conveniences;
