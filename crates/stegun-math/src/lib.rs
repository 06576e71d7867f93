//! The formulas of stegun, each written once over [`Lanes`].
//!
//! This crate is an implementation detail of `stegun` and `stegun-ops`, and promises no stable interface.
#![no_std]

#[macro_use]
mod lanes;
mod backend;
mod base;
mod formula;

/// The formulas, by family.
#[path = "."]
pub mod families {
    pub mod airy;
    pub mod bessel;
    pub mod complex;
    pub mod elementary;
    pub mod gamma;
    pub mod logistic;
    pub mod modified_bessel;
    pub mod normal;
    pub mod polynomial;
}

pub use backend::{Isa, Portable, Target};
pub use base::MAX_ORDER;
pub use formula::{Arguments, ComplexFormula, Formula};
pub use lanes::{Bits, Element, Lanes, Mask, Table};

/// What nearly every formula uses.
mod prelude {
    pub(crate) use crate::base::*;
    pub(crate) use crate::lanes::*;
}
