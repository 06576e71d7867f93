//! Nodes, and the checks that keep every graph well typed.

use std::any::Any;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};
use stegun_ops::{DType, Op};

use crate::shape::{broadcast_with, check_size};
use crate::{Axes, GraphError, Layout, ScalarBits, Shape, c_strides};

/// An array-valued node of a graph. Clones share the node.
#[derive(Clone)]
pub struct Expr(Arc<Node>);

struct Node {
    kind: Kind,
    operands: Operands,
    dtype: DType,
    shape: Shape,
    varies: bool,
}

type Operands = SmallVec<[Expr; 3]>;

/// What a node computes from its operands.
#[derive(Debug)]
pub enum Kind {
    /// An array that is supplied at run time, with whatever its maker uses to recognise it.
    Input(Box<dyn Any + Send + Sync>),
    /// A single value.
    Scalar(ScalarBits),
    /// Its operand, as a distinct node to differentiate in.
    Variable,
    /// Its operand, as a constant to any gradient.
    Detached,
    /// An op of the table, on operands that broadcast, in a dtype that it has a kernel for.
    Apply(&'static Op),
    /// Its operand in another dtype.
    Cast,
    /// Its operand, repeated to fill a larger shape.
    Broadcast,
    /// Elements of its operand, picked by their row-major positions.
    View(Box<Layout>),
    /// The adjoint of a view: zeros, with its operand's elements at these row-major positions.
    Scatter(Box<Layout>),
    /// Its operand, combined along some axes. The dtype is bool or 64 bits wide.
    Reduce(Reduction, Axes),
}

/// How a reduction combines elements. On bool, `Min` is "all" and `Max` is "any".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    /// The sum. Integers wrap.
    Sum,
    /// The least element, or NaN if any is.
    Min,
    /// The greatest element, or NaN if any is.
    Max,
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
    fn new(kind: Kind, operands: Operands, dtype: DType, shape: Shape) -> Expr {
        let varies = matches!(kind, Kind::Variable)
            || (operands.iter().any(Expr::varies) && (dtype.is_float() || dtype.is_complex()));
        Expr(Arc::new(Node { kind, operands, dtype, shape, varies }))
    }

    fn derive(&self, kind: Kind, dtype: DType, shape: &[usize]) -> Expr {
        Expr::new(kind, smallvec![self.clone()], dtype, Shape::from_slice(shape))
    }

    /// An array to be supplied at run time. A tag that is a `&'static str` or `String` is its printed name.
    pub fn input(tag: impl Any + Send + Sync, dtype: DType, shape: &[usize]) -> Result<Expr, GraphError> {
        check_size(shape)?;
        Ok(Expr::new(Kind::Input(Box::new(tag)), Operands::new(), dtype, Shape::from_slice(shape)))
    }

    /// A single value, given as the bytes of its dtype.
    #[doc(hidden)]
    pub fn from_bits(bits: ScalarBits, dtype: DType) -> Expr {
        Expr::new(Kind::Scalar(bits), Operands::new(), dtype, Shape::new())
    }

    /// A single value, cast to `dtype`.
    pub fn scalar(value: f64, dtype: DType) -> Expr {
        Expr::from_bits(ScalarBits::new(&value.to_ne_bytes()).cast(DType::F64, dtype), dtype)
    }

    /// A single integer, cast to `dtype`.
    pub fn integer(value: i64, dtype: DType) -> Expr {
        Expr::from_bits(ScalarBits::new(&value.to_ne_bytes()).cast(DType::I64, dtype), dtype)
    }

    /// Applies an op to operands that broadcast and share one dtype. A condition is bool, and an order may
    /// have any real dtype. Half types are computed in 32 bits and rounded once.
    pub fn apply(op: &'static Op, operands: impl IntoIterator<Item = Expr>) -> Result<Expr, GraphError> {
        let mut operands: Operands = operands.into_iter().collect();
        if operands.len() != op.params.len() {
            return Err(GraphError::Arity { op: op.name, expected: op.params.len(), given: operands.len() });
        }
        let dtype = operands[common_param(op)].dtype();
        let working = op.compute_dtype(dtype).ok_or(GraphError::Unsupported(op.name, dtype))?;
        let mut shape = Shape::new();
        for (index, operand) in operands.iter_mut().enumerate() {
            let (expected, given) = (op.operand_dtype(index, dtype), operand.dtype());
            if given != expected && op.order != Some(index) {
                return Err(GraphError::OperandDType {
                    op: op.name,
                    param: op.params[index],
                    expected,
                    given,
                });
            }
            broadcast_with(&mut shape, operand.shape())?;
            if given != op.operand_dtype(index, working) {
                *operand = operand.cast(op.operand_dtype(index, working));
            }
        }
        let result = Expr::new(Kind::Apply(op), operands, op.result_dtype(working), shape);
        Ok(if working == dtype { result } else { result.cast(op.result_dtype(dtype)) })
    }

    /// Converts to another dtype. Floats are truncated toward zero, and integers wrap.
    pub fn cast(&self, dtype: DType) -> Expr {
        match self.kind() {
            _ if dtype == self.dtype() => self.clone(),
            Kind::Scalar(bits) => Expr::from_bits(bits.cast(self.dtype(), dtype), dtype),
            _ => self.derive(Kind::Cast, dtype, self.shape()),
        }
    }

    /// The same value as a distinct node, so that a gradient in it counts only the uses of that node.
    pub fn variable(&self) -> Expr {
        self.derive(Kind::Variable, self.dtype(), self.shape())
    }

