//! The formulas of stegun, each written once over [`Lanes`].
//!
//! This crate is an implementation detail of `stegun` and `stegun-ops`, and promises no stable interface.
#![no_std]

#[cfg(feature = "std")]
extern crate std;

#[macro_use]
mod lanes;
#[macro_use]
mod level;
mod backend;
mod base;
mod field;
mod formula;
#[cfg(feature = "std")]
pub mod interrupt;
pub mod routine;

/// The formulas, by family.
#[path = "."]
pub mod families {
    pub mod airy;
    pub mod bessel;
    pub mod elementary;
    pub mod gamma;
    pub mod logistic;
    pub mod modified_bessel;
    pub mod normal;
    pub mod polynomial;
}

pub use backend::{Isa, Native, Portable, Target};
pub use base::MAX_ORDER;
#[doc(hidden)]
pub use fearless_simd;
pub use formula::{Arguments, Formula};
pub use lanes::{Bits, Bundle, Element, Lanes, Mask, Table};
pub use level::SimdLevel;

/// See `interrupt`. Without `std`, nothing interrupts.
#[inline(always)]
pub fn is_interrupted() -> bool {
    #[cfg(feature = "std")]
    return interrupt::is_interrupted();
    #[cfg(not(feature = "std"))]
    false
}

/// What nearly every formula uses.
pub mod prelude {
    pub use crate::base::*;
    pub use crate::lanes::*;
}

/// What a formula over [`numbers::Field`] uses.
pub mod numbers {
    pub use crate::field::*;
    pub use crate::prelude::*;
    pub use crate::{bundle, outlined, patch, region, repeat, routines};
}
