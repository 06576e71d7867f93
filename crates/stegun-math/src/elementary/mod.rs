//! NumPy's elementary functions.

mod circular;
mod coefficients;
mod hyperbolic;
mod inverse_circular;
mod partials;
mod powers;

pub use circular::*;
pub use hyperbolic::*;
pub use inverse_circular::*;
pub use partials::*;
pub use powers::*;
