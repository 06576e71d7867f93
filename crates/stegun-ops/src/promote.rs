//! Which dtype an op is applied at, given those of its arguments.

use crate::DType::{self, *};
use crate::{Category, Op, Signature};

/// What promotion sees of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An array of any rank.
    Tensor(DType),
    /// A plain number, which can lift the category but never the width.
    Scalar(Category),
}

impl Kind {
    /// Bool, integer, float or complex.
    pub fn category(self) -> Category {
        match self {
            Kind::Tensor(dtype) => dtype.category(),
            Kind::Scalar(category) => category,
        }
    }
}

/// A set of rules for mixed arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promotion {
    /// NumPy 2's: a float is widened to hold an integer, and integers alone become f64.
    NumPy,
    /// By category and then by width. Integers alone become this float type.
    ByCategory(DType),
}

impl Promotion {
    /// The dtype that `op` is applied at, given one [`Kind`] for each parameter. `None` if the arguments have
    /// no common dtype, as u64 and a signed integer do not by category.
    #[inline]
    pub fn resolve(self, op: &Op, args: impl IntoIterator<Item = Kind>) -> Option<DType> {
        let (mut tensors, mut scalars) = (Bool, Category::Bool);
        for (_, kind) in args.into_iter().enumerate().filter(|&(param, _)| op.promotes(param)) {
            match kind {
                Kind::Tensor(dtype) if tensors == Bool || tensors == dtype => tensors = dtype,
                Kind::Tensor(dtype) => tensors = self.common(tensors, dtype)?,
                Kind::Scalar(category) => scalars = scalars.max(category),
            }
        }
        let least = match op.signature {
            Signature::Float => scalars.max(Category::Float),
            Signature::Complex => Category::Complex,
            _ => scalars,
        };
        let float = match self {
            _ if tensors.is_float() => tensors,
            Promotion::NumPy => F64,
            Promotion::ByCategory(float) => float,
        };
        Some(match least {
            _ if least <= tensors.category() => tensors,
            Category::Bool | Category::Integer => I64,
            Category::Float => float,
            Category::Complex => self.complex(float),
        })
    }

    /// The dtype that two arrays promote to.
    #[inline]
    pub fn common(self, a: DType, b: DType) -> Option<DType> {
        let (low, high) = if (a.category(), a.size()) <= (b.category(), b.size()) { (a, b) } else { (b, a) };
        let numpy = self == Promotion::NumPy;
        match (low.category(), high.category()) {
            _ if low == high || low == Bool => Some(high),
            (_, Category::Integer) => {
                let (signed, unsigned) = if low.is_signed() { (low, high) } else { (high, low) };
                if low.is_signed() == high.is_signed() || signed.size() > unsigned.size() {
                    return Some(high);
                }
                [I16, I32, I64]
                    .into_iter()
                    .find(|wider| wider.size() > unsigned.size())
                    .or(numpy.then_some(F64))
            }
            (Category::Integer, _) if !numpy || high.real().size() > low.size() => Some(high),
            (Category::Integer, _) => self.common(if low.size() == 2 { F32 } else { F64 }, high),
            (_, Category::Complex) => self.common(low.real(), high.real()).map(|real| self.complex(real)),
            _ => Some(high.widened()),
        }
    }

    fn complex(self, real: DType) -> DType {
        match real {
            F16 if self != Promotion::NumPy => C32,
            F64 => C128,
            _ => C64,
        }
    }
}
