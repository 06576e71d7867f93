//! Cheaper ways to apply an op to a known scalar.

use smallvec::SmallVec;
use stegun_ops::{MAX_PARAMS, Op, ops};

use crate::functions::{equal, multiply, power, reciprocal, select, sqrt, square};
use crate::{Expr, GraphError, Primitive};

impl Expr {
    /// [`Expr::apply`], but with small powers and exact quotients made of cheaper ops.
    #[doc(hidden)]
    pub fn apply_cheaply(
        op: &'static Op,
        operands: SmallVec<[Expr; MAX_PARAMS]>,
    ) -> Result<Expr, GraphError> {
        let shortcut = match &operands[..] {
            [x] if op.name == ops::square::OP.name => radicand(x),
            [x, y] if op.name == ops::multiply::OP.name && x.id() == y.id() => radicand(x),
            [x, y] if x.dtype() != y.dtype() || !x.dtype().is_float() => None,
            [x, y] if op.name == ops::power::OP.name => match y.as_f64() {
                Some(y) => small_power(x, y),
                None if is_symbolic_number(y) => Some(any_power(x, y)),
                None => None,
            },
            [x, y] if op.name == ops::divide::OP.name => y.as_f64().and_then(|y| exact_quotient(x, y)),
            _ => None,
        };
        shortcut.map_or_else(|| Expr::apply(op, operands), Ok)
    }

    /// Whether [`Expr::apply_cheaply`] may build other nodes when this is the op's second operand.
    #[doc(hidden)]
    #[inline]
    pub fn has_shortcut(op: &Op, operand: impl FnOnce() -> f64) -> bool {
        match op.name {
            name if name == ops::power::OP.name => SMALL_POWERS.contains(&operand()),
            name => name == ops::divide::OP.name && has_exact_reciprocal(operand()),
        }
    }
}

const SMALL_POWERS: [f64; 5] = [-1.0, 0.5, 2.0, 3.0, 4.0];

/// The powers that stay within 2 ULP when written with other ops. NumPy too takes `sqrt` for 1/2.
fn small_power(base: &Expr, exponent: f64) -> Option<Expr> {
    let x = SMALL_POWERS.contains(&exponent).then(|| base.cast(base.dtype().widened()))?;
    let power = match exponent {
        -1.0 => reciprocal(x),
        0.5 => sqrt(x),
        2.0 => radicand(&x).unwrap_or_else(|| square(x)),
        3.0 => square(&x) * x,
        4.0 => square(square(x)),
        _ => return None,
    };
    Some(power.cast(base.dtype()))
}

/// The square of a norm that varies. The root is given a slope of 0 at 0, but its square is smooth.
fn radicand(norm: &Expr) -> Option<Expr> {
    fn operands<'a>(node: &'a Expr, op: &Op) -> Option<&'a [Expr]> {
        matches!(node.primitive()?, Primitive::Apply(it) if it.0 == op).then(|| node.operands())
    }
    let is_cast = norm.varies() && matches!(norm.primitive()?, Primitive::Cast(_));
    let [is_zero, zero, root] = operands(if is_cast { &norm.operands()[0] } else { norm }, &ops::select::OP)?
    else {
        return None;
    };
    let ([tested, bound], [squares]) = (operands(is_zero, &ops::equal::OP)?, operands(root, &ops::sqrt::OP)?)
    else {
        return None;
    };
    let is_sum = norm.varies() && matches!(squares.primitive()?, Primitive::Reduce(_));
    let is_guard = tested.id() == squares.id() && [zero, bound].map(Expr::as_f64) == [Some(0.0); 2];
    (is_sum && is_guard)
        .then(|| select(crate::functions::less(squares, 0.0), f64::NAN, squares).cast(norm.dtype()))
}

/// Whether a node is one number that a replay reads from its arguments, and that tracing would have known.
fn is_symbolic_number(mut node: &Expr) -> bool {
    let is_number = node.is_symbolic() && !node.varies() && node.shape().is_empty();
    while let (true, Some(Primitive::Cast(_) | Primitive::View(_))) = (is_number, node.primitive()) {
        node = &node.operands()[0];
    }
    is_number && node.primitive().is_none()
}

/// The bits that each exponent would get if it were known.
fn any_power(base: &Expr, exponent: &Expr) -> Expr {
    let pick = |other, known| small_power(base, known).map(|it| select(equal(exponent, known), it, other));
    SMALL_POWERS.into_iter().try_fold(power(base, exponent), pick).expect("each is a small power")
}

/// The reciprocal of a modest power of two is exact in every float type, so the product has the same bits.
fn has_exact_reciprocal(divisor: f64) -> bool {
    divisor.to_bits() << 12 == 0 && (0.001..2000.0).contains(&divisor.abs())
}

fn exact_quotient(x: &Expr, divisor: f64) -> Option<Expr> {
    has_exact_reciprocal(divisor).then(|| multiply(x, 1.0 / divisor))
}
