//! The special functions of one argument, as methods of `f32` and `f64`.
//!
//! ```
//! use stegun::methods::Special;
//!
//! assert_eq!(0.25f64.ndtri().log_ndtr(), stegun::log_ndtr(stegun::ndtri(0.25)));
//! ```

use stegun_ops::for_aliases;

use crate::Float;

macro_rules! method {
    ($alias:ident = $name:ident $params:tt) => {
        method!($alias $name $params Self);
    };
    ($method:ident $name:ident($x:ident) $result:ty) => {
        #[doc = concat!("See [`", stringify!($name), "`](crate::", stringify!($name), ").")]
        #[inline]
        #[must_use]
        fn $method(self) -> $result {
            crate::$name(self)
        }
    };
    ($($several_arguments:tt)*) => {};
}

macro_rules! define_methods {
    (($family:ident Internal $defaults:tt) $($entry:tt)*) => {};
    ((elementary $($section:tt)*) $($entry:tt)*) => {};
    // It has no real result.
    ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt { complex: $($rest:tt)* }) => {};
    ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt -> ($($part:ident),+) $body:tt) => {
        method!($name $name $params [Self; [$(stringify!($part)),+].len()]);
    };
    ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt $body:tt) => {
        method!($name $name $params Self);
        for_aliases!([method] $section $name $params $body);
    };
}

/// The special functions of one argument.
///
/// A float's own method comes first, so `x.exp2()` is the standard library's. It also reserves `erf`, `erfc` and
/// `gamma`, and the compiler warns of those. The functions of the same names have neither trouble.
pub trait Special: Float {
    stegun_ops::formula_families!(define_methods);
}

impl<T: Float> Special for T {}