    /// The same value, as a constant to any gradient.
    pub fn detached(&self) -> Expr {
        self.derive(Kind::Detached, self.dtype(), self.shape())
    }

    /// Repeats the value to fill `shape`.
    pub fn broadcast_to(&self, shape: &[usize]) -> Result<Expr, GraphError> {
        if self.shape() == shape {
            return Ok(self.clone());
        }
        check_size(shape)?;
        let mut joint = Shape::from_slice(self.shape());
        broadcast_with(&mut joint, shape)?;
        if joint.as_slice() != shape {
            return Err(GraphError::Broadcast(self.shape().to_vec(), shape.to_vec()));
        }
        let source = if let Kind::Broadcast = self.kind() { &self.operands()[0] } else { self };
        Ok(source.derive(Kind::Broadcast, self.dtype(), shape))
    }

    /// Picks distinct elements by their row-major positions: any slice, transpose or reshape.
    pub fn view(&self, shape: &[usize], layout: Layout) -> Result<Expr, GraphError> {
        check_view(shape, &layout, self.shape())?;
        Ok(self.derive(Kind::View(Box::new(layout)), self.dtype(), shape))
    }

    /// Places the elements at distinct row-major positions of an array of zeros: the adjoint of a view.
    pub fn scatter(&self, shape: &[usize], layout: Layout) -> Result<Expr, GraphError> {
        check_view(self.shape(), &layout, shape)?;
        Ok(self.derive(Kind::Scatter(Box::new(layout)), self.dtype(), shape))
    }

    /// The same elements, in row-major order, in another shape.
    pub fn reshape(&self, shape: &[usize]) -> Result<Expr, GraphError> {
        check_size(shape)?;
        if shape.iter().product::<usize>() != self.size() {
            return Err(GraphError::View { view: shape.to_vec(), of: self.shape().to_vec() });
        }
        if shape.ends_with(self.shape()) && self.size() > 0 {
            return self.broadcast_to(shape);
        }
        self.view(shape, Layout { offset: 0, strides: c_strides(shape, 1) })
    }

    /// Combines the elements along `axes`, which stay with length 1 if `keep_axes`. The dtype is kept, though
    /// the running value is 64 bits wide.
    pub fn reduce(&self, reduction: Reduction, axes: &[usize], keep_axes: bool) -> Result<Expr, GraphError> {
        let running = match self.dtype() {
            DType::Bool if reduction != Reduction::Sum => DType::Bool,
            DType::U64 => DType::U64,
            dtype if dtype.is_float() => DType::F64,
            dtype if dtype.is_complex() => return Err(GraphError::Unsupported("a reduction", dtype)),
            _ => DType::I64,
        };
        let mut reduced = Axes::default();
        for &axis in axes {
            if axis >= self.shape().len() || !reduced.insert(axis) {
                return Err(GraphError::Axis { axis, shape: self.shape().to_vec() });
            }
            if self.shape()[axis] == 0 && reduction != Reduction::Sum && running != DType::Bool {
                return Err(GraphError::EmptyReduction);
            }
        }
        let mut shape = reduced.collapse(self.shape());
        if !keep_axes {
            reduced.iter().rev().for_each(|axis| _ = shape.remove(axis));
        }
        Ok(self.cast(running).derive(Kind::Reduce(reduction, reduced), running, &shape).cast(self.dtype()))
    }

    /// The sum of all the elements.
    pub fn sum(&self) -> Result<Expr, GraphError> {
        self.reduce(Reduction::Sum, &(0..self.shape().len()).collect::<Shape>(), false)
    }

    /// Sums the products along the last axis of `self` and the first of `other`, a vector or a matrix.
    pub fn dot(&self, other: &Expr) -> Result<Expr, GraphError> {
        let (left, right) = (self.shape(), other.shape());
        if !(1..=2).contains(&right.len()) || left.last() != right.first() {
            return Err(GraphError::Contraction(left.to_vec(), right.to_vec()));
        }
        let rows = if right.len() == 2 { self.reshape(&[left, &[1]].concat())? } else { self.clone() };
        let widened = |factor: &Expr| factor.cast(factor.dtype().widened());
        let products = Expr::apply(&stegun_ops::ops::multiply::OP, [widened(&rows), widened(other)])?;
        Ok(products.reduce(Reduction::Sum, &[left.len() - 1], false)?.cast(self.dtype()))
    }

    /// What the node computes.
    #[inline]
    #[doc(hidden)]
    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    /// The nodes that it reads, in order.
    #[inline]
    pub fn operands(&self) -> &[Expr] {
        &self.0.operands
    }

    /// The type of its elements.
    #[inline]
    pub fn dtype(&self) -> DType {
        self.0.dtype
    }

    /// The length of each axis.
    #[inline]
    pub fn shape(&self) -> &[usize] {
        &self.0.shape
    }

    /// The number of elements.
    #[inline]
    pub fn size(&self) -> usize {
        self.shape().iter().product()
    }

    /// Whether a chain of floating-point nodes leads here from a [`Expr::variable`].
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

/// A parameter whose dtype is the one that the op computes in.
pub(crate) fn common_param(op: &Op) -> usize {
    (0..op.params.len()).find(|&index| op.promotes(index)).unwrap_or(0)
}

fn check_view(view: &[usize], layout: &Layout, of: &[usize]) -> Result<(), GraphError> {
    check_size(view)?;
    check_size(of)?;
    if layout.fits(view, of.iter().product()) && layout.is_one_to_one(view) {
        return Ok(());
    }
    Err(GraphError::View { view: view.to_vec(), of: of.to_vec() })
}
