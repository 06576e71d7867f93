//! The numerical base that the families share.

mod coefficients;
mod exponential;
mod fitted;
mod logarithm;
mod order;
mod trigonometric;
mod two;

pub(crate) use coefficients::{HALF_PI, LN_2, PI};
pub(crate) use exponential::*;
pub(crate) use fitted::*;
pub(crate) use logarithm::*;
pub use order::MAX_ORDER;
pub(crate) use order::is_order;
pub(crate) use trigonometric::*;
pub(crate) use two::*;

pub(crate) const INF: f64 = f64::INFINITY;
pub(crate) const NAN: f64 = f64::NAN;
