//! Cheaper ways to apply an op to a known scalar.

use smallvec::SmallVec;
use stegun_ops::{MAX_PARAMS, Op, ops};

use crate::functions::{multiply, reciprocal, sqrt, square};
use crate::{Expr, GraphError};

impl Expr {
    /// [`Expr::apply`], but with small powers and exact quotients made of cheaper ops.
    #[doc(hidden)]
    pub fn apply_cheaply(
        op: &'static Op,
        operands: SmallVec<[Expr; MAX_PARAMS]>,
    ) -> Result<Expr, GraphError> {
        let shortcut = match &operands[..] {
            [x, y] if x.dtype() != y.dtype() || !x.dtype().is_float() => None,
            [x, y] if op.name == ops::power::OP.name => y.as_f64().and_then(|y| small_power(x, y)),
            [x, y] if op.name == ops::divide::OP.name => y.as_f64().and_then(|y| exact_quotient(x, y)),
            _ => None,
        };
        shortcut.map_or_else(|| Expr::apply(op, operands), Ok)
    }
}

/// The powers that stay within 2 ULP when written with other ops. NumPy too takes `sqrt` for 1/2.
fn small_power(base: &Expr, exponent: f64) -> Option<Expr> {
    let x = base.cast(base.dtype().widened());
    let power = match exponent {
        -1.0 => reciprocal(x),
        0.5 => sqrt(x),
        2.0 => square(x),
        3.0 => square(&x) * x,
        4.0 => square(square(x)),
        _ => return None,
    };
    Some(power.cast(base.dtype()))
}

/// The reciprocal of a modest power of two is exact in every float type, so the product has the same bits.
fn exact_quotient(x: &Expr, divisor: f64) -> Option<Expr> {
    let is_power_of_two = divisor.to_bits() << 12 == 0;
    (is_power_of_two && (0.001..2000.0).contains(&divisor.abs())).then(|| multiply(x, 1.0 / divisor))
}
