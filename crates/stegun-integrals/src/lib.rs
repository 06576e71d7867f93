//! Elliptic, exponential and Fresnel integrals, and the Faddeeva function.
//!
//! This crate is an implementation detail of `stegun-ops`, and promises no stable interface.
#![no_std]
#![forbid(unsafe_code)]

pub mod elliptic;
pub mod error;
pub mod exponential;
mod lift;
