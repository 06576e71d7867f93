//! The numerical base that the families share.

mod coefficients;
mod exponential;
mod fitted;
mod logarithm;
mod order;
mod trigonometric;
mod two;

pub use coefficients::{HALF_PI, LN_2, PI};
pub use exponential::*;
pub use fitted::*;
pub use logarithm::*;
pub use order::MAX_ORDER;
pub use order::is_order;
pub use trigonometric::*;
pub use two::*;

pub const INF: f64 = f64::INFINITY;
pub const NAN: f64 = f64::NAN;
