//! The formulas of stegun.
#![no_std]

mod isa;

pub use isa::Isa;
