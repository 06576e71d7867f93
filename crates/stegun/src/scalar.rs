//! Each formula on a single number, with the bits that it has in an array.

use stegun_ops::{Element, Width, export_aliases, ops};

use crate::examples::{example, real};

/// `f32` or `f64`.
pub trait Float: Element + sealed::Sealed {}
impl Float for f32 {}
impl Float for f64 {}

mod sealed {
    /// It has no supertrait, so that code which is generic over `Float` gains no names that could clash.
    pub trait Sealed {
        type Width: super::Width;
        fn into_argument(self) -> f64;
        fn from_result(result: Self::Width) -> Self;
    }
}

macro_rules! seal {
    ($($float:ident)+) => {$(
        impl sealed::Sealed for $float {
            type Width = $float;

            #[inline]
            fn into_argument(self) -> f64 {
                self.into()
            }

            #[inline]
            fn from_result(result: $float) -> $float {
                result
            }
        }
    )+};
}
seal!(f32 f64);

macro_rules! parameter_type {
    () => { T };
    (Order) => { impl Into<f64> };
}

macro_rules! argument {
    ($value:ident) => {
        $value.into_argument()
    };
    ($value:ident Order) => {
        $value.into()
    };
}

macro_rules! define_function {
    // It has no real result.
    ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt { complex: $($rest:tt)* }) => {};
    ($section:tt $(#[doc = $doc:literal])* $name:ident($($param:ident $(: $kind:ident)?),+) $body:tt) => {
        $(#[doc = $doc])*
        #[doc = real!($name)]
        #[inline]
        #[must_use]
        pub fn $name<T: Float>($($param: parameter_type!($($kind)?)),+) -> T {
            T::from_result(ops::$name::scalar($(argument!($param $($kind)?)),+)[0])
        }
    };
    (($family:ident Internal $defaults:tt) $($several:tt)*) => {};
    ($section:tt $(#[doc = $doc:literal])* $name:ident($($param:ident $(: $kind:ident)?),+) -> ($($part:ident),+) $body:tt) => {
        $(#[doc = $doc])*
        #[doc = real!($name)]
        #[inline]
        #[must_use]
        pub fn $name<T: Float>($($param: parameter_type!($($kind)?)),+) -> [T; [$(stringify!($part)),+].len()] {
            ops::$name::scalar($(argument!($param $($kind)?)),+).map(T::from_result)
        }
    };
}
stegun_ops::formula_families!(define_function);
stegun_ops::formula_families!(export_aliases);
