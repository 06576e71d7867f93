//! The gamma and beta functions, and the distributions built on them.
//!
//! This crate is an implementation detail of `stegun-ops`, and promises no stable interface.
#![no_std]
#![forbid(unsafe_code)]

mod coefficients;
pub mod complex;
pub mod distributions;
pub mod incomplete;
pub mod quotients;
pub mod riemann;
mod rising;
mod weight;
