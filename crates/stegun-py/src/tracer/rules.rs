//! What a NumPy or SciPy function does at given dtypes: which op, and the casts around it.
//!
//! Python's side of the trace finds that out from the function itself, once for each combination.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyTuple};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use stegun_graph::{Expr, GraphError, Kind, ScalarBits};
use stegun_ops::{DType, MAX_PARAMS, Op};

use super::arrays::{descriptor, parse_dtype};
use super::locked::Locked;
use super::tape::Noted;
use crate::table;

/// An argument of a captured function. Python's numbers have no dtype of their own.
pub(super) enum Argument {
    Node(Expr),
    Float(f64),
    /// A node that stands for a Python float.
    Weak(Expr),
    Integer(i64),
    /// A result that is still on the tape.
    Noted(Noted),
}

pub(super) type Arguments = SmallVec<[Argument; MAX_PARAMS]>;

pub(super) struct Rule {
    op: &'static Op,
    operands: Vec<DType>,
    pub result: DType,
    /// Whether it has built a node, and so will for any operands that broadcast.
    is_proven: AtomicBool,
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
    #[inline]
    pub fn find(
        trace: &Bound<'_, PyAny>,
        function: &Bound<'_, PyAny>,
        arguments: &[Argument],
    ) -> PyResult<Option<&'static Rule>> {
        let code = |argument: &Argument| match argument {
            Argument::Float(_) | Argument::Weak(_) => 1,
            Argument::Integer(_) => 2,
            Argument::Node(node) => 3 + node.dtype() as u64,
            Argument::Noted(result) => 3 + result.dtype as u64,
        };
        let key =
            (function.as_ptr().addr(), arguments.iter().fold(0, |key, argument| key << 8 | code(argument)));
        // SAFETY: the thread is attached, and this is only a lookup.
        let known = unsafe { RULES.with(|rules| rules.get(&key).copied()) };
        if known.is_some() { Ok(known) } else { Rule::ask(trace, function, arguments, key) }
    }

    #[cold]
    fn ask(
        trace: &Bound<'_, PyAny>,
        function: &Bound<'_, PyAny>,
        arguments: &[Argument],
        key: (usize, u64),
    ) -> PyResult<Option<&'static Rule>> {
        let py = trace.py();
        let types = arguments.iter().map(|argument| match argument {
            Argument::Float(_) | Argument::Weak(_) => Ok(py.get_type::<PyFloat>().into_any()),
            Argument::Integer(_) => Ok(py.get_type::<PyInt>().into_any()),
            Argument::Node(node) => Ok(descriptor(py, node.dtype())?.clone().into_any()),
            Argument::Noted(result) => Ok(descriptor(py, result.dtype)?.clone().into_any()),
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
        let rule = Rule {
            op: table::find(&name)?,
            operands,
            result,
            is_proven: false.into(),
            guard,
            _function: function.clone().unbind(),
        };
        let rule = &*Box::leak(Box::new(rule));
        // SAFETY: the thread is attached, and this is only an insertion.
        unsafe { RULES.with(|rules| rules.insert(key, rule)) };
        Ok(Some(rule))
    }

    /// Whether a call that its guard allows may be noted on a tape, where it cannot fail.
    pub fn is_certain(&self) -> bool {
        self.is_proven.load(Relaxed)
    }

    /// A known single value in the dtype of its operand, unless it is an integer that this cannot hold.
    #[inline]
    pub fn number(&self, index: usize, argument: &Argument) -> Option<(ScalarBits, DType)> {
        let dtype = self.operands[index];
        let (bits, own) = match argument {
            Argument::Float(value) => (ScalarBits::new(&value.to_ne_bytes()), DType::F64),
            &Argument::Integer(value) if dtype.is_float() => {
                (ScalarBits::new(&(value as f64).to_ne_bytes()), DType::F64)
            }
            &Argument::Integer(value) if holds(dtype, value) => {
                (ScalarBits::new(&value.to_ne_bytes()), DType::I64)
            }
            Argument::Node(node) => match node.kind() {
                Kind::Scalar(bits) => (*bits, node.dtype()),
                _ => return None,
            },
            _ => return None,
        };
        Some((bits.cast(own, dtype), dtype))
    }

    /// Whether the nodes of a call depend on the value of its second operand, which is this number.
    #[inline]
    pub fn has_shortcut(&self, (bits, dtype): (ScalarBits, DType)) -> bool {
        let value =
            || f64::from_ne_bytes(*bits.cast(dtype, DType::F64).0.first_chunk().expect("it has 16 bytes"));
        dtype.is_float() && Expr::has_shortcut(self.op, value)
    }

    /// The node of the call, or `None` for an integer that its operand's dtype cannot hold. No argument is noted.
    pub fn build(&self, arguments: Arguments) -> Result<Option<Expr>, GraphError> {
        let mut operands = SmallVec::<[Expr; MAX_PARAMS]>::new();
        for (index, (argument, &dtype)) in arguments.into_iter().zip(&self.operands).enumerate() {
            operands.push(match argument {
                Argument::Node(node) if node.dtype() == dtype => node,
                Argument::Node(node) | Argument::Weak(node) => node.cast(dtype),
                number => {
                    let Some((bits, dtype)) = self.number(index, &number) else { return Ok(None) };
                    Expr::from_bits(bits, dtype)
                }
            });
        }
        let node = Expr::apply_cheaply(self.op, operands)?;
        self.is_proven.store(true, Relaxed);
        Ok(Some(if node.dtype() == self.result { node } else { node.cast(self.result) }))
    }
}

fn holds(dtype: DType, value: i64) -> bool {
    let bits = 8 * dtype.size() as u32;
    let range =
        if dtype.is_signed() { -(1i128 << (bits - 1))..1 << (bits - 1) } else { 0..1 << bits.min(64) };
    !dtype.is_integer() || range.contains(&value.into())
}
