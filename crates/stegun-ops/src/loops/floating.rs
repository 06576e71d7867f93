//! Rounding, roots and the classes of floats.

use half::{bf16, f16};

use super::{by_dtype, kernel, loops};
use crate::{DType, Kernel};

/// An operation that IEEE 754 defines exactly. Only `std` has the forms that become vector instructions.
macro_rules! exact {
    ($method:ident, $function:ident, $x:expr $(, $rest:expr)*) => {{
        #[cfg(feature = "std")]
        let result = $x.$method($($rest),*);
        #[cfg(not(feature = "std"))]
        let result = libm::Libm::<T>::$function($x $(, $rest)*);
        result
    }};
}
pub(super) use exact;

macro_rules! roundings {
    ($($name:ident)+) => {$(
        pub(crate) fn $name(dtype: DType) -> Option<Kernel> {
            match dtype {
                DType::Bool => super::arithmetic::absolute(dtype),
                _ if dtype.is_integer() => super::arithmetic::positive(dtype),
                _ => by_dtype!(dtype, float => kernel!(simd, |x: T| exact!($name, $name, x))),
            }
        }
    )+};
}
roundings!(floor ceil trunc);

loops! {
    rint {
        float => simd |x| exact!(round_ties_even, rint, x),
    }
    sqrt {
        float => simd |x| exact!(sqrt, sqrt, x),
    }
    copysign {
        float => simd |a, b| a.copysign(b),
    }
    chain {
        float => simd |cotangent, slope| {
            core::hint::select_unpredictable(cotangent == 0.0, 0.0, cotangent * slope)
        },
        complex => scalar |cotangent, slope| {
            if cotangent.re == 0.0 && cotangent.im == 0.0 { cotangent } else { cotangent * slope }
        },
    }
    chain_both {
        float => simd |a, b| core::hint::select_unpredictable((a == 0.0) | (b == 0.0), 0.0, a * b),
        complex => scalar |a, b| match [a, b].map(|it| it.re == 0.0 && it.im == 0.0) {
            [true, _] => a,
            [_, true] => b,
            _ => a * b,
        },
    }
    isfinite {
        float => simd |x| x.is_finite(),
        complex => scalar |x| x.re.is_finite() & x.im.is_finite(),
        bits => scalar |_x| true,
        bool => scalar |_x| true,
    }
    isinf {
        float => simd |x| x.is_infinite(),
        complex => scalar |x| x.re.is_infinite() | x.im.is_infinite(),
        bits => scalar |_x| false,
        bool => scalar |_x| false,
    }
    isnan {
        float => simd |x| x.is_nan(),
        complex => scalar |x| x.re.is_nan() | x.im.is_nan(),
        bits => scalar |_x| false,
        bool => scalar |_x| false,
    }
    signbit {
        float => simd |x| x.is_sign_negative(),
        signed => scalar |x| x < 0,
        unsigned => scalar |_x| false,
        bool => scalar |_x| false,
    }
}

/// The step from `x` to the float whose bits are `$step` further on.
macro_rules! step {
    ($type:ty, $x:expr, $step:expr) => {
        if $x.is_finite() {
            <$type>::from_bits($x.to_bits().wrapping_add_signed($step)) - $x
        } else {
            <$type>::NAN
        }
    };
}

pub(crate) fn spacing(dtype: DType) -> Option<Kernel> {
    match dtype {
        // For this type alone, NumPy steps upward from a negative number.
        DType::F16 => Some(kernel!(scalar, |x: f16| {
            if x < f16::ZERO { step!(f16, x, -1) } else { step!(f16, x.copysign(f16::ONE), 1) }
        })),
        DType::BF16 => Some(kernel!(scalar, |x: bf16| step!(bf16, x, 1))),
        _ => by_dtype!(dtype, float => kernel!(scalar, |x: T| step!(T, x + 0.0, 1))),
    }
}
