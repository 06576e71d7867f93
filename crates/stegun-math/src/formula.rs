//! A formula as a type, so that one driver can run any of them on any lanes.

use crate::Lanes;

/// A real function with `M` results.
pub trait Formula<const M: usize> {
    /// Takes each argument in turn, and gives the results.
    fn eval<L: Lanes>(arguments: &mut impl Arguments<L>) -> [L; M];
}

/// The arguments of a [`Formula`], in order.
pub trait Arguments<L: Lanes> {
    /// The next argument.
    fn real(&mut self) -> L;
    /// The next argument, which is a degree or order and so is f64 at every width.
    fn order(&mut self) -> L::Wide;
}
