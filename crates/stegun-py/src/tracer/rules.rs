//! What a NumPy or SciPy function does at given dtypes: which op, and the casts around it.
//!
//! Python's side of the trace finds that out from the function itself, once for each combination.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyTuple};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use stegun_graph::{Expr, GraphError};
use stegun_ops::{DType, MAX_PARAMS, Op};

use super::arrays::{descriptor, parse_dtype};
use super::locked::Locked;
use crate::table;

/// An argument of a captured function. Python's numbers have no dtype of their own.
pub(super) enum Argument {
    Node(Expr),
    Float(f64),
    /// A node that stands for a Python float.
    Weak(Expr),
    Integer(i64),
}

pub(super) type Arguments = SmallVec<[Argument; MAX_PARAMS]>;

pub(super) struct Rule {
    op: &'static Op,
    operands: Vec<DType>,
    result: DType,
    /// Says whether the arguments lie in the op's domain, where their dtypes do not settle that.
    pub guard: Option<Py<PyAny>>,
    /// Kept alive, since its address is the key.
    _function: Py<PyAny>,
}

/// Rules are few, and are kept for good.
static RULES: Locked<FxHashMap<(usize, u64), &'static Rule>> =
    Locked::new(FxHashMap::with_hasher(FxBuildHasher));

impl Rule {
    /// The rule for these arguments, or `None` if the graph cannot do what the function does.
    pub fn find(
        trace: &Bound<'_, PyAny>,
        function: &Bound<'_, PyAny>,
        arguments: &[Argument],
    ) -> PyResult<Option<&'static Rule>> {
        let py = trace.py();
        let code = |argument: &Argument| match argument {
            Argument::Float(_) | Argument::Weak(_) => 1,
            Argument::Integer(_) => 2,
            Argument::Node(node) => 3 + node.dtype() as u64,
        };
        let key =
            (function.as_ptr().addr(), arguments.iter().fold(0, |key, argument| key << 8 | code(argument)));
        // SAFETY: the thread is attached, and this is only a lookup.
        if let Some(rule) = unsafe { RULES.with(|rules| rules.get(&key).copied()) } {
            return Ok(Some(rule));
        }

        let types = arguments.iter().map(|argument| match argument {
            Argument::Float(_) | Argument::Weak(_) => Ok(py.get_type::<PyFloat>().into_any()),
            Argument::Integer(_) => Ok(py.get_type::<PyInt>().into_any()),
            Argument::Node(node) => Ok(descriptor(py, node.dtype())?.clone().into_any()),
        });
        let types = PyTuple::new(py, types.collect::<PyResult<Vec<_>>>()?)?;
        let answer = trace.call_method1(intern!(py, "rule"), (function, types))?;
        type Answer<'py> = (String, Vec<Bound<'py, PyAny>>, Bound<'py, PyAny>, Option<Py<PyAny>>);
        let Some((name, operands, result, guard)) = answer.extract::<Option<Answer>>()? else {
            return Ok(None);
        };
        let (Ok(operands), Ok(result)) = (operands.iter().map(parse_dtype).collect(), parse_dtype(&result))
        else {
            return Ok(None);
        };
        let rule =
            Rule { op: table::find(&name)?, operands, result, guard, _function: function.clone().unbind() };
        let rule = &*Box::leak(Box::new(rule));
        // SAFETY: as above.
        unsafe { RULES.with(|rules| rules.insert(key, rule)) };
        Ok(Some(rule))
    }

    /// The node of the call, or `None` for an integer that its operand's dtype cannot hold.
    pub fn build(&self, arguments: Arguments) -> Result<Option<Expr>, GraphError> {
        let mut operands = SmallVec::<[Expr; MAX_PARAMS]>::new();
        for (argument, &dtype) in arguments.into_iter().zip(&self.operands) {
            operands.push(match argument {
                Argument::Node(node) if node.dtype() == dtype => node,
                Argument::Node(node) | Argument::Weak(node) => node.cast(dtype),
                Argument::Float(value) => Expr::scalar(value, dtype),
                Argument::Integer(value) if !holds(dtype, value) => return Ok(None),
                Argument::Integer(value) if dtype.is_float() => Expr::scalar(value as f64, dtype),
                Argument::Integer(value) => Expr::integer(value, dtype),
            });
        }
        let node = Expr::apply_cheaply(self.op, operands)?;
        Ok(Some(if node.dtype() == self.result { node } else { node.cast(self.result) }))
    }
}

fn holds(dtype: DType, value: i64) -> bool {
    let bits = 8 * dtype.size() as u32;
    let range =
        if dtype.is_signed() { -(1i128 << (bits - 1))..1 << (bits - 1) } else { 0..1 << bits.min(64) };
    !dtype.is_integer() || range.contains(&value.into())
}
