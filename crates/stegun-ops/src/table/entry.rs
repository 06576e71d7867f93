//! What an entry states besides the [`Op`]. It is apart, so that a program which calls an op does not link it.

use super::Derived;
use crate::{Op, Signature};

/// An op and the facts about it.
#[derive(Debug)]
pub struct Entry {
    /// The op.
    pub op: &'static Op,
    /// The fields of its entry, or else those of its section.
    pub facts: Facts,
    /// Its derivatives, if they come from dual numbers.
    pub derived: &'static [Derived],
}

/// Who an op is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// `stegun.special` exports it.
    Special,
    /// It is public, and Python reaches it through another library's function.
    Graph,
    /// It serves other ops.
    Internal,
}

impl Visibility {
    /// That of the ops which an entry makes of its results.
    pub(super) const fn of_parts(self) -> Visibility {
        if matches!(self, Visibility::Internal) { self } else { Visibility::Graph }
    }
}

/// The fields that an entry or a section may state.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// Who the op is for.
    pub visibility: Visibility,
    /// The names of NumPy's functions that are this op, with the same arguments in the same order.
    pub numpy: &'static [&'static str],
    /// The same in `scipy.special`.
    pub scipy: &'static [&'static str],
    /// The same in `torch`, `torch.Tensor` and `torch.special`.
    pub torch: &'static [&'static str],
    /// The op and the parameter of which this op is the derivative, and so has the truth of.
    pub slope_of: Option<(&'static str, &'static str)>,
    /// Whether it may give NaN, for want of a method, where the function has a value.
    pub declines: bool,
    /// For exact loops, the parameters that stay real at a complex dtype, and "result" if that does.
    pub stays_real: &'static [&'static str],
    /// See [`Op::aliases`]. They are written with `names!`, and so are Rust's names too.
    pub aliases: &'static [&'static str],
    /// See [`Op::signature`].
    pub signature: Signature,
    /// See [`Op::bounds`].
    pub bounds: [f64; 2],
    /// See [`Op::special`].
    pub special: &'static [(&'static [f64], f64)],
}

impl Facts {
    pub(super) const fn of(visibility: Visibility) -> Facts {
        let Op { aliases, signature, bounds, special, .. } = Op::DEFAULT;
        Facts {
            visibility,
            numpy: &[],
            scipy: &[],
            torch: &[],
            slope_of: None,
            declines: false,
            stays_real: &[],
            aliases,
            signature,
            bounds,
            special,
        }
    }
}

/// Short names for the values of fields. `NAME`, the op's own, is one too.
pub(super) mod values {
    pub use super::Visibility::*;
    pub use crate::Signature::{Complex, Predicate, Same, Select};
    pub(crate) use crate::table::aliases::names;
    pub const INF: f64 = f64::INFINITY;
    pub const NAN: f64 = f64::NAN;
    /// The bounds of a one-argument function's derivative.
    pub const SLOPE_BOUNDS: [f64; 2] = [8.0, 8.0];
    /// The bounds of a routine of one argument, and of several.
    pub const UNARY_BOUNDS: [f64; 2] = [2.0, 4.0];
    pub const SEVERAL_BOUNDS: [f64; 2] = [2.0, 64.0];
    /// The bounds of a special function with a parameter, and of its derivatives.
    pub const PARAMETRIC_BOUNDS: [f64; 2] = [2.0, 32.0];
    pub const PARAMETRIC_SLOPE_BOUNDS: [f64; 2] = [8.0, 256.0];
}
