//! Bessel functions of orders 0 and 1 (DLMF 10.2), and the spherical j₀.

mod coefficients;
mod cylindrical;
mod spherical;

pub use cylindrical::*;
pub use spherical::*;
