//! The operations that graphs are made of. Each states all its rules in its own module.

mod apply;
mod broadcast;
mod cast;
mod concatenate;
mod custom;
mod determinants;
mod factors;
mod fourier;
mod indexing;
mod markers;
mod products;
mod reduce;
mod scan;
mod solve;
mod sorting;
mod windows;

use std::sync::Arc;

pub use apply::Apply;
pub(crate) use apply::applied_at;
pub use broadcast::Broadcast;
pub use cast::Cast;
pub use concatenate::{Concatenate, concatenate};
pub use custom::{Custom, with_jvp};
pub use determinants::{Cofactors, Determinant, LogDeterminant};
pub use factors::{Cholesky, Eigh};
pub use fourier::Fourier;
pub use indexing::{Accumulate, Gather, Iota, accumulate, gather, iota, picked};
pub use markers::{Detached, Variable};
pub use products::{Correlate, MatMul, matmul};
pub use reduce::{Reduce, Reduction};
pub use scan::{Scan, ScanKind, scan};
use serde::{Deserialize, Serialize};
pub use solve::{Inverse, Solve, Triangle, solve};
pub use sorting::{ArgSort, Search, Sort};
use stegun_ops::DType;
pub use windows::{Scatter, Update, View};

use crate::batching::Batch;
use crate::derivatives::Derivative;
use crate::{Expr, GraphError, Type};

/// All that a primitive must state. No method has a default, so a missing rule fails the build.
pub(crate) trait Rules {
    /// How it is printed, given its operands' text.
    fn text(&self, operands: &str) -> String;

    /// The type of the result. It refuses all that an executor could not run, since programs come as bytes too.
    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError>;

    /// Whether each element of the result depends only on the operands' elements at the same index.
    fn is_elementwise(&self) -> bool;

    /// Its JVP, which brings its transpose if it is linear.
    fn derivative(&self) -> Derivative<'_>;

    /// The node for a batch of its operands.
    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError>;
}

macro_rules! primitives {
    ($($name:ident($parameters:ty),)*) => {
        /// An operation with its parameters, and with no data.
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[allow(missing_docs)]
        pub enum Primitive {
            $($name($parameters),)*
        }

        impl Primitive {
            /// The name of every variant, so that a test can tell that it has left none out.
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];

            /// The name of its variant.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Primitive::$name(_) => stringify!($name),)*
                }
            }

            #[inline]
            pub(crate) fn rules(&self) -> &dyn Rules {
                use std::borrow::Borrow;
                match self {
                    $(Primitive::$name(parameters) => Borrow::<$name>::borrow(parameters),)*
                }
            }
        }

        $(impl From<$name> for Primitive {
            #[inline]
            fn from(parameters: $name) -> Primitive {
                Primitive::$name(parameters.into())
            }
        })*
    };
}

// The byte form of a program numbers them in this order.
primitives! {
    Variable(Variable),
    Detached(Detached),
    Apply(Apply),
    Cast(Cast),
    Broadcast(Arc<Broadcast>),
    Reduce(Reduce),
    View(Arc<View>),
    Scatter(Arc<Scatter>),
    Update(Arc<Update>),
    Custom(Custom),
    Concatenate(Arc<Concatenate>),
    Gather(Gather),
    Accumulate(Arc<Accumulate>),
    Iota(Iota),
    Scan(Scan),
    Sort(Sort),
    ArgSort(ArgSort),
    Search(Search),
    MatMul(MatMul),
    Correlate(Correlate),
    Fourier(Fourier),
    Solve(Solve),
    Inverse(Inverse),
    Cholesky(Cholesky),
    Eigh(Eigh),
    Determinant(Determinant),
    Cofactors(Cofactors),
    LogDeterminant(LogDeterminant),
}

impl Primitive {
    /// Whether it has the value of its first operand, and matters only to derivatives.
    #[inline]
    pub(crate) fn is_marker(&self) -> bool {
        matches!(self, Primitive::Variable(_) | Primitive::Detached(_) | Primitive::Custom(_))
    }

    /// Its node, if it takes operands of these types.
    pub fn on(self, operands: &[Expr]) -> Result<Expr, GraphError> {
        Expr::bind_all(self, operands.into())
    }
}

/// Refuses operands that do not have what a primitive `needs`.
fn require(op: &'static str, is_met: bool, needs: &'static str) -> Result<(), GraphError> {
    if is_met { Ok(()) } else { Err(GraphError::Operands { op, needs }) }
}

/// Refuses operands that differ in dtype, or in their axes before the last `own`, or that a host has no routine for.
fn check_stacks(op: &'static str, operands: &[&Type], own: usize) -> Result<(), GraphError> {
    let stack =
        |operand: &Type| operand.shape.len().checked_sub(own).map(|rank| operand.shape[..rank].to_vec());
    let (dtype, first) = (operands[0].dtype, stack(operands[0]));
    if !is_hosted(dtype) {
        return Err(GraphError::Unsupported(op, dtype));
    }
    let is_alike = first.is_some() && operands.iter().all(|it| it.dtype == dtype && stack(it) == first);
    require(op, is_alike, "operands with one dtype and the same leading axes")
}

/// Whether the libraries of linear algebra work in a dtype.
fn is_hosted(dtype: DType) -> bool {
    matches!(dtype, DType::F32 | DType::F64 | DType::C64 | DType::C128)
}

/// The number of rows of an operand that is a stack of square matrices.
fn side(op: &'static str, operand: &Type) -> Result<usize, GraphError> {
    check_stacks(op, &[operand], 2)?;
    let rows = operand.shape[operand.shape.len() - 2];
    require(op, operand.shape.ends_with(&[rows]), "square matrices").map(|()| rows)
}

/// The operands of a primitive that takes `N`.
fn exactly<'a, const N: usize>(op: &'static str, operands: &[&'a Type]) -> Result<[&'a Type; N], GraphError> {
    operands.try_into().map_err(|_| GraphError::Arity { op, expected: N, given: operands.len() })
}
