//! Bessel functions of any order, and their relatives.
//!
//! This crate is an implementation detail of `stegun-ops`, and promises no stable interface.
#![no_std]
#![forbid(unsafe_code)]
#![allow(clippy::redundant_closure, reason = "only a closure can be marked to be inlined")]

pub mod airy;
pub mod complex;
mod methods;
pub mod real;
pub mod struve;
