//! Hypergeometric functions and orthogonal polynomials.
//!
//! This crate is an implementation detail of `stegun-ops`, and promises no stable interface.
#![no_std]
#![forbid(unsafe_code)]

#[macro_use]
mod estimate;
mod argument;
mod frobenius;
mod gauss;
mod kummer;
mod laplace;
mod legendre;
mod limit;
mod orthogonal;
mod recurrence;
mod series;
mod taylor;
mod tricomi;

pub mod complex;
pub mod real;
