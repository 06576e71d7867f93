//! Logistic and entropy functions, `sinc` and Lambert's W.

mod coefficients;
mod entropy;
mod exponential;
mod lambert;
mod sigmoid;
mod sinc;

pub use entropy::*;
pub use exponential::*;
pub use lambert::*;
pub use sigmoid::*;
pub use sinc::*;
