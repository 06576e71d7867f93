//! Numbers that have a category but no width.

use core::{fmt, slice};

use half::{bf16, f16};
use num_complex::Complex;

use super::Tensor;
use crate::{Category, DType};

/// A plain number as an argument. It lifts the category of the result, but never its width.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Scalar {
    Bool(bool),
    Int(i64),
    UInt(u64),
    Float(f64),
    Complex(Complex<f64>),
}

impl Scalar {
    #[inline]
    pub(super) fn category(&self) -> Category {
        match self {
            Scalar::Bool(_) => Category::Bool,
            Scalar::Int(_) | Scalar::UInt(_) => Category::Integer,
            Scalar::Float(_) => Category::Float,
            Scalar::Complex(_) => Category::Complex,
        }
    }

    #[inline]
    pub(super) fn as_tensor(&self) -> Tensor<'_> {
        match self {
            Scalar::Bool(value) => Tensor::new(slice::from_ref(value), &[]),
            Scalar::Int(value) => Tensor::new(slice::from_ref(value), &[]),
            Scalar::UInt(value) => Tensor::new(slice::from_ref(value), &[]),
            Scalar::Float(value) => Tensor::new(slice::from_ref(value), &[]),
            Scalar::Complex(value) => Tensor::new(slice::from_ref(value), &[]),
        }
    }

    pub(super) fn real(&self) -> f64 {
        match *self {
            Scalar::Bool(value) => value.into(),
            Scalar::Int(value) => value as f64,
            Scalar::UInt(value) => value as f64,
            Scalar::Float(value) => value,
            Scalar::Complex(value) => value.re,
        }
    }

    /// The least and the greatest value of a real dtype.
    pub(super) fn extremes(dtype: DType) -> [Scalar; 2] {
        let unused = 64usize.saturating_sub(8 * dtype.size());
        match dtype.category() {
            Category::Bool => [false, true].map(Scalar::Bool),
            Category::Integer if dtype.is_signed() => {
                [i64::MIN >> unused, i64::MAX >> unused].map(Scalar::Int)
            }
            Category::Integer => [0, u64::MAX >> unused].map(Scalar::UInt),
            _ => [f64::NEG_INFINITY, f64::INFINITY].map(Scalar::Float),
        }
    }

    /// Whether the value is within the range of `dtype`. Every float type holds the infinities and NaN.
    #[inline]
    pub(super) fn fits(&self, dtype: DType) -> bool {
        let largest = match dtype.real() {
            _ if self.category() > dtype.category() => return false,
            DType::F16 => const { f16::MAX.to_f64_const() },
            DType::BF16 => const { bf16::MAX.to_f64_const() },
            DType::F32 => f32::MAX.into(),
            DType::F64 => return true,
            _ => {
                let [least, greatest] = Scalar::extremes(dtype).map(|extreme| extreme.integer());
                return (least..=greatest).contains(&self.integer());
            }
        };
        let holds = |part: f64| part.abs() <= largest || !part.is_finite();
        holds(self.real()) && !matches!(self, Scalar::Complex(value) if !holds(value.im))
    }

    fn integer(&self) -> i128 {
        match *self {
            Scalar::Bool(value) => value.into(),
            Scalar::Int(value) => value.into(),
            Scalar::UInt(value) => value.into(),
            Scalar::Float(_) | Scalar::Complex(_) => i128::MAX,
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Scalar::Bool(value) => value.fmt(formatter),
            Scalar::Int(value) => value.fmt(formatter),
            Scalar::UInt(value) => value.fmt(formatter),
            Scalar::Float(value) => write!(formatter, "{value:?}"),
            Scalar::Complex(value) => write!(formatter, "{:?}{:+?}i", value.re, value.im),
        }
    }
}

macro_rules! conversions {
    ($($variant:ident: $($type:ty),+;)+) => {$($(
        impl From<$type> for Scalar {
            #[inline]
            fn from(value: $type) -> Scalar {
                Scalar::$variant(value.into())
            }
        }

        impl From<$type> for super::Arg<'_> {
            #[inline]
            fn from(value: $type) -> Self {
                super::Arg::Scalar(value.into())
            }
        }
    )+)+};
}
conversions! {
    Bool: bool;
    Int: i8, i16, i32, i64;
    UInt: u8, u16, u32, u64;
    Float: f32, f64;
    Complex: Complex<f64>;
}
