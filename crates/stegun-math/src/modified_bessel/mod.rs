//! Modified Bessel functions of orders 0 and 1 (DLMF 10.25). The scaled functions are the ones fitted.

mod coefficients;
mod curvature;
mod far;
mod first_kind;
mod kaiser;
mod second_kind;

pub use curvature::*;
pub use first_kind::*;
pub use kaiser::*;
pub use second_kind::*;
