//! Comparisons and extremes.

use super::loops;

macro_rules! comparisons {
    ($($name:ident $operator:tt $integers:ident $($complex:ident)?,)+) => {
        loops! {$(
            $name {
                float => simd |a, b| a $operator b,
                $integers => simd |a, b| a $operator b,
                bool => baseline |a, b| a.min(1) $operator b.min(1),
                $($complex => scalar |a, b| a $operator b,)?
            }
        )+}
    };
}
comparisons! {
    equal == bits complex,
    not_equal != bits complex,
    less < integer,
    less_equal <= integer,
    greater > integer,
    greater_equal >= integer,
}

macro_rules! extremes {
    ($($name:ident, $ignoring_nan:ident: $beats:tt $pick:ident;)+) => {
        loops! {$(
            $name {
                float => simd |a, b| if (a $beats b) | a.is_nan() { a } else { b },
                integer => baseline |a, b| a.$pick(b),
                bool => baseline |a, b| a.$pick(b) != 0,
            }
        )+}
        $(pub(crate) fn $ignoring_nan(dtype: crate::DType) -> Option<crate::Kernel> {
            super::by_dtype!(dtype, float => super::kernel!(simd, |a: T, b: T| {
                if (a $beats b) | b.is_nan() { a } else { b }
            }))
            .or_else(|| $name(dtype))
        })+
    };
}
extremes! {
    minimum, fmin: < min;
    maximum, fmax: > max;
}

loops! {
    clamp {
        float => simd |x, min, max| {
            let raised = if (x < min) | min.is_nan() { min } else { x };
            if (raised > max) | max.is_nan() { max } else { raised }
        },
        integer => simd |x, min, max| x.max(min).min(max),
        bool => baseline |x, min, max| x.max(min).min(max) != 0,
    }
}
