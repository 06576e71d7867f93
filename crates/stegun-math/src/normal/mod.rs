//! Error functions and the normal distribution.

mod coefficients;
mod error;
mod gaussian;
mod inverse;

pub use error::*;
pub use gaussian::*;
pub use inverse::*;
