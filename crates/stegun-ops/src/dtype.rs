//! Element types.

use half::{bf16, f16};
use num_complex::Complex;

/// The type of a tensor's elements. A complex type is named for its total width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum DType {
    Bool,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F16,
    BF16,
    F32,
    F64,
    C32,
    C64,
    C128,
}

/// A family of dtypes, in the order in which promotion lifts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Category {
    Bool,
    Integer,
    Float,
    Complex,
}

impl DType {
    /// Every dtype, in the order of their discriminants.
    pub const ALL: [DType; 16] = {
        use DType::*;
        [Bool, I8, I16, I32, I64, U8, U16, U32, U64, F16, BF16, F32, F64, C32, C64, C128]
    };

    /// The name that NumPy and PyTorch use, such as `float32`.
    pub const fn name(self) -> &'static str {
        const NAMES: [&str; 16] = [
            "bool",
            "int8",
            "int16",
            "int32",
            "int64",
            "uint8",
            "uint16",
            "uint32",
            "uint64",
            "float16",
            "bfloat16",
            "float32",
            "float64",
            "complex32",
            "complex64",
            "complex128",
        ];
        NAMES[self as usize]
    }

    /// The dtype with this [`name`](DType::name).
    pub fn from_name(name: &str) -> Option<DType> {
        Self::ALL.into_iter().find(|dtype| dtype.name() == name)
    }

    /// Bool, integer, float or complex.
    pub const fn category(self) -> Category {
        use DType::*;
        match self {
            Bool => Category::Bool,
            I8 | I16 | I32 | I64 | U8 | U16 | U32 | U64 => Category::Integer,
            F16 | BF16 | F32 | F64 => Category::Float,
            C32 | C64 | C128 => Category::Complex,
        }
    }

    /// Whether this is a signed or unsigned integer. Bool is not.
    pub const fn is_integer(self) -> bool {
        matches!(self.category(), Category::Integer)
    }

    /// Whether this is a signed integer.
    pub const fn is_signed(self) -> bool {
        matches!(self, DType::I8 | DType::I16 | DType::I32 | DType::I64)
    }

    /// Whether this is a real floating-point type.
    pub const fn is_float(self) -> bool {
        matches!(self.category(), Category::Float)
    }

    /// Whether this is a complex type.
    pub const fn is_complex(self) -> bool {
        matches!(self.category(), Category::Complex)
    }

    /// The type that a half type computes in. Any other type is its own.
    pub const fn widened(self) -> DType {
        match self {
            DType::F16 | DType::BF16 => DType::F32,
            DType::C32 => DType::C64,
            other => other,
        }
    }

    /// The type of a complex type's parts. A real type is its own.
    pub const fn real(self) -> DType {
        match self {
            DType::C32 => DType::F16,
            DType::C64 => DType::F32,
            DType::C128 => DType::F64,
            other => other,
        }
    }

    /// The narrowest complex type that holds a float type. Any other is its own.
    pub const fn complex(self) -> DType {
        match self {
            DType::F16 | DType::BF16 | DType::F32 => DType::C64,
            DType::F64 => DType::C128,
            other => other,
        }
    }

    /// Bytes an element.
    pub const fn size(self) -> usize {
        use DType::*;
        match self {
            Bool | I8 | U8 => 1,
            I16 | U16 | F16 | BF16 => 2,
            I32 | U32 | F32 | C32 => 4,
            I64 | U64 | F64 | C64 => 8,
            C128 => 16,
        }
    }
}

impl core::fmt::Display for DType {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.write_str(self.name())
    }
}

/// A Rust type that a [`DType`] stands for. It cannot be implemented outside this crate.
pub trait Element: Copy + Default + Send + Sync + 'static + sealed::Sealed {
    /// The dtype.
    const DTYPE: DType;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! elements {
    ($($dtype:ident: $element:ty),*) => {$(
        impl sealed::Sealed for $element {}
        impl Element for $element {
            const DTYPE: DType = DType::$dtype;
        }
    )*};
}
elements!(
    Bool: bool, I8: i8, I16: i16, I32: i32, I64: i64, U8: u8, U16: u16, U32: u32, U64: u64,
    F16: f16, BF16: bf16, F32: f32, F64: f64, C32: Complex<f16>, C64: Complex<f32>, C128: Complex<f64>
);
