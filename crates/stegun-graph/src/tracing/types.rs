//! Declared types.

use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};
use stegun_circuit::text::type_text;
use stegun_ops::DType;

use crate::GraphError;

/// The declared type of a value's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Number {
    /// Stored in 32 bits if it fits, and otherwise in 64. Arithmetic wraps in the storage type.
    Integer { bits: u32, is_signed: bool },
    /// Of 16, 32 or 64 bits.
    Float { bits: u32 },
    /// The result of a predicate, stored as bool. It is reported, and counts in `+ - *`, as an unsigned byte.
    Bool,
}

impl Number {
    /// The type that holds exactly the values of a dtype.
    pub fn of(dtype: DType) -> Result<Number, GraphError> {
        let bits = 8 * dtype.size() as u32;
        match dtype {
            DType::Bool => Ok(Number::Bool),
            DType::F16 | DType::F32 | DType::F64 => Ok(Number::Float { bits }),
            _ if dtype.is_integer() => Ok(Number::Integer { bits, is_signed: dtype.is_signed() }),
            _ => Err(GraphError::Undeclarable(dtype.to_string())),
        }
    }

    /// The narrowest integer that holds a range.
    pub(super) fn holding(least: i128, greatest: i128) -> Number {
        let length = |value: i128| i128::BITS - (if value < 0 { !value } else { value }).leading_zeros();
        let bits = length(least).max(length(greatest)) + u32::from(least < 0);
        Number::Integer { bits: bits.max(1), is_signed: least < 0 }
    }

    /// The narrowest integer that holds every value of both types, if both are integers.
    pub(super) fn holding_both(self, other: Number) -> Option<Number> {
        let ((a, a_signed), (b, b_signed)) = (self.as_integer()?, other.as_integer()?);
        let is_signed = a_signed || b_signed;
        let needed = |bits: u32, signed: bool| bits.saturating_add(u32::from(is_signed && !signed));
        Some(Number::Integer { bits: needed(a, a_signed).max(needed(b, b_signed)), is_signed })
    }

    /// The width and signedness that an integer or a predicate is reported with.
    pub fn as_integer(self) -> Option<(u32, bool)> {
        match self {
            Number::Integer { bits, is_signed } => Some((bits, is_signed)),
            Number::Bool => Some((8, false)),
            Number::Float { .. } => None,
        }
    }

    /// The dtype that its values are kept in.
    pub fn storage(self) -> DType {
        match self {
            Number::Bool => DType::Bool,
            Number::Integer { bits: ..=32, is_signed } => [DType::U32, DType::I32][usize::from(is_signed)],
            Number::Integer { is_signed, .. } => [DType::U64, DType::I64][usize::from(is_signed)],
            Number::Float { bits: 16 } => DType::F16,
            Number::Float { bits: 32 } => DType::F32,
            Number::Float { .. } => DType::F64,
        }
    }

    pub(super) fn is_wide(self) -> bool {
        matches!(self, Number::Integer { bits: 65.., .. })
    }

    /// Refuses an integer of no bits, and a float of a width that has no dtype.
    pub fn check(self) -> Result<Number, GraphError> {
        match self {
            Number::Bool | Number::Integer { bits: 1.., .. } | Number::Float { bits: 16 | 32 | 64 } => {
                Ok(self)
            }
            _ => Err(GraphError::Undeclarable(self.to_string())),
        }
    }
}

impl Display for Number {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match (self, self.as_integer()) {
            (_, Some((bits, true))) => write!(f, "Integer<signed, {bits} bits>"),
            (_, Some((bits, false))) => write!(f, "Integer<unsigned, {bits} bits>"),
            (Number::Float { bits }, _) => write!(f, "Float<{bits} bits>"),
            _ => Ok(()),
        }
    }
}

/// The declared type of a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ValueType {
    /// The type of its elements.
    pub number: Number,
    /// The length of each axis. A scalar has none.
    pub shape: Vec<usize>,
    /// A label that a node has if any of its operands does. It encrypts nothing.
    pub is_encrypted: bool,
}

impl ValueType {
    /// A type with the label.
    pub fn encrypted(number: Number, shape: &[usize]) -> ValueType {
        ValueType { number, shape: shape.to_vec(), is_encrypted: true }
    }

    /// A type without the label.
    pub fn clear(number: Number, shape: &[usize]) -> ValueType {
        ValueType { number, shape: shape.to_vec(), is_encrypted: false }
    }
}

impl Display for ValueType {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&type_text(self.is_encrypted, self.number, &self.shape))
    }
}
