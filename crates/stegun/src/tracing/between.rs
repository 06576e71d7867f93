//! Lowering an element-wise op: into its operands' table, into a sum, or between two values into some of each.

use stegun_circuit::Step;
use stegun_graph::tracing::{Builder, Operand};
use stegun_ops::{DType, Op, ops};

use super::values::{Fault, Lowered, Lowering, Value, joined};

impl Lowering {
    /// Whether its node has the label, or would have.
    pub(super) fn is_encrypted(&self, value: &Value) -> bool {
        let roots = value.sources.iter().flatten().map(|source| source.0 as usize);
        value.node.into_iter().chain(roots).any(|node| self.draft.node(node).is_encrypted)
    }

    /// The op on exact integers, bools and floats.
    pub(super) fn apply(&mut self, op: &'static Op, operands: &[Value]) -> Lowered {
        // A bare constant would be narrowed, and what is computed from it might wrap.
        let typed = |it: &Value| {
            Operand::Value(if it.expr.dtype().is_integer() { it.expr.variable() } else { it.expr.clone() })
        };
        let expr = Builder::new().apply(op.name, &operands.iter().map(typed).collect::<Vec<_>>())?;
        let shape = expr.shape().to_vec();
        self.draft.reserve(Some(expr.size()))?;
        let mut spread =
            |it: &Value| if it.shape().is_empty() { Ok(it.clone()) } else { self.broadcast(it, &shape) };
        let operands = operands.iter().map(&mut spread).collect::<Lowered<Vec<_>>>()?;
        let source = |index: usize| {
            operands.iter().map(|it| it.sources[index % it.sources.len()]).try_fold(None, joined)
        };
        let has_float = expr.dtype().is_float() || operands.iter().any(|it| it.expr.dtype().is_float());
        match (0..expr.size()).map(source).collect() {
            Ok(sources) => {
                let mut value = Value { dtype: Some(expr.dtype()), expr, sources, node: None };
                if !has_float && !value.is_known() && operands.iter().all(Value::is_linear) {
                    value.node = self.linear(op, &operands, &shape)?.and_then(|it| it.node);
                }
                Ok(value)
            }
            Err(roots) if has_float => Err(self.two_sources(roots)),
            Err(_) => Ok(self.between(op, &operands, &shape)?.as_dtype(expr.dtype())),
        }
    }

    /// The op as a root, if it takes no table.
    fn linear(&mut self, op: &Op, operands: &[Value], shape: &[usize]) -> Lowered<Option<Value>> {
        let zero = Value::integer(0);
        let (step, pair) = match (op.name, operands) {
            ("add", [a, b]) => (Step::Add, [a, b]),
            ("subtract", [a, b]) => (Step::Sub, [a, b]),
            ("multiply", [a, b]) if !(self.is_encrypted(a) && self.is_encrypted(b)) => (Step::Mul, [a, b]),
            ("negative", [a]) => (Step::Sub, [&zero, a]),
            ("positive", [a]) => (Step::Add, [&zero, a]),
            _ => return Ok(None),
        };
        self.push(step, &pair, shape).map(Some)
    }

    /// An op on integers with different sources.
    fn between(&mut self, op: &'static Op, operands: &[Value], shape: &[usize]) -> Lowered {
        let is_logical =
            op.name.starts_with("logical_") || operands.iter().all(|it| it.expr.dtype() == DType::Bool);
        let as_integer = |(index, it): (usize, &Value)| {
            let is_flag = (is_logical || !op.promotes(index)) && it.expr.dtype() != DType::Bool;
            let flag = is_flag.then(|| self.apply(&ops::not_equal::OP, &[it.clone(), Value::integer(0)]));
            Ok(flag.transpose()?.as_ref().unwrap_or(it).as_dtype(DType::I64))
        };
        let operands = &operands.iter().enumerate().map(as_integer).collect::<Lowered<Vec<_>>>()?[..];
        if let Some(root) = self.linear(op, operands, shape)? {
            return Ok(root);
        }
        let number = Value::integer;
        macro_rules! of {
            ($op:ident $(, $operand:expr)+) => {{
                let operands = [$($operand.clone()),+];
                self.apply(&ops::$op::OP, &operands)?
            }};
        }
        Ok(match (op.name, operands) {
            // ab is ⌊(a + b)²/4⌋ - ⌊(a - b)²/4⌋, since the two squares have one remainder.
            ("multiply", [a, b]) => {
                let (sum, gap) = (of!(add, a, b), of!(subtract, a, b));
                of!(
                    subtract,
                    of!(floor_divide, of!(square, sum), number(4)),
                    of!(floor_divide, of!(square, gap), number(4))
                )
            }
            ("logical_and" | "bitwise_and", [a, b]) if is_logical => of!(equal, of!(add, a, b), number(2)),
            ("logical_or" | "bitwise_or", [a, b]) if is_logical => of!(greater, of!(add, a, b), number(0)),
            ("logical_xor" | "bitwise_xor", [a, b]) if is_logical => of!(equal, of!(add, a, b), number(1)),
            ("equal" | "not_equal" | "less" | "less_equal" | "greater" | "greater_equal", [a, b]) => {
                let gap = of!(subtract, a, b);
                self.apply(op, &[gap, number(0)])?
            }
            ("minimum" | "maximum" | "fmin" | "fmax", [a, b]) => {
                let gap = of!(subtract, a, b);
                of!(add, b, self.apply(op, &[gap, number(0)])?)
            }
            ("clamp", [x, low, high]) => of!(minimum, of!(maximum, x, low), high),
            ("select", [condition, a, b]) => of!(add, b, of!(multiply, condition, of!(subtract, a, b))),
            // Any other op reads both operands back from one wider integer.
            (_, [a, b]) => {
                let (high, low) = (self.node(a)?, self.node(b)?);
                let range = self.draft.node(low).range;
                let base = i64::try_from(range.width()).ok().and_then(|width| width.checked_add(1));
                let base =
                    number(base.ok_or_else(|| Fault::Unsupported("its operands are too wide".into()))?);
                let least = number(range.low);
                let packed =
                    of!(add, of!(multiply, self.root(high)?, base), of!(subtract, self.root(low)?, least));
                let pair = [of!(floor_divide, packed, base), of!(add, of!(remainder, packed, base), least)];
                self.apply(op, &pair)?
            }
            _ => {
                return Err(Fault::Unsupported(
                    "it has more than two operands that are not known yet".into(),
                ));
            }
        })
    }
}
