//! Nodes. Each is made through its primitive's rule, so every graph is well typed.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use smallvec::{SmallVec, smallvec};
use stegun_ops::DType;

use crate::primitives::Primitive;
use crate::shape::check_size;
use crate::{GraphError, ScalarBits, Type};

/// An array-valued node of a graph. Clones share the node.
#[derive(Clone)]
pub struct Expr(Arc<Node>);

struct Node {
    kind: Kind,
    operands: Operands,
    value_type: Type,
    varies: bool,
    is_symbolic: bool,
    /// An input or a scalar that has its value.
    known: OnceLock<Expr>,
}

/// The tag of an input that stands for any value.
struct Symbol;

pub(crate) type Operands = SmallVec<[Expr; 3]>;

/// What a node computes from its operands.
#[derive(Debug)]
pub enum Kind {
    /// An array that is supplied at run time, with whatever its maker uses to recognise it.
    Input(Box<dyn Any + Send + Sync>),
    /// A single value.
    Scalar(ScalarBits),
    /// A primitive, on its operands.
    Primitive(Primitive),
}

/// Whether values of a dtype have derivatives.
#[inline]
pub(crate) fn is_inexact(dtype: DType) -> bool {
    dtype.is_float() || dtype.is_complex()
}

impl Drop for Node {
    // The default would recurse once a link, and overflow the stack on a long chain.
    fn drop(&mut self) {
        while let Some(operand) = self.operands.pop() {
            if let Some(mut node) = Arc::into_inner(operand.0) {
                self.operands.append(&mut node.operands);
            }
        }
    }
}

impl Expr {
    #[inline]
    fn new(kind: Kind, operands: Operands, value_type: Type) -> Expr {
        let varies = match kind {
            Kind::Primitive(Primitive::Variable(_)) => true,
            Kind::Primitive(Primitive::Detached(_)) => false,
            _ => is_inexact(value_type.dtype) && operands.iter().any(Expr::varies),
        };
        let is_symbolic = match &kind {
            Kind::Input(tag) => tag.is::<Symbol>(),
            _ => operands.iter().any(Expr::is_symbolic),
        };
        Expr(Arc::new(Node { kind, operands, value_type, varies, is_symbolic, known: OnceLock::new() }))
    }

    /// A primitive on operands, if its rule accepts their types.
    #[inline]
    pub(crate) fn bind_all(primitive: Primitive, operands: Operands) -> Result<Expr, GraphError> {
        let value_type = match &operands[..] {
            [a] => primitive.rules().result_type(&[a.value_type()]),
            [a, b] => primitive.rules().result_type(&[a.value_type(), b.value_type()]),
            all => {
                primitive.rules().result_type(&all.iter().map(Expr::value_type).collect::<SmallVec<[_; 4]>>())
            }
        }?;
        Ok(Expr::new(Kind::Primitive(primitive), operands, value_type))
    }

    /// [`Expr::bind_all`], for a fixed number of operands.
    pub(crate) fn bind<const N: usize>(
        primitive: impl Into<Primitive>,
        operands: [Expr; N],
    ) -> Result<Expr, GraphError> {
        Expr::bind_all(primitive.into(), operands.into_iter().collect())
    }

    /// A primitive that takes any one operand, and keeps its shape.
    pub(crate) fn mapped(&self, primitive: impl Into<Primitive>, dtype: DType) -> Expr {
        Expr::new(Kind::Primitive(primitive.into()), smallvec![self.clone()], Type::new(dtype, self.shape()))
    }

    /// An array to be supplied at run time. A tag that is a `&'static str` or `String` is its printed name.
    pub fn input(tag: impl Any + Send + Sync, dtype: DType, shape: &[usize]) -> Result<Expr, GraphError> {
        check_size(shape)?;
        Ok(Expr::new(Kind::Input(Box::new(tag)), Operands::new(), Type::new(dtype, shape)))
    }

    /// An input that will never have data. What is built on it becomes a [`crate::Program`], or is replaced.
    #[doc(hidden)]
    pub fn symbol(dtype: DType, shape: &[usize]) -> Result<Expr, GraphError> {
        Expr::input(Symbol, dtype, shape)
    }

    /// Whether it depends on a [`Expr::symbol`].
    #[inline]
    #[doc(hidden)]
    pub fn is_symbolic(&self) -> bool {
        self.0.is_symbolic
    }

    /// Has every later plan read this input or scalar, which has the node's value, and not compute the node.
    #[doc(hidden)]
    pub fn remember(&self, value: Expr) {
        if value.value_type() == self.value_type() && value.operands().is_empty() {
            _ = self.0.known.set(value);
        }
    }

    #[inline]
    pub(crate) fn known(&self) -> Option<&Expr> {
        self.0.known.get()
    }

    /// A single value, given as the bytes of its dtype.
    #[doc(hidden)]
    pub fn from_bits(bits: ScalarBits, dtype: DType) -> Expr {
        Expr::new(Kind::Scalar(bits), Operands::new(), Type::new(dtype, &[]))
    }

    /// A single value, cast to `dtype`.
    pub fn scalar(value: f64, dtype: DType) -> Expr {
        Expr::from_bits(ScalarBits::new(&value.to_ne_bytes()).cast(DType::F64, dtype), dtype)
    }

    /// A single integer, cast to `dtype`.
    pub fn integer(value: i64, dtype: DType) -> Expr {
        Expr::from_bits(ScalarBits::new(&value.to_ne_bytes()).cast(DType::I64, dtype), dtype)
    }

    /// What the node computes.
    #[inline]
    #[doc(hidden)]
    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    /// Its primitive, unless it is an input or a scalar.
    #[inline]
    #[doc(hidden)]
    pub fn primitive(&self) -> Option<&Primitive> {
        if let Kind::Primitive(primitive) = self.kind() { Some(primitive) } else { None }
    }

    #[inline]
    pub(crate) fn value_type(&self) -> &Type {
        &self.0.value_type
    }

    /// Whether anything holds it but the one reference at hand.
    #[inline]
    pub(crate) fn is_shared(&self) -> bool {
        self.holders() > 1
    }

    #[inline]
    pub(crate) fn holders(&self) -> usize {
        Arc::strong_count(&self.0)
    }

    /// The nodes that it reads, in order.
    #[inline]
    pub fn operands(&self) -> &[Expr] {
        &self.0.operands
    }

    /// The type of its elements.
    #[inline]
    pub fn dtype(&self) -> DType {
        self.0.value_type.dtype
    }

    /// The length of each axis.
    #[inline]
    pub fn shape(&self) -> &[usize] {
        &self.0.value_type.shape
    }

    /// The number of elements.
    #[inline]
    pub fn size(&self) -> usize {
        self.0.value_type.size()
    }

    /// Whether a chain of floating-point nodes leads here from a [`Expr::variable`], past no [`Expr::detached`].
    #[inline]
    #[doc(hidden)]
    pub fn varies(&self) -> bool {
        self.0.varies
    }

    /// The tag of an input, if it has this type.
    #[doc(hidden)]
    pub fn tag<T: Any>(&self) -> Option<&T> {
        if let Kind::Input(tag) = self.kind() { tag.downcast_ref() } else { None }
    }

    /// The value of a real scalar node.
    pub fn as_f64(&self) -> Option<f64> {
        match self.kind() {
            Kind::Scalar(bits) if !self.dtype().is_complex() => {
                Some(f64::from_ne_bytes(bits.word(self.dtype(), DType::F64)))
            }
            _ => None,
        }
    }

    /// A number that no other living node has.
    #[inline]
    #[doc(hidden)]
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }
}
